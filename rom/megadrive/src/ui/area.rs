use crate::video::{Plane, Video};

/// A rectangle of a plane's cells. It wraps around the plane's edges.
///
/// ```
/// use megadrive::ui::Area;
/// use megadrive::video::Plane;
///
/// const SPEECH: Area = Area::new(Plane::Window, 0, 20, 40, 8);
/// assert_eq!(SPEECH.inset(2, 1), Area::new(Plane::Window, 2, 21, 36, 6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// Its plane.
    pub plane: Plane,
    /// The column of its left edge.
    pub column: u16,
    /// The row of its top edge.
    pub row: u16,
    /// Its width.
    pub columns: u16,
    /// Its height.
    pub rows: u16,
}

impl Area {
    /// From its top left cell and its size.
    pub const fn new(plane: Plane, column: u16, row: u16, columns: u16, rows: u16) -> Self {
        Self { plane, column, row, columns, rows }
    }

    /// Without so many columns on the left and on the right, and so many rows above and below.
    #[must_use]
    pub const fn inset(self, columns: u16, rows: u16) -> Self {
        let inner = self.moved(columns, rows);
        Self {
            columns: self.columns.saturating_sub(columns).saturating_sub(columns),
            rows: self.rows.saturating_sub(rows).saturating_sub(rows),
            ..inner
        }
    }

    /// Takes its place to count from the screen's corner, and gives the nearest cells of the plane as that is scrolled.
    ///
    /// ```
    /// # use megadrive::{ui::Area, video::Plane};
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_scroll(Plane::A, 80, 15);
    /// assert_eq!(Area::new(Plane::A, 1, 1, 8, 4).on_screen(&console.video), Area::new(Plane::A, 11, 3, 8, 4));
    /// ```
    #[must_use]
    pub fn on_screen(self, video: &Video) -> Self {
        let (x, y) = video.scroll(self.plane);
        self.moved(x.wrapping_add(4) / 8, y.wrapping_add(4) / 8)
    }

    pub(super) const fn moved(self, columns: u16, rows: u16) -> Self {
        Self { column: self.column.wrapping_add(columns), row: self.row.wrapping_add(rows), ..self }
    }

    /// No larger than its plane.
    pub(super) fn clipped(self, video: &Video) -> Self {
        let (columns, rows) = video.size_of(self.plane);
        Self { columns: self.columns.min(columns), rows: self.rows.min(rows), ..self }
    }

    /// Queues its cells, for which it waits if the next vblank is full. `fill` is given the number and the words of
    /// each row.
    pub(super) fn queue(self, video: &mut Video, fill: &mut dyn FnMut(u16, &mut [u16])) {
        if video.queue_rectangle(self.plane, self.column, self.row, self.columns, self.rows, fill).is_err() {
            self.queue_by_rows(video, fill);
        }
    }

    /// Even the least vblank holds one row.
    #[cold]
    fn queue_by_rows(self, video: &mut Video, fill: &mut dyn FnMut(u16, &mut [u16])) {
        for y in 0..self.rows {
            let (row, fill) = (self.row.wrapping_add(y), &mut |_, words: &mut [u16]| fill(y, words));
            while video.queue_rectangle(self.plane, self.column, row, self.columns, 1, fill).is_err() {
                video.send_in_next_vblank();
            }
        }
    }
}
