use mega_formats::BLOCK;

use super::matches::Matcher;

const NEAR: usize = 128;
const LONGEST_MATCH: usize = 256;
/// A token takes the unpacker as long as several bytes, so it is priced this many bits above its size.
const TOKEN_SURCHARGE: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Literals,
    LastDistance,
    NewDistance,
}

/// The cheapest known way to a place in the block.
#[derive(Clone, Copy)]
struct Arrival {
    bits: usize,
    /// Its last token.
    kind: Kind,
    len: usize,
    distance: usize,
    /// Whether the token before that was literals.
    follows_literals: bool,
}

fn number_bits(number: usize) -> usize {
    2 * number.ilog2() as usize + 1
}

pub fn compress(data: &[u8]) -> Vec<u8> {
    let matcher = Matcher::new(data, BLOCK, |at| u16::from_be_bytes([data[at], *data.get(at + 1).unwrap_or(&0)]));
    let mut writer = Writer::default();
    for (start, mut block) in (0..).step_by(BLOCK).zip(data.chunks(BLOCK)) {
        for Arrival { kind, len, distance, .. } in parse(&matcher, start, block.len()) {
            writer.token(kind, len);
            match kind {
                Kind::Literals => writer.bytes.extend(&block[..len]),
                Kind::LastDistance => {}
                Kind::NewDistance if distance <= NEAR => writer.bytes.push((256 - distance) as u8),
                Kind::NewDistance => {
                    let offset = 129 * 16 - distance;
                    writer.bytes.push((offset >> 4) as u8);
                    (0..4).rev().for_each(|bit| writer.bit(offset >> bit & 1 == 1));
                }
            }
            block = &block[len..];
        }
        writer.token(Kind::NewDistance, 2);
        writer.bytes.push(0);
        writer.free_bits = 0;
    }
    writer.bytes
}

/// The tokens of a block. Each place keeps its best arrival by a match (index 0) and by literals (index 1).
fn parse(matcher: &Matcher<u8>, start: usize, len: usize) -> Vec<Arrival> {
    let mut best: Vec<[Option<Arrival>; 2]> = vec![[None; 2]; len + 1];
    best[0][0] = Some(Arrival { bits: 0, kind: Kind::NewDistance, len: 0, distance: 4, follows_literals: false });
    let cheapest = |arrivals: [Option<Arrival>; 2]| {
        arrivals.into_iter().flatten().min_by_key(|arrival| arrival.bits).expect("literals reach every place")
    };
    for at in 0..len {
        let [by_match, by_literals] = best[at];
        let either = cheapest(best[at]);
        let mut offer = |end: usize, arrival: Arrival| {
            let known = &mut best[end][usize::from(arrival.kind == Kind::Literals)];
            if known.is_none_or(|known| arrival.bits < known.bits) {
                *known = Some(arrival);
            }
        };
        let after = |from: Arrival, kind: Kind, len: usize, distance: usize, bits: usize| Arrival {
            bits: from.bits + 1 + TOKEN_SURCHARGE + bits,
            kind,
            len,
            distance,
            follows_literals: from.kind == Kind::Literals,
        };
        if let Some(from) = by_match {
            offer(at + 1, after(from, Kind::Literals, 1, from.distance, 1 + 8));
        }
        if let Some(from) = by_literals {
            let bits = from.bits + 8 + number_bits(from.len + 1) - number_bits(from.len);
            offer(at + 1, Arrival { bits, len: from.len + 1, ..from });
            for len in 1..=matcher.len(start + at, from.distance, LONGEST_MATCH) {
                offer(at + len, after(from, Kind::LastDistance, len, from.distance, number_bits(len)));
            }
        }
        let mut shortest = 2;
        for (distance, longest) in matcher.matches(start + at, 1..=BLOCK, LONGEST_MATCH) {
            for len in shortest..=longest {
                let bits = number_bits(len - 1) + if distance <= NEAR { 8 } else { 12 };
                offer(at + len, after(either, Kind::NewDistance, len, distance, bits));
            }
            shortest = longest + 1;
        }
    }

    let (mut tokens, mut at) = (vec![cheapest(best[len])], len);
    while let Some(&Arrival { len, follows_literals, .. }) = tokens.last().filter(|token| token.len < at) {
        at -= len;
        tokens.extend(best[at][usize::from(follows_literals)]);
    }
    tokens.reverse();
    tokens
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// The byte that is taking bits, and how many more it takes.
    bit_byte: usize,
    free_bits: u8,
}

impl Writer {
    fn bit(&mut self, is_set: bool) {
        if self.free_bits == 0 {
            (self.bit_byte, self.free_bits) = (self.bytes.len(), 8);
            self.bytes.push(0);
        }
        self.free_bits -= 1;
        self.bytes[self.bit_byte] |= u8::from(is_set) << self.free_bits;
    }

    fn token(&mut self, kind: Kind, len: usize) {
        let number = len - usize::from(kind == Kind::NewDistance);
        self.bit(kind == Kind::NewDistance);
        for bit in (0..number.ilog2()).rev() {
            self.bit(false);
            self.bit(number >> bit & 1 == 1);
        }
        self.bit(true);
    }
}
