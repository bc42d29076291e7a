//! `asm!`. It is assembled here with stand-ins for its operands' registers, which the allocator mostly replaces.

use mega_isa::{Item, Operand as Mode, Reg, Size};

use super::{Limbs, Lowering, limb_sizes, malformed};
use crate::error::{Error, Result};
use crate::ir::{Call, Target, Value};
use crate::llvm::{self, Operand, Type};
use crate::machine::MAX_SLOTS;
use crate::registers::RegSet;

fn register_name(reg: Reg) -> String {
    format!("%{}{}", if reg.is_data() { 'd' } else { 'a' }, reg.0 % 8)
}

/// The register that a constraint such as `{d0}` names.
fn named_register(code: &str) -> Option<Reg> {
    let name = code.strip_prefix('{')?.strip_suffix('}')?;
    (RegSet::DATA | RegSet::ADDRESS).iter().find(|&reg| register_name(reg)[1..] == *name)
}

/// Hands out the registers that no constraint names. Every operand gets its own, which suits early clobbers too.
struct Pool(RegSet);

impl Pool {
    fn take(&mut self, code: &str, ty: &Type) -> Result<Reg> {
        if let Some(reg) = named_register(code) {
            return Ok(reg);
        }
        let class = match code {
            "a" => RegSet::ADDRESS,
            "r" if ty.bits().is_some_and(|bits| bits > 8) => RegSet::DATA | RegSet::ADDRESS,
            "d" | "r" => RegSet::DATA,
            _ => return Err(Error::unsupported(format_args!("the `asm!` constraint `{code}`"))),
        };
        let reg = (self.0 & class).iter().next();
        let reg =
            reg.ok_or_else(|| Error::new("an `asm!` asks for more registers than the 68000 has; pass fewer operands"))?;
        self.0 = self.0 - RegSet::of(reg);
        Ok(reg)
    }
}

/// Puts the operands' text in place of `$0` and `${0}`.
fn expand(template: &str, operands: &[String]) -> Result<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        text += before;
        if let Some(after) = after.strip_prefix('$') {
            text.push('$');
            rest = after;
            continue;
        }
        let number;
        (number, rest) = match after.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
            Some(braced) => braced,
            None => after.split_at(after.bytes().take_while(u8::is_ascii_digit).count()),
        };
        // The modifier `c` asks for a bare symbol, which is the only way that symbols are written here.
        let operand = number
            .trim_end_matches(":c")
            .trim_end_matches(':')
            .parse()
            .ok()
            .and_then(|number: usize| operands.get(number));
        text += operand.ok_or_else(|| Error::unsupported(format_args!("the `asm!` operand `${number}`")))?;
    }
    Ok(text + rest)
}

/// Whether other registers can be put in place of the stand-ins. Not if the text names one of them itself, or if it
/// has a list, whose order counts, or an instruction spelt as data.
fn can_rename(template: &str, items: &[Item], stand_ins: RegSet) -> bool {
    let is_stand_in = |word: &str| stand_ins.iter().any(|reg| word.eq_ignore_ascii_case(&register_name(reg)[1..]));
    let is_plain = |item: &Item| match item {
        Item::Instruction(real) => ![real.src, real.dst].iter().any(|mode| matches!(mode, Some(Mode::List(_)))),
        _ => matches!(item, Item::Label(_)),
    };
    stand_ins.count() as usize <= MAX_SLOTS
        && items.iter().all(is_plain)
        && !template.split(|character: char| !character.is_ascii_alphanumeric()).any(is_stand_in)
        && !template.contains('\\')
}

impl Lowering<'_, '_> {
    pub fn assembly(&mut self, template: &str, constraints: &str, call: &llvm::Call, args: &[Limbs]) -> Result<Limbs> {
        // This is `black_box`. Its operand is in memory already, and nothing could look at it in a register.
        if template.is_empty() && call.signature.result.ty == Type::Void {
            return Ok(self.inline(Vec::new(), &[], &[]));
        }
        let codes = || constraints.split(',').filter(|code| !code.is_empty());
        let named = |prefixes: &[char]| {
            codes().filter_map(|code| named_register(code.trim_start_matches(prefixes))).collect::<RegSet>()
        };
        let unnamed = (RegSet::DATA | RegSet::ADDRESS) - named(&['=', '&', '~']);
        let mut pool = Pool(unnamed);
        let mut result_types = call.signature.result.ty.scalars().into_iter().map(|(_, ty)| ty);
        let mut inputs = call.signature.params.iter().zip(&call.args).zip(args);
        let (mut texts, mut results, mut places, mut operands) =
            (Vec::new(), Vec::<(Reg, Size)>::new(), Vec::new(), Vec::<Value>::new());
        let only_size = |ty: &Type| match limb_sizes(ty).collect::<Vec<_>>()[..] {
            [size] => Ok(size),
            _ => Err(Error::unsupported("an `asm!` operand wider than a register")),
        };
        for code in codes().filter(|code| !code.starts_with('~')) {
            if let Some(code) = code.strip_prefix('=') {
                let ty = result_types.next().ok_or_else(|| malformed("an `asm!` lacks a result"))?;
                results.push((pool.take(code.trim_start_matches('&'), ty)?, only_size(ty)?));
                texts.push(register_name(results[results.len() - 1].0));
                continue;
            }
            let ((param, operand), limbs) = inputs.next().ok_or_else(|| malformed("an `asm!` lacks an operand"))?;
            if let ("s", Operand::Global(name)) = (code, operand) {
                texts.push(format!("\"{name}\""));
                continue;
            }
            let tied = code.parse().ok().and_then(|number: usize| results.get(number));
            let reg = tied.map_or_else(|| pool.take(code, &param.ty), |result| Ok(result.0))?;
            places.push((reg, only_size(&param.ty)?));
            operands.push(limbs[0]);
            texts.push(register_name(reg));
        }
        let text = expand(template, &texts)?;
        let items = mega_asm::assemble_inline(&text, &mut self.globals.symbols)
            .map_err(|error| Error::new(format!("in `asm!`: {error}")))?;
        let clobbers = results
            .iter()
            .map(|result| result.0)
            .chain(codes().filter_map(|code| named_register(code.strip_prefix('~')?)))
            .collect();
        let sizes: Vec<Size> = results.iter().map(|result| result.1).collect();
        let stand_ins = unnamed - pool.0;
        // An input in a named register dies as it is read, so the allocator might give that register to an output.
        let is_movable =
            places.iter().all(|place| stand_ins.contains(place.0)) && can_rename(template, &items, stand_ins);
        let target = Target::Inline(items.into(), if is_movable { stand_ins } else { RegSet::EMPTY });
        let call = self.emit_call(Call::new(target, places, results, clobbers), &operands);
        Ok(sizes.into_iter().zip(0..).map(|(size, index)| self.b.result(call, index, size)).collect())
    }
}
