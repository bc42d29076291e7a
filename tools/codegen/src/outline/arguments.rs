//! Orders the instructions that load a cold call's arguments, the most usual last, so that more calls end alike.
//!
//! They only set registers, and no flag outlives a call. So two may change places unless they name one register that
//! either sets, or both read memory.

use mega_isa::{Instruction, Item, Opcode, Operand, Program, Reg};
use rustc_hash::FxHashMap;

use super::Text;

/// The register that an instruction sets, if that is all that it does.
fn loaded(real: &Instruction) -> Option<Reg> {
    use Opcode::{Ext, Lea, Move, Moveq, Rol, Ror};
    use Operand::{Absolute, Displaced, Immediate, Indexed, Indirect};
    match (real.opcode, real.src, real.dst?) {
        (
            Move | Moveq | Lea | Ext | Rol | Ror,
            None | Some(Operand::Reg(_) | Immediate(_) | Absolute(..) | Indirect(_) | Displaced(..) | Indexed(..)),
            Operand::Reg(reg),
        ) => Some(reg),
        _ => None,
    }
}

fn commute(a: Instruction, b: Instruction) -> bool {
    let names = |mut real: Instruction, reg: Option<Reg>| {
        [&mut real.src, &mut real.dst].into_iter().flatten().flat_map(Operand::registers_mut).any(|it| Some(*it) == reg)
    };
    let reads_memory = |real: Instruction| {
        real.opcode == Opcode::Move && !matches!(real.src, Some(Operand::Reg(_) | Operand::Immediate(_)))
    };
    !(names(a, loaded(&b)) || names(b, loaded(&a)) || reads_memory(a) && reads_memory(b))
}

pub fn run(program: &mut Program) {
    let text = Text::of(program);
    let real = |index: usize| text.distinct[text.numbers[index] as usize];
    let calls = (0..text.numbers.len()).filter(|&index| text.is_call(index));
    let loads = |call: usize| (1..=call).rev().take_while(|&it| !text.is_start[it] && loaded(&real(it - 1)).is_some());
    let runs: Vec<_> = calls.map(|call| call - loads(call).count()..call).collect();
    let mut counts = FxHashMap::<_, u32>::default();
    let key = |index: usize, call: usize| (text.numbers[index], text.numbers[call]);
    runs.iter().for_each(|run| run.clone().for_each(|index| *counts.entry(key(index, run.end)).or_default() += 1));
    for run in runs {
        let mut order: Vec<usize> = Vec::new();
        for index in run.clone() {
            let may_follow = |&&other: &&usize| {
                counts[&key(other, run.end)] > counts[&key(index, run.end)] && commute(real(other), real(index))
            };
            order.insert(order.len() - order.iter().rev().take_while(may_follow).count(), index);
        }
        let items = &mut program.sections[text.places[run.end].0].items;
        let sorted: Vec<Item> = order.into_iter().map(|index| items[text.places[index].1].clone()).collect();
        run.zip(sorted).for_each(|(index, item)| items[text.places[index].1] = item);
    }
}
