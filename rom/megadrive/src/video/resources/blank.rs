//! Turning the display off, which lifts the limits on uploads.

use super::vram;
use crate::hw::{self, register};
use crate::video::chip::mode::DISPLAY;
use crate::video::handle::Video;

/// At once.
impl Video {
    /// Turns the display off, showing only the backdrop, until the next commit. Meanwhile loading is ten times as
    /// fast, uploads happen at once and have no budget, and dropped tiles are free at once. Raster effects pause.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.blank();
    /// video.clear_plane(Plane::A); // Nobody sees the planes change.
    /// video.commit();
    /// ```
    #[doc(alias("VDP_setEnable"))]
    pub fn blank(&mut self) {
        hw::beam::stop();
        let state = self.state();
        let display_off = state.mode.get(register::MODE_2) & !DISPLAY;
        hw::set_register(register::MODE_2, display_off);
        (state.mode.blanked, state.mode.registers_changed) = (true, true);
        self.send_early();
        vram::collect(self);
    }

    /// Sends all that waits for the vblank, since the display is blanked.
    #[cold]
    pub(crate) fn send_early(&mut self) {
        self.state().queue.send_early();
        self.finish_upload();
    }
}
