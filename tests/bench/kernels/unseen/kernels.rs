//! Kept aside: the optimiser is not tuned on these. `kernels.c` holds the same work in C, with the same results.
//!
//! Each has calls that stay calls, structs behind references, and sizes that are known only at run time.

/// A benchmark: its name, and a function from a seed to a checksum.
pub type Kernel = (&'static str, fn(u16) -> u32);

pub const KERNELS: &[Kernel] = &[
    ("climbers", climbers),
    ("couriers", couriers),
    ("threat", threat),
    ("crafting", crafting),
    ("signals", signals),
    ("overdraw", overdraw),
    ("routes", routes),
    ("odometer", odometer),
    ("vines", vines),
    ("drift", drift),
    ("tints", tints),
    ("expand", expand),
    ("voices", voices),
    ("settle", settle),
];

struct Random(u16);

impl Random {
    fn next(&mut self, mask: u16) -> u16 {
        self.0 = self.0.wrapping_mul(5).wrapping_add(0x6F31);
        self.0 >> 7 & mask
    }

    fn size(&mut self, least: u16, mask: u16) -> usize {
        usize::from(least + self.next(mask))
    }
}

fn mix(sum: u16, value: u16) -> u16 {
    sum.rotate_left(1).wrapping_add(value)
}

struct Grid<'a> {
    cells: &'a [u8],
    width: u16,
    height: u16,
}

impl Grid<'_> {
    /// Outside it, all is rock.
    fn at(&self, x: i16, y: i16) -> u8 {
        let (column, row) = (x as u16 >> 3, y as u16 >> 3);
        if column < self.width && row < self.height { self.cells[usize::from(row * self.width + column)] } else { 0 }
    }
}

#[derive(Clone, Copy)]
enum Gait {
    Walking,
    Climbing,
    Falling,
}

struct Climber {
    x: i16,
    y: i16,
    speed: i16,
    gait: Gait,
}

#[inline(never)]
fn climb(climber: &mut Climber, grid: &Grid) {
    match climber.gait {
        Gait::Walking => match grid.at(climber.x + climber.speed, climber.y) {
            0 => climber.speed = -climber.speed,
            1 => (climber.x, climber.gait) = (climber.x + climber.speed, Gait::Climbing),
            _ => climber.x += climber.speed,
        },
        Gait::Climbing if grid.at(climber.x, climber.y - 2) > 0 => climber.y -= 2,
        Gait::Climbing => climber.gait = Gait::Falling,
        Gait::Falling if grid.at(climber.x, climber.y + 3) > 1 => climber.y += 3,
        Gait::Falling => climber.gait = Gait::Walking,
    }
}

fn climbers(seed: u16) -> u32 {
    let mut random = Random(seed);
    let (width, count) = (9 + random.next(3), random.size(8, 3));
    let cells: [u8; 96] = core::array::from_fn(|_| random.next(7) as u8);
    let grid = Grid { cells: &cells, width, height: 8 };
    let mut all: [Climber; 12] = core::array::from_fn(|_| Climber {
        x: random.next(63) as i16,
        y: random.next(63) as i16,
        speed: 2,
        gait: Gait::Falling,
    });
    for _ in 0..40 {
        all[..count].iter_mut().for_each(|climber| climb(climber, &grid));
    }
    all.iter().fold(0, |sum, climber| mix(sum, (climber.x ^ climber.y) as u16)).into()
}

#[derive(Clone, Copy)]
struct Point {
    x: i16,
    y: i16,
}

struct Courier {
    at: Point,
    stop: u16,
    speed: i16,
}

fn approach(from: i16, to: i16, speed: i16) -> i16 {
    from + (to - from).clamp(-speed, speed)
}

/// Gives how many have reached a stop.
#[inline(never)]
fn deliver(all: &mut [Courier], stops: &[Point]) -> u16 {
    let mut arrived = 0;
    for courier in all {
        let goal = stops[usize::from(courier.stop)];
        courier.at.x = approach(courier.at.x, goal.x, courier.speed);
        courier.at.y = approach(courier.at.y, goal.y, courier.speed);
        if courier.at.x == goal.x && courier.at.y == goal.y {
            courier.stop = if usize::from(courier.stop) + 1 == stops.len() { 0 } else { courier.stop + 1 };
            arrived += 1;
        }
    }
    arrived
}

