//! `#[derive(Savable)]`.

use proc_macro2::TokenStream as Tokens;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Fields, Ident, Item, Result, parse_quote};

/// The code for the fields of a struct or of one variant.
struct Parts {
    pattern: Tokens,
    size: Tokens,
    shape: Tokens,
    encode: Tokens,
    decode: Tokens,
}

fn words<'a>(names: impl Iterator<Item = &'a Ident>) -> Vec<String> {
    names.map(|name| name.unraw().to_string()).collect()
}

/// The constant that lists the names in `owner`, by which a save tells whether they have moved.
fn names_of<'a>(owner: &str, is_enum: bool, names: impl Iterator<Item = &'a Ident>) -> Tokens {
    let names = words(names);
    let text = format!("::{owner} {}", names.join(" "));
    quote!(const {
        &::megadrive::save::Names {
            id: ::megadrive::save::Names::id(::core::concat!(::core::module_path!(), #text)),
            is_enum: #is_enum,
            hashes: &[#(::megadrive::save::Names::hash(#names)),*],
        }
    })
}

impl Parts {
    fn new(owner: &str, path: &Tokens, fields: &Fields) -> Self {
        let members: Vec<_> = fields.members().collect();
        let names: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
        // With the span of a field's type, that is where rustc points if it cannot be saved.
        let kinds = fields.iter().map(|field| &field.ty);
        let kinds: Vec<_> =
            kinds.map(|kind| quote_spanned!(kind.span()=> <#kind as ::megadrive::save::Savable>)).collect();
        let text = if let Fields::Named(_) = fields {
            words(fields.iter().flat_map(|field| &field.ident)).join(" ")
        } else {
            "()".into()
        };
        let (start, end) = match fields {
            _ if fields.is_empty() => Default::default(),
            Fields::Named(_) => {
                let names = names_of(owner, false, fields.iter().flat_map(|field| &field.ident));
                (quote!(let __start = __stream.position();), quote!(__stream.end_fields(__start, #names);))
            }
            _ => (Tokens::new(), quote!(__stream.end_tuple();)),
        };
        Self {
            pattern: quote!(#path { #(#members: ref #names),* }),
            size: quote!(0 #(+ #kinds::MAX_SIZE)*),
            shape: quote!(::megadrive::save::shape(#text, &[#(#kinds::SHAPE),*])),
            encode: quote!(#start #(#kinds::encode(#names, __stream);)* #end),
            decode: quote!({
                #start
                let __value = #path { #(#members: #kinds::decode(__stream)?),* };
                #end
                ::core::option::Option::Some(__value)
            }),
        }
    }
}

pub fn derive(item: Tokens) -> Result<Tokens> {
    let (name, mut generics, size, shape, encode, decode) = match syn::parse2(item)? {
        Item::Struct(item) => {
            let Parts { pattern, size, shape, encode, decode } =
                Parts::new(&item.ident.to_string(), &quote!(Self), &item.fields);
            (item.ident, item.generics, size, shape, quote!(let #pattern = *self; #encode), decode)
        }
        Item::Enum(item) if item.variants.len() <= 256 => {
            let (mut sizes, mut shapes, mut encodes, mut decodes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            let mut numbers = Vec::new();
            let names = names_of(&item.ident.to_string(), true, item.variants.iter().map(|variant| &variant.ident));
            for (position, variant) in (0..=u8::MAX).zip(&item.variants) {
                let (name, owner) = (&variant.ident, format!("{}::{}", item.ident, variant.ident));
                let Parts { pattern, size, shape, encode, decode } =
                    Parts::new(&owner, &quote!(Self::#name), &variant.fields);
                sizes.push(size);
                shapes.push(shape);
                encodes.push(quote!(#pattern => { #encode }));
                numbers.push(quote!(Self::#name { .. } => #position,));
                decodes.push(quote!(#position => #decode,));
            }
            let size = quote!({
                let __most: usize = 0;
                #(let __size: usize = #sizes; let __most = if __size > __most { __size } else { __most };)*
                1 + __most
            });
            let text = format!("enum {}", words(item.variants.iter().map(|variant| &variant.ident)).join(" "));
            let shape = quote!(::megadrive::save::shape(#text, &[#(#shapes),*]));
            let encode = quote! {
                __stream.variant(match *self { #(#numbers)* }, #names);
                match *self { #(#encodes)* }
            };
            let decode = quote!(match __stream.variant(#names)? { #(#decodes)* _ => ::core::option::Option::None });
            (item.ident, item.generics, size, shape, encode, decode)
        }
        Item::Enum(item) => return Err(Error::new(item.ident.span(), "a saved enum has at most 256 variants")),
        item => return Err(Error::new(item.span(), "only structs and enums can derive `Savable`")),
    };
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::megadrive::save::Savable));
    }
    let (parameters, arguments, conditions) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters ::megadrive::save::Savable for #name #arguments #conditions {
            const MAX_SIZE: usize = #size;
            const SHAPE: u32 = #shape;

            #[allow(unreachable_code, reason = "an enum may have no variants")]
            fn encode(&self, __stream: &mut ::megadrive::save::Writer) {
                #encode
            }

            fn decode(__stream: &mut ::megadrive::save::Reader) -> ::core::option::Option<Self> {
                #decode
            }
        }
    })
}
