//! A function of the game's that is called every so many lines.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::Relaxed;

use crate::global::global;
use crate::hw::{self, Aside, Callee, Command, Entry, HandlesLines, Memory, beam, register};
use crate::video::chip::{Color, Plane, status};
use crate::video::handle::{Owned, Video};
use crate::video::picture::palette::fade::{self, Tint};
use crate::video::picture::scroll::tables;

/// What the budget holds for a handler's call in the vblank until that has been timed: enough to set all 64 colours.
const GUESSED_LINES: u16 = 14;

/// The fewest lines between the calls of a handler that a program calls.
const LEAST_SHARED_INTERVAL: u8 = 16;

/// The values that a closure has captured.
type Captures = MaybeUninit<[u64; 2]>;

#[derive(Clone, Copy)]
struct Handler {
    interval: u8,
    /// `None` for a handler in assembly.
    entry: Option<Entry>,
    /// Calls the installed handler for a line.
    call: fn(u16),
    captures: Captures,
}

struct Wanted {
    handler: Option<Handler>,
    is_new: bool,
    /// The most that its call in the vblank has taken, or 0 before the first.
    lines: u16,
    tints_generation: u16,
}

global! {
    static WANTED: Owned<Wanted> = Owned::new(Wanted { handler: None, is_new: false, lines: 0, tints_generation: 0 });
}

global! { static IS_USED: Cell<bool> = Cell::new(false); }

// What interrupts use. It changes only while they are masked.
global! { static INSTALLED: Cell<Option<Handler>> = Cell::new(None); }
global! { static CALL: Cell<Option<fn(u16)>> = Cell::new(None); }
global! { static CAPTURES: Cell<Captures> = Cell::new(MaybeUninit::uninit()); }
global! { static LAST_LINE: Cell<u8> = Cell::new(0); }
global! { static INTERVAL: Cell<u16> = Cell::new(0); }
global! { static SCROLL_TABLE: Cell<[Command; 2]> = Cell::new([Command::NONE; 2]); }
global! { static SCROLL_ADDRESS: Cell<u16> = Cell::new(0); }
global! { static IS_CALLED_BY_PROGRAM: Cell<bool> = Cell::new(false); }
global! { static IS_BY_LINE: Cell<bool> = Cell::new(false); }
global! { static IS_BY_COLUMN: Cell<bool> = Cell::new(false); }
global! { static IS_TINTED: Cell<bool> = Cell::new(false); }
global! { static TINTS: [Cell<Tint>; 64] = [const { Cell::new(Tint::NONE) }; 64]; }
global! {
    /// While the H-scroll table is by line: each plane's last value in this picture, and the line that it was set for.
    static CARRIED_X: [Cell<Option<(u16, u16)>>; 2] = [const { Cell::new(None) }; 2];
}

/// What a handler can do between lines: see [`Video::set_raster`]. Each change takes effect at once, and lasts until
/// the handler or a commit makes another.
///
/// ```
/// use megadrive::video::{Color, Raster};
///
/// fn water(raster: &mut Raster) {
///     raster.set_color(0, if raster.line() >= 160 { Color::new(0, 1, 4) } else { Color::BLACK });
/// }
/// # let (mut console, machine) = megadrive::testing::console();
/// console.video.set_raster(32, water);
/// ```
#[doc(alias("H-interrupt", "scanline"))]
#[derive(Debug)]
pub struct Raster {
    line: u16,
    _not_send: PhantomData<*mut ()>,
}

impl Raster {
    /// The line that is about to be drawn; 0 in the vblank.
    #[inline]
    pub fn line(&self) -> u16 {
        self.line
    }

    /// Sets one of the 64 colours, as any fade would show it. Below line 0 the colour changes wherever the beam is,
    /// and a console shows a dot there. [`Change::color`](super::Change::color) has neither fault.
    #[inline]
    pub fn set_color(&mut self, index: u8, color: Color) {
        let (index, color) = (index & 63, color.to_bits());
        let color = if IS_TINTED.get().get() { TINTS.get()[usize::from(index)].get().apply(color) } else { color };
        hw::write_whole_command(Command::write(Memory::Cram, u16::from(index) * 2));
        hw::write_data(color);
    }

