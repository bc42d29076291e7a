use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;

use examples::assets::fonts::STORY;
use megadrive::input::Buttons;
use megadrive::math::{Fix32, Point};
use megadrive::script::{Context, Easing, Script, Winner, join, race};
use megadrive::testing::console;
use megadrive::ui::{Area, Dialogue};
use megadrive::video::Plane;

use crate::ui::next_frame;

#[derive(Default)]
struct Log {
    step: u16,
    /// Each with the step in which it was noted.
    notes: Vec<(u16, i16)>,
}

fn note(cx: &Context<Log>, value: i16) {
    cx.with(|log| log.notes.push((log.step, value)));
}

/// Runs a script to its end, in steps of some ticks. A is held in steps 10 to 19, 30 to 39 and so on.
fn notes(ticks: u16, function: impl AsyncFnOnce(&Context<Log>) + 'static) -> Vec<(u16, i16)> {
    let (mut script, mut log) = (pin!(Script::<Log>::new()), Log::default());
    script.start(function);
    while script.is_running() {
        let buttons = if log.step / 10 % 2 == 1 { Buttons::A } else { Buttons::NONE };
        script.step_by(ticks, &mut log, buttons);
        log.step += 1;
        assert!(log.step < 1000);
    }
    log.notes
}

#[test]
fn each_wait_ends_in_its_step() {
    async fn waits(cx: &Context<Log>) {
        cx.wait(0).await;
        note(cx, 0);
        cx.frame().await;
        note(cx, 1);
        cx.wait(5).await;
        note(cx, 2);
        cx.until(|log| log.step >= 10).await;
        note(cx, 3);
        assert_eq!(cx.pressed(Buttons::A | Buttons::B).await, Buttons::A);
        note(cx, 4);
    }
    assert_eq!(notes(1, waits), [(0, 0), (1, 1), (6, 2), (10, 3), (30, 4)]);
    assert_eq!(notes(2, waits), [(0, 0), (1, 1), (4, 2), (10, 3), (30, 4)]);
}

#[test]
fn two_run_at_once_until_both_or_the_first_have_finished() {
    async fn after(cx: &Context<Log>, ticks: u16) -> u16 {
        cx.wait(ticks).await;
        note(cx, ticks as i16);
        ticks
    }
    let noted = notes(1, async |cx| {
        assert_eq!(join(after(cx, 4), after(cx, 2)).await, (4, 2));
        assert_eq!(race(after(cx, 9), after(cx, 3)).await, Winner::Second(3));
        assert_eq!(race(after(cx, 1), after(cx, 1)).await, Winner::First(1));
        cx.wait(20).await;
    });
    assert_eq!(noted, [(2, 2), (4, 4), (7, 3), (8, 1)]);
}

#[test]
fn easing_follows_its_curve_and_ends_on_its_goal() {
    type Curve = fn(f64) -> f64;
    let curves: [(Easing, Curve); 4] = [
        (Easing::Linear, |t| t),
        (Easing::In, |t| t * t),
        (Easing::Out, |t| 1.0 - (1.0 - t).powi(2)),
        (Easing::InOut, |t| if t < 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t).powi(2) }),
    ];
    for (easing, curve) in curves {
        for (from, to, ticks) in [(-100, 300, 47), (200, 0, 600), (5, 9, 1), (5, 9, 0)] {
            let set = |log: &mut Log, place: Point| log.notes.push((log.step, place.x));
            let noted =
                notes(1, async move |cx| cx.ease(Point::new(from, 0), Point::new(to, 0), ticks, easing, set).await);
            assert_eq!((noted.len(), noted.last()), (usize::from(ticks) + 1, Some(&(ticks, to))));
            for &(step, value) in &noted[..ticks.into()] {
                let exact = f64::from(from) + f64::from(to - from) * curve(f64::from(step) / f64::from(ticks));
                assert!((f64::from(value) - exact).abs() < 1.5, "{easing:?} gives {value} for {exact}");
            }
        }
        assert_eq!(easing.at(0, u16::MAX), Fix32::ZERO);
    }
}

#[test]
fn a_function_is_dropped_when_it_is_replaced_stopped_or_left() {
    let (token, steps) = (Rc::new(()), Rc::new(Cell::new(0)));
    let endless = || {
        let (token, steps) = (token.clone(), steps.clone());
        async move |cx: &Context<()>| {
            let _held = token;
            cx.until(|()| steps.replace(steps.get() + 1) == 99).await;
        }
    };
    {
        let mut script = pin!(Script::<()>::new());
        script.start(endless());
        script.step(&mut (), Buttons::NONE);
        script.start(endless());
        assert_eq!(Rc::strong_count(&token), 2);
        script.stop();
        script.step(&mut (), Buttons::NONE);
        assert_eq!((Rc::strong_count(&token), steps.get(), script.is_running()), (1, 1, false));
        script.start(endless());
    }
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
#[should_panic = "in one closure at a time"]
fn the_state_is_never_lent_twice() {
    notes(1, async |cx| cx.with(|_| note(cx, 0)));
}

#[test]
fn speeches_take_turns_give_their_choices_and_end_with_a_lost_race() {
    let (mut console, machine) = console();
    let mut dialogue = Dialogue::new(&mut console.video, &STORY, Area::new(Plane::A, 0, 0, 20, 6)).unwrap();
    let mut script = pin!(Script::<Dialogue>::new());
    script.start(async |cx| {
        let late = async {
            cx.frame().await;
            cx.ask("Second?", &["a", "b"]).await
        };
        assert_eq!(join(late, cx.ask("First?", &["a", "b"])).await, (0, 1));
        cx.say("Third.").await;
        assert!(matches!(race(cx.say("Never read."), cx.wait(5)).await, Winner::Second(())));
    });
    for frame in 0..100 {
        let presses = [(20, Buttons::DOWN), (22, Buttons::A), (50, Buttons::A), (80, Buttons::B)];
        let pad = next_frame(
            &mut console,
            &machine,
            presses.iter().find(|it| it.0 == frame).map_or(Buttons::NONE, |it| it.1),
        );
        script.step(&mut dialogue, pad.buttons());
        dialogue.update(&mut console.video, pad);
        assert_eq!([script.is_running(), dialogue.is_open()], [frame < 86; 2], "frame {frame}");
    }
}
