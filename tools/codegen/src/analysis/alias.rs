//! Alias analysis: whether two instructions can touch the same bytes.
//!
//! Two accesses are apart if their [`Object`]s are, if their addresses differ by a large enough constant, or if they
//! are offsets from one base whose ranges do not meet. The last is what shows that an element of an array, whose index
//! has been checked, is not a field beside the array.

use std::cell::OnceCell;

use mega_isa::Size;

use super::{Induction, Loops, Offsets, Range, Ranges};
use crate::ir::{BlockId, Constant, Function, Object, Op, Value};

/// How many additions and loops an address is followed through.
const MAX_DEPTH: u32 = 6;

/// Where a load or store goes.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub root: Root,
    /// The operand that is added to the root, and how much of it.
    index: Option<(Value, Size)>,
    pub offset: i32,
    pub size: Size,
    pub object: Object,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    /// With no offset.
    Constant(Constant),
    Value(Value),
}

impl Root {
    /// An address as a root plus a number.
    fn of(function: &Function, address: Value) -> (Self, i32) {
        let (value, offset) = function.without_offset(address);
        match function.as_constant(value) {
            Some(constant @ (Constant::Address(_, start) | Constant::Frame(_, start))) => {
                (Self::Constant(constant.plus(start.wrapping_neg())), start.wrapping_add(offset))
            }
            _ => (Self::Value(value), offset),
        }
    }
}

impl Location {
    /// `None` unless the value is a plain load or store.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let inst = &function[value];
        let (position, access) = inst.op.access().filter(|(_, access)| !access.volatile)?;
        let (root, start) = Root::of(function, inst.args[position]);
        let index = access.index.map(|size| (inst.args[position + 1], size));
        Some(Self { root, index, offset: access.offset.wrapping_add(start), size: inst.size, object: access.object })
    }

    /// How far `other` starts after this one, if that is known.
    pub fn distance_to(&self, other: &Self) -> Option<i32> {
        ((self.root, self.index) == (other.root, other.index)).then(|| other.offset.wrapping_sub(self.offset))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.distance_to(other) == Some(0) && self.size == other.size
    }

    pub fn has_index(&self) -> bool {
        self.index.is_some()
    }

    fn misses(&self, other: &Self, distances: Range) -> bool {
        let overlapping =
            Range::between(Size::Long, 1 - i64::from(other.size.bytes()), i64::from(self.size.bytes()) - 1);
        distances.intersect(overlapping).is_none()
    }

    /// Whether that is so, where it is plain to see.
    fn is_apart_from(&self, other: &Self) -> Option<bool> {
        match (self.distance_to(other), self.root, other.root) {
            (Some(distance), ..) => {
                Some(self.misses(other, Range::between(Size::Long, distance.into(), distance.into())))
            }
            _ if !self.object.may_overlap(other.object) => Some(true),
            // Two symbols may be names of one object, but no symbol names a part of the frame.
            (_, Root::Constant(Constant::Frame(..)), Root::Constant(Constant::Address(..)))
            | (_, Root::Constant(Constant::Address(..)), Root::Constant(Constant::Frame(..))) => {
                Some(self.index.is_none() && other.index.is_none())
            }
            _ => None,
        }
    }
}

/// Whether a plain load or store can change places with another instruction, as far as memory goes.
pub fn can_pass(function: &Function, access: Value, other: Value) -> bool {
    let op = function[other].op;
    if op.is_pure() || matches!(function[access].op, Op::Load(_)) && !op.has_effect() {
        return true;
    }
    let locations = Location::of(function, access).zip(Location::of(function, other));
    locations.is_some_and(|(a, b)| a.is_apart_from(&b) == Some(true))
}

/// Answers the questions that may need ranges, for a function that does not change meanwhile.
///
/// Each is about a location and an instruction in a block that the values of the location's address dominate.
pub struct Aliases<'f> {
    function: &'f Function,
    ranges: OnceCell<Ranges>,
    homes: OnceCell<Vec<BlockId>>,
}

/// The range of an offset, which is worked out only if it is asked for.
enum Part {
    Number(i32),
    Value(Value),
    /// How far a pointer of this loop goes.
    Travel(usize, i32),
}

impl<'f> Aliases<'f> {
    pub fn of(function: &'f Function) -> Self {
        Self { function, ranges: OnceCell::new(), homes: OnceCell::new() }
    }

    pub fn may_write(&self, value: Value, block: BlockId, location: &Location) -> bool {
        let op = self.function[value].op;
        op.has_effect() && self.may_touch(value, block, location, false)
    }

    pub fn may_read_or_write(&self, value: Value, block: BlockId, location: &Location) -> bool {
        !self.function[value].op.is_pure() && self.may_touch(value, block, location, true)
    }

