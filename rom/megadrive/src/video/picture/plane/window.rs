//! Showing the window.

use crate::hw::register;
use crate::math::Rect;
use crate::video::chip::window::FAR_SIDE;
pub use crate::video::chip::window::Window;
use crate::video::handle::Video;
use crate::video::picture::raster;

/// At the next commit.
impl Video {
    /// Shows or hides the window. See [`Window`] for an example.
    #[doc(alias("VDP_setWindowVPos", "VDP_setWindowHPos", "VDP_setWindowOnTop", "VDP_setWindowOff"))]
    #[inline(always)]
    pub fn set_window(&mut self, window: Window) {
        // Being inlined, this brings raster effects into only those games that need them.
        let (x, y) = window.registers(&self.peek().mode);
        self.set_window_registers(x, y);
        let rows = (self.peek().mode.height / 8) as u8;
        if let Window::TopAndBottom(_, bottom @ 1..) = window
            && y != rows
        {
            raster::split_window(self, y, rows - bottom);
        } else {
            raster::join_window(self);
        }
    }

    fn set_window_registers(&mut self, x: u8, y: u8) {
        let mode = &mut self.state().mode;
        mode.set(register::WINDOW_X, x);
        mode.set(register::WINDOW_Y, y);
    }

    /// The part of the screen that the window leaves, unless it is hidden.
    #[inline]
    pub(crate) fn area_beside_window(&self) -> Option<Rect> {
        let mode = &self.peek().mode;
        if let Some((top, bottom)) = raster::window_gap(self) {
            return Some(Rect::new(0, i16::from(top) * 8, mode.width as i16, i16::from(bottom - top) * 8));
        }
        let (x, y) = (mode.get(register::WINDOW_X), mode.get(register::WINDOW_Y));
        let open = |value: u8, unit: i16, len: u16| {
            let edge = i16::from(value & !FAR_SIDE) * unit;
            if value & FAR_SIDE != 0 { (0, edge) } else { (edge, len as i16 - edge) }
        };
        (x | y != 0).then(|| {
            let ((left, width), (top, height)) = (open(x, 16, mode.width), open(y, 8, mode.height));
            Rect::new(left, top, width, height)
        })
    }
}
