//! What the foes do. The engine moves them, so each needs the rules only when its timer runs out.

use megadrive::engine::{Entity, Handle};
use megadrive::math::{Angle, Fix16, Point, Rect};

use super::cast::{Habit, Stats};
use super::guns::Gun;
use super::{Game, kind};

/// The foes that shots can hit: a box for each, and whose it is.
#[derive(Default)]
pub(super) struct Targets {
    pub boxes: heapless::Vec<Rect, 24, u8>,
    pub handles: heapless::Vec<Handle, 24, u8>,
}

impl Game {
    /// Lets the foes act, and lists those on screen. This is done every two ticks.
    pub(super) fn move_foes(&mut self, targets: &mut Targets) {
        let (view, drift) = (self.world.camera.view(), Fix16::from_int(self.way_left().min(1)));
        let mut ready = None;
        for foe in self.world.awake_mut().filter(|entity| entity.kind() == kind::FOE) {
            let place = foe.pixel();
            // A foe neither acts nor can be shot until it is in plain view.
            if place.x > view.right() - 12 {
                continue;
            }
            if place.x < view.left() - 24 || place.y > view.bottom() + 16 {
                foe.despawn();
                continue;
            }
            if let Some(hit_box) = foe.hit_box() {
                targets.boxes.push(hit_box).ok();
                targets.handles.push(foe.handle()).ok();
            }
            if foe.data.flash > 0 {
                foe.data.flash -= 1;
                if foe.data.flash == 0 {
                    foe.set_palette(None);
                }
            }
            match foe.data.timer {
                0 => {}
                1 | 2 => ready = Some(foe),
                _ => foe.data.timer -= 2,
            }
        }

        // One foe acts at a time, and any others wait their turn. So no frame has to pay for several rings of bullets.
        if let Some(foe) = ready {
            let gun = Gun { bullets: &mut self.bullets, muzzle: foe.pixel() + Point::new(-8, 0), drift };
            let aim = (self.ship.place - gun.muzzle).angle();
            foe.data.timer = act(foe, gun, aim);
        }
    }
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
