//! The loop that moves a pool's projectiles.

use core::ops::Range;
use core::ptr::NonNull;

use super::Spot;
use super::field::Field;
use super::targets::Targets;

/// Moves all by a tick, and returns how many are left at the start of the slices.
///
/// # Safety
/// There must be a velocity for each place.
#[inline(always)]
pub(super) unsafe fn fly(
    places: &mut [Spot],
    velocities: &mut [u32],
    scroll: u32,
    field: &Field,
    targets: &mut Targets,
) -> u16 {
    let (Range { start, mut end }, velocities) = (places.as_mut_ptr_range(), velocities.as_mut_ptr());
    let velocity_of = |place: *mut Spot| velocities.wrapping_byte_add(place.addr().wrapping_sub(start.addr()));
    let count = |from: *mut Spot, to: *mut Spot| (to.addr() - from.addr()) as u16 / size_of::<Spot>() as u16;
    let mut next = start;
    // SAFETY: `next` and `end` stay within the slice, and in that order.
    unsafe {
        while let Some(stopped) = match scroll {
            0 => fly_while_clear::<false>(next, velocity_of(next), count(next, end), 0, field),
            _ => fly_while_clear::<true>(next, velocity_of(next), count(next, end), scroll, field),
        } {
            next = stopped.as_ptr();
            let (place, velocity) = (*next, velocity_of(next));
            if !place.is_before(field.end) {
                if field.index.outer != 0 {
                    targets.hit(field, place, *velocity, field.index.outer);
                }
            } else if !targets.hit(field, place, *velocity, field.index.near(place)) {
                next = next.add(1);
                continue;
            }
            // The last one takes its place, and has yet to be moved.
            end = end.sub(1);
            (*next, *velocity) = (*end, *velocity_of(end));
        }
    }
    count(start, end)
}

/// Moves projectiles until one is out of the view or near a target, and returns that. It calls nothing, so its loop
/// keeps to registers.
///
/// # Safety
/// There must be so many places and velocities.
#[inline(never)]
unsafe fn fly_while_clear<const SCROLLS: bool>(
    mut next: *mut Spot,
    mut velocity: *const u32,
    count: u16,
    scroll: u32,
    Field { index, end, .. }: &Field,
) -> Option<NonNull<Spot>> {
    let ([band_start, band_end], width, end_of_rows) = (index.band, end.0 as u16, end.0 & !0xFFFF);
    for _ in 0..count {
        // SAFETY: by the caller's promise.
        let place = unsafe {
            (*next).0 = (*velocity).wrapping_add(if SCROLLS { scroll } else { 0 }).wrapping_add((*next).0);
            (*next).0
        };
        (next, velocity) = (next.wrapping_add(1), velocity.wrapping_add(1));
        if (place as u16) < width {
            if place < band_start {
                continue;
            }
            core::hint::cold_path();
            if if place < band_end { !index.may_hit(Spot(place)) } else { place < end_of_rows } {
                continue;
            }
        }
        core::hint::cold_path();
        return NonNull::new(next.wrapping_sub(1));
    }
    None
}
