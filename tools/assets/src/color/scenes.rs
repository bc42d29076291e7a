//! Gives every asset its lines and entries, once, so that it looks right in each scene that has it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mega_formats::Palette;

use super::fit::{Bin, fit, maximal};
use super::{BLANK, Color, FixedLine, Ink, InkSet, LINES, Need};

/// Line 0 goes last: it holds the backdrop and the built-in font's colour.
const LINE_ORDER: [usize; LINES] = [1, 2, 3, 0];

#[derive(Clone)]
pub struct Request<'a> {
    pub need: &'a Need,
    /// The scenes whose colours it must not disturb. A request in none is given no line.
    pub scenes: BTreeSet<usize>,
    /// Those of them that load its colours.
    pub listed: BTreeSet<usize>,
}

impl Request<'_> {
    pub fn new(need: &Need) -> Request<'_> {
        Request { need, scenes: BTreeSet::new(), listed: BTreeSet::new() }
    }
}

pub struct SceneRules {
    pub shadow_highlight: bool,
}

/// A line as one asset uses it.
#[derive(Clone)]
pub struct LineUse {
    pub palette: Palette,
    /// The ink that each entry shows.
    pub inks: [Ink; 16],
}

/// The lines of each request and the palettes of each scene.
pub struct Assignment {
    pub uses: Vec<Vec<LineUse>>,
    pub scenes: Vec<Vec<Palette>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Free,
    Holds(Color),
    /// Reserved, or holding different colours in different scenes.
    Barred,
}

#[derive(Clone, Copy)]
struct Line {
    slots: [Slot; 16],
    is_fixed: bool,
}

impl Line {
    fn of(palette: &Palette) -> Line {
        let holds = |entry: usize| Slot::Holds(Color::from_word(palette.colors[entry]));
        let slots = std::array::from_fn(|entry| if palette.used >> entry & 1 == 1 { holds(entry) } else { Slot::Free });
        Line { slots, is_fixed: false }
    }

    /// Fills its free entries from another line.
    fn take(&mut self, other: &Line) {
        self.is_fixed |= other.is_fixed;
        let free = self.slots.iter_mut().zip(other.slots).filter(|(slot, _)| **slot == Slot::Free);
        free.for_each(|(slot, new)| *slot = new);
    }

    fn palette(&self, line: usize) -> Palette {
        let mut palette = Palette { colors: [0; 16], used: 0, line: line as u8 };
        for (entry, slot) in self.slots.iter().enumerate() {
            if let Slot::Holds(color) = slot {
                palette.colors[entry] = color.word();
                palette.used |= 1 << entry;
            }
        }
        palette
    }

    fn bin(&self) -> Bin {
        let colors = self.slots[1..].iter().map(|slot| if let Slot::Holds(color) = slot { color.0 } else { BLANK });
        let free = self.slots[1..].iter().filter(|&&slot| slot == Slot::Free).count();
        Bin { colors: colors.collect(), room: if self.is_fixed { 0 } else { free } }
    }

    fn accepts(&self, colors: &[Color]) -> bool {
        // Entry 0 is never drawn, so it need not match.
        colors.iter().zip(self.slots).skip(1).all(|(&color, slot)| slot == Slot::Free || slot == Slot::Holds(color))
    }
}

struct Memory<'a> {
    scenes: Vec<[Line; LINES]>,
    rules: &'a [SceneRules],
}

/// On failure, gives a request that could not be placed.
pub fn assign(requests: &[Request], rules: &[SceneRules]) -> Result<Assignment, usize> {
    // Assets that no scene lists take what is left, so that adding one moves no other colours. Only if too little is
    // left in every scene do the scenes make way for them.
    let has_unlisted = requests.iter().any(|request| request.listed.is_empty() && !request.scenes.is_empty());
    place(requests, rules, true)
        .or_else(|failed| if has_unlisted { place(requests, rules, false) } else { Err(failed) })
}

