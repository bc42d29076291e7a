//! Each rule has a ROM that breaks it at the label `here`, and a near twin that keeps it and must draw no finding.

use mega_machine::verify::{Options, Stack, verify};
use mega_machine::{Finding, Input, Place, Rule, Severity};

use crate::support::Rom;

fn findings_with(rom: &Rom, options: Options) -> Vec<Finding> {
    verify(&rom.bytes, Options { frames: 12, ..options }).unwrap().findings
}

fn findings(rom: &Rom) -> Vec<Finding> {
    findings_with(rom, Options::default())
}

#[track_caller]
fn assert_clean(rom: &Rom) {
    let findings = findings(rom);
    assert!(findings.is_empty(), "{findings:#?}");
}

/// `code` holds `{wrong|right}`.
#[track_caller]
fn check_with(rule: Rule, code: &str, make: impl Fn(&str) -> Rom) -> Finding {
    let (before, rest) = code.split_once('{').unwrap();
    let (choices, after) = rest.split_once('}').unwrap();
    let (wrong, right) = choices.split_once('|').unwrap();
    assert_clean(&make(&format!("{before}{right}{after}")));
    let rom = make(&format!("{before}{wrong}{after}"));
    let all = findings(&rom);
    assert!(!all.is_empty() && all.iter().all(|finding| finding.rule == rule), "{code}: {all:#?}");
    let worst = all.iter().find(|finding| finding.severity == Severity::Error).unwrap_or(&all[0]);
    if code.contains("here:") {
        assert_eq!(worst.place, Place::M68k(rom.address_of("here")), "{code}: {all:#?}");
    }
    worst.clone()
}

#[track_caller]
fn check(rule: Rule, code: &str) -> String {
    let finding = check_with(rule, code, Rom::new);
    assert_eq!(finding.severity, Severity::Error, "{code}");
    finding.message
}

#[test]
fn header_and_checksum() {
    let rules = |rom: &Rom| findings(rom).iter().map(|finding| (finding.rule, finding.severity)).collect::<Vec<_>>();
    assert_eq!(rules(&Rom::new("").with(0x100, b"SAGA")), [(Rule::Header, Severity::Error)]);
    assert_eq!(rules(&Rom::new("").with(0x1F0, b"   ")), [(Rule::Header, Severity::Warning)]);
    assert_eq!(rules(&Rom::new("").with(4, &[0, 0x30, 0, 0]))[0], (Rule::Header, Severity::Error));
    let mut rom = Rom::new("").with(0x1_0000, &[0]);
    rom.bytes[0x1_0000] = 1;
    assert_eq!(rules(&rom), [(Rule::Checksum, Severity::Error)]);

    rom.bytes[0x18E..0x190].fill(0);
    assert_eq!(rules(&rom), [(Rule::Checksum, Severity::Warning)]);

    // SGDK's own kind of checksum is no fault.
    let fold = rom.bytes.as_chunks().0.iter().fold([0; 2], |[a, b], [high, low]| [a ^ high, b ^ low]);
    (0..2).for_each(|index| rom.bytes[0x18E + index] ^= fold[index]);
    assert_clean(&rom);
}

#[test]
fn tmss() {
    check_with(Rule::Tmss, "{|unlock}; here: move.w 0xC00004,d0", Rom::bare);
    check_with(Rule::Tmss, "{move.w #0x5345,0xA14000|unlock}; here: move.b #0x9F,0xC00011", Rom::bare);
}

#[test]
fn uninitialised_variables() {
    let message = check(Rule::UninitialisedRead, "{|clr.w 0xFF1234}; here: move.w 0xFF1234,d0");
    assert!(message.contains("$FF1234"), "{message}");
    check(Rule::UninitialisedRead, "{|st 0xE01000}; here: addq.b #1,0xFF1000");
    check(Rule::UninitialisedRead, "{|clr.l 0xFF2000}; arm 0xFF2000, 2, VRAM; here: move.w (sp)+,(a6)");
}

