//! Where entities are kept, and the list of those that are awake.

use core::num::NonZeroI16;

use super::kind_lists::KindLists;
use crate::entity::Status;
use crate::{Entity, Handle};

/// On the console a slot is an offset in bytes, so that following one takes no multiplying.
const IS_OFFSET: bool = cfg!(target_arch = "m68k");

/// The bytes of a slot.
pub(super) const SLOT: u16 = size_of::<Slot>() as u16;

/// A place in an array of entities or of particles. It is only ever used with the array that it was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(NonZeroI16);

impl Slot {
    /// What offsets count from, so that they are never 0 and a signed word reaches all of work RAM.
    const fn origin<T, const N: usize>() -> isize {
        assert!(N <= i16::MAX as usize, "a world holds at most 32767 entities");
        let reach = if IS_OFFSET { size_of::<T>() * N } else { 0 };
        assert!(reach <= 0x1_0000, "this world is larger than the console's RAM");
        if reach > i16::MAX as usize { 0x7FFF } else { -1 }
    }

    /// The place of an index, which must be under `N`, in a `[T; N]`.
    #[inline(always)]
    pub const fn of<T, const N: usize>(index: u16) -> Self {
        let offset = if IS_OFFSET { index.wrapping_mul(size_of::<T>() as u16) } else { index };
        // SAFETY: an index is under 32,767. An offset is even, since `T` holds words, and its origin is odd.
        Self(unsafe { NonZeroI16::new_unchecked(offset.wrapping_sub(const { Self::origin::<T, N>() } as u16) as i16) })
    }

    /// Each place in a `[T; N]`.
    #[inline(always)]
    pub const fn all<T, const N: usize>() -> &'static [Self; N] {
        &const {
            let (mut slots, mut index) = ([Self::of::<T, N>(0); N], 0);
            while index < N {
                slots[index] = Self::of::<T, N>(index as u16);
                index += 1;
            }
            slots
        }
    }

    /// What [`Self::locate`] needs of a `[T; N]`.
    #[inline(always)]
    pub fn base<T, const N: usize>(start: *const T) -> *const u8 {
        let origin = const { Self::origin::<T, N>() };
        if IS_OFFSET { start.wrapping_byte_offset(origin) } else { start.wrapping_offset(origin) }.cast()
    }

    /// # Safety
    /// `base` must be that of the array that it was made for, whose items have that `size`.
    #[inline(always)]
    pub unsafe fn locate<T>(self, base: *const u8, size: usize) -> *mut T {
        let item = base.wrapping_offset(isize::from(self.0.get()) * if IS_OFFSET { 1 } else { size as isize });
        // SAFETY: it is in the array.
        unsafe { core::hint::assert_unchecked(!item.is_null()) };
        item.cast_mut().cast()
    }
}

/// The slots of a list. Counting them down in a word makes a quicker loop than a slice's.
#[inline(always)]
fn counted(slots: &[Slot]) -> impl Iterator<Item = Slot> {
    let (mut next, mut left) = (slots.as_ptr(), slots.len() as u16);
    core::iter::from_fn(move || {
        left = left.checked_sub(1)?;
        // SAFETY: one was left.
        let slot = unsafe { *next };
        next = next.wrapping_add(1);
        Some(slot)
    })
}

impl<D> Entity<D> {
    /// Puts it before another in the list of the free, or in one of sleepers. No game can change it there.
    #[inline(always)]
    pub(super) fn shelve(&mut self, status: Status, next: Option<Slot>) {
        self.set_status(status);
        self.next_of_kind = next;
    }

    /// What it was [shelved](Self::shelve) before. It must still be in that list.
    #[inline(always)]
    pub(super) fn next(&self) -> Option<Slot> {
        self.next_of_kind
    }
}

