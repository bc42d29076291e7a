use megadrive::engine::{Blueprint, Clock, DebugView, Emitter, Stage};
use megadrive::math::{Angle, Fix16, Point};
use megadrive::testing::{self, HardwareSprite, Machine};
use megadrive::video::{Plane, Video, Window};

use crate::assets::maps::bridge::TERRAIN;
use crate::assets::sprites::{airship, coin, knight, squire};
use crate::{Play, THING, World, bridge, leak, speed};

static KNIGHT: Blueprint = Blueprint::new(THING, &knight::WALK).collider(knight::colliders::BODY);

fn show<const CELLS: usize>(video: &mut Video, stage: &mut Stage<CELLS>, world: &World, clock: &Clock) {
    let mut frame = video.frame();
    stage.draw(&mut frame, world, clock).unwrap();
    frame.commit();
}

/// What is well on screen of the table, with each sprite's first tile in place of that tile's number.
fn seen(machine: &Machine) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let shows = |it: &HardwareSprite| it.x < 312 && it.y < 216 && it.x + it.width > 8 && it.y + it.height > 8;
    let look =
        |it: HardwareSprite| (it.x, it.y, it.width, it.height, it.cell.to_bits() >> 11, machine.tile(it.cell.tile()));
    machine.sprites().into_iter().filter(shows).map(look).collect()
}

