use crate::{Font, Image, Map, Palette, SpriteSheet};

/// Assets that are on screen together. The build has checked that their tiles and colours fit.
#[derive(Debug)]
pub struct Scene {
    /// The lines in use, with the colours of all the assets below.
    pub palettes: &'static [Palette],
    /// The tiles of video memory that its assets need together.
    pub tile_count: u16,
    /// Its sprite sheets, the shared ones included.
    pub sprites: &'static [&'static SpriteSheet],
    /// Its images.
    pub images: &'static [&'static Image],
    /// Its maps.
    pub maps: &'static [&'static Map],
    /// Its fonts.
    pub fonts: &'static [&'static Font],
}