    fn may_touch(&self, value: Value, block: BlockId, location: &Location, or_read: bool) -> bool {
        let overlaps = |objects: &[Object]| objects.iter().any(|object| object.may_overlap(location.object));
        match (self.function[value].op, Location::of(self.function, value)) {
            (_, Some(other)) => {
                !location.is_apart_from(&other).unwrap_or_else(|| self.ranges_miss(location, &other, block))
            }
            // It may be how the program synchronises with an interrupt or a chip.
            (Op::Load(volatile) | Op::Store(volatile), _) => {
                !location.object.is_hidden() || overlaps(&[volatile.object])
            }
            (Op::Call(call), _) => match &self.function.calls[call as usize].effects {
                Some(effects) => overlaps(&effects.writes) || or_read && overlaps(&effects.reads),
                None => true,
            },
            _ => true,
        }
    }

    fn ranges_miss(&self, location: &Location, other: &Location, block: BlockId) -> bool {
        let [(base, parts), (other_base, other_parts)] = [location, other].map(|it| self.split(it.root, it.offset));
        if base != other_base || location.has_index() || other.has_index() {
            return false;
        }
        let range = |part: &Part| self.range(part, block);
        let terms = other_parts.iter().map(range).chain(parts.iter().map(|part| range(part).negated()));
        terms.reduce(Range::plus).is_some_and(|distances| location.misses(other, distances))
    }

    pub fn ranges(&self) -> &Ranges {
        self.ranges.get_or_init(|| Ranges::of(self.function))
    }

    fn range(&self, part: &Part, block: BlockId) -> Range {
        match *part {
            Part::Number(number) => Range::between(Size::Long, number.into(), number.into()),
            Part::Value(value) => self.ranges().at(self.function, value, Size::Long, block),
            Part::Travel(id, step) => match self.ranges().last_turn(self.function, &Loops::of(self.function), id) {
                Some(last) => {
                    Range::between(Size::Long, (last * i64::from(step)).min(0), (last * i64::from(step)).max(0))
                }
                None => Range::full(Size::Long),
            },
        }
    }

    /// An address as a base and the offsets that it may have from that.
    pub fn offsets(&self, address: Value, block: BlockId) -> (Root, Offsets) {
        let (function, (root, offset)) = (self.function, Root::of(self.function, address));
        let (base, parts) = self.split(root, offset);
        let offsets = |part: &Part| {
            let (bounds, stride) = match *part {
                Part::Number(number) => return Offsets::exactly(number),
                Part::Travel(_, step) => (self.range(part, block).bounds(true), step.into()),
                Part::Value(value) => match function.with_number(value, Op::Mul, Size::Long) {
                    Some((index, length @ 1..)) => {
                        let ((low, high), length) =
                            (self.range(&Part::Value(index), block).bounds(true), i64::from(length));
                        ((low * length, high * length), length)
                    }
                    _ => (self.range(part, block).bounds(true), 1 << self.ranges().zeros(function, value).min(16)),
                },
            };
            Offsets::multiples(stride, bounds)
        };
        (base, parts.iter().map(offsets).fold(Offsets::exactly(0), Offsets::plus))
    }

    /// An address as a base and the parts of its offset. Any choice of base is right, and the pointer is the useful one.
    fn split(&self, root: Root, offset: i32) -> (Root, Vec<Part>) {
        let function = self.function;
        let (mut base, mut parts) = (root, vec![Part::Number(offset)]);
        for _ in 0..MAX_DEPTH {
            let Root::Value(value) = base else { break };
            let (pointer, part) = match (function[value].op, function[value].size, &function[value].args[..]) {
                (Op::Add, Size::Long, &[index, object])
                    if function.is_floating(object) && !function.is_floating(index) =>
                {
                    match function.as_number(object, Size::Long) {
                        Some(number) => (index, Part::Number(number)),
                        None => (object, Part::Value(index)),
                    }
                }
                (Op::Add, Size::Long, &[pointer, index]) => (pointer, Part::Value(index)),
                (Op::Param, Size::Long, _) if let Some((id, variable)) = self.induction(value) => {
                    (variable.start, Part::Travel(id, variable.step))
                }
                _ => break,
            };
            let (root, offset) = Root::of(function, pointer);
            parts.extend([part, Part::Number(offset)]);
            base = root;
        }
        (base, parts)
    }

    fn induction(&self, param: Value) -> Option<(usize, Induction)> {
        let loops = Loops::of(self.function);
        let id = loops.headed_by(self.homes.get_or_init(|| self.function.homes())[param.index()])?;
        Some((id, Induction::all(self.function, &loops.all[id]).into_iter().find(|it| it.param == param)?))
    }
}
