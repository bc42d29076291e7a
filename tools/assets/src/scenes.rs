//! Which assets are on screen together, and whether their colours and tiles fit.

use std::collections::{BTreeMap, BTreeSet};

use mega_formats::Palette;
use toml::Spanned;

use crate::assets::{Drawn, Scene};
use crate::color::{self, FixedLine, InkSet, LineUse, Need, Request, SceneRules};
use crate::error::{Error, Result, choices, quoted};
use crate::manifest::{Manifest, Names, SceneSpec};
use crate::packer::{Entry, NamedPalette};

/// What the console library's default layout of video memory leaves free.
const DEFAULT_TILE_BUDGET: usize = 1440;

/// The manifest's scenes, and after them an unnamed one of all the assets that they leave out.
pub struct Cast<'a> {
    manifest: &'a Manifest,
    scenes: Vec<Members<'a>>,
}

#[derive(Clone, Default)]
struct Members<'a> {
    scene: Option<(&'a Spanned<String>, &'a SceneSpec)>,
    /// An asset is here as often as it is listed.
    entries: Vec<usize>,
    palettes: Vec<usize>,
}

pub struct Lines {
    pub entries: Vec<Vec<LineUse>>,
    /// The line of each named palette.
    pub palettes: Vec<u8>,
    pub scenes: Vec<Vec<Palette>>,
}

impl<'a> Cast<'a> {
    pub fn new(manifest: &'a Manifest, entries: &[Entry], palettes: &[NamedPalette]) -> Result<Cast<'a>> {
        let drawn = entries
            .iter()
            .enumerate()
            .map(|(index, entry)| ((entry.spec.table(), entry.name.get_ref().as_str()), index));
        let named =
            palettes.iter().enumerate().map(|(index, palette)| (("palettes", palette.name.get_ref().as_str()), index));
        let indices: BTreeMap<(&str, &str), usize> = drawn.chain(named).collect();
        let add = |mut members: Members<'a>, lists: [&Names; 5]| {
            for (table, names) in ["palettes", "sprites", "images", "maps", "fonts"].into_iter().zip(lists) {
                for name in names {
                    let &index = indices.get(&(table, name.get_ref().as_str())).ok_or_else(|| {
                        let known = choices(indices.keys().filter(|key| key.0 == table).map(|key| key.1));
                        manifest.blame(
                            name,
                            Error::new(format!("{} is not in `[{table}]`", quoted(name.get_ref()))).fix(known),
                        )
                    })?;
                    if table == "palettes" { &mut members.palettes } else { &mut members.entries }.push(index);
                }
            }
            Ok(members)
        };

        let lists = &manifest.contents.shared;
        let mut loose =
            add(Members::default(), [&lists.palettes, &lists.sprites, &lists.images, &lists.maps, &lists.fonts])?;
        let scenes = manifest.contents.scenes.iter().map(|(name, spec)| {
            let shared = Members { scene: Some((name, spec)), ..loose.clone() };
            add(shared, [&spec.palettes, &spec.sprites, &spec.images, &spec.maps, &spec.fonts])
        });
        let mut scenes = scenes.collect::<Result<Vec<_>>>()?;
        let listed: BTreeSet<usize> = scenes.iter().chain([&loose]).flat_map(|scene| scene.entries.clone()).collect();
        loose.entries.extend((0..entries.len()).filter(|index| !listed.contains(index)));
        scenes.push(loose);
        for scene in &mut scenes {
            scene.palettes.extend(scene.entries.iter().filter_map(|&index| entries[index].palette));
        }
        Ok(Cast { manifest, scenes })
    }