/// Every entity is in one list: `awake`, the free ones, or one of the sleepers'.
#[repr(C)]
pub(crate) struct Slots<D, const N: usize> {
    free: Option<Slot>,
    /// Whether anything may have put `awake` out of order since the step went over it.
    pub is_unsorted: bool,
    /// Whether the game has had them all to change since the last step.
    pub are_all_steered: bool,
    /// Unless this is set, every child and every parent is asleep.
    pub may_have_children_awake: bool,
    /// The length of step for which those that coast have their strides, or 0 if none coasts.
    pub coasting_length: i16,
    /// Those in `awake` that have a collider, again by kind.
    pub kinds: KindLists,
    /// From front to back, with those despawned since the step began.
    pub awake: heapless::Vec<Slot, N, u16>,
    /// It never shrinks, so a slot stays good.
    pub entities: Entities<D, N>,
}

pub(crate) struct Entities<D, const N: usize>(heapless::Vec<Entity<D>, N, u16>);

impl<D, const N: usize> Entities<D, N> {
    /// A handle's low bits are an index, and the rest count how often that place has been reused.
    const GENERATION: u32 = N.next_power_of_two() as u32;

    #[inline(always)]
    fn slot(index: u16) -> Slot {
        Slot::of::<Entity<D>, N>(index)
    }

    #[inline(always)]
    pub fn base(&self) -> *const u8 {
        Slot::base::<Entity<D>, N>(self.0.as_ptr())
    }

    /// The same, for changing the entities.
    #[inline(always)]
    pub fn base_mut(&mut self) -> *const u8 {
        Slot::base::<Entity<D>, N>(self.0.as_mut_ptr())
    }

