//! The physics: components, parameters and the systems of one step. [`PhysicsPlugin::build`] is
//! the schedule, read top to bottom.

mod between;
mod body;
mod broad_phase;
mod components;
mod easing;
mod gather;
mod gravity;
mod integration;
pub mod limits;
mod memory;
mod messages;
mod obstacles;
mod parameters;
mod playback;
mod report;
mod sleep;
mod solver;
mod surfaces;
mod tidy;
mod tolerances;
mod workers;
mod write_back;
pub(crate) mod xy;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

pub use between::Interpolation;
pub use components::{Load, Mass, Position, Radius, Spin, Track, Velocity};
pub use memory::{BallMemory, SolverMemory};
pub use messages::{BallSetAside, Impact, Struck, SurfaceKind};
pub use obstacles::{Peg, Segment, Stairs};
pub use parameters::{BallCollisions, Physics, Room};
pub use playback::Playback;
pub use report::{Stage, StepReport};
pub use surfaces::Clearance;
pub use workers::Workers;

/// Steps in one simulated second.
pub const STEPS_PER_SECOND: u32 = 60;
/// The length of a step, s.
pub const STEP: f64 = 1.0 / STEPS_PER_SECOND as f64;

/// The schedule that advances the world by one [`STEP`].
///
/// [`Playback`] runs it in real time. Run it yourself to go as fast as the machine allows.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsStep;

/// Places in [`PhysicsStep`] for systems that must act the same at any frame rate.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum PhysicsSet {
    /// Before the components are read: apply forces and spawn balls here.
    Before,
    /// Carom's own systems.
    Simulate,
    /// After the components are written and the step's [`Impact`]s are sent.
    After,
}

/// Moves every entity that has a [`Position`], [`Velocity`], [`Radius`] and [`Mass`].
pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        let step = (
            report::start,
            surfaces::update_surfaces,
            broad_phase::sort_into_grid,
            gather::gather_balls,
            gravity::apply_gravity,
            broad_phase::find_ball_pairs,
            surfaces::bounce_off_walls_and_floor,
            surfaces::collide_with_stairs,
            surfaces::collide_with_segments_and_pegs,
            solver::resolve_collisions,
            integration::integrate_motion,
            solver::remember_contacts,
            easing::ease_overlaps,
            surfaces::lift_out_of_solids,
            sleep::put_calm_heaps_to_sleep,
            write_back::write_components,
            tidy::tidy_tables,
            report::finish,
        )
            .chain();

        app.init_resource::<Room>()
            .init_resource::<Physics>()
            .init_resource::<Playback>()
            .init_resource::<Workers>()
            .init_resource::<StepReport>()
            .init_resource::<SolverMemory>()
            .init_resource::<body::Bodies>()
            .init_resource::<broad_phase::Grid>()
            .init_resource::<broad_phase::Pairs>()
            .init_resource::<surfaces::Surfaces>()
            .init_resource::<solver::Solver>()
            .add_message::<Impact>()
            .add_message::<BallSetAside>()
            .add_systems(RunFixedMainLoop, playback::run_due_steps.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
            .add_systems(PostUpdate, (between::choose_legs, between::move_transforms).chain().in_set(Interpolation))
            .configure_sets(PostUpdate, Interpolation.before(TransformSystems::Propagate))
            .add_systems(PhysicsStep, step.run_if(report::parameters_are_valid).in_set(PhysicsSet::Simulate))
            .configure_sets(PhysicsStep, (PhysicsSet::Before, PhysicsSet::Simulate, PhysicsSet::After).chain())
            .edit_schedule(PhysicsStep, |schedule| {
                // Each system needs the one before it; the threads are used inside them.
                schedule.set_executor(SingleThreadedExecutor::new());
            });
    }
}
