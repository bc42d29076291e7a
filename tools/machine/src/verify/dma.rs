//! The rules for transfers from the 68000's bus.

use crate::bus::{RAM, Transfer};
use crate::clock::{CPU_CYCLE, Clocks, LINE};
use crate::finding::Rule;
use crate::machine::{Machine, Trigger};
use crate::vdp::Memory;

/// Transfers that begin within these lines of the vblank were timed for it.
const PROMPT_LINES: u16 = 12;
/// Transfers this close come from one queue. Further apart, they do if interrupts stay masked between them.
const BACK_TO_BACK: Clocks = 150 * CPU_CYCLE;
/// Overruns this close together are how the game runs.
const HABIT_FRAMES: u32 = 4;
/// The Z80 must be off the 68000's bus from this long before a transfer until its end.
const Z80_MARGIN: Clocks = 24 * CPU_CYCLE;

/// The transfers that were timed for the vblank under way.
#[derive(Clone, Copy)]
struct Batch {
    frame: u32,
    bytes: u32,
    late: u32,
    end: Clocks,
    stayed_masked: bool,
}

#[derive(Default)]
pub struct Watch {
    batch: Option<Batch>,
    /// The frame.
    last_overrun: Option<u32>,
}

impl Watch {
    #[inline]
    pub fn follow(&mut self, machine: &mut Machine) {
        if let Some(transfer) = machine.bus.transfer {
            check_trigger(machine, &transfer);
            check_boundary(machine, &transfer);
            self.check_time(machine, &transfer);
        } else if let Some(batch) = &mut self.batch {
            batch.stayed_masked &= machine.cpu.mask() >= 6;
        }
    }

    /// A transfer in the middle of the picture is slow but sound, and loading code makes many. So only those count
    /// that were meant to fit a vblank.
    fn check_time(&mut self, machine: &mut Machine, transfer: &Transfer) {
        let bus = &mut machine.bus;
        let continues = |batch: &Batch| {
            let gap = transfer.start - batch.end;
            batch.frame == bus.frame && (gap < BACK_TO_BACK || batch.stayed_masked && gap < 4 * LINE)
        };
        let earlier = self.batch.take().filter(continues).map(|batch| (batch.bytes, batch.late));
        let Some(earlier) = earlier.or(transfer.blank_line.filter(|&line| line < PROMPT_LINES).map(|_| (0, 0))) else {
            if transfer.blank_line.is_some() && transfer.late_words != 0 && transfer.memory == Memory::Cram {
                bus.alarms.error(Rule::DmaOverrun, "a transfer of colours outlasts the vblank, and paints dots");
            }
            return;
        };
        let (bytes, late) = (earlier.0 + 2 * transfer.words, earlier.1 + 2 * transfer.late_words);
        self.batch = Some(Batch { frame: bus.frame, bytes, late, end: bus.now, stayed_masked: true });
        let is_grave = 2 * transfer.words > bus.vdp.blank_capacity() || transfer.memory == Memory::Cram;
        if transfer.late_words == 0 || earlier.1 != 0 && !is_grave {
            return;
        }
        let is_habit = self.last_overrun.is_some_and(|frame| (1..=HABIT_FRAMES).contains(&(bus.frame - frame)));
        self.last_overrun = Some(bus.frame);
        let message = format!("the vblank ends after {} bytes of DMA, with {late} or more to go", bytes - late);
        // One long queue, as after loading a scene, costs a torn frame at worst.
        if is_habit || is_grave {
            bus.alarms.error(Rule::DmaOverrun, message);
        } else {
            bus.alarms.warning(Rule::DmaOverrun, message);
        }
    }
}

fn check_trigger(machine: &mut Machine, transfer: &Transfer) {
    let (trigger, bus) = (machine.trigger(), &mut machine.bus);
    if let Some(Trigger { is_word, is_from_ram }) = trigger
        && machine.last_pc < RAM
        && !(is_word && is_from_ram)
    {
        let how = if is_word { "a word that is not read from work RAM" } else { "a write that is not one word" };
        bus.alarms.error(Rule::DmaTrigger, format_args!("a transfer is started by {how}, which some consoles corrupt"));
    }
    if transfer.z80_was_running && bus.sound.window_used.is_some_and(|time| time + Z80_MARGIN > transfer.start) {
        let message = "the Z80 uses the 68000's bus as a transfer starts or runs, which some consoles corrupt";
        bus.alarms.error(Rule::DmaTrigger, message);
    }
}

fn check_boundary(machine: &mut Machine, &Transfer { source, words, .. }: &Transfer) {
    let boundary = (source | 0x1_FFFF) + 1;
    if words == 0x1_0000 {
        let message = format!("a transfer from ${source:06X} has a length of 0, which means all 128 KiB");
        machine.bus.alarms.error(Rule::DmaBoundary, message);
    } else if source + 2 * words > boundary {
        let (bytes, start) = (2 * words, source & !0x1_FFFF);
        let message =
            format!("a transfer of {bytes} bytes from ${source:06X} wraps from ${boundary:06X} to ${start:06X}");
        machine.bus.alarms.error(Rule::DmaBoundary, message);
    }
}
