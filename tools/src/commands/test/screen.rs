//! Compares the screen with a stored picture.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use mega_machine::Picture;

use crate::commands::screenshots::encode;
use crate::files;

/// Well above any screen, so that a wrong size can still be named.
const LARGEST_SIDE: u32 = 2048;
const MARK: [u8; 3] = [14, 0, 14];

pub struct Screens<'a> {
    /// The package's folder.
    pub stored: &'a Path,
    /// Where the pictures of a failure go.
    pub output: &'a Path,
    pub bless: bool,
}

impl Screens<'_> {
    pub fn compare(&self, test: &str, relative: &str, screen: &Picture) -> Result<()> {
        let is_png = Path::new(relative).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let is_relative =
            !Path::new(relative).components().any(|part| matches!(part, Component::RootDir | Component::Prefix(_)));
        ensure!(is_png && is_relative, "`{relative}` must be the path of a .png file, from the package's folder");
        let path = self.stored.join(relative);
        let (name, stored) = (files::shown(&path), path.exists().then(|| load(&path)));
        if matches!(&stored, Some(Ok(stored)) if stored == screen) {
            return Ok(());
        } else if self.bless {
            // A test may compare the screen with the very art that it is made from.
            mega_files::protect(path.ancestors().flat_map(|folder| mega_packer::inputs(&folder.join("assets.toml"))));
            return files::replace_all(&[(path, encode(screen)?)]);
        }

        let output = |kind: &str| self.output.join(format!("{}.{kind}.png", test.replace("::", ".")));
        files::replace_all(&[(output("actual"), encode(screen)?)])?;
        let problem = match stored {
            None => format!("there is no picture at {name}"),
            Some(Err(error)) => format!("cannot read {name}: {error:#}"),
            Some(Ok(stored)) if (stored.width, stored.height()) != (screen.width, screen.height()) => {
                let [stored, screen] = [&stored, screen].map(|it| format!("{}x{}", it.width, it.height()));
                format!("the screen is {screen}, and {name} is {stored}")
            }
            Some(Ok(stored)) => {
                files::replace_all(&[(output("diff"), encode(&difference(&stored, screen))?)])?;
                let pairs = stored.intensities.iter().zip(&screen.intensities);
                let wrong: Vec<usize> = pairs.enumerate().filter(|(_, (a, b))| a != b).map(|(at, _)| at).collect();
                let (count, x, y) = (wrong.len(), wrong[0] % screen.width, wrong[0] / screen.width);
                let picture = files::shown(&output("diff"));
                format!(
                    "the screen differs from {name} in {count} pixels, the first at ({x}, {y})\ndifference: {picture}"
                )
            }
        };
        bail!("{problem}\nscreen: {}\nif the screen is right, store it with `--bless`", files::shown(&output("actual")))
    }
}

/// Side by side: the stored picture, the screen, and the screen dimmed with each difference marked.
fn difference(stored: &Picture, screen: &Picture) -> Picture {
    let mut intensities = Vec::new();
    for (stored, screen) in stored.intensities.chunks(stored.width).zip(screen.intensities.chunks(screen.width)) {
        let marked = stored.iter().zip(screen).map(|(a, b)| if a == b { b.map(|level| level / 4) } else { MARK });
        intensities.extend(stored.iter().chain(screen).copied().chain(marked));
    }
    Picture { width: 3 * screen.width, intensities }
}

fn load(path: &Path) -> Result<Picture> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    ensure!(width.max(height) <= LARGEST_SIDE, "at {width}x{height} it is far larger than a screen");
    let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
    let samples = reader.next_frame(&mut bytes)?.color_type.samples();
    let channels = if samples < 3 { [0; 3] } else { [0, 1, 2] };
    Ok(Picture::from_rgb(width as usize, bytes.chunks_exact(samples).map(|pixel| channels.map(|at| pixel[at]))))
}
