//! Kernels with calls. `kernels.c` holds the same work in C, with the same results.
//!
//! Each has calls that stay calls, structs behind references, and sizes that are known only at run time.

/// A benchmark: its name, and a function from a seed to a checksum.
pub type Kernel = (&'static str, fn(u16) -> u32);

pub const KERNELS: &[Kernel] = &[
    ("patrols", patrols),
    ("sparks", sparks),
    ("satchel", satchel),
    ("alarms", alarms),
    ("tracker", tracker),
    ("stamps", stamps),
    ("skirmish", skirmish),
    ("rope", rope),
    ("mailbox", mailbox),
    ("margins", margins),
    ("sight", sight),
    ("standings", standings),
];

struct Dice(u16);

impl Dice {
    fn roll(&mut self, mask: u16) -> u16 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 & mask
    }
}

fn mix(sum: u16, value: u16) -> u16 {
    sum.rotate_left(3).wrapping_add(value)
}

#[derive(Clone, Copy, Default)]
struct Spot {
    x: i16,
    y: i16,
}

#[derive(Clone, Copy, Default)]
struct Guard {
    at: Spot,
    goal: u16,
    rest: u16,
}

#[inline(never)]
fn walk(guards: &mut [Guard], posts: &[Spot]) -> u16 {
    let mut arrivals = 0;
    for guard in guards {
        if guard.rest > 0 {
            guard.rest -= 1;
            continue;
        }
        let post = posts[usize::from(guard.goal)];
        let (dx, dy) = ((post.x - guard.at.x).clamp(-3, 3), (post.y - guard.at.y).clamp(-2, 2));
        guard.at.x += dx;
        guard.at.y += dy;
        if dx == 0 && dy == 0 {
            guard.goal = if usize::from(guard.goal) + 1 == posts.len() { 0 } else { guard.goal + 1 };
            guard.rest = 4;
            arrivals += 1;
        }
    }
    arrivals
}

fn patrols(seed: u16) -> u32 {
    let mut dice = Dice(seed | 1);
    let (count, stops) = (usize::from(8 + dice.roll(7)), usize::from(4 + dice.roll(3)));
    let posts: [Spot; 8] = core::array::from_fn(|_| Spot { x: dice.roll(63) as i16, y: dice.roll(31) as i16 });
    let mut guards: [Guard; 16] = core::array::from_fn(|i| Guard { at: posts[i & 7], goal: i as u16 & 3, rest: 0 });
    (0..60).fold(0, |sum, _| mix(sum, walk(&mut guards[..count], &posts[..stops]))).into()
}

#[derive(Clone, Copy, Default)]
struct Spark {
    at: Spot,
    speed: Spot,
    life: u16,
}

struct Fountain {
    sparks: [Spark; 40],
    count: usize,
    gravity: i16,
    floor: i16,
    bounces: u16,
}

impl Fountain {
    #[inline(never)]
    fn emit(&mut self, dice: &mut Dice) {
        if let Some(spark) = self.sparks.get_mut(self.count) {
            let speed = Spot { x: dice.roll(31) as i16 - 16, y: -(dice.roll(31) as i16) };
            *spark = Spark { at: Spot::default(), speed, life: 8 + dice.roll(15) };
            self.count += 1;
        }
    }

    #[inline(never)]
    fn step(&mut self) {
        let mut index = 0;
        while index < self.count {
            let spark = &mut self.sparks[index];
            spark.life -= 1;
            if spark.life == 0 {
                self.count -= 1;
                self.sparks[index] = self.sparks[self.count];
                continue;
            }
            spark.speed.y += self.gravity;
            spark.at.x += spark.speed.x;
            spark.at.y += spark.speed.y;
            if spark.at.y > self.floor {
                (spark.at.y, spark.speed.y) = (self.floor, -(spark.speed.y >> 1));
                self.bounces += 1;
            }
            index += 1;
        }
    }
}

fn sparks(seed: u16) -> u32 {
    let mut dice = Dice(seed | 1);
    let (gravity, floor) = (3 + dice.roll(3) as i16, dice.roll(31) as i16);
    let mut fountain = Fountain { sparks: [Spark::default(); 40], count: 0, gravity, floor, bounces: 0 };
    for _ in 0..40 {
        fountain.emit(&mut dice);
        fountain.emit(&mut dice);
        fountain.step();
    }
    mix(fountain.bounces, fountain.count as u16).into()
}

#[derive(Clone, Copy, Default)]
struct Pocket {
    item: u8,
    count: u8,
}

/// Returns how many did not fit.
#[inline(never)]
fn stow(pockets: &mut [Pocket], item: u8, mut count: u8) -> u8 {
    for pocket in pockets.iter_mut().filter(|pocket| pocket.count == 0 || pocket.item == item) {
        let moved = count.min(20 - pocket.count);
        *pocket = Pocket { item, count: pocket.count + moved };
        count -= moved;
        if count == 0 {
            break;
        }
    }
    count
}

