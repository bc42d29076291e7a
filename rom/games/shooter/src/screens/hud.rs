//! The status bar. It is on the window plane, which never scrolls. Only what has changed is written.

use megadrive::video::{LoadedFont, Pen, Plane, Video, Window};

use crate::assets::fonts;
use crate::high_score::HighScore;
use crate::rules::{Game, KRAKEN_HEALTH, Phase};

// In the bar's font, `#` is a shield, `&` is a gem, `$` is a full cell of a gauge, and `%` is an empty one. Each gauge is
// a slice of one of these, which starts further right as the gauge empties.
const SHIELDS: &str = "######      ";
const POWER: &str = "&&&%%%";
const KRAKEN: &str = "$$$$$$$$$$$$$$%%%%%%%%%%%%%%";

const SHOTS_PER_CELL: u8 = KRAKEN_HEALTH.div_ceil(KRAKEN.len() as u8 / 2);

/// What the right half of the bar shows.
#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Best,
    Paused,
    Warning,
    Kraken(u8),
}

pub struct Hud {
    font: LoadedFont,
    best: HighScore,
    score: Option<u32>,
    shields: Option<u8>,
    power: Option<u8>,
    notice: Option<Notice>,
}

impl Hud {
    pub fn new(video: &mut Video, best: HighScore) -> Self {
        let font = video.load_font(&fonts::BAR).unwrap();
        video.set_window(Window::Top(2));
        Self { font, best, score: None, shields: None, power: None, notice: None }
    }

    pub fn update(&mut self, video: &mut Video, game: &Game, is_paused: bool) {
        if changed(&mut self.score, game.score) {
            self.pen(video, 1).number(game.score, 6);
        }
        if changed(&mut self.shields, game.ship.shields) {
            self.pen(video, 9).print(gauge(SHIELDS, game.ship.shields));
        }
        if changed(&mut self.power, game.ship.power) {
            self.pen(video, 17).print(gauge(POWER, game.ship.power));
        }

        let notice = match game.kraken_health() {
            _ if is_paused => Notice::Paused,
            Some(health) => Notice::Kraken(health.div_ceil(SHOTS_PER_CELL)),
            None if game.phase == Phase::Warning && game.world.ticks() & 16 == 0 => Notice::Warning,
            None => Notice::Best,
        };
        if changed(&mut self.notice, notice) {
            let (best, mut pen) = (self.best.0, self.pen(video, 25));
            match notice {
                Notice::Best => pen.print("   BEST ").number(best, 6),
                Notice::Paused => pen.print("    PAUSED    "),
                Notice::Warning => pen.print("!! WARNING !! "),
                Notice::Kraken(cells) => pen.print(gauge(KRAKEN, cells)),
            };
        }
    }

    fn pen<'a>(&'a mut self, video: &'a mut Video, column: u16) -> Pen<'a> {
        video.text(Plane::Window, column, 1).font(&mut self.font).priority(true)
    }
}

fn gauge(cells: &str, full: u8) -> &str {
    let length = cells.len() / 2;
    &cells[length - usize::from(full)..][..length]
}

/// Remembers a value, and says whether it differs from the one before.
fn changed<T: Copy + PartialEq>(shown: &mut Option<T>, value: T) -> bool {
    shown.replace(value) != Some(value)
}
