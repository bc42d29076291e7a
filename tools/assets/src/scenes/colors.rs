//! Shares CRAM out among the assets of each scene, and says what to change if they do not fit.

use std::collections::BTreeSet;

use mega_formats::Palette;
use toml::Spanned;

use super::family::{Family, families};
use super::{Cast, Members};
use crate::color::{self, InkSet, LineUse, Need, Request, SceneRules};
use crate::error::{Error, Result, quoted};
use crate::packer::{Entry, NamedPalette};

pub struct Lines {
    pub entries: Vec<Vec<LineUse>>,
    /// The line of each named palette.
    pub palettes: Vec<u8>,
    pub scenes: Vec<Vec<Palette>>,
    /// The maps whose colours were placed together.
    pub families: Vec<Family>,
}

/// An entry or a named palette, for messages.
struct Named<'a> {
    table: &'static str,
    name: &'a Spanned<String>,
}

/// The requests with each family as one, in the place of its first member.
fn joined<'a>(requests: &[Request<'a>], families: &'a [Family]) -> Vec<Request<'a>> {
    let mut requests = requests.to_vec();
    for Family { members, need, .. } in families {
        let mut whole = Request::new(need);
        for &member in members {
            whole.scenes.append(&mut requests[member].scenes);
            whole.listed.append(&mut requests[member].listed);
        }
        requests[members[0]] = whole;
    }
    requests
}

