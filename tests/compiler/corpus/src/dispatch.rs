//! Switches, enums, function pointers, closures, trait objects and futures.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use mega_probe::{Random, cases, check, emit, opaque};

cases![switches, lookup_tables, interpreter, closures, trait_objects, drops, futures];

/// Each arm has its own effect, so that the switch cannot become a table of values.
macro_rules! switch {
    ($type:ty: $($pattern:pat => $effect:literal),+) => {
        (|wide: i128| match wide as $type {
            $($pattern => (0..$effect % 3 + 1).for_each(|_| emit($effect)),)+
            _ => emit(0),
        }) as fn(i128)
    };
}

fn switches() {
    let switches = [
        switch!(u8: 0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 7 => 7, 8 => 8),
        switch!(u8: 248 => 1, 249 => 2, 250 => 3, 252 => 4, 253 => 5, 254 => 6, 255 => 7),
        switch!(u8: 125 => 1, 126 => 2, 127 => 3, 128 => 4, 129 => 5, 130 => 6, 131 => 7),
        switch!(i8: -3 => 1, -2 => 2, -1 => 3, 0 => 4, 1 => 5, 2 => 6, 3 => 7, -128 => 8, 127 => 9),
        switch!(u16: 0x7FFD => 1, 0x7FFE => 2, 0x7FFF => 3, 0x8000 => 4, 0x8001 => 5, 0x8002 => 6, 0x8003 => 7),
        switch!(i16: -32768 => 1, -256 => 2, -1 | 1 | 5 => 3, 128..=255 => 4, 256 => 5, 32767 => 6),
        switch!(u32: 0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 5 => 6, 6 => 7),
        switch!(u32: 0xFFFD => 1, 0xFFFE => 2, 0xFFFF => 3, 0x1_0000 => 4, 0x1_0001 => 5, 0x1_0002 => 6),
        switch!(i32: i32::MIN => 1, -65536 => 2, -2 => 3, 0 => 4, 129 => 5, 32768 => 6, 65537 => 7, i32::MAX => 8),
        switch!(u64: 0 => 1, 1 => 2, 2 => 3, 3 => 4, 4 => 5, 0x1_0000_0001 => 6, 0xFFFF_FFFF_FFFF_FFFF => 7),
        switch!(i128: -1 => 1, 0 => 2, 1 => 3, 2 => 4, 3 => 5, 0x1_0000_0000_0000_0002 => 6),
    ];
    for (number, switch) in opaque(switches).into_iter().enumerate() {
        for centre in [0, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 64, -256, -65536] {
            for value in centre - 9..=centre + 9 {
                check!(switch(value), number, value);
                check!(value as u8, number, value);
            }
        }
    }
}

fn lookup_tables() {
    for n in 0..opaque(14u8) {
        let days = match n {
            2 => 28u8,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        let (name, weight) = match n {
            0 => ("none", -1i16),
            1 => ("one", 300),
            2 => ("two", -4000),
            3 => ("three", 7),
            5 => ("five", 9),
            _ => ("many", 0),
        };
        check!((days, name, weight, matches!(n * 5, 0 | 10 | 15 | 35 | 40 | 55 | 60)), n);
    }
}

fn interpreter() {
    #[derive(Clone, Copy)]
    enum Step {
        Nothing,
        Push(i8),
        Wide(i64),
        Add,
        Scale { by: u16, shift: u8 },
        Apply(fn(i64) -> i64),
        Skip(Option<u8>),
        Text(&'static str),
    }
    let mut random = Random::new(10);
    let steps: [Step; 120] = core::array::from_fn(|_| match random.below(8) {
        0 => Step::Nothing,
        1 => Step::Push(random.bits() as i8),
        2 => Step::Wide(random.wide() as i64),
        3 => Step::Add,
        4 => Step::Scale { by: random.bits() as u16, shift: random.below(20) as u8 },
        5 => Step::Apply([i64::wrapping_neg, i64::swap_bytes, i64::signum, |a: i64| !a][random.below(4)]),
        6 => Step::Skip((random.below(4) as u8).checked_sub(1)),
        _ => Step::Text(["", "ab", "cde"][random.below(3)]),
    });
    let (mut top, mut below, mut at) = (1i64, 2i64, 0);
    while let Some(&step) = opaque(&steps).get(at) {
        at += 1;
        match step {
            Step::Nothing | Step::Skip(None) => continue,
            Step::Push(value) => (top, below) = (value.into(), top),
            Step::Wide(value) => (top, below) = (value, top),
            Step::Add => top = top.wrapping_add(below),
            Step::Scale { by, shift } => top = top.wrapping_mul(by.into()) >> shift,
            Step::Apply(function) => top = function(top),
            Step::Skip(Some(count)) => at += usize::from(count),
            Step::Text(text) => below ^= text.len() as i64,
        }
        check!((at, top, below));
    }
}

fn closures() {
    fn compose(f: impl Fn(i32) -> i32 + 'static, g: Box<dyn Fn(i32) -> i32>) -> Box<dyn Fn(i32) -> i32> {
        Box::new(move |x| g(f(x)))
    }
    let (offset, table) = (opaque(5i8), opaque([3i32, -1, 4]));
    let chain = compose(move |x| x + i32::from(offset), compose(move |x| x * table[2], Box::new(i32::abs)));
    let mut calls = 0u8;
    let mut counted = |x| {
        calls += 1;
        chain(x)
    };
    for x in [-100, 0, 70_000] {
        check!(opaque(&mut counted as &mut dyn FnMut(i32) -> i32)(x), x);
    }
    let owned = alloc::vec![1u16, 2, 3];
    let once: Box<dyn FnOnce(u16) -> Vec<u16>> = Box::new(move |x| [owned, alloc::vec![x]].concat());
    check!((calls, opaque(once)(9)));
}

trait Named: Any {
    fn name(&self) -> &'static str {
        "shape"
    }
}

trait Shape: Named {
    fn area(&self) -> u32;
    fn grow(&mut self, by: u8) -> (u16, bool);
}

struct Dot;
struct Square(u8);
struct Frame([u16; 2], u64);

impl Named for Dot {}
impl Named for Frame {}
impl Named for Square {
    fn name(&self) -> &'static str {
        "square"
    }
}

