//! Each rule of these passes, run before and after on an emulated 68000 for every pair of bytes and every word.

mod machine;
mod order;
mod pointers;

use mega_isa::{Cond, Item, Opcode, Operand, Reg, Size, Symbols};

use self::machine::{Observed, assert_same};
use super::*;
use crate::machine::{Block, Exit, Inst, Kind, immediate, realise};
use crate::registers::RegSet;

const SIZES: [(Size, &str); 2] = [(Size::Byte, "b"), (Size::Word, "w")];
const ORDERS: [Cond; 5] = [Cond::Eq, Cond::Lt, Cond::Gt, Cond::Cs, Cond::Hi];
const D0: Reg = Reg::d(0);
const D1: Reg = Reg::d(1);
const D2: Reg = Reg::d(2);
const A0: Reg = Reg::a(0);
const A1: Reg = Reg::a(1);

/// A `!` before an instruction makes it keep the upper bits of its register.
fn block(text: &str, exit: Exit) -> Block {
    let inst = |text: &str| {
        let items = mega_asm::assemble_inline(text.trim_start_matches([' ', '!']), &mut Symbols::default()).unwrap();
        let [Item::Instruction(real)] = items[..] else { panic!("{text}") };
        let is_tested = matches!(real.opcode, Opcode::Cmp | Opcode::Tst | Opcode::Btst);
        Inst { is_tested, ..Inst::plain(real).with(if text.contains('!') { Kind::Merge } else { Kind::Plain }) }
    };
    let insts = text.split(';').filter(|text| !text.is_empty()).map(inst).collect();
    Block { insts, exit, frequency: 1.0, bias: 0.5, ..Block::default() }
}

fn end(text: &str) -> Block {
    block(text, Exit::Return(RegSet::EMPTY))
}

/// Leaves in `d2` which way a test went.
fn choice(text: &str, cond: Cond) -> Vec<Block> {
    vec![block(text, Exit::Branch(cond, [1, 2])), end("moveq #1,d2"), end("moveq #2,d2")]
}

/// Tells whether `pass` changed the code, after checking that it does the same.
fn preserves(pass: fn(&mut Code), mut blocks: Vec<Block>, observed: Observed) -> bool {
    for block in blocks.iter_mut().filter(|block| matches!(block.exit, Exit::Return(_))) {
        block.exit = Exit::Return(observed.iter().map(|place| place.0).collect());
    }
    let before = Code { blocks, scratch: RegSet::DATA | RegSet::ADDRESS, ..Code::default() };
    let mut after = before.clone();
    pass(&mut after);
    let has_changed = before.listing(&Symbols::default()) != after.listing(&Symbols::default());
    if has_changed {
        assert_same(&before, &after, observed);
    }
    has_changed
}

#[track_caller]
fn improves(pass: fn(&mut Code), blocks: Vec<Block>, observed: Observed) {
    assert!(preserves(pass, blocks, observed), "the rule did not apply");
}

fn propagate(code: &mut Code) {
    copies::run(code, Constants::InRegisters);
}

#[test]
fn flags_serve_in_place_of_a_test() {
    let binary = ["move", "and", "or", "eor", "add", "sub", "lsl", "lsr", "asr", "rol", "ror"];
    for (size, suffix) in SIZES {
        let setters = (binary.map(|name| format!("{name}.{suffix} d1,d0")).into_iter())
            .chain(["not", "neg", "clr"].map(|name| format!("{name}.{suffix} d0")))
            .chain([format!("addq.{suffix} #3,d0"), format!("subq.{suffix} #1,d0"), format!("move.{suffix} d0,d3")]);
        for setter in setters {
            let text = format!("{setter}; tst.{suffix} d0");
            let applies = |&cond: &Cond| preserves(flags::run, choice(&text, cond), &[(D0, size), (D2, Size::Long)]);
            assert!([Cond::Eq, Cond::Lt, Cond::Gt].into_iter().filter(applies).count() >= 2, "{text}");
        }
    }
    for setter in ["ext.w d0", "ext.l d0", "swap d0", "mulu d1,d0", "muls d1,d0", "moveq #-128,d0"] {
        let applies = |suffix: &&str| {
            preserves(flags::run, choice(&format!("{setter}; tst.{suffix} d0"), Cond::Gt), &[(D2, Size::Long)])
        };
        assert_eq!(["b", "w", "l"].into_iter().filter(applies).count(), 1, "{setter}");
    }
}

