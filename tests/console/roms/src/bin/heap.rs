//! Allocates and frees at random, checking every block's place and contents, and then runs out.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::alloc::{Layout, alloc, dealloc};
use alloc::vec::Vec;
use core::hint::black_box;
use core::slice;

const BYTES: usize = 4096;

#[global_allocator]
static HEAP: megadrive::Heap<BYTES> = megadrive::Heap::new();

/// Memory that holds one byte throughout for as long as it lives.
struct Block {
    start: *mut u8,
    layout: Layout,
    mark: u8,
}

impl Block {
    fn new(size: usize, alignment: usize, mark: u8) -> Option<Self> {
        let layout = Layout::from_size_align(size, alignment).unwrap();
        // SAFETY: no caller asks for 0 bytes.
        let start = black_box(unsafe { alloc(layout) });
        if start.is_null() {
            return None;
        }
        let offset = start.addr().wrapping_sub((&raw const HEAP).addr()) & 0xFF_FFFF;
        assert!(offset + size <= size_of_val(&HEAP), "outside the heap");
        assert!(start.addr().is_multiple_of(alignment), "misaligned");
        // SAFETY: the block has this size.
        unsafe { start.write_bytes(mark, size) };
        Some(Self { start, layout, mark })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated and filled it with this layout.
        unsafe {
            let bytes = slice::from_raw_parts(self.start, self.layout.size());
            assert!(bytes.iter().all(|&byte| byte == self.mark), "overwritten");
            dealloc(self.start, self.layout);
        }
    }
}

#[megadrive::entry]
fn main(_console: megadrive::Console) -> ! {
    let mut seed = 1u16;
    let mut random = |below: u16| {
        seed = seed.wrapping_mul(25_173).wrapping_add(13_849);
        usize::from((seed >> 4) % below)
    };
    let mut blocks = [const { None }; 32];
    let mut refusals = 0;
    for round in 0..600u16 {
        let block = Block::new(1 + random(300), 1 << random(7), round as u8);
        refusals += u16::from(block.is_none());
        blocks[random(32)] = block;
    }
    megadrive::log!("some refused, most not: {}", (1..300).contains(&refusals));
    drop(blocks);
    megadrive::log!("in use: {}", HEAP.used());
    megadrive::log!("whole again: {}", Block::new(BYTES, 1, 0).is_some());

    // Aligning these would carry them past the end of the address space.
    let fitting = (12..24).filter(|power| Block::new(BYTES - 2, 1 << power, 0).is_some());
    megadrive::log!("too aligned to fit: {}", fitting.count() <= 1);

    megadrive::log!("reserved too much: {}", black_box(&mut Vec::<u8>::new()).try_reserve(BYTES + 1).is_ok());
    black_box(Vec::<u8>::with_capacity(5000));
    unreachable!()
}
