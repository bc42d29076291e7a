//! Fits the tiles of each scene into VRAM.

use std::collections::BTreeSet;

use mega_formats::Palette;

use super::family::Family;
use super::{Cast, Members};
use crate::assets::{Drawn, Scene};
use crate::cache::Cache;
use crate::error::{Error, Result, quoted};
use crate::pack::{Body, PackedMap, Pool};

/// What the console library's default layout of VRAM leaves free.
const DEFAULT_TILE_BUDGET: usize = 1440;

impl Members<'_> {
    fn budget(&self) -> usize {
        self.scene.and_then(|(_, spec)| spec.tiles).map_or(DEFAULT_TILE_BUDGET, |tiles| tiles.0)
    }

    fn distinct(&self) -> BTreeSet<usize> {
        self.entries.iter().copied().collect()
    }

    /// A block of tiles that maps share counts for the first of them.
    fn tiles_of(&self, index: usize, drawn: &[Drawn]) -> usize {
        let pool = |index: usize| if let Body::Map(map) = &drawn[index].body { map.pool } else { None };
        let is_counted = |&other: &usize| other < index && pool(other) == pool(index);
        if pool(index).is_some() && self.entries.iter().any(is_counted) {
            return 0;
        }
        let copies = self.entries.iter().filter(|&&member| member == index).count();
        drawn[index].body.video_tiles() * if drawn[index].body.is_streamed() { copies } else { 1 }
    }

    fn tiles(&self, drawn: &[Drawn], leave_out: impl Fn(usize) -> bool) -> usize {
        self.distinct().into_iter().filter(|&index| !leave_out(index)).map(|index| self.tiles_of(index, drawn)).sum()
    }
}

fn map(drawn: &mut Drawn) -> &mut PackedMap {
    let Body::Map(map) = &mut drawn.body else { unreachable!("a family has only maps") };
    map
}

impl Cast<'_> {
    /// Gives the maps of each family one block of tiles, or several where one would crowd a scene.
    pub fn share_tiles(&self, drawn: &mut [Drawn], families: &[Family], cache: &Cache) {
        for family in families {
            let mut left = family.members.clone();
            while left.len() > 1 {
                let (mut pool, mut members) = (Pool::default(), Vec::new());
                left.retain(|&index| {
                    let mut grown = pool.clone();
                    grown.add(map(&mut drawn[index]));
                    members.push(index);
                    let joins = members.len() == 1 || self.has_room(drawn, &members, grown.tile_count());
                    if joins {
                        pool = grown
                    } else {
                        members.truncate(members.len() - 1)
                    }
                    !joins
                });
                if members.len() > 1 {
                    let shared = pool.pack(members[0], family.compression, cache);
                    members.iter().for_each(|&index| shared.adopt(map(&mut drawn[index])));
                }
            }
        }
    }

    /// Whether each scene that has any of some maps can hold a block of `tiles` in their place.
    fn has_room(&self, drawn: &[Drawn], maps: &[usize], tiles: usize) -> bool {
        // Of the assets that no scene lists, these are taken to show with any map.
        let is_scenery = |index: usize| matches!(drawn[index].body, Body::Map(_) | Body::Image(_));
        let loose = self.scenes.last().expect("the unnamed scene is always there");
        let guests = loose.tiles(drawn, |index| is_scenery(index) || !self.unlisted.contains(&index));
        let mut scenes = self.scenes.iter().filter(|scene| maps.iter().any(|map| scene.entries.contains(map)));
        tiles <= Pool::MOST_TILES
            && scenes.all(|scene| {
                let own = maps.iter().filter(|map| scene.entries.contains(map)).map(|&it| drawn[it].body.video_tiles());
                let rest = scene.tiles(drawn, |index| maps.contains(&index));
                match scene.scene {
                    Some(_) => tiles <= own.sum::<usize>() || tiles + rest + guests <= scene.budget(),
                    None => tiles <= own.min().unwrap_or(0) || tiles + rest <= scene.budget(),
                }
            })
    }

    /// The named scenes, once their tiles are known to fit.
    pub fn scenes(&self, drawn: &[Drawn], palettes: Vec<Vec<Palette>>) -> Result<Vec<Scene>> {
        let mut scenes = Vec::new();
        for (members, palettes) in self.scenes.iter().zip(palettes) {
            let Some((name, _)) = members.scene else { continue };
            let (tiles, tile_budget) = (members.tiles(drawn, |_| false), members.budget());
            if tiles > tile_budget {
                let cause = format!(
                    "too many tiles: the scene {} needs {tiles}, and has {tile_budget}",
                    quoted(name.get_ref())
                );
                let fix = "repeat more art, set `stream = true` on sprites or maps, or give the scene's own number of `tiles`";
                let note = |error: Error, index: usize| {
                    let mut note = format!("{} needs {}", quoted(&drawn[index].name), members.tiles_of(index, drawn));
                    if let Body::Map(map) = &drawn[index].body {
                        map.pages().for_each(|pages| note += &format!("; {}", pages.fullest));
                    }
                    error.note(note)
                };
                let error = members.distinct().into_iter().fold(Error::new(cause).fix(fix), note);
                return Err(self.manifest.blame(name, error));
            }
            let members = members.distinct().into_iter().collect();
            scenes.push(Scene { name: name.to_string(), members, palettes, tiles, tile_budget });
        }
        Ok(scenes)
    }
}
