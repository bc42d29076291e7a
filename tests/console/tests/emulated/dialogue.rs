//! The example of menus, dialogue, scripts and languages.

use console_tests::{Art, Canvas, Lettering, NAVY, example, nine_slice};
use mega_emulator::button::{A, DOWN};

use crate::{BLACK, steer};

#[test]
fn a_language_is_chosen_and_its_conversation_is_played() {
    let story = Lettering::story();
    let heading = story.draw(&["^2«^0 The ^1Owl^0 Inn ^2»"], 16, |width| (128 - width) / 2);
    let night = Canvas::new(BLACK).draw(&Art::load("collision/night.png"), 0, 0);
    let night = night.draw(&Art::from_fn(128, 16, |_, _| Some(NAVY)), 96, 16).draw(&heading, 96, 16);
    let arrow = |rows: &[&str]| {
        Art::from_fn(8, rows.len() as i32, |x, y| {
            (rows[y as usize].as_bytes().get(x as usize) == Some(&b'#')).then_some([7; 3])
        })
    };
    let (cursor, more) =
        (arrow(&[" #", " ##", " ###", " ####", " ###", " ##", " #"]), arrow(&["#######", " #####", "  ###", "   #"]));
    let list = |screen: Canvas, items: [&str; 2], on: i32, x: i32, y: i32| {
        screen.draw(&story.draw(&items, 16, |_| 0), x + 16, y).draw(&cursor, x, y + 4 + 16 * on)
    };
    let menu = |on| {
        list(
            night.clone().draw(&nine_slice("examples/frame.png", 12, 6), 112, 80),
            ["English", "Français"],
            on,
            120,
            88,
        )
    };
    let speech = |lines: &[String]| {
        let coin = Art::load("examples/coin.png").frame(16, 16, 0);
        let screen = night.clone().draw(&coin, 152, 120).draw(&nine_slice("examples/frame.png", 36, 8), 16, 152);
        screen.draw(&story.draw(lines, 16, |_| 0), 24, 160)
    };

    let mut console = example("dialogue").boot();
    menu(0).check(&console.picture());
    menu(1).check(&steer(&mut console, DOWN, 2));

    let greeting = story.wrap(examples::assets::languages::FRENCH.keeper_greeting, 264);
    for page in greeting.chunks(3) {
        steer(&mut console, A, 2);
        console.run(180);
        let stages = [speech(page), speech(page).draw(&more, 288, 198)];
        let first = Canvas::check_any(stages.clone(), &console.picture());
        console.run(16);
        stages[1 - first].check(&console.picture());
    }
    steer(&mut console, A, 2);
    console.run(60);
    list(speech(&["^112 pièces^0 la nuit. Vous restez ?".into()]), ["Oui", "Non"], 0, 24, 176)
        .check(&console.picture());

    steer(&mut console, A, 2);
    console.run(120);
    steer(&mut console, A, 2);
    console.run(10);
    menu(0).check(&console.picture());
}
