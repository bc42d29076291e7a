use std::collections::BTreeSet;
use std::sync::LazyLock;

use console_tests::{Art, Canvas, Rom, Trigger, game, game_at};
use mega_build::OptLevel;
use mega_emulator::button::{DOWN, LEFT, RIGHT, UP};
use mega_emulator::{BlastEm, GenesisPlusGx, Picture, PowerOn, Region};

use crate::steer;

static ROM: LazyLock<Rom> = LazyLock::new(|| game("collision"));

const START: (i32, i32) = (88, 96);
const GHOST: (i32, i32) = (200, 96);

/// The screen with the robot at a place and the two flags, for each frame of the robot and of the ghost.
fn screens((x, y): (i32, i32), boxes: u8, pixels: u8) -> impl Iterator<Item = Canvas> {
    let [night, robot, ghost, robot_box, ghost_box] =
        ["night", "robot", "ghost", "robot-box", "ghost-box"].map(|name| Art::load(&format!("collision/{name}.png")));
    let scenery = Canvas::new([0, 0, 2]).draw(&night, 0, 0).text(&format!("Collision: {boxes}"), 4, 1).text(
        &format!("VDP flag: {pixels}"),
        25,
        1,
    );
    (0..16).map(move |frames| {
        scenery
            .clone()
            .draw(&ghost.frame(32, 32, frames % 4), GHOST.0, GHOST.1)
            .draw(&robot.frame(32, 32, frames / 4), x, y)
            .draw(&ghost_box, GHOST.0, GHOST.1)
            .draw(&robot_box, x, y)
    })
}

#[track_caller]
fn check(picture: &Picture, robot: (i32, i32), boxes: u8, pixels: u8) -> usize {
    Canvas::check_any(screens(robot, boxes, pixels), picture)
}

#[test]
fn the_robot_flies_through_the_ghost() {
    let console = &mut ROM.boot();
    check(&console.picture(), START, 0, 0);
    // It moves 1.5 pixels a frame.
    check(&steer(console, RIGHT, 63), (182, 96), 0, 0);
    check(&steer(console, RIGHT, 1), (184, 96), 1, 0);
    check(&steer(console, RIGHT, 12), (202, 96), 1, 1);
    check(&steer(console, RIGHT, 13), (221, 96), 1, 0);
    check(&steer(console, RIGHT, 1), (223, 96), 0, 0);
    check(&steer(console, RIGHT | DOWN, 100), (296, 194), 0, 0);
    check(&steer(console, LEFT | UP, 250), (-4, -4), 0, 0);
}

#[test]
fn both_characters_are_animated() {
    let mut console = ROM.boot();
    let seen: Vec<usize> = (0..13).map(|_| check(&steer(&mut console, 0, 4), START, 0, 0)).collect();
    let frames = |of: fn(usize) -> usize| seen.iter().copied().map(of).collect::<BTreeSet<_>>().len();
    assert_eq!((frames(|both| both / 4), frames(|both| both % 4)), (4, 4));
}

#[test]
fn it_boots_on_any_console_from_any_memory() {
    for (seed, region, tmss) in [(1, Region::Japan, false), (2, Region::Americas, true), (3, Region::Europe, true)] {
        let power_on = PowerOn { region, tmss, ram_seed: Some(seed), ..PowerOn::default() };
        check(&ROM.boot_with(power_on).picture(), START, 0, 0);
    }
    let mut console = GenesisPlusGx::new(&ROM.0, PowerOn::default()).unwrap();
    console.scramble_video_memory(4);
    console.run(60);
    check(&console.picture(), START, 0, 0);
    let samples = || console.audio().iter();
    assert!(samples().max().unwrap() - samples().min().unwrap() < 16, "it is not silent");
}

#[test]
fn at_every_opt_level_it_shows_the_same_and_starts_dma_as_early_consoles_need() {
    let safe = Trigger { words: 1, from_ram: true, masked: true, z80_held: true };
    for level in OptLevel::ALL {
        let rom = game_at("collision", level);
        let triggers = rom.dma_triggers(600);
        assert!(triggers.len() > 20, "{level}: only {} transfers", triggers.len());
        assert_eq!(triggers.into_iter().find(|&trigger| trigger != safe), None, "{level}");
        let mut console = rom.boot();
        console.run(600);
        check(&console.picture(), START, 0, 0);
    }
}

#[test]
fn reset_starts_it_afresh_in_play_and_while_loading() {
    let mut console = ROM.boot();
    for frames_before_second_reset in 1..8 {
        check(&steer(&mut console, RIGHT, 76), (202, 96), 1, 1);
        console.reset();
        console.run(frames_before_second_reset);
        console.reset();
        console.run(60);
        check(&console.picture(), START, 0, 0);
    }
}

#[test]
fn it_plays_in_blastem() {
    assert_eq!(ROM.log(60), ["Fly the robot into the ghost with the direction pad."]);
    let file = ROM.file().unwrap();
    let mut window = BlastEm::find().unwrap().window(file.path(), Region::Americas).unwrap();
    window.wait_for(|picture| screens(START, 0, 0).any(|screen| screen.matches(picture))).unwrap();
    window.press("Right").unwrap();
    window.press("Down").unwrap();
    let in_corner = |picture: &Picture| picture.pixel(319, 223) == [2, 7, 2];
    window.wait_for(in_corner).unwrap();
    window.release("Right").unwrap();
    window.release("Down").unwrap();
    window.wait_for(|picture| screens((296, 194), 0, 0).any(|screen| screen.matches(picture))).unwrap();
}
