//! Makes the text to add. If the pictures' colours do not all fit CRAM at once, it has scenes that do fit.

use anyhow::{Context, Result};

use super::entry::{DRAWN, Entry, identity, string, strings};
use super::manifest::Manifest;
use super::res::fault;
use super::trial::{SCENE_TILES, Trial};

/// The most that a scene's `tiles` can be.
const VRAM_TILES: usize = 2048;

const TRIAL_SCENE: &str = "import trial";

const GUESSED: &str = "the pictures' colours do not all fit the four palette lines at once, and a .res file does not say \
    which show together, so the scenes at the end of assets.toml are a guess\n  help: give each screen of the game a scene \
    that lists all that it shows; assets from different scenes may recolour each other";

/// The lines to add to the manifest, which the packer has accepted together with it, and warnings.
pub fn arrange(entries: &[Entry], manifest: &Manifest, trial: &Trial) -> Result<(String, Vec<String>)> {
    let mut text = String::new();
    for file in entries.chunk_by(|a, b| a.origin == b.origin) {
        text += &format!("\n# Imported from {}.\n", string(&file[0].origin));
        text += &Vec::from_iter(file.iter().map(Entry::to_string)).join("\n");
    }
    let with_manifest = |text: &str| trial.pack(&format!("{}\n{text}", manifest.text));
    if let Ok(assets) = with_manifest(&text) {
        return Ok((text, assets.warnings().collect()));
    }
    with_manifest("").context("nothing was imported, since the game's own assets do not build")?;

    let (mut names, context) = (free_names("imported", manifest), context(manifest));
    text += "\n# Each of these scenes fits the console. Replace them with the game's own.";
    let drawn = Vec::from_iter(entries.iter().filter(|entry| DRAWN.contains(&entry.table)));
    let (mut rest, mut warnings) = (&drawn[..], Vec::new());
    while !rest.is_empty() {
        let count = longest(rest.len(), |count| fit_together(&rest[..count], &context, trial));
        let tiles = if count == 1 && !fit_together(&rest[..1], &context, trial) { VRAM_TILES } else { SCENE_TILES };
        text += &scene(&names.next().unwrap_or_default(), &members(&rest[..count]), tiles);
        rest = &rest[count..];
        if !rest.is_empty() {
            warnings = vec![GUESSED.to_owned()];
        }
    }

    let assets = with_manifest(&text).or_else(|error| {
        let (own_name, own_scene) = own_scene(manifest).ok_or(error)?;
        text += &own_scene;
        warnings
            .push(format!(
            "the imported pictures leave no room for the colours of the game's own, so those are now in the scene \
             `{own_name}`, and loading one may recolour the others\n  help: remove the entries that the game no longer needs"
        ));
        with_manifest(&text)
    });
    let assets = assets.context("nothing was imported, since the resources do not build with the game's own assets")?;
    Ok((text, assets.warnings().chain(warnings).collect()))
}

/// Refuses an entry that no scene can hold beside the game's `[shared]` assets.
pub fn check_room(entry: Entry, manifest: &Manifest, trial: &Trial) -> Result<Entry> {
    if manifest.has_shared_assets() && DRAWN.contains(&entry.table) {
        let text = format!("{}\n{entry}{}", context(manifest), scene(TRIAL_SCENE, &members(&[&entry]), VRAM_TILES));
        if trial.pack(&text).is_err() && trial.pack(&manifest.text).is_ok() {
            let cause = "its colours or tiles do not fit beside the assets of `[shared]`, which are in every scene";
            return Err(fault(cause, "list those assets only in the scenes that show them"));
        }
    }
    Ok(entry)
}

fn free_names(stem: &str, manifest: &Manifest) -> impl Iterator<Item = String> {
    let taken = manifest.files();
    (1..).map(move |number| format!("{stem}_{number}")).filter(move |it| !taken.contains_key(&identity("scenes", it)))
}

/// Assets that no scene lists need entries that every scene leaves free. This is the name and text of a scene for them.
fn own_scene(manifest: &Manifest) -> Option<(String, String)> {
    let unlisted = Some(manifest.unlisted()).filter(|unlisted| !unlisted.is_empty())?;
    let name = free_names("own", manifest).next()?;
    let text = scene(&name, &unlisted, VRAM_TILES);
    Some((name, text))
}

/// As much of the manifest as bears on whether a new scene fits.
fn context(manifest: &Manifest) -> String {
    if !manifest.has_shared_assets() {
        return String::new();
    }
    format!("{}\n{}", manifest.text, own_scene(manifest).unwrap_or_default().1)
}

fn members<'a>(entries: &[&'a Entry]) -> Vec<(&'a str, &'a str)> {
    entries.iter().map(|entry| (entry.table, entry.name.as_str())).collect()
}

fn scene(name: &str, members: &[(&str, &str)], tiles: usize) -> String {
    let mut scene = Entry { table: "scenes", name: name.into(), ..Entry::default() };
    for table in DRAWN.into_iter().filter(|table| members.iter().any(|member| member.0 == *table)) {
        scene.set(table, strings(members.iter().filter(|member| member.0 == table).map(|member| member.1)));
    }
    if tiles != SCENE_TILES {
        scene.set("tiles", tiles);
    }
    format!("\n{scene}")
}

fn fit_together(entries: &[&Entry], context: &str, trial: &Trial) -> bool {
    let text = String::from_iter(entries.iter().map(|entry| entry.without(&["compression"]).to_string()));
    entries.iter().map(|entry| entry.tiles).sum::<usize>() <= SCENE_TILES
        && trial.pack(&format!("{context}\n{text}{}", scene(TRIAL_SCENE, &members(entries), SCENE_TILES))).is_ok()
}

/// The largest count from 1 to `most` that fits, in few trials. One is taken to fit.
fn longest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (1, most + 1);
    while good + 1 < bad {
        let count = (good * 2).min(good.midpoint(bad));
        if fits(count) { good = count } else { bad = count }
    }
    good
}
