//! The game's logic. It touches no hardware, so `cargo test` runs it on your computer.
#![no_std]

use megadrive::math::Fix16;

// The `assets` module, generated from assets.toml.
megadrive::include_assets!();

/// Pixels a frame.
const SPEED: Fix16 = Fix16::lit("1.5");

/// The screen is 320 by 224 pixels, and the player 8 by 8.
const LARGEST_X: Fix16 = Fix16::from_int(320 - 8);
const LARGEST_Y: Fix16 = Fix16::from_int(224 - 8);

/// The top left corner of the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub x: Fix16,
    pub y: Fix16,
}

impl Player {
    /// In the middle of the screen.
    pub const START: Self = Self {
        x: Fix16::from_int(156),
        y: Fix16::from_int(108),
    };

    /// Moves for one frame. Each direction is -1, 0 or 1.
    pub fn step(&mut self, right: i16, down: i16) {
        self.x = (self.x + right * SPEED).clamp(Fix16::ZERO, LARGEST_X);
        self.y = (self.y + down * SPEED).clamp(Fix16::ZERO, LARGEST_Y);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(frames: u32, right: i16, down: i16) -> (i16, i16) {
        let mut player = Player::START;
        for _ in 0..frames {
            player.step(right, down);
        }
        (player.x.floor(), player.y.floor())
    }

    #[test]
    fn the_player_moves_three_pixels_in_two_frames() {
        assert_eq!(after(2, 1, -1), (159, 105));
    }

    #[test]
    fn the_player_stays_on_the_screen() {
        assert_eq!(after(600, 1, 1), (312, 216));
        assert_eq!(after(600, -1, -1), (0, 0));
    }
}
