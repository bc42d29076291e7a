//! A package name that cargo, rustc and every file system accept.

use anyhow::{Result, ensure};

/// The room that a ROM's header has for a title.
const LONGEST: usize = 48;

/// Rust's keywords and own crates, cargo's folders, Windows' devices, and the crates that a game links.
const RESERVED: &str = "
    abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if
    impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type
    typeof union unsafe unsized use virtual where while yield
    alloc compiler_builtins core proc_macro std test
    build deps examples incremental
    aux con nul prn
    assets m68k_rt megadrive";

#[derive(Debug)]
pub struct Name(String);

impl Name {
    /// The name that the user asked for, if it will do.
    pub fn exactly(name: &str) -> Result<Self> {
        let nearest = Self::like(name);
        ensure!(nearest.0 == name, "`{name}` cannot be a game's package name; try `{}`", nearest.0);
        Ok(nearest)
    }

    /// The nearest good name to any text.
    pub fn like(text: &str) -> Self {
        let ascii = deunicode::deunicode(text).to_ascii_lowercase();
        let words = ascii.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        if !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) || is_reserved(&name.replace('-', "_")) {
            name.insert_str(0, "game-");
        }
        name.truncate(LONGEST);
        Self(name.trim_end_matches('-').to_owned())
    }

    pub fn package(&self) -> &str {
        &self.0
    }

    pub fn library(&self) -> String {
        self.0.replace('-', "_")
    }

    pub fn title(&self) -> String {
        self.0.replace(['-', '_'], " ").trim_end().to_ascii_uppercase()
    }
}

fn is_reserved(library: &str) -> bool {
    let is_port = matches!(library.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    is_port
        || RESERVED.split_whitespace().any(|word| word == library)
        || crate::sdk::has_crate(&library.replace('_', "-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_usable_name() {
        for (folder, package) in [
            ("my_game-2", "my_game-2"),
            ("Pokémon Ñ", "pokemon-n"),
            ("ゼロ", "zero"),
            ("2048", "game-2048"),
            ("loop", "game-loop"),
            ("COM1", "game-com1"),
            ("mega-macros", "game-mega-macros"),
            ("a\"\n[dependencies] {{name}}", "a-dependencies-name"),
            ("...", "game"),
            (&"x".repeat(200), &"x".repeat(48)),
        ] {
            assert_eq!(Name::like(folder).package(), package);
            assert!(Name::exactly(package).is_ok());
        }
    }

    #[test]
    fn a_given_name_is_never_changed() {
        let error = Name::exactly("My Game").unwrap_err().to_string();
        assert_eq!(error, "`My Game` cannot be a game's package name; try `my-game`");
    }
}
