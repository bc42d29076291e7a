//! Cells, images and text, at once and queued, against a plain array.

use examples::assets::fonts::TALL;
use examples::assets::images::NIGHT;
use examples::assets::maps::WORLD;
use megadrive::formats::Tile;
use megadrive::testing::{Machine, console};
use megadrive::video::{Error, Plane, TileCell, Upload};

type Cells = Vec<Vec<TileCell>>;

fn cells(machine: &Machine, plane: Plane, (columns, rows): (u16, u16)) -> Cells {
    (0..rows).map(|row| (0..columns).map(|column| machine.cell(plane, column, row)).collect()).collect()
}

fn put(cells: &mut Cells, column: u16, row: u16, cell: TileCell) {
    let (columns, rows) = (cells[0].len(), cells.len());
    cells[usize::from(row) % rows][usize::from(column) % columns] = cell;
}

#[test]
fn rectangles_of_any_size_and_place_reach_the_plane_when_they_should() {
    for size in [(64, 32), (32, 32), (64, 64), (128, 32)] {
        let (mut console, machine) = console();
        let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(11));
        video.set_plane_size(size.0, size.1).unwrap();
        let image = video.load_image(&NIGHT).unwrap();
        let mut expected = vec![vec![TileCell::BLANK; size.0.into()]; size.1.into()];
        for turn in 0..140 {
            let (column, row, is_queued) = (random.u16(..200), random.u16(..100), random.bool());
            let (before, cell) = (expected.clone(), TileCell::from_bits(random.u16(..)));
            // Narrow images are drawn in a way of their own.
            let (columns, rows) = (random.u16(..=if turn < 80 { size.0.min(45) } else { 5 }), random.u16(..=28));
            if turn % 2 == 0 {
                (0..columns * rows).for_each(|at| put(&mut expected, column + at % columns, row + at / columns, cell));
                if is_queued {
                    video.queue_fill(Plane::B, column, row, columns, rows, cell).unwrap();
                } else {
                    video.fill_cells(Plane::B, column, row, columns, rows, cell);
                }
            } else {
                // It is flipped before the part is taken, and after.
                let (left, top, [a, b, c, d]) =
                    (random.u16(..12), random.u16(..12), [(); 4].map(|()| turn % 3 != 0 && random.bool()));
                let part = image.flipped(a, b).part(left, top, columns, rows).flipped(c, d);
                let (columns, rows) = (columns.min(NIGHT.columns - left), rows.min(NIGHT.rows - top));
                assert_eq!(part.size(), (columns, rows));
                let mirror = |is_flipped, at, len| if is_flipped { len - 1 - at } else { at };
                for (x, y) in (0..columns * rows).map(|at| (at % columns, at / columns)) {
                    let from_x = mirror(a, left + mirror(c, x, columns), NIGHT.columns);
                    let from_y = mirror(b, top + mirror(d, y, rows), NIGHT.rows);
                    let word = NIGHT.cells[usize::from(from_y * NIGHT.columns + from_x)] + image.tiles().first();
                    let (cell, (flip_x, flip_y)) = (TileCell::from_bits(word), TileCell::from_bits(word).flip());
                    let cell = cell.with_flip(flip_x ^ a ^ c, flip_y ^ b ^ d);
                    assert_eq!(part.cell(x, y), Some(cell));
                    put(&mut expected, column + x, row + y, cell);
                }
                if is_queued {
                    video.queue_image(Plane::B, column, row, &part).unwrap();
                } else {
                    video.draw_image(Plane::B, column, row, &part);
                }
            }
            // The planes have their new size from the first commit.
            assert!(turn == 0 || cells(&machine, Plane::B, size) == *if is_queued { &before } else { &expected });
            video.commit();
            video.set_cell(Plane::B, row, column, cell);
            put(&mut expected, row, column, cell);
            assert!(cells(&machine, Plane::B, size) == expected, "turn {turn} on {size:?}");
        }
    }
}

#[test]
fn queued_text_is_the_same_text_a_commit_later() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut font = video.load_font(&TALL).unwrap();
    let text = "A line that is longer than 32 cells, déjà vu\n\nand another";
    video.text(Plane::A, 50, 30).priority(true).print(text).number(-7, 3);
    video.text(Plane::A, 40, 9).font(&mut font).print(text).number(70_000, 0);
    video.text(Plane::B, 50, 30).priority(true).queued().print(text).number(-7, 3).result().unwrap();
    video.text(Plane::B, 40, 9).queued().font(&mut font).print(text).number(70_000, 0).result().unwrap();
    assert!(cells(&machine, Plane::B, (64, 32)).concat().iter().all(|&cell| cell == TileCell::BLANK));
    video.commit();
    assert!(cells(&machine, Plane::B, (64, 32)) == cells(&machine, Plane::A, (64, 32)));
}

