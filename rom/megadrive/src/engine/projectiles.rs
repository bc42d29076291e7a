//! Drawing a pool of projectiles.

use megadrive_engine::__private::{DrawCache, Figure, Lens, Picture, Spot, Volley};

use super::painter::{Painter, offset};
use super::{Clock, Projectiles, Stage, World};
use crate::formats::metasprite::ORIGIN;
use crate::math::Point;
use crate::video::{Error, Frame};

impl<const CELLS: usize> Stage<CELLS> {
    /// Draws a pool of projectiles, behind all that has been drawn so far. Call it after [`Self::draw`].
    ///
    /// They get the hardware sprites that are left. If there are more projectiles than that, they take turns from frame
    /// to frame, so the entities themselves never flicker.
    ///
    /// ```
    /// # use megadrive::{engine::*, video::Frame};
    /// # fn example(mut frame: Frame<'_>, stage: &mut Stage, world: &World, bullets: &Projectiles<200>, clock: &Clock)
    /// # -> Result<(), megadrive::video::Error> {
    /// stage.draw(&mut frame, world, clock)?;
    /// stage.draw_projectiles(&mut frame, world, bullets, clock)?;
    /// frame.commit();
    /// # Ok(()) }
    /// ```
    #[inline(never)]
    pub fn draw_projectiles<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize, const N: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
        pool: &Projectiles<N>,
        clock: &Clock,
    ) -> Result<(), Error> {
        let Some((figure, lead)) = pool.start_drawing(clock, self.cache.name()) else { return Ok(()) };
        figure.animation().inspect(|animation| self.cache.keep(animation.sheet));
        let corner = pool.corner().wrapping_sub(Picture::new(world, self.lag).lens.corner);
        if let Some(volley) = pool.volley().filter(|volley| volley.count() <= frame.room_left())
            && figure.cache.size.get() & DrawCache::SPECIAL == 0
        {
            // SAFETY: the frame has room for them all.
            unsafe { draw_all(frame, &figure.cache, volley, corner, pool.width(), lead) };
            return Ok(());
        }
        self.draw_in_turns(frame, world, figure, pool, corner, lead)
    }

    /// Draws a pool that does not fit, or whose look is not a plain sprite.
    #[inline(never)]
    fn draw_in_turns<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize, const N: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
        figure: &Figure,
        pool: &Projectiles<N>,
        corner: Point,
        lead: u8,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        if !is_within(corner, FAR) {
            return result;
        }
        pool.draw_in_turns(|mut volley| {
            if figure.cache.size.get() & DrawCache::SPECIAL != 0 {
                core::hint::cold_path();
                let picture = Picture::new(world, self.lag);
                let mut painter = Painter::new(frame, &mut self.cache, picture.lens, &picture);
                volley = draw_specially(&mut painter, figure, volley, corner, lead);
                result = result.and(painter.result);
            }
            while volley.count() != 0 && frame.room_left() != 0 {
                // SAFETY: the frame has room for so many.
                unsafe { draw_all(frame, &figure.cache, volley.take(frame.room_left()), corner, pool.width(), lead) };
            }
            volley.count()
        });
        result
    }
}

#[inline(always)]
fn is_within(Point { x, y }: Point, reach: i16) -> bool {
    (x.wrapping_add(reach) as u16) < 2 * reach as u16 && (y.wrapping_add(reach) as u16) < 2 * reach as u16
}

/// With its corner so far from the view's, none of a pool is on screen. Nearer than that, its places do not wrap.
const FAR: i16 = 480;

