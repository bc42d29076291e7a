//! The time that the heap takes, and how full it gets, on several patterns of use.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::black_box;

use console_test_roms::timer::timed;
use megadrive::log;

#[global_allocator]
static HEAP: megadrive::Heap<16384> = megadrive::Heap::new();

fn block(size: usize) -> Vec<u8> {
    black_box(Vec::with_capacity(size))
}

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let mut seed = 1u16;
    let mut random = |below: u16| {
        seed = seed.wrapping_mul(25_173).wrapping_add(13_849);
        usize::from((seed >> 4) % below)
    };
    log!("empty 1");
    timed(|| {});

    log!("A1 1");
    (0..100).for_each(|_| timed(|| drop(black_box(Box::new(0u32)))));

    log!("A2 1");
    let mut lists = [Vec::new(), Vec::new()];
    timed(|| (1..=32).for_each(|step| black_box(&mut lists[step % 2]).reserve_exact(step * 64)));
    drop::<[Vec<u8>; 2]>(lists);

    log!("A3 1");
    let mut blocks: [Vec<u8>; 64] = core::array::from_fn(|_| block(1 + random(256)));
    for _ in 0..300 {
        let (index, size) = (random(64), 1 + random(256));
        timed(|| blocks[index] = block(size));
    }
    drop(blocks);

    // The same, but with sizes that grow until a block is refused.
    let mut used = 0;
    for _ in 0..16 {
        let mut blocks = [const { Vec::<u8>::new() }; 64];
        for step in 0.. {
            let block = &mut blocks[random(64)];
            *block = Vec::new();
            if block.try_reserve_exact(1 + random(200 + step / 2)).is_err() {
                break;
            }
        }
        used += HEAP.used();
    }
    log!("A5 = {}", used / 16);

    log!("A4 1");
    let mut blocks: [Vec<u8>; 200] = core::array::from_fn(|_| block(16));
    blocks.iter_mut().step_by(2).for_each(|block| *block = Vec::new());
    (0..20).for_each(|_| timed(|| drop(block(100))));
    black_box(&blocks);

    log!("done");
    loop {
        console.video.commit();
    }
}