    /// Sets the plane's pixel at the left edge of the screen.
    ///
    /// ```
    /// # use megadrive::video::{Plane, Raster};
    /// # let (mut console, _) = megadrive::testing::console();
    /// fn slant(raster: &mut Raster) {
    ///     raster.set_scroll_x(Plane::B, raster.line() as i16 / 4);
    /// }
    /// console.video.set_raster(16, slant);
    /// ```
    #[inline]
    pub fn set_scroll_x(&mut self, plane: Plane, x: i16) {
        let Some(plane) = plane.scroll_index() else { return };
        if IS_BY_LINE.get().get() {
            // The first line cannot wait for the rest to be set up.
            hw::start_writing(Memory::Vram, SCROLL_ADDRESS.get().get() + self.line * 4 + plane as u16 * 2);
            hw::write_data(x.wrapping_neg() as u16);
            carry_x(plane, x.wrapping_neg() as u16, self.line);
        } else {
            hw::write_whole_command(SCROLL_TABLE.get().get()[plane]);
            hw::write_data(x.wrapping_neg() as u16);
        }
    }

    /// Sets the pixel that the plane would have at the top of the screen.
    #[inline]
    pub fn set_scroll_y(&mut self, plane: Plane, y: i16) {
        let Some(plane) = plane.scroll_index() else { return };
        if IS_BY_COLUMN.get().get() {
            core::hint::cold_path();
            if plane == 0 {
                hw::call_aside::<AllColumns<0>>(y as u16)
            } else {
                hw::call_aside::<AllColumns<2>>(y as u16)
            }
        } else {
            hw::write_whole_command(Command::write(Memory::Vsram, plane as u16 * 2));
            hw::write_data(y as u16);
        }
    }
}

/// Gives every column of a plane one vertical scroll.
struct AllColumns<const ADDRESS: u16>;

impl<const ADDRESS: u16> Aside for AllColumns<ADDRESS> {
    fn run(y: u16) {
        tables::write_run(Memory::Vsram, ADDRESS, y, 20);
        hw::set_register(register::STEP, 2);
    }
}

/// Writes a value for the lines up to the handler's next call, and has later calls carry it on.
#[inline(never)]
fn carry_x(plane: usize, x: u16, line: u16) {
    /// The next call may take this many lines to get to its own writes.
    const OVERLAP: u16 = 4;
    let count = (INTERVAL.get().get() + OVERLAP).min(u16::from(LAST_LINE.get().get()) + 1 - line);
    tables::write_run(Memory::Vram, SCROLL_ADDRESS.get().get() + line * 4 + plane as u16 * 2, x, count);
    hw::set_register(register::STEP, 2);
    if CARRIED_X.get()[plane].replace(Some((x, line))).is_none() && !IS_CALLED_BY_PROGRAM.get().get() {
        hw::masked(|| hw::enter_at(Entry::of::<Carrying>()));
    }
}

/// The line to call the handler for, unless the picture has no more. A handler that runs on every line or two must be
/// short. So until the last lines it returns before the vblank, and need not mask that.
#[inline(always)]
fn coming_line(is_frequent: bool) -> Option<u16> {
    let counter = hw::line();
    if !is_frequent || counter >= 221 {
        core::hint::cold_path();
        hw::mask_until_return();
        if counter >= LAST_LINE.get().get() {
            return None;
        }
        beam::NEXT_LINE.get().store(counter, Relaxed);
    }
    Some(u16::from(counter) + 1)
}

/// The entry code of one handler, into which that is inlined.
struct Calling<F, const IS_FREQUENT: bool>(PhantomData<F>);

impl<F: Fn(&mut Raster) + Copy, const IS_FREQUENT: bool> Calling<F, IS_FREQUENT> {
    #[inline(always)]
    fn call(line: u16) {
        // SAFETY: this runs only while its handler is installed, so the captures hold an `F`, which is `Copy`.
        let handler = unsafe { CAPTURES.get().as_ptr().cast::<F>().read() };
        handler(&mut Raster { line, _not_send: PhantomData });
    }
}

