use core::fmt;

use super::font::next_on_line;
use super::{LoadedFont, Number, builtin_font, digits, wrap};
use crate::hw;
use crate::video::chip::{Nametable, Plane, TileCell, direct};
use crate::video::error::Error;
use crate::video::handle::Video;

/// The most glyphs that are looked up before they are written.
const RUN: usize = 32;

/// Writes text to a plane, at once, moving right as it goes. A `\n` takes it to the next row, under where it began.
///
/// ```
/// use megadrive::video::Plane;
///
/// # let (mut console, _) = megadrive::testing::console();
/// # let (video, lives) = (&mut console.video, 3);
/// video.text(Plane::A, 2, 1).print("SCORE ").number(1250, 6);
/// write!(video.text(Plane::A, 2, 2).priority(true), "LIVES {lives}");
/// ```
#[derive(Debug)]
pub struct Pen<'a> {
    video: &'a mut Video,
    font: Option<&'a mut LoadedFont>,
    /// What prints, unless the pen writes the built-in font at once.
    printer: Option<Printer>,
    /// Set once queued text has found no room.
    has_failed: bool,
    plane: Plane,
    margin: u16,
    column: u16,
    row: u16,
    style: TileCell,
}

/// Reached through a pointer, the code for fonts and for queued text stays out of games that use neither.
type Printer = fn(&mut Pen<'_>, &str);

impl Video {
    /// A pen at a cell, with the built-in font. That has the printable ASCII characters and a stand-in for all others,
    /// and is drawn in entry 15 of the palette line. The pen writes at once, unless it is [queued](Pen::queued).
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.text(Plane::A, 14, 12).print("PRESS START");
    /// # assert_eq!(machine.text(Plane::A, 12).trim(), "PRESS START");
    /// ```
    #[doc(alias("VDP_drawText", "VDP_drawTextBG", "VDP_drawTextEx"))]
    #[inline(always)]
    pub fn text(&mut self, plane: Plane, column: u16, row: u16) -> Pen<'_> {
        Pen {
            video: self,
            font: None,
            printer: None,
            has_failed: false,
            plane,
            margin: column,
            column,
            row,
            style: TileCell::BLANK,
        }
    }
}

impl<'a> Pen<'a> {
    /// Writes in one of the game's fonts, and in its palette line.
    #[inline]
    #[must_use]
    pub fn font(self, font: &'a mut LoadedFont) -> Self {
        Self {
            style: font.style(self.style),
            font: Some(font),
            printer: self.printer.or(Some(print_with_font)),
            ..self
        }
    }

    /// Has the text appear with the next commit, together with the sprites and the scrolling, and not at once.
    ///
    /// If the vblank runs out of room, the rest of the text is left out and [`result`](Self::result) says so.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.text(Plane::A, 2, 1).queued().print("TIME ").number(59, 2).result()?;
    /// console.video.commit();
    /// # assert_eq!(machine.text(Plane::A, 1).trim(), "TIME 59");
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn queued(self) -> Self {
        Self { printer: Some(print_queued), ..self }
    }

    /// [`Error::VblankFull`] if some [queued](Self::queued) text was left out. Text written at once never fails.
    pub fn result(&self) -> Result<(), Error> {
        if self.has_failed { Err(Error::VblankFull) } else { Ok(()) }
    }

    /// Writes in another palette line.
    #[doc(alias = "VDP_setTextPalette")]
    #[inline]
    #[must_use]
    pub fn palette(self, line: u8) -> Self {
        Self { style: self.style.with_palette(line), ..self }
    }

    /// Writes in front of all that has no priority, or not.
    #[doc(alias = "VDP_setTextPriority")]
    #[inline]
    #[must_use]
    pub fn priority(self, high: bool) -> Self {
        Self { style: self.style.with_priority(high), ..self }
    }

    /// The cell where the next character goes.
    pub fn position(&self) -> (u16, u16) {
        (self.column, self.row)
    }

    /// Writes text, one glyph for each character.
    #[inline(always)]
    pub fn print(&mut self, text: &str) -> &mut Self {
        if let Some(print) = self.printer {
            print(self, text);
        } else if print_plain(self.video, self.plane, self.column, self.row, self.style, text) {
            self.column = self.column.wrapping_add(text.len() as u16);
        } else {
            self.print_slowly(text);
        }
        self
    }

    /// Writes a number, with zeros in front to make at least `digits` digits. It is much quicker than `write!`.
    /// See [`Pen`] for an example.
    #[doc(alias("intToStr", "uintToStr"))]
    #[inline(always)]
    pub fn number(&mut self, number: impl Number, digits: u8) -> &mut Self {
        let (is_negative, magnitude) = number.split();
        if self.printer.is_none() && !is_negative && digits <= digits::MOST {
            let table = self.video.peek().mode.table(self.plane);
            let count = print_plain_number(table, self.column, self.row, self.style, magnitude, digits);
            if count != 0 {
                self.column = self.column.wrapping_add(count);
                return self;
            }
        }
        self.signed((is_negative, magnitude), digits)
    }

