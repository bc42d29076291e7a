use super::edit_list::{Edit, MOST_EDITS};
use super::late::LateRows;
use super::layer::{self, Layer};
use super::repeat;
use super::streaming::Streamer;
use crate::formats::Map;
use crate::video::chip::Plane;
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::dma::{WaitCount, transfer_cost};
use crate::video::resources::{TileBlock, Upload};

/// A map of any size, shown through one or both scrolling planes. It remembers up to `N` changed cells, at 8 bytes
/// each. Keep it for as long as it is on screen.
///
/// ```
/// use megadrive::formats::Map;
/// use megadrive::video::{Error, Video};
///
/// fn fly_over(video: &mut Video, map: &'static Map) -> Result<(), Error> {
///     let mut view = video.load_map(map)?;
///     for x in 0..map.width {
///         view.scroll_to(video, x, 0);
///         video.commit();
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct MapView<const N: usize = 0> {
    pub(super) map: &'static Map,
    tiles: TileBlock,
    pub(super) layers: heapless::Vec<Layer, 2, u8>,
    pub(super) edits: heapless::Vec<Edit, N, u16>,
    /// The clock of its animated tiles, and the ticks before the next of them changes.
    ticks: u32,
    ticks_to_change: u16,
    waits: WaitCount,
}

impl Video {
    /// Loads a map's tiles and colours, unless they are loaded already, to show its front plane on A and its back
    /// plane, if it has two, on B. Nothing is drawn until it is [scrolled](MapView::scroll_to).
    /// See [`MapView`] for an example.
    #[doc(alias("MAP_create", "tilemap", "level"))]
    #[inline(always)]
    pub fn load_map(&mut self, map: &'static Map) -> Result<MapView, Error> {
        if map.planes.len() == 1 {
            self.load_map_on(map, &[Plane::A])
        } else {
            self.load_map_on(map, &[Plane::B, Plane::A])
        }
    }

    /// [`load_map`](Self::load_map) onto other planes, given from the map's back plane to its front.
    ///
    /// ```
    /// # use megadrive::{formats::Map, video::{Error, MapView, Plane, Video}};
    /// fn load_sky(video: &mut Video, sky: &'static Map) -> Result<MapView, Error> {
    ///     video.load_map_on(sky, &[Plane::B])
    /// }
    /// ```
    #[inline(always)]
    pub fn load_map_on(&mut self, map: &'static Map, planes: &[Plane]) -> Result<MapView, Error> {
        if planes.contains(&Plane::Window) || matches!(planes, [back, front, ..] if back == front) {
            return Err(Error::PlaneCannotScroll);
        }
        // Being inlined, this names the memory of only those planes that a game uses.
        let late_rows = |index: usize| LateRows::of(*planes.get(index)?);
        self.load_layers(map, Streamer::of(map), [late_rows(0), late_rows(1)])
    }

    fn load_layers(
        &mut self,
        map: &'static Map,
        streamer: Option<&'static Streamer>,
        planes: [Option<LateRows>; 2],
    ) -> Result<MapView, Error> {
        if self.plane_size().0 < 64 {
            return Err(Error::PlaneCannotScroll);
        }
        let tiles = self.load_shared(map, &[map.tiles], map.palettes)?;
        self.claim_backdrop_for_map(map, planes.map(|plane| Some(plane?.on_b)));
        let layers = (0..2).zip(map.planes.iter().zip(planes.into_iter().flatten()));
        let layers =
            layers.map(|(index, (source, plane))| Layer::new(self, map, source, streamer, plane, index, tiles.first()));
        let layers: heapless::Vec<Layer, 2, u8> = layers.collect();
        if let Some(streamer) = streamer {
            layers.iter().for_each(|layer| (streamer.start)(self, layer));
        }
        Ok(MapView {
            map,
            layers,
            tiles,
            edits: heapless::Vec::new(),
            ticks: 0,
            ticks_to_change: 0,
            waits: WaitCount::ZERO,
        })
    }
}

impl MapView {
    /// The same view with room for `N` changed cells.
    #[doc(alias = "MAP_setDataPatchCallback")]
    pub fn editable<const N: usize>(self) -> MapView<N> {
        const { assert!(N <= MOST_EDITS, "so many changed cells would not fit the console's RAM") };
        MapView {
            map: self.map,
            tiles: self.tiles,
            layers: self.layers,
            edits: heapless::Vec::new(),
            ticks: self.ticks,
            ticks_to_change: self.ticks_to_change,
            waits: self.waits,
        }
    }
}

