//! Each rule by itself, on the host.

use console_tests::Autopilot;
use megadrive::input::Buttons;
use megadrive::math::{Point, Vec2};
use megadrive::video::Plane;
use shooter::assets::{music, sounds};
use shooter::high_score::HighScore;
use shooter::rules::{Game, KRAKEN_HEALTH, Phase, Pilot, kind};

fn ship(game: &Game) -> Point {
    game.world.camera.to_screen(game.ship_entity().unwrap().pixel())
}

fn count(game: &Game, kind: megadrive::engine::Kind) -> usize {
    game.world.entities().filter(|entity| entity.kind() == kind).count()
}

/// Puts a bullet on the ship.
fn hit(player: &mut Autopilot) {
    let place = player.game.ship_entity().unwrap().pixel();
    player.game.bullets.fire(place + Point::new(1, 0), Vec2::ZERO).unwrap();
    player.hold(Buttons::NONE, 1);
}

#[test]
fn the_ship_keeps_its_place_as_the_coast_scrolls_and_flies_as_fast_at_50_hz() {
    for (pal, half_a_second) in [(false, 30), (true, 25)] {
        let mut player = Autopilot::new(pal, Pilot::Cadet);
        let (from, camera) = (ship(&player.game), player.game.world.camera.view().left());
        for _ in 0..half_a_second {
            player.hold(Buttons::NONE, 1);
            assert_eq!(ship(&player.game), from);
        }
        assert_eq!(player.game.world.camera.view().left() - camera, 30);
        player.hold(Buttons::RIGHT, half_a_second);
        assert_eq!(ship(&player.game) - from, Point::new(60, 0));
        player.hold(Buttons::LEFT | Buttons::UP, 3 * half_a_second);
        let corner = ship(&player.game);
        assert!((15..=18).contains(&corner.x) && (23..=26).contains(&corner.y), "{corner:?}");
    }
}

#[test]
fn the_bands_behind_the_coast_move_at_their_own_speeds() {
    let mut player = Autopilot::new(false, Pilot::Cadet);
    player.hold(Buttons::NONE, 158);
    let places = [20, 45, 70, 95, 125, 150, 200].map(|line| player.machine.plane_position(Plane::B, 0, line).0);
    assert_eq!((player.machine.plane_position(Plane::A, 0, 200).0, places), (160, [60, 30, 0, 10, 100, 140, 40]));
}

#[test]
fn a_hit_costs_a_shield_and_power_and_then_the_ship_is_safe_for_two_seconds() {
    let mut player = Autopilot::new(false, Pilot::Cadet);
    player.game.ship.power = 3;
    for (wait, shields, power) in [(0, 5, 2), (117, 5, 2), (1, 4, 1)] {
        player.hold(Buttons::NONE, wait);
        hit(&mut player);
        assert_eq!((player.game.ship.shields, player.game.ship.power), (shields, power));
    }
    assert_eq!(player.machine.take_effects(), [&sounds::WRECK; 2]);
}

#[test]
fn the_sea_bed_wrecks_an_ace_in_three_hits() {
    let mut player = Autopilot::new(false, Pilot::Ace);
    player.hold(Buttons::DOWN, 60);
    assert_eq!(player.game.ship.shields, 3, "water does no harm");
    player.hold(Buttons::DOWN, 15);
    assert_eq!(player.game.ship.shields, 2);
    player.hold(Buttons::DOWN, 360);
    assert!(player.game.phase == Phase::Lost && player.game.ship_entity().is_none());
}

#[test]
fn the_first_wave_scores_double_for_an_ace_and_leaves_a_gem_that_doubles_the_gun() {
    for (pilot, points) in [(Pilot::Cadet, 100), (Pilot::Ace, 200)] {
        let mut player = Autopilot::new(false, pilot);
        player.fly_until(|game| game.score > 0);
        assert_eq!(player.game.score, points);
        player.fly_until(|game| game.ship.power == 2);
        player.hold(Buttons::NONE, 50);
        assert!(player.game.shots.is_empty());
        player.hold(Buttons::B, 1);
        assert_eq!(player.game.shots.len(), 2);
    }
}

#[test]
fn start_pauses_everything() {
    let mut player = Autopilot::new(false, Pilot::Cadet);
    player.hold(Buttons::A, 100);
    let state = |game: &Game| (game.world.checksum(), Vec::from_iter(game.shots.positions()));
    let before = state(&player.game);
    player.hold(Buttons::START, 1);
    player.hold(Buttons::A | Buttons::UP, 30);
    assert_eq!(state(&player.game), before);
    player.hold(Buttons::START, 1);
    assert_ne!(state(&player.game), before);
}

#[test]
fn the_krakens_eye_opens_once_its_claws_are_gone_and_all_its_parts_sink_with_it() {
    // Without the waves on the way: the camera cuts to the end, and the script soon catches up.
    let mut player = Autopilot::new(false, Pilot::Cadet);
    player.game.world.camera.look_at(Point::new(i16::MAX, 0));
    let start = Point::new(player.game.world.camera.view().left() + 60, 100);
    let handle = player.game.ship_entity().unwrap().handle();
    player.game.world.get_mut(handle).unwrap().set_position(start.to_fix32());
    while player.game.kraken_health().is_none() {
        let strays = player.game.world.awake_mut().filter(|it| it.kind() == kind::FOE);
        strays.filter(|_| player.game.phase != Phase::Kraken).for_each(|foe| foe.despawn());
        player.hold(Buttons::NONE, 1);
    }
    let parts = |game: &Game| game.world.awake().filter(|it| game.world.parent(it.handle()).is_some()).count();
    assert_eq!((parts(&player.game), player.game.kraken_health()), (13, Some(KRAKEN_HEALTH)));
    assert_eq!(player.game.music(), Some(&music::KRAKEN));

    // The eye is the part that is worth most, and has no health while it is armoured.
    let eye = player.game.world.awake().max_by_key(|it| it.data.points).unwrap().handle();
    player.game.ship.power = 3;
    player.fly_until(|game| game.world.get(eye).unwrap().data.health > 0);
    assert_eq!(player.game.kraken_health(), Some(96));
    assert!(player.machine.take_effects().contains(&&sounds::CLINK));

    player.fly_until(|game| game.phase == Phase::Won);
    assert_eq!((parts(&player.game), count(&player.game, kind::SCENERY), player.game.bullets.len()), (0, 0, 0));
}

#[test]
fn only_a_better_score_is_saved() {
    let (mut console, _machine) = megadrive::testing::console();
    let mut best = HighScore::load(&console.saves);
    let records = [0, 700, 700, 300].map(|score| best.offer(&mut console.saves, score));
    assert_eq!((records, HighScore::load(&console.saves)), ([false, true, false, false], HighScore(700)));
}
