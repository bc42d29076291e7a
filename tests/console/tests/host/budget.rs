//! More to upload than a vblank can take.

use examples::assets::maps::WORLD;
use examples::assets::sprites::{AIRSHIP, GIANT, PACKED_GIANT, ROBOT};
use megadrive::formats::{SpriteSheet, Tile};
use megadrive::testing::{HardwareSprite, Machine, console, pal_console};
use megadrive::video::{Error, MapView, Plane, TileCell, Upload};

/// Which frame of the sheet these hardware sprites show whole, with the tiles that are in VRAM.
fn shown_frame(machine: &Machine, sheet: &SpriteSheet, shown: &[HardwareSprite], y: i16) -> Option<usize> {
    sheet.frames.iter().position(|frame| {
        let tiles = frame.tiles.unpack(&mut [Tile::BLANK; 512]).to_vec();
        let right = |(piece, entry): (&megadrive::formats::Piece, &HardwareSprite)| {
            let first = TileCell::from_bits(piece.cell).tile();
            let same = |tile| machine.tile(entry.cell.tile() + tile) == tiles[usize::from(first + tile)];
            entry.y == y + piece.y - frame.pivot.y && (0..piece.width() * piece.height() / 64).all(same)
        };
        frame.pieces.len() <= shown.len() && frame.pieces.iter().zip(shown).all(right)
    })
}

/// Whether every cell on screen is the map's, with the camera at `x` and `y`.
fn shows<const N: usize>(machine: &Machine, map: &MapView<N>, (x, y): (u16, u16), width: u16) -> bool {
    let corners =
        (0..width).step_by(8).chain([width - 1]).flat_map(|x| (0..224).step_by(8).chain([223]).map(move |y| (x, y)));
    machine.plane_position(Plane::A, 0, 0) == (x % 512, y % 256)
        && corners
            .map(|(right, down)| ((x + right) / 8, (y + down) / 8))
            .all(|(column, row)| Some(machine.cell(Plane::A, column, row)) == map.cell(0, column, row))
}

/// Spreads sprites down the screen, so that no line is full and their order stays.
fn line(sprite: i16) -> i16 {
    30 + sprite % 4 * 48
}

#[test]
fn at_three_times_the_budget_nothing_tears_or_starves() {
    static FILLER: [u16; 900] = [7; 900];
    for (pal, width, ceiling) in [(false, 320, 7548), (false, 256, 6142), (true, 320, 17_952)] {
        let (mut console, machine) = if pal { pal_console() } else { console() };
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(6));
        video.set_resolution(width, 224).unwrap();
        let mut map = video.load_map(&WORLD).unwrap();
        map.scroll_to(video, 0, 0);
        video.commit();
        let sheets = [&AIRSHIP; 8].into_iter().chain([&ROBOT; 16]);
        let mut sprites: Vec<_> = sheets.map(|sheet| (video.streamed_sprite(sheet).unwrap(), 0, 0)).collect();
        let scratch = video.allocate_tiles(60).unwrap();
        let (mut camera, mut map_wait, mut queue_wait) = ((0, 0), 0, 0);
        for _ in 0..150 {
            let mut accepted = 0;
            while video.queue(Upload::words(scratch.first() * 32, &FILLER)).is_ok() {
                accepted += 1;
            }
            let mut frame = video.frame();
            for (y, (sprite, shown, _)) in (0..).map(line).zip(&mut sprites) {
                sprite.set_frame((*shown + 1) % 4);
                frame.draw(sprite, 50, y);
            }
            let target = (random.u16(..1600), random.u16(..1000));
            (camera, map_wait) =
                if map.scroll_to(&mut frame, target.0, target.1) { (target, 0) } else { (camera, map_wait + 1) };
            frame.commit();

            let report = video.report();
            assert!(machine.dma_bytes() <= ceiling && report.dma_used <= report.dma_budget, "{report:?}");
            assert!(report.uploads_waiting > 0);
            assert!(shows(&machine, &map, camera, width));
            let mut entries = &machine.sprites()[..];
            for (y, (sprite, shown, wait)) in (0..).map(line).zip(&mut sprites) {
                let now = shown_frame(&machine, sprite.sheet(), entries, y).expect("a sprite is torn");
                entries = &entries[sprite.sheet().frames[now].pieces.len()..];
                (*wait, *shown) = (if now as u16 == *shown { *wait + 1 } else { 0 }, now as u16);
                assert!(*wait < 12, "a sprite starves");
            }
            queue_wait = if accepted == 0 { queue_wait + 1 } else { 0 };
            assert!(map_wait < 12 && queue_wait < 12, "waits of {map_wait} and {queue_wait}");
        }
    }
}

#[test]
fn a_frame_larger_than_any_vertical_blank_never_shows_in_part() {
    assert!(GIANT.max_frame_tiles > 230 && PACKED_GIANT.max_frame_tiles > 96);
    let cases = [(320, true), (256, true), (320, false), (256, false)];
    for (sheet, (width, has_room)) in
        [&GIANT, &PACKED_GIANT].into_iter().flat_map(|sheet| cases.map(|case| (sheet, case)))
    {
        let (mut console, machine) = console();
        let video = &mut console.video;
        video.set_resolution(width, 224).unwrap();
        let mut map = video.load_map(&WORLD).unwrap();
        let _rest = (!has_room).then(|| video.allocate_tiles(video.free_tiles() - sheet.max_frame_tiles).unwrap());
        let mut sprite = video.streamed_sprite(sheet).unwrap();
        video.commit();
        let mut seen = Vec::new();
        for tick in 0..100 {
            video.set_line_scroll(Plane::B, |_| 0);
            let moved = map.scroll_to(video, tick * 8, tick * 8);
            assert!(moved || tick < 4, "the map is held up at {tick}");
            let mut frame = video.frame();
            // It changes faster than it can arrive, and then rests.
            sprite.set_frame(if tick < 80 { tick % 4 } else { 2 });
            frame.draw(&sprite, 20, 30);
            frame.commit();
            assert!(machine.dma_bytes() <= usize::from(video.report().dma_budget));
            if has_room || !machine.sprites().is_empty() {
                seen.push(shown_frame(&machine, sheet, &machine.sprites(), 30).expect("the sprite is torn"));
            }
        }
        assert!(seen.len() > 20 && seen.last() == Some(&2), "{seen:?}");
        assert!(seen.iter().any(|&frame| frame % 2 == 1), "{seen:?}");
    }
}

