//! What the foes do. The engine moves them, so each needs the rules only when its timer runs out.

use megadrive::engine::Entity;
use megadrive::math::{Angle, Fix16, Point};

use super::cast::{Habit, Stats};
use super::guns::Gun;
use super::{Game, kind};

impl Game {
    pub(super) fn move_foes(&mut self) {
        let (view, drift) = (self.world.camera.view(), Fix16::from_int(self.way_left().min(1)));
        for foe in self.world.awake_mut().filter(|entity| entity.kind() == kind::FOE) {
            let place = foe.pixel();
            if place.x < view.left() - 24 || place.y > view.bottom() + 16 {
                foe.despawn();
                continue;
            }
            if count_down(&mut foe.data.flash) {
                foe.set_palette(None);
            }
            // A foe does not act until it is in plain view.
            if place.x <= view.right() - 12 && count_down(&mut foe.data.timer) {
                let gun = Gun { bullets: &mut self.bullets, muzzle: place + Point::new(-8, 0), drift };
                let aim = (self.ship.place - gun.muzzle).angle();
                foe.data.timer = act(foe, gun, aim);
            }
        }
    }
}

/// Takes a tick off a timer, and says whether that was its last.
fn count_down(timer: &mut u8) -> bool {
    let was_last = *timer == 1;
    *timer = timer.saturating_sub(1);
    was_last
}

/// Returns the ticks until the foe acts again, or 0 for never.
fn act(foe: &mut Entity<Stats>, mut gun: Gun<'_>, aim: Angle) -> u8 {
    match foe.data.habit {
        Habit::Idle => 0,
        Habit::Weave => {
            // It sets off at full speed, slows, and comes back as fast, to where it began.
            let way = if foe.acceleration.y > Fix16::ZERO { 1 } else { -1 };
            (foe.velocity.y, foe.acceleration.y) = (way * Fix16::lit("1.5"), way * Fix16::lit("-0.0625"));
            48
        }
        Habit::Leap => {
            (foe.velocity.y, foe.acceleration.y) = (Fix16::lit("-4.5"), Fix16::lit("0.09"));
            0
        }
        Habit::Snipe => {
            gun.fire(aim);
            100
        }
        Habit::Ring => {
            gun.fan(aim, 12, Angle::from_degrees(30));
            110
        }
        Habit::Fan => {
            gun.fan(aim, 7, Angle::from_degrees(18));
            80
        }
    }
}
