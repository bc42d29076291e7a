//! The sound driver's program, and its labels and constants under the names that they have in `z80/`.
#![allow(dead_code, non_upper_case_globals, clippy::large_const_arrays, reason = "generated")]

include!(concat!(env!("OUT_DIR"), "/driver.rs"));

/// What the 68000 loads. The driver fetches its other parts from the ROM.
pub static CORE: [u8; CORE_BYTES as usize] = bytes_at(0);

/// Some of the Z80's memory as the assembler has laid it out.
pub const fn bytes_at<const N: usize>(address: u16) -> [u8; N] {
    *IMAGE.split_at(address as usize).1.first_chunk().expect("the driver has these bytes")
}

const _: () = assert!(LASTING_BYTES <= GAIN << 8 && CORE_BYTES <= RING << 8, "the core has grown into its buffers");
const _: () = assert!(IMAGE.len() + 64 <= STACK as usize, "the last part has grown into the stack");
const _: () = assert!(CORE.len().is_multiple_of(LOAD_STEP as usize));
