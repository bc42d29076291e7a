//! Each open branch and address gets the shortest encoding that reaches, and still does what it said.

use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use mega_link::Linked;

use crate::cartridge;

struct Bus(Vec<u8>);

impl AddressBus for Bus {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.0[address as usize]
    }
    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes([self.read_byte(address), self.read_byte(address + 1)])
    }
    fn read_long(&mut self, address: u32) -> u32 {
        u32::from(self.read_word(address)) << 16 | u32::from(self.read_word(address + 2))
    }
    fn write_byte(&mut self, address: u32, value: u8) {
        self.0[address as usize] = value;
    }
    fn write_word(&mut self, address: u32, value: u16) {
        self.0[address as usize..][..2].copy_from_slice(&value.to_be_bytes());
    }
    fn write_long(&mut self, address: u32, value: u32) {
        self.0[address as usize..][..4].copy_from_slice(&value.to_be_bytes());
    }
}

/// Runs the program up to its `trap`.
fn run(linked: &Linked) -> CpuCore {
    let mut bus = Bus(vec![0; 1 << 24]);
    bus.0[..linked.image().len()].copy_from_slice(linked.image());
    let mut cpu = CpuCore::new();
    cpu.set_cpu_type(CpuType::M68000);
    cpu.reset(&mut bus);
    for _ in 0..100_000 {
        match cpu.step(&mut bus) {
            StepResult::Ok { .. } => {}
            StepResult::TrapInstruction { .. } => return cpu,
            other => panic!("{other:?} at {:#x}", cpu.pc),
        }
    }
    panic!("the program does not end");
}

/// The bytes between the labels `from` and `to`, in hexadecimal words.
fn encoding(text: &str) -> String {
    let linked = cartridge(text).unwrap();
    let [from, to] = ["from", "to"].map(|name| linked.address_of(name).unwrap() as usize);
    let words: Vec<_> =
        linked.image()[from..to].chunks(2).map(|word| format!("{:02x}{:02x}", word[0], word[1])).collect();
    words.join(" ")
}

#[test]
fn branches_grow_exactly_at_the_limits_of_their_reach() {
    let forward = |branch: &str, gap: u32| encoding(&format!("from: {branch} 1f\nto: .space {gap}\n1: rts"));
    let back = |branch: &str, gap: u32| encoding(&format!("1: .space {gap}\nfrom: {branch} 1b\nto: rts"));
    assert_eq!(forward("beq", 0), "");
    assert_eq!(forward("bsr", 0), "6100 0002");
    assert_eq!(forward("dbra d0,", 0), "51c8 0002");
    assert_eq!(forward("beq", 126), "677e");
    assert_eq!(forward("beq", 128), "6700 0082");
    assert_eq!(forward("beq", 32764), "6700 7ffe");
    assert_eq!(forward("beq", 32766), "6606 4ef9 0000 8206");
    assert_eq!(forward("bra", 32766), "4ef9 0000 8204");
    assert_eq!(forward("bsr", 32766), "4eb9 0000 8204");
    assert_eq!(back("beq", 126), "6780");
    assert_eq!(back("beq", 128), "6700 ff7e");
    assert_eq!(back("beq", 32766), "6700 8000");
    assert_eq!(back("beq", 32768), "6604 4ef8 0200");
    assert_eq!(back("bsr", 32768), "4eb8 0200");
    assert_eq!(back("dbra d0,", 32768), "51c8 0004 6004 4ef8 0200");
    // Once the second is gone, the first goes to the next instruction as well.
    assert_eq!(encoding("from: beq 1f\nbra 1f\nto: 1: rts"), "6700 0002");
}

