//! A pad as its pins show it.

use mega_input_script::Script;

use crate::input::{Buttons, PadKind};

const SELECT: u8 = 0x40;

pub struct PadModel {
    pub kind: Option<PadKind>,
    pub held: Buttons,
    selected: bool,
    /// Falls of the select pin since the pad last rested.
    falls: u8,
    /// How often it has been read through, which takes four falls.
    reads: u32,
    /// What it follows, and as which player.
    script: Option<(Script, usize)>,
}

impl Default for PadModel {
    fn default() -> Self {
        Self { kind: Some(PadKind::SixButton), held: Buttons::NONE, selected: true, falls: 0, reads: 0, script: None }
    }
}

impl PadModel {
    pub fn write(&mut self, pins: u8) {
        let selected = pins & SELECT != 0;
        if self.selected && !selected {
            self.falls = self.falls.saturating_add(1);
            self.reads += u32::from(self.falls.is_multiple_of(4));
            self.follow_script();
        }
        self.selected = selected;
    }

    /// Holds what a script says from now on. Its times count reads.
    pub fn replay(&mut self, script: Option<(Script, usize)>) {
        self.script = script;
        self.follow_script();
    }

    fn follow_script(&mut self) {
        if let Some((script, player)) = &self.script {
            self.held = Buttons::from_bits(script.held_at(self.reads)[*player]);
        }
    }

    pub fn read(&self) -> u8 {
        use Buttons as B;
        let Some(kind) = self.kind else { return 0x7F };
        // From pin 5 down to pin 0. A pin with no button is always low, and so is one whose button is held.
        let pins = match (self.selected, if kind == PadKind::SixButton { self.falls } else { 0 }) {
            (true, 3) => [B::C, B::B, B::MODE, B::X, B::Y, B::Z],
            (true, _) => [B::C, B::B, B::RIGHT, B::LEFT, B::DOWN, B::UP],
            (false, 3) => [B::START, B::A, B::NONE, B::NONE, B::NONE, B::NONE],
            // Sega's pads give 1111 here, but others let buttons show through.
            (false, 4) => [B::START, B::A, B::MODE, B::Y, B::X, B::Z],
            (false, _) => [B::START, B::A, B::NONE, B::NONE, B::DOWN, B::UP],
        };
        pins.into_iter().fold(u8::from(self.selected), |bits, pin| bits << 1 | u8::from(!self.held.contains(pin)))
    }

    pub fn rest(&mut self) {
        self.falls = 0;
    }
}
