//! The glyphs of a proportional font, and how they are drawn.
//!
//! Text is drawn into strips: columns 4 pixels wide, with a word for each row. A tile's left half is an even strip and
//! its right half an odd one. The two kinds lie in separate arrays, which DMA with a step of 4 weaves into tiles.
//!
//! The 68000 shifts and masks slowly, so each glyph is stored in each colour, and at each of the four phases: the
//! places in a strip at which it can start. A drawing has these words:
//!
//! 1. The next glyph's phase, times the number of glyphs.
//! 2. If the glyph before has begun its first strip, the pairs of rows there that have ink; otherwise 0.
//! 3. Unless that is 0, where those rows start, in bytes from the strip's end, and then the rows. XOR adds them.
//! 4. How many other strips it has, and then those. They include the background, and are copied.
//!
//! A change of colour has a drawing too, which keeps the phase and has nothing else.

use core::mem::MaybeUninit;

/// The text's colours. Glyph numbers below this stand for a change of colour.
pub const INKS: u16 = 10;
/// Printable ASCII is numbered by its code, and all other glyphs from here.
pub const FIRST_OTHER: u16 = 128;
/// Characters are looked up in pages of this many.
pub const PAGE: usize = 64;

/// A font's tables.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Glyphs<'a> {
    /// For each of the 256 bytes, the advance of the glyph with that number, or 0 if the byte means anything else.
    plain_advances: &'a [u8],
    /// By glyph number.
    advances: &'a [u8],
    /// Where each page's glyph numbers start in `numbers`. The first page there has only the stand-in.
    pages: &'a [u16],
    numbers: &'a [u16],
    /// For each colour, then each phase and then each glyph, the offset in bytes of its drawing.
    starts: &'a [u32],
    /// Where each of the [`INKS`] begins in `starts`.
    inks: &'a [u32],
    drawings: &'a [u16],
    /// The words in a strip: 8, 16, 24 or 32.
    height: u16,
    /// A word of the background.
    background: u16,
    /// Masks a phase. If every advance is even, only even phases are stored, and so on.
    phases: u16,
    /// Every glyph ends in so many blank pixels. Up to this phase, the glyph before has therefore not begun the strip.
    gap: u16,
}

/// Two rows of a strip.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Pair(u32);

/// Room for the two strips of a column of tiles, which a text that is drawn in parts keeps between them.
#[derive(Clone, Copy, Debug)]
pub struct Column([MaybeUninit<Pair>; 32]);

impl Column {
    /// One that holds nothing yet.
    #[inline(always)]
    pub const fn empty() -> Self {
        Self([const { MaybeUninit::uninit() }; 32])
    }
}

/// Some of the glyphs of a line.
#[derive(Debug)]
pub struct Run<'a> {
    /// Glyph numbers and colours.
    pub glyphs: &'a [u16],
    /// The pixel of the first column at which they start.
    pub x: u16,
    /// The colour that they start in.
    pub ink: u16,
    /// Whether the first column starts as the [`Column`] has it, and not blank.
    pub resumes: bool,
    /// Whether the last column is left in the [`Column`].
    pub pauses: bool,
}

