//! The module that the build script generated from `assets.toml`. The expected values are read off the art's files.

use mega_asset_tests::assets::maps::cave;
use mega_asset_tests::assets::sprites::{kite, torch};
use mega_asset_tests::assets::{classes, data, fonts, images, maps, palettes, properties, scenes, sprites};
use megadrive::formats::{Animation, Point, Rect, Shape, Tile, Tiles, Value};

fn steps(animation: &Animation) -> (Vec<(u16, u16)>, bool) {
    (animation.steps.iter().map(|step| (step.frame, step.ticks)).collect(), animation.looping)
}

fn rect(x: i16, y: i16, width: i16, height: i16) -> Rect {
    Rect { x, y, width, height }
}

fn points(points: &[Point]) -> Vec<(i16, i16)> {
    points.iter().map(|point| (point.x, point.y)).collect()
}

fn unpacked(tiles: &Tiles) -> Vec<Tile> {
    tiles.unpack(&mut [Tile::BLANK; 128]).to_vec()
}

#[test]
fn a_png_sheet_takes_its_animations_and_colliders_from_the_manifest() {
    assert_eq!(steps(&kite::FLY), (vec![(0, 4), (1, 5), (2, 6), (1, 7)], true));
    assert_eq!(steps(&kite::DIVE), (vec![(1, 3), (0, 3), (1, 3), (0, 3)], false));
    assert!(std::ptr::eq(kite::FLY.sheet, &sprites::KITE));
    let [first, _, _, last] = sprites::KITE.frames else { panic!("the sheet has four frames") };
    assert_eq!(first.pivot, Point { x: 20, y: 18 });
    assert_eq!(first.collider(kite::colliders::BODY), Some(Shape::Box(rect(4, 4, 20, 26))));
    assert_eq!(first.collider(kite::colliders::REACH), Some(Shape::Circle { center: first.pivot, radius: 9 }));
    assert_eq!(first.collider(kite::colliders::OUTLINE), Some(Shape::Box(rect(7, 5, 47, 39))));
    // The last frame repeats the first, and takes no more tiles.
    assert_eq!((last.first_tile, last.pieces), (first.first_tile, first.pieces));
}

#[test]
fn an_aseprite_file_gives_tags_durations_and_slices() {
    assert_eq!(steps(&torch::LIGHT_UP), (vec![(0, 6), (1, 3), (2, 15)], false));
    assert_eq!(steps(&torch::FLICKER), (vec![(0, 6), (1, 3), (2, 15), (1, 3)], true));
    assert_eq!(steps(&torch::MOD), (vec![(2, 15), (1, 3)], true));
    let heat: Vec<_> = sprites::TORCH.frames.iter().map(|frame| frame.collider(torch::colliders::HEAT)).collect();
    assert_eq!(heat, [None, Some(Shape::Box(rect(8, 8, 16, 12))), Some(Shape::Box(rect(8, 4, 16, 16)))]);
    assert!(sprites::TORCH.frames.iter().all(|frame| frame.pivot == Point { x: 16, y: 32 }));
}

#[test]
fn a_frames_own_tiles_are_those_at_its_place_in_the_sheet() {
    for sheet in [&sprites::KITE, &sprites::TORCH] {
        let all: Vec<_> = sheet.tiles.iter().flat_map(unpacked).collect();
        assert_eq!(all.len(), usize::from(sheet.tile_count));
        assert!(sheet.frames.iter().all(|frame| all[frame.first_tile.into()..].starts_with(&unpacked(&frame.tiles))));
    }
    assert!(sprites::TORCH.frames.iter().all(|frame| matches!(frame.tiles, Tiles::Packed(_))));
}

#[test]
fn fixed_palettes_keep_their_order() {
    let top_row = |tiles: &Tiles| -> Vec<u8> { (0..8).map(|x| unpacked(tiles)[0].pixel(x, 0)).collect() };
    assert_eq!(top_row(&images::STRIPES.tiles), [4, 3, 2, 1, 0, 4, 3, 2]);
    assert_eq!(images::STRIPES.palettes[0].colors[..5], [0x000, 0x00E, 0x0E0, 0xE00, 0x00E]);
    assert_eq!(top_row(&images::SIGNAL.tiles), [3, 1, 2, 3, 0, 3, 1, 2]);
    assert_eq!((palettes::SIGNAL.line, &palettes::SIGNAL.colors[..4]), (2, &[0x000, 0xE00, 0x0E0, 0x00E][..]));
    assert!(images::SIGNAL.cells.iter().all(|cell| cell >> 13 == 2));
}

#[test]
fn a_font_maps_characters_to_glyphs() {
    assert_eq!([' ', 'A', 'B', 'é', 'Ж', 'C', '\0', '💥'].map(|c| fonts::TALL.glyph(c)), [0, 1, 2, 4, 5, 3, 3, 3]);
    assert_eq!((fonts::TALL.columns, fonts::TALL.rows, fonts::TALL.glyph_tiles(0)), (1, 2, &[Tile::BLANK; 2][..]));
}

