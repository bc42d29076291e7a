//! A screen's content in the console's own terms, so that emulators with different colour ramps compare equal.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};

/// The brightness, out of 255, of each of the VDP's 15 intensities. BlastEm draws the same.
const RAMP: [u8; 15] = [0, 27, 49, 71, 87, 103, 119, 130, 146, 157, 174, 190, 206, 228, 255];

/// One frame.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    intensities: Vec<[u8; 3]>,
}

impl Picture {
    pub(crate) fn new(width: usize, height: usize, intensities: Vec<[u8; 3]>) -> Self {
        assert_eq!(intensities.len(), width * height);
        Self { width, height, intensities }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// A pixel's red, green and blue as a palette holds them, each 0 to 7.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        self.intensity(x, y).map(|intensity| intensity / 2)
    }

    /// A pixel's red, green and blue, each 0 to 14: a level `n` shows as `2n`, in shadow `n`, highlighted `n + 7`.
    pub fn intensity(&self, x: usize, y: usize) -> [u8; 3] {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside {self:?}");
        self.intensities[y * self.width + x]
    }

    /// Every pixel as [`Self::pixel`] gives it, with its x and y, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = (usize, usize, [u8; 3])> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y, self.pixel(x, y))))
    }

    /// A part of the picture.
    pub fn crop(&self, left: usize, top: usize, width: usize, height: usize) -> Self {
        let rows = (top..top + height).flat_map(|y| (left..left + width).map(move |x| self.intensity(x, y)));
        Self::new(width, height, rows.collect())
    }

    /// Reads an 8-bit RGB or RGBA PNG, taking each channel to the nearest intensity.
    pub fn load(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut decoder = png::Decoder::new(BufReader::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        let frame = reader.next_frame(&mut bytes)?;
        let samples = frame.color_type.samples();
        ensure!(samples >= 3, "{} is not in colour", path.display());
        let nearest: Vec<u8> = (0..=255)
            .map(|value| (0..15).min_by_key(|&at| RAMP[usize::from(at)].abs_diff(value)).unwrap_or(0))
            .collect();
        let pixels = bytes.chunks_exact(samples).map(|pixel| [0, 1, 2].map(|at| nearest[usize::from(pixel[at])]));
        Ok(Self::new(frame.width as usize, frame.height as usize, pixels.collect()))
    }

    /// Writes a PNG, making its folder if need be.
    pub fn save(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let mut encoder = png::Encoder::new(BufWriter::new(file), self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let bytes: Vec<u8> = self.intensities.as_flattened().iter().map(|&at| RAMP[usize::from(at)]).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a {}x{} picture", self.width, self.height)
    }
}
