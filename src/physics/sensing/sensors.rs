//! Obstacles that balls pass through, and that report them.

use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::materials::Materials;
use crate::physics::solver::Impacts;
use crate::physics::surfaces::{Fixtures, Spot, Surface};
use crate::physics::{Position, Radius, Track};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Makes an obstacle a sensor. Balls pass through it, and [`Entered`] and [`Left`] are triggered on it. A
/// ball is in it while it touches its outline or is enclosed by that. One that crosses it within a step
/// enters and leaves.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
pub struct Sensor {
    balls: Vec<Entity>,
}

/// A ball has come into a [`Sensor`].
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Entered {
    /// The sensor.
    pub entity: Entity,
    /// The ball.
    pub ball: Entity,
}

/// A ball has gone out of a [`Sensor`], or has been despawned in it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Left {
    /// The sensor.
    pub entity: Entity,
    /// The ball.
    pub ball: Entity,
}

impl Sensor {
    /// The balls that were in it at the end of the last step.
    pub fn balls(&self) -> &[Entity] {
        &self.balls
    }
}

pub fn update_sensors(
    mut sensors: Query<(Entity, &mut Sensor)>,
    balls: Query<(Entity, &Position, &Radius, &Track)>,
    fixtures: Fixtures,
    (impacts, materials): (Res<Impacts>, Res<Materials>),
    mut commands: Commands,
) {
    if sensors.is_empty() {
        return;
    }
    let mut bends = EntityHashMap::<Vec<DVec2>>::default();
    for impact in impacts.log.in_time_order() {
        for (ball, outwards) in impact.balls() {
            let radius = balls.get(ball).map_or(0.0, |(_, _, radius, _)| radius.0);
            bends.entry(ball).or_default().push(impact.point + outwards * radius);
        }
    }
    let mut way = Vec::new();
    for (entity, mut sensor) in &mut sensors {
        let Some((fixture, _)) = fixtures.get(entity) else { continue };
        let surfaces = fixture.surfaces();
        let [low, high] = fixture.bounds();
        let were_in: EntityHashSet = sensor.balls.iter().copied().collect();
        let mut are_in = Vec::new();
        let mut gone = sensor.balls.clone();
        for (ball, &Position(end), &Radius(radius), track) in &balls {
            way.clear();
            way.push(end + track.leg[0].xy().as_dvec2());
            way.extend(bends.get(&ball).into_iter().flatten().chain([&end]));
            let [least, most] = [DVec2::min, DVec2::max].map(|pick| way.iter().copied().fold(end, pick));
            let is_near = (least - radius).cmple(high).all() && (most + radius).cmpge(low).all();
            if !is_near || !fixture.layers.meets(materials.of(ball).layers) {
                continue;
            }
            let touches = |surface: &Surface| surface.distance_to(Spot { centre: end, time: 0.0 }) <= radius;
            let is_in = fixture.encloses(end) || surfaces.iter().any(touches);
            if !were_in.contains(&ball) && (is_in || way.windows(2).any(|leg| meets(&surfaces, leg, radius))) {
                commands.trigger(Entered { entity, ball });
                gone.push(ball);
            }
            are_in.extend(is_in.then_some(ball));
        }
        let staying: EntityHashSet = are_in.iter().copied().collect();
        gone.into_iter()
            .filter(|ball| !staying.contains(ball))
            .for_each(|ball| commands.trigger(Left { entity, ball }));
        if sensor.balls != are_in {
            sensor.balls = are_in;
        }
    }
}

/// Whether a ball touches any of some surfaces on its straight way between two points.
fn meets(surfaces: &[Surface], leg: &[DVec2], radius: f64) -> bool {
    let flight = Flight { position: leg[0], velocity: leg[1] - leg[0], acceleration: DVec2::ZERO };
    surfaces.iter().any(|surface| surface.time_of_impact(flight, radius, &FreeFall::default(), 0.0, 1.0).is_some())
}
