use core::ops::Range;

use super::Area;
use super::line::{Line, Rest};
use crate::formats::ProportionalFont;
use crate::formats::glyphs::{Column, INKS, Run};
use crate::video::picture::text::MOST_STRIP_WORDS;
use crate::video::{Error, TileBlock, TileCell, Video};

/// Where a line lies within its box.
///
/// ```
/// # use megadrive::ui::{Align, TextBox};
/// # fn example(title: &mut TextBox) {
/// title.set_align(Align::Center);
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// Against the left edge.
    #[default]
    Left,
    /// In the middle.
    Center,
    /// Against the right edge.
    Right,
}

/// An area of a plane that shows text in a proportional font. Keep it for as long as its text is on screen.
///
/// Lines wrap at spaces, and between Chinese or Japanese characters. The text may have markup:
///
/// | Markup | Meaning |
/// |---|---|
/// | `\n` | A new line |
/// | `^1` to `^9` | One of the font's `colors` |
/// | `^0` | Its main colour |
/// | `^p` | A new page |
/// | `^^` | A caret |
///
/// Text appears with the next commit. If that vblank has no room for all of it, drawing waits for the vblank, sends
/// what is queued, and goes on. So it never fails, but a long text makes the frame late.
///
/// ```
/// use megadrive::formats::ProportionalFont;
/// use megadrive::ui::{Align, Area, TextBox};
/// use megadrive::video::{Error, Plane, Video};
///
/// fn sign(video: &mut Video, font: &'static ProportionalFont) -> Result<TextBox, Error> {
///     let mut sign = TextBox::new(video, font, Area::new(Plane::A, 10, 4, 20, 4))?;
///     sign.set_align(Align::Center);
///     sign.show(video, "Welcome to ^1Ember Vale^0.");
///     Ok(sign)
/// }
/// ```
#[doc(alias("VWF", "label", "word wrap"))]
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct TextBox {
    pub(super) font: &'static ProportionalFont,
    pub(super) area: Area,
    /// One of the background, and then each line's, column by column.
    tiles: TileBlock,
    /// The cell that shows the first of those.
    pub(super) blank: u16,
    lines: u16,
    align: Align,
    ink: u16,
}

/// A line of a box as it is drawn.
#[derive(Debug)]
pub(super) struct Writer {
    text: Line,
    /// Which of the box's lines it is.
    line: u16,
    /// The next of its entries, and the pixel and the colour for that.
    next: u16,
    x: u16,
    pub ink: u16,
    /// The pixel at which it ends.
    end: u16,
    /// The number in the box's block of the line's first tile.
    first_tile: u16,
    /// Whether glyphs have been drawn in the column that `x` is in. `column` then has its strips.
    is_mid_column: bool,
    column: Column,
}

impl Writer {
    #[inline(always)]
    pub fn new(font: &'static ProportionalFont, ink: u16) -> Self {
        Self {
            text: Line::new(font),
            line: 0,
            next: 0,
            x: 0,
            ink,
            end: 0,
            first_tile: 0,
            is_mid_column: false,
            column: Column::empty(),
        }
    }

    pub fn is_done(&self) -> bool {
        usize::from(self.next) == self.text.glyphs().len()
    }

    /// The columns that the rest of the line has pixels in.
    fn columns(&self) -> Range<u16> {
        self.x / 8..columns_to(self.end)
    }
}

impl TextBox {
    /// Reserves a tile for each cell of its lines and one more, and loads the font's colours. It draws nothing yet.
    pub fn new(video: &mut Video, font: &'static ProportionalFont, area: Area) -> Result<Self, Error> {
        let area = area.clipped(video);
        let lines = (area.rows + font.line_gap) / (font.rows + font.line_gap);
        if lines == 0 || area.columns == 0 {
            return Err(Error::AreaTooSmall(1, font.rows));
        }
        assert!(font.rows == font.glyphs.height() / 8, "the font is not the packer's");
        let tiles = video.allocate_tiles(1 + lines * font.rows * area.columns)?;
        video.fill_tiles(&tiles, 0..1, font.glyphs.background());
        video.load_palettes(core::slice::from_ref(&font.palette));
        let blank = tiles.cell(0).with_palette(font.palette.line).with_priority(true).to_bits();
        Ok(Self { font, area, tiles, blank, lines, align: Align::Left, ink: 0 })
    }

