use std::collections::BTreeSet;

use examples::assets::sprites::{AIRSHIP, BEETLE, COIN, ROBOT, airship, coin};
use megadrive::formats::{SpriteSheet, Tile, Tiles};
use megadrive::testing::{HardwareSprite, console, pal_console};
use megadrive::video::{DepthOrder, TileCell};

/// The pieces of frame 0 that are on screen when it is drawn at a place.
fn visible_pieces(sheet: &SpriteSheet, x: i16, y: i16) -> Vec<(i16, i16)> {
    let on_screen = |place: i32, size: u16, screen| place + i32::from(size) > 0 && place < screen;
    let pieces = sheet.frames[0]
        .pieces
        .iter()
        .map(|piece| (piece, i32::from(x) + i32::from(piece.x), i32::from(y) + i32::from(piece.y)));
    let visible = pieces.filter(|&(piece, x, y)| on_screen(x, piece.width(), 320) && on_screen(y, piece.height(), 224));
    visible.map(|(_, x, y)| (x as i16, y as i16)).collect()
}

#[test]
fn random_metasprites_leave_no_ghosts_masks_or_broken_links() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(3));
    let mut things = Vec::new();
    for _ in 0..1000 {
        if things.len() < 16 && random.bool() {
            things.push(video.sprite(if random.bool() { &AIRSHIP } else { &COIN }).unwrap());
        } else if !things.is_empty() {
            drop(things.swap_remove(random.usize(..things.len())));
        }
        let (mut frame, mut expected) = (video.frame(), Vec::new());
        for thing in &things {
            let mut place = || match random.u8(..8) {
                0 => random.choice([-128, -144, -160, 384, 512, i16::MIN, i16::MAX]).unwrap(),
                _ => random.i16(-70..330),
            };
            let (x, y) = (place(), place());
            frame.draw(thing, x, y);
            expected.extend(visible_pieces(thing.sheet(), x, y));
        }
        frame.commit();
        let mut shown: Vec<_> = machine.sprites().iter().map(|sprite| (sprite.x, sprite.y)).collect();
        if video.report().line_overflow {
            shown.sort_unstable();
            expected.sort_unstable();
        }
        assert_eq!(shown, expected);
    }
}

/// The expected entries come from the frame's plain list of pieces, which drawing does not read.
#[test]
fn every_frame_flip_and_style_gives_its_pieces_in_any_place() {
    for (width, height, start) in [(320, 224, console as fn() -> _), (256, 224, console), (320, 240, pal_console)] {
        let (mut console, machine) = start();
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(12));
        video.set_resolution(width as u16, height as u16).unwrap();
        for (sheet, is_streamed) in
            [&AIRSHIP, &COIN, &ROBOT].into_iter().flat_map(|sheet| [(sheet, false), (sheet, true)])
        {
            video.blank();
            let mut sprite = if is_streamed { video.streamed_sprite(sheet) } else { video.sprite(sheet) }.unwrap();
            let (mut flip, mut line, mut priority) = ((false, false), None, false);
            for _ in 0..400 {
                match random.u8(..6) {
                    0 => sprite.set_frame(random.u16(..sheet.frames.len() as u16)),
                    1 => flip = (random.bool(), random.bool()),
                    2 => line = random.bool().then(|| random.u8(..4)),
                    3 => priority = random.bool(),
                    _ => {}
                }
                sprite.set_flip(flip.0, flip.1);
                sprite.set_palette(line);
                sprite.set_priority(priority);
                assert_eq!(sprite.flip(), flip);
                let [x, y] =
                    [width, height].map(|side| random.choice([0, side / 2, side]).unwrap() + random.i16(-70..70));
                let mut frame = video.frame();
                frame.draw(&sprite, x, y);
                frame.commit();

                let shown = &sheet.frames[usize::from(sprite.frame())];
                let has_pivot = (shown.pivot.x, shown.pivot.y) != (0, 0);
                let left = x - if flip.0 && has_pivot { sheet.width as i16 - shown.pivot.x } else { shown.pivot.x };
                let top = y - if flip.1 && has_pivot { sheet.height as i16 - shown.pivot.y } else { shown.pivot.y };
                let tiles = shown.tiles.unpack(&mut [Tile::BLANK; 128]).to_vec();
                let is_visible =
                    |&(x, y, w, h, ..): &(i16, i16, i16, i16, _, _)| x + w > 0 && x < width && y + h > 0 && y < height;
                let expected = shown.pieces.iter().map(|piece| {
                    let (w, h, cell) = (piece.width() as i16, piece.height() as i16, TileCell::from_bits(piece.cell));
                    let x = left + if flip.0 { sheet.width as i16 - piece.x - w } else { piece.x };
                    let y = top + if flip.1 { sheet.height as i16 - piece.y - h } else { piece.y };
                    (x, y, w, h, (flip, priority, line.unwrap_or(cell.palette())), tiles[usize::from(cell.tile())])
                });
                let entries =
                    machine.sprites().into_iter().map(|HardwareSprite { x, y, width, height, cell, .. }| {
                        (x, y, width, height, (cell.flip(), cell.priority(), cell.palette()), machine.tile(cell.tile()))
                    });
                assert_eq!(Vec::from_iter(entries.filter(is_visible)), Vec::from_iter(expected.filter(is_visible)));
                assert!(
                    shown.pieces.len() == 1 || machine.sprites().iter().all(|it| it.x < width && it.x + it.width > 0)
                );
            }
        }
    }
}

