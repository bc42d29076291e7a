//! A console for `cargo test`: set the pads, run the game's code, and read back what the VDP holds.
//!
//! The model has the chips' memories and registers, but draws no pixels and counts no cycles. A commit returns at once, with the
//! same budgets as on a console.
//!
//! ```
//! use megadrive::input::Buttons;
//! use megadrive::video::Plane;
//!
//! let (mut console, machine) = megadrive::testing::console();
//! machine.hold(0, Buttons::START);
//! console.video.commit();
//! if console.input.pad(0).pressed(Buttons::START) {
//!     console.video.text(Plane::A, 17, 13).print("PAUSED");
//! }
//! assert_eq!(machine.text(Plane::A, 13).trim(), "PAUSED");
//! ```

use core::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use crate::formats::Tile;
pub use crate::harness::{assert_screen, hold};
pub use crate::hw::Multitap;
use crate::hw::host::{GunModel, Hand};
use crate::hw::{machine, register, status};
use crate::input::{Buttons, GunButton, GunKind, MouseButton, PadKind};
use crate::math::Point;
use crate::video::{Color, Plane, TileCell};
use crate::{Console, global};

/// A freshly booted NTSC console with two six-button pads, and a [`Machine`] to inspect its hardware with.
///
/// ```
/// let (console, _machine) = megadrive::testing::console();
/// assert_eq!(console.video.resolution(), (320, 224));
/// ```
///
/// # Panics
/// If this thread's last console has not been dropped.
pub fn console() -> (Console, Machine) {
    start(false)
}

/// The same as [`console`], but a PAL console, which shows 50 frames a second.
///
/// ```
/// let (console, _machine) = megadrive::testing::pal_console();
/// assert!(console.video.is_pal());
/// ```
pub fn pal_console() -> (Console, Machine) {
    start(true)
}

fn start(pal: bool) -> (Console, Machine) {
    assert!(!machine().video_in_use, "this thread already has a console; drop that one first");
    global::reset();
    machine().pal = pal;
    // SAFETY: this thread has no `Video`, and an `Input` holds nothing.
    (unsafe { crate::console::boot() }, Machine(PhantomData))
}

/// The hardware behind this thread's console.
///
/// ```
/// use megadrive::video::Color;
///
/// let (mut console, machine) = megadrive::testing::console();
/// console.video.set_color(1, Color::WHITE);
/// console.video.commit();
/// assert_eq!(machine.color(1), Color::WHITE);
/// ```
#[derive(Debug)]
pub struct Machine(PhantomData<*mut ()>);

/// An entry of the VDP's sprite table.
///
/// ```
/// let (mut console, machine) = megadrive::testing::console();
/// let tiles = console.video.allocate_tiles(4).unwrap();
/// let mut frame = console.video.frame();
/// frame.draw_tiles(tiles.cell(0), 2, 2, 100, 50);
/// frame.commit();
///
/// let sprite = machine.sprites()[0];
/// assert_eq!((sprite.x, sprite.y, sprite.width), (100, 50, 16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HardwareSprite {
    /// Its left edge on screen.
    pub x: i16,
    /// Its top edge on screen.
    pub y: i16,
    /// Its width in pixels.
    pub width: i16,
    /// Its height in pixels.
    pub height: i16,
    /// Its first tile, palette line, flips and priority.
    pub cell: TileCell,
}

impl Machine {
    /// Holds exactly these buttons of a player's pad. The game sees them after its next commit.
    ///
    /// ```
    /// use megadrive::input::Buttons;
    ///
    /// let (mut console, machine) = megadrive::testing::console();
    /// machine.hold(0, Buttons::RIGHT);
    /// console.video.commit();
    /// assert_eq!(console.input.pad(0).x(), 1);
    /// ```
    pub fn hold(&self, player: usize, buttons: Buttons) {
        let pad = &mut machine().ports.sockets[player].pad;
        pad.replay(None);
        pad.held = buttons;
    }

    /// Has the first two pads follow an input script, such as `cargo mega run --record` writes, until the next
    /// [`Self::hold`]. Each commit is one step of it. It returns the number of steps.
    ///
    /// ```
    /// let (mut console, machine) = megadrive::testing::console();
    /// let mut x = 0;
    /// for _ in 0..machine.replay("10 right \n 40 none") {
    ///     console.video.commit();
    ///     x += console.input.pad(0).x();
    /// }
    /// assert_eq!(x, 30);
    /// ```
    ///
    /// # Panics
    /// If the script has a mistake.
    #[track_caller]
    pub fn replay(&self, script: &str) -> u32 {
        let script = match mega_input_script::Script::parse(script) {
            Ok(script) => script,
            Err(error) => panic!("the input script has a mistake in line {error}"),
        };
        (0..2).for_each(|player| machine().ports.sockets[player].pad.replay(Some((script.clone(), player))));
        script.last_time() + 1
    }

