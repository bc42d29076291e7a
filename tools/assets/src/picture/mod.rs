//! Pictures in memory, and the flat file formats that hold them.

mod bmp;
mod canvas;
mod png;
pub mod swatches;

pub use canvas::{Canvas, over, over_with, scale};

use crate::error::{Error, Result};

/// Red, green, blue and alpha, not premultiplied.
pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];

/// Partial alpha is cut at half.
pub fn is_opaque(pixel: Rgba) -> bool {
    pixel[3] >= 128
}

/// A box of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A picture as its file holds it.
pub enum Picture {
    /// Every index is within the palette.
    Indexed {
        width: usize,
        indices: Vec<u8>,
        palette: Vec<Rgba>,
        /// Whether bit 7 of an index gives its tile priority.
        has_priority_bits: bool,
    },
    Direct(Canvas),
}

impl Picture {
    fn indexed(width: usize, indices: Vec<u8>, palette: Vec<Rgba>) -> Picture {
        Picture::Indexed { width, indices, palette, has_priority_bits: false }
    }

    /// Reads a PNG or a BMP, whatever its file is called.
    pub fn decode(bytes: &[u8]) -> Result<Picture> {
        let picture = match bytes {
            [0x89, b'P', b'N', b'G', ..] => png::decode(bytes)?,
            [b'B', b'M', ..] => bmp::decode(bytes)?,
            _ => {
                let (cause, fix) = match bytes {
                    [] => ("the file is empty", "save it again from its editor"),
                    [0xFF, 0xD8, ..] => ("JPEG pictures are not supported", "save it as PNG"),
                    [b'G', b'I', b'F', ..] => ("GIF pictures are not supported", "save it as PNG"),
                    [0, 1, 0, 0, ..] | [b'O', b'T', b'T', b'O', ..] | [1, b'f', b'c', b'p', ..] => {
                        ("TrueType, OpenType and PCF fonts are not supported", "convert it to BDF, as FontForge can")
                    }
                    _ if bytes.starts_with(b"version https://git-lfs") => {
                        ("it is a Git LFS pointer", "run `git lfs pull`")
                    }
                    _ => (
                        "it does not start as a PNG, a BMP, an Aseprite file, a Tiled map or a BDF font does",
                        "save it as one of those",
                    ),
                };
                return Err(Error::new(cause).fix(fix));
            }
        };
        if let Picture::Indexed { width, indices, palette, .. } = &picture
            && let Some(at) = indices.iter().position(|&index| usize::from(index) >= palette.len())
        {
            let error = Error::damaged(format_args!("it uses entry {} of {} colours", indices[at], palette.len()));
            return Err(error.at(format_args!("pixel ({}, {})", at % width, at / width)));
        }
        Ok(picture)
    }

    pub fn width(&self) -> usize {
        match self {
            Picture::Indexed { width, .. } => *width,
            Picture::Direct(canvas) => canvas.width,
        }
    }

    pub fn height(&self) -> usize {
        match self {
            Picture::Indexed { width, indices, .. } => indices.len() / width,
            Picture::Direct(canvas) => canvas.height,
        }
    }

    pub fn get(&self, x: usize, y: usize) -> Rgba {
        match self {
            Picture::Indexed { width, indices, palette, .. } => palette[usize::from(indices[y * width + x])],
            Picture::Direct(canvas) => canvas.get(x, y),
        }
    }

    /// A copy of an area, transparent where it lies outside the picture.
    pub fn crop(&self, area: Area) -> Canvas {
        let mut canvas = Canvas::new(area.width, area.height);
        let len = area.width.min(self.width().saturating_sub(area.x));
        if len == 0 {
            return canvas;
        }
        for (row, y) in canvas.pixels.chunks_mut(area.width).zip(area.y..self.height()) {
            let start = y * self.width() + area.x;
            match self {
                Picture::Indexed { indices, palette, .. } => {
                    for (pixel, &index) in row.iter_mut().zip(&indices[start..start + len]) {
                        *pixel = palette[usize::from(index)];
                    }
                }
                Picture::Direct(source) => row[..len].copy_from_slice(&source.pixels[start..start + len]),
            }
        }
        canvas
    }

    /// A mask of an area that is opaque where an index has its priority bit, if the picture has such bits.
    pub fn priority(&self, area: Area) -> Option<Canvas> {
        let Picture::Indexed { width, indices, has_priority_bits: true, .. } = self else { return None };
        Some(Canvas::from_fn(area.width, area.height, |x, y| {
            let index = indices.get((area.y + y) * width + area.x + x).filter(|_| area.x + x < *width);
            if index.is_some_and(|&index| index >= 0x80) { [255; 4] } else { CLEAR }
        }))
    }

    pub fn whole(&self) -> Area {
        Area { x: 0, y: 0, width: self.width(), height: self.height() }
    }

    /// Its palette, or else its pixels.
    fn colors_mut(&mut self) -> &mut [Rgba] {
        match self {
            Picture::Indexed { palette, .. } => palette,
            Picture::Direct(canvas) => &mut canvas.pixels,
        }
    }

    pub fn remove_alpha(&mut self) {
        self.colors_mut().iter_mut().for_each(|color| color[3] = 255);
    }

    /// Makes one colour transparent.
    pub fn clear_color(&mut self, color: [u8; 3]) {
        self.colors_mut().iter_mut().filter(|pixel| pixel[..3] == color).for_each(|pixel| pixel[3] = 0);
    }
}
