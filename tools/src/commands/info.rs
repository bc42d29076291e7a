//! `cargo mega info`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use mega_link::RomInfo;
use mega_toolchain::status;

/// Twice what the largest mapper reaches.
const LARGEST_MIB: u64 = 64;

#[derive(Args)]
pub struct Info {
    /// A .md, .bin or .gen file
    rom: PathBuf,
}

impl Info {
    pub fn run(&self) -> Result<()> {
        let path = self.rom.display();
        let mut bytes = Vec::new();
        let length = File::open(&self.rom)
            .and_then(|file| file.take((LARGEST_MIB << 20) + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {path}"))?;
        ensure!(length as u64 <= LARGEST_MIB << 20, "{path} is over {LARGEST_MIB} MiB, so it is not a Mega Drive ROM");
        let info = RomInfo::read(&bytes).with_context(|| path.to_string())?;
        writeln!(io::stdout(), "{}", info.to_string().trim_end())?;
        info.problems().into_iter().for_each(status::warning);
        Ok(())
    }
}