#[inline(never)]
fn spend(pockets: &mut [Pocket], item: u8, count: u8) -> bool {
    match pockets.iter_mut().rev().find(|pocket| pocket.item == item && pocket.count >= count) {
        Some(pocket) => {
            pocket.count -= count;
            true
        }
        None => false,
    }
}

fn satchel(seed: u16) -> u32 {
    let (mut dice, mut all, mut sum) = (Dice(seed | 1), [Pocket::default(); 24], 0);
    let pockets = &mut all[..usize::from(16 + dice.roll(7))];
    for _ in 0..100 {
        sum = mix(sum, stow(pockets, dice.roll(7) as u8, 1 + dice.roll(7) as u8).into());
        sum = mix(sum, spend(pockets, dice.roll(7) as u8, 1 + dice.roll(3) as u8).into());
    }
    sum.into()
}

#[derive(Clone, Copy, Default)]
struct Alarm {
    due: u16,
    owner: u16,
}

/// Restores a binary heap whose first alarm has been put off.
#[inline(never)]
fn sift(heap: &mut [Alarm]) {
    let (moving, mut hole) = (heap[0], 0);
    loop {
        let mut child = 2 * hole + 1;
        if child >= heap.len() {
            break;
        }
        if child + 1 < heap.len() && heap[child + 1].due < heap[child].due {
            child += 1;
        }
        if moving.due <= heap[child].due {
            break;
        }
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = moving;
}

fn alarms(seed: u16) -> u32 {
    let (mut dice, mut sum) = (Dice(seed | 1), 0);
    let mut all: [Alarm; 48] = core::array::from_fn(|i| Alarm { due: i as u16, owner: i as u16 });
    let heap = &mut all[..usize::from(32 + dice.roll(15))];
    for _ in 0..150 {
        sum = mix(sum, heap[0].owner);
        heap[0].due += 1 + dice.roll(63);
        sift(heap);
    }
    sum.into()
}

#[derive(Clone, Copy, Default)]
struct Voice {
    place: u16,
    pitch: u16,
    slide: i16,
    wait: u8,
    volume: u8,
}

#[inline(never)]
fn tick(voice: &mut Voice, pattern: &[u8]) -> u16 {
    while voice.wait == 0 {
        let code = pattern[usize::from(voice.place)];
        voice.place = if usize::from(voice.place) + 1 < pattern.len() { voice.place + 1 } else { 0 };
        match code >> 6 {
            0 => voice.wait = 1 + (code & 3),
            1 => (voice.pitch, voice.volume) = (u16::from(code & 63) * 12, 15),
            2 => voice.slide = i16::from(code & 15) - 8,
            _ => voice.volume = code & 15,
        }
    }
    voice.wait -= 1;
    voice.pitch = voice.pitch.wrapping_add_signed(voice.slide);
    voice.volume = voice.volume.saturating_sub(1);
    voice.pitch & 0x3FF | u16::from(voice.volume) << 12
}

fn tracker(seed: u16) -> u32 {
    let (mut dice, mut sum) = (Dice(seed | 1), 0);
    let mut pattern: [u8; 64] = core::array::from_fn(|_| dice.roll(255) as u8);
    pattern[0] = 1;
    let (length, count) = (usize::from(40 + dice.roll(15)), usize::from(4 + dice.roll(3)));
    let mut voices: [Voice; 8] = core::array::from_fn(|i| Voice { place: i as u16 * 5, ..Voice::default() });
    for _ in 0..50 {
        for voice in &mut voices[..count] {
            sum = mix(sum, tick(voice, &pattern[..length]));
        }
    }
    sum.into()
}

struct Sheet<'a> {
    cells: &'a mut [u16],
    width: usize,
}

impl Sheet<'_> {
    /// Cells of 0 are holes in the brush.
    #[inline(never)]
    fn stamp(&mut self, x: usize, y: usize, brush: &[u16], width: usize, style: u16) {
        let mut start = y * self.width + x;
        for row in brush.chunks(width) {
            for (cell, &paint) in self.cells[start..].iter_mut().zip(row) {
                if paint != 0 {
                    *cell = paint | style;
                }
            }
            start += self.width;
        }
    }
}

fn stamps(seed: u16) -> u32 {
    let (mut dice, mut cells) = (Dice(seed | 1), [0; 24 * 16]);
    let brush: [u16; 48] = core::array::from_fn(|_| dice.roll(3));
    let mut sheet = Sheet { cells: &mut cells, width: usize::from(17 + dice.roll(7)) };
    for _ in 0..40 {
        let (x, y, width) = (dice.roll(7), dice.roll(7), 5 + dice.roll(3));
        sheet.stamp(x.into(), y.into(), &brush[..usize::from(width * 6)], width.into(), dice.roll(0x6000));
    }
    cells.into_iter().fold(0, mix).into()
}

