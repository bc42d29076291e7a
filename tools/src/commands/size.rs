//! `cargo mega size`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use mega_build::Project;
use mega_debug::{Purpose, Sizes, Stack, Table};

use super::build::Build;

const TILE_BYTES: u64 = 32;

/// What the library keeps of VRAM with planes of 64x32 cells.
const RESERVED: [(&str, u64); 2] = [("planes, window, sprite and scroll tables", 0x4000), ("built-in font", 96 * 32)];

#[derive(Args)]
pub struct Size {
    /// The most rows in each table
    #[arg(long, value_name = "N", default_value_t = 12)]
    top: u16,
    #[command(flatten)]
    build: Build,
}

impl Size {
    pub fn run(&self) -> Result<()> {
        let project = self.build.check_and_open()?;
        let (_, built) = self.build.build(&project, Purpose::Lookup)?;
        let (mut out, top) = (io::stdout(), usize::from(self.top));
        writeln!(out, "{:.top$}", Sizes::of(&built.program, &built.linked))?;
        writeln!(out, "{}", vram(&project, top)?)?;
        Ok(write!(out, "{}", Stack::of(&built.program, &built.linked))?)
    }
}

/// What is loaded at any moment is the game's choice, so this gives what each asset and scene would take.
fn vram(project: &Project, top: usize) -> Result<String> {
    let [mut library, mut scenes, mut assets] = ["the library", "scenes", "assets, while loaded"].map(Table::new);
    RESERVED.into_iter().for_each(|(name, bytes)| library.add(name, bytes));
    let manifest = project.manifest_path().with_file_name("assets.toml");
    if manifest.is_file() {
        for (name, tiles) in mega_packer::pack(manifest, project.output_dir())?.video_tiles() {
            let table = if name.starts_with("scenes.") { &mut scenes } else { &mut assets };
            table
                .add(&format!("{name} ({tiles} tile{})", if tiles == 1 { "" } else { "s" }), tiles as u64 * TILE_BYTES);
        }
    }
    let free = 0x1_0000 - RESERVED.iter().map(|(_, bytes)| bytes).sum::<u64>();
    let heading = format!("VRAM: {free} of 65536 bytes are the game's ({} tiles)", free / TILE_BYTES);
    Ok(format!("{heading}\n{library:.top$}{scenes:.top$}{assets:.top$}"))
}
