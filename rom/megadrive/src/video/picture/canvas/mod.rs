//! A picture in work RAM that a game draws on pixel by pixel.
//!
//! It is kept as VRAM holds it, in columns of tiles. So any run of a column's pixel rows is one transfer, and only the
//! runs that have been drawn on need to be cleared or sent.

mod blit;
mod line;
mod polygon;
mod rows;
mod view;

pub use view::CanvasView;

use crate::math::{Point, Rect};
use rows::Rows;

/// Eight pixels of a row, in the order of VRAM's bytes whatever the host's own.
type Octet = u32;

/// For each place in an [`Octet`], its pixels from there rightwards, and those after it.
const FROM: [Octet; 8] = masks(u32::MAX);
const AFTER: [Octet; 8] = masks(u32::MAX >> 4);
/// The one pixel there.
const ONLY: [Octet; 8] = masks(0xF000_0000);

const fn masks(first: u32) -> [Octet; 8] {
    let (mut masks, mut place) = ([0; 8], 0);
    while place < 8 {
        masks[place] = (first >> (4 * place)).to_be();
        place += 1;
    }
    masks
}

/// Where a row has one of its pixels.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Place {
    mask: Octet,
    /// The bytes from the row's octet in the middle column to that one, which the 68000 adds as a signed word.
    offset: i16,
    column: u16,
}

#[inline(always)]
fn octet_of(entry: u8) -> Octet {
    let half = u16::from(entry & 15) * 0x1111;
    u32::from(half) << 16 | u32::from(half)
}

#[inline(always)]
fn paint(octet: &mut Octet, mask: Octet, color: Octet) {
    *octet ^= (*octet ^ color) & mask;
}

/// A bitmap of `COLUMNS` by `ROWS` cells of 8x8 pixels, for lines, polygons and whatever else is not made of tiles.
/// Each pixel is an entry of one palette line, from 0 to 15. A [`CanvasView`] puts it on screen.
///
/// It takes 32 bytes of work RAM for each cell, so make it with [`in_place!`](crate::in_place).
///
/// ```
/// use megadrive::math::Point;
/// use megadrive::video::{Canvas, Plane};
///
/// # let (mut console, _) = megadrive::testing::console();
/// # let video = &mut console.video;
/// let canvas = megadrive::in_place!(Canvas<32, 20> = Canvas::new());
/// let mut view = video.show_canvas(canvas, Plane::A, 4, 4, 0)?;
/// for x in 0..256 {
///     canvas.clear(0);
///     canvas.line(Point::new(128, 159), Point::new(x, 0), 15);
///     view.present(video, canvas);
///     video.commit();
/// }
/// # Ok::<(), megadrive::video::Error>(())
/// ```
#[doc(alias("BMP_init", "bitmap", "framebuffer"))]
pub struct Canvas<const COLUMNS: usize, const ROWS: usize> {
    /// For each column, what has been drawn on since the last clearing or presenting.
    drawn: [Rows; COLUMNS],
    /// With `drawn`, what may differ from the background.
    inked: [Rows; COLUMNS],
    /// With `drawn`, what may differ from the picture last presented.
    erased: [Rows; COLUMNS],
    background: Octet,
    /// How far the clipping box is from the left, top, right and bottom. So a new canvas is all zeros, and takes no ROM.
    margins: [i16; 4],
    /// Where a polygon's two sides cross each row.
    sides: [[[i16; 8]; ROWS]; 2],
    pixels: [[[Octet; 8]; ROWS]; COLUMNS],
}

/// The pixels from `left` and `top` up to, but not including, `right` and `bottom`.
#[derive(Clone, Copy)]
struct Area {
    left: i16,
    top: i16,
    right: i16,
    bottom: i16,
}

impl Area {
    fn holds(self, x: i16, y: i16) -> bool {
        x >= self.left && x < self.right && y >= self.top && y < self.bottom
    }