#[test]
fn a_streamed_sheet_whose_frames_are_cut_alike_follows_every_mix_of_changes() {
    let (first, (mut console, machine)) = (&BEETLE.frames[0], console());
    assert!(BEETLE.frames.iter().all(|frame| frame.pieces == first.pieces && matches!(frame.tiles, Tiles::Raw(_))));
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(13));
    let (mut sprite, mut is_flipped) = (video.streamed_sprite(&BEETLE).unwrap(), false);
    for _ in 0..300 {
        for _ in 0..random.u8(..4) {
            match random.u8(..4) {
                0 => is_flipped = random.bool(),
                _ => sprite.set_frame(random.u16(..BEETLE.frames.len() as u16)),
            }
            sprite.set_flip(is_flipped, false);
        }
        let (x, mut frame) = (if random.u8(..5) == 0 { -100 } else { 100 }, video.frame());
        frame.draw(&sprite, x, 50);
        frame.commit();
        let tiles = BEETLE.frames[usize::from(sprite.frame())].tiles.unpack(&mut [Tile::BLANK; 4]).to_vec();
        let tiles_of =
            |cell: TileCell| Vec::from_iter((0..tiles.len() as u16).map(|tile| machine.tile(cell.tile() + tile)));
        let shown = machine.sprites().into_iter().filter(|it| it.y > 0).map(|it| (it.cell.flip().0, tiles_of(it.cell)));
        assert_eq!(Vec::from_iter(shown), Vec::from_iter((x > 0).then(|| (is_flipped, tiles.clone()))));
    }
}

#[test]
fn any_excess_is_reported_and_takes_turns() {
    for (sheet, count, width) in [(&COIN, 81, 320), (&COIN, 65, 256), (&COIN, 250, 320), (&AIRSHIP, 60, 320)] {
        let (mut console, machine) = console();
        let video = &mut console.video;
        video.set_resolution(width, 224).unwrap();
        let (sprite, pieces) = (video.sprite(sheet).unwrap(), sheet.frames[0].pieces);
        let mut frames_shown = vec![0; count];
        for _ in 0..200 {
            let mut frame = video.frame();
            (0..count).for_each(|x| frame.draw(&sprite, x as i16, x as i16 % 4 * 50));
            frame.commit();
            let (shown, report) = (machine.sprites(), video.report());
            assert_eq!(usize::from(report.sprites + report.sprites_dropped), count * pieces.len());
            assert!(shown.len() + 2 * pieces.len() > usize::from(width / 4) && shown.len() % pieces.len() == 0);
            let is_first_piece =
                |entry: &&HardwareSprite| entry.cell.tile() == 96 + TileCell::from_bits(pieces[0].cell).tile();
            shown.iter().filter(is_first_piece).for_each(|entry| frames_shown[(entry.x - pieces[0].x) as usize] += 1);
        }
        let fair = 200 * usize::from(width / 4) / (count * pieces.len());
        assert!(frames_shown.iter().all(|&frames| frames * 3 > fair), "{frames_shown:?}");

        video.frame().commit();
        assert_eq!((machine.sprites(), video.report().sprites_dropped), (Vec::new(), 0));
    }
}

