//! Text boxes, panels, dialogue and menus, read back pixel by pixel.

use console_tests::{Art, Lettering, NAVY, nine_slice};
use examples::assets::fonts::{HEADING, SHADOWED, STORY};
use examples::assets::images::{FRAME, NIGHT};
use examples::assets::languages;
use examples::assets::maps::WORLD;
use megadrive::Console;
use megadrive::input::{Buttons, Pad};
use megadrive::testing::{Machine, console, pal_console};
use megadrive::ui::{Align, Area, Cursor, Dialogue, DialogueEvent, Menu, MenuEvent, Panel, TextBox, text_width};
use megadrive::video::{Error, Plane, TextBuffer, TileCell, Upload};

const BOX: Area = Area::new(Plane::A, 3, 4, 14, 4);

/// Checks an area against a picture on a background.
#[track_caller]
fn assert_shows(machine: &Machine, area: Area, expected: &Art, background: Option<[u8; 3]>) {
    for (column, row) in (0..area.columns).flat_map(|column| (0..area.rows).map(move |row| (column, row))) {
        let cell = machine.cell(area.plane, area.column + column, area.row + row);
        let (tile, (flip_x, flip_y)) = (machine.tile(cell.tile()), cell.flip());
        for (x, y) in (0..64).map(|at| (at % 8, at / 8)) {
            let entry = tile.pixel(if flip_x { 7 - x } else { x }, if flip_y { 7 - y } else { y });
            let bits = machine.color(cell.palette() * 16 + entry).to_bits();
            let shown = (entry != 0).then(|| [1, 5, 9].map(|shift| (bits >> shift & 7) as u8));
            let (x, y) = (i32::from(column) * 8 + x as i32, i32::from(row) * 8 + y as i32);
            assert_eq!(shown, expected.get(x, y).or(background), "pixel {x}, {y}");
        }
    }
}

#[track_caller]
fn assert_lines(machine: &Machine, area: Area, lines: &[&str]) {
    assert_shows(machine, area, &Lettering::story().draw(lines, 16, |_| 0), Some(NAVY));
}

fn cells(machine: &Machine) -> Vec<TileCell> {
    (0..64 * 32).map(|at| machine.cell(Plane::A, at % 64, at / 64)).collect()
}

/// Ends a frame, and gives the next one's pad with these buttons held.
pub fn next_frame(console: &mut Console, machine: &Machine, buttons: Buttons) -> Pad {
    machine.hold(0, buttons);
    console.video.commit();
    console.input.pad(0)
}

fn random_words(random: &mut fastrand::Rng, letters: &str, colors: u8, count: usize) -> String {
    let letters = Vec::from_iter(letters.chars());
    let mut word = |_| {
        let color = if random.u8(..4) == 0 { format!("^{}", random.u8(..=colors)) } else { String::new() };
        color + &String::from_iter((0..random.usize(1..7)).map(|_| letters[random.usize(..letters.len())]))
    };
    Vec::from_iter((0..count).map(&mut word)).join(" ")
}

