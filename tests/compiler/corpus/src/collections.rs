//! The collections of `alloc`, under random operations.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use mega_probe::{Random, cases, check, opaque};

cases![vector, queue, map, list, tree];

fn vector() {
    let (mut random, mut items) = (Random::new(14), Vec::<(u8, u32)>::new());
    for step in 0..200 {
        let (at, item) = (random.below(items.len() + 1), (step, random.bits()));
        match random.below(9) {
            0..3 => items.push(item),
            3 => items.insert(at, item),
            4 if at < items.len() => check!(items.remove(at)),
            5 if items.len() < 60 => items.extend_from_within(at..),
            6 => items.retain(|other| other.1 & 15 != item.1 & 15),
            7 => check!(items.splice(at..items.len().min(at + 2), [item; 3]).collect::<Vec<_>>()),
            _ => items.shrink_to_fit(),
        }
    }
    check!(items);
    check!(items.try_reserve(opaque(usize::MAX / 2)).is_err());
}

fn queue() {
    let (mut random, mut queue) = (Random::new(15), VecDeque::<u16>::new());
    for _ in 0..250 {
        let (at, item) = (random.below(queue.len() + 1), random.bits() as u16);
        match random.below(7) {
            0 | 1 => queue.push_back(item),
            2 => queue.push_front(item),
            3 => check!(queue.pop_front()),
            4 => queue.insert(at, item),
            5 => check!(queue.remove(at)),
            _ => queue.rotate_left(at),
        }
    }
    check!(*queue.make_contiguous());
}

fn map() {
    let (mut random, mut map) = (Random::new(16), BTreeMap::<i16, u64>::new());
    for _ in 0..400 {
        let key = random.below(300) as i16 - 150;
        match random.below(5) {
            0 | 1 => check!(map.insert(key, random.wide()), key),
            2 => *map.entry(key).or_default() ^= 1 << 32,
            3 => check!(map.remove(&key), key),
            _ => check!(map.range(key..).next(), key),
        }
    }
    let upper = map.split_off(&20);
    while let Some(entry) = map.pop_last() {
        check!(entry);
    }
    check!(upper.into_iter().collect::<Vec<_>>());
}

fn list() {
    let mut list: LinkedList<Cow<str>> = opaque(["a", "b", "c", "d"]).into_iter().map(Cow::from).collect();
    let mut tail = list.split_off(opaque(1));
    tail.iter_mut().step_by(2).for_each(|text| text.to_mut().push('!'));
    tail.append(&mut list);
    tail.iter().rev().for_each(|text| check!(**text));
}

fn tree() {
    struct Node {
        key: u8,
        visits: Rc<RefCell<u32>>,
        children: [Option<Box<Node>>; 2],
    }
    fn walk(node: &Node) {
        node.children[0].iter().for_each(|child| walk(child));
        *node.visits.borrow_mut() += 1;
        check!(node.key);
        node.children[1].iter().for_each(|child| walk(child));
    }
    let (mut random, mut root, visits) = (Random::new(17), None::<Box<Node>>, Rc::new(RefCell::new(0)));
    for _ in 0..40 {
        let (key, mut place) = (random.bits() as u8, &mut root);
        while let Some(node) = place {
            place = &mut node.children[usize::from(key > node.key)];
        }
        *place = Some(Box::new(Node { key, visits: visits.clone(), children: [None, None] }));
    }
    root.iter().for_each(|root| walk(root));
    check!(Rc::strong_count(&visits));
    drop(root);
    check!(Rc::into_inner(visits).map(RefCell::into_inner));
}
