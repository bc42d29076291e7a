//! Drawing a pool of projectiles.

use megadrive_engine::__private::{DrawCache, Figure, Lens, Picture, Projectile};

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
        let Some((figure, lag)) = pool.start_drawing(clock, self.cache.name()) else { return Ok(()) };
        let picture = Picture::new(world, self.lag);
        let mut painter = Painter::new(frame, &mut self.cache, picture.lens, &picture);
        let corner = pool.corner().wrapping_sub(picture.lens.corner);
        pool.draw_in_turns(|projectiles| draw(&mut painter, figure, projectiles, corner, lag));
        figure.animation().inspect(|animation| painter.cache.keep(animation.sheet));
        painter.result
    }
}

/// Draws as many as there is room for, and returns how many are left. `corner` is where their places count from.
#[inline(never)]
fn draw(
    painter: &mut Painter<'_, '_>,
    figure: &Figure,
    mut projectiles: &[Projectile],
    corner: Point,
    lag: u8,
) -> usize {
    let cache = &figure.cache;
    if cache.size.get() == DrawCache::STALE {
        painter.resolve(figure);
    }
    // The first may have to find the sheet. A metasprite or a streamed sheet goes this way for every one.
    while cache.size.get() & DrawCache::SPECIAL != 0 {
        let Some(projectile) = projectiles.split_off_first() else { return 0 };
        painter.lens = Lens::new(-(projectile.place(lag) + corner));
        painter.draw_special(figure);
    }
    let (cell, size) = (cache.cell.get(), cache.size.get());
    let corner = corner + offset(cache) + (Frame::BATCH_CORNER - Point::new(ORIGIN, ORIGIN));
    match lag {
        0 => draw_pieces(painter.frame, projectiles, cell, size, move |projectile| projectile.place(0) + corner),
        _ => draw_pieces(painter.frame, projectiles, cell, size, move |projectile| projectile.place(lag) + corner),
    }
}

#[inline(never)]
fn draw_pieces(
    frame: &mut Frame<'_>,
    projectiles: &[Projectile],
    cell: u16,
    size: u8,
    place: impl Fn(&Projectile) -> Point,
) -> usize {
    let (screen, mut rest) = (frame.screen(), projectiles.iter());
    while let count @ 1.. = frame.room_left().min(rest.len() as u16) {
        let mut batch = frame.batch();
        // SAFETY: there are so many projectiles, and the frame has room for them all.
        unsafe {
            for _ in 0..count {
                let at = place(rest.next().unwrap_unchecked());
                if screen.may_show(at) {
                    batch.draw(cell, size, at);
                }
            }
            frame.end_batch(batch);
        }
    }
    rest.len()
}
