//! The list of transfers, which grows at both ends. Places in it count in bytes, which spares the 68000 a shift.

use crate::hw::{self, Transfer};

pub const SLOT: u16 = size_of::<Transfer>() as u16;

/// For colours, sprites, and a scroll table for each plane. Those may have to be split, and on the host all may.
pub const FRONT: u16 = if hw::DMA_SPLITS_RAM { 8 } else { 6 } * SLOT;
/// The rest are enough to redraw both planes, with some to spare.
pub const END: u16 = FRONT + 72 * SLOT;

/// Aligned so as to be copied as one long.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
struct Span {
    start: u16,
    end: u16,
}

const EMPTY: Span = Span { start: FRONT, end: FRONT };

pub struct Slots {
    /// Both spans are in order, in whole slots, and within `transfers`.
    filling: Span,
    closed: Span,
    transfers: [Transfer; (END / SLOT) as usize],
}

impl Slots {
    pub const ZERO: Self = Self {
        filling: Span { start: 0, end: 0 },
        closed: Span { start: 0, end: 0 },
        transfers: [Transfer::EMPTY; (END / SLOT) as usize],
    };

    pub fn start(&mut self) {
        self.transfers.iter_mut().for_each(Transfer::prepare);
        self.filling = EMPTY;
    }

    pub fn end(&self) -> u16 {
        self.filling.end
    }

    #[inline(always)]
    pub fn push_back(&mut self) -> &mut Transfer {
        let place = self.filling.end;
        assert!(place < END, "a transfer was not claimed");
        self.filling.end += SLOT;
        // SAFETY: it is a slot's place, and was just checked.
        unsafe { &mut *self.transfers.as_mut_ptr().byte_add(place.into()) }
    }

    /// A slot that [`Self::extend_to`] may later add. `place` is a whole number of slots past [`Self::end`].
    #[inline(always)]
    pub fn ahead(&mut self, place: u16) -> Option<&mut Transfer> {
        debug_assert!(place.is_multiple_of(SLOT));
        // SAFETY: it is a slot's place, and was just checked.
        (place < END).then(|| unsafe { &mut *self.transfers.as_mut_ptr().byte_add(place.into()) })
    }

    #[inline(always)]
    pub fn extend_to(&mut self, end: u16) {
        assert!(end <= END, "a transfer was not claimed");
        self.filling.end = end;
    }

    #[inline(always)]
    pub fn push_front(&mut self) -> &mut Transfer {
        let Some(start) = self.filling.start.checked_sub(SLOT) else { panic!("a transfer was not claimed") };
        self.filling.start = start;
        // SAFETY: it is the place of the slot before a valid start.
        unsafe { &mut *self.transfers.as_mut_ptr().byte_offset((self.filling.start as i16).into()) }
    }

    pub fn waiting(&self) -> &[Transfer] {
        &self.transfers[usize::from(self.filling.start / SLOT)..usize::from(self.filling.end / SLOT)]
    }

    /// Sets the transfers aside for [`Self::send`], which must come before the next push.
    #[inline(always)]
    pub fn close(&mut self) {
        self.closed = core::mem::replace(&mut self.filling, EMPTY);
    }

    /// Interrupts must be masked.
    #[inline(always)]
    pub fn send(&self) {
        let Span { start, end } = self.closed;
        let count = usize::from((end - start) / SLOT);
        // SAFETY: the span is within the transfers.
        hw::send(unsafe {
            core::slice::from_raw_parts(self.transfers.as_ptr().byte_offset((start as i16).into()), count)
        });
    }
}
