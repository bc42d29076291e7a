//! The rules of `rom/games/racer`.

use console_tests::steer_car;
use megadrive::input::Buttons;
use racer::assets::sounds;
use racer::rules::car::{Car, TOP_SPEED};
use racer::rules::track::{EDGE, SEGMENT, TRACK, segment_at};
use racer::rules::{Race, SECOND, Status};
use racer::screens::play::Play;

/// Plays until the race is over, and gives the steps that it took.
fn finish(race: &mut Race, buttons: impl Fn(&Race) -> [Buttons; 2]) -> u16 {
    (1..10_000)
        .find(|_| {
            race.step(buttons(race));
            race.is_over()
        })
        .expect("every race ends")
}

fn flat_out(segment: usize, x: i16) -> Car {
    Car { z: segment as u32 * SEGMENT, speed: TOP_SPEED, ..Car::new(x) }
}

#[test]
fn nothing_moves_until_the_countdown_ends() {
    let mut race = Race::new(1);
    (0..3 * SECOND).for_each(|_| race.step([Buttons::A; 2]));
    assert_eq!((race.drivers()[0].car.speed, race.drivers()[0].time), (0, 30 * SECOND));
    race.step([Buttons::A; 2]);
    assert!(race.drivers()[0].car.speed > 0);
}

#[test]
fn a_car_that_waits_runs_out_of_time_with_no_score() {
    let mut race = Race::new(1);
    assert_eq!(finish(&mut race, |_| [Buttons::NONE; 2]), 33 * SECOND);
    assert_eq!((race.drivers()[0].status, race.score(), race.winner()), (Status::OutOfTime, 0, None));
}

#[test]
fn it_takes_steering_to_reach_the_goal() {
    let (mut straight, mut steered) = (Race::new(1), Race::new(1));
    finish(&mut straight, |_| [Buttons::A; 2]);
    finish(&mut steered, |race| [steer_car(race, 0); 2]);
    assert_eq!((straight.winner(), steered.winner()), (None, Some(0)));
    assert!(steered.score() > straight.score() && steered.drivers()[0].stage == 2);
    // A person drives worse than the bot, and needs the time that it has to spare.
    assert!(steered.drivers()[0].time > 5 * SECOND, "{}", steered.drivers()[0].time);
}

#[test]
fn the_first_at_the_goal_wins_and_the_race_waits_for_the_other() {
    let mut race = Race::new(2);
    // The first player is two seconds late off the line.
    let dawdles = |race: &Race| race.drivers()[0].time > 28 * SECOND && race.drivers()[0].stage == 0;
    finish(&mut race, |race| [if dawdles(race) { Buttons::NONE } else { steer_car(race, 0) }, steer_car(race, 1)]);
    assert_eq!([0, 1].map(|player| race.drivers()[player].status), [Status::Second, Status::Won]);
}

#[test]
fn two_cars_cannot_steer_through_each_other() {
    let mut race = Race::new(2);
    (0..5 * SECOND).for_each(|_| race.step([Buttons::A | Buttons::RIGHT, Buttons::A | Buttons::LEFT]));
    let [left, right] = [0, 1].map(|player| race.drivers()[player].car.x);
    assert!(right - left > 400, "{left} and {right}");
}

#[test]
fn sand_slows_a_car_and_the_sharpest_bend_throws_it_out() {
    let mut on_sand = flat_out(8, EDGE + 50);
    (0..60).for_each(|_| on_sand.drive(Buttons::A));
    assert!(on_sand.speed < TOP_SPEED / 2);

    let sharpest = TRACK.iter().position(|segment| segment.curve == 44).unwrap();
    let [fast, slow] = [Buttons::A, Buttons::B].map(|pedal| {
        let mut car = flat_out(sharpest, 0);
        (0..40).for_each(|_| car.drive(pedal | Buttons::RIGHT));
        car.x
    });
    assert!(fast < 0 && slow > 0, "{fast} and {slow}");
}

#[test]
fn a_car_bounces_off_what_is_ahead_in_its_lane_and_stops_at_a_prop() {
    let mut car = flat_out(20, 0);
    assert!(!car.bump(car.z + 9000, 680, 6000) && !car.bump(car.z - 9000, 0, 6000));
    assert!(car.bump(car.z + 9000, 100, 6000) && car.speed < 6000);

    let palm = segment_at(12 * SEGMENT);
    let x = palm.prop.unwrap().x(palm.is_right);
    assert!(flat_out(12, x).hit_prop() && !flat_out(12, -x).hit_prop() && !flat_out(12, 0).hit_prop());
}

#[test]
fn each_players_engine_note_rises_with_their_own_speed() {
    let (mut console, machine) = megadrive::testing::console();
    racer::screens::set_up(&mut console.video);
    let mut play = Box::new(Play::new(&mut console, 2));
    machine.hold(1, Buttons::A);
    let pitches = [3 * SECOND, 15, 15].map(|frames| {
        (0..frames).for_each(|_| play.frame(&mut console));
        [&sounds::ENGINE, &sounds::SECOND_ENGINE].map(|engine| machine.effect_settings(engine).pitch)
    });
    assert!(pitches.iter().all(|both| both[0] == 0) && pitches.is_sorted_by(|a, b| a[1] < b[1]), "{pitches:?}");
    assert!(console.sound.is_playing(&sounds::SECOND_ENGINE));
}