impl<F: Fn(&mut Raster) + Copy, const IS_FREQUENT: bool> HandlesLines for Calling<F, IS_FREQUENT> {
    #[inline(always)]
    fn on_line() {
        if let Some(line) = coming_line(IS_FREQUENT) {
            Self::call(line);
        }
    }
}

/// The entry code for the rest of a picture in which [`carry_x`] has been called.
struct Carrying;

impl HandlesLines for Carrying {
    fn on_line() {
        if let Some(line) = coming_line(false) {
            Self::run(line);
        }
    }
}

/// A program calls the handler through this.
impl Aside for Carrying {
    #[inline(always)]
    fn run(line: u16) {
        let Some(call) = CALL.get().get() else { return };
        call(line);
        for (plane, carried) in CARRIED_X.get().iter().enumerate().filter(|_| IS_BY_LINE.get().get()) {
            if let Some((x, _)) = carried.get().filter(|carried| carried.1 != line) {
                carry_x(plane, x, line);
            }
        }
    }
}

/// The lines between the calls that a program has to make, and what it calls.
///
/// # Panics
/// If a program cannot make them.
#[inline(always)]
pub(super) fn calls(video: &Video) -> Option<(u16, Callee)> {
    let handler = video.peek_at(&WANTED).handler.as_ref().filter(|_| is_used())?;
    assert!(
        handler.interval >= LEAST_SHARED_INTERVAL && handler.entry.is_some(),
        "beside tables, changes, a water line or a two-edged window, a handler is in Rust and runs every 16 or more lines"
    );
    Some((handler.interval.into(), Callee::of::<Carrying>()))
}

#[inline(always)]
pub(super) fn is_used() -> bool {
    IS_USED.get().get()
}

/// At the next commit.
impl Video {
    /// Calls `handler` every `lines` lines of the picture, and for line 0 in every vblank, where it should put back
    /// what it changes further down. [Tables](Self::set_line_colors) and [changes](Self::set_raster_changes) are
    /// quicker and more exact, so use a handler only for what they cannot do. Beside them, `lines` must be at
    /// least 16, and the handler must return within four lines.
    ///
    /// It runs as an interrupt, so it shares data with the game through atomics or
    /// [`interrupt::Mutex`](crate::interrupt::Mutex). A closure may capture up to 16 bytes. A line lasts 488 cycles.
    ///
    /// ```
    /// use megadrive::video::Plane;
    ///
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_raster(2, |raster| raster.set_scroll_y(Plane::B, raster.line() as i16)); // Half as tall.
    /// ```
    ///
    /// # Panics
    /// If `lines` is 0.
    #[doc(alias("SYS_setHIntCallback", "VDP_setHInterrupt", "VDP_setHIntCounter", "HInt", "HBlank"))]
    #[inline(always)]
    #[track_caller]
    pub fn set_raster<F: Fn(&mut Raster) + Copy + Send + 'static>(&mut self, lines: u8, handler: F) {
        const {
            let fits = size_of::<F>() <= size_of::<Captures>() && align_of::<F>() <= align_of::<Captures>();
            assert!(fits, "a raster handler may capture at most 16 bytes: keep the rest in a static");
        }
        super::assert_vector_is_ours();
        let mut captures = Captures::uninit();
        // SAFETY: the size and the alignment were just checked.
        unsafe { captures.as_mut_ptr().cast::<F>().write(handler) };
        let entry = Some(if lines <= 2 { Entry::of::<Calling<F, true>>() } else { Entry::of::<Calling<F, false>>() });
        want(self, Handler { interval: lines, entry, call: Calling::<F, false>::call, captures });
    }

    /// Raises H-interrupts for a handler in assembly.
    #[track_caller]
    pub(in crate::video) fn set_own_h_interrupt(&mut self, lines: u8) {
        want(self, Handler { interval: lines, entry: None, call: |_| {}, captures: Captures::uninit() });
    }
}

