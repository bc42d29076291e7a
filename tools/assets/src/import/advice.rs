//! Finds the key that mends a picture with too many colours, by trying the likely ones.

use crate::color::ColorOptions;
use crate::error::Error;
use crate::manifest::Transparent;

/// Replaces the advice to reduce, which loses colours, if `imports` succeeds with a change that loses none.
pub fn advise(error: Error, colors: &ColorOptions, imports: impl Fn(&ColorOptions) -> bool) -> Error {
    let mut changes: Vec<(ColorOptions, String)> = Vec::new();
    if colors.line.is_some() {
        changes.push((ColorOptions { line: None, ..colors.clone() }, "remove `line`: it needs more than one".into()));
    }
    if colors.transparent.is_some() {
        let fix = "remove `transparent`, so that the first entry of each palette line is transparent";
        changes.push((ColorOptions { transparent: None, ..colors.clone() }, fix.into()));
    }
    if let Some([red, green, blue, _]) = error.likely_background() {
        let fix = format!(
            "if #{red:02x}{green:02x}{blue:02x} stands for the background, add `transparent = \
             \"#{red:02x}{green:02x}{blue:02x}\"` (`--transparent` on the command line); otherwise `reduce = 60` merges \
             the nearest colours"
        );
        let transparent = Some(Transparent::Color([red, green, blue]));
        changes.push((ColorOptions { transparent, ..colors.clone() }, fix));
    }
    match changes.into_iter().find(|(changed, _)| imports(changed)) {
        Some((_, fix)) => error.fix(fix),
        None => error,
    }
}