#[derive(Clone, Copy)]
struct Fighter {
    health: i16,
    attack: i16,
    armour: i16,
    poison: u8,
    element: u8,
}

#[inline(never)]
fn strike(attacker: &Fighter, defender: &mut Fighter, luck: u16) -> u16 {
    let mut damage = (attacker.attack * 2 - defender.armour).max(1);
    if (attacker.element + 1) & 3 == defender.element {
        damage += damage >> 1;
        defender.poison = (defender.poison + 2).min(9);
    }
    if luck == 0 {
        damage *= 2;
    }
    defender.health = (defender.health - damage - i16::from(defender.poison)).max(0);
    damage as u16
}

#[inline(never)]
fn weakest(party: &mut [Fighter]) -> Option<&mut Fighter> {
    party.iter_mut().filter(|fighter| fighter.health > 0).min_by_key(|fighter| fighter.health)
}

fn skirmish(seed: u16) -> u32 {
    let (mut dice, mut sum) = (Dice(seed | 1), 0);
    let mut all: [Fighter; 16] = core::array::from_fn(|_| Fighter {
        health: 300 + dice.roll(255) as i16,
        attack: 8 + dice.roll(15) as i16,
        armour: dice.roll(15) as i16,
        poison: 0,
        element: dice.roll(3) as u8,
    });
    let (mut ours, mut theirs) = all.split_at_mut(usize::from(6 + dice.roll(3)));
    for _ in 0..20 {
        for attacker in ours.iter().filter(|fighter| fighter.health > 0) {
            if let Some(defender) = weakest(theirs) {
                sum = mix(sum, strike(attacker, defender, dice.roll(7)));
            }
        }
        (ours, theirs) = (theirs, ours);
    }
    sum.into()
}

#[derive(Clone, Copy, Default)]
struct Knot {
    at: Spot,
    before: Spot,
}

#[inline(never)]
fn swing(knots: &mut [Knot], wind: i16) {
    for knot in &mut knots[1..] {
        let Knot { at, before } = *knot;
        knot.at = Spot { x: at.x + ((at.x - before.x) >> 1) + wind, y: at.y + ((at.y - before.y) >> 1) + 6 };
        knot.before = at;
    }
}

#[inline(never)]
fn tighten(knots: &mut [Knot], slack: i16) {
    for index in 1..knots.len() {
        let (anchor, knot) = (knots[index - 1].at, &mut knots[index].at);
        knot.x = knot.x.max(anchor.x - slack).min(anchor.x + slack);
        knot.y = knot.y.max(anchor.y - slack).min(anchor.y + slack);
    }
}

fn rope(seed: u16) -> u32 {
    let (mut dice, mut all) = (Dice(seed | 1), [Knot::default(); 20]);
    let (knots, slack) = (&mut all[..usize::from(12 + dice.roll(7))], 16 + dice.roll(15) as i16);
    for _ in 0..30 {
        knots[0].at.x += dice.roll(31) as i16 - 15;
        swing(knots, dice.roll(7) as i16 - 3);
        tighten(knots, slack);
    }
    knots.iter().fold(0, |sum, knot| mix(sum, (knot.at.x ^ knot.at.y) as u16)).into()
}

#[derive(Clone, Copy)]
enum Letter {
    Hurt { who: u8, amount: u8 },
    Heal { who: u8 },
    Points(u16),
}

struct Mailbox<'a> {
    letters: &'a mut [Letter],
    first: usize,
    count: usize,
}

impl Mailbox<'_> {
    #[inline(never)]
    fn post(&mut self, letter: Letter) {
        if self.count < self.letters.len() {
            let end = self.first + self.count;
            self.letters[if end >= self.letters.len() { end - self.letters.len() } else { end }] = letter;
            self.count += 1;
        }
    }

    #[inline(never)]
    fn deliver(&mut self, health: &mut [u8; 8], score: &mut u32) {
        while self.count > 0 {
            match self.letters[self.first] {
                Letter::Hurt { who, amount } => {
                    health[usize::from(who)] = health[usize::from(who)].saturating_sub(amount)
                }
                Letter::Heal { who } => health[usize::from(who)] = 99,
                Letter::Points(points) => *score += u32::from(points),
            }
            self.first = if self.first + 1 == self.letters.len() { 0 } else { self.first + 1 };
            self.count -= 1;
        }
    }
}

