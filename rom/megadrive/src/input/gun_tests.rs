//! Light guns against models of them, with delays that no emulator has.

use super::GunButton::{B, C, Start, Trigger};
use super::GunKind::{Justifier, Menacer};
use super::{Buttons, GunKind, PadKind};
use crate::math::Point;
use crate::testing::{self, Machine};
use crate::video::Color;
use crate::{Console, hw};

fn with_guns(count: usize) -> (Console, Machine) {
    let (mut console, machine) = testing::console();
    console.input.enable_light_guns(count);
    (console, machine)
}

fn aim_at(console: &mut Console, machine: &Machine, kind: GunKind, target: Point) -> Option<Point> {
    machine.use_gun(kind, 0, Some(target), &[]);
    (0..2).for_each(|_| console.video.commit());
    console.input.gun(0).unwrap().aim()
}

fn is_latched() -> bool {
    hw::host::machine().vdp.register(hw::register::MODE_1) & hw::light::LATCH != 0
}

#[test]
fn two_targets_calibrate_any_delay_even_one_that_wraps_the_counter() {
    for (kind, width) in [(Justifier, 320), (Justifier, 256), (Menacer, 320), (Menacer, 256)] {
        for delay in [0, 30, 128, 164, 266, 340] {
            let (mut console, machine) = with_guns(1);
            console.video.set_resolution(width as u16, 224).unwrap();
            hw::host::machine().gun_delay = delay;
            for target in [Point::new(32, 40), Point::new(width - 32, 180)] {
                aim_at(&mut console, &machine, kind, target);
                assert!(console.input.calibrate_gun(0, target));
            }
            for x in 0..width {
                let aim = aim_at(&mut console, &machine, kind, Point::new(x, x % 224)).unwrap();
                assert!(
                    aim.x.abs_diff(x) <= 3 && aim.y == x % 224,
                    "{kind:?}, {width} wide, {delay} late: {x} is {aim:?}"
                );
            }
        }
    }
}

#[test]
fn calibration_refuses_darkness_and_keeps_its_scale_after_a_wild_shot() {
    let (mut console, machine) = with_guns(1);
    assert_eq!(aim_at(&mut console, &machine, Justifier, Point::new(400, 10)), None);
    assert!(!console.input.calibrate_gun(0, Point::new(10, 10)));
    aim_at(&mut console, &machine, Justifier, Point::new(20, 10));
    assert!(!console.input.calibrate_gun(0, Point::new(i16::MIN, 10)) && !console.input.calibrate_gun(2, Point::ZERO));

    // Both shots go to one place, so they give no scale. The second still moves the aim.
    assert!(console.input.calibrate_gun(0, Point::new(20, 10)) && console.input.calibrate_gun(0, Point::new(200, 10)));
    assert_eq!(aim_at(&mut console, &machine, Justifier, Point::new(60, 10)), Some(Point::new(240, 10)));
}

#[test]
fn each_button_is_pressed_held_and_released() {
    for (kind, gun, buttons) in [
        (Menacer, 0, &[Trigger, Start, B, C][..]),
        (Justifier, 0, &[Trigger, Start]),
        (Justifier, 1, &[Trigger, Start]),
    ] {
        let (mut console, machine) = with_guns(2);
        machine.use_gun(kind, gun, None, &[]);
        console.video.commit();
        for &button in buttons {
            for (held, expected) in
                [(&[button][..], [true, true, false]), (&[button], [false, true, false]), (&[], [false, false, true])]
            {
                machine.use_gun(kind, gun, None, held);
                console.video.commit();
                let seen = console.input.gun(gun).unwrap();
                assert_eq!([seen.pressed(button), seen.held(button), seen.released(button)], expected);
                assert!(buttons.iter().all(|&other| other == button || !seen.held(other)));
            }
        }
        assert_eq!(console.input.gun(1).is_some(), kind == Justifier);
    }
}

#[test]
fn guns_and_pads_take_turns_in_port_2() {
    let (mut console, machine) = with_guns(1);
    machine.hold(0, Buttons::X);
    for kind in [Menacer, Justifier, Menacer] {
        assert!(aim_at(&mut console, &machine, kind, Point::new(50, 50)).is_some());
        assert_eq!((console.input.gun(0).unwrap().kind(), console.input.pad(1).kind()), (kind, None));
        assert_eq!(console.input.pad(0).buttons(), Buttons::X);

        machine.unplug_gun();
        console.video.commit();
        machine.plug(1, Some(PadKind::SixButton));
        machine.hold(1, Buttons::UP | Buttons::LEFT);
        console.video.commit();
        assert_eq!((console.input.gun(0), console.input.pad(1).buttons()), (None, Buttons::UP | Buttons::LEFT));
    }
}

#[test]
fn the_counter_is_latched_only_while_nothing_else_needs_it() {
    let (mut console, machine) = with_guns(1);
    let target = Point::new(100, 100);
    assert!(aim_at(&mut console, &machine, Justifier, target) == Some(target) && is_latched());
    console.video.set_line_colors(0, 0, &[Color::WHITE; 200]);
    assert!(aim_at(&mut console, &machine, Justifier, target) == Some(target) && !is_latched());
    console.video.clear_raster();
    assert!(aim_at(&mut console, &machine, Justifier, target) == Some(target) && is_latched());
    console.video.vdp().hv_counter();
    assert!(!is_latched());
    assert!(aim_at(&mut console, &machine, Justifier, target) == Some(target) && !is_latched());
}