macro_rules! shape {
    ($type:ty, |$shape:ident, $by:ident| $area:expr, $grow:expr) => {
        impl Shape for $type {
            fn area(&self) -> u32 {
                let $shape = self;
                $area
            }
            fn grow(&mut self, $by: u8) -> (u16, bool) {
                let $shape = self;
                $grow;
                ($shape.area() as u16, $shape.area() > 100)
            }
        }
    };
}

shape!(Dot, |_dot, _by| 0, {});
shape!(Square, |square, by| u32::from(square.0).pow(2), square.0 += by);
shape!(Frame, |frame, by| u32::from(frame.0[0] * frame.0[1]) + frame.1 as u32, frame.0[1] += u16::from(by));

fn trait_objects() {
    let mut shapes: [Box<dyn Shape>; 3] = [Box::new(Dot), Box::new(Square(9)), Box::new(Frame([3, 4], 5))];
    for shape in opaque(&mut shapes) {
        check!((shape.area(), shape.grow(2), (&**shape as &dyn Named).name(), size_of_val(&**shape) > 1));
        check!((&**shape as &dyn Any).downcast_ref::<Square>().map(|square| square.0));
    }
    /// The tail's offset comes from its vtable's alignment.
    struct Tagged<T: ?Sized>(u8, T);
    let tagged: [&Tagged<dyn Shape>; 2] = [&Tagged(1, Square(4)), &Tagged(2, Frame([5, 6], 7))];
    check!(opaque(tagged).map(|tagged| (tagged.0, tagged.1.area())));
}

fn drops() {
    struct Loud(u8);
    impl Drop for Loud {
        fn drop(&mut self) {
            check!(self.0);
        }
    }
    for path in 0..opaque(4) {
        let (first, second) = (Loud(1), [Loud(2), Loud(3)]);
        let _boxed: Option<Box<dyn Any>> = (path != 1).then(|| Box::new((Loud(4), Loud(5))) as _);
        if path & 1 == 0 {
            drop(first);
        }
        if path == 2 {
            continue;
        }
        second.into_iter().take(path).for_each(|loud| check!(loud.0 + 10));
    }
}

fn futures() {
    async fn wait(mut frames: u8) -> u16 {
        let total = u16::from(frames);
        core::future::poll_fn(|_| {
            frames = frames.wrapping_sub(1);
            if frames == 255 { Poll::Ready(total * 100) } else { Poll::Pending }
        })
        .await
    }
    let mut script = pin!(async {
        let mut log = [0u16; 3];
        for (frames, entry) in (opaque(1)..).zip(&mut log) {
            *entry = wait(frames).await + wait(0).await;
        }
        log
    });
    let mut context = Context::from_waker(Waker::noop());
    loop {
        match opaque(script.as_mut()).poll(&mut context) {
            Poll::Pending => check!(false),
            Poll::Ready(log) => break check!(log),
        }
    }
}