    /// Gives a player another kind of pad, or none.
    pub fn plug(&self, player: usize, kind: Option<PadKind>) {
        let socket = &mut machine().ports.sockets[player];
        (socket.pad.kind, socket.mouse) = (kind, None);
    }

    /// Plugs multitaps in or pulls them out. Each player keeps their pad or mouse, if there is still a socket for it.
    pub fn plug_multitap(&self, multitap: Multitap) {
        machine().ports.multitap = multitap;
    }

    /// Gives a player a mouse instead of a pad, moves it by `dx` and `dy`, and holds exactly these of its buttons.
    pub fn use_mouse(&self, player: usize, dx: i16, dy: i16, buttons: &[MouseButton]) {
        let socket = &mut machine().ports.sockets[player];
        let mouse = socket.mouse.get_or_insert_default();
        mouse.motion = [mouse.motion[0] + i32::from(dx), mouse.motion[1] - i32::from(dy)];
        mouse.held = buttons.iter().fold(0, |held, &button| held | 1 << button as u8);
    }

    /// Puts a light gun into port 2 in place of what is there, aims it, and holds exactly these of its buttons. `gun` is
    /// 1 for a Justifier's second gun. The game first sees an aim after two commits, as on a console.
    ///
    /// ```
    /// use megadrive::input::{GunButton, GunKind};
    /// use megadrive::math::Point;
    ///
    /// let (mut console, machine) = megadrive::testing::console();
    /// console.input.enable_light_guns(1);
    /// machine.use_gun(GunKind::Justifier, 0, Some(Point::new(100, 60)), &[GunButton::Trigger]);
    /// console.video.commit();
    /// console.video.commit();
    /// assert_eq!(console.input.gun(0).unwrap().aim(), Some(Point::new(100, 60)));
    /// ```
    pub fn use_gun(&self, kind: GunKind, gun: usize, aim: Option<Point>, buttons: &[GunButton]) {
        let ports = &mut machine().ports;
        let mut hands = ports.gun.take().map(|model| model.hands).unwrap_or_default();
        hands[gun] = Hand { aim, held: buttons.iter().fold(0, |held, &button| held | 1 << button as u8) };
        ports.gun = Some(GunModel { kind, hands });
        ports.sockets[1] = Default::default();
        ports.sockets[1].pad.kind = None;
    }

    /// Pulls any light gun out, which leaves port 2 empty. Commit once before plugging something else in, as a player
    /// would take that long.
    pub fn unplug_gun(&self) {
        machine().ports.gun = None;
    }

    /// Raises the VDP's collision flag, as two overlapping sprites would.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// machine.raise_sprite_collision();
    /// console.video.commit();
    /// assert!(console.video.sprite_collision());
    /// ```
    pub fn raise_sprite_collision(&self) {
        machine().vdp.status |= status::COLLISION;
    }

    /// Raises the VDP's overflow flag, as too many sprites on a scanline would.
    pub fn raise_line_overflow(&self) {
        machine().vdp.status |= status::OVERFLOW;
    }

    /// The lines that `log!` has printed.
    ///
    /// ```
    /// let (_console, machine) = megadrive::testing::console();
    /// megadrive::log!("{} lives", 3);
    /// assert_eq!(machine.log(), ["3 lives"]);
    /// ```
    pub fn log(&self) -> Vec<String> {
        machine().vdp.log.clone()
    }

    /// Whether the display is on.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.blank();
    /// assert!(!machine.is_displaying());
    /// ```
    pub fn is_displaying(&self) -> bool {
        read_register(register::MODE_2) & 0x40 != 0
    }

    /// The number of bytes that DMA has transferred since the last vblank began.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.commit();
    /// assert!(machine.dma_bytes() <= usize::from(console.video.report().dma_budget));
    /// ```
    pub fn dma_bytes(&self) -> usize {
        machine().vdp.transferred
    }

    /// The hardware sprites, from front to back. Those that are wholly above the screen are left out.
    ///
    /// # Panics
    /// If the list does not end within the table.
    pub fn sprites(&self) -> Vec<HardwareSprite> {
        self.sprites_in(read_register(register::SPRITES) << 9)
    }

