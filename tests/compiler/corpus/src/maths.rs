//! The `libm` crate, which must agree with the host to the last bit.

use mega_probe::{cases, check, opaque};

cases![singles, doubles];

const VALUES: [f64; 8] = [0.0, -0.3, 0.75, 1.0, 2.5, -41.5, 1e9, f64::INFINITY];

fn singles() {
    for a in opaque(VALUES.map(|value| value as f32)) {
        check!((libm::sinf(a), libm::cosf(a), libm::tanf(a), libm::asinf(a), libm::atan2f(a, -2.0)), a);
        check!((libm::sqrtf(a), libm::cbrtf(a), libm::expf(a), libm::logf(a), libm::powf(1.7, a)), a);
        check!((libm::floorf(a), libm::roundf(a), libm::fmodf(a, 0.7), libm::hypotf(a, 3.0), libm::fmaf(a, a, 0.1)), a);
    }
}

fn doubles() {
    for a in opaque(VALUES) {
        check!((libm::sin(a), libm::cos(a), libm::acos(a), libm::atan2(a, -2.0), libm::tanh(a)), a);
        check!((libm::sqrt(a), libm::exp(a), libm::log10(a), libm::pow(1.7, a), libm::frexp(a)), a);
        check!((libm::ceil(a), libm::trunc(a), libm::remainder(a, 0.7), libm::fma(a, a, 0.1)), a);
    }
}