#[test]
fn a_crowded_line_turns_the_order_until_it_clears() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(4));
    let (mut near_front, mut was_crowded) = (BTreeSet::new(), false);
    for tick in 0..500 {
        let (count, crowded) = if tick < 13 { (80, true) } else { (random.i16(0..=80), random.bool()) };
        // The flag that one commit finds steers the next frame.
        let turned = std::mem::replace(&mut was_crowded, crowded);
        if crowded {
            machine.raise_line_overflow();
        }
        let mut frame = video.frame();
        (0..count).for_each(|x| frame.draw_tiles(TileCell::BLANK, 1, 1, x, x * 2));
        frame.commit();
        let mut order: Vec<i16> = machine.sprites().iter().map(|sprite| sprite.x).collect();
        near_front.extend(order.iter().copied().take(8));
        if turned {
            order.sort_unstable();
        }
        assert_eq!(order, Vec::from_iter(0..count));
        assert!(tick != 12 || near_front.len() == 80, "{near_front:?}");
    }
}

#[test]
fn style_and_pivot_reach_the_table() {
    let (mut console, machine) = console();
    let mut robot = console.video.sprite(&ROBOT).unwrap();
    let [piece] = ROBOT.frames[0].pieces else { panic!("the robot is one hardware sprite") };
    let own_line = TileCell::from_bits(piece.cell).palette();
    for (flip, line, left) in
        [(false, None, 100 - 14 + piece.x), (true, Some(0), 100 + 14 - piece.x - piece.width() as i16)]
    {
        robot.set_flip(flip, false);
        robot.set_priority(flip);
        robot.set_palette(line);
        let mut frame = console.video.frame();
        frame.draw(&robot, 100, 100);
        frame.commit();
        let shown = machine.sprites()[0];
        assert_eq!((shown.x, shown.y), (left, 70 + piece.y));
        let cell = shown.cell;
        assert_eq!((cell.flip(), cell.priority(), cell.palette()), ((flip, false), flip, line.unwrap_or(own_line)));
    }
}

#[test]
fn animations_loop_or_end() {
    let (mut console, _) = console();
    let mut sprite = console.video.sprite(&COIN).unwrap();
    let frames = [(); 8].map(|()| {
        sprite.play(&coin::FLIP_ONCE);
        let now = (sprite.frame(), sprite.is_playing());
        sprite.animate(1);
        now
    });
    assert_eq!(frames, [(1, true), (1, true), (2, true), (2, true), (3, true), (3, true), (3, false), (3, false)]);
    sprite.play(&coin::SPIN);
    sprite.animate(24 * 3 + 13);
    assert_eq!((sprite.frame(), sprite.is_playing()), (2, true));
}

#[test]
#[should_panic = "another sprite sheet"]
fn an_animation_of_another_sheet_is_refused() {
    console().0.video.sprite(&COIN).unwrap().play(&airship::FLY);
}

#[test]
fn depth_order_is_a_stable_sort() {
    let (mut order, mut random) = (DepthOrder::<40>::new(), fastrand::Rng::with_seed(5));
    let mut expected: Vec<usize> = Vec::new();
    for _ in 0..500 {
        let depths: Vec<i16> =
            (0..random.usize(..=40)).map(|_| random.choice([i16::MIN, -1, 0, 7, i16::MAX]).unwrap()).collect();
        expected.retain(|&thing| thing < depths.len());
        expected.extend(expected.len()..depths.len());
        expected.sort_by_key(|&thing| std::cmp::Reverse(depths[thing]));
        assert_eq!(Vec::from_iter(order.sort(depths.len(), |thing| depths[thing])), expected);
    }
}

#[test]
fn the_collision_flag_describes_one_frame() {
    let (mut console, machine) = console();
    machine.raise_sprite_collision();
    console.video.clear_plane(megadrive::video::Plane::A);
    let flags = [(); 2].map(|()| {
        console.video.commit();
        console.video.sprite_collision()
    });
    assert_eq!(flags, [true, false]);
}
