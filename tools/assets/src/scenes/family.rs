//! Finds the maps that are drawn from the same tiles. They get their colours together, so that those tiles pack to
//! the same bytes and can be shared.

use std::collections::HashSet;

use crate::color::{BLANK, InkTile, Need};
use crate::import::{Form, Scenery, Spec};
use crate::manifest::{Compression, MapSpec};
use crate::packer::Entry;

/// Maps on different tilesets are related if one in this many of a map's tiles is also in the family.
const RELATED_SHARE: usize = 4;

pub struct Family {
    /// Indices into the entries; at least two.
    pub members: Vec<usize>,
    /// What they need of CRAM together.
    pub need: Need,
    pub compression: Compression,
}

fn map<'a>(entry: &'a Entry) -> Option<(&'a MapSpec, &'a Scenery)> {
    match (entry.spec, &entry.imported.form) {
        (Spec::Map(spec), Form::Scenery(scenery))
            if spec.share_tiles != Some(false) && !spec.stream && !spec.interlace =>
        {
            Some((spec, scenery))
        }
        _ => None,
    }
}

pub fn families(entries: &[Entry]) -> Vec<Family> {
    let mut families: Vec<(Family, HashSet<&InkTile>)> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some((spec, scenery)) = map(entry) else { continue };
        let art = &entry.imported.art;
        let tiles = (0..art.unit_count()).flat_map(|unit| art.unit(unit));
        let tiles: HashSet<_> = tiles.filter(|tile| **tile != [[BLANK; 8]; 8]).collect();
        let joined = families.iter_mut().find_map(|(family, known)| {
            let first = &entries[family.members[0]];
            let (first_spec, first_scenery) = map(first)?;
            let is_alike = (first.palette, first_spec.compression, first_spec.banked)
                == (entry.palette, spec.compression, spec.banked);
            let common = tiles.intersection(known).count();
            let is_related = scenery.tilesets.iter().any(|picture| first_scenery.tilesets.contains(picture))
                || common * RELATED_SHARE >= tiles.len().min(known.len());
            let need = family.need.with(&art.need).filter(|_| is_alike && is_related && common > 0)?;
            Some((family, known, need))
        });
        match joined {
            Some((family, known, need)) => {
                family.members.push(index);
                family.need = need;
                known.extend(tiles);
            }
            None => {
                let family = Family { members: vec![index], need: art.need.clone(), compression: spec.compression };
                families.push((family, tiles));
            }
        }
    }
    families.into_iter().map(|(family, _)| family).filter(|family| family.members.len() > 1).collect()
}
