//! Finding the songs and effects of a ROM with banks that cannot play together, for want of the mapper's windows.

use std::ops::Range;

use mega_link::{Linked, PlacedSymbol, demangle};

const PAGE: u32 = 512 * 1024;
/// The mapper's eighth slot is for the library's own reading.
const FREE_SLOTS: u32 = 7;
const MOST_NAMED: usize = 5;

struct Placed {
    /// Its constant in the module `assets`.
    name: String,
    /// Those that need a window.
    pages: Range<u32>,
}

/// A sentence for each song that keeps some effect from playing. Sounds that the game never uses are not in the ROM, and
/// do not count.
pub(crate) fn warnings(linked: &Linked) -> Vec<String> {
    let end = linked.address_of("__bank_windows").filter(|&end| linked.image().len() > end as usize);
    let Some(fixed_pages) = end.map(|end| end / PAGE) else { return Vec::new() };
    let windows = FREE_SLOTS.saturating_sub(fixed_pages) as usize;
    let members = |table| -> Vec<_> {
        linked.symbols().iter().filter_map(|symbol| place(symbol, table, linked, fixed_pages)).collect()
    };
    let (songs, effects) = (members("music"), members("sounds"));
    let warning = |song: &Placed| {
        let more_pages = |effect: &Placed| effect.pages.clone().filter(|page| !song.pages.contains(page)).count();
        let shut_out = effects.iter().filter(|effect| song.pages.len() + more_pages(effect) > windows);
        let mut names: Vec<_> = shut_out.map(|effect| format!("`sounds::{}`", effect.name)).collect();
        if names.len() > MOST_NAMED {
            let more = names.drain(MOST_NAMED..).count();
            names.push(format!("{more} more"));
        }
        (!names.is_empty()).then(|| {
            format!(
                "{} can never play while `music::{}` does: the song takes {} of the mapper's windows of 512 KiB, and this \
                 ROM has only {windows}. Shorten either sound, give it `half_rate = true`, or make room for a window by \
                 giving other entries in assets.toml `banked = true`",
                names.join(", "),
                song.name,
                song.pages.len(),
            )
        })
    };
    songs.iter().filter_map(warning).collect()
}

/// The sound that a symbol stands for, if it is of this table.
fn place(symbol: &PlacedSymbol, table: &str, linked: &Linked, fixed_pages: u32) -> Option<Placed> {
    let name = demangle(&symbol.name).split_once(&format!("::assets::{table}::"))?.1.to_owned();
    // A song or an effect starts with the address and the length of its bytes.
    let fields = linked.image().get(symbol.address as usize..)?.get(..symbol.size as usize)?.as_chunks().0;
    let [start, length] = fields.first_chunk()?.map(u32::from_be_bytes);
    let pages = if start / PAGE < fixed_pages { 0..0 } else { start / PAGE..start.checked_add(length)?.div_ceil(PAGE) };
    Some(Placed { name, pages })
}
