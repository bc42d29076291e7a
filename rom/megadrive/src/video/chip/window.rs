//! The part of the screen in which the window replaces plane A.

use super::Mode;

/// In a register of the window: it is right of the edge, or below it.
pub(crate) const FAR_SIDE: u8 = 0x80;

/// The part of the screen in which the window replaces plane A.
///
/// ```
/// use megadrive::video::{Plane, Window};
///
/// # let (mut console, _) = megadrive::testing::console();
/// # let video = &mut console.video;
/// video.set_window(Window::TopAndBottom(2, 6));
/// video.text(Plane::Window, 1, 0).print("LIVES 3");
/// video.text(Plane::Window, 1, 23).print("Who goes there?");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Window {
    /// None.
    Hidden,
    /// This many rows at the top.
    Top(u8),
    /// This many rows at the bottom.
    Bottom(u8),
    /// This many columns on the left, rounded up to an even number. Unless plane A is scrolled by a multiple of 16
    /// pixels, the VDP shows the wrong cells of plane A next to the window.
    Left(u8),
    /// This many columns on the right, rounded up to an even number.
    Right(u8),
    /// This many rows at the top, and this many at the bottom. The library moves the window in an H-interrupt between
    /// the two, so this cannot be used together with a [handler](crate::video::Video::set_raster).
    TopAndBottom(u8, u8),
}

impl Window {
    /// Its two registers at the top of the screen.
    #[inline(always)]
    pub(crate) fn registers(self, mode: &Mode) -> (u8, u8) {
        let (column_pairs, rows) = ((mode.width / 16) as u8, (mode.height / 8) as u8);
        match self {
            Self::Hidden => (0, 0),
            Self::TopAndBottom(top, bottom) if top.saturating_add(bottom) >= rows => (0, rows),
            Self::Top(count) | Self::TopAndBottom(count, _) => (0, count.min(rows)),
            Self::Bottom(count) => (0, FAR_SIDE | rows.saturating_sub(count)),
            Self::Left(count) => (count.div_ceil(2).min(column_pairs), 0),
            Self::Right(count) => (FAR_SIDE | column_pairs.saturating_sub(count.div_ceil(2)), 0),
        }
    }
}
