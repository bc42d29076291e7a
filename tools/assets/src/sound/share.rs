//! Keeping a sample once when several songs and effects play it.
//!
//! A song reaches its samples by distances, so that it can lie in any bank. Sounds that share a sample therefore go into
//! one bundle of bytes, which the linker moves, keeps or drops as a whole.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use mega_formats::sound::BLOCK;

use super::dac::PackedSample;
use super::{PackedSound, layout};

/// A page of the mapper. A bundle has no more pages than its longest sound alone, so that it needs no more windows.
const PAGE: usize = 512 << 10;

/// The bytes of all songs and effects.
#[derive(Default)]
pub struct Bundles {
    /// Each is whole blocks long.
    pub bytes: Vec<Vec<u8>>,
    /// One for each sound, in order.
    pub places: Vec<Place>,
}

#[derive(Clone, Default)]
pub struct Place {
    pub bundle: usize,
    /// The part of the bundle that the driver reads to play this sound.
    pub range: Range<usize>,
    /// Each channel, and where its stream starts within `range`.
    pub tracks: Vec<(u8, u32)>,
    /// What the sound adds to the sounds before it.
    pub added_bytes: usize,
}

/// One sample of one sound.
struct Use<'a> {
    sound: usize,
    /// Its number within that sound.
    index: usize,
    sample: &'a PackedSample,
    values: Vec<u8>,
    /// An effect's voice plays a sample to its end, and cannot unpack a quiet end.
    is_effect: bool,
}

impl Use<'_> {
    /// Whether this sample can be played in place of `other`. Songs often cut the same drum short at different places.
    fn serves(&self, other: &Use) -> bool {
        let start = &other.values[..other.sample.exact_values];
        let is_start = || !other.is_effect && start.len() >= BLOCK && self.values.starts_with(start);
        self.sample.is_half_rate == other.sample.is_half_rate && (self.values == other.values || is_start())
    }
}

/// The uses of one sample, the longest first.
struct Class<'a>(Vec<Use<'a>>);

impl Class<'_> {
    /// The copy that serves the sounds of one bundle, if any of them plays this sample.
    fn copy_for(&self, is_member: impl Fn(usize) -> bool) -> Option<&PackedSample> {
        let uses = || self.0.iter().filter(|each| is_member(each.sound));
        uses().find(|each| each.is_effect).or(uses().next()).map(|chosen| chosen.sample)
    }
}

pub fn bundle(sounds: &[&PackedSound]) -> Bundles {
    let classes = classes(sounds);
    let leaders = leaders(sounds, &classes);
    let mut class_of = BTreeMap::new();
    for (number, class) in classes.iter().enumerate() {
        class_of.extend(class.0.iter().map(|each| ((each.sound, each.index), number)));
    }
    let (mut bundles, mut bundle_of, mut starts) = (Bundles::default(), HashMap::new(), HashMap::new());
    for (number, (sound, &leader)) in sounds.iter().zip(&leaders).enumerate() {
        let bundle = *bundle_of.entry(leader).or_insert_with(|| {
            bundles.bytes.push(Vec::new());
            bundles.bytes.len() - 1
        });
        let bytes = &mut bundles.bytes[bundle];
        let old_length = bytes.len();
        let samples: Vec<_> = (0..sound.samples.len())
            .map(|index| {
                let class = class_of[&(number, index)];
                let copy = classes[class].copy_for(|other| leaders[other] == leader);
                let copy = copy.expect("this sound is a member");
                let start = *starts.entry((bundle, class)).or_insert_with(|| {
                    bytes.extend(&copy.bytes);
                    bytes.len() - copy.bytes.len()
                });
                let PackedSample { loud_blocks, is_half_rate, .. } = *copy;
                layout::Stored { start, loud_blocks, blocks: copy.blocks(), is_half_rate }
            })
            .collect();
        let score_start = layout::append(bytes, &sound.score, &samples);
        let start = samples.iter().map(|sample| sample.start).fold(score_start, usize::min);
        let end = if sound.is_sample() { start + sound.sample_bytes() } else { bytes.len() };
        let tracks = sound.score.tracks.iter().map(|&(channel, at)| (channel, (score_start - start) as u32 + at));
        let added_bytes = bytes.len() - old_length;
        bundles.places.push(Place { bundle, range: start..end, tracks: tracks.collect(), added_bytes });
    }
    bundles
}

/// The longest sample first.
fn classes<'a>(sounds: &[&'a PackedSound]) -> Vec<Class<'a>> {
    let mut uses = Vec::new();
    for (sound, packed) in sounds.iter().enumerate() {
        let each = |(index, sample): (_, &'a PackedSample)| Use {
            sound,
            index,
            sample,
            values: sample.values(),
            is_effect: packed.is_sample(),
        };
        uses.extend(packed.samples.iter().enumerate().map(each));
    }
    uses.sort_by_key(|each| Reverse((each.values.len(), each.sample.exact_values)));
    let (mut classes, mut by_start) = (Vec::<Class>::new(), HashMap::<_, Vec<usize>>::new());
    for each in uses {
        let alike = by_start.entry(each.values.first_chunk::<BLOCK>().copied()).or_default();
        match alike.iter().find(|&&class| classes[class].0[0].serves(&each)) {
            Some(&class) => classes[class].0.push(each),
            None => {
                alike.push(classes.len());
                classes.push(Class(vec![each]));
            }
        }
    }
    classes
}

/// For each sound, one member of its bundle, the same for all of them.
fn leaders(sounds: &[&PackedSound], classes: &[Class]) -> Vec<usize> {
    let mut leaders: Vec<_> = (0..sounds.len()).collect();
    let mut pages: Vec<_> = sounds.iter().map(|sound| sound.rom_bytes().div_ceil(PAGE)).collect();
    for class in classes {
        let mut homes: Vec<usize> = Vec::new();
        for each in &class.0 {
            let own = leaders[each.sound];
            if homes.contains(&own) {
                continue;
            }
            let has_room = |&home: &usize| {
                let is_member = |sound: usize| [own, home].contains(&leaders[sound]);
                let scores = (0..sounds.len()).filter(|&sound| is_member(sound)).map(|at| sounds[at].score.bytes.len());
                let samples = classes.iter().filter_map(|class| Some(class.copy_for(is_member)?.bytes.len()));
                scores.chain(samples).sum::<usize>() <= pages[own].max(pages[home]) * PAGE
            };
            match homes.iter().copied().find(has_room) {
                Some(home) => {
                    leaders.iter_mut().filter(|leader| **leader == own).for_each(|leader| *leader = home);
                    pages[home] = pages[home].max(pages[own]);
                }
                None => homes.push(own),
            }
        }
    }
    leaders
}
