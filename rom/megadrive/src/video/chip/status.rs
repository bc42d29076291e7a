//! The vblank's interrupt, and the status flags that any read of the chip would otherwise lose.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU16, AtomicU32};

use crate::global::global;
use crate::hw::{self, status};
use crate::video::handle::Video;

struct Status {
    vblanks: AtomicU32,
    /// Every bit seen since the last vblank.
    latched: AtomicU16,
    /// Every bit seen during the frame last shown.
    published: AtomicU16,
}

global! {
    static STATUS: Status =
        Status { vblanks: AtomicU32::new(0), latched: AtomicU16::new(0), published: AtomicU16::new(0) };
}

global! {
    /// The low half of the count of vblanks for which a commit waits, while a raster effect is on.
    static AWAITED: AtomicU16 = AtomicU16::new(0);
}

/// The only reader of the status word, but for [`on_vblank`]. Interrupts must be masked.
#[inline(always)]
pub(crate) fn read() -> u16 {
    let (word, latched) = (hw::read_status(), &STATUS.get().latched);
    latched.store(latched.load(Relaxed) | word, Relaxed);
    word
}

#[inline(always)]
pub(crate) fn on_vblank() {
    let status = STATUS.get();
    status.published.store(hw::read_status() | status.latched.load(Relaxed), Relaxed);
    status.latched.store(0, Relaxed);
    status.vblanks.store(status.vblanks.load(Relaxed).wrapping_add(1), Relaxed);
}

/// Returns at the start of the next vblank.
#[inline]
pub(crate) fn await_vblank() {
    assert!(!hw::is_masked(), "a commit inside a critical section would wait for ever");
    let vblanks = &STATUS.get().vblanks;
    let before = vblanks.load(Relaxed);
    if hw::h_interrupt_is_on() {
        AWAITED.get().store(before as u16, Relaxed);
    }
    while vblanks.load(Relaxed) == before {
        hw::await_interrupt();
    }
}

/// Whether a commit waits for the vblank whose interrupt is about to be counted.
#[inline(always)]
pub(crate) fn is_awaited() -> bool {
    // Moving it on keeps an old wait from matching again when the count's low half comes round.
    let count = frames_shown() as u16;
    let awaited = AWAITED.get().load(Relaxed);
    AWAITED.get().store(count, Relaxed);
    awaited == count
}

/// At 60 Hz, the V counter goes through some numbers twice. This waits until they are past.
pub(crate) fn await_unique_lines() {
    while (0xE0..=0xEA).contains(&hw::line()) {}
}

/// By how many lines the V counter moves on during `work`, in the vblank. At 60 Hz it may be six too few, unless
/// [`await_unique_lines`] came first.
#[inline(always)]
pub(crate) fn lines_taken_by(work: fn()) -> u16 {
    const JUMP_AT_50_HZ: u8 = 199;
    const JUMP_AT_60_HZ: u8 = -6i8 as u8;
    let before = hw::line();
    work();
    u16::from(match hw::line().wrapping_sub(before) {
        lines @ JUMP_AT_60_HZ.. => lines - JUMP_AT_60_HZ,
        lines @ JUMP_AT_50_HZ.. => lines - JUMP_AT_50_HZ,
        lines => lines,
    })
}

/// Whether some line of the frame last shown had more sprites than the chip can draw.
#[inline]
pub(crate) fn line_overflowed() -> bool {
    STATUS.get().published.load(Relaxed) & status::OVERFLOW != 0
}

impl Video {
    /// The VDP's own collision flag: whether opaque pixels of any two sprites met on screen in the frame last shown.
    ///
    /// It does not say which sprites. What a commit uploads is shown during the following frame, so the flag follows
    /// one commit behind.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.commit();
    /// if video.sprite_collision() {
    ///     megadrive::log!("two sprites touched");
    /// }
    /// ```
    #[inline]
    pub fn sprite_collision(&self) -> bool {
        STATUS.get().published.load(Relaxed) & status::COLLISION != 0
    }

    /// Whether the chip is between two pictures, or blanked.
    pub(crate) fn is_in_vblank(&self) -> bool {
        hw::masked(read) & status::VBLANK != 0
    }

    /// How many lines of the picture are still to be drawn before the vblank for which a commit would wait. Each takes
    /// 488 cycles. Between two pictures it is all of them.
    ///
    /// It differs between consoles and the host, so let it decide when something is drawn, and never how a game plays.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// if video.lines_left() > 40 {
    ///     video.text(megadrive::video::Plane::A, 2, 1).print("THIS CAN WAIT");
    /// }
    /// ```
    #[doc(alias("time left", "spare time", "VDP_getAdjustedVCounter"))]
    pub fn lines_left(&self) -> u16 {
        hw::light::never_latch();
        let (height, line) = (self.peek().mode.height, u16::from(hw::line()));
        // At 50 Hz the counter repeats some of the picture's numbers in the vblank.
        if line >= height || hw::between_h_interrupts(read) & status::VBLANK != 0 { height } else { height - line }
    }

    /// The frames that the console has shown since it started, whether or not the game kept up.
    #[doc(alias("vtimer"))]
    #[inline]
    pub fn frames_shown(&self) -> u32 {
        frames_shown()
    }
}

#[inline(always)]
pub(crate) fn frames_shown() -> u32 {
    STATUS.get().vblanks.load(Relaxed)
}