#[test]
fn entities_are_drawn_as_sprites_would_be() {
    let (mut console, machine) = testing::console();
    let (mut world, mut random, video) = (Box::<World>::default(), fastrand::Rng::with_seed(5), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap();
    let animations = [&knight::WALK, &knight::SWING, &squire::ALL, &airship::ALL, &coin::SPIN, &coin::GLINT];
    let handles = [(); 4].map(|()| world.put(&KNIGHT, 0, 0, 0));
    for round in 0..400 {
        for (number, &handle) in (0..).zip(&handles) {
            // Most looks last for a while, so that what has been cached must follow the frames and the flips.
            let entity = world.at(handle);
            if random.u8(..5) == 0 {
                entity.play(animations[random.usize(..animations.len())]);
            }
            if round == 0 || random.u8(..8) == 0 {
                let palette = random.bool().then(|| random.u8(..4));
                entity.set_palette(palette);
                entity.data = palette.map_or(4, u16::from);
            }
            entity.set_position(Point::new(random.i16(-70..380), number * 75 + random.i16(-30..0)).to_fix32());
            entity.set_flip(random.bool(), random.bool());
            entity.set_visible(number != 2);
        }
        world.run(random.u32(1..5));
        show(video, &mut stage, &world, &Clock::fixed());
        let drawn = seen(&machine);

        let mut sprites = Vec::new();
        for entity in world.awake().filter(|entity| entity.handle() != handles[2]) {
            let animation = entity.animation().unwrap();
            let mut sprite = video.sprite(animation.sheet).unwrap();
            sprite.set_frame(animation.steps[usize::from(entity.animation_step())].frame);
            sprite.set_flip(entity.flip().0, entity.flip().1);
            sprite.set_palette((entity.data < 4).then_some(entity.data as u8));
            sprites.push((sprite, entity.pixel()));
        }
        let mut frame = video.frame();
        sprites.iter().for_each(|(sprite, at)| frame.draw(sprite, at.x, at.y));
        frame.commit();
        assert_eq!(drawn, seen(&machine));
    }
}

/// An entity that the game only reads takes shorter paths through a step and through a change of frame.
#[test]
fn what_coasts_moves_and_looks_as_what_is_steered() {
    let play = |is_steered: bool| {
        let (mut console, machine) = testing::console();
        let (mut world, video) = (Box::<World>::default(), &mut console.video);
        let mut stage = Stage::new(video, &world).unwrap();
        let animations = [&knight::WALK, &knight::SWING, &squire::ALL, &airship::ALL, &coin::SPIN, &coin::GLINT];
        let mut handles = Vec::new();
        for (number, animation) in (0..).zip(animations) {
            let plain = Blueprint::new(THING, animation).velocity(speed(0.7, 0.2 * f64::from(number) - 0.5));
            for (x, blueprint, flips) in [(10, plain, false), (90, plain, true), (170, plain.lifetime(50), false)] {
                handles.push(world.put(leak(blueprint), x, 30 + 30 * number, 0));
                world.at(handles[handles.len() - 1]).set_flip(flips, false);
            }
        }
        Vec::from_iter((0..80).map(|_| {
            handles.iter().filter(|_| is_steered).for_each(|&handle| _ = world.get_mut(handle));
            let events = world.run(1).len();
            show(video, &mut stage, &world, &Clock::fixed());
            (events, world.checksum(), seen(&machine))
        }))
    };
    assert_eq!(play(false), play(true));
}

#[test]
fn each_storey_is_behind_those_above_it() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (bridge(), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap();
    // Under the deck, on it, under the canopy from upstairs, over the canopy, and upstairs near the top.
    for (x, y, z) in [(140, 104, 0), (180, 100, 10), (288, 50, 10), (280, 48, 20), (40, 30, 12)] {
        world.put(&KNIGHT, x, y, z);
    }
    let still = Emitter::new(&knight::WALK).speed(Fix16::ZERO, Fix16::ZERO);
    [(60, 5), (70, 15), (80, 5)]
        .iter()
        .for_each(|&(x, z)| world.emit(&still, Point::new(x, 200), z, Angle::UP).unwrap());
    // The one under the canopy shares its frame and storey with one in the open, which is drawn first.
    let mut order = |video: &mut Video| {
        (0..2).for_each(|_| show(video, &mut stage, &world, &Clock::fixed()));
        machine.sprites().iter().map(|it| ((it.x + 9) / 10 * 10, it.cell.priority())).collect::<Vec<_>>()
    };
    let mut expected =
        [(280, true), (70, true), (40, true), (180, true), (290, false), (60, false), (80, false), (140, false)];
    assert_eq!(order(video), expected);
    assert!(machine.cell(Plane::A, 20, 11).priority() && !machine.cell(Plane::B, 20, 11).priority());
    video.set_window(Window::Top(2));
    expected[2].1 = false;
    assert_eq!(order(video), expected);
}

#[test]
fn at_50_hz_motion_is_even_and_a_pause_is_still() {
    let (mut console, machine) = testing::pal_console();
    let (mut world, mut clock, video) = (bridge(), Clock::fixed(), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap();
    let runner = world.put(leak(KNIGHT.velocity(speed(5.0, 0.0))), 300, 100, 0);
    world.camera.follow(runner);
    let mut places = Vec::new();
    for frame in 0..32 {
        video.steps(&mut clock).for_each(|step| if frame < 23 { world.step(step).unwrap() } else { world.hold() });
        show(video, &mut stage, &world, &clock);
        places.push((machine.plane_position(Plane::B, 0, 0).0, machine.sprites()[0].x));
    }
    let moves: Vec<_> = places.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert!(moves[..22] == [6; 22] && moves[23..] == [0; 8], "{moves:?}");
    assert!(places.iter().all(|place| (place.1 - places[0].1).abs() <= 1), "{places:?}");
}

#[test]
fn a_changed_tile_shows_until_the_level_is_loaded_again() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (bridge(), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap().editable::<16>();
    let tile = |plane, column: u16, row: u16| {
        [0, 1, 2, 3].map(|at| machine.cell(plane, column * 2 + at % 2, row * 2 + at / 2))
    };
    let both = |column, row| [Plane::A, Plane::B].map(|plane| tile(plane, column, row));
    (0..2).for_each(|_| show(video, &mut stage, &world, &Clock::fixed()));
    let before = both(9, 5);
    assert_ne!(before, both(1, 0));
    world.copy_tile((1, 0), (9, 5)).unwrap();
    show(video, &mut stage, &world, &Clock::fixed());
    assert_eq!(both(9, 5), both(1, 0));
    world.load(&TERRAIN, |_| None).unwrap();
    (0..2).for_each(|_| show(video, &mut stage, &world, &Clock::fixed()));
    assert_eq!(both(9, 5), before);
}

#[test]
fn a_game_can_scroll_one_of_the_stages_planes_in_bands() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (bridge(), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap();
    world.load(&TERRAIN, |_| None).unwrap();
    world.camera.look_at(Point::new(260, 0));
    for _ in 0..4 {
        stage.map(video, &world).unwrap().unwrap().scroll_rows(video, 0, 0, |row| if row < 8 { 10 } else { 40 });
        show(video, &mut stage, &world, &Clock::fixed());
    }
    let lefts = |plane| [0, 100].map(|line| machine.plane_position(plane, 0, line).0);
    assert_eq!([lefts(Plane::B), lefts(Plane::A)], [[10, 40], [100, 100]]);
}

#[test]
fn a_new_stage_does_not_use_the_tiles_of_an_old_one() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (Box::<World>::default(), &mut console.video);
    let [knight, _] = [100, 200].map(|x| world.put(&KNIGHT, x, 100, 0));
    let mut first = Stage::new(video, &world).unwrap();
    show(video, &mut first, &world, &Clock::fixed());
    let before = seen(&machine);
    // Other tiles take the place where the first stage had the sheet.
    drop(first);
    (0..3).for_each(|_| video.commit());
    let _other = video.sprite(airship::ALL.sheet).unwrap();
    let mut second = Stage::new(video, &world).unwrap();
    show(video, &mut second, &world, &Clock::fixed());
    assert_eq!(seen(&machine), before);

    world.despawn(knight);
    show(video, &mut second, &world, &Clock::fixed());
    assert_eq!(machine.sprites().len(), 1);
}

#[test]
fn sheets_out_of_view_give_up_their_room() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (Box::<World>::default(), &mut console.video);
    let mut stage = Stage::new(video, &world).unwrap();
    let _filler = video.allocate_tiles(video.free_tiles() - airship::ALL.sheet.tile_count).unwrap();
    let actor = world.put(&KNIGHT, 100, 100, 0);
    (0..3).for_each(|_| show(video, &mut stage, &world, &Clock::fixed()));
    world.at(actor).play(&airship::ALL);
    for _ in 0..4 {
        show(video, &mut stage, &world, &Clock::fixed());
    }
    assert_eq!(machine.sprites().len(), airship::ALL.sheet.frames[0].pieces.len());

    world.put(&KNIGHT, 200, 100, 0);
    let errors = [(); 6].map(|()| {
        let mut frame = video.frame();
        (stage.draw(&mut frame, &world, &Clock::fixed()).is_err(), frame.commit()).0
    });
    assert!(errors[5] && !machine.sprites().is_empty());
}

