//! The split screen, plain and interlaced, in both emulators and in our model.

use console_tests::{Art, Canvas, Rom, example, program, repository};
use mega_emulator::button::{A, DOWN, LEFT, RIGHT, START, UP};
use mega_emulator::{BlastEm, Picture, PowerOn, Region};
use mega_machine::Machine;

use crate::{BLACK, steer};

type Place = (i32, i32);

const FIRST_PLACES: [Place; 2] = [(200, 200), (290, 252)];

/// The screen for viewports of some height.
fn halves(height: i32, half: impl Fn(usize) -> Canvas) -> Canvas {
    let halves = [half(0), half(1)];
    let pixel = |x, y| Some(halves[usize::from(y >= height)].pixel(x as usize, (y % height) as usize));
    Canvas::sized(320, 2 * height, BLACK).draw(&Art::from_fn(320, 2 * height, pixel), 0, 0)
}

/// The map's back plane, which moves at half speed, for a camera.
fn clouds(reflection: &Art, (left, top): Place, height: i32) -> Art {
    Art::from_fn(320, height, |x, y| reflection.get((x + left / 2) % 128, (y + top / 2) % 96))
}

struct Lakes([Art; 3]);

impl Lakes {
    fn new() -> Self {
        Self(["lakes", "reflection", "airship"].map(|name| Art::load(&format!("examples/{name}.png"))))
    }

    /// What the example shows.
    fn screen(&self, ships: [Place; 2], is_interlaced: bool) -> Canvas {
        let ([land, reflection, airship], tallness) = (&self.0, 1 + i32::from(is_interlaced));
        let (height, name) = (112 * tallness, Art::text(if is_interlaced { "INTERLACED" } else { "HALVES" }));
        halves(height, |player| {
            let (left, top) = (ships[player].0 - 160, ships[player].1 - height / 2);
            let front = Art::from_fn(320, height, |x, y| match player {
                0 if y < 8 * tallness => name.get(x - 8, y / tallness).map(|_| BLACK),
                _ => land.get(left + x, top + y),
            });
            let planes = Canvas::sized(320, height, BLACK).draw(&clouds(reflection, (left, top), height), 0, 0);
            let draw_ship =
                |canvas: Canvas, &(x, y): &Place| canvas.draw(&airship.frame(64, 48, 0), x - left - 32, y - top - 24);
            ships.iter().rev().fold(planes.draw(&front, 0, 0), draw_ship)
        })
    }

    /// That emulator changes sprite tables a line late. When it interlaces, it also rounds each sprite's y down to an
    /// even one.
    #[track_caller]
    fn check_genesis_plus_gx(&self, ships: [Place; 2], is_interlaced: bool, picture: &Picture) {
        let height = if is_interlaced { 224 } else { 112 };
        let is_excused = |x: i32, y: i32| {
            let near = |player: usize, ship: &Place, y: i32| {
                (x - 160 - (ship.0 - ships[player].0)).abs() <= 32
                    && (y - height / 2 - (ship.1 - ships[player].1)).abs() <= 25
            };
            let (is_seam, player) = (y * 112 / height == 112, usize::from(y >= height));
            ships
                .iter()
                .any(|ship| (is_seam || is_interlaced) && near(player, ship, y % height) || is_seam && near(0, ship, y))
        };
        let excused =
            Art::from_fn(320, 2 * height, |x, y| is_excused(x, y).then(|| picture.pixel(x as usize, y as usize)));
        self.screen(ships, is_interlaced).draw(&excused, 0, 0).check(picture);
    }
}

