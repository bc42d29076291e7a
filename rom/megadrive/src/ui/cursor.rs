use crate::input::{Buttons, Pad, Repeat};

/// What the player did in a menu. Items count from 0.
///
/// ```
/// # use megadrive::ui::MenuEvent;
/// fn volume_after(volume: i16, event: MenuEvent) -> i16 {
///     match event {
///         MenuEvent::Adjusted(0, change) => (volume + 10 * change).clamp(0, 100),
///         _ => volume,
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MenuEvent {
    /// The cursor moved to this item.
    Moved(usize),
    /// The player pressed left (-1) or right (1) on this item of a single column, as if to change a setting.
    Adjusted(usize, i16),
    /// The player chose this item.
    Chosen(usize),
    /// The player backed out.
    Cancelled,
}

/// The logic of a menu, which draws nothing: the direction pad moves it, A, C or START chooses, and B cancels.
///
/// A direction that is held repeats, and stops at the edge. A fresh press there goes round to the other side.
///
/// ```
/// use megadrive::input::Buttons;
/// use megadrive::ui::{Cursor, MenuEvent};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// let mut letters = Cursor::grid(26, 10);
/// # machine.hold(0, Buttons::DOWN);
/// console.video.commit(); // The player presses down.
/// assert_eq!(letters.update(console.input.pad(0)), Some(MenuEvent::Moved(10)));
/// ```
#[derive(Clone, Debug)]
pub struct Cursor {
    index: u16,
    count: u16,
    columns: u16,
    choose: Buttons,
    cancel: Buttons,
    repeat: Repeat,
}

impl Cursor {
    /// On the first of a column of items.
    pub const fn new(count: usize) -> Self {
        Self::grid(count, 1)
    }

    /// On the first of some items that are laid out in rows of `columns`.
    pub const fn grid(count: usize, columns: u16) -> Self {
        let (choose, columns) =
            (Buttons::A.union(Buttons::C).union(Buttons::START), if columns == 0 { 1 } else { columns });
        let mut cursor = Self { index: 0, count: 0, columns, choose, cancel: Buttons::B, repeat: Repeat::MENU };
        cursor.set_count(count);
        cursor
    }

    /// The item that it is on.
    pub const fn index(&self) -> usize {
        self.index as usize
    }

    /// Puts it on an item, or on the last if there is no such item.
    ///
    /// ```
    /// # use megadrive::ui::Cursor;
    /// let mut cursor = Cursor::new(3);
    /// cursor.select(9);
    /// assert_eq!(cursor.index(), 2);
    /// ```
    pub const fn select(&mut self, index: usize) {
        self.index = if index < self.count as usize { index as u16 } else { self.count.saturating_sub(1) };
    }

    /// Changes the number of items, of which there can be 32,767.
    ///
    /// ```
    /// # use megadrive::ui::Cursor;
    /// let mut inventory = Cursor::new(5);
    /// inventory.select(4);
    /// inventory.set_count(4); // The last item has been used up.
    /// assert_eq!(inventory.index(), 3);
    /// ```
    pub const fn set_count(&mut self, count: usize) {
        self.count = if count > i16::MAX as usize { i16::MAX as u16 } else { count as u16 };
        self.select(self.index());
    }

    /// Changes which buttons choose and which cancel.
    pub const fn set_buttons(&mut self, choose: Buttons, cancel: Buttons) {
        (self.choose, self.cancel) = (choose, cancel);
    }

    /// Changes how a held direction repeats.
    pub const fn set_repeat(&mut self, repeat: Repeat) {
        self.repeat = repeat;
    }

    /// Obeys a pad. Call it once a frame.
    pub fn update(&mut self, pad: Pad) -> Option<MenuEvent> {
        let buttons = self.repeat.update(pad);
        if buttons == Buttons::NONE {
            return None;
        }
        if pad.pressed(self.cancel) {
            return Some(MenuEvent::Cancelled);
        }
        let last = self.count.checked_sub(1)?;
        if pad.pressed(self.choose) {
            return Some(MenuEvent::Chosen(self.index()));
        }
        let way = |back, forth| i16::from(buttons.contains(forth)) - i16::from(buttons.contains(back));
        let (across, down) = (way(Buttons::LEFT, Buttons::RIGHT), way(Buttons::UP, Buttons::DOWN));
        if down == 0 && across != 0 && self.columns == 1 {
            return Some(MenuEvent::Adjusted(self.index(), across));
        }
        let step = |place: u16, last: u16, way: i16| match place.checked_add_signed(way).filter(|&next| next <= last) {
            Some(next) => next,
            None if pad.pressed(buttons) => last - place,
            None => place,
        };
        let (row, column) = (self.index / self.columns, self.index % self.columns);
        let index = if down != 0 {
            (step(row, last / self.columns, down) * self.columns + column).min(last)
        } else {
            let first = self.index - column;
            first + step(column, (last - first).min(self.columns - 1), across)
        };
        (core::mem::replace(&mut self.index, index) != index).then_some(MenuEvent::Moved(index.into()))
    }
}
