use examples::assets::{images, maps, scenes, sprites};
use megadrive::formats::Tile;
use megadrive::testing::{console, pal_console};
use megadrive::video::{Error, Plane, TileBlock, TileCell, Upload};

static STRIPES: [Tile; 2] = [Tile([0x12; 32]); 2];

#[test]
fn running_out_states_the_numbers_and_damages_nothing() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    assert_eq!(video.free_tiles(), 1440);
    let _sky = video.load_image(&images::NIGHT).unwrap();
    let _most = video.allocate_tiles(video.free_tiles() - 109).unwrap();
    let memory = || (0..2048).map(|tile| machine.tile(tile)).collect::<Vec<_>>();
    let before = memory();

    let error = video.allocate_tiles(123).unwrap_err();
    assert_eq!(error.to_string(), "out of VRAM: 123 tiles wanted, 109 free, 109 in one block");
    assert!(matches!(video.sprite(&sprites::AIRSHIP), Err(Error::OutOfTiles { free: 109, .. })));
    assert!(memory() == before);
}

#[test]
fn dropped_tiles_are_kept_until_they_are_off_the_screen() {
    let (mut console, _) = console();
    let video = &mut console.video;
    drop(video.allocate_tiles(1000).unwrap());
    assert!(matches!(video.allocate_tiles(1000), Err(Error::OutOfTiles { free: 440, retired: 1000, .. })));
    video.commit();
    drop(video.allocate_tiles(1000).unwrap());
    video.blank();
    assert_eq!(video.largest_free_block(), 1440);
}

#[test]
fn blocks_never_overlap_and_all_come_back() {
    let (mut console, _) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(1));
    let mut blocks: Vec<TileBlock> = Vec::new();
    for _ in 0..3000 {
        match random.u8(..6) {
            0 => video.commit(),
            1 | 2 if !blocks.is_empty() => drop(blocks.swap_remove(random.usize(..blocks.len()))),
            _ => blocks.extend(video.allocate_tiles(random.u16(1..40))),
        }
        blocks.sort_by_key(TileBlock::first);
        let end =
            blocks.iter().try_fold(96, |end, block| (block.first() >= end).then(|| block.first() + block.count()));
        assert!(end.is_some_and(|end| end <= 1536));
    }
    blocks.clear();
    video.commit();
    assert_eq!(video.largest_free_block(), 1440);
    blocks.extend((0..96).map(|_| video.allocate_tiles(1).unwrap()));
    assert_eq!(video.allocate_tiles(1).unwrap_err(), Error::TooManyBlocks);
}

#[test]
fn sprites_of_one_sheet_share_its_tiles() {
    let (mut console, _) = console();
    let coins: Vec<_> = (0..200).map(|_| console.video.sprite(&sprites::COIN).unwrap()).collect();
    assert_eq!(console.video.free_tiles(), 1440 - coins[0].sheet().tile_count);
}

#[test]
fn large_planes_and_tiles_keep_apart() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let everything = video.allocate_tiles(1440).unwrap();
    assert_eq!(video.set_plane_size(128, 32), Err(Error::TilesInTheWay));
    drop(everything);
    video.set_plane_size(128, 32).unwrap();
    let marker = TileCell::from_bits(0x1234);
    video.fill_cells(Plane::B, 0, 0, 128, 32, marker);

    let mut ships = [(); 3].map(|()| video.streamed_sprite(&sprites::AIRSHIP).unwrap());
    let rest = video.allocate_tiles(video.free_tiles()).unwrap();
    video.fill_tiles(&rest, 0..rest.count(), 9);
    for tick in 0..4 {
        video.set_line_scroll(Plane::A, |line| line as i16);
        let mut frame = video.frame();
        for ship in &mut ships {
            ship.set_frame(tick);
            frame.draw(ship, 9, 9);
        }
        frame.commit();
    }
    assert_eq!(video.set_plane_size(128, 64), Err(Error::PlaneSize(128, 64)));
    for (column, row) in (0..128).flat_map(|column| (0..32).map(move |row| (column, row))) {
        let cells = [Plane::A, Plane::B, Plane::Window].map(|plane| machine.cell(plane, column, row));
        assert_eq!(cells, [TileCell::BLANK, marker, TileCell::BLANK]);
    }
    assert!((0..rest.count()).all(|tile| machine.tile(rest.first() + tile) == Tile([0x99; 32])));
}

#[test]
fn only_real_modes_are_accepted() {
    let (mut ntsc, _) = console();
    assert_eq!(ntsc.video.set_resolution(320, 240), Err(Error::Resolution(320, 240)));
    assert_eq!(ntsc.video.load_map_on(&maps::WORLD, &[Plane::Window]).unwrap_err(), Error::PlaneCannotScroll);
    drop(ntsc);
    let (mut pal, machine) = pal_console();
    pal.video.set_resolution(256, 240).unwrap();
    assert!(!machine.is_displaying());
    pal.video.commit();
    assert!(machine.is_displaying());
    assert_eq!(pal.video.resolution(), (256, 240));
}

#[test]
fn an_upload_to_a_freed_block_is_forgotten() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let old = video.allocate_tiles(2).unwrap();
    video.queue(Upload::tiles(&old, 0, &STRIPES).in_background()).unwrap();
    let first = old.first();
    drop(old);
    video.commit();
    assert_eq!(machine.tile(first), Tile::BLANK);
}

#[test]
fn a_thousand_scene_changes_leave_the_largest_block_whole() {
    let (mut console, _) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(2));
    for _ in 0..1000 {
        let scene = if random.u8(..8) == 0 { &scenes::NIGHT } else { &scenes::DAY };
        let _loaded = video.load_scene(scene).unwrap();
        let free = video.free_tiles();
        assert!(1440 - free <= scene.tile_count);
        let _coin = video.sprite(&sprites::COIN).unwrap();
        assert_eq!(video.free_tiles(), free);
        let _robots: Vec<_> = (0..random.u8(..4)).map(|_| video.sprite(&sprites::ROBOT).unwrap()).collect();
        if random.bool() {
            video.commit();
        }
    }
    video.commit();
    assert_eq!(video.largest_free_block(), 1440);
}
