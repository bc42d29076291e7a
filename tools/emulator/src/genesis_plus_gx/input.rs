//! What can be plugged in and pressed.

/// A pad's buttons, to be joined with `|`. The numbers are libretro's.
pub mod button {
    /// Up on the direction pad.
    pub const UP: u16 = 1 << 4;
    /// Down on the direction pad.
    pub const DOWN: u16 = 1 << 5;
    /// Left on the direction pad.
    pub const LEFT: u16 = 1 << 6;
    /// Right on the direction pad.
    pub const RIGHT: u16 = 1 << 7;
    /// A.
    pub const A: u16 = 1 << 1;
    /// B.
    pub const B: u16 = 1 << 0;
    /// C.
    pub const C: u16 = 1 << 8;
    /// Start.
    pub const START: u16 = 1 << 3;
    /// X, on a 6-button pad.
    pub const X: u16 = 1 << 10;
    /// Y, on a 6-button pad.
    pub const Y: u16 = 1 << 9;
    /// Z, on a 6-button pad.
    pub const Z: u16 = 1 << 11;
    /// Mode, on a 6-button pad.
    pub const MODE: u16 = 1 << 2;
}

/// The mouse's buttons, to be joined with `|`. The numbers are those to which the core maps them.
pub mod mouse_button {
    /// The left button.
    pub const LEFT: u16 = 1 << 2;
    /// The right button.
    pub const RIGHT: u16 = 1 << 3;
    /// The middle button.
    pub const MIDDLE: u16 = 1 << 5;
    /// Start.
    pub const START: u16 = 1 << 6;
}

/// A light gun's buttons, to be joined with `|`. The numbers are libretro's.
pub mod gun_button {
    /// The trigger.
    pub const TRIGGER: u16 = 1 << 2;
    /// B, on the Menacer.
    pub const B: u16 = 1 << 3;
    /// C, on the Menacer.
    pub const C: u16 = 1 << 4;
    /// Start.
    pub const START: u16 = 1 << 6;
}

/// What is in a controller port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// Nothing.
    Nothing,
    /// A 3-button pad.
    Pad3,
    /// A 6-button pad.
    Pad6,
    /// Sega's multitap with four 3-button pads.
    SegaTap3,
    /// Sega's multitap with four 6-button pads.
    SegaTap6,
    /// EA's multitap, which takes both ports, with four 3-button pads.
    EaTap3,
    /// EA's multitap, which takes both ports, with four 6-button pads.
    EaTap6,
    /// Sega's mouse.
    Mouse,
    /// Sega's light gun, for port 2 only.
    Menacer,
    /// Both of Konami's light guns, for port 2 only.
    Justifiers,
}

impl Device {
    pub(super) fn fills_both_ports(self) -> bool {
        matches!(self, Self::EaTap3 | Self::EaTap6)
    }

    pub(super) fn has_six_buttons(self) -> bool {
        matches!(self, Self::Pad6 | Self::SegaTap6 | Self::EaTap6)
    }

    pub(super) fn libretro_id(self) -> u32 {
        let joypad = |subclass: u32| (subclass + 1) << 8 | 1;
        let light_gun = |subclass: u32| (subclass + 1) << 8 | 4;
        match self {
            Self::Nothing => 0,
            Self::Mouse => 2,
            Self::Menacer => light_gun(1),
            Self::Justifiers => light_gun(2),
            Self::Pad3 => joypad(0),
            Self::Pad6 => joypad(1),
            Self::EaTap3 => joypad(3),
            Self::EaTap6 => joypad(4),
            Self::SegaTap3 => joypad(5),
            Self::SegaTap6 => joypad(6),
        }
    }
}
