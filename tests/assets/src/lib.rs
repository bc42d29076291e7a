//! A game with one asset of every kind, for the tests of the asset pipeline.

#![no_std]
#![forbid(unsafe_code)]

megadrive::include_assets!();

/// A checksum of all that `Debug` shows of each kind of asset. The console reads the packer's bytes where the host reads
/// values that rustc has laid out, so the two agree only if the packer's layout is right.
#[cfg(not(feature = "gallery"))]
pub fn checksums() -> [u16; 8] {
    use core::fmt::{Debug, Result, Write};

    use assets::{data, fonts, images, maps, sprites};

    struct Checksum(u16);
    impl Write for Checksum {
        fn write_str(&mut self, text: &str) -> Result {
            self.0 = text.bytes().fold(self.0, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
            Ok(())
        }
    }
    let scene = assets::scenes::CAVE.data;
    let values: [&dyn Debug; 8] = [
        &sprites::KITE,
        &sprites::TORCH,
        &images::STRIPES,
        &maps::CAVE,
        &maps::kinds::TERRAIN,
        &fonts::TALL,
        scene,
        &data::FAST,
    ];
    values.map(|value| {
        let mut checksum = Checksum(0);
        write!(checksum, "{value:?}").map_or(0, |()| checksum.0)
    })
}
