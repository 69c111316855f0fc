//! What each ball is made of, for a step to look up. A world of plain balls has an empty table.

use super::changes::Changes;
use super::limits::{self, Refusal};
use super::packing::mix;
use super::{CollisionLayers, Friction, Inertia, Radius, Restitution};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// How much more a push along its rim changes a disc's rim speed than its velocity: m r² / I.
pub const DISC_TURNING: f64 = 1.0 / Inertia::DISC.0;

/// One ball's. What it does not state is infinite, so that the other party's is the lesser.
#[derive(Clone, Copy)]
pub struct Material {
    pub restitution: f64,
    pub friction: f64,
    /// m r² / I.
    pub turning: f64,
    pub layers: CollisionLayers,
}

#[derive(Resource, Default)]
pub struct Materials {
    /// By the index of the ball's entity.
    by_entity: Vec<Material>,
    refused: EntityHashMap<Refusal>,
    pub has_layers: bool,
}

impl Material {
    const PLAIN: Self = Self {
        restitution: f64::INFINITY,
        friction: f64::INFINITY,
        turning: DISC_TURNING,
        layers: CollisionLayers::DEFAULT,
    };
}

/// The lesser of what two parties state, or `otherwise` if neither does.
#[inline(always)]
pub fn least_stated(a: f64, b: f64, otherwise: f64) -> f64 {
    let least = if a < b { a } else { b };
    if least == f64::INFINITY { otherwise } else { least }
}

impl Materials {
    #[inline(always)]
    pub fn of(&self, ball: Entity) -> &Material {
        self.by_entity.get(ball.index_u32() as usize).unwrap_or(&Material::PLAIN)
    }

    #[inline(always)]
    pub fn are_all_plain(&self) -> bool {
        self.by_entity.is_empty()
    }

    pub fn are_all_valid(&self) -> bool {
        self.refused.is_empty()
    }

    pub fn check(&self, ball: Entity) -> Result<(), Refusal> {
        self.refused.get(&ball).cloned().map_or(Ok(()), Err)
    }

    /// A digest of what keeps a ball at rest.
    #[inline]
    pub fn digest(&self, ball: Entity) -> u64 {
        let Material { friction, layers, .. } = *self.of(ball);
        mix(u64::from(layers.member_of) << 32 | u64::from(layers.collides_with), [friction])
    }

    fn entry(&mut self, ball: Entity, checked: Result<(), Refusal>) -> &mut Material {
        self.refused.extend(checked.err().map(|refusal| (ball, refusal)));
        let index = ball.index_u32() as usize;
        self.by_entity.resize(self.by_entity.len().max(index + 1), Material::PLAIN);
        &mut self.by_entity[index]
    }
}

pub fn update_materials(
    mut materials: ResMut<Materials>,
    mut restitutions: Changes<Restitution, With<Radius>>,
    mut frictions: Changes<Friction, With<Radius>>,
    mut inertias: Changes<Inertia, With<Radius>>,
    mut layers: Changes<CollisionLayers, With<Radius>>,
) {
    if !(restitutions.any() | frictions.any() | inertias.any() | layers.any()) {
        return;
    }
    *materials = Materials { has_layers: !layers.is_empty(), ..default() };
    for (ball, &Restitution(value)) in restitutions.iter() {
        materials.entry(ball, limits::RESTITUTION.check("restitution", value)).restitution = value;
    }
    for (ball, &Friction(value)) in frictions.iter() {
        materials.entry(ball, limits::FRICTION.check("friction", value)).friction = value;
    }
    for (ball, &Inertia(value)) in inertias.iter() {
        materials.entry(ball, limits::INERTIA.check("inertia", value)).turning = 1.0 / value;
    }
    for (ball, &own) in layers.iter() {
        materials.entry(ball, Ok(())).layers = own;
    }
}
