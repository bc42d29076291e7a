//! Changing the picture part of the way down the screen.
//!
//! The H-interrupt goes to a [`handler`] of the game's, or to a [`program`] that is compiled from the game's [`tables`]
//! and [`changes`]. If there are both, the program calls the handler. Either is started again in every vblank, whether
//! or not the game kept up.
//!
//! Each part has a flag that only its own public calls set. In a game that makes none of them, every test of the flag
//! is compiled away, and with it the part's code and RAM.

mod changes;
mod compile;
mod handler;
mod program;
pub(crate) mod seam;
mod tables;

use core::cell::Cell;

pub use changes::Change;
pub(crate) use changes::{join_window, split_window, window_gap};
pub use handler::Raster;

use super::palette::PALETTES;
use super::scroll;
use crate::global::global;
use crate::hw::{self, beam, register};
use crate::video::chip::mode::LINE_INTERRUPT;
use crate::video::handle::Video;
use crate::video::resources::dma::Share;

global! {
    /// Set from the first call for an effect until the commit that ends the last.
    static IS_ACTIVE: Cell<bool> = Cell::new(false);
}

global! {
    /// The lines of the vblank that the budget holds for the effect.
    static RESERVED_LINES: Cell<u16> = Cell::new(0);
}

#[inline(always)]
pub(crate) fn is_active() -> bool {
    IS_ACTIVE.get().get()
}

/// Holds at least so many lines of the next vblank, before anything else can claim them.
#[inline(always)]
fn engage(video: &mut Video, lines: u16) {
    IS_ACTIVE.get().set(true);
    if lines > RESERVED_LINES.get().get() {
        reserve(video, lines);
    }
}

#[cold]
fn reserve(video: &mut Video, lines: u16) {
    RESERVED_LINES.get().set(lines);
    // Reading the pads masks interrupts too, and may wait two lines for the sound driver.
    let pads = if hw::driver_runs() { 5 } else { 3 };
    let state = video.state();
    state.queue.budget.reserve(Share::Raster, if lines == 0 { 0 } else { (lines + pads) * state.mode.words_a_line() });
}

/// Gets the effect ready for the vblank. The commit's other work is done.
#[inline(never)]
pub(crate) fn prepare(video: &mut Video) {
    let (for_handler, for_program) = (handler::lines_needed(video), program::prepare(video));
    if for_handler + for_program != RESERVED_LINES.get().get() {
        reserve(video, for_handler + for_program);
    }
    let mode = &mut video.state().mode;
    if mode.get(register::MODE_1) & LINE_INTERRUPT == 0 {
        // An old request would be granted as soon as this is set, so that happens now, while it is ignored. The bit
        // then stays set: a counter of 255 raises no more.
        hw::light::unlatch();
        mode.set_bits(register::MODE_1, LINE_INTERRUPT, true);
        hw::set_register(register::MODE_1, mode.get(register::MODE_1));
    }
}

/// Starts the committed effect. It follows the upload, with interrupts masked.
#[inline(never)]
pub(crate) fn start(video: &mut Video) {
    let (has_handler, has_program) = (handler::install(video), program::install(video));
    if !(has_handler || has_program) {
        IS_ACTIVE.get().set(false);
        mind_h_interrupts(video, false);
        return beam::stop();
    } else if !hw::h_interrupt_is_on() {
        mind_h_interrupts(video, true);
        beam::set_on(video.peek().mode.height);
    }
    if has_program {
        program::restart();
    }
    if has_handler {
        handler::start_timed(video, has_program);
    }
}

#[cold]
fn mind_h_interrupts(video: &mut Video, on: bool) {
    video.state().mode.expect_interrupt(crate::video::chip::mode::Interrupt::Line, on);
}

/// Starts the effect again in a vblank that has no commit. Interrupts must be masked.
#[inline(never)]
pub(crate) fn restart() {
    program::restart();
    if handler::is_installed() {
        handler::restart();
    }
}

/// Has the next commit put back all that an effect may have changed.
fn undo(video: &mut Video) {
    video.part(&PALETTES).invalidate();
    video.state().mode.registers_changed = true;
    scroll::invalidate(video);
}

#[track_caller]
fn assert_vector_is_ours() {
    assert!(hw::owns_h_interrupt(), "the game has an H-interrupt handler of its own, so raster effects cannot run");
}

/// At the next commit.
impl Video {
    /// Ends the handler, the tables by line, the changes and the water line. The game's own colours and scrolling
    /// show again. A window on two edges stays, until [`set_window`](Self::set_window) changes it.
    ///
    /// ```
    /// # use megadrive::video::Color;
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_line_colors(0, 0, &[Color::WHITE; 16]);
    /// video.commit();
    /// video.clear_raster();
    /// ```
    #[inline]
    pub fn clear_raster(&mut self) {
        if is_active() {
            handler::clear(self);
            tables::clear(self);
            changes::clear(self);
            scroll::tables::shun_rows(self, false);
            undo(self);
        }
    }
}
