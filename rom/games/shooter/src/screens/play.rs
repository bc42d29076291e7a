//! The game's loop: step the rules, play the sounds that they ask for, and draw.

use core::pin::Pin;

use megadrive::Console;
use megadrive::engine::{Clock, Stage};
use megadrive::formats::Music;
use megadrive::input::Buttons;
use megadrive::video::{LoadedScene, Video};

use super::hud::Hud;
use super::sea::Sea;
use super::{FADE_FRAMES, leave};
use crate::assets::scenes;
use crate::high_score::HighScore;
use crate::rules::{Game, Mission};

/// Plays until the script ends, which is when the game is won or lost.
pub fn run(console: &mut Console, game: &mut Game, mut mission: Pin<&mut Mission>, best: HighScore) {
    let mut screen = Screen::new(console, game, best);
    while mission.is_running() {
        screen.frame(console, game, mission.as_mut());
    }
    leave(console);
}

/// What shows a game. A test can drive it a frame at a time.
pub struct Screen {
    _scene: LoadedScene,
    sea: Sea,
    stage: Stage,
    hud: Hud,
    clock: Clock,
    music: Option<&'static Music>,
    is_paused: bool,
}

impl Screen {
    /// Loads the coast's tiles and colours, and starts to fade in.
    pub fn new(console: &mut Console, game: &Game, best: HighScore) -> Self {
        let video = &mut console.video;
        let mut screen = Self {
            _scene: video.load_scene(&scenes::COAST).unwrap(),
            sea: Sea::new(video),
            stage: Stage::new(video, &game.world).unwrap(),
            hud: Hud::new(video, best),
            clock: Clock::fixed(),
            music: None,
            is_paused: false,
        };
        video.fade_in(FADE_FRAMES);
        screen.hud.update(video, game, false);
        // The first picture draws the whole map, and the clock should not try to make up for that time.
        screen.draw(video, game);
        screen
    }

    /// Plays and shows one frame.
    pub fn frame(&mut self, console: &mut Console, game: &mut Game, mut mission: Pin<&mut Mission>) {
        let Console { video, input, sound, .. } = console;
        let pad = input.pad(0);
        if pad.pressed(Buttons::START) {
            self.is_paused = !self.is_paused;
            if self.is_paused { sound.pause_music() } else { sound.resume_music() }
        }

        // Text reaches the screen at once, so it is written first, while the beam is above the bar.
        self.hud.update(video, game, self.is_paused);

        for step in video.steps(&mut self.clock) {
            if !self.is_paused {
                game.step(step, mission.as_mut(), pad.buttons());
            }
        }

        for effect in game.sounds.drain(..) {
            sound.play(effect);
        }
        if self.music != game.music() {
            self.music = game.music();
            match self.music {
                Some(music) => sound.play_music(music),
                None => sound.fade_out_music(60),
            }
        }

        self.draw(video, game);
    }

    fn draw(&mut self, video: &mut Video, game: &Game) {
        let Self { sea, stage, clock, .. } = self;
        sea.scroll(video, game.world.ticks() as u16);
        let mut frame = video.frame();
        stage.draw(&mut frame, &game.world, clock).unwrap();
        // The pools get the hardware sprites that are left. If those are too few, the bullets take turns.
        stage.draw_projectiles(&mut frame, &game.world, &game.shots, clock).unwrap();
        stage.draw_projectiles(&mut frame, &game.world, &game.bullets, clock).unwrap();
        frame.commit();
    }
}