#[test]
fn numbers_are_written_as_the_host_formats_them() {
    let (mut console, machine) = console();
    let mut random = fastrand::Rng::with_seed(2);
    let edges = (0..10).flat_map(|power| [10u32.pow(power) - 1, 10u32.pow(power)]);
    for number in edges
        .chain([65_535, 65_536, u32::MAX])
        .chain((0..200).map(|shift| fastrand::Rng::with_seed(shift).u32(..) >> (shift % 32)))
    {
        let (digits, column) = (random.u8(..14), random.choice([0, 59]).unwrap());
        console.video.fill_cells(Plane::A, 0, 1, 64, 1, TileCell::BLANK);
        console.video.text(Plane::A, column, 1).number(number, digits).print("!");
        let shown = (0..16).map(|x| char::from(machine.cell(Plane::A, (column + x) % 64, 1).tile() as u8 + b' '));
        assert_eq!(String::from_iter(shown).trim_end(), format!("{number:0width$}!", width = digits.into()));
    }
}

#[test]
fn a_full_vblank_refuses_queued_cells_and_tiles_whole() {
    static FILLER: [u16; 100] = [7; 100];
    let (mut console, machine) = console();
    let video = &mut console.video;
    let (block, tiles) = (video.allocate_tiles(20).unwrap(), [Tile::from_rows([0x1234_5678; 8]); 20]);
    while video.queue(Upload::words(0x9000, &FILLER)).is_ok() {}
    assert_eq!(video.queue_fill(Plane::A, 0, 0, 40, 8, block.cell(0)), Err(Error::VblankFull));
    assert_eq!(video.queue_tiles(&block, 0, &tiles), Err(Error::VblankFull));
    assert_eq!(video.text(Plane::A, 0, 9).queued().print(&"FULL ".repeat(60)).result(), Err(Error::VblankFull));
    (0..4).for_each(|_| video.commit());
    assert_eq!((machine.cell(Plane::A, 0, 0), machine.tile(block.first()) == tiles[0]), (TileCell::BLANK, false));

    video.queue_tiles(&block, 0, &tiles).unwrap();
    video.queue_cells(Plane::A, 63, 0, &[block.cell(1), block.cell(2)]).unwrap();
    assert_ne!(machine.tile(block.first()), tiles[0]);
    video.commit();
    assert_eq!((machine.cell(Plane::A, 0, 0), machine.tile(block.first() + 19)), (block.cell(2), tiles[0]));
}

#[test]
fn a_map_puts_back_only_the_rectangle_asked_for() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(6));
    let (mut world, cover) = (video.load_map(&WORLD).unwrap().editable::<1>(), TileCell::from_bits(0xFFFF));
    for _ in 0..30 {
        let (left, top) = (random.u16(..=WORLD.width - 328) / 8, random.u16(..=WORLD.height - 232) / 8);
        video.clear_plane(Plane::A);
        world.scroll_to(video, left * 8 + 1, top * 8 + 1);
        video.commit();
        video.fill_cells(Plane::A, 0, 0, 64, 32, cover);
        let (column, row, columns, rows) = (random.u16(..128), random.u16(..64), random.u16(..50), random.u16(..20));
        world.redraw(video, 0, column, row, columns, rows);
        world.scroll_to(video, left * 8 + 1, top * 8 + 1);
        video.commit();
        for (x, y) in (0..41 * 29).map(|at| (left + at % 41, top + at / 41)) {
            let is_put_back = x.wrapping_sub(column) % 64 < columns && y.wrapping_sub(row) % 32 < rows;
            assert_eq!(
                Some(machine.cell(Plane::A, x % 64, y % 32)),
                if is_put_back { world.cell(0, x, y) } else { Some(cover) }
            );
        }
    }
}

#[test]
fn a_map_shows_its_cells_at_every_speed_and_edge() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(9));
    let (mut world, (mut x, mut y)) = (video.load_map(&WORLD).unwrap(), (0, 0));
    let (last_x, last_y) = (i32::from(WORLD.width) - 320, i32::from(WORLD.height) - 224);
    for _ in 0..60 {
        let [dx, dy] = [(); 2].map(|()| random.choice([0, 0, 3, 8, 16, -5, -16, 21]).unwrap());
        for _ in 0..8 {
            (x, y) = ((x + dx).clamp(0, last_x), (y + dy).clamp(0, last_y));
            assert!(world.scroll_to(video, x, y));
            video.commit();
            for (column, row) in (x / 8..=(x + 319) / 8)
                .flat_map(|column| (y / 8..=(y + 223) / 8).map(move |row| (column as u16, row as u16)))
            {
                assert_eq!(Some(machine.cell(Plane::A, column % 64, row % 32)), world.cell(0, column, row));
            }
        }
    }
}

#[test]
fn a_new_view_may_take_a_plane_from_an_old_one() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut level = video.load_map(&WORLD).unwrap();
    for x in [0, 200, 400] {
        level.scroll_to(video, 64, 0);
        video.commit();
        level.scroll_to(video, 300, 0);
        level = video.load_map(&WORLD).unwrap();
        level.scroll_to(video, x, 0);
        video.commit();
        assert_eq!(machine.plane_position(Plane::A, 0, 0), (x as u16, 0));
    }
}

#[test]
#[should_panic = "two map views scroll on one plane"]
fn two_views_that_keep_scrolling_on_one_plane_are_refused() {
    let (mut console, _) = console();
    let video = &mut console.video;
    let [mut back, mut front] = [(); 2].map(|()| video.load_map(&WORLD).unwrap());
    for x in 0..12 {
        back.scroll_to(video, x, 0);
        front.scroll_to(video, x * 2, 0);
        video.commit();
    }
}