fn couriers(seed: u16) -> u32 {
    let mut random = Random(seed);
    let (count, length) = (random.size(9, 3), random.size(5, 3));
    let stops: [Point; 8] = core::array::from_fn(|_| Point { x: random.next(63) as i16, y: random.next(63) as i16 });
    let mut all: [Courier; 12] =
        core::array::from_fn(|_| Courier { at: stops[0], stop: random.next(3), speed: 2 + random.next(3) as i16 });
    (0..40).fold(0, |sum, _| mix(sum, deliver(&mut all[..count], &stops[..length]))).into()
}

/// Each inner cell becomes the greatest of itself and three quarters of its strongest neighbour.
#[inline(never)]
fn spread(from: &[u8], to: &mut [u8], width: usize, height: usize) {
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let at = y * width + x;
            let near = from[at - 1].max(from[at + 1]).max(from[at - width]).max(from[at + width]);
            to[at] = from[at].max(near - near / 4);
        }
    }
}

fn threat(seed: u16) -> u32 {
    let mut random = Random(seed);
    let (width, height) = (random.size(13, 3), random.size(9, 3));
    let mut first: [u8; 192] = core::array::from_fn(|_| random.next(255) as u8);
    let mut second = first;
    for _ in 0..3 {
        spread(&first, &mut second, width, height);
        spread(&second, &mut first, width, height);
    }
    first.iter().fold(0, |sum, &cell| mix(sum, cell.into())).into()
}

struct Need {
    item: u8,
    amount: u8,
}

struct Recipe {
    needs: [Need; 4],
    count: u8,
    makes: u8,
}

#[inline(never)]
fn craft(recipe: &Recipe, stock: &mut [u8; 16]) -> bool {
    let needs = &recipe.needs[..recipe.count.into()];
    if needs.iter().any(|need| stock[usize::from(need.item)] < need.amount) {
        return false;
    }
    for need in needs {
        stock[usize::from(need.item)] = stock[usize::from(need.item)].saturating_sub(need.amount);
    }
    stock[usize::from(recipe.makes)] = stock[usize::from(recipe.makes)].saturating_add(5);
    true
}

fn crafting(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let count = random.size(9, 3);
    let book: [Recipe; 12] = core::array::from_fn(|_| Recipe {
        needs: core::array::from_fn(|_| Need { item: random.next(15) as u8, amount: 1 + random.next(3) as u8 }),
        count: 1 + random.next(3) as u8,
        makes: random.next(15) as u8,
    });
    let mut stock = [20; 16];
    for _ in 0..25 {
        stock[usize::from(random.next(15))] |= 8;
        for recipe in &book[..count] {
            sum = mix(sum, craft(recipe, &mut stock).into());
        }
    }
    sum.into()
}

#[derive(Clone, Copy)]
enum Signal {
    Hurt { who: u8, amount: i16 },
    Heal { who: u8 },
    Score(u16),
    Quake,
}

struct Switchboard {
    ring: [Signal; 16],
    read: u8,
    written: u8,
}

impl Switchboard {
    #[inline(never)]
    fn post(&mut self, signal: Signal) {
        if self.written.wrapping_sub(self.read) < 16 {
            self.ring[usize::from(self.written % 16)] = signal;
            self.written = self.written.wrapping_add(1);
        }
    }

    fn take(&mut self) -> Option<Signal> {
        (self.read != self.written).then(|| {
            self.read = self.read.wrapping_add(1);
            self.ring[usize::from(self.read.wrapping_sub(1) % 16)]
        })
    }

    #[inline(never)]
    fn drain(&mut self, healths: &mut [i16]) -> u16 {
        let mut score = 0;
        while let Some(signal) = self.take() {
            match signal {
                Signal::Hurt { who, amount } => {
                    healths[usize::from(who)] -= amount;
                    if healths[usize::from(who)] <= 0 {
                        self.post(Signal::Heal { who });
                        self.post(Signal::Score(100));
                    }
                }
                Signal::Heal { who } => healths[usize::from(who)] = 30,
                Signal::Score(points) => score += points,
                Signal::Quake => healths.iter_mut().for_each(|health| *health -= 1),
            }
        }
        score
    }
}

