//! The boss, which is 14 entities. Only the hull moves by itself. The eye, the cannons and the first link of each arm are
//! its children, and every other link, and the claw, is a child of the link before.

use megadrive::engine::Handle;
use megadrive::math::{Angle, Fix16, Point, Vec2};
use megadrive::script::{Context, Easing, race};

use super::cast::{self, Foe};
use super::guns::Gun;
use super::{Game, Phase};
use crate::assets::maps::coast;
use crate::assets::sounds;
use crate::assets::sprites::eye;

/// The shots that the eye takes, once it is open.
const EYE_HEALTH: u8 = 96;

/// The shots that the claws and the eye take together.
pub const KRAKEN_HEALTH: u8 = 2 * cast::CLAW.stats.health + EYE_HEALTH;

/// How far beyond the end of the map it waits.
const LAIR: i16 = 92;

/// Pixels from one link of an arm to the next.
const REACH: Fix16 = Fix16::lit("13");

/// Ticks from one link's explosion to the next.
const CRUMBLE_TIME: u16 = 8;

#[derive(Clone, Copy)]
pub(super) struct Kraken {
    hull: Handle,
    eye: Handle,
    arms: [Arm; 2],
}

#[derive(Clone, Copy)]
struct Arm {
    /// Four links from the shoulder outwards, and then the claw.
    parts: [Handle; 5],
    /// -1 for the upper arm, and 1 for the lower.
    side: i16,
}

/// The fight, from the Kraken's arrival until it has sunk.
pub(super) async fn fight(cx: &Context<Game>) {
    let Kraken { hull, eye, arms } = cx.with(|game| {
        game.phase = Phase::Kraken;
        game.world.camera.set_wake_margin(2 * LAIR);
        game.kraken.expect("the game has started")
    });
    let swim = |game: &mut Game, speed| _ = game.world.get_mut(hull).map(|hull| hull.velocity.x = speed);
    cx.ease(Fix16::lit("-3"), Fix16::ZERO, 120, Easing::Linear, swim).await;

    // The eye stays shut until both claws are gone.
    let has_no_claws = |game: &mut Game| arms.iter().all(|arm| game.world.get(arm.claw()).is_none());
    race(spiral(cx, eye, 5, 20), cx.until(has_no_claws)).await;
    cx.with(|game| {
        if let Some(eye) = game.world.get_mut(eye) {
            eye.data.health = EYE_HEALTH;
            eye.play(&eye::OPEN);
        }
    });
    race(spiral(cx, eye, 5, 10), cx.until(|game| game.world.get(eye).is_none())).await;
    sink(cx, hull).await;
}

/// Fires rings of bullets for ever, each turned a little from the last.
async fn spiral(cx: &Context<Game>, eye: Handle, count: i16, ticks: u16) {
    let (mut aim, gap) = (Angle::LEFT, Angle::from_degrees(360 / count));
    loop {
        cx.wait(ticks).await;
        cx.with(|game| {
            if let Some(eye) = game.world.get(eye) {
                Gun { bullets: &mut game.bullets, muzzle: eye.pixel(), drift: Fix16::ZERO }.fan(aim, count, gap);
            }
        });
        aim += Angle::from_degrees(23);
    }
}

async fn sink(cx: &Context<Game>, hull: Handle) {
    cx.with(|game| {
        game.kraken = None;
        game.play(&sounds::WRECK);
        // The cannons that are left fall silent, and nothing can hurt the ship any more.
        game.bullets.clear();
        for entity in game.world.awake_mut() {
            entity.data.timer = 0;
            entity.set_collides(false);
        }
        if let Some(hull) = game.world.get_mut(hull) {
            (hull.velocity.y, hull.acceleration.y) = (Fix16::lit("0.375"), Fix16::ZERO);
        }
    });
    for _ in 0..32 {
        cx.with(|game| {
            let scatter = game.world.rng().between(-8, 72);
            let scatter = Point::new(scatter, game.world.rng().between(-28, 28));
            if let Some(hull) = game.world.get(hull) {
                game.explode(hull.pixel() + scatter);
            }
        });
        cx.wait(5).await;
    }
    // Its children go with it.
    cx.with(|game| {
        if let Some(middle) = game.world.get(hull).map(|hull| hull.pixel() + Point::new(32, 0)) {
            game.emit(&cast::SPARKS, middle);
        }
        game.world.despawn(hull);
        game.play(&sounds::WRECK);
    });
}

