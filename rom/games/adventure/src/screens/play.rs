//! The game's loop: step the rules, pass on what they ask for, and draw.

use megadrive::Console;
use megadrive::engine::{Clock, DebugView, Stage};
use megadrive::formats::Music;
use megadrive::input::Buttons;
use megadrive::video::{LoadedScene, Video};

use super::boxes::{Boxes, Outcome};
use super::hud::Hud;
use super::{FADE_FRAMES, leave};
use crate::assets::scenes;
use crate::progress::SLOT;
use crate::rules::{Game, Phase};

/// Plays until the player quits, or presses START when the game is won or lost.
pub fn run(console: &mut Console, game: &mut Game) {
    let mut screen = Screen::new(console, game);
    while !(screen.has_quit || game.is_over() && console.input.pad(0).pressed(Buttons::START)) {
        screen.frame(console, game);
    }
    leave(console);
}

/// What shows a game. A test can drive it a frame at a time.
pub struct Screen {
    _scene: LoadedScene,
    /// Each of the gate's four tiles is four cells, on two planes.
    stage: Stage<32>,
    debug_view: DebugView,
    debugging: bool,
    hud: Hud,
    boxes: Boxes,
    has_quit: bool,
    music: &'static Music,
    clock: Clock,
}

impl Screen {
    /// Loads the vale's tiles and colours, and starts to fade in.
    pub fn new(console: &mut Console, game: &Game) -> Self {
        let Console { video, sound, .. } = console;
        let mut screen = Self {
            _scene: video.load_scene(&scenes::VALE).unwrap(),
            stage: Stage::new(video, &game.world).unwrap().editable(),
            debug_view: DebugView::new(video).unwrap(),
            debugging: false,
            hud: Hud::new(video),
            boxes: Boxes::new(video),
            has_quit: false,
            music: game.music(),
            // Sixty steps a second at 50 Hz too, with the drawing smoothed between them.
            clock: Clock::fixed(),
        };
        sound.play_music(screen.music);
        video.fade_in(FADE_FRAMES);
        screen.hud.update(video, game);
        // The first picture draws the whole map, and the clock should not try to make up for that time.
        screen.draw(video, game);
        screen
    }

    /// Plays and shows one frame.
    pub fn frame(&mut self, console: &mut Console, game: &mut Game) {
        let Console { video, input, sound, saves, .. } = console;
        let pad = input.pad(0);
        if game.phase() == Phase::Looking && pad.pressed(Buttons::A) {
            self.debugging = !self.debugging;
        }

        // Text reaches the screen at once, so it is written first, while the beam is above the HUD.
        self.hud.update(video, game);
        let outcome = self.boxes.update(video, sound, pad, game.phase());

        for _ in video.steps(&mut self.clock) {
            game.step(pad.buttons());
        }
        // This follows the steps, so that the button that closes a box does not swing the sword too.
        match outcome {
            Some(Outcome::Resume) => game.resume(),
            Some(Outcome::LookAround) => game.look_around(),
            Some(Outcome::Quit) => self.has_quit = true,
            None => {}
        }

        while let Some(effect) = game.sounds.pop() {
            sound.play(effect);
        }
        if self.music != game.music() {
            self.music = game.music();
            sound.play_music(self.music);
        }
        if let Some(progress) = game.to_save.take()
            && saves.store(SLOT, &progress).is_err()
        {
            game.say("You rest by the fire, but this cartridge cannot save.");
        }

        self.draw(video, game);
    }

    fn draw(&mut self, video: &mut Video, game: &Game) {
        let mut frame = video.frame();
        if self.debugging {
            self.debug_view.draw(&mut frame, &game.world);
        }
        self.stage.draw(&mut frame, &game.world, &self.clock).unwrap();
        frame.commit();
    }
}