#[test]
fn the_debug_view_marks_a_colliders_corners() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (bridge(), &mut console.video);
    world.put(&KNIGHT, 500, 300, 0);
    world.camera.look_at(Point::new(500, 300));
    let mut debug = DebugView::new(video).unwrap();
    let mut frame = video.frame();
    debug.draw(&mut frame, &world);
    frame.commit();
    let marks: Vec<_> =
        machine.sprites().iter().filter(|it| it.y < 190).map(|it| (it.x, it.y, it.cell.flip())).collect();
    let corners =
        [(156, 92, (false, false)), (162, 104, (true, true)), (162, 92, (true, false)), (156, 104, (false, true))];
    assert_eq!(marks, corners);
}

#[test]
fn a_sheet_is_loaded_only_as_it_comes_into_view_and_later_entities_look_the_same() {
    let (mut console, machine) = testing::console();
    let (mut world, video) = (Box::<World>::default(), &mut console.video);
    let (mut stage, free) = (Stage::new(video, &world).unwrap(), video.free_tiles());
    let walker = leak(KNIGHT.velocity(speed(-1.0, 0.0)));
    world.put(walker, 370, 100, 0);
    let mut play = |world: &mut World, video: &mut Video, steps| {
        for _ in 0..steps {
            world.run(1);
            show(video, &mut stage, world, &Clock::fixed());
        }
    };
    play(&mut world, video, 30);
    assert_eq!((video.free_tiles(), machine.sprites().len()), (free, 0));
    play(&mut world, video, 18);
    assert_eq!((video.free_tiles() < free, machine.sprites().len()), (true, 1));

    // The first has just started its walk again, so the two are in step.
    world.put(walker, 322, 50, 0);
    for _ in 0..12 {
        play(&mut world, video, 1);
        let [first, second] = &machine.sprites()[..] else { panic!() };
        assert_eq!((first.x, first.y - 50, first.cell), (second.x, second.y, second.cell));
    }
}
