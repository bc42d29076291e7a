//! The items of a map's terrain. What refers to objects is Rust, as they are, and the tables are linked.

use super::code::{option, rect, slice};
use super::items::Item;
use super::value::{Blob, Home, Value, record};
use crate::terrain::{ObjectRef, Terrain};

/// `TERRAIN` in a map's module. `layers` are the names of its layers' statics.
pub(super) fn terrain(terrain: &Terrain, tile_size: [usize; 2], layers: &[String]) -> [Item; 2] {
    let object = |[layer, index]: ObjectRef| format!("&layers::{}.objects[{index}]", layers[layer]);
    let triggers = slice(terrain.triggers.list.iter().map(|trigger| {
        let (bounds, storeys, climbs_across) = (rect(&trigger.bounds).rust(), trigger.storeys, trigger.climbs_across);
        let (speed, z) = (option(trigger.speed), option(trigger.z.map(|ends| format!("{ends:?}"))));
        format!(
            "\n__formats::Trigger {{ bounds: {bounds}, storeys: {storeys:?}, speed: {speed}, z: {z}, \
             climbs_across: {climbs_across}, rows: &{:?}, spans: &{:?}, object: {} }}",
            trigger.rows,
            trigger.spans,
            object(trigger.object)
        )
    }));
    let spawns = slice(terrain.spawns.iter().map(|&(at, z)| format!("({}, {z})", object(at))));
    let facts = format!(
        "level: &LEVEL, tile_size: {tile_size:?}, triggers: {triggers}, spawns: {spawns}, vouched: __formats::__vouched!()"
    );
    let starts = |starts: &Vec<u32>| Value::slice(starts.iter().copied());
    let data = record!("TerrainData",
        has_one_way_slopes: terrain.has_one_way_slopes,
        storeys: Value::slice(terrain.storeys.iter().map(starts)),
        cover: starts(&terrain.cover),
        cover_range: terrain.cover_range,
        blocks: Value::words(Blob::WORD, &terrain.blocks),
        lanes: Value::words(("[u16; 16]", 32), terrain.lanes.as_flattened()),
        tracks: Value::bytes(Home::Fixed, ("__formats::Track", 2), terrain.tracks.as_flattened()),
        track_starts: Value::slice(terrain.track_starts.iter().map(starts)),
        trigger_squares: Value::words(Blob::WORD, &terrain.triggers.squares),
        trigger_sets: Value::slice(terrain.triggers.sets.iter().map(|set| Value::slice(set.iter().copied()))),
    );
    Item::asset("TERRAIN", "Terrain", &facts, data)
}
