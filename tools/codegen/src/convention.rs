//! Where a function finds its arguments and leaves its results.

use mega_isa::{Reg, Size};
use serde::{Deserialize, Serialize};

use crate::llvm::{Param, Signature, Type};
use crate::registers::RegSet;

/// The registers that a function which is only called by name may overwrite: `d0` to `d3` and `a0` to `a2`.
const PRIVATE_SCRATCH: RegSet = RegSet(0x070F);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    /// For functions that only our own code calls, and only by name.
    #[default]
    Private,
    /// For calls through a pointer. It treats pointers and 32-bit integers alike, because LLVM merges functions that
    /// differ only in that.
    Indirect,
    /// GCC's, for functions that assembly defines or calls.
    C,
    /// [`Self::C`] as compiled C needs it. A struct of under four bytes lies at the end of its slot, and a result that
    /// may be a pointer is also left in `a0`, where GCC for Linux looks for it.
    CompiledC,
    /// For the target of an interrupt's vector. It keeps every register, and returns by `RTE`.
    Interrupt,
    /// [`Self::Interrupt`] that keeps one address register in the user's stack pointer, which is 16 cycles quicker
    /// than the stack. Nothing else in the program may use that while the handler can run.
    InterruptWithUsp,
}

impl Style {
    /// The style that a function asks for by its `link_section`. Stable Rust has no other way to say it.
    pub fn of_section(name: &str) -> Option<Self> {
        match name {
            ".text.interrupt" => Some(Self::Interrupt),
            ".text.interrupt.usp" => Some(Self::InterruptWithUsp),
            _ => None,
        }
    }

    /// What a function may overwrite without saving it.
    pub fn scratch(self) -> RegSet {
        match self {
            Self::Private => PRIVATE_SCRATCH,
            Self::Indirect | Self::C | Self::CompiledC => RegSet::SCRATCH,
            Self::Interrupt | Self::InterruptWithUsp => RegSet::EMPTY,
        }
    }

    pub fn is_c(self) -> bool {
        matches!(self, Self::C | Self::CompiledC)
    }

    pub fn is_interrupt(self) -> bool {
        matches!(self, Self::Interrupt | Self::InterruptWithUsp)
    }
}

/// Where one limb goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Reg(Reg, Size),
    /// At the end of the four bytes that start at this offset in the caller's outgoing area.
    Stack(u32, Size),
    /// The limb points to this many bytes, which are themselves at this offset in the outgoing area.
    StackCopy {
        offset: u32,
        length: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
    pub style: Style,
    /// A place for each limb of each parameter.
    pub params: Vec<Place>,
    pub results: Vec<Place>,
    /// The bytes that the caller reserves for both.
    pub stack_size: u32,
    pub scratch: RegSet,
}

/// The size of the register that holds each limb of a scalar.
pub fn limb_size(bits: u32) -> Size {
    match bits {
        ..=8 => Size::Byte,
        9..=16 => Size::Word,
        _ => Size::Long,
    }
}

impl Convention {
    pub fn new(style: Style, signature: &Signature) -> Self {
        let scratch = style.scratch();
        let mut params = Assigner { style, free: if style.is_c() { RegSet::EMPTY } else { scratch }, stack_size: 0 };
        let places = signature.params.iter().flat_map(|param| params.assign(param, true)).collect();
        let free = if style.is_c() { scratch & RegSet::DATA } else { scratch };
        let mut results = Assigner { style, free, stack_size: params.stack_size };
        Self {
            style,
            params: places,
            results: results.assign(&signature.result, false),
            stack_size: results.stack_size,
            scratch,
        }
    }

    /// Whether the function leaves a copy of its result in `a0`. Callers read only `d0`, as GCC for bare machines does.
    pub fn repeats_result(&self) -> bool {
        self.style == Style::CompiledC && self.results == [Place::Reg(Reg::d(0), Size::Long)]
    }

    /// Whether a caller that assumes `other` can call a function that has this convention.
    pub fn serves_as(&self, other: &Self) -> bool {
        (&self.params, &self.results, self.scratch) == (&other.params, &other.results, other.scratch)
            && (self.repeats_result() || !other.repeats_result())
    }
}

struct Assigner {
    style: Style,
    free: RegSet,
    stack_size: u32,
}

impl Assigner {
    fn assign(&mut self, param: &Param, is_argument: bool) -> Vec<Place> {
        if let (Some((length, _)), true) = (param.by_value, self.style.is_c()) {
            let padding = if self.style == Style::CompiledC && (1..4).contains(&length) { 4 - length } else { 0 };
            return vec![Place::StackCopy { offset: self.reserve(length) + padding, length }];
        }
        let mut places = Vec::new();
        for (_, scalar) in param.ty.scalars() {
            let (bits, first) = (scalar.bits().unwrap_or(0), places.len());
            let wants_address = match self.style {
                Style::Indirect => bits == 32 && is_argument,
                _ => *scalar == Type::Ptr,
            };
            places.extend((0..bits.div_ceil(32)).map(|_| self.place(limb_size(bits), wants_address)));
            // Limbs are listed lowest first, and C puts the highest first.
            places[first..].reverse();
        }
        places
    }

    fn place(&mut self, size: Size, wants_address: bool) -> Place {
        let usable = if size == Size::Long { self.free } else { self.free & RegSet::DATA };
        let preferred = usable & if wants_address { RegSet::ADDRESS } else { RegSet::DATA };
        let Some(reg) = preferred.iter().chain(usable.iter()).next() else {
            return Place::Stack(self.reserve(4), size);
        };
        self.free = self.free - RegSet::of(reg);
        Place::Reg(reg, size)
    }

    fn reserve(&mut self, length: u32) -> u32 {
        let offset = self.stack_size;
        self.stack_size = offset.saturating_add(length.next_multiple_of(4));
        offset
    }
}
