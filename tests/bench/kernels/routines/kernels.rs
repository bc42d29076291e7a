//! Small routines with calls that stay calls, structs behind references, and sizes that are known only at run time.
//! `kernels.c` holds the same work in C, with the same results.

/// A benchmark: its name, and a function from a seed to a checksum.
pub type Kernel = (&'static str, fn(u16) -> u32);

pub const KERNELS: &[Kernel] = &[
    ("turrets", turrets),
    ("coins", coins),
    ("ledger", ledger),
    ("floors", floors),
    ("cooldowns", cooldowns),
    ("trains", trains),
    ("ramps", ramps),
    ("undo", undo),
    ("spill", spill),
    ("captions", captions),
    ("springs", springs),
    ("draft", draft),
];

struct Random(u16);

impl Random {
    fn next(&mut self, mask: u16) -> u16 {
        self.0 = self.0.wrapping_mul(5).wrapping_add(0x4D2B);
        self.0 >> 6 & mask
    }

    fn size(&mut self, least: u16, mask: u16) -> usize {
        usize::from(least + self.next(mask))
    }

    fn point(&mut self, mask: u16) -> Point {
        Point { x: self.next(mask) as i16, y: self.next(mask) as i16 }
    }
}

fn mix(sum: u16, value: u16) -> u16 {
    sum.rotate_left(1).wrapping_add(value)
}

#[derive(Clone, Copy, Default)]
struct Point {
    x: i16,
    y: i16,
}

#[derive(Clone, Copy)]
struct Creep {
    at: Point,
    health: i16,
}

struct Turret {
    at: Point,
    reach: i16,
    reload: u16,
}

#[inline(never)]
fn fire(turret: &mut Turret, creeps: &mut [Creep]) -> u16 {
    if turret.reload > 0 {
        turret.reload -= 1;
        return 0;
    }
    for creep in creeps {
        if creep.health > 0 && (creep.at.x - turret.at.x).abs() + (creep.at.y - turret.at.y).abs() < turret.reach {
            creep.health -= 7;
            turret.reload = 2;
            return creep.health as u16;
        }
    }
    1
}

fn turrets(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let count = random.size(12, 7);
    let mut creeps: [Creep; 20] = core::array::from_fn(|_| Creep { at: random.point(127), health: 40 });
    let mut all: [Turret; 6] = core::array::from_fn(|_| Turret { at: random.point(127), reach: 40, reload: 0 });
    for _ in 0..30 {
        for turret in &mut all {
            sum = mix(sum, fire(turret, &mut creeps[..count]));
        }
    }
    sum.into()
}

struct Purse {
    coins: [Point; 32],
    count: usize,
    taken: u16,
}

impl Purse {
    #[inline(never)]
    fn drop_coin(&mut self, at: Point) {
        if self.count < self.coins.len() {
            self.coins[self.count] = at;
            self.count += 1;
        }
    }

    /// Coins fall, and those that reach the hero or the floor go.
    #[inline(never)]
    fn collect(&mut self, hero: i16) {
        let mut kept = 0;
        for index in 0..self.count {
            let mut coin = self.coins[index];
            coin.y += 3;
            if coin.y > 60 && (hero..hero + 16).contains(&coin.x) {
                self.taken += 1;
            } else if coin.y < 90 {
                self.coins[kept] = coin;
                kept += 1;
            }
        }
        self.count = kept;
    }
}

fn coins(seed: u16) -> u32 {
    let mut random = Random(seed);
    let mut purse = Purse { coins: [Point::default(); 32], count: 0, taken: 0 };
    for _ in 0..60 {
        purse.drop_coin(random.point(63));
        purse.collect(random.next(63) as i16);
    }
    mix(purse.taken, purse.count as u16).into()
}

#[derive(Clone, Copy)]
struct Entry {
    key: u16,
    amount: u16,
}

#[inline(never)]
fn find(entries: &mut [Entry], key: u16) -> Option<&mut Entry> {
    let (mut low, mut high) = (0, entries.len());
    while low < high {
        let middle = (low + high) / 2;
        if entries[middle].key == key {
            return Some(&mut entries[middle]);
        } else if entries[middle].key < key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    None
}

fn ledger(seed: u16) -> u32 {
    let (mut random, mut key, mut sum) = (Random(seed), 0, 0);
    let count = random.size(40, 15);
    let mut all: [Entry; 56] = core::array::from_fn(|_| {
        key += 1 + random.next(3);
        Entry { key, amount: 0 }
    });
    for _ in 0..160 {
        if let Some(entry) = find(&mut all[..count], random.next(127)) {
            entry.amount += 3;
            sum = mix(sum, entry.amount);
        }
    }
    sum.into()
}

struct Level<'a> {
    tiles: &'a [u8],
    width: usize,
    height: usize,
}

impl Level<'_> {
    /// How many rows a body of two columns falls.
    #[inline(never)]
    fn drop(&self, x: usize, y: usize) -> u16 {
        let mut fall = 0;
        for row in y..self.height {
            let at = row * self.width + x;
            if self.tiles[at] != 0 || self.tiles[at + 1] != 0 {
                break;
            }
            fall += 1;
        }
        fall
    }
}

