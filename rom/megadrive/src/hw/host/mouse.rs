//! A mouse as its packets show it.

#[derive(Default)]
pub struct MouseModel {
    /// Rightwards and upwards, since the last report.
    pub motion: [i32; 2],
    /// From bit 0 up: left, right, middle, Start.
    pub held: u8,
}

impl MouseModel {
    pub fn report(&mut self) -> [u8; 6] {
        let [x, y] = core::mem::take(&mut self.motion);
        let flags =
            [y.abs() > 255, x.abs() > 255, y < 0, x < 0].into_iter().fold(0, |bits, flag| bits << 1 | u8::from(flag));
        let [x, y] = [x as u8, y as u8];
        [flags, self.held, x >> 4, x & 0xF, y >> 4, y & 0xF]
    }
}
