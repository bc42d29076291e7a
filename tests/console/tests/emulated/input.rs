//! Pads, multitaps and the mouse, against Genesis Plus GX's devices.

use console_tests::{Art, Canvas, example};
use mega_emulator::{Device, GenesisPlusGx, PowerOn, button, mouse_button};

use crate::BLACK;

/// In the order of the example's labels.
const BUTTONS: [u16; 12] = {
    use button::*;
    [UP, DOWN, LEFT, RIGHT, A, B, C, X, Y, Z, START, MODE]
};

/// Gives each pad its own two buttons, for every button in turn, and checks the rows. `players` has a letter for each:
/// `3` or `6` for a pad, `m` for a mouse and `-` for nothing.
fn check_players(console: &mut GenesisPlusGx, players: &str) {
    for round in 0..BUTTONS.len() {
        let mut screen = Canvas::new(BLACK);
        let mut devices = 0..;
        for (player, kind) in format!("{players:-<8}").chars().enumerate() {
            let held = [round + player, round + player + 5].map(|index| index % BUTTONS.len());
            if kind != '-' {
                console.hold(devices.next().unwrap(), BUTTONS[held[0]] | BUTTONS[held[1]]);
            }
            let (name, has) = match kind {
                '3' => ("three", "UDLRABCS"),
                '6' => ("six", "UDLRABCSXYZM"),
                _ => ("none", ""),
            };
            let shown = |(index, label)| if held.contains(&index) && has.contains(label) { label } else { '.' };
            let labels: String = "UDLRABCXYZSM".chars().enumerate().map(shown).collect();
            screen = screen.text(&format!("{} {name:6}{labels}", player + 1), 2, 2 + 2 * player as i32);
        }
        console.run(8);
        screen.check(&console.picture());
    }
}

#[test]
fn every_pad_and_multitap_is_read_as_they_are_swapped_in_one_session() {
    use Device::*;
    let mut console = example("players").boot();
    for (ports, players) in [
        ([Pad6, Pad3], "63"),
        ([Nothing, Pad6], "-6"),
        ([SegaTap6, Pad3], "66663"),
        ([Pad6, SegaTap3], "63333"),
        ([SegaTap3, SegaTap6], "33336666"),
        ([EaTap6, EaTap6], "6666"),
        ([EaTap3, EaTap3], "3333"),
        ([Mouse, Nothing], "m"),
        ([Mouse, Pad3], "m3"),
        ([Nothing, Nothing], ""),
    ] {
        console.plug(0, ports[0]);
        console.plug(1, ports[1]);
        check_players(&mut console, players);
    }
}

#[test]
fn the_pointer_follows_a_mouse_in_either_port() {
    let rom = example("mouse");
    for (ports, player) in [([Device::Mouse, Device::Nothing], 0), ([Device::Pad6, Device::Mouse], 1)] {
        let mut console = rom.boot_with(PowerOn { ports, ..PowerOn::default() });
        let mut screen = Canvas::new(BLACK).text("Click to stamp", 2, 2);
        let (mut x, mut y) = (160, 112);
        for (dx, dy, buttons, stamp) in [
            (30, -30, mouse_button::LEFT, "L"),
            (-100, 1, mouse_button::RIGHT, "R"),
            (1, 65, mouse_button::MIDDLE, "M"),
            (130, -1, mouse_button::START, "S"),
        ] {
            console.move_mouse(dx, dy);
            console.run(2);
            console.move_mouse(0, 0);
            console.hold(player, buttons);
            console.run(4);
            (x, y) = (x + 2 * i32::from(dx), y + 2 * i32::from(dy));
            screen = screen.text(stamp, x / 8, y / 8);
            let tip = console.picture().pixels().find(|&(.., colour)| colour == [7, 6, 0]);
            assert_eq!(tip.map(|(x, y, _)| (x as i32, y as i32)), Some((x, y)));
        }

        // The pointer ends in the bottom right corner, with only its tip on the screen.
        console.move_mouse(255, 255);
        console.run(4);
        let tip = Art::from_fn(1, 1, |_, _| Some([7, 6, 0]));
        screen.draw(&tip, 319, 223).check(&console.picture());

        console.plug(player, Device::Nothing);
        console.run(4);
        let picture = console.picture().crop(0, 16, 320, 8);
        Canvas::sized(320, 8, BLACK).text("Plug in a mouse", 2, 0).check(&picture);
    }
}