#[test]
fn flags_give_carries_and_serve_twice() {
    for (size, s) in SIZES {
        let observed = [(D0, size), (D1, size), (D2, Size::Byte)];
        for cond in [Cond::Cs, Cond::Vs] {
            improves(flags::run, choice(&format!("add.{s} d1,d0; cmp.{s} d1,d0"), cond), &observed);
            improves(flags::run, choice(&format!("addq.{s} #5,d0; cmp.{s} #5,d0"), cond), &observed);
        }
        for (shift, test, cond) in [
            ("lsr.S #1", "btst #0,d0", Cond::Ne),
            ("asr.S #3", "btst #2,d0", Cond::Eq),
            ("add.S d1", "tst.S d0", Cond::Lt),
            ("lsl.S #1", "tst.S d0", Cond::Ge),
        ] {
            improves(flags::run, choice(&format!("move.S d0,d1; {shift},d1; {test}").replace('S', s), cond), &observed);
        }
        improves(flags::run, choice(&format!("and.{s} d3,d0; addq.{s} #1,d1; tst.{s} d0"), Cond::Eq), &observed);
        for (operands, cond) in [("d1,d0", Cond::Lt), ("d0,d1", Cond::Hi)] {
            improves(
                flags::run,
                choice(&format!("move.{s} d0,d3; sub.{s} d1,d3; cmp.{s} {operands}"), cond),
                &observed,
            );
        }
        for (source, applies) in [("d3", true), ("(a0)", false)] {
            let text = format!("add.{s} {source},d0; move.{s} d1,(a0); tst.{s} d0");
            assert_eq!(preserves(flags::run, choice(&text, Cond::Eq), &observed), applies);
        }
        improves(flags::run, vec![end(&format!("sub.{s} d1,d0; tst.{s} d0; slt d2"))], &observed);
        for (again, cond) in ["d1,d0", "d0,d1"].into_iter().flat_map(|again| ORDERS.map(|cond| (again, cond))) {
            let first = block(&format!("cmp.{s} d1,d0"), Exit::Branch(Cond::Vs, [2, 1]));
            let second = block(&format!("cmp.{s} {again}"), Exit::Branch(cond, [2, 3]));
            improves(flags::run, vec![first, second, end("moveq #1,d2"), end("moveq #2,d2")], &observed);
        }
    }
}

#[test]
fn one_subtraction_tells_three_ways_apart() {
    for (size, s) in SIZES {
        for (setter, first, second) in [
            ("sub.S d1,d0", Cond::Lt, Cond::Le),
            ("add.S d1,d0", Cond::Lt, Cond::Gt),
            ("sub.S d1,d0", Cond::Eq, Cond::Gt),
            ("move.S d0,d1; add.S d1,d1", Cond::Lt, Cond::Le),
        ] {
            let first = block(&format!("{setter}; tst.S d0").replace('S', s), Exit::Branch(first, [2, 1]));
            let second = block(&format!("tst.{s} d0"), Exit::Branch(second, [3, 4]));
            let blocks = vec![first, second, end("moveq #1,d2"), end("moveq #2,d2"), end("moveq #3,d2")];
            improves(flags::run, blocks, &[(D0, size), (D2, size)]);
        }
    }
}

#[test]
fn pairs_of_instructions_combine() {
    for (text, result) in [
        ("!clr.w d0; !move.w d1,d0", (D0, Size::Long)),
        ("move.w d1,a0; move.w a0,a0", (A0, Size::Long)),
        ("ext.l d0; move.l d0,a0", (A0, Size::Long)),
        ("ext.l d0; add.l d0,a0", (A0, Size::Long)),
        ("ext.l d0; sub.l d0,a0", (A0, Size::Long)),
        ("move.l a1,a0; addq.l #6,a0", (A0, Size::Long)),
        ("lea -9(a1),a0; lea 300(a0),a0", (A0, Size::Long)),
        ("lea 2(a1),a2; move.l a2,a0", (A0, Size::Long)),
        ("moveq #-5,d1; move.w d1,d2", (D2, Size::Word)),
        ("move.b 1(a0),d1; move.b d1,d2", (D2, Size::Byte)),
        ("move.w d0,d1; move.w d1,a0", (A0, Size::Word)),
    ] {
        improves(peephole::run, vec![end(text)], &[result]);
    }
}