#[track_caller]
fn want(video: &mut Video, handler: Handler) {
    assert!(handler.interval != 0, "a raster handler runs every 1 or more lines");
    IS_USED.get().set(true);
    let wanted = video.part(&WANTED);
    let old = wanted.handler.replace(handler);
    wanted.is_new = true;
    if old.is_none_or(|old| (old.entry, old.interval) != (handler.entry, handler.interval)) {
        wanted.lines = 0;
        tables::shun_rows(video, true);
        super::undo(video);
        super::program::make_room_for_calls(video);
        super::engage(video, GUESSED_LINES);
    }
}

#[inline(always)]
pub(super) fn clear(video: &mut Video) {
    if IS_USED.get().get() {
        let wanted = video.part(&WANTED);
        (wanted.handler, wanted.is_new) = (None, true);
    }
}

/// The lines of a vblank that the handler takes, or 0 if there is none.
#[inline(always)]
pub(super) fn lines_needed(video: &Video) -> u16 {
    match video.peek_at(&WANTED) {
        _ if !IS_USED.get().get() => 0,
        Wanted { handler: None, .. } => 0,
        Wanted { lines: 0, .. } => GUESSED_LINES,
        Wanted { lines, .. } => *lines,
    }
}

#[inline(always)]
pub(super) fn is_installed() -> bool {
    IS_USED.get().get() && INSTALLED.get().get().is_some()
}

/// Gives interrupts what the commit has changed, and returns whether there is a handler.
#[inline(always)]
pub(super) fn install(video: &mut Video) -> bool {
    if !IS_USED.get().get() {
        return false;
    }
    let (state, wanted) = video.state_with(&WANTED);
    // Whatever moves the scroll table or changes the height also blanks the display, which turns the effect off.
    if core::mem::take(&mut wanted.is_new) || !hw::h_interrupt_is_on() {
        INSTALLED.get().set(wanted.handler);
        beam::STRIDE.get().store(0, Relaxed);
        if let Some(Handler { interval, captures, call, .. }) = wanted.handler {
            let (table, height) = (state.mode.scroll_table, state.mode.height);
            CALL.get().set(Some(call));
            CAPTURES.get().set(captures);
            INTERVAL.get().set(interval.into());
            LAST_LINE.get().set(height as u8 - 1);
            SCROLL_ADDRESS.get().set(table);
            SCROLL_TABLE.get().set([table, table + 2].map(|address| Command::write(Memory::Vram, address)));
        }
    }
    wanted.handler.is_some()
}

/// Starts the handler after an upload, and notes how long its call takes.
#[inline(always)]
pub(super) fn start_timed(video: &mut Video, has_program: bool) {
    IS_CALLED_BY_PROGRAM.get().set(has_program);
    IS_BY_LINE.get().set(tables::is_by_line(video));
    IS_BY_COLUMN.get().set(tables::is_by_column(video));
    IS_TINTED.get().set(fade::is_active());
    let generation = fade::generation(video);
    if fade::is_active() && core::mem::replace(&mut video.part(&WANTED).tints_generation, generation) != generation {
        fade::for_each_tint(video, |indices, tint| TINTS.get()[indices].iter().for_each(|slot| slot.set(tint)));
    }
    let (state, wanted) = video.state_with(&WANTED);
    if wanted.lines == 0 && !state.mode.pal {
        status::await_unique_lines();
    }
    // The lines more are for the part of one that the counter does not show, and for the work above.
    wanted.lines = wanted.lines.max(status::lines_taken_by(restart) + 3);
}

#[inline(never)]
pub(super) fn restart() {
    let Some(Handler { interval, entry, call, .. }) = INSTALLED.get().get() else { return };
    if IS_BY_LINE.get().get() {
        CARRIED_X.get().iter().for_each(|carried| carried.set(None));
    }
    if IS_CALLED_BY_PROGRAM.get().get() {
        beam::STRIDE.get().store(0, Relaxed);
    } else {
        hw::set_register(register::LINE_INTERVAL, interval - 1);
        beam::NEXT_LINE.get().store(0, Relaxed);
        beam::STRIDE.get().store((interval - 1).into(), Relaxed);
        match entry {
            Some(entry) => hw::enter_at(entry),
            None => hw::ignore_h_interrupts(),
        }
    }
    call(0);
}
