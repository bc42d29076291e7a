use super::Stack;

/// `main`, with a handler for level 6, and with 2,000 bytes of stack.
fn measure(main: &str) -> Stack {
    let text = format!(
        ".section .vectors\n.long 0, Reset\n.rept 28\n.long __m68k_stack_overflow\n.endr\n.long tick\n\
         .rept 33\n.long __m68k_stack_overflow\n.endr\n\
         .section .text.crash\n__m68k_stack_overflow: lea -9000(sp),sp\nrts\n\
         .section .text.tick\ntick: move.b d0,-(sp)\nmove.b (sp)+,d0\nrte\n\
         .section .text.small\nsmall: movem.w d0-d2,-(sp)\nmovem.w (sp)+,d0-d2\nrts\n\
         .section .text.large\nlarge: link a6,#-2000\nunlk a6\nrts\n\
         .section .text.main\nReset: lea __stack_top,sp\n{main}\n1: bra 1b\n\
         .section .bss\n.space 63020\n"
    );
    let mut program = mega_isa::Program::default();
    mega_asm::assemble_module(&text, &mut program).unwrap();
    program.sections.iter_mut().for_each(|section| section.keep = section.name == ".bss");
    Stack::of(&program, &mega_link::link(&program, mega_link::SCRIPT).unwrap())
}

/// What the interrupt takes.
const TICK: u32 = 6 + 2;

#[test]
fn assembly_is_followed_along_its_branches() {
    for (main, bytes) in [
        ("nop", 0),
        ("pea (a0)\nbsr small\naddq.l #4,sp\nbsr small", 4 + 4 + 6),
        ("beq 2f\nsub.w #100,sp\nlea 100(sp),sp\n2: subq.l #8,sp\njmp small", 100),
        ("jmp 2f(pc,d0.w)\n2: bra 3f\nmove.l d0,-(sp)\nbsr small\naddq.l #4,sp\n3: nop", 4 + 4 + 6),
        ("lea small,a0\njsr (a0)", 4 + 6),
        ("blt __m68k_stack_overflow", 0),
    ] {
        let stack = measure(main);
        assert_eq!((stack.worst(), stack.warning()), (bytes + TICK, None), "{main}\n{stack}");
        assert!(!stack.to_string().contains("no bound"), "{main}\n{stack}");
    }
}

#[test]
fn what_cannot_fit_is_named() {
    let warning = measure("bsr large").warning().unwrap();
    assert!(warning.contains("2016 bytes, of which `large` takes 2004, and the statics leave 2000"), "{warning}");
    assert!(measure("lea large,a0\njsr (a0)").warning().unwrap().contains("pointers, as to `large`"));
}

#[test]
fn scenes_that_each_call_through_a_pointer_are_no_cause_for_a_warning() {
    let scene = |name| format!("{name}: link a6,#-1200\njsr (a1)\nunlk a6\nrts\n");
    let stack = measure(&format!("lea one,a0\nlea two,a0\njsr (a0)\nbra 1f\n{}{}", scene("one"), scene("two")));
    assert!(stack.worst() > 2400, "{stack}");
    assert_eq!(stack.warning(), None);
}

#[test]
fn what_has_no_bound_is_said() {
    for (main, words) in [
        ("nop\nagain: bsr again", "is recursive"),
        ("sub.l d0,sp", "only a run can tell"),
        ("2: move.l d0,-(sp)\ndbra d1,2b", "only a run can tell"),
        ("jsr 0xFF8000", "the code at $FF8000"),
    ] {
        assert!(measure(main).to_string().contains(words), "{main}\n{}", measure(main));
    }
}
