//! An *island* is a set of balls that resting contacts and links join. It chooses its own number of substeps and
//! sleeps by itself, so nothing that it does not touch can change how it behaves.

use super::mass_scaling::Strains;
use super::tier::Tier;
use crate::physics::STEP;
use crate::physics::packing::State;
use crate::physics::tolerances::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct Island {
    pub balls: u32,
    pub tier: Tier,
    /// The substeps that its load has lately called for.
    needed: f32,
    /// How many times more slowly than at first it softens.
    reluctance: f32,
    /// Its last change of tier was downwards.
    has_softened: bool,
    /// What has lately counted towards its being a [`HEAP`].
    bulk: f32,
    /// Steps for which it has been calm.
    calm_steps: u32,
    /// Its top speed when those began, radii a second.
    calm_speed: f32,
    /// The strain over which its balls are [lent inertia](super::mass_scaling), if they may be.
    pub strain_limit: Option<f32>,
}

/// What a step has shown of an island.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub balls: u32,
    /// The most that any contact bears, as force over reduced mass over radius, 1/s². Its overlap is
    /// this times the square of the substep, so this measures the load whatever the substep is.
    pub strain: f32,
    pub true_strains: Strains,
    /// The most strain that a newton could cause, 1/(kg m).
    pub strain_per_newton: f32,
    /// The force of the contact with the most strain, N.
    pub force: f32,
    /// The force that would hold up all its balls and stop them within a step, N.
    pub most_force: f32,
    /// The sum of its balls' recent impacts.
    pub hits: u32,
    /// The sums of its balls' loads and of their weights, N.
    pub load: f32,
    pub weight: f32,
    /// The square of the speed of its fastest ball, in radii a second.
    pub top_speed_squared: f32,
    /// The sum of its balls' speeds, in radii a second.
    pub speeds: f32,
    /// The upward part of the normal forces of surfaces on it, N.
    pub support: f32,
    /// A contact overlaps by [`FINE_OVERLAP`] more than its load explains.
    pub has_sunk: bool,
    /// The sum of 1 − e over its balls that have no link.
    pub loss: f32,
    /// The most substeps that its links call for.
    pub link_substeps: f32,
    /// A link or a moving surface acts on it.
    pub is_driven: bool,
    /// The largest island of the last step that any of its balls was in.
    pub parent: Island,
}

/// The substeps with which a contact under `strain` overlaps by `overlap`.
fn substeps_for(strain: f32, overlap: f32) -> f32 {
    STEP as f32 / STIFFNESS * (strain / overlap).sqrt()
}

/// The strain under which a contact with some substeps overlaps by `overlap`.
fn strain_for(substeps: f32, overlap: f32) -> f32 {
    overlap * (STIFFNESS * substeps / STEP as f32).powi(2)
}

/// Moves a measure of load towards what is `wanted`: quickly up, and down by the share `falling`.
fn follow(measure: f32, wanted: f32, falling: f32) -> f32 {
    measure + (wanted - measure) * if wanted > measure { STIFFENING } else { falling }
}

impl Tier {
    /// The tier of a small island that bears only its own weight, given gravity over its radius, 1/s².
    pub fn of_new_island(strain: f64) -> Self {
        Self::at_least(substeps_for(strain as f32, FINE_OVERLAP).max(SMALL_ISLAND_SUBSTEPS))
    }
}

impl Island {
    /// The state of all its balls, unless it is small or bears no load. In a larger island the load
    /// passes from ball to ball, so one that has none for a moment is still supported.
    pub fn state_of_all(&self) -> Option<State> {
        if self.bulk >= HEAP {
            Some(State::InHeap)
        } else {
            (self.balls > SMALL_ISLAND && self.needed > LEAST_NEED).then_some(State::Supported)
        }
    }

    pub fn is_ready_to_sleep(&self) -> bool {
        self.calm_steps >= CALM_STEPS
    }

    /// Starts its wait for sleep again.
    pub fn stir(&mut self) {
        self.calm_steps = 0;
    }

    /// The same island as it falls asleep, before its balls are counted in.
    pub fn without_balls(self) -> Self {
        Self { balls: 0, reluctance: 1.0, ..self }
    }
}

