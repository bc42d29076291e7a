//! What proportional text, boxes, menus, the glyph cache and scripts cost.
#![no_std]
#![no_main]

use core::hint::black_box;
use core::pin::pin;

use console_test_roms::time;
use console_test_roms::timer::{timed, timed_commit};
use examples::assets::{fonts, images};
use megadrive::formats::ProportionalFont;
use megadrive::input::{Buttons, Pad};
use megadrive::script::{Context, Easing, Script, join};
use megadrive::ui::{Area, Dialogue, Menu, Panel, TextBox, text_width};
use megadrive::video::{Plane, Video};
use megadrive::{Console, log};

const PROSE: &str = "The night ferry has gone, and the next one leaves.";
const BOX: Area = Area::new(Plane::A, 2, 19, 36, 8);

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    let video = &mut console.video;
    video.commit();
    log!("U.idle 2");
    timed_commit(true, video, Video::finish);

    text(video, "U.glyph.8", &fonts::SHADOWED, PROSE);
    text(video, "U.glyph.11", &fonts::STORY, PROSE);
    text(video, "U.glyph.16", &fonts::HEADING, PROSE);
    text(video, "U.glyph.accents", &fonts::STORY, "Le bac de nuit est déjà parti, à côté de la forêt.");
    text(video, "U.glyph.tinted", &fonts::SHADOWED, "^1The night ferry has gone, and the next one leaves.");
    text(video, "U.glyph.label", &fonts::STORY, "Gold: 1250");
    boxes(video);
    cache(video);
    scripts(video);
    log!("done");
    loop {
        video.commit();
    }
}

/// Times a text and the frame that uploads it, in a box that just holds it.
#[inline(never)]
fn text(video: &mut Video, id: &str, font: &'static ProportionalFont, text: &str) {
    let (columns, rows) = (text_width(font, text).div_ceil(8), font.rows);
    let mut text_box = TextBox::new(video, font, Area::new(Plane::A, 2, 2, columns, rows)).unwrap();
    log!("{id}.glyphs = {}", text.chars().count() - 2 * text.matches('^').count());
    log!("{id} 2");
    video.commit();
    timed_commit(true, video, |video| {
        assert!(text_box.show(video, black_box(text)).is_empty());
        video.finish()
    });
}

#[inline(never)]
fn boxes(video: &mut Video) {
    let _loaded = video.load_image(&images::FRAME).unwrap();
    let panel = time!("U.panel.open", video, Panel::open(video, &images::FRAME, black_box(BOX))).unwrap();
    time!("U.panel.close", video, panel.close(video));

    let pad = black_box(Pad::default());
    let mut menu = Menu::new(video, &fonts::STORY, Area::new(Plane::A, 2, 2, 12, 6)).unwrap();
    let items = black_box(["Resume", "Options", "Quit"]);
    time!("U.menu.draw", video, menu.update(video, pad, &items));
    time!("U.menu.idle", video, menu.update(video, pad, &items));
    menu.cursor().select(1);
    time!("U.menu.move", video, menu.update(video, pad, &items));

    let mut dialogue = Dialogue::new(video, &fonts::STORY, BOX).unwrap();
    time!("U.dialogue.closed", video, black_box(&mut dialogue).update(video, pad));
    dialogue.say(black_box(PROSE));
    dialogue.update(video, pad);
    log!("U.dialogue.type 1");
    for _ in 0..50 {
        video.commit();
        timed(|| dialogue.update(video, pad)).unwrap();
    }
}

#[inline(never)]
fn cache(video: &mut Video) {
    let mut font = video.load_font(&fonts::TALL_CACHED).unwrap();
    let mut print =
        |video: &mut Video, text| video.text(Plane::B, 2, 2).font(&mut font).print(black_box(text)).position();
    time!("U.cache.load", video, print(video, "abcdefg"));
    time!("U.cache.hit", video, print(video, "gfedcba"));
    print(video, "hijklmn");
    time!("U.cache.free", video, print(video, "opqrstu"));
}

#[inline(never)]
fn scripts(video: &mut Video) {
    async fn glide(cx: &Context<[i16; 2]>, axis: usize) {
        cx.ease(0, black_box(200), black_box(60), Easing::InOut, |place, value| place[axis] = value).await;
    }

    let (mut script, mut place) = (pin!(Script::<[i16; 2]>::new()), [0; 2]);
    macro_rules! time_step {
        ($id:literal) => {
            script.step(&mut place, Buttons::NONE);
            time!($id, video, script.step(&mut place, Buttons::NONE));
            black_box((&mut script, &mut place));
        };
    }
    black_box(&mut script);
    time_step!("U.script.none");
    script.start(async |cx| cx.wait(black_box(60)).await);
    time_step!("U.script.wait");
    script.start(async |cx| glide(cx, 0).await);
    time_step!("U.script.ease");
    script.start(async |cx| _ = join(glide(cx, 0), glide(cx, 1)).await);
    time_step!("U.script.join");
}
