//! What fills ROM and RAM, by crate, function, asset and static.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use mega_isa::sources::Location;
use mega_isa::{Item, Program, SymbolKind};
use mega_link::{Linked, RegionUse, SizedItem, demangle};

use crate::abridge::abridge;
use crate::code::{Body, Code, function_name};
use crate::is_library;

/// A function that was inlined into another is listed under it from this size on.
const NOTABLE_BYTES: u64 = 256;
const MAX_PARTS: usize = 4;

/// The tables of each region. Each lists its 12 biggest rows, or `n` with `{:.n}`.
pub struct Sizes {
    regions: Vec<(String, [Table; 4])>,
}

/// Names with their bytes. It prints them biggest first: 12 rows, or `n` with `{:.n}`, and nothing if it has none.
pub struct Table {
    title: String,
    rows: BTreeMap<String, Row>,
}

#[derive(Default)]
struct Row {
    bytes: u64,
    /// Such as the copies of a generic function.
    count: u32,
    parts: BTreeMap<String, u64>,
}

impl Sizes {
    /// Sorts all that a program holds. A region's crates add up to it, and so do its other tables together.
    pub fn of(program: &Program, linked: &Linked) -> Self {
        let code = Code::new(program, linked);
        let bodies: HashMap<_, _> = code.bodies.iter().map(|body| (body.placed.index, body)).collect();
        let region = |RegionUse { name, used, capacity, items, .. }: &RegionUse| {
            let [mut crates, mut functions, mut assets, mut others] =
                ["by crate", "functions", "assets", "other data"].map(Table::new);
            for item in &items.iter().flat_map(|item| by_symbol(&code, item)).collect::<Vec<_>>() {
                if let Some(body) = item.origin.and_then(|index| bodies.get(&index)).filter(|body| body.is_compiled) {
                    add_compiled(&code, body, item, &mut crates, &mut functions);
                    continue;
                }
                let is_code = item.origin.is_some_and(|index| bodies.contains_key(&index));
                let (table, row, group) = match (asset_of(&item.name), item.origin) {
                    (Some(asset), _) => (&mut assets, asset, "(assets)"),
                    (_, None) => (&mut others, format!("{} {}", item.section, item.name), "(reserved and padding)"),
                    _ if is_code => (&mut functions, item.name.clone(), "(assembly)"),
                    _ => (&mut others, item.name.clone(), crate_of(&item.name)),
                };
                table.row(&row).bytes += item.size;
                crates.row(group).bytes += item.size;
            }
            let percent = 100.0 * *used as f64 / (*capacity).max(1) as f64;
            (format!("{name}: {used} of {capacity} bytes ({percent:.1}%)"), [crates, functions, assets, others])
        };
        Self { regions: linked.size_report().regions.iter().map(region).collect() }
    }
}

/// The item, or its parts if it holds several functions or statics, as the sections of object files may.
fn by_symbol(code: &Code, item: &SizedItem) -> Vec<SizedItem> {
    let (symbols, contents) =
        (&code.program.symbols, item.origin.iter().flat_map(|&it| &code.program.sections[it].items));
    let is_compiled = contents.clone().any(|item| matches!(item, Item::Note(_)));
    let mut starts: Vec<(u32, &str)> = contents
        .filter_map(|item| match *item {
            Item::Label(it) if symbols.kind(it) != SymbolKind::Label => {
                Some((code.linked.value(it)?, symbols.name(it)?))
            }
            _ => None,
        })
        .collect();
    starts.dedup_by_key(|start| start.0);
    if starts.len() < 2 || is_compiled {
        return vec![item.clone()];
    }
    let Some(placed) = code.linked.placed().iter().find(|placed| Some(placed.index) == item.origin) else {
        return vec![item.clone()];
    };
    starts[0].0 = placed.address;
    let ends = starts[1..].iter().map(|start| start.0).chain([placed.address.wrapping_add(placed.size)]);
    // The rest of the item's name says whether it is the first value of a static.
    let prefix = item.name.strip_suffix(&demangle(starts[0].1)).unwrap_or_default();
    let part = |(&(start, name), end): (&(u32, &str), u32)| {
        let mut part = item.clone();
        (part.name, part.size) = (format!("{prefix}{}", demangle(name)), end.wrapping_sub(start).into());
        part
    };
    starts.iter().zip(ends).map(part).collect()
}

