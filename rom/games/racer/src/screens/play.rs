//! The race's loop: step the rules, play what they ask for, and draw.

use megadrive::Console;
use megadrive::engine::Clock;
use megadrive::input::Buttons;
use megadrive::ui::{Menu, MenuEvent};
use megadrive::video::Video;

use super::hud::Hud;
use super::landscape::{Landscape, set_light};
use super::{FADE_FRAMES, engines, leave};
use crate::assets::{music, scenes, sounds};
use crate::rules::Race;

/// How long the light takes to change after a checkpoint.
const DUSK_FRAMES: u16 = 80;

/// Runs a race until it is over, and gives it back unless a player has retired from it.
pub fn run(console: &mut Console, players: usize) -> Option<Race> {
    let mut play = Play::new(console, players);
    while !play.race.is_over() {
        let pauser = (0..players).find(|&player| console.input.pad(player).pressed(Buttons::START));
        if pauser.is_some_and(|player| !play.pause(console, player)) {
            break;
        }
        play.frame(console);
    }
    leave(console);
    play.race.is_over().then_some(play.race)
}

/// A race on screen.
pub struct Play {
    /// How it stands.
    pub race: Race,
    landscape: Landscape,
    hud: Hud,
    clock: Clock,
    /// The stage whose light is shown.
    stage: u8,
}

impl Play {
    /// Loads the scene, and shows the starting grid.
    pub fn new(console: &mut Console, players: usize) -> Self {
        let Console { video, sound, .. } = console;
        let landscape = Landscape::new(video, if players == 1 { &scenes::SOLO } else { &scenes::SPLIT }, players);
        // Sixty steps a second at 50 Hz too, so that a score means the same on every console.
        let clock = Clock::fixed();
        let mut play = Self { race: Race::new(players), landscape, hud: Hud::new(video, players), clock, stage: 0 };
        set_light(video, 0);
        video.fade_in(FADE_FRAMES);
        sound.play_music(&music::RACE);
        engines::start(sound, &play.race);
        play.draw(video);
        video.commit();
        play
    }

    /// Plays one frame, and commits it.
    #[inline(never)]
    pub fn frame(&mut self, console: &mut Console) {
        let Console { video, input, sound, .. } = console;
        let buttons = [input.pad(0).buttons(), input.pad(1).buttons()];
        for _ in video.steps(&mut self.clock) {
            self.race.step(buttons);
        }
        engines::follow(sound, &mut self.race, video.frames_shown() as usize);
        self.draw(video);
        // A fade needs some of the time that is left, in the commit.
        if video.lines_left() > if video.is_fading() { 64 } else { 48 } {
            self.catch_up(video);
        }
        video.commit();
    }

    /// Does one of the things that can wait for a frame with time to spare.
    fn catch_up(&mut self, video: &mut Video) {
        if self.race.drivers().iter().any(|driver| driver.stage > self.stage) {
            self.stage += 1;
            video.fade_in_range(0..48, DUSK_FRAMES);
            set_light(video, self.stage);
        } else {
            self.hud.update(video, &self.race);
        }
    }

    /// At 50 Hz a picture falls between two steps. So all is drawn a part of a step back, and moves evenly.
    fn draw(&mut self, video: &mut Video) {
        let (drivers, lag) = (self.race.drivers(), if self.race.countdown == 0 { self.clock.lag() } else { 0 });
        let cars = [drivers[0].car.earlier(lag), drivers[drivers.len() - 1].car.earlier(lag)];
        self.landscape.draw(video, &cars[..drivers.len()], &self.race.traffic.earlier(lag));
    }

    /// Holds the race while a player has the menu, and says whether it is to go on.
    #[cold]
    fn pause(&mut self, console: &mut Console, player: usize) -> bool {
        let Console { video, input, sound, .. } = console;
        sound.stop_effects();
        sound.pause_music();
        let mut menu = Menu::new(video, self.hud.layout.menu_font, self.hud.layout.menu).unwrap();
        let goes_on = loop {
            match menu.update(video, input.pad(player), &["RESUME", "RETIRE"]) {
                Some(MenuEvent::Chosen(item)) => break item == 0,
                Some(MenuEvent::Cancelled) => break true,
                Some(MenuEvent::Moved(_)) => _ = sound.play(&sounds::BLIP),
                _ => {}
            }
            video.commit();
        };
        menu.close(video);
        self.hud.forget();
        video.commit();
        self.clock.reset();
        sound.resume_music();
        engines::start(sound, &self.race);
        goes_on
    }
}
