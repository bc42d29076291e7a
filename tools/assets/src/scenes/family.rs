//! Finds the maps that are drawn from the same tiles. They get their colours together, so that those tiles pack to
//! the same bytes and can be shared.

use std::collections::{HashMap, HashSet};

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
    // Each family with the number of its tiles, and each tile with the families that have it.
    let (mut families, mut holders) = (Vec::<(Family, usize)>::new(), HashMap::<&InkTile, Vec<usize>>::new());
    for (index, entry) in entries.iter().enumerate() {
        let Some((spec, scenery)) = map(entry) else { continue };
        let art = &entry.imported.art;
        let tiles = (0..art.unit_count()).flat_map(|unit| art.unit(unit));
        let tiles: HashSet<_> = tiles.filter(|tile| **tile != [[BLANK; 8]; 8]).collect();
        let mut in_common: Vec<usize> = vec![0; families.len()];
        tiles.iter().filter_map(|tile| holders.get(tile)).flatten().for_each(|&number| in_common[number] += 1);
        let mut candidates = families.iter().zip(in_common).enumerate().filter(|&(_, (_, common))| common > 0);
        let joined = candidates.find_map(|(number, ((family, known), common))| {
            let first = &entries[family.members[0]];
            let (first_spec, first_scenery) = map(first)?;
            let is_alike = (first.palette, first_spec.compression, first_spec.banked)
                == (entry.palette, spec.compression, spec.banked);
            let is_related = scenery.tilesets.iter().any(|picture| first_scenery.tilesets.contains(picture))
                || common * RELATED_SHARE >= tiles.len().min(*known);
            let need = family.need.with(&art.need).filter(|_| is_alike && is_related)?;
            Some((number, need))
        });
        let (number, need) = joined.unwrap_or_else(|| {
            families.push((Family { members: Vec::new(), need: art.need.clone(), compression: spec.compression }, 0));
            (families.len() - 1, art.need.clone())
        });
        let (family, known) = &mut families[number];
        family.members.push(index);
        family.need = need;
        for tile in tiles {
            let numbers = holders.entry(tile).or_default();
            if !numbers.contains(&number) {
                numbers.push(number);
                *known += 1;
            }
        }
    }
    families.into_iter().map(|(family, _)| family).filter(|family| family.members.len() > 1).collect()
}
