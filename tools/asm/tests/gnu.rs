//! Compares the assembler and the encoder with GNU `as`.

mod common;

use std::collections::HashSet;
use std::fs;
use std::process::{Command, Output};

use mega_isa::{Program, Symbols};

/// Each instruction gets this many bytes, so that one difference does not shift the rest.
const SLOT: usize = 16;

const OPERANDS: [&str; 22] = [
    "d1",
    "d6",
    "a2",
    "sp",
    "(a3)",
    "(a4)+",
    "-(a5)",
    "-300(a6)",
    "-6(a1,d2.w)",
    "(0x1234).w",
    "(0x12345678).l",
    "20(pc)",
    "-8(pc,a3.l)",
    "#3",
    "#8",
    "#-100",
    "#0x1234",
    "#0x12345678",
    "d2-d4/a1",
    "sr",
    "ccr",
    "usp",
];
const ONE_OPERAND: &str = "clr neg negx not tst nbcd tas pea jsr jmp swap ext unlk trap stop st sf shi sls scc scs shs \
    slo sne seq svc svs spl smi sge slt sgt sle asl asr lsl lsr rol ror roxl roxr move add rts";
const TWO_OPERANDS: &str = "abcd sbcd add adda addi addq addx sub suba subi subq subx and andi or ori eor eori cmp \
    cmpa cmpi cmpm asl asr lsl lsr rol ror roxl roxr bchg bclr bset btst chk divs divu muls mulu exg lea link move \
    movea movem movep moveq";
const CONDITIONS: &str = "hi ls cc cs hs lo ne eq vc vs pl mi ge lt gt le";

fn binutil(name: &str, arguments: &[&str], folder: &tempfile::TempDir) -> Output {
    let mut command = Command::new(format!("m68k-linux-gnu-{name}"));
    command.args(arguments).env("LC_ALL", "C").current_dir(folder).output().expect("binutils-m68k-linux-gnu is needed")
}

/// The bytes that GNU's tools make of `text`, or the assembler's complaints.
fn gnu(text: &str) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    // With `|` as an operator, GNU no longer takes it for a comment.
    fs::write(
        folder.path().join("a.s"),
        text.lines().map(|line| line.split(" | ").next().unwrap().to_owned() + "\n").collect::<String>(),
    )
    .unwrap();
    fs::write(folder.path().join("a.ld"), common::SCRIPT).unwrap();
    for (name, arguments) in [
        ("as", &["-m68000", "--register-prefix-optional", "--bitwise-or", "--fatal-warnings", "a.s", "-o", "a.o"][..]),
        ("ld", &["-T", "a.ld", "--oformat", "binary", "a.o", "-o", "a.bin"]),
    ] {
        let output = binutil(name, arguments, &folder);
        if !output.status.success() {
            return Err(String::from_utf8(output.stderr).unwrap());
        }
    }
    Ok(fs::read(folder.path().join("a.bin")).unwrap())
}

fn every_line() -> Vec<String> {
    let sized = |names: &'static str| {
        names.split(' ').flat_map(|name| ["", ".b", ".w", ".l"].map(|size| format!("{name}{size}")))
    };
    let mut lines: Vec<_> = sized("illegal nop reset rte rtr rts trapv clr move").collect();
    lines.extend(sized(ONE_OPERAND).flat_map(|name| OPERANDS.map(|dst| format!("{name} {dst}"))));
    for name in sized(TWO_OPERANDS) {
        lines.extend(OPERANDS.iter().flat_map(|src| OPERANDS.map(|dst| format!("{name} {src},{dst}"))));
    }
    for cond in CONDITIONS.split(' ').chain(["ra", "sr", "t", "f"]) {
        for target in [".+20", ".-126", ".+200", ".-32766"] {
            lines.push(format!("b{cond}.w {target}"));
            lines.extend((target != ".+200" && target != ".-32766").then(|| format!("b{cond}.s {target}")));
            lines.extend(["d3", "a3", "(a3)"].map(|counter| format!("db{cond} {counter},{target}")));
        }
    }
    lines
}

/// Spellings of Motorola's that GNU lacks.
fn only_we_take(line: &str) -> bool {
    ["shs", "slo", "dbhs", "dblo", "abcd.b", "sbcd.b", "exg.l"].iter().any(|name| line.starts_with(name))
        || line.starts_with("movep") && line.contains("(a3)")
}

/// A size that means nothing, and a byte subtracted from an address register, which the 68000 traps.
fn only_gnu_takes(line: &str) -> bool {
    ["jmp.l", "jsr.l"].iter().any(|name| line.starts_with(name))
        || (line.starts_with("sub.b #") || line.starts_with("subq.b #"))
            && (line.ends_with("a2") || line.ends_with("sp"))
}