#[test]
fn needless_moves_go() {
    for (size, s) in SIZES {
        let observed = [(D0, size), (D1, size), (D2, size)];
        for text in
            ["move.w d0,d1; move.S d1,d0", "move.S d0,2(sp); move.S 2(sp),d2", "move.S #9,d2; not.S d0; move.S #9,d2"]
        {
            improves(propagate, vec![end(&text.replace('S', s))], &observed);
        }
        for (test, known) in [("tst.S d0", "moveq #0,d0"), ("cmp.S #7,d0", "moveq #7,d0")] {
            let mut blocks = choice(&test.replace('S', s), Cond::Eq);
            blocks[1] = end(&format!("{known}; moveq #1,d2"));
            blocks[1].insts[0].real.size = size;
            improves(propagate, blocks, &observed);
        }
    }
}

#[test]
fn moves_take_their_sources_from_further_back() {
    for text in [
        "move.w #0,a1; move.l a1,d2",
        "move.l d0,a1; move.w a1,d2",
        "move.w d0,d1; move.w d0,d2",
        "move.w #-300,d1; move.w d0,d2; and.w #-300,d2; add.w d1,d2",
        "move.w #-300,d1; move.w #-300,a1; move.l a1,d2; swap d2; add.w d1,d2",
    ] {
        improves(propagate, vec![end(text)], &[(D2, Size::Word)]);
    }
    for text in ["move.b #5,d1; move.w d0,d2; eor.w #5,d2; add.b d1,d2", "move.w d0,d1; not.w d0; move.w d1,d2"] {
        assert!(!preserves(propagate, vec![end(text)], &[(D2, Size::Word)]), "{text}");
    }
}

#[test]
fn registers_are_exchanged() {
    for (text, other) in
        [("move.l d0,d2; move.l a0,d0; move.l d2,a0", A0), ("move.l d1,a1; move.l d0,d1; move.l a1,d0", D1)]
    {
        improves(peephole::exchange, vec![end(text)], &[D0, other].map(|reg| (reg, Size::Long)));
        assert!(!preserves(peephole::exchange, vec![end(text)], &[D0, D2, A1].map(|reg| (reg, Size::Long))));
    }
}

#[test]
fn a_copy_is_subtracted_from_before_the_test() {
    for (other, applies) in [("moveq #0,d2", true), ("not.w d2", false)] {
        let test = block("cmp.w d1,d0", Exit::Branch(Cond::Cc, [1, 2]));
        let blocks = vec![test, end("move.w d0,d2; sub.w d1,d2"), end(other)];
        assert_eq!(preserves(compare::run, blocks, &[(D0, Size::Word), (D2, Size::Word)]), applies);
    }
}

#[test]
fn branches_are_saved() {
    let observed = [(D0, Size::Word), (D2, Size::Word)];
    for cond in [Cond::Ne, Cond::Eq] {
        improves(branch::form_dbra, choice("subq.w #1,d0; cmp.w #-1,d0", cond), &observed);
        improves(branch::form_dbra, choice("move.w d0,(sp); subq.w #1,(sp); cmp.w #-1,(sp)", cond), &observed);
        for upper in ["", "and.l #0x10001,d0;", "swap d0; clr.w d0;"] {
            let blocks = choice(&format!("{upper} subq.l #1,d0; cmp.l #-1,d0"), cond);
            improves(branch::form_dbra, blocks, &[(D0, Size::Long), (D2, Size::Word)]);
        }
    }
    let arms = |first: &str, second: &str| {
        let test = block("cmp.b d1,d0", Exit::Branch(Cond::Lt, [1, 2]));
        vec![test, block(first, Exit::Jump(3)), block(second, Exit::Jump(3)), end("not.w d2")]
    };
    improves(branch::speculate, arms("moveq #3,d2", "move.w d1,d2"), &observed);
    improves(
        |code| tails::run(code, f32::INFINITY),
        arms("move.w #300,d2; move.w d1,d0; eor.w d0,d2", "moveq #1,d0; move.w #300,d2; eor.w d0,d2"),
        &observed,
    );
}

#[test]
fn comparisons_join_loads_subtractions_and_counts() {
    for (size, s) in SIZES {
        for (operands, cond) in [("d1,d0", Cond::Lt), ("d1,d0", Cond::Hi), ("d0,d1", Cond::Gt), ("#9,d0", Cond::Cs)] {
            let text = format!("move.{s} d0,(a0); move.{s} (a0),d0; addq.l #2,a0; cmp.{s} {operands}");
            improves(compare::run, choice(&text, cond), &[(D2, size), (A0, Size::Long)]);
        }
        for (test, step, cond) in
            [("d1", "sub.S d1", Cond::Cc), ("#3", "subq.S #3", Cond::Gt), ("#70", "add.S #-70", Cond::Hi)]
        {
            let mut blocks = choice(&format!("cmp.{s} {test},d0"), cond);
            (blocks[1], blocks[2]) = (end(&format!("moveq #1,d2; {},d0", step.replace('S', s))), end("moveq #0,d0"));
            improves(compare::run, blocks, &[(D0, size), (D2, size)]);
        }
        let search =
            Block { bias: 0.1, ..block(&format!("addq.{s} #7,d0; cmp.{s} d1,d0"), Exit::Branch(Cond::Hi, [4, 2])) };
        let count = Block { bias: 0.9, ..block("", Exit::Count(D2, [1, 3])) };
        let blocks = vec![block("moveq #1,d2", Exit::Jump(1)), search, count, end("not.l d0"), end("")];
        improves(search::form_dbcc, blocks, &[(D0, size), (D2, Size::Word)]);
    }
}

