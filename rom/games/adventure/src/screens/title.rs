//! The title screen and its menu.

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::save::Error;
use megadrive::video::{Color, Plane, Window};

use super::{FADE_FRAMES, leave};
use crate::assets::{fonts, images, music, scenes, sounds, sprites};
use crate::progress::{Progress, SLOT};

/// Shows the title until the player picks a game to play.
pub fn run(console: &mut Console) -> Progress {
    // A blank or damaged save is no save. Another release's save stays until the player agrees to lose it.
    let loaded = console.saves.load(SLOT);
    let (saved, is_unreadable) = (loaded.ok(), matches!(loaded, Err(Error::Unreadable { .. })));

    let Console { video, input, sound, .. } = console;
    video.fade_out(Color::BLACK, 0);
    let _scene = video.load_scene(&scenes::TITLE).unwrap();
    video.set_window(Window::Hidden);
    let sky = video.load_image(&images::TITLE).unwrap();
    video.draw_image(Plane::B, 0, 0, &sky);
    let logo = video.load_image(&images::LOGO).unwrap();
    video.draw_image(Plane::A, 9, 1, &logo);

    let mut font = video.load_font(&fonts::PANEL).unwrap();
    video.text(Plane::A, 2, 26).font(&mut font).print("A FIRE  B SWORD  C DASH  START MENU");

    let mut fox = video.sprite(&sprites::FOX).unwrap();
    fox.play(&sprites::fox::IDLE_SIDE);
    let mut fire = video.sprite(&sprites::CAMPFIRE).unwrap();
    fire.play(&sprites::campfire::BURN);

    sound.play_music(&music::TITLE);
    video.fade_in(FADE_FRAMES);
    let mut choice = saved;
    while !input.pad(0).pressed(Buttons::START) {
        if saved.is_some() && input.pad(0).pressed(Buttons::LEFT | Buttons::RIGHT) {
            choice = if choice.is_some() { None } else { saved };
            sound.play(&sounds::BLIP);
        }
        let menu = match (saved, choice) {
            _ if is_unreadable => "START ERASES OLD SAVE",
            (None, _) => "    PRESS  START     ",
            (_, Some(_)) => "►CONTINUE    NEW GAME",
            (_, None) => " CONTINUE   ►NEW GAME",
        };
        video.text(Plane::A, 10, 23).font(&mut font).print(menu);

        fox.animate(1);
        fire.animate(1);
        let mut frame = video.frame();
        frame.draw(&fox, 62, 154);
        frame.draw(&fire, 88, 154);
        frame.commit();
    }
    if is_unreadable {
        // If this fails, so will the first campfire, which says so.
        let _ = console.saves.erase(SLOT);
    }
    leave(console);
    choice.unwrap_or(Progress::NEW)
}
