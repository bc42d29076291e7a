//! The `heapless`, `itoa` and `postcard` crates.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use heapless::binary_heap::{BinaryHeap, Min};
use heapless::index_map::FnvIndexMap;
use mega_probe::{Random, cases, check, opaque};
use serde::{Deserialize, Serialize};

cases![bounded_lists, bounded_map, queues, decimal, saved_game];

fn bounded_lists() {
    let (mut random, mut list) = (Random::new(18), heapless::Vec::<(i16, u8), 12>::new());
    for step in 0..80 {
        match random.below(4) {
            0 | 1 => check!(list.push((random.bits() as i16, step))),
            2 => check!(list.insert(random.below(list.len() + 1), (-1, step))),
            _ if list.is_empty() => {}
            _ => check!(list.swap_remove(random.below(list.len()))),
        }
    }
    let mut text = heapless::String::<40>::new();
    for (value, step) in list {
        check!(write!(text, "{value}@{step:02} ").is_ok());
    }
    check!(text.as_str());
}

fn bounded_map() {
    let (mut random, mut map) = (Random::new(19), FnvIndexMap::<u16, u32, 32>::new());
    for _ in 0..200 {
        let key = random.below(60) as u16 * 257;
        match random.below(4) {
            0 | 1 => check!(map.insert(key, random.bits()), key),
            2 => check!(map.swap_remove(&key), key),
            _ => check!(map.get(&key), key),
        }
    }
    map.iter().for_each(|entry| check!(entry));
}

fn queues() {
    let mut random = Random::new(20);
    let (mut heap, mut deque) = (BinaryHeap::<i32, Min, 16>::new(), heapless::Deque::<u8, 5>::new());
    let mut channel = heapless::spsc::Queue::<u64, 4>::new();
    let (mut producer, mut consumer) = channel.split();
    for _ in 0..100 {
        let value = random.wide();
        if random.below(5) < 3 {
            check!((heap.push(value as i32), deque.push_back(value as u8), producer.enqueue(value)));
        } else {
            check!((heap.pop(), deque.pop_front(), consumer.dequeue()));
        }
    }
}

fn decimal() {
    let (mut random, mut buffer) = (Random::new(21), itoa::Buffer::new());
    for bits in (0..128).step_by(9).chain([127]) {
        let value = (i128::from(random.wide()) << 64 | i128::from(random.wide())) >> bits;
        check!(buffer.format(value as u8));
        check!(buffer.format(value as i16));
        check!(buffer.format(value as u32));
        check!(buffer.format(value as i64));
        check!(buffer.format(value));
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Power {
    None,
    Shield(u8),
    Speed { factor: f32, frames: u16 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    name: String,
    position: (i32, i16),
    score: u64,
    checkpoint: Option<[u8; 3]>,
    powers: Vec<Power>,
}

fn saved_game() {
    let save = opaque(Save {
        name: "Zoë".into(),
        position: (-70_000, 224),
        score: 1 << 50,
        checkpoint: Some([1, 0, 3]),
        powers: alloc::vec![Power::Shield(3), Power::None, Power::Speed { factor: 1.5, frames: 600 }],
    });
    let mut bytes = postcard::to_allocvec(&save).unwrap();
    check!((&bytes, postcard::to_allocvec_cobs(&save).unwrap()));
    check!(postcard::from_bytes::<Save>(&bytes).unwrap() == save);
    for at in 0..bytes.len() {
        bytes[at] ^= 0x82;
        check!(
            postcard::from_bytes::<Save>(&bytes).ok().map(|save| (save.position, save.score, save.powers.len())),
            at
        );
        bytes[at] ^= 0x82;
    }
}