fn floors(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let tiles: [u8; 320] = core::array::from_fn(|_| u8::from(random.next(15) == 0));
    let level = Level { tiles: &tiles, width: random.size(17, 3), height: random.size(13, 3) };
    for _ in 0..150 {
        sum = mix(sum, level.drop(random.size(0, 15), random.size(0, 7)));
    }
    sum.into()
}

#[derive(Clone, Copy)]
struct Skill {
    left: u16,
    period: u16,
    cost: u8,
    charges: u8,
}

#[inline(never)]
fn recharge(skills: &mut [Skill], elapsed: u16, mana: &mut u16) {
    for skill in skills {
        skill.left = skill.left.saturating_sub(elapsed);
        if skill.left == 0 && *mana >= u16::from(skill.cost) {
            *mana -= u16::from(skill.cost);
            skill.left = skill.period;
            skill.charges = (skill.charges + 1).min(9);
        }
    }
}

fn cooldowns(seed: u16) -> u32 {
    let (mut random, mut mana, mut sum) = (Random(seed), 0, 0);
    let count = random.size(8, 7);
    let mut skills: [Skill; 16] = core::array::from_fn(|_| Skill {
        left: 0,
        period: 10 + random.next(31),
        cost: 1 + random.next(7) as u8,
        charges: 0,
    });
    for _ in 0..90 {
        mana += 6;
        recharge(&mut skills[..count], 1 + random.next(3), &mut mana);
        sum = mix(sum, mana);
    }
    skills.iter().fold(sum, |sum, skill| mix(sum, skill.charges.into())).into()
}

struct Trail {
    points: [Point; 64],
    head: usize,
}

impl Trail {
    #[inline(never)]
    fn record(&mut self, at: Point) {
        self.head = (self.head + 1) % self.points.len();
        self.points[self.head] = at;
    }

    #[inline(never)]
    fn place(&self, wagons: &mut [Point], gap: usize) {
        let mut at = self.head;
        for wagon in wagons {
            at = (at + self.points.len() - gap) % self.points.len();
            *wagon = Point { x: self.points[at].x - 8, y: self.points[at].y - 12 };
        }
    }
}

fn trains(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let (count, gap) = (random.size(6, 3), random.size(3, 3));
    let (mut trail, mut wagons) = (Trail { points: [Point::default(); 64], head: 0 }, [Point::default(); 10]);
    for _ in 0..100 {
        trail.record(random.point(255));
        trail.place(&mut wagons[..count], gap);
        sum = mix(sum, (wagons[0].x + wagons[5].y) as u16);
    }
    sum.into()
}

/// Moves each channel of each colour one step towards its target. Returns how many colours changed.
#[inline(never)]
fn approach(colours: &mut [u16], targets: &[u16]) -> u16 {
    let mut changes = 0;
    for (colour, &target) in colours.iter_mut().zip(targets) {
        if *colour == target {
            continue;
        }
        for (mask, step) in [(0x00E, 0x002), (0x0E0, 0x020), (0xE00, 0x200)] {
            if *colour & mask < target & mask {
                *colour += step;
            } else if *colour & mask > target & mask {
                *colour -= step;
            }
        }
        changes += 1;
    }
    changes
}

fn ramps(seed: u16) -> u32 {
    let (mut random, mut colours, mut targets, mut sum) = (Random(seed), [0; 32], [0; 32], 0);
    let count = random.size(16, 15);
    for _ in 0..4 {
        targets[..count].iter_mut().for_each(|target| *target = random.next(0x3BB) << 2 & 0xEEE);
        for _ in 0..8 {
            sum = mix(sum, approach(&mut colours[..count], &targets));
        }
    }
    sum.into()
}

#[derive(Clone, Copy, Default)]
struct Edit {
    cell: u16,
    before: u16,
}

struct Editor<'a> {
    cells: &'a mut [u16],
    history: [Edit; 24],
    depth: usize,
}

impl Editor<'_> {
    #[inline(never)]
    fn paint(&mut self, cell: u16, tile: u16) {
        if self.depth < self.history.len()
            && let Some(place) = self.cells.get_mut(usize::from(cell))
        {
            self.history[self.depth] = Edit { cell, before: *place };
            self.depth += 1;
            *place = tile;
        }
    }

    #[inline(never)]
    fn undo(&mut self, steps: u16) {
        for _ in 0..steps {
            if self.depth == 0 {
                break;
            }
            self.depth -= 1;
            let edit = self.history[self.depth];
            self.cells[usize::from(edit.cell)] = edit.before;
        }
    }
}