/// Repeats a statement for each pair of a strip, which LLVM would leave as a loop.
macro_rules! for_each_pair {
    ($pairs:expr, $index:ident => $work:expr) => {
        for_each_pair!($pairs, $index => $work; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($pairs:expr, $index:ident => $work:expr; $($pair:literal)*) => {{
        $(if $pair < $pairs {
            let $index = $pair;
            $work;
        })*
    }};
}

impl<'a> Glyphs<'a> {
    /// # Safety
    /// The tables are as the fields describe them, and cover every glyph number. No drawing leaves its glyph's advance.
    #[expect(clippy::too_many_arguments, reason = "generated code passes the fields in order")]
    pub const unsafe fn new_unchecked(
        plain_advances: &'a [u8],
        advances: &'a [u8],
        pages: &'a [u16],
        numbers: &'a [u16],
        starts: &'a [u32],
        inks: &'a [u32],
        drawings: &'a [u16],
        [height, background, phases, gap]: [u16; 4],
    ) -> Self {
        Self { plain_advances, advances, pages, numbers, starts, inks, drawings, height, background, phases, gap }
    }

    /// The words in a strip, which is a multiple of 8.
    #[inline(always)]
    pub fn height(&self) -> u16 {
        self.height
    }

    /// The palette entry behind the glyphs.
    #[inline(always)]
    pub fn background(&self) -> u8 {
        self.background as u8 & 15
    }

    /// For each byte of text that is a glyph's number, its advance; otherwise 0.
    #[inline(always)]
    pub fn plain_advances(&self) -> &'a [u8; 256] {
        // SAFETY: by the constructor's promise.
        unsafe { &*self.plain_advances.as_ptr().cast() }
    }

    /// The number of a character's glyph, or of the stand-in.
    #[inline(always)]
    pub fn number(&self, character: char) -> u16 {
        let page = self.pages.get(character as usize / PAGE).copied().unwrap_or(0);
        // SAFETY: by the constructor's promise, every page is whole.
        unsafe { *self.numbers.get_unchecked(usize::from(page + character as u16 % PAGE as u16)) }
    }

    /// How far a glyph moves the pen, in pixels.
    #[inline(always)]
    pub fn advance(&self, glyph: u16) -> u16 {
        self.advances.get(usize::from(glyph)).copied().unwrap_or(0).into()
    }

    /// Draws glyphs on their background, and returns the colour that they end in. `strips` has the even strips and then
    /// as many odd ones.
    ///
    /// # Safety
    /// Each glyph is one of this font's numbers or a colour, as is the ink. The strips are those of the columns from
    /// the one that `x` is in to the one that the advances end in, and are at least one column. A run that resumes
    /// follows one that paused.
    #[inline]
    pub unsafe fn draw(&self, run: &Run<'_>, column: &mut Column, strips: &mut [u16]) -> u16 {
        // SAFETY: by the caller's promise.
        unsafe {
            match self.height {
                8 => self.draw_strips::<4>(run, column, strips),
                16 => self.draw_strips::<8>(run, column, strips),
                24 => self.draw_strips::<12>(run, column, strips),
                _ => self.draw_strips::<16>(run, column, strips),
            }
        }
    }

    #[inline(never)]
    unsafe fn draw_strips<const PAIRS: usize>(&self, run: &Run<'_>, column: &mut Column, strips: &mut [u16]) -> u16 {
        let (kept, even) = (column.0.as_mut_ptr().cast::<Pair>(), strips.as_mut_ptr().cast::<Pair>());
        let (odd, half) = (even.wrapping_byte_add(strips.len()), strips.len());
        let blank = Pair(u32::from(self.background) << 16 | u32::from(self.background));
        // SAFETY: as in `draw`.
        unsafe {
            // Glyphs cover all but the last column, and the first up to `x`.
            let last = [odd.sub(PAIRS), odd.byte_add(half).sub(PAIRS)];
            fill::<PAIRS>(last, blank);
            if run.resumes {
                copy::<PAIRS>(kept, even);
                copy::<PAIRS>(kept.add(PAIRS), odd);
            } else if run.x != 0 {
                fill::<PAIRS>([even, odd], blank);
            }
            let phase = run.x & self.phases;
            let next = match run.x / 4 + u16::from(phase > self.gap) {
                0 => [even, odd],
                1 => [odd, even.add(PAIRS)],
                _ => [even.add(PAIRS), odd.wrapping_add(PAIRS)],
            };
            let ink = self.draw_glyphs::<PAIRS>(run.glyphs, run.ink, phase * self.advances.len() as u16, next);
            if run.pauses {
                copy::<PAIRS>(last[0], kept);
                copy::<PAIRS>(last[1], kept.add(PAIRS));
            }
            ink
        }
    }

    /// `next` has the first two strips that have not been begun.
    #[inline(never)]
    unsafe fn draw_glyphs<const PAIRS: usize>(
        &self,
        glyphs: &[u16],
        mut ink: u16,
        mut phase: u16,
        next: [*mut Pair; 2],
    ) -> u16 {
        let ([mut strip, mut following], drawings) = (next, self.drawings.as_ptr());
        // SAFETY: as in `draw`.
        unsafe {
            let starts_of = |ink: u16| self.starts.as_ptr().add(*self.inks.get_unchecked(usize::from(ink)) as usize);
            let mut starts = starts_of(ink);
            for glyph in glyphs {
                let mut drawing = Reader(drawings.byte_add(*starts.add((glyph + phase).into()) as usize));
                phase = drawing.read();
                if let pairs @ 1.. = drawing.read::<u16>() {
                    let mut to = following.wrapping_byte_offset(drawing.read::<i16>().into());
                    for _ in 0..pairs {
                        (*to).0 ^= drawing.read::<Pair>().0;
                        to = to.add(1);
                    }
                }
                let strips = drawing.read::<u16>();
                // A change of colour has none, so most glyphs need no test for it. Being volatile keeps that test here.
                if strips == 0
                    && let color @ ..INKS = core::ptr::read_volatile(glyph)
                {
                    core::hint::cold_path();
                    (ink, starts) = (color, starts_of(color));
                }
                for _ in 0..strips {
                    for_each_pair!(PAIRS, pair => (*strip.add(pair)).0 = drawing.read::<Pair>().0);
                    (strip, following) = (following, strip.add(PAIRS));
                }
            }
        }
        ink
    }
}

/// The rest of a drawing.
struct Reader(*const u16);

impl Reader {
    #[inline(always)]
    unsafe fn read<T: Copy>(&mut self) -> T {
        let field = self.0.cast::<T>();
        // SAFETY: the caller knows that a `T` comes next.
        unsafe {
            self.0 = field.add(1).cast();
            *field
        }
    }
}

#[inline(always)]
unsafe fn copy<const PAIRS: usize>(from: *const Pair, to: *mut Pair) {
    // SAFETY: the caller passes two strips.
    unsafe { for_each_pair!(PAIRS, pair => (*to.add(pair)).0 = (*from.add(pair)).0) }
}

#[inline(always)]
unsafe fn fill<const PAIRS: usize>(strips: [*mut Pair; 2], blank: Pair) {
    for strip in strips {
        // SAFETY: the caller passes two strips.
        unsafe { for_each_pair!(PAIRS, pair => *strip.add(pair) = blank) }
    }
}
