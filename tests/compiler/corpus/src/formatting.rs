//! `core::fmt` and parsing, for numbers and derived types.

use core::time::Duration;

use mega_probe::{Random, cases, check, opaque};

cases![integers, floats, derived, parsing];

fn integers() {
    let mut random = Random::new(12);
    for wide in opaque([0, 9, -10, 99_999, i128::MIN, i128::MAX]).into_iter().chain([random.wide().into()]) {
        check!(format_args!(
            "{} {} {} {} {} {}",
            wide as u8, wide as i8, wide as u16, wide as i16, wide as u32, wide as i32
        ));
        check!(format_args!("{} {} {} {wide} {wide:#x}", wide as u64, wide as i64, wide as u128));
        let (long, width) = (wide as i32, opaque(13));
        check!(format_args!("{long:+08} {long:<7}|{long:*^width$}|{long:#010X} {long:o} {long:e} {:#b}", wide as u8));
    }
}

fn floats() {
    for double in opaque([0.0, -1.0, 0.1, 1.0 / 3.0, 2.5, 123_456.789, 1e21, 5e-324, f64::MAX, f64::NAN]) {
        let single = double as f32;
        check!(format_args!("{double:?} {double:e} {single} {single:?} {single:+10.3} {double:.4e}"));
    }
}

fn derived() {
    #[derive(Debug, Clone, PartialEq, PartialOrd)]
    enum Item {
        Nothing,
        Coins(u16, Option<char>),
        Door { at: (i8, i8), name: &'static str },
    }
    let items = opaque([Item::Nothing, Item::Coins(300, Some('\n')), Item::Door { at: (-1, 2), name: "é\t\u{7f}" }]);
    check!(format_args!("{items:?}"));
    check!(format_args!("{items:#04x?}"));
    check!((items[1].partial_cmp(&items[2]), items.clone() == items));
    check!(format_args!(
        "{:?} {:.1?} {:?}",
        opaque(Duration::new(61, 5000)),
        Duration::from_micros(opaque(1550)),
        1..=2
    ));
    check!(format_args!("{:>6.2}|{:-<4}|{}", opaque("añb"), opaque('ß'), opaque(true)));
}

fn parsing() {
    let texts =
        ["0", "-128", "+255", "65536", "-2147483649", "18446744073709551615", "", "1x", "0.1", "-1.5e-7", "inf"];
    for text in opaque(texts) {
        check!((text.parse::<i8>().ok(), text.parse::<u16>().ok(), text.parse::<i32>().ok()), text);
        check!((text.parse::<u64>().ok(), text.parse::<i128>().ok(), u32::from_str_radix(text, 36).ok()), text);
        check!((text.parse::<f32>().ok(), text.parse::<f64>().ok()), text);
    }
    check!(opaque("2.4703282292062327208828439643411068618252990130716238221279e-324").parse::<f64>().ok());
}