/// Draws them one by one until their look is a plain sprite, and returns the rest. The first may have to find the
/// sheet. A metasprite or a streamed sheet goes this way for every one.
#[cold]
fn draw_specially<'a>(
    painter: &mut Painter<'_, '_>,
    figure: &Figure,
    mut volley: Volley<'a>,
    corner: Point,
    lead: u8,
) -> Volley<'a> {
    // A place between steps may be a little before the pool's corner.
    const SLACK: Point = Point::new(256, 256);
    if figure.cache.size.get() == DrawCache::STALE {
        painter.resolve(figure);
    }
    while figure.cache.size.get() & DrawCache::SPECIAL != 0 && volley.count() != 0 {
        volley.take(1).for_each_ahead(lead, |spot| {
            painter.lens = Lens::new(SLACK - corner - spot.plus(Spot::at(SLACK)).pixel());
            painter.draw_special(figure);
        });
    }
    volley
}

/// Draws them as plain sprites. `corner` is where on screen their places count from, and those are within a `width`.
///
/// # Safety
/// The frame must have room for them all.
#[inline(always)]
unsafe fn draw_all(frame: &mut Frame<'_>, look: &DrawCache, volley: Volley<'_>, corner: Point, width: i16, lead: u8) {
    // Where the sprite of one at the pool's corner would be, in the VDP's terms.
    let origin = corner.wrapping_add(offset(look));
    let on_screen = origin.wrapping_sub(Point::new(ORIGIN, ORIGIN));
    // SAFETY: by the caller's promise.
    unsafe {
        if lead == 0 && is_within(on_screen, CLOSE) && on_screen.x + width <= frame.resolution().0 + CLOSE {
            draw_in_place(frame, volley, look, origin);
        } else if is_within(corner, FAR) {
            draw_ahead(frame, volley, look, origin, lead);
        }
    }
}

/// With its sides so near the screen's, none of a pool is at the x that masks, and few are to the side of the screen.
const CLOSE: i16 = 64;
/// From the VDP's terms to those of a batch.
const TO_BATCH: Point = Point::new(Frame::BATCH_CORNER.x - ORIGIN, Frame::BATCH_CORNER.y - ORIGIN);

/// Draws them where they are, for a pool that is [`CLOSE`] to the screen. It culls only those above and below.
///
/// # Safety
/// The frame must have room for them all.
#[inline(never)]
unsafe fn draw_in_place(frame: &mut Frame<'_>, volley: Volley<'_>, look: &DrawCache, origin: Point) {
    let (cell, size, mut batch) = (look.cell.get(), look.size.get(), frame.batch());
    let height = i16::from(size & 3) * 8 + 8;
    let (top, rows) = (ORIGIN + 1 - height, (frame.resolution().1 + height - 1) as u16);
    let origin = u32::from((origin.y - top) as u16) << 16 | u32::from(origin.x as u16);
    volley.for_each_place(|spot| {
        let at = spot.pixel_plus(origin);
        if (at.y as u16) < rows {
            // SAFETY: by the caller's promise.
            unsafe { batch.draw(cell, size, at.wrapping_add(TO_BATCH + Point::new(0, top))) };
        } else {
            core::hint::cold_path();
        }
    });
    // SAFETY: it is this frame's batch, and nothing else has been drawn.
    unsafe { frame.end_batch(batch) };
}

/// Draws them `lead` 256ths of a tick ahead, for any origin.
///
/// # Safety
/// The frame must have room for them all.
#[inline(never)]
unsafe fn draw_ahead(frame: &mut Frame<'_>, volley: Volley<'_>, look: &DrawCache, origin: Point, lead: u8) {
    let (cell, size, mut batch) = (look.cell.get(), look.size.get(), frame.batch());
    let (width, height) = frame.resolution();
    let (origin, end) = (Spot::at(origin + TO_BATCH), Spot::at(Point::new(width, height) + Frame::BATCH_CORNER));
    volley.for_each_ahead(lead, |spot| {
        if spot.plus(origin).is_before(end) {
            // SAFETY: by the caller's promise.
            unsafe { batch.draw(cell, size, spot.plus(origin).pixel()) };
        } else {
            core::hint::cold_path();
        }
    });
    // SAFETY: it is this frame's batch, and nothing else has been drawn.
    unsafe { frame.end_batch(batch) };
}
