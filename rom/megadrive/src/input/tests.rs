//! The drivers against models of the devices, including misbehaviour that no emulator has.

use std::vec::Vec;

use super::PadKind::{SixButton, ThreeButton};
use super::{Buttons, MouseButton, PadKind};
use crate::testing::{self, Machine, Multitap};
use crate::{Console, hw};

fn with_accessories(multitap: Multitap) -> (Console, Machine) {
    let (mut console, machine) = testing::console();
    console.input.enable_accessories();
    machine.plug_multitap(multitap);
    (console, machine)
}

/// Every player's pad after one more frame.
fn next_pads(console: &mut Console) -> Vec<Option<(PadKind, Buttons)>> {
    console.video.commit();
    (0..8).map(|player| console.input.pad(player)).map(|pad| Some((pad.kind()?, pad.buttons()))).collect()
}

/// All that a direction pad can physically do, with all other buttons.
fn possible_buttons() -> impl Iterator<Item = Buttons> + Clone {
    let is_possible =
        |held: &Buttons| !held.contains(Buttons::UP | Buttons::DOWN) && !held.contains(Buttons::LEFT | Buttons::RIGHT);
    (0..0x1000).map(Buttons::from_bits).filter(is_possible)
}

fn as_seen(kind: PadKind, held: Buttons) -> (PadKind, Buttons) {
    (kind, if kind == SixButton { held } else { held & Buttons::from_bits(0xFF) })
}

#[test]
fn every_combination_of_buttons_is_read_from_both_kinds_of_pad() {
    let (mut console, machine) = testing::console();
    machine.plug(1, Some(ThreeButton));
    for held in possible_buttons() {
        (0..2).for_each(|player| machine.hold(player, held));
        assert_eq!(next_pads(&mut console)[..3], [Some((SixButton, held)), Some(as_seen(ThreeButton, held)), None]);
    }
}

#[test]
fn a_pad_that_shows_1100_on_the_fourth_low_still_has_six_buttons() {
    let (mut console, machine) = testing::console();
    let held = Buttons::X | Buttons::Z | Buttons::B | Buttons::C;
    machine.hold(0, held);
    for pins in [0, 0x40, 0, 0x40, 0, 0x40, 0] {
        hw::write_port(0, pins);
    }
    assert_eq!(hw::read_port(0) & 0xF, 0b1100);
    hw::write_port(0, 0x40);
    assert_eq!(next_pads(&mut console)[0], Some((SixButton, held)));
}

#[test]
fn a_worn_pad_with_up_and_down_closed_is_no_other_device() {
    let (mut console, machine) = with_accessories(Multitap::None);
    machine.plug(0, Some(ThreeButton));
    machine.plug(1, None);
    for held in (0..16).map(Buttons::from_bits) {
        machine.hold(0, held);
        assert_eq!(next_pads(&mut console)[..2], [Some((ThreeButton, held)), None]);
    }
}

#[test]
fn edges_last_one_frame_and_unplugging_releases() {
    let (mut console, machine) = testing::console();
    let mut next = || {
        console.video.commit();
        let pad = console.input.pad(0);
        [pad.pressed(Buttons::A), pad.held(Buttons::A), pad.released(Buttons::A)]
    };
    machine.hold(0, Buttons::A);
    assert_eq!([next(), next()], [[true, true, false], [false, true, false]]);
    machine.plug(0, None);
    assert_eq!([next(), next()], [[false, false, true], [false; 3]]);
    machine.plug(0, Some(ThreeButton));
    assert_eq!(next(), [true, true, false]);
}

#[test]
fn any_mixture_of_pads_is_read_while_multitaps_come_and_go() {
    let (mut console, machine) = with_accessories(Multitap::None);
    let mut buttons = possible_buttons().cycle().step_by(157);
    for mixture in (0..3u32.pow(8)).step_by(7) {
        for (multitap, players) in [
            (Multitap::SegaInFirst, 5),
            (Multitap::Ea, 4),
            (Multitap::SegaInBoth, 8),
            (Multitap::None, 2),
            (Multitap::SegaInSecond, 5),
        ] {
            machine.plug_multitap(multitap);
            let mut expected = Vec::new();
            for (player, held) in (0..8).zip(&mut buttons) {
                let kind = [None, Some(ThreeButton), Some(SixButton)][(mixture / 3u32.pow(player as u32) % 3) as usize];
                machine.plug(player, kind);
                machine.hold(player, held);
                expected.push(kind.filter(|_| player < players).map(|kind| as_seen(kind, held)));
            }
            assert_eq!(next_pads(&mut console), expected, "{multitap:?}, mixture {mixture}");
        }
    }
}