fn place(requests: &[Request], rules: &[SceneRules], unlisted_go_last: bool) -> Result<Assignment, usize> {
    let empty = Line { slots: [Slot::Free; 16], is_fixed: false };
    let mut memory = Memory { scenes: vec![[empty; LINES]; rules.len()], rules };
    let mut uses = vec![Vec::new(); requests.len()];
    let mut loaded = memory.scenes.clone();

    // The least free go first. Assets that are free to move and lie in the same scenes are placed together.
    let mut batches: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, request) in requests.iter().enumerate().filter(|(_, request)| !request.scenes.is_empty()) {
        let (freedom, line) = match request.need {
            Need::Fixed(lines) if lines.iter().all(|fixed| fixed.line.is_some()) => (0, None),
            Need::Colors { line: Some(line), .. } => (1, Some(*line)),
            Need::Fixed(_) => (2, None),
            Need::Colors { line: None, .. } => (3, None),
        };
        let is_late = unlisted_go_last && request.listed.is_empty();
        batches
            .entry((is_late, freedom, Reverse(request.scenes.len()), &request.scenes, line))
            .or_default()
            .push(index);
    }
    for ((_, _, _, scenes, line), batch) in batches {
        let mut arrangements: [Vec<InkSet>; 3] = Default::default();
        for &index in &batch {
            match requests[index].need {
                Need::Fixed(lines) => {
                    let placed = lines.iter().map(|fixed| memory.place_fixed(scenes, fixed));
                    uses[index] = placed.collect::<Option<_>>().ok_or(index)?;
                }
                Need::Colors { groups, drawn, sets, .. } => {
                    arrangements.iter_mut().zip([groups, drawn, sets]).for_each(|(all, own)| all.extend(own));
                }
            }
        }
        let lines = memory.place_colors(scenes, arrangements, line).ok_or(batch[0])?;
        for &index in &batch {
            if let Need::Colors { sets, .. } = requests[index].need {
                uses[index] = memory.claim(scenes, &lines, sets);
            }
            for LineUse { palette, .. } in &mut uses[index] {
                // Colour 0 is the backdrop, which belongs to the scene.
                palette.used &= if requests[index].listed.is_empty() { !1 } else { !0 };
                let line = usize::from(palette.line);
                requests[index].listed.iter().for_each(|&scene| loaded[scene][line].take(&Line::of(palette)));
            }
        }
    }

    // An asset's palette also carries its neighbours' colours, so loading the whole line harms none of them.
    for (request, uses) in requests.iter().zip(&mut uses) {
        let view = memory.view(&request.scenes);
        for LineUse { palette, .. } in uses {
            let shared = view[usize::from(palette.line)].palette(0);
            (0..16)
                .filter(|entry| (shared.used & !palette.used) >> entry & 1 == 1)
                .for_each(|entry| palette.colors[entry] = shared.colors[entry]);
        }
    }
    let palettes = |lines: &[Line; LINES]| {
        lines.iter().enumerate().map(|(index, line)| line.palette(index)).filter(|palette| palette.used != 0).collect()
    };
    Ok(Assignment { uses, scenes: loaded.iter().map(palettes).collect() })
}

