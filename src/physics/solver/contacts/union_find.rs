//! Disjoint sets of numbers, for finding what is joined to what.

#[derive(Default)]
pub struct UnionFind {
    /// For each number, a lower one of its set, or itself.
    parents: Vec<u32>,
}

impl UnionFind {
    /// The numbers under `count`, each in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The lowest number in the set of `member`.
    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Joins the sets of two numbers. The loop seldom goes round twice, so its branch is easy to predict.
    #[inline(always)]
    pub fn unite(&mut self, mut a: u32, mut b: u32) {
        let parents = &mut self.parents[..];
        loop {
            let (of_a, of_b) = (parents[a as usize], parents[b as usize]);
            let (low, high) = (of_a.min(of_b), of_a.max(of_b));
            let above = parents[high as usize];
            for member in [a, b, high] {
                parents[member as usize] = low.min(above);
            }
            // Two numbers are equal when their xor is zero, so this asks about all three pairs with one branch.
            if (low ^ high).min(above ^ high).min(above ^ low) == 0 {
                return;
            }
            // These three differ, so `high` has left one of the other two behind.
            (a, b) = (low, above);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    #[test]
    fn each_root_is_the_label_that_relabelling_whole_sets_gives() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in 1..200 {
            let mut sets = UnionFind::new(count as usize);
            let mut labels: Vec<u32> = (0..count).collect();
            for _ in 0..rng.random_range(0..=count) {
                let [a, b] = [0; 2].map(|_| rng.random_range(0..count));
                sets.unite(a, b);
                let both = [labels[a as usize], labels[b as usize]];
                labels.iter_mut().filter(|label| both.contains(label)).for_each(|label| *label = both[0].min(both[1]));
            }
            assert_eq!((0..count).map(|member| sets.root(member)).collect::<Vec<_>>(), labels);
        }
    }
}
