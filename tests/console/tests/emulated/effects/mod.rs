//! Raster effects: each with each other feature, and programs that once went wrong. All but one are in one ROM.

mod expected;

use std::sync::LazyLock;

use console_tests::{Canvas, Rom, built_program, example, program, repository};
use expected::NAMES;
use mega_emulator::{BlastEm, GenesisPlusGx, Headless, Picture, PowerOn, Region};
use mega_machine::{CramWrite, Event, Machine, Rule};

use crate::BLACK;

/// By their bits in the ROM's choice.
const FEATURES: [&str; 8] = ["fade", "streaming", "scene", "saves", "music", "full budget", "lag", "direct writes"];
const FADE: u8 = 1;
const STREAMING: u8 = 2;
const MUSIC_AND_FULL_BUDGET: u8 = 0x30;
/// By then every choice has started.
const FIRST_FRAME: u32 = 22;

fn rom(choice: [u8; 4]) -> Rom {
    static ROM: LazyLock<(Vec<u8>, usize)> = LazyLock::new(|| {
        let built = built_program("effects");
        let address = built.linked.address_of("CHOICE").expect("the program has that static");
        (built.rom, address as usize)
    });
    let mut rom = ROM.0.clone();
    rom[ROM.1..][..4].copy_from_slice(&choice);
    Rom(rom)
}

fn case(number: u8) -> Rom {
    rom([0, 0, 0, number])
}

fn model(rom: &Rom, is_pal: bool) -> Machine {
    let region = if is_pal { mega_machine::Region::Europe } else { mega_machine::Region::Americas };
    Machine::new(&rom.0, mega_machine::PowerOn { region, ..Default::default() })
}

fn rules_broken(machine: &Machine) -> Vec<Rule> {
    machine.findings().iter().map(|finding| finding.rule).collect()
}

/// The lines that are wrong for the pose that fits best. Where a table changes a colour, the first `dots_reach` pixels
/// do not count.
fn wrong_lines(
    effect: usize,
    features: u8,
    width: usize,
    dots_reach: usize,
    pixel: impl Fn(usize, usize) -> [u8; 3],
) -> Vec<usize> {
    let is_sprite = |x, y| features & STREAMING != 0 && (210..256).contains(&x) && (8..44).contains(&y);
    let is_wrong = |pose, y: usize| {
        let expected = expected::intensities(effect, pose, features & FADE != 0, y as i32, width as i32);
        expected.iter().enumerate().any(|(x, &expected)| {
            pixel(x, y) != expected && !is_sprite(x, y) && !(x < dots_reach && has_color_table(effect, y))
        })
    };
    let pose = (0..2).min_by_key(|&pose| (5..224).step_by(12).filter(|&y| is_wrong(pose, y)).count()).unwrap();
    (0..224).filter(|&y| is_wrong(pose, y)).collect()
}

/// A table's colour misses its hblank if the game is in a long instruction just then. That may happen on a few of the
/// table's lines. A handler that scrolls across may be two lines late if the H-scroll table is by line, or beside
/// tables, which are then late too.
fn are_excused(effect: usize, lines: &[usize]) -> bool {
    let is_after_call = |line| matches!((effect, line), (9 | 12, 112 | 113) | (12, 56 | 57 | 168..=171));
    lines.iter().filter(|&&line| !is_after_call(line)).count() <= 8
        && lines.iter().all(|&line| has_color_table(effect, line) || is_after_call(line))
}

fn has_color_table(effect: usize, line: usize) -> bool {
    matches!((effect, line), (3, 1..90 | 120..) | (4, 20..170) | (11 | 12, 20..80))
}

