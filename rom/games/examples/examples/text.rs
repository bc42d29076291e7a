//! The built-in font, numbers, word wrap, and fonts of the game's own.
#![no_std]
#![no_main]

use examples::assets::fonts;
use megadrive::video::Plane;

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let video = &mut console.video;
    video.text(Plane::A, 2, 2).print("SCORE ").number(1250, 6);
    write!(video.text(Plane::A, 2, 4), "{} is {:#x}", 255, 255);
    video.text(Plane::A, 2, 6).print("Aé Ж");
    video.text(Plane::A, 2, 8).paragraph("The quick brown fox jumps over the lazy dog.", 20);

    let mut tall = video.load_font(&fonts::TALL).unwrap();
    video.text(Plane::A, 2, 14).font(&mut tall).print("Aé Ж\nTwo rows");
    // This one has room for 16 glyphs, and loads each as it is needed.
    let mut cached = video.load_font(&fonts::TALL_CACHED).unwrap();
    video.text(Plane::A, 2, 20).font(&mut cached).print("On demand");
    loop {
        video.commit();
    }
}