impl Survey {
    /// Adds another part of the same island.
    pub fn merge(&mut self, other: &Self) {
        self.balls += other.balls;
        self.note_strain(other.strain, other.force);
        self.true_strains.merge(&other.true_strains);
        self.most_force += other.most_force;
        self.top_speed_squared = self.top_speed_squared.max(other.top_speed_squared);
        self.strain_per_newton = self.strain_per_newton.max(other.strain_per_newton);
        self.hits = self.hits.saturating_add(other.hits);
        self.load += other.load;
        self.weight += other.weight;
        self.speeds += other.speeds;
        self.support += other.support;
        self.has_sunk |= other.has_sunk;
        self.loss += other.loss;
        self.link_substeps = self.link_substeps.max(other.link_substeps);
        self.is_driven |= other.is_driven;
        self.note_parent(&other.parent);
    }

    #[inline]
    pub fn note_strain(&mut self, strain: f32, force: f32) {
        if strain > self.strain {
            self.strain = strain;
            self.force = force;
        }
    }

    #[inline]
    pub fn note_parent(&mut self, island: &Island) {
        if island.balls > self.parent.balls {
            self.parent = *island;
        }
    }

    /// The island as it goes into the next step.
    pub fn island(&self) -> Island {
        let bulk = self.bulk();
        let reluctance = self.parent.reluctance.max(1.0);
        let needed = follow(self.parent.needed, self.wanted_substeps(bulk >= HEAP), SOFTENING / reluctance);
        let tier = self.tier(needed);

        // Softening and stiffening a heap in time with its own ringing would keep that going, as on a
        // swing. So each such reversal halves its rate of softening, until it has slept.
        let reverses = self.parent.has_softened && tier > self.parent.tier;
        let reluctance = if reverses { 2.0 * reluctance } else { reluctance };
        // A small island that grows leaves its fewest substeps behind, which is no softening.
        let has_softened =
            self.parent.balls > SMALL_ISLAND && (tier < self.parent.tier || self.parent.has_softened && !reverses);

        let (calm_steps, calm_speed) = if self.stays_calm() {
            (self.parent.calm_steps + 1, self.parent.calm_speed)
        } else {
            (0, self.top_speed_squared.sqrt().min(CALM))
        };
        // No ball is lent anything for a strain that cheap substeps, or those that it has, can bear.
        let bearable = strain_for(self.cheap_substeps().max(tier.substeps() as f32), OVERLAP);
        let strain_limit = self.scaled_strain(bulk >= HEAP).map(|lowest| lowest.max(bearable));
        Island { balls: self.balls, tier, needed, reluctance, has_softened, bulk, calm_steps, calm_speed, strain_limit }
    }

    fn cheap_substeps(&self) -> f32 {
        CHEAP_WORK / self.balls as f32
    }

    /// The strain that mass scaling can bring it under. That is only for a heap that lies on fixed surfaces:
    /// any other island has a momentum or a balance of work to keep.
    fn scaled_strain(&self, is_heap: bool) -> Option<f32> {
        (is_heap && self.support > 0.0 && !self.is_driven).then(|| self.true_strains.lowest_limit())
    }

    /// Whether friction has locked in the force of a landing, or balls that do not fit. Rigid balls
    /// would have let that go.
    pub fn is_locked(&self) -> bool {
        let aim = if self.parent.bulk >= HEAP { OVERLAP } else { FINE_OVERLAP };
        let is_too_deep = substeps_for(self.strain, aim) > TIER_HYSTERESIS * self.parent.tier.substeps() as f32;
        self.support > LOCKED * self.most_force || self.force > self.most_force && is_too_deep
    }

    /// The tier that it had, unless that is too low for the substeps that are `needed`, or much too high.
    fn tier(&self, needed: f32) -> Tier {
        // A small island is kept ready for all its weight to come down on its lightest ball.
        let ready = substeps_for(self.weight * self.strain_per_newton, FINE_OVERLAP).max(SMALL_ISLAND_SUBSTEPS);
        let fewest = if self.is_small() { ready } else { 0.0 }.max(self.link_substeps);
        let lowest = Tier::at_least(needed.max(fewest));
        let highest = Tier::at_least((needed * TIER_HYSTERESIS).max(fewest));
        self.parent.tier.clamp(lowest, highest)
    }

    fn is_small(&self) -> bool {
        self.balls <= SMALL_ISLAND
    }