#[test]
fn uninitialised_locals_and_copies_count_once_they_have_an_effect() {
    let local = "subq.l #4,sp; here: move.l (sp),d0; add.l d0,d0; move.l d0,0xFF0000; moveq #0,d0;";
    for (use_of_it, effect) in [
        ("tst.l 0xFF0000; beq.s 1f; nop; 1:", "decides a branch"),
        ("move.l #VRAM,(a6); move.l 0xFF0000,(a5)", "reaches the hardware"),
        ("move.w 0xFF0002,d0; andi.w #0xFFE,d0; lea 0xFF1000,a0; move.w d1,0(a0,d0.w)", "decides the address"),
    ] {
        let message = check(Rule::UninitialisedRead, &format!("{local} {{{use_of_it}|}}"));
        assert!(message.contains(effect), "{message}");
    }
    // A byte and its padding are copied together, through an interrupt too.
    let padded = "move.b #7,0xFF0000; here: move.l 0xFF0000,0xFF0100; move.l 0xFF0100,d1;
        move.w #DISPLAY_ON,(a6); stop #0x2000; {tst.w d1|rol.l #8,d1; tst.b d1}; beq.s 1f; nop; 1:";
    check(Rule::UninitialisedRead, padded);
}

#[test]
fn stack_overflow() {
    let recursion = "bsr.s down; bra idle; down: subq.w #1,d0; beq.s 1f; here: bsr.s down; 1: rts";
    let message = check(Rule::StackOverflow, &format!("move.w #{{20000|16000}},d0; {recursion}"));
    assert!(message.contains("below $FF0000"), "{message}");
    let over_variable = format!("clr.w 0xFFF000; addq.w #1,0xFFF000; move.w #{{1100|1000}},d0; {recursion}");
    assert!(check(Rule::StackOverflow, &over_variable).contains("over a variable at $FFF001"));

    // With symbols, it is known before any harm is done.
    let rom = Rom::new(&format!("move.w #1000,d0; {recursion}"));
    let stack = Stack { bottom: Some(0xFF_F800), overflow_handler: None };
    assert_eq!(findings_with(&rom, Options { stack, ..Options::default() })[0].rule, Rule::StackOverflow);
    // A task's own stack is no overflow.
    assert_clean(&Rom::new("clr.w 0xFFF000; tst.w 0xFFF000; pea 0; lea 0xFF4000,sp; pea 0"));
}

#[test]
fn odd_and_unmapped_accesses() {
    let message = check(Rule::OddAccess, "lea 0xFF0101,a0; here: move.{w|b} d0,(a0)");
    assert!(message.contains("$FF0101"), "{message}");
    check(Rule::OddAccess, "lea idle{+1|},a0; here: jmp (a0)");
    for address in ["0xB00000", "0x800000", "0x500000", "0x3F0000", "0xA15000", "0xC00010", "0xC00020"] {
        check(Rule::UnmappedAccess, &format!("here: move.w {{{address}|0xC00008}},d0"));
    }
    check(Rule::UnmappedAccess, "here: move.w d0,{0xC00008|0xC00010}");
    let finding = check_with(Rule::RomWrite, "here: move.w d0,{0|0xFF0000}", Rom::new);
    assert_eq!(finding.severity, Severity::Warning);
}

#[test]
fn rom_behind_save_ram() {
    let make = |code: &str| Rom::new(code).with_save_ram().with(0x28_0000, &[1]);
    check_with(Rule::HiddenRom, "move.b #{1|0},0xA130F1; here: move.w 0x280000,d0", make);
    check_with(Rule::HiddenRom, "move.b #{1|0},0xA130F1; arm 0x200000, 8, VRAM; here: move.w (sp)+,(a6)", make);
}

#[test]
fn crashes_and_tas() {
    assert!(check(Rule::Crash, "here: {illegal|trap #0}").contains("the ILLEGAL instruction"));
    assert!(check(Rule::Crash, "here: {.word 0x49C0|nop}").contains("$49C0 is not a 68000 instruction"));
    check(Rule::Crash, "moveq #{0|1},d1; moveq #1,d0; here: divu d1,d0");
    check(Rule::Tas, "clr.b 0xFF0000; here: tas {0xFF0000|d0}");
}

