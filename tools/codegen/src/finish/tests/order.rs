//! The rules that go by the order of the blocks.

use super::*;

/// A block that is longer than a short branch's reach.
fn long(exit: Exit) -> Block {
    block(&"eor.l #0x1234567,d0;".repeat(23), exit)
}

fn in_order(code: &Code) -> Vec<usize> {
    (0..code.blocks.len()).collect()
}

#[test]
fn a_chain_moves_within_reach() {
    let rare = Block { bias: 0.01, ..block("tst.w d0", Exit::Branch(Cond::Eq, [3, 1])) };
    let usual = Block { bias: 0.0, ..block("tst.w d1", Exit::Branch(Cond::Eq, [2, 4])) };
    let code =
        Code { blocks: vec![rare, usual, long(Exit::Unreachable), end("moveq #1,d0"), end("")], ..Code::default() };
    let mut order = vec![0, 1, 4, 2, 3];
    placement::run(&code, &mut order, Prices::new(&code, Goal::Speed));
    assert_eq!(order, [0, 1, 4, 3, 2]);
}

#[test]
fn a_long_branch_goes_by_way_of_one_on_the_same_condition() {
    let share = |code: &mut Code| reach::run(code, &mut in_order(code), Goal::Size, Prices::new(code, Goal::Size));
    for (cond, applies) in [(Cond::Lt, true), (Cond::Cs, false)] {
        let first = block("cmp.b d1,d0", Exit::Branch(Cond::Lt, [3, 1]));
        let second = block("addq.b #5,d1; cmp.b #9,d1", Exit::Branch(cond, [3, 2]));
        let blocks = vec![first, second, long(Exit::Return(RegSet::EMPTY)), end("not.l d0")];
        assert_eq!(preserves(share, blocks, &[(D0, Size::Long), (D1, Size::Byte)]), applies);
    }
}

#[test]
fn a_busy_jump_gives_way_to_a_copy_of_its_target() {
    let duplicate = |code: &mut Code| _ = branch::duplicate_tails(code, &in_order(code));
    for (frequency, applies) in [(8.0, true), (1.0, false)] {
        let blocks = vec![
            block("moveq #2,d2", Exit::Jump(1)),
            block("cmp.b d1,d0", Exit::Branch(Cond::Lt, [2, 3])),
            Block { frequency, ..block("not.w d0", Exit::Jump(4)) },
            block("neg.w d1", Exit::Jump(4)),
            Block { bias: 0.9, ..block("add.w d0,d1", Exit::Count(D2, [1, 5])) },
            end(""),
        ];
        assert_eq!(preserves(duplicate, blocks, &[(D0, Size::Word), (D1, Size::Word)]), applies);
    }
}
