//! From figures to hardware sprites. Each figure caches what its frame comes to, so most take only a few additions.

use megadrive_engine::__private::{Canvas, DrawCache, Figure, Figures, Lens, Picture, STREAMED_SHEETS};
use megadrive_math::__private::Edges;

use super::sprite_cache::SpriteCache;
use crate::formats::metasprite::ORIGIN;
use crate::formats::{Animation, FrameData, SpriteSheet};
use crate::math::{Point, Rect};
use crate::video::{Error, Frame, TileCell};

/// What a painter sometimes needs to ask about the world.
pub trait Scenery {
    /// Whether the map is drawn over a figure that fills a part of the screen.
    fn is_covered(&self, figure: &Figure, area: Rect) -> bool;
    /// Hands over every figure, with its place on screen.
    fn for_each_figure(&self, visit: &mut dyn FnMut(&Figure, Point));
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> Scenery
    for Picture<'_, D, ENTITIES, PARTICLES, EDITS>
{
    fn is_covered(&self, figure: &Figure, area: Rect) -> bool {
        self.is_covered(figure, area)
    }

    fn for_each_figure(&self, visit: &mut dyn FnMut(&Figure, Point)) {
        self.all_figures(&mut |figure| visit(figure, place(&self.lens, figure)));
    }
}

#[inline(never)]
fn place(lens: &Lens, figure: &Figure) -> Point {
    lens.place(figure)
}

/// Draws the figures of one frame.
pub struct Painter<'a, 'f> {
    pub frame: &'a mut Frame<'f>,
    pub cache: &'a mut SpriteCache,
    pub lens: Lens,
    /// Sprites of the storeys below the first never have priority, and those from the second up are never covered.
    cover_range: [u16; 2],
    /// Where a sprite is clear of the window, if there is one. A sprite with priority would be drawn over the window.
    clear_of_window: Option<Edges>,
    scenery: &'a dyn Scenery,
    pub result: Result<(), Error>,
}

impl Canvas for Painter<'_, '_> {
    #[inline(never)]
    fn draw(&mut self, mut figures: Figures<'_>) {
        while !figures.is_empty() {
            if self.frame.room_left() == 0 {
                core::hint::cold_path();
                sit_out(self.frame, &mut figures, &self.lens);
                // The next has its turn, so room is made for it.
                if let Some(figure) = figures.next_if(|figure| figure.cache.size.get() != DrawCache::STALE) {
                    self.draw_special(figure);
                }
            } else {
                match self.lens.moment() {
                    Lens::NOW => draw_plain::<{ Lens::NOW }>(self.frame, &mut figures, &self.lens),
                    Lens::BEFORE => draw_plain::<{ Lens::BEFORE }>(self.frame, &mut figures, &self.lens),
                    _ => draw_plain::<{ Lens::BETWEEN }>(self.frame, &mut figures, &self.lens),
                }
            }
            self.draw_specials(&mut figures);
        }
    }
}

/// A lens whose places, plus a cached offset, are those of a batch.
#[inline(always)]
fn for_batch(mut lens: Lens) -> Lens {
    lens.corner = lens.corner.wrapping_add(Point::new(ORIGIN, ORIGIN) - Frame::BATCH_CORNER);
    lens
}

/// Draws figures for as long as each is one hardware sprite and there is sure to be room.
#[inline(always)]
fn draw_plain<const MOMENT: u8>(frame: &mut Frame<'_>, figures: &mut Figures<'_>, lens: &Lens) {
    let (room, context) = (frame.room_left(), (for_batch(*lens), frame.screen()));
    let batch = figures.take_while_at_most(room, frame.batch(), context, |batch, (lens, screen), figure| {
        let corner = || offset(&figure.cache).wrapping_add(lens.place_at::<MOMENT>(figure));
        let size = figure.cache.size.get();
        if size & DrawCache::SPECIAL != 0 {
            core::hint::cold_path();
            return size == DrawCache::INVISIBLE || size < DrawCache::METASPRITE && !screen.may_show(corner());
        }
        let at = corner();
        if screen.may_show(at) {
            // SAFETY: no more come here than there was room for.
            unsafe { batch.draw_from(&figure.cache.cell, size, at) };
        }
        true
    });
    // SAFETY: it is this frame's batch, and nothing else has been drawn.
    unsafe { frame.end_batch(batch) };
}

/// Passes over the figures that are not to be shown in this frame, now that the room has run out.
#[inline(never)]
fn sit_out(frame: &Frame<'_>, figures: &mut Figures<'_>, lens: &Lens) {
    figures.take_while_at_most(u16::MAX, (), (for_batch(*lens), frame.screen()), |(), (lens, screen), figure| {
        // Whether it is in view at all is judged by where it is now, since it is not drawn.
        let corner = || lens.place_at::<{ Lens::NOW }>(figure).wrapping_add(offset(&figure.cache));
        figure.cache.size.get() & DrawCache::SPECIAL == 0 && (!screen.may_show(corner()) || Frame::sit_out())
    });
}

/// From a figure's position to its sprite, in the VDP's terms.
#[inline(always)]
pub fn offset(cache: &DrawCache) -> Point {
    Point::new(cache.x.get(), cache.y.get())
}

impl<'a, 'f> Painter<'a, 'f> {
    #[inline(always)]
    pub fn new(frame: &'a mut Frame<'f>, cache: &'a mut SpriteCache, lens: Lens, scenery: &'a dyn Scenery) -> Self {
        Self { frame, cache, lens, cover_range: [u16::MAX; 2], clear_of_window: None, scenery, result: Ok(()) }
    }

