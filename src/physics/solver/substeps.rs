//! Chooses the number of substeps from the last steps' overlap and workload, never from the clock.

/// Substeps for a handful of contacts, where they cost next to nothing.
const PLENTY: f32 = 32.0;
/// Contact solves in a step that are always affordable.
const CHEAP_WORK: f32 = 8000.0;
/// Contact solves in a step that it is worth to lower the deepest overlap by one radius.
const WORTH_OF_ROUNDNESS: f32 = 1.0e6;
/// Overlap, as a share of the radius, that is avoided at almost any cost.
const TOO_DEEP: f32 = 0.25;
/// Contact solves in a step that even this is not worth.
const MOST_WORK: f32 = 2.0e7;
const FEWEST: u32 = 3;
const MOST: u32 = 512;
/// The share of the strain that is remembered from one step to the next.
const MEMORY: f32 = 0.93;

#[derive(Clone, Copy, Debug)]
pub struct Substeps {
    pub count: u32,
    /// The deepest recent overlap times the square of the count. Overlap falls as the square of the
    /// substep, so this measures the load whatever the count.
    strain: f32,
}

impl Default for Substeps {
    fn default() -> Self {
        Self { count: PLENTY as u32, strain: 0.0 }
    }
}

impl Substeps {
    /// Takes in a step's deepest squeeze, as a share of the radius, and its number of contacts.
    /// While `held`, the count does not fall: sleepers would sag when they woke.
    pub fn update(&mut self, deepest: f32, contacts: usize, held: bool) {
        let (count, contacts) = (self.count as f32, contacts.max(1) as f32);
        self.strain = (deepest.min(1.0) * count * count).max(self.strain * MEMORY);
        let cost = |n: &u32| *n as f32 * contacts + WORTH_OF_ROUNDNESS * self.strain / (n * n) as f32;
        let balanced = (FEWEST..MOST).find(|n| cost(n) <= cost(&(n + 1))).unwrap_or(MOST);
        let needed = (self.strain / TOO_DEEP).sqrt().min(MOST_WORK / contacts).ceil() as u32;
        let wanted = balanced.max(needed).max((CHEAP_WORK / contacts).min(PLENTY) as u32).min(MOST);
        // Every change makes a heap settle anew, so small drops are passed over.
        if wanted > self.count || !held && 5 * wanted <= 4 * self.count {
            self.count = wanted;
        }
    }

    /// Keeps the first steps of a large heap, whose strain is not yet known, affordable.
    pub fn fit_to(&mut self, pairs: usize) {
        if self.strain == 0.0 {
            self.count = (CHEAP_WORK / pairs.max(1) as f32).clamp(FEWEST as f32 + 1.0, PLENTY) as u32;
        }
    }
}
