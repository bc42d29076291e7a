//! Changes at chosen lines: the game's list, the water line, and the move of a window on two edges.

use core::cell::Cell;

use super::program;
use crate::global::global;
use crate::video::chip::mode::{is_free_register, with_needed_bits};
use crate::video::chip::{Color, Plane, Window};
use crate::video::handle::{Owned, Video};
use crate::video::picture::scroll;

pub(super) const MOST_CHANGES: usize = 64;

/// Something that is different from one line of the screen on: see [`Video::set_raster_changes`].
///
/// ```
/// use megadrive::video::{Change, Color};
///
/// # let (mut console, machine) = megadrive::testing::console();
/// // The backdrop is blue from scanline 160 down.
/// console.video.set_raster_changes(&[Change::color(160, 0, Color::new(0, 1, 4))]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub(super) line: u16,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Each has the plane's number, and the word for the VDP.
    ScrollX(u8, u16),
    ScrollY(u8, u16),
    Color(u8, Color),
    Window(Window),
    ShadowHighlight(bool),
    Register(u8, u8),
}

impl Change {
    /// From `line` on, `x` is the plane's pixel at the screen's left edge.
    ///
    /// # Panics
    /// If `plane` is the window.
    #[track_caller]
    pub const fn scroll_x(line: u16, plane: Plane, x: i16) -> Self {
        Self { line, kind: Kind::ScrollX(scrolling(plane), x.wrapping_neg() as u16) }
    }

    /// From `line` on, `y` is the pixel that the plane would have at the top of the screen. No plane may be scrolling
    /// by column meanwhile.
    ///
    /// # Panics
    /// If `plane` is the window.
    #[track_caller]
    pub const fn scroll_y(line: u16, plane: Plane, y: i16) -> Self {
        Self { line, kind: Kind::ScrollY(scrolling(plane), y as u16) }
    }

    /// From `line` on, one of the 64 colours is another. Three colours can change on a line; any more follow on the
    /// next lines.
    ///
    /// # Panics
    /// If `index` is over 63.
    #[track_caller]
    pub const fn color(line: u16, index: u8, color: Color) -> Self {
        assert!(index < 64, "colours are numbered from 0 to 63");
        Self { line, kind: Kind::Color(index, color) }
    }

    /// From `line` on, the window is where it would be with this setting.
    ///
    /// ```
    /// # use megadrive::video::{Change, Window};
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_raster_changes(&[Change::window(200, Window::Bottom(3))]);
    /// ```
    ///
    /// # Panics
    /// For [`Window::TopAndBottom`], which is itself two changes.
    #[track_caller]
    pub const fn window(line: u16, window: Window) -> Self {
        assert!(!matches!(window, Window::TopAndBottom(..)), "use Window::Top, and Window::Bottom on a later line");
        Self { line, kind: Kind::Window(window) }
    }

    /// From `line` on, shadow and highlight are on or off.
    ///
    /// ```
    /// # use megadrive::video::Change;
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_raster_changes(&[Change::shadow_highlight(160, true)]); // Murky water.
    /// ```
    pub const fn shadow_highlight(line: u16, on: bool) -> Self {
        Self { line, kind: Kind::ShadowHighlight(on) }
    }

    /// From `line` on, a VDP register has this value. The bits that the library depends on stay as they are.
    ///
    /// ```
    /// # use megadrive::video::Change;
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_raster_changes(&[Change::register(112, 7, 0x21)]); // Colour 33 becomes the backdrop.
    /// ```
    ///
    /// # Panics
    /// For the registers that [`Vdp::set_register`](crate::video::Vdp::set_register) refuses.
    #[track_caller]
    pub const fn register(line: u16, number: u8, value: u8) -> Self {
        assert!(is_free_register(number), "the library needs registers 10, 15 and those from 19 up to itself");
        Self { line, kind: Kind::Register(number, with_needed_bits(number, value)) }
    }

    /// Whether the two are the same but for a scroll value.
    #[inline(always)]
    fn has_shape_of(&self, other: &Self) -> bool {
        self.line == other.line
            && match (self.kind, other.kind) {
                (Kind::ScrollX(a, _), Kind::ScrollX(b, _)) | (Kind::ScrollY(a, _), Kind::ScrollY(b, _)) => a == b,
                (a, b) => a == b,
            }
    }

    /// The VDP reads a line's vertical scroll before its horizontal scroll, so that is written first.
    fn order(&self) -> (u16, bool) {
        (self.line, matches!(self.kind, Kind::ScrollX(..)))
    }

