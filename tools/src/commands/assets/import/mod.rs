//! `cargo mega assets import`: from SGDK's `.res` files to entries of `assets.toml`.
//!
//! `res` reads the lines, `translate` makes entries of them, `trial` has the packer try each, and `scenes` groups those
//! that cannot all be on screen at once. The manifest is only added to, and only once the packer has accepted the whole.

mod entry;
mod manifest;
mod paths;
mod picture;
mod res;
mod scenes;
mod sprite;
mod tiled;
mod translate;
mod trial;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use mega_toolchain::status;

use self::entry::Entry;
use self::manifest::Manifest;
use self::res::Resource;
use self::translate::{Outcome, Translator};
use self::trial::Trial;
use crate::commands::package::PackageChoice;
use crate::files;

#[derive(Args)]
pub struct Import {
    /// A .res file, or a folder to search for them
    path: PathBuf,
    #[command(flatten)]
    package: PackageChoice,
}

/// What became of the resources, a line each.
#[derive(Default)]
struct Report {
    added: Vec<String>,
    kept: Vec<String>,
    parts: Vec<String>,
    differences: Vec<String>,
    left_out: Vec<String>,
}

impl Import {
    pub fn run(&self) -> Result<()> {
        let manifest = Manifest::read(super::manifest_of(&self.package.open()?)?)?;
        let trial = Trial::new(manifest.path())?;
        let mut report = Report::default();
        let (mut resources, mut faults) = (Vec::new(), Vec::new());
        for file in paths::res_files(&self.path)? {
            match res::read(&file)? {
                Some(lines) => lines.into_iter().for_each(|line| match line {
                    Ok(resource) => resources.push(resource),
                    Err(fault) => faults.push(fault),
                }),
                None => {
                    let cause = format!("{}: it is not text, so it is not one of SGDK's files", files::shown(&file));
                    ensure!(self.path.is_dir(), "{cause}\n  help: name the file that lists the game's resources");
                    report.left_out.push(cause);
                }
            }
        }

        status::step("Importing", files::shown(&self.path));
        let translator = Translator::new(&resources, manifest.folder(), &trial);
        let mut outcomes = Vec::new();
        for resource in &resources {
            match translator.translate(resource) {
                Ok(outcome) => outcomes.push((resource, outcome)),
                Err(error) => faults.push(error.context(resource.to_string())),
            }
        }
        if !faults.is_empty() {
            faults.iter().for_each(|fault| status::error(format_args!("{fault:#}")));
            bail!("nothing was imported; mend each of those lines, or put `//` before it");
        }

        let entries = choose(outcomes, &manifest, &trial, &mut report);
        if entries.is_empty() {
            report.print()?;
            status::step("Ready", format_args!("there is nothing to add to {}", files::shown(manifest.path())));
            return Ok(());
        }
        let (addition, warnings) = scenes::arrange(&entries, &manifest, &trial)?;
        manifest.append(&addition)?;
        report.print()?;
        warnings.iter().for_each(status::warning);
        status::step("Wrote", files::shown(manifest.path()));
        Ok(())
    }
}

/// The entries whose names are free, and which the packer accepts.
fn choose(outcomes: Vec<(&Resource, Outcome)>, manifest: &Manifest, trial: &Trial, report: &mut Report) -> Vec<Entry> {
    let (mut chosen, mut parts, mut taken) = (Vec::new(), Vec::new(), manifest.files());
    // For each resource that is in the manifest by now, its entry.
    let mut homes = HashMap::new();
    for (resource, outcome) in outcomes {
        let entries = match outcome {
            Outcome::Entries(entries) => entries,
            Outcome::PartOf(owner) => {
                parts.push((resource, owner));
                continue;
            }
            Outcome::NoCounterpart(why) => {
                report.left_out.push(format!("{resource}: {why}"));
                continue;
            }
        };
        for entry in entries {
            let (title, id) = (entry.title(), entry::identity(entry.table, &entry.name));
            match taken.get(&id) {
                Some(file) if *file == entry.file => report.kept.push(title.clone()),
                Some(_) => {
                    let why = "another file's entry has that name, or one that differs only in case or underscores";
                    report.left_out.push(format!("{resource}: {why}\n  help: rename one of the two"));
                    continue;
                }
                None => match trial.settle(entry).and_then(|entry| scenes::check_room(entry, manifest, trial)) {
                    Ok(entry) => {
                        report.added.push(title.clone());
                        report.differences.extend(entry.notes.iter().map(|note| format!("{resource}: {note}")));
                        taken.insert(id, entry.file.clone());
                        chosen.push(entry);
                    }
                    Err(error) => {
                        report.left_out.push(format!("{resource}: {error}"));
                        continue;
                    }
                },
            }
            homes.entry(resource.name()).or_insert(title);
        }
    }
    for (resource, owner) in parts {
        match homes.get(&*owner) {
            Some(title) => report.parts.push(format!("{resource}: it comes with {title}")),
            None => report.left_out.push(format!("{resource}: it is part of `{owner}`, which was left out")),
        }
    }
    chosen
}

impl Report {
    fn print(&self) -> io::Result<()> {
        let lists = [
            ("Added", &self.added),
            ("Already there, and left as they are", &self.kept),
            ("Part of another entry", &self.parts),
            ("Not quite as in SGDK", &self.differences),
            ("Left out", &self.left_out),
        ];
        let mut out = io::stdout().lock();
        for (heading, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            writeln!(out, "{heading} ({}):", items.len())?;
            items.iter().flat_map(|item| item.lines()).try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }
}
