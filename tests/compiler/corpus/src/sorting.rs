//! The library's sorts and searches.

use alloc::vec::Vec;

use mega_probe::{Random, cases, check, opaque};

cases![unstable, stable, selection];

fn shapes<T>(mut make: impl FnMut(u32) -> T) -> Vec<Vec<T>> {
    let mut random = Random::new(13);
    let mut lists = Vec::new();
    for length in opaque([0, 1, 2, 7, 20, 21, 33, 150]) {
        lists.push((0..length).map(|_| make(random.bits())).collect());
    }
    lists.push((0..70).map(|_| make(random.bits() & 3)).collect());
    lists.push((0..70).map(|i| make(if i < 50 { 99 - i } else { i })).collect());
    lists
}

fn unstable() {
    for mut words in shapes(|bits| bits as i16) {
        words.sort_unstable();
        check!(words);
    }
    for mut triples in shapes(|bits| [bits as u8 & 7, (bits >> 8) as u8, (bits >> 16) as u8]) {
        triples.sort_unstable_by(|a, b| b.cmp(a));
        check!(triples);
    }
}

fn stable() {
    for mut records in shapes(|bits| (bits as u8 & 15, u64::from(bits) << 9)) {
        records.sort_by_key(|record| record.0);
        check!(records);
    }
}

fn selection() {
    for mut longs in shapes(|bits| bits).into_iter().filter(|list| !list.is_empty()) {
        let middle = longs.len() / 2;
        let median = *longs.select_nth_unstable(middle).1;
        check!((median, longs.iter().min(), longs.iter().max(), longs.is_sorted() && middle == 0));
        let mut sorted = alloc::collections::BinaryHeap::from(longs).into_sorted_vec();
        sorted.dedup();
        check!((
            sorted.binary_search(&median),
            sorted.binary_search(&(median ^ 8)),
            sorted.partition_point(|&x| x < 60)
        ));
    }
}