/// Inlined code counts for the crate that it was written in, but that of Rust's own library for the crate that uses it.
fn add_compiled(code: &Code, body: &Body, item: &SizedItem, crates: &mut Table, functions: &mut Table) {
    let (sources, name) = (&code.program.sources, code.name(body.span().start));
    let row = functions.row(&name);
    (row.bytes, row.count) = (row.bytes + item.size, row.count + 1);
    let (mut rest, mut inlined) = (item.size, HashMap::<usize, u64>::new());
    let levels_above = if body.wrapped(sources).is_some() { 2 } else { 1 };
    for (step, id) in body.steps.iter().filter_map(|step| Some((step, step.source?))) {
        let (chain, bytes): (Vec<&Location>, _) = (sources.chain(id).collect(), step.span.len() as u64);
        let is_own = |location: &&&Location| !is_library(&sources.files[sources.functions[location.function].file]);
        let author = chain.iter().find(is_own).or(chain.last());
        if let Some(name) = author.and_then(|location| sources.functions[location.function].scope.first()) {
            crates.row(name).bytes += bytes;
            rest -= bytes;
        }
        if let Some(callee) = chain.iter().rev().skip(levels_above).find(is_own) {
            *inlined.entry(callee.function).or_default() += bytes;
        }
    }
    crates.row(crate_of(&name)).bytes += rest;
    for (function, bytes) in inlined {
        *row.parts.entry(function_name(sources, function)).or_default() += bytes;
    }
}

/// The start of the first path in a name such as `constant of <u8 as core::fmt::Debug>::fmt`.
fn crate_of(name: &str) -> &str {
    let before = name.split_once("::").map(|(before, _)| before);
    let first = before.and_then(|before| before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
    first.filter(|first| !first.is_empty()).unwrap_or("(no crate)")
}

/// `sprites.hero`, for a static of the generated `assets` module or a constant that one leads to.
fn asset_of(name: &str) -> Option<String> {
    let (table, rest) = name.split_once("::assets::")?.1.split_once("::")?;
    let (table, name) = match table {
        // The packer calls these `TABLE__NAME__NUMBER`.
        "__data" => rest.rsplit_once("__").and_then(|(owner, _)| owner.split_once("__")).unwrap_or(("shared", "data")),
        _ => (table, rest.split([':', '.']).next()?),
    };
    Some(format!("{table}.{name}").to_lowercase())
}

impl Table {
    /// An empty table.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), rows: BTreeMap::new() }
    }

    /// Adds to a row.
    pub fn add(&mut self, name: &str, bytes: u64) {
        self.row(name).bytes += bytes;
    }

    fn row(&mut self, name: &str) -> &mut Row {
        if !self.rows.contains_key(name) {
            self.rows.insert(name.to_owned(), Row::default());
        }
        self.rows.get_mut(name).expect("it has just been added")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().filter(|(_, row)| row.bytes > 0).collect();
        rows.sort_by_key(|(_, row)| Reverse(row.bytes));
        if !rows.is_empty() {
            writeln!(f, "  {}", self.title)?;
        }
        let (shown, others) = rows.split_at(f.precision().unwrap_or(12).min(rows.len()));
        for (name, Row { bytes, count, parts }) in shown {
            let copies = if *count > 1 { format!(" ({count} copies)") } else { String::new() };
            writeln!(f, "{bytes:>10}  {}{copies}", abridge(name))?;
            let mut parts: Vec<_> = parts.iter().filter(|&(_, &bytes)| bytes >= NOTABLE_BYTES).collect();
            parts.sort_by_key(|&(_, bytes)| Reverse(bytes));
            parts
                .iter()
                .take(MAX_PARTS)
                .try_for_each(|(name, bytes)| writeln!(f, "{:12}  {bytes} inlined from {}", "", abridge(name)))?;
        }
        match others.iter().map(|(_, row)| row.bytes).sum::<u64>() {
            0 => Ok(()),
            bytes => writeln!(f, "{bytes:>10}  {} more", others.len()),
        }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (heading, tables)) in self.regions.iter().enumerate() {
            writeln!(f, "{}{heading}", if index == 0 { "" } else { "\n" })?;
            tables.iter().try_for_each(|table| table.fmt(f))?;
        }
        Ok(())
    }
}
