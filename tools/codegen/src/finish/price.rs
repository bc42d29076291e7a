//! Weighs cycles against bytes.

use crate::Goal;
use crate::machine::Code;

/// For speed, a byte is worth this many cycles in each call.
const BYTE_FOR_SPEED: f64 = 0.02;
/// For size, cycles only decide between equals.
const CYCLE_FOR_SIZE: f64 = 0.0001;

#[derive(Clone, Copy)]
pub struct Prices {
    /// Blocks that are rarer than this are priced by their size.
    cold_below: f32,
}

impl Prices {
    pub fn new(code: &Code, goal: Goal) -> Self {
        Self { cold_below: if goal == Goal::Size { f32::INFINITY } else { code.cold_below } }
    }

    pub fn is_for_size(self, frequency: f32) -> bool {
        frequency < self.cold_below
    }

    /// The price of code that runs this often.
    pub fn of(self, frequency: f32, cycles: u32, bytes: u32) -> f64 {
        let runs = f64::from(frequency);
        let cycle = if self.is_for_size(frequency) { CYCLE_FOR_SIZE * runs / (runs + 8.0) } else { runs };
        cycle * f64::from(cycles) + BYTE_FOR_SPEED * f64::from(bytes)
    }
}
