//! Chooses the number of substeps from the last steps' overlap and workload, never from the clock.

use crate::physics::body::Body;

/// Substeps for a handful of contacts, where they cost next to nothing.
const PLENTY: f32 = 32.0;
/// Balls times substeps that are always affordable.
const CHEAP_WORK: f32 = 8000.0;
/// The deepest lasting overlap to aim for, as a share of the radius, for each ball in the scene:
/// large heaps trade a little roundness for speed.
const OVERLAP_PER_BALL: f32 = 7e-6;
const OVERLAP_RANGE: (f32, f32) = (0.005, 0.1);
/// How much deeper an overlap may be for a moment, as when a heap lands.
const BRIEFLY: f32 = 5.0;
/// Balls times substeps, and substeps in any scene, past which only crushing is avoided.
const COSTLY_WORK: f32 = 1.0e5;
const COSTLY_COUNT: f32 = 14.0;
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
}

impl Default for Substeps {
    fn default() -> Self {
        Self { count: PLENTY as u32, peak: 0.0, lasting: 0.0 }
    }
}

impl Substeps {
    /// Takes in a step's deepest squeeze, as a share of the radius, and its number of contacts.
    /// While `held`, the count does not fall: a heap that is coming to rest would sag and start over.
    pub fn update(&mut self, deepest: f32, balls: usize, contacts: usize, held: bool) {
        let strain = deepest.min(1.0) * (self.count * self.count) as f32;
        self.peak = strain.max(self.peak * 0.9);
        self.lasting += (strain - self.lasting) / 60.0;
        let aim = (OVERLAP_PER_BALL * balls as f32).clamp(OVERLAP_RANGE.0, OVERLAP_RANGE.1);
        let needed = (self.lasting.max(self.peak / BRIEFLY) / aim).sqrt().min(MOST_WORK / contacts as f32).min(MOST);
        // A large scene gives up that aim before it gives up speed, but is never crushed.
        let uncrushed = (self.lasting.max(self.peak / 3.0) / CRUSHED).sqrt();
        let needed = needed.min(uncrushed.max(COSTLY_WORK / balls as f32).max(COSTLY_COUNT));
        let wanted = needed.max(Self::cheap(balls)).round() as u32;
        // Every change makes a heap settle anew, so small drops are passed over.
        if wanted > self.count || !held && 5 * wanted <= 4 * self.count {
            self.count = wanted;
        }
    }

    /// Sets the count before any strain is known. A small scene is also made ready for its heaviest
    /// ball to land on its lightest, because a step later that would be too late.
    pub fn prepare(&mut self, bodies: &[Body]) {
        if self.peak == 0.0 {
            self.count = Self::cheap(bodies.len()).round() as u32;
        }
        let affordable = (4.0 * CHEAP_WORK / bodies.len() as f32).min(MOST);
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
