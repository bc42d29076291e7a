//! The ways in which one program is compiled.

use std::fmt;
use std::str::FromStr;

use mega_codegen::Goal;
use mega_toolchain::OptLevel;

/// An optimisation level, with or without overflow checks. Written `3`, or `3c` with checks. A `p` adds a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Rustc's level.
    pub level: OptLevel,
    /// Whether arithmetic that overflows panics.
    pub overflow_checks: bool,
    /// Whether the code generator follows a profile of random counts.
    pub is_misled: bool,
}

impl Variant {
    /// What games are built with.
    pub const RELEASE: Self = Self { level: OptLevel::O3, overflow_checks: false, is_misled: false };

    /// All twelve that have no profile.
    pub fn all() -> impl Iterator<Item = Self> {
        OptLevel::ALL
            .into_iter()
            .flat_map(|level| [false, true].map(|overflow_checks| Self { level, overflow_checks, is_misled: false }))
    }

    pub(crate) fn goal(self) -> Goal {
        if self.level.favours_size() { Goal::Size } else { Goal::Speed }
    }

    /// `0c` is cargo's `dev` profile, so it alone has debug assertions too.
    pub(crate) fn rustc_flags(self) -> [String; 3] {
        [
            format!("-Copt-level={}", self.level),
            format!("-Coverflow-checks={}", if self.overflow_checks { "on" } else { "off" }),
            format!(
                "-Cdebug-assertions={}",
                if self.overflow_checks && self.level == OptLevel::O0 { "on" } else { "off" }
            ),
        ]
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (checks, profile) = (if self.overflow_checks { "c" } else { "" }, if self.is_misled { "p" } else { "" });
        f.pad(&format!("{}{checks}{profile}", self.level))
    }
}

impl FromStr for Variant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::all()
            .flat_map(|variant| [variant, Self { is_misled: true, ..variant }])
            .find(|variant| variant.to_string() == text)
            .ok_or("write one of 0, 1, 2, 3, s and z, followed by c for overflow checks and p for a profile that lies")
    }
}