#[test]
fn a_game_that_keeps_missing_the_vblank() {
    // `mask` chooses the frames that take 110%: those whose number has none of its bits.
    let findings = |mask: u16| {
        let rom = Rom::new(&format!(
            "move.w #DISPLAY_ON,(a6); moveq #0,d7; frame: await_vblank; addq.w #1,d7; move.w #12000,d0
             moveq #{mask},d1; and.w d7,d1; bne.s 1f; move.w #14000,d0; 1: dbra d0,1b; bra frame"
        ));
        verify(&rom.bytes, Options { frames: 100, ..Options::default() }).unwrap().findings
    };
    for (mask, words) in [(0, "16 of its last 16 frames"), (1, "16 of its last 31 frames")] {
        let [finding] = &findings(mask)[..] else { panic!("{:#?}", findings(mask)) };
        assert_eq!((finding.rule, finding.severity), (Rule::LateFrames, Severity::Warning));
        assert!(finding.message.contains(words), "{finding}");
    }
    assert!(findings(7).is_empty());
}

#[test]
fn a_read_in_write_mode() {
    check(Rule::VdpRead, "move.l #{VRAM|0},(a6); here: move.w (a5),d0");
    check(Rule::VdpRead, "move.l #CRAM,(a6); here: {clr.w (a5)|move.w #0,(a5)}");
}

#[test]
fn a_command_split_by_an_interrupt() {
    let start = "move.w #DISPLAY_ON,(a6); move.w #0x2000,sr; 1:";
    let words = "{move.w #0x4000,(a6); nop; nop; nop; nop; move.w #0,(a6)|move.l #VRAM,(a6)}";
    check(Rule::SplitCommand, &format!("{start} {words}; bra.s 1b; vblank: here: tst.w (a6); rte"));
    let data = "move.l #VRAM,(a6); stop #0x2000; here: move.w d0,(a5); bra.s 1b";
    check(Rule::SplitCommand, &format!("{start} {data}; vblank: {{move.l #CRAM,(a6)|tst.w (a6)}}; rte"));
}

#[test]
fn dma_triggers() {
    let right = "move.w #0x4000,(a6); move.w (sp)+,(a6)";
    let start = "set_dma 0x100, 8; move.w #0x80,-(sp); move.w #0x80,d0";
    for wrong in ["here: move.l #VRAM+0x80,(a6)", "move.w #0x4000,(a6); here: move.w d0,(a6)"] {
        check(Rule::DmaTrigger, &format!("{start}; {{{wrong}|{right}}}"));
    }
    // loop: ld a,(0x8000); jr loop
    let make = |code: &str| Rom::new(code).with(0x1_0000, &[0x3A, 0x00, 0x80, 0x18, 0xFB]);
    check_with(Rule::DmaTrigger, "start_z80; {|take_z80}; arm 0x200, 64, VRAM; here: move.w (sp)+,(a6)", make);
}

#[test]
fn dma_across_128_kib() {
    let make = |code: &str| Rom::new(code).with(0x2_0000, &[1]);
    check_with(Rule::DmaBoundary, "arm 0x1FFE0, {17|16}, VRAM; here: move.w (sp)+,(a6)", make);
    check_with(Rule::DmaBoundary, "arm 0, {0|1}, VRAM; here: move.w (sp)+,(a6)", make);
}

#[test]
fn dma_past_the_vertical_blank() {
    let make = |code: &str| Rom::new(&format!("move.w #DISPLAY_ON,(a6); 1: await_vblank; {code}")).with(0x1_0000, &[1]);
    let severity = |code: &str| check_with(Rule::DmaOverrun, code, make).severity;
    let trigger = "here: move.w (sp)+,(a6)";
    assert_eq!(severity(&format!("arm 0, {{3800|3700}}, VRAM; {trigger}")), Severity::Error);
    assert_eq!(
        severity(&format!("transfer 0, 3000, VRAM; arm 0, {{800|600}}, VRAM; {trigger}; bra 1b")),
        Severity::Error
    );
    let colors = |words: u32| make(&format!("transfer 0, {words}, VRAM; arm 0, 64, CRAM; {trigger}"));
    assert_clean(&colors(3600));
    let found: Vec<_> = findings(&colors(3730)).iter().map(|finding| (finding.rule, finding.severity)).collect();
    assert_eq!(found, [(Rule::CramDot, Severity::Warning), (Rule::DmaOverrun, Severity::Error)]);
    // It would fit if it started sooner.
    let late = format!("move.w #400,d0; 2: dbra d0,2b; arm 0, {{3300|2700}}, VRAM; {trigger}");
    assert_eq!(severity(&late), Severity::Warning);
    assert_eq!(severity(&format!("{late}; bra 1b")), Severity::Error);
    assert_eq!(severity(&format!("{{|move.w #0x8134,(a6)}}; arm 0, 9000, VRAM; {trigger}")), Severity::Error);
}

