//! Strings and characters.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use mega_probe::{cases, check, opaque};

cases![searching, decoding, characters, building];

const TEXT: &str = "  The quick brown fox, Ærø's ǅungla; ソニック jumps\r\nover the lazy dog 🦔 and the other dog.\n";

fn searching() {
    // Routines that read a word at a time start differently at each alignment.
    for start in 0..opaque(4) {
        let text = &opaque(TEXT)[start..];
        check!((text.len(), text.chars().count(), text.is_ascii(), text[..20].is_ascii(), text.trim().len()), start);
        check!((text.find('\n'), text.rfind('T'), text.find("the o"), text.rfind("dog"), text.find('ッ')), start);
        check!((text.contains("lazy cat"), text.matches("the").count(), text.ends_with("g.\n")), start);
    }
    check!(opaque(TEXT).split_whitespace().rev().collect::<Vec<_>>());
    check!(opaque(TEXT).lines().map(|line| line.split_once(", ")).collect::<Vec<_>>());
}

fn decoding() {
    let mut bytes = opaque(TEXT).as_bytes().to_vec();
    for at in (0..bytes.len()).step_by(7) {
        bytes[at] ^= 0x80;
        check!(core::str::from_utf8(&bytes[at % 3..]).map(str::len).map_err(|error| error.valid_up_to()), at);
        bytes[at] ^= 0x80;
    }
    check!(String::from_utf8_lossy(opaque(b"a\xF0\x9F\xA6b\xC3\xA9\xFF")).into_owned());
    let units: Vec<u16> = opaque(TEXT).encode_utf16().collect();
    check!((&units, String::from_utf16(&units).ok()));
}

fn characters() {
    for c in opaque(['a', 'Z', '7', ' ', 'ß', 'İ', 'Ж', 'ソ', '½', '\u{2003}', '🦔', char::MAX]) {
        check!(
            (c.is_alphabetic(), c.is_uppercase(), c.is_numeric(), c.is_whitespace(), c.len_utf8(), c.to_digit(36)),
            c
        );
        check!(format_args!("{} {} {}", c.to_uppercase(), c.to_lowercase(), c.escape_default()), c);
    }
}

fn building() {
    let mut text = opaque(TEXT).replace("dog", "hedgehog").to_uppercase();
    text.insert(2, 'é');
    text.retain(|c| c != 'O');
    text += &opaque(-12).to_string().repeat(3);
    check!((text.pop(), text.remove(4), text.drain(..2).count(), &text));
    check!((text.to_ascii_lowercase(), opaque(["a", "", "bc"]).join("--"), text.as_str().cmp(TEXT)));
}
