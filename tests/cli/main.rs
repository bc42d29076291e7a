//! `cargo mega`, used as its users use it, in folders outside the checkout.

mod build;
mod machine;
mod new;
mod run;
mod support;