#[test]
fn random_text_is_wrapped_aligned_and_coloured_in_each_kind_of_font() {
    let ascii = String::from_iter(('!'..='~').filter(|&character| character != '^'));
    let fonts = [
        (&STORY, Lettering::story(), ascii.clone() + "éÉçœ’Ж", 2, Some(NAVY)),
        (&HEADING, Lettering::picture("examples/tall-font.png", 16, None, 1), ascii.clone(), 0, None),
        (&SHADOWED, Lettering::picture("adventure/font.png", 8, Some([1, 0, 2]), 0), ascii, 1, Some(NAVY)),
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for (font, lettering, letters, colors, background) in fonts {
        for round in 0..12 {
            let (mut console, machine) = console();
            // Some cross the plane's edges, and some need several vblanks.
            let area = Area::new(Plane::B, random.u16(..64), random.u16(..32), random.u16(8..=64), random.u16(2..12));
            let mut text_box = TextBox::new(&mut console.video, font, area).unwrap();
            let room = i32::from(area.columns) * 8;
            let (align, share) = [(Align::Left, 0), (Align::Center, 1), (Align::Right, 2)][round % 3];
            text_box.set_align(align);
            if round % 4 == 0 {
                console.video.blank();
            }
            text_box.show(&mut console.video, &random_words(&mut random, &letters, colors, 60));

            let text = random_words(&mut random, &letters, colors, round * 6 + 1);
            let rest = text_box.show(&mut console.video, &text);
            console.video.commit();
            let lines = lettering.wrap(&text, room);
            let (shown, left) = lines.split_at(lines.len().min(text_box.lines().into()));
            assert_eq!(rest, left.join(" "));
            assert_shows(&machine, area, &lettering.draw(shown, 16, |width| (room - width) * share / 2), background);
            assert_eq!(i32::from(text_width(font, &text)), lettering.width(&text));
        }
    }
}

#[test]
fn lines_break_at_markup_in_long_words_and_between_ideographs() {
    let (mut console, machine) = console();
    let area = Area { columns: 4, ..BOX };
    let mut text_box = TextBox::new(&mut console.video, &STORY, area).unwrap();
    // Each of these letters, and the stand-in, is 6 pixels wide, so five fit.
    for (text, lines, rest) in [
        ("a\r\nb\nd", &["a", "b"][..], "d"),
        ("\na", &["", "a"], ""),
        ("a^pb", &["a"], "b"),
        ("a\n^p\nb", &["a"], "b"),
        ("abdeg  \nh", &["abdeg", "h"], ""),
        ("abdeg ^ph", &["abdeg"], "h"),
        ("abdeghmnopq", &["abdeg", "hmnop"], "q"),
        ("a b\u{A0}deg", &["a", "b deg"], ""),
        ("a 一二三四五", &["a ???", "??"], ""),
        ("一二三四五。", &["????", "??"], ""),
        ("一二三abd", &["???", "abd"], ""),
        ("a^^b^", &["a^^b^^"], ""),
        ("", &[], ""),
    ] {
        assert_eq!(text_box.show(&mut console.video, text), rest, "{text:?}");
        console.video.commit();
        assert_lines(&machine, area, lines);
    }
    text_box.set_color(1);
    text_box.show(&mut console.video, "a\nb");
    assert_eq!(text_box.show_line(&mut console.video, 0, "^2d\ne"), "e");
    console.video.commit();
    assert_lines(&machine, area, &["^2d", "^1b"]);
    assert_eq!(text_width(&STORY, "a\nabd^pab"), 18);
}

#[test]
fn any_text_ends_and_stays_within_its_box() {
    let (mut console, machine) = console();
    let mut random = fastrand::Rng::with_seed(3);
    let pieces =
        ["^", "^1", "^p", "p", " ", "\n", "\r", "\t", "\0", "i", "W", "œ", "漢", "。", "🦊", "^0^0^0^0^0^0^0^0"];
    for columns in [1, 2, 5, 64] {
        let mut text_box = TextBox::new(&mut console.video, &HEADING, Area::new(Plane::A, 0, 0, columns, 2)).unwrap();
        let neighbour = console.video.allocate_tiles(1).unwrap();
        console.video.fill_tiles(&neighbour, 0..1, 9);
        for _ in 0..60 {
            let choice = [pieces[random.usize(..pieces.len())], pieces[random.usize(..pieces.len())], "i", " "];
            let text = String::from_iter((0..random.usize(..200)).map(|_| choice[random.usize(..4)]));
            let mut rest = &*text;
            while !rest.is_empty() {
                let shorter = text_box.show(&mut console.video, rest);
                assert!(shorter.len() < rest.len(), "{rest:?}");
                rest = shorter;
            }
        }
        console.video.commit();
        assert_eq!(machine.tile(neighbour.first()).0, [0x99; 32]);
    }
}

#[test]
fn panels_put_back_what_they_covered_even_cells_that_were_queued() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let night = video.load_image(&NIGHT).unwrap();
    video.draw_image(Plane::A, 40, 20, &night);
    let (before, free) = (cells(&machine), video.free_tiles());

    let area = Area::new(Plane::A, 50, 28, 45, 7);
    let outer = Panel::open(video, &FRAME, area).unwrap();
    video.commit();
    assert_shows(&machine, area, &nine_slice("examples/frame.png", 45, 7), None);
    let mut text = TextBox::new(video, &STORY, outer.inner()).unwrap();
    text.show(video, "Under the second panel");
    let inner = Panel::open(video, &FRAME, Area::new(Plane::A, 52, 29, 2, 2)).unwrap();
    video.commit();
    assert_shows(&machine, Area::new(Plane::A, 52, 29, 2, 2), &nine_slice("examples/frame.png", 2, 2), None);
    inner.close(video);
    assert_lines(&machine, outer.inner(), &["Under the second panel"]);

    text.show(video, "Too late");
    outer.close(video);
    drop(text);
    video.commit();
    assert!(cells(&machine) == before);
    assert_eq!(video.free_tiles(), free);
}

