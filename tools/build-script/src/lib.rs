//! Gives a game its `assets` module. The game's `build.rs` is this, and its code says `megadrive::include_assets!();`.
//!
//! ```no_run
//! mega_assets::build();
//! ```
//!
//! The packer itself is part of `cargo mega`, which runs it before cargo starts. Under plain cargo, such as `cargo test`
//! or rust-analyzer, this crate asks the installed tool to run it.

mod tool;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tool::Request;

/// Packs the `assets.toml` beside the game's `Cargo.toml`. Call it from `build.rs`; see [`Packer::build`].
pub fn build() {
    Packer::new().build();
}

type Converter = Box<dyn Fn(&[u8]) -> Result<Vec<u8>, Box<dyn Error>>>;

/// The game's own converters. A game that has none calls [`build()`].
#[derive(Default)]
pub struct Packer {
    converters: BTreeMap<String, Converter>,
}

impl Packer {
    /// A packer with no converters.
    pub fn new() -> Packer {
        Packer::default()
    }

    /// Adds a converter from a file's bytes to the bytes for the ROM, for `[data]` entries to name.
    ///
    /// ```no_run
    /// mega_assets::Packer::new()
    ///     .converter("numbers", |bytes| {
    ///         let words = std::str::from_utf8(bytes)?.split_whitespace();
    ///         Ok(words.map(str::parse).collect::<Result<Vec<u8>, _>>()?)
    ///     })
    ///     .build();
    /// ```
    pub fn converter(
        mut self,
        name: &str,
        convert: impl Fn(&[u8]) -> Result<Vec<u8>, Box<dyn Error>> + 'static,
    ) -> Packer {
        self.converters.insert(name.into(), Box::new(convert));
        self
    }

    /// Packs the `assets.toml` beside the game's `Cargo.toml` for `include_assets!`. Call it from `build.rs`.
    ///
    /// An error goes to cargo, and fails the build. An edit to art does not always run the build script again, so a
    /// script that reads a file itself must print `cargo::rerun-if-changed` for it.
    pub fn build(self) {
        if let Err(error) = self.try_build() {
            error.split(['\r', '\n']).for_each(|line| println!("cargo::error={line}"));
        }
    }

    fn try_build(&self) -> Result<(), String> {
        let folder = |variable: &str| {
            env::var_os(variable).map(PathBuf::from).ok_or(format!("{variable} is not set; call this from a build.rs"))
        };
        let (manifest, out) = (folder("CARGO_MANIFEST_DIR")?.join("assets.toml"), folder("OUT_DIR")?);
        let converted = out.join(protocol::CONVERTED);
        println!("cargo::rerun-if-env-changed={}", protocol::PACKED);

        let (module, instructions) = if let Some(folder) = packed_by_tool(&manifest) {
            println!("cargo::rerun-if-changed={}", folder.join(INSTRUCTIONS).display());
            // This script may have written some of the art since the tool packed it.
            if env::var_os(protocol::TOOL).is_some() {
                Request { form: "linked", manifest: &manifest, folder: &folder, converted: None }.send()?;
            }
            let instructions = read_instructions(&folder)?;
            self.convert(&instructions, &converted)?;
            (protocol::include(&folder), instructions)
        } else {
            let (form, folder) = (&env::var("CARGO_CFG_TARGET_ENDIAN").unwrap_or_default(), &out.join(OWN_FOLDER));
            Request { form, manifest: &manifest, folder, converted: None }.send()?;
            if self.convert(&read_instructions(folder)?, &converted)? {
                Request { form, manifest: &manifest, folder, converted: Some(&converted) }.send()?;
            }
            (protocol::include(Path::new(OWN_FOLDER)), read_instructions(folder)?)
        };
        instructions.lines().filter(|line| line.starts_with("cargo::")).for_each(tell_cargo);
        write(&out.join("assets.rs"), module.as_bytes())
    }

    /// Runs the converters that the packer asks for, and says whether there were any.
    fn convert(&self, instructions: &str, folder: &Path) -> Result<bool, String> {
        let (mut lines, mut any) = (instructions.lines(), false);
        while let Some(call) = lines.find_map(|line| line.strip_prefix("convert ")) {
            let [name, input, note] = [(); 3].map(|()| lines.next().unwrap_or_default());
            let converter = self.converters.get(name).ok_or_else(|| {
                format!(
                    "{input}: there is no converter called `{name}`\n{note}\n  \
                     help: add it in build.rs, with `mega_assets::Packer::new().converter(..).build()`"
                )
            })?;
            let bytes = fs::read(input).map_err(|error| format!("{input}: it cannot be read: {error}\n{note}"))?;
            let bytes = converter(&bytes)
                .map_err(|error| format!("{input}: the converter `{name}` failed: {error}\n{note}"))?;
            write(&folder.join(call.split(' ').next().unwrap_or_default()), &bytes)?;
            any = true;
        }
        Ok(any)
    }
}

/// In `OUT_DIR`: where the packer works when `cargo mega` has not run it beforehand.
const OWN_FOLDER: &str = "mega-assets";

/// The file in which the packer tells this script what to do.
const INSTRUCTIONS: &str = "instructions";

/// The folder into which `cargo mega` has packed this manifest for this build, if it has.
fn packed_by_tool(manifest: &Path) -> Option<PathBuf> {
    let folder = Path::new(&env::var_os(protocol::PACKED)?).join(env::var_os("CARGO_PKG_NAME")?);
    let instructions = read_instructions(&folder).ok()?;
    let is_ours = Path::new(instructions.lines().next()?.strip_prefix("manifest ")?) == manifest;
    (is_ours && env::var("CARGO_CFG_TARGET_ARCH").ok()? == "m68k").then_some(folder)
}

fn read_instructions(folder: &Path) -> Result<String, String> {
    let path = folder.join(INSTRUCTIONS);
    fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

/// Paths within the package become relative, so that a copy of the package watches its own files.
fn tell_cargo(line: &str) {
    let package = env::current_dir().unwrap_or_default();
    match line.strip_prefix("cargo::rerun-if-changed=").and_then(|path| Path::new(path).strip_prefix(package).ok()) {
        Some(path) => println!("cargo::rerun-if-changed={}", path.display()),
        None => println!("{line}"),
    }
}

/// It need not be atomic: cargo runs an interrupted script again.
fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// What this crate and `cargo mega` agree on.
#[doc(hidden)]
pub mod protocol {
    use std::path::Path;

    /// The environment variable that names the folder in which the tool has packed each package's assets, by its name.
    pub const PACKED: &str = "CARGO_MEGA_ASSETS";

    /// The environment variable that names the tool's executable.
    pub const TOOL: &str = "CARGO_MEGA";

    /// The folder in `OUT_DIR` for what converters make.
    pub const CONVERTED: &str = "converted";

    /// The text of `assets.rs` in `OUT_DIR`, for a module that was packed into this folder.
    pub fn include(folder: &Path) -> String {
        format!("include!({:?});\n", folder.join("assets.rs").to_string_lossy())
    }
}
