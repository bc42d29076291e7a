//! The sizes past which input is refused. `docs/reference/assets.md` lists them.

use crate::error::{Error, Result};

pub const FILE_BYTES: usize = 128 << 20;
pub const MANIFEST_BYTES: usize = 4 << 20;
/// The largest multiple of 8 that a `u16` holds.
pub const PICTURE_SIDE: usize = 65_528;
/// For a picture, for all cels of an Aseprite file, and for all pictures of a map.
pub const PIXELS: usize = 1 << 28;
pub const FRAME_SIDE: usize = 512;
pub const FRAMES: usize = 4096;
/// Over all frames of a sheet.
pub const SPRITE_PIXELS: usize = 1 << 24;
pub const ANIMATION_STEPS: usize = 4096;
/// Over all the differently timed tile animations of a map.
pub const TILE_STEPS: usize = 1024;
pub const LAYERS: usize = 256;
/// Over all tile layers of a map.
pub const MAP_CELLS: usize = 1 << 25;
/// For each of a map's files, which take many times their size once read.
pub const MAP_BYTES: usize = 64 << 20;
/// These four leave out the cells of layers and the points of polygons.
pub const XML_ELEMENTS: usize = 1 << 19;
pub const XML_ATTRIBUTES: usize = 1 << 21;
pub const JSON_OBJECTS: usize = 1 << 18;
pub const JSON_VALUES: usize = 1 << 20;
/// Over a whole map, with those that come from classes, tiles and templates.
pub const PROPERTIES: usize = 1 << 20;
pub const OBJECTS: usize = 16_384;
pub const POLYGON_POINTS: usize = 512;
/// The side of a map with terrain: the world in which no shape overflows.
pub const TERRAIN_SIDE: usize = 16_384;
pub const WALL_BLOCKS: usize = 16_384;
pub const TRIGGERS: usize = 4096;
pub const TRIGGER_ROWS: usize = 1 << 16;
pub const NESTING: usize = 64;
/// Before flipped copies are dropped.
pub const DISTINCT_TILES: usize = 32_768;
/// Four times as many, with those that the packer adds, are counted in a word.
pub const PROPORTIONAL_GLYPHS: usize = 16_000;
pub const PROPORTIONAL_BYTES: usize = 3 << 20;
pub const PROPORTIONAL_SIDE: usize = 32;
pub const DATA_BYTES: usize = 32 << 20;
/// Of one song or effect, once packed. The Z80 must see all of it at once.
pub const SOUND_BYTES: usize = 3 << 20;
/// The rest are for one VGM file.
pub const SOUND_SECONDS: usize = 20 * 60;
pub const CHIP_WRITES: usize = 1 << 21;
pub const DAC_VALUES: usize = 1 << 26;
pub const SAMPLES: usize = 4096;
pub const SAMPLE_STARTS: usize = 1 << 16;

pub fn check(what: &str, found: usize, limit: usize) -> Result<()> {
    if found <= limit {
        return Ok(());
    }
    Err(Error::new(format!("too many {what}: {found}, and the limit is {limit}")).fix("split it into smaller assets"))
}

pub fn check_picture(width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::new(format!("it is empty: {width}x{height} pixels")).fix("give it a size in its editor"));
    }
    if width > PICTURE_SIDE || height > PICTURE_SIDE || width * height > PIXELS {
        return Err(Error::new(format!(
            "it is too large: {width}x{height} pixels, and the limit is {PICTURE_SIDE} a side and {PIXELS} in all"
        ))
        .fix("split it into smaller assets"));
    }
    Ok(())
}
