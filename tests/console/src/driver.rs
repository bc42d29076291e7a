//! A bot that drives `rom/games/racer` on the host, and records what it presses.

use megadrive::input::Buttons;
use racer::rules::Race;
use racer::rules::track::{SEGMENT, segment_at};
use racer::screens::play::Play;

use crate::{Frame, Recording};

/// With planes of 128x32 cells.
const SPRITE_TABLE: u16 = 0xA800;

/// The buttons that keep a player's car on the road and clear of the next car.
pub fn steer_car(race: &Race, player: usize) -> Buttons {
    let car = race.drivers()[player].car;
    let (ahead, curve) = (race.traffic.ahead_of(car.z), segment_at(car.z + SEGMENT).curve);
    // It passes on the side that is nearer, and otherwise keeps to the inside of a bend.
    let wish = (car.x + curve * 8).clamp(-700, 700);
    let sides = [ahead.x - 560, ahead.x + 560].into_iter().filter(|x| x.abs() < 900);
    let pass = sides
        .min_by_key(|x| x.abs_diff(wish))
        .filter(|_| ahead.x.abs_diff(wish) < 560 || ahead.x.abs_diff(car.x) < 560);
    let gap = pass.unwrap_or(wish) - car.x - car.wheel * 8;
    let wheel = if gap.abs() < 30 {
        Buttons::NONE
    } else if gap < 0 {
        Buttons::LEFT
    } else {
        Buttons::RIGHT
    };
    let slides_off = car.x * curve.signum() < -800;
    wheel | if slides_off && car.speed > 40 * 256 { Buttons::NONE } else { Buttons::A }
}

/// A whole race.
pub struct Drive {
    /// From the starting grid until every car has stopped.
    pub recording: Recording,
    /// As it ended.
    pub race: Race,
}

impl Drive {
    /// Drives each player's car to the goal.
    pub fn new(players: usize, is_pal: bool) -> Self {
        let (mut console, machine) =
            if is_pal { megadrive::testing::pal_console() } else { megadrive::testing::console() };
        racer::screens::set_up(&mut console.video);
        let mut play = Box::new(Play::new(&mut console, players));
        let mut recording = Recording::new(&machine).with_sprite_table(SPRITE_TABLE);
        while !play.race.is_over() {
            let buttons =
                [0, 1].map(|player| if player < players { steer_car(&play.race, player) } else { Buttons::NONE });
            (0..).zip(buttons).for_each(|(player, buttons)| machine.hold(player, buttons));
            console.input.poll();
            play.frame(&mut console);
            recording.frames.push(Frame { second_pad: buttons[1], ..Frame::new(buttons[0], &machine) });
            if recording.frames.len().is_multiple_of(600) {
                recording.mark("race", 0);
            }
        }
        Self { recording, race: play.race }
    }
}