#[test]
fn unplugging_a_multitap_releases_its_players_buttons_once() {
    let (mut console, machine) = with_accessories(Multitap::SegaInBoth);
    machine.plug(7, Some(SixButton));
    machine.hold(7, Buttons::A);
    console.video.commit();
    machine.plug_multitap(Multitap::None);
    for is_released in [true, false, false] {
        assert_eq!(next_pads(&mut console)[7], None);
        assert_eq!(console.input.pad(7).released(Buttons::A), is_released);
    }
}

#[test]
fn accessories_that_were_not_asked_for_press_nothing() {
    let (mut console, machine) = testing::console();
    machine.plug_multitap(Multitap::SegaInFirst);
    machine.use_mouse(4, 5, 5, &[MouseButton::Left]);
    assert_eq!(next_pads(&mut console), [None; 8]);
    assert_eq!(console.input.mouse(0), None);
}

#[test]
fn a_mouse_reports_its_motion_up_to_the_limit() {
    let (mut console, machine) = with_accessories(Multitap::None);
    for distance in -300..=300 {
        machine.use_mouse(1, distance, -distance / 2, &[]);
        assert_eq!(next_pads(&mut console)[..2], [Some((SixButton, Buttons::NONE)), None]);
        let mouse = console.input.mouse(0).unwrap();
        assert_eq!((mouse.dx(), mouse.dy()), (distance.clamp(-256, 256), -distance / 2));
    }
}

#[test]
fn mice_in_a_multitap_keep_their_own_buttons_and_leave_later_pads_readable() {
    use MouseButton::{Left, Start};
    let (mut console, machine) = with_accessories(Multitap::SegaInFirst);
    machine.use_mouse(1, 0, 0, &[Left]);
    machine.use_mouse(4, 0, 0, &[Left]);
    console.video.commit();
    machine.use_mouse(1, 0, 0, &[Start]);
    machine.hold(2, Buttons::Y);
    assert_eq!(next_pads(&mut console)[1..3], [None, Some((SixButton, Buttons::Y))]);
    let [first, second] = [0, 1].map(|number| console.input.mouse(number).unwrap());
    assert!(first.released(Left) && first.pressed(Start) && !first.held(Left));
    assert!(second.held(Left) && !second.pressed(Left) && !second.held(Start));

    machine.plug(4, None);
    console.video.commit();
    assert!(console.input.mouse(0).is_some() && console.input.mouse(1).is_none());
}

#[test]
fn a_slow_device_is_waited_for_and_a_dead_one_is_not() {
    let (mut console, machine) = with_accessories(Multitap::SegaInFirst);
    machine.hold(3, Buttons::MODE);
    for (delay, answers) in [(6, true), (1000, false), (u32::MAX, false), (0, true)] {
        hw::machine().ports.delay = delay;
        machine.use_mouse(4, 7, 0, &[]);
        assert_eq!(next_pads(&mut console)[3], answers.then_some((SixButton, Buttons::MODE)));
        assert_eq!(console.input.mouse(0).map(|mouse| mouse.dx()), answers.then_some(7));
    }
}

#[test]
fn a_packet_that_breaks_off_gives_only_whole_pads_and_renumbers_nobody() {
    let (mut console, machine) = with_accessories(Multitap::SegaInFirst);
    let pad = Some((SixButton, Buttons::A | Buttons::Z));
    (0..5).for_each(|player| machine.hold(player, Buttons::A | Buttons::Z));
    // The greeting, two zeros and four kinds come before three nibbles for each pad.
    for nibbles in 1..=7 + 12 {
        hw::machine().ports.stall_at = Some(nibbles);
        let expected = [0, 1, 2, 3, 4].map(|player| pad.filter(|_| player == 4 || nibbles >= 10 + 3 * player));
        assert_eq!(next_pads(&mut console)[..5], expected, "{nibbles} nibbles");
    }
}
