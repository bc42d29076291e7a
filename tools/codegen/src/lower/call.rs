//! Both sides of a call: passing and receiving arguments and results.

use std::rc::Rc;

use mega_isa::{Item, Reg, Size};

use super::{Int, Limbs, Lowering, malformed};
use crate::convention::{Convention, Place, Style};
use crate::error::{Error, Result};
use crate::globals::GlobalId;
use crate::ir::{Access, Area, BlockId, Call, Constant, Exit, ExitKind, Helper, Op, Target, Value};
use crate::llvm::{self, Callee, Signature, Type};
use crate::registers::RegSet;

fn registers(places: &[Place]) -> Vec<(Reg, Size)> {
    places
        .iter()
        .filter_map(|place| if let Place::Reg(reg, size) = *place { Some((reg, size)) } else { None })
        .collect()
}

impl Lowering<'_, '_> {
    pub fn signature_of(&mut self, id: GlobalId) -> Result<(Signature, Rc<Convention>)> {
        let (signature, convention) =
            self.globals.function(id).ok_or_else(|| malformed("a static is used as a function"))?;
        Ok((signature.clone(), convention))
    }

    fn slot(&mut self, area: Area, offset: u32, size: Size) -> Value {
        self.b.constant(Constant::Frame(area, (offset + 4 - size.bytes()) as i32))
    }

    /// Reads limbs from their places; `register` gives the value of the next one that is in a register.
    fn read_places(
        &mut self,
        places: &[Place],
        area: Area,
        mut register: impl FnMut(&mut Self, Size) -> Value,
    ) -> Limbs {
        let read = |place: &Place| match *place {
            Place::Reg(_, size) => register(self, size),
            Place::Stack(offset, size) => {
                let address = self.slot(area, offset, size);
                self.b.load(size, address, Access::default())
            }
            Place::StackCopy { offset, .. } => self.slot(area, offset, Size::Long),
        };
        places.iter().map(read).collect()
    }

    /// Writes limbs to their places on the stack, and gives those that go in registers.
    fn write_places(&mut self, places: &[Place], area: Area, limbs: &[Value]) -> Result<Vec<Value>> {
        if places.len() != limbs.len() {
            return Err(malformed("a value does not suit its function's signature"));
        }
        let mut in_registers = Vec::new();
        for (place, &limb) in places.iter().zip(limbs) {
            match *place {
                Place::Reg(..) => in_registers.push(limb),
                Place::Stack(offset, size) => {
                    let address = self.slot(area, offset, size);
                    self.b.store(size, limb, address, Access::default());
                }
                Place::StackCopy { offset, length } => {
                    let copy = self.slot(area, offset, Size::Long);
                    let (to, from) = (self.place_at(copy, 2 - offset % 2, false), self.place_at(limb, 1, false));
                    let length = self.b.number(length as i32);
                    self.copy(Helper::Memcpy, to, from, length);
                }
            }
        }
        Ok(in_registers)
    }

    fn copy_argument(&mut self, to: Value, from: Value, length: u32, align: u32) {
        let (to, from, length) =
            (self.place_at(to, 2, false), self.place_at(from, align, false), self.b.number(length as i32));
        self.copy(Helper::Memcpy, to, from, length);
    }

    /// Takes in the function's arguments, and gives the limbs of each.
    pub fn receive(&mut self, signature: &Signature, convention: &Convention) -> Vec<Limbs> {
        self.b.arguments = registers(&convention.params).into_iter().map(|(reg, _)| reg).collect();
        self.b.results = registers(&convention.results);
        self.b.results.extend(convention.repeats_result().then_some((Reg::a(0), Size::Long)));
        (self.b.scratch, self.b.style) = (convention.scratch, convention.style);
        let mut limbs =
            self.read_places(&convention.params, Area::Incoming, |this, size| this.b.add_param(BlockId::ENTRY, size));
        let mut params = Vec::new();
        for param in &signature.params {
            let mut own: Limbs = limbs.drain(..param.ty.limb_count()).collect();
            self.promise(&param.ty, &own, param.range);
            // The stack is only even, so what C's convention copied onto it may have to move again.
            if let (Some((length, align @ 3..)), true, [address]) =
                (param.by_value, convention.style.is_c(), &mut own[..])
            {
                let aligned = self.temporary(length, align);
                self.copy_argument(aligned, *address, length, 2);
                *address = aligned;
            }
            params.push(own);
        }
        params
    }

    /// The exit that returns these limbs.
    pub fn give_back(&mut self, limbs: &[Value], convention: &Convention) -> Result<Exit> {
        let mut args = self.write_places(&convention.results, Area::Incoming, limbs)?;
        args.extend(limbs.first().filter(|_| convention.repeats_result()));
        Ok(Exit { kind: ExitKind::Return, args: args.into(), edges: Vec::new(), origin: self.b.here })
    }

