//! Types and their layout in memory, as the target's data layout string defines it.

use std::rc::Rc;

/// The only data layout that the rules below describe.
pub const DATA_LAYOUT: &str = "E-m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16";

/// An IEEE format, valued as its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Half = 16,
    Single = 32,
    Double = 64,
    Quad = 128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Int(u32),
    Float(Float),
    Ptr,
    Array(u32, Rc<Type>),
    Vector(u32, Rc<Type>),
    Struct { fields: Rc<[Type]>, packed: bool },
}

impl Type {
    /// The width of an integer, float or pointer.
    pub fn bits(&self) -> Option<u32> {
        match self {
            Self::Int(bits) => Some(*bits),
            Self::Float(format) => Some(*format as u32),
            Self::Ptr => Some(32),
            _ => None,
        }
    }

    /// The lanes of a vector, or a scalar as one lane.
    pub fn lanes(&self) -> (u32, &Self) {
        match self {
            Self::Vector(count, lane) => (*count, lane),
            scalar => (1, scalar),
        }
    }

    pub fn align(&self) -> u32 {
        match self {
            Self::Void | Self::Int(..=8) | Self::Struct { packed: true, .. } => 1,
            Self::Int(..=32) | Self::Ptr => 2,
            Self::Int(_) => 4,
            Self::Float(format) => *format as u32 / 8,
            Self::Array(_, element) => element.align(),
            Self::Vector(..) => self.stored_size().next_power_of_two(),
            Self::Struct { fields, .. } => fields.iter().map(Self::align).max().unwrap_or(1),
        }
    }

    /// The bytes that a store writes. Sizes saturate, so that the parser can refuse those past its limit.
    pub fn stored_size(&self) -> u32 {
        match self {
            Self::Void => 0,
            Self::Array(count, element) => count.saturating_mul(element.size()),
            Self::Vector(count, lane) => count.saturating_mul(lane.bits().unwrap_or(0)).div_ceil(8),
            Self::Struct { .. } => {
                let end = self.members().last().map_or(0, |(offset, field)| offset.saturating_add(field.size()));
                round_up(end, self.align())
            }
            scalar => scalar.bits().unwrap_or(0).div_ceil(8),
        }
    }

    /// The distance between neighbours in an array.
    pub fn size(&self) -> u32 {
        round_up(self.stored_size(), self.align())
    }

    /// The fields, elements or lanes, each with its offset in bytes.
    pub fn members(&self) -> Box<dyn Iterator<Item = (u32, &Self)> + '_> {
        match self {
            Self::Array(count, element) => Box::new(repeated(*count, element, element.size())),
            Self::Vector(count, lane) => Box::new(repeated(*count, lane, lane.stored_size())),
            Self::Struct { fields, packed } => Box::new(fields.iter().scan(0, |end: &mut u32, field| {
                let offset = if *packed { *end } else { round_up(*end, field.align()) };
                *end = offset.saturating_add(field.size());
                Some((offset, field))
            })),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Every integer, float and pointer within, in order, each with its offset in bytes.
    pub fn scalars(&self) -> Vec<(u32, &Self)> {
        if self.bits().is_some() {
            return vec![(0, self)];
        }
        self.members()
            .flat_map(|(base, member)| {
                member.scalars().into_iter().map(move |(offset, scalar)| (base + offset, scalar))
            })
            .collect()
    }

    /// How many registers hold a value of this type: one for each 32 bits of each scalar.
    pub fn limb_count(&self) -> usize {
        match self {
            Self::Array(count, element) | Self::Vector(count, element) => {
                (*count as usize).saturating_mul(element.limb_count())
            }
            Self::Struct { fields, .. } => fields.iter().map(Self::limb_count).fold(0, usize::saturating_add),
            scalar => scalar.bits().unwrap_or(0).div_ceil(32) as usize,
        }
    }
}

fn repeated(count: u32, member: &Type, stride: u32) -> impl Iterator<Item = (u32, &Type)> {
    (0..count).map(move |index| (index * stride, member))
}

fn round_up(size: u32, align: u32) -> u32 {
    size.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
