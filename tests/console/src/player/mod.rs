//! Playing `adventure` on the host.

mod route;

use adventure::progress::Progress;
use adventure::rules::{Game, Phase, kind};
use adventure::screens::play::Screen;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::math::Point;
use megadrive::testing::{self, Machine};

use crate::recording::{Frame, Recording};

/// No order takes this many frames unless the player is stuck.
const PATIENCE: usize = 3000;

/// A player who follows a script, fighting whatever comes near, and records each frame.
pub struct Player {
    /// The game as it now stands.
    pub game: Box<Game>,
    /// The console that it runs on.
    pub machine: Machine,
    /// The frames so far.
    pub recording: Recording,
    /// Those in which a speech or a pause ended.
    pub resumes: Vec<usize>,
    screen: Screen,
    console: Console,
}

impl Player {
    /// Continues from a save, at 50 or 60 Hz.
    pub fn new(pal: bool, progress: Progress) -> Self {
        let (mut console, machine) = if pal { testing::pal_console() } else { testing::console() };
        let mut game = Box::new(Game::new());
        game.start(progress);
        let screen = Screen::new(&mut console, &game);
        let recording = Recording::new(&machine);
        let mut player = Self { game, machine, recording, resumes: Vec::new(), screen, console };
        player.hold(Buttons::NONE, 2);
        player
    }

    /// A new game, from another place in the valley.
    pub fn at(x: i16, y: i16) -> Self {
        Self::new(false, Progress { place: (x, y), ..Progress::NEW })
    }

    /// Where the hero is.
    pub fn place(&self) -> Point {
        self.game.hero().pixel()
    }

    /// Plays frames with exactly these buttons.
    pub fn hold(&mut self, buttons: Buttons, frames: usize) {
        for _ in 0..frames {
            self.machine.hold(0, buttons);
            self.console.input.poll();
            let was_waiting = matches!(self.game.phase(), Phase::Talking(_) | Phase::Paused);
            self.screen.frame(&mut self.console, &mut self.game);
            if was_waiting && self.game.phase() == Phase::Playing {
                self.resumes.push(self.recording.frames.len());
            }
            self.recording.frames.push(Frame::new(buttons, &self.machine));
        }
    }

    /// Presses buttons, and lets go.
    pub fn tap(&mut self, buttons: Buttons) {
        self.hold(buttons, 1);
        self.hold(Buttons::NONE, 1);
    }

    /// Pauses the game, and chooses an item of the menu.
    pub fn choose_from_pause(&mut self, item: usize) {
        self.tap(Buttons::START);
        self.hold(Buttons::NONE, 3);
        (0..item).for_each(|_| self.tap(Buttons::DOWN));
        self.recording.mark("pause", 2);
        self.hold(Buttons::NONE, 3);
        self.tap(Buttons::A);
    }

    /// Walks straight to each place in turn.
    pub fn walk(&mut self, route: &[(i16, i16)]) {
        for &(x, y) in route {
            let goal = Point::new(x, y);
            let is_there = |game: &Game| reach(goal - game.hero().pixel()) <= 3 || game.phase() == Phase::Won;
            self.until(is_there, |game| toward(goal - game.hero().pixel(), 2));
        }
    }

    /// Closes in on the king until the game ends.
    pub fn hunt(&mut self) {
        let king = |game: &Game| game.world.entities().find(|entity| entity.kind() == kind::KING).unwrap().pixel();
        self.until(Game::is_over, |game| toward(king(game) - game.hero().pixel(), 12));
    }

    fn until(&mut self, done: impl Fn(&Game) -> bool, steer: impl Fn(&Game) -> Buttons) {
        for _ in 0..PATIENCE {
            if done(&self.game) {
                return;
            }
            assert_ne!(self.game.phase(), Phase::Lost, "at {:?}", self.place());
            if let Phase::Talking(_) = self.game.phase() {
                self.recording.mark("speech", 50);
                self.hold(Buttons::NONE, 50);
                self.tap(Buttons::B);
            } else {
                self.hold(self.attack().unwrap_or_else(|| steer(&self.game)), 1);
            }
        }
        panic!("stuck at {:?}", self.place());
    }

    /// The sword for a foe within its reach, and fire for one that is further off and in line.
    fn attack(&self) -> Option<Buttons> {
        let hero = self.game.hero();
        let foes = self.game.world.awake().filter(|foe| kind::FOES.contains(foe.kind()) && foe.z() == hero.z());
        let foes = foes.filter(|foe| foe.kind() != kind::KING || self.game.king_health().is_some());
        let foe = foes.min_by_key(|foe| reach(foe.pixel() - hero.pixel()))?;
        let way = foe.pixel() - hero.pixel();
        let (range, width) = if foe.kind() == kind::KING { (38, 18) } else { (24, 7) };
        let is_even = self.recording.frames.len().is_multiple_of(2);
        let weapon = match reach(way) {
            distance if distance <= range => Buttons::B,
            distance if distance <= range + 36 && way.x.abs().min(way.y.abs()) <= width => Buttons::A,
            _ => return None,
        };
        let facing = toward(way, reach(way) - 1);
        Some(if is_even { facing | weapon } else { Buttons::NONE })
    }
}

fn reach(way: Point) -> i16 {
    way.x.abs().max(way.y.abs())
}

/// The directions in which `way` is longer than `slack`.
fn toward(way: Point, slack: i16) -> Buttons {
    let parts = [(way.x, Buttons::RIGHT), (-way.x, Buttons::LEFT), (way.y, Buttons::DOWN), (-way.y, Buttons::UP)];
    parts.into_iter().filter(|&(length, _)| length > slack).fold(Buttons::NONE, |all, (_, button)| all | button)
}
