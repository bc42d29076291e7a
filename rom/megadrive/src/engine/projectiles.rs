//! Drawing a pool of projectiles.

use megadrive_engine::__private::{DrawCache, Figure, Lens, Picture, Projectile, Spot};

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
        let picture = Picture::new(world, self.lag);
        let corner = pool.corner().wrapping_sub(picture.lens.corner);
        figure.animation().inspect(|animation| self.cache.keep(animation.sheet));
        if corner.x.unsigned_abs().max(corner.y.unsigned_abs()) >= FAR {
            return Ok(());
        }
        let mut result = Ok(());
        pool.draw_in_turns(|mut projectiles| {
            if figure.cache.size.get() & DrawCache::SPECIAL != 0 {
                let mut painter = Painter::new(frame, &mut self.cache, picture.lens, &picture);
                projectiles = draw_specially(&mut painter, figure, projectiles, corner, lead);
                result = result.and(painter.result);
            }
            draw(frame, &figure.cache, projectiles, corner, lead)
        });
        result
    }
}

/// With its corner so far from the view's, none of a pool is on screen. Nearer than that, its places do not wrap.
const FAR: u16 = 480;

/// Draws them one by one until their look is a plain sprite, and returns the rest. The first may have to find the
/// sheet. A metasprite or a streamed sheet goes this way for every one.
#[cold]
fn draw_specially<'a>(
    painter: &mut Painter<'_, '_>,
    figure: &Figure,
    mut projectiles: &'a [Projectile],
    corner: Point,
    lead: u8,
) -> &'a [Projectile] {
    // A place between steps may be a little before the pool's corner.
    const SLACK: Point = Point::new(256, 256);
    if figure.cache.size.get() == DrawCache::STALE {
        painter.resolve(figure);
    }
    while figure.cache.size.get() & DrawCache::SPECIAL != 0
        && let Some(projectile) = projectiles.split_off_first()
    {
        painter.lens = Lens::new(SLACK - corner - projectile.spot(lead).plus(Spot::at(SLACK)).pixel());
        painter.draw_special(figure);
    }
    projectiles
}

/// Draws as many as there is room for, and returns how many are left. `corner` is where their places count from.
#[inline(never)]
fn draw(frame: &mut Frame<'_>, look: &DrawCache, mut projectiles: &[Projectile], corner: Point, lead: u8) -> usize {
    let (width, height) = frame.resolution();
    let corner = Spot::at(corner + offset(look) + (Frame::BATCH_CORNER - Point::new(ORIGIN, ORIGIN)));
    let end = Spot::at(Point::new(width, height) + Frame::BATCH_CORNER);
    while let count @ 1.. = frame.room_left().min(projectiles.len() as u16) {
        // SAFETY: there are so many projectiles, and the frame has room for them all.
        unsafe {
            let (some, rest) = projectiles.split_at_unchecked(count.into());
            match lead {
                0 => draw_pieces(frame, some, look, end, move |projectile| projectile.spot(0).plus(corner)),
                _ => draw_pieces(frame, some, look, end, move |projectile| projectile.spot(lead).plus(corner)),
            }
            projectiles = rest;
        }
    }
    projectiles.len()
}

/// # Safety
/// The frame must have room for them all.
#[inline(never)]
unsafe fn draw_pieces(
    frame: &mut Frame<'_>,
    projectiles: &[Projectile],
    look: &DrawCache,
    end: Spot,
    spot: impl Fn(&Projectile) -> Spot,
) {
    let (cell, size, mut batch, mut next) = (look.cell.get(), look.size.get(), frame.batch(), projectiles.as_ptr());
    // SAFETY: by the caller's promise. A count of words makes a quicker loop than a slice's.
    unsafe {
        for _ in 0..projectiles.len() as u16 {
            let at = spot(&*next);
            next = next.add(1);
            if at.is_before(end) {
                batch.draw(cell, size, at.pixel());
            }
        }
        frame.end_batch(batch);
    }
}