#[test]
fn addresses_are_short_then_relative_then_long() {
    let far = |line: &str, gap: u32| encoding(&format!(".space 0x10000\nfrom: {line}\nto: .space {gap}\nx: rts"));
    assert_eq!(encoding("from: tst.w x\nto: x: rts"), "4a78 0204");
    assert_eq!(far("lea x,a0", 32764), "41fa 7ffe");
    assert_eq!(far("lea x,a0", 32766), "41f9 0001 8204");
    assert_eq!(far("movem.l x,d0", 32764), "4cfa 0001 7ffe");
    assert_eq!(far("btst #1,x", 32764), "083a 0001 7ffe");
    assert_eq!(far("tst.w x", 0), "4a79 0001 0206");
    assert_eq!(far("move.w x,x", 0), "33fa 0006 0001 0208");
}

#[test]
fn small_statics_keep_short_addresses_beside_a_large_one() {
    let text = "from: move.w small,set\nlea large,a0\nto: rts\n\
                .section .bss.small\nsmall: .space 2\n.section .bss.large\nlarge: .space 50000\n\
                .section .data.set\nset: .word 1";
    assert_eq!(encoding(text), "31f8 fff4 fff8 41f9 ffff 3ca4");
}

/// Blocks lie at distances around every limit, and are visited in a shuffled order by every kind of branch.
#[test]
fn relaxed_programs_run_as_written() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut order: Vec<usize> = (0..60).collect();
        // Mostly neighbours, so that short branches occur too.
        order.chunks_mut([2, 5, 60][seed as usize % 3]).for_each(|chunk| random.shuffle(chunk));
        let mut text = format!("moveq #0,d0\nmoveq #0,d3\nbra block{}\n", order[0]);
        for block in 0..order.len() {
            let position = order.iter().position(|&visited| visited == block).unwrap();
            let next = order.get(position + 1).map_or("end".into(), |next| format!("block{next}"));
            let wrong = format!("trap{}", random.usize(..order.len()));
            let jump = match random.u32(..6) {
                0 => format!("bra {next}"),
                1 => format!("bne {wrong}\nbeq {next}"),
                2 => format!("bsr {next}"),
                3 => format!("jmp {next}"),
                4 => format!("dbeq d1,{wrong}\ndbra d1,{next}\nbra {wrong}"),
                _ => format!("dbra d4,{wrong}\nbra {next}"),
            };
            let gap = [0, 2, 60, 80, 100, 124, 16300, 32700][random.usize(..8)] + 2 * random.usize(..12);
            // The flags must arrive as they left: d3 collects any that differ.
            text += &format!(
                "block{block}: move.w sr,d2\nandi.w #0x1F,d2\nor.w d2,d3\nrol.l #5,d0\nadd.w value{block},d0\n\
                 moveq #1,d1\nmoveq #0,d4\nmove.w #4,ccr\n{jump}\ntrap{block}: illegal\n\
                 value{block}: .word {block}\n.fill {}, 2, 0x4AFC\n",
                gap / 2
            );
            text += &[format!(".section .text.{block}\n"), ".balign 8\n".into(), String::new()][random.usize(..3)];
        }
        let cpu = run(&cartridge(&(text + "end: trap #0")).unwrap());
        let step = |sum: u32, &block: &usize| {
            let sum = sum.rotate_left(5);
            sum & 0xFFFF_0000 | u32::from((sum as u16).wrapping_add(block as u16))
        };
        assert_eq!((cpu.d(0), cpu.d(3)), (order.iter().fold(0, step), 4), "seed {seed}");
    }
}

/// Each branch only just clears the next, so the last one's growth ripples back through all of them.
#[test]
fn a_long_ripple_ends_and_leaves_other_sections_tight() {
    let links = 5000;
    let mut text = "moveq #0,d0\nbsr other\n".to_owned();
    for link in 0..links {
        text += &format!("branch{link}: bra land{link}\n");
        if link > 0 {
            text += &format!("land{}: addq.w #1,d0\nbra.s branch{link}\n", link - 1);
        }
        text += if link > 0 { ".space 120\n" } else { ".space 124\n" };
    }
    text += &format!(".space 200\nland{}: trap #0\n", links - 1);
    text += ".section .text.other\nother: from: bra 1f\nto: .space 126\n1: rts";
    assert_eq!(run(&cartridge(&text).unwrap()).d(0), links - 1);
    assert_eq!(encoding(&text), "607e");
}
