//! Work on several threads whose results are taken in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

/// Does `work` on `jobs` items at a time, and hands each result to `take` as soon as all earlier ones have been.
/// Once that fails, each thread ends with the item that it has in hand.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..jobs.get() {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let run = move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                let mut own = numbers.map_while(|number| Some((number, items.get(number)?)));
                _ = own.try_for_each(|(number, item)| sender.send((number, work(item))));
            };
            // The code generator runs here, and is used to a main thread's stack.
            thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, run)?;
        }
        drop(sender);
        let (mut early, mut taken) = (BTreeMap::new(), 0);
        for (number, result) in results {
            early.insert(number, result);
            while let Some(result) = early.remove(&taken) {
                take(&items[taken], result)?;
                taken += 1;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use anyhow::ensure;

    use super::*;

    const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();

    #[test]
    fn a_result_waits_for_those_before_it() {
        // The first item cannot end until the other thread has begun the last.
        let (both, mut taken) = (Barrier::new(2), Vec::new());
        let work = |&item: &u32| {
            (item % 4 == 0).then(|| both.wait());
            item * 10
        };
        let take = |&item: &u32, result| {
            taken.push((item, result));
            Ok(())
        };
        in_order(&[0, 1, 2, 3, 4], TWO, work, take).unwrap();
        assert_eq!(taken, [(0, 0), (1, 10), (2, 20), (3, 30), (4, 40)]);
    }

    #[test]
    fn the_first_failure_ends_the_run() {
        let take = |item: &u32, ()| {
            ensure!(*item < 2, "at {item}");
            Ok(())
        };
        assert_eq!(in_order(&[0, 1, 2, 3, 4], TWO, |_| (), take).unwrap_err().to_string(), "at 2");
    }
}
