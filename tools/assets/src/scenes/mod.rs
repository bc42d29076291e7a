//! Which assets are on screen together, and whether their colours and tiles fit.

mod colors;
mod family;
mod tiles;

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;

use crate::error::{Error, Result, choices, quoted};
use crate::manifest::{Manifest, Names, SceneSpec};
use crate::packer::{Entry, NamedPalette};

/// The manifest's scenes, and after them an unnamed one of all the assets that they leave out.
pub struct Cast<'a> {
    manifest: &'a Manifest,
    scenes: Vec<Members<'a>>,
    /// The entries that neither a scene nor `[shared]` lists.
    unlisted: Vec<usize>,
}

#[derive(Clone, Default)]
struct Members<'a> {
    scene: Option<(&'a Spanned<String>, &'a SceneSpec)>,
    /// An asset is here as often as it is listed.
    entries: Vec<usize>,
    palettes: Vec<usize>,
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
        let unlisted: Vec<usize> = (0..entries.len()).filter(|index| !listed.contains(index)).collect();
        loose.entries.extend(&unlisted);
        scenes.push(loose);
        Ok(Cast { manifest, scenes, unlisted })
    }
}