    /// How far it has come towards being a [`HEAP`], by its number of balls or by its depth.
    fn bulk(&self) -> f32 {
        if self.is_small() {
            return 0.0;
        }
        // The cap keeps a passing jolt from being remembered for long.
        let deepest = 2.0 * HEAP;
        let is_stacked = self.load > STACKED * self.weight;
        // Going back would stiffen it, and set it moving again.
        let was_heap = self.parent.bulk >= HEAP;
        let depth = match self.support > 0.0 {
            // Hits that rattle through balls which lie on each other make them sink, and feed on that.
            true if self.has_sunk || is_stacked && was_heap => deepest,
            true if is_stacked && self.hits >= self.balls => (self.load / self.weight).max(self.parent.bulk + 1.0),
            true => self.load / self.weight,
            false => 0.0,
        };
        follow(self.parent.bulk, depth.min(deepest), SOFTENING).max(self.loss.min(HEAP))
    }

    /// The substeps that this step's load calls for.
    fn wanted_substeps(&self, is_heap: bool) -> f32 {
        let balls = self.balls as f32;
        let cheap =
            substeps_for(self.strain, if is_heap { CHEAP_OVERLAP } else { FINE_OVERLAP }).min(self.cheap_substeps());
        let strain = self.scaled_strain(is_heap).unwrap_or(self.strain);
        // Any more force comes from balls that do not fit, and stiffer contacts would only raise it.
        let strain = if self.force > self.most_force { strain * self.most_force / self.force } else { strain };
        let is_flowing = self.speeds > RECOVERY * balls;
        let round = substeps_for(strain, if is_flowing { FLOWING_OVERLAP } else { OVERLAP }).min(MOST_WORK / balls);
        cheap.max(round).max(self.link_substeps)
    }

    /// A heap never quite stops ringing, but a few balls may be moving slowly for good reason. An island
    /// that gathers speed is not calm, however slow it still is.
    fn stays_calm(&self) -> bool {
        let speed = self.top_speed_squared.sqrt();
        let has_settled =
            !self.is_small() && self.support > 0.0 && speed <= CALM.min(GATHERING * self.parent.calm_speed);
        let is_still = speed <= QUITE_STILL || has_settled;
        is_still && !self.is_driven && !self.has_sunk && !self.is_locked()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A heap at rest, whose worst contact would overlap by `overlap` with 4 substeps.
    fn heap(balls: u32, overlap: f32) -> Survey {
        let strain = strain_for(4.0, overlap);
        Survey {
            balls,
            strain,
            true_strains: Strains::of_ball(1.0, strain, None),
            loss: balls as f32 / 2.0,
            most_force: 1.0,
            weight: 1.0,
            support: 1.0,
            ..Default::default()
        }
    }

    fn after(steps: u32, mut island: Island, survey: impl Fn(u32) -> Survey) -> Island {
        for step in 0..steps {
            island = Survey { parent: island, ..survey(step) }.island();
        }
        island
    }

    #[test]
    fn substeps_come_to_fit_the_load_from_above_and_from_below() {
        for overlap in [0.1, 0.7, 3.0, 40.0] {
            for before in [0.0, 100.0] {
                let island = after(10, Island::default(), |_| heap(10_000, before));
                let substeps = after(600, island, |_| heap(10_000, overlap)).tier.substeps() as f32;
                let share_of_aim = overlap * (4.0 / substeps).powi(2) / OVERLAP;
                assert!((0.35..=1.0).contains(&share_of_aim), "{overlap}: {substeps} substeps");
            }
        }
    }

    #[test]
    fn substeps_stop_following_a_load_that_rings() {
        let ringing = |step: u32| heap(10_000, if step % 120 < 10 { 2.0 } else { 0.2 });
        let island = after(2400, Island::default(), ringing);
        let tiers: Vec<_> = (0..2400).step_by(10).map(|steps| after(steps, island, ringing).tier).collect();
        let stiffenings = tiers.windows(2).filter(|pair| pair[1] > pair[0]).count();
        assert!(stiffenings <= 5, "{stiffenings} in 20 periods");
    }

    #[test]
    fn a_heap_sleeps_when_it_is_slow_but_not_while_it_gathers_speed() {
        let at = |speed: f32| Survey { top_speed_squared: speed * speed, ..heap(100, 0.01) };
        assert!(after(60, Island::default(), |_| at(0.01)).is_ready_to_sleep());
        let gathering = |step: u32| at(1e-5 * (step + 1) as f32);
        assert!((1..600).all(|steps| !after(steps, Island::default(), gathering).is_ready_to_sleep()));
    }
}
