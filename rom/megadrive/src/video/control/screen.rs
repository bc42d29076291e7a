//! Screen modes: the resolution, the planes' size, and shadow and highlight.

use crate::hw::{self, Command, Memory, register};
use crate::video::chip::mode::{LARGE_PLANES, PLANE_A, PLANE_B, SHADOW_HIGHLIGHT, SMALL_PLANES, TALL, WIDE};
use crate::video::chip::{Nametable, Plane};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::picture::plane::Window;
use crate::video::picture::{scroll, sprite};
use crate::video::resources::vram;

/// At the next commit.
impl Video {
    /// Changes the screen to 256 or 320 pixels by 224, or by 240 on a PAL console. It [blanks](Self::blank) the
    /// display, and clears and hides the window.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_resolution(256, 224)?;
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[doc(alias("VDP_setScreenWidth256", "VDP_setScreenWidth320", "VDP_setScreenHeight240", "H32", "H40", "V30"))]
    pub fn set_resolution(&mut self, width: u16, height: u16) -> Result<(), Error> {
        if !matches!(width, 256 | 320) || !(height == 224 || height == 240 && self.is_pal()) {
            return Err(Error::Resolution(width, height));
        }
        self.blank();
        let state = self.state();
        let mode = &mut state.mode;
        (mode.width, mode.height) = (width, height);
        mode.set_bits(register::MODE_4, WIDE, width == 320);
        mode.set_bits(register::MODE_2, TALL, height == 240);
        let [a, b, window] = mode.tables;
        mode.set_tables([a, b, Nametable::new(window.address, if width == 320 { 64 } else { 32 }, 32)]);
        mode.span = (width / 8 + 1, height / 8 + 1);
        state.queue.budget.set_total(mode);
        state.forget_cells(Plane::A);
        state.forget_cells(Plane::B);
        self.set_window(Window::Hidden);
        self.clear_plane(Plane::Window);
        self.tables_moved();
        Ok(())
    }

    /// Makes planes A and B 32, 64 or 128 cells each way, with at most 4,096 cells. It [blanks](Self::blank) the
    /// display and clears all three planes. Planes of 4,096 cells take the room of 192 tiles.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.video.set_plane_size(64, 64)?;
    /// assert_eq!(console.video.plane_size(), (64, 64));
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    #[doc(alias("VDP_setPlaneSize"))]
    pub fn set_plane_size(&mut self, columns: u16, rows: u16) -> Result<(), Error> {
        let layout = match (columns, rows) {
            (32, 32) | (64, 32) | (32, 64) => SMALL_PLANES,
            (64, 64) | (128, 32) | (32, 128) => LARGE_PLANES,
            _ => return Err(Error::PlaneSize(columns, rows)),
        };
        vram::set_limit(layout.first_table / 32)?;
        self.blank();
        let mode = &mut self.state().mode;
        let window = Nametable::new(layout.window, mode.table(Plane::Window).columns(), 32);
        mode.set_tables([Nametable::new(PLANE_A, columns, rows), Nametable::new(PLANE_B, columns, rows), window]);
        (mode.send_sprite_table, mode.scroll_table) = (Command::dma(Memory::Vram, layout.sprites), layout.scroll);
        mode.write_scroll_table = Command::write(Memory::Vram, layout.scroll);
        mode.set(register::PLANE_SIZE, ((rows / 32 - 1) << 4 | (columns / 32 - 1)) as u8);
        mode.set(register::WINDOW, (layout.window >> 10) as u8);
        mode.set(register::SPRITES, (layout.sprites >> 9) as u8);
        mode.set(register::SCROLL_TABLE, (layout.scroll >> 10) as u8);
        for plane in [Plane::A, Plane::B, Plane::Window] {
            self.clear_plane(plane);
        }
        self.tables_moved();
        Ok(())
    }

    /// Has the sprite and scroll tables written again at the next commit.
    pub(super) fn tables_moved(&mut self) {
        scroll::invalidate(self);
        let state = self.state();
        // The chip refreshes its copy of the sprite table only for writes to where it believes the table to be.
        for number in [register::SPRITES, register::MODE_4] {
            hw::set_register(number, state.mode.get(number));
        }
        sprite::fit_to(&state.mode);
    }

    /// Turns shadow and highlight on or off. With it on, a pixel is darkened unless a plane's cell there has priority;
    /// and in sprites of palette line 3, colour 14 brightens and colour 15 darkens what is beneath.
    ///
    /// ```
    /// # use megadrive::video::Plane;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_shadow_highlight(true);
    /// video.text(Plane::A, 2, 2).priority(true).print("LIT"); // All else is in shadow.
    /// ```
    #[doc(alias("VDP_setHilightShadow"))]
    pub fn set_shadow_highlight(&mut self, on: bool) {
        self.state().mode.set_bits(register::MODE_4, SHADOW_HIGHLIGHT, on);
    }
}
