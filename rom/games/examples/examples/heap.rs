//! `Vec` and `String` on a heap. A adds a line to the list, and B takes one away.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use megadrive::Heap;
use megadrive::input::Buttons;
use megadrive::video::Plane;

const MOST_LINES: usize = 20;

#[global_allocator]
static HEAP: Heap<2048> = Heap::new();

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let mut lines: Vec<String> = Vec::with_capacity(MOST_LINES);
    loop {
        let pad = console.input.pad(0);
        let next_row = 4 + lines.len() as u16;
        if pad.pressed(Buttons::A) && lines.len() < MOST_LINES {
            let line = format!("Line {}", lines.len() + 1);
            console.video.text(Plane::A, 2, next_row).print(&line);
            lines.push(line);
        } else if pad.pressed(Buttons::B)
            && let Some(line) = lines.pop()
        {
            console.video.text(Plane::A, 2, next_row - 1).print(&" ".repeat(line.len()));
        }
        console.video.text(Plane::A, 2, 2).number(HEAP.used() as u16, 4).print(" bytes in use");
        console.video.commit();
    }
}