    /// # Safety
    /// `base` must be that of the entities that the slot was made for.
    #[inline(always)]
    pub unsafe fn locate(base: *const u8, slot: Slot) -> *mut Entity<D> {
        // SAFETY: by the caller's promise.
        unsafe { slot.locate(base, size_of::<Entity<D>>()) }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> &Entity<D> {
        // SAFETY: a slot is made only for an entity that is there, and is only used with the entities that made it.
        unsafe { &*Self::locate(self.base(), slot) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: Slot) -> &mut Entity<D> {
        // SAFETY: as in `get`.
        unsafe { &mut *Self::locate(self.base_mut(), slot) }
    }

    /// Two entities, if they differ.
    #[inline(always)]
    pub fn pair(&mut self, first: Slot, second: Slot) -> Option<[&mut Entity; 2]> {
        let base = self.base_mut();
        // SAFETY: as in `get`, and they do not overlap.
        (first != second).then(|| [first, second].map(|slot| unsafe { &mut *Self::locate(base, slot) }.bare_mut()))
    }

    /// The slot of the entity that has a handle, or else has had it or will, unless that place has never been used.
    #[inline(always)]
    fn place_of(&self, handle: Handle) -> Option<Slot> {
        let index = handle.0 as u16 & (Self::GENERATION - 1) as u16;
        // SAFETY: there are at most `N` entities.
        (index < self.0.len() as u16).then(|| unsafe { *Slot::all::<Entity<D>, N>().get_unchecked(usize::from(index)) })
    }

    #[inline(always)]
    pub fn find(&self, handle: Handle) -> Option<Slot> {
        self.place_of(handle).filter(|&slot| self.get(slot).handle == handle && self.get(slot).is_there())
    }

    /// An entity's handle. The optimiser is told where that leads, so [finding](Self::find) it again is free. This
    /// holds up because the slot comes from a table: arithmetic would be rearranged differently in the two places.
    #[inline(always)]
    pub fn handle_of(&self, slot: Slot) -> Handle {
        let handle = self.get(slot).handle;
        // SAFETY: a handle's index is that of its entity.
        unsafe { core::hint::assert_unchecked(self.place_of(handle).unwrap_unchecked() == slot) };
        // SAFETY: no slot is before the origin. With the sign, the optimiser sees that changing the entity leaves the
        // world's other fields alone.
        unsafe { core::hint::assert_unchecked(const { Slot::origin::<Entity<D>, N>() } > 0 || slot.0.get() > 0) };
        handle
    }

    pub fn all(&self) -> &[Entity<D>] {
        &self.0
    }

    pub fn all_mut(&mut self) -> &mut [Entity<D>] {
        &mut self.0
    }
}

impl<D, const N: usize> Slots<D, N> {
    pub const fn new() -> Self {
        Self {
            free: None,
            is_unsorted: false,
            are_all_steered: false,
            may_have_children_awake: false,
            coasting_length: 0,
            kinds: KindLists::new(),
            awake: heapless::Vec::new(),
            entities: Entities(heapless::Vec::new()),
        }
    }

    /// The place that is so many bytes into a list of slots. The 68000 takes a signed word as an index for free.
    #[inline(always)]
    pub fn at(list: *mut Slot, bytes: u16) -> *mut Slot {
        list.wrapping_byte_offset(if N < 0x4000 { bytes as i16 as isize } else { bytes as isize })
    }

    /// Frees every entity. The sleepers' lists must be emptied too.
    pub fn clear(&mut self) {
        self.awake.clear();
        (self.free, self.kinds) = (None, KindLists::new());
        for index in (0..self.entities.0.len() as u16).rev() {
            self.release(Entities::<D, N>::slot(index));
        }
    }

    /// Adds an entity, awake and at the back. `make` must not panic.
    #[inline(always)]
    pub fn insert(&mut self, make: impl FnOnce(Handle) -> Entity<D>) -> Option<Slot> {
        let (base, count) = (self.entities.base_mut(), self.entities.0.len());
        // SAFETY: the place is a free entity's, whose data is moved out and dropped last, or else the first unused one.
        let (slot, _old_data) = unsafe {
            let (slot, handle, old_data) = match self.free {
                Some(slot) => {
                    let old = &*Entities::<D, N>::locate(base, slot);
                    self.free = old.next();
                    (slot, old.handle.0 + Entities::<D, N>::GENERATION, Some(core::ptr::read(&old.data)))
                }
                None if count < N => {
                    self.entities.0.set_len(count + 1);
                    (Entities::<D, N>::slot(count as u16), count as u32, None)
                }
                None => return None,
            };
            Entities::<D, N>::locate(self.entities.base_mut(), slot).write(make(Handle(handle)));
            (slot, old_data)
        };
        self.add_to_lists(slot);
        Some(slot)
    }

    /// Adds an entity that is in no list to the back of those that are awake.
    #[inline(always)]
    pub fn list(&mut self, slot: Slot) {
        self.entities.get_mut(slot).shelve(Status::Awake, None);
        self.may_have_children_awake = true;
        self.add_to_lists(slot);
    }

    #[inline(never)]
    fn add_to_lists(&mut self, slot: Slot) {
        // There is room for every entity.
        let _ = self.awake.push(slot);
        self.kinds.add(&mut self.entities, slot);
    }

    /// Frees an entity that is not in `awake`.
    #[inline(always)]
    pub fn release(&mut self, slot: Slot) {
        let entity = self.entities.get_mut(slot);
        // A place that has run out of generations is retired, so that no handle comes back. A world lasts for
        // 2,000 million spawns or more.
        let is_spent = entity.handle.0.checked_add(Entities::<D, N>::GENERATION).is_none();
        entity.shelve(Status::Free, if is_spent { None } else { self.free.replace(slot) });
    }

    #[inline(always)]
    pub fn listed(&self) -> impl Iterator<Item = &Entity<D>> {
        counted(&self.awake).map(|slot| self.entities.get(slot))
    }

    #[inline(always)]
    pub fn listed_mut(&mut self) -> impl Iterator<Item = &mut Entity<D>> {
        let base = self.entities.base_mut();
        // SAFETY: as in `get`, and no entity is in the list twice.
        counted(&self.awake).map(move |slot| unsafe { &mut *Entities::<D, N>::locate(base, slot) })
    }
}
