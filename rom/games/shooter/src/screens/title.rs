//! The title screen and its menu.

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::math::{Angle, Fix16};
use megadrive::ui::{Align, Area, Menu, MenuEvent, TextBox};
use megadrive::video::{Color, Plane, TextBuffer};

use super::sea::Sea;
use super::{FADE_FRAMES, leave};
use crate::assets::{fonts, images, music, scenes, sounds, sprites};
use crate::high_score::HighScore;
use crate::rules::Pilot;

const MENU: Area = Area::new(Plane::A, 14, 18, 14, 4);
const NOTES: Area = Area::new(Plane::A, 2, 23, 36, 4);

/// Shows the title until the player starts a game, and returns the pilot that they chose.
pub fn run(console: &mut Console, mut pilot: Pilot, best: HighScore) -> Pilot {
    let Console { video, input, sound, .. } = console;
    video.fade_out(Color::BLACK, 0);
    let _scene = video.load_scene(&scenes::TITLE).unwrap();
    let sea = Sea::new(video);
    let logo = video.load_image(&images::LOGO).unwrap();
    video.draw_image(Plane::A, 5, 2, &logo);
    let mut ship = video.sprite(&sprites::SHIP).unwrap();
    ship.play(&sprites::ship::LEVEL);

    let mut menu = Menu::new(video, &fonts::TEXT, MENU).unwrap();
    let mut notes = TextBox::new(video, &fonts::TEXT, NOTES).unwrap();
    notes.set_align(Align::Center);
    let mut text = TextBuffer::<80>::new();
    notes.show(video, text.push("A, B or C fires. Gems give power.\nBest score ^1").number(best.0, 6));

    sound.play_music(&music::TITLE);
    video.fade_in(FADE_FRAMES);
    let mut ticks = 0u16;
    loop {
        let items = ["Take off", if pilot == Pilot::Cadet { "Pilot: ^1Cadet" } else { "Pilot: ^1Ace" }];
        match menu.update(video, input.pad(0), &items) {
            // START takes off from either item.
            Some(MenuEvent::Chosen(item)) if item == 0 || input.pad(0).pressed(Buttons::START) => break,
            Some(MenuEvent::Chosen(1) | MenuEvent::Adjusted(1, _)) => {
                pilot = if pilot == Pilot::Cadet { Pilot::Ace } else { Pilot::Cadet };
                menu.redraw();
                sound.play(&sounds::BLIP);
            }
            Some(MenuEvent::Moved(_)) => _ = sound.play(&sounds::BLIP),
            _ => {}
        }

        ticks = ticks.wrapping_add(1);
        sea.scroll(video, ticks.wrapping_mul(2));
        ship.animate(1);
        let bob = 5 * Fix16::sin(Angle::from_steps(ticks.wrapping_mul(8) as i16));
        let mut frame = video.frame();
        frame.draw(&ship, 160, 106 + bob.pixel());
        frame.commit();
    }
    leave(console);
    pilot
}
