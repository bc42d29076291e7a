//! The tables of a proportional font. `mega_formats::glyphs` describes them.

use std::collections::{BTreeMap, HashMap};

use mega_formats::Tile;
use mega_formats::glyphs::{Column, FIRST_OTHER, Glyphs, INKS, PAGE, Run};

use crate::error::Result;
use crate::import::FontForm;
use crate::limits;
use crate::manifest::FontSpec;

/// Starts a change of colour in text.
const MARKUP: u8 = b'^';

pub struct PackedProportional {
    pub form: FontForm,
    pub line_gap: usize,
    /// How many colours it has beside the main one.
    pub colors: usize,
    pub plain_advances: Vec<u8>,
    pub advances: Vec<u8>,
    pub pages: Vec<u16>,
    pub numbers: Vec<u16>,
    pub starts: Vec<u32>,
    pub inks: Vec<u32>,
    pub drawings: Vec<u16>,
    layout: Layout,
}

/// What all drawings of a font have in common.
#[derive(Clone, Copy)]
struct Layout {
    glyph_count: usize,
    height: usize,
    /// A palette entry.
    background: u8,
    /// Every advance is a multiple of this, which is 1, 2 or 4.
    step: usize,
    /// The blank pixels, up to 3, in which every glyph ends.
    gap: usize,
}

/// A glyph as palette entries.
struct Glyph<'a> {
    tiles: &'a [Tile],
    columns: usize,
    advance: usize,
}

impl Glyph<'_> {
    fn entry(&self, x: usize, y: usize) -> u8 {
        if x < self.advance { self.tiles[y / 8 * self.columns + x / 8].pixel(x % 8, y % 8) } else { 0 }
    }

    /// `recolor` gives what to show for an opaque entry.
    fn drawing(&self, layout: Layout, phase: usize, recolor: impl Fn(u8) -> u8) -> Vec<u16> {
        let (end, merges) = (phase + self.advance, usize::from(phase > layout.gap));
        let strips = end / 4 + usize::from(end % 4 > layout.gap);
        let nibble = |x: usize, y| {
            let entry = Some(x.checked_sub(phase).map_or(0, |x| self.entry(x, y))).filter(|&entry| entry != 0);
            entry.map_or(layout.background, &recolor) ^ if x / 4 < merges { layout.background } else { 0 }
        };
        let word = |strip: usize, y| (0..4).fold(0, |word, x| word << 4 | u16::from(nibble(strip * 4 + x, y)));
        let has_ink = |&y: &usize| merges != 0 && word(0, y) != 0;
        let mut words = vec![(end % 4 * layout.glyph_count) as u16];
        if let Some((first, last)) = (0..layout.height).find(has_ink).zip((0..layout.height).rfind(has_ink)) {
            let pairs = (last + 1 - first).div_ceil(2);
            let top = first.min(layout.height - 2 * pairs);
            words.extend([pairs as u16, (2 * (layout.height - top) as u16).wrapping_neg()]);
            words.extend((top..top + 2 * pairs).map(|y| word(0, y)));
        } else {
            words.push(0);
        }
        words.push((strips - merges) as u16);
        words.extend((merges..strips).flat_map(|strip| (0..layout.height).map(move |y| word(strip, y))));
        words
    }
}

