//! Tables with a value for each line: a plane's vertical scroll, and colours. The H-interrupt copies from one buffer
//! while the game fills the other.

use core::cell::Cell;
use core::ops::Range;

use super::program;
use crate::global::global;
use crate::hw::steps::LAST;
use crate::hw::{Command, Memory};
use crate::video::chip::{Color, Plane};
use crate::video::handle::{Owned, Video};
use crate::video::picture::palette::fade;
use crate::video::picture::palette::mix::{joined, parted};

const MOST_COLOR_TABLES: usize = 4;
pub const MOST_FEEDS: usize = MOST_COLOR_TABLES + 4;

/// A word for each line.
type Buffer = [Cell<u16>; 240];
type Buffers = [Buffer; 2];

/// Not zeros, so that the linker puts them among the statics at the top of RAM, which have short addresses.
#[expect(clippy::declare_interior_mutable_const, reason = "it only initialises statics")]
const NEW_BUFFERS: Buffers = [const { [const { Cell::new(1) }; 240] }; 2];

global! { static SCROLL_A: Buffers = NEW_BUFFERS; }
global! { static SCROLL_B: Buffers = NEW_BUFFERS; }
global! { static COLORS: Buffers = NEW_BUFFERS; }
global! {
    /// The colours as the game gave them. Its buffers have them as any fade shows them.
    static OWN_COLORS: Owned<[u16; 240]> = Owned::new([0; 240]);
}
global! { static HAS_HAD_COLORS: Cell<bool> = Cell::new(false); }
global! {
    /// For each plane, the first of the lines that its table skips and the line after them, or 0 for that.
    static GAPS: [Cell<(u16, u16)>; 2] = [const { Cell::new((0, 0)) }; 2];
}
global! { static HAS_GAPS: Cell<bool> = Cell::new(false); }

/// A table as the H-interrupt sees it.
#[derive(Clone, Copy)]
pub struct Table {
    pub command: Command,
    pub buffer: &'static Buffer,
    pub first: u16,
    pub end: u16,
    /// The colour that it changes, unless it scrolls.
    pub color: Option<u8>,
}

#[derive(Clone, Copy)]
struct Scrolling {
    table: Table,
    /// The buffer that `table` does not have.
    spare: &'static Buffer,
    /// Whether the H-interrupt has yet to be given `table`, which can therefore be written again.
    is_new: bool,
}

struct Tables {
    scrolling: [Option<Scrolling>; 2],
    colors: heapless::Vec<Table, MOST_COLOR_TABLES, u8>,
    colors_are_new: bool,
    color_buffer: bool,
}

global! {
    static TABLES: Owned<Tables> = Owned::new(Tables {
        scrolling: [None; 2],
        colors: heapless::Vec::new(),
        colors_are_new: false,
        color_buffer: false,
    });
}

/// At the next commit. A table plays in every picture until the game replaces it, gives an empty one or calls
/// [`clear_raster`](Video::clear_raster). Above its first line the game's usual value shows, and below its last line
/// its last value. Values for lines below the screen are ignored.
///
/// A line can be in two of these tables at most, of which one at most has colours. The commit panics otherwise.
impl Video {
    /// Scrolls the lines from `first_line` on up or down by themselves, as for the hills of a road. Each value is the
    /// pixel that the plane would have at the top of the screen, so line `n` shows the plane's line `n + y`.
    ///
    /// ```
    /// use megadrive::video::Plane;
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// // From line 160 down, a reflection of what is above.
    /// let mirror: [i16; 64] = core::array::from_fn(|depth| -1 - 2 * depth as i16);
    /// video.set_line_scroll_y(Plane::B, 160, &mirror);
    /// ```
    #[doc(alias("VSRAM"))]
    #[inline(always)]
    #[track_caller]
    pub fn set_line_scroll_y(&mut self, plane: Plane, first_line: u16, ys: &[i16]) {
        // Being inlined, this names the buffers of only those planes that a game uses.
        match plane {
            Plane::A => self.set_scrolling(0, SCROLL_A.get(), first_line, ys),
            Plane::B => self.set_scrolling(1, SCROLL_B.get(), first_line, ys),
            Plane::Window => {}
        }
    }