    /// Lets upper storeys have priority, in the part of the screen that a window leaves open.
    #[inline(always)]
    pub fn allow_priority(&mut self, cover_range: [u16; 2], open: Option<Rect>) {
        let (width, height) = self.frame.resolution();
        self.cover_range = cover_range;
        // A sprite may reach off the screen wherever the open part does.
        self.clear_of_window = open.as_ref().map(Edges::of).map(|Edges { left, top, right, bottom }| Edges {
            left: if left <= 0 { i16::MIN } else { left },
            top: if top <= 0 { i16::MIN } else { top },
            right: if right >= width { i16::MAX } else { right },
            bottom: if bottom >= height { i16::MAX } else { bottom },
        });
    }

    /// Draws figures until the next is one that the quick loop can take.
    #[inline(always)]
    fn draw_specials(&mut self, figures: &mut Figures<'_>) {
        while let Some(figure) = figures.clone().next() {
            if figure.cache.size.get() == DrawCache::STALE {
                self.resolve_all(figures.clone());
            }
            if figure.cache.size.get() & DrawCache::SPECIAL == 0 {
                break;
            }
            figures.next();
            self.draw_special(figure);
        }
    }

    /// Resolves the stale figures that come next. They are often several of one sheet, as the sparks of an explosion are.
    #[inline(never)]
    fn resolve_all(&self, figures: Figures<'_>) {
        let mut last = None;
        for figure in figures {
            if figure.cache.size.get() != DrawCache::STALE {
                break;
            }
            if !last.is_some_and(|last| figure.take_after(last)) && !self.resolve(figure) {
                break;
            }
            last = Some(figure);
        }
    }

    /// Draws any figure that has been [resolved](Self::resolve), as far as it can be.
    #[inline(never)]
    pub fn draw_special(&mut self, figure: &Figure) {
        match figure.cache.size.get() {
            DrawCache::INVISIBLE => {}
            DrawCache::STALE | DrawCache::UNLOADED if !self.load_and_resolve(figure) => {}
            _ => self.draw_resolved(figure),
        }
    }

    /// Fills a figure's cache, and says whether it could: not if its sheet is streamed or is not loaded.
    #[inline(never)]
    pub fn resolve(&self, figure: &Figure) -> bool {
        let cache = &figure.cache;
        let Some((animation, shown)) = visible(figure) else {
            cache.size.set(DrawCache::INVISIBLE);
            return true;
        };
        let Some(first_tile) = self.cache.first_tile(animation.sheet) else {
            // With its place, the quick loop can pass over it for as long as it is off screen.
            let shortcut = &cache.metasprite(shown).shortcut;
            if shortcut.single_lines != 0 {
                cache.set_offset(shortcut);
                cache.size.set(DrawCache::UNLOADED);
            }
            return false;
        };
        let storey = u16::from(figure.storey());
        let has_priority = storey >= self.cover_range[0];
        cache.base.set(TileCell::from_bits(first_tile).with_priority(has_priority).to_bits());
        cache.fill(shown);
        if has_priority && (storey < self.cover_range[1] || self.clear_of_window.is_some()) {
            // Whether it keeps its priority depends on where it is.
            cache.size.set(cache.size.get() | DrawCache::SPECIAL);
        }
        true
    }

