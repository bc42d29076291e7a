//! The end of a frame: queue what has changed, wait for the vblank, upload.

use core::mem::ManuallyDrop;

use crate::video::chip::status;
use crate::video::handle::Video;
use crate::video::picture::palette::{self, PALETTES};
use crate::video::picture::scroll::{self, SCROLL};
use crate::video::picture::sprite::Frame;
use crate::video::picture::{raster, sprite};
use crate::video::resources::{upload, vram};
use crate::{hw, input};

/// How the last committed frame fared against the hardware's limits.
///
/// ```
/// # let (mut console, _) = megadrive::testing::console();
/// console.video.commit();
/// let report = console.video.report();
/// assert!(report.dma_used <= report.dma_budget && report.uploads_waiting == 0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameReport {
    /// Hardware sprites in the table.
    pub sprites: u16,
    /// Hardware sprites that found no room in it, and take their turn in later frames.
    pub sprites_dropped: u16,
    /// Whether a line has been found to have more sprites than the chip can draw.
    pub line_overflow: bool,
    /// How much of the vblank was spoken for, in bytes' worth. The colours, a full sprite table,
    /// scroll tables, raster effects and the vblank handler always are, and all of it is while the display is blanked.
    pub dma_used: u16,
    /// What the vblank has to give, in the same unit.
    pub dma_budget: u16,
    /// Sprite frames, map moves and queued uploads that wait for a later frame.
    pub uploads_waiting: u16,
}

/// A finished frame, waiting for the vblank.
///
/// A commit is `finish().wait().upload()` and then [`Input::poll`](crate::input::Input::poll). Take the steps
/// yourself to time them, or to read the pads at another moment. Dropping a step takes the rest, except the poll.
///
/// ```
/// # let (mut console, _) = megadrive::testing::console();
/// console.video.finish().wait().upload();
/// console.input.poll();
/// ```
#[must_use = "dropping it waits for the vblank and uploads"]
#[derive(Debug)]
pub struct Queued<'a>(&'a mut Video);

/// The start of the vblank, with a frame to upload. See [`Queued`].
///
/// ```
/// # let (mut console, machine) = megadrive::testing::console();
/// let vblank = console.video.frame().finish().wait();
/// vblank.upload();
/// console.input.poll();
/// ```
#[doc(alias = "VDP_waitVBlank")]
#[must_use = "the vblank is short: upload now"]
#[derive(Debug)]
pub struct Vblank<'a>(&'a mut Video);

impl Video {
    /// Waits for the vblank, puts every change on screen, and reads the pads. The sprites stay as they are;
    /// to change them, commit a [`frame`](Self::frame) instead.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// for x in 0..60 {
    ///     console.video.set_scroll(megadrive::video::Plane::A, x, 0);
    ///     console.video.commit();
    /// }
    /// ```
    #[doc(alias("SYS_doVBlankProcess", "VDP_waitVSync", "vsync"))]
    #[inline(never)]
    pub fn commit(&mut self) {
        let queued = self.finish();
        let shares_gate = hw::driver_runs() && queued.0.upload_is_plain() && input::reads_only_pads();
        let vblank = queued.wait();
        let upload_and_poll = || {
            vblank.upload();
            input::poll();
        };
        if shares_gate {
            // The DMA and the pads each need the Z80 off the bus, and waiting for it twice costs as much as the pads.
            hw::masked(|| hw::with_gate_shut(upload_and_poll));
        } else {
            upload_and_poll();
        }
    }

    /// Whether the next upload does only what the DMA budget counts, with no H-interrupt to follow it.
    #[inline(always)]
    fn upload_is_plain(&self) -> bool {
        !self.peek().mode.registers_changed && !raster::is_active() && !hw::h_interrupt_is_on()
    }

