//! The smallest program that shows something.
#![no_std]
#![no_main]

use megadrive::video::Plane;

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    console.video.text(Plane::A, 14, 13).print("Hello world!");
    loop {
        console.video.commit();
    }
}
