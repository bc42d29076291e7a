//! Windows and OS/2 bitmaps. General readers expand the palette, whose order an asset may ask to keep.

use super::{Canvas, Picture, Rgba, sample};
use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::limits;

const PLAIN: u32 = 0;
const RUNS_8: u32 = 1;
const RUNS_4: u32 = 2;
const MASKS: u32 = 3;
const MASKS_WITH_ALPHA: u32 = 6;
const OS2_HEADER: usize = 12;

struct Header {
    width: usize,
    height: usize,
    top_down: bool,
    depth: usize,
    compression: u32,
    masks: [u32; 4],
    palette: Vec<Rgba>,
    data_start: usize,
}

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let header = header(bytes)?;
    let Header { width, height, depth, .. } = header;
    let mut data = Reader(bytes);
    data.take(header.data_start)?;
    if matches!(header.compression, RUNS_8 | RUNS_4) {
        return Ok(Picture::Indexed { width, indices: runs(data, &header)?, palette: header.palette });
    }

    // Some writers leave out the last row's padding.
    let stride = (width * depth).div_ceil(32) * 4;
    let data = data.take(stride * (height - 1) + (width * depth).div_ceil(8))?;
    let row = |y: usize| &data[stride * if header.top_down { y } else { height - 1 - y }..];
    if depth <= 8 {
        let indices = (0..height).flat_map(|y| (0..width).map(move |x| sample(row(y), depth, x))).collect();
        return Ok(Picture::Indexed { width, indices, palette: header.palette });
    }
    let mut canvas = Canvas::from_fn(width, height, |x, y| {
        let bits = row(y)[x * depth / 8..][..depth / 8].iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        header.masks.map(|mask| channel(bits, mask))
    });
    // Many writers leave the alpha channel at zero and mean an opaque picture.
    if canvas.pixels.iter().all(|pixel| pixel[3] == 0) {
        canvas.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
    }
    Ok(Picture::Direct(canvas))
}

fn channel(bits: u32, mask: u32) -> u8 {
    if mask == 0 { 0 } else { ((u64::from(bits & mask) * 255 + u64::from(mask) / 2) / u64::from(mask)) as u8 }
}

fn header(bytes: &[u8]) -> Result<Header> {
    let mut file = Reader(bytes);
    file.take(10)?;
    let (data_start, size) = (file.size32()?, file.size32()?);
    if size != OS2_HEADER && !(40..=124).contains(&size) {
        return Err(Error::damaged(format_args!("no BMP header has {size} bytes")));
    }
    let mut info = Reader(file.take(size - 4)?);
    let (width, height) =
        if size == OS2_HEADER { (info.u16()?.into(), info.u16()?.into()) } else { (info.i32()?, info.i32()?) };
    let (top_down, width, height) = (height < 0, width.max(0) as usize, height.unsigned_abs() as usize);
    limits::check_picture(width, height)?;
    info.take(2)?;
    let depth = info.size16()?;
    let (mut compression, mut colors) = (PLAIN, 0);
    if size != OS2_HEADER {
        compression = info.u32()?;
        info.take(12)?;
        colors = info.size32()?;
        info.take(4)?;
    }

    let masks = match (compression, depth) {
        (PLAIN, 1 | 2 | 4 | 8) | (RUNS_8, 8) | (RUNS_4, 4) => [0; 4],
        (PLAIN, 16) => [0x7C00, 0x3E0, 0x1F, 0],
        (PLAIN, 24 | 32) => [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
        (MASKS | MASKS_WITH_ALPHA, 16 | 32) => {
            let has_alpha = size >= 56 || compression == MASKS_WITH_ALPHA;
            let masks = if size == 40 { &mut file } else { &mut info };
            [masks.u32()?, masks.u32()?, masks.u32()?, if has_alpha { masks.u32()? } else { 0 }]
        }
        _ => {
            let cause = format!("a BMP of {depth} bits a pixel with compression {compression} is not supported");
            return Err(Error::new(cause).fix("save the picture as PNG"));
        }
    };

    let mut palette = Vec::new();
    if depth <= 8 {
        let entry_size = if size == OS2_HEADER { 3 } else { 4 };
        let room = data_start.saturating_sub(14 + size) / entry_size;
        for _ in 0..room.min(1 << depth).min(if colors == 0 { 256 } else { colors }) {
            let entry = file.take(entry_size)?;
            palette.push([entry[2], entry[1], entry[0], 255]);
        }
    }
    Ok(Header { width, height, top_down, depth, compression, masks, palette, data_start })
}

/// Unpacks run-length data. Pixels that it skips keep entry 0.
fn runs(mut data: Reader, header: &Header) -> Result<Vec<u8>> {
    let Header { width, height, depth, .. } = *header;
    let mut indices = vec![0; width * height];
    let (mut x, mut y) = (0, 0);
    while y < height {
        let [count, value] = data.array()?;
        let (count, pattern): (usize, &[u8]) = match (count, value) {
            (0, 0) => {
                (x, y) = (0, y + 1);
                continue;
            }
            (0, 1) => break,
            (0, 2) => {
                (x, y) = (x + usize::from(data.u8()?), y + usize::from(data.u8()?));
                continue;
            }
            (0, count) => (count.into(), data.take((usize::from(count) * depth).div_ceil(16) * 2)?),
            (count, _) => (count.into(), &[value]),
        };
        let row = &mut indices[width * if header.top_down { y } else { height - 1 - y }..][..width];
        for (offset, index) in row.iter_mut().skip(x).take(count).enumerate() {
            *index = sample(pattern, depth, offset % (pattern.len() * 8 / depth));
        }
        x += count;
    }
    Ok(indices)
}