    #[track_caller]
    fn set_scrolling(&mut self, plane: u16, buffers: &'static Buffers, first_line: u16, ys: &[i16]) {
        let (first, end) = lines(first_line, ys.len());
        match &self.peek_at(&TABLES).scrolling[usize::from(plane & 1)] {
            Some(Scrolling { table, .. }) if (table.first, table.end) == (first, end) => program::refresh(self),
            _ => program::engage(self, program::SMALL.get()),
        }
        let scrolling = self.part(&TABLES).scrolling[usize::from(plane & 1)].get_or_insert_with(|| {
            let command = Command::write(Memory::Vsram, plane * 2);
            let table = Table { command, buffer: &buffers[0], first, end, color: None };
            Scrolling { table, spare: &buffers[1], is_new: true }
        });
        if !core::mem::replace(&mut scrolling.is_new, true) {
            core::mem::swap(&mut scrolling.table.buffer, &mut scrolling.spare);
        }
        (scrolling.table.first, scrolling.table.end) = (first, end);
        // SAFETY: the H-interrupt has the other buffer, and an `i16` is laid out as a `u16`.
        let (out, ys) = unsafe { (idle(&scrolling.table), core::slice::from_raw_parts(ys.as_ptr().cast(), ys.len())) };
        copy_unmarked(out, ys);
    }

    /// Has a plane's [table of vertical scroll](Self::set_line_scroll_y) skip some lines, such as the sky between two
    /// roads. They keep the value of the line above them, and take no H-interrupts. An empty range skips none.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let (video, two_roads) = (&mut console.video, [0; 176]);
    /// video.set_line_scroll_y(Plane::A, 48, &two_roads);
    /// video.skip_line_scroll_y(Plane::A, 113..160);
    /// ```
    pub fn skip_line_scroll_y(&mut self, plane: Plane, lines: Range<u16>) {
        let Some(plane) = plane.scroll_index() else { return };
        let gap = if lines.is_empty() { (0, 0) } else { (lines.start, lines.end) };
        HAS_GAPS.get().set(true);
        if GAPS.get()[plane].replace(gap) != gap {
            program::engage(self, program::SMALL.get());
        }
    }

    /// Gives one of the 64 colours a value for each line from `first_line` on, as for a gradient in the sky or the
    /// stripes of a road. Up to four colours can have tables, on different lines.
    ///
    /// ```
    /// use megadrive::video::Color;
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// let sky: [Color; 112] = core::array::from_fn(|line| Color::new(line as u8 / 16, 2, 7));
    /// video.set_line_colors(0, 0, &sky);
    /// ```
    ///
    /// # Panics
    /// If `index` is over 63, or four other colours have tables.
    #[doc(alias("CRAM", "gradient"))]
    #[track_caller]
    pub fn set_line_colors(&mut self, index: u8, first_line: u16, colors: &[Color]) {
        assert!(index < 64, "colours are numbered from 0 to 63");
        HAS_HAD_COLORS.get().set(true);
        let (tables, own) = self.two_parts(&TABLES, &OWN_COLORS);
        let (first, end) = lines(first_line, colors.len());
        own[first.into()..end.into()].copy_from_slice(&Color::as_words(colors)[..usize::from(end - first)]);
        tables.colors_are_new = true;
        if tables.colors.iter().any(|table| (table.color, table.first, table.end) == (Some(index), first, end)) {
            return program::refresh(self);
        }
        tables.colors.retain(|table| table.color != Some(index));
        if first != end {
            let command = Command::write(Memory::Cram, u16::from(index) * 2);
            let table = Table { command, buffer: &COLORS.get()[0], first, end, color: Some(index) };
            assert!(tables.colors.push(table).is_ok(), "at most four colours can have tables by line");
        }
        program::engage(self, program::SMALL.get());
    }
}

fn lines(first: u16, count: usize) -> (u16, u16) {
    let first = first.min(240);
    (first, first + count.min(usize::from(240 - first)) as u16)
}

