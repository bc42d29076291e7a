//! The sky and the sea behind every screen: bands of parallax on plane B, and the water line.

use megadrive::video::{Band, Color, LoadedImage, Plane, Video};

use crate::assets::{images, palettes};
use crate::rules::SEA_LEVEL;

/// The first colour of the rock, which is entry 7 of palette line 1. The colours of the ship and the foes follow it.
const FIRST_WET_COLOR: u8 = 23;

/// From the top: each band's height, and its speed in 16ths of a pixel a tick.
const BANDS: [(u16, u16); 9] = [
    (40, 6),  // The near clouds.
    (16, 3),  // The far clouds.
    (32, 0),  // The sun.
    (16, 1),  // The islands.
    (8, 3),   // The far waves.
    (8, 6),   // The middle waves.
    (8, 10),  // The near waves.
    (48, 14), // The surface, and the light under it.
    (48, 4),  // The sunken city.
];

pub struct Sea {
    _images: [LoadedImage; 2],
}

impl Sea {
    pub fn new(video: &mut Video) -> Self {
        let [sky, deep] = [&images::SKY, &images::DEEP].map(|image| video.load_image(image).unwrap());
        video.draw_image(Plane::B, 0, 0, &sky);
        video.draw_image(Plane::B, 0, SEA_LEVEL as u16 / 8, &deep);

        // This lasts until the next scene, and follows fades by itself.
        let dry = palettes::SEA.colors[usize::from(FIRST_WET_COLOR % 16)..].iter().chain(&palettes::HULL.colors);
        let wet: heapless::Vec<Color, 32> = dry.map(|&bits| under_water(Color::from_bits(bits))).collect();
        video.set_water_line(SEA_LEVEL, FIRST_WET_COLOR, &wet);
        Self { _images: [sky, deep] }
    }

    /// What is further away moves more slowly. The plane wraps around, so this can go on for ever.
    pub fn scroll(&self, video: &mut Video, ticks: u16) {
        video.set_scroll_bands(
            Plane::B,
            &BANDS.map(|(height, speed)| Band::new(height, ticks.wrapping_mul(speed) / 16)),
        );
    }
}

/// Water takes away red, and adds a little green and blue.
fn under_water(color: Color) -> Color {
    let [red, green, blue] = color.levels();
    Color::new(red * 3 / 4, (green + 1).min(7), (blue + 1).min(7))
}
