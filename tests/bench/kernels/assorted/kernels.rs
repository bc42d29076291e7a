//! Odd jobs from many kinds of game. `kernels.c` holds the same work in C, with the same results.

/// A benchmark: its name, and a function from a seed to a checksum.
pub type Kernel = (&'static str, fn(u16) -> u32);

pub const KERNELS: &[Kernel] = &[
    ("rocks", rocks),
    ("lifts", lifts),
    ("drop_four", drop_four),
    ("banner", banner),
    ("initiative", initiative),
    ("craters", craters),
    ("cycling", cycling),
    ("ferry", ferry),
    ("hitboxes", hitboxes),
    ("dialogue", dialogue),
    ("belts", belts),
    ("scanlines", scanlines),
    ("wages", wages),
    ("worm", worm),
    ("planar", planar),
    ("radar", radar),
];

struct Noise(u16);

impl Noise {
    fn next(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(17).wrapping_add(0x5A35);
        self.0 >> 7
    }
    fn masked(&mut self, mask: u16) -> i16 {
        (self.next() & mask) as i16
    }
}

fn fold(sum: u16, value: u16) -> u16 {
    sum.rotate_left(1) ^ value
}

fn rocks(seed: u16) -> u32 {
    #[derive(Clone, Copy)]
    struct Rock {
        x: i32,
        y: i32,
        dx: i16,
        dy: i16,
    }
    let mut noise = Noise(seed);
    let mut rocks: [Rock; 24] = core::array::from_fn(|_| Rock {
        x: i32::from(noise.masked(255)) << 8,
        y: i32::from(noise.masked(127)) << 8,
        dx: noise.masked(511) - 256,
        dy: noise.masked(511) - 256,
    });
    let wrap = |at: i32, size: i32| {
        if at < 0 {
            at + size
        } else if at >= size {
            at - size
        } else {
            at
        }
    };
    let mut near = 0u16;
    for _ in 0..30 {
        for rock in &mut rocks {
            rock.x = wrap(rock.x + i32::from(rock.dx), 320 << 8);
            rock.y = wrap(rock.y + i32::from(rock.dy), 224 << 8);
            if (100..220).contains(&(rock.x >> 8)) && (60..160).contains(&(rock.y >> 8)) {
                near += 1;
            }
        }
    }
    near.into()
}

fn lifts(seed: u16) -> u32 {
    #[derive(Clone, Copy)]
    struct Lift {
        x: i16,
        y: i16,
        top: i16,
        speed: i16,
    }
    let mut noise = Noise(seed);
    let mut lifts: [Lift; 8] =
        core::array::from_fn(|i| Lift { x: i as i16 * 32, y: 120, top: noise.masked(63), speed: noise.masked(1) + 1 });
    let (mut x, mut y, mut fall, mut rides) = (0i16, 0i16, 0i16, 0u16);
    for _ in 0..120 {
        for lift in &mut lifts {
            lift.y += lift.speed;
            if lift.y <= lift.top || lift.y >= 160 {
                lift.speed = -lift.speed;
            }
        }
        x = (x + 1) & 255;
        fall += 1;
        match lifts.iter().find(|lift| x >= lift.x && x < lift.x + 24 && y <= lift.y + 2 && y + fall >= lift.y) {
            Some(lift) => (y, fall, rides) = (lift.y, 2, rides + 1),
            None if y > 200 => (y, fall) = (0, 0),
            None => y += fall,
        }
    }
    fold(rides, y as u16).into()
}

fn drop_four(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut sum = 0u16;
    for _ in 0..3 {
        let (mut board, mut heights) = ([0u8; 160], [0u8; 8]);
        for turn in 0..48u8 {
            let (column, player) = (usize::from(noise.next() & 7), 1 + (turn & 1));
            if heights[column] == 8 {
                continue;
            }
            heights[column] += 1;
            let at = usize::from(heights[column]) * 16 + column + 1;
            board[at] = player;
            let mut best = 0u16;
            for step in [1, 15, 16, 17] {
                let (mut length, mut ahead, mut behind) = (1, at + step, at - step);
                while board[ahead] == player {
                    length += 1;
                    ahead += step;
                }
                while board[behind] == player {
                    length += 1;
                    behind -= step;
                }
                best = best.max(length);
            }
            sum = fold(sum, best);
        }
    }
    sum.into()
}

fn banner(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let text: [u8; 64] = core::array::from_fn(|_| noise.next() as u8 & 127);
    let mut cells = [0u16; 40];
    let mut sum = 0u16;
    for frame in 0..30usize {
        for (i, cell) in cells.iter_mut().enumerate() {
            let letter = text[(frame + i) % text.len()];
            *cell = match letter {
                b'a'..=b'z' => 0x2100 + u16::from(letter - b'a'),
                b'A'..=b'Z' => 0x4100 + u16::from(letter - b'A'),
                b'0'..=b'9' => 0x011A + u16::from(letter - b'0'),
                _ => 0,
            };
        }
        sum = fold(sum, cells[frame] ^ cells[39]);
    }
    sum.into()
}

fn initiative(seed: u16) -> u32 {
    #[derive(Clone, Copy)]
    struct Fighter {
        gauge: u16,
        speed: u16,
        health: i16,
        power: i16,
    }
    let mut noise = Noise(seed);
    let mut party: [Fighter; 8] = core::array::from_fn(|_| Fighter {
        gauge: 0,
        speed: (noise.next() & 15) + 8,
        health: 100,
        power: noise.masked(15) + 4,
    });
    let mut blows = 0u16;
    for _ in 0..110 {
        for i in 0..party.len() {
            if party[i].health <= 0 {
                continue;
            }
            party[i].gauge += party[i].speed;
            if party[i].gauge >= 100 {
                party[i].gauge -= 100;
                let target = usize::from(noise.next() & 3) + if i < 4 { 4 } else { 0 };
                party[target].health -= party[i].power >> 1;
                blows += 1;
            }
        }
    }
    party.iter().fold(blows, |sum, fighter| fold(sum, fighter.health as u16)).into()
}

fn craters(seed: u16) -> u32 {
    static DEPTHS: [i16; 13] = [1, 3, 4, 5, 6, 6, 7, 6, 6, 5, 4, 3, 1];
    let mut noise = Noise(seed);
    let mut ground = [100i16; 96];
    for _ in 0..16 {
        let (mut x, mut y, dx, mut dy) = (0i16, 110i16 << 4, noise.masked(15) + 10, noise.masked(31) + 10);
        while x >> 4 < 80 && y >> 4 > ground[(x >> 4) as usize] {
            x += dx;
            y += dy;
            dy -= 2;
        }
        let left = (x >> 4) as usize;
        for (height, depth) in ground[left..left + 13].iter_mut().zip(&DEPTHS) {
            *height = (*height - depth).max(20);
        }
    }
    ground.iter().fold(0, |sum, &height| fold(sum, height as u16)).into()
}

fn cycling(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut colours: [u16; 64] = core::array::from_fn(|_| noise.next() << 3 & 0xEEE);
    let mut bands: [[u16; 4]; 6] =
        core::array::from_fn(|i| [i as u16 * 10, (noise.next() & 3) + 4, (noise.next() & 3) + 1, 0]);
    for _ in 0..100 {
        for [first, length, period, wait] in &mut bands {
            if *wait > 0 {
                *wait -= 1;
                continue;
            }
            *wait = *period;
            let band = &mut colours[usize::from(*first)..][..usize::from(*length)];
            let mut carried = band[band.len() - 1];
            for colour in band {
                core::mem::swap(colour, &mut carried);
            }
        }
    }
    colours.iter().fold(0, |sum, &colour| fold(sum, colour)).into()
}

fn ferry(seed: u16) -> u32 {
    struct Queue {
        items: [u16; 32],
        head: u16,
        length: u16,
    }
    impl Queue {
        fn push(&mut self, item: u16) -> bool {
            let has_room = self.length < 32;
            if has_room {
                self.items[usize::from((self.head + self.length) & 31)] = item;
                self.length += 1;
            }
            has_room
        }
        fn pop(&mut self) -> Option<u16> {
            self.length = self.length.checked_sub(1)?;
            let item = self.items[usize::from(self.head)];
            self.head = (self.head + 1) & 31;
            Some(item)
        }
    }
    let mut noise = Noise(seed);
    let mut queue = Queue { items: [0; 32], head: 0, length: 0 };
    let (mut lost, mut sum) = (0u16, 0u16);
    for _ in 0..100 {
        for _ in 0..noise.next() & 7 {
            if !queue.push((noise.next() & 63) + 8) {
                lost += 1;
            }
        }
        let mut load = 0;
        while load < 110
            && let Some(weight) = queue.pop()
        {
            load += weight;
        }
        sum = fold(sum, load);
    }
    fold(sum, lost).into()
}

fn hitboxes(seed: u16) -> u32 {
    #[derive(Clone, Copy)]
    struct Zone {
        left: i8,
        top: i8,
        right: i8,
        bottom: i8,
    }
    let mut noise = Noise(seed);
    let poses: [[Zone; 3]; 8] = core::array::from_fn(|_| {
        core::array::from_fn(|_| {
            let (left, top) = (noise.masked(31) as i8 - 16, noise.masked(31) as i8 - 16);
            Zone { left, top, right: left + 14, bottom: top + 10 }
        })
    });
    let mut hits = 0u16;
    for _ in 0..90 {
        let (own, other) = (&poses[usize::from(noise.next() & 7)], &poses[usize::from(noise.next() & 7)]);
        let (gap, rise) = (noise.masked(31), noise.masked(15));
        for a in own {
            for b in other {
                if i16::from(a.right) > gap - i16::from(b.right)
                    && i16::from(a.left) < gap - i16::from(b.left)
                    && i16::from(a.bottom) > i16::from(b.top) + rise
                    && i16::from(a.top) < i16::from(b.bottom) + rise
                {
                    hits += 1;
                }
            }
        }
    }
    hits.into()
}

fn dialogue(seed: u16) -> u32 {
    static WORDS: [&[u8]; 8] = [b"the ", b"castle ", b"of ", b"sword ", b"find ", b"a ", b"princess ", b"north "];
    let mut noise = Noise(seed);
    let mut sum = 0u16;
    for _ in 0..12 {
        let script: [u8; 24] = core::array::from_fn(|_| noise.next() as u8);
        let (mut line, mut length) = ([0u8; 220], 0);
        for &code in &script {
            if code < 128 {
                line[length] = code;
                length += 1;
            } else {
                for &letter in WORDS[usize::from(code & 7)] {
                    line[length] = letter;
                    length += 1;
                }
            }
        }
        sum = line[..length].iter().fold(sum, |sum, &letter| fold(sum, letter.into()));
    }
    sum.into()
}

fn belts(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut belts: [[Option<u8>; 20]; 3] = [[None; 20]; 3];
    let mut shipped = 0u16;
    for _ in 0..30 {
        for belt in &mut belts {
            if noise.next() & 3 == 0
                && let Some(item) = belt[19].take()
            {
                shipped += u16::from(item);
            }
            for i in (1..20).rev() {
                if belt[i].is_none() {
                    belt[i] = belt[i - 1].take();
                }
            }
            if belt[0].is_none() && noise.next() & 1 == 0 {
                belt[0] = Some(noise.next() as u8);
            }
        }
    }
    belts.as_flattened().iter().fold(shipped, |sum, item| fold(sum, item.unwrap_or(0).into())).into()
}

fn scanlines(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut sum = 0u16;
    for _ in 0..4 {
        let mut crowd = [0u8; 224];
        for _ in 0..30 {
            let (top, height, width) = (noise.masked(255) - 24, noise.masked(24) + 8, noise.masked(3) as u8 + 1);
            for line in top.max(0)..(top + height).min(224) {
                crowd[line as usize] += width;
            }
        }
        sum = fold(sum, crowd.iter().filter(|&&cells| cells > 10).count() as u16);
    }
    sum.into()
}

fn wages(seed: u16) -> u32 {
    static LEVELS: [u32; 10] = [100, 300, 700, 1500, 3100, 6300, 12700, 25500, 51100, u32::MAX];
    #[derive(Clone, Copy, Default)]
    struct Hero {
        experience: u32,
        level: u16,
        strength: u16,
    }
    let mut noise = Noise(seed);
    let mut heroes = [Hero::default(); 4];
    for _ in 0..130 {
        let prize = noise.next();
        for hero in &mut heroes {
            hero.experience += u32::from(prize / (hero.level + 1));
            while hero.experience >= LEVELS[usize::from(hero.level)] {
                hero.level += 1;
                hero.strength += (noise.next() & 3) + 1;
            }
        }
    }
    heroes.iter().fold(0, |sum, hero| fold(sum, hero.strength + hero.experience as u16)).into()
}

fn worm(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut joints = [(0i16, 0i16); 16];
    for _ in 0..60 {
        joints[0].0 += noise.masked(63) - 24;
        joints[0].1 += noise.masked(63) - 32;
        for i in 1..joints.len() {
            let (lead, joint) = (joints[i - 1], &mut joints[i]);
            joint.0 += ((lead.0 - joint.0) >> 1).clamp(-12, 12);
            joint.1 += ((lead.1 - joint.1) >> 1).clamp(-12, 12);
        }
    }
    joints.iter().fold(0, |sum, joint| fold(sum, (joint.0 ^ joint.1) as u16)).into()
}

fn planar(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let planes: [[u8; 2]; 48] = core::array::from_fn(|_| [noise.next() as u8, noise.next() as u8]);
    let mut sum = 0u32;
    for base in [0, 4, 8] {
        for &[mut low, mut high] in &planes {
            let mut row = 0u32;
            for _ in 0..8 {
                let colour = (low >> 7) | (high >> 7) << 1;
                row = row << 4 | if colour == 0 { 0 } else { u32::from(colour + base) };
                (low, high) = (low << 1, high << 1);
            }
            sum = sum.rotate_left(1) ^ row;
        }
    }
    sum
}

fn radar(seed: u16) -> u32 {
    let mut noise = Noise(seed);
    let mut ships: [(i16, i16, u8); 32] =
        core::array::from_fn(|_| (noise.masked(511) * 2, noise.masked(511), noise.next() as u8 & 3));
    let mut dots = [[0u16; 3]; 16];
    let mut sum = 0u16;
    for frame in 0..30i16 {
        let (x, y, mut shown) = (200 + frame * 16, 256, 0);
        for (ship_x, ship_y, team) in &mut ships {
            *ship_x += i16::from(*team);
            let (dx, dy) = ((*ship_x - x) >> 3, (*ship_y - y) >> 3);
            if *team != 0 && (-32..32).contains(&dx) && (-24..24).contains(&dy) && shown < dots.len() {
                dots[shown] = [(dy + 160) as u16, 0x300 + u16::from(*team), (dx + 400) as u16];
                shown += 1;
            }
        }
        sum = dots[..shown].iter().fold(sum, |sum, dot| fold(sum, dot[0] + dot[1] + dot[2]));
    }
    sum.into()
}