    pub fn call(&mut self, call: &llvm::Call) -> Result<Limbs> {
        if let Some(name) = call.name().and_then(|name| name.strip_prefix("llvm.")) {
            return self.intrinsic(name, call);
        }
        let params = call.signature.params.iter().zip(&call.args);
        let args = params.map(|(param, arg)| self.operand(&param.ty, arg)).collect::<Result<Vec<_>>>()?;
        let callee = match &call.callee {
            Callee::Asm { template, constraints } => return self.assembly(template, constraints, call, &args),
            Callee::Operand(callee) => callee,
        };
        if let Some(name) = call.name() {
            if let Some(result) = self.memory_function(name, &args.concat()) {
                return Ok(result);
            }
            let id = self.globals.find(self.module, name)?;
            if self.globals.function(id).is_some_and(|(own, _)| own.matches(&call.signature)) {
                let results = self.call_global(id, &call.signature, &args, call.cold)?;
                let pointers = call.args.iter().map(|arg| Ok(self.pointee(arg)?.object)).collect::<Result<_>>()?;
                self.b.calls.last_mut().ok_or_else(|| Error::internal("a call was lost"))?.pointers = pointers;
                return Ok(results);
            }
        }
        let (pointer, convention) =
            (self.scalar(&Type::Ptr, callee)?, Convention::new(self.globals.pointer_style, &call.signature));
        self.invoke(Target::Indirect, Some(pointer), &call.signature, &convention, &args, call.cold)
    }

    /// C's `memcpy` and its kin, which the runtime has tuned versions of.
    fn memory_function(&mut self, name: &str, args: &[Value]) -> Option<Limbs> {
        let helper = match name {
            "memcpy" => Helper::Memcpy,
            "memmove" => Helper::Memmove,
            "memset" => Helper::Memset,
            "memcmp" | "bcmp" => Helper::Memcmp,
            _ => return None,
        };
        if args.len() != 3 || self.globals.program_defines(name) {
            return None;
        }
        let call = self.b.emit(Op::Helper(helper), Size::Long, args);
        Some(
            [if helper == Helper::Memcmp { self.b.result(call, 0, Size::Long) } else { args[0] }].into_iter().collect(),
        )
    }

    pub fn call_global(&mut self, id: GlobalId, signature: &Signature, args: &[Limbs], cold: bool) -> Result<Limbs> {
        let (_, convention) = self.signature_of(id)?;
        self.invoke(Target::Direct(self.globals.get(id).symbol), None, signature, &convention, args, cold)
    }

    /// Calls a routine of `compiler_builtins` or of our own support library.
    pub fn library(&mut self, name: &str, args: &[&Int]) -> Result<Int> {
        let missing =
            || Error::unsupported(format_args!("arithmetic that needs `{name}`, which this Rust does not provide,"));
        let id = self.globals.library_function(name)?.ok_or_else(missing)?;
        let (signature, _) = self.signature_of(id)?;
        let bits = signature.result.ty.bits().ok_or_else(missing)?;
        if !signature.params.iter().map(|param| param.ty.bits()).eq(args.iter().map(|arg| Some(arg.bits))) {
            return Err(missing());
        }
        let args: Vec<Limbs> = args.iter().map(|arg| arg.limbs.clone()).collect();
        Ok(Int { bits, limbs: self.call_global(id, &signature, &args, false)? })
    }

    fn invoke(
        &mut self,
        target: Target,
        pointer: Option<Value>,
        signature: &Signature,
        convention: &Convention,
        args: &[Limbs],
        cold: bool,
    ) -> Result<Limbs> {
        let (mut places, mut limbs) = (convention.params.clone(), Vec::new());
        for (param, arg) in signature.params.iter().zip(args) {
            match (param.by_value, convention.style, &arg[..], places.get_mut(limbs.len())) {
                (Some((length, align)), Style::Private | Style::Indirect, &[original], _) => {
                    let copy = self.temporary(length, align);
                    self.copy_argument(copy, original, length, align);
                    limbs.push(copy);
                }
                // C code expects a narrow argument to fill its slot.
                (None, Style::C | Style::CompiledC, &[limb], Some(Place::Stack(_, size))) => {
                    limbs.push(self.b.extend(param.sign_extended, *size, Size::Long, limb));
                    *size = Size::Long;
                }
                _ => limbs.extend(arg),
            }
        }
        self.b.frame.outgoing = self.b.frame.outgoing.max(convention.stack_size);
        let mut operands = self.write_places(&places, Area::Outgoing, &limbs)?;
        operands.extend(pointer);
        let (args, results) = (registers(&places), registers(&convention.results));
        let call = self.emit_call(Call { cold, ..Call::new(target, args, results, convention.scratch) }, &operands);
        let mut count = 0;
        let limbs = self.read_places(&convention.results, Area::Outgoing, |this, size| {
            count += 1;
            this.b.result(call, count - 1, size)
        });
        self.promise(&signature.result.ty, &limbs, signature.result.range);
        Ok(limbs)
    }

    pub fn emit_call(&mut self, call: Call, operands: &[Value]) -> Value {
        self.b.calls.push(call);
        self.b.emit(Op::Call(self.b.calls.len() as u32 - 1), Size::Long, operands)
    }

    /// Instructions of our own, which no memory access moves across. They change only their result registers, and
    /// any others of the same class will do for those that they name.
    pub fn inline(&mut self, items: Vec<Item>, inputs: &[(Reg, Size, Value)], results: &[(Reg, Size)]) -> Limbs {
        let (args, operands): (_, Vec<_>) = inputs.iter().map(|&(reg, size, value)| ((reg, size), value)).unzip();
        let clobbers = results.iter().map(|result| result.0).collect();
        let target = Target::Inline(items.into(), inputs.iter().map(|input| input.0).collect::<RegSet>() | clobbers);
        let call = Call::new(target, args, results.to_vec(), clobbers);
        let call = self.emit_call(call, &operands);
        results.iter().zip(0..).map(|(&(_, size), index)| self.b.result(call, index, size)).collect()
    }
}
