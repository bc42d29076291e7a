//! Sharing out the vblank. Time is counted in the words that could be sent to VRAM in it.
//!
//! In order of priority: the tables that every frame needs; the ordinary scrolling of maps; whoever has waited
//! longest, which keeps anyone from starving; others who have waited; then first come, first served.

use core::cell::Cell;

use crate::global::global;
use crate::video::chip::Mode;

/// Setting up one transfer.
const SET_UP: u16 = 24;
/// The colours and a full sprite table.
const ESSENTIALS: u16 = transfer_cost(64, 1) + transfer_cost(320, 1);
/// Two rows and two columns, which is scrolling by up to 16 pixels each way.
pub const MAP_STEP: u16 = transfer_cost(4 * 41, 8);

/// However much the shares take, maps still scroll beside the sound driver.
const LEAST_SHARED: u16 = 2 * MAP_STEP + 2 * 102;
/// What is never held for those who wait. Cells and text cannot wait, so they need some that is open.
pub const KEPT_OPEN: u16 = transfer_cost(112, 6);
/// The largest part that an upload is cut into, from a bank.
const LARGEST_PART: u16 = transfer_cost(1024 + 14, 1);

/// Work that takes time in every vblank.
#[derive(Clone, Copy)]
pub enum Share {
    Scroll,
    Raster,
    VblankHandler,
}

// Apart from the budget, so that a game without them has neither their code nor their RAM.
global! { static SHARES: [Cell<u16>; 3] = [const { Cell::new(0) }; 3]; }
global! { static RESERVES: Cell<bool> = Cell::new(false); }

#[inline(always)]
pub const fn transfer_cost(words: u16, transfers: u16) -> u16 {
    words + transfers * SET_UP
}

/// How often in a row one claimant has been refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct WaitCount(u8);

impl WaitCount {
    pub const ZERO: Self = Self(0);

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}

pub struct Budget {
    pub total: u16,
    /// What is left to share out once the essentials have theirs.
    shared: u16,
    /// What anyone may still claim.
    pub open: u16,
    /// Held for the maps that scrolled in the last frame, and to be held for those that have in this one.
    for_maps: u16,
    next_for_maps: u16,
    /// Held for the claimants who have been refused `seniority` times, and for the others who have been refused.
    for_seniors: u16,
    for_waiters: u16,
    seniority: u8,
    refusals: Refusals,
    /// How the last frame ended.
    last_left: u16,
    last_refusals: Refusals,
}

/// What did not fit one frame.
#[derive(Clone, Copy)]
struct Refusals {
    count: u16,
    /// The time to hold for them.
    cost: u16,
    /// The longest wait among them, and the time to hold for those who share it.
    longest_wait: u8,
    longest_wait_cost: u16,
    /// The largest single claim.
    largest: u16,
}

impl Refusals {
    const NONE: Self = Self { count: 0, cost: 0, longest_wait: 0, longest_wait_cost: 0, largest: 0 };
}

impl Budget {
    pub const ZERO: Self = Self {
        total: 0,
        shared: 0,
        open: 0,
        for_maps: 0,
        next_for_maps: 0,
        for_seniors: 0,
        for_waiters: 0,
        seniority: 0,
        refusals: Refusals::NONE,
        last_left: 0,
        last_refusals: Refusals::NONE,
    };

    /// Takes effect at the next [`Self::renew`].
    pub fn set_total(&mut self, mode: &Mode) {
        let blank_lines = if mode.pal { 312 - mode.height } else { 37 };
        // Two lines go to taking the interrupt and to writing the registers.
        self.total = crate::hw::less_bank_checks(blank_lines - 2) * mode.words_a_line();
        self.shared = self.total - ESSENTIALS;
        if RESERVES.get().get() {
            self.deduct_shares();
        }
    }

    /// Holds time in every vblank from the next on.
    pub fn reserve(&mut self, share: Share, cost: u16) {
        RESERVES.get().set(true);
        SHARES.get()[share as usize].set(cost);
        let before = self.shared;
        self.deduct_shares();
        // What is open goes first, and then what is held for others.
        let mut owed = before.saturating_sub(self.shared);
        for held in [&mut self.open, &mut self.for_waiters, &mut self.for_seniors] {
            (*held, owed) = (held.saturating_sub(owed), owed.saturating_sub(*held));
        }
    }

    fn deduct_shares(&mut self) {
        let reserved = SHARES.get().iter().fold(ESSENTIALS, |sum, share| sum.saturating_add(share.get()));
        self.shared = self.total.saturating_sub(reserved).max(LEAST_SHARED);
    }

    /// What there is to share out. A transfer waits up to two lines for the sound driver to leave the bus.
    #[inline(always)]
    fn available(&self) -> u16 {
        self.shared - if crate::hw::driver_runs() { 2 * 102 } else { 0 }
    }