/// What goes wrong in Genesis Plus GX and in our model.
fn faults(effect: usize, features: u8, is_pal: bool, is_narrow: bool) -> Vec<String> {
    let (rom, width) = (rom([effect as u8, features, is_narrow.into(), 0]), if is_narrow { 256 } else { 320 });
    let others: Vec<_> = (0..8).filter(|bit| features >> bit & 1 != 0).map(|bit| FEATURES[bit]).collect();
    let name = format!("{} with {others:?}, {width} wide at {} Hz", NAMES[effect], if is_pal { 50 } else { 60 });
    let mut faults = Vec::new();

    let region = if is_pal { Region::Europe } else { Region::Americas };
    let mut console = GenesisPlusGx::new(&rom.0, PowerOn { region, ..PowerOn::default() }).unwrap();
    console.run(FIRST_FRAME);
    for _ in 0..2 {
        console.run(1);
        let picture = console.picture();
        let mut wrong = wrong_lines(effect, features, width, 0, |x, y| picture.intensity(x, y));
        // It has drawn a line before that line's hblank, and does not draw it again for shadow and highlight, nor
        // for the window's side.
        wrong.retain(|line| !(matches!(effect, 5 | 10) && matches!(line, 150 | 170 | 200)));
        if !are_excused(effect, &wrong) {
            picture.save(&repository(&format!("target/failed/effect-{effect}-{features}.png"))).unwrap();
            faults.push(format!("{name}: Genesis Plus GX has lines {wrong:?} wrong"));
        }
    }

    let mut machine = model(&rom, is_pal);
    machine.run(FIRST_FRAME);
    machine.take_cram_writes();
    let picture = machine.picture();
    let wrong = wrong_lines(effect, features, width, 0, |x, y| picture.intensities[y * width + x]);
    if !are_excused(effect, &wrong) {
        faults.push(format!("{name}: the model has lines {wrong:?} wrong"));
    }
    let dot = |write| if let CramWrite::Picture(line) = write { Some(usize::from(line)) } else { None };
    let dots: Vec<_> = machine.take_cram_writes().into_iter().filter_map(dot).collect();
    if !are_excused(effect, &dots) {
        faults.push(format!("{name}: CRAM dots {dots:?}"));
    }
    faults.extend(machine.findings().iter().map(|finding| format!("{name}: {finding}")));
    faults
}

