//! Keeps each generated constant to one meaning. If two different names gave one constant, adding the second could
//! take that constant from the first, and the game would still compile.

use std::collections::{BTreeMap, BTreeSet};

use toml::Spanned;

use crate::assets::{Assets, Drawn};
use crate::error::{Error, Result, quoted};
use crate::import::{LayerContent, Level};
use crate::manifest::{Manifest, Table};
use crate::output::names;
use crate::pack::{Body, PackedMap};
use crate::tiled::{Properties, Value, spelling};

/// Unifies the spellings of classes and properties, and refuses any other names that would share a constant.
pub fn settle(manifest: &Manifest, assets: &mut Assets) -> Result<()> {
    if !manifest.is_written() {
        return Ok(());
    }
    let all = &manifest.contents;
    let drawn = [keys(&all.sprites), keys(&all.images), keys(&all.maps), keys(&all.fonts)];
    let others = [
        keys(&all.palettes),
        keys(&all.music),
        keys(&all.sounds),
        keys(&all.data),
        keys(&all.scenes),
        keys(&all.languages),
    ];
    for table in drawn.iter().chain(&others) {
        let names: Vec<&str> = table.iter().map(|name| name.get_ref().as_str()).collect();
        distinct("names", &names).map_err(|(index, error)| manifest.blame(table[index], error))?;
    }
    // The drawn assets are in the order of their tables.
    let owners = drawn.concat();
    for (drawn, owner) in assets.drawn.iter().zip(&owners) {
        within(drawn).map_err(|error| manifest.blame(owner, error))?;
    }

    let (mut classes, mut properties) = (Spellings::new("classes"), Spellings::new("properties"));
    for (drawn, owner) in assets.drawn.iter_mut().zip(&owners) {
        if let Body::Map(PackedMap { level: Some(level), .. }) = &mut drawn.body {
            (classes.map, properties.map) = (owner.to_string(), owner.to_string());
            respell(level, &mut classes, &mut properties).map_err(|error| manifest.blame(owner, error))?;
        }
    }
    assets.warnings.extend(classes.warnings.into_iter().chain(properties.warnings));
    Ok(())
}

fn keys<T>(table: &Table<T>) -> Vec<&Spanned<String>> {
    table.keys().collect()
}

fn within(drawn: &Drawn) -> Result<()> {
    let lists: [(&str, Vec<&str>); 2] = match &drawn.body {
        Body::Sprite(sheet) => [
            ("animations", sheet.form.animations.iter().map(|animation| animation.name.as_str()).collect()),
            ("colliders", sheet.form.colliders.iter().map(String::as_str).collect()),
        ],
        Body::Map(PackedMap { level: Some(level), .. }) => {
            let objects = level.layers.iter().flat_map(|layer| layer.objects()).map(|object| object.name.as_str());
            [
                ("layers", level.layers.iter().map(|layer| layer.name.as_str()).collect()),
                ("objects", objects.filter(|name| !name.is_empty()).collect()),
            ]
        }
        _ => return Ok(()),
    };
    let check = |(what, names): &(&str, Vec<&str>)| distinct(what, names).map_err(|(_, error)| error);
    lists.iter().try_for_each(check).map_err(|error| error.note(format!("they belong to {}", quoted(&drawn.name))))
}

/// Repeats of one name are numbered in their order, as `COIN` and `COIN_2`. On a clash, gives the later name's index.
fn distinct(what: &str, names: &[&str]) -> std::result::Result<(), (usize, Error)> {
    let (mut repeats, mut owners) = (BTreeMap::new(), BTreeMap::new());
    for (index, &name) in names.iter().enumerate() {
        let repeat: &mut usize = repeats.entry(name).or_default();
        *repeat += 1;
        let constant = names::constant(name) + &if *repeat > 1 { format!("_{repeat}") } else { String::new() };
        if let Some(other) = owners.insert(constant.clone(), name) {
            return Err((index, clash(what, &quoted(other), name, &constant)));
        }
    }
    Ok(())
}

fn clash(what: &str, first: &str, second: &str, constant: &str) -> Error {
    Error::new(format!("the {what} {first} and {} would both be the constant `{constant}`", quoted(second)))
        .fix("rename one, so that they differ in more than case or punctuation")
}

/// The names of classes, or of properties, over all maps.
struct Spellings {
    what: &'static str,
    /// The map being read.
    map: String,
    /// For each constant, its first name and the map that has it.
    first: BTreeMap<String, (String, String)>,
    warnings: BTreeSet<String>,
}

impl Spellings {
    fn new(what: &'static str) -> Spellings {
        Spellings { what, map: String::new(), first: BTreeMap::new(), warnings: BTreeSet::new() }
    }

    /// The first spelling of a name. Names that differ in more than case and separators are not one name.
    fn unify(&mut self, name: &str) -> Result<String> {
        let (what, constant) = (self.what, names::constant(name));
        let (first, map) = self.first.entry(constant.clone()).or_insert_with(|| (name.into(), self.map.clone()));
        if first != name {
            let earlier = format!("{} of the map {}", quoted(first), quoted(map));
            if spelling(first) != spelling(name) {
                return Err(clash(what, &earlier, name, &constant));
            }
            let later = format!("{} of the map {}", quoted(name), quoted(&self.map));
            self.warnings.insert(format!("the {what} {earlier} and {later} are both `{constant}`, and count as one"));
        }
        Ok(first.clone())
    }

    fn unify_keys(&mut self, properties: &mut Properties) -> Result<()> {
        for (name, mut value) in std::mem::take(properties) {
            if let Value::Members(members) = &mut value {
                self.unify_keys(members)?;
            }
            properties.insert(self.unify(&name)?, value);
        }
        Ok(())
    }
}

fn respell(level: &mut Level, classes: &mut Spellings, keys: &mut Spellings) -> Result<()> {
    keys.unify_keys(&mut level.properties)?;
    let mut classed: Vec<_> = level.kinds.iter_mut().map(|kind| (&mut kind.class, &mut kind.properties)).collect();
    for layer in &mut level.layers {
        keys.unify_keys(&mut layer.properties)?;
        if let LayerContent::Objects(objects) = &mut layer.content {
            classed.extend(objects.iter_mut().map(|object| (&mut object.class, &mut object.properties)));
        }
    }
    for (class, properties) in classed {
        *class = class.as_deref().map(|name| classes.unify(name)).transpose()?;
        keys.unify_keys(properties)?;
    }
    Ok(())
}