#[test]
fn each_half_follows_its_own_camera_and_cuts_off_its_sprites() {
    let lakes = Lakes::new();
    for region in [Region::Americas, Region::Europe] {
        let (mut console, mut ships) =
            (example("split").boot_with(PowerOn { region, ..PowerOn::default() }), FIRST_PLACES);
        for is_interlaced in [false, true] {
            // The ships part down the screen, so that each crosses the seam in the other's half.
            let legs = [
                ([UP, DOWN], 11),
                ([RIGHT | DOWN, LEFT | DOWN], 14),
                ([RIGHT | A, DOWN | A], 2),
                ([LEFT | UP | A; 2], 3),
            ];
            for (buttons, frames) in legs.into_iter().chain([([0, DOWN | RIGHT], 5)]) {
                for _ in 0..frames {
                    // What the game makes of this frame's pads shows in the next. An interlaced picture takes two.
                    (0..2).for_each(|player| console.hold(player, buttons[player]));
                    console.run(1);
                    if !is_interlaced && buttons[0] & A == 0 {
                        lakes.check_genesis_plus_gx(ships, false, &console.picture());
                    }
                    for (ship, held) in ships.iter_mut().zip(buttons) {
                        let speed = if held & A == 0 { 4 } else { 300 };
                        let step = |less, more| (i32::from(held & more != 0) - i32::from(held & less != 0)) * speed;
                        *ship =
                            ((ship.0 + step(LEFT, RIGHT)).clamp(160, 1120), (ship.1 + step(UP, DOWN)).clamp(112, 848));
                    }
                    if is_interlaced || buttons[0] & A != 0 {
                        (0..2).for_each(|player| console.hold(player, 0));
                        console.run(6);
                        lakes.check_genesis_plus_gx(ships, is_interlaced, &console.picture());
                    }
                }
            }
            console.hold(1, 0);
            steer(&mut console, START, 1);
            console.run(20);
        }
        lakes.check_genesis_plus_gx(ships, false, &console.picture());
    }
}

/// Checks a ROM's screen, and the interlaced one that Start leads to, in BlastEm and in our model. `expected` gives each
/// pixel that matters.
fn check_in_blastem_and_the_model(rom: &Rom, name: &str, expected: impl Fn(bool, usize, usize) -> Option<[u8; 3]>) {
    let mut machine = Machine::new(&rom.0, mega_machine::PowerOn::default());
    let file = rom.file().unwrap();
    let mut window = BlastEm::find().unwrap().window(file.path(), Region::Americas).unwrap();
    for (is_interlaced, fields) in [(false, 1), (true, 2)] {
        let has_field = |field: usize, pixel: &dyn Fn(usize, usize) -> [u8; 3]| {
            let is_right = |x, y| expected(is_interlaced, x, y * fields + field).is_none_or(|it| it == pixel(x, y));
            (0..224).all(|y| (0..320).all(|x| is_right(x, y)))
        };
        machine.run(60);
        let picture = machine.picture();
        assert_eq!(picture.height(), 224 * fields);
        for field in 0..fields {
            assert!(has_field(field, &|x, y| picture.intensities[(y * fields + field) * 320 + x].map(|it| it / 2)));
        }
        machine.hold(0, 1 << 7);

        // BlastEm's screenshot has one field.
        let mut last = Picture::default();
        let found = window.wait_for(|picture| {
            last = picture.clone();
            (0..fields).any(|field| has_field(field, &|x, y| picture.pixel(x, y)))
        });
        last.save(&repository(&format!("target/tmp/{name}-{fields}.png"))).unwrap();
        found.unwrap();
        window.press("Return").unwrap();
    }
    assert!(machine.findings().is_empty(), "{:?}", machine.findings());
}

#[test]
fn blastem_and_our_model_draw_both_kinds_of_split() {
    let screens = [false, true].map(|is_interlaced| Lakes::new().screen(FIRST_PLACES, is_interlaced));
    let expected = |is_interlaced, x, y| Some(screens[usize::from(is_interlaced)].pixel(x, y));
    check_in_blastem_and_the_model(&example("split"), "split", expected);
}

#[test]
fn a_split_map_works_among_raster_effects_music_and_late_frames() {
    let (rom, reflection) = (program("split_effects"), Art::load("examples/reflection.png"));
    let airship = Art::load("examples/airship.png");
    let masked = Art::from_fn(64, 48, |x, y| airship.get(x, y).filter(|_| !(16..32).contains(&y)));
    let screens = [112, 224].map(|height| {
        let half = |player: usize| clouds(&reflection, [(10, 22), (301, 407)][player], height);
        halves(height, |player| Canvas::sized(320, height, BLACK).draw(&half(player), 0, 0)).draw(&masked, 68, 40)
    });
    check_in_blastem_and_the_model(&rom, "split-effects", |is_interlaced, x, y| {
        match y >> usize::from(is_interlaced) {
            // The backdrop is the map's until the list changes it, and the water takes five lines to come.
            ..8 | 180..185 => None,
            8..16 | 208.. => Some([7, 0, 0]),
            185.. => Some(BLACK),
            _ => Some(screens[usize::from(is_interlaced)].pixel(x, y)),
        }
    });
}
