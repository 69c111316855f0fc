//! The components of a scene's ball, as bundles that can be copied out of the world and back.

use super::Ball;
use super::obstacles::set_or_remove;
use crate::physics::limits::{self, Refusal};
use crate::physics::{BallMemory, Friction, Inertia, Load, Mass, Position, Radius, Restitution, Spin, Track, Velocity};
use crate::view::Colour;
use bevy::ecs::query::{QueryData, ReadOnlyQueryData};
use bevy::prelude::*;

/// A ball's number in tables and logs, counted from 0 in the order that the balls were added.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BallId(pub u32);

/// The kind of a ball, for the instruments.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Species(pub u8);

/// The components that a ball has only if it states them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct OwnMaterial {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub inertia: Option<f64>,
}

type MaterialData<'a> = (Option<&'a Restitution>, Option<&'a Friction>, Option<&'a Inertia>);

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
    /// What a [`Ball`] says, but for its [`OwnMaterial`].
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

impl OwnMaterial {
    pub fn of(entity: EntityRef) -> Self {
        Self::stated_by((entity.get(), entity.get(), entity.get()))
    }

    fn stated_by((restitution, friction, inertia): MaterialData) -> Self {
        Self {
            restitution: restitution.map(|own| own.0),
            friction: friction.map(|own| own.0),
            inertia: inertia.map(|own| own.0),
        }
    }

    /// Whether any entity has any of the components.
    pub fn is_in_use(world: &mut World) -> bool {
        world
            .query_filtered::<(), Or<(With<Restitution>, With<Friction>, With<Inertia>)>>()
            .iter(world)
            .next()
            .is_some()
    }

    pub fn give_to(self, entity: &mut EntityWorldMut) {
        set_or_remove(entity, self.restitution.map(Restitution));
        set_or_remove(entity, self.friction.map(Friction));
        set_or_remove(entity, self.inertia.map(Inertia));
    }

    pub fn check(self) -> Result<(), Refusal> {
        self.restitution.map_or(Ok(()), |own| limits::RESTITUTION.check("restitution", own))?;
        self.friction.map_or(Ok(()), |own| limits::FRICTION.check("friction", own))?;
        self.inertia.map_or(Ok(()), |own| limits::INERTIA.check("inertia", own))
    }
}

impl Ball {
    pub fn material(&self) -> OwnMaterial {
        OwnMaterial { restitution: self.restitution, friction: self.friction, inertia: self.inertia }
    }
}

pub fn ball_state(entity: EntityRef) -> Option<Ball> {
    Some(ball_of(entity.get_components::<BallStateData>().ok()?.copy(), OwnMaterial::of(entity)))
}

fn ball_of(state: BallState, OwnMaterial { restitution, friction, inertia }: OwnMaterial) -> Ball {
    Ball {
        position: state.position.0,
        velocity: state.velocity.0,
        radius: state.radius.0,
        mass: state.mass.0,
        spin: state.spin.0,
        colour: Some(state.colour),
        species: state.species.0,
        restitution,
        friction,
        inertia,
    }
}

pub fn set_ball(entity: &mut EntityWorldMut, ball: &Ball) {
    entity.insert(BallState::from(*ball));
    if OwnMaterial::of(entity.as_readonly()) != ball.material() {
        ball.material().give_to(entity);
    }
}

/// Spawns balls in order, and returns their entities.
pub fn spawn_balls<'a>(world: &mut World, balls: impl Iterator<Item = (BallId, &'a Ball)> + Clone) -> Vec<Entity> {
    let entities: Vec<_> = world.spawn_batch(balls.clone().map(|(id, ball)| (BallState::from(*ball), id))).collect();
    for ((_, ball), &entity) in balls.zip(&entities).filter(|((_, ball), _)| ball.material() != default()) {
        ball.material().give_to(&mut world.entity_mut(entity));
    }
    entities
}

/// The chosen balls as they are now, in the order of their ids.
pub fn present_balls(world: &World, is_chosen: impl Fn(BallId) -> bool) -> Vec<(BallId, Ball)> {
    let mut query = reading::<(&BallId, BallStateData, MaterialData)>(world);
    let mut balls = Vec::new();
    query.iter(world).for_each(|(&id, state, material)| {
        if is_chosen(id) {
            balls.push((id, ball_of(state.copy(), OwnMaterial::stated_by(material))));
        }
    });
    // This sorts the ids alone, and moves each ball once.
    balls.sort_by_cached_key(|(id, _)| *id);
    balls
}

/// A query for the components of balls, from a world that may only be read.
pub fn reading<Data: ReadOnlyQueryData>(world: &World) -> QueryState<Data> {
    world.try_query().expect("the scene's plugin registers a ball's components")
}

impl BallId {
    pub fn find(self, world: &World) -> Option<Entity> {
        reading::<(Entity, &Self)>(world).iter(world).find(|(_, id)| **id == self).map(|(entity, _)| entity)
    }

    pub fn state(self, world: &World) -> Option<Ball> {
        ball_state(world.entity(self.find(world)?))
    }
}