#[test]
fn ordinary_scrolling_is_not_held_up_by_sprites_drawn_first() {
    let (mut console, _) = console();
    let video = &mut console.video;
    let mut map = video.load_map(&WORLD).unwrap();
    let mut ships: Vec<_> = (0..16).map(|_| video.streamed_sprite(&AIRSHIP).unwrap()).collect();
    for tick in 0..40 {
        let mut frame = video.frame();
        for ship in &mut ships {
            ship.set_frame(tick % 4);
            frame.draw(ship, 0, 0);
        }
        assert!(map.scroll_to(&mut frame, tick * 16, tick * 16));
        frame.commit();
    }
    assert!(video.report().uploads_waiting > 0);
}

#[test]
fn cells_and_maps_find_room_beside_sprites_that_wait() {
    // Large and compressed frames leave room whenever they are drawn. Others do for what is queued before them.
    for (sheet, count, sprites_go_first) in
        [(&PACKED_GIANT, 3, true), (&ROBOT, 20, true), (&GIANT, 2, true), (&AIRSHIP, 20, false)]
    {
        let (mut console, machine) = console();
        let video = &mut console.video;
        let mut map = video.load_map(&WORLD).unwrap();
        map.scroll_to(video, 0, 0);
        let mut sprites: Vec<_> = (0..count).map(|_| video.streamed_sprite(sheet).unwrap()).collect();
        video.commit();
        let mut waited = 0;
        for tick in 1..40 {
            let mut frame = video.frame();
            for is_sprites_turn in [sprites_go_first, !sprites_go_first] {
                if is_sprites_turn {
                    for sprite in &mut sprites {
                        sprite.set_frame(tick % 4);
                        frame.draw(sprite, 50, 50);
                    }
                } else {
                    assert!(map.scroll_to(&mut frame, tick * 16, tick * 16), "the map is held up at {tick}");
                    let bar = [TileCell::from_bits(tick); 32];
                    (0..3).for_each(|row| frame.queue_cells(Plane::Window, 0, row, &bar).unwrap());
                }
            }
            frame.commit();
            assert_eq!(machine.cell(Plane::Window, 31, 2), TileCell::from_bits(tick));
            waited += u16::from(video.report().uploads_waiting != 0);
        }
        assert!(waited > 20, "the sprites waited only {waited} times");
    }
}

#[test]
fn uploads_keep_their_order_and_background_ones_go_last() {
    static ONES: [u16; 2000] = [1; 2000];
    static TWOS: [u16; 10_000] = [2; 10_000];
    let (mut console, machine) = console();
    let video = &mut console.video;
    video.queue(Upload::words(0x1000, &ONES).in_background()).unwrap();
    video.queue(Upload::words(0x2000, &ONES)).unwrap();
    video.commit();
    assert_eq!((machine.word(0x1000), machine.word(0x2000), video.report().uploads_waiting), (0, 1, 1));
    video.commit();
    assert_eq!(machine.word(0x1000), 1);

    video.queue(Upload::words(0x4000, &TWOS)).unwrap();
    video.queue(Upload::words(0x8000, &ONES[..1])).unwrap();
    (0..4).for_each(|_| video.commit());
    assert!((0x4000..0x4000 + 20_000).step_by(2).all(|at| machine.word(at) == if at == 0x8000 { 1 } else { 2 }));

    let refused = (0..40).find_map(|_| video.queue(Upload::words(0x4000, &TWOS)).err());
    assert_eq!(refused, Some(Error::QueueFull));
}

#[test]
fn changed_cells_survive_any_scrolling_and_a_cleared_plane() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(7));
    let mut map = video.load_map(&WORLD).unwrap().editable::<50>();
    let original = map.cell(0, 30, 20).unwrap();
    let marker = |number: u16| TileCell::from_bits(0x8000 | number);
    map.set_cell(video, 0, 30, 20, marker(0)).unwrap();
    let mut camera = (0u16, 0u16);
    for tick in 1..300 {
        if tick < 50 {
            map.set_cell(video, 0, tick + 30, random.u16(..60), marker(tick)).unwrap();
        }
        if tick % 70 == 0 {
            video.clear_plane(Plane::A);
        }
        let mut wander = |place: u16| place.saturating_add_signed(random.i16(-130..=130)).min(600);
        camera = (wander(camera.0), wander(camera.1));
        while !map.scroll_to(video, camera.0, camera.1) {
            video.commit();
        }
        video.commit();
        assert!(shows(&machine, &map, camera, 320), "at {camera:?}");
    }
    assert_eq!(map.cell(0, 30, 20), Some(marker(0)));
    assert_eq!(map.set_cell(video, 0, 0, 0, marker(0)), Err(Error::TooManyEdits));
    map.set_cell(video, 0, 30, 20, original).unwrap();
    map.set_cell(video, 0, 0, 0, marker(0)).unwrap();
}
