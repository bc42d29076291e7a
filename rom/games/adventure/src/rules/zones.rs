//! What happens when the hero walks into a shape of the map's layer `valley triggers`. The stairs, the bog and the wind
//! stones need no code: the engine obeys their properties `z_top`, `z_bottom` and `speed`.

use megadrive::formats::Object;

use super::{Game, HERO_HEALTH, Phase, kind};
use crate::assets::{classes, properties, sounds};

/// The column and row of each tile of the gate, and of a plain flagstone to replace them with.
const GATE: [(u16, u16); 4] = [(50, 13), (51, 13), (50, 14), (51, 14)];
const FLAGSTONE: (u16, u16) = (50, 12);
const TICKS_A_TILE: u8 = 12;

impl Game {
    pub(super) fn enter(&mut self, zone: &'static Object) {
        match zone.class {
            Some(classes::TALK) => {
                self.say(zone.properties.text(properties::TEXT).unwrap_or("..."));
            }
            Some(classes::CAMP) => self.rest(),
            Some(classes::GATE) if !self.gate_is_open => self.try_gate(),
            Some(classes::THRONE) if self.king.is_none() => self.meet_king(),
            _ => {}
        }
    }

    fn rest(&mut self) {
        // A saved game starts inside the zone, which is no reason to save again.
        let feet = self.hero().pixel();
        if feet == self.progress.start() {
            return;
        }
        self.hero.health = HERO_HEALTH;
        self.progress.place = (feet.x, feet.y);
        self.to_save = Some(self.progress);
        self.play(&sounds::SAVE);
        self.say("You rest by the fire. Your journey is saved.");
    }

    fn try_gate(&mut self) {
        if self.progress.embers.contains(&false) {
            self.say("The lock is cold. It needs ^1three embers^0.");
            return;
        }
        self.gate_is_open = true;
        self.phase = Phase::Opening(0);
        self.play(&sounds::RUMBLE);
    }

    /// Takes the gate away a tile at a time, this many ticks after it was unlocked.
    pub(super) fn open_gate(&mut self, ticks: u8) {
        self.phase = Phase::Opening(ticks + 1);
        match GATE.get(usize::from(ticks / TICKS_A_TILE)) {
            // This changes the walls as well as the picture.
            Some(&tile) if ticks % TICKS_A_TILE == TICKS_A_TILE / 2 => {
                self.world.copy_tile(FLAGSTONE, tile).expect("`Vale` has room for the gate's tiles");
            }
            Some(_) => {}
            None => self.phase = Phase::Playing,
        }
    }

    fn meet_king(&mut self) {
        self.king = self.world.entities().find(|entity| entity.kind() == kind::KING).map(|king| king.handle());
        self.say("WHO BRINGS LIGHT INTO MY HALL? I will sit on you, little fox.");
    }
}
