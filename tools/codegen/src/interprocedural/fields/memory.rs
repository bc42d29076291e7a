//! Follows pointers from callers to callees, and gathers all the writes to each local.

use mega_isa::Size;
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_narrow;
use super::uses::{Load, Store, Uses};
use crate::analysis::{Offsets, Range};
use crate::convention::Style;
use crate::interprocedural::CallGraph;
use crate::ir::{Contents, Function, Object};

/// A parameter that may point to more locals than this loses sight of the rest.
const MAX_TARGETS: usize = 12;
/// How many copies a value is followed back through.
const MAX_COPIES: u32 = 3;

/// A function's number, and that of one of its locals.
type Local = (usize, u16);

/// Where a pointer may lead.
#[derive(Clone, Default)]
struct Targets {
    places: Vec<(Local, Offsets)>,
    /// Whether it may lead anywhere else as well.
    is_open: bool,
}

enum Write {
    Store(Store),
    /// With its length, and for a copy where it is from. `None` stands for zeros.
    Bulk(i64, Option<Targets>),
}

#[derive(Default)]
pub struct Memory {
    /// By the numbers of the function and of its parameter.
    arguments: FxHashMap<(usize, u16), Targets>,
    is_open: Vec<bool>,
    /// The locals that may be written unseen.
    lost: FxHashSet<Local>,
    writes: FxHashMap<Local, Vec<(Offsets, Write)>>,
    known: FxHashMap<(Local, Offsets, Size), Option<Vec<Range>>>,
}

impl Memory {
    pub fn of(functions: &[&mut Function], uses: &[Uses], graph: &CallGraph) -> Self {
        let is_open = |(function, &again): (&&mut Function, _)| {
            again || function.style != Style::Private || function.exposure.is_none()
        };
        let mut this =
            Self { is_open: functions.iter().zip(&graph.is_reentered).map(is_open).collect(), ..Self::default() };
        for &number in graph.postorder.iter().rev() {
            for (callee, pointers) in &uses[number].calls {
                let callee = callee.filter(|&callee| !this.is_open[callee]);
                // A call that the compiler has made up has no labels.
                callee.filter(|_| pointers.is_empty()).into_iter().for_each(|callee| this.is_open[callee] = true);
                for (&(object, offsets), parameter) in pointers.iter().zip(0..) {
                    this.lend(this.targets(number, object, offsets), callee.map(|callee| (callee, parameter)));
                }
            }
            for &store in &uses[number].stores {
                this.write(number, store.object, store.offsets, || Write::Store(store));
            }
            let Some(exposure) = &functions[number].exposure else { continue };
            exposure.lost.iter().for_each(|&object| this.lend(this.targets(number, object, Offsets::ANY), None));
            for write in &exposure.bulk_writes {
                let source = match (write.contents, write.extent) {
                    (Contents::Zeros, _) => None,
                    (Contents::CopyOf(from, offset), Some(_)) => {
                        Some(this.targets(number, from, Offsets::exactly(offset)))
                    }
                    _ => Some(Targets { places: Vec::new(), is_open: true }),
                };
                let (start, length) =
                    write.extent.map_or((Offsets::ANY, 1), |(start, length)| (Offsets::exactly(start), length));
                this.write(number, write.object, start, || Write::Bulk(length.into(), source.clone()));
            }
        }
        let has_exposure = |local: &Local| functions[local.0].exposure.is_some();
        this.writes.retain(|local, _| has_exposure(local) && !this.lost.contains(local));
        this
    }

    fn targets(&self, function: usize, object: Object, offsets: Offsets) -> Targets {
        match object {
            Object::Local(number) => Targets { places: vec![((function, number), offsets)], is_open: false },
            Object::Argument(number, _) if let Some(given) = self.arguments.get(&(function, number)) => Targets {
                places: given.places.iter().map(|&(local, start)| (local, start.plus(offsets))).collect(),
                is_open: given.is_open || self.is_open[function],
            },
            _ => Targets { places: Vec::new(), is_open: true },
        }
    }

    /// Passes a pointer to a parameter, or else out of sight.
    fn lend(&mut self, targets: Targets, to: Option<(usize, u16)>) {
        let Some(to) = to else { return self.lost.extend(targets.places.iter().map(|place| place.0)) };
        let given = self.arguments.entry(to).or_default();
        given.is_open |= targets.is_open;
        for (local, offsets) in targets.places {
            match given.places.iter().position(|place| place.0 == local) {
                Some(known) => given.places[known].1 = given.places[known].1.union(offsets),
                None if given.places.len() < MAX_TARGETS => given.places.push((local, offsets)),
                None => (given.is_open, _) = (true, self.lost.insert(local)),
            }
        }
    }

