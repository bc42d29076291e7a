//! The background of the title and the results: a car that drives by itself.

use megadrive::formats::Scene;
use megadrive::input::Buttons;
use megadrive::video::Video;

use super::FADE_FRAMES;
use super::landscape::{Landscape, set_light};
use crate::rules::car::{Car, TOP_SPEED};
use crate::rules::track::{SEGMENT, STAGE, STAGES};
use crate::rules::traffic::Traffic;

pub struct Cruise {
    landscape: Landscape,
    car: Car,
}

impl Cruise {
    /// Loads a scene, and fades in to the light of a stage.
    pub fn new(video: &mut Video, scene: &'static Scene, stage: u8) -> Self {
        let landscape = Landscape::new(video, scene, 1);
        set_light(video, stage);
        video.fade_in(FADE_FRAMES);
        Self { landscape, car: Car::new(0) }
    }

    /// Drives on, and commits the frame.
    pub fn show(&mut self, video: &mut Video) {
        let car = &mut self.car;
        car.speed = TOP_SPEED / 2;
        car.drive(Buttons::NONE);
        car.x = 0;
        // Past the goal, the road looks as it did at first.
        if car.z >= (STAGES * STAGE + 8) as u32 * SEGMENT {
            car.z -= (STAGES * STAGE) as u32 * SEGMENT;
        }
        self.landscape.draw(video, &[*car], &Traffic::NONE);
        video.commit();
    }
}
