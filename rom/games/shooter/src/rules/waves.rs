//! The whole game as one script. Each `await` lets the game run on.

use megadrive::math::Point;
use megadrive::script::{Context, Winner, join, race};

use super::cast::{BLIMP, DART, FISH, FOE_Z, Foe, JELLY, Stats, WASP};
use super::{Game, Phase, kraken};
use crate::assets::sounds;

/// A row of foes that come in from the right, one after another.
struct Wave {
    /// Where the camera is when the first comes.
    at: i16,
    foe: &'static Foe,
    count: u8,
    /// The line of the first, and how much lower each of the others is.
    y: i16,
    slope: i16,
    /// Whether the last leaves a gem behind.
    has_gem: bool,
}

const fn wave(at: i16, foe: &'static Foe, count: u8, y: i16, slope: i16) -> Wave {
    Wave { at, foe, count, y, slope, has_gem: false }
}

impl Wave {
    const fn with_gem(self) -> Self {
        Self { has_gem: true, ..self }
    }
}

/// Ticks between the foes of a wave.
const GAP: u16 = 16;

/// The sea stacks begin at 600, the cliff at 1,550 and the ruins at 2,750.
static AIR: &[Wave] = &[
    wave(60, &WASP, 5, 60, 0).with_gem(),
    wave(230, &WASP, 5, 96, 0),
    wave(420, &DART, 4, 32, 20),
    wave(580, &WASP, 6, 48, 0).with_gem(),
    wave(760, &DART, 4, 84, -18),
    wave(900, &WASP, 6, 70, 0),
    wave(1040, &BLIMP, 1, 40, 0).with_gem(),
    wave(1260, &DART, 3, 28, 10),
    wave(1420, &WASP, 6, 80, 0),
    wave(1640, &DART, 4, 80, 12),
    wave(1800, &WASP, 5, 110, 0).with_gem(),
    wave(2160, &JELLY, 1, 100, 0),
    wave(2340, &WASP, 6, 84, 0),
    wave(2520, &DART, 3, 100, 10),
    wave(2680, &BLIMP, 1, 56, 0).with_gem(),
    wave(2880, &WASP, 6, 50, 0),
    wave(3080, &DART, 4, 26, 13),
    wave(3280, &BLIMP, 2, 44, 52).with_gem(),
    wave(3660, &WASP, 6, 70, 0).with_gem(),
];

static SEA: &[Wave] = &[
    wave(160, &WASP, 4, 164, 0),
    wave(320, &FISH, 5, 180, 0).with_gem(),
    wave(500, &JELLY, 1, 180, 0),
    wave(800, &FISH, 5, 160, 0),
    wave(1060, &JELLY, 1, 180, 0),
    wave(1300, &FISH, 5, 180, 0),
    wave(1480, &JELLY, 2, 150, 36).with_gem(),
    wave(1700, &FISH, 4, 186, 0),
    wave(1960, &DART, 4, 150, 12),
    wave(2120, &JELLY, 1, 184, 0).with_gem(),
    wave(2260, &DART, 3, 150, 14),
    wave(2500, &FISH, 6, 186, 0),
    wave(2760, &JELLY, 1, 150, 0),
    wave(2980, &FISH, 4, 170, 0),
    wave(3220, &FISH, 4, 170, 0),
    wave(3520, &JELLY, 2, 150, 36),
];

pub(super) async fn mission(cx: &Context<Game>) {
    // Whichever ends first stops the other, wherever it has got to.
    let outcome = match race(fly(cx), cx.until(|game| game.ship.shields == 0)).await {
        Winner::First(()) => Phase::Won,
        Winner::Second(()) => Phase::Lost,
    };
    cx.wait(90).await;
    cx.with(|game| game.phase = outcome);
}

async fn fly(cx: &Context<Game>) {
    join(send_all(cx, AIR), send_all(cx, SEA)).await;
    cx.until(|game| game.way_left() == 0).await;

    cx.with(|game| {
        game.phase = Phase::Warning;
        game.play(&sounds::SIREN);
    });
    cx.wait(150).await;
    kraken::fight(cx).await;

    // Each shield that is left is worth points.
    cx.with(|game| game.award(1000 * u16::from(game.ship.shields)));
}

async fn send_all(cx: &Context<Game>, waves: &[Wave]) {
    for wave in waves {
        cx.until(|game| game.world.camera.view().left() >= wave.at).await;
        send(cx, wave).await;
    }
}

async fn send(cx: &Context<Game>, wave: &Wave) {
    for index in 0..wave.count {
        cx.with(|game| {
            let place = Point::new(game.world.camera.view().right() + 24, wave.y + wave.slope * i16::from(index));
            let stats = Stats { has_gem: wave.has_gem && index + 1 == wave.count, ..wave.foe.stats };
            game.world.spawn(&wave.foe.blueprint, place.to_fix32(), FOE_Z, stats).ok();
        });
        cx.wait(GAP).await;
    }
}