    /// Scrolling, colours and registers are written at different moments of a line, and so are queued apart.
    fn queue(&self) -> usize {
        match self.kind {
            Kind::ScrollX(..) | Kind::ScrollY(..) => 0,
            Kind::Color(..) => 1,
            _ => 2,
        }
    }
}

#[track_caller]
const fn scrolling(plane: Plane) -> u8 {
    plane.scroll_index().expect("the window never scrolls") as u8
}

struct List {
    /// The three queues one after another, each in the order of its lines.
    changes: heapless::Vec<Change, MOST_CHANGES, u8>,
    ends: [u8; 3],
    /// Where each of the game's changes has gone. A list that differs only in its scroll values needs no compiling.
    places: [u8; MOST_CHANGES],
}

pub(super) struct Water {
    pub line: u16,
    pub first: u8,
    pub count: u8,
    /// By their numbers.
    pub colors: [u16; 64],
}

global! { static LIST: Owned<List> = Owned::new(List { places: [0; MOST_CHANGES], changes: heapless::Vec::new(), ends: [0; 3] }); }
global! { static WATER: Owned<Water> = Owned::new(Water { line: 0, first: 0, count: 0, colors: [0; 64] }); }
global! { static HAS_LIST: Cell<bool> = Cell::new(false); }
global! { static HAS_SCROLL_X: Cell<bool> = Cell::new(false); }
global! { static HAS_WATER: Cell<bool> = Cell::new(false); }
global! {
    /// The rows at which the window ends and begins again, or 0 for the second.
    static WINDOW_GAP: Cell<u16> = Cell::new(0);
}

/// At the next commit. Each plays in every picture until the game replaces it, gives an empty one or calls
/// [`clear_raster`](Video::clear_raster). The game's usual values are back at the top of each picture.
impl Video {
    /// Changes scrolling, colours, the window or registers at chosen lines. The list may be in any order; of two
    /// changes to one thing on one line, the later wins. Lines with no change cost nothing.
    ///
    /// ```
    /// use megadrive::video::{Change, Color, Plane};
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// // A split screen with a darker lower half.
    /// video.set_raster_changes(&[
    ///     Change::scroll_x(112, Plane::A, 300),
    ///     Change::scroll_y(112, Plane::A, 40),
    ///     Change::color(112, 0, Color::new(0, 0, 2)),
    /// ]);
    /// ```
    ///
    /// # Panics
    /// If there are more than 64.
    #[track_caller]
    pub fn set_raster_changes(&mut self, changes: &[Change]) {
        assert!(changes.len() <= MOST_CHANGES, "at most 64 raster changes: for a gradient, use set_line_colors");
        let List { changes: sorted, places, ends } = self.part(&LIST);
        let place_of = |place: &u8| usize::from(*place) % MOST_CHANGES;
        if HAS_LIST.get().replace(!changes.is_empty())
            && sorted.len() == changes.len()
            && changes.iter().zip(&*places).all(|(change, place)| change.has_shape_of(&sorted[place_of(place)]))
        {
            changes.iter().zip(&*places).for_each(|(change, place)| sorted[place_of(place)] = *change);
            if ends[0] != 0 {
                program::refresh(self);
            }
            return;
        }
        let mut origins = [0; MOST_CHANGES];
        sorted.clear();
        for (queue, end) in ends.iter_mut().enumerate() {
            let start = sorted.len();
            for (origin, change) in (0..).zip(changes).filter(|(_, change)| change.queue() == queue) {
                let mut place = sorted.len();
                sorted.push(*change).ok();
                while place > start && sorted[place - 1].order() > change.order() {
                    (sorted[place], origins[place]) = (sorted[place - 1], origins[place - 1]);
                    place -= 1;
                }
                (sorted[place], origins[place]) = (*change, origin);
            }
            *end = sorted.len() as u8;
        }
        (0..).zip(&origins[..changes.len()]).for_each(|(place, origin)| places[place_of(origin)] = place);
        program::engage(self, program::LARGE.get());
        let has_scroll_x = queues(self)[0].iter().any(|change| matches!(change.kind, Kind::ScrollX(..)));
        let had_scroll_x = HAS_SCROLL_X.get().replace(has_scroll_x);
        if has_scroll_x != had_scroll_x {
            scroll::tables::shun_rows(self, has_scroll_x || super::handler::lines_needed(self) != 0);
            scroll::invalidate(self);
        } else if had_scroll_x && scroll::tables::is_active() {
            scroll::invalidate(self);
        }
        if has_scroll_x && scroll::tables::is_active() {
            // The game may fill this vblank before the commit finds out what the list needs.
            let cycles = super::compile::cycles_to_scroll_by_line(queues(self)[0]);
            super::engage(self, program::GUESSED_LINES + cycles / 512 + 1);
        }
    }

