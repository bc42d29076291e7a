//! Getting data into the video chip.
//!
//! Whoever has something for the next vertical blank first claims its time from the [`Budget`], and changes nothing
//! on screen if refused. So the [`Queue`] always fits, and is sent whole.

mod backlog;
mod budget;
mod direct;
mod queue;
mod slots;
mod staging;

pub use backlog::Upload;
pub(super) use backlog::cancel;
pub(super) use budget::{Budget, Patience, transfer_cost};
pub(super) use direct::{fill, fill_burst, write_now};
pub(super) use queue::Queue;
pub(super) use staging::{STAGING, STAGING_WORDS};

use super::Video;

/// Queues what it can of the uploads that wait.
pub(super) fn drain_backlog(video: &mut Video) {
    if let Some(backlog) = video.state().queue.backlog() {
        (backlog.drain)(video);
    }
}