impl Memory<'_> {
    /// CRAM as an asset sees it that is in all of `scenes`.
    fn view(&self, scenes: &BTreeSet<usize>) -> [Line; LINES] {
        std::array::from_fn(|line| {
            let lines = || scenes.iter().map(|&scene| &self.scenes[scene][line]);
            let merge = |merged: Slot, slot: Slot| match (merged, slot) {
                (Slot::Free, other) | (other, Slot::Free) => other,
                _ if merged == slot => slot,
                _ => Slot::Barred,
            };
            let slots = std::array::from_fn(|entry| lines().map(|line| line.slots[entry]).fold(Slot::Free, merge));
            Line { slots, is_fixed: lines().any(|line| line.is_fixed) }
        })
    }

    fn place_fixed(&mut self, scenes: &BTreeSet<usize>, fixed: &FixedLine) -> Option<LineUse> {
        let view = self.view(scenes);
        let allowed = |&line: &usize| fixed.line.is_none_or(|wanted| usize::from(wanted) == line);
        let candidates = LINE_ORDER
            .into_iter()
            .filter(allowed)
            .filter(|&line| fixed.is_borrowed || view[line].accepts(&fixed.colors));
        let line = candidates.min_by_key(|&line| !view[line].is_fixed)?;
        let mut own = Line { slots: [Slot::Free; 16], is_fixed: true };
        own.slots.iter_mut().zip(&fixed.colors).for_each(|(slot, &color)| *slot = Slot::Holds(color));
        let mut palette = own.palette(line);
        if fixed.is_borrowed {
            (own.slots, palette.used) = ([Slot::Free; 16], 0);
        }
        self.commit(scenes, line, &own);
        let inks = std::array::from_fn(|entry| if entry == 0 { BLANK } else { fixed.first_ink + entry as Ink });
        Some(LineUse { palette, inks })
    }

    /// The view of `scenes` with the colours added, in the lines that they may use. Other lines are left empty.
    fn place_colors(
        &self,
        scenes: &BTreeSet<usize>,
        arrangements: [Vec<InkSet>; 3],
        only_line: Option<u8>,
    ) -> Option<Vec<(usize, Line)>> {
        let mut view = self.view(scenes);
        if scenes.iter().any(|&scene| self.rules[scene].shadow_highlight) {
            // These entries shade what lies beneath, or ignore shadow, instead of showing as drawn.
            view.iter_mut().for_each(|line| line.slots[14] = Slot::Barred);
            view[3].slots[15] = Slot::Barred;
        }
        let [groups, drawn, sets] = arrangements.map(maximal);
        let allowed = LINE_ORDER.into_iter().filter(|&line| only_line.is_none_or(|only| usize::from(only) == line));
        [(false, &groups), (false, &drawn), (false, &sets), (true, &drawn), (true, &sets)].into_iter().find_map(
            |(borrow_fixed, sets)| {
                let usable = allowed.clone().filter(|&line| borrow_fixed || !view[line].is_fixed);
                let mut lines: Vec<_> = usable.map(|line| (line, view[line])).collect();
                let before: Vec<_> = lines.iter().map(|(_, line)| line.bin()).collect();
                let after = fit(sets, &before).ok()?;
                for ((_, line), (after, before)) in lines.iter_mut().zip(after.iter().zip(&before)) {
                    let free = line.slots[1..].iter_mut().filter(|slot| **slot == Slot::Free);
                    free.zip(after.colors.without(&before.colors).iter())
                        .for_each(|(slot, ink)| *slot = Slot::Holds(Color(ink)));
                }
                Some(lines)
            },
        )
    }

    /// Takes the entries of `lines` that an asset's sets need, in as few lines as it can.
    fn claim(&mut self, scenes: &BTreeSet<usize>, lines: &[(usize, Line)], sets: &[InkSet]) -> Vec<LineUse> {
        let mut left = sets.to_vec();
        let mut uses = Vec::new();
        while !left.is_empty() {
            let served = |line: &Line| {
                let colors = line.bin().colors;
                left.iter().copied().partition::<Vec<_>, _>(|set| set.is_within(&colors))
            };
            let &(index, line) =
                lines.iter().min_by_key(|(_, line)| served(line).1.len()).expect("the sets were placed in these lines");
            let (taken, rest) = served(&line);
            let wanted = InkSet::union_of(&taken);
            let mut inks = line.slots.map(|slot| match slot {
                Slot::Holds(color) if wanted.contains(color.0) => color.0,
                _ => BLANK,
            });
            inks[0] = BLANK;
            let slots = inks.map(|ink| if ink == BLANK { Slot::Free } else { Slot::Holds(Color(ink)) });
            let own = Line { slots, is_fixed: false };
            self.commit(scenes, index, &own);
            uses.push(LineUse { palette: own.palette(index), inks });
            left = rest;
        }
        uses
    }

    fn commit(&mut self, scenes: &BTreeSet<usize>, line: usize, own: &Line) {
        scenes.iter().for_each(|&scene| self.scenes[scene][line].take(own));
    }
}
