//! The text of the `assets` module, and the files and sections that go with it.

use std::collections::BTreeMap;
use std::fmt::Write;

use mega_files::fingerprint;
use serde::{Deserialize, Serialize};

use super::code::Generator;
use super::items::Item;
use super::link::{Encoder, Section};
use super::names;
use super::value::Included;
use crate::assets::Assets;
use crate::cache::PACKER;
use crate::error::Result;

/// Beside the module. It holds the files that the module includes.
pub const DATA_FOLDER: &str = "data";

/// What the 68000 sees of a cartridge.
const BUS_BYTES: usize = 4 << 20;

/// Stands in symbols for the fingerprint of the text that holds them. No escaped literal has a raw NUL.
const PLACEHOLDER: &str = "\0";

/// Where the bulk of the assets goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// To the linker, so that the module outlasts an edit to pixels or sound.
    Linked,
    /// Into the module, for builds that `cargo mega` does not link, such as tests on the host.
    Whole {
        /// The target's byte order.
        is_big_endian: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Module {
    /// Its first line changes whenever the game must be compiled again.
    pub code: String,
    /// What goes into [`DATA_FOLDER`].
    pub files: BTreeMap<String, Vec<u8>>,
    pub sections: Vec<Section>,
}

/// `package` is the game's name, which keeps its symbols apart from those of other packages.
pub fn module(assets: &Assets, form: Form, package: &str) -> Result<Module> {
    let package = names::module(&names::constants([package]).concat());
    let attempt = |is_big: bool| {
        let Generator { tables, included, plain_bytes, .. } = Generator::run(assets, form, is_big)?;
        let mut writer = Writer { form, text: String::new(), included, encoder: Encoder::default() };
        writer.items(&tables, &[&package, "assets"]);
        Ok((writer.encoder.len() + plain_bytes, writer))
    };
    let (bytes, writer) = attempt(false)?;
    Ok(if bytes > BUS_BYTES { attempt(true)?.1 } else { writer }.finish())
}

struct Writer {
    form: Form,
    text: String,
    included: Included,
    encoder: Encoder,
}

impl Writer {
    fn items(&mut self, items: &[Item], path: &[&str]) {
        let head = |name: &str, kind: &str| {
            format!("pub{} static {name}: {kind}", if name.starts_with("__") { "(super)" } else { "" })
        };
        for item in items {
            match item {
                Item::Const(definition) => _ = writeln!(self.text, "{definition}"),
                Item::Static { name, kind, value } => _ = writeln!(self.text, "{} = {value};", head(name, kind)),
                Item::Module(name, items) => {
                    _ = writeln!(self.text, "pub mod {name} {{\nuse super::{{__data, __formats}};");
                    self.items(items, &[path, &[name]].concat());
                    self.text += "}\n";
                }
                Item::Linked { name, kind, value } => {
                    let symbol = symbol(path, name);
                    if self.form == Form::Linked {
                        _ = writeln!(self.text, "__formats::__declare!(\"{symbol}\", {});", head(name, kind));
                    } else if let Some(value) = value {
                        _ = write!(self.text, "{} = ", head(name, kind));
                        value.write_rust(&mut self.text, &mut self.included);
                        self.text += ";\n";
                    }
                    value.iter().for_each(|value| self.encoder.define(symbol.clone(), value));
                }
            }
        }
    }

    /// Symbols carry the fingerprint of the text, so code that was compiled with other facts cannot be linked to this data.
    fn finish(self) -> Module {
        let statics = String::from_iter(self.included.statics.into_values());
        let text = format!("{}mod __data {{\nuse super::__formats;\n{statics}}}\n", self.text);
        let hash = format!("{:016x}", fingerprint(&(PACKER, &text)));
        let (mut sections, checks) = if self.form == Form::Linked { self.encoder.finish() } else { Default::default() };
        for symbol in sections.iter_mut().filter_map(|section| section.symbol.as_mut()) {
            *symbol = symbol.replace(PLACEHOLDER, &hash);
        }
        let code = format!("// Generated from assets.toml: {hash}\n{}{checks}", text.replace(PLACEHOLDER, &hash));
        Module { code, files: self.included.files, sections }
    }
}

/// Mangled as rustc would, so that `cargo mega size` and debuggers show the path. `__HERO` becomes `HERO::data`.
fn symbol(path: &[&str], name: &str) -> String {
    let own = name.strip_prefix("__").map_or(vec![name], |owner| vec![owner, "data"]);
    let parts = String::from_iter(path.iter().chain(&own).map(|part| format!("{}{part}", part.len())));
    format!("_ZN{parts}17h{PLACEHOLDER}E")
}
