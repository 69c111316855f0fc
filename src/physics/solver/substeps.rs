//! Chooses the number of substeps from the last steps' overlap and workload, never from the clock.

use crate::physics::body::Body;

/// Substeps for a handful of balls, where they cost next to nothing.
const PLENTY: f32 = 32.0;
/// Balls times substeps that are always spent.
const CHEAP_WORK: f32 = 1500.0;
/// Balls times substeps that are spent on being ready for a heavy ball to land.
const READY_WORK: f32 = 32_000.0;
/// The deepest lasting overlap to aim for, as a share of the radius, for each ball in the scene:
/// large heaps trade a little roundness for speed.
const OVERLAP_PER_BALL: f32 = 7e-6;
const OVERLAP_RANGE: (f32, f32) = (0.005, 0.07);
/// How much deeper an overlap may be for a moment, as when a heap lands.
const BRIEFLY: f32 = 5.0;
/// Balls times substeps that a few deep contacts are worth, such as those under a boulder.
const WORK_FOR_FEW: f32 = 8.0e4;
/// Balls times substeps, and substeps in any scene, that a heap squeezed all through is worth.
const WORK_FOR_ALL: f32 = 2.2e5;
const COUNT_FOR_ALL: f32 = 6.0;
/// How much deeper than a typical strip's the deepest squeeze of such a heap is.
const SPREAD: f32 = 2.0;

/// The lasting overlap that is avoided at almost any cost, as a share of the radius.
const CRUSHED: f32 = 0.25;
/// Contact solves in a step that no roundness is worth.
const MOST_WORK: f32 = 2.0e7;
const FEWEST: f32 = 4.0;
const MOST: f32 = 512.0;

/// Overlap falls as the square of the substep. So *strain*, the deepest overlap times the square of
/// the count, measures the load whatever the count is.
#[derive(Clone, Copy, Debug)]
pub struct Substeps {
    pub count: u32,
    /// The greatest strain of about the last ten steps.
    peak: f32,
    /// The mean strain of about the last second.
    lasting: f32,
    /// The strain of the median strip of the room, over about the last third of a second.
    typical: f32,
    /// The most that the count may be, since a step ran out of its budget.
    ceiling: f32,
}

impl Default for Substeps {
    fn default() -> Self {
        Self { count: PLENTY as u32, peak: 0.0, lasting: 0.0, typical: 0.0, ceiling: MOST }
    }
}

impl Substeps {
    /// Takes in a step's deepest squeeze in each strip, as a share of the radius, and its number of contacts.
    /// While `held`, the count does not fall: a heap that is coming to rest would sag and start over.
    pub fn update(&mut self, deepest: &mut [f32], balls: usize, contacts: usize, held: bool) {
        deepest.sort_by(f32::total_cmp);
        let strain_of = |depth: Option<&f32>| depth.map_or(0.0, |depth| depth.min(1.0) * self.count.pow(2) as f32);
        let (strain, median) = (strain_of(deepest.last()), strain_of(deepest.get(deepest.len() / 2)));
        self.typical += (median - self.typical) / 20.0;
        self.peak = strain.max(self.peak * 0.9);
        self.lasting += (strain - self.lasting) / 60.0;
        let aim = (OVERLAP_PER_BALL * balls as f32).clamp(OVERLAP_RANGE.0, OVERLAP_RANGE.1);
        let needed = (self.lasting.max(self.peak / BRIEFLY) / aim).sqrt().min(MOST_WORK / contacts as f32).min(MOST);
        // A large scene gives up that aim before it gives up speed, but is never crushed.
        let uncrushed = (self.lasting.max(self.peak / 4.0) / CRUSHED).sqrt();
        let for_all = (SPREAD * self.typical / aim).sqrt().min(COUNT_FOR_ALL.max(WORK_FOR_ALL / balls as f32));
        let needed = needed.min(uncrushed.max(WORK_FOR_FEW / balls as f32).max(for_all));
        let wanted = needed.max(Self::cheap(balls)).round() as u32;
        // Every change makes a heap settle anew, so small drops are passed over.
        if wanted > self.count || !held && 5 * wanted <= 4 * self.count {
            self.count = wanted;
        }
    }

    /// Keeps the count low for a while after a step that was `hopeless`.
    pub fn restrain(&mut self, hopeless: bool) {
        self.ceiling = if hopeless { self.count as f32 / 8.0 } else { self.ceiling * 1.02 }.clamp(FEWEST, MOST);
        self.count = self.count.min(self.ceiling as u32);
    }

    /// Sets the count before any strain is known. A small scene is also made ready for its heaviest
    /// ball to land on its lightest, because a step later that would be too late.
    pub fn prepare(&mut self, bodies: &[Body]) {
        if self.peak == 0.0 {
            self.count = Self::cheap(bodies.len()).round() as u32;
        }
        let affordable = (READY_WORK / bodies.len() as f32).min(MOST);
        if affordable > self.count as f32 {
            let inverse_masses = bodies.iter().map(|body| body.inverse_mass as f32);
            let ratio = inverse_masses.clone().fold(0.0, f32::max) / inverse_masses.fold(f32::MAX, f32::min);
            self.count = self.count.max((4.0 * ratio.sqrt()).min(affordable) as u32);
        }
    }

    fn cheap(balls: usize) -> f32 {
        (CHEAP_WORK / balls as f32).clamp(FEWEST, PLENTY)
    }
}