#[test]
fn a_maps_changes_stay_under_panels_until_they_close() {
    let (mut console, machine) = console();
    let (video, mut random) = (&mut console.video, fastrand::Rng::with_seed(3));
    let mut map = video.load_map(&WORLD).unwrap().editable::<300>();
    // The view and the first panel cross both edges of the plane.
    map.scroll_to(video, 400, 160);
    video.commit();
    let areas = [Area::new(Plane::A, 55, 26, 20, 9), Area::new(Plane::A, 6, 0, 10, 8)];
    let [lower, upper] = areas.map(|area| Panel::open(video, &FRAME, area).unwrap());
    let mut expected = cells(&machine);
    let mut changes = Vec::new();
    // One vblank cannot take so many.
    for _ in 0..300 {
        let (column, row, cell) = (random.u16(50..90), random.u16(20..48), TileCell::from_bits(random.u16(..)));
        map.set_cell(video, 0, column, row, cell).unwrap();
        changes.push((usize::from(row % 32 * 64 + column % 64), cell));
        let covers = |area: &Area| (column - area.column) % 64 < area.columns && (row + 32 - area.row) % 32 < area.rows;
        if !(column >= 55 && areas.iter().any(covers)) {
            expected[usize::from(row % 32 * 64 + column % 64)] = cell;
        }
    }
    map.scroll_to(video, 400, 160);
    video.commit();
    assert!(cells(&machine) == expected);

    upper.close(video);
    lower.close(video);
    let shown = cells(&machine);
    changes.iter().for_each(|&(at, cell)| expected[at] = cell);
    assert!(changes.iter().all(|&(at, _)| shown[at] == expected[at]));
}

#[test]
fn a_panel_that_a_maps_jump_has_wiped_out_leaves_no_old_cells() {
    let (mut console, machine) = console();
    let video = &mut console.video;
    let mut map = video.load_map(&WORLD).unwrap();
    map.scroll_to(video, 0, 0);
    video.commit();
    video.fill_cells(Plane::A, 0, 0, 40, 28, TileCell::from_bits(1));
    let panel = Panel::open(video, &FRAME, BOX).unwrap();
    map.scroll_to(video, 1024, 512);
    video.commit();
    panel.close(video);
    map.scroll_to(video, 1024, 512);
    video.commit();
    for (column, row) in (0..40 * 28).map(|at| (128 + at % 40, 64 + at / 40)) {
        assert_eq!(Some(machine.cell(Plane::A, column, row)), map.cell(0, column, row));
    }
}

#[test]
fn a_panel_waits_only_for_queued_cells_in_its_own_rows() {
    static COLUMN: [u16; 4] = [1; 4];
    let area = Area::new(Plane::A, 3, 30, 14, 4);
    // Each is the first row of four.
    for (row, waits) in [(2, false), (26, false), (1, true), (27, true)] {
        let (mut console, _) = console();
        let video = &mut console.video;
        video.commit();
        video.queue(Upload::words(0xC000 + row * 128, &COLUMN).step(128)).unwrap();
        video.queue_fill(Plane::B, 0, 30, 4, 4, TileCell::from_bits(1)).unwrap();
        let before = video.frames_shown();
        let _panel = Panel::open(video, &FRAME, area).unwrap();
        assert_eq!(video.frames_shown() != before, waits, "row {row}");
    }
}

#[test]
fn areas_and_images_that_cannot_work_are_refused() {
    let (mut console, _) = console();
    let video = &mut console.video;
    assert_eq!(Panel::open(video, &FRAME, Area { rows: 1, ..BOX }).err(), Some(Error::AreaTooSmall(2, 2)));
    assert_eq!(Panel::open(video, &NIGHT, BOX).err(), Some(Error::NotNineSlice(NIGHT.columns, NIGHT.rows)));
    assert_eq!(TextBox::new(video, &STORY, Area { rows: 1, ..BOX }).err(), Some(Error::AreaTooSmall(1, 2)));
    assert_eq!(Menu::new(video, &STORY, Area { columns: 2, ..BOX }).err(), Some(Error::AreaTooSmall(3, 2)));
    let whole = Area::new(Plane::A, 0, 0, u16::MAX, u16::MAX);
    assert!(matches!(TextBox::new(video, &STORY, whole), Err(Error::OutOfTiles { wanted: 2049, .. })));
}

/// Updates a dialogue for some frames, of which the first has a press, and gives its events other than typing.
fn run(
    console: &mut Console,
    machine: &Machine,
    dialogue: &mut Dialogue,
    press: Buttons,
    frames: usize,
) -> Vec<DialogueEvent> {
    let mut events = Vec::new();
    for frame in 0..frames {
        let pad = next_frame(console, machine, if frame == 0 { press } else { Buttons::NONE });
        events.extend(dialogue.update(&mut console.video, pad).filter(|&event| event != DialogueEvent::Typed));
    }
    next_frame(console, machine, Buttons::NONE);
    events
}

