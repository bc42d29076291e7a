/// Finds earlier copies of what comes next, within the rules that the blocks set.
pub struct Matcher<'a, T> {
    items: &'a [T],
    /// Items to a block.
    block: usize,
    /// For each position, the last one before it with the same key.
    previous: Vec<Option<u32>>,
}

/// How many earlier places are tried for each position.
const TRIES: usize = 256;

impl<'a, T: PartialEq> Matcher<'a, T> {
    /// `key` gives the first 16 bits at a position; no shorter match is found.
    pub fn new(items: &'a [T], block: usize, key: impl Fn(usize) -> u16) -> Self {
        let mut last = std::collections::HashMap::new();
        Matcher { items, block, previous: (0..items.len()).map(|at| last.insert(key(at), at as u32)).collect() }
    }

    /// How far the items at `at` repeat those `distance` before, with neither crossing the end of a block.
    pub fn len(&self, at: usize, distance: usize, longest: usize) -> usize {
        let Some(from) = at.checked_sub(distance) else { return 0 };
        let room = longest.min(self.block - at % self.block).min(self.block - from % self.block);
        self.items[at..].iter().zip(&self.items[from..]).take(room).take_while(|(a, b)| a == b).count()
    }

    /// Distances and lengths, both growing: the nearest match of each length.
    pub fn matches(
        &self,
        at: usize,
        distances: std::ops::RangeInclusive<usize>,
        longest: usize,
    ) -> Vec<(usize, usize)> {
        let mut found: Vec<(usize, usize)> = Vec::new();
        let longest = longest.min(self.block - at % self.block).min(self.items.len() - at);
        let earlier = std::iter::successors(self.previous[at], |&from| self.previous[from as usize]).take(TRIES);
        let within_reach = earlier.map(|from| at - from as usize).take_while(|distance| distance <= distances.end());
        for distance in within_reach.filter(|distance| distance >= distances.start()) {
            let best = found.last().map_or(0, |&(_, len)| len);
            if best == longest {
                break;
            }
            if self.items[at + best] == self.items[at + best - distance] {
                found.extend(Some((distance, self.len(at, distance, longest))).filter(|&(_, len)| len > best));
            }
        }
        found
    }
}