    pub(crate) fn sprites_in(&self, table: u16) -> Vec<HardwareSprite> {
        let (capacity, tallness) = (if is_wide() { 80 } else { 64 }, u16::from(crate::hw::interlace::is_on()));
        let (mut sprites, mut index) = (Vec::new(), 0);
        for _ in 0..capacity {
            let [y, shape, cell, x] = [0, 2, 4, 6].map(|offset| self.word(table + index * 8 + offset));
            let [x, y] = [(x, 0), (y, tallness)].map(|(place, tall)| (place % (512 << tall)) as i16 - (128 << tall));
            let [width, height] = [(10, 0), (8, tallness)].map(|(at, tall)| ((shape >> at & 3) as i16 * 8 + 8) << tall);
            if y + height > 0 {
                sprites.push(HardwareSprite { x, y, width, height, cell: TileCell::from_bits(cell) });
            }
            index = shape & 0x7F;
            if index == 0 {
                return sprites;
            }
            assert!(index < capacity, "a sprite is linked to entry {index}");
        }
        panic!("the sprite list never ends")
    }

    /// A cell of a plane's nametable.
    #[doc(alias = "nametable")]
    pub fn cell(&self, plane: Plane, column: u16, row: u16) -> TileCell {
        let (columns, rows) = plane_size(plane);
        let table = match plane {
            Plane::A => read_register(register::PLANE_A) << 10,
            Plane::B => read_register(register::PLANE_B) << 13,
            Plane::Window => read_register(register::WINDOW) << 10,
        };
        TileCell::from_bits(self.word(table + (row % rows * columns + column % columns) * 2))
    }

    /// A row of a plane as text in the built-in font, without the spaces at its end. Any other tile reads as U+FFFD.
    ///
    /// ```
    /// use megadrive::video::Plane;
    ///
    /// let (mut console, machine) = megadrive::testing::console();
    /// console.video.text(Plane::A, 2, 1).print("READY");
    /// assert_eq!(machine.text(Plane::A, 1), "  READY");
    /// ```
    pub fn text(&self, plane: Plane, row: u16) -> String {
        let character = |column| match self.cell(plane, column, row).tile() {
            tile @ 0..95 => char::from(tile as u8 + b' '),
            _ => char::REPLACEMENT_CHARACTER,
        };
        (0..plane_size(plane).0).map(character).collect::<String>().trim_end().into()
    }

    /// Which pixel of a plane is shown at the screen's pixel (`x`, `y`), after scrolling.
    pub fn plane_position(&self, plane: Plane, x: u16, y: u16) -> (u16, u16) {
        if plane == Plane::Window {
            return (x, y);
        }
        let (mode, index) = (read_register(register::SCROLL_MODE), plane as u16);
        let line = [0, y & 7, y & !7, y][usize::from(mode & 3)];
        let moved_right = self.word((read_register(register::SCROLL_TABLE) << 10) + line * 4 + index * 2);
        let column = if mode & 4 == 0 { 0 } else { x / 16 };
        let moved_up = machine().vdp.scroll[usize::from(column * 2 + index)];
        let (columns, rows) = plane_size(plane);
        (x.wrapping_sub(moved_right) % (columns * 8), y.wrapping_add(moved_up) % (rows * 8))
    }

    /// A tile of VRAM.
    pub fn tile(&self, number: u16) -> Tile {
        Tile(machine().vdp.video.as_chunks().0[usize::from(number)])
    }

    /// A word of VRAM.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.vdp().write(megadrive::video::Memory::Vram, 0x2000, &[0x1234]);
    /// assert_eq!(machine.word(0x2000), 0x1234);
    /// ```
    #[doc(alias = "VRAM")]
    pub fn word(&self, address: u16) -> u16 {
        machine().vdp.word(address)
    }

    /// One of the 64 colours in CRAM.
    #[doc(alias = "CRAM")]
    pub fn color(&self, index: u8) -> Color {
        Color::from_bits(machine().vdp.colors[usize::from(index)])
    }
}

fn read_register(number: u8) -> u16 {
    machine().vdp.register(number).into()
}

fn is_wide() -> bool {
    read_register(register::MODE_4) & 1 != 0
}

fn plane_size(plane: Plane) -> (u16, u16) {
    let size = read_register(register::PLANE_SIZE);
    match plane {
        Plane::Window => (if is_wide() { 64 } else { 32 }, 32),
        _ => ((size & 3) * 32 + 32, (size >> 4 & 3) * 32 + 32),
    }
}
