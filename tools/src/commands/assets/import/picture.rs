//! What the choice of keys needs to know of a PNG or BMP file.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;
use png::{BitDepth, ColorType, Transformations};

use super::res::fault;
use crate::files;

pub type Rgba = [u8; 4];

/// As many as the packer takes.
const MOST_PIXELS: usize = 1 << 28;

/// The width from which a picture is taken for a background.
const NARROW_SCREEN: usize = 256;

#[derive(Default)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Empty if the picture is not indexed.
    pub palette: Vec<Rgba>,
    /// The entries that it uses. They are looked for only in an 8-bit PNG.
    pub used: Vec<u8>,
    /// Empty unless the picture is in true colour.
    pub pixels: Vec<Rgba>,
}

impl Picture {
    pub fn read(path: &Path) -> Result<Picture> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
        let picture = if bytes.starts_with(b"BM") { bmp(&bytes) } else { png(&bytes) };
        picture.map_err(|error| {
            let cause = format!("{} cannot be read as a PNG or BMP picture: {error}", files::shown(path));
            fault(cause, "save it again as an indexed PNG")
        })
    }

    fn sized(width: u32, height: u32) -> Result<Picture> {
        ensure!(u64::from(width) * u64::from(height) <= MOST_PIXELS as u64, "it has too many pixels");
        Ok(Picture { width: width as usize, height: height as usize, ..Picture::default() })
    }

    /// rescomp takes a true-colour picture's palette from four rows of 16 plain tiles at its top left.
    pub fn swatches(&self) -> Option<Vec<Rgba>> {
        let pixel = |x: usize, y: usize| self.pixels.get(y * self.width + x).copied().filter(|_| x < self.width);
        let (mut colors, backdrop) = mega_packer::swatches::read(pixel).ok()?;
        colors[0] = backdrop;
        Some(colors)
    }

    /// The console's levels for entry 0 of a background whose file has alpha, unless they are black. SGDK shows that
    /// colour as the backdrop, and the packer does so only for a file with no alpha.
    pub fn hidden_backdrop(&self) -> Option<[u8; 3]> {
        let &[red, green, blue, alpha] = self.palette.first()?;
        let levels = [red, green, blue].map(|level| level >> 5);
        let has_alpha = alpha != 255 && !self.has_alpha_past_entry_0();
        let has_gaps = self.used.is_empty() || self.used.iter().any(|entry| entry % 16 == 0);
        (has_alpha && has_gaps && self.width >= NARROW_SCREEN && levels != [0; 3]).then_some(levels)
    }

    pub fn has_alpha_past_entry_0(&self) -> bool {
        self.palette.iter().skip(1).any(|color| color[3] != 255)
    }

    /// The first palette line that it draws with.
    pub fn first_line(&self) -> u8 {
        self.used.iter().filter(|&entry| entry % 16 != 0).map(|entry| entry / 16 % 4).min().unwrap_or(0)
    }
}

fn png(bytes: &[u8]) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info()?;
    let mut picture = Picture::sized(header.width, header.height)?;
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info()?;
    let mut data = vec![0; reader.output_buffer_size().context("its size is impossible")?];
    let frame = reader.next_frame(&mut data)?;
    if frame.color_type == ColorType::Rgba {
        picture.pixels = data.as_chunks().0.to_vec();
    } else if frame.color_type == ColorType::Indexed {
        let info = reader.info();
        let alphas = info.trns.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(255));
        let colors = info.palette.as_deref().unwrap_or_default().as_chunks().0;
        picture.palette = colors.iter().zip(alphas).map(|(&[r, g, b], alpha)| [r, g, b, alpha]).collect();
        if frame.bit_depth == BitDepth::Eight {
            picture.used = (0..=255).filter(|entry| data.contains(entry)).collect();
        }
    }
    Ok(picture)
}

fn bmp(bytes: &[u8]) -> Result<Picture> {
    let decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let mut picture = Picture::sized(decoder.dimensions().0, decoder.dimensions().1)?;
    if let Some(palette) = decoder.get_palette() {
        picture.palette = palette.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        return Ok(picture);
    }
    let (mut data, channels) = (vec![0; decoder.total_bytes() as usize], decoder.color_type().channel_count());
    decoder.read_image(&mut data)?;
    picture.pixels = data.chunks(channels.into()).map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    Ok(picture)
}