impl Cast<'_> {
    pub fn assign_lines(&self, entries: &[Entry], palettes: &[NamedPalette]) -> Result<Lines> {
        let palette_needs: Vec<_> = palettes.iter().map(|palette| Need::named(&palette.colors, palette.line)).collect();
        let needs = entries.iter().map(|entry| &entry.imported.art.need).chain(&palette_needs);
        let requests = self.requests(needs, entries);
        let rules = |members: &Members| SceneRules {
            shadow_highlight: members.scene.is_some_and(|(_, spec)| spec.shadow_highlight),
        };
        let rules: Vec<_> = self.scenes.iter().map(rules).collect();

        // Sharing only saves memory, so a family whose colours do not fit together is dissolved.
        let mut families = families(entries);
        let mut assignment = loop {
            let together = joined(&requests, &families);
            let failed = match color::assign(&together, &rules) {
                Ok(assignment) => break assignment,
                Err(failed) => failed,
            };
            if families.is_empty() {
                let named = entries.iter().map(|entry| Named { table: entry.spec.table(), name: entry.name });
                let named = named.chain(palettes.iter().map(|palette| Named { table: "palettes", name: palette.name }));
                return Err(self.colors_error(&requests, &rules, &named.collect::<Vec<_>>(), failed));
            }
            let is_near = |family: &Family| !together[family.members[0]].scenes.is_disjoint(&together[failed].scenes);
            families.remove(families.iter().rposition(is_near).unwrap_or(0));
        };
        for Family { members, .. } in &families {
            members[1..].iter().for_each(|&member| assignment.uses[member] = assignment.uses[members[0]].clone());
        }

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
            families,
        })
    }

    /// One request for each entry, and then one for each named palette.
    fn requests<'a>(&self, needs: impl Iterator<Item = &'a Need>, entries: &[Entry]) -> Vec<Request<'a>> {
        let mut requests: Vec<_> = needs.map(Request::new).collect();
        // An asset with a named palette asks for nothing of its own.
        let request_of = |&index: &usize| entries[index].palette.map_or(index, |palette| entries.len() + palette);
        for (scene, members) in self.scenes.iter().enumerate() {
            let named = members.palettes.iter().map(|index| entries.len() + index);
            for index in members.entries.iter().map(request_of).chain(named) {
                requests[index].scenes.insert(scene);
                requests[index].listed.extend((members.scene.is_some() || self.scenes.len() == 1).then_some(scene));
            }
        }
        // The game may load an asset that no scene lists during any of them.
        self.unlisted.iter().map(request_of).for_each(|index| requests[index].scenes.extend(0..self.scenes.len()));
        requests
    }

    fn colors_error(&self, requests: &[Request], rules: &[SceneRules], named: &[Named], failed: usize) -> Error {
        let mut listed = requests.to_vec();
        listed.iter_mut().for_each(|request| request.scenes.clone_from(&request.listed));
        let (requests, failed) = match color::assign(&listed, rules) {
            Ok(_) => return self.unlisted_error(requests, listed, rules, named),
            Err(_) if self.scenes.len() == 1 => (requests, failed),
            Err(failed) => (&listed[..], failed),
        };
        let scenes = &requests[failed].scenes;
        let titles: Vec<_> = scenes.iter().filter_map(|&scene| Some(self.scenes[scene].scene?.0)).collect();
        let is_near = |&index: &usize| !requests[index].scenes.is_disjoint(scenes);
        let near: Vec<usize> = (0..requests.len()).filter(is_near).take(24).collect();
        let fix = loosening(requests, rules, named, &near)
            .unwrap_or_else(|| "share more colours between the assets, or lower their number with `reduce`".into());
        let mut error = if titles.is_empty() {
            Error::new("too many colours: the assets that no scene lists do not fit four palette lines together")
                .fix(format!("list the assets that show together under `[scenes.NAME]`; if all do, {fix}"))
        } else {
            let scenes: Vec<_> = titles.iter().map(|name| quoted(name.get_ref())).collect();
            let (name, scenes) = (quoted(named[failed].name.get_ref()), scenes.join(" and "));
            Error::new(format!("too many colours: {name} does not fit the four palette lines of the scene {scenes}"))
                .fix(fix)
        };
        for index in near {
            let need = match requests[index].need {
                Need::Colors { groups, .. } => {
                    format!("{} colours in {} lines", InkSet::union_of(groups).len(), groups.len())
                }
                Need::Fixed(lines) => format!("{} lines to itself", lines.len()),
            };
            let name = quoted(named[index].name.get_ref());
            error = error.note(format!("{name} needs {}", need.replace(" 1 lines", " 1 line")));
        }
        self.manifest.blame(titles.first().copied().unwrap_or(named[failed].name), error)
    }

    /// Names the first asset that cannot keep clear of every scene. `fitting` has the requests of the scenes alone.
    fn unlisted_error<'a>(
        &self,
        requests: &[Request<'a>],
        mut fitting: Vec<Request<'a>>,
        rules: &[SceneRules],
        named: &[Named],
    ) -> Error {
        let mut fits = |index: usize, scenes: BTreeSet<usize>| {
            fitting[index].scenes = scenes;
            color::assign(&fitting, rules).is_ok()
        };
        let mut unlisted = (0..requests.len()).filter(|&index| requests[index].scenes != requests[index].listed);
        let index = unlisted.find(|&index| !fits(index, requests[index].scenes.clone()));
        let index = index.expect("they do not all fit, and the last step asks for them all");
        let mut homes = Vec::new();
        for (number, members) in self.scenes.iter().enumerate().take(24) {
            let scenes = requests[index].listed.iter().copied().chain([number]).collect();
            homes.extend(members.scene.filter(|_| fits(index, scenes)).map(|(name, _)| format!("`[scenes.{name}]`")));
        }
        let (table, name) = (named[index].table, named[index].name.get_ref());
        let what = if table == "palettes" { "an asset with the palette " } else { "" };
        let cause = format!(
            "too many colours: no scene lists {what}{}, and no entries of CRAM are left for it that every scene leaves \
             free, so loading it would recolour a scene",
            quoted(name)
        );
        let list = if table == "palettes" { "that asset".into() } else { format!("`{table} = [{name:?}]`") };
        let fix = match homes.is_empty() {
            true => format!("give it a scene of its own: add a `[scenes.NAME]` with {list}"),
            false => {
                format!("add {list} to the scene in which it shows, or to a new one; it fits {}", homes.join(", "))
            }
        };
        self.manifest.blame(named[index].name, Error::new(cause).fix(fix))
    }
}

/// The one key whose removal lets the colours fit, if there is one.
fn loosening(requests: &[Request], rules: &[SceneRules], named: &[Named], near: &[usize]) -> Option<String> {
    let plain: Vec<_> = rules.iter().map(|_| SceneRules { shadow_highlight: false }).collect();
    if rules.iter().any(|rules| rules.shadow_highlight) && color::assign(requests, &plain).is_ok() {
        return Some("`shadow_highlight` reserves five entries: remove it, or use fewer colours with `reduce`".into());
    }
    near.iter().find_map(|&index| {
        let is_palette = named[index].table == "palettes";
        let changes =
            [("line", requests[index].need.on_any_line()), ("keep_order", requests[index].need.in_any_order())];
        changes.into_iter().filter(|(key, _)| *key == "line" || !is_palette).find_map(|(key, need)| {
            let (need, mut changed) = (need?, requests.to_vec());
            changed[index].need = &need;
            let fix = format!("remove `{key}` from {}", quoted(named[index].name.get_ref()));
            color::assign(&changed, rules).is_ok().then_some(fix)
        })
    })
}