    pub fn assign_lines(&self, entries: &[Entry], palettes: &[NamedPalette]) -> Result<Lines> {
        let fixed =
            |palette: &NamedPalette| FixedLine { line: palette.line, first_ink: 0, colors: palette.colors.clone() };
        let palette_needs: Vec<_> = palettes.iter().map(|palette| Need::Fixed(vec![fixed(palette)])).collect();
        let needs = entries.iter().map(|entry| &entry.imported.art.need).chain(&palette_needs);
        let mut requests: Vec<_> = needs.map(|need| Request { need, scenes: BTreeSet::new() }).collect();
        for (scene, members) in self.scenes.iter().enumerate() {
            // An asset with a named palette asks for nothing of its own.
            let own = members.entries.iter().copied().filter(|&index| entries[index].palette.is_none());
            for index in own.chain(members.palettes.iter().map(|index| entries.len() + index)) {
                requests[index].scenes.insert(scene);
            }
        }
        let rules = |members: &Members| SceneRules {
            shadow_highlight: members.scene.is_some_and(|(_, spec)| spec.shadow_highlight),
        };
        let assignment =
            color::assign(&requests, &self.scenes.iter().map(rules).collect::<Vec<_>>()).map_err(|failed| {
                let names = entries.iter().map(|entry| entry.name).chain(palettes.iter().map(|palette| palette.name));
                self.colors_error(&requests, &names.collect::<Vec<_>>(), failed[0])
            })?;

        let (own, named) = assignment.uses.split_at(entries.len());
        let line = |(uses, palette): (&Vec<LineUse>, &NamedPalette)| {
            uses.first().map(|line| line.palette.line).or(palette.line)
        };
        Ok(Lines {
            entries: entries
                .iter()
                .zip(own)
                .map(|(entry, own)| entry.palette.map_or(own, |index| &named[index]).clone())
                .collect(),
            palettes: named.iter().zip(palettes).map(|pair| line(pair).unwrap_or(0)).collect(),
            scenes: assignment.scenes,
        })
    }

    fn colors_error(&self, requests: &[Request], names: &[&Spanned<String>], failed: usize) -> Error {
        let scenes = &requests[failed].scenes;
        let named: Vec<_> = scenes.iter().filter_map(|&scene| Some(self.scenes[scene].scene?.0)).collect();
        let fix = "share more colours between the assets, or lower their number with `reduce`";
        let mut error = if named.is_empty() {
            Error::new("too many colours: the assets that no scene lists do not fit four palette lines together")
                .fix(format!("list the assets that show together under `[scenes.NAME]`, {fix}"))
        } else {
            let scenes: Vec<_> = named.iter().map(|name| quoted(name.get_ref())).collect();
            let (name, scenes) = (quoted(names[failed].get_ref()), scenes.join(" and "));
            Error::new(format!("too many colours: {name} does not fit the four palette lines of the scene {scenes}"))
                .fix(fix)
        };
        for (request, name) in
            requests.iter().zip(names).filter(|(other, _)| !other.scenes.is_disjoint(scenes)).take(24)
        {
            let need = match request.need {
                Need::Colors { groups, .. } => {
                    format!("{} colours in {} lines", InkSet::union_of(groups).len(), groups.len())
                }
                Need::Fixed(lines) => format!("{} lines to itself", lines.len()),
            };
            error = error.note(format!("{} needs {}", quoted(name.get_ref()), need.replace(" 1 lines", " 1 line")));
        }
        self.manifest.blame(named.first().copied().unwrap_or(names[failed]), error)
    }

    /// The named scenes, once their tiles are known to fit.
    pub fn scenes(&self, drawn: &[Drawn], palettes: Vec<Vec<Palette>>) -> Result<Vec<Scene>> {
        let mut scenes = Vec::new();
        for (members, palettes) in self.scenes.iter().zip(palettes) {
            let Some((name, spec)) = members.scene else { continue };
            let distinct = BTreeSet::from_iter(members.entries.iter().copied());
            let tiles_of = |&index: &usize| -> usize {
                let copies = members.entries.iter().filter(|&&member| member == index).count();
                drawn[index].body.video_tiles() * if drawn[index].body.is_streamed() { copies } else { 1 }
            };
            let (tiles, tile_budget): (usize, _) =
                (distinct.iter().map(tiles_of).sum(), spec.tiles.map_or(DEFAULT_TILE_BUDGET, |tiles| tiles.0));
            if tiles > tile_budget {
                let cause = format!(
                    "too many tiles: the scene {} needs {tiles}, and has {tile_budget}",
                    quoted(name.get_ref())
                );
                let fix = "repeat more art, set `stream = true` on sprites, or give the scene's own number of `tiles`";
                let note = |error: Error, index: usize| {
                    error.note(format!("{} needs {}", quoted(&drawn[index].name), tiles_of(&index)))
                };
                return Err(self.manifest.blame(name, distinct.iter().copied().fold(Error::new(cause).fix(fix), note)));
            }
            scenes.push(Scene {
                name: name.to_string(),
                members: distinct.into_iter().collect(),
                palettes,
                tiles,
                tile_budget,
            });
        }
        Ok(scenes)
    }
}
