//! Where a game keeps a save.

use core::fmt;
use core::marker::PhantomData;

use super::Save;
use super::checksum::crc_of;
use super::place::{Place, SLOTS};

/// Where a save of type `T` lies in save RAM.
///
/// Make it a `const`. The build then fails if the save may not fit, or if its slots overlap those of another save.
///
/// ```
/// # use megadrive::save::{Savable, Save, Slot};
/// # #[derive(Savable)] struct Progress { level: u8 }
/// # impl Save for Progress { const NAME: &str = "progress"; const VERSION: u16 = 1; }
/// # #[derive(Savable)] struct World { cells: [u8; 1500] }
/// # impl Save for World { const NAME: &str = "world"; const VERSION: u16 = 1; }
/// const FILES: [Slot<Progress>; 3] = [Slot::new(0), Slot::new(1), Slot::new(2)];
/// const WORLD: Slot<World> = Slot::spanning(3, 2);
/// ```
pub struct Slot<T> {
    claims: Claims,
    kind: PhantomData<fn() -> T>,
}

/// A slot, whatever its type.
#[derive(Clone, Copy)]
pub struct Claims {
    pub own: &'static Claim,
    pub former: Option<&'static Claim>,
}

/// That a save lies in a place. The linker finds these in the ROM, to check that no two overlap:
/// `tools/link/src/save_slots.rs` knows the layout.
#[repr(C)]
pub struct Claim {
    mark: [u8; 8],
    text: *const u8,
    text_length: u16,
    pub version: u16,
    pub place: Place,
    /// The CRC of the name.
    pub name: u32,
    pub shape: u32,
}

// SAFETY: nothing reads through `text` but the linker.
unsafe impl Sync for Claim {}

/// Every claim of `T`, by count and then by first slot. Each is a constant of its own, so that a `const` slot brings
/// only its own into the ROM. A row ends with a claim to no slots, by which the linker tells it from a game's array.
macro_rules! every_claim {
    ($($count:literal)*) => {
        &[$(every_claim!($count: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*]
    };
    ($count:literal: $($first:literal)*) => {
        &[$(&Self::claim($first, $count),)* &Self::claim(0, 0)]
    };
}

impl<T: Save> Slot<T> {
    const NAME: u32 = crc_of(T::NAME);
    const CLAIMS: &[&[&Claim; SLOTS as usize + 1]; SLOTS as usize] =
        every_claim!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);

    const fn claim(first: u8, count: u8) -> Claim {
        let (text, text_length, place) = (T::NAME.as_ptr(), T::NAME.len() as u16, Place { first, count });
        Claim { mark: *b"SaveSlot", text, text_length, version: T::VERSION, place, name: Self::NAME, shape: T::SHAPE }
    }

    #[track_caller]
    #[inline(always)]
    const fn find_claim(first: u8, count: u8) -> &'static Claim {
        assert!(Place { first, count }.exists(), "save slots are numbered 0 to 15");
        Self::CLAIMS[count as usize - 1][first as usize]
    }

    /// One of the slots 0 to 15, which holds up to 1,004 bytes. A cartridge with 8 KiB has only the first four.
    ///
    /// # Panics
    /// If there is no such slot, or a `T` may be too large for it.
    #[track_caller]
    #[inline(always)]
    pub const fn new(number: u8) -> Self {
        Self::spanning(number, 1)
    }

    /// `count` slots from `first` on, as one that holds 1,024 bytes more for each further slot.
    ///
    /// It finds the save that an earlier release kept in some of these slots, so a slot can grow where it is.
    ///
    /// # Panics
    /// As [`new`](Self::new).
    #[track_caller]
    #[inline(always)]
    pub const fn spanning(first: u8, count: u8) -> Self {
        let own = Self::find_claim(first, count);
        assert!(
            T::MAX_SIZE <= Place { first, count }.capacity() as usize,
            "the save is too large for its slot: use `Slot::spanning`, which finds the saves that players already have"
        );
        Self { claims: Claims { own, former: None }, kind: PhantomData }
    }

    /// Also finds the save that an earlier release kept in `count` slots from `first` on. The next store moves it here.
    ///
    /// The old slots stay taken, since some players' saves are still there.
    ///
    /// ```
    /// # use megadrive::save::{Savable, Save, Slot};
    /// # #[derive(Savable)] struct World { cells: [u8; 1500] }
    /// # impl Save for World { const NAME: &str = "world"; const VERSION: u16 = 2; }
    /// // It has outgrown slot 0, and another save has slot 1.
    /// const WORLD: Slot<World> = Slot::spanning(2, 2).moved_from(0, 1);
    /// ```
    ///
    /// # Panics
    /// If there are no such slots, or they overlap the new ones.
    #[track_caller]
    #[must_use]
    #[inline(always)]
    pub const fn moved_from(self, first: u8, count: u8) -> Self {
        let former = Self::find_claim(first, count);
        assert!(
            !former.place.overlaps(self.claims.own.place),
            "the old slots overlap the new: move the save to free slots, or cover all its old ones and drop `moved_from`"
        );
        Self { claims: Claims { former: Some(former), ..self.claims }, ..self }
    }

    /// Hidden from the optimiser, which would otherwise leave the linker no claims to find.
    #[inline(always)]
    pub(super) fn claims(self) -> Claims {
        core::hint::black_box(self.claims)
    }
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

impl<T> fmt::Debug for Slot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { first, count } = self.claims.own.place;
        f.debug_struct("Slot").field("first", &first).field("count", &count).finish()
    }
}
