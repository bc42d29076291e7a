//! What the linker refuses, and how it says so.

use mega_link::{Error, Linked, SCRIPT, link};

use crate::{VECTORS, assemble, cartridge};

/// `game::world::update`, as rustc mangles it.
const UPDATE: &str = "_RNvNtCs6GmmlP4bgsG_4game5world6update";

#[track_caller]
fn assert_says(result: Result<Linked, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    let mut rest = message.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of order in: {message}")).1;
    }
}

#[test]
fn an_undefined_symbol_names_its_user_unless_that_is_dropped() {
    let function = format!(".section .text.update\n{UPDATE}: bsr malloc\nrts");
    assert_says(cartridge(&format!("bra {UPDATE}\n{function}")), &["`malloc`, used by `game::world::update`"]);
    assert_eq!(cartridge(&format!("rts\n{function}")).unwrap().address_of(UPDATE), None);
    assert_says(link(&assemble("nop"), SCRIPT), &["`Reset`, used by line", "of the linker script"]);
}

#[test]
fn a_duplicate_names_both_places() {
    let mut program = assemble(&format!("{VECTORS}Reset: {UPDATE}: rts"));
    mega_asm::assemble_module(&format!(".section .text.again\n{UPDATE}: rts"), &mut program).unwrap();
    assert_says(link(&program, SCRIPT), &["`game::world::update` is defined twice", ".text.boot", ".text.again"]);
    assert_says(cartridge("__stack_top: rts"), &["`__stack_top` is defined twice", "by the linker script"]);
}

#[test]
fn sections_with_no_place_are_refused_only_if_needed() {
    assert!(cartridge("rts\n.section .odd\nthing: .long 1").is_ok());
    assert_says(
        cartridge(".long thing\n.section .odd\nthing: .long 1"),
        &["`.odd`", "`thing`", "`Reset`", ".rodata.*"],
    );
    assert_says(cartridge("rts\n.section .init_array,\"R\"\n.long 1"), &["`.init_array`", "marked to be kept"]);
    assert_says(cartridge(".long thing\n.section .comment\nthing: .long 1"), &["discards the section `.comment`"]);
    assert_says(cartridge(".long thing\n.bss\nthing: .long 1"), &["`thing` has contents", "`.data`"]);
    assert_says(link(&assemble("Reset: rts"), SCRIPT), &["the vector table must be there"]);
}

#[test]
fn values_out_of_reach_name_their_function() {
    assert_says(cartridge("bra.s 1f\n.space 128\n1: rts"), &["`Reset`", "bra.s", "is 128", "-128 to 127"]);
    assert_says(cartridge("bra.s 1f\n1: rts"), &["very next instruction"]);
    assert_says(cartridge("bra 1f\n.byte 0\n1: .byte 0"), &["odd address"]);
    assert_says(cartridge("bra 1f\n.space 40001\n1: .byte 0"), &["odd address"]);
    assert_says(cartridge("1: .word 2f-1b\nbra 1b\n.space 32764\n2:"), &["`Reset`", "is 32768", "to 32767"]);
    assert_says(cartridge("lea 1f(pc),a0\n.space 32766\n1:"), &["distance from the PC is 32768"]);
}

#[test]
fn ram_holds_the_statics_and_the_stack_to_the_byte() {
    let statics = |size: u32| {
        format!(".long big, set\n.section .bss.big\nbig: .space {size}\n.section .data.set\nset: .space 100, 1\n")
    };
    let most = 65536 - 2048 - 4 - 100;
    assert_eq!(cartridge(&statics(most)).unwrap().address_of("__stack_top"), Some(0xFFFF_0800));
    assert_says(
        cartridge(&statics(most + 4)),
        &["RAM overflows by 4 bytes", "big", "2048  .stack", "100  .data", "set"],
    );
    assert_says(cartridge(&statics(1 << 20)), &["RAM overflows by 985188 bytes", "1048576  .bss", "big"]);
    assert!(cartridge(&(statics(most + 4) + "__stack_reserve = 1024")).is_ok());
    assert_says(cartridge("rts\n__stack_reserve = 16"), &["must be over 512"]);
}

#[test]
fn a_full_rom_lists_its_biggest_items_by_their_users() {
    let program = |size: u32| {
        format!(
            ".long {UPDATE}\n.section .text.update\n{UPDATE}: lea (anon.1).l,a0\nrts\n\
             .section .rodata.anon.1\nanon.1: .space {size}"
        )
    };
    let most = (4 << 20) - 512 - 4 - 8;
    let report = cartridge(&program(most)).unwrap().size_report();
    assert_eq!((report.regions[0].used, report.regions[0].capacity), (4 << 20, 4 << 20));
    assert_eq!(
        format!("{report:.1}"),
        "ROM: 4194304 of 4194304 bytes (100.0%)\n\
         \x20  4193780  .rodata   constant of game::world::update\n\
         \x20      524            4 smaller items\n\n\
         RAM: 2048 of 65536 bytes (3.1%)\n\
         \x20     2048  .stack    (reserved)\n"
    );
    assert_says(cartridge(&program(most + 2)), &["ROM overflows by 2 bytes", "constant of game::world::update"]);
}

#[test]
fn a_machine_with_more_memory_is_one_edit_away() {
    let script = SCRIPT.replace("ORIGIN = 0xFFFF0000, LENGTH = 64K", "ORIGIN = 0xFF800000, LENGTH = 8M");
    let linked = link(&assemble(&format!("{VECTORS}Reset: .long big\n.bss\nbig: .space 1<<20")), &script).unwrap();
    assert_eq!((linked.address_of("big"), linked.address_of("__stack_limit")), (Some(0xFFEF_FFFC), Some(0xFF80_0200)));
}