/// Stores each distinct drawing once, and gives the start of each glyph's in each of the `colors` and at each phase.
fn drawings(glyphs: &[Option<Glyph>], layout: Layout, colors: &[u8]) -> Result<(Vec<u16>, Vec<u32>)> {
    let (mut words, mut starts, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (&color, phase) in colors.iter().flat_map(|color| (0..4).map(move |phase| (color, phase))) {
        for (number, glyph) in glyphs.iter().enumerate() {
            let glyph = glyph.as_ref().filter(|_| phase % layout.step == 0);
            let drawing =
                glyph.map(|it| it.drawing(layout, phase, |entry| if entry == colors[0] { color } else { entry }));
            let drawing = if number < usize::from(INKS) {
                Some(vec![(phase * layout.glyph_count) as u16, 0, 0])
            } else {
                drawing
            };
            starts.push(*known.entry(drawing.unwrap_or_default()).or_insert_with_key(|drawing| {
                words.extend(drawing);
                2 * (words.len() - drawing.len()) as u32
            }));
        }
        limits::check("bytes of glyphs", words.len() * 2, limits::PROPORTIONAL_BYTES)
            .map_err(|error| error.fix("list only the `characters` that the game needs, or use fewer `colors`"))?;
    }
    Ok((words, starts))
}

impl PackedProportional {
    /// The last of `tiles` has the background and the colours.
    pub(super) fn new(form: FontForm, advances: &[u8], tiles: &[Tile], spec: &FontSpec) -> Result<Self> {
        let (swatches, tiles) = tiles.split_last().expect("the import adds it");
        let swatch = |index: usize| swatches.pixel(index % 8, index / 8);

        let (mut glyphs, mut characters) = (Vec::from_iter((0..FIRST_OTHER).map(|_| None)), BTreeMap::new());
        let mut stand_in = 0;
        for (character, index) in form.glyphs() {
            let ([columns, rows], advance) = (form.cells, advances[usize::from(index)].into());
            let tiles = &tiles[usize::from(index) * columns * rows..][..columns * rows];
            let number = if matches!(character, ' '..='~') { character as usize } else { glyphs.len() };
            glyphs.resize_with(glyphs.len().max(number + 1), || None);
            glyphs[number] = Some(Glyph { tiles, columns, advance });
            characters.insert(character as usize, number as u16);
            stand_in = if index == form.stand_in { number as u16 } else { stand_in };
        }
        let (pages, numbers) = pages(&characters, stand_in)?;
        let advances = Vec::from_iter(glyphs.iter().map(|glyph| glyph.as_ref().map_or(0, |it| it.advance as u8)));
        let plain = |byte: u8| if byte.is_ascii() && byte != MARKUP { advances[usize::from(byte)] } else { 0 };

        let height = form.cells[1] * 8;
        let gap_of = |glyph: &Glyph| {
            let is_blank = |x: &usize| (0..height).all(|y| glyph.entry(*x, y) == 0);
            (0..glyph.advance).rev().take_while(is_blank).count()
        };
        let is_step = |step: &u8| advances.iter().all(|advance| advance % step == 0);
        let layout = Layout {
            glyph_count: glyphs.len(),
            height,
            background: swatch(0),
            step: [4, 2].into_iter().find(is_step).unwrap_or(1).into(),
            gap: glyphs.iter().flatten().map(gap_of).fold(3, usize::min),
        };
        let colors = Vec::from_iter((0..=spec.colors.len()).map(|ink| swatch(1 + ink)));
        let (drawings, starts) = drawings(&glyphs, layout, &colors)?;
        let ink = |ink: usize| if ink < colors.len() { (ink * 4 * glyphs.len()) as u32 } else { 0 };

        Ok(PackedProportional {
            line_gap: spec.line_gap.map_or(0, |rows| rows.0),
            colors: spec.colors.len(),
            plain_advances: (0..=u8::MAX).map(plain).collect(),
            inks: (0..INKS.into()).map(ink).collect(),
            form,
            advances,
            pages,
            numbers,
            starts,
            drawings,
            layout,
        })
    }

    /// The last fields of `Glyphs`.
    pub fn facts(&self) -> [u16; 4] {
        let Layout { height, background, step, gap, .. } = self.layout;
        [height as u16, u16::from(background) * 0x1111, 4 - step as u16, gap as u16]
    }

    pub fn height(&self) -> usize {
        self.layout.height
    }

    pub fn glyph_count(&self) -> usize {
        self.form.glyphs().count()
    }

    /// The bytes of ROM beside the drawings.
    pub fn table_bytes(&self) -> usize {
        let (words, starts) = (self.pages.len() + self.numbers.len(), self.starts.len() + self.inks.len());
        self.plain_advances.len() + self.advances.len() + 2 * words + 4 * starts
    }

    /// A character as the console draws it: the palette entry at each x and y of its place in the preview.
    pub fn draw(&self, character: char) -> impl Fn(usize, usize) -> u8 {
        let Self { plain_advances, advances, pages, numbers, starts, inks, drawings, .. } = self;
        // SAFETY: `new` made the tables so.
        let glyphs = unsafe {
            Glyphs::new_unchecked(plain_advances, advances, pages, numbers, starts, inks, drawings, self.facts())
        };
        let number = glyphs.number(character);
        let (height, columns) = (self.height(), usize::from(glyphs.advance(number).div_ceil(8)));
        let mut strips = vec![0; 2 * columns * height];
        let run = Run { glyphs: &[number], x: 0, ink: 0, resumes: false, pauses: false };
        // SAFETY: the strips are those of the glyph's columns.
        unsafe { glyphs.draw(&run, &mut Column::empty(), &mut strips) };
        move |x, y| match x / 8 {
            column if column < columns => {
                (strips[(x / 4 % 2 * columns + column) * height + y] >> (12 - x % 4 * 4)) as u8 & 15
            }
            _ => glyphs.background(),
        }
    }
}

fn pages(characters: &BTreeMap<usize, u16>, stand_in: u16) -> Result<(Vec<u16>, Vec<u16>)> {
    let (mut pages, mut numbers) = (Vec::new(), vec![stand_in; PAGE]);
    for (&code, &number) in characters {
        if pages.len() <= code / PAGE {
            limits::check("blocks of 64 characters", numbers.len() / PAGE, usize::from(u16::MAX) / PAGE)?;
            pages.resize(code / PAGE, 0);
            pages.push(numbers.len() as u16);
            numbers.extend([stand_in; PAGE]);
        }
        numbers[usize::from(pages[code / PAGE]) + code % PAGE] = number;
    }
    Ok((pages, numbers))
}
