//! The state of every ball as rows of a table, after a step or at any time within one.

use crate::physics::{
    AirDensity, Glimpses, Impact, Mass, PhysicsSet, PhysicsStep, Position, Radius, STEP, SolverMemory, Spin, Velocity,
};
use crate::scene::{BallId, RulesAct};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::io::{self, Write};

pub const STATE_HEADER: &str = "time,id,x,y,vx,vy,spin,radius,mass";

#[derive(Clone, Copy)]
struct Row {
    id: BallId,
    position: DVec2,
    velocity: DVec2,
    spin: f64,
    radius: f64,
    mass: f64,
}

/// The rows for some times within a step.
#[derive(Resource, Default)]
pub struct WithinStep {
    /// The times to tell of in the coming step, s from the start of the run, in order.
    pub times: Vec<f64>,
    /// Each ball at the start of the step and at its end, in order of id.
    before: Vec<(Entity, Row)>,
    after: Vec<(Entity, Row)>,
    struck: EntityHashSet,
}

type Columns<'a> = (Entity, &'a BallId, &'a Position, &'a Velocity, &'a Spin, &'a Radius, &'a Mass);

pub fn within_step_plugin(app: &mut App) {
    let begin = begin_step.after(PhysicsSet::Before).before(PhysicsSet::Simulate);
    let end = end_step.after(PhysicsSet::Simulate).before(RulesAct);
    let is_asked = |within: Res<WithinStep>| !within.times.is_empty();
    app.init_resource::<WithinStep>().add_systems(PhysicsStep, (begin, end).run_if(is_asked));
}

fn rows(balls: Query<Columns>) -> Vec<(Entity, Row)> {
    let row = |(ball, &id, position, velocity, spin, radius, mass): Columns| {
        (ball, Row { id, position: position.0, velocity: velocity.0, spin: spin.0, radius: radius.0, mass: mass.0 })
    };
    balls.iter().sort::<&BallId>().map(row).collect()
}

fn write_rows(time: f64, mut rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    let time = time.to_string();
    rows.try_for_each(|Row { id: BallId(id), position: p, velocity: v, spin, radius, mass }| {
        writeln!(out, "{time},{id},{},{},{},{},{spin},{radius},{mass}", p.x, p.y, v.x, v.y)
    })
}

/// Writes a row for each ball in order of id, with numbers that read back exactly.
pub fn write_states(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows(world.query::<Columns>().query(world));
    write_rows(world.resource::<SolverMemory>().time(), rows.into_iter().map(|(_, row)| row), out)
}

fn begin_step(
    balls: Query<Columns>,
    memory: Res<SolverMemory>,
    mut within: ResMut<WithinStep>,
    mut glimpses: ResMut<Glimpses>,
) {
    glimpses.ask_for(within.times.iter().map(|time| time - memory.time()));
    within.before = rows(balls);
}

fn end_step(
    balls: Query<Columns>,
    memory: Res<SolverMemory>,
    mut impacts: MessageReader<Impact>,
    mut within: ResMut<WithinStep>,
) {
    within.after = rows(balls);
    let in_step = impacts.read().filter(|impact| impact.time >= memory.time() - STEP);
    within.struck = in_step.flat_map(Impact::balls).map(|(ball, _)| ball).collect();
}

impl WithinStep {
    /// Writes the rows of the step that has just been taken.
    pub fn write(&self, world: &World, out: &mut dyn Write) -> io::Result<()> {
        let start = world.resource::<SolverMemory>().time() - STEP;
        let is_vacuum = world.resource::<AirDensity>().0 == 0.0;
        for (time, glimpses) in self.times.iter().zip(&world.resource::<Glimpses>().taken) {
            // The solver's own path is exact in free flight, and has every bounce. Where a ball is held or is
            // slowed by air, only its ends are true, and the path between them is smooth.
            let exact = glimpses.iter().filter(|seen| seen.is_free && is_vacuum || self.struck.contains(&seen.ball));
            let exact: EntityHashMap<_> = exact.map(|seen| (seen.ball, seen)).collect();
            let rows = self.before.iter().zip(&self.after).map(|((ball, before), (_, after))| match exact.get(ball) {
                Some(seen) => {
                    Row { position: seen.flight.position, velocity: seen.flight.velocity, spin: seen.spin, ..*before }
                }
                None => before.towards(after, (time - start) / STEP),
            });
            write_rows(*time, rows, out)?;
        }
        Ok(())
    }
}

impl Row {
    /// On the cubic that has both ends' positions and velocities, after a `share` of the step.
    fn towards(&self, end: &Self, share: f64) -> Self {
        let mean_velocity = (end.position - self.position) / STEP;
        let square = 3.0 * mean_velocity - 2.0 * self.velocity - end.velocity;
        let cube = self.velocity + end.velocity - 2.0 * mean_velocity;
        Self {
            position: self.position + (self.velocity + (square + cube * share) * share) * (share * STEP),
            velocity: self.velocity + (2.0 * square + 3.0 * cube * share) * share,
            spin: self.spin + (end.spin - self.spin) * share,
            ..*self
        }
    }
}
