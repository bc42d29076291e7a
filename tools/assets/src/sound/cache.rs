//! Choosing the blocks of a song's samples that the driver keeps in its own memory, so as to read the ROM less.

use std::cmp::Reverse;

use mega_formats::sound::{BLOCK, CACHE_ROOM, CACHE_ROOMS};
use serde::{Deserialize, Serialize};

use super::PCM_RATE;
use super::dac::{Hit, PackedSample};
use super::log::VGM_RATE;

const CACHE_BYTES: usize = CACHE_ROOMS * CACHE_ROOM;

/// The first blocks of one sample.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cached {
    pub blocks: usize,
    /// In bytes, counting through the rooms.
    start: usize,
}

impl Cached {
    /// As `op::SAMPLE` has it.
    pub fn place(&self) -> u8 {
        (self.start / CACHE_ROOM + self.start % CACHE_ROOM) as u8
    }
}

/// One for each sample. The busiest come first in the cache, whose last rooms a game may need for other things.
pub fn plan(hits: &[Hit], samples: &[PackedSample]) -> Vec<Cached> {
    let mut plays: Vec<_> = samples.iter().map(|sample| vec![0u32; sample.loud_blocks.min(CACHE_BYTES)]).collect();
    for (index, hit) in hits.iter().enumerate() {
        let until_next = hits.get(index + 1).map(|next| f64::from(next.start.saturating_sub(hit.start)) / VGM_RATE);
        let seconds = hit.seconds.into_iter().chain(until_next).fold(f64::INFINITY, f64::min);
        let heard = (seconds * PCM_RATE / BLOCK as f64).ceil() as usize;
        plays[hit.sample].iter_mut().take(heard).for_each(|count| *count += 1);
    }
    // No block is played more often than the one before it, so each sample gets a run from its start.
    let mut blocks: Vec<_> = (0..samples.len())
        .flat_map(|sample| plays[sample].iter().filter(|&&count| count > 1).map(move |&count| (count, sample)))
        .collect();
    blocks.sort_by_key(|&(count, _)| Reverse(count));
    let (mut cached, mut order, mut free) = (vec![Cached::default(); samples.len()], Vec::new(), CACHE_BYTES);
    for (_, sample) in blocks {
        let Some(left) = free.checked_sub(samples[sample].block_bytes()) else { continue };
        order.extend((cached[sample].blocks == 0).then_some(sample));
        (cached[sample].blocks, free) = (cached[sample].blocks + 1, left);
    }
    let mut end = 0usize;
    for sample in order {
        // An aligned block lies within one room.
        let (size, cached) = (samples[sample].block_bytes(), &mut cached[sample]);
        cached.start = end.next_multiple_of(size);
        cached.blocks = cached.blocks.min((CACHE_BYTES - cached.start) / size);
        end = cached.start + cached.blocks * size;
    }
    cached
}
