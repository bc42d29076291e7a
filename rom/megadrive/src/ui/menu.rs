use super::list::List;
use super::{Area, Cursor, MenuEvent, TextBox};
use crate::formats::ProportionalFont;
use crate::input::Pad;
use crate::video::{Error, TileCell, Video};

/// A column of items with a [`Cursor`]. It scrolls if there are more items than lines.
///
/// Each item has one line, and may have a [`TextBox`]'s colours. The cursor is the font's `►`.
///
/// ```
/// use megadrive::Console;
/// use megadrive::formats::ProportionalFont;
/// use megadrive::ui::{Area, Menu, MenuEvent};
/// use megadrive::video::{Error, Plane};
///
/// fn wants_to_quit(console: &mut Console, font: &'static ProportionalFont) -> Result<bool, Error> {
///     let mut menu = Menu::new(&mut console.video, font, Area::new(Plane::A, 15, 12, 10, 4))?;
///     loop {
///         match menu.update(&mut console.video, console.input.pad(0), &["Resume", "Quit"]) {
///             Some(MenuEvent::Chosen(item)) => return Ok(item == 1),
///             Some(MenuEvent::Cancelled) => return Ok(false),
///             _ => console.video.commit(),
///         }
///     }
/// }
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct Menu {
    text: TextBox,
    list: List,
    /// The number of items, once they have been drawn.
    count: Option<usize>,
}

impl Menu {
    /// Reserves its tiles, as [`TextBox::new`] does. The first update draws it.
    pub fn new(video: &mut Video, font: &'static ProportionalFont, area: Area) -> Result<Self, Error> {
        let text = TextBox::new(video, font, area)?;
        Ok(Self { list: List::new(video, &text)?, text, count: None })
    }

    /// Obeys a pad, and draws what has changed. Call it once a frame.
    ///
    /// The first update ignores the pad, so the press that opened the menu chooses nothing. If the text of an item
    /// changes, call [`redraw`](Self::redraw).
    pub fn update(&mut self, video: &mut Video, pad: Pad, items: &[&str]) -> Option<MenuEvent> {
        let before = self.count.replace(items.len());
        if before != self.count {
            self.redraw();
        }
        self.list.update(video, &self.text, if before.is_some() { pad } else { Pad::default() }, items)
    }

    /// Has the next update draw the items again.
    pub fn redraw(&mut self) {
        self.list.invalidate(0);
    }

    /// Its cursor, to read, move or configure.
    ///
    /// ```
    /// # use megadrive::input::{Buttons, Repeat};
    /// # fn example(menu: &mut megadrive::ui::Menu) {
    /// menu.cursor().set_buttons(Buttons::C, Buttons::B);
    /// menu.cursor().set_repeat(Repeat::new(10, 2));
    /// # }
    /// ```
    pub fn cursor(&mut self) -> &mut Cursor {
        &mut self.list.cursor
    }

    /// Leaves blank cells, and frees its tiles. A menu in a [`Panel`](super::Panel) needs no closing: close the panel.
    pub fn close(mut self, video: &mut Video) {
        self.text.blank = TileCell::BLANK.to_bits();
        self.text.clear(video);
    }
}