fn undo(seed: u16) -> u32 {
    let (mut random, mut cells) = (Random(seed), [0; 64]);
    let count = random.size(48, 15);
    let mut editor = Editor { cells: &mut cells[..count], history: [Edit::default(); 24], depth: 0 };
    for _ in 0..50 {
        for _ in 0..4 {
            editor.paint(random.next(63), random.next(255));
        }
        editor.undo(random.next(7));
    }
    cells.iter().fold(0, |sum, &cell| mix(sum, cell)).into()
}

/// Water runs from each column to a lower neighbour. Returns how much moved.
#[inline(never)]
fn level_out(depths: &mut [i16]) -> u16 {
    let mut moved = 0;
    for right in 1..depths.len() {
        let flow = (depths[right - 1] - depths[right]) / 4;
        depths[right - 1] -= flow;
        depths[right] += flow;
        moved += flow.unsigned_abs();
    }
    moved
}

fn spill(seed: u16) -> u32 {
    let (mut random, mut depths, mut sum) = (Random(seed), [0; 40], 0);
    let count = random.size(32, 7);
    for _ in 0..30 {
        depths[random.size(0, 31)] += 200;
        sum = mix(sum, level_out(&mut depths[..count]));
    }
    sum.into()
}

struct Pen<'a> {
    cells: &'a mut [u16],
    at: usize,
    columns: usize,
    style: u16,
}

impl Pen<'_> {
    /// Code 0 ends a line, and 1 changes the palette.
    #[inline(never)]
    fn print(&mut self, text: &[u8]) {
        let mut line = self.at;
        for &code in text {
            match code {
                0 => {
                    line += self.columns;
                    self.at = line;
                }
                1 => self.style ^= 0x2000,
                _ => {
                    if let Some(cell) = self.cells.get_mut(self.at) {
                        *cell = self.style + u16::from(code);
                    }
                    self.at += 1;
                }
            }
        }
    }
}

fn captions(seed: u16) -> u32 {
    let (mut random, mut cells) = (Random(seed), [0; 160]);
    let text: [u8; 64] = core::array::from_fn(|_| random.next(15) as u8);
    let (count, columns) = (random.size(128, 31), random.size(20, 7));
    let mut pen = Pen { cells: &mut cells[..count], at: 0, columns, style: 0x100 };
    for _ in 0..30 {
        pen.at = random.size(0, 63);
        let start = random.size(0, 15);
        pen.print(&text[start..start + random.size(24, 15)]);
    }
    cells.iter().fold(0, |sum, &cell| mix(sum, cell)).into()
}

#[derive(Clone, Copy)]
struct Weight {
    place: i16,
    speed: i16,
    rest: i16,
}

struct Tuning {
    stiffness: i16,
    limit: i16,
}

#[inline(never)]
fn pull(weights: &mut [Weight], tuning: &Tuning) {
    for weight in weights {
        let force = (i32::from(weight.rest - weight.place) * i32::from(tuning.stiffness)) >> 8;
        weight.speed = (weight.speed - (weight.speed >> 3) + force as i16).clamp(-tuning.limit, tuning.limit);
        weight.place += weight.speed;
    }
}

fn springs(seed: u16) -> u32 {
    let (mut random, mut sum) = (Random(seed), 0);
    let count = random.size(10, 7);
    let tuning = Tuning { stiffness: 20 + random.next(31) as i16, limit: 40 + random.next(31) as i16 };
    let mut weights: [Weight; 18] =
        core::array::from_fn(|_| Weight { place: 0, speed: 0, rest: random.next(1023) as i16 });
    for _ in 0..40 {
        pull(&mut weights[..count], &tuning);
        sum = mix(sum, weights[random.size(0, 7)].place as u16);
    }
    sum.into()
}

#[derive(Clone, Copy, Default)]
struct Card {
    rank: u16,
    suit: u16,
}

/// Puts a card in a hand that is sorted by rank, whose last place is free.
#[inline(never)]
fn insert(hand: &mut [Card], card: Card) {
    let mut place = hand.len() - 1;
    while place > 0 && hand[place - 1].rank > card.rank {
        hand[place] = hand[place - 1];
        place -= 1;
    }
    hand[place] = card;
}

#[inline(never)]
fn score(hand: &[Card]) -> u16 {
    let points = |pair: &[Card]| match pair[1].rank - pair[0].rank {
        0 => 5,
        1 if pair[0].suit == pair[1].suit => 3,
        _ => 0,
    };
    hand.windows(2).map(points).sum()
}

fn draft(seed: u16) -> u32 {
    let (mut random, mut hand, mut sum) = (Random(seed), [Card::default(); 16], 0);
    for _ in 0..16 {
        let count = random.size(8, 7);
        for held in 0..count {
            insert(&mut hand[..=held], Card { rank: random.next(15), suit: random.next(3) });
        }
        sum = mix(sum, score(&hand[..count]));
    }
    sum.into()
}
