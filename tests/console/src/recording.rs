//! Play recorded on the host, and replayed on a game's real ROM.

use mega_emulator::{GenesisPlusGx, Picture, button};
use mega_machine::Input;
use megadrive::input::Buttons;
use megadrive::testing::Machine;

use crate::repository;

/// The sprite table's place in VRAM, with planes of the default size.
const SPRITE_TABLE: u16 = 0xF000;

type Sprites = Vec<[i16; 4]>;

/// One frame of play.
pub struct Frame {
    /// What was held in it.
    pub buttons: Buttons,
    /// The same for the second player.
    pub second_pad: Buttons,
    /// The place and size of each hardware sprite that it left in sight.
    pub sprites: Sprites,
}

impl Frame {
    /// What the host's console shows after a frame played with these buttons.
    pub fn new(buttons: Buttons, machine: &Machine) -> Self {
        let sprites = machine.sprites().iter().map(|it| [it.x, it.y, it.width, it.height]).collect();
        Self { buttons, second_pad: Buttons::NONE, sprites: in_sight(sprites) }
    }

    /// Whether the sprite table that waits in the model's RAM for this vblank has these sprites.
    pub fn is_drawn_in(&self, machine: &mega_machine::Machine) -> bool {
        let ram = machine.read(0xFF_0000, 0x1_0000).unwrap_or_default();
        self.sprites.iter().all(|&[x, y, ..]| {
            let [x, y] = [x, y].map(|place| (place + 128).to_be_bytes());
            ram.windows(8).step_by(2).any(|entry| entry[..2] == y && entry[6..] == x)
        })
    }
}

/// A run of a game.
pub struct Recording {
    /// In order.
    pub frames: Vec<Frame>,
    marks: Vec<(usize, &'static str)>,
    sprite_table: u16,
}

impl Recording {
    /// Starts from the first picture that the game has shown.
    pub fn new(machine: &Machine) -> Self {
        Self { frames: vec![Frame::new(Buttons::NONE, machine)], marks: Vec::new(), sprite_table: SPRITE_TABLE }
    }

    /// For a game whose sprite table is elsewhere in VRAM.
    #[must_use]
    pub fn with_sprite_table(self, sprite_table: u16) -> Self {
        Self { sprite_table, ..self }
    }

    /// Runs the model of the console up to the first picture, and gives the lines of an input script that plays on from
    /// there.
    pub fn script(&self, machine: &mut mega_machine::Machine) -> String {
        const NAMES: [&str; 8] = ["up", "down", "left", "right", "b", "c", "a", "start"];
        let has_started = (0..300).any(|_| {
            machine.run(1);
            // Until the game is in the commit's short loop, it will miss this vblank.
            let place = machine.pc();
            self.frames[0].is_drawn_in(machine)
                && (0..6).any(|_| {
                    machine.step();
                    machine.pc() == place
                })
        });
        assert!(has_started, "the first picture never came");
        let names = |buttons: Buttons| {
            let held = (0..).zip(NAMES).filter(|(bit, _)| buttons.to_bits() >> bit & 1 == 1);
            held.map(|(_, name)| name).collect::<Vec<_>>().join("+")
        };
        let lines = (machine.frame()..).zip(&self.frames[1..]);
        lines
            .map(|(number, frame)| format!("{number} {} | {}\n", names(frame.buttons), names(frame.second_pad)))
            .collect()
    }

    /// Asks for a picture, this many frames from now.
    pub fn mark(&mut self, name: &'static str, delay: usize) {
        self.marks.push((self.frames.len() - 1 + delay, name));
    }

    /// Waits for the first picture, and plays on from it. Every frame must show the host's sprites, so none can be
    /// dropped. Returns the marked pictures, and also leaves them in `target/tmp/NAME`.
    pub fn replay(&self, console: &mut GenesisPlusGx, name: &str) -> Vec<(&'static str, Picture)> {
        let sprites = |console: &mut GenesisPlusGx| sprites(console, self.sprite_table);
        let has_started = (0..300).any(|_| {
            console.run(1);
            sprites(console) == self.frames[0].sprites
        });
        assert!(has_started, "the first picture never came");

        let folder = repository("target/tmp").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        let mut pictures = Vec::new();
        for (number, pair) in (1..).zip(self.frames[1..].windows(2)) {
            // The vblank that shows one frame reads the buttons for the next.
            console.hold(0, libretro(pair[1].buttons));
            console.hold(1, libretro(pair[1].second_pad));
            console.run(1);
            if sprites(console) != pair[0].sprites {
                console.picture().save(&folder.join("failure.png")).unwrap();
                assert_eq!(sprites(console), pair[0].sprites, "frame {number} of {name} is late or wrong");
            }
            for &(_, mark) in self.marks.iter().filter(|mark| mark.0 == number) {
                console.picture().save(&folder.join(format!("{number:04} {mark}.png"))).unwrap();
                pictures.push((mark, console.picture()));
            }
        }
        pictures
    }

    /// Presses START on a model of the console that shows the game's title, and runs it up to the first picture. Returns
    /// a script of all the buttons since power-on, which the model goes on to play.
    pub fn cue(&self, model: &mut mega_machine::Machine) -> String {
        let mut script = format!("{} start\n{}\n", model.frame(), model.frame() + 2);
        model.play(Input::parse(&script).unwrap());
        script += &self.script(model);
        model.play(Input::parse(&script).unwrap());
        script
    }
}

fn sprites(console: &mut GenesisPlusGx, table: u16) -> Sprites {
    let vram = console.vram();
    let (mut sprites, mut index) = (Vec::new(), 0);
    for _ in 0..80 {
        let [y, shape, _, x] = [0, 1, 2, 3].map(|word| vram[usize::from(table / 2) + index * 4 + word]);
        let [x, y] = [x, y].map(|place| (place & 0x1FF) as i16 - 128);
        let [width, height] = [10, 8].map(|shift| (shape >> shift & 3) as i16 * 8 + 8);
        sprites.push([x, y, width, height]);
        index = usize::from(shape & 0x7F);
        if index == 0 || index >= 80 {
            break;
        }
    }
    in_sight(sprites)
}

/// The order changes on a crowded line, and whether a sprite with only its padding on screen gets an entry depends
/// on a cache.
fn in_sight(mut sprites: Sprites) -> Sprites {
    sprites.retain(|&[x, y, width, height]| x + width >= 8 && x <= 312 && y + height >= 8 && y <= 216);
    sprites.sort_unstable();
    sprites
}

fn libretro(buttons: Buttons) -> u16 {
    let in_order_of_bits =
        [button::UP, button::DOWN, button::LEFT, button::RIGHT, button::B, button::C, button::A, button::START];
    (0..).zip(in_order_of_bits).filter(|(bit, _)| buttons.to_bits() >> bit & 1 == 1).map(|(_, button)| button).sum()
}
