//! The keys of `SPRITE name file width height compression time collision`.

use anyhow::Result;

use super::entry::{Entry, strings};
use super::picture::Picture;
use super::res::{Resource, fault};
use super::trial::Trial;

/// SGDK streams every sprite. A sheet of up to this many tiles is cheaper to keep in VRAM.
const MOST_RESIDENT_TILES: usize = 64;

pub fn add_keys(entry: &mut Entry, resource: &Resource, picture: &Picture, trial: &Trial) -> Result<()> {
    let width = side(resource.require(2, "width", "width height")?, "width", picture.width)?;
    let height = side(resource.require(3, "height", "width height")?, "height", picture.height)?;
    let (compression, times) = (resource.compression(4)?, times(resource.get(5).unwrap_or("0"))?);
    entry.set("frame", format!("[{width}, {height}]"));

    // If the packer refuses the sheet, the entry's own trial says why.
    let rows = trial.preview(entry).map_or_else(|_| Vec::new(), |sheet| row_lengths(&sheet, width, height));
    add_animations(entry, &rows, picture.width.div_ceil(width), &times);
    let word = resource.get(6).unwrap_or("NONE");
    match &*word.to_uppercase() {
        "NONE" | "0" => {}
        "BOX" => {
            entry.set("collider", format!("{{ box = {:?} }}", [width / 4, height / 4, width * 3 / 4, height * 3 / 4]))
        }
        "CIRCLE" => entry.set("collider", format!("{{ circle = {:?} }}", [width / 2, height / 2, width * 3 / 8])),
        _ => return Err(fault(format_args!("`{word}` is not a collision type"), "write NONE, BOX or CIRCLE there")),
    }
    let frames: usize = rows.iter().sum();
    let streams = frames > 1 && frames * width * height / 64 > MOST_RESIDENT_TILES;
    if streams {
        entry.set("stream", true);
    }
    // A streamed frame is unpacked while the game runs, for which "small" is too slow.
    entry.set_compression(compression.map(|compression| if streams { "fast" } else { compression }));
    Ok(())
}

/// A frame's side in pixels, from tiles (`4`), pixels (`32p`) or the number of frames along the sheet (`8f`).
fn side(word: &str, what: &str, sheet: usize) -> Result<usize> {
    let digits = word.trim_end_matches(['p', 'P', 'f', 'F']);
    let pixels =
        digits.parse::<u16>().ok().map(usize::from).and_then(|number| match &*word[digits.len()..].to_lowercase() {
            "" => Some(number * 8),
            "p" => Some(number),
            "f" => sheet.checked_div(number).filter(|pixels| pixels * number == sheet),
            _ => None,
        });
    pixels.filter(|&pixels| (1..=sheet).contains(&pixels) && pixels % 8 == 0).ok_or_else(|| {
        let cause = format!("`{word}` is not the {what} of a frame of whole tiles, in a sheet whose {what} is {sheet}");
        fault(cause, "give it in tiles (`4`), in pixels (`32p`), or as the number of frames (`8f`)")
    })
}

/// The ticks of each frame of each row, from `5` or `[[3,3,4][5]]`. The last row and the last number repeat.
fn times(word: &str) -> Result<Vec<Vec<u16>>> {
    let row = |row: &str| {
        let numbers = row.trim_start_matches(',').trim_start_matches('[').trim_end_matches(',').split(',');
        numbers.map(|number| if number.is_empty() { Some(0) } else { number.parse().ok() }).collect()
    };
    let is_closed = word.matches('[').count() == word.matches(']').count();
    let rows: Option<_> = word.trim_end_matches(']').split(']').map(row).collect();
    rows.filter(|_| is_closed).ok_or_else(|| {
        let fix = "give sixtieths of a second: one number, or a list for each row, as in `[[3,3,4][5,5]]`";
        fault(format_args!("`{word}` is not a frame time"), fix)
    })
}

/// How many frames each row has, less the empty ones at its end.
fn row_lengths(sheet: &Picture, width: usize, height: usize) -> Vec<usize> {
    let frames = |scanline: &[[u8; 4]]| scanline.iter().rposition(|pixel| pixel[3] != 0).map_or(0, |x| x / width + 1);
    sheet
        .pixels
        .chunks(sheet.width * height)
        .map(|row| row.chunks(sheet.width).map(frames).max().unwrap_or(0))
        .collect()
}

/// Animations are named by their numbers in SGDK, which does not count empty rows.
fn add_animations(entry: &mut Entry, rows: &[usize], columns: usize, times: &[Vec<u16>]) {
    let Some(last) = rows.iter().rposition(|&frames| frames > 0) else { return };
    let mut numbers = 0..;
    let name = |&frames: &usize| (frames > 0).then(|| numbers.next()).flatten().map(|number| format!("anim_{number}"));
    let names = Vec::from_iter(rows[..=last].iter().map(name).map(Option::unwrap_or_default));
    entry.set("rows", strings(&names));

    let first = times[0][0];
    if times.iter().flatten().all(|&ticks| ticks == first) {
        // With a time of 0 the game picks the frames itself.
        if first > 0 {
            entry.set("ticks", first);
        }
        return;
    }
    for (row, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        let times = &times[row.min(times.len() - 1)];
        let mut ticks = Vec::from_iter((0..rows[row]).map(|frame| times[frame.min(times.len() - 1)]));
        let keys = match ticks.iter().position(|&ticks| ticks == 0) {
            None => format!("{{ ticks = {ticks:?} }}"),
            // An animation stays on a frame whose time is 0.
            Some(stop) => {
                ticks.splice(stop.., [1]);
                let frames = Vec::from_iter(row * columns..=row * columns + stop);
                format!("{{ frames = {frames:?}, ticks = {ticks:?}, repeat = 1 }}")
            }
        };
        entry.set(&format!("animations.{name}"), keys);
    }
}