impl<const N: usize> MapView<N> {
    /// Puts the map's pixel (`x`, `y`) at the screen's top left corner, or as near as keeps the screen inside a
    /// map that does not [repeat](Self::repeating). Call it every frame; any distance will do.
    ///
    /// It returns whether the move will show at the next commit. If the vblank has no room for the new
    /// cells, the map stays where it is, whole, and catches up on a later call.
    ///
    /// See [`MapView`] for an example.
    ///
    /// # Panics
    /// If this and another view are scrolled on the same plane in one frame after another. A plane shows one map.
    #[doc(alias("MAP_scrollTo", "MAP_scrollToEx", "camera"))]
    #[inline]
    pub fn scroll_to(&mut self, video: &mut Video, x: impl Into<i32>, y: impl Into<i32>) -> bool {
        let (state, x, y) = (video.state(), x.into(), y.into());
        state.queue.budget.maps_arrive(self.layers.len() as u16);
        let edits = if N == 0 { &[] } else { &self.edits[..] };
        let (x, y) = match &mut self.layers[..] {
            layers if layers.first().is_some_and(Layer::repeats) => match layers {
                [only] if only.is_at_camera => only.own_place(state, x, y),
                _ => return repeat::scroll(layers, video, (x, y), &mut self.waits, edits),
            },
            _ => (inside(x, self.map.width, state.mode.width), inside(y, self.map.height, state.mode.height)),
        };
        if let [only] = &mut self.layers[..]
            && only.is_at_camera
            && only.try_follow(video, (x, y), edits)
        {
            return true;
        }
        scroll(&mut self.layers, video, x, y, &mut self.waits, edits)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn parts(&mut self, layer: u8) -> (&mut Layer, &[Edit]) {
        let edits = if N == 0 { &[] } else { &self.edits[..] };
        (self.layers.get_mut(usize::from(layer)).expect("the map has no such plane"), edits)
    }

    /// Moves its animated tiles on by `ticks` sixtieths of a second: 1, in every frame. It fails as
    /// [`Video::queue`] does.
    #[inline]
    pub fn animate(&mut self, video: &mut Video, ticks: u16) -> Result<(), Error> {
        self.ticks = self.ticks.wrapping_add(ticks.into());
        self.ticks_to_change = self.ticks_to_change.saturating_sub(ticks);
        if self.ticks_to_change == 0 && ticks != 0 {
            self.ticks_to_change = change_tiles(video, self.map, &self.tiles, self.ticks, ticks)?;
        }
        Ok(())
    }

    /// Where its tiles are.
    pub fn tiles(&self) -> &TileBlock {
        &self.tiles
    }
}

/// Queues the steps that have begun in the last `ticks` before `now`. Returns the ticks before the next one does.
#[inline(never)]
fn change_tiles(video: &mut Video, map: &Map, tiles: &TileBlock, now: u32, ticks: u16) -> Result<u16, Error> {
    let mut soonest = u16::MAX;
    for animation in map.animations {
        let length: u32 = animation.steps.iter().map(|step| u32::from(step.ticks)).sum();
        let mut elapsed = now % length;
        for step in animation.steps {
            if let Some(rest) = elapsed.checked_sub(step.ticks.into()) {
                elapsed = rest;
                continue;
            }
            if elapsed < u32::from(ticks) {
                video.queue(Upload::tiles(tiles, animation.first_tile, step.tiles))?;
            }
            soonest = soonest.min(step.ticks - elapsed as u16);
            break;
        }
    }
    Ok(soonest)
}

/// The nearest place at which a screen is inside the map.
#[inline(always)]
pub(super) fn inside(place: i32, size: u16, screen: u16) -> u16 {
    match u16::try_from(place) {
        Ok(place) if place.checked_add(screen).is_some_and(|end| end <= size) => place,
        _ => {
            core::hint::cold_path();
            if place < 0 { 0 } else { size.saturating_sub(screen) }
        }
    }
}

/// For each layer, its pixel at the screen's top left corner, unless it scrolls in bands.
pub(super) type Places = [Option<(u16, u16)>; 2];

/// All but the everyday move of a map with one plane.
#[inline(never)]
fn scroll(layers: &mut [Layer], video: &mut Video, x: u16, y: u16, waits: &mut WaitCount, edits: &[Edit]) -> bool {
    move_layers(layers, video, |layer| layer.place(x, y), waits, edits)
}

/// `place` gives a layer's pixel at the screen's top left corner, unless it scrolls in bands.
#[inline(always)]
pub(super) fn move_layers(
    layers: &mut [Layer],
    video: &mut Video,
    place: impl Fn(&Layer) -> Option<(u16, u16)>,
    waits: &mut WaitCount,
    edits: &[Edit],
) -> bool {
    // The front plane mostly moves the furthest, so a long move is known before the other has stepped.
    layers.iter_mut().rev().all(|layer| place(layer).is_none_or(|place| layer.try_follow(video, place, edits))) || {
        core::hint::cold_path();
        let mut places = [None; 2];
        places.iter_mut().zip(&*layers).for_each(|(out, layer)| *out = place(layer));
        move_far(layers, video, &places, waits, edits)
    }
}

/// Moves every plane, or, if the cells that come into view do not fit the vblank, none.
#[cold]
fn move_far(layers: &mut [Layer], video: &mut Video, places: &Places, waits: &mut WaitCount, edits: &[Edit]) -> bool {
    let strips = layers.iter().zip(places).filter_map(|(layer, &place)| Some(layer.strips_to(video.peek(), place?)));
    let strips: u16 = strips.sum();
    if let Some((_, streamer)) = layers.iter().find_map(Layer::stream) {
        if !(streamer.jump)(layers, video, places, strips, waits) {
            return false;
        }
    } else if !claim_or_blank(video, strips, waits) {
        return false;
    }
    for (layer, &place) in layers.iter_mut().zip(places) {
        if let Some(place) = place {
            layer.move_to(video, place, edits);
        }
    }
    layer::send_if_blanked(video);
    true
}

#[inline(always)]
fn claim_or_blank(video: &mut Video, strips: u16, waits: &mut WaitCount) -> bool {
    // Only the smallest budget of a ROM with banks is too small for two redraws.
    let state = video.peek();
    if !state.queue.budget.can_ever_grant(transfer_cost(strips * state.mode.span.0, strips * 2)) {
        video.blank();
    }
    layer::claim_strips(video.state(), strips, waits)
}
