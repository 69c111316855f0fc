//! The components of a scene's ball, as bundles that can be copied out of the world and back.

use super::Ball;
use crate::physics::{BallMemory, Load, Mass, Position, Radius, Spin, Track, Velocity};
use crate::view::Colour;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

/// A ball's number in tables and logs, counted from 0 in the order that the balls were added.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BallId(pub u32);

/// The kind of a ball, for the instruments.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Species(pub u8);

/// Defines a bundle, and the query data whose items can `copy` it.
macro_rules! copyable_bundle {
    ($(#[$doc:meta])* $Bundle:ident, $Data:ident, $Item:ident { $($field:ident: $Component:ty),* }) => {
        $(#[$doc])*
        #[derive(Bundle, Clone, Copy)]
        pub struct $Bundle {
            $($field: $Component,)*
        }

        #[derive(QueryData)]
        pub struct $Data {
            $($field: &'static $Component,)*
        }

        impl $Item<'_, '_> {
            pub fn copy(&self) -> $Bundle {
                $Bundle { $($field: *self.$field,)* }
            }
        }
    };
}

copyable_bundle! {
    /// What a [`Ball`] says.
    BallState, BallStateData, BallStateDataItem {
        position: Position, velocity: Velocity, radius: Radius, mass: Mass, spin: Spin, colour: Colour, species: Species
    }
}

copyable_bundle! {
    /// What a run adds to that.
    BallHistory, BallHistoryData, BallHistoryDataItem { id: BallId, memory: BallMemory, track: Track, load: Load }
}

impl From<Ball> for BallState {
    fn from(ball: Ball) -> Self {
        Self {
            position: Position(ball.position),
            velocity: Velocity(ball.velocity),
            radius: Radius(ball.radius),
            mass: Mass(ball.mass),
            spin: Spin(ball.spin),
            colour: ball.colour.unwrap_or_default(),
            species: Species(ball.species),
        }
    }
}

impl From<BallState> for Ball {
    fn from(state: BallState) -> Self {
        Self {
            position: state.position.0,
            velocity: state.velocity.0,
            radius: state.radius.0,
            mass: state.mass.0,
            spin: state.spin.0,
            colour: Some(state.colour),
            species: state.species.0,
        }
    }
}

pub fn ball_state(entity: EntityRef) -> Option<Ball> {
    Some(entity.get_components::<BallStateData>().ok()?.copy().into())
}

impl BallId {
    pub fn find(self, world: &mut World) -> Option<Entity> {
        world.query::<(Entity, &Self)>().iter(world).find(|(_, id)| **id == self).map(|(entity, _)| entity)
    }
}