fn signals(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let (count, mut healths) = (random.size(8, 3), [30; 12]);
    let mut board = Switchboard { ring: [Signal::Quake; 16], read: 0, written: 0 };
    for _ in 0..35 {
        for _ in 0..4 {
            let who = random.next(7) as u8;
            board.post(Signal::Hurt { who, amount: random.next(15) as i16 });
        }
        board.post(Signal::Quake);
        sum = mix(sum, board.drain(&mut healths[..count]));
    }
    sum.into()
}

struct Sprite {
    y: i16,
    height: u8,
    cells: u8,
}

/// How many lines have more cells of sprites than the limit.
#[inline(never)]
fn crowded(sprites: &[Sprite], lines: &mut [u8], limit: u8) -> u16 {
    lines.fill(0);
    for sprite in sprites {
        let top = sprite.y.max(0) as usize;
        let bottom = ((sprite.y + i16::from(sprite.height)).max(0) as usize).min(lines.len());
        for line in top..bottom {
            lines[line] += sprite.cells;
        }
    }
    lines.iter().filter(|&&cells| cells > limit).count() as u16
}

fn overdraw(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let (count, height, mut lines) = (random.size(16, 7), random.size(104, 7), [0; 112]);
    let mut sprites: [Sprite; 24] = core::array::from_fn(|_| Sprite {
        y: random.next(127) as i16 - 16,
        height: 8 + random.next(24) as u8,
        cells: 1 + random.next(3) as u8,
    });
    for _ in 0..8 {
        sprites.iter_mut().for_each(|sprite| sprite.y += 1);
        sum = mix(sum, crowded(&sprites[..count], &mut lines[..height], 10));
    }
    sum.into()
}

struct Town {
    roads: [(u8, u8); 3],
    distance: u16,
    is_done: bool,
}

/// Dijkstra's search, which gives the distance to the last town that it reaches.
#[inline(never)]
fn farthest(towns: &mut [Town], start: usize) -> u16 {
    for town in towns.iter_mut() {
        (town.distance, town.is_done) = (u16::MAX, false);
    }
    towns[start].distance = 0;
    let mut last = 0;
    loop {
        let (mut nearest, mut least) = (None, u16::MAX);
        for (index, town) in towns.iter().enumerate() {
            if !town.is_done && town.distance < least {
                (nearest, least) = (Some(index), town.distance);
            }
        }
        let Some(index) = nearest else { return last };
        (towns[index].is_done, last) = (true, least);
        for (to, length) in towns[index].roads {
            let town = &mut towns[usize::from(to)];
            town.distance = town.distance.min(least + u16::from(length));
        }
    }
}

fn routes(seed: u16) -> u32 {
    let mut random = Random(seed);
    let count = random.size(16, 3);
    let mut towns: [Town; 20] = core::array::from_fn(|_| Town {
        roads: core::array::from_fn(|_| (random.next(15) as u8, 1 + random.next(31) as u8)),
        distance: 0,
        is_done: false,
    });
    (0..6).fold(0, |sum, start| mix(sum, farthest(&mut towns[..count], start))).into()
}

/// Adds to decimal digits, of which the last is the lowest.
#[inline(never)]
fn add_digits(total: &mut [u8], amount: &[u8]) {
    let mut carry = 0;
    for (digit, more) in total.iter_mut().rev().zip(amount.iter().rev()) {
        let sum = *digit + more + carry;
        (*digit, carry) = if sum > 9 { (sum - 10, 1) } else { (sum, 0) };
    }
}

/// Leading zeros are blank.
#[inline(never)]
fn show_digits(digits: &[u8], cells: &mut [u16], zero: u16) {
    let mut has_begun = false;
    for (cell, &digit) in cells.iter_mut().zip(digits) {
        has_begun |= digit != 0;
        *cell = if has_begun { zero + u16::from(digit) } else { 0 };
    }
}

