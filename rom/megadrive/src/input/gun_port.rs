//! Reading light guns in port 2. While one is there, the port's select pin is an input, on which the gun reports light.
//! It does so once, and must then be reset.

use core::cell::Cell;

use super::calibration::Calibration;
use super::port::{self, Greeting, SELECT, briefly};
use super::{Gun, GunKind};
use crate::global::global;
use crate::hw;
use crate::hw::light::{self, Sighting};
use crate::math::Point;

pub const PORT: usize = 1;

/// TR, which chooses a Justifier's second gun, and has a Menacer ask for its buttons.
const CHOOSE: u8 = 0x20;
/// TL, which resets the light sensor.
const RESET: u8 = 0x10;
/// Among the port's outputs: the select pin raises the external interrupt.
const INTERRUPT: u8 = 0x80;

struct Player {
    gun: Cell<Option<Gun>>,
    seen: Cell<Option<Sighting>>,
    calibration: Cell<Calibration>,
}

struct Guns {
    plugged: Cell<Option<GunKind>>,
    wants_two: Cell<bool>,
    /// The two Justifiers share a wire, so they take turns to look for light.
    second_is_looking: Cell<bool>,
    players: [Player; 2],
}

global! {
    static GUNS: Guns = Guns {
        plugged: Cell::new(None),
        wants_two: Cell::new(false),
        second_is_looking: Cell::new(false),
        players: [const {
            Player { gun: Cell::new(None), seen: Cell::new(None), calibration: Cell::new(Calibration::NONE) }
        }; 2],
    };
}

pub fn enable(wants_two: bool) {
    light::turn_on();
    GUNS.get().wants_two.set(wants_two);
}

pub fn gun(number: usize) -> Option<Gun> {
    GUNS.get().players.get(number)?.gun.get()
}

pub fn calibrate(number: usize, target: Point) -> Option<()> {
    let (player, (width, height)) = (GUNS.get().players.get(number)?, light::screen());
    let seen = player.seen.get().filter(|_| (0..width).contains(&target.x) && (0..height).contains(&target.y))?;
    let mut calibration = player.calibration.get();
    calibration.learn(seen, target);
    player.calibration.set(calibration);
    Some(())
}

#[inline(always)]
pub fn is_plugged_in() -> bool {
    light::is_on() && GUNS.get().plugged.get().is_some()
}

/// Takes the port over if the greeting is a gun's. It must be called from within [`port::exclusively`].
#[inline(always)]
pub fn answers(port: usize, greeting: Greeting) -> bool {
    light::is_on() && port == PORT && take_over(greeting)
}

fn take_over(greeting: Greeting) -> bool {
    let kind = match greeting.nibbles() {
        [0, 0] => GunKind::Menacer,
        [0, 1..=3] => GunKind::Justifier,
        _ => return false,
    };
    hw::write_port(PORT, SELECT | CHOOSE | RESET);
    hw::set_port_outputs(PORT, INTERRUPT | CHOOSE | RESET);
    GUNS.get().plugged.set(Some(kind));
    // No light has been looked for yet.
    light::forget();
    true
}

/// Reads the guns, and has one look for light in the coming picture. If they have gone, it gives the port back.
#[inline(never)]
pub fn poll() {
    let guns = GUNS.get();
    let Some(kind) = guns.plugged.get() else { return };
    let has_two = kind == GunKind::Justifier && guns.wants_two.get();
    let has_looked = guns.second_is_looking.get();
    guns.players[usize::from(has_looked)].seen.set(light::sighting());
    let second_looks = has_two && !has_looked;
    guns.second_is_looking.set(second_looks);

    let buttons = match kind {
        GunKind::Menacer => read_menacer().map(|held| [held, 0]),
        GunKind::Justifier => read_justifiers(second_looks),
    };
    light::forget();
    if buttons.is_none() {
        guns.plugged.set(None);
        guns.second_is_looking.set(false);
        briefly(|| port::rest(PORT));
    }
    for (number, player) in guns.players.iter().enumerate() {
        if let Some(buttons) = buttons.filter(|_| number == 0 || has_two) {
            let aim = player.seen.get().map(|seen| player.calibration.get().aim(kind, seen));
            let before = player.gun.get().map_or(0, |gun| gun.now);
            player.gun.set(Some(Gun { kind, aim, now: buttons[number], before }));
        } else {
            player.gun.set(None);
            player.seen.set(None);
        }
    }
}

fn read_justifiers(second_looks: bool) -> Option<[u8; 2]> {
    let read = |gun: u8| {
        hw::write_port(PORT, gun);
        let pins = hw::read_port(PORT);
        hw::write_port(PORT, gun | RESET);
        // A Justifier keeps two pins low, which an empty port and a pad do not.
        (pins & 0x0C == 0).then_some(!pins & 3)
    };
    let (first, second) = (briefly(|| read(0))?, briefly(|| read(CHOOSE))?);
    let looking = if second_looks { CHOOSE } else { 0 };
    briefly(|| {
        hw::write_port(PORT, looking | RESET);
        hw::write_port(PORT, looking);
    });
    Some([first, second])
}

/// The gun answers its receiver by infrared, which takes most of this time. Interrupts are let in meanwhile.
fn read_menacer() -> Option<u8> {
    let pulse = |then: u8| {
        hw::write_port(PORT, CHOOSE | RESET);
        hw::write_port(PORT, then);
    };
    briefly(|| hw::write_port(PORT, CHOOSE | RESET));
    hw::pause(200);
    briefly(|| hw::write_port(PORT, RESET));
    hw::pause(600);
    briefly(|| pulse(RESET));
    hw::pause(10_800);
    let pins = briefly(|| {
        let pins = hw::read_port(PORT) & 0x0F;
        pulse(0);
        pins
    });
    // A button that is down drives its pin high, as an empty port has all four.
    (pins != 0x0F).then_some((pins & 2) >> 1 | (pins & 8) >> 2 | (pins & 1) << 2 | (pins & 4) << 1)
}
