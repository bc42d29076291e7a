//! The statics of songs and effects. They are wholly linked, as even their lengths change with an edit.

use std::rc::Rc;

use mega_formats::sound::{block_count, mode};

use super::code::Generator;
use super::items::Item;
use super::value::{Blob, Home, Value, record};
use crate::assets::{Assets, Heard};
use crate::sound::share::Place;

impl Generator {
    /// Adds the tables `music` and `sounds`.
    pub fn sound_tables(&mut self, assets: &Assets) {
        let bundles = assets.sound_bundles();
        let blobs: Vec<_> = bundles.bytes.iter().map(|bytes| Blob::new(Home::Sound, Blob::BYTE, bytes)).collect();
        for table in ["music", "sounds"] {
            let members = assets.heard.iter().zip(&bundles.places).filter(|(heard, _)| heard.table == table);
            self.table(table, members.map(|it| (&it.0.name, it)), |_, (it, place), constant| {
                vec![Item::linked(constant, heard(it, place, &blobs))]
            });
        }
    }
}

fn heard(Heard { packed, priority, .. }: &Heard, place: &Place, bundles: &[Rc<Blob>]) -> Value {
    let bytes = Value::Part(bundles[place.bundle].clone(), place.range.clone());
    let track = |&(channel, offset)| record!("sound::Track", 0: mega_formats::sound::Track::new(channel, offset).0);
    let score = record!("sound::Score", bytes: bytes, tracks: Value::slice(place.tracks.iter().map(track)), ticks: packed.ticks);
    match *priority {
        Some(priority) => {
            let sample = packed.samples.first();
            let channels = place.tracks.iter().fold(0u16, |channels, (channel, _)| channels | 1 << channel);
            let blocks = u16::from_le_bytes(block_count(sample.map_or(0, |sample| sample.loud_blocks as u16)));
            let loops = if packed.loops { mode::LOOPS } else { 0 };
            let rate = if sample.is_some_and(|sample| sample.is_half_rate) { mode::HALF_RATE } else { 0 };
            let fields = vec![score, channels.into(), blocks.into(), priority.into(), (loops | rate).into()];
            Value::Private { kind: "Effect", constructor: "Effect::__new", fields }
        }
        None => {
            let fields = vec![score, packed.periods.into(), packed.repeats.into(), packed.loop_start.into()];
            Value::Private { kind: "Music", constructor: "Music::__new", fields }
        }
    }
}