#[test]
fn a_dialogue_types_a_glyph_a_frame_and_turns_its_pages() {
    let (mut console, machine) = console();
    let mut dialogue = Dialogue::new(&mut console.video, &STORY, BOX).unwrap();
    let text = Area { columns: BOX.columns - 1, ..BOX };
    dialogue.say("Will ^1you\nstill\nbe é^0 here^pEnd");
    run(&mut console, &machine, &mut dialogue, Buttons::A, 1);
    for typed in ["W", "Wi", "Wil", "Will", "Will ", "Will ^1y", "Will ^1yo", "Will ^1you", "Will ^1you\ns"] {
        run(&mut console, &machine, &mut dialogue, Buttons::NONE, 1);
        assert_lines(&machine, BOX, &Vec::from_iter(typed.lines()));
    }
    assert_eq!(run(&mut console, &machine, &mut dialogue, Buttons::B, 3), [], "it only hurries");
    assert_lines(&machine, text, &["Will ^1you", "still"]);
    let corner = || machine.cell(Plane::A, BOX.column + text.columns, BOX.row + 3);
    let arrow = corner();
    run(&mut console, &machine, &mut dialogue, Buttons::NONE, 16);
    assert_ne!(corner(), arrow, "the arrow blinks");

    for page in ["^1be é^0 here", "End"] {
        assert_eq!(run(&mut console, &machine, &mut dialogue, Buttons::C, 40), [DialogueEvent::Turned]);
        assert_lines(&machine, text, &[page]);
    }
    assert_eq!(run(&mut console, &machine, &mut dialogue, Buttons::A, 3), [DialogueEvent::Finished]);
    assert!(!dialogue.is_open());
    assert_lines(&machine, BOX, &[]);
}

#[test]
fn a_dialogue_keeps_its_speed_at_50_hz() {
    for (is_pal, speed, typed) in [(false, 20, 10), (true, 20, 10), (true, 60, 30), (false, 90, 45)] {
        let (mut console, machine) = if is_pal { pal_console() } else { console() };
        let area = Area { columns: 40, ..BOX };
        let mut dialogue = Dialogue::new(&mut console.video, &STORY, area).unwrap();
        let text = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";
        dialogue.set_speed(speed);
        dialogue.say(text);
        run(&mut console, &machine, &mut dialogue, Buttons::NONE, 1 + if is_pal { 25 } else { 30 });
        assert_lines(&machine, area, &[&text[..typed]]);
    }
}

#[test]
fn choices_follow_a_speech_and_the_scrolled_plane_is_put_back() {
    let (mut console, machine) = console();
    let night = console.video.load_image(&NIGHT).unwrap();
    console.video.draw_image(Plane::A, 0, 0, &night);
    let before = cells(&machine);
    let mut dialogue = Dialogue::framed(&mut console.video, &STORY, &FRAME, Area::new(Plane::A, 1, 1, 20, 8)).unwrap();
    console.video.set_scroll(Plane::A, 81, -8);
    let (speech, choices) = (Area::new(Plane::A, 12, 1, 18, 2), Area::new(Plane::A, 14, 3, 16, 4));

    let mut offer = TextBuffer::<32>::new();
    dialogue.ask(&*offer.format("{1} for {0}? {2}", &[&"tea", &12]), languages::FRENCH.yes_no);
    run(&mut console, &machine, &mut dialogue, Buttons::NONE, 30);
    assert_lines(&machine, speech, &["12 for tea? {2}"]);
    assert_lines(&machine, choices, &["Oui", "Non"]);
    let presses = [Buttons::B, Buttons::DOWN, Buttons::A];
    let events = presses.map(|press| run(&mut console, &machine, &mut dialogue, press, 1)).concat();
    assert_eq!(events, [DialogueEvent::Moved, DialogueEvent::Chosen(1)]);

    // These need a page of their own, and scroll on it.
    dialogue.ask("Which?", &["a", "b", "d", "e"]);
    run(&mut console, &machine, &mut dialogue, Buttons::NONE, 30);
    assert_eq!(run(&mut console, &machine, &mut dialogue, Buttons::A, 5), [DialogueEvent::Turned]);
    run(&mut console, &machine, &mut dialogue, Buttons::UP, 1);
    assert_lines(&machine, choices, &["d", "e"]);
    assert_eq!(run(&mut console, &machine, &mut dialogue, Buttons::A, 3), [DialogueEvent::Chosen(3)]);
    assert!(!dialogue.is_open() && cells(&machine) == before);
}

