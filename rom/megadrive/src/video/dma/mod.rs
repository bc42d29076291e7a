//! Getting data into the video chip.
//!
//! Whoever has something for the next vertical blank first claims its time from the [`Budget`], and changes nothing
//! on screen if refused. So the [`Queue`] always fits, and is sent whole.

mod backlog;
mod budget;
mod direct;
mod queue;

pub use backlog::Upload;
pub(super) use backlog::cancel;
pub(super) use budget::{Budget, Patience, transfer_cost};
pub(super) use direct::{fill, fill_burst, write_now};
pub(super) use queue::{Queue, STAGING, STAGING_WORDS, Staging};

use super::Video;

/// Ends this frame's queue, and starts the next frame's budget.
#[inline(always)]
pub(super) fn close(video: &mut Video) {
    if let Some(backlog) = video.state().queue.backlog {
        (backlog.drain)(video);
    }
    let state = video.state();
    state.mode.blanked = false;
    state.queue.close();
}