    /// The first step of a [commit](Self::commit).
    #[inline]
    pub fn finish(&mut self) -> Queued<'_> {
        queue_changes();
        Queued(self)
    }

    /// Empties the queue in the middle of a frame's work. The pads are not read, so no press is lost.
    #[cold]
    pub(crate) fn send_in_next_vblank(&mut self) {
        if self.peek().mode.blanked {
            self.send_early();
        } else {
            self.finish().wait().upload();
        }
    }

    /// All that most frames have no need of, behind one test.
    fn close_eventful_frame(&mut self) {
        // Each table goes ahead of all that is queued, so the colours, which must not be late, are queued last.
        let fades = palette::queue_colors(self);
        upload::drain_backlog(self);
        let state = self.state();
        state.mode.blanked = false;
        state.queue.close();
        state.queue.settle();
        state.queue.eventful |= fades;
    }

    #[inline(never)]
    fn upload(&mut self) {
        let is_unusual = hw::masked(|| {
            hw::light::unlatch();
            let (state, scroll) = self.state_with(&SCROLL);
            state.queue.send();
            scroll.write(&state.mode);
            scroll::tables::write(self);
            let state = self.state();
            let is_unusual = state.mode.registers_changed;
            if is_unusual {
                state.mode.write_registers();
            }
            if raster::is_active() {
                raster::start(self);
            }
            is_unusual
        });
        if is_unusual {
            self.finish_upload();
        }
        if hw::light::is_on() {
            super::vdp::watch_for_light(self);
        }
    }

    /// How the last committed frame fared against the hardware's limits.
    pub fn report(&self) -> FrameReport {
        let budget = &self.peek().queue.budget;
        let (dma_used, uploads_waiting) = budget.last_frame();
        let (sprites, sprites_dropped) = sprite::counts();
        FrameReport {
            sprites,
            sprites_dropped,
            line_overflow: sprite::is_crowded(),
            dma_used: dma_used * 2,
            dma_budget: budget.total * 2,
            uploads_waiting,
        }
    }
}

/// It takes no `Video`, whose meaningless address it would have to keep for the rare calls that want one.
#[inline(never)]
fn queue_changes() {
    // SAFETY: a `Video` has no size, and the only caller has lent the real one.
    let video = unsafe { core::ptr::NonNull::<Video>::dangling().as_mut() };
    vram::collect(video);
    raster::seam::prepare(video);
    if scroll::tables::is_active() {
        scroll::tables::queue(video);
    }
    let (state, palettes) = video.state_with(&PALETTES);
    sprite::queue_table(state);
    if state.queue.eventful | palettes.changed {
        // A fade comes here in every frame, so the function is not `#[cold]`, which would make it small.
        core::hint::cold_path();
        video.close_eventful_frame();
    } else {
        state.queue.close();
    }
    if raster::is_active() {
        raster::prepare(video);
    }
    super::vdp::follow_vblank_handler(video);
}

impl<'a> Frame<'a> {
    /// Waits for the vblank, puts this frame and every other change on screen, and reads the pads.
    #[inline(always)]
    pub fn commit(self) {
        self.end().commit();
    }

    /// The first step of a [commit](Self::commit).
    #[inline(always)]
    pub fn finish(self) -> Queued<'a> {
        self.end().finish()
    }
}

impl<'a> Queued<'a> {
    /// Waits for the next vblank to begin.
    ///
    /// # Panics
    /// Inside a critical section, where the wait could never end.
    #[inline]
    pub fn wait(self) -> Vblank<'a> {
        status::await_vblank();
        let this = ManuallyDrop::new(self);
        // SAFETY: the reference is moved out of a value that is never used or dropped again.
        Vblank(unsafe { core::ptr::read(&this.0) })
    }
}

impl Drop for Queued<'_> {
    fn drop(&mut self) {
        status::await_vblank();
        self.0.upload();
    }
}

impl Vblank<'_> {
    /// Sends the frame to the VDP.
    #[inline]
    pub fn upload(self) {}
}

impl Drop for Vblank<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.upload();
    }
}
