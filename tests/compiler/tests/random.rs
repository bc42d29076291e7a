//! A quick batch of random programs. `just fuzz` runs many more.

use anyhow::Result;
use mega_compiler_tests::{Image, Variant, random};
use mega_isa::{Cond, Instruction, Item, Opcode, Operand, Reg, Size};

fn agree_with_the_host(seeds: std::ops::Range<u32>, variants: &[&str]) {
    let variants: Vec<Variant> = variants.iter().map(|variant| variant.parse().unwrap()).collect();
    let findings = random::check(seeds, &variants, Ok).unwrap();
    if let Some(first) = findings.first() {
        let (count, path, seed, variant) = (findings.len(), first.save().unwrap(), first.seed, first.variant);
        panic!(
            "{count} failed. The first is {}, {first}\nshrink it: fuzz --seed {seed} --count 1 -O {variant}",
            path.display()
        );
    }
}

#[test]
fn optimised_for_speed() {
    agree_with_the_host(0..200, &["3"]);
}

#[test]
fn optimised_for_size() {
    agree_with_the_host(200..300, &["s", "zc"]);
}

#[test]
fn with_profiles_that_lie() {
    agree_with_the_host(350..410, &["3p"]);
}

/// One of these calls a function whose argument is its `DBRA`'s counter, and then passes the same number again.
#[test]
fn a_callee_that_counts_its_argument_down() {
    agree_with_the_host(9410..9420, &["z"]);
}

#[test]
fn at_other_levels() {
    agree_with_the_host(300..350, &["0", "1c", "2c"]);
}

/// Plants a bug in the generated functions, and leaves the prelude and the runtime alone.
fn plant(image: Image, bug: fn(&mut Instruction)) -> Result<Image> {
    plant_in(image, "program", bug)
}

fn plant_in(image: Image, name: &str, bug: fn(&mut Instruction)) -> Result<Image> {
    let mut program = image.program;
    for section in program.sections.iter_mut().filter(|section| section.name.contains(name)) {
        for item in &mut section.items {
            if let Item::Instruction(instruction) = item {
                bug(instruction);
            }
        }
    }
    Image::link(program)
}

fn replace(instruction: &mut Instruction, right: Opcode, size: Option<Size>, wrong: Opcode) {
    if instruction.opcode == right && size.is_none_or(|size| size == instruction.size) {
        instruction.opcode = wrong;
    }
}

#[test]
fn planted_bugs_are_caught() {
    let bugs: [(&str, random::Tamper); 4] = [
        ("MULS as MULU", |image| plant(image, |it| replace(it, Opcode::Muls, None, Opcode::Mulu))),
        ("ASR.W as LSR.W", |image| plant(image, |it| replace(it, Opcode::Asr, Some(Size::Word), Opcode::Lsr))),
        ("BCS as BLT", |image| plant(image, |it| replace(it, Opcode::Bcc(Cond::Cs), None, Opcode::Bcc(Cond::Lt)))),
        ("a lost carry", |image| plant(image, |it| replace(it, Opcode::Addx, None, Opcode::Add))),
    ];
    for (bug, tamper) in bugs {
        let mut batches =
            (0..500).step_by(25).map(|first| random::check(first..first + 25, &[Variant::RELEASE], tamper));
        assert!(batches.any(|findings| !findings.unwrap().is_empty()), "{bug} went unseen in 500 programs");
    }
}

#[test]
fn an_outlined_run_that_forgets_its_return_address_is_caught() {
    let tamper: random::Tamper = |image| {
        let mut program = image.program;
        let outlined = program.sections.iter_mut().filter(|section| section.name.starts_with(".text.outlined."));
        for item in outlined.flat_map(|section| &mut section.items) {
            if let Item::Instruction(Instruction { src: Some(Operand::Displaced(offset, Reg::SP)), .. }) = item {
                offset.addend -= 4;
            }
        }
        Image::link(program)
    };
    let variants = ["3p".parse().unwrap()];
    let mut batches = (0..200).step_by(20).map(|first| random::check(first..first + 20, &variants, tamper));
    assert!(batches.any(|findings| !findings.unwrap().is_empty()));
}

#[test]
fn a_wrong_step_in_an_outlined_expression_is_caught() {
    let tamper: random::Tamper =
        |image| plant_in(image, "outlined.expression", |it| replace(it, Opcode::Eor, None, Opcode::Or));
    assert!(!random::check(200..300, &["s".parse().unwrap()], tamper).unwrap().is_empty());
}

#[test]
fn a_wrong_result_shrinks_to_a_few_lines() {
    let tamper: random::Tamper = |image| plant(image, |it| replace(it, Opcode::Asr, None, Opcode::Lsr));
    let findings = random::check(0..10, &[Variant::RELEASE], tamper).unwrap();
    let mut finding = findings.into_iter().min_by_key(|finding| finding.text().len()).unwrap();
    let before = finding.text().len();
    finding.shrink().unwrap();
    assert!(finding.text().len() < before / 3, "from {before} bytes, {finding}\n{}", finding.text());
}