#[test]
fn a_rare_arm_undoes_an_early_subtraction() {
    for (size, s) in SIZES {
        for (test, step, cond) in [("tst.S d0", "subq.S #1", Cond::Ne), ("cmp.S d1,d0", "sub.S d1", Cond::Cc)] {
            let test = Block { bias: 0.99, ..block(&test.replace('S', s), Exit::Branch(cond, [1, 2])) };
            let usual = format!("{},d0; moveq #0,d2; !move.{s} d0,d2", step.replace('S', s));
            improves(compare::run, vec![test.clone(), end(&usual), end("move.l d0,d2")], &[(D2, Size::Long)]);
            let joined = block(&format!("{},d0", step.replace('S', s)), Exit::Jump(2));
            improves(compare::run, vec![test, joined, end("")], &[(D0, size)]);
        }
    }
}

#[test]
fn an_address_is_tested_by_moving_it() {
    for cond in ORDERS {
        improves(
            compare::test_by_moving,
            choice("move.l d0,a0; cmp.w #0,a0", cond),
            &[D0, D2].map(|reg| (reg, Size::Long)),
        );
    }
}

#[test]
fn only_what_holds_on_every_way_in_is_known() {
    let arms = |second: &str| {
        let test = block("lea 500,a1; moveq #1,d2; cmp.b d1,d0", Exit::Branch(Cond::Lt, [1, 2]));
        vec![test, block("not.w d0", Exit::Jump(3)), block(second, Exit::Jump(3)), end("lea 500,a1; moveq #1,d2")]
    };
    let observed = [(A1, Size::Long), (D2, Size::Long)];
    improves(propagate, arms("addq.w #1,d2"), &observed);
    improves(propagate, arms("addq.l #2,a1"), &observed);
    assert!(!preserves(propagate, arms("addq.w #1,d2; addq.l #2,a1"), &observed));
}

#[test]
fn memory_is_updated_and_tested_in_place() {
    for (size, s) in SIZES {
        for (change, cond) in [
            ("subq.S #1", Cond::Eq),
            ("add.S d1", Cond::Lt),
            ("sub.S #100", Cond::Ge),
            ("sub.S d1", Cond::Le),
            ("add.S #100", Cond::Gt),
        ] {
            let text =
                format!("move.S d0,2(a0); move.S 2(a0),d0; {change},d0; move.S d0,2(a0); addq.l #6,a0; tst.S d0");
            let mut blocks = choice(&text.replace('S', s), cond);
            (blocks[0].bias, blocks[1]) = (0.2, end(&format!("move.{s} d0,d2")));
            improves(update::run, blocks, &[(D2, size), (A0, Size::Long)]);
        }
    }
}

#[test]
fn a_register_that_only_dbra_changes_counts_as_overwritten() {
    let blocks = vec![block("", Exit::Jump(1)), block("", Exit::Count(D0, [1, 2])), end("")];
    let code = Code { blocks, scratch: RegSet::SCRATCH, ..Code::default() };
    assert_eq!(code.written(), RegSet::of(D0));
}

#[test]
fn constants_take_fewer_words() {
    let shorten = |code: &mut Code| peephole::shorten_constants(&mut code.blocks[0]);
    improves(
        shorten,
        vec![end("move.l #640,d0; move.l #0x5000000,d1; move.l #-513,d2; move.w #0,a0")],
        &[D0, D1, D2, A0].map(|reg| (reg, Size::Long)),
    );
}

#[test]
fn doublings_become_one_shift() {
    let applies =
        |text: &str| preserves(|code| doubling::run(&mut code.blocks[0]), vec![end(text)], &[(D0, Size::Long)]);
    for s in ["b", "w", "l"] {
        assert!(applies(&"add.S d0,d0; add.S d0,d0".replace('S', s)));
        assert!(applies(&"lsl.S #6,d0; add.S d0,d0; add.S d0,d0; add.S d0,d0".replace('S', s)));
    }
    assert!(
        !["add.w d0,d0; add.l d0,d0", "add.w d1,d1; add.w d0,d0", "lsl.w #8,d0; add.w d0,d0"].into_iter().any(applies)
    );
}

