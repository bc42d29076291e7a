//! Panics carry the same message and line as on the host.

use core::cell::RefCell;

use mega_probe::{cases, check, opaque};

cases![
    message, index, in_a_loop, wide_index, range, lengths, boundary, zero, minimum, unwrap, assertion, borrow, caller
];

fn message() {
    panic!("{} lives left, and {:?}", opaque(-3), opaque("a \"quote\""));
}

fn index() {
    let table = opaque([1u8, 2, 3]);
    for i in 0..opaque(9u8) {
        check!(table[usize::from(i)]);
    }
}

/// A check that is moved out of its loop must still let the turns before it happen.
fn in_a_loop() {
    let table = opaque([3u16, 1, 4, 1, 5, 9, 2, 6]);
    let table = &table[..opaque(6)];
    for i in 0..opaque(5) {
        check!(table[i + i]);
    }
}

/// Its low word is in bounds.
fn wide_index() {
    check!(opaque([1u16; 8])[opaque(0x1_0002)]);
}

fn range() {
    check!(opaque([1u8; 8])[opaque(5)..opaque(3)]);
}

fn lengths() {
    opaque([0u32; 4]).copy_from_slice(&[1; 8][..opaque(5)]);
}

fn boundary() {
    check!(opaque("né")[..opaque(2)]);
}

fn zero() {
    check!(opaque(7u16) % opaque(0));
}

fn minimum() {
    check!(opaque(i32::MIN) / opaque(-1));
}

fn unwrap() {
    check!(opaque("12x").parse::<u8>().unwrap());
}

fn assertion() {
    assert_eq!(opaque((1u8, [2i64, 3])), (1, [2, 4]), "with {}", opaque(0.5));
}

fn borrow() {
    let cell = RefCell::new(1);
    let _held = opaque(&cell).borrow();
    *opaque(&cell).borrow_mut() += 1;
}

fn caller() {
    #[track_caller]
    #[inline(never)]
    fn refuse(value: u8) {
        assert!(value < 2);
    }
    refuse(opaque(1));
    refuse(opaque(2));
}
