//! Small programs as games are written: structs with methods, calls, statics, and lengths known only at run time. The
//! optimiser is tuned on them. `kernels.c` does the same work, with the same results.

/// A benchmark: its name, and a function from a seed to a checksum.
pub type Kernel = (&'static str, fn(u16) -> u32);

pub const KERNELS: &[Kernel] = &[
    ("sparks", sparks),
    ("volley", volley),
    ("census", census),
    ("prowl", prowl),
    ("satchel", satchel),
    ("ticker", ticker),
    ("journal", journal),
    ("blit", blit),
];

struct Dice(u16);

impl Dice {
    fn roll(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(5).wrapping_add(0x3C6F);
        self.0 >> 8
    }
}

fn fold(sum: u16, value: u16) -> u16 {
    sum.rotate_left(1) ^ value
}

#[derive(Clone, Copy, Default)]
struct Actor {
    x: i16,
    y: i16,
    dx: i16,
    dy: i16,
    life: u16,
}

/// A vector of fixed capacity.
struct Actors {
    items: [Actor; 32],
    length: usize,
}

impl Actors {
    fn new() -> Self {
        Self { items: [Actor::default(); 32], length: 0 }
    }

    #[inline(never)]
    fn spawn(&mut self, dice: &mut Dice) {
        if self.length < self.items.len() {
            let (x, y, bits) = (dice.roll() as i16, dice.roll() as i16, dice.roll());
            let (dx, dy) = ((bits & 7) as i16 - 3, (bits >> 3 & 7) as i16 - 3);
            self.items[self.length] = Actor { x, y, dx, dy, life: 8 + (bits & 15) };
            self.length += 1;
        }
    }

    fn all(&self) -> &[Actor] {
        &self.items[..self.length]
    }

    fn retain(&mut self, mut keeps: impl FnMut(&mut Actor) -> bool) {
        let mut kept = 0;
        for index in 0..self.length {
            if keeps(&mut self.items[index]) {
                self.items[kept] = self.items[index];
                kept += 1;
            }
        }
        self.length = kept;
    }
}

struct Fountain {
    actors: Actors,
    gravity: i16,
    floor: i16,
    splashes: u16,
}

impl Fountain {
    #[inline(never)]
    fn step(&mut self) {
        self.actors.retain(|actor| {
            actor.dy += self.gravity;
            actor.x += actor.dx;
            actor.y += actor.dy;
            if actor.y > self.floor {
                actor.dy = -actor.dy;
                self.splashes += 1;
            }
            actor.life -= 1;
            actor.life > 0
        });
    }
}

fn sparks(seed: u16) -> u32 {
    let mut dice = Dice(seed);
    let (gravity, floor) = (1 + (dice.roll() & 1) as i16, 200 + (dice.roll() & 15) as i16);
    let mut fountain = Fountain { actors: Actors::new(), gravity, floor, splashes: 0 };
    for _ in 0..40 {
        fountain.actors.spawn(&mut dice);
        fountain.step();
    }
    fountain.actors.all().iter().fold(fountain.splashes, |sum, actor| fold(sum, actor.y as u16)).into()
}

#[inline(never)]
fn nearest(actors: &[Actor], x: i16, y: i16) -> Option<usize> {
    let (mut best, mut least) = (None, 90);
    for (index, actor) in actors.iter().enumerate() {
        let distance = (actor.x - x).abs() + (actor.y - y).abs();
        if distance < least {
            (best, least) = (Some(index), distance);
        }
    }
    best
}

fn volley(seed: u16) -> u32 {
    let (mut dice, mut foes, mut sum) = (Dice(seed), Actors::new(), 0);
    for _ in 0..60 {
        foes.spawn(&mut dice);
        let (x, y) = (dice.roll() as i16, dice.roll() as i16);
        if let Some(index) = nearest(foes.all(), x, y) {
            sum = fold(sum, index as u16);
            foes.items[index].life = foes.items[index].life.saturating_sub(9);
            if foes.items[index].life == 0 {
                foes.length -= 1;
                foes.items[index] = foes.items[foes.length];
            }
        }
    }
    sum.into()
}

struct Census {
    counts: [u16; 8],
    left: i16,
    right: i16,
    seen: u16,
    life: u32,
}

static mut CENSUS: Census = Census { counts: [0; 8], left: 0, right: 0, seen: 0, life: 0 };

#[inline(never)]
fn count(actors: &[Actor]) {
    let census = &raw mut CENSUS;
    // SAFETY: only this kernel uses the static.
    let census = unsafe { &mut *census };
    for actor in actors {
        if actor.x >= census.left && actor.x < census.right {
            census.counts[usize::from(actor.y as u16 >> 5 & 7)] += 1;
            census.seen += 1;
            census.life += u32::from(actor.life);
        }
    }
}

fn census(seed: u16) -> u32 {
    let (mut dice, mut actors) = (Dice(seed), Actors::new());
    // SAFETY: as in `count`.
    unsafe { (CENSUS.counts, CENSUS.seen, CENSUS.life) = ([0; 8], 0, 0) };
    for _ in 0..40 {
        actors.spawn(&mut dice);
        let left = (dice.roll() & 63) as i16;
        // SAFETY: as in `count`.
        unsafe { (CENSUS.left, CENSUS.right) = (left, left + 160) };
        count(actors.all());
    }
    // SAFETY: as in `count`.
    let (counts, seen, life) = unsafe { (CENSUS.counts, CENSUS.seen, CENSUS.life) };
    life ^ u32::from(counts.into_iter().fold(seen, fold))
}

struct Level<'a> {
    cells: &'a [u8],
    width: usize,
    height: usize,
}

