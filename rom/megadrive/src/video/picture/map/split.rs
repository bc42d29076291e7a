//! One map in both halves of a split screen.
//!
//! The lower half has nametables of its own. A half shows fewer than half of a nametable's rows, so the cells that any
//! move needs, even a jump, go where they are hidden until the commit. They are queued if the vblank has room, and
//! otherwise written at once.

use super::MapView;
use super::edit_list::Edit;
use super::layer::Layer;
use super::parallax::Parallax;
use super::reading::{ACROSS, DOWN};
use super::strips::{COLUMN_BLOCKS, ROW_BLOCKS};
use super::view::inside;
use crate::formats::Lanes;
use crate::hw::{self, Command, Memory, Source, interlace, register};
use crate::video::chip::direct::{self, Pace};
use crate::video::chip::{Mode, TileCell};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::picture::raster::seam;
use crate::video::picture::scroll::SCROLL;
use crate::video::picture::sprite::halves;
use crate::video::resources::dma::STAGING;
use crate::video::resources::{TileBlock, vram};

/// The size of each nametable.
const COLUMNS: u16 = 64;
const ROWS: u16 = 32;
/// A move of more columns or rows than this draws the viewport again.
const LONGEST_MOVE: i32 = 12;

/// A map that both halves of a [split screen](Video::set_split_screen) show, each through its own camera. It remembers
/// up to `N` changed cells. Keep it for as long as it is on screen.
///
/// ```
/// use megadrive::formats::Map;
/// use megadrive::video::{Error, Split, Video};
///
/// fn fly_apart(video: &mut Video, map: &'static Map) -> Result<(), Error> {
///     video.set_split_screen(Split::Halves)?;
///     let mut level = video.load_map(map)?.split(video)?;
///     for distance in 0..500 {
///         level.scroll_to(video, [(500 - distance, 0), (500 + distance, 0)]);
///         video.commit();
///     }
///     Ok(())
/// }
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct SplitMap<const N: usize = 0> {
    view: MapView<N>,
    /// One for each of the view's layers.
    planes: heapless::Vec<SplitPlane, 2, u8>,
}

#[derive(Debug)]
struct SplitPlane {
    halves: [Half; 2],
    /// The plane's generation for as long as both halves hold their cells.
    generation: u16,
    lower_table: TileBlock,
}

/// What one nametable holds. Its rows are 16 pixels high on an interlaced screen.
#[derive(Debug)]
struct Half {
    table: u16,
    /// The top left cell of the viewport, as [reading](super::reading) counts them.
    column: i32,
    row: i32,
    /// What to add to one of the map's rows to get the nametable's.
    shift: u16,
    rows: Lanes<'static, true, ROW_BLOCKS>,
    columns: Lanes<'static, false, COLUMN_BLOCKS>,
}

impl<const N: usize> MapView<N> {
    /// The same map for both halves of a split screen. Each of its planes takes 128 more tiles of VRAM, at a multiple of
    /// 256; it fails with [`Error::TilesInTheWay`] if there is no such room. See [`SplitMap`] for an example.
    ///
    /// # Panics
    /// If the screen is not split, the planes are not 64x32 cells or the map streams its tiles. On an interlaced
    /// screen, also if the map lacks `interlace = true`, or repeats after an odd number of rows.
    #[track_caller]
    pub fn split(mut self, video: &mut Video) -> Result<SplitMap<N>, Error> {
        assert!(halves::is_split(), "split the screen before the map, with set_split_screen");
        assert!(video.plane_size() == (COLUMNS, ROWS), "a split map needs planes of 64x32 cells");
        assert!(self.map.streamer.is_none(), "a streamed map cannot be split");
        // Parallax may count from the middle of what is seen.
        let (mode, mut viewport) = (&video.peek().mode, Mode::ZERO);
        (viewport.width, viewport.height) = (mode.width, halves::viewport_height(mode));
        let mut planes = heapless::Vec::new();
        for (layer, source) in self.layers.iter_mut().zip(self.map.planes) {
            if interlace::is_on() {
                layer.assert_paired();
            }
            let lower_table = vram::allocate_table(COLUMNS * ROWS / 16, 256)?;
            let tables = [video.peek().mode.table(layer.plane()).address, lower_table.first() * 32];
            let halves =
                tables.map(|table| Half { table, column: 0, row: 0, shift: 0, rows: Lanes::NEW, columns: Lanes::NEW });
            layer.parallax = Parallax::of(source, &viewport);
            // The layer itself shows no changed cells from now on.
            layer.set_bands(Some(|_, _, _| {}));
            let generation = video.peek().generations[usize::from(layer.on_b)].wrapping_sub(1);
            planes.push(SplitPlane { halves, generation, lower_table }).ok();
        }
        Ok(SplitMap { view: self, planes })
    }
}

