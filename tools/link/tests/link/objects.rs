//! Object files from GCC and GNU `as`.

use std::fs;
use std::process::Command;

use mega_link::{Error, Linked, Objects, SCRIPT};

use crate::{VECTORS, assemble};

/// Runs commands of GCC and binutils beside one source file, and gives the file `out` that they make.
fn made(name: &str, source: &str, commands: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    for command in commands {
        let mut words = command.split(' ');
        let mut tool = Command::new(format!("m68k-linux-gnu-{}", words.next().unwrap()));
        let output = tool.args(words).current_dir(&folder).output().expect("gcc-m68k-linux-gnu is needed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    fs::read(folder.path().join("out")).unwrap()
}

fn assembled(text: &str) -> Vec<u8> {
    made("a.s", &format!(".globl work\nwork:\n{text}\n"), &["as -m68020 --register-prefix-optional a.s -o out"])
}

fn compiled(text: &str, flags: &str) -> Vec<u8> {
    made("a.c", text, &[&format!("gcc -O2 -c {flags} a.c -o out")])
}

fn link(text: &str, files: &[&[u8]], script: &str) -> Result<Linked, Error> {
    let (mut program, mut objects) = (assemble(text), Objects::default());
    for (file, name) in files.iter().zip(["first", "second"]) {
        objects.add(name, file)?;
    }
    objects.add_to(&mut program, script)?;
    mega_link::link(&program, script)
}

fn cartridge(files: &[&[u8]]) -> Result<Linked, Error> {
    link(&format!("{VECTORS}Reset: bsr work"), files, SCRIPT)
}

#[track_caller]
fn assert_refused(files: &[&[u8]], words: &[&str]) {
    let error = cartridge(files).unwrap_err().to_string();
    assert!(words.iter().all(|word| error.contains(word)), "{error}");
}

const EVERY_RELOCATION: &str = "
        .globl  work, far
        .weak   absent
work:   move.l  #far+2,far-6
        move.w  #far,far.w
        move.b  #absent+5,d0
        moveq   #absent+7,d1
        move.l  far(a0),absent+3(a1,d0.w)
        movem.l far+4(pc),d2-d4
        btst    #1,far+1(pc,d0.w)
        lea     own(pc),a0
        .word   0xD07C, far                     | ADD.W #far,D0, which is not the usual ADDI
        beq.s   far
        bne.w   far+2
        dbra    d0,far
        jsr     far@PLTPC(pc)
patch = . + 2
        move.w  #1,patch
own:    rts
        .long   far-., own, patch
        .word   far-., far
        .byte   absent+1, 0
        .section .text.far,\"ax\"
far:    nop
        bra.w   own
";

#[test]
fn every_relocation_gives_the_bytes_that_gnu_ld_gives() {
    let script = "MEMORY { ROM : ORIGIN = 0, LENGTH = 4K } ENTRY(work)
        SECTIONS { .text : { . += 0x40; *(.text) *(.text.far) } > ROM }";
    let assemble = "as -m68000 --register-prefix-optional a.s -o";
    let object = made("a.s", EVERY_RELOCATION, &[&format!("{assemble} out")]);
    let steps = [&format!("{assemble} a.o"), "ld -Ttext=0x40 -e work a.o -o a.elf", "objcopy -O binary a.elf out"];
    assert_eq!(link("", &[&object], script).unwrap().image()[0x40..], made("a.s", EVERY_RELOCATION, &steps));
}

#[test]
fn a_newer_instruction_is_refused_by_name() {
    for (text, what) in [
        ("extb.l d0", "`extb.l`"),
        ("muls.l d1,d0", "`muls.l`"),
        ("divu.l d1,d0", "`divu.l`"),
        ("bfextu d0{1:2},d1", "bit-field"),
        ("move.l (a0,d0.l*4),d0", "scaled index"),
        ("tst.l a0", "`tst`"),
        ("bsr.l work", "32-bit distance"),
        ("movec vbr,d0", "`movec`"),
        ("fmove.x fp0,fp1", "FPU"),
    ] {
        let object = assembled(&format!("beq.s 1f\nrts\n1: {text}\nrts"));
        assert_refused(&[&object], &["first: in `work`, at .text+0x4", what, "newer than the 68000", "-m68000"]);
    }
    let cases = "case 0: return a + 1; case 1: return a ^ 5; case 2: return -a; case 3: return a >> 2;";
    let switch =
        format!("int work(int n, int a) {{ switch (n) {{ {cases} case 4: asm(\".word 0x49C0\"); }} return 7; }}");
    assert_refused(&[&compiled(&switch, "-m68000")], &["`extb.l`"]);
    cartridge(&[&assembled("bsr.s 1f\n.type text,@object\ntext: .word 0x49C0\n1: rts\n.word 0x49C0")]).unwrap();
}

#[test]
fn what_cannot_be_linked_is_refused_by_name() {
    let (work, reads) = ("int work(void) { return 1; }", "extern int lives; int work(void) { return lives; }");
    assert_refused(&[&compiled(reads, "-m68000 -fpic")], &["first: in `work`", "R_68K_GOT", "-fno-pic"]);
    assert_refused(&[&assembled("move.l #lives@TLSLE,d0")], &["R_68K_TLS_LE32", "thread-locals"]);
    let second = compiled(&format!("void before(void) {{}} {reads}"), "-m68000");
    assert_refused(&[&second], &["undefined symbol `lives`, used by `work`"]);
    let slim = made("a.c", work, &["gcc -m68000 -flto -c a.c", "ar rcS out a.o"]);
    assert_refused(&[&slim], &["first(a.o): it holds only LTO bitcode", "-ffat-lto-objects"]);
    assert_refused(&[b"BC\xC0\xDE"], &["only LTO bitcode"]);
    assert_refused(&[work.as_bytes()], &["neither an ELF object nor an archive"]);
    assert_refused(&[b"\x7FELF\x02\x01"], &["not for the 68000"]);
    assert_refused(&[&made("a.c", work, &["gcc -c a.c", "ld -e work a.o -o out"])], &["linked already"]);
    assert_refused(&[&made("a.c", work, &["gcc -c a.c", "ar rcT out a.o"])], &["thin archive"]);
    assert_refused(&[&assembled("rts"), &assembled("rts")], &["`work` is defined twice: in first, and in second"]);
    assert_refused(&[&assembled(".globl Reset\nReset: rts")], &["`Reset` is defined twice: in the game's Rust"]);
    assert_refused(&[&assembled("rts\n.section .init_array,\"aw\"\n.long work")], &["constructors"]);
    let too_far = ".section .text.far,\"ax\"\n.space 140\n.weak far\nfar: rts";
    assert_refused(
        &[&assembled(&format!("nop\n.globl next\nnext: bra.s far\n{too_far}"))],
        &["in `next`", "distance of the branch"],
    );
}

#[test]
fn a_damaged_object_never_panics() {
    let object = made("a.s", EVERY_RELOCATION, &["as -m68000 --register-prefix-optional a.s -o out"]);
    let mut refused = 0;
    for (index, value) in (0..object.len()).flat_map(|index| [(index, 0xFF), (index, 3)]) {
        let mut damaged = object.clone();
        damaged[index] = value;
        refused += usize::from(cartridge(&[&damaged]).is_err());
    }
    assert!((100..2 * object.len() - 100).contains(&refused), "{refused}");
}
