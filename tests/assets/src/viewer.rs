//! Logs whether the data unpacks, then shows the assets a page at a time. Button A turns the page.

#![no_std]
#![no_main]

use mega_asset_tests::assets::{data, fonts, images, maps, scenes, sprites};
use megadrive::formats::{Packed, SpriteSheet};
use megadrive::input::Buttons;
use megadrive::video::{Color, Error, Plane};
use megadrive::{Console, log};

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("fast {:?}", unpacks(&data::FAST));
    log!("small {:?}", unpacks(&data::SMALL));
    loop {
        pages(&mut console).unwrap();
    }
}

/// At an even address, at an odd one, and streamed.
fn unpacks(packed: &Packed) -> [bool; 3] {
    #[repr(align(2))]
    struct Buffer([u8; 8192]);
    let in_place = |skip: usize| {
        let Buffer(buffer) = &mut Buffer([0xAA; 8192]);
        packed.unpack(&mut buffer[skip..]) == data::PLAIN && buffer[skip + data::PLAIN.len()] == 0xAA
    };
    let mut rest = Some(data::PLAIN);
    packed.stream(&mut |run| rest = rest.and_then(|rest| rest.strip_prefix(run)));
    [in_place(0), in_place(1), rest == Some(&[])]
}

fn pages(console: &mut Console) -> Result<(), Error> {
    {
        let _scene = console.video.load_scene(&scenes::OUTSIDE)?;
        let hills = console.video.load_image(&images::HILLS)?;
        console.video.draw_image(Plane::B, 1, 1, &hills);
        show(console, &sprites::KITE)?;
    }
    {
        let _scene = console.video.load_scene(&scenes::CAVE)?;
        let mut font = console.video.load_font(&fonts::TALL)?;
        console.video.text(Plane::A, 1, 1).font(&mut font).print(" AB\nzéЖ");
        show(console, &sprites::TORCH)?;
        let mut view = console.video.load_map(&maps::CAVE)?;
        for (x, y) in [(0, 0), (381, 93)] {
            console.video.raw_sprites(0);
            wait(console, |console| {
                view.scroll_to(&mut console.video, x, y);
                console.video.commit();
            });
        }
    }
    {
        let _scene = console.video.load_scene(&scenes::CONSOLE_ART)?;
        let front = console.video.load_image(&images::FRONT)?;
        console.video.draw_image(Plane::A, 1, 1, &front);
        wait(console, |console| {
            console.video.commit();
        });
    }
    let scrolled: [(_, _, &[(i32, i32)]); 4] = [
        (&scenes::DRIFT, &maps::DRIFT, &[(0, 0), (320, 96), (132, 40)]),
        (&scenes::PAIR, &maps::PAIR, &[(0, 0), (300, 32)]),
        (&scenes::TWINS, &maps::M1, &[(0, 0)]),
        (&scenes::TWINS, &maps::M2, &[(0, 0)]),
    ];
    for (scene, map, cameras) in scrolled {
        let _scene = console.video.load_scene(scene)?;
        let (mut view, mut camera) = (console.video.load_map(map)?, (0, 0));
        for &(x, y) in cameras {
            wait(console, |console| {
                // In steps, so that the planes bring in rows and columns on the way.
                camera = (x.clamp(camera.0 - 12, camera.0 + 12), y.clamp(camera.1 - 5, camera.1 + 5));
                view.scroll_to(&mut console.video, camera.0, camera.1);
                console.video.commit();
            });
        }
    }
    console.video.set_backdrop(Color::from_bits(0));
    Ok(())
}

/// Shows the first three frames side by side at (8, 112), and the first flipped both ways at (8, 168).
fn show(console: &mut Console, sheet: &'static SpriteSheet) -> Result<(), Error> {
    let mut sprite = console.video.sprite(sheet)?;
    let (width, height, pivot) = (sheet.width as i16, sheet.height as i16, sheet.frames[0].pivot);
    wait(console, |console| {
        let mut frame = console.video.frame();
        sprite.set_flip(false, false);
        for index in (0..3).rev() {
            sprite.set_frame(index);
            frame.draw(&sprite, 8 + index as i16 * width + pivot.x, 112 + pivot.y);
        }
        sprite.set_flip(true, true);
        frame.draw(&sprite, 8 + width - pivot.x, 168 + height - pivot.y);
        frame.commit();
    });
    Ok(())
}

fn wait(console: &mut Console, mut frame: impl FnMut(&mut Console)) {
    frame(console);
    while !console.input.pad(0).pressed(Buttons::A) {
        frame(console);
    }
}