/// Each pair runs on one of the four kinds of screen, so that every effect and every feature meets all four.
#[test]
fn each_effect_works_with_each_other_feature() {
    let mut all = Vec::new();
    for effect in 0..NAMES.len() {
        for bit in 0..FEATURES.len() {
            let screen = effect + bit;
            all.extend(faults(effect, 1 << bit, screen & 1 != 0, screen & 2 != 0));
        }
        all.extend(faults(effect, MUSIC_AND_FULL_BUDGET, false, effect % 2 == 0));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

/// BlastEm draws pixel by pixel, with the dots of CRAM writes.
#[test]
fn each_effect_shows_in_blastem() {
    for (region, features) in [(Region::Americas, MUSIC_AND_FULL_BUDGET), (Region::Europe, FADE)] {
        let file = rom([0, features, 0, 0]).file().unwrap();
        let mut window = BlastEm::find().unwrap().window(file.path(), region).unwrap();
        for (effect, name) in NAMES.iter().enumerate() {
            let mut last = (Picture::default(), Vec::new());
            let found = window.wait_for(|picture| {
                last = (picture.clone(), wrong_lines(effect, features, 320, 48, |x, y| picture.intensity(x, y)));
                are_excused(effect, &last.1)
            });
            if found.is_err() {
                last.0.save(&repository("target/failed/effect-in-blastem.png")).unwrap();
                panic!("{name} has lines {:?} wrong in {region:?}", last.1);
            }
            // Each screenshot lets some frames pass.
            window.press("a").and_then(|()| window.screenshot()).and_then(|_| window.release("a")).unwrap();
        }
    }
}

#[test]
fn a_handler_is_called_for_every_line_or_its_misses_are_reported() {
    let run = |number| {
        let mut machine = model(&case(number), false);
        machine.run(15);
        (machine.take_events(), rules_broken(&machine))
    };
    assert_eq!(run(1), (vec![Event::Log("calls 224".into())], vec![]));
    assert_eq!(case(1).log(15), ["calls 224"]);
    assert_eq!(run(2).1, [Rule::MissedLine; 2], "a warning, and an error once it is a habit");
}

#[test]
fn a_handlers_colours_fade_to_black() {
    Canvas::new(BLACK).check(&case(3).boot().picture());
}

#[test]
fn a_rare_handler_hardly_slows_a_fill() {
    let timers = case(4).run_headless(Headless::frames(20)).unwrap().timers();
    let &[plain, with_handler] = &timers[..] else { panic!("{timers:?}") };
    assert!(with_handler < plain * 5 / 4, "{timers:?}");
}

#[test]
fn a_fade_started_in_mid_picture_writes_cram_only_in_the_vblank() {
    let mut machine = model(&case(5), false);
    while machine.take_events().is_empty() {
        assert!(machine.frame() < 20, "the fade never starts");
        machine.step();
    }
    machine.take_cram_writes();
    machine.run(12);
    assert_eq!(machine.take_cram_writes(), [CramWrite::Blanked; 8 * 64]);
    assert!(machine.picture().intensities.iter().all(|&pixel| pixel == [2, 4, 6]));
}

#[test]
fn a_colour_written_in_mid_picture_is_reported() {
    let mut machine = model(&case(6), false);
    machine.run(10);
    assert!(rules_broken(&machine).contains(&Rule::CramDot), "{:?}", machine.findings());
}

#[test]
fn the_reset_button_is_told_from_switching_on() {
    let mut console = case(7).boot();
    Canvas::new([7, 0, 0]).check(&console.picture());
    console.reset();
    console.run(20);
    Canvas::new([7; 3]).check(&console.picture());
}

#[test]
fn a_game_with_only_a_handler_has_no_ram_for_programs() {
    let has_room = |name| built_program(name).linked.symbols().iter().any(|it| it.name.contains("program5LARGE"));
    assert_eq!([has_room("cases"), has_room("effects")], [false, true]);
}

#[test]
fn a_game_can_have_its_own_handlers() {
    assert_eq!(program("own_handler").log(20), ["calls 4"]);
}

/// One example, so one ROM, shows them all.
#[test]
fn the_example_shows_each_effect() {
    use mega_emulator::button::A;
    let night = console_tests::Art::load("collision/night.png");
    let mut console = example("effects").boot();
    let pixel = |x: i32, y: i32| night.get(x, y).unwrap_or(BLACK);
    let wave = |line: i32| (line % 16 - 8).abs() / 2;
    let shows = |picture: &Picture, lines: std::ops::Range<i32>, expected: &dyn Fn(i32, i32) -> [u8; 3]| {
        lines.into_iter().all(|y| (0..280).all(|x| picture.pixel(x as usize, y as usize) == expected(x, y)))
    };

    let ripple = console.picture();
    assert!((0..16).any(|phase| shows(&ripple, 160..224, &|x, y| pixel(x + wave(y + phase), y))));
    assert!(shows(&ripple, 24..160, &pixel));
    let bands = crate::steer(&mut console, A, 1);
    let band = |y: i32| [1, 2, 4][usize::from(y >= 96) + usize::from(y >= 160)];
    assert!((0..10).any(|tick| shows(&bands, 24..224, &|x, y| pixel(x + tick * band(y), y))));
    let mirror = crate::steer(&mut console, A, 1);
    assert!(shows(&mirror, 24..224, &|x, y| pixel(x, if y < 160 { y } else { 319 - y })));
    let sky = crate::steer(&mut console, A, 1);
    assert!(shows(&sky, 24..224, &|_, y| [y as u8 / 28, 1, 7 - y as u8 / 32]));
    let split = crate::steer(&mut console, A, 1);
    assert!(shows(&split, 24..224, &|x, y| if y < 112 { pixel(x, y) } else { pixel(x + 32, y - 112) }));
    let water = crate::steer(&mut console, A, 1);
    assert!(shows(&water, 24..130, &pixel));
    assert!(shows(&water, 170..224, &|x, y| [pixel(x, y)[0] / 2, pixel(x, y)[1], 6]));
    let dialogue = crate::steer(&mut console, A, 1);
    let screen = Canvas::new(BLACK).draw(&night, 0, 0).text("A: the next effect", 2, 1).text("Who goes there?", 2, 25);
    screen.check(&dialogue);
}
