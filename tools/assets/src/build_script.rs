//! The packer as cargo runs it.

use std::collections::{BTreeSet, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::error::{Error, Result, one_line};
use crate::manifest::Manifest;
use crate::packer::{Job, Packer};
use crate::{files, output};

impl Packer {
    /// Packs the `assets.toml` beside the game's `Cargo.toml` for `include_assets!`. Call it from `build.rs`.
    ///
    /// Warnings and errors go to cargo, and an error fails the build. Cargo runs the script again only when the
    /// manifest or one of its files changes, and then only what has changed is packed again.
    pub fn build(self) {
        if let Err(error) = self.build_module() {
            error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        }
    }

    fn build_module(&self) -> Result<()> {
        let folder = |variable: &str| {
            let missing = || Error::new(format!("{variable} is not set")).fix("call the packer from a build.rs");
            env::var_os(variable).map(PathBuf::from).ok_or_else(missing)
        };
        let (path, out) = (folder("CARGO_MANIFEST_DIR")?.join("assets.toml"), folder("OUT_DIR")?);
        watch(&path);
        let (manifest, cache) = (Manifest::read(&path)?, Cache::open(&out.join("assets-cache")));
        let mut job = Job::new(self, &manifest, &cache, &out);
        job.needs_converters = true;
        let assets = job.run()?;
        BTreeSet::from_iter(&job.sources).into_iter().for_each(|path| watch(path));
        assets.warnings().for_each(|warning| println!("cargo::warning={warning}"));

        let is_big_endian = env::var("CARGO_CFG_TARGET_ENDIAN").is_ok_and(|endian| endian == "big");
        let module = output::module(&assets, is_big_endian)?;
        let mut written = HashSet::new();
        for (name, bytes) in &module.files {
            files::write(&out.join(name), bytes)?;
            written.insert(out.join(name));
        }
        files::write(&out.join("assets.rs"), module.code.as_bytes())?;
        files::remove_others(&out.join(output::DATA_FOLDER), &written);
        cache.sweep();
        Ok(())
    }
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", one_line(&path.display().to_string()));
}
