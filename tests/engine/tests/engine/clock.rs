use megadrive::engine::{Blueprint, Clock, Event};

use crate::{Play, THING, World, leak, speed};

#[test]
fn ten_seconds_are_the_same_in_both_regions_at_either_pace() {
    let stone =
        leak(Blueprint::invisible(THING).velocity(speed(1.5, 0.0)).acceleration(speed(0.0, 1.0 / 64.0)).lifetime(600));
    for mut clock in [Clock::fixed(), Clock::per_frame()] {
        for (is_pal, frames) in [(false, 600), (true, 500)] {
            let mut world = Box::<World>::default();
            let handle = world.put(stone, 0, 0, 0);
            clock.reset();
            // The count of frames wraps on the way.
            for frame in (0..frames).map(|frame: u32| frame.wrapping_sub(100)) {
                clock.advance(frame, is_pal).for_each(|step| world.step(step).unwrap());
            }
            let at = world.get(handle).unwrap().pixel();
            assert!(matches!(world.next_event(), Some(Event::Despawned { .. })));
            assert_eq!((world.ticks(), at.x), (600, 900));
            assert!(at.y.abs_diff(2817) < 10, "it fell {} pixels", at.y);
        }
    }
}

#[test]
fn dropped_frames_are_made_up_for_within_a_limit() {
    let steps = |mut clock: Clock| [0, 1, 3, 3, 100, 101].map(|frame| clock.advance(frame, false).count());
    assert_eq!(steps(Clock::fixed()), [1, 1, 2, 0, 3, 1]);
    assert_eq!(steps(Clock::fixed().catching_up(5)), [1, 1, 2, 0, 5, 1]);
    assert_eq!(steps(Clock::per_frame()), [1, 1, 1, 0, 1, 1]);
    assert!(Clock::fixed().advance(0, true).map(|step| step.is_first()).eq([true, false]));
}

/// Plays frames whose steps and drawing take those percentages of a frame, and returns for each the frames that it
/// took and its steps.
fn play(clock: &mut Clock, shown: &mut u32, turns: usize, (step, drawing): (u32, u32)) -> Vec<(u32, u32)> {
    let turn = |_| {
        let steps = clock.advance(*shown, false).count() as u32;
        let frames = (steps * step + drawing).div_ceil(100);
        *shown += frames;
        (frames, steps)
    };
    (0..turns).map(turn).collect()
}

#[test]
fn one_late_frame_does_not_make_a_busy_game_late_for_ever() {
    let (clock, shown) = (&mut Clock::fixed(), &mut 0);
    for most_late in [1, 0] {
        play(clock, shown, 1, (68, 60));
        let turns = play(clock, shown, 50, (68, 25));
        assert_eq!(turns.iter().filter(|&&(frames, _)| frames > 1).count(), most_late, "{turns:?}");
    }
}

#[test]
fn under_lasting_overload_a_game_slows_down_gently_and_then_recovers() {
    // Two steps fit two frames in the first, which so keeps its speed. In the second more steps would not help.
    for (load, least_speed) in [((60, 45), 0.9), ((110, 25), 0.48)] {
        let (clock, shown) = (&mut Clock::fixed(), &mut 0);
        let turns = play(clock, shown, 300, load);
        let speed = f64::from(turns.iter().map(|&(_, steps)| steps).sum::<u32>()) / f64::from(*shown);
        assert!(speed > least_speed && *shown < 620, "{speed} in {shown} frames");
        assert!(play(clock, shown, 40, (68, 25))[17..].iter().all(|&turn| turn == (1, 1)));
    }
}

#[test]
fn at_50_hz_a_load_that_leaves_no_time_for_two_steps_slows_the_game_smoothly() {
    let (mut clock, mut shown) = (Clock::fixed(), 0);
    // The late frames and the steps in 500 turns, in which a step takes that percentage of a frame.
    let mut play = |step: u32| {
        (0..500).fold((0, 0), |(late, all), _| {
            let steps = clock.advance(shown, true).count() as u32;
            let frames = (steps * step + 40).div_ceil(100);
            shown += frames;
            (late + frames - 1, all + steps)
        })
    };
    let (late, steps) = play(40);
    assert!(late < 30 && steps >= 500, "{late} late frames, {steps} steps");
    let (late, steps) = play(25);
    assert!(late <= 1 && steps >= 594, "{late} late frames, {steps} steps");
}
