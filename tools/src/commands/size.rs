//! `cargo mega size`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use super::build::Build;

#[derive(Args)]
pub struct Size {
    #[command(flatten)]
    build: Build,
}

impl Size {
    pub fn run(&self) -> Result<()> {
        let (_, built) = self.build.run()?;
        Ok(writeln!(io::stdout(), "{}", built.linked.size_report().to_string().trim_end())?)
    }
}
