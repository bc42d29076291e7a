//! Time, which is counted in master clocks from power-on.

pub use mega_link::Region;

pub type Clocks = u64;

pub const CPU_CYCLE: Clocks = 7;
pub const Z80_CYCLE: Clocks = 15;
pub const LINE: Clocks = 3420;