/// A table's words.
///
/// # Safety
/// The H-interrupt is not playing its buffer, and nothing else reads that while the result lives.
unsafe fn idle(table: &Table) -> &'static mut [u16] {
    let cells = &table.buffer[table.first.into()..table.end.into()];
    // SAFETY: a cell may be written through a shared reference, and is laid out as its value.
    unsafe { core::slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) }
}

/// Fills `out`, and clears the bit that would end the table early.
#[inline(never)]
fn copy_unmarked(out: &mut [u16], words: &[u16]) {
    let (words, mask) = (&words[..out.len()], core::hint::black_box(joined([!LAST; 2])));
    let ((blocks, rest), (from_blocks, from_rest)) = (out.as_chunks_mut::<8>(), words.as_chunks::<8>());
    for (block, from) in blocks.iter_mut().zip(from_blocks) {
        for (pair, &from) in block.as_chunks_mut::<2>().0.iter_mut().zip(from.as_chunks().0) {
            *pair = parted(joined(from) & mask);
        }
    }
    rest.iter_mut().zip(from_rest).for_each(|(word, from)| *word = from & !LAST);
}

#[inline(always)]
pub(super) fn clear(video: &mut Video) {
    if program::is_used() {
        let tables = video.part(&TABLES);
        tables.colors.clear();
        if HAS_GAPS.get().get() {
            GAPS.get().iter().for_each(|gap| gap.set((0, 0)));
        }
        tables.scrolling.iter_mut().flatten().for_each(|scrolling| scrolling.table.end = scrolling.table.first);
        program::recompile(video);
    }
}

/// Gets the buffers ready for the next picture. Returns a bit for each pair, which says which of the two that has.
#[inline(always)]
pub(super) fn hand_over(video: &mut Video, tints_changed: bool) -> u8 {
    if HAS_HAD_COLORS.get().get() && (core::mem::take(&mut video.part(&TABLES).colors_are_new) || tints_changed) {
        show_colors(video);
    }
    let tables = video.part(&TABLES);
    let mut buffers = u8::from(tables.color_buffer);
    for scrolling in tables.scrolling.iter_mut().flatten() {
        scrolling.is_new = false;
        buffers = buffers * 2 + u8::from(scrolling.table.buffer.as_ptr() < scrolling.spare.as_ptr());
    }
    buffers
}

#[inline(never)]
fn show_colors(video: &mut Video) {
    let tables = video.part(&TABLES);
    tables.color_buffer ^= true;
    tables.colors.iter_mut().for_each(|table| table.buffer = &COLORS.get()[usize::from(tables.color_buffer)]);
    let (tables, own) = (video.peek_at(&TABLES), video.peek_at(&OWN_COLORS));
    for (place, table) in tables.colors.iter().enumerate() {
        let is_apart = |other: &Table| other.end <= table.first || table.end <= other.first;
        assert!(tables.colors[..place].iter().all(is_apart), "a line can be in only one table of colours");
        let tint = fade::tint(video, table.color.unwrap_or(0));
        // SAFETY: the H-interrupt has the other buffer.
        tint.apply_all(unsafe { idle(table) }, &own[table.first.into()..table.end.into()]);
    }
}

/// The tables for the next picture, those of colours first.
pub(super) fn all(video: &Video) -> heapless::Vec<Table, MOST_FEEDS, u8> {
    let tables = video.peek_at(&TABLES);
    if HAS_GAPS.get().get() {
        let parts = tables.scrolling.iter().zip(GAPS.get()).filter_map(|(scrolling, gap)| {
            let (table, (first, end)) = (scrolling.as_ref()?.table, gap.get());
            Some([Table { end: table.end.min(first), ..table }, Table { first: table.first.max(end), ..table }])
        });
        return tables.colors.iter().copied().chain(parts.flatten().filter(|part| part.first < part.end)).collect();
    }
    let scrolling = tables.scrolling.iter().flatten().map(|scrolling| &scrolling.table);
    tables.colors.iter().chain(scrolling.filter(|table| table.first != table.end)).copied().collect()
}
