//! Where a plane of a map lies for each place of the camera, and so how much of it must be packed.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;

/// The screen that [`Plane::start`] is given for, and the least and the greatest that the VDP shows.
const SCREEN: [i64; 2] = [320, 224];
const SMALLEST_SCREEN: [i64; 2] = [256, 224];
const LARGEST_SCREEN: [i64; 2] = [320, 240];
/// The side of a block of a packed grid.
const MARGIN_STEP: usize = 32;
/// A parallax factor of 1.
const ONE: i16 = 256;

#[derive(Serialize, Deserialize)]
pub struct Plane {
    pub cells: Vec<u16>,
    /// In pixels, with the margin.
    pub size: [usize; 2],
    pub scroll: Scroll,
}

/// The plane's pixel at the screen's top left corner is `start + camera * parallax / 256`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scroll {
    /// In 256ths.
    pub parallax: [i16; 2],
    /// Counted from the corner of the margin.
    pub start: [u16; 2],
    /// The pixels left of and above the map's own corner that parallax can bring into view.
    pub margin: [u16; 2],
    /// The cells of its own picture, across and down.
    pub period: [u16; 2],
    /// Whether parallax counts from the middle of the screen, as in Tiled, and not from its top left corner.
    pub is_centered: bool,
}

/// Factors in 256ths.
pub fn parallax(factors: [f64; 2]) -> Result<[i16; 2]> {
    if !factors.iter().all(|factor| factor.abs() < 127.0) {
        return Err(Error::new("its parallax is out of range").fix("keep it between -127 and 127"));
    }
    Ok(factors.map(|factor| (factor * f64::from(ONE)).round() as i16))
}

impl Plane {
    /// A plane that moves with the camera.
    pub fn fixed(size: [usize; 2]) -> Plane {
        let period = size.map(|pixels| pixels.div_ceil(8) as u16);
        let scroll = Scroll { parallax: [ONE; 2], start: [0; 2], margin: [0; 2], period, is_centered: false };
        Plane { cells: Vec::new(), size, scroll }
    }

    /// A plane with parallax, on a map of `map` pixels. It has its `own` size, and grows to hold what comes into view:
    /// always to the left and above, and if it `fills` the view also to the right and below.
    ///
    /// With an `origin`, it lies where it was drawn while that point is in the middle of the screen.
    pub fn drifting(
        map: [usize; 2],
        own: [usize; 2],
        parallax: [i16; 2],
        origin: Option<[f64; 2]>,
        fills: bool,
    ) -> Result<Plane> {
        let mut plane = Plane::fixed(own);
        (plane.scroll.parallax, plane.scroll.is_centered) = (parallax, origin.is_some());
        for axis in 0..2 {
            let factor = f64::from(parallax[axis]) / f64::from(ONE);
            let start = |screen: i64| origin.map_or(0.0, |at| (1.0 - factor) * (at[axis] - screen as f64 / 2.0));
            let ends = |screen: i64| {
                let travel = (map[axis] as i64 - screen).max(0) as f64 * factor;
                [start(screen), start(screen) + travel].map(|place| place.clamp(-1e9, 1e9).round() as i64)
            };
            let screens = [SMALLEST_SCREEN[axis], LARGEST_SCREEN[axis]];
            let least = screens.into_iter().chain([SCREEN[axis]]).flat_map(ends).min().unwrap_or(0);
            let most = screens.into_iter().flat_map(|screen| ends(screen).map(|place| place + screen)).max();
            let margin = (-least.min(0) as usize).next_multiple_of(MARGIN_STEP);
            let reach = most.filter(|_| fills && parallax[axis] != ONE).unwrap_or(0).max(0) as usize;
            let reach = if parallax[axis] == ONE { map[axis] } else { reach.min(limits::PICTURE_SIDE) };
            plane.size[axis] = margin + own[axis].max(reach);
            let start = u16::try_from(ends(SCREEN[axis])[0] + margin as i64).ok();
            let start = start.filter(|_| plane.size[axis] <= limits::PICTURE_SIDE).ok_or_else(too_far)?;
            (plane.scroll.start[axis], plane.scroll.margin[axis]) = (start, margin as u16);
        }
        limits::check_picture(plane.size[0], plane.size[1]).map_err(|_| too_far())?;
        Ok(plane)
    }

    pub fn columns(&self) -> usize {
        self.size[0].div_ceil(8)
    }

    pub fn rows(&self) -> usize {
        self.size[1].div_ceil(8)
    }

    pub fn moves_with_camera(&self) -> bool {
        self.scroll.parallax == [ONE; 2]
    }

    /// The map's pixel at which a cell starts, or the nearest to it.
    pub fn place(&self, column: usize, row: usize) -> [usize; 2] {
        let [left, top] = self.scroll.margin.map(usize::from);
        [(column * 8).saturating_sub(left), (row * 8).saturating_sub(top)]
    }
}

fn too_far() -> Error {
    Error::new(format!("its parallax moves it over more than {} pixels a side", limits::PICTURE_SIDE))
        .fix("bring the factor nearer to 0, or the map's parallax origin nearer to the map")
}
