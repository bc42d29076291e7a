//! Packing a game's assets before cargo starts, and handing their bytes to the linker afterwards.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mega_assets::protocol;
use mega_isa::{Expr, Item, Program, Section, Size, SymbolKind};
use mega_packer::{Form, Packed, Request};
use mega_toolchain::{Artifacts, status};

use crate::Project;

/// The assets of a package and of those that it depends on, packed for one build.
pub(crate) struct Packing {
    folder: PathBuf,
    /// A failure is the build script's to report, since the script may yet write a file that is missing.
    results: Vec<(Request, Option<Packed>)>,
}

impl Project {
    pub(crate) fn pack_assets(&self) -> Packing {
        let folder = self.output_dir().join("assets");
        let pack = |(name, manifest): &(String, PathBuf)| {
            let request =
                Request { manifest: manifest.clone(), folder: folder.join(name), form: Form::Linked, converted: None };
            let packed = request.run().ok();
            (request, packed)
        };
        Packing { results: self.asset_manifests.iter().map(pack).collect(), folder }
    }

    /// The `assets.toml` of the package and of those that it depends on.
    pub fn asset_manifests(&self) -> impl Iterator<Item = &Path> {
        self.asset_manifests.iter().map(|(_, path)| path.as_path())
    }
}

impl Packing {
    /// The variable that tells build scripts where the modules are.
    pub fn environment(&self) -> (&'static str, PathBuf) {
        (protocol::PACKED, self.folder.clone())
    }

    pub fn show_warnings(&self) {
        self.results.iter().flat_map(|(_, packed)| packed).flat_map(Packed::warnings).for_each(status::warning);
    }

    /// What to link into the program that cargo has now built, with whatever its build scripts have added.
    pub fn finish(self, artifacts: &Artifacts) -> Result<Vec<Assets>> {
        let (out_dirs, mut all) = (artifacts.out_dirs(), Vec::new());
        for (request, before) in self.results {
            let include = protocol::include(&request.folder);
            let is_its = |folder: &&PathBuf| fs::read_to_string(folder.join("assets.rs")).is_ok_and(|it| it == include);
            let Some(out_dir) = out_dirs.iter().find(is_its) else { continue };
            match before {
                Some(packed) if !packed.has_converters() && packed.is_current() => {
                    all.push(Assets { packed, before: None })
                }
                before => {
                    match (Request { converted: Some(out_dir.join(protocol::CONVERTED)), ..request.clone() }).run() {
                        Ok(packed) => all.push(Assets { packed, before }),
                        // The module in `OUT_DIR` is left over from when the package had assets.
                        Err(_) if before.is_none() && !request.manifest.exists() => {}
                        Err(error) => return Err(error.into()),
                    }
                }
            }
        }
        Ok(all)
    }
}

/// The packed assets of one package.
pub(crate) struct Assets {
    pub packed: Packed,
    /// As they were before cargo started. The game may have been compiled with these, if a file was saved meanwhile.
    before: Option<Packed>,
}

impl Assets {
    /// Adds the sections to a program. Symbols identify the module that they go with, so only the right ones resolve.
    pub fn link(&self, program: &mut Program) {
        let is_used = |packed: &&Packed| {
            packed
                .sections()
                .iter()
                .flat_map(|section| &section.symbol)
                .any(|name| program.symbols.find(name).is_some())
        };
        let Some(packed) = [&self.packed].into_iter().chain(&self.before).find(is_used) else { return };
        let mut labels = Vec::new();
        for mega_packer::Section { symbol, home, bytes, pointers } in packed.sections() {
            let label = match symbol {
                Some(name) => program.symbols.named(name),
                None => program.symbols.private(&format!("anon.asset.{}", program.sections.len())),
            };
            program.symbols.set_kind(label, SymbolKind::Object);
            labels.push(label);
            let (mut items, mut done) = (vec![Item::Label(label)], 0);
            for pointer in pointers {
                let address = Expr { plus: Some(labels[pointer.target]), ..Expr::number(pointer.addend as i32) };
                items.extend([Item::Bytes(bytes[done..pointer.offset].to_vec()), Item::Value(Size::Long, address)]);
                done = pointer.offset + 4;
            }
            items.push(Item::Bytes(bytes[done..].to_vec()));
            items.retain(|item| !matches!(item, Item::Bytes(bytes) if bytes.is_empty()));
            program.sections.push(Section {
                name: home.section().into(),
                align: home.align() as u32,
                keep: false,
                items,
            });
        }
    }
}
