//! Behaviour that only a 68000 can show. A test picks one case by writing its name over `CASE` in the ROM.
#![no_std]
#![no_main]

mod canvas;
mod dma;
mod flags;
mod math;

use core::hint::black_box;

use megadrive::math::Fix16;
use megadrive::{Console, log};

#[unsafe(no_mangle)]
static CASE: [u8; 16] = [b' '; 16];

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let video = &mut console.video;
    match black_box(&CASE).trim_ascii_end() {
        b"panic" => {
            // The crash screen must cope with whatever the game has made of the chip.
            video.set_resolution(256, 224).unwrap();
            video.set_plane_size(128, 32).unwrap();
            video.set_raster(1, |raster| raster.set_color(0, megadrive::video::Color::WHITE));
            video.set_scroll(megadrive::video::Plane::A, 13, 50);
            video.commit();
            panic!("{} lives left", black_box(-1));
        }
        b"out_of_tiles" => {
            let _most = video.allocate_tiles(video.free_tiles() - 109).unwrap();
            video.allocate_tiles(123).unwrap();
        }
        b"masked_commit" => megadrive::interrupt::free(|_| video.commit()),
        b"stack_overflow" => log!("{}", recurse(0)),
        // SAFETY: it is not; the crash is the point.
        b"odd_address" => log!("{}", unsafe { (black_box(0xFF_0101) as *const u16).read_volatile() }),
        b"large_state" => large_state(),
        b"long_log" => log!("{:-<126}é{:=<200}\nnext", "", ""),
        b"fix16" => {
            for (a, b) in black_box([(1448, 1448), (1449, 1449), (-96, 128), (i16::MIN, -64), (-7, 3)]) {
                let (a, b) = (Fix16::from_bits(a), Fix16::from_bits(b));
                log!("{} {:?} {} {:?}", a * b, a.checked_mul(b), a / b, a.checked_div(b));
            }
        }
        b"math" => math::run(&mut |name, digest| log!("{name} {digest}")),
        b"canvas" => canvas::run(&mut |digest| log!("{digest}")),
        b"block_boundary" => dma::block_boundary(video),
        b"full_vblank" => dma::full_vblank(video),
        b"two_plane_jump" => dma::two_plane_jump(video),
        b"streamed_bands" => dma::streamed_bands(video, &console.input),
        b"latched_flag" => flags::latched_flag(video),
        b"lines_left" => flags::lines_left(video),
        b"line_overflow" => flags::line_overflow(video),
        _ => panic!("no such case"),
    }
    log!("done");
    loop {
        video.commit();
    }
}

#[inline(never)]
fn recurse(depth: u32) -> u32 {
    let frame = black_box([depth; 8]);
    if depth == u32::MAX { 0 } else { recurse(depth + 1) ^ black_box(&frame)[3] }
}

/// More than half of work RAM, so that one copy on the stack would overflow it.
fn large_state() {
    struct World {
        cells: [u8; 40_000],
    }
    let world = black_box(megadrive::in_place!(World = World { cells: [0; 40_000] }));
    let lives = black_box(megadrive::in_place!([u16; 3] = [3, 4, 5]));
    world.cells[39_999] += 7;
    lives[0] -= 1;
    log!("{} {:?}", black_box(&world.cells).iter().map(|&cell| u32::from(cell)).sum::<u32>(), lives);
}
