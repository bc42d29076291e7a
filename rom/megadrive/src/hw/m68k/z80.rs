//! The Z80: its bus, and the sound driver's queue of commands in its RAM.

use core::cell::Cell;

use volatile_register::{RW, WO};

use super::register_at;
use crate::global::global;
use crate::hw::{Z80_RAM_BYTES, between_h_interrupts, driver, masked};

const BUS_REQUEST: usize = 0xA1_1100;
const RESET: usize = 0xA1_1200;
const RAM: usize = 0xA0_0000;
const PSG: usize = 0xC0_0011;
const NOP: u8 = 0x00;
const RET: u8 = 0xC9;

global! {
    /// Nothing sets it in a game without sound, so there every test of it is compiled away.
    static DRIVER_RUNS: Cell<bool> = Cell::new(false);
}

global! {
    /// Whether the Z80 runs a program of the game's. Every test of it is compiled away from other games.
    static HAS_OWN_DRIVER: Cell<bool> = Cell::new(false);
}

global! {
    /// Whether [`with_gate_shut`] is running.
    static GATE_STAYS_SHUT: Cell<bool> = Cell::new(false);
}

/// Places in the driver's queue of commands.
struct Queue {
    end: Cell<u8>,
    /// The end that the driver has been told of.
    released: Cell<u8>,
    /// Where the driver was last seen to be.
    next: Cell<u8>,
}

global! {
    static QUEUE: Queue = Queue { end: Cell::new(0), released: Cell::new(0), next: Cell::new(0) };
}

/// Its one read of the 68000's bus frees a VDP that a reset caught with a DMA half set up.
#[rustfmt::skip]
const IDLE_PROGRAM: [u8; 15] = [
    0xF3,             //        di
    0xAF,             //        xor a
    0x21, 0x00, 0x60, //        ld hl,0x6000
    0x06, 0x09,       //        ld b,9
    0x77,             // bank:  ld (hl),a
    0x10, 0xFD,       //        djnz bank
    0x3A, 0x00, 0x80, //        ld a,(0x8000)
    0x18, 0xFE,       // idle:  jr idle
];

#[inline(always)]
fn set_line(address: usize, on: bool) {
    // SAFETY: the callers' addresses are the Z80's control lines. Its program never writes to the 68000's memory.
    unsafe { register_at::<WO<u16>>(address).write(u16::from(on) << 8) }
}

/// The byte at `address` of the Z80's memory. Its bus must be held while that is used.
#[inline(always)]
fn memory(address: u16) -> &'static RW<u8> {
    // SAFETY: this is the console's memory map.
    unsafe { register_at(RAM + usize::from(address)) }
}

#[inline(always)]
fn poke(address: u16, byte: u8) {
    // SAFETY: no program that is put there writes to the 68000's memory.
    unsafe { memory(address).write(byte) }
}

#[inline(always)]
fn request_bus() {
    // SAFETY: this is the console's memory map. It is assembly because it runs twice around each DMA flush and pad read,
    // and a volatile read cannot be folded into `btst`.
    unsafe {
        m68k_rt::asm!(
            "move.w #0x100,({0})",
            "1: btst #0,({0})",
            "bne.s 1b",
            in(reg_addr) BUS_REQUEST,
            options(nostack),
        );
    }
}

/// Runs `f` with the Z80's memory in reach. Samples are late by as long as it takes.
#[inline(always)]
fn with_bus<R>(f: impl FnOnce() -> R) -> R {
    request_bus();
    let result = f();
    // SAFETY: as in `request_bus`, whose register this shares.
    unsafe { m68k_rt::asm!("move.w #0,({0})", in(reg_addr) BUS_REQUEST, options(nostack)) };
    result
}

/// [`with_z80_off_bus`] for work so short that a sample does not suffer. It never waits for our driver.
#[inline(always)]
pub fn with_z80_stopped<R>(f: impl FnOnce() -> R) -> R {
    with_bus(f)
}

