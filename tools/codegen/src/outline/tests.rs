//! Each rule on a few instructions. The random programs run the results.

use mega_isa::{Item, Note, Program};

/// The listing of `text` after `pass`, with all of it taken to be cold.
fn after(pass: fn(&mut Program), text: &str) -> String {
    let mut program = Program::default();
    mega_asm::assemble_module(&format!(".section .text.f,\"ax\"\nf:\n{text}"), &mut program).unwrap();
    program.sections.iter_mut().for_each(|section| section.items.insert(0, Item::Note(Note::Cold(true))));
    pass(&mut program);
    let listing = program.listing();
    let words = listing.lines().flat_map(|line| line.split_whitespace().take_while(|&word| word != "|"));
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_usual_argument_goes_last_unless_another_needs_it_first() {
    let sorted = |rare: &str| {
        let text = format!("move.w (a1),d1; moveq #1,d0; bsr g; move.w (a1),d1; {rare}; bsr g");
        after(super::arguments::run, &text).ends_with(&format!("{rare} move.w (a1),d1 bsr g"))
    };
    assert!(sorted("moveq #2,d0") && sorted("lea 4(a1),a0"));
    assert!(
        !["move.w d1,d0", "lea 4(a0),a1", "move.w (a2),d0", "move.w d0,(a2)", "add.w d2,d0"].into_iter().any(sorted)
    );
}

#[test]
fn a_far_branch_goes_by_a_nearer_one_that_is_sure_to_be_taken() {
    let is_chained = |second: &str, between: usize, beyond: usize| {
        let text = format!("beq end; {}{second} end; {}end: rts", "nop; ".repeat(between), "nop; ".repeat(beyond));
        let listing =
            after(|it| it.sections.iter_mut().for_each(|s| super::chains::run(&mut s.items, &mut it.symbols)), &text);
        assert!(listing.contains(&format!("{second} end")), "{listing}");
        listing.matches(" end ").count() == 1
    };
    assert!(is_chained("beq", 10, 100) && is_chained("bra", 10, 100));
    assert!(!is_chained("bne", 10, 100) && !is_chained("beq", 100, 100) && !is_chained("beq", 10, 10));
}
