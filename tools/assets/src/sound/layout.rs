//! The bytes of a song: its instruments, and then each track after the phrases that it is first to call. Its samples
//! lie somewhere before them.

use std::collections::HashMap;

use mega_formats::sound::{BLOCK, block_count, op};
use serde::{Deserialize, Serialize};

use super::cache::Cached;
use super::grammar;
use super::tracks::{Command, Placed, Track};

const BANK: usize = 0x8000;
const SAMPLE_COMMAND_BYTES: usize = 9;

/// All of a sound but its samples.
#[derive(Default, Serialize, Deserialize)]
pub struct Score {
    /// Whole blocks, with a gap for each command that starts a sample.
    pub bytes: Vec<u8>,
    /// Each channel, and where its stream starts.
    pub tracks: Vec<(u8, u32)>,
    gaps: Vec<Gap>,
    /// One for each sample.
    cached: Vec<Cached>,
}

#[derive(Serialize, Deserialize)]
struct Gap {
    at: usize,
    sample: usize,
    blocks: u16,
}

/// Where a sample lies in a bundle, and in what form.
pub struct Stored {
    pub start: usize,
    pub loud_blocks: usize,
    pub blocks: usize,
    pub is_half_rate: bool,
}

/// Adds a score to a bundle that holds its samples, and returns where it starts.
pub fn append(bundle: &mut Vec<u8>, score: &Score, samples: &[Stored]) -> usize {
    let start = bundle.len();
    bundle.extend(&score.bytes);
    for gap in &score.gaps {
        let (at, sample) = (start + gap.at, &samples[gap.sample]);
        let blocks = usize::from(gap.blocks).min(sample.blocks);
        let quiet_blocks = blocks.saturating_sub(sample.loud_blocks) as u8;
        let cached = &score.cached[gap.sample];
        let rate = if sample.is_half_rate { op::SAMPLE_AT_HALF_RATE } else { 0 };
        let rest = [quiet_blocks, cached.blocks.min(sample.loud_blocks) as u8, cached.place() | rate];
        let command = [&far(op::SAMPLE, at, sample.start)[..], &block_count(blocks as u16), &rest].concat();
        bundle[at..][..SAMPLE_COMMAND_BYTES].copy_from_slice(&command);
    }
    start
}

/// A command that lies `at` some place, with the far distance back to `target`.
fn far(command: u8, at: usize, target: usize) -> [u8; 4] {
    let back = at + 4 - target;
    let banks = (back - 1) / BANK;
    let [low, high] = ((back - banks * BANK) as u16).wrapping_neg().to_le_bytes();
    [command, low, high, banks as u8]
}

struct Writer<'a> {
    bytes: Vec<u8>,
    gaps: Vec<Gap>,
    instrument_offsets: HashMap<&'a [u8], usize>,
    terminals: Vec<&'a Command>,
    phrases: &'a [Vec<u32>],
    phrase_offsets: HashMap<u32, usize>,
}

pub fn lay_out<'a>(tracks: &'a [Track], cached: Vec<Cached>, call_depth: usize) -> Score {
    let (mut terminals, mut symbols) = (Vec::new(), HashMap::new());
    let mut symbol = |Placed { command, is_pinned }: &'a Placed| {
        let mut new_symbol = || {
            terminals.push(command);
            terminals.len() as u32 - 1
        };
        // A symbol that occurs once is in no phrase.
        if *is_pinned { new_symbol() } else { *symbols.entry(command).or_insert_with(new_symbol) }
    };
    let parts = tracks.iter().flat_map(|track| [&track.intro, &track.repeated]);
    let sequences = parts.map(|commands| commands.iter().map(&mut symbol).collect()).collect();
    let size = |command: &&Command| match command {
        Command::Bytes(bytes) => bytes.len(),
        Command::Instrument(_) => 4,
        Command::Sample { .. } => SAMPLE_COMMAND_BYTES,
    };
    let grammar = grammar::find(sequences, &terminals.iter().map(size).collect::<Vec<_>>(), call_depth);

    let (mut bytes, mut instrument_offsets) = (Vec::new(), HashMap::new());
    for command in &terminals {
        if let Command::Instrument(values) = command {
            instrument_offsets.entry(&values[..]).or_insert_with(|| {
                if bytes.len() % BLOCK + values.len() > BLOCK {
                    bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
                }
                bytes.extend(values);
                bytes.len() - values.len()
            });
        }
    }
    let (phrases, phrase_offsets) = (&grammar.phrases, HashMap::new());
    let mut writer = Writer { bytes, gaps: Vec::new(), instrument_offsets, terminals, phrases, phrase_offsets };
    let parts = tracks.iter().zip(grammar.sequences.as_chunks().0);
    let starts =
        parts.map(|(track, [intro, repeated])| (track.channel, writer.track(intro, repeated) as u32)).collect();
    let Writer { mut bytes, gaps, .. } = writer;
    bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
    Score { bytes, tracks: starts, gaps, cached }
}

impl Writer<'_> {
    fn track(&mut self, intro: &[u32], repeated: &[u32]) -> usize {
        self.phrases_of(intro);
        self.phrases_of(repeated);
        let (start, loop_start) = (self.sequence(intro), self.sequence(repeated));
        if repeated.is_empty() {
            self.bytes.push(op::END);
        } else {
            self.far(op::JUMP, loop_start);
        }
        start
    }

    fn phrases_of(&mut self, sequence: &[u32]) {
        for &symbol in sequence {
            if let Some(index) = (symbol as usize).checked_sub(self.terminals.len())
                && !self.phrase_offsets.contains_key(&symbol)
            {
                let body = &self.phrases[index];
                self.phrases_of(body);
                let offset = self.sequence(body);
                self.bytes.push(op::RETURN);
                self.phrase_offsets.insert(symbol, offset);
            }
        }
    }

    fn sequence(&mut self, symbols: &[u32]) -> usize {
        let start = self.bytes.len();
        for symbol in symbols {
            match self.terminals.get(*symbol as usize) {
                Some(Command::Bytes(bytes)) => self.bytes.extend(bytes),
                Some(Command::Instrument(values)) => self.far(op::INSTRUMENT, self.instrument_offsets[&values[..]]),
                Some(&&Command::Sample { index, blocks }) => {
                    self.gaps.push(Gap { at: self.bytes.len(), sample: index, blocks });
                    self.bytes.extend([0; SAMPLE_COMMAND_BYTES]);
                }
                None => self.call(self.phrase_offsets[symbol]),
            }
        }
        start
    }

    fn call(&mut self, target: usize) {
        let back = self.bytes.len() - target;
        let distance = |size: usize| ((back + size) as u16).wrapping_neg().to_le_bytes();
        if back + 2 <= 0x1000 {
            self.bytes.extend([op::CALL | distance(2)[1] & 15, distance(2)[0]]);
        } else if back + 3 <= BANK {
            self.bytes.extend([op::LONG_CALL, distance(3)[0], distance(3)[1]]);
        } else {
            self.far(op::FAR_CALL, target);
        }
    }

    fn far(&mut self, command: u8, target: usize) {
        self.bytes.extend(far(command, self.bytes.len(), target));
    }
}
