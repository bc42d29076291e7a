//! Playing `shooter` on the host.

use std::pin::Pin;

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::math::{Point, Rect};
use megadrive::testing::{self, Machine};
use shooter::high_score::HighScore;
use shooter::rules::{Game, Mission, Phase, Pilot, kind};
use shooter::screens::play::Screen;

use crate::recording::{Frame, Recording};

/// No game takes this many frames unless the player is stuck.
const PATIENCE: usize = 12_000;

/// Where the rock leaves no way but one: from which pixel of the map to which, and the line to keep to.
const PASSAGES: [(i16, i16, i16); 7] = [
    (840, 990, 60),
    (1380, 1550, 36),
    (2030, 2120, 120),
    (2200, 2390, 172),
    (2560, 2730, 100),
    (3130, 3230, 90),
    (3230, 3470, 50),
];

/// A player who dodges what comes near, shoots at the rest, and records each frame.
pub struct Autopilot {
    /// The game as it now stands.
    pub game: Box<Game>,
    /// The console that it runs on.
    pub machine: Machine,
    /// The frames so far.
    pub recording: Recording,
    /// The most hardware sprites that any of them had.
    pub most_sprites: usize,
    /// What it holds beside the directions.
    trigger: Buttons,
    mission: Pin<Box<Mission>>,
    screen: Screen,
    console: Console,
    /// Each bullet of the last frame: its place on screen, and where and in which tick it was first seen.
    bullets: Vec<(Point, Point, u32)>,
}

/// A box on screen, and how far it moves in 16 ticks.
type Threat = (Rect, Point);

impl Autopilot {
    /// Takes off, at 50 or 60 Hz.
    pub fn new(pal: bool, pilot: Pilot) -> Self {
        let (mut console, machine) = if pal { testing::pal_console() } else { testing::console() };
        let (mut game, mut mission) = (Box::new(Game::new()), Box::pin(Mission::new()));
        game.start(mission.as_mut(), pilot);
        let screen = Screen::new(&mut console, &game, HighScore(0));
        let recording = Recording::new(&machine);
        let mut player = Self {
            game,
            machine,
            recording,
            most_sprites: 0,
            trigger: Buttons::A,
            mission,
            screen,
            console,
            bullets: Vec::new(),
        };
        player.hold(Buttons::NONE, 2);
        player
    }

    /// Plays from the start until the Kraken is sunk.
    pub fn win(pal: bool) -> Self {
        let mut player = Self::new(pal, Pilot::Cadet);
        for (name, camera) in [("sea", 420), ("lighthouse", 1270), ("cliff", 1900), ("ruins", 3220)] {
            player.fly_until(|game| game.world.camera.view().left() >= camera);
            player.recording.mark(name, 0);
        }
        // It holds its fire for a while, so that the screen fills with bullets while the Kraken is still whole.
        player.fly_until(|game| game.phase == Phase::Kraken);
        let until = player.game.world.ticks() + 480;
        player.trigger = Buttons::NONE;
        player.fly_until(|game| game.world.ticks() >= until);
        player.trigger = Buttons::A;
        for (name, health) in [("claws", 164), ("eye", 50)] {
            player.fly_until(|game| game.kraken_health().is_some_and(|left| left <= health));
            player.recording.mark(name, 0);
        }
        player.fly_until(|game| game.phase == Phase::Won);
        player
    }

    /// Plays frames with exactly these buttons.
    pub fn hold(&mut self, buttons: Buttons, frames: usize) {
        for _ in 0..frames {
            self.machine.hold(0, buttons);
            self.console.input.poll();
            self.screen.frame(&mut self.console, &mut self.game, self.mission.as_mut());
            self.recording.frames.push(Frame::new(buttons, &self.machine));
            self.most_sprites = self.most_sprites.max(self.machine.sprites().len());
        }
    }

    /// Plays as well as it can, until something is so.
    pub fn fly_until(&mut self, is_done: impl Fn(&Game) -> bool) {
        while !is_done(&self.game) {
            let (frames, camera) = (self.recording.frames.len(), self.game.world.camera.view().left());
            assert!(
                self.game.phase != Phase::Lost && frames < PATIENCE,
                "lost or stuck in frame {frames}, at {camera}"
            );
            let buttons = self.choose();
            self.hold(buttons | self.trigger, 1);
        }
    }

