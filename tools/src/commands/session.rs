//! What `verify` and `profile` share: the ROM to run, the console, and what the players do.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use mega_debug::DebugInfo;
use mega_link::{Region, RomInfo};
use mega_machine::{Input, PowerOn};
use mega_toolchain::status;

use super::build::Build;

/// Twice what the largest mapper reaches.
const LARGEST_MIB: u64 = 64;
/// An hour at 60 Hz.
pub const MOST_FRAMES: i64 = 216_000;
/// The flags that only a build can use.
pub const BUILD_FLAGS: [&str; 8] =
    ["out", "emit", "bin", "example", "manifest_path", "package", "features", "no_default_features"];

#[derive(Args)]
pub struct SessionChoice {
    /// Any ROM; an ELF beside it gives names and lines [default: build the package's]
    #[arg(conflicts_with_all = BUILD_FLAGS)]
    rom: Option<PathBuf>,
    /// Run for this many frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    frames: Option<u32>,
    /// Run for this many of the console's seconds [default: 30 to verify, 10 to profile, or past a script's end]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=3600), conflicts_with = "frames")]
    seconds: Option<u32>,
    /// What the players press: `none`, `random`, or a file of lines such as `60 right+a` [default: `random` to verify,
    /// `none` to profile]
    #[arg(long, value_name = "SOURCE")]
    input: Option<PathBuf>,
    /// Chooses the noise in RAM, and the random input
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The console's region [default: a recording's, or one that the ROM supports]
    #[arg(long, value_parser = region_parser())]
    region: Option<Region>,
    /// Write the picture of this frame, counted from power-on, beside the ROM; separate several by commas
    #[arg(long, value_name = "FRAME", value_delimiter = ',', value_parser = value_parser!(u32).range(..MOST_FRAMES))]
    screenshot: Vec<u32>,
    #[command(flatten)]
    pub build: Build,
}

/// The chosen region, or else one that the ROM's header names.
pub fn region_or_supported(chosen: Option<Region>, rom: &RomInfo) -> Region {
    let mut preferred = [Region::Americas, Region::Japan, Region::Europe].into_iter();
    chosen.or_else(|| preferred.find(|region| rom.header.regions.contains(region))).unwrap_or_default()
}

/// Reads the value of `--region`, and lists the choices for help and completions.
pub fn region_parser() -> impl TypedValueParser<Value = Region> {
    let choices = [("japan", "60 Hz"), ("americas", "60 Hz"), ("europe", "50 Hz")];
    PossibleValuesParser::new(choices.map(|(name, rate)| PossibleValue::new(name).help(rate)))
        .try_map(|name| name.parse())
}

/// A run that is ready to start.
pub struct Session {
    pub path: PathBuf,
    pub rom: Vec<u8>,
    pub symbols: Option<DebugInfo>,
    pub power_on: PowerOn,
    pub frames: u32,
    pub input: Input,
    pub screenshots: BTreeSet<u32>,
}

/// What a command does unless it is told otherwise.
pub struct Defaults {
    pub seconds: u32,
    pub input: &'static str,
}

impl SessionChoice {
    /// The input also covers the `skipped` frames that come first.
    pub fn open(&self, defaults: Defaults, skipped: u32) -> Result<Session> {
        let script = self.script(&defaults)?;
        let (path, file) = match &self.rom {
            Some(path) => (path.clone(), read(path)?),
            None => self.build.run().map(|(path, built)| (path, built.rom))?,
        };
        let session = self.start(&defaults, skipped, script, path, &file)?;
        let symbols = DebugInfo::beside(&session.path, &session.rom).unwrap_or_else(|error| {
            status::warning(format_args!("{error:#}; addresses get no names"));
            None
        });
        Ok(Session { symbols, ..session })
    }

    /// What the players press, unless that is random.
    pub fn script(&self, defaults: &Defaults) -> Result<Option<Input>> {
        Ok(match self.input.as_deref().unwrap_or(Path::new(defaults.input)) {
            word if word == "random" => None,
            word if word == "none" => Some(Input::default()),
            path => Some(read_script(path)?),
        })
    }

    /// The session of a ROM that is at hand, without its symbols.
    pub fn start(
        &self,
        defaults: &Defaults,
        skipped: u32,
        script: Option<Input>,
        path: PathBuf,
        file: &[u8],
    ) -> Result<Session> {
        let info = RomInfo::read(file).with_context(|| path.display().to_string())?;
        let rom = RomInfo::plain_image(file)?.into_owned();
        let region = region_or_supported(self.region.or_else(|| script.as_ref()?.region()), &info);
        let second = region.frame_rate();
        let script_frames = script.as_ref().map_or(0, Input::last_frame).saturating_sub(skipped).saturating_add(second);
        let last_screenshot = self.screenshot.iter().max();
        let screenshot_frames = last_screenshot.map_or(0, |last| (last + 1).saturating_sub(skipped));
        let default = (defaults.seconds * second).max(script_frames).max(screenshot_frames).min(MOST_FRAMES as u32);
        let frames = self.frames.or(self.seconds.map(|seconds| seconds * second)).unwrap_or(default);
        if let Some(last) = last_screenshot.filter(|_| screenshot_frames > frames) {
            bail!("--screenshot {last} is after the run's last frame, {}; run for longer", skipped + frames - 1);
        }
        let input = script.unwrap_or_else(|| Input::random(self.seed, skipped + frames));
        Ok(Session {
            path,
            rom,
            symbols: None,
            power_on: PowerOn { region, seed: self.seed, test_port: false },
            frames,
            input,
            screenshots: self.screenshot.iter().copied().collect(),
        })
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    mega_files::protect([path]);
    let mut bytes = Vec::new();
    let length = File::open(path)
        .and_then(|file| file.take((LARGEST_MIB << 20) + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(length as u64 <= LARGEST_MIB << 20, "{} is over {LARGEST_MIB} MiB, which is too large", path.display());
    Ok(bytes)
}

fn read_script(path: &Path) -> Result<Input> {
    let bytes = read(path).context("--input takes `none`, `random` or a script's file")?;
    // Only comments may hold more than ASCII, so bytes that do not decode do no harm.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Input::parse(&text).map_err(|error| anyhow!("{}:{error}", path.display()))
}
