use examples::assets::fonts::{TALL, TALL_CACHED};
use examples::assets::images::FRAME;
use megadrive::testing::{Machine, console};
use megadrive::ui::{Area, Panel};
use megadrive::video::{Plane, TextBuffer, TileCell, wrap};

#[test]
fn the_pen_handles_new_lines_stand_ins_and_the_planes_edge() {
    let (mut console, machine) = console();
    let mut pen = console.video.text(Plane::B, 60, 31).palette(2).priority(true);
    pen.print("Aé Ж").print("up\r\nnext");
    assert_eq!(pen.position(), (64, 32));
    assert_eq!(machine.text(Plane::B, 31), format!("{:60}A\u{FFFD} \u{FFFD}", "up"));
    assert_eq!(machine.text(Plane::B, 0), format!("{:60}next", ""));
    let cell = machine.cell(Plane::B, 60, 31);
    assert_eq!((cell.palette(), cell.priority()), (2, true));
}

#[test]
fn numbers_agree_with_format() {
    let mut random = fastrand::Rng::with_seed(9);
    let randoms = (0..2000).map(|_| random.i32(..) >> random.u8(..32));
    for number in [0, 9, 10, 65_535, 65_536, i32::MIN, i32::MAX].into_iter().chain(randoms) {
        let mut text = TextBuffer::<32>::new();
        text.number(number, 4).push(" ").number(number as u32, 0).push(" ").number(number as i8, 1);
        let width = 4 + usize::from(number < 0);
        assert_eq!(*text, format!("{number:0width$} {} {}", number as u32, number as i8));
    }
}

#[test]
fn a_full_buffer_keeps_whole_characters() {
    let mut text = TextBuffer::<4>::new();
    text.push("abcé").push("d");
    assert_eq!((&*text, text.is_cut_short()), ("abc", true));
}

#[test]
fn words_wrap() {
    for (text, expected) in [
        ("ab cd ef", &["ab cd", "ef"][..]),
        ("abcdefghijkl", &["abcde", "fghij", "kl"]),
        ("ééééé   ж", &["ééééé", "ж"]),
        ("abcde\r\n\r\n  x\n", &["abcde", "", "  x"]),
        ("abcde \nf", &["abcde", "f"]),
        ("", &[]),
    ] {
        assert_eq!(Vec::from_iter(wrap(text, 5)), expected, "{text:?}");
    }
}

#[track_caller]
fn assert_cached(machine: &Machine, plane: Plane, column: u16, row: u16, expected: &str) {
    for (column, character) in (column..).zip(expected.chars()) {
        let shown = [row, row + 1].map(|row| machine.tile(machine.cell(plane, column, row).tile()));
        assert_eq!(shown, TALL_CACHED.glyph_tiles(TALL_CACHED.glyph(character)), "{character} of {expected}");
    }
}

#[test]
fn a_glyph_cache_shows_the_stand_in_only_while_all_its_glyphs_are_on_screen() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut font = video.load_font(&TALL_CACHED).unwrap();
    assert_eq!(video.free_tiles(), 1440 - 16 * 2);
    video.text(Plane::A, 0, 0).font(&mut font).print("abcdefghijklmnopqa");
    assert_cached(&machine, Plane::A, 0, 0, "abcdefghijklmno??a");
    video.fill_cells(Plane::A, 0, 0, 4, 2, TileCell::BLANK);
    video.text(Plane::A, 0, 4).font(&mut font).print("pqЖr");
    assert_cached(&machine, Plane::A, 0, 4, "pqЖ?");
    assert_cached(&machine, Plane::A, 4, 0, "efghijklmno??a");
    font.forget_glyphs();
    video.text(Plane::A, 0, 8).font(&mut font).print("stuvwxyz");
    assert_cached(&machine, Plane::A, 0, 8, "stuvwxyz");
}

#[test]
fn a_glyph_cache_keeps_text_that_is_queued_or_under_a_panel() {
    let mut random = fastrand::Rng::with_seed(5);
    for (columns, rows) in [(64, 32), (32, 128), (128, 32)] {
        let (mut console, machine) = console();
        let video = &mut console.video;
        video.set_plane_size(columns, rows).unwrap();
        let mut font = video.load_font(&TALL_CACHED).unwrap();
        video.text(Plane::B, 30, 100).font(&mut font).print("XYZ");
        let panel = Panel::open(video, &FRAME, Area::new(Plane::B, 29, 99, 6, 4)).unwrap();
        // Two words of three letters, and the two that replace them, just fit beside that.
        for _ in 0..100 {
            let words = [(Plane::A, 126, 70), (Plane::Window, 7, 3)].map(|(plane, column, row)| {
                let word = String::from_iter((0..3).map(|_| random.lowercase()));
                let mut pen = video.text(plane, column, row).font(&mut font);
                if random.bool() {
                    pen = pen.queued();
                }
                pen.print(&word).result().unwrap();
                (plane, column, row, word)
            });
            video.commit();
            words.iter().for_each(|(plane, column, row, word)| assert_cached(&machine, *plane, *column, *row, word));
        }
        panel.close(video);
        assert_cached(&machine, Plane::B, 30, 100, "XYZ");
    }
}

#[test]
fn the_built_in_font_is_copied_in_two_colours() {
    let (mut console, machine) = console();
    let mut font = console.video.load_builtin_font(35, 41).unwrap();
    console.video.text(Plane::A, 0, 0).font(&mut font).print("a Z~é");
    let expected = console_tests::Art::text("a Z~é");
    for (x, y) in (0..40).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let cell = machine.cell(Plane::A, x as u16 / 8, 0);
        let shown = cell.palette() * 16 + machine.tile(cell.tile()).pixel(x as usize % 8, y as usize);
        assert_eq!(shown, if expected.get(x, y).is_some() { 35 } else { 41 });
    }
}

#[test]
fn a_font_of_the_games_own_writes_any_text_across_the_planes_edge() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut font = video.load_font(&TALL).unwrap();
    let end = video.text(Plane::A, 60, 3).font(&mut font).priority(true).print("Hi é~ €\tz\r\nok").position();
    assert_eq!(end, (62, 5));
    for (row, line) in [(3, "Hi é~ ??z"), (5, "ok")] {
        for (column, character) in (60..).zip(line.chars()) {
            let cells = [row, row + 1].map(|row| machine.cell(Plane::A, column, row));
            assert!(cells.iter().all(|cell| cell.priority() && cell.palette() == TALL.palette.line));
            assert_eq!(
                cells.map(|cell| machine.tile(cell.tile())),
                TALL.glyph_tiles(TALL.glyph(character)),
                "{character}"
            );
        }
    }
}

#[test]
fn the_log_is_read_back() {
    let (_console, machine) = console();
    megadrive::log!("{} + {} = {}", 1, 2, 1 + 2);
    assert_eq!(machine.log(), ["1 + 2 = 3"]);
}
