//! What an asset needs of CRAM.

use serde::{Deserialize, Serialize};

use super::{Color, Ink, InkSet};

#[derive(Clone, Serialize, Deserialize)]
pub enum Need {
    /// Each of `sets` within one line, in any entries. `groups` is a way to arrange them in the fewest lines, and
    /// `drawn` is the artist's way, which suits the other art of the same game.
    Colors { groups: Vec<InkSet>, drawn: Vec<InkSet>, sets: Vec<InkSet>, line: Option<u8> },
    /// Whole lines, entry for entry. A game may swap or cycle them, so others keep out where they can.
    Fixed(Vec<FixedLine>),
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixedLine {
    pub line: Option<u8>,
    /// The ink that stands for entry 0.
    pub first_ink: Ink,
    pub colors: Vec<Color>,
    /// The asset shows whatever the line holds. Its `colors` serve only its preview, where nothing else gives any.
    pub is_borrowed: bool,
}

impl Need {
    /// A named palette.
    pub fn named(colors: &[Color], line: Option<u8>) -> Need {
        Need::Fixed(vec![FixedLine { line, first_ink: 0, colors: colors.to_vec(), is_borrowed: false }])
    }

    /// What two assets need if they are to have the same palettes, unless they cannot.
    pub fn with(&self, other: &Need) -> Option<Need> {
        match (self, other) {
            (Need::Colors { groups, drawn, sets, line }, Need::Colors { groups: g, drawn: d, sets: s, line: l }) => {
                let [groups, drawn, sets] = [(groups, g), (drawn, d), (sets, s)].map(|(a, b)| [&a[..], b].concat());
                (line == l).then_some(Need::Colors { groups, drawn, sets, line: *line })
            }
            (Need::Fixed(lines), Need::Fixed(others)) => {
                let added = others.iter().filter(|other| !lines.contains(other));
                let clashes = added.clone().any(|other| lines.iter().any(|line| line.first_ink == other.first_ink));
                (!clashes).then(|| Need::Fixed(lines.iter().chain(added).cloned().collect()))
            }
            _ => None,
        }
    }

    /// The need without its `line` key, if that would change it.
    pub fn on_any_line(&self) -> Option<Need> {
        let mut need = self.clone();
        match &mut need {
            Need::Colors { line, .. } => line.take()?,
            Need::Fixed(lines) => match &mut lines[..] {
                [FixedLine { line, first_ink: 0, is_borrowed: false, .. }] => line.take()?,
                _ => return None,
            },
        };
        Some(need)
    }

    /// No less than the need without its `keep_order` key, if it has one.
    pub fn in_any_order(&self) -> Option<Need> {
        let Need::Fixed(lines) = self else { return None };
        let colors = |line: &FixedLine| line.colors.iter().skip(1).map(|color| color.0).collect();
        let sets: Vec<InkSet> = lines.iter().map(colors).collect();
        let need = Need::Colors { groups: sets.clone(), drawn: sets.clone(), sets, line: None };
        lines.iter().all(|line| !line.is_borrowed).then_some(need)
    }
}
