//! Joins neighbouring stores of constants into wider ones.

use mega_isa::Size;

use crate::ir::{Access, Builder, Constant, Function, Op, Value};

/// A plain store of a number.
struct Store {
    base: Value,
    offset: i32,
    size: Size,
    number: u32,
}

pub fn run(function: &mut Function) {
    function.rewrite(|b, value| {
        let (mut store, block) = (describe(b, value)?, b.block);
        let first_size = store.size;
        while let Some(both) =
            b[block].body.last().copied().and_then(|previous| joined(describe(b, previous)?, &store, b))
        {
            b[block].body.pop();
            store = both;
        }
        let (access, number) = (Access { offset: store.offset, ..Access::default() }, b.number(store.number as i32));
        (store.size > first_size).then(|| b.emit(Op::Store(access), store.size, &[number, store.base]))
    });
}

fn describe(b: &mut Builder, value: Value) -> Option<Store> {
    let inst = b[value].clone();
    let Op::Store(Access { volatile: false, index: None, offset }) = inst.op else { return None };
    let number = b.as_number(inst.args[0], inst.size)? as u32 & inst.size.mask();
    let (base, offset) = match b.as_constant(inst.args[1]) {
        Some(Constant::Frame(area, start)) if i16::try_from(start).is_ok() => {
            (b.constant(Constant::Frame(area, 0)), i16::try_from(start + offset).ok()?.into())
        }
        Some(Constant::Address(symbol, start)) if i16::try_from(start).is_ok() => {
            (b.constant(Constant::Address(symbol, 0)), i16::try_from(start + offset).ok()?.into())
        }
        _ => (inst.args[1], offset),
    };
    Some(Store { base, offset, size: inst.size, number })
}

fn joined(a: Store, b: &Store, function: &Function) -> Option<Store> {
    let (high, low) = if a.offset < b.offset { (&a, b) } else { (b, &a) };
    let size = match a.size {
        // Only the frame is known to be even.
        Size::Byte if high.offset % 2 == 0 && matches!(function.as_constant(a.base), Some(Constant::Frame(..))) => {
            Size::Word
        }
        Size::Word => Size::Long,
        _ => return None,
    };
    let are_neighbours = (a.base, a.size) == (b.base, b.size) && low.offset - high.offset == a.size.bytes() as i32;
    are_neighbours.then(|| Store {
        base: a.base,
        offset: high.offset,
        size,
        number: high.number << a.size.bits() | low.number,
    })
}