/// Keeps the Z80 off the 68000's bus during `f`; some consoles otherwise corrupt transfers and port reads. An idle Z80
/// is stopped, which takes fewer cycles than `f` needs to start either. A game's own driver may be in the middle of
/// a read, and is waited for. Ours plays on from its own memory. Interrupts must be masked.
#[inline(always)]
pub fn with_z80_off_bus<R>(f: impl FnOnce() -> R) -> R {
    let is_off_already = GATE_STAYS_SHUT.get().get();
    if !is_off_already {
        take_z80_off_bus();
    }
    let result = f();
    if !is_off_already {
        let_z80_on_bus();
    }
    result
}

/// Lets the calls of [`with_z80_off_bus`] in `f` share one wait for our driver, which must be running. Interrupts must
/// be masked.
#[inline(always)]
pub fn with_gate_shut(f: impl FnOnce()) {
    shut_gate();
    GATE_STAYS_SHUT.get().set(true);
    f();
    GATE_STAYS_SHUT.get().set(false);
    open_gate();
}

#[inline(always)]
fn take_z80_off_bus() {
    if driver_runs() {
        shut_gate()
    } else if has_own_driver() {
        request_bus()
    } else {
        set_line(BUS_REQUEST, true)
    }
}

#[inline(always)]
fn let_z80_on_bus() {
    if driver_runs() { open_gate() } else { set_line(BUS_REQUEST, false) }
}

#[inline(always)]
fn set_gate(instruction: u8) {
    poke(driver::gate, instruction);
    poke(driver::counted_gate, instruction);
}

#[inline(always)]
fn shut_gate() {
    let is_off_bus = with_bus(|| {
        set_gate(NOP);
        memory(driver::off_bus).read()
    });
    if is_off_bus == 0 {
        await_off_bus();
    }
}

/// The driver passes its gate once a sample. If it has crashed, it is held instead.
#[inline(never)]
fn await_off_bus() {
    for _ in 0..32u8 {
        poll_delay();
        if with_bus(|| memory(driver::off_bus).read()) != 0 {
            return;
        }
    }
    request_bus();
}

#[inline(always)]
fn open_gate() {
    with_bus(|| set_gate(RET));
}

/// Leaves the Z80 most of the time while it is polled.
#[inline(always)]
fn poll_delay() {
    // SAFETY: it only takes time, about 130 cycles.
    unsafe { m68k_rt::asm!("moveq #11,{0}", "1: dbra {0},1b", out(reg_data) _, options(nomem, nostack)) };
}

#[inline(always)]
pub fn driver_runs() -> bool {
    DRIVER_RUNS.get().get()
}

/// Replaces the Z80's program, `N` bytes to a round of the loop, and leaves the Z80 held.
#[inline(always)]
fn load<const N: usize>(program: &[[u8; N]]) {
    set_line(BUS_REQUEST, true);
    // The bus is never granted while reset is held.
    set_line(RESET, true);
    request_bus();
    let mut place = core::ptr::with_exposed_provenance_mut::<u8>(RAM);
    for bytes in program {
        for &byte in bytes {
            // SAFETY: the Z80's RAM is held, and is longer than any program. None writes to the 68000's memory.
            unsafe {
                place.write_volatile(byte);
                place = place.add(1);
            }
        }
    }
}

/// Starts the program that has been loaded. This resets the FM chip too.
#[inline(always)]
fn restart() {
    set_line(RESET, false);
    set_line(BUS_REQUEST, false);
    reset_delay();
    set_line(RESET, true);
    reset_delay();
}

/// Silences both sound chips and leaves the Z80 idling. Interrupts must be masked.
#[inline(never)]
pub fn silence() {
    DRIVER_RUNS.get().set(false);
    // Hiding the length keeps the loop from being unrolled.
    load(core::hint::black_box(IDLE_PROGRAM.as_chunks::<1>().0));
    restart();
    silence_psg();
}

#[inline(always)]
fn silence_psg() {
    for channel in 0..4 {
        // SAFETY: this is the console's memory map.
        unsafe { register_at::<WO<u8>>(PSG).write(0x9F | channel << 5) };
    }
}