    /// Shows other colours, numbered from `first`, below a line. Three colours change on each line, in order, which is
    /// all that the VDP can take without showing dots. So a palette line is complete 5 lines below `line`: give the
    /// colours that differ and no others. A `line` of 0 or less puts the whole screen under water.
    ///
    /// ```
    /// use megadrive::video::Color;
    ///
    /// const DEEP: [Color; 3] = [Color::new(0, 1, 3), Color::new(0, 2, 4), Color::new(1, 3, 5)];
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let (video, surface, camera_y) = (&mut console.video, 400, 250);
    /// video.set_water_line(surface - camera_y, 0, &DEEP);
    /// ```
    ///
    /// # Panics
    /// If the colours go past number 63.
    #[track_caller]
    pub fn set_water_line(&mut self, line: i16, first: u8, colors: &[Color]) {
        assert!(usize::from(first) + colors.len() <= 64, "colours are numbered from 0 to 63");
        let (water, place) = (self.part(&WATER), (line.max(0) as u16, first, colors.len() as u8));
        let (kept, colors) = (&mut water.colors[first.into()..][..colors.len()], Color::as_words(colors));
        if HAS_WATER.get().replace(!colors.is_empty())
            && (water.line, water.first, water.count) == place
            && kept == colors
        {
            return;
        }
        kept.copy_from_slice(colors);
        (water.line, water.first, water.count) = place;
        program::engage(self, program::MEDIUM.get());
    }
}

/// Has the window come back from row `bottom` on, after it has ended at row `top`.
#[track_caller]
pub(crate) fn split_window(video: &mut Video, top: u8, bottom: u8) {
    let gap = u16::from_be_bytes([top, bottom]);
    if WINDOW_GAP.get().replace(gap) != gap {
        program::engage(video, program::SMALL.get());
    }
}

#[inline(always)]
pub(crate) fn join_window(video: &mut Video) {
    if window_gap(video).is_some() {
        WINDOW_GAP.get().set(0);
        program::recompile(video);
    }
}

/// The rows between the two parts of the window, if it has two.
#[inline(always)]
pub(crate) fn window_gap(_: &Video) -> Option<(u8, u8)> {
    let [top, bottom] = WINDOW_GAP.get().get().to_be_bytes();
    (bottom != 0).then_some((top, bottom))
}

/// The list's changes of scrolling, colours and registers.
#[inline(always)]
pub(super) fn queues(video: &Video) -> [&[Change]; 3] {
    if !HAS_LIST.get().get() {
        return [&[]; 3];
    }
    let List { changes, ends: [first, second, _], .. } = video.peek_at(&LIST);
    let (rest, registers) = changes.split_at((*second).into());
    let (scrolling, colors) = rest.split_at((*first).into());
    [scrolling, colors, registers]
}

#[inline(always)]
pub(super) fn has_scroll_x() -> bool {
    HAS_SCROLL_X.get().get()
}

/// Whether a program has colours of its own, which fades change.
#[inline(always)]
pub(super) fn has_colors(_: &Video) -> bool {
    HAS_LIST.get().get() || HAS_WATER.get().get()
}

/// For one of the two programs: where it has the value of each change of scrolling.
pub(super) type ValueCells = [Cell<Option<&'static Cell<u16>>>; MOST_CHANGES];

#[inline(always)]
pub(super) fn value_cells(is_second: bool) -> Option<&'static ValueCells> {
    global! { static CELLS: [ValueCells; 2] = [const { [const { Cell::new(None) }; MOST_CHANGES] }; 2]; }
    HAS_LIST.get().get().then(|| &CELLS.get()[usize::from(is_second)])
}

/// Puts the list's scroll values into a program that was compiled for a list of the same shape.
#[inline(always)]
pub(super) fn update_values(video: &Video, is_second: bool) {
    for (change, cell) in queues(video)[0].iter().zip(value_cells(is_second).into_iter().flatten()) {
        if let (Kind::ScrollX(_, word) | Kind::ScrollY(_, word), Some(cell)) = (change.kind, cell.get()) {
            cell.set(word);
        }
    }
}

#[inline(always)]
pub(super) fn water(video: &Video) -> Option<&Water> {
    HAS_WATER.get().get().then(|| video.peek_at(&WATER))
}

#[inline(always)]
pub(super) fn clear(_: &mut Video) {
    HAS_LIST.get().set(false);
    HAS_SCROLL_X.get().set(false);
    HAS_WATER.get().set(false);
}
