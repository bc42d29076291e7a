//! Times the linker on programs of growing size, to show that its time grows in proportion.

use std::time::Instant;

use mega_isa::Program;

/// Functions of about 240 bytes, each with loops, calls near and far, and statics.
fn program(functions: usize) -> Program {
    let mut random = fastrand::Rng::with_seed(1);
    let mut program = Program::default();
    let start =
        ".section .vectors\n.long __stack_top, Reset\n.space 248\n.text\nReset: bra f0\n.bss\nstate: .space 40000";
    mega_asm::assemble_module(start, &mut program).unwrap();
    for function in 0..functions {
        let mut text = format!(".section .text.f{function}\nf{function}:\n");
        for _ in 0..10 {
            let (offset, callee) = (2 * random.usize(..20_000), random.usize(..functions));
            text += &format!("1: move.w state+{offset},d0\nadd.w d0,d1\nbeq 2f\nlsl.w #2,d1\nbsr f{callee}\n");
            text += "move.w d1,(a0)+\ndbra d2,1b\n";
        }
        text += &format!("2: bra f{}", (function + 1) % functions);
        mega_asm::assemble_module(&text, &mut program).unwrap();
    }
    program
}

fn main() {
    for functions in [160, 1600, 16_000] {
        let program = program(functions);
        let runs = (0..5).map(|_| {
            let start = Instant::now();
            let linked = mega_link::link(&program, mega_link::SCRIPT).unwrap();
            (start.elapsed(), linked.image().len())
        });
        let (time, bytes) = runs.min().unwrap();
        println!("{bytes:>8} bytes of code: {time:.1?}");
    }
}
