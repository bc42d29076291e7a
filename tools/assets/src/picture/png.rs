use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use super::{Canvas, Picture};
use crate::error::{Error, Result};
use crate::limits;

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let damaged = |error: DecodingError| match error {
        DecodingError::IoError(_) => Error::damaged("it ends too early"),
        error => Error::damaged(error),
    };
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width as usize, header.height as usize);
    limits::check_picture(width, height)?;
    if header.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut data = vec![0; reader.output_buffer_size().ok_or_else(|| Error::damaged("its size is impossible"))?];
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(Error::damaged("its first frame does not fill it"));
    }

    let pixels = match frame.color_type {
        ColorType::Indexed => {
            let info = reader.info();
            let colors = info.palette.as_deref().ok_or_else(|| Error::damaged("it has no palette"))?;
            let alphas = info.trns.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(255));
            let palette = colors.as_chunks().0.iter().zip(alphas).map(|(&[r, g, b], a)| [r, g, b, a]).collect();
            if frame.bit_depth != BitDepth::Eight {
                let samples = |row| (0..width).map(move |x| sample(row, frame.bit_depth as usize, x));
                data = data.chunks(frame.line_size).flat_map(samples).collect();
            }
            return Ok(Picture::indexed(width, data, palette));
        }
        ColorType::Grayscale => data.iter().map(|&v| [v, v, v, 255]).collect(),
        ColorType::GrayscaleAlpha => data.as_chunks().0.iter().map(|&[v, a]| [v, v, v, a]).collect(),
        ColorType::Rgb => data.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect(),
        ColorType::Rgba => data.as_chunks().0.to_vec(),
    };
    Ok(Picture::Direct(Canvas { width, height, pixels }))
}

/// The `depth`-bit number at a position in a row, the first in the highest bits.
fn sample(row: &[u8], depth: usize, position: usize) -> u8 {
    let bit = position * depth;
    row[bit / 8] >> (8 - depth - bit % 8) & (0xFF >> (8 - depth))
}

pub fn encode(canvas: &Canvas) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.width as u32, canvas.height as u32);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(canvas.pixels.as_flattened()));
    written.expect("a canvas is not empty, and memory takes any write");
    bytes
}
