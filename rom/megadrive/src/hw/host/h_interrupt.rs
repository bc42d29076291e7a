//! The H-interrupt. Handlers are called; programs of writes are not played, as the model draws nothing.

use core::cell::Cell;

use super::machine;
use crate::hw::{Aside, HandlesLines};

#[derive(Clone, Copy)]
pub struct Entry(pub(super) fn());

impl Entry {
    pub fn of<H: HandlesLines>() -> Self {
        Self(H::on_line)
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::fn_addr_eq(self.0, other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Callee;

impl Callee {
    pub fn of<A: Aside>() -> Self {
        Self
    }

    pub fn address(self) -> u32 {
        0
    }
}

pub fn owns_h_interrupt() -> bool {
    true
}

pub fn enter_at(entry: Entry) {
    machine().on_line = Some(entry);
}

pub fn ignore_h_interrupts() {
    machine().on_line = None;
}

/// # Safety
/// As on the console.
pub unsafe fn play(_program: &'static [Cell<u16>]) {
    ignore_h_interrupts();
}

/// # Safety
/// As on the console.
pub unsafe fn mark(_addresses: &[Cell<u16>], _on: bool) {}

pub fn call_aside<A: Aside>(word: u16) {
    A::run(word);
}

pub fn mask_until_return() {}

pub fn short_address(_word: &'static Cell<u16>) -> u16 {
    0
}