#[test]
fn script_mistakes_get_their_line_and_cause() {
    let cases = [
        ("INCLUDE other.ld", "`INCLUDE` is not supported"),
        ("OUTPUT_FORMAT(binary)", "`OUTPUT_FORMAT` is not supported"),
        ("x = DEFINED(y);", "`DEFINED` is not supported"),
        ("x = 1 y = 2;", "expected `;`, found `y`"),
        ("x = 12Q;", "expected a number"),
        ("x = 1 / 0;", "division by zero"),
        ("x = y; y = x;", "goes round in a circle"),
        ("x = SIZEOF(.none);", "no output section `.none`"),
        ("x = ORIGIN(NONE);", "defines the region `NONE`"),
        ("ASSERT(1 > 2, \"my words\")", "my words"),
        ("/* open", "no closing `*/`"),
        ("// slashes", "comments are written"),
        ("MEMORY { B : ORIGIN = 0x80, LENGTH = 1 }", "`A` and `B` overlap"),
        ("MEMORY { B : ORIGIN = 1M, LENGTH = 4096M }", "within 32 bits"),
        ("SECTIONS { .a : { *(.a) } }", "needs `> REGION`"),
        ("SECTIONS { .a : { *(SORT(.a)) } > A }", "`SORT` is not supported"),
        ("SECTIONS { .a : { LONG(1) } > A }", "`LONG` is not supported"),
        ("SECTIONS { .a : { start.o(.a) } > A }", "`start.o` is not supported"),
        ("SECTIONS { .a : AT(0) { } > A }", "`AT` is not supported"),
        ("SECTIONS { .a (COPY) : { } > A }", "`COPY` is not supported"),
        ("SECTIONS { .a : { } > A = 0xFF }", "fill values"),
        ("SECTIONS { .a : ALIGN(3) { } > A }", "no power of two"),
        ("SECTIONS { .a : { . = 4; } > A }", "a number is ambiguous"),
        ("SECTIONS { .a : { . += 4; . -= 2; } > A }", "cannot move back"),
        ("SECTIONS { .a : { . += 1 << 62; } > A }", "far outside any memory"),
        ("SECTIONS { .a : { } > A .a : { } > A }", "defined twice"),
        ("SECTIONS { .a : {", "the script ends"),
    ];
    let with = |text: &str| link(&Default::default(), &format!("MEMORY {{ A : ORIGIN = 0, LENGTH = 1K }}\n\n{text}"));
    for (text, cause) in cases {
        assert_says(with(text), &["line 3: ", cause]);
    }
    assert_says(with("SECTIONS { .a : { . += 8; } > A .b 4 : { . += 8; } > A }"), &["`.a` and `.b` overlap at 0x4"]);
    assert_says(with("SECTIONS { .a 2K : { . += 8; } > A }"), &["`.a` at 0x800 lies outside the region A"]);
    assert_says(with("SECTIONS { .a : { . += SIZEOF(.a) + 1; } > A }"), &["depends on itself"]);
    assert_says(with(&format!("x = {}1;", "(-".repeat(10_000))), &["over 200 terms"]);
    assert_says(with(&" ".repeat(70_000)), &["the limit is 65536"]);
    let unloaded = SCRIPT.replace("AT> ROM", "");
    assert_says(link(&assemble(&format!("{VECTORS}Reset: .long x\n.data\nx: .byte 1")), &unloaded), &["`AT> ROM`"]);
}

fn sample() -> mega_isa::Program {
    assemble(&format!(
        "{VECTORS}Reset: lea a,a0\nmove.w b,c\nbra Reset\n.section .rodata\na: .byte 1\n.data\nb: .word 2\n.bss\nc: .space 2"
    ))
}

#[test]
fn the_way_a_script_was_saved_makes_no_difference() {
    let clean = link(&sample(), SCRIPT).unwrap().elf();
    for script in [format!("\u{feff}{SCRIPT}"), SCRIPT.replace('\n', "\r\n"), SCRIPT.replace("  ", "\t")] {
        assert!(link(&sample(), &script).unwrap().elf() == clean);
    }
}

#[test]
fn mangled_scripts_give_an_error_and_never_a_panic() {
    let scraps =
        ["\"", "(", ")", "{", "}", ";", "é", "-", "~", ".", "/*", "0", "<<63", "0x7FFFFFFFFFFFFFFF", "*-1", "\0"];
    let uncommented: String =
        SCRIPT.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)).collect();
    let words: Vec<_> = uncommented.split_inclusive([' ', '(', ')', ';']).filter(|word| *word != " ").collect();
    let (program, mut random) = (sample(), fastrand::Rng::with_seed(3));
    let (mut taken, mut refused) = (0, 0);
    for _ in 0..5000 {
        let mut script = words.clone();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..script.len());
            let insert = [scraps[random.usize(..scraps.len())], words[random.usize(..words.len())], ""];
            script.splice(at..at + random.usize(..2), [insert[random.usize(..3)]]);
        }
        match link(&program, &script.concat()) {
            Ok(linked) => taken += usize::from(linked.elf().starts_with(b"\x7fELF")),
            Err(_) => refused += 1,
        }
    }
    assert!(taken > 100 && refused > 1000, "{taken} taken, {refused} refused");
}
