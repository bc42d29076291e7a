//! The bar of hearts and embers. It is on the window plane, which never scrolls. Only what has changed is written.

use megadrive::video::{LoadedFont, LoadedImage, Pen, Plane, Video, Window};

use crate::assets::{fonts, images};
use crate::rules::{Game, HERO_HEALTH, KING_HEALTH, Phase};

/// Rows of cells.
pub const BAR_HEIGHT: u16 = 3;

/// Columns of `icons.png`. Each has its empty form to its right.
const HEART: u16 = 0;
const EMBER: u16 = 4;

/// The column and row in `icons.png` of the single cells.
const BLANK: (u16, u16) = (8, 0);
const RULE: (u16, u16) = (9, 0);
const GAUGE_FULL: (u16, u16) = (8, 1);
const GAUGE_EMPTY: (u16, u16) = (9, 1);

/// What the right half of the bar shows.
#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Nothing,
    Help,
    King(u8),
}

pub struct Hud {
    font: LoadedFont,
    icons: LoadedImage,
    hearts: Option<u8>,
    embers: Option<u8>,
    notice: Option<Notice>,
}

impl Hud {
    pub fn new(video: &mut Video) -> Self {
        let hud = Self {
            font: video.load_font(&fonts::PANEL).unwrap(),
            icons: video.load_image(&images::ICONS).unwrap(),
            hearts: None,
            embers: None,
            notice: None,
        };
        hud.fill(video, (0, 0), (40, BAR_HEIGHT), BLANK);
        hud.fill(video, (0, BAR_HEIGHT - 1), (40, 1), RULE);
        video.set_window(Window::Top(BAR_HEIGHT as u8));
        hud
    }

    pub fn update(&mut self, video: &mut Video, game: &Game) {
        if changed(&mut self.hearts, game.hearts()) {
            self.draw_icons(video, 1, HEART, game.hearts(), HERO_HEALTH);
        }
        if changed(&mut self.embers, game.embers()) {
            self.draw_icons(video, 13, EMBER, game.embers(), 3);
        }

        let notice = match game.phase() {
            Phase::Looking => Notice::Help,
            _ => game.king_health().map_or(Notice::Nothing, Notice::King),
        };
        if changed(&mut self.notice, notice) {
            self.draw_notice(video, notice);
        }
    }

    fn draw_icons(&self, video: &mut Video, column: u16, icon: u16, full: u8, count: u8) {
        for index in 0..count {
            let source = if index < full { icon } else { icon + 2 };
            for row in 0..2 {
                let cells = [source, source + 1].map(|x| self.icons.cell(x, row).unwrap());
                video.set_cells(Plane::Window, column + 2 * u16::from(index), row, &cells);
            }
        }
    }

    fn draw_notice(&mut self, video: &mut Video, notice: Notice) {
        self.fill(video, (21, 0), (19, 2), BLANK);
        match notice {
            Notice::Nothing => {}
            Notice::Help => _ = self.pen(video, 21, 1).print("PAD:LOOK  A:DEBUG"),
            Notice::King(health) => {
                self.pen(video, 22, 1).print("KING");
                self.fill(video, (27, 1), (KING_HEALTH.into(), 1), GAUGE_EMPTY);
                self.fill(video, (27, 1), (health.into(), 1), GAUGE_FULL);
            }
        }
    }

    fn fill(&self, video: &mut Video, (column, row): (u16, u16), (columns, rows): (u16, u16), (x, y): (u16, u16)) {
        video.fill_cells(Plane::Window, column, row, columns, rows, self.icons.cell(x, y).unwrap());
    }

    fn pen<'a>(&'a mut self, video: &'a mut Video, column: u16, row: u16) -> Pen<'a> {
        video.text(Plane::Window, column, row).font(&mut self.font).priority(true)
    }
}

/// Remembers a value, and says whether it differs from the one before.
fn changed<T: Copy + PartialEq>(shown: &mut Option<T>, value: T) -> bool {
    shown.replace(value) != Some(value)
}
