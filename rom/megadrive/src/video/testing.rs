//! What host tests can learn about the viewports of a split screen.

use std::vec::Vec;

use super::picture::raster::seam::PLANES;
use super::picture::sprite::halves;
use super::{Plane, TileCell};
use crate::hw::{interlace, machine, register};
use crate::testing::{HardwareSprite, Machine};

/// The picture's lines above the seam.
fn seam() -> u16 {
    if machine().vdp.register(register::MODE_2) & 8 == 0 { 112 } else { 120 }
}

/// The screen's line at which a viewport starts. An interlaced screen has twice the lines.
fn top(player: usize) -> u16 {
    if player == 0 { 0 } else { seam() << u16::from(interlace::is_on()) }
}

/// The cell for one of the two tiles that an interlaced screen's cell shows.
fn untall(cell: TileCell, is_second: bool) -> TileCell {
    TileCell::from_bits(cell.to_bits() & !TileCell::TILE | (cell.tile() * 2 + u16::from(is_second)) & TileCell::TILE)
}

impl Machine {
    /// The hardware sprites that one half of a split screen shows, at that viewport's own places.
    ///
    /// ```
    /// use megadrive::video::Split;
    ///
    /// let (mut console, machine) = megadrive::testing::console();
    /// console.video.set_split_screen(Split::Halves)?;
    /// let ball = console.video.allocate_tiles(4)?;
    /// let mut frame = console.video.frame();
    /// frame.viewports(|viewport| viewport.draw_tiles(ball.cell(0), 2, 2, 100, 20 * viewport.player() as i16));
    /// frame.commit();
    /// assert_eq!(machine.viewport_sprites(1)[0].y, 20);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the screen is not split.
    pub fn viewport_sprites(&self, player: usize) -> Vec<HardwareSprite> {
        assert!(halves::is_split(), "the screen is not split");
        let upper_table = u16::from(machine().vdp.register(register::SPRITES)) << 9;
        let mut sprites = self.sprites_in(if player == 0 { upper_table } else { halves::lower_table() });
        sprites.retain(|sprite| sprite.x + sprite.width > 0);
        for sprite in &mut sprites {
            sprite.y -= top(player) as i16;
            if interlace::is_on() {
                sprite.cell = untall(sprite.cell, false);
            }
        }
        sprites
    }

    /// The cell of plane A or B that shows at a pixel of one half of a split screen, as
    /// [`SplitMap::cell`](super::SplitMap::cell) would give it.
    ///
    /// ```
    /// # use megadrive::video::{Plane, TileCell};
    /// # fn example(machine: &megadrive::testing::Machine, wall: TileCell) {
    /// assert_eq!(machine.viewport_cell(1, Plane::A, 160, 56), wall); // The middle of the lower half.
    /// # }
    /// ```
    ///
    /// # Panics
    /// If the screen is not split, or the plane is the window.
    pub fn viewport_cell(&self, player: usize, plane: Plane, x: u16, y: u16) -> TileCell {
        assert!(halves::is_split(), "the screen is not split");
        let (index, planes) = (plane.scroll_index().expect("the window has no viewports"), PLANES.get());
        let (tallness, y) = (u16::from(interlace::is_on()), top(player) + y);
        let cell_at = |moved_up: u16, cell: &dyn Fn(u16) -> TileCell| {
            let y = y.wrapping_add(moved_up);
            let cell = cell((y / 8) >> tallness);
            if interlace::is_on() { untall(cell, (y & 8 != 0) != cell.flip().1) } else { cell }
        };
        match planes.tables[index].get() {
            table @ 1.. if player != 0 => cell_at(planes.y[index].get(), &|row| {
                let column = x.wrapping_sub(planes.x[index].get()) / 8 % 64;
                TileCell::from_bits(self.word(table + (row % 32 * 64 + column) * 2))
            }),
            _ => {
                let (column, moved_up) =
                    (self.plane_position(plane, x, y >> tallness).0 / 8, machine().vdp.scroll[index]);
                cell_at(moved_up, &|row| self.cell(plane, column, row))
            }
        }
    }
}