#[test]
fn data_is_converted_and_compressed() {
    assert_eq!(data::PRIMES, [2, 3, 5, 7, 11]);
    assert_eq!(data::PLAIN, include_bytes!("../../art/cave.tmx"));
    for packed in [&data::FAST, &data::SMALL] {
        assert_eq!(packed.unpack(&mut [0; 8192]), data::PLAIN);
    }
    assert!(data::SMALL.packed_len() < data::FAST.packed_len() && data::FAST.packed_len() < data::PLAIN.len() / 3);
}

#[test]
fn a_scene_has_its_own_and_the_shared_assets() {
    let scene = &scenes::CAVE;
    assert_eq!((scene.sprites.len(), scene.images.len(), scene.maps.len(), scene.fonts.len()), (2, 0, 1, 1));
    assert_eq!(scene.tile_count, sprites::KITE.tile_count + sprites::TORCH.tile_count + maps::CAVE.tiles.count() + 12);
}

#[test]
fn a_map_has_planes_priority_and_animated_tiles() {
    let map = &maps::CAVE;
    assert_eq!((map.width, map.height, map.planes.len(), map.backdrop), (704, 320, 2, Some(0x420)));
    let has_priority = |column, row| map.planes[1].cells.get(column, row).unwrap() >> 15 == 1;
    assert!(has_priority(14, 14) && !has_priority(14, 26));
    let [water] = map.animations else { panic!("the map has one animation") };
    assert_eq!(water.steps.iter().map(|step| step.ticks).collect::<Vec<_>>(), [12, 24]);
    assert!(unpacked(&map.tiles)[water.first_tile.into()..].starts_with(water.steps[0].tiles));
    assert_ne!(water.steps[0].tiles, water.steps[1].tiles);
    let is_animated = |column, row| map.planes[0].cells.get(column, row).unwrap() & 0x7FF >= water.first_tile;
    assert!(is_animated(46, 32) && !is_animated(45, 32));
}

#[test]
fn tiles_have_classes_and_shapes_that_flip_with_them() {
    let ground = &cave::layers::GROUND;
    assert!(matches!(cave::LEVEL.collision_layers, [only] if std::ptr::eq(*only, ground)));
    assert_eq!((ground.storey, cave::layers::VINES.storey, ground.tile_width), (0, 1, 16));
    assert!(ground.tile(2, 12).is_none() && ground.tile(44, 0).is_none());
    let wall = ground.tile(4, 12).unwrap();
    assert_eq!((wall.id, wall.class, wall.shapes), (1, Some(classes::WALL), &[Shape::Box(rect(0, 0, 16, 16))][..]));
    let slope = |column| match ground.tile(column, 12).unwrap().shapes {
        [Shape::Polygon { outline, convex: [_] }] => points(outline),
        shapes => panic!("{shapes:?}"),
    };
    assert_eq!((slope(3), slope(9)), (vec![(0, 16), (16, 0), (16, 16)], vec![(16, 16), (0, 0), (0, 16)]));
}

#[test]
fn objects_have_shapes_and_typed_properties() {
    use cave::objects::{COIN, COIN_2, DOOR, LEDGE, POOL, START};
    assert_eq!((START.class, START.position), (Some(classes::PLAYER), Point { x: 32, y: 101 }));
    assert_eq!(START.shape, Shape::Point(Point::default()));
    assert_eq!(START.properties.int(properties::LIVES), Some(-3));
    let values = [properties::SPEED, properties::GLOW, properties::DOOR].map(|key| START.properties.get(key).unwrap());
    assert_eq!(values, [Value::Fixed(1536), Value::Color(0x08E), Value::Object(DOOR.id)]);
    assert!(matches!(START.properties.get(properties::STATS), Some(Value::Members(m)) if m.is_true(properties::BRAVE)));
    assert_eq!(cave::LEVEL.properties.text(properties::TITLE), Some(r#"Café "); panic!("\n"#));

    assert_eq!((DOOR.shape, POOL.shape), (Shape::Box(rect(-32, 0, 32, 16)), Shape::Ellipse(rect(0, 0, 40, 20))));
    assert!(matches!(LEDGE.shape, Shape::Polygon { outline, convex } if outline.len() == 6 && convex.len() == 2));

    // From the object, else its template, else its tile.
    assert_eq!([COIN, COIN_2].map(|coin| coin.properties.int(properties::WORTH)), [Some(50), Some(10)]);
    assert!(COIN.properties.is_true(properties::SHINY) && COIN.flip_x && !COIN.flip_y);
    assert_eq!((COIN.class, COIN.position, COIN.tile.unwrap().id), (Some(classes::COIN), Point { x: 72, y: 48 }, 6));
}

#[test]
fn an_object_has_the_defaults_of_its_class_and_of_its_members_classes() {
    let start = &cave::objects::START.properties;
    assert_eq!([properties::ARMOUR, properties::LIVES].map(|key| start.int(key)), [Some(4), Some(-3)]);
    let stats = [properties::STATS, properties::SPARE].map(|key| match start.get(key) {
        Some(Value::Members(stats)) => (stats.get(properties::BRAVE), stats.get(properties::LUCK)),
        other => panic!("{other:?}"),
    });
    let expected = |is_brave, luck: i32| (Some(Value::Bool(is_brave)), Some(Value::Fixed(luck * 1024)));
    assert_eq!(stats, [expected(true, 2), expected(false, 3)]);
}
