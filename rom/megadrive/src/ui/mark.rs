use super::text_box::Writer;
use super::{TextBox, text_width};
use crate::video::{Error, Video};

/// One glyph, such as a cursor, that is drawn once and can then be put on any line of a text box.
#[derive(Debug)]
pub(super) struct Mark(TextBox);

impl Mark {
    pub fn new(video: &mut Video, text: &TextBox, glyph: &str) -> Result<Self, Error> {
        let area = text.part(0, 0..text_width(text.font, glyph).div_ceil(8));
        if area.columns >= text.area.columns {
            return Err(Error::AreaTooSmall(area.columns + 1, area.rows));
        }
        let (own, mut writer) = (TextBox::new(video, text.font, area)?, Writer::new(text.font, 0));
        own.begin_line(&mut writer, 0, 0..area.columns, glyph);
        own.draw_line(video, &mut writer);
        Ok(Self(own))
    }

    pub fn columns(&self) -> u16 {
        self.0.area.columns
    }

    /// Shows it at a place in a box, or the background.
    pub fn put(&self, video: &mut Video, text: &TextBox, line: u16, column: u16, shows: bool) {
        let area = text.part(line, column..column + self.columns());
        if shows {
            self.0.queue_cells(video, area, 1, 0..self.columns());
        } else {
            text.queue_cells(video, area, 0, 0..0);
        }
    }
}