fn odometer(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let (count, zero) = (random.size(7, 3), 0x8000 + random.next(255));
    let (mut total, mut amount, mut cells) = ([0; 10], [0; 10], [0; 10]);
    for _ in 0..80 {
        amount[count - 1 - usize::from(random.next(3))] = random.next(7) as u8;
        add_digits(&mut total[..count], &amount[..count]);
        show_digits(&total[..count], &mut cells, zero);
        sum = mix(sum, cells[4] ^ cells[6]);
    }
    sum.into()
}

const NONE: u8 = 255;

#[derive(Clone, Copy)]
struct Leaf {
    next: u8,
    age: u8,
    size: u16,
}

struct Vine {
    leaves: [Leaf; 24],
    first: u8,
    free: u8,
}

impl Vine {
    #[inline(never)]
    fn sprout(&mut self, age: u8) {
        if self.free != NONE {
            let index = self.free;
            self.free = self.leaves[usize::from(index)].next;
            self.leaves[usize::from(index)] = Leaf { next: self.first, age, size: 1 };
            self.first = index;
        }
    }

    /// Gives the sizes of the leaves that fall.
    #[inline(never)]
    fn grow(&mut self, light: u16) -> u16 {
        let (mut before, mut index, mut fallen) = (NONE, self.first, 0);
        while index != NONE {
            let leaf = &mut self.leaves[usize::from(index)];
            let next = leaf.next;
            (leaf.age, leaf.size) = (leaf.age + 1, leaf.size + light);
            if leaf.age < 24 {
                before = index;
            } else {
                fallen += leaf.size;
                (leaf.next, self.free) = (self.free, index);
                if before == NONE { self.first = next } else { self.leaves[usize::from(before)].next = next }
            }
            index = next;
        }
        fallen
    }
}

fn vines(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let leaves = core::array::from_fn(|index| Leaf { next: (index as u8).wrapping_sub(1), age: 0, size: 0 });
    let mut vine = Vine { leaves, first: NONE, free: 23 };
    for _ in 0..60 {
        vine.sprout(random.next(15) as u8);
        sum = mix(sum, vine.grow(random.next(7)));
    }
    sum.into()
}

/// Its numbers are 16.16.
struct Raft {
    x: i32,
    y: i32,
    across: i32,
    down: i32,
}

struct Current {
    left: i16,
    right: i16,
    push: i32,
}

#[inline(never)]
fn float(raft: &mut Raft, currents: &[Current], floor: i16) {
    let x = (raft.x >> 16) as i16;
    if let Some(current) = currents.iter().find(|current| (current.left..current.right).contains(&x)) {
        raft.across += current.push;
    }
    raft.across -= raft.across >> 4;
    raft.down += 0x3000;
    raft.x += raft.across;
    raft.y += raft.down;
    if (raft.y >> 16) as i16 >= floor {
        (raft.y, raft.down) = (i32::from(floor) << 16, -(raft.down >> 1));
    }
}

fn drift(seed: u16) -> u32 {
    let mut random = Random(seed);
    let (count, zones, floor) = (random.size(7, 3), random.size(3, 3), 40 + random.next(15) as i16);
    let currents: [Current; 6] = core::array::from_fn(|_| {
        let left = random.next(255) as i16;
        Current { left, right: left + 48, push: (i32::from(random.next(255)) - 128) << 7 }
    });
    let mut rafts: [Raft; 10] =
        core::array::from_fn(|_| Raft { x: i32::from(random.next(255)) << 16, y: 0, across: 0, down: 0 });
    for _ in 0..30 {
        rafts[..count].iter_mut().for_each(|raft| float(raft, &currents[..zones], floor));
    }
    rafts.iter().fold(0u32, |sum, raft| sum.wrapping_add((raft.x ^ raft.y) as u32))
}

struct Tint {
    color: u16,
    /// In eighths.
    strength: i16,
}

