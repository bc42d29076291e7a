//! The least that any program needs. When this fails, start here.

use mega_probe::{cases, check, opaque};

cases![constant, arithmetic, branches, array, recursion];

fn constant() {
    check!(0x1234_5678u32);
}

fn arithmetic() {
    let (a, b) = (opaque(1000u32), opaque(7u32));
    check!((a + b, a - b, a * b, a / b, a % b));
    check!((a & b, a | b, a ^ b, a << b, a >> b));
}

fn branches() {
    let (mut n, mut steps) = (opaque(27u16), 0u8);
    while n != 1 {
        n = if n & 1 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
        check!(n);
    }
    check!(steps);
}

fn array() {
    let mut composite = [false; 100];
    for n in 2..opaque(composite.len()) {
        if !composite[n] {
            check!(n);
            (n * n..composite.len()).step_by(n).for_each(|multiple| composite[multiple] = true);
        }
    }
}

fn recursion() {
    fn ackermann(m: u8, n: u16) -> u16 {
        match (m, n) {
            (0, _) => n + 1,
            (_, 0) => ackermann(m - 1, 1),
            _ => ackermann(m - 1, ackermann(m, n - 1)),
        }
    }
    check!(ackermann(opaque(3), opaque(3)));
}
