//! Which picture on the planes gives the backdrop its colour.
//!
//! Entry 0 of a picture is transparent, so the picture looks like its file only over a backdrop of that entry's colour.
//! With several on screen the largest decides, so that an icon's magenta does not replace the sky. Of two that are
//! equally large, the one on plane B does, and on one plane the later.

use crate::formats::Map;
use crate::global::global;
use crate::video::chip::{Color, Plane};
use crate::video::handle::{Owned, Video};

/// A picture's claim to the backdrop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    /// How many cells of the screen it can cover.
    cells: u16,
    /// A picture with none leaves the backdrop alone, and keeps smaller pictures from changing it.
    color: Option<u16>,
}

impl Claim {
    pub const NONE: Claim = Claim { cells: 0, color: None };

    pub fn new(columns: u16, rows: u16, color: Option<u16>) -> Claim {
        Claim { cells: columns.min(40) * rows.min(28), color }
    }
}

global! {
    /// Of planes A and B, since each was last cleared.
    static CLAIMS: Owned<[Claim; 2]> = Owned::new([Claim::NONE; 2]);
}

impl Video {
    /// For an image. Drawing one again does not undo what the game has set since.
    #[inline(always)]
    pub(crate) fn claim_backdrop(&mut self, plane: Plane, claim: Claim) {
        if claim.cells != 0 && plane != Plane::Window {
            let old = self.peek_at(&CLAIMS)[usize::from(plane == Plane::B)];
            if claim.cells > old.cells || claim.cells == old.cells && claim.color != old.color {
                self.replace_backdrop_claim(plane == Plane::B, claim);
            }
        }
    }

    /// A map covers all that its planes showed before. For each, from the back, `on_b` says where it is shown.
    pub(crate) fn claim_backdrop_for_map(&mut self, map: &Map, on_b: [Option<bool>; 2]) {
        let claim = match map.backdrop {
            // A background colour that was chosen in Tiled outranks any picture.
            Some(color) => Claim { cells: u16::MAX, color: Some(color) },
            None => Claim::new(map.width.div_ceil(8), map.height.div_ceil(8), map.key_color),
        };
        for on_b in on_b.into_iter().take(map.planes.len()).flatten() {
            self.replace_backdrop_claim(on_b, claim);
        }
    }

    #[inline(never)]
    fn replace_backdrop_claim(&mut self, on_b: bool, claim: Claim) {
        let claims = self.part(&CLAIMS);
        claims[usize::from(on_b)] = claim;
        let other = claims[usize::from(!on_b)].cells;
        let prevails = claim.cells > other || claim.cells == other && (on_b || other == u16::MAX);
        if let Some(color) = claim.color.filter(|_| prevails) {
            self.set_backdrop(Color::from_bits(color));
        }
    }

    #[inline(always)]
    pub(crate) fn drop_backdrop_claim(&mut self, plane: Plane) {
        if plane != Plane::Window {
            self.part(&CLAIMS)[usize::from(plane == Plane::B)] = Claim::NONE;
        }
    }
}