    /// The direction that leads into least danger, and nearest to its goal.
    fn choose(&mut self) -> Buttons {
        let threats = self.threats();
        let (game, camera) = (&self.game, self.game.world.camera.view().left());
        let Some(ship) = game.ship_entity().map(|ship| game.world.camera.to_screen(ship.pixel())) else {
            return Buttons::NONE;
        };
        let (goal, scroll) = (self.goal(ship), i16::from(game.phase == Phase::Coast));
        let cost = |way: Point| {
            let danger = [1, 3, 5, 7, 10, 13, 16, 20].map(|time: i16| {
                let at = ship + way * (2 * time.min(10));
                let body = Rect::new(at.x - 7, (at.y - 5).clamp(20, 208), 18, 11);
                let hits =
                    threats.iter().filter(|(it, by)| it.translated(by.x * time / 16, by.y * time / 16).overlaps(&body));
                let rock = game.world.is_solid(body.translated(camera + scroll * time, 0), 0);
                (hits.count() + 2 * usize::from(rock)) as i16 * (200 - 8 * time)
            });
            let rest = goal - ship - way * 2;
            danger.iter().sum::<i16>() + rest.x.abs() + 2 * rest.y.abs()
        };
        let across = [(0, Buttons::NONE), (-1, Buttons::LEFT), (1, Buttons::RIGHT)];
        let down = [(0, Buttons::NONE), (-1, Buttons::UP), (1, Buttons::DOWN)];
        let ways = across.into_iter().flat_map(|x| down.map(|y| (Point::new(x.0, y.0), x.1 | y.1)));
        ways.min_by_key(|&(way, _)| cost(way)).unwrap().1
    }

    /// A bullet is taken to have come from the nearest one of the last frame.
    fn threats(&mut self) -> Vec<Threat> {
        let (world, scroll) = (&self.game.world, i16::from(self.game.phase == Phase::Coast));
        let now = self.game.bullets.positions().map(|at| world.camera.to_screen(at));
        self.bullets = Vec::from_iter(now.map(|at| {
            let distances = self.bullets.iter().map(|old| ((at - old.0).length_squared(), old));
            let nearest = distances.filter(|(distance, _)| *distance <= 16).min_by_key(|(distance, _)| *distance);
            nearest.map_or((at, at, world.ticks()), |(_, &(_, origin, born))| (at, origin, born))
        }));
        let bullets = self.bullets.iter().map(|&(at, origin, born)| {
            let (way, age) = ((at - origin) * 16, (world.ticks() - born).max(1) as i16);
            (Rect::new(at.x - 2, at.y - 2, 4, 4), Point::new(way.x / age, way.y / age))
        });
        let foes = world.awake().filter(|foe| foe.kind() == kind::FOE).filter_map(|foe| {
            let way = Point::new((16 * foe.velocity.x).round() - 16 * scroll, (16 * foe.velocity.y).round());
            Some((foe.hit_box()?.translated(-world.camera.view().left(), 0), way))
        });
        bullets.chain(foes).collect()
    }

    /// A passage, or else a gem, or else the line of the nearest foe that can be hurt.
    fn goal(&self, ship: Point) -> Point {
        let world = &self.game.world;
        let x = world.camera.view().left() + ship.x;
        if let Some(&(.., y)) = PASSAGES.iter().find(|passage| (passage.0..passage.1).contains(&x)) {
            return Point::new(64, y);
        }
        let nearest = |kind, from| {
            let all = world.awake().filter(|it| it.kind() == kind && (kind == kind::GEM || it.data.health > 0));
            let places = all.map(|it| world.camera.to_screen(it.pixel())).filter(|at| (from..320).contains(&at.x));
            places.min_by_key(|at| at.x)
        };
        let gem = nearest(kind::GEM, 20).map(|gem| Point::new(gem.x.min(130), gem.y));
        gem.or(nearest(kind::FOE, ship.x + 40).map(|foe| Point::new(96, foe.y - 2))).unwrap_or(Point::new(64, 100))
    }
}
