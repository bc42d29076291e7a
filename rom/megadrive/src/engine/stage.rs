use megadrive_engine::__private::{Edit, Picture};

use super::painter::Painter;
use super::sprite_cache::SpriteCache;
use super::{Clock, World, load};
use crate::formats::Terrain;
use crate::video::{Error, Frame, MapView, Video};

/// Draws a [`World`]: its map on the scrolling planes, and its entities and particles as sprites.
///
/// A sheet is loaded, with its colours, when it first comes into view, and is kept until its room is needed. Loading
/// the scene beforehand makes that free. The stage remembers up to `CELLS` cells that differ from the packed map.
///
/// ```
/// # use megadrive::{engine::*, video::Video};
/// # fn example(video: &mut Video, world: &World, clock: &Clock) -> Result<(), megadrive::video::Error> {
/// let mut stage = Stage::new(video, world)?;
///
/// // In each frame:
/// let mut frame = video.frame();
/// stage.draw(&mut frame, world, clock)?;
/// frame.commit();
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct Stage<const CELLS: usize = 0> {
    map: Option<MapView<CELLS>>,
    /// What the world's counts were when it was last drawn.
    epoch: u16,
    revision: u32,
    ticks: u32,
    /// How far that picture was behind the world's last step.
    pub(super) lag: u8,
    pub(super) cache: SpriteCache,
}

#[inline(never)]
fn load_map<const CELLS: usize>(video: &mut Video, terrain: Option<&Terrain>) -> Result<Option<MapView<CELLS>>, Error> {
    terrain.map(|terrain| video.load_map(terrain.level.map).map(MapView::editable)).transpose()
}

impl Stage {
    /// Loads a world's map, if it has one. Nothing shows until it is [drawn](Self::draw).
    pub fn new<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        video: &mut Video,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
    ) -> Result<Self, Error> {
        let picture = Picture::new(world, 0);
        let map = load_map(video, picture.terrain())?;
        Ok(Stage { map, epoch: picture.epoch(), revision: 0, ticks: world.ticks(), lag: 0, cache: SpriteCache::new() })
    }

    /// The same stage with room for `CELLS` changed cells, at 8 bytes each. [`World::copy_tile`] takes one for each
    /// 8x8 pixels of each plane that it changes.
    ///
    /// ```
    /// # use megadrive::{engine::*, video::Video};
    /// # fn example(video: &mut Video, world: &World<(), 64, 32, 8>) -> Result<(), megadrive::video::Error> {
    /// // 8 tiles of 16x16 pixels, on 2 planes.
    /// let mut stage = Stage::new(video, world)?.editable::<64>();
    /// # Ok(()) }
    /// ```
    pub fn editable<const CELLS: usize>(self) -> Stage<CELLS> {
        let Stage { map, epoch, ticks, cache, .. } = self;
        Stage { map: map.map(MapView::editable), epoch, revision: 0, ticks, lag: 0, cache }
    }
}

