//! Resolves all pairs of a step: impacts exactly and in time order, resting contacts softly.
//!
//! The step is cut into substeps. Each begins with a round of the contact solver, which changes
//! only the velocities of *members*, the balls that have resting contacts. Then the substep's
//! impacts are taken from a queue. With no members, this is a purely event-driven simulation.

mod backstop;
mod batch;
mod book;
mod budget;
mod contacts;
mod energy_guard;
mod group;
mod impacts;
mod impulse;
mod meeting;
mod queue;
mod remember;
mod replan;
mod roots;
mod sorting;
mod substeps;
mod tiles;

pub use book::{Carried, ContactBook};
pub use budget::Budget;
pub use meeting::Other;
pub use remember::remember_contacts;
pub use substeps::Substeps;
pub use tiles::Tiling;

use super::body::{Bodies, Body, Strips};
use super::broad_phase::{Grid, Pair, Pairs};
use super::surfaces::{Surfaces, is_surface};
use super::*;
use batch::{Motion, Start};
use fearless_simd::{Level, dispatch};
use group::Group;
use std::ops::Range;
use std::sync::Mutex;

/// The solver's working space. Nothing in it affects the next step.
#[derive(Resource, Default)]
pub struct Solver {
    book: ContactBook,
    /// One for each page of the book.
    groups: Vec<Group>,
    motions: Vec<Motion>,
    starts: Vec<Start>,
    events: queue::Queue,
    /// Pairs that are not resting but have a member in them, so each substep predicts them anew.
    /// They are listed by strip.
    watched: Vec<Vec<Watched>>,
    /// Balls whose paths have changed, and that have yet to look around.
    unplanned: Vec<(u32, Cause)>,
    neighbours: Vec<u32>,
    /// The last step's impacts, in time order.
    pub impacts: Vec<Impact>,
    scratch: Vec<Mutex<tiles::Scratch>>,
    /// Pairs that overlap more than their load explains, each with the overlap that it does, m.
    pub overlaps: Vec<(Pair, f32)>,
}

/// A pair, for as long as both keep the paths that they had when it was found.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Watched {
    pair: Pair,
    stamps: [u32; 2],
}

/// Why a ball needs a new path.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// It bounced, which may take it off its resting contacts or on into them.
    Bounce,
    /// It bounced off this ball, and both fly free, so they part in a straight line.
    Parting(u32),
    /// It woke, and wakes those around it.
    Waking,
    /// A resting contact pushed it off its path, or it has just gained or lost one.
    Push,
}

/// One step in progress.
struct Step<'a> {
    solver: &'a mut Solver,
    bodies: &'a mut [Body],
    grid: &'a mut Grid,
    surfaces: &'a Surfaces,
    physics: Physics,
    memory: &'a SolverMemory,
    workers: &'a Workers,
    strips: Strips,
    /// The strength of gravity, m/s².
    pull: f64,
    /// The length of a substep, s.
    substep: f64,
    /// The present and the end of the present substep, s into the step.
    now: f64,
    boundary: f64,
    has_members: bool,
    has_sleepers: bool,
    /// Slots before this one hold sleepers.
    first_active: u32,
    events_taken: u32,
    budget: Budget,
    woken: usize,
    /// If this is a tile's copy of the step: the slots whose impacts it reports.
    tile: Option<Range<u32>>,
    islands: Option<energy_guard::Islands>,
}

/// Takes every ball through the step's impacts and resting contacts.
pub fn resolve_collisions(
    (mut solver, mut bodies, mut grid): (ResMut<Solver>, ResMut<Bodies>, ResMut<Grid>),
    (mut pairs, mut memory): (ResMut<Pairs>, ResMut<SolverMemory>),
    (surfaces, physics, workers): (Res<Surfaces>, Res<Physics>, Res<Workers>),
    mut report: ResMut<StepReport>,
    mut impacts: MessageWriter<Impact>,
) {
    if bodies.sleepers == 0 {
        memory.substeps.prepare(&bodies.all);
    }
    let hopeless = memory.budget.is_hopeless();
    memory.substeps.restrain(hopeless);
    let substeps = memory.substeps.count;
    let mut step = Step {
        strips: bodies.strips(),
        budget: memory.budget.next(bodies.all.len()),
        has_sleepers: bodies.sleepers > 0,
        first_active: bodies.kept as u32,
        solver: &mut solver,
        bodies: &mut bodies.all,
        grid: &mut grid,
        surfaces: &surfaces,
        physics: *physics,
        memory: &memory,
        workers: &workers,
        pull: physics.gravity.length(),
        substep: STEP / f64::from(substeps),
        now: 0.0,
        boundary: 0.0,
        has_members: false,
        events_taken: 0,
        woken: 0,
        tile: None,
        islands: None,
    };
    let events = step.sort_pairs(&mut pairs);
    report.lap(Stage::Sorting);
    let mut tiling = memory.tiling;
    let tiled = step.try_tiles(&events, &mut tiling);
    if !tiled {
        step.solver.events.refill(events.into_iter().flatten());
        step.run_substeps(substeps, &mut report);
    }

    let Step { events_taken, woken, budget, .. } = step;
    bodies.note_woken(woken);
    (memory.impacts, memory.tiling, memory.budget) = (events_taken, tiling, budget);
    let on_room = |impact: &&Impact| matches!(impact.other, Struck::Surface(kind, _) if kind.is_room());
    report.wall_impulse = solver.impacts.iter().filter(on_room).fold(0.0, |sum, impact| sum + impact.impulse);
    (report.impacts, report.substeps) = (solver.impacts.len(), substeps);
    impacts.write_batch(solver.impacts.iter().copied());
    report.lap(Stage::Impacts);
}

impl Step<'_> {
    fn run_substeps(&mut self, substeps: u32, report: &mut StepReport) {
        // Balls that have just woken need their contacts before the first round.
        dispatch!(Level::new(), simd => self.replan_all(simd));
        for substep in 1..=substeps {
            self.now = self.boundary;
            self.boundary = if substep == substeps { STEP } else { f64::from(substep) * self.substep };
            if self.has_members {
                report.lap(Stage::Impacts);
                self.solve_contacts();
                report.lap(Stage::Contacts);
                self.predict_watched();
            }
            self.resolve_impacts();
        }
    }

    #[inline]
    fn parties(&self, pair: Pair) -> (&Body, Other<'_>) {
        (&self.bodies[pair.a as usize], Other::new(pair.b, self.bodies, self.surfaces))
    }

    #[inline]
    fn is_member(&self, key: u32) -> bool {
        self.has_members && !is_surface(key) && self.solver.groups[self.strips.of(key)].is_member(key)
    }
}

impl Watched {
    #[inline]
    fn new(pair: Pair, bodies: &[Body]) -> Self {
        Self { pair, stamps: [bodies[pair.a as usize].stamp, bodies.get(pair.b as usize).map_or(0, |body| body.stamp)] }
    }

    #[inline]
    fn is_current(&self, bodies: &[Body]) -> bool {
        *self == Self::new(self.pair, bodies)
    }
}