#[test]
fn a_closed_menu_leaves_no_cell_on_its_freed_tiles() {
    let (mut console, machine) = console();
    let mut menu = Menu::new(&mut console.video, &STORY, BOX).unwrap();
    menu.update(&mut console.video, Pad::default(), &["One", "Two"]);
    console.video.commit();
    menu.close(&mut console.video);
    console.video.commit();
    for (right, down) in (0..BOX.columns).flat_map(|right| (0..BOX.rows).map(move |down| (right, down))) {
        assert_eq!(machine.cell(Plane::A, BOX.column + right, BOX.row + down), TileCell::BLANK);
    }
}

#[test]
fn a_menu_scrolls_with_its_cursor_and_follows_its_items() {
    let (mut console, machine) = console();
    let mut menu = Menu::new(&mut console.video, &STORY, BOX).unwrap();
    let labels = Area { column: BOX.column + 2, columns: BOX.columns - 2, ..BOX };
    let mut press = |menu: &mut Menu, buttons, items: &[&str], shown: &[&str], arrow: u16| {
        let pad = next_frame(&mut console, &machine, buttons);
        let event = menu.update(&mut console.video, pad, items);
        next_frame(&mut console, &machine, Buttons::NONE);
        assert_lines(&machine, labels, shown);
        let has_ink = |line: u16| {
            machine
                .tile(machine.cell(Plane::A, BOX.column, BOX.row + 2 * line).tile())
                .0
                .iter()
                .any(|&pair| pair % 17 != 0)
        };
        assert_eq!([has_ink(0), has_ink(1)], [arrow == 0, arrow == 1]);
        event
    };
    let items = ["^1One", "Two", "Three"];
    assert_eq!(press(&mut menu, Buttons::START, &items, &["^1One", "^0Two"], 0), None, "that press opened it");
    assert_eq!(press(&mut menu, Buttons::DOWN, &items, &["^1One", "^0Two"], 1), Some(MenuEvent::Moved(1)));
    assert_eq!(press(&mut menu, Buttons::DOWN, &items, &["Two", "Three"], 1), Some(MenuEvent::Moved(2)));
    assert_eq!(press(&mut menu, Buttons::LEFT, &items, &["Two", "Three"], 1), Some(MenuEvent::Adjusted(2, -1)));
    menu.redraw();
    assert_eq!(press(&mut menu, Buttons::NONE, &["1", "2", "3"], &["2", "3"], 1), None);
    assert_eq!(press(&mut menu, Buttons::NONE, &["Last"], &["Last"], 0), None);
    assert_eq!(press(&mut menu, Buttons::C, &["Last"], &["Last"], 0), Some(MenuEvent::Chosen(0)));
    assert_eq!(press(&mut menu, Buttons::NONE, &[], &[], 2), None);
    assert_eq!(press(&mut menu, Buttons::A, &[], &[], 2), None);
    assert_eq!(press(&mut menu, Buttons::B, &[], &[], 2), Some(MenuEvent::Cancelled));
}

#[test]
fn a_held_direction_repeats_up_to_the_edge_and_a_fresh_press_goes_round() {
    let (mut console, machine) = console();
    let mut hold = |cursor: &mut Cursor, buttons, frames| {
        next_frame(&mut console, &machine, Buttons::NONE);
        Vec::from_iter((0..frames).filter(|_| cursor.update(next_frame(&mut console, &machine, buttons)).is_some()))
    };
    let mut column = Cursor::new(5);
    assert_eq!(hold(&mut column, Buttons::DOWN, 60), [0, 20, 25, 30]);
    assert_eq!((hold(&mut column, Buttons::DOWN, 1), column.index()), (vec![0], 0));

    let mut grid = Cursor::grid(8, 3);
    let (up, down, left, right) = (Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT);
    for (buttons, index) in [(left, 2), (up, 7), (right, 6), (left, 7), (down, 1), (down, 4)] {
        hold(&mut grid, buttons, 1);
        assert_eq!(grid.index(), index);
    }
}

#[test]
fn languages_are_in_the_manifests_order_and_give_lines_by_key() {
    assert_eq!(Vec::from_iter(languages::ALL.iter().map(|language| language.name)), ["English", "Français"]);
    assert_eq!(languages::FRENCH.get("keeper.welcome"), Some("Dormez bien."));
    assert_eq!(languages::FRENCH.get("keeper"), None);
}
