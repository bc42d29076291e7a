use crate::linked::deref_to_data;
use crate::{Font, Image, Map, Palette, SpriteSheet};

/// Assets that are on screen together. The build has checked that their tiles and colours fit.
///
/// ```
/// # use mega_formats::*;
/// fn vram_bytes(scene: &Scene) -> u32 {
///     u32::from(scene.tile_count) * 32
/// }
/// ```
#[derive(Debug)]
pub struct Scene {
    /// Its sprite sheets, the shared ones included.
    pub sprites: &'static [&'static SpriteSheet],
    /// Its images.
    pub images: &'static [&'static Image],
    /// Its maps.
    pub maps: &'static [&'static Map],
    /// Its fonts, but for the proportional ones, which have no tiles to load.
    pub fonts: &'static [&'static Font],
    #[doc(hidden)]
    pub data: &'static SceneData,
}

/// The linked part of a [`Scene`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn tiles_left_for_text_boxes(scene: &Scene) -> u16 {
///     1440 - scene.tile_count
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct SceneData {
    /// The lines in use, with the colours of all the assets below.
    pub palettes: &'static [Palette],
    /// The tiles of VRAM that its assets need together.
    pub tile_count: u16,
}

deref_to_data!(Scene, SceneData);
