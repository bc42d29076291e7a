//! A menu of languages, and then a scripted conversation in the one that was chosen.
#![no_std]
#![no_main]

use core::pin::pin;

use examples::assets::languages::{self, Language};
use examples::assets::{fonts, images, scenes, sprites};
use megadrive::Console;
use megadrive::script::{Context, Easing, Script, join};
use megadrive::ui::{Align, Area, Dialogue, Menu, MenuEvent, Panel, TextBox};
use megadrive::video::{Plane, TextBuffer};

/// What the script can reach.
struct Inn {
    dialogue: Dialogue,
    coin_x: i16,
}

impl AsMut<Dialogue> for Inn {
    fn as_mut(&mut self) -> &mut Dialogue {
        &mut self.dialogue
    }
}

async fn visit(cx: &Context<Inn>, text: &'static Language) {
    let roll = |from, to| cx.ease(from, to, 60, Easing::InOut, |inn, x| inn.coin_x = x);
    join(roll(-16, 152), cx.say(text.keeper_greeting)).await;

    let mut offer = TextBuffer::<64>::new();
    offer.format(text.keeper_offer, &[&12]);
    if cx.ask(&offer, text.yes_no).await == 0 {
        roll(152, 320).await;
        cx.say(text.keeper_welcome).await;
    } else {
        join(roll(152, -16), cx.say(text.keeper_farewell)).await;
    }
}

fn choose_language(Console { video, input, .. }: &mut Console) -> &'static Language {
    let panel = Panel::open(video, &images::FRAME, Area::new(Plane::A, 14, 10, 12, 6)).unwrap();
    let mut menu = Menu::new(video, &fonts::STORY, panel.inner()).unwrap();
    let names = [languages::ENGLISH.name, languages::FRENCH.name];
    loop {
        if let Some(MenuEvent::Chosen(item)) = menu.update(video, input.pad(0), &names) {
            panel.close(video);
            return languages::ALL[item];
        }
        video.commit();
    }
}

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let video = &mut console.video;
    let _scene = video.load_scene(&scenes::DIALOGUE).unwrap();
    let night = video.load_image(&images::NIGHT).unwrap();
    video.draw_image(Plane::A, 0, 0, &night);
    let coin = video.sprite(&sprites::COIN).unwrap();

    let mut heading = TextBox::new(video, &fonts::STORY, Area::new(Plane::A, 12, 2, 16, 2)).unwrap();
    heading.set_align(Align::Center);
    heading.show(video, "^2«^0 The ^1Owl^0 Inn ^2»");

    let dialogue = Dialogue::framed(video, &fonts::STORY, &images::FRAME, Area::new(Plane::A, 2, 19, 36, 8)).unwrap();
    let mut inn = Inn { dialogue, coin_x: -16 };
    let mut script = pin!(Script::<Inn>::new());
    loop {
        let text = choose_language(&mut console);
        script.start(async move |cx| visit(cx, text).await);
        while script.is_running() || inn.dialogue.is_open() {
            let pad = console.input.pad(0);
            script.step(&mut inn, pad.buttons());
            inn.dialogue.update(&mut console.video, pad);
            let mut frame = console.video.frame();
            frame.draw(&coin, inn.coin_x, 120);
            frame.commit();
        }
    }
}
