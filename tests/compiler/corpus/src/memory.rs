//! Copying, filling and comparing at every parity, with lengths known and unknown to the compiler.

use core::array::from_fn;
use core::cell::Cell;

use mega_probe::{Random, cases, check, opaque};

cases![copy, overlap, fill, compare, known_lengths, long_blocks, copy_then_index, unaligned, swaps, moves, neighbours];

/// Starts at an even address, so that an offset's parity is the address's.
#[derive(Clone, Copy)]
#[repr(align(2))]
struct Even<const N: usize>([u8; N]);

fn numbered<const N: usize>(first: u8) -> Even<N> {
    opaque(Even(from_fn(|i| first.wrapping_add(i as u8))))
}

fn digest(bytes: &[u8]) -> u32 {
    let (mut sum, mut rest) = (0u32, bytes);
    while let [byte, others @ ..] = rest {
        (sum, rest) = ((sum << 1) ^ (sum >> 3) ^ *byte as u32, others);
    }
    sum
}

fn copy() {
    let (source, blank) = (numbered::<44>(1), numbered::<44>(100));
    for length in 0..=opaque(40) {
        for (to, from) in opaque([(0, 0), (0, 1), (1, 0), (1, 1)]) {
            let mut buffer = blank;
            buffer.0[to..to + length].copy_from_slice(&source.0[from..from + length]);
            check!(digest(&buffer.0), to, from, length);
        }
    }
}

fn overlap() {
    let blank = numbered::<48>(1);
    for length in 0..=opaque(40) {
        for (to, from) in opaque([(0, 2), (0, 1), (1, 2), (1, 5), (2, 0), (2, 1), (3, 0), (5, 1), (3, 3)]) {
            let mut buffer = blank;
            buffer.0.copy_within(from..from + length, to);
            check!(digest(&buffer.0), to, from, length);
        }
    }
}

fn fill() {
    let blank = numbered::<44>(1);
    for length in 0..=opaque(40) {
        for (to, value) in opaque([(0, 0), (1, 0), (0, 0xA5), (1, 0x5A)]) {
            let mut buffer = blank;
            buffer.0[to..to + length].fill(value);
            check!(digest(&buffer.0), to, value, length);
        }
    }
}

fn compare() {
    let mut random = Random::new(6);
    for length in 0..=opaque(40) {
        for (left, right) in opaque([(0, 0), (0, 1), (1, 0), (1, 1)]) {
            let (a, mut b) = (numbered::<44>(110 - left as u8), numbered::<44>(110 - right as u8));
            b.0[random.below(44)] = random.bits() as u8;
            let (a, b) = (&a.0[left..left + length], &b.0[right..right + length]);
            check!((a == b, a.cmp(b)), a, b);
        }
    }
}

/// These are expanded in line, some with their alignment known and some without.
fn known_lengths() {
    #[inline(never)]
    fn anywhere<const N: usize>(to: &mut [u8; N], from: &[u8; N], value: u8) {
        check!((to == from, from.as_slice().cmp(to)), N);
        *to = *from;
        check!((digest(opaque(&*to)), opaque(&*to) == from), N);
        to.fill(value);
    }
    fn length<const N: usize>() {
        let source = numbered::<72>(1);
        for (to, from) in opaque([(0, 0), (0, 1), (1, 0), (1, 1)]) {
            let mut buffer = numbered::<72>(100);
            anywhere::<N>(
                buffer.0[to..].first_chunk_mut().unwrap(),
                source.0[from..].first_chunk().unwrap(),
                opaque(0xC3),
            );
            check!(digest(&buffer.0), to, from, N);
        }
        let mut buffer = numbered::<72>(100);
        let steps: [fn(&mut Even<72>, &Even<72>); 7] = [
            |to, from| to.0[2..2 + N].copy_from_slice(&from.0[..N]),
            |to, from| to.0[1..1 + N].copy_from_slice(&from.0[3..3 + N]),
            |to, from| to.0[..N].copy_from_slice(&from.0[1..1 + N]),
            |to, _| to.0.copy_within(0..N, 2),
            |to, _| to.0.copy_within(4..4 + N, 0),
            |to, _| to.0[1..1 + N].fill(0),
            |to, from| to.0[..N].fill(from.0[9]),
        ];
        for (number, step) in opaque(steps).iter().enumerate() {
            step(&mut buffer, &source);
            check!(digest(&buffer.0), number, N);
        }
    }
    let lengths = [
        length::<1>,
        length::<2>,
        length::<3>,
        length::<4>,
        length::<6>,
        length::<7>,
        length::<8>,
        length::<13>,
        length::<16>,
        length::<33>,
        length::<66>,
    ];
    lengths.iter().for_each(|length| length());
}

fn long_blocks() {
    let mut random = Random::new(7);
    let mut words: [u16; 700] = from_fn(|_| random.bits() as u16);
    let copy = opaque(words);
    words.copy_within(..opaque(650), opaque(3));
    words[opaque(100)..400].fill(0);
    words[500..].copy_from_slice(&copy[..200]);
    words.rotate_left(opaque(77));
    check!(words);
    check!((words == copy, opaque(copy) == copy, opaque([0u32; 300]).iter().all(|&long| long == 0)));
}

