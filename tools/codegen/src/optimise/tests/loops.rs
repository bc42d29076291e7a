//! Random loops in the optimiser's own form, in shapes that LLVM would tidy away: variables that wrap or start past
//! their limit, tests narrower than the variable, either sign, and a second exit. Each must do the same afterwards.

use super::interpreter::{MAX_BLOCKS, interpret_up_to, noise};
use super::*;

const LOOPS: u32 = 300;
const CONDS: [&str; 12] = ["ne", "ne", "ne", "cs", "ls", "hi", "cc", "lt", "le", "gt", "ge", "eq"];
const RANGES: [&str; 8] = ["0, 9", "1, 40", "120, 135", "250, 260", "-6, 6", "32760, 32775", "65530, 65541", "7, 7"];

fn random_loop(seed: u32) -> String {
    let mut draws = 0..;
    let mut pick = |choices: &[&'static str]| choices[noise(seed, draws.next().unwrap()) as usize % choices.len()];
    let (size, tested) = pick(&["b b", "w w", "w w", "l l", "l l", "l w", "w b"]).split_once(' ').unwrap();
    let (from, step) = (pick(&RANGES), pick(&["1", "1", "1", "-1", "-1", "2", "-2", "3", "4", "12", "257"]));
    let to = if pick(&["near", "far"]) == "near" { from } else { pick(&RANGES) };
    let limit = pick(&["add.l v2, 0", "add.l v2, 24", "add.l v2, -24", "add.l v1, v20", "add.l v1, 48", "add.l 8, 0"]);
    let (start, scale, guard) = (pick(&["v1", "v1", "0"]), pick(&["1", "2", "10", "-4"]), pick(&CONDS));
    let (guarded, turns) = (pick(&["v3", "v21"]), pick(&["1", "4"]));
    let (first, last) = (pick(&["v4", "v8", "v11", "v7", "v7"]), pick(&["v4", "v8", "v8", "v8"]));
    let (bound, leaves, stays) = (pick(&["v2", "v3", "0", "7"]), pick(&CONDS), pick(&CONDS));
    let (seen, result) = (pick(&["v4", "v5", "v7", "v7"]), pick(&["v4", "v8", "v5", "v6", "0"]));
    let index = if size == "l" { "add.l v4, 1".to_owned() } else { format!("{}.l v4.{size}", pick(&["zext", "sext"])) };
    format!(
        "function private (a0, d0, d1, d2) -> (d0.{size})
        b0(v0.l, v1.l range({from}), v2.l range({to}), v22.l range(0, 20)):
            v20 = mul.l v22, {step}
            v3 = {limit}
            v21 = add.l v22, 1000
            jump b5({turns})
        b1(v4.{size}, v5.{size}, v6.{size}):
            v9 = {index}
            v10 = mul.l v9, {scale}
            v12 = add.l v0, v10
            v7 = load.b [v12]
            v8 = add.{size} v4, {step}
            v11 = add.{size} v4, 5
            branch.{} {leaves} {first}, {bound} -> b2(), {}
        b2():
            v13 = add.{size} v5, 1
            branch.b eq v7, 0 -> b3(v13), b3(v5)
        b3(v14.{size}):
            v15 = store.b {seen}, [v0] volatile
            branch.{tested} {stays} {last}, v3 -> b1(v8, v14, v4), b6({result})
        b4():
            return v16
        b5(v23.w):
            branch.{tested} {guard} {start}, {guarded} -> b1({start}, 0, v1), b6(1)
        b6(v16.{size}):
            v17 = store.{size} v16, [v0] volatile
            v24 = add.w v23, -1
            branch.w ne v24, 0 -> b5(v24), b4()",
        if first == "v7" { "b" } else { tested },
        pick(&["b2()", "b2()", "b6(v4)"]),
    )
}

#[test]
fn random_loops_do_the_same_after_the_loop_passes() {
    let mut compared = 0;
    for seed in 0..LOOPS {
        let text = random_loop(seed);
        let before = parsed(Path::new("a random loop"), &text, &mut Symbols::default());
        let outcomes: Vec<_> = (0..8).filter_map(|trial| Some((trial, interpret(&before, trial)?))).collect();
        for steps in ["simplify-cfg split-edges induction", "canonicalise memory loops narrowing placement"] {
            let mut after = before.clone();
            run_steps(&format!("; run: {steps}"), &mut after).unwrap_or_else(|error| panic!("{error}\n{text}"));
            for (trial, outcome) in &outcomes {
                let is_same = interpret_up_to(&after, *trial, 4 * MAX_BLOCKS).as_ref() == Some(outcome);
                assert!(is_same, "trial {trial} differs after {steps}:\n{text}");
            }
        }
        compared += outcomes.len() as u32;
    }
    assert!(compared > 4 * LOOPS, "only {compared} trials came to an end");
}
