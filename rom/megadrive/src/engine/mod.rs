//! A 2D engine: entities on a Tiled map, with collisions, triggers, particles and a camera.
//!
//! A [`World`] holds the game and knows no hardware, so it runs under `cargo test`. A [`Stage`] draws it, and a
//! [`Clock`] says how often to step it.
//!
//! ```no_run
//! use megadrive::engine::{Blueprint, Clock, Stage, World};
//! use megadrive::formats::Terrain;
//! use megadrive::math::Fix16;
//!
//! fn play(console: &mut megadrive::Console, terrain: &'static Terrain, hero: &'static Blueprint) -> ! {
//!     let world = megadrive::in_place!(World = World::new());
//!     world.load(terrain, |object| (object.name == "start").then_some((hero, ()))).unwrap();
//!     let hero = world.entities().next().unwrap().handle();
//!     world.camera.follow(hero);
//!
//!     let mut stage = Stage::new(&mut console.video, world).unwrap();
//!     let mut clock = Clock::fixed();
//!     loop {
//!         for step in console.video.steps(&mut clock) {
//!             world.get_mut(hero).unwrap().velocity.x = Fix16::from_int(console.input.pad(0).x());
//!             world.step(step).unwrap();
//!         }
//!         let mut frame = console.video.frame();
//!         stage.draw(&mut frame, world, &clock).unwrap();
//!         frame.commit();
//!     }
//! }
//! ```

mod debug;
mod load;
mod marks;
mod painter;
mod projectiles;
mod sprite_cache;
mod stage;

pub use debug::DebugView;
pub use megadrive_engine::{
    Blueprint, Camera, Cause, Clock, Emitter, Entity, Error, Event, Handle, Kind, Kinds, OnHit, OnMap, Projectiles,
    Sides, Step, Steps, World,
};
pub use stage::Stage;

use crate::video::Video;

impl Video {
    /// The steps that a game must take in this frame to keep up with the console. Call it once after each commit.
    ///
    /// ```
    /// # use megadrive::engine::{Clock, World};
    /// # fn example(video: &megadrive::video::Video, world: &mut World, clock: &mut Clock) {
    /// for step in video.steps(clock) {
    ///     world.step(step).unwrap();
    /// }
    /// # }
    /// ```
    #[inline]
    pub fn steps(&self, clock: &mut Clock) -> Steps {
        clock.advance(self.frames_shown(), self.is_pal())
    }
}