fn mailbox(seed: u16) -> u32 {
    let (mut dice, mut all, mut health, mut score) = (Dice(seed | 1), [Letter::Points(0); 16], [99; 8], 0);
    let mut mailbox = Mailbox { letters: &mut all[..usize::from(9 + dice.roll(7))], first: 0, count: 0 };
    for _ in 0..30 {
        for _ in 0..4 + dice.roll(7) {
            let roll = dice.roll(1023);
            let who = (roll >> 2) as u8 & 7;
            mailbox.post(match roll & 3 {
                0 => Letter::Heal { who },
                1 => Letter::Points(roll),
                _ => Letter::Hurt { who, amount: (roll >> 5) as u8 },
            });
        }
        mailbox.deliver(&mut health, &mut score);
    }
    score + u32::from(health.into_iter().map(u16::from).fold(0, mix))
}

struct Typeface {
    widths: [u8; 32],
    spacing: u8,
}

/// How many letters fit on a line, which ends after a space if it can. Letter 0 is the space.
#[inline(never)]
fn fitting(face: &Typeface, text: &[u8], room: u16) -> usize {
    let (mut width, mut after_space) = (0, 0);
    for (index, &letter) in text.iter().enumerate() {
        width += u16::from(face.widths[usize::from(letter)] + face.spacing);
        if letter == 0 {
            after_space = index + 1;
        } else if width > room {
            return if after_space > 0 { after_space } else { index };
        }
    }
    text.len()
}

fn margins(seed: u16) -> u32 {
    let (mut dice, mut sum) = (Dice(seed | 1), 0);
    let face = Typeface { widths: core::array::from_fn(|_| 3 + dice.roll(3) as u8), spacing: dice.roll(1) as u8 };
    let all: [u8; 200] = core::array::from_fn(|_| (dice.roll(31) as u8).saturating_sub(5));
    for _ in 0..6 {
        let (mut text, room) = (&all[..usize::from(160 + dice.roll(31))], 100 + dice.roll(63));
        while !text.is_empty() {
            let length = fitting(&face, text, room);
            sum = mix(sum, length as u16);
            text = &text[length..];
        }
    }
    sum.into()
}

struct Maze<'a> {
    walls: &'a [bool],
    width: i16,
}

impl Maze<'_> {
    #[inline(never)]
    fn sees(&self, from: Spot, to: Spot) -> bool {
        let (dx, dy) = ((to.x - from.x).abs(), (to.y - from.y).abs());
        let (across, down) = (if to.x < from.x { -1 } else { 1 }, if to.y < from.y { -self.width } else { self.width });
        let (mut cell, mut error) = (from.y * self.width + from.x, dx - dy);
        for _ in 0..dx + dy {
            if error > 0 {
                (cell, error) = (cell + across, error - 2 * dy);
            } else {
                (cell, error) = (cell + down, error + 2 * dx);
            }
            if self.walls[cell as usize] {
                return false;
            }
        }
        true
    }
}

fn sight(seed: u16) -> u32 {
    let (mut dice, mut walls, mut sum) = (Dice(seed | 1), [false; 24 * 16], 0);
    for _ in 0..12 {
        walls[usize::from(dice.roll(255))] = true;
    }
    let maze = Maze { walls: &walls, width: 17 + dice.roll(7) as i16 };
    for _ in 0..100 {
        let mut spot = || Spot { x: dice.roll(15) as i16, y: dice.roll(15) as i16 };
        sum = mix(sum, maze.sees(spot(), spot()).into());
    }
    sum.into()
}

#[derive(Clone, Copy)]
struct Runner {
    distance: u32,
    pace: u16,
    number: u16,
}

#[inline(never)]
fn advance(runners: &mut [Runner], dice: &mut Dice) {
    let lead = runners[0].distance;
    for runner in runners {
        let catching_up = ((lead - runner.distance) >> 4).min(40) as u16;
        runner.distance += u32::from(runner.pace + catching_up + dice.roll(63));
    }
}

/// Returns the number of overtakings.
#[inline(never)]
fn reorder(runners: &mut [Runner]) -> u16 {
    let mut passes = 0;
    for start in 1..runners.len() {
        let mut place = start;
        while place > 0 && runners[place].distance > runners[place - 1].distance {
            runners.swap(place, place - 1);
            place -= 1;
            passes += 1;
        }
    }
    passes
}

fn standings(seed: u16) -> u32 {
    let (mut dice, mut sum) = (Dice(seed | 1), 0);
    let mut all: [Runner; 20] =
        core::array::from_fn(|i| Runner { distance: 0, pace: 200 + dice.roll(31), number: i as u16 });
    let runners = &mut all[..usize::from(12 + dice.roll(7))];
    for _ in 0..25 {
        advance(runners, &mut dice);
        sum = mix(mix(sum, reorder(runners)), runners[0].number);
    }
    sum.into()
}
