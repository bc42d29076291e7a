//! What GNU `as` cannot vouch for: our own spellings, rustc's wrapping, `asm!`, and the refusals.

mod common;

use common::{SCRIPT, bytes};
use mega_asm::{assemble_inline, assemble_module};
use mega_isa::{Item, Program, Section, SymbolKind, Symbols};

const FEATURES: &str = include_str!("gnu/features.s");

#[test]
fn our_own_spellings_mean_what_the_plain_ones_do() {
    let pairs = [
        ("move.w #$1F,d0", "move.w #31,d0"),
        ("move.w #%101,d0", "move.w #5,d0"),
        ("move.w #(1|4),d0 | or", "move.w #5,d0"),
        ("nop // it's \"open\n/* two\nlines */ rts", "nop\nrts"),
        ("tst.w $FF8000.w", "tst.w (0xFFFF8000).w"),
        ("dc.b \"ab\",0", ".byte 97,98,0"),
        ("dcb.w 2,5", ".word 5,5"),
        (".byte 1\nds.w 0\nrts", ".byte 1,0\nrts"),
        ("bra.s *", "1: bra.s 1b"),
        ("1: slo d0\ndbhs d0,1b", "1: scs d0\ndbcc d0,1b"),
        ("movep.w (a0),d0", "movep.w 0(a0),d0"),
        (".ifdef __mega_asm\nnop\n.endif\n.if 0\nnonsense [\n.endif", "nop"),
        ("\"d0\": .long \"d0\"+2", ".long 2"),
        ("rts\n.balign 8\nrts", "rts\nnop\nnop\nnop\nrts"),
        (".macro m a\ntst.w \\a\n.endm\nm 4(a0,d0.w)", "tst.w 4(a0,d0.w)"),
        ("bra 1f\nnop\n1: jbsr 1b", "bra.s 1f\nnop\n1: bsr.s 1b"),
    ];
    for (ours, plain) in pairs {
        assert_eq!(bytes(ours).unwrap(), bytes(plain).unwrap(), "{ours}");
    }
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let saved = [
        FEATURES.replace('\n', "\r\n"),
        FEATURES.replace('\n', "\r"),
        FEATURES.replace('\n', " \t\n\n"),
        FEATURES.replace("        ", "\t"),
        FEATURES.replace("        ", "\u{a0}"),
        format!(".ifdef __mega_asm\n\u{feff}{FEATURES}.endif"),
    ];
    for text in saved {
        assert_eq!(bytes(&text).unwrap(), bytes(FEATURES).unwrap());
    }
}

#[test]
fn a_naked_function_as_rustc_wraps_it() {
    let text = ".pushsection .text.idle,\"ax\", @progbits\n.balign 4\n.globl idle\n.hidden idle\n\
                .type idle, @function\nidle:\nnop\nrts\n.Lfunc_end_idle:\n.size idle, . - idle\n.popsection\nafter: rte";
    let mut program = Program::default();
    assemble_module(text, &mut program).unwrap();
    let sections: Vec<_> = program.sections.iter().map(|section| (&*section.name, section.align)).collect();
    assert_eq!(sections, [(".text", 2), (".text.idle", 4)]);
    let linked = mega_link::link(&program, SCRIPT).unwrap();
    let symbols: Vec<_> = linked.symbols().iter().map(|s| (&*s.name, s.address, s.size, s.kind)).collect();
    assert_eq!(symbols, [("after", 0, 0, SymbolKind::Label), ("idle", 4, 4, SymbolKind::Function)]);
}

#[test]
fn a_strong_definition_beats_a_weak_one_wherever_it_stands() {
    let (user, strong) = (".long handler\ndefault: nop\n", ".pushsection b\nhandler: rts\n.popsection\n");
    for weak in [".weak handler\n.set handler, default\n", ".weak handler\nhandler = default\n"] {
        assert_eq!(bytes(&format!("{user}{weak}")).unwrap()[3], 4);
        assert_eq!(bytes(&format!("{user}{weak}{strong}")).unwrap()[3], 6);
        assert_eq!(bytes(&format!("{user}{strong}{weak}")).unwrap()[3], 6);
    }
    assert_eq!(bytes(&format!("{user}.weak handler\nhandler: nop")).unwrap()[3], 6);
    assert_eq!(bytes(&format!("{user}.weak handler\nhandler: nop\n{strong}")).unwrap()[3], 8);
}

#[test]
fn inline_text_can_be_used_twice_and_sees_the_modules_constants() {
    let mut program = Program::default();
    assemble_module(".equ STEP, 3", &mut program).unwrap();
    let mut items: Vec<Item> = Vec::new();
    for _ in 0..2 {
        let text = "own = 1\n.Lagain: addq.w #STEP,d0\n1: dbra d1,1b\nsubq.w #own,d2\nbne .Lagain";
        items.extend(assemble_inline(text, &mut program.symbols).unwrap());
    }
    program.sections.push(Section { name: ".text".into(), align: 2, keep: false, items });
    let once = bytes("2: addq.w #3,d0\n1: dbra d1,1b\nsubq.w #1,d2\nbne.s 2b").unwrap();
    assert_eq!(mega_link::link(&program, SCRIPT).unwrap().image(), once.repeat(2));

    let error = assemble_inline(".pushsection .data", &mut Symbols::default()).unwrap_err();
    assert!(error.message.contains("cannot change sections"), "{error}");
}

fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = assemble_module(text, &mut Program::default()).expect_err(cause);
    assert!(error.line == line && error.message.contains(cause), "wanted {cause:?} on line {line}, got: {error}");
}

