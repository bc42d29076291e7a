//! A model of the cartridge's battery-backed RAM.

use core::cell::{RefCell, RefMut};
use std::vec::Vec;

use crate::global::global;

pub struct SaveRam {
    /// Its length is the chip's, so smaller chips repeat. With no chip it is empty.
    pub bytes: Vec<u8>,
    /// How many more bytes get written before the power fails.
    pub writes_left: Option<usize>,
}

global! {
    static SAVE_RAM: RefCell<SaveRam> = RefCell::new(SaveRam { bytes: std::vec![0xFF; 0x8000], writes_left: None });
}

pub fn save_ram() -> RefMut<'static, SaveRam> {
    SAVE_RAM.get().borrow_mut()
}

pub fn read_save_ram(offset: u16, stride: u16, longs: &mut [[u16; 2]]) {
    let bytes = &save_ram().bytes;
    let byte = |at: usize| at.checked_rem(bytes.len()).map_or(0xFF, |at| bytes[at]);
    for (at, long) in (usize::from(offset)..).step_by(stride.into()).zip(longs) {
        *long = [at, at + 2].map(|at| u16::from_ne_bytes([byte(at), byte(at + 1)]));
    }
}

pub fn write_save_ram(offset: u16, longs: &[[u16; 2]]) -> bool {
    let SaveRam { bytes, writes_left } = &mut *save_ram();
    let mut reads_back = true;
    for (at, byte) in (usize::from(offset)..).zip(longs.as_flattened().iter().flat_map(|word| word.to_ne_bytes())) {
        let Some(at) = at.checked_rem(bytes.len()) else { return false };
        if *writes_left != Some(0) {
            (bytes[at], *writes_left) = (byte, writes_left.map(|left| left - 1));
        }
        reads_back &= bytes[at] == byte;
    }
    reads_back
}
