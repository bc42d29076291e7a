//! Changing the picture part of the way down the screen.

use core::cell::Cell;
use core::marker::PhantomData;

use super::mode::{LINE_INTERRUPT, Mode};
use super::{Color, Plane, Video};
use crate::global::global;
use crate::hw::{self, Memory, register};

/// Changed only with interrupts masked.
struct Effect {
    handler: Cell<Option<fn(&mut Raster)>>,
    height: Cell<u8>,
    scroll_table: Cell<u16>,
}

global! {
    static EFFECT: Effect = Effect { handler: Cell::new(None), height: Cell::new(0), scroll_table: Cell::new(0) };
}

/// What a handler can do between lines: see [`Video::set_raster`]. Each change takes effect at once, and lasts until
/// the handler or a commit makes another.
#[derive(Debug)]
pub struct Raster {
    line: u16,
    _not_send: PhantomData<*mut ()>,
}

impl Raster {
    /// The line that is about to be drawn; 0 in the vertical blank.
    #[inline]
    pub fn line(&self) -> u16 {
        self.line
    }

    /// Sets one of the 64 colours. Below line 0, a console shows a stray dot where the beam then is.
    #[inline]
    pub fn set_color(&mut self, index: u8, color: Color) {
        write(Memory::Color, u16::from(index & 63) * 2, color.to_bits());
    }

    /// Sets the pixel at the left edge of a plane that scrolls as a whole.
    #[inline]
    pub fn set_scroll_x(&mut self, plane: Plane, x: i16) {
        if let Some(plane) = plane.scroll_index() {
            write(Memory::Video, EFFECT.get().scroll_table.get() + plane as u16 * 2, x.wrapping_neg() as u16);
        }
    }

    /// Sets the pixel that a plane which scrolls as a whole would have at the top of the screen.
    #[inline]
    pub fn set_scroll_y(&mut self, plane: Plane, y: i16) {
        if let Some(plane) = plane.scroll_index() {
            write(Memory::Scroll, plane as u16 * 2, y as u16);
        }
    }
}

/// Handlers run with interrupts masked.
#[inline(always)]
fn write(memory: Memory, address: u16, word: u16) {
    hw::start_writing(memory, address);
    hw::write_data(word);
}

#[inline(always)]
fn call(line: u16) {
    if let Some(handler) = EFFECT.get().handler.get() {
        handler(&mut Raster { line, _not_send: PhantomData });
    }
}

/// Interrupts must be masked.
#[inline(always)]
pub(super) fn on_top() {
    call(0);
}

#[inline(always)]
pub(crate) fn on_line() {
    let line = u16::from(hw::line()) + 1;
    if line < u16::from(EFFECT.get().height.get()) {
        hw::masked(|| call(line));
    }
}

pub(super) fn fit_to(mode: &Mode) {
    hw::masked(|| {
        EFFECT.get().height.set(mode.height as u8);
        EFFECT.get().scroll_table.set(mode.scroll_table);
    });
}

impl Video {
    /// Calls `handler` every `lines` lines of the picture, from the next commit on, and for line 0 in every vertical
    /// blank, where it should put back what it changes further down.
    ///
    /// It runs as an interrupt, so it shares data with the game through atomics or
    /// [`interrupt::Mutex`](crate::interrupt::Mutex). A line lasts 488 cycles.
    ///
    /// # Panics
    /// If `lines` is 0.
    #[track_caller]
    pub fn set_raster(&mut self, lines: u8, handler: fn(&mut Raster)) {
        assert!(lines != 0, "a raster handler runs every 1 or more lines");
        let mode = &mut self.state().mode;
        fit_to(mode);
        hw::masked(|| EFFECT.get().handler.set(Some(handler)));
        mode.set(register::LINE_INTERVAL, lines - 1);
        mode.set_bits(register::MODE_1, LINE_INTERRUPT, true);
    }

    /// Stops calling the handler. The next commit puts back the colours and scrolling that the game set.
    pub fn clear_raster(&mut self) {
        hw::masked(|| EFFECT.get().handler.set(None));
        let state = self.state();
        state.mode.set_bits(register::MODE_1, LINE_INTERRUPT, false);
        state.palettes.invalidate();
        state.scroll.invalidate();
    }
}