    fn signed(&mut self, number: (bool, u32), digits: u8) -> &mut Self {
        digits::padded(number, digits, |text| self.print_out_of_line(text));
        self
    }

    /// Writes text [wrapped](wrap) to `width` characters, and moves to the start of the next row.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.text(Plane::A, 2, 20).paragraph("The bridge is out. Try the caves.", 20);
    /// # assert_eq!(machine.text(Plane::A, 21).trim(), "Try the caves.");
    /// ```
    pub fn paragraph(&mut self, text: &str, width: u16) -> &mut Self {
        for line in wrap(text, width) {
            self.print_out_of_line(line);
            self.new_line();
        }
        self
    }

    /// What `write!` calls. There is no result to check.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        let _ = fmt::Write::write_fmt(self, arguments);
    }

    #[inline(never)]
    fn print_out_of_line(&mut self, text: &str) {
        self.print(text);
    }

    /// Any text in the built-in font.
    #[cold]
    fn print_slowly(&mut self, text: &str) {
        // Every character but ASCII is the stand-in, so first bytes are all that is needed.
        for &byte in text.as_bytes().iter().filter(|&&byte| byte & 0xC0 != 0x80) {
            if !self.obey(byte.into()) {
                let word = self.style.to_bits() | builtin_font::tile(byte.into());
                self.video.peek().mode.table(self.plane).write_cell_anywhere(self.column, self.row, word);
                self.column = self.column.wrapping_add(1);
            }
        }
    }

    /// Whether `character` is one that moves the pen instead of being drawn.
    fn obey(&mut self, character: char) -> bool {
        if character == '\n' {
            self.new_line();
        }
        matches!(character, '\n' | '\r')
    }

    /// Obeys a text's first character if that moves the pen, and returns what is left.
    #[inline(always)]
    fn obey_first<'t>(&mut self, text: &'t str) -> &'t str {
        match text.as_bytes().first() {
            Some(&byte) if self.obey(byte.into()) => &text[1..],
            _ => text,
        }
    }

    fn new_line(&mut self) {
        let height = self.font.as_ref().map_or(1, |font| font.font.rows);
        (self.column, self.row) = (self.margin, self.row.wrapping_add(height));
    }
}

/// Writes printable ASCII in the built-in font. It gives up, perhaps part of the way, if the text has anything else or
/// crosses the plane's right edge.
#[inline(never)]
fn print_plain(video: &mut Video, plane: Plane, column: u16, row: u16, style: TileCell, text: &str) -> bool {
    let table = video.peek().mode.table(plane);
    if text.len() > usize::from(table.columns_from(column)) || !direct::fit_now(text.len() as u16) {
        return false;
    }
    table.write_at(column, row, || {
        text.bytes().all(|byte| {
            // Control characters come out negative, and so does the first byte of any character outside ASCII.
            let glyph = byte.wrapping_sub(builtin_font::FIRST) as i8;
            if glyph >= 0 {
                hw::write_data(style.to_bits().wrapping_add(glyph as u16));
            }
            glyph >= 0
        })
    })
}

/// Writes a number in the built-in font and returns its length, or else 0 if it would cross the plane's right edge.
#[inline(never)]
fn print_plain_number(table: &Nametable, column: u16, row: u16, style: TileCell, number: u32, digits: u8) -> u16 {
    digits::with_digits(number, digits, |text| {
        let (count, base) = (text.len() as u16, style.to_bits().wrapping_sub(builtin_font::FIRST.into()));
        if count > table.columns_from(column) || !direct::fit_now(count) {
            return 0;
        }
        table.write_at(column, row, || text.bytes().for_each(|digit| hw::write_data(base.wrapping_add(digit.into()))));
        count
    })
}

/// Writes the commonest text, a short one in ASCII whose glyphs are all loaded and one cell wide, and says so.
#[inline(always)]
fn print_ascii(pen: &mut Pen<'_>, text: &str) -> bool {
    let Some(font) = pen.font.as_ref().filter(|font| font.font.columns == 1) else { return false };
    let (table, mut tiles, count) = (pen.video.peek().mode.table(pen.plane), [0; RUN], text.len() as u16);
    if font.look_up_ascii(text, &mut tiles) != text.len() {
        return false;
    }
    let (tiles, mut base) = (&tiles[..count.into()], pen.style.to_bits());
    let is_written = table.try_write_rows(pen.column, pen.row, count, font.font.rows, || {
        tiles.iter().for_each(|tile| hw::write_data(base + tile));
        base += 1;
    });
    if !is_written {
        for down in 0..font.font.rows {
            write_glyph_row(table, (pen.column, pen.row.wrapping_add(down)), tiles, 1, base + down);
        }
    }
    pen.column = pen.column.wrapping_add(count);
    true
}

