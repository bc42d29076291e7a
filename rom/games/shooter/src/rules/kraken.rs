//! The boss, which is 14 entities. Only the hull moves by itself. The eye, the cannons and the first link of each arm are
//! its children, and every other link, and the claw, is a child of the link before.

use megadrive::engine::Handle;
use megadrive::math::{Angle, Fix16, Point, Vec2};
use megadrive::script::{Context, Easing, race};

use super::cast::{self, Foe};
use super::guns::Gun;
use super::{Game, Phase};
use crate::assets::sounds;
use crate::assets::sprites::eye;

/// The shots that the eye takes, once it is open.
const EYE_HEALTH: u8 = 96;

/// The shots that the claws and the eye take together.
pub const KRAKEN_HEALTH: u8 = 2 * cast::CLAW.stats.health + EYE_HEALTH;

/// Pixels from one link of an arm to the next.
const REACH: Fix16 = Fix16::lit("13");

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
    cx.with(|game| game.phase = Phase::Kraken);
    let hull = add(cx, &cast::HULL, 0, None).await;
    let eye = add(cx, &cast::EYE, 1, Some((hull, Point::ZERO))).await;
    let arms = [add_side(cx, hull, -1).await, add_side(cx, hull, 1).await];
    cx.with(|game| game.kraken = Some(Kraken { hull, eye, arms }));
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

/// Spawns a part, off screen. It takes a step over each, so that no frame has to pay for them all.
async fn add(cx: &Context<Game>, part: &'static Foe, z: i16, parent: Option<(Handle, Point)>) -> Handle {
    cx.frame().await;
    cx.with(|game| {
        let place = Point::new(game.world.camera.view().right() + 92, 116).to_fix32();
        let handle = game.world.spawn(&part.blueprint, place, z, part.stats).expect("the Kraken fits").handle();
        if let Some((parent, offset)) = parent {
            game.world.attach(handle, parent, offset).expect("the parent is there");
        }
        handle
    })
}

async fn add_side(cx: &Context<Game>, hull: Handle, side: i16) -> Arm {
    add(cx, &cast::CANNON, 1, Some((hull, Point::new(34, 27 * side)))).await;
    let mut parts = [add(cx, &cast::LINK, 2, Some((hull, Point::new(8, 24 * side)))).await; 5];
    for index in 1..parts.len() {
        let part = if index + 1 < parts.len() { &cast::LINK } else { &cast::CLAW };
        parts[index] = add(cx, part, 2 + index as i16, Some((parts[index - 1], Point::ZERO))).await;
    }
    Arm { parts, side }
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
    /// The shots that it will still take to sink the Kraken, while the fight is on.
    pub fn kraken_health(&self) -> Option<u8> {
        let Kraken { eye, arms, .. } = self.kraken.as_ref()?;
        let health = |part| self.world.get(part).map(|part| part.data.health);
        // A shut eye has not been given its health yet.
        let eye = health(*eye).map_or(0, |health| if health == 0 { EYE_HEALTH } else { health });
        Some(eye + arms.iter().filter_map(|arm| health(arm.claw())).sum::<u8>())
    }

    /// Bobs the hull, and swings the arms.
    pub(super) fn move_kraken(&mut self) {
        let Some(kraken) = &self.kraken else { return };
        let (ticks, hull) = (self.world.ticks() as u16, kraken.hull);
        let beat = Angle::from_steps(ticks.wrapping_mul(4) as i16);

        // A joint turns so slowly that the eight can take turns, one in each step.
        let (arm, joint) = (kraken.arms[usize::from(ticks % 2)], usize::from(ticks / 2 % 4));
        if self.world.get(arm.claw()).is_some() {
            self.bend(arm, joint, beat);
        } else if joint == 0 {
            self.crumble(arm);
        }

        if let Some(hull) = self.world.get_mut(hull) {
            let goal = 116 + (32 * Fix16::sin(beat)).pixel();
            hull.velocity.y = Fix16::from_int(goal - hull.pixel().y) >> 4;
        }
    }

    /// Each link points a little further forwards than the one before, and follows it a little later.
    fn bend(&mut self, arm: Arm, joint: usize, beat: Angle) {
        let sway = Fix16::sin(beat - Angle::from_steps(70 * joint as i16)).to_bits();
        let angle = Angle::LEFT - Angle::from_steps(arm.side * (190 - 60 * joint as i16 + sway));
        self.world.attach(arm.parts[joint + 1], arm.parts[joint], Vec2::from_angle(angle, REACH).floor()).ok();
    }

    /// An arm that has lost its claw blows up, link by link.
    fn crumble(&mut self, arm: Arm) {
        if let Some(link) = arm.parts.iter().rev().find_map(|&link| self.world.get(link)) {
            let (link, place) = (link.handle(), link.pixel());
            self.world.despawn(link);
            self.explode(place);
        }
    }
}

impl Arm {
    fn claw(&self) -> Handle {
        self.parts[4]
    }
}
