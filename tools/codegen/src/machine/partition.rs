//! Union-find.

/// Sets of the numbers below some count, each of which starts alone.
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The member that stands for a whole set.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// The leader of the first set leads both.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[b] = a;
    }
}
