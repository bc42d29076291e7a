//! Finds the object that each pointer leads into, and the parameters whose pointers get out of sight.

use mega_isa::Size;

use super::Lowering;
use super::memory::Place;
use crate::error::Result;
use crate::ir::{BlockId, BulkWrite, Constant, Contents, Exposure, Object, Sharing, Value};
use crate::llvm::{Body, Call, Definition, Kind, Local, Operand, Signature, Terminator, Type, Typed};

/// The intrinsics that `bulk.rs` lowers with their pointers' labels.
const BULK: [&str; 3] = ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"];

/// What a pointer leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointee {
    pub object: Object,
    /// How far into the object it points, if that is constant.
    offset: Option<i32>,
    /// How many of the object's bytes are sure to be there, and whether the first is at an even address.
    length: u32,
    is_even: bool,
}

impl Pointee {
    pub fn start_of(object: Object, length: u32, is_even: bool) -> Self {
        Self { object, offset: Some(0), length, is_even }
    }

    fn moved(self, by: Option<i32>) -> Self {
        Self { offset: self.offset.zip(by).and_then(|(offset, by)| offset.checked_add(by)), ..self }
    }

    fn or(self, other: Self) -> Self {
        Self { object: if self.object == other.object { self.object } else { Object::Unknown }, ..Self::default() }
    }

    /// Whether one access of these bytes cannot fault, wherever in the function it is made.
    pub fn is_safe(self, offset: u32, bytes: u32) -> bool {
        let start = self.offset.and_then(|start| u32::try_from(start).ok()?.checked_add(offset));
        start.is_some_and(|start| {
            start.saturating_add(bytes) <= self.length && (bytes == 1 || self.is_even && start.is_multiple_of(2))
        })
    }
}

impl Lowering<'_, '_> {
    pub fn pointee(&mut self, pointer: &Operand) -> Result<Pointee> {
        Ok(self.known_pointee(pointer)?.unwrap_or_default())
    }

    /// `None` if nothing is known to lead to the pointer yet.
    fn known_pointee(&mut self, pointer: &Operand) -> Result<Option<Pointee>> {
        Ok(match pointer {
            &Operand::Local(Local(local)) => self.pointees[local as usize],
            Operand::Offset(base, offset) => self.known_pointee(base)?.map(|base| base.moved(Some(*offset))),
            Operand::Global(name) => {
                let id = self.globals.find(self.module, name)?;
                let global = self.globals.get(id);
                Some(match &*global.definition {
                    // What the linker defines may be anywhere, and a constant in a section of its own may be in a bank.
                    Definition::Variable(it) if it.initializer.is_some() && !(it.constant && it.section.is_some()) => {
                        let object = if it.constant { Object::Constant } else { Object::Static(global.symbol) };
                        Pointee::start_of(object, it.size, crate::data::alignment(it) > 1)
                    }
                    _ => Pointee::default(),
                })
            }
            _ => Some(Pointee::default()),
        })
    }

    /// Gives every pointer its pointee. Those of the `alloca`s are known already.
    pub fn find_pointees(&mut self, body: &Body, signature: &Signature) -> Result<()> {
        for (number, param) in signature.params.iter().enumerate() {
            let sharing = match (param.is_noalias, param.is_readonly) {
                (true, true) => Sharing::Frozen,
                (true, false) => Sharing::Private,
                (false, _) => Sharing::Shared,
            };
            let known = u16::try_from(number).ok().filter(|_| param.ty == Type::Ptr && param.by_value.is_none());
            let pointee =
                |number| Pointee::start_of(Object::Argument(number, sharing), param.dereferenceable, param.align > 1);
            self.pointees[number] = Some(known.map(pointee).unwrap_or_default());
        }
        while self.follow_pointers(body)? {}
        let escaped = self.escaped_arguments(body)?;
        for pointee in self.pointees.iter_mut().flatten().filter(|pointee| escaped.contains(&pointee.object)) {
            if let Object::Argument(_, sharing) = &mut pointee.object {
                *sharing = Sharing::Escaped;
            }
        }
        let place = |number: usize| {
            let first = self.locals[number].as_ref()?.first()?;
            self.b[BlockId::ENTRY].params.iter().position(|param| param == first)
        };
        let places = (0..signature.params.len()).map(place).collect();
        self.b.exposure = Some(Exposure { lost: self.lost_objects(body)?, bulk_writes: Vec::new(), places });
        Ok(())
    }

    /// Notes a write that no store will show.
    pub fn note_bulk_write(&mut self, to: Place, length: Value, contents: Contents) {
        let extent = self.offset_in_object(to).zip(self.b.as_number(length, Size::Long).filter(|&length| length > 0));
        let write = BulkWrite { object: to.pointee.object, extent, contents };
        self.b.exposure.iter_mut().for_each(|exposure| exposure.bulk_writes.push(write));
    }