#[inline(always)]
pub fn has_own_driver() -> bool {
    HAS_OWN_DRIVER.get().get()
}

/// Runs a program of the game's, with zeros after it.
///
/// # Safety
/// It must fit the Z80's memory, and never write to the 68000's.
pub unsafe fn start_own_driver(program: &[u8]) {
    DRIVER_RUNS.get().set(false);
    HAS_OWN_DRIVER.get().set(true);
    load(program.as_chunks::<1>().0);
    (program.len() as u16..Z80_RAM_BYTES as u16).for_each(|address| poke(address, 0));
    silence_psg();
    restart();
}

/// The bytes must lie in the Z80's memory, whose program sees none of them before it has all.
pub fn write_z80(address: u16, bytes: &[u8]) {
    masked(|| with_bus(|| bytes.iter().zip(address..).for_each(|(&byte, address)| poke(address, byte))));
}

pub fn read_z80(address: u16, bytes: &mut [u8]) {
    masked(|| with_bus(|| bytes.iter_mut().zip(address..).for_each(|(byte, address)| *byte = memory(address).read())));
}

/// It takes about half a frame. No interrupt handler uses the Z80's bus, so they may run meanwhile.
#[inline(never)]
pub fn start_driver(effects_period: u32, lone_level: u8) {
    load(driver::CORE.as_chunks::<{ driver::LOAD_STEP as usize }>().0);
    (driver::effects_period..).zip(&effects_period.to_le_bytes()[..3]).for_each(|(address, &byte)| poke(address, byte));
    poke(driver::lone_level, lone_level);
    restart();
    DRIVER_RUNS.get().set(true);
}

/// The eight bytes of a command, which the Z80 gets in the opposite order because it is little-endian.
#[repr(C)]
struct Command {
    rest: u32,
    first: u16,
    routine: u16,
}

/// Puts a command in the driver's queue, which has room for 31 that have not been released to it. A command is the
/// address of one of the driver's `do_` routines, and six bytes of arguments.
#[inline(never)]
pub fn queue_for_driver(routine: u16, first: u16, rest: u32) {
    let (Queue { end, next, .. }, command) = (QUEUE.get(), Command { rest, first, routine });
    let address = driver::QUEUE << 8 | u16::from(end.get());
    let new_end = end.get().wrapping_add(size_of::<Command>() as u8);
    while next.get() == new_end {
        poll_queue();
    }
    let place = core::ptr::from_ref(memory(address));
    // SAFETY: it copies the command into the queue, by bytes as the Z80's memory needs. The Z80 loses a sample if it
    // is held much longer than this takes.
    let copy = || unsafe {
        m68k_rt::asm!(
            ".rept 8",
            "move.b -({from}),({to})+",
            ".endr",
            from = inout(reg_addr) (&raw const command).add(1) => _,
            to = inout(reg_addr) place => _,
            options(nostack),
        );
    };
    between_h_interrupts(|| with_bus(copy));
    end.set(new_end);
}

#[inline(never)]
pub fn release_to_driver() {
    let Queue { end, released, .. } = QUEUE.get();
    let end = end.get();
    if released.replace(end) != end {
        between_h_interrupts(|| with_bus(|| poke(driver::queue_end, end)));
    }
}

/// Releases the queued commands, and waits until the driver has obeyed them all.
#[inline(never)]
pub fn await_driver() {
    release_to_driver();
    while QUEUE.get().next.get() != QUEUE.get().end.get() {
        poll_queue();
    }
}

#[inline(never)]
fn poll_queue() {
    let next = between_h_interrupts(|| with_bus(|| memory(driver::queue_next).read()));
    if QUEUE.get().next.replace(next) == next {
        poll_delay();
    }
}

/// About 1,000 cycles: long enough for the FM chip's reset, and for the idle program to reach its loop.
#[inline(never)]
fn reset_delay() {
    for _ in 0..64u8 {
        super::version();
    }
}
