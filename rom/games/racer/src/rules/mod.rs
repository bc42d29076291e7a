//! The race: a countdown, checkpoints against the clock, and a score.

pub mod car;
pub mod track;
pub mod traffic;

use car::Car;
use megadrive::formats::Effect;
use megadrive::input::Buttons;
use track::{SEGMENT, STAGE, STAGES};
use traffic::Traffic;

use crate::assets::sounds;

/// In steps.
pub const SECOND: u16 = 60;
const FIRST_TIME: u16 = 30 * SECOND;
const CHECKPOINT_TIME: u16 = 23 * SECOND;

/// How a driver's race stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Still going.
    Racing,
    /// First to the goal.
    Won,
    /// At the goal, after the other player.
    Second,
    /// Stopped by the clock.
    OutOfTime,
}

/// A player.
pub struct Driver {
    /// What they drive.
    pub car: Car,
    /// How their race stands.
    pub status: Status,
    /// The steps that they have left.
    pub time: u16,
    /// How many checkpoints they have passed.
    pub stage: u8,
    /// The steps since the start or the last checkpoint.
    pub stage_time: u16,
    overtaken: u16,
}

impl Driver {
    const fn new(x: i16) -> Self {
        Self { car: Car::new(x), status: Status::Racing, time: FIRST_TIME, stage: 0, stage_time: 0, overtaken: 0 }
    }

    /// Points for distance, for cars passed, and for time to spare at the goal.
    pub fn score(&self) -> u32 {
        let segments = ((self.car.z - Car::new(0).z) / SEGMENT) as u16;
        let spare = if self.status == Status::Racing { 0 } else { self.time };
        u32::from(segments) * 50 + u32::from(self.overtaken) * 200 + u32::from(spare) * 20
    }
}

/// All that changes in a race.
pub struct Race {
    /// The other cars.
    pub traffic: Traffic,
    /// The steps until the start.
    pub countdown: u16,
    /// An effect for the screen to take and play.
    pub sound: Option<&'static Effect>,
    drivers: [Driver; 2],
    is_duel: bool,
}

impl Race {
    /// For one player or two.
    pub fn new(players: usize) -> Self {
        let is_duel = players > 1;
        let drivers = [Driver::new(if is_duel { -340 } else { 0 }), Driver::new(340)];
        Self { traffic: Traffic::START, countdown: 3 * SECOND, sound: None, drivers, is_duel }
    }

    /// The players.
    pub fn drivers(&self) -> &[Driver] {
        &self.drivers[..1 + usize::from(self.is_duel)]
    }

    /// The best of their scores.
    pub fn score(&self) -> u32 {
        self.drivers().iter().map(Driver::score).fold(0, u32::max)
    }

    /// The player who was first at the goal, counted from 0.
    pub fn winner(&self) -> Option<usize> {
        self.drivers().iter().position(|driver| driver.status == Status::Won)
    }

    /// Whether every car has come to rest for good.
    pub fn is_over(&self) -> bool {
        self.drivers().iter().all(|driver| driver.status != Status::Racing && driver.car.speed == 0)
    }

    /// Plays a sixtieth of a second, with each player's buttons.
    pub fn step(&mut self, buttons: [Buttons; 2]) {
        if self.countdown > 0 {
            self.countdown -= 1;
            if self.countdown == 0 {
                self.sound = Some(&sounds::GO);
            } else if self.countdown % SECOND == SECOND - 1 {
                self.sound = Some(&sounds::COUNT);
            }
            return;
        }
        self.traffic.step();
        for (player, buttons) in buttons.into_iter().enumerate().take(self.drivers().len()) {
            if self.drivers[player].status == Status::Racing {
                self.drive(player, buttons);
                self.keep_time(player);
            } else {
                self.drivers[player].car.drive(Buttons::B);
            }
        }
    }

    fn drive(&mut self, player: usize, buttons: Buttons) {
        let rival = self.drivers[1 - player].car;
        let Driver { car, overtaken, .. } = &mut self.drivers[player];
        car.drive(buttons);
        if self.is_duel {
            car.jostle(&rival);
        }
        let next = self.traffic.ahead_of(car.z);
        *overtaken = next.number.max(*overtaken);
        if car.bump(next.z, next.x, traffic::SPEED)
            || self.is_duel && rival.speed > 0 && car.bump(rival.z, rival.x, rival.speed)
            || car.hit_prop()
        {
            self.sound = Some(&sounds::CRASH);
        }
    }

    fn keep_time(&mut self, player: usize) {
        let is_won = self.drivers[1 - player].status == Status::Won;
        let driver = &mut self.drivers[player];
        driver.time -= 1;
        driver.stage_time += 1;
        let stage = (driver.car.z / SEGMENT) as usize / STAGE;
        if stage == STAGES {
            driver.status = if is_won { Status::Second } else { Status::Won };
        } else if stage > usize::from(driver.stage) {
            (driver.stage, driver.stage_time) = (stage as u8, 0);
            driver.time += CHECKPOINT_TIME;
            self.sound = Some(&sounds::CHECKPOINT);
        } else if driver.time == 0 {
            driver.status = Status::OutOfTime;
        }
    }
}