fn in_slots(lines: &[&String]) -> String {
    lines.iter().map(|line| format!("1: {line}\n.space {SLOT}-(.-1b)\n")).collect()
}

#[test]
fn every_instruction_and_mode_is_taken_or_refused_alike() {
    let lines = every_line();
    let complaints = gnu(&lines.join("\n")).unwrap_err();
    let refused: HashSet<usize> = complaints.lines().filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();

    let (mut legal, mut wrong) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match (mega_asm::assemble_inline(line, &mut Symbols::default()), refused.contains(&(index + 1))) {
            (Ok(_), true) if only_we_take(line) => {}
            (Err(_), false) if only_gnu_takes(line) => {}
            (Ok(_), false) => legal.push(line),
            (Ok(_), true) => wrong.push(format!("{line}: only GNU refuses it")),
            (Err(error), false) => wrong.push(format!("{line}: {}", error.message)),
            (Err(_), true) => {}
        }
    }
    // An unsized `dbra` may grow, so the distance across it is not known early enough for `.space`.
    let (loops, legal): (Vec<_>, Vec<_>) = legal.into_iter().partition(|line| line.starts_with("db"));
    let text = in_slots(&legal) + &loops.iter().map(|line| format!("{line}\n")).collect::<String>();
    let (ours, theirs) = (common::bytes(&text).unwrap(), gnu(&text).unwrap());
    for (line, (ours, theirs)) in legal.iter().zip(ours.chunks(SLOT).zip(theirs.chunks(SLOT))) {
        if ours != theirs {
            wrong.push(format!("{line}: ours {ours:02x?}, GNU's {theirs:02x?}"));
        }
    }
    assert!(wrong.is_empty(), "{} of {} differ:\n{}", wrong.len(), lines.len(), wrong.join("\n"));
    assert!(ours == theirs, "the loops differ");
    assert!(legal.len() > 5000 && refused.len() > 50_000, "{} legal, {} refused", legal.len(), refused.len());

    // A listing is assembly too, and means the same to both.
    let mut program = Program::default();
    mega_asm::assemble_module(&text, &mut program).unwrap();
    let listing = program.listing();
    assert!(common::bytes(&listing).unwrap() == ours && gnu(&listing).unwrap() == ours, "the listing differs");
}

#[test]
fn directives_expressions_and_macros_agree() {
    let text = include_str!("gnu/features.s");
    assert_eq!(common::bytes(text).unwrap(), gnu(text).unwrap());
}

#[test]
fn random_expressions_agree() {
    fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
        let operators = ["+", "-", "*", "&", "|", "^", "==", "!=", "<", ">", "<=", ">=", "&&", "||"];
        match if depth == 0 { 0 } else { random.u32(0..8) } {
            0 => random.u32(0..300).to_string(),
            1 => format!("{}({})", ["-", "~", "!", ""][random.usize(0..4)], expression(random, depth - 1)),
            2 => {
                let operator = ["/", "%", "<<", ">>"][random.usize(0..4)];
                format!("{}{operator}{}", expression(random, depth - 1), random.u32(1..9))
            }
            _ => {
                let operator = operators[random.usize(0..operators.len())];
                format!("{}{operator}{}", expression(random, depth - 1), expression(random, depth - 1))
            }
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    let lines: Vec<_> = (0..1000).map(|_| format!(".long ({})&0xFFFFFFFF", expression(&mut random, 4))).collect();
    let (ours, theirs) = (common::bytes(&lines.join("\n")).unwrap(), gnu(&lines.join("\n")).unwrap());
    assert_eq!(ours.len(), 4 * lines.len());
    for (line, (ours, theirs)) in lines.iter().zip(ours.chunks(4).zip(theirs.chunks(4))) {
        assert_eq!(ours, theirs, "{line}");
    }
}

#[test]
fn values_at_the_edges_of_their_fields_are_taken_or_refused_alike() {
    let forms = [
        ("addq.w #N,d0", 1, 8),
        ("lsl.w #N,d0", 1, 8),
        ("moveq #N,d0", -128, 127),
        ("trap #N", 0, 15),
        ("move.b #N,d0", -255, 255),
        ("move.w #N,d0", -65535, 65535),
        ("link a6,#N", -32768, 32767),
        ("tst.w N(a0)", -32768, 32767),
        ("tst.w N(a0,d0.w)", -128, 127),
    ];
    for (form, min, max) in forms {
        for value in [min - 1, min, max, max + 1] {
            let line = form.replace('N', &value.to_string()) + "\n.balign 8, 0";
            assert_eq!(common::bytes(&line).ok(), gnu(&line).ok(), "{line}");
        }
    }
}