    fn write(&mut self, function: usize, object: Object, offsets: Offsets, write: impl Fn() -> Write) {
        for (local, offsets) in self.targets(function, object, offsets).places {
            self.writes.entry(local).or_default().push((offsets, write()));
        }
    }

    /// For each function, the objects that may be a local whose writes are all known.
    pub fn objects_in_sight(&self, uses: &[Uses]) -> Vec<Vec<Object>> {
        let objects = |(number, uses): (usize, &Uses)| {
            let lent = uses.calls.iter().flat_map(|call| &call.1).map(|pointer| pointer.0);
            let all = uses
                .loads
                .iter()
                .map(|load| load.object)
                .chain(uses.stores.iter().map(|store| store.object))
                .chain(lent);
            let is_in_sight = |&object: &Object| {
                self.targets(number, object, Offsets::ANY).places.iter().any(|place| self.writes.contains_key(&place.0))
            };
            FxHashSet::from_iter(all).into_iter().filter(is_in_sight).collect()
        };
        uses.iter().enumerate().map(objects).collect()
    }

    /// All that a load may give, or with `is_hopeful` all but what wide stores write.
    pub fn range(&mut self, function: usize, load: &Load, is_hopeful: bool) -> Option<Range> {
        let targets = self.targets(function, load.object, load.offsets);
        let is_written = |&(local, offsets): &(Local, Offsets)| {
            local.0 != function && self.is_initialised(local, offsets, load.size)
        };
        (load.is_defined || !targets.is_open && targets.places.iter().all(is_written)).then_some(())?;
        let mut ranges = self.contents(targets, load.size, 0)?;
        ranges.retain(|range| !is_hopeful || is_narrow(range));
        ranges.into_iter().reduce(Range::union)
    }

    /// Whether a callee can find nothing at one place but what stores have put there. A copy might bring unwritten bytes.
    fn is_initialised(&self, local: Local, at: Offsets, size: Size) -> bool {
        let (writes, end) = (self.writes.get(&local).map_or(&[][..], Vec::as_slice), at.high + i64::from(size.bytes()));
        let covers = |(start, write): &(Offsets, Write)| matches!(write, Write::Store(it) if it.is_initial && start.high <= at.low && end <= start.low + i64::from(it.range.size.bytes()));
        let is_copy = |(start, write): &(Offsets, Write)| matches!(*write, Write::Bulk(length, Some(_)) if start.low < end && at.low < start.high + length);
        writes.iter().any(covers) && !writes.iter().any(is_copy)
    }

    fn contents(&mut self, targets: Targets, size: Size, copies: u32) -> Option<Vec<Range>> {
        (!targets.is_open && copies <= MAX_COPIES).then_some(())?;
        let mut all = Vec::new();
        for (local, offsets) in targets.places {
            if !self.known.contains_key(&(local, offsets, size)) {
                let found = self.written(local, offsets, size, copies);
                self.known.insert((local, offsets, size), found);
            }
            all.extend(self.known[&(local, offsets, size)].as_ref()?);
        }
        Some(all)
    }

    /// The range of each write that may reach these bytes. `None` if one may write only some of them.
    fn written(&mut self, local: Local, offsets: Offsets, size: Size, copies: u32) -> Option<Vec<Range>> {
        let (bytes, mut all, mut sources, mut is_cleared) = (i64::from(size.bytes()), Vec::new(), Vec::new(), false);
        for (start, write) in self.writes.get(&local)? {
            // How far into the write the load starts.
            let distances = offsets.plus(start.negated());
            match *write {
                Write::Store(Store { range, .. }) => {
                    let length = i64::from(range.size.bytes());
                    for distance in (1 - bytes..length).filter(|&distance| distances.contains(distance)) {
                        let below = u32::try_from(8 * (length - bytes - distance)).ok().filter(|_| distance >= 0)?;
                        let (low, high) = range.bounds(false);
                        all.push(if below == 0 {
                            range.resized(size)
                        } else {
                            Range::between(size, low >> below, high >> below)
                        });
                    }
                }
                Write::Bulk(length, _) if distances.high <= -bytes || distances.low >= length => {}
                Write::Bulk(_, None) => is_cleared = true,
                Write::Bulk(length, Some(ref from)) => {
                    (distances.low >= 0 && distances.high + bytes <= length).then_some(())?;
                    let places = from.places.iter().map(|&(local, start)| (local, start.plus(distances))).collect();
                    sources.push(Targets { places, ..*from });
                }
            }
        }
        for source in sources {
            all.extend(self.contents(source, size, copies + 1)?);
        }
        // Clearing any of a value's bytes only makes it less.
        if is_cleared {
            all.iter_mut().for_each(|range| *range = Range::between(size, 0, range.bounds(false).1));
            all.push(Range::between(size, 0, 0));
        }
        Some(all)
    }
}
