//! Packing several assets at a time.

use std::num::NonZero;
use std::sync::Mutex;
use std::{panic, thread};

/// Each may hold a whole large map.
const MOST_THREADS: usize = 8;

/// `work` of each item, in order. So the first error among them is the same on every machine.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS).min(items.len());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let worker = || Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, work(item))));
    let mut results = thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(worker)));
        let mut results = worker();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