    pub fn offset_in_object(&self, place: Place) -> Option<i32> {
        match (place.pointee.object, self.b.as_constant(place.address)) {
            (Object::Local(_), Some(Constant::Frame(_, offset))) => Some(offset),
            (Object::Argument(..), _) => place.pointee.offset,
            _ => None,
        }
    }

    /// Tells whether it learnt anything. What is known of a pointer only ever gets vaguer.
    fn follow_pointers(&mut self, body: &Body) -> Result<bool> {
        let mut changed = false;
        for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
            let Some(Local(local)) = instruction.result else { continue };
            let old = self.pointees[local as usize];
            let new = match &instruction.kind {
                Kind::Address { base, offset, indices } => {
                    self.known_pointee(base)?.map(|base| base.moved(indices.is_empty().then_some(*offset)))
                }
                kind @ (Kind::Phi(Type::Ptr, _) | Kind::Select(_, Type::Ptr, _)) => {
                    let mut all = old;
                    for input in choices(kind) {
                        all = self.known_pointee(input)?.map(|input| input.or(all.unwrap_or(input))).or(all);
                    }
                    all
                }
                _ => old.or(Some(Pointee::default())),
            };
            changed |= std::mem::replace(&mut self.pointees[local as usize], new) != new;
        }
        Ok(changed)
    }

    /// The private arguments from which a pointer is made that has no label, or another.
    fn escaped_arguments(&mut self, body: &Body) -> Result<Vec<Object>> {
        let mut escaped = self.unlabelled(body, Self::captured)?;
        escaped.retain(|object| matches!(object, Object::Argument(_, Sharing::Private)));
        Ok(escaped)
    }

    /// The same of all objects, where a callee that is named answers for itself.
    fn lost_objects(&mut self, body: &Body) -> Result<Vec<Object>> {
        let mut lost = self.unlabelled(body, |this, call| {
            let is_followed = match call.name() {
                None | Some("memcpy" | "memmove" | "memset") => false,
                Some(name) if name.starts_with("llvm.") => BULK.iter().chain(&["llvm.lifetime."]).any(|it| name.starts_with(it)),
                Some(name) => {
                    let id = this.globals.find(this.module, name)?;
                    matches!(&*this.globals.get(id).definition, Definition::Function { signature, .. } if signature.matches(&call.signature))
                }
            };
            Ok(call.args.iter().filter(|_| !is_followed).collect())
        })?;
        for block in &body.blocks {
            if let Terminator::Return(Some(Typed { operand: operand @ Operand::Local(_), .. })) = &block.terminator {
                lost.push(self.pointee(operand)?.object);
            }
        }
        Ok(lost)
    }

    /// The objects of the pointers that are put to a use which drops their label.
    fn unlabelled(
        &mut self,
        body: &Body,
        by_call: for<'c> fn(&mut Self, &'c Call) -> Result<Vec<&'c Operand>>,
    ) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        for instruction in body.blocks.iter().flat_map(|block| &block.instructions) {
            let result = instruction.result.and_then(|Local(local)| self.pointees[local as usize]).unwrap_or_default();
            let lost = match &instruction.kind {
                Kind::Load { .. } | Kind::Address { .. } | Kind::Compare(..) => continue,
                Kind::Phi(..) | Kind::Select(..) if result.object != Object::Unknown => continue,
                Kind::Store { value, .. } => vec![&value.operand],
                Kind::Call(call) => by_call(self, call)?,
                other => other.operands(),
            };
            for operand in lost {
                let &Operand::Local(Local(local)) = operand else { continue };
                let object = self.pointees[local as usize].unwrap_or_default().object;
                objects.extend((!objects.contains(&object)).then_some(object));
            }
        }
        Ok(objects)
    }

    /// The arguments of a call that may be used, then or later, without the call's label for them.
    fn captured<'c>(&mut self, call: &'c Call) -> Result<Vec<&'c Operand>> {
        let name = match call.name() {
            Some(name) if BULK.iter().any(|it| name.starts_with(it)) => {
                return Ok(Vec::new());
            }
            Some(name) if !name.starts_with("llvm.") => name,
            _ => return Ok(call.args.iter().collect()),
        };
        let id = self.globals.find(self.module, name)?;
        Ok(match &*self.globals.get(id).definition {
            Definition::Function { signature, .. } if signature.matches(&call.signature) => {
                let args = call.args.iter().zip(&signature.params);
                args.filter(|(_, param)| param.may_be_captured || param.by_value.is_some())
                    .map(|(arg, _)| arg)
                    .collect()
            }
            _ => call.args.iter().collect(),
        })
    }
}

/// The values that a phi or a select chooses from.
fn choices(kind: &Kind) -> impl Iterator<Item = &Operand> {
    let conditions = usize::from(matches!(kind, Kind::Select(..)));
    kind.operands().into_iter().skip(conditions).filter(|choice| !matches!(choice, Operand::Undef))
}
