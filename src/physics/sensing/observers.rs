//! Tells observers of a step's impacts.

use crate::physics::solver::Impacts;
use crate::physics::{Hit, Struck};
use bevy::prelude::*;

/// Triggers each [`Hit`] that something observes. An app with no such observer pays nothing.
pub fn trigger_hits(world: &mut World) {
    let Some(observers) = world.event_key::<Hit>().and_then(|key| world.observers().try_get_observers(key)) else {
        return;
    };
    let is_observed =
        |hit: &Hit| !observers.global_observers().is_empty() || observers.entity_observers().contains_key(&hit.entity);
    let hits = world.resource::<Impacts>().log.in_time_order().flat_map(|&impact| {
        let other = match impact.other {
            Struck::Ball(ball) => Some(ball),
            Struck::Surface(_, obstacle) => obstacle,
        };
        let on_other = other.map(|entity| Hit { entity, other: Some(impact.ball), impact });
        std::iter::once(Hit { entity: impact.ball, other, impact }).chain(on_other)
    });
    for hit in hits.filter(is_observed).collect::<Vec<_>>() {
        // An earlier observer may have despawned it.
        if world.get_entity(hit.entity).is_ok() {
            world.trigger(hit);
            world.flush();
        }
    }
}