#[test]
fn a_register_is_cleared_once() {
    for (_, s) in SIZES {
        let turn = format!("moveq #0,d2; !move.{s} d0,d2; neg.{s} d2; add.l d2,d1; not.l d0");
        let turn = Block { frequency: 3.0, ..block(&turn, Exit::Count(Reg::d(3), [1, 2])) };
        improves(clearing::run, vec![block("moveq #2,d3", Exit::Jump(1)), turn, end("")], &[(D1, Size::Long)]);
    }
}

/// Each form that `realise` chooses against the plain instruction on a data register.
#[test]
fn cheaper_forms_do_the_same() {
    let numbers = [0, 8, -8, 127, -129].map(immediate).into_iter().chain([Operand::Reg(D1)]);
    let binary =
        numbers.flat_map(|src| [Opcode::Move, Opcode::Add, Opcode::Sub, Opcode::Cmp].map(|opcode| (opcode, Some(src))));
    let mut changed = 0;
    for (opcode, src) in binary.chain([(Opcode::Tst, None), (Opcode::Ext, None)]) {
        for (size, reg) in [Size::Byte, Size::Word, Size::Long].into_iter().flat_map(|size| [(size, D0), (size, A0)]) {
            let on = |reg| Inst::plain(mega_isa::Instruction { opcode, size, src, dst: Some(Operand::Reg(reg)) });
            let Some(real) = realise(&on(reg)).filter(|&real| real != on(reg).real && on(D0).real.check().is_ok())
            else {
                continue;
            };
            let code = |inst: Inst, reg| {
                let is_test = matches!(opcode, Opcode::Cmp | Opcode::Tst);
                let sets = end(if is_test { "slt d2; sgt d3; shi d4; seq d5" } else { "" }).insts;
                let insts =
                    [&[Inst::copy(Size::Long, D0, reg), inst], &sets[..], &[Inst::copy(Size::Long, reg, D0)]].concat();
                Code {
                    blocks: vec![Block { insts, ..end("") }],
                    scratch: RegSet::DATA | RegSet::ADDRESS,
                    ..Code::default()
                }
            };
            let observed = [
                (D0, size),
                (D2, Size::Byte),
                (Reg::d(3), Size::Byte),
                (Reg::d(4), Size::Byte),
                (Reg::d(5), Size::Byte),
            ];
            assert_same(&code(on(D0), D0), &code(Inst::plain(real), reg), &observed);
            changed += 1;
        }
    }
    assert!(changed > 50, "{changed}");
}

#[test]
#[should_panic(expected = "differ")]
fn a_rule_that_is_wrong_for_one_input_is_caught() {
    // Only -128 overflows when it is negated.
    improves(|code| _ = code.blocks[0].insts.pop(), choice("neg.b d0; tst.b d0", Cond::Lt), &[(D2, Size::Long)]);
}

#[test]
fn a_byte_changes_halves_by_way_of_the_stack() {
    for shift in ["lsl", "lsr", "asr"] {
        improves(byte_shift::run, vec![end(&format!("move.w d0,d1; {shift}.w #8,d1"))], &[(D1, Size::Long)]);
    }
    for (text, observed) in [("lsr.w #8,d0", (D0, Size::Byte)), ("rol.w #8,d0; move.b d0,(a0)+", (A0, Size::Long))] {
        let mut block = end(text);
        block.insts[0].kind = Kind::LowByte;
        improves(byte_shift::run, vec![block], &[observed]);
    }
}

#[test]
fn a_value_is_compared_where_it_is() {
    for (test, cond) in ["d2,d0", "d0,d2"].into_iter().flat_map(|test| ORDERS.map(|cond| (test, cond))) {
        let mut blocks = choice(&format!("move.w a1,d2; cmp.w {test}"), cond);
        blocks[0].insts.insert(0, Inst::copy(Size::Long, D1, A1));
        improves(compare::run, blocks, &[(D2, Size::Byte)]);
    }
}

#[test]
fn an_update_in_the_frame_needs_no_test() {
    improves(flags::run, choice("and.w d0,2(sp); tst.w 2(sp)", Cond::Gt), &[(D2, Size::Byte)]);
    assert!(!preserves(flags::run, choice("and.w d0,4(sp); tst.w 2(sp)", Cond::Eq), &[(D2, Size::Byte)]));
}