    /// How many lines it holds.
    pub fn lines(&self) -> u16 {
        self.lines
    }

    /// Aligns the text that it shows from now on.
    pub fn set_align(&mut self, align: Align) {
        self.align = align;
    }

    /// Has each text start in one of the font's `colors`, counted from 1, or with 0 in its main colour.
    pub fn set_color(&mut self, color: u8) {
        self.ink = if u16::from(color) < INKS { color.into() } else { 0 };
    }

    /// Has the text that it shows from now on be in front of all that has no priority, as it is at first, or not.
    pub fn set_priority(&mut self, high: bool) {
        self.blank = TileCell::from_bits(self.blank).with_priority(high).to_bits();
    }

    /// Replaces all that it shows, and returns the text of the next page. That is empty if all of the text has fitted.
    pub fn show<'t>(&mut self, video: &mut Video, mut text: &'t str) -> &'t str {
        let (mut writer, mut line) = (Writer::new(self.font, self.ink), 0);
        while line < self.lines && !text.is_empty() {
            let rest = self.write_line(video, &mut writer, line, 0, text);
            (text, line) = (rest.text, line + 1);
            if rest.starts_page {
                break;
            }
        }
        if line < self.lines {
            self.clear_from(video, line);
        }
        text
    }

    /// Replaces one line, counted from 0, and returns the text that did not fit it.
    ///
    /// ```
    /// # use megadrive::ui::TextBox;
    /// # use megadrive::video::{TextBuffer, Video};
    /// fn show_gold(video: &mut Video, status: &mut TextBox, gold: u16) {
    ///     status.show_line(video, 1, TextBuffer::<16>::new().push("Gold: ^1").number(gold, 1));
    /// }
    /// ```
    ///
    /// # Panics
    /// If it has no such line.
    #[track_caller]
    pub fn show_line<'t>(&mut self, video: &mut Video, line: u16, text: &'t str) -> &'t str {
        self.write_line(video, &mut Writer::new(self.font, self.ink), line, 0, text).text
    }

    /// Leaves only the font's background.
    pub fn clear(&mut self, video: &mut Video) {
        self.clear_from(video, 0);
    }

    #[inline(never)]
    pub(super) fn clear_from(&self, video: &mut Video, line: u16) {
        if line < self.lines {
            let top = self.top_of(line);
            Area { rows: self.area.rows - top, ..self.area.moved(0, top) }
                .queue(video, &mut |_, words| fill_with(words, self.blank));
        }
    }

    #[inline(always)]
    fn top_of(&self, line: u16) -> u16 {
        line * (self.font.rows + self.font.line_gap)
    }

    /// Some columns of a line, without the gap below it.
    #[inline(always)]
    pub(super) fn part(&self, line: u16, columns: Range<u16>) -> Area {
        Area {
            columns: columns.end - columns.start,
            rows: self.font.rows,
            ..self.area.moved(columns.start, self.top_of(line))
        }
    }

    /// Replaces a line, whose first `indent` columns stay blank.
    #[track_caller]
    pub(super) fn write_line<'t>(
        &self,
        video: &mut Video,
        writer: &mut Writer,
        line: u16,
        indent: u16,
        text: &'t str,
    ) -> Rest<'t> {
        let rest = self.begin_line_here(writer, line, indent..self.area.columns, text);
        let (drawn, top) = (self.draw_line(video, writer), self.top_of(line));
        let rows = if line + 1 == self.lines { self.area.rows - top } else { self.top_of(1) };
        let area = Area { rows, ..self.area.moved(0, top) };
        self.queue_cells_here(video, area, self.tile_at(writer, drawn.start), drawn);
        rest
    }

    /// Lays out the next line of a text within some columns.
    #[inline(never)]
    #[track_caller]
    pub(super) fn begin_line<'t>(
        &self,
        writer: &mut Writer,
        line: u16,
        columns: Range<u16>,
        text: &'t str,
    ) -> Rest<'t> {
        self.begin_line_here(writer, line, columns, text)
    }

    #[inline(always)]
    #[track_caller]
    fn begin_line_here<'t>(&self, writer: &mut Writer, line: u16, columns: Range<u16>, text: &'t str) -> Rest<'t> {
        assert!(line < self.lines, "the text box has no such line");
        let room = (columns.end - columns.start) * 8;
        let rest = writer.text.fill(text, room);
        let margin = match self.align {
            Align::Left => 0,
            Align::Center => (room - writer.text.width()) / 2,
            Align::Right => room - writer.text.width(),
        };
        (writer.line, writer.next, writer.x) = (line, 0, columns.start * 8 + margin);
        writer.end = writer.x + writer.text.width();
        (writer.first_tile, writer.is_mid_column) = (1 + line * self.area.columns * self.font.rows, false);
        rest
    }

    /// Shows up to so many more glyphs of a line that was blank.
    pub(super) fn type_glyphs(&self, video: &mut Video, writer: &mut Writer, most: u16) {
        let (start, is_begun) = (writer.x, writer.is_mid_column);
        self.draw(video, writer, most);
        let reached = start / 8 + u16::from(is_begun)..columns_to(writer.x);
        if writer.x != start && !reached.is_empty() {
            let (tile, shown) = (self.tile_at(writer, reached.start), 0..reached.end - reached.start);
            self.queue_cells(video, self.part(writer.line, reached), tile, shown);
        }
    }

    /// Draws the tiles of a line that has just been begun, and returns their columns.
    #[inline(always)]
    pub(super) fn draw_line(&self, video: &mut Video, writer: &mut Writer) -> Range<u16> {
        let columns = if writer.x == writer.end { 0..0 } else { writer.columns() };
        let words = (columns.end - columns.start) * (2 * writer.text.font().height());
        if (1..=MOST_STRIP_WORDS).contains(&words) {
            let (tile, font) = (self.tiles.first() + self.tile_at(writer, columns.start), writer.text.font());
            let run =
                Run { glyphs: writer.text.glyphs(), x: writer.x % 8, ink: writer.ink, resumes: false, pauses: false };
            video.queue_strips(tile, words, |strips| {
                // SAFETY: as in `draw`.
                writer.ink = unsafe { font.draw(&run, &mut writer.column, strips) };
            });
            (writer.next, writer.x) = (run.glyphs.len() as u16, writer.end);
        }
        while !writer.is_done() {
            self.draw(video, writer, u16::MAX);
        }
        columns
    }

    /// The number in the box's block of the first tile of a column.
    #[inline(always)]
    fn tile_at(&self, writer: &Writer, column: u16) -> u16 {
        writer.first_tile + column * self.font.rows
    }

    /// Draws the tiles for up to `most` glyphs, or for as many as one transfer takes.
    #[inline(never)]
    fn draw(&self, video: &mut Video, writer: &mut Writer, most: u16) {
        let (font, column, count) = (writer.text.font(), writer.x / 8, writer.text.glyphs().len() as u16);
        let words_to = |end: u16| (columns_to(end) - column) * (2 * font.height());
        let (mut next, mut end, mut words) = (count, writer.end, words_to(writer.end));
        if most < count - writer.next || words > MOST_STRIP_WORDS {
            // This is 20 columns, which one transfer holds even of the tallest font.
            let width;
            (next, width) = writer.text.run(writer.next, most, MOST_STRIP_WORDS / 8 - 7);
            (end, words) = (writer.x + width, words_to(writer.x + width));
        }
        let glyphs = &writer.text.glyphs()[writer.next.into()..next.into()];
        if end == writer.x {
            writer.ink = glyphs.last().copied().filter(|&entry| entry < INKS).unwrap_or(writer.ink);
        } else {
            let (resumes, pauses) = (writer.is_mid_column, next != count && end % 8 != 0);
            let run = Run { glyphs, x: writer.x % 8, ink: writer.ink, resumes, pauses };
            video.queue_strips(self.tiles.first() + self.tile_at(writer, column), words, |strips| {
                // SAFETY: a `Line` holds only its font's numbers, and the strips reach just to the end of these.
                writer.ink = unsafe { font.draw(&run, &mut writer.column, strips) };
            });
            writer.is_mid_column = pauses;
        }
        (writer.next, writer.x) = (next, end);
    }

    /// Queues an area that is blank but for its columns `shown`. Those show the block's tiles from `first_tile` on.
    #[inline(never)]
    pub(super) fn queue_cells(&self, video: &mut Video, area: Area, first_tile: u16, shown: Range<u16>) {
        self.queue_cells_here(video, area, first_tile, shown);
    }

    #[inline(always)]
    fn queue_cells_here(&self, video: &mut Video, area: Area, first_tile: u16, shown: Range<u16>) {
        let (rows, first) = (self.font.rows, self.blank + first_tile);
        let (place, size) = ((area.column, area.row), (area.columns, area.rows));
        let fill =
            |row, words: &mut [u16]| self.fill_row(words, first + row, if row < rows { shown.clone() } else { 0..0 });
        if !video.try_queue_rows::<false>(area.plane, place, size, fill) {
            self.queue_cells_slowly(video, area, first, shown);
        }
    }

    #[cold]
    #[inline(never)]
    fn queue_cells_slowly(&self, video: &mut Video, area: Area, first: u16, shown: Range<u16>) {
        let shown = |row| if row < self.font.rows { shown.clone() } else { 0..0 };
        area.queue(video, &mut |row, words| self.fill_row(words, first + row, shown(row)));
    }

    /// Makes a row of cells blank but for its columns `shown`, of which the first is the cell `first`.
    #[inline(always)]
    fn fill_row(&self, words: &mut [u16], first: u16, shown: Range<u16>) {
        let (before, rest) = words.split_at_mut(shown.start.into());
        let (cells, after) = rest.split_at_mut((shown.end - shown.start).into());
        if !before.is_empty() {
            fill_with(before, self.blank);
        }
        fill_counting(cells, first, self.font.rows);
        if !after.is_empty() {
            fill_with(after, self.blank);
        }
    }
}

