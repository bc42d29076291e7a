use crate::formats::Scene;
use crate::video::chip::Plane;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::picture::plane::Window;
use crate::video::resources::vram::BlockSet;

/// Keeps a scene's tiles in VRAM.
///
/// ```
/// use megadrive::formats::Scene;
/// use megadrive::video::Video;
///
/// fn show(video: &mut Video, scene: &'static Scene) {
///     let _loaded = video.load_scene(scene).unwrap();
///     for _ in 0..60 {
///         video.commit();
///     }
/// } // The scene's VRAM is freed here.
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct LoadedScene {
    _blocks: BlockSet,
}

impl Video {
    /// [Blanks](Self::blank) the display, clears the sprites, planes, window and scrolling, ends raster effects, and loads all of a scene's
    /// tiles and colours. Drop the last scene and what was made from it first.
    ///
    /// Making sprites, images, maps and fonts of its assets is then quick, and takes no more VRAM unless they
    /// load their tiles as they go. If it fails, the screen has still been cleared.
    pub fn load_scene(&mut self, scene: &'static Scene) -> Result<LoadedScene, Error> {
        self.blank();
        self.clear_raster();
        self.raw_sprites(0);
        self.set_window(Window::Hidden);
        for plane in [Plane::A, Plane::B, Plane::Window] {
            self.clear_plane(plane);
            self.set_scroll(plane, 0, 0);
        }
        let mut blocks = BlockSet::default();
        for &font in scene.fonts.iter().filter(|font| font.cached_glyphs == 0) {
            blocks.insert(self.load_font_tiles(font)?);
        }
        for &map in scene.maps {
            blocks.insert(self.load_shared(map, &[map.tiles], &[])?);
        }
        for &image in scene.images {
            blocks.insert(self.load_shared(image, &[image.tiles], &[])?);
        }
        for &sheet in scene.sprites.iter().filter(|sheet| !sheet.streamed) {
            blocks.insert(self.load_shared(sheet, sheet.tiles, &[])?);
        }
        self.load_palettes(scene.palettes);
        Ok(LoadedScene { _blocks: blocks })
    }
}
