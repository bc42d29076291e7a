//! Up to eight pads, through Sega's or EA's multitaps. Each row shows what one player has and holds.
#![no_std]
#![no_main]

use megadrive::input::{Buttons, PadKind};
use megadrive::video::Plane;

const LABELS: [(Buttons, &str); 12] = [
    (Buttons::UP, "U"),
    (Buttons::DOWN, "D"),
    (Buttons::LEFT, "L"),
    (Buttons::RIGHT, "R"),
    (Buttons::A, "A"),
    (Buttons::B, "B"),
    (Buttons::C, "C"),
    (Buttons::X, "X"),
    (Buttons::Y, "Y"),
    (Buttons::Z, "Z"),
    (Buttons::START, "S"),
    (Buttons::MODE, "M"),
];

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    console.input.enable_accessories();
    let mut shown = [None; 8];
    loop {
        for (player, shown) in (0..).zip(&mut shown) {
            let pad = console.input.pad(usize::from(player));
            if shown.replace(pad) == Some(pad) {
                continue;
            }
            let mut pen = console.video.text(Plane::A, 2, 2 + 2 * player);
            pen.number(player + 1, 1).print(match pad.kind() {
                Some(PadKind::SixButton) => " six   ",
                Some(_) => " three ",
                None => " none  ",
            });
            for (button, label) in LABELS {
                pen.print(if pad.held(button) { label } else { "." });
            }
        }
        console.video.commit();
    }
}