impl<const CELLS: usize> Stage<CELLS> {
    /// Scrolls and animates the map, and draws all that is in view by z-index, with what is lower on screen in front.
    /// Sprites drawn before this are in front of them all.
    ///
    /// If the world has been loaded again, the stage follows. For another map it then needs room for both.
    ///
    /// After an error the rest is still drawn.
    #[doc(alias("SPR_update"))]
    #[inline(never)]
    pub fn draw<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
        clock: &Clock,
    ) -> Result<(), Error> {
        let ticks = world.ticks().wrapping_sub(core::mem::replace(&mut self.ticks, world.ticks()));
        // A paused world has nothing to be interpolated between.
        let lag = if ticks == 0 { 0 } else { clock.lag() };
        self.lag = lag;
        let picture = Picture::new(world, lag);
        let map = self.draw_map(frame, &picture, u16::try_from(ticks).unwrap_or(0));
        let figures = self.draw_figures(frame, &picture);
        load::note_end(frame);
        map?;
        figures
    }

    /// The view of the world's map, or `None` if the world has no map. Use it for bands of parallax and the map's other
    /// effects. The stage goes on scrolling the planes that you leave alone. Each [`World::load`] brings a fresh view, with no effects.
    ///
    /// ```
    /// # use megadrive::{engine::*, video::Video};
    /// # fn example(video: &mut Video, stage: &mut Stage, world: &World) -> Result<(), megadrive::video::Error> {
    /// // In each frame: the top 8 rows of the back plane are clouds, which move more slowly than the hills.
    /// let left = world.camera.view().left();
    /// if let Some(map) = stage.map(video, world)? {
    ///     map.scroll_rows(video, 0, 0, |row| if row < 8 { left / 8 } else { left / 2 });
    /// }
    /// # Ok(()) }
    /// ```
    pub fn map<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        video: &mut Video,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
    ) -> Result<Option<&mut MapView<CELLS>>, Error> {
        let picture = Picture::new(world, 0);
        self.follow_load(video, picture.epoch(), picture.terrain())?;
        Ok(self.map.as_mut())
    }

    /// Loads the world's map, if the world has been loaded again.
    #[inline(always)]
    fn follow_load(&mut self, video: &mut Video, epoch: u16, terrain: Option<&Terrain>) -> Result<(), Error> {
        if self.epoch != epoch {
            core::hint::cold_path();
            self.map = load_map(video, terrain)?;
            (self.epoch, self.revision) = (epoch, 0);
        }
        Ok(())
    }

    #[inline(always)]
    fn draw_map<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        video: &mut Video,
        picture: &Picture<'_, D, ENTITIES, PARTICLES, EDITS>,
        ticks: u16,
    ) -> Result<(), Error> {
        self.follow_load(video, picture.epoch(), picture.terrain())?;
        let (Some(map), Some(terrain)) = (&mut self.map, picture.terrain()) else { return Ok(()) };
        let (revision, edits) = picture.edits();
        let mut changed = Ok(());
        if EDITS != 0 && revision != self.revision {
            let mut fresh = edits.iter().filter(|edit| edit.revision > self.revision);
            changed = fresh.try_for_each(|edit| copy_cells(video, map, terrain, edit));
            self.revision = revision;
        }
        map.scroll_to(video, picture.lens.corner.x, picture.lens.corner.y);
        if !terrain.level.map.animations.is_empty() {
            map.animate(video, ticks)?;
        }
        changed
    }

    #[inline(always)]
    fn draw_figures<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        frame: &mut Frame<'_>,
        picture: &Picture<'_, D, ENTITIES, PARTICLES, EDITS>,
    ) -> Result<(), Error> {
        let open = frame.area_beside_window();
        self.cache.start_frame(open.is_some());
        picture.use_cache(self.cache.name());
        let mut painter = Painter::new(frame, &mut self.cache, picture.lens, picture);
        if let Some(terrain) = picture.terrain() {
            painter.allow_priority(terrain.cover_range, open);
        }
        picture.figures(&mut painter);
        painter.result?;
        Ok(())
    }
}

/// Shows a changed tile, on the planes that move with the camera.
#[cold]
fn copy_cells<const CELLS: usize>(
    video: &mut Video,
    map: &mut MapView<CELLS>,
    terrain: &Terrain,
    &Edit { from, to, .. }: &Edit,
) -> Result<(), Error> {
    let [columns, rows] = terrain.tile_size.map(|len| len / 8);
    let planes = (0..).zip(terrain.level.map.planes);
    for (layer, _) in planes.filter(|(_, plane)| (plane.parallax_x, plane.parallax_y) == (256, 256)) {
        for down in 0..rows {
            for right in 0..columns {
                let cell = |tile: (u16, u16)| (tile.0 * columns + right, tile.1 * rows + down);
                map.copy_cell(video, layer, cell(from), cell(to))?;
            }
        }
    }
    Ok(())
}