impl Level<'_> {
    #[inline(never)]
    fn is_solid(&self, x: i16, y: i16) -> bool {
        let (column, row) = (usize::from(x as u16 >> 4), usize::from(y as u16 >> 4));
        column >= self.width || row >= self.height || self.cells[row * self.width + column] != 0
    }

    #[inline(never)]
    fn slide(&self, actor: &mut Actor) {
        if self.is_solid(actor.x + actor.dx, actor.y) {
            actor.dx = -actor.dx;
        } else {
            actor.x += actor.dx;
        }
        if self.is_solid(actor.x, actor.y + actor.dy) {
            actor.dy = -actor.dy;
        } else {
            actor.y += actor.dy;
        }
    }
}

fn prowl(seed: u16) -> u32 {
    let (mut dice, mut actors) = (Dice(seed), Actors::new());
    let cells: [u8; 256] = core::array::from_fn(|_| u8::from(dice.roll() < 30));
    let level = Level { cells: &cells, width: 15 + usize::from(dice.roll() & 1), height: 14 };
    for _ in 0..16 {
        actors.spawn(&mut dice);
        for actor in &mut actors.items[..actors.length] {
            level.slide(actor);
        }
    }
    actors.all().iter().fold(0, |sum, actor| fold(sum, (actor.x ^ actor.y) as u16)).into()
}

struct Satchel {
    kinds: [u8; 16],
    amounts: [u8; 16],
    used: usize,
    weight: u16,
}

impl Satchel {
    fn find(&self, kind: u8) -> Option<usize> {
        self.kinds[..self.used].iter().position(|&other| other == kind)
    }

    #[inline(never)]
    fn add(&mut self, kind: u8) {
        match self.find(kind) {
            Some(slot) => self.amounts[slot] += 1,
            None if self.used == self.kinds.len() => return,
            None => {
                (self.kinds[self.used], self.amounts[self.used]) = (kind, 1);
                self.used += 1;
            }
        }
        self.weight += u16::from(kind);
    }

    #[inline(never)]
    fn discard(&mut self, slot: usize) {
        self.weight -= u16::from(self.kinds[slot]) * u16::from(self.amounts[slot]);
        for at in slot + 1..self.used {
            (self.kinds[at - 1], self.amounts[at - 1]) = (self.kinds[at], self.amounts[at]);
        }
        self.used -= 1;
    }
}