fn print_with_font(pen: &mut Pen<'_>, text: &str) {
    if !print_ascii(pen, text) {
        print_in_runs(pen, text);
    }
}

#[inline(never)]
fn print_in_runs(pen: &mut Pen<'_>, mut text: &str) {
    let mut tiles = [0; RUN];
    while let (false, Some(font)) = (text.is_empty(), &mut pen.font) {
        let (columns, rows) = (font.font.columns, font.font.rows);
        let count;
        (count, text) = font.lay_out(pen.video, text, (pen.plane, pen.column, pen.row), false, &mut tiles);
        let (table, tiles) = (pen.video.peek().mode.table(pen.plane), &tiles[..count.into()]);
        for down in 0..rows {
            write_glyph_row(
                table,
                (pen.column, pen.row.wrapping_add(down)),
                tiles,
                columns,
                pen.style.to_bits() + down * columns,
            );
        }
        pen.column = pen.column.wrapping_add(count * columns);
        text = pen.obey_first(text);
    }
}

/// Writes one row of the cells of glyphs that are `columns` wide. `base` is added to their first `tiles`.
#[inline(never)]
fn write_glyph_row(table: &Nametable, (column, row): (u16, u16), tiles: &[u16], columns: u16, base: u16) {
    let count = tiles.len() as u16 * columns;
    if count > table.columns_from(column) || !direct::fit_now(count) {
        return write_glyph_row_slowly(table, (column, row), tiles, columns, base);
    }
    table.write_at(column, row, || {
        if columns == 1 {
            tiles.iter().for_each(|tile| hw::write_data(base + tile));
        } else {
            tiles.iter().for_each(|tile| (0..columns).for_each(|right| hw::write_data(base + tile + right)));
        }
    });
}

/// The same across the plane's edge, or between H-interrupts.
#[cold]
#[inline(never)]
fn write_glyph_row_slowly(table: &Nametable, (mut column, row): (u16, u16), tiles: &[u16], columns: u16, base: u16) {
    for word in tiles.iter().flat_map(|tile| (0..columns).map(move |right| base + tile + right)) {
        table.write_cell_anywhere(column, row, word);
        column = column.wrapping_add(1);
    }
}

fn print_queued(pen: &mut Pen<'_>, text: &str) {
    let base = pen.style.to_bits().wrapping_sub(builtin_font::FIRST.into());
    let fill = |words: &mut [u16]| {
        words.iter_mut().zip(text.bytes()).for_each(|(word, byte)| *word = base.wrapping_add(byte.into()));
    };
    if pen.font.is_none()
        && !pen.has_failed
        && text.bytes().all(|byte| byte as i8 >= builtin_font::FIRST as i8)
        && pen.video.try_queue_run(pen.plane, pen.column, pen.row, text.len(), fill)
    {
        pen.column = pen.column.wrapping_add(text.len() as u16);
    } else {
        print_queued_slowly(pen, text);
    }
}

/// Queues each line as rectangles of up to 32 columns, which every plane holds.
#[inline(never)]
fn print_queued_slowly(pen: &mut Pen<'_>, mut text: &str) {
    let (columns, rows) = pen.font.as_ref().map_or((1, 1), |font| (font.font.columns, font.font.rows));
    let mut tiles = [0; RUN];
    let tiles = &mut tiles[..(RUN as u16 / columns).max(1).into()];
    while !text.is_empty() {
        let (column, row, style, mut count) = (pen.column, pen.row, pen.style.to_bits(), 0);
        if let Some(font) = &mut pen.font {
            (count, text) = font.lay_out(pen.video, text, (pen.plane, column, row), true, tiles);
        } else {
            while let (Some((character, rest)), Some(tile)) = (next_on_line(text), tiles.get_mut(usize::from(count))) {
                (*tile, count, text) = (builtin_font::tile(character), count + 1, rest);
            }
        }
        pen.column = column.wrapping_add(count * columns);
        text = pen.obey_first(text);
        let mut fill = |down: u16, words: &mut [u16]| {
            let (tiles, base) = (&tiles[..count.into()], style + down * columns);
            if columns == 1 {
                return words.iter_mut().zip(tiles).for_each(|(word, tile)| *word = base + tile);
            }
            let mut words = words.iter_mut();
            for tile in tiles {
                (0..columns).zip(&mut words).for_each(|(right, word)| *word = base + tile + right);
            }
        };
        pen.has_failed = pen.has_failed
            || pen.video.queue_rectangle(pen.plane, column, row, count * columns, rows, &mut fill).is_err();
        if let Some(font) = &mut pen.font {
            font.note_queued();
        }
    }
}

impl fmt::Write for Pen<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.print_out_of_line(text);
        Ok(())
    }
}
