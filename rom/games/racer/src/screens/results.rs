//! The end of a race. A script tells the results, one line after another.

use core::pin::pin;

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::script::{self, Context, Easing, Script};
use megadrive::ui::{Align, Area, TextBox};
use megadrive::video::{Plane, TextBuffer};

use super::cruise::Cruise;
use super::leave;
use crate::assets::{fonts, music, scenes, sounds};
use crate::rules::Race;

/// What the script works on.
struct Board<'a> {
    console: &'a mut Console,
    text: TextBox,
}

impl Board<'_> {
    fn show(&mut self, line: u16, text: &str) {
        self.text.show_line(&mut self.console.video, line, text);
    }
}

/// Shows how a race went, until a player presses START.
pub fn run(console: &mut Console, race: &Race, is_record: bool) {
    let Console { video, sound, .. } = console;
    let stage = race.drivers().iter().map(|driver| driver.stage).fold(0, u8::max);
    let mut cruise = Cruise::new(video, &scenes::SOLO, stage);
    let mut text = TextBox::new(video, &fonts::MENU, Area::new(Plane::Window, 12, 4, 16, 7)).unwrap();
    text.set_align(Align::Center);
    let mut big = video.load_font(&fonts::BIG).unwrap();
    let (heading, verdict, song) = match (race.winner(), race.drivers().len()) {
        (None, _) => ("TIME UP", "TRY AGAIN!", &music::TIME_UP),
        (_, 1) => ("GOAL!", "WELL DONE!", &music::GOAL),
        (Some(0), _) => ("GOAL!", "PLAYER 1 WINS!", &music::GOAL),
        _ => ("GOAL!", "PLAYER 2 WINS!", &music::GOAL),
    };
    video.text(Plane::Window, 20 - heading.len() as u16, 1).font(&mut big).print(heading);
    sound.play_music(song);

    let (mut board, mut script, score) = (Board { console, text }, pin!(Script::<Board>::new()), race.score());
    script
        .start(async move |cx| _ = script::race(tell(cx, verdict, score, is_record), cx.pressed(Buttons::START)).await);
    while script.is_running() {
        let buttons = board.console.input.pad(0).buttons() | board.console.input.pad(1).buttons();
        script.step(&mut board, buttons);
        cruise.show(&mut board.console.video);
    }
    leave(board.console);
}

/// It never ends: START ends it, at any point.
async fn tell(cx: &Context<Board<'_>>, verdict: &str, score: u32, is_record: bool) {
    cx.wait(30).await;
    cx.with(|board| board.show(0, verdict));
    cx.wait(30).await;
    let count =
        |board: &mut Board, points: i32| board.show(1, TextBuffer::<16>::new().push("SCORE ").number(points, 6));
    cx.ease(0, score as i32, 60, Easing::Out, count).await;
    if is_record {
        cx.wait(30).await;
        cx.with(|board| {
            board.show(2, "NEW RECORD!");
            board.console.sound.play(&sounds::CHECKPOINT);
        });
    }
    for prompt in ["", "PRESS START"].into_iter().cycle() {
        cx.with(|board| board.show(3, prompt));
        cx.wait(30).await;
    }
}