impl<const N: usize> SplitMap<N> {
    /// Puts a pixel of the map at the top left corner of each viewport, the upper first, or as near as keeps the
    /// viewport inside a map that does not [repeat](MapView::repeating). Call it once in every frame. Any distance will
    /// do, and always shows at the next commit. See [`SplitMap`] for an example.
    ///
    /// # Panics
    /// If the screen is no longer split.
    #[inline]
    #[track_caller]
    pub fn scroll_to<T: Into<i32>>(&mut self, video: &mut Video, cameras: [(T, T); 2]) {
        assert!(halves::is_split(), "a split map needs a split screen");
        let (edits, cameras) =
            (if N == 0 { &[] } else { &self.view.edits[..] }, cameras.map(|(x, y)| [x.into(), y.into()]));
        video.state().queue.budget.maps_arrive(2);
        for (plane, layer) in self.planes.iter_mut().zip(&self.view.layers) {
            plane.follow(video, layer, edits, &cameras);
        }
    }

    /// [`MapView::cell`].
    #[inline(always)]
    pub fn cell(&self, layer: u8, column: u16, row: u16) -> Option<TileCell> {
        self.view.cell(layer, column, row)
    }

    /// [`MapView::set_cell`], for both halves. On an interlaced screen, a cell of an even row shows with the one that
    /// was packed below it, so copy cells from even rows to even rows.
    ///
    /// ```
    /// # use megadrive::video::{Error, SplitMap, Video};
    /// fn open_door(level: &mut SplitMap<64>, video: &mut Video) -> Result<(), Error> {
    ///     level.set_cell(video, 0, 41, 16, level.cell(0, 200, 2).unwrap())
    /// }
    /// ```
    pub fn set_cell(
        &mut self,
        video: &mut Video,
        layer: u8,
        column: u16,
        row: u16,
        cell: TileCell,
    ) -> Result<(), Error> {
        if self.cell(layer, column, row).is_some() {
            self.view.set_cell(video, layer, column, row, cell)?;
            let (plane, layer) = (&mut self.planes[usize::from(layer)], &self.view.layers[usize::from(layer)]);
            plane.show(video, layer, layer.past_margin(column, row), cell.to_bits());
        }
        Ok(())
    }

    /// [`MapView::animate`].
    pub fn animate(&mut self, video: &mut Video, ticks: u16) -> Result<(), Error> {
        self.view.animate(video, ticks)
    }
}

/// The map's rows in each of the nametable's, as a power of two.
#[inline(always)]
fn tallness() -> u16 {
    interlace::is_on().into()
}

/// An interlaced screen numbers pairs of tiles.
#[inline(always)]
fn for_screen(word: u16) -> u16 {
    if interlace::is_on() { word & !TileCell::TILE | (word & TileCell::TILE) >> 1 } else { word }
}

/// The cells that a viewport can touch, across and down.
#[inline(always)]
fn span(mode: &Mode) -> (u16, u16) {
    (mode.span.0, mode.height / 16 + 1)
}

impl Layer {
    /// The packer marks nothing, but no other map has a pair of tiles under each cell of its first row.
    #[track_caller]
    fn assert_paired(&self) {
        let tile = |column, row| self.cells.get_anywhere(column, row).map(|word| word.wrapping_add(self.first_tile));
        let is_pair = |column| tile(column, 0).zip(tile(column, 1)).is_none_or(|(top, bottom)| top ^ bottom == 1);
        assert!((0..COLUMNS).all(is_pair), "on an interlaced screen, a map needs `interlace = true`");
        assert!(
            self.period(DOWN).is_multiple_of(2),
            "on an interlaced screen, a map must repeat after a multiple of 16 pixels"
        );
    }

