//! The rules for address registers and for runs of accesses.

use super::*;

fn step(code: &mut Code) {
    increment::run(code, Prices::new(code, Goal::Speed));
}

/// A loop of three turns over `a0`, which copies `a1`. The arm runs when the test finds its first operand the greater.
fn guarded_loop(test: &str, arm: &str, latch: &str) -> Vec<Block> {
    let busy = |frequency, bias, block| Block { frequency, bias, ..block };
    vec![
        block("moveq #2,d2; move.l a1,a0", Exit::Jump(1)),
        busy(8.0, 0.5, block(test, Exit::Branch(Cond::Lt, [2, 3]))),
        busy(4.0, 0.5, block(arm, Exit::Jump(3))),
        busy(8.0, 0.9, block(latch, Exit::Count(D2, [1, 4]))),
        end(""),
    ]
}

#[test]
fn pointers_step_as_they_are_used() {
    for (size, s) in SIZES {
        let n = size.bytes();
        for text in [
            format!("move.{s} (a0),d0; move.{s} d1,{n}(a0); addq.l #{},a0", 2 * n),
            format!("subq.l #{n},a0; add.{s} d1,(a0); move.{s} -{n}(a0),d0; subq.l #{n},a0"),
            format!("move.{s} (a0),(a1); move.{s} {n}(a0),{n}(a1); move.{s} {}(a0),d0; lea 12(a0),a0", 2 * n),
            format!("move.{s} (a0),{n}(a0); addq.l #{},a0", 2 * n),
            format!("move.{s} d0,(a0); move.{s} d1,{n}(a0); lea {0}(a0),a1; addq.l #{0},a0", 2 * n),
            format!("move.{s} (a0),d0; add.{s} {n}(a0),d0; move.l {}(a0),a0", 2 * n),
            format!("move.{s} d0,(a0); move.{s} d1,{}(a0); lea {}(a0),a0", 3 * n, 4 * n),
            format!("move.{s} {}(a0),d0; move.{s} {}(a0),{}(a0); lea {}(a0),a0", 2 * n, 3 * n, 4 * n, 5 * n),
        ] {
            improves(step, vec![end(&text)], &[(D0, size), (A0, Size::Long), (A1, Size::Long)]);
        }
        let mut blocks = choice(&format!("move.{s} d0,(a0); cmp.{s} d1,d0"), Cond::Lt);
        (blocks[1], blocks[2]) = (end(&format!("move.{s} d1,{n}(a0); addq.l #{},a0", 2 * n)), end("move.l a1,a0"));
        improves(step, blocks, &[(A0, Size::Long)]);
    }
}

#[test]
fn a_pointer_keeps_its_skew_through_branches_and_round_loops() {
    let observed = [(D0, Size::Word), (A0, Size::Long), (A1, Size::Long)];
    for (test, arm, latch) in [
        ("cmp.w (a0),d0", "move.w d1,(a0)", "addq.l #2,a0"),
        ("cmp.w 4(a0),d0", "add.w d1,2(a0); lea 1(a0),a1", "add.w 6(a0),d0; addq.l #8,a0"),
        ("cmp.b (a0),d0", "moveq #3,d3; and.w d1,d3; move.b d1,2(a0,d3.w)", "addq.l #1,a0"),
        ("cmp.w -2(a0),d0", "add.w a0,d0", "subq.l #2,a0"),
        ("cmp.w 2(a0),d0", "moveq #2,d3; add.w d3,a0", "move.w d0,4(a0); addq.l #4,a0"),
    ] {
        improves(step, guarded_loop(test, arm, latch), &observed);
    }
}

#[test]
fn a_volatile_access_never_steps_down() {
    let mut block = end("subq.l #4,a0; move.l d0,(a0)");
    assert!(preserves(step, vec![block.clone()], &[(A0, Size::Long)]));
    block.insts[1].kind = Kind::Volatile;
    assert!(!preserves(step, vec![block], &[(A0, Size::Long)]));
}

