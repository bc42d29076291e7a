//! The rules run on the host beside the ROM, one step for each of the emulator's frames. A dropped frame, or a sum
//! that came out differently on the 68000, would part the two for good.

use std::sync::LazyLock;

use balls::{FRAMES, MOST_BODIES, Table};
use console_tests::{Art, Canvas, Rom, game};
use mega_emulator::button::{A, B, C, START};
use mega_emulator::{GenesisPlusGx, PowerOn, Region};

static ROM: LazyLock<Rom> = LazyLock::new(|| game("balls"));

const SHEETS: [(&str, i32); 8] =
    [("ball", 8), ("ball", 12), ("ball", 16), ("ball", 24), ("ball", 32), ("box", 8), ("box", 16), ("box", 24)];

/// What the pad says in one frame is on screen in the next.
const LAG: u32 = 1;

struct Twins {
    console: GenesisPlusGx,
    table: Table,
    floor: Canvas,
    sheets: [Art; 8],
}

impl Twins {
    fn boot(region: Region) -> Self {
        let console = ROM.boot_with(PowerOn { region, ..PowerOn::default() });
        let floor = Canvas::new([0; 3]).draw(&Art::load("balls/table.png"), 0, 0);
        let floor = floor.text("A:ADD B:REMOVE C:BOUNCE START:BOUNDS", 2, 26);
        let sheets = SHEETS.map(|(name, size)| Art::load(&format!("balls/{name}-{size}.png")));
        let mut twins = Self { console, table: Table::new(1988), floor, sheets };
        twins.table.start(24, region == Region::Europe);
        // Catch up with the frames that it has played since it loaded.
        let picture = twins.console.picture();
        let screens = (0..60).map(|_| {
            twins.table.step();
            twins.screen()
        });
        Canvas::check_any(screens, &picture);
        twins
    }

    fn screen(&self) -> Canvas {
        let Self { table, .. } = self;
        let mut screen = (self.floor.clone())
            .text(&format!("BODIES {:02}", table.bodies().len()), 2, 1)
            .text(if table.reflects() { "REFLECTION" } else { "BY REGIONS" }, 14, 1)
            .text(if table.is_penned() { " OWN WALLS" } else { "WORLD WALLS" }, 27, 1);
        if table.is_penned() {
            screen = screen.draw(&Art::load("balls/fence.png"), 8, 24);
        }
        table.bodies().iter().rev().fold(screen, |screen, body| {
            let (kind, frame) = (usize::from(body.data.picture / FRAMES), body.data.picture % FRAMES);
            let art = self.sheets[kind].frame(SHEETS[kind].1, SHEETS[kind].1, frame.into());
            screen.draw(&art, body.pixel().x.into(), body.pixel().y.into())
        })
    }

    /// Holds a button on both, lets go, plays on, and compares the screens.
    #[track_caller]
    fn play(&mut self, button: u16, held: u32, after: u32) {
        self.console.hold(0, button);
        self.console.run(held);
        self.console.hold(0, 0);
        self.console.run(after);
        for frame in 0..held + after {
            match frame.checked_sub(LAG).filter(|&frame| frame < held).map(|frame| (button, frame % 8)) {
                Some((A, 0)) => _ = self.table.add(),
                Some((B, 0)) => _ = self.table.remove(),
                Some((C, 0)) => self.table.switch_bounce(),
                Some((START, 0)) => self.table.switch_bounds(),
                _ => {}
            }
            self.table.step();
        }
        self.screen().check(&self.console.picture());
    }
}

#[test]
fn a_full_table_plays_as_on_the_host_and_drops_no_frame_at_50_or_60_hz() {
    for region in [Region::Americas, Region::Europe] {
        let mut twins = Twins::boot(region);
        twins.play(A, 520, 100);
        assert_eq!(twins.table.bodies().len(), MOST_BODIES);
        let mut reds = 0;
        for button in [START, C, START, C] {
            twins.play(button, 1, 150);
            reds += twins.table.bodies().iter().filter(|body| body.data.is_red()).count();
        }
        assert!(reds > 0, "no overlap was seen");
        assert!(crate::loudness(&twins.console) > 1000, "there is no sound");
        twins.play(B, 20, 5);
        assert_eq!(twins.table.bodies().len(), MOST_BODIES - 3);
    }
}