#[inline(never)]
fn fill_with(words: &mut [u16], word: u16) {
    fill_counting(words, word, 0);
}

/// The columns that so many pixels touch. This is quicker than `div_ceil`, and no line is near overflowing.
#[inline(always)]
fn columns_to(pixels: u16) -> u16 {
    (pixels + 7) >> 3
}

/// Sets words to `first`, `first + step` and so on, two at a time. No sum may overflow.
#[inline(always)]
fn fill_counting(words: &mut [u16], mut first: u16, step: u16) {
    #[repr(C, packed(2))]
    struct Pair(u32);
    let join = |first: u16, second: u16| {
        let (high, low) = if cfg!(target_endian = "big") { (first, second) } else { (second, first) };
        u32::from(high) << 16 | u32::from(low)
    };
    let (count, mut next) = (words.len() as u16, words.as_mut_ptr());
    // SAFETY: it writes `count` words in all.
    unsafe {
        if count % 2 != 0 {
            *next = first;
            (next, first) = (next.add(1), first.wrapping_add(step));
        }
        if count >= 2 {
            let (mut pair, step) = (join(first, first + step), join(2 * step, 2 * step));
            for _ in 0..count / 2 {
                *next.cast() = Pair(pair);
                (next, pair) = (next.add(2), pair.wrapping_add(step));
            }
        }
    }
}
