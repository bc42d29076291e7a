//! Pads, multitaps, mice and light guns. Every commit of a frame reads them. They may be plugged in or pulled out at
//! any time.

mod accessories;
mod buttons;
mod calibration;
mod gun;
mod gun_port;
#[cfg(test)]
mod gun_tests;
mod mouse;
mod multitap;
mod pad;
mod port;
mod record;
mod repeat;
#[cfg(test)]
mod tests;

use core::cell::Cell;
use core::marker::PhantomData;

pub use buttons::Buttons;
pub use gun::{Gun, GunButton, GunKind};
pub use mouse::{Mouse, MouseButton};
pub use pad::{Pad, PadKind};
pub use repeat::Repeat;

use crate::global::global;
use crate::math::Point;

/// The most that two multitaps take.
const PLAYERS: usize = 8;

global! {
    static PADS: [Cell<Pad>; PLAYERS] = [const { Cell::new(Pad::ABSENT) }; PLAYERS];
}

global! {
    /// A pointer, so that the linker drops the code from games that do not ask for it.
    static POLL_ACCESSORIES: Cell<Option<fn()>> = Cell::new(None);
}

/// The state of the controllers, as the last commit read it.
///
/// ```
/// use megadrive::input::Buttons;
///
/// # let (mut console, machine) = megadrive::testing::console();
/// # machine.hold(0, Buttons::START);
/// while !console.input.pad(0).pressed(Buttons::START) {
///     console.video.commit();
/// }
/// ```
#[doc(alias("joypad", "controller", "JOY_init"))]
#[derive(Debug)]
pub struct Input(PhantomData<*mut ()>);

impl Input {
    pub(crate) fn start() -> Self {
        port::exclusively(|| (0..2).for_each(port::rest));
        Self(PhantomData)
    }

    /// A player's pad, as the last commit read it. Players count from 0. A player with no pad holds no buttons.
    ///
    /// ```
    /// use megadrive::input::Buttons;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # machine.hold(1, Buttons::B);
    /// console.video.commit(); // The second player is holding B.
    /// assert!(console.input.pad(1).held(Buttons::B));
    /// assert!(!console.input.pad(0).held(Buttons::B));
    /// ```
    #[doc(alias = "JOY_readJoypad")]
    #[inline]
    pub fn pad(&self, player: usize) -> Pad {
        PADS.get().get(player).map_or(Pad::ABSENT, Cell::get)
    }

    /// Looks for Sega's and EA's multitaps and for mice from now on, which makes each read longer.
    ///
    /// Players are numbered through port 1 and then port 2. A port counts for one player, or for four if it has a multitap.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # machine.plug_multitap(megadrive::testing::Multitap::Ea);
    /// # (0..4).for_each(|player| machine.plug(player, Some(megadrive::input::PadKind::ThreeButton)));
    /// console.input.enable_accessories();
    /// console.video.commit();
    /// let players = (0..8).filter(|&player| console.input.pad(player).kind().is_some()).count();
    /// # assert_eq!(players, 4);
    /// ```
    #[doc(alias("JOY_setSupport", "multitap", "Team Player"))]
    pub fn enable_accessories(&mut self) {
        POLL_ACCESSORIES.get().set(Some(accessories::poll));
    }

    /// The first (0) or second (1) mouse as of the last commit, wherever it is plugged in. There is none until
    /// [`Self::enable_accessories`] has been called.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.input.enable_accessories();
    /// # machine.use_mouse(0, 5, -2, &[megadrive::input::MouseButton::Left]);
    /// console.video.commit();
    /// let has_mouse = console.input.mouse(0).is_some();
    /// # assert!(has_mouse);
    /// ```
    pub fn mouse(&self, number: usize) -> Option<Mouse> {
        accessories::MICE.get().get(number)?.get()
    }

    /// Looks for a Menacer or for Justifiers in port 2 from now on, and for the other
    /// [accessories](Self::enable_accessories) too. With 2 `guns`, each Justifier gets a new aim in every second frame.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.input.enable_light_guns(1);
    /// console.video.commit();
    /// if console.input.gun(0).is_none() {
    ///     console.video.text(megadrive::video::Plane::A, 8, 12).print("PLUG A GUN INTO PORT 2");
    /// }
    /// ```
    ///
    /// # Panics
    /// If `guns` is neither 1 nor 2, or the game has a handler of its own for the level 2 interrupt.
    #[doc(alias("JOY_SUPPORT_MENACER", "JOY_SUPPORT_JUSTIFIER_BLUE", "JOY_SUPPORT_JUSTIFIER_BOTH"))]
    #[track_caller]
    pub fn enable_light_guns(&mut self, guns: usize) {
        assert!(matches!(guns, 1 | 2), "a game can have 1 or 2 light guns");
        self.enable_accessories();
        gun_port::enable(guns == 2);
    }

    /// The first (0) or second (1) light gun as of the last commit. There is none until [`Self::enable_light_guns`] has
    /// been called. A Justifier cannot tell whether its second gun is plugged in, so an absent one just sees no light.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// if let Some(aim) = console.input.gun(0).and_then(|gun| gun.aim()) {
    ///     megadrive::log!("aiming at {}, {}", aim.x, aim.y);
    /// }
    /// ```
    pub fn gun(&self, number: usize) -> Option<Gun> {
        gun_port::gun(number)
    }

    /// Says that a gun now points at `target`, which corrects its aim from the next commit on. A second target, at least
    /// 128 pixels to the side of the first, also corrects its scale.
    ///
    /// It returns `false` and changes nothing if the gun sees no light, or the target is off the screen.
    ///
    /// ```
    /// # use megadrive::input::{GunButton, Input};
    /// # use megadrive::math::Point;
    /// fn has_shot_the_middle(input: &mut Input) -> bool {
    ///     input.gun(0).is_some_and(|gun| gun.pressed(GunButton::Trigger)) && input.calibrate_gun(0, Point::new(160, 112))
    /// }
    /// ```
    pub fn calibrate_gun(&mut self, number: usize, target: Point) -> bool {
        gun_port::calibrate(number, target).is_some()
    }

    /// Reads the pads. A commit does this, so only a game that commits [in steps](crate::video::Queued) calls it.
    ///
    /// Call it once a frame, since a six-button pad needs 2 ms between reads.
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.video.frame().finish().wait().upload();
    /// console.input.poll();
    /// ```
    #[doc(alias = "JOY_update")]
    pub fn poll(&mut self) {
        poll();
    }
}

/// Whether a read waits for no device.
#[inline(always)]
pub(crate) fn reads_only_pads() -> bool {
    POLL_ACCESSORIES.get().get().is_none()
}

#[inline(never)]
pub(crate) fn poll() {
    read_ports();
    if cfg!(feature = "record") {
        record::log_read();
    }
}

#[inline(always)]
fn read_ports() {
    if let Some(poll) = POLL_ACCESSORIES.get().get() {
        return poll();
    }
    // Only when this is inlined can the compiler skip the decoding of a pad that the game never asks for.
    let readings = port::exclusively(
        #[inline(always)]
        || [pad::read(0), pad::read(1)],
    );
    for (pad, (kind, held)) in PADS.get().iter().zip(readings) {
        pad.set(pad.get().followed_by(kind, held));
    }
}