    /// Its pixel for a camera's, in a viewport of so many pixels.
    #[inline(always)]
    fn place_in_half(&self, axis: usize, camera: i32, viewport: u16) -> i32 {
        let parallax = self.parallax[axis];
        if self.period(axis) != 0 {
            return parallax.place_anywhere(camera);
        }
        let camera = inside(camera, self.size[axis], viewport);
        if parallax == Parallax::NONE { camera.into() } else { parallax.place(camera).into() }
    }
}

impl SplitPlane {
    #[inline(never)]
    fn follow(&mut self, video: &mut Video, layer: &Layer, edits: &[Edit], cameras: &[[i32; 2]; 2]) {
        let (state, plane) = (video.state(), usize::from(layer.on_b));
        let (width, height) = (state.mode.width, halves::viewport_height(&state.mode));
        let is_drawn = self.generation == state.generations[plane];
        if !is_drawn {
            // Any other view of the plane has to draw it again.
            state.forget_cells(layer.plane());
            self.generation = state.generations[plane];
        }
        let mut follow = |index: usize| {
            let (half, [x, y]) = (&mut self.halves[index], cameras[index]);
            let (x, y) = (layer.place_in_half(ACROSS, x, width), layer.place_in_half(DOWN, y, height));
            let (column, row) = (x >> 3, if interlace::is_on() { y >> 4 } else { y >> 3 });
            if column != half.column || row != half.row || !is_drawn {
                half.move_to(video, layer, edits, column, row, is_drawn);
            }
            (x as u16, (y as u16).wrapping_add((half.shift * 8) << tallness()))
        };
        let (upper, lower) = (follow(0), follow(1));
        video.part(&SCROLL).set(plane, upper.0, upper.1);
        seam::show(plane, self.halves[1].table, lower.0, lower.1.wrapping_sub(height));
    }

    /// Queues a changed cell wherever a half holds it. If that does not fit, the next scroll draws both again.
    fn show(&mut self, video: &mut Video, layer: &Layer, (column, row): (u16, u16), word: u16) {
        let (across, down) = span(&video.peek().mode);
        for half in &self.halves {
            let rows = layer.showings(DOWN, row, half.row << tallness(), down << tallness());
            for below in rows.filter(|below| below & tallness() == 0).map(|below| below >> tallness()) {
                for right in layer.showings(ACROSS, column, half.column, across) {
                    let address =
                        half.address((half.column as u16).wrapping_add(right), (half.row as u16).wrapping_add(below));
                    let (state, staging) = video.state_with(&STAGING);
                    if state.mode.blanked || !state.queue.claim_open(1, 1, 1) {
                        self.generation = state.generations[usize::from(layer.on_b)].wrapping_sub(1);
                        return;
                    }
                    let cells = &mut staging.words()[state.queue.stage(1).into()..][..1];
                    cells[0] = for_screen(word);
                    state.queue.push_staged(Source::words(cells), address, 2);
                }
            }
        }
    }
}

impl Drop for SplitPlane {
    fn drop(&mut self) {
        seam::withdraw(self.lower_table.first() * 32);
    }
}

impl Half {
    #[inline(always)]
    fn address(&self, column: u16, row: u16) -> u16 {
        self.table + (row.wrapping_add(self.shift) % ROWS * COLUMNS + column % COLUMNS) * 2
    }

    #[inline(never)]
    fn move_to(&mut self, video: &mut Video, layer: &Layer, edits: &[Edit], column: i32, row: i32, is_drawn: bool) {
        let (across, down) = span(&video.peek().mode);
        let (right, below) = (column - self.column, row - self.row);
        let is_near = |distance| (-LONGEST_MOVE..=LONGEST_MOVE).contains(&distance);
        let entering = |distance: i32, span: u16| match distance {
            ..=0 => 0..distance.unsigned_abs() as u16,
            _ => span - distance as u16..span,
        };
        let (columns, rows) = if is_drawn && is_near(right) && is_near(below) {
            (entering(right, across), entering(below, down))
        } else {
            self.shift = self.shift.wrapping_sub(below as u16).wrapping_add(ROWS / 2) % ROWS;
            (0..0, 0..down)
        };
        (self.column, self.row) = (column, row);
        columns.for_each(|offset| self.write_column(video, layer, edits, column + i32::from(offset), down));
        rows.for_each(|offset| self.write_row(video, layer, edits, row + i32::from(offset), across));
    }

