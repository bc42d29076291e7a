//! What the players press in a run.

pub use mega_input_script::ScriptError;
use mega_input_script::{BUTTONS, Script};

use crate::Region;

/// The buttons held on both pads through a run. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input(pub(crate) Script);

impl Input {
    /// Two restless players, who hold each choice for up to half a second and never press opposite ways.
    pub fn random(seed: u64, frames: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut changes, mut frame) = (Vec::new(), 0);
        while frame < frames {
            let pad = |_| {
                let direction = [0, 1, 2][random.usize(..3)] | [0, 4, 8, 8][random.usize(..4)];
                // Start often pauses, and a paused game shows little.
                let odds = |bit| if BUTTONS[bit] == "start" { 12 } else { 4 };
                (4..BUTTONS.len()).fold(direction, |held, bit| held | u16::from(random.u8(..odds(bit)) == 0) << bit)
            };
            changes.push((frame, [0, 1].map(pad)));
            frame = frame.saturating_add(random.u32(2..=30));
        }
        Self(Script { changes, recording: None })
    }

    /// Reads a script.
    pub fn parse(script: &str) -> Result<Self, ScriptError> {
        Script::parse(script).map(Self)
    }

    /// The frame of the last change, or the one in which a recording ended.
    pub fn last_frame(&self) -> u32 {
        self.0.last_time().max(self.0.recording.map_or(0, |recording| recording.frames))
    }

    /// The region in which it was recorded.
    pub fn region(&self) -> Option<Region> {
        self.0.recording?.region.parse().ok()
    }

    /// What the pads hold from the start of this frame, if that is a change. The ports follow a recording themselves.
    pub(crate) fn change_at(&self, frame: u32) -> Option<[u16; 2]> {
        let Script { changes, recording: None } = &self.0 else { return None };
        changes.binary_search_by_key(&frame, |&(frame, _)| frame).ok().map(|index| changes[index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_players_press_every_button_but_never_opposite_ways() {
        let held: Vec<u16> = Input::random(1, 3000).0.changes.iter().flat_map(|&(_, pads)| pads).collect();
        assert_eq!(held.iter().fold(0, |all, held| all | held), 0xFFF);
        assert!(held.iter().all(|held| held & 3 != 3 && held & 12 != 12));
    }
}
