//! Where in its viewport a player's road is, and where its camera stands.

/// The picture for one player. Lines count from the top of its viewport, and distances are in 256ths of a segment.
pub struct View {
    /// The screen's line at which the viewport starts.
    pub first_line: usize,
    /// The first line that the road can reach, on a hill.
    pub top: i16,
    /// The line toward which a level road runs.
    pub horizon: i16,
    /// The line below the road's last.
    pub bottom: i16,
    /// From the camera to the car.
    pub car_distance: u16,
    /// From the camera to the nearest road that is drawn.
    pub near_distance: u16,
    /// How many segments it shows.
    pub segments: usize,
    /// Whether there is time to draw the palms that stand far from the road.
    pub has_far_palms: bool,
    /// The car sheet's frames for going straight and for turning.
    pub car_frames: [u16; 2],
}

/// The whole screen.
pub static SOLO: [View; 1] = [View {
    first_line: 0,
    top: 104,
    horizon: 128,
    bottom: 224,
    car_distance: 544,
    near_distance: 384,
    segments: 32,
    has_far_palms: true,
    car_frames: [0, 12],
}];

/// The first of the 16 lines of the bar that lies across the middle of a split screen.
pub const BAR_LINE: i16 = 104;

/// The two halves. The bar covers 8 lines of each.
pub static SPLIT: [View; 2] = [half(0, 0), half(112, 8)];

/// Its camera stands further back, which makes everything smaller.
const fn half(first_line: usize, margin: i16) -> View {
    View {
        first_line,
        top: margin + 40,
        horizon: margin + 54,
        bottom: margin + 104,
        car_distance: 1040,
        near_distance: 880,
        segments: 12,
        has_far_palms: false,
        car_frames: [3, 13],
    }
}