#[test]
fn later_processors_are_named() {
    let cases = [
        ("extb.l d0", "68020"),
        ("muls.l d0,d1", "68020"),
        ("divul.l d0,d1", "68020"),
        ("bra.l x", "68020"),
        ("link.l a6,#0", "68020"),
        ("bfextu d0{1:2},d1", "68020"),
        ("trapne", "68020"),
        ("tst.l a0", "68020"),
        ("cmp.w #1,x(pc)", "68020"),
        ("move.l (a0,d0.w*4),d0", "68020"),
        ("move.l ([a0]),d0", "68020"),
        ("move.l (d0),d1", "68020"),
        ("move.l (4.l,a0),d1", "68020"),
        ("movec %vbr,d0", "68010"),
        ("rtd #4", "68010"),
        ("move ccr,d0", "68010"),
        ("fmove.x fp0,fp1", "68881"),
    ];
    for (text, processor) in cases {
        assert_refused(text, 1, &format!("needs a {processor}"));
    }
}

#[test]
fn mistakes_get_their_line_and_cause() {
    let cases = [
        ("nop\r\n/* a\nb */\nmvoe d0,d1", 4, "no instruction or macro `mvoe`"),
        ("nop ; wait a bit", 1, "`;` starts a new statement"),
        ("nop\n.word A|B", 2, "`|` starts a comment"),
        ("\n\nmoveq #128,d0", 3, "128, but must be from -128 to 127"),
        ("moveq #BIG,d0\nBIG = 128", 1, "128, but must be from -128 to 127"),
        (".byte BIG\nBIG = 256", 1, "256 does not fit in 8 bits"),
        ("tst.w 0x8000.w", 1, "short address"),
        ("move.b a0,d0", 1, "cannot be used as a byte"),
        ("move.l %a0@(4),d0", 1, "MIT addressing"),
        ("bra 1f", 1, "`1f` is never defined"),
        ("bra 1b", 1, "no label `1:` above"),
        ("nop\nbra .Lgone", 2, "`.Lgone` is never defined"),
        ("a: nop\na: nop", 2, "`a` is already defined"),
        ("a: nop\na = 1", 2, "`a` is already defined"),
        ("d0: nop", 1, "double quotes"),
        ("a = b\nb = a", 1, "in terms of itself"),
        (".long a*2", 1, "`*` needs a number"),
        ("1: bra x\n2: .word (2b-1b)/2", 2, "give the branches"),
        (".rept N\n.endr\nN = 1", 1, "`N` has no value"),
        ("lea N(pc),a0\nN = 2", 1, "defined above its use"),
        (".word 1/0", 1, "division by zero"),
        (".word 09", 1, "base 8"),
        (".byte 1\nnop", 2, "odd address"),
        (".balign 3", 1, "power of two"),
        (".space -1", 1, "cannot be negative"),
        (".ascii \"open\nnop", 1, "no closing"),
        ("nop\n/* open", 2, "no closing"),
        ("\n.if 1\nnop", 2, "no `.endif`"),
        (".else", 1, "no `.if`"),
        (".rept 2\nnop", 1, "no `.endr`"),
        (".popsection", 1, "no `.pushsection`"),
        (".incbin \"a\"", 1, "include_bytes!"),
        (".macro m a\n\nmoveq #\\a,d0\n.endm\nm 999", 3, "999"),
        (".macro m a\n.endm\nm 1, 2", 3, "takes 1 arguments"),
        (".error \"too few sprites\"", 1, "too few sprites"),
    ];
    for (text, line, cause) in cases {
        assert_refused(text, line, cause);
    }
}

#[test]
fn limits_end_runaway_input() {
    assert_refused(".rept 1<<40\nnop\n.endr", 1, "over 16 MiB");
    assert_refused(".macro m\nm\n.endm\nm", 2, "nest over 64");
    assert_refused(".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", 2, "over 16 MiB");
    assert_refused(".fill 1<<62, 4, 1", 1, "64 MiB");
    assert_refused(".rept 99\n.space 1<<20\n.endr", 2, "64 MiB");
    assert_refused(&format!(".long {}1", "(-".repeat(10_000)), 1, "nests over 64");
    assert_refused(&format!("{}{}", ".rept 1\n".repeat(100), ".endr\n".repeat(100)), 65, "nest over 64");
    assert_eq!(bytes(".rept 1<<62\n.endr\n.fill 1<<62, 0"), Ok(Vec::new()));
    // Each step uses the one before twice.
    assert_eq!(bytes("x = late\n.rept 20\nx = x&x\n.endr\n.byte x\nlate = 7"), Ok(vec![7]));
    assert_eq!(bytes(&format!(".word 0{}", "+1".repeat(50_000))), Ok(50_000u16.to_be_bytes().to_vec()));
}

#[test]
fn mangled_text_gives_an_error_and_never_a_panic() {
    let scraps =
        ["\"", "'", "\\", "(", ")", ",", ":", "\n", "é", "İ", "%", "$", ".", "-", "=", "/*", "<<63", "0", "|", "\0"];
    let mut random = fastrand::Rng::with_seed(2);
    let (mut taken, mut refused) = (0, 0);
    for _ in 0..1500 {
        let mut text: Vec<char> = FEATURES.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            let end = (at + random.usize(..6)).min(text.len());
            let from = random.usize(..FEATURES.len() - 20);
            let insert = [scraps[random.usize(..scraps.len())], &FEATURES[from..from + random.usize(..20)], ""];
            text.splice(at..end, insert[random.usize(..3)].chars());
        }
        match bytes(&text.into_iter().collect::<String>()) {
            Ok(_) => taken += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(taken > 50 && refused > 500, "{taken} taken, {refused} refused");
}
