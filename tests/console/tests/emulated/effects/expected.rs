//! What each effect of the `effects` ROM must look like, worked out line by line from the manual's rules.

pub const NAMES: [&str; 13] = [
    "table across",
    "bands",
    "table down",
    "tables of colours",
    "both tables",
    "changes",
    "water",
    "window on two edges",
    "handler on every line",
    "slow handler",
    "changes beside rows",
    "all at once",
    "handler beside tables",
];

type Levels = [u8; 3];

/// What the VDP has while it draws a line.
struct Line {
    x: i32,
    y: i32,
    colors: [Levels; 10],
    backdrop: usize,
    /// The window's left edge.
    window: i32,
    is_shadowed: bool,
}

fn wave(index: i32) -> i32 {
    index * 3 % 7 - 3
}

fn rainbow(index: i32) -> Levels {
    [index % 8, index / 8 % 8, 7 - index % 3].map(|level| level as u8)
}

fn line(effect: usize, pose: i32, y: i32, width: i32) -> Line {
    let colors = std::array::from_fn(|index| [index as u8 % 8, 7 - index as u8 / 2, 2]);
    let mut line = Line { x: pose * 5, y: 0, colors, backdrop: 0, window: width, is_shadowed: false };
    // The place in a table, whose last value holds below it.
    let place = |first: i32, count: i32| (y >= first).then(|| pose + (y - first).min(count - 1));
    let mut tint = |index: usize, color: Option<Levels>| line.colors[index] = color.unwrap_or(line.colors[index]);
    let mut water = |top: i32, first: usize, count: usize| {
        for (index, number) in (first..10).zip(0..count as i32) {
            tint(index, (y >= top + pose + number / 3).then(|| rainbow(number)));
        }
    };
    match effect {
        6 => water(100, 0, 32),
        11 => {
            water(140, 1, 8);
            tint(0, place(20, 60).map(rainbow));
            tint(2, (50..140 + pose).contains(&y).then_some([7; 3]));
        }
        12 => {
            water(140, 1, 8);
            tint(0, place(20, 60).map(rainbow));
        }
        3 => {
            tint(0, place(0, 90).map(rainbow));
            tint(3, place(120, 104).map(rainbow));
        }
        4 => tint(0, place(20, 150).map(rainbow)),
        5 | 10 => {
            tint(5, Some(rainbow(40)));
            // The fourth colour of a line has to wait for the next.
            (0..4).for_each(|index| tint(index as usize, (y >= 80 + index / 3).then(|| rainbow(index + 1))));
            tint(1, (y == 223).then_some([7; 3]));
        }
        9 => (0..10).for_each(|index| tint(index as usize, Some(rainbow(index)))),
        _ => {}
    }
    line.x = match (effect, y) {
        (0 | 11, 60..160) => wave(pose + y - 60),
        (1, ..30) => pose,
        (1, ..131) => -9,
        (1, _) => 20 + pose,
        (5 | 10, 40..81) => 11 + pose,
        (5 | 10, 81..) => -7,
        (9, ..112) => 1,
        (9, _) => -13,
        (12, _) => y / 56 * 7 + pose,
        _ => line.x,
    };
    line.y = match (effect, y) {
        (2, _) => wave(pose + y),
        (4, _) => place(100, 110).map_or(0, wave),
        (5 | 10, 1..41) => 2,
        (5 | 10, 41..) => -3,
        (8, _) => wave(y) + pose,
        (11 | 12, _) => place(130, 60).map_or(0, wave),
        _ => 0,
    };
    match effect {
        5 | 10 => {
            line.backdrop = if y >= 120 + pose { 6 } else { 0 };
            line.is_shadowed = (150..170).contains(&y);
            line.window = if y >= 200 { width - 32 } else { width };
        }
        7 | 11 | 12 if !(16..200).contains(&y) => line.window = 0,
        _ => {}
    }
    line
}

/// A line's intensities, each from 0 to 14.
pub fn intensities(effect: usize, pose: i32, is_faded: bool, y: i32, width: i32) -> Vec<[u8; 3]> {
    let line = line(effect, pose, y, width);
    let shown: [Levels; 10] = std::array::from_fn(|index| {
        let levels = match index {
            _ if !is_faded => line.colors[index],
            3 | 4 => [7; 3],
            _ => line.colors[index].map(|level| level.div_ceil(2)),
        };
        levels.map(|level| if line.is_shadowed { level } else { level * 2 })
    });
    let entry = |x: i32| match (x + line.x).rem_euclid(32) {
        _ if x >= line.window => 9,
        24.. => line.backdrop,
        across => 1 + (across + 3 * (y + line.y)).rem_euclid(8) as usize,
    };
    (0..width).map(|x| shown[entry(x)]).collect()
}