    #[inline(always)]
    fn draw_resolved(&mut self, figure: &Figure) {
        let (cache, at) = (&figure.cache, self.lens.place(figure));
        let (mut cell, size) = (TileCell::from_bits(cache.cell.get()), cache.size.get());
        if cell.priority() && !self.has_priority(figure, at) {
            cell = cell.with_priority(false);
        }
        if size != DrawCache::METASPRITE {
            let Point { x, y } = at.wrapping_add(offset(cache) - Point::new(ORIGIN, ORIGIN));
            self.frame.draw_piece(cell.to_bits(), size & !DrawCache::SPECIAL, x, y);
        } else if let Some((_, step)) = figure.shown() {
            self.frame.draw_metasprite(cache.metasprite(step.data), cell, line(figure), at.x, at.y);
        }
    }

    /// Whether a figure has priority at a place on screen.
    #[inline(never)]
    fn has_priority(&self, figure: &Figure, at: Point) -> bool {
        let storey = u16::from(figure.storey());
        let Some(animation) = figure.animation().filter(|_| storey >= self.cover_range[0]) else { return false };
        let area = area(figure, animation.sheet, at);
        self.clear_of_window.is_none_or(|clear| clear.holds(&Edges::of(&area)))
            && (storey >= self.cover_range[1] || !self.scenery.is_covered(figure, area))
    }

    /// Finds or loads the sheet of a figure that is in view, and says whether that has filled the figure's cache. A
    /// streamed sheet fills none, and is drawn at once.
    #[inline(never)]
    fn load_and_resolve(&mut self, figure: &Figure) -> bool {
        let (at, screen, scenery) = (place(&self.lens, figure), self.frame.resolution(), self.scenery);
        let Some((animation, step)) = figure.shown().filter(|_| is_in_view(figure, at, screen)) else { return false };
        let is_streamed = animation.sheet.streamed && STREAMED_SHEETS.has_arisen();
        let has_priority = is_streamed && self.has_priority(figure, at);
        let sheets_in_view = |keep: &mut dyn FnMut(&'static SpriteSheet)| {
            scenery.for_each_figure(&mut |figure, at| {
                figure.animation().filter(|_| is_in_view(figure, at, screen)).inspect(|it| keep(it.sheet));
            });
        };
        match self.cache.find(self.frame, figure, animation.sheet, &sheets_in_view) {
            Ok(Some(sprite)) if is_streamed => {
                let style = TileCell::from_bits(figure.cell_bits());
                sprite.set_frame(step.frame);
                sprite.set_flip(style.flip().0, style.flip().1);
                sprite.set_priority(has_priority);
                sprite.set_palette(line(figure));
                self.frame.draw(sprite, at.x, at.y);
            }
            Ok(Some(_)) => return self.resolve(figure),
            Ok(None) => {}
            Err(error) => self.result = Err(error),
        }
        false
    }
}

#[inline(always)]
fn visible(figure: &Figure) -> Option<(&'static Animation, &'static FrameData)> {
    let (animation, step) = figure.shown().filter(|_| figure.style() & (Figure::HIDDEN | Figure::GONE) == 0)?;
    Some((animation, step.data))
}

/// The palette line that replaces the sheet's own.
#[inline(always)]
fn line(figure: &Figure) -> Option<u8> {
    (figure.style() & Figure::RECOLORED != 0).then(|| TileCell::from_bits(figure.cell_bits()).palette())
}

/// The box of a figure's frame, when the figure is at a place.
#[inline(always)]
fn area(figure: &Figure, sheet: &SpriteSheet, at: Point) -> Rect {
    let corner = figure.corner(at);
    Rect::new(corner.x, corner.y, sheet.width as i16, sheet.height as i16)
}

/// Whether any of the box around a figure's sprites is on a screen of that size.
#[inline(never)]
fn is_in_view(figure: &Figure, at: Point, (width, height): (i16, i16)) -> bool {
    visible(figure).is_some_and(|(_, frame)| {
        let shown = figure.cache.metasprite(frame);
        (at.x.wrapping_add(shown.right) as u16) < width as u16 + shown.extent_x
            && (at.y.wrapping_add(shown.bottom) as u16) < height as u16 + shown.extent_y
    })
}
