//! The physics. [`PhysicsPlugin::build`] is the schedule of a step, read top to bottom, and
//! docs/solver.md explains its design and its words.

mod air;
mod broad_phase;
mod buckets;
mod changes;
mod gravity;
mod integration;
mod lanes;
mod materials;
mod model;
mod overlaps;
mod packing;
mod playback;
mod sensing;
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
pub use sensing::{Entered, Left, RayHit, Sensor, SpatialQuery};
pub use surfaces::Clearance;
#[cfg(feature = "view")]
pub(crate) use surfaces::{Fixture, Fixtures};
pub use workers::Workers;
#[cfg(feature = "app")]
pub(crate) use {
    broad_phase::{Bounds, BoxGrid},
    sensing::Glimpses,
};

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
        let read = (
            begin_step,
            playback::place_new_balls,
            materials::update_materials,
            solver::update_links,
            surfaces::move_obstacles,
            surfaces::update_surfaces,
            packing::assign_slots,
            packing::pack_balls,
            solver::find_linkages,
        );
        let predict = (
            air::apply_air_drag,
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
        );
        let write = (packing::unpack_balls, solver::write_tensions, packing::tidy_tables, end_step);
        let tell = (sensing::update_sensors, sensing::trigger_hits);
        let step =
            (read.chain(), predict.chain(), advance.chain(), finish.chain(), write.chain(), tell.chain()).chain();

        register_types(app);
        app.init_resource::<Room>()
            .init_resource::<Physics>()
            .init_resource::<AirDensity>()
            .init_resource::<PixelsPerMetre>()
            .init_resource::<Workers>()
            .init_resource::<StepReport>()
            .init_resource::<SolverMemory>()
            .init_resource::<gravity::FreeFall>()
            .init_resource::<packing::Bodies>()
            .init_resource::<broad_phase::Grid>()
            .init_resource::<broad_phase::Pairs>()
            .init_resource::<surfaces::Surfaces>()
            .init_resource::<overlaps::Overlaps>()
            .init_resource::<materials::Materials>()
            .init_resource::<air::AirFlights>()
            .init_resource::<sensing::Glimpses>()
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
fn parameters_are_valid(
    (room, physics, air): (Res<Room>, Res<Physics>, Res<AirDensity>),
    mut said: Local<Option<limits::Refusal>>,
) -> bool {
    let refusal = room.check().and(physics.check()).and(limits::AIR_DENSITY.check("air_density", air.0)).err();
    if let Some(refusal) = refusal.as_ref().filter(|_| refusal != *said) {
        error!("the physics is stopped until this is mended: {refusal}");
    }
    *said = refusal;
    said.is_none()
}

fn begin_step(physics: Res<Physics>, mut fall: ResMut<gravity::FreeFall>, mut report: ResMut<StepReport>) {
    *fall = gravity::FreeFall::new(&physics);
    *report = StepReport::begin();
}

fn end_step(mut report: ResMut<StepReport>, mut memory: ResMut<SolverMemory>, workers: Res<Workers>) {
    memory.steps += 1;
    workers.dismiss();
    report.lap(Stage::Integration);
}
