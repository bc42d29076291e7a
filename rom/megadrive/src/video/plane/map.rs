use super::Plane;
use super::strips::{Edit, Layer};
use crate::formats::Map;
use crate::video::{Color, Error, TileBlock, TileCell, Upload, Video};

/// A map of any size, shown through one or both scrolling planes. It remembers up to `N` changed cells, at 8 bytes
/// each. Keep it for as long as it is on screen.
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct MapView<const N: usize = 0> {
    map: &'static Map,
    tiles: TileBlock,
    layers: heapless::Vec<Layer, 2, u8>,
    edits: heapless::Vec<Edit, N, u16>,
    /// The clock of its animated tiles.
    ticks: u32,
}

impl Video {
    /// Loads a map's tiles and colours, unless they are loaded already, to show its front plane on A and its back
    /// plane, if it has two, on B. Nothing is drawn until it is [scrolled](MapView::scroll_to).
    pub fn load_map(&mut self, map: &'static Map) -> Result<MapView, Error> {
        self.load_map_on(map, if map.planes.len() == 1 { &[Plane::A] } else { &[Plane::B, Plane::A] })
    }

    /// [`load_map`](Self::load_map) onto other planes, given from the map's back plane to its front.
    pub fn load_map_on(&mut self, map: &'static Map, planes: &[Plane]) -> Result<MapView, Error> {
        if planes.contains(&Plane::Window) || self.plane_size().0 < 64 {
            return Err(Error::PlaneCannotScroll);
        }
        let tiles = self.load_shared(map, &[map.tiles], map.palettes)?;
        if let Some(backdrop) = map.backdrop {
            self.set_backdrop(Color::from_bits(backdrop));
        }
        let layers = (0..2).zip(map.planes.iter().zip(planes));
        let layers = layers.map(|(index, (source, &plane))| Layer::new(self, source, plane, index, tiles.first()));
        Ok(MapView { map, layers: layers.collect(), tiles, edits: heapless::Vec::new(), ticks: 0 })
    }
}

impl MapView {
    /// The same view with room for `N` changed cells.
    pub fn editable<const N: usize>(self) -> MapView<N> {
        MapView {
            map: self.map,
            tiles: self.tiles,
            layers: self.layers,
            edits: heapless::Vec::new(),
            ticks: self.ticks,
        }
    }
}

impl<const N: usize> MapView<N> {
    /// Puts the map's pixel (`x`, `y`) at the screen's top left corner, or as near as keeps the screen inside the
    /// map. Call it every frame; any distance will do.
    ///
    /// It returns whether the move will show at the next commit. If the vertical blank has no room for a plane's new
    /// cells, that plane stays where it is, whole, and catches up on a later call.
    #[inline]
    pub fn scroll_to(&mut self, video: &mut Video, x: impl Into<i32>, y: impl Into<i32>) -> bool {
        let mode = &video.peek().mode;
        let inside = |place: i32, size: u16, screen: u16| {
            (place.clamp(0, u16::MAX.into()) as u16).min(size.saturating_sub(screen))
        };
        let (x, y) = (inside(x.into(), self.map.width, mode.width), inside(y.into(), self.map.height, mode.height));
        scroll_layers(&mut self.layers, video, x, y, &self.edits)
    }

    /// A cell of one of the map's planes, counted from the back, with any change; or `None` outside the map.
    pub fn cell(&self, layer: u8, column: u16, row: u16) -> Option<TileCell> {
        let edited = self.find_edit(layer, column, row).map(|index| self.edits[index].word);
        edited.or_else(|| self.original(layer, column, row)).map(TileCell::from_bits)
    }

    /// Changes a cell from the next commit on, for as long as this view lives. Changing it back frees its room.
    /// Places outside the map are ignored.
    pub fn set_cell(
        &mut self,
        video: &mut Video,
        layer: u8,
        column: u16,
        row: u16,
        cell: TileCell,
    ) -> Result<(), Error> {
        let Some(original) = self.original(layer, column, row) else { return Ok(()) };
        if let Some(index) = self.find_edit(layer, column, row) {
            self.edits.swap_remove(index);
        }
        let edit = Edit { layer, column, row, word: cell.to_bits() };
        if edit.word != original {
            self.edits.push(edit).map_err(|_| Error::TooManyEdits)?;
        }
        self.layers[usize::from(layer)].show(video, &edit);
        Ok(())
    }

    /// Moves its animated tiles on by `ticks` sixtieths of a second: 1, in every frame. It fails as
    /// [`Video::queue`] does.
    pub fn animate(&mut self, video: &mut Video, ticks: u16) -> Result<(), Error> {
        self.ticks = self.ticks.wrapping_add(ticks.into());
        for animation in self.map.animations.iter().filter(|_| ticks != 0) {
            let length: u32 = animation.steps.iter().map(|step| u32::from(step.ticks)).sum();
            let mut elapsed = self.ticks % length;
            for step in animation.steps {
                if elapsed < u32::from(ticks.min(step.ticks)) {
                    video.queue(Upload::tiles(&self.tiles, animation.first_tile, step.tiles))?;
                }
                let Some(rest) = elapsed.checked_sub(step.ticks.into()) else { break };
                elapsed = rest;
            }
        }
        Ok(())
    }

    /// Where its tiles are.
    pub fn tiles(&self) -> &TileBlock {
        &self.tiles
    }

    fn original(&self, layer: u8, column: u16, row: u16) -> Option<u16> {
        Some(self.layers.get(usize::from(layer))?.cells.get(column, row)?.wrapping_add(self.tiles.first()))
    }

    fn find_edit(&self, layer: u8, column: u16, row: u16) -> Option<usize> {
        self.edits.iter().position(|edit| (edit.column, edit.row, edit.layer) == (column, row, layer))
    }
}

#[inline]
fn scroll_layers(layers: &mut [Layer], video: &mut Video, x: u16, y: u16, edits: &[Edit]) -> bool {
    let mut arrived = true;
    for layer in layers {
        arrived &= layer.scroll_to(video, x, y, edits);
    }
    arrived
}
