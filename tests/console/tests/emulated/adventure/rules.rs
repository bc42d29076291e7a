//! Each feature by itself, on the host.

use adventure::assets::sounds;
use adventure::rules::{Phase, kind};
use console_tests::Player;
use megadrive::input::Buttons;
use megadrive::math::Point;

/// How far the hero gets from a place in so many frames.
fn travel((x, y): (i16, i16), buttons: Buttons, frames: usize) -> Point {
    let mut player = Player::at(x, y);
    player.hold(buttons, frames);
    player.place() - Point::new(x, y)
}

#[test]
fn the_hero_walks_dashes_and_obeys_speed_zones() {
    assert_eq!(travel((300, 594), Buttons::RIGHT, 12), Point::new(18, 0));
    assert_eq!(travel((300, 594), Buttons::RIGHT | Buttons::C, 12), Point::new(48, 0));
    assert_eq!(travel((700, 594), Buttons::RIGHT, 12), Point::new(36, 0), "on the wind stones");
    assert_eq!(travel((220, 260), Buttons::RIGHT, 12), Point::new(9, 0), "in the bog");
}

#[test]
fn the_hero_slides_round_a_boulder_and_stops_at_the_river() {
    // This boulder's left side slants from (335, 449) down to (321, 467).
    let slid = travel((310, 458), Buttons::RIGHT, 20);
    assert!(slid.y < -3 && slid.x > 12, "{slid:?}");
    assert!(travel((400, 560), Buttons::RIGHT, 60).x < 20);
}

#[test]
fn the_gate_stays_shut_without_the_embers() {
    let mut player = Player::at(816, 270);
    player.hold(Buttons::UP, 30);
    assert!(matches!(player.game.phase(), Phase::Talking(words) if words.contains("three embers")));
    player.hold(Buttons::NONE, 60);
    player.tap(Buttons::B);
    assert_eq!(player.game.phase(), Phase::Playing);
    player.hold(Buttons::UP, 60);
    assert!(player.place().y >= 240);
}

#[test]
fn the_owl_speaks_the_maps_words() {
    let mut player = Player::at(208, 596);
    player.hold(Buttons::UP, 150);
    assert!(matches!(player.game.phase(), Phase::Talking(words) if words.starts_with("Pip!")));
    assert!(player.machine.take_effects().contains(&&sounds::BLIP));
}

#[test]
fn the_pause_menu_holds_the_world_and_its_buttons_do_not_reach_the_hero() {
    let mut player = Player::at(300, 594);
    for close in [Buttons::A, Buttons::B, Buttons::START] {
        player.tap(Buttons::START);
        player.hold(Buttons::RIGHT, 20);
        assert_eq!((player.game.phase(), player.place()), (Phase::Paused, Point::new(300, 594)));
        player.hold(close, 10);
        player.hold(Buttons::NONE, 1);
        assert_eq!(player.game.phase(), Phase::Playing);
    }
    assert!(player.machine.take_effects().is_empty());
}

#[test]
fn sword_and_fire_each_beat_a_slime() {
    for (weapon, sound) in [(Buttons::B, &sounds::SLASH), (Buttons::A, &sounds::FIRE)] {
        let mut player = Player::at(510, 576);
        let slimes = |player: &Player| player.game.world.entities().filter(|it| it.kind() == kind::SLIME).count();
        let before = slimes(&player);
        player.hold(Buttons::RIGHT, 1);
        (0..100).for_each(|_| player.tap(weapon));
        assert_eq!(slimes(&player), before - 1);
        let heard = player.machine.take_effects();
        assert!([sound, &sounds::HIT, &sounds::POP].iter().all(|sound| heard.contains(sound)));
    }
}

#[test]
fn the_camera_pans_and_comes_back() {
    let mut player = Player::at(300, 594);
    let home = player.game.world.camera.view();
    player.choose_from_pause(1);
    player.hold(Buttons::RIGHT | Buttons::UP, 25);
    assert_eq!(player.game.world.camera.view(), home.translated(100, -100));
    assert_eq!(player.place(), Point::new(300, 594));
    player.tap(Buttons::START);
    player.hold(Buttons::NONE, 60);
    assert_eq!(player.game.world.camera.view(), home);
}

#[test]
fn the_debug_view_is_switched_while_looking() {
    let mut player = Player::at(300, 594);
    player.choose_from_pause(1);
    let plain = player.machine.sprites().len();
    player.tap(Buttons::A);
    assert!(player.machine.sprites().len() > plain);
    player.tap(Buttons::A);
    assert_eq!(player.machine.sprites().len(), plain);
}