    /// The most that one claim is sure to be granted in its turn without holding up the maps.
    pub fn largest_claim(&self) -> u16 {
        self.available() - 2 * MAP_STEP
    }

    /// What leaves time for cells, and for the maps that are scrolling.
    fn most_for_waiters(&self) -> u16 {
        self.available().saturating_sub(KEPT_OPEN + (self.for_maps + self.next_for_maps).min(2 * MAP_STEP))
    }

    /// The most tiles that one transfer can have and leave that time.
    pub fn largest_tiles(&self) -> u16 {
        self.most_for_waiters().saturating_sub(transfer_cost(crate::hw::plus_bank_switch(0), 1)) / 16
    }

    /// Whether a claim would be granted in its turn.
    pub fn can_ever_grant(&self, cost: u16) -> bool {
        cost <= self.available()
    }

    /// Whether a claimant is among those who have waited longest.
    pub fn is_senior(&self, waits: WaitCount) -> bool {
        self.seniority != 0 && waits.0 >= self.seniority
    }

    /// Asks for time in the next vblank. `has_room` says whether the queue can hold the transfers.
    pub fn claim(&mut self, cost: u16, has_room: bool, waits: &mut WaitCount) -> bool {
        let senior = self.is_senior(*waits);
        let as_senior = if senior { self.for_seniors.min(cost) } else { 0 };
        let as_waiter = if waits.0 != 0 { self.for_waiters.min(cost - as_senior) } else { 0 };
        let rest = cost - as_senior - as_waiter;
        if has_room && rest <= self.open {
            self.for_seniors -= as_senior;
            self.for_waiters -= as_waiter;
            self.open -= rest;
            *waits = WaitCount::ZERO;
            return true;
        }
        waits.0 = waits.0.saturating_add(1);
        self.count_waiting();
        let largest = self.refusals.largest.max(cost);
        let most = self.most_for_waiters().max(largest);
        let refusals = &mut self.refusals;
        (refusals.cost, refusals.largest) = (refusals.cost.saturating_add(cost).min(most), largest);
        if waits.0 > refusals.longest_wait {
            (refusals.longest_wait, refusals.longest_wait_cost) = (waits.0, 0);
        }
        if waits.0 == refusals.longest_wait {
            refusals.longest_wait_cost = refusals.longest_wait_cost.saturating_add(cost).min(most);
        }
        false
    }

    pub fn count_waiting(&mut self) {
        self.refusals.count = self.refusals.count.saturating_add(1);
    }

    /// Notes that a map is scrolling on one plane or two, so that time is held for it in the next frame, and lets go of
    /// the time that was held for it in this one.
    #[inline(always)]
    pub fn maps_arrive(&mut self, planes: u16) {
        if planes != 1 {
            self.release_maps();
            self.next_for_maps = 2 * MAP_STEP;
            return;
        }
        if self.for_maps != 0 {
            self.for_maps -= MAP_STEP;
            self.open += MAP_STEP;
        }
        self.next_for_maps = if self.next_for_maps == 0 { MAP_STEP } else { 2 * MAP_STEP };
    }

    /// Opens what was held for maps that did not come.
    pub fn release_maps(&mut self) {
        self.open += core::mem::take(&mut self.for_maps);
    }

    /// Leaves nothing to claim for the rest of the frame.
    pub fn exhaust(&mut self) {
        (self.open, self.for_maps, self.for_seniors, self.for_waiters) = (0, 0, 0, 0);
    }

    /// Starts the next frame, if all is calm.
    #[inline(always)]
    pub fn renew(&mut self) {
        self.last_left = self.open + self.for_maps;
        self.for_maps = core::mem::take(&mut self.next_for_maps);
        self.open = self.available() - self.for_maps;
    }

    /// Follows [`Self::renew`] in a frame that may have had refusals, and holds time for them. It returns whether the
    /// next frame must end with this too.
    pub fn settle(&mut self) -> bool {
        let refusals = core::mem::replace(&mut self.refusals, Refusals::NONE);
        self.last_left += self.for_seniors + self.for_waiters;
        self.last_refusals = refusals;
        self.seniority = refusals.longest_wait;
        if refusals.largest > self.open {
            self.release_maps();
            // Where the shares leave too little, one long vblank is better than an upload that never comes.
            if RESERVES.get().get() && refusals.largest <= LARGEST_PART {
                self.open = self.open.max(refusals.largest);
            }
        }
        self.for_seniors = refusals.longest_wait_cost.min(self.open);
        self.for_waiters = refusals.cost.min(self.open).saturating_sub(self.for_seniors);
        self.open -= self.for_seniors + self.for_waiters;
        refusals.count != 0
    }

    /// The time that the last frame took, and how many claims it left waiting.
    pub fn last_frame(&self) -> (u16, u16) {
        (self.total.saturating_sub(self.last_left), self.last_refusals.count)
    }
}
