//! Speed, time, score and messages: in the window for one player, and on the bar between the halves for two.

use megadrive::formats::{Font, ProportionalFont};
use megadrive::ui::Area;
use megadrive::video::{LoadedFont, Plane, Video};

use super::landscape::BAR_ROW;
use crate::assets::fonts;
use crate::rules::{Driver, Race, SECOND, Status};

/// The column and row of a player's speed, time, score and message.
type Places = [(u16, u16); 4];

/// Where the text is, and in which fonts.
pub struct Layout {
    plane: Plane,
    /// For the speed and the score, and for the time and the message.
    fonts: [&'static Font; 2],
    /// From the first cell of a row.
    labels: (u16, &'static str),
    places: &'static [Places],
    /// Of the pause menu.
    pub menu: Area,
    pub menu_font: &'static ProportionalFont,
}

static SOLO: Layout = Layout {
    plane: Plane::Window,
    fonts: [&fonts::SMALL, &fonts::BIG],
    labels: (1, "  SCORE           TIME        SPEED\n                                  KM/H"),
    places: &[[(30, 2), (18, 2), (2, 2), (11, 5)]],
    menu: Area::new(Plane::Window, 15, 8, 9, 3),
    menu_font: &fonts::MENU,
};

static SPLIT: Layout = Layout {
    plane: Plane::A,
    fonts: [&fonts::BAR; 2],
    labels: (BAR_ROW, " 1P     KM/H  TIME                      \n 2P     KM/H  TIME                      "),
    places: &[on_bar(BAR_ROW), on_bar(BAR_ROW + 1)],
    menu: Area::new(Plane::A, 30, BAR_ROW, 9, 2),
    menu_font: &fonts::BAR_MENU,
};

const fn on_bar(row: u16) -> Places {
    [(4, row), (19, row), (23, row), (30, row)]
}

/// All are of one length, so that each covers the last.
const MESSAGES: [&str; 10] = [
    "         ",
    "    1    ",
    "    2    ",
    "    3    ",
    "   GO!   ",
    "MORE TIME",
    "  GOAL!  ",
    " WINNER! ",
    " SECOND  ",
    " TIME UP ",
];

pub struct Hud {
    pub layout: &'static Layout,
    fonts: [LoadedFont; 2],
    /// What each of the places shows, the first player's first.
    shown: [u32; 8],
    turn: usize,
}

impl Hud {
    /// Writes the labels.
    pub fn new(video: &mut Video, players: usize) -> Self {
        let layout = if players == 1 { &SOLO } else { &SPLIT };
        let (mut fonts, (row, labels)) = (layout.fonts.map(|font| video.load_font(font).unwrap()), layout.labels);
        video.text(layout.plane, 0, row).font(&mut fonts[0]).priority(true).print(labels);
        Self { layout, fonts, shown: [u32::MAX; 8], turn: 0 }
    }

    /// Has every figure and message written again.
    pub fn forget(&mut self) {
        self.shown = [u32::MAX; 8];
    }

    /// Writes one figure or message, if it has changed. They take turns, so that no frame pays for them all.
    #[inline(never)]
    pub fn update(&mut self, video: &mut Video, race: &Race) {
        self.turn = if self.turn + 1 == 4 * self.layout.places.len() { 0 } else { self.turn + 1 };
        let (player, item) = (self.turn / 4, self.turn % 4);
        let driver = &race.drivers()[player];
        let value = match item {
            0 => driver.car.km_per_hour().into(),
            1 => driver.time.div_ceil(SECOND).into(),
            2 => driver.score(),
            _ => message(race, driver).into(),
        };
        if core::mem::replace(&mut self.shown[self.turn], value) == value {
            return;
        }
        let (column, row) = self.layout.places[player][item];
        let mut pen =
            video.text(self.layout.plane, column, row).font(&mut self.fonts[item % 2]).priority(true).queued();
        match item {
            3 => pen.print(MESSAGES[value as usize]),
            _ => pen.number(value, [3, 2, 6][item]),
        };
    }
}

/// Its place among the [`MESSAGES`].
fn message(race: &Race, driver: &Driver) -> u16 {
    match driver.status {
        Status::Racing if race.countdown > 0 => race.countdown.div_ceil(SECOND),
        Status::Racing if driver.stage_time > 2 * SECOND => 0,
        Status::Racing if driver.stage == 0 => 4,
        Status::Racing => 5,
        Status::Won if race.drivers().len() == 1 => 6,
        Status::Won => 7,
        Status::Second => 8,
        Status::OutOfTime => 9,
    }
}
