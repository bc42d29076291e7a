//! Lines, by Bresenham's method.

use super::{Area, Canvas, ONLY, octet_of, paint};
use crate::math::Point;

impl<const COLUMNS: usize, const ROWS: usize> Canvas<COLUMNS, ROWS> {
    /// Draws a line, with both of its ends. It has the same pixels whichever end comes first, and however it is clipped.
    ///
    /// ```
    /// # use megadrive::{math::Point, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.line(Point::new(-100, -50), Point::new(20, 10), 7);
    /// assert_eq!(canvas.pixel(Point::new(10, 5)), Some(7));
    /// ```
    #[doc(alias = "BMP_drawLine")]
    #[inline(never)]
    pub fn line(&mut self, from: Point, to: Point, entry: u8) {
        let (from, to) = if from.x <= to.x { (from, to) } else { (to, from) };
        let clip = self.clip();
        if !(clip.holds(from.x, from.y) && clip.holds(to.x, to.y)) {
            return self.clipped_line(from, to, entry);
        }
        self.mark(Area { left: from.x, top: from.y.min(to.y), right: to.x + 1, bottom: from.y.max(to.y) + 1 });

        let (across, down) = (to.x - from.x, (to.y - from.y).abs());
        let (color, next_row) = (octet_of(entry), if to.y < from.y { -1 } else { 1 });
        let place = usize::from(from.x as u16 % 8);
        let mut mask = u32::from_be(ONLY[place]);
        let mut octet = self.middle_of(from.y).wrapping_byte_offset(Self::PLACES[from.x as usize].offset.into());
        // SAFETY: each pixel that is painted lies between the two ends, which are on the canvas.
        let plot = |octet: *mut u32, mask: u32| paint(unsafe { &mut *octet }, mask.to_be(), color);

        // The error counts half pixels down, and the minor axis steps when it is below 0.
        if across > down {
            // A row's pixels in one octet are painted together.
            let (mut error, mut run) = (across - 1, mask);
            for _ in 0..across {
                mask >>= 4;
                error -= 2 * down;
                if error < 0 || mask == 0 {
                    plot(octet, run);
                    run = 0;
                    if error < 0 {
                        error += 2 * across;
                        octet = octet.wrapping_offset(next_row);
                    }
                    if mask == 0 {
                        (mask, octet) = (0xF000_0000, octet.wrapping_add(Self::STRIDE));
                    }
                }
                run |= mask;
            }
            plot(octet, run);
        } else {
            let mut error = down - 1;
            plot(octet, mask);
            for _ in 0..down {
                octet = octet.wrapping_offset(next_row);
                error -= 2 * across;
                if error < 0 {
                    error += 2 * down;
                    mask >>= 4;
                    if mask == 0 {
                        (mask, octet) = (0xF000_0000, octet.wrapping_add(Self::STRIDE));
                    }
                }
                plot(octet, mask);
            }
        }
    }

    /// Skips to where the line enters the clipping box along its major axis, and checks each pixel from there.
    #[inline(never)]
    fn clipped_line(&mut self, from: Point, to: Point, entry: u8) {
        let (right, bottom) = (to.x.saturating_add(1), from.y.max(to.y).saturating_add(1));
        let Some(area) = Area { left: from.x, top: from.y.min(to.y), right, bottom }.within(self.clip()) else {
            return;
        };
        let (across, down, rises) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y), to.y < from.y);
        let is_shallow = across > down;
        let (major, minor, first, count) = if is_shallow {
            (across, down, from.x.abs_diff(area.left), area.right - area.left)
        } else {
            (down, across, from.y.abs_diff(if rises { area.bottom - 1 } else { area.top }), area.bottom - area.top)
        };
        let (major, minor) = (u32::from(major.max(1)), u32::from(minor));
        let travelled = u32::from(first) * minor + major / 2;
        let (mut sideways, mut rest) = ((travelled / major) as u16, travelled % major);
        for step in 0..count as u16 {
            let (x, y) = if is_shallow { (first + step, sideways) } else { (sideways, first + step) };
            let y = if rises { from.y.wrapping_sub_unsigned(y) } else { from.y.wrapping_add_unsigned(y) };
            self.set_pixel(Point::new(from.x.wrapping_add_unsigned(x), y), entry);
            rest += minor;
            if rest >= major {
                (sideways, rest) = (sideways.wrapping_add(1), rest - major);
            }
        }
    }
}