#[test]
fn the_video_chip_during_a_fill() {
    let fill = "set_dma 0x800000, 0x1000; move.l #VRAM+0x80,(a6); move.w #0,(a5)";
    check(Rule::DmaBusy, &format!("{fill}; {{|await_dma}}; here: move.w #0x8F02,(a6)"));
}

#[test]
fn the_z80s_memory() {
    check(Rule::Z80Bus, "{|take_z80}; here: move.b d0,0xA00000");
    check(Rule::Z80Bus, "take_z80; {move.w #0,0xA11200|}; here: move.b 0xA00000,d0");
    check(Rule::Z80Word, "take_z80; here: move.{w|b} d0,0xA00000");
}

#[test]
fn the_ym2612_while_busy() {
    let write = "move.b #0x30,0xA04000; move.b #1,0xA04001";
    check(Rule::YmBusy, &format!("take_z80; {write}; {{|1: tst.b 0xA04000; bmi.s 1b}}; here: move.b #0x34,0xA04000"));

    // ld hl,0x4000; ld de,0x4001; ld (hl),0x30; ld (de),a; [ld b,4; wait: djnz wait;] ld (hl),0x34; halt
    let driver = |wait: &[u8]| [&[0x21, 0, 0x40, 0x11, 1, 0x40, 0x36, 0x30, 0x12], wait, &[0x36, 0x34, 0x76]].concat();
    assert_clean(&Rom::new("start_z80").with(0x1_0000, &driver(&[0x06, 4, 0x10, 0xFE])));
    for (nops, severity) in [(0, Severity::Error), (3, Severity::Warning)] {
        let finding = findings(&Rom::new("start_z80").with(0x1_0000, &driver(&vec![0; nops]))).remove(0);
        assert_eq!(
            (finding.rule, finding.severity, finding.place),
            (Rule::YmBusy, severity, Place::Z80(9 + nops as u16))
        );
    }
}

#[test]
fn the_sprite_list() {
    let list = |link: &str| {
        format!(
            "move.l #SPRITES,(a6); move.l #1,(a5); move.l #0,(a5); move.l #2,(a5); move.l #0,(a5);
             here: move.l #{{{link}|0}},(a5); move.w #DISPLAY_ON,(a6)"
        )
    };
    assert!(check(Rule::SpriteList, &list("1")).contains("sprite 2 links back to 1"));
    assert!(check(Rule::SpriteList, &list("80")).contains("sprite 2 links to 80"));
    assert!(check(Rule::SpriteList, &list("3").replace("here:", "")).contains("entry 3, which was never written"));
}

#[test]
fn a_finding_has_its_frame_and_its_callers_and_follows_the_input() {
    let rom = Rom::new(
        "move.b #0x40,0xA10009; move.b #0x40,0xA10003; 1: btst #4,0xA10003; bne.s 1b
         outer: bsr.s 2f; bra idle; 2: nop; inner: bsr.s 3f; rts; 3: tst.b 0xB00000; rts",
    );
    assert_clean(&rom);
    let input = Input::parse("3 a+c | b\n7 b").unwrap();
    let finding = findings_with(&rom, Options { input, ..Options::default() }).remove(0);
    assert_eq!((finding.frame, finding.callers), (7, vec![rom.address_of("inner"), rom.address_of("outer")]));
}

#[test]
fn a_report_says_if_it_has_no_room_for_more() {
    for (places, is_full) in [(99, false), (100, true)] {
        let rom = Rom::new(&"move.w d0,0;".repeat(places));
        assert_eq!(verify(&rom.bytes, Options { frames: 2, ..Options::default() }).unwrap().is_full, is_full);
    }
}

#[test]
fn noise_for_a_rom_ends_in_findings_and_never_in_a_panic() {
    let mut caught = 0;
    for seed in 0..60 {
        let mut code = vec![0; 0x4000];
        fastrand::Rng::with_seed(seed).fill(&mut code);
        let rom = Rom::new("start_z80; move.w #DISPLAY_ON,(a6); jmp 0x10040").with(0x1_0000, &code);
        caught += u32::from(!findings(&rom).is_empty());
        rom.machine().picture();
    }
    // Some noise traps, or loops, before it does any harm.
    assert!(caught > 50, "{caught}");
}