    #[inline(never)]
    fn write_row(&mut self, video: &mut Video, layer: &Layer, edits: &[Edit], row: i32, count: u16) {
        let (address, column, row) = (self.address(0, row as u16), self.column, row << tallness());
        write_strip::<true, ROW_BLOCKS>(video, address, column as u16 % COLUMNS, count, |blocks| {
            if layer.repeats() {
                layer.read_across(column & !3, row, blocks.as_flattened_mut(), edits);
            } else {
                self.rows.read(layer.cells, column as u16, row as u16, layer.first_tile, blocks);
                if !edits.is_empty() {
                    layer.patch_row(blocks.as_flattened_mut(), column as u16 & !3, row as u16, edits);
                }
            }
            let cells = &mut blocks.as_flattened_mut()[(column & 3) as usize..][..count.into()];
            if interlace::is_on() {
                cells.iter_mut().for_each(|word| *word = for_screen(*word));
            }
            cells
        });
    }

    #[inline(never)]
    fn write_column(&mut self, video: &mut Video, layer: &Layer, edits: &[Edit], column: i32, count: u16) {
        let (address, first) = (self.table + column as u16 % COLUMNS * 2, (self.row as u16).wrapping_add(self.shift));
        let row = self.row << tallness();
        write_strip::<false, COLUMN_BLOCKS>(video, address, first % ROWS, count, |blocks| {
            let blocks = &mut blocks[..if interlace::is_on() { COLUMN_BLOCKS } else { COLUMN_BLOCKS.div_ceil(2) }];
            if layer.repeats() {
                layer.read_down(column, row & !3, blocks.as_flattened_mut(), edits);
            } else {
                self.columns.read(layer.cells, column as u16, row as u16, layer.first_tile, blocks);
                if !edits.is_empty() {
                    layer.patch_column(blocks.as_flattened_mut(), column as u16, row as u16 & !3, edits);
                }
            }
            let cells = &mut blocks.as_flattened_mut()[(row & 3) as usize..];
            if interlace::is_on() {
                (0..count.into()).for_each(|index| cells[index] = for_screen(cells[2 * index]));
            }
            &mut cells[..count.into()]
        });
    }
}

/// Writes `count` cells of the row or column that starts at `address`, from its cell `first` on and round its end. `read`
/// fills some blocks, and gives the cells among them.
#[inline(always)]
fn write_strip<const IS_ROW: bool, const BLOCKS: usize>(
    video: &mut Video,
    address: u16,
    first: u16,
    count: u16,
    read: impl FnOnce(&mut [[u16; 4]; BLOCKS]) -> &mut [u16],
) {
    let (step, length) = if IS_ROW { (2, COLUMNS) } else { (2 * COLUMNS as u8, ROWS) };
    let (state, staging) = video.state_with(&STAGING);
    let is_queued = !state.mode.blanked && state.queue.claim_open(count, 2, BLOCKS as u16 * 4);
    let mut spare;
    let cells = read(if is_queued {
        staging.take(&mut state.queue)
    } else {
        core::hint::cold_path();
        spare = [[0; 4]; BLOCKS];
        &mut spare
    });
    let (before, after) = cells.split_at(count.min(length - first).into());
    let mut send = |cells: &[u16], address: u16| match is_queued {
        true => state.queue.push_staged(Source::words(cells), address, step),
        false => write_now(cells, address, step),
    };
    send(before, address + first * u16::from(step));
    if !after.is_empty() {
        send(after, address);
    }
}

/// Unlike a transfer, this can go between the H-interrupts of consecutive lines.
#[cold]
fn write_now(cells: &[u16], address: u16, step: u8) {
    direct::bursts(cells.len() as u16, Pace::Cpu, |offset, count| {
        hw::set_register(register::STEP, step);
        hw::write_command(Command::write(Memory::Vram, address + offset * u16::from(step)));
        cells[offset.into()..][..count.into()].iter().for_each(|&word| hw::write_data(word));
        hw::set_register(register::STEP, 2);
    });
}
