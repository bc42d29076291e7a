//! Windows and OS/2 bitmaps, decoded by `image`.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder, ImageError};

use super::{Canvas, Picture, Rgba};
use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::limits;

const FILE_HEADER_BYTES: usize = 14;
const OS2_HEADER_BYTES: usize = 12;
/// Where the header has the offset of the pixels, and the number of palette entries.
const PIXELS_FIELD: usize = 10;
const COLORS_FIELD: usize = 46;

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut header = Reader(bytes);
    header.take(PIXELS_FIELD)?;
    let (pixels_start, header_len) = (header.size32()?, header.size32()?);
    let is_os2 = header_len == OS2_HEADER_BYTES;
    header.take(if is_os2 { 6 } else { 10 })?;
    let depth = header.size16()?;
    // Some writers leave out the last row's padding.
    let mut file = [bytes, &[0; 3]].concat();

    if depth <= 8 {
        let table = FILE_HEADER_BYTES + header_len..pixels_start;
        let palette = number_palette(&mut file, table, depth, is_os2)?;
        let canvas = pixels(&file)?;
        let indices = canvas.pixels.iter().map(|pixel| pixel[0]).collect();
        return Ok(Picture::indexed(canvas.width, indices, palette));
    }
    let mut canvas = pixels(&file)?;
    if depth == 32 && header.u32()? == 0 {
        // Editors keep alpha in the byte that the format calls unused. Read one byte later, it is the red.
        file[PIXELS_FIELD..][..4].copy_from_slice(&(pixels_start as u32 + 1).to_le_bytes());
        canvas.pixels.iter_mut().zip(pixels(&file)?.pixels).for_each(|(pixel, shifted)| pixel[3] = shifted[0]);
    }
    // Many writers leave the alpha channel at zero and mean an opaque picture.
    if canvas.pixels.iter().all(|pixel| pixel[3] == 0) {
        canvas.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(Picture::Direct(canvas))
}

/// Takes the palette out of a file and leaves each entry's number as its colour, so that decoding gives the indices.
/// The decoder's own `set_indexed_color` works only on uncompressed 8-bit files, and panics on the rest.
fn number_palette(file: &mut [u8], table: std::ops::Range<usize>, depth: usize, is_os2: bool) -> Result<Vec<Rgba>> {
    let entries = file.get_mut(table).ok_or_else(|| Error::damaged("its palette has no place"))?;
    let entries = entries.chunks_exact_mut(if is_os2 { 3 } else { 4 }).take(1 << depth);
    let take = |(entry, number): (&mut [u8], u8)| {
        let color = [entry[2], entry[1], entry[0], 255];
        entry.fill(number);
        color
    };
    let palette: Vec<Rgba> = entries.zip(0..=255).map(take).collect();
    // The count in the header is often 0, which means a full palette, in files that hold a shorter one.
    if let Some(count) = file.get_mut(COLORS_FIELD..COLORS_FIELD + 4).filter(|_| !is_os2) {
        count.copy_from_slice(&(palette.len() as u32).to_le_bytes());
    }
    Ok(palette)
}

fn pixels(file: &[u8]) -> Result<Canvas> {
    let refusal = |error: ImageError| match error {
        ImageError::IoError(_) => Error::damaged("it ends too early"),
        ImageError::Unsupported(error) => Error::new(error.to_string()).fix("save the picture as PNG"),
        error => Error::damaged(error),
    };
    let decoder = BmpDecoder::new(Cursor::new(file)).map_err(refusal)?;
    let (width, height) = (decoder.dimensions().0 as usize, decoder.dimensions().1 as usize);
    limits::check_picture(width, height)?;
    let mut data = vec![0; decoder.total_bytes() as usize];
    let channels = usize::from(decoder.color_type().channel_count());
    decoder.read_image(&mut data).map_err(refusal)?;
    let pixels = data.chunks(channels).map(|pixel| [pixel[0], pixel[1], pixel[2], *pixel.get(3).unwrap_or(&255)]);
    Ok(Canvas { width, height, pixels: pixels.collect() })
}
