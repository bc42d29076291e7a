//! Checks a function's signature, and says what was wanted instead.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Ident, Result, ReturnType, Signature, Type, Visibility};

/// A function whose body is left for rustc to parse.
pub struct Function {
    pub signature: Signature,
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        let start = input.span();
        let signature = input.parse().map_err(|_| Error::new(start, "this attribute belongs on a function"))?;
        input.parse::<TokenStream>()?;
        Ok(Self { signature })
    }
}

/// Whether the function must be declared `unsafe`.
#[derive(Clone, Copy)]
pub enum Safety {
    Safe,
    /// With the reason.
    Unsafe(&'static str),
}

/// The signature that an attribute accepts.
pub struct Shape {
    pub attribute: &'static str,
    pub example: &'static str,
    pub parameters: usize,
    pub diverges: bool,
    pub safety: Safety,
}

impl Shape {
    pub fn refuse_arguments(&self, arguments: TokenStream) -> Result<()> {
        if arguments.is_empty() {
            return Ok(());
        }
        Err(Error::new_spanned(arguments, format!("`#[{}]` takes no arguments", self.attribute)))
    }

    /// The function's name, if it has this shape.
    pub fn check<'a>(&self, function: &'a Function) -> Result<&'a Ident> {
        let Some((span, problem)) = self.problem(&function.signature) else {
            return Ok(&function.signature.ident);
        };
        let Self { attribute, example, .. } = self;
        Err(Error::new(span, format!("a function marked `#[{attribute}]` {problem}\nwrite it as `{example}`")))
    }

    fn problem(&self, signature: &Signature) -> Option<(Span, String)> {
        let name = signature.ident.span();
        if let Some(token) = &signature.asyncness {
            return Some((token.span, "cannot be `async`".into()));
        }
        if let Some(parameter) = signature.generics.type_params().next() {
            return Some((parameter.span(), "cannot be generic".into()));
        }
        if let Some(parameter) = signature.generics.const_params().next() {
            return Some((parameter.span(), "cannot be generic".into()));
        }
        if let Some(receiver) = signature.receiver() {
            return Some((receiver.self_token.span, "cannot be a method".into()));
        }
        match (self.safety, &signature.unsafety) {
            (Safety::Safe, Some(token)) => return Some((token.span, "cannot be `unsafe`".into())),
            (Safety::Unsafe(reason), None) => return Some((name, format!("must be `unsafe`, because {reason}"))),
            _ => {}
        }
        if signature.inputs.len() != self.parameters {
            let wanted = if self.parameters == 0 { "takes no parameters" } else { "takes exactly one parameter" };
            return Some((signature.paren_token.span.join(), wanted.into()));
        }
        let output = match &signature.output {
            ReturnType::Default => None,
            ReturnType::Type(_, output) => Some(without_groups(output)),
        };
        let span = output.map_or(name, Spanned::span);
        match output {
            Some(Type::Never(_)) => None,
            _ if self.diverges => Some((span, "must never return: end it with a `loop`".into())),
            Some(Type::Tuple(unit)) if unit.elems.is_empty() => None,
            Some(_) => Some((span, "cannot return a value".into())),
            None => None,
        }
    }
}

/// A type that came through a `macro_rules!` parameter is wrapped in invisible brackets.
fn without_groups(mut ty: &Type) -> &Type {
    while let Type::Group(group) = ty {
        ty = &group.elem;
    }
    ty
}
