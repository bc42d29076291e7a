use mega_formats::{BLOCK, FAST_STEPS};

use super::matches::Matcher;

const WORDS: usize = BLOCK / 2;
/// The offset that stands for the place where a token's own output starts.
const OFFSET_BIAS: usize = 1016;
const LONGEST_MATCH: usize = 32;
/// A token costs the unpacker as much as seven copied words, so it is priced above a literal.
const TOKEN_COST: usize = 3;
const LITERAL_COST: usize = 2;

pub fn compress(data: &[u8]) -> Vec<u8> {
    let words: Vec<u16> = data.chunks(2).map(|pair| u16::from_be_bytes([pair[0], pair[pair.len() - 1]])).collect();
    let matcher = Matcher::new(&words, WORDS, |at| words[at]);
    let mut stream: Vec<u16> = Vec::new();
    for (start, block) in (0..).step_by(WORDS).zip(words.chunks(WORDS)) {
        let longest = |at: usize| matcher.matches(start + at, 2..=OFFSET_BIAS, LONGEST_MATCH).pop().unwrap_or((0, 0));
        let matches: Vec<_> = (0..block.len()).map(longest).chain([(0, 0)]).collect();

        // From the end backwards: the cost of the rest of the block, and the step that reaches it.
        let mut best = vec![(0, 0); block.len() + 1];
        for at in (0..block.len()).rev() {
            let options = FAST_STEPS.iter().enumerate().filter_map(|(step, &(literals, matched))| {
                let (literals, matched) = (usize::from(literals), usize::from(matched));
                let fits = matches.get(at + literals)?.1 >= matched;
                fits.then(|| (TOKEN_COST + LITERAL_COST * literals + best[at + literals + matched].0, step))
            });
            best[at] = options.min().expect("one literal always fits");
        }

        let mut at = 0;
        while at < block.len() {
            let step = best[at].1;
            let (literals, matched) = (usize::from(FAST_STEPS[step].0), usize::from(FAST_STEPS[step].1));
            let offset = if matched == 0 { 0 } else { OFFSET_BIAS + literals - matches[at + literals].0 };
            stream.push((step << 10 | offset) as u16);
            stream.extend(&block[at..at + literals]);
            at += literals + matched;
        }
        stream.push((FAST_STEPS.len() << 10) as u16);
    }
    stream.into_iter().flat_map(u16::to_be_bytes).collect()
}