impl Game {
    /// Puts the Kraken in its lair. It sleeps there until the fight widens the camera's margin.
    pub(super) fn add_kraken(&mut self) {
        let hull = self.add_part(&cast::HULL, 0, None);
        let eye = self.add_part(&cast::EYE, 1, Some((hull, Point::ZERO)));
        let arms = [-1, 1].map(|side| self.add_side(hull, side));
        self.kraken = Some(Kraken { hull, eye, arms });
    }

    fn add_side(&mut self, hull: Handle, side: i16) -> Arm {
        self.add_part(&cast::CANNON, 1, Some((hull, Point::new(34, 27 * side))));
        let mut parts = [self.add_part(&cast::LINK, 2, Some((hull, Point::new(8, 24 * side)))); 5];
        for index in 1..parts.len() {
            let part = if index + 1 < parts.len() { &cast::LINK } else { &cast::CLAW };
            parts[index] = self.add_part(part, 2 + index as i16, Some((parts[index - 1], Point::ZERO)));
        }
        Arm { parts, side }
    }

    fn add_part(&mut self, part: &'static Foe, z: i16, parent: Option<(Handle, Point)>) -> Handle {
        let place = Point::new(coast::TERRAIN.level.map.width as i16 + LAIR, 116).to_fix32();
        let handle = self.world.spawn(&part.blueprint, place, z, part.stats).expect("the Kraken fits").handle();
        if let Some((parent, offset)) = parent {
            self.world.attach(handle, parent, offset).expect("the parent is there");
        }
        handle
    }

    /// The Kraken, while the fight is on.
    fn fighting_kraken(&self) -> Option<&Kraken> {
        self.kraken.as_ref().filter(|_| self.phase == Phase::Kraken)
    }

    /// The shots that it will still take to sink the Kraken, while the fight is on.
    pub fn kraken_health(&self) -> Option<u8> {
        let Kraken { eye, arms, .. } = self.fighting_kraken()?;
        let health = |part| self.world.get(part).map(|part| part.data.health);
        // A shut eye has not been given its health yet.
        let eye = health(*eye).map_or(0, |health| if health == 0 { EYE_HEALTH } else { health });
        Some(eye + arms.iter().filter_map(|arm| health(arm.claw())).sum::<u8>())
    }

    /// Bobs the hull, and swings the arms.
    pub(super) fn move_kraken(&mut self) {
        let Some(&Kraken { hull, arms, .. }) = self.fighting_kraken() else { return };
        let ticks = self.world.ticks() as u16;
        let beat = Angle::from_steps(ticks.wrapping_mul(4) as i16);

        let links = [0, 1, 2, 3].map(|joint| link(joint, beat));
        for arm in &arms {
            if self.world.get(arm.claw()).is_some() {
                self.bend(arm, &links);
            } else if ticks.is_multiple_of(CRUMBLE_TIME) {
                self.crumble(arm);
            }
        }

        if let Some(hull) = self.world.get_mut(hull) {
            let goal = 116 + (32 * Fix16::sin(beat)).pixel();
            hull.velocity.y = Fix16::from_int(goal - hull.pixel().y) >> 4;
        }
    }

    /// The upper arm is the mirror image of the lower.
    fn bend(&mut self, arm: &Arm, links: &[Point; 4]) {
        for (joint, link) in links.iter().enumerate() {
            let offset = Point::new(link.x, if arm.side < 0 { -link.y } else { link.y });
            self.world.attach(arm.parts[joint + 1], arm.parts[joint], offset).ok();
        }
    }

    /// An arm that has lost its claw blows up, link by link.
    fn crumble(&mut self, arm: &Arm) {
        if let Some(link) = arm.parts.iter().rev().find_map(|&link| self.world.get(link)) {
            let (link, place) = (link.handle(), link.pixel());
            self.world.despawn(link);
            self.explode(place);
        }
    }
}

/// From a joint of the lower arm to the next. Each link points a little further forwards than the one before, and
/// follows it a little later.
fn link(joint: i16, beat: Angle) -> Point {
    let sway = Fix16::sin(beat - Angle::from_steps(70 * joint)).to_bits();
    Vec2::from_angle(Angle::LEFT - Angle::from_steps(190 - 60 * joint + sway), REACH).floor()
}

impl Arm {
    fn claw(&self) -> Handle {
        self.parts[4]
    }
}
