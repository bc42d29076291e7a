//! What a profile, or the shape of the program, says of a function as a whole.

use serde::{Deserialize, Serialize};

use crate::Goal;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Heat {
    /// How often it was called in a frame's worth of work, or 0 if no play has shown that.
    pub rate: f32,
    /// A block is cold if it runs less often than this in one call.
    pub cold_below: f32,
    /// Whether only blocks outside its loops can be cold.
    pub spares_loops: bool,
    /// What to favour in it, if not what the program does.
    pub goal: Option<Goal>,
}