    /// What it has in common with `clip`, if anything.
    #[inline(always)]
    fn within(self, clip: Self) -> Option<Self> {
        let (left, top) = (self.left.max(clip.left), self.top.max(clip.top));
        let (right, bottom) = (self.right.min(clip.right), self.bottom.min(clip.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }
}

impl From<Rect<i16>> for Area {
    #[inline(always)]
    fn from(rect: Rect<i16>) -> Self {
        Self { left: rect.left(), top: rect.top(), right: rect.right(), bottom: rect.bottom() }
    }
}

impl<const COLUMNS: usize, const ROWS: usize> Canvas<COLUMNS, ROWS> {
    /// Its width in pixels.
    pub const WIDTH: i16 = COLUMNS as i16 * 8;
    /// Its height in pixels.
    pub const HEIGHT: i16 = ROWS as i16 * 8;
    /// The octets from one to that on its right.
    const STRIDE: usize = ROWS * 8;
    const MIDDLE: usize = COLUMNS / 2;
    /// For each `x`. The 68000 multiplies and shifts slowly.
    const PLACES: &[Place; 320] = &Self::places(FROM);
    /// The same, with masks of the pixels that are right of `x`.
    const ENDS: &[Place; 320] = &Self::places(AFTER);

    const fn places(masks: [Octet; 8]) -> [Place; 320] {
        let (mut places, mut x) = ([Place { mask: 0, offset: 0, column: 0 }; 320], 0);
        while x < COLUMNS * 8 {
            let offset = (x as i16 / 8 - Self::MIDDLE as i16) * Self::STRIDE as i16 * 4;
            places[x] = Place { mask: masks[x % 8], offset, column: x as u16 / 8 };
            x += 1;
        }
        places
    }

    /// A canvas of entry 0, which is transparent.
    pub const fn new() -> Self {
        const { assert!(matches!((COLUMNS, ROWS), (1..=40, 1..=30)), "a canvas has 1 to 40 columns and 1 to 30 rows") };
        Self {
            drawn: [Rows::NONE; COLUMNS],
            inked: [Rows::NONE; COLUMNS],
            erased: [Rows::NONE; COLUMNS],
            background: 0,
            margins: [0; 4],
            sides: [[[0; 8]; ROWS]; 2],
            pixels: [[[0; 8]; ROWS]; COLUMNS],
        }
    }

    /// Sets every pixel, whatever the clipping box. If `entry` is the same as last time, it costs only as much as
    /// what has been drawn since.
    ///
    /// ```
    /// # use megadrive::{math::Point, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.clear(3);
    /// assert_eq!(canvas.pixel(Point::new(31, 31)), Some(3));
    /// ```
    #[doc(alias = "BMP_clear")]
    #[inline(never)]
    pub fn clear(&mut self, entry: u8) {
        let color = octet_of(entry);
        if core::mem::replace(&mut self.background, color) != color {
            self.inked.fill(Rows::new(0, Self::HEIGHT));
        }
        for column in 0..COLUMNS {
            if !(self.drawn[column].is_empty() && self.inked[column].is_empty()) {
                let inked = self.drawn[column].take().union(self.inked[column].take());
                self.erased[column] = self.erased[column].union(inked);
                // Whole tiles make a loop of eight stores, and the rest of each is the background already.
                self.pixels[column][inked.tiles()].iter_mut().for_each(|tile| *tile = [color; 8]);
            }
        }
    }

    /// Keeps all later drawing inside a box, or with `None` inside the canvas.
    ///
    /// ```
    /// # use megadrive::{math::{Point, Rect}, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.set_clip(Some(Rect::new(8, 8, 16, 16)));
    /// canvas.line(Point::new(0, 0), Point::new(31, 31), 1);
    /// assert_eq!([7, 8].map(|at| canvas.pixel(Point::new(at, at))), [Some(0), Some(1)]);
    /// ```
    #[doc(alias("BMP_clipLine"))]
    pub fn set_clip(&mut self, clip: Option<Rect<i16>>) {
        self.margins = [0; 4];
        if let Some(clip) = clip {
            self.margins = match Area::from(clip).within(self.clip()) {
                Some(area) => [area.left, area.top, Self::WIDTH - area.right, Self::HEIGHT - area.bottom],
                None => [0, 0, Self::WIDTH, Self::HEIGHT],
            };
        }
    }

    /// It always lies within the canvas, which the unchecked drawing relies on.
    #[inline(always)]
    fn clip(&self) -> Area {
        let [left, top, right, bottom] = self.margins;
        Area { left, top, right: Self::WIDTH - right, bottom: Self::HEIGHT - bottom }
    }

    /// A pixel's entry, or `None` outside the canvas.
    #[doc(alias = "BMP_getPixel")]
    pub fn pixel(&self, Point { x, y }: Point) -> Option<u8> {
        let octet = self.pixels.get(usize::try_from(x).ok()? / 8)?.as_flattened().get(usize::try_from(y).ok()?)?;
        Some((u32::from_be(*octet) >> (28 - 4 * (x & 7))) as u8 & 15)
    }

    /// Sets one pixel.
    ///
    /// ```
    /// # use megadrive::{math::Point, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.set_pixel(Point::new(5, 20), 9);
    /// assert_eq!(canvas.pixel(Point::new(5, 20)), Some(9));
    /// ```
    #[doc(alias = "BMP_setPixel")]
    #[inline]
    pub fn set_pixel(&mut self, Point { x, y }: Point, entry: u8) {
        if self.clip().holds(x, y) {
            let (column, place) = (usize::from(x as u16 / 8), usize::from(x as u16 % 8));
            self.drawn[column] = self.drawn[column].union(Rows::new(y, y + 1));
            let octet = &mut self.pixels[column].as_flattened_mut()[usize::from(y as u16)];
            paint(octet, ONLY[place], octet_of(entry));
        }
    }

    /// Sets the pixels of a box, up to but not including its right and bottom edges.
    ///
    /// ```
    /// # use megadrive::{math::{Point, Rect}, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.fill_rect(Rect::new(2, 2, 10, 3), 4);
    /// assert_eq!([11, 12].map(|x| canvas.pixel(Point::new(x, 4))), [Some(4), Some(0)]);
    /// ```
    pub fn fill_rect(&mut self, rect: Rect<i16>, entry: u8) {
        let Some(area) = Area::from(rect).within(self.clip()) else { return };
        self.mark(area);
        let color = octet_of(entry);
        for column in area.left / 8..=(area.right - 1) / 8 {
            let mask = Self::mask_in(column, area);
            let octets = &mut self.pixels[column as usize].as_flattened_mut()[area.top as usize..area.bottom as usize];
            if mask == !0 {
                octets.iter_mut().for_each(|octet| *octet = color);
            } else {
                octets.iter_mut().for_each(|octet| paint(octet, mask, color));
            }
        }
    }

    /// The pixels of a column that lie in an area, which must touch it.
    #[inline(always)]
    fn mask_in(column: i16, area: Area) -> Octet {
        FROM[(area.left - column * 8).max(0) as usize & 7] & !AFTER[(area.right - 1 - column * 8).min(7) as usize & 7]
    }

    /// Notes drawing in an area, which lies within the canvas.
    #[inline(always)]
    fn mark(&mut self, area: Area) {
        let rows = Rows::new(area.top, area.bottom);
        let columns = usize::from(area.left as u16 / 8)..usize::from((area.right as u16).div_ceil(8));
        self.drawn[columns].iter_mut().for_each(|drawn| drawn.include(rows));
    }

    /// A row's octet in the middle column, from which a [`Place`] counts.
    #[inline(always)]
    fn middle_of(&mut self, y: i16) -> *mut Octet {
        let first = self.pixels.as_mut_ptr().cast::<Octet>();
        first.wrapping_add(Self::MIDDLE * Self::STRIDE).wrapping_byte_offset((y * 4).into())
    }

    /// The rows of a column that may have changed since the last call.
    #[inline(always)]
    fn take_changes(&mut self, column: usize) -> Rows {
        let mut drawn = self.drawn[column].take();
        if drawn.is_empty() {
            return self.erased[column].take();
        }
        // Shapes mark their bounding boxes. Where nothing was before, rows that are still the background have not changed.
        if self.inked[column].is_empty() {
            drawn = drawn.trimmed(&self.pixels[column], self.background);
        }
        self.inked[column].include(drawn);
        drawn.union(self.erased[column].take())
    }
}

impl<const COLUMNS: usize, const ROWS: usize> Default for Canvas<COLUMNS, ROWS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const COLUMNS: usize, const ROWS: usize> core::fmt::Debug for Canvas<COLUMNS, ROWS> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Canvas").field("width", &Self::WIDTH).field("height", &Self::HEIGHT).finish_non_exhaustive()
    }
}