#[test]
fn a_rare_test_joins_the_count() {
    let join = |code: &mut Code| {
        search::step_early(code);
        search::form_dbcc(code);
        assert!(code.blocks.iter().any(|block| matches!(block.exit, Exit::Search(..))));
    };
    let observed = [(A0, Size::Long), (A1, Size::Long), (D2, Size::Word)];
    improves(join, guarded_loop("cmp.b (a0),d0", "move.b d1,1(a0)", "addq.l #6,a0"), &observed);
    for (found, done) in [("move.l a0,a1", 3), ("move.l a1,a0", 3), ("move.l a0,a1", 4)] {
        let search = Block { bias: 0.1, ..block("addq.b #7,d0; cmp.b d1,d0", Exit::Branch(Cond::Hi, [4, 2])) };
        let count = Block { bias: 0.9, ..block("addq.l #6,a0", Exit::Count(D2, [1, done])) };
        improves(join, vec![block("moveq #1,d2", Exit::Jump(1)), search, count, end(""), end(found)], &observed);
    }
}

#[test]
fn a_test_that_is_known_to_hold_keeps_its_branch() {
    let joins = |bias| {
        let test = Block { bias, ..block("cmp.b d1,d0", Exit::Branch(Cond::Hi, [4, 2])) };
        let count = Block { bias: 0.9, ..block("", Exit::Count(D2, [1, 3])) };
        let blocks = vec![block("", Exit::Jump(1)), test, count, end(""), block("move.b d0,d1", Exit::Jump(2))];
        let mut code = Code { blocks, ..Code::default() };
        search::step_early(&mut code);
        search::form_dbcc(&mut code);
        code.blocks.iter().any(|block| matches!(block.exit, Exit::Search(..)))
    };
    assert_eq!([0.5, 0.95].map(joins), [true, false]);
}

#[test]
fn an_indexed_operand_makes_the_sum() {
    for (text, result) in [
        ("lea 5(a1),a0; add.w d0,a0", A0),
        ("add.l d0,a0; subq.l #3,a0", A0),
        ("moveq #6,d2; and.w d0,d2; move.l a1,a0; add.w d2,a0; move.w d1,2(a0)", A1),
        ("moveq #6,d2; and.w d0,d2; add.l d2,a0; move.l -2(a0),a0", A0),
    ] {
        improves(indexing::run, vec![end(text)], &[(result, Size::Long)]);
    }
    for text in ["lea 128(a1),a0; add.w d0,a0", "lea 2(a1),a0; add.l a0,a0", "add.w d0,a0; clr.b (a0)"] {
        assert!(!preserves(indexing::run, vec![end(text)], &[(A0, Size::Long)]), "{text}");
    }
}

#[test]
fn neighbouring_moves_make_a_movem() {
    for (text, count) in [
        ("move.w d1,4(a0); move.w a1,6(a0); move.w d0,2(a0)", Some(3)),
        ("move.l d0,(a0); move.l a0,4(a0); move.l d1,8(a0)", Some(2)),
        ("move.l 4(sp),d1; move.l (sp),d0; move.l 8(sp),a1", Some(3)),
        ("move.w d1,2(a0); move.w d0,4(a0)", None),
        ("move.w 2(sp),d0; move.w 4(sp),d1", None),
        ("move.l 4(a0),d0; move.l 8(a0),d1", None),
    ] {
        let merged = Code { blocks: vec![end(text)], scratch: RegSet::DATA | RegSet::ADDRESS, ..Code::default() };
        let frame = frame::Layout::of(&merged, &Default::default(), &|_| false);
        let run = |code: &Code| movem::run(&code.blocks[0].insts, &frame, Goal::Speed).map(|found| found.1);
        let mut separate = merged.clone();
        separate.blocks[0].insts.iter_mut().for_each(|inst| inst.kind = Kind::Volatile);
        assert_eq!([run(&merged), run(&separate)], [count, None], "{text}");
        if count.is_some() {
            assert_same(&separate, &merged, &[D0, D1, A1].map(|reg| (reg, Size::Long)));
        }
    }
}
