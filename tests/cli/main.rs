//! `cargo mega`, used as its users use it, in folders outside the checkout.

mod assets;
mod build;
mod completions;
mod debug;
#[cfg(target_os = "linux")]
mod flash;
mod guided;
mod import;
mod inspect;
mod link;
mod machine;
mod new;
mod package;
mod rebuild;
mod record;
mod run;
mod saves;
mod size;
mod support;
mod test;
