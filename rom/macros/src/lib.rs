//! The attributes of `m68k-rt` and `megadrive`, which re-export and document them.
//!
//! Each leaves its function as it was written, and adds a wrapper under the name that the start-up code calls.
//! Paths into `m68k_rt` have no leading `::`, so that they also resolve after `use megadrive::m68k_rt`.

mod savable;
mod shape;
mod test;

use proc_macro::TokenStream;
use proc_macro2::TokenStream as Tokens;
use quote::{quote, quote_spanned};
use shape::{Function, Safety, Shape};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, Ident, LitInt, Result, Token};

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn entry(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const SHAPE: Shape =
        Shape { attribute: "entry", example: "fn main() -> !", parameters: 0, diverges: true, safety: Safety::Safe };
    expand(item, |function| {
        SHAPE.refuse_arguments(arguments.into())?;
        let name = SHAPE.check(function)?;
        Ok(program_start(&quote!(#name())))
    })
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn console_entry(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const SHAPE: Shape = Shape {
        attribute: "megadrive::entry",
        example: "fn main(console: megadrive::Console) -> !",
        parameters: 1,
        diverges: true,
        safety: Safety::Safe,
    };
    expand(item, |function| {
        SHAPE.refuse_arguments(arguments.into())?;
        let name = SHAPE.check(function)?;
        let console = quote_spanned!(function.signature.inputs.span()=> __console);
        Ok(program_start(&quote! {
            // SAFETY: this runs once, first thing after reset.
            let #console = unsafe { ::megadrive::__private::boot() };
            #name(#console)
        }))
    })
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn console_test(arguments: TokenStream, item: TokenStream) -> TokenStream {
    test::expand(arguments.into(), item.into()).unwrap_or_else(Error::into_compile_error).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn pre_init(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const SHAPE: Shape = Shape {
        attribute: "pre_init",
        example: "unsafe fn before_main()",
        parameters: 0,
        diverges: false,
        safety: Safety::Unsafe("it runs before any static has its value"),
    };
    expand(item, |function| {
        SHAPE.refuse_arguments(arguments.into())?;
        let name = SHAPE.check(function)?;
        Ok(quote! {
            const _: () = {
                #[unsafe(export_name = "__m68k_pre_init")]
                unsafe extern "C" fn __pre_init() {
                    // SAFETY: only the reset code calls this, which is what the function is written for.
                    unsafe { #name() }
                }
            };
        })
    })
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn fault(arguments: TokenStream, item: TokenStream) -> TokenStream {
    const SHAPE: Shape = Shape {
        attribute: "fault",
        example: "fn on_fault(fault: &m68k_rt::Fault) -> !",
        parameters: 1,
        diverges: true,
        safety: Safety::Safe,
    };
    expand(item, |function| {
        SHAPE.refuse_arguments(arguments.into())?;
        let name = SHAPE.check(function)?;
        let fault = quote_spanned!(function.signature.inputs.span()=> __fault);
        Ok(quote! {
            const _: () = {
                #[unsafe(export_name = "__m68k_fault")]
                extern "C" fn __on_fault(#fault: &m68k_rt::Fault) -> ! {
                    #name(#fault)
                }
            };
        })
    })
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn interrupt(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand(item, |function| {
        let level = interrupt_level(arguments.into())?;
        let (example, safety) = match level {
            7 => ("unsafe fn handler()", Safety::Unsafe("level 7 interrupts even a critical section")),
            _ => ("fn handler()", Safety::Safe),
        };
        let name = Shape { attribute: "interrupt", example, parameters: 0, diverges: false, safety }.check(function)?;
        let call = if level == 7 { quote!(unsafe { #name() }) } else { quote!(#name()) };
        let vector = format!("__m68k_level{level}");
        // The section's name has the code generator save the registers that the handler uses, and end with RTE.
        Ok(quote! {
            const _: () = {
                #[unsafe(export_name = #vector)]
                #[cfg_attr(target_arch = "m68k", unsafe(link_section = ".text.interrupt"))]
                extern "C" fn __handler() {
                    #call
                }
            };
        })
    })
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Savable)]
pub fn savable(item: TokenStream) -> TokenStream {
    savable::derive(item.into()).unwrap_or_else(Error::into_compile_error).into()
}

/// The item followed by what `add` makes of it. A refused item stays, so that the refusal is the only error.
fn expand(item: TokenStream, add: impl FnOnce(&Function) -> Result<Tokens>) -> TokenStream {
    let item = Tokens::from(item);
    let added = syn::parse2(item.clone()).and_then(|function| add(&function)).unwrap_or_else(Error::into_compile_error);
    quote!(#item #added).into()
}

/// On the host the wrapper is C's `main`, so that a `#![no_main]` program links there too.
fn program_start(body: &Tokens) -> Tokens {
    quote! {
        const _: () = {
            #[cfg_attr(any(target_arch = "m68k", test), unsafe(export_name = "__m68k_main"))]
            #[cfg_attr(not(any(target_arch = "m68k", test)), unsafe(export_name = "main"))]
            extern "C" fn __start() -> ! {
                #body
            }
        };
    }
}

fn interrupt_level(arguments: Tokens) -> Result<u8> {
    let span = arguments.span();
    let parser =
        |input: ParseStream| Ok((input.parse::<Ident>()?, input.parse::<Token![=]>()?, input.parse::<LitInt>()?));
    match parser.parse2(arguments) {
        Ok((key, _, value)) if key == "level" => match value.base10_parse() {
            Ok(level @ 1..=7) => Ok(level),
            _ => Err(Error::new(value.span(), "the 68000's interrupt levels are 1 to 7")),
        },
        _ => Err(Error::new(span, "say which interrupt this handles, as in `#[interrupt(level = 6)]`")),
    }
}
