use core::cell::Cell;

use super::Area;
use crate::formats::Image;
use crate::video::picture::plane::Rectangle;
use crate::video::{Error, LoadedImage, TileBlock, TileCell, Video};

/// A frame of any size, made from a nine-slice image, which puts back the cells that it covered.
///
/// The image is cut into thirds each way. Its corners are drawn once, and its edges and its middle repeat. A panel is
/// drawn at once and with priority, and keeps what it covers in VRAM. Close panels that overlap in the reverse order
/// of their opening, and do not scroll a map under an open one.
///
/// ```
/// use megadrive::formats::Image;
/// use megadrive::ui::{Area, Panel};
/// use megadrive::video::{Error, Plane, Video};
///
/// fn flash(video: &mut Video, frame: &'static Image) -> Result<(), Error> {
///     let panel = Panel::open(video, frame, Area::new(Plane::A, 14, 12, 12, 3).on_screen(video))?;
///     (0..60).for_each(|_| video.commit());
///     panel.close(video);
///     Ok(())
/// }
/// ```
#[doc(alias("nine-slice", "nine-patch", "9-slice", "box", "frame"))]
#[derive(Debug)]
#[must_use = "dropping it frees its tiles and leaves its cells: `close` it"]
pub struct Panel {
    image: LoadedImage,
    covered: TileBlock,
    area: Area,
}

impl Panel {
    /// Loads the image unless it is loaded, and draws the panel.
    pub fn open(video: &mut Video, image: &'static Image, area: Area) -> Result<Self, Error> {
        let mut panel = Self::hidden(video, image, area)?;
        panel.cover(video, panel.area);
        let Area { plane, column, row, columns, rows } = panel.area;
        let (cells, mut filled) = (&mut [TileCell::BLANK; 128][..columns.into()], None);
        for y in 0..rows {
            let source = panel.source_row(y);
            if filled.replace(source) != Some(source) {
                panel.fill_row(source, cells, |cell| cell);
            }
            video.set_cells(plane, column, row.wrapping_add(y), cells);
        }
        Ok(panel)
    }

    /// The cells within its frame.
    ///
    /// ```
    /// # use megadrive::{formats::ProportionalFont, ui::{Panel, TextBox}, video::{Error, Video}};
    /// # fn example(video: &mut Video, panel: &Panel, font: &'static ProportionalFont) -> Result<(), Error> {
    /// let mut text = TextBox::new(video, font, panel.inner())?;
    /// text.show(video, "Game saved.");
    /// # Ok(()) }
    /// ```
    pub fn inner(&self) -> Area {
        let (columns, rows) = self.image.size();
        self.area.inset(columns / 3, rows / 3)
    }

    /// Puts back what it covered.
    pub fn close(self, video: &mut Video) {
        self.hide(video);
    }

    pub(super) fn hidden(video: &mut Video, image: &'static Image, area: Area) -> Result<Self, Error> {
        let area = area.clipped(video);
        if !(image.columns.is_multiple_of(3) && image.rows.is_multiple_of(3)) {
            return Err(Error::NotNineSlice(image.columns, image.rows));
        }
        if area.columns < image.columns / 3 * 2 || area.rows < image.rows / 3 * 2 {
            return Err(Error::AreaTooSmall(image.columns / 3 * 2, image.rows / 3 * 2));
        }
        let covered = video.allocate_tiles((area.columns * area.rows).div_ceil(16))?;
        Ok(Self { image: video.load_image(image)?, covered, area })
    }

    /// Moves its top left corner to that of `place`, and sets aside the cells there.
    pub(super) fn cover(&mut self, video: &mut Video, place: Area) {
        self.area = Area { column: place.column, row: place.row, ..self.area };
        video.save_cells(self.rectangle(), &self.covered);
    }

    /// Draws it with the next commit.
    pub(super) fn queue(&self, video: &mut Video) {
        self.area.queue(video, &mut |y, words| self.fill_row(self.source_row(y), words, TileCell::to_bits));
    }

    /// The image's row for one of its own.
    fn source_row(&self, y: u16) -> u16 {
        match (self.image.size().1 / 3, self.area.rows - y) {
            (third, _) if y < third => y,
            (third, left) if left <= third => 3 * third - left,
            (third, _) => third + y % third,
        }
    }

    #[inline(never)]
    fn fill_row<T: Copy>(&self, source: u16, words: &mut [T], convert: impl Fn(TileCell) -> T) {
        let (third, words) = (self.image.size().0 / 3, Cell::from_mut(words).as_slice_of_cells());
        let (left, right) = words.split_at(words.len() - usize::from(third));
        let word = |x| convert(self.image.cell(x, source).unwrap_or_default().with_priority(true));
        left.iter().zip(0..2 * third).for_each(|(cell, x)| cell.set(word(x)));
        // The rest of the middle repeats what has just been looked up.
        if let Some(rest) = left.get(2 * usize::from(third)..) {
            rest.iter().zip(&left[third.into()..]).for_each(|(cell, earlier)| cell.set(earlier.get()));
        }
        right.iter().zip(2 * third..).for_each(|(cell, x)| cell.set(word(x)));
    }

    pub(super) fn hide(&self, video: &mut Video) {
        video.restore_cells(self.rectangle(), &self.covered);
    }

    fn rectangle(&self) -> Rectangle {
        let Area { plane, column, row, columns, rows } = self.area;
        Rectangle { plane, column, row, columns, rows }
    }
}
