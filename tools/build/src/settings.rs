//! The `[package.metadata.mega]` table.

use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow};
use mega_link::Header;
use serde::Deserialize;
use toml::Spanned;

#[derive(Debug)]
pub struct Settings {
    pub header: Header,
    /// The game's own script, and its text.
    pub linker_script: Option<(PathBuf, String)>,
    /// Each object file and archive as the manifest names it, and its path.
    pub link: Vec<(String, PathBuf)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: Package,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    mega: Table,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
struct Table {
    title: Option<Spanned<String>>,
    domestic_title: Option<Spanned<String>>,
    copyright: Option<Spanned<String>>,
    serial: Option<Spanned<String>>,
    notes: Option<Spanned<String>>,
    regions: Option<Spanned<Vec<String>>>,
    devices: Option<Spanned<Vec<String>>>,
    linker_script: Option<Spanned<PathBuf>>,
    #[serde(default)]
    link: Vec<String>,
}

type Setter = fn(&mut Header, String);

/// A manifest, for errors that point into it.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Settings {
    pub fn read(manifest_path: &Path, package_name: &str) -> Result<Self> {
        let text =
            fs::read_to_string(manifest_path).with_context(|| format!("cannot read {}", manifest_path.display()))?;
        Source { path: manifest_path, text: text.trim_start_matches('\u{feff}') }.settings(package_name)
    }
}

impl Source<'_> {
    fn settings(&self, package_name: &str) -> Result<Settings> {
        let manifest: Manifest =
            toml::from_str(self.text).map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))?;
        let table = manifest.package.metadata.mega;

        let mut header = Header::new(package_name);
        let texts: [(_, Setter); 5] = [
            (table.title, |header, text| header.title = text),
            (table.domestic_title, |header, text| header.domestic_title = Some(text)),
            (table.copyright, |header, text| header.copyright = text),
            (table.serial, |header, text| header.serial = text),
            (table.notes, |header, text| header.notes = text),
        ];
        // Checking after each key tells which one is at fault.
        let check = |header: &Header, span| header.validate().map_err(|error| self.error(span, error));
        for (text, set) in texts {
            if let Some(text) = text {
                set(&mut header, text.get_ref().clone());
                check(&header, text.span())?;
            }
        }
        if let Some(regions) = table.regions {
            header.regions = self.list(&regions)?;
            check(&header, regions.span())?;
        }
        if let Some(devices) = table.devices {
            header.devices = self.list(&devices)?;
            check(&header, devices.span())?;
        }
        let link = table.link.iter().map(|name| (name.clone(), self.path.with_file_name(name))).collect();
        Ok(Settings { header, link, linker_script: table.linker_script.map(|path| self.file(&path)).transpose()? })
    }

    fn list<T: FromStr<Err: Display>>(&self, names: &Spanned<Vec<String>>) -> Result<Vec<T>> {
        names.get_ref().iter().map(|name| name.parse().map_err(|error| self.error(names.span(), error))).collect()
    }

    fn file(&self, relative: &Spanned<PathBuf>) -> Result<(PathBuf, String)> {
        let path = self.path.with_file_name(relative.get_ref());
        match fs::read_to_string(&path) {
            Ok(text) => Ok((path, text)),
            Err(error) => Err(self.error(relative.span(), format_args!("cannot read {}: {error}", path.display()))),
        }
    }

    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        let before = self.text.get(..span.start).unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        let source = self.text.lines().nth(line - 1).unwrap_or_default().trim();
        anyhow!("{}:{line}:{column}: in [package.metadata.mega], {cause}\n    {source}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use mega_link::{Device, Region};

    use super::*;

    fn settings(table: &str) -> Result<Settings> {
        let text = format!("[package]\r\nname = 'game'\r\n[package.metadata.mega]\r\n{table}\r\n");
        Source { path: Path::new("Cargo.toml"), text: &text }.settings("game")
    }

    #[test]
    fn each_key_reaches_its_field() {
        let table = "title = 'Abroad'\ndomestic-title = 'Home'\ncopyright = '(C)ME 2030.JAN'\n\
                     serial = 'GM 12345678-01'\nnotes = 'Note'\nregions = ['europe']\ndevices = ['mouse']";
        let header = settings(table).unwrap().header;
        assert_eq!((&*header.title, header.domestic_title.as_deref()), ("Abroad", Some("Home")));
        assert_eq!((&*header.copyright, &*header.serial, &*header.notes), ("(C)ME 2030.JAN", "GM 12345678-01", "Note"));
        assert_eq!((header.regions, header.devices), (vec![Region::Europe], vec![Device::Mouse]));
    }

    #[test]
    fn a_refusal_gives_the_place_and_the_cause() {
        let long_title = format!("notes = ''\ntitle = '{}'", "x".repeat(49));
        for (table, place, cause) in [
            ("titel = 'x'", "4:1", "unknown field `titel`, expected one of `title`"),
            ("title = 5", "4:9", "expected a string"),
            (&long_title, "5:9", "48"),
            ("regions = 'europe'", "4:11", "expected a sequence"),
            ("regions = ['mars']", "4:11", "europe"),
            ("regions = []", "4:11", "region"),
            ("devices = ['banjo']", "4:11", "mouse"),
            ("link = 'driver.o'", "4:8", "expected a sequence"),
            ("linker-script = 'absent.ld'", "4:17", "cannot read absent.ld"),
        ] {
            let error = settings(table).unwrap_err().to_string();
            assert!(error.starts_with(&format!("Cargo.toml:{place}: ")) && error.contains(cause), "{error}");
        }
    }
}
