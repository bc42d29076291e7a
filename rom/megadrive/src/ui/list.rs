use super::mark::Mark;
use super::text_box::Writer;
use super::{Cursor, MenuEvent, TextBox};
use crate::input::Pad;
use crate::video::{Error, Video};

/// Items with a cursor, on the lines of a text box: a menu, or the choices of a dialogue.
#[derive(Debug)]
pub(super) struct List {
    pub cursor: Cursor,
    arrow: Mark,
    /// The line of the box from which it starts.
    first_line: u16,
    /// The first item that shows.
    top: usize,
    /// The line that the arrow is on, unless the items have yet to be drawn.
    arrow_line: Option<u16>,
}

impl List {
    pub fn new(video: &mut Video, text: &TextBox) -> Result<Self, Error> {
        let (arrow, cursor) = (Mark::new(video, text, "► ")?, Cursor::new(usize::MAX));
        Ok(Self { cursor, arrow, first_line: 0, top: 0, arrow_line: None })
    }

    /// Has the next update draw the items from a line of the box.
    pub fn invalidate(&mut self, first_line: u16) {
        (self.first_line, self.arrow_line) = (first_line, None);
    }

    pub fn is_drawn(&self) -> bool {
        self.arrow_line.is_some()
    }

    pub fn update(&mut self, video: &mut Video, text: &TextBox, pad: Pad, items: &[&str]) -> Option<MenuEvent> {
        self.cursor.set_count(items.len());
        let event = self.cursor.update(pad);
        if matches!(event, Some(MenuEvent::Chosen(_) | MenuEvent::Cancelled)) {
            // The box is likely to be closed now, which would have to wait for anything that is queued.
            return event;
        }

        let (index, lines) = (self.cursor.index(), usize::from(text.lines() - self.first_line));
        let top = self.top.min(index).min(items.len().saturating_sub(lines)).max((index + 1).saturating_sub(lines));
        if core::mem::replace(&mut self.top, top) != top || self.arrow_line.is_none() {
            self.draw_items(video, text, &items[top..]);
        }
        let line = self.first_line + (index - top) as u16;
        if self.arrow_line != Some(line) {
            if let Some(old) = self.arrow_line.replace(line) {
                self.arrow.put(video, text, old, 0, false);
            }
            self.arrow.put(video, text, line, 0, !items.is_empty());
        }
        event
    }

    #[inline(never)]
    fn draw_items(&mut self, video: &mut Video, text: &TextBox, items: &[&str]) {
        let (mut writer, mut line) = (Writer::new(text.font, 0), self.first_line);
        for item in items.iter().take((text.lines() - line).into()) {
            writer.ink = 0;
            text.write_line(video, &mut writer, line, self.arrow.columns(), item);
            line += 1;
        }
        text.clear_from(video, line);
        self.arrow_line = None;
    }
}