#[inline(never)]
fn apply(tint: &Tint, from: &[u16], to: &mut [u16]) {
    for (out, &color) in to.iter_mut().zip(from) {
        *out = 0;
        for shift in [1, 5, 9] {
            let (own, goal) = ((color >> shift & 7) as i16, (tint.color >> shift & 7) as i16);
            *out |= ((own + (((goal - own) * tint.strength) >> 3)) as u16) << shift;
        }
    }
}

fn tints(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let count = random.size(28, 3);
    let (colors, mut shown): ([u16; 32], _) = (core::array::from_fn(|_| random.next(511) << 3), [0; 32]);
    for strength in 0..8 {
        apply(&Tint { color: random.next(511) << 3, strength }, &colors[..count], &mut shown);
        sum = mix(sum, shown[3] ^ shown[20]);
    }
    sum.into()
}

struct Inks {
    front: u8,
    back: u8,
}

/// From one bit a pixel to four.
#[inline(never)]
fn widen(rows: &[u8], tiles: &mut [u32], inks: &Inks) {
    for (tile, &row) in tiles.iter_mut().zip(rows) {
        let (mut bits, mut pixels) = (row, 0);
        for _ in 0..8 {
            pixels = pixels << 4 | u32::from(if bits & 0x80 != 0 { inks.front } else { inks.back });
            bits <<= 1;
        }
        *tile = pixels;
    }
}

fn expand(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0u32);
    let count = random.size(56, 7);
    let (rows, mut tiles): ([u8; 64], _) = (core::array::from_fn(|_| random.next(255) as u8), [0; 64]);
    for _ in 0..5 {
        widen(&rows[..count], &mut tiles, &Inks { front: random.next(15) as u8, back: random.next(15) as u8 });
        sum = sum.wrapping_add(tiles[7] ^ tiles[50]);
    }
    sum
}

struct Voice<'a> {
    wave: &'a [i8],
    /// In 256ths of a sample.
    place: u16,
    pitch: u16,
    quietness: u16,
}

#[inline(never)]
fn play(voice: &mut Voice, out: &mut [i16]) {
    for sample in out {
        *sample += i16::from(voice.wave[usize::from(voice.place >> 8)]) >> voice.quietness;
        voice.place += voice.pitch;
        if usize::from(voice.place >> 8) >= voice.wave.len() {
            voice.place &= 255;
        }
    }
}

fn voices(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let count = random.size(56, 7);
    let wave: [i8; 48] = core::array::from_fn(|_| random.next(255) as i8);
    let mut all: [Voice; 3] = core::array::from_fn(|_| Voice {
        wave: &wave[..random.size(32, 15)],
        place: 0,
        pitch: 100 + random.next(255),
        quietness: random.next(3),
    });
    let mut out = [0; 64];
    for _ in 0..5 {
        all.iter_mut().for_each(|voice| play(voice, &mut out[..count]));
        sum = mix(sum, (out[9] ^ out[40]) as u16);
    }
    sum.into()
}

struct Board {
    cells: [[u8; 8]; 12],
    columns: usize,
    rows: usize,
}

impl Board {
    /// Empties each cell that equals the one to its right, and gives how many.
    #[inline(never)]
    fn clear_pairs(&mut self) -> u16 {
        let mut cleared = 0;
        for row in &mut self.cells[..self.rows] {
            for column in 0..self.columns - 1 {
                if row[column] == row[column + 1] {
                    row[column] = 0;
                    cleared += 1;
                }
            }
        }
        cleared
    }

    /// Pieces fall into the gaps, and new ones fill the top.
    #[inline(never)]
    fn refill(&mut self, random: &mut Random) {
        for column in 0..self.columns {
            let mut free = self.rows;
            for row in (0..self.rows).rev() {
                let piece = self.cells[row][column];
                if piece != 0 {
                    free -= 1;
                    self.cells[free][column] = piece;
                }
            }
            for row in 0..free {
                self.cells[row][column] = 1 + random.next(3) as u8;
            }
        }
    }
}

fn settle(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let mut board = Board { cells: [[0; 8]; 12], columns: random.size(7, 1), rows: random.size(9, 3) };
    for _ in 0..12 {
        board.refill(&mut random);
        sum = mix(sum, board.clear_pairs());
    }
    sum.into()
}
