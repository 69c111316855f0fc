//! An obstacle together with the components beside it.

use super::{Piece, Surface, joining};
use crate::physics::limits::{self, Refusal};
use crate::physics::packing::mix;
use crate::physics::{Belt, CollisionLayers, Friction, Motion, Obstacle, Obstacles, Outline, Placement, Pose, Sensor};
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    pub entity: Entity,
    pub obstacle: Obstacle,
    pub placement: Placement,
    pub friction: Option<f64>,
    pub belt: f64,
    pub motion: Option<Motion>,
    pub layers: CollisionLayers,
    pub is_sensor: bool,
}

type Beside = (
    &'static Pose,
    Option<&'static Friction>,
    Option<&'static Belt>,
    Option<&'static Motion>,
    Option<&'static CollisionLayers>,
    Has<Sensor>,
);

/// Every obstacle in the world, where it is.
#[derive(SystemParam)]
pub struct Fixtures<'w, 's> {
    obstacles: Obstacles<'w, 's>,
    beside: Query<'w, 's, Beside>,
}

impl Fixtures<'_, '_> {
    /// Each with its pose, invalid ones too.
    pub fn all(&self) -> impl Iterator<Item = (Fixture, &Pose)> {
        self.obstacles.iter().filter_map(|(entity, obstacle)| self.describe(entity, obstacle))
    }

    pub fn valid(&self) -> impl Iterator<Item = (Fixture, &Pose)> {
        self.all().filter(|(fixture, _)| fixture.check().is_ok())
    }

    /// One, unless it is invalid.
    pub fn get(&self, entity: Entity) -> Option<(Fixture, &Pose)> {
        self.describe(entity, self.obstacles.get(entity)?).filter(|(fixture, _)| fixture.check().is_ok())
    }

    fn describe(&self, entity: Entity, obstacle: Obstacle) -> Option<(Fixture, &Pose)> {
        let (pose, friction, belt, motion, layers, is_sensor) = self.beside.get(entity).ok()?;
        let fixture = Fixture {
            entity,
            obstacle,
            placement: pose.progress.placement,
            friction: friction.map(|friction| friction.0),
            belt: belt.map_or(0.0, |belt| belt.0),
            motion: motion.copied(),
            layers: layers.copied().unwrap_or_default(),
            is_sensor,
        };
        Some((fixture, pose))
    }
}

impl From<Obstacle> for Fixture {
    fn from(obstacle: Obstacle) -> Self {
        Self {
            entity: Entity::PLACEHOLDER,
            obstacle,
            placement: Placement::IDENTITY,
            friction: None,
            belt: 0.0,
            motion: None,
            layers: default(),
            is_sensor: false,
        }
    }
}

impl Fixture {
    /// Refuses a value outside its limit.
    pub fn check(&self) -> Result<(), Refusal> {
        self.obstacle.check()?;
        limits::FRICTION.check("friction", self.friction.unwrap_or_default())?;
        limits::OBSTACLE_VELOCITY.check("belt", self.belt)?;
        self.motion.map_or(Ok(()), |motion| motion.check()).map_err(|refusal| refusal.within("motion"))?;
        match self.placement.is_finite() {
            true => Ok(()),
            false => Err(Refusal::new("Transform", "is not finite")),
        }
    }

    /// Its parts, where they are.
    pub fn outline(&self) -> impl Iterator<Item = Outline> {
        self.obstacle.outline().into_iter().map(|part| part.placed(self.placement))
    }

    /// The lowest and the highest corner of a box around it, m.
    pub fn bounds(&self) -> [DVec2; 2] {
        let [low, high] = self.obstacle.bounds();
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(|corner| self.placement.apply(corner));
        [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick))
    }

    /// Whether it goes all round a point in the room.
    pub fn encloses(&self, point: DVec2) -> bool {
        self.obstacle.encloses(self.placement.inverse().apply(point))
    }

    pub(super) fn parts(&self, placement: Placement) -> impl Iterator<Item = (Outline, Piece, CollisionLayers)> {
        let piece = Piece {
            start: 0.0,
            restitution: self.obstacle.restitution(),
            friction: self.friction.unwrap_or(f64::INFINITY),
            belt: self.belt,
            kind: self.obstacle.kind(),
            entity: Some(self.entity),
        };
        self.obstacle.outline().into_iter().map(move |part| (part.placed(placement), piece, self.layers))
    }

    /// Its surfaces in its own coordinates, joined to no other obstacle's. Their order is the same wherever it is.
    pub fn own_surfaces(&self) -> Vec<Surface> {
        joining::join(self.parts(Placement::IDENTITY))
    }

    /// The same where it is.
    pub fn surfaces(&self) -> Vec<Surface> {
        let mut surfaces = self.own_surfaces();
        surfaces.iter_mut().for_each(|surface| surface.place(surface.shape, self.placement, None));
        surfaces
    }

    /// A number to sort moving obstacles by, which their moving does not change.
    pub(super) fn rank(&self) -> u64 {
        let [low, high] = self.obstacle.bounds();
        self.motion.map_or(0, |motion| mix(0, [low.x, low.y, high.x, high.y, motion.spin, motion.velocity.x]))
    }
}
