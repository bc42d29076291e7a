//! The whole picture but its text: the sky on plane B, the road on plane A, and the sprites, for one player or two.

use megadrive::formats::{Palette, Scene};
use megadrive::video::{Band, LoadedScene, Plane, ScrollX, Split, TileCell, Video, Window};

use super::road::{EMPTY_ROW, Road};
use super::sprites::Sprites;
use super::view::{BAR_LINE, SOLO, SPLIT, View};
use crate::assets::{images, palettes};
use crate::rules::car::Car;
use crate::rules::traffic::Traffic;

/// The bar of a split screen is in the two rows of plane A's cells that lie between the road and the empty rows.
pub const BAR_ROW: u16 = 26;

/// Palette lines 0 to 2, for each stage.
static LIGHTS: [[&Palette; 3]; 3] = [
    [&palettes::PLANTS_DAY, &palettes::SKY_DAY, &palettes::ROAD_DAY],
    [&palettes::PLANTS_DUSK, &palettes::SKY_DUSK, &palettes::ROAD_DUSK],
    [&palettes::PLANTS_NIGHT, &palettes::SKY_NIGHT, &palettes::ROAD_NIGHT],
];

/// Sets the colours for a stage's time of day.
pub fn set_light(video: &mut Video, stage: u8) {
    for (line, palette) in (0..).zip(LIGHTS[usize::from(stage)]) {
        video.load_palette_into(palette, line);
    }
}

pub struct Landscape {
    /// One for each player.
    roads: heapless::Vec<Road, 2>,
    sprites: Sprites,
    /// Plane A's vertical scroll for each line.
    down: [i16; 224],
    _scene: LoadedScene,
}

impl Landscape {
    /// Loads a scene and draws both planes. From then on, only their scrolling changes.
    pub fn new(video: &mut Video, scene: &'static Scene, players: usize) -> Self {
        let (views, split): (&[View], _) = if players == 1 { (&SOLO, Split::Off) } else { (&SPLIT, Split::Halves) };
        video.set_split_screen(split).unwrap();
        let scene = video.load_scene(scene).unwrap();
        let (road, sky) = (video.load_image(&images::ROAD).unwrap(), video.load_image(&images::SKY).unwrap());
        video.draw_image_with(Plane::A, 0, 0, &road, |cell| cell.with_priority(true));
        let mut down = [0; 224];
        if players == 1 {
            for column in [0, 64] {
                video.draw_image(Plane::B, column, 0, &sky);
            }
            // The window is transparent around its text, and takes the place of plane A above the road.
            video.set_window(Window::Top(SOLO[0].top as u8 / 8));
        } else {
            for (column, row) in [(0, 0), (64, 0), (0, 15), (64, 15)] {
                video.draw_image(Plane::B, column, row, &sky.part(0, 9, 64, 13));
            }
            // A half never shows the road's narrowest rows, so they make way for more sky.
            video.fill_cells(Plane::A, 0, 0, 128, 1, TileCell::BLANK);
            video.set_scroll(Plane::A, 0, EMPTY_ROW);
            video.line_scroll_mut(Plane::A, 0..224).fill(ScrollX::new(0));
            // One value shows the bar and then the sky, so the lines down to the second road need no H-interrupts.
            down[BAR_LINE as usize] = BAR_ROW as i16 * 8 - BAR_LINE;
            video.skip_line_scroll_y(Plane::A, BAR_LINE as u16 + 1..SPLIT[1].first_line as u16 + SPLIT[1].top as u16);
        }
        Self { roads: views.iter().map(Road::new).collect(), sprites: Sprites::new(video), down, _scene: scene }
    }

    /// Draws the view from behind each car, for the next commit.
    #[inline(never)]
    pub fn draw(&mut self, video: &mut Video, cars: &[Car], traffic: &Traffic) {
        scroll_sky(video, cars);
        let across = video.line_scroll_mut(Plane::A, 0..224);
        for (road, car) in self.roads.iter_mut().zip(cars) {
            road.project(car.z, car.x);
            road.paint(&mut across[road.view.first_line..], &mut self.down[road.view.first_line..]);
        }
        // Each of these lines takes an H-interrupt, so the table starts no higher than it must.
        let top = self.roads[0].view.top as u16;
        video.set_line_scroll_y(Plane::A, top, &self.down[top.into()..]);

        let mut frame = video.frame();
        if cars.len() > 1 {
            frame.mask(BAR_LINE, 2);
        }
        frame.viewports(|viewport| self.sprites.draw(viewport, &self.roads[viewport.player()], traffic, cars));
    }
}

/// As a car turns, the islands move most, the mountains less and the clouds least.
fn scroll_sky(video: &mut Video, cars: &[Car]) {
    let (first, last) = (cars[0].heading >> 9, cars[cars.len() - 1].heading >> 9);
    if cars.len() == 1 {
        let clouds = (first + video.frames_shown() as i32 / 2) >> 2;
        video.set_scroll_bands(Plane::B, &[Band::new(64, clouds), Band::new(48, first >> 1), Band::new(112, first)]);
    } else {
        let bands = [Band::new(40, first >> 1), Band::new(80, first), Band::new(40, last >> 1), Band::new(64, last)];
        video.set_scroll_bands(Plane::B, &bands);
    }
}
