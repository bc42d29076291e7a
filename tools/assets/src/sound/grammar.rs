//! Finding the phrases that repeat, by pairing up neighbours (Re-Pair) and keeping the pairs that pay for their calls.

use std::collections::{HashMap, HashSet};

/// What a call is charged, in bytes. It takes two or three, and as much of the Z80's time as two commands.
const CALL_COST: usize = 3;

/// Symbols from the number of terminals on stand for phrases, each of which uses only those before it.
pub struct Grammar {
    pub phrases: Vec<Vec<u32>>,
    pub sequences: Vec<Vec<u32>>,
}

/// `sizes` are those of the terminals, in bytes. Calls nest up to `deepest`.
pub fn find(mut sequences: Vec<Vec<u32>>, sizes: &[usize], deepest: usize) -> Grammar {
    let mut pairs = Vec::new();
    while pair_up(&mut sequences, &mut pairs, sizes.len()) {}

    let mut uses = vec![0; sizes.len() + pairs.len()];
    pairs.iter().flatten().chain(sequences.iter().flatten()).for_each(|&symbol| uses[symbol as usize] += 1);
    let mut phrases: Vec<Vec<u32>> = Vec::new();
    let mut depths = vec![0; sizes.len()];
    // What each symbol is written as: itself, a call, or the contents of a pair that was not worth one.
    let mut spellings: Vec<Vec<u32>> = (0..sizes.len() as u32).map(|terminal| vec![terminal]).collect();
    for (pair, &uses) in pairs.iter().zip(&uses[sizes.len()..]) {
        let mut body = pair.map(|symbol| &spellings[symbol as usize][..]).concat();
        let size: usize = body.iter().map(|&symbol| sizes.get(symbol as usize).unwrap_or(&CALL_COST)).sum();
        if uses * size > size + 1 + uses * CALL_COST {
            let shallower = |symbol: u32| match depths[symbol as usize] {
                depth if depth == deepest => phrases[symbol as usize - sizes.len()].clone(),
                _ => vec![symbol],
            };
            body = body.into_iter().flat_map(shallower).collect();
            depths.push(1 + body.iter().map(|&symbol| depths[symbol as usize]).max().unwrap_or(0));
            phrases.push(std::mem::replace(&mut body, vec![depths.len() as u32 - 1]));
        }
        spellings.push(body);
    }
    let spell =
        |sequence: &Vec<u32>| sequence.iter().flat_map(|&symbol| &spellings[symbol as usize]).copied().collect();
    Grammar { sequences: sequences.iter().map(spell).collect(), phrases }
}

/// Replaces the commonest pairs that cannot overlap each other, and returns whether there were any.
fn pair_up(sequences: &mut [Vec<u32>], pairs: &mut Vec<[u32; 2]>, terminals: usize) -> bool {
    let mut counts: HashMap<[u32; 2], usize> = HashMap::new();
    for sequence in sequences.iter() {
        let mut last = None;
        for &pair in sequence.array_windows() {
            // In a run of one symbol, only every other pair can be replaced.
            last = (last != Some(pair)).then_some(pair);
            *counts.entry(pair).or_default() += usize::from(last.is_some());
        }
    }
    let least = (counts.values().max().unwrap_or(&0) * 3 / 4).max(2);
    let mut common: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= least).collect();
    common.sort_unstable_by_key(|&(pair, count)| (std::cmp::Reverse(count), pair));

    let (mut lefts, mut rights, mut chosen) = (HashSet::new(), HashSet::new(), HashMap::new());
    for (pair @ [left, right], _) in common {
        if !rights.contains(&left) && !lefts.contains(&right) {
            lefts.insert(left);
            rights.insert(right);
            chosen.insert(pair, (terminals + pairs.len()) as u32);
            pairs.push(pair);
        }
    }
    for sequence in sequences {
        let (mut rest, mut shorter) = (&sequence[..], Vec::with_capacity(sequence.len()));
        while let Some(&first) = rest.first() {
            let symbol = rest.first_chunk::<2>().and_then(|pair| chosen.get(pair));
            shorter.push(*symbol.unwrap_or(&first));
            rest = &rest[1 + usize::from(symbol.is_some())..];
        }
        *sequence = shorter;
    }
    !chosen.is_empty()
}
