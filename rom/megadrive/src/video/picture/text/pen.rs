use core::fmt;

use super::{LoadedFont, Number, builtin_font, digits, wrap};
use crate::hw;
use crate::video::chip::{Nametable, Plane, TileCell, direct};
use crate::video::error::Error;
use crate::video::handle::Video;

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
                self.put(0, 0, builtin_font::tile(byte.into()));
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

    fn new_line(&mut self) {
        let height = self.font.as_ref().map_or(1, |font| font.font.rows);
        (self.column, self.row) = (self.margin, self.row.wrapping_add(height));
    }

    fn put(&mut self, right: u16, down: u16, tile: u16) {
        let table = self.video.peek().mode.table(self.plane);
        table.write_cell_anywhere(
            self.column.wrapping_add(right),
            self.row.wrapping_add(down),
            self.style.to_bits() | tile,
        );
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

/// Writes as much printable ASCII as starts the text and fits before the plane's edge, and returns the rest.
fn print_ascii<'t>(pen: &mut Pen<'_>, text: &'t str) -> &'t str {
    let Some(font) = &pen.font else { return text };
    let Some(tiles) = font.ascii_tiles() else { return text };
    let (table, columns) = (pen.video.peek().mode.table(pen.plane), font.font.columns);
    let room = usize::from(table.columns_from(pen.column).checked_div(columns).unwrap_or(0));
    let bytes = &text.as_bytes()[..room.min(text.len())];
    let bytes = &bytes[..bytes.iter().position(|&byte| (byte as i8) < 32).unwrap_or(bytes.len())];
    if !direct::fit_now((bytes.len() as u16 + 4) * columns * font.font.rows * 2) {
        return text;
    }
    let tile = |byte: u8| tiles.get(usize::from(byte.wrapping_sub(32))).copied().unwrap_or(0);
    for down in (0..font.font.rows).filter(|_| !bytes.is_empty()) {
        let base = pen.style.to_bits() + down * columns;
        table.write_at(pen.column, pen.row.wrapping_add(down), || {
            if columns == 1 {
                bytes.iter().for_each(|&byte| hw::write_data(base + tile(byte)));
            } else {
                bytes.iter().for_each(|&byte| (0..columns).for_each(|right| hw::write_data(base + tile(byte) + right)));
            }
        });
    }
    pen.column = pen.column.wrapping_add(bytes.len() as u16 * columns);
    text.get(bytes.len()..).unwrap_or("")
}

fn print_with_font(pen: &mut Pen<'_>, mut text: &str) {
    loop {
        let mut rest = print_ascii(pen, text).chars();
        let Some(character) = rest.next() else { return };
        text = rest.as_str();
        if !pen.obey(character)
            && let Some(font) = &mut pen.font
        {
            let (columns, rows) = (font.font.columns, font.font.rows);
            let mut tile = font.first_tile(pen.video, character, (pen.plane, pen.column, pen.row), false);
            for down in 0..rows {
                for right in 0..columns {
                    pen.put(right, down, tile);
                    tile += 1;
                }
            }
            pen.column = pen.column.wrapping_add(columns);
        }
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
fn print_queued_slowly(pen: &mut Pen<'_>, text: &str) {
    let (columns, rows) = pen.font.as_ref().map_or((1, 1), |font| (font.font.columns, font.font.rows));
    let mut characters = text.chars();
    while !characters.as_str().is_empty() {
        let (mut tiles, mut count, column, row) = ([0; 32], 0, pen.column, pen.row);
        for (tile, character) in tiles.iter_mut().take((32 / columns).max(1).into()).zip(&mut characters) {
            if pen.obey(character) {
                break;
            }
            let first = match &mut pen.font {
                Some(font) => {
                    match font.ascii_tiles().and_then(|tiles| tiles.get((character as usize).wrapping_sub(32))) {
                        Some(&tile) => tile,
                        None => font.first_tile(pen.video, character, (pen.plane, pen.column, row), true),
                    }
                }
                None => builtin_font::tile(character),
            };
            (*tile, count, pen.column) = (pen.style.to_bits() | first, count + 1, pen.column.wrapping_add(columns));
        }
        let mut fill = |down: u16, words: &mut [u16]| {
            let (mut words, above) = (words.iter_mut(), down * columns);
            for &tile in &tiles[..count.into()] {
                (above..above + columns).zip(&mut words).for_each(|(offset, word)| *word = tile + offset);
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