fn satchel(seed: u16) -> u32 {
    let (mut dice, mut satchel) = (Dice(seed), Satchel { kinds: [0; 16], amounts: [0; 16], used: 0, weight: 0 });
    for _ in 0..120 {
        satchel.add(dice.roll() as u8 & 15);
        if satchel.weight > 150
            && let Some(slot) = satchel.find(dice.roll() as u8 & 15)
        {
            satchel.discard(slot);
        }
    }
    fold(satchel.weight, satchel.used as u16).into()
}

struct Screen {
    cells: [u16; 128],
    column: u16,
    row: u16,
    attributes: u16,
}

impl Screen {
    #[inline(never)]
    fn print(&mut self, text: &[u8]) {
        for &letter in text {
            if letter == b'\n' || self.column == 32 {
                self.column = 0;
                self.row = (self.row + 1) & 3;
            }
            if letter != b'\n' {
                self.cells[usize::from(self.row * 32 + self.column)] = self.attributes + u16::from(letter);
                self.column += 1;
            }
        }
    }
}

fn ticker(seed: u16) -> u32 {
    const LINES: [&[u8]; 4] = [b"YOU FOUND A KEY\n", b"THE DOOR IS LOCKED. ", b"SAVE THE GAME?\n", b"100 GOLD "];
    let (mut dice, mut screen) = (Dice(seed), Screen { cells: [0; 128], column: 0, row: 0, attributes: 0 });
    for _ in 0..40 {
        let bits = dice.roll();
        screen.attributes = (bits & 12) << 11;
        screen.print(LINES[usize::from(bits & 3)]);
    }
    screen.cells.into_iter().fold(0, fold).into()
}

struct Writer<'a> {
    bytes: &'a mut [u8],
    at: usize,
    check: u16,
}

impl Writer<'_> {
    fn byte(&mut self, byte: u8) {
        self.bytes[self.at] = byte;
        self.at += 1;
        self.check = self.check.wrapping_add(byte.into());
    }

    #[inline(never)]
    fn actors(&mut self, actors: &[Actor]) {
        self.byte(actors.len() as u8);
        for actor in actors {
            for word in [actor.x as u16, actor.y as u16] {
                self.byte((word >> 8) as u8);
                self.byte(word as u8);
            }
            self.byte(actor.life as u8);
        }
    }
}

fn journal(seed: u16) -> u32 {
    let (mut dice, mut actors, mut bytes, mut sum) = (Dice(seed), Actors::new(), [0; 200], 0);
    for _ in 0..20 {
        actors.spawn(&mut dice);
        let mut writer = Writer { bytes: &mut bytes, at: usize::from(dice.roll() & 7), check: 0 };
        writer.actors(actors.all());
        sum = fold(sum, writer.check ^ u16::from(writer.bytes[writer.at - 1]));
    }
    sum.into()
}

#[inline(never)]
fn stamp(to: &mut [u16], stride: usize, from: &[u8], width: usize, height: usize, base: u16) {
    for row in 0..height {
        for column in 0..width {
            let tile = from[row * width + column];
            if tile != 0 {
                to[row * stride + column] = base + u16::from(tile);
            }
        }
    }
}

fn blit(seed: u16) -> u32 {
    let (mut dice, mut plane) = (Dice(seed), [0; 256]);
    let tiles: [u8; 64] = core::array::from_fn(|_| dice.roll() as u8 & 7);
    let stride = 16 + usize::from(dice.roll() & 4);
    for _ in 0..30 {
        let (bits, at) = (usize::from(dice.roll()), usize::from(dice.roll() & 63));
        stamp(&mut plane[at..], stride, &tiles, 4 + (bits & 3), 3 + (bits >> 2 & 3), bits as u16);
    }
    plane.into_iter().fold(0, fold).into()
}
