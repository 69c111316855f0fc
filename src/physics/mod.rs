//! The physics. [`PhysicsPlugin::build`] is the schedule of a step, read top to bottom, and
//! docs/solver.md explains its design and its words.

mod broad_phase;
mod gravity;
mod integration;
mod model;
mod overlaps;
mod packing;
mod playback;
mod solver;
mod surfaces;
#[cfg(test)]
mod tests;
mod tolerances;
mod workers;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;

pub use model::*;
pub use playback::{Interpolation, Playback};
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
        let prepare = (begin_step, surfaces::update_surfaces, packing::assign_slots, packing::pack_balls);
        let predict = (
            gravity::apply_gravity,
            broad_phase::find_ball_pairs,
            solver::collide_balls,
            surfaces::bounce_off_walls_and_floor,
            surfaces::collide_with_stairs,
            surfaces::collide_with_obstacles,
        );
        let advance = (solver::resolve_collisions, integration::integrate_motion);
        let finish = (
            solver::find_islands,
            overlaps::ease_balls_apart,
            overlaps::push_out_of_solids,
            solver::put_calm_islands_to_sleep,
            packing::unpack_balls,
            packing::tidy_tables,
            end_step,
        );
        let step = (prepare.chain(), predict.chain(), advance.chain(), finish.chain()).chain();

        app.init_resource::<Room>()
            .init_resource::<Physics>()
            .init_resource::<Workers>()
            .init_resource::<StepReport>()
            .init_resource::<SolverMemory>()
            .init_resource::<gravity::FreeFall>()
            .init_resource::<packing::Bodies>()
            .init_resource::<broad_phase::Grid>()
            .init_resource::<broad_phase::Pairs>()
            .init_resource::<surfaces::Surfaces>()
            .init_resource::<overlaps::Overlaps>()
            .add_message::<Impact>()
            .add_message::<BallSetAside>()
            .add_plugins((solver::plugin, playback::plugin))
            .add_systems(PhysicsStep, step.run_if(parameters_are_valid).in_set(PhysicsSet::Simulate))
            .configure_sets(PhysicsStep, (PhysicsSet::Before, PhysicsSet::Simulate, PhysicsSet::After).chain())
            .edit_schedule(PhysicsStep, |schedule| {
                // Each system needs the one before it; the threads are used inside them.
                schedule.set_executor(SingleThreadedExecutor::new());
            });
    }
}

/// Holds the world still, and says why, while the room or the laws are invalid.
fn parameters_are_valid(room: Res<Room>, physics: Res<Physics>, mut said: Local<Option<limits::Refusal>>) -> bool {
    let refusal = room.check().and(physics.check()).err();
    if let Some(refusal) = refusal.as_ref().filter(|_| refusal != *said) {
        error!("the physics is stopped until this is mended: {refusal}");
    }
    *said = refusal;
    said.is_none()
}

fn begin_step(mut report: ResMut<StepReport>) {
    *report = StepReport::begin();
}

fn end_step(mut report: ResMut<StepReport>, mut memory: ResMut<SolverMemory>, workers: Res<Workers>) {
    memory.steps += 1;
    workers.dismiss();
    report.lap(Stage::Integration);
}