fn copy_then_index() {
    let source: [u8; 40] = from_fn(|i| 200 - 3 * i as u8);
    let mut copy = [0; 40];
    copy.copy_from_slice(opaque(&source));
    for i in 0..40 {
        check!(copy[opaque(i)], i);
    }
}

fn unaligned() {
    let mut buffer = numbered::<24>(0x79);
    for offset in 0..opaque(4) {
        let bytes = &buffer.0[offset..];
        check!(u16::from_be_bytes(*bytes.first_chunk().unwrap()), offset);
        check!(i16::from_le_bytes(*bytes.first_chunk().unwrap()), offset);
        check!(u32::from_be_bytes(*bytes.first_chunk().unwrap()), offset);
        check!(u32::from_le_bytes(*bytes.first_chunk().unwrap()), offset);
        check!(u64::from_le_bytes(*bytes.first_chunk().unwrap()), offset);
        check!(u128::from_be_bytes(*bytes.first_chunk().unwrap()), offset);
        buffer.0[offset..][..4].copy_from_slice(&opaque(0xDEAD_BEEFu32).to_be_bytes());
        buffer.0[offset + 5..][..8].copy_from_slice(&opaque(-3i64 << 20).to_le_bytes());
        buffer.0[offset + 14..][..2].copy_from_slice(&[1, 2]);
        check!(buffer.0, offset);
    }
}

/// LLVM moves short arrays as integers of 24, 40, 48 and 56 bits.
fn swaps() {
    fn rows<const N: usize>() {
        let mut rows: [[u8; N]; 4] = opaque(from_fn(|row| from_fn(|i| (row * 50 + i * 7) as u8)));
        rows.swap(opaque(0), opaque(3));
        rows[1].reverse();
        rows[2] = opaque(core::convert::identity::<[u8; N]> as fn(_) -> _)(rows[1]);
        rows[2].rotate_right(1);
        check!((rows, rows[0] < rows[1], rows[1] == rows[2]), N);
    }
    [rows::<2>, rows::<3>, rows::<5>, rows::<6>, rows::<7>, rows::<11>, rows::<35>].iter().for_each(|rows| rows());
}

/// The temporary of a move may share its variable's place only if the two are never wanted together.
fn moves() {
    fn words(first: u16) -> [u16; 40] {
        from_fn(|i| opaque(first).wrapping_mul(i as u16 + 3))
    }
    let sum = |words: &[u16; 40]| opaque(words).iter().fold(0u16, |sum, &word| sum.rotate_left(1) ^ word);
    let mut kept = words(1);
    for turn in 0..opaque(4) {
        let fresh = words(turn);
        let moved = fresh;
        let mut copied = moved;
        opaque(&mut copied)[usize::from(turn)] ^= 0x55;
        check!(sum(&moved) ^ sum(&copied).rotate_left(3), turn);
        let old = opaque(&kept);
        kept = from_fn(|i| old[39 - i].wrapping_add(old[opaque(0)]).wrapping_add(moved[i]));
        let chosen = if opaque(turn) & 1 == 0 { words(7) } else { kept };
        let mapped = chosen.map(|word| word ^ opaque(turn));
        check!(sum(&kept) ^ sum(&mapped).rotate_left(5), turn);
    }
}

/// Copies of neighbouring words may become one long only if no store comes between that changes what is read.
fn neighbours() {
    #[inline(never)]
    fn together(cells: &[Cell<u16>; 2], to: &[Cell<u16>; 2]) {
        let (a, b) = (cells[0].get(), cells[1].get());
        to[0].set(a);
        to[1].set(b);
    }
    #[inline(never)]
    fn in_turn(cells: &[Cell<u16>; 2], to: &[Cell<u16>; 2]) {
        to[0].set(cells[0].get());
        to[1].set(cells[1].get());
    }
    #[inline(never)]
    fn backwards(cells: &[Cell<u16>; 2], to: &[Cell<u16>; 2]) {
        to[1].set(cells[1].get());
        to[0].set(cells[0].get());
    }
    #[inline(never)]
    fn crossed(cells: &[Cell<u16>; 2], to: &[Cell<u16>; 2]) {
        let (a, b) = (cells[0].get(), cells[1].get());
        to[0].set(b);
        to[1].set(a);
    }
    #[inline(never)]
    fn watched(cells: &[Cell<u16>; 2], to: &[Cell<u16>; 2]) {
        to[0].set(0x1234);
        let seen = cells[1].get();
        to[1].set(0x5678);
        cells[0].set(seen);
    }
    for (kind, copy) in [together, in_turn, backwards, crossed, watched].into_iter().enumerate() {
        for to in 0..opaque(5) {
            let cells: [Cell<u16>; 6] = from_fn(|i| Cell::new(0x1111 * (i as u16 + 1)));
            copy(cells[2..].first_chunk().unwrap(), cells[to..].first_chunk().unwrap());
            cells.iter().for_each(|cell| check!(cell.get(), kind, to));
        }
    }
}
