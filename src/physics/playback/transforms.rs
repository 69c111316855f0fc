//! Between metres and an app's `Transform`s.

use super::interpolation::OnMainThread;
use crate::physics::{
    Motion, PixelsPerMetre, PlacedByTransform, Placement, Playback, Pose, Position, Radius, Spin, Track,
};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemParam;
use bevy::math::{Affine3A, DVec2};
use bevy::prelude::*;

/// Reads `Transform`s as they are now. A `GlobalTransform` would be a frame behind.
#[derive(SystemParam)]
pub struct Transforms<'w, 's> {
    transforms: Query<'w, 's, Ref<'static, Transform>>,
    parents: Query<'w, 's, &'static ChildOf>,
    scale: Res<'w, PixelsPerMetre>,
}

impl Transforms<'_, '_> {
    /// What an entity's ancestors do to it.
    fn inherited(&self, entity: Entity) -> Affine3A {
        let ancestors = self.parents.iter_ancestors(entity).map_while(|ancestor| self.transforms.get(ancestor).ok());
        ancestors.fold(Affine3A::IDENTITY, |inner, outer| outer.compute_affine() * inner)
    }

    /// Where an entity's `Transform` puts it in the room, and when that was last written.
    pub fn placement_of(&self, entity: Entity) -> Option<(Placement, Tick)> {
        let own = self.transforms.get(entity).ok()?;
        let inherited = self.inherited(entity);
        let turn = inherited.transform_vector3(own.rotation * Vec3::X).xy().as_dvec2().normalize_or(DVec2::X);
        let shift = inherited.transform_point3(own.translation).xy().as_dvec2() / f64::from(self.scale.0);
        Some((Placement { turn, shift }, own.last_changed()))
    }
}

type NewBall = (Added<Radius>, With<Transform>);
type Placed = (With<PlacedByTransform>, With<Transform>);
type Movable = (&'static mut Transform, Has<ChildOf>);
type Driven = (With<Motion>, Placed);

/// Puts a new ball that was given a `Transform` and no [`Position`] where that says.
pub fn place_new_balls(mut balls: Query<(Entity, &mut Position), NewBall>, transforms: Transforms, _: OnMainThread) {
    for (ball, mut position) in balls.iter_mut().filter(|(_, position)| position.0 == DVec2::ZERO) {
        position.0 = transforms.placement_of(ball).map_or(DVec2::ZERO, |(placement, _)| placement.shift);
    }
}

/// Puts a new obstacle at its `Transform`, so that it is drawn and found there before its first step.
pub fn place_new_obstacles(mut obstacles: Query<(Entity, &mut Pose), Placed>, transforms: Transforms, _: OnMainThread) {
    for (obstacle, mut pose) in obstacles.iter_mut().filter(|(_, pose)| pose.transform.is_none()) {
        if let Some((placement, _)) = transforms.placement_of(obstacle) {
            pose.follow_transform(placement, 1.0);
        }
    }
}

/// Moves and turns the `Transform`s of balls, and of obstacles that a [`Motion`] drives. Their z and their
/// scale are kept.
pub fn move_transforms(
    balls: Query<(Entity, &Position, &Spin, &Track), With<Transform>>,
    obstacles: Query<(Entity, &Pose), Driven>,
    mut transforms: ParamSet<(Transforms, Query<Movable>)>,
    (playback, scale): (Res<Playback>, Res<PixelsPerMetre>),
    _: OnMainThread,
) {
    let progress = playback.progress();
    let of_balls = balls.iter().map(|(ball, position, spin, track)| (ball, track.shown(position, spin, progress)));
    let of_obstacles = obstacles.iter().map(|(obstacle, pose)| {
        let placement = pose.shown(progress);
        (obstacle, (placement.shift.as_vec2(), placement.angle() as f32))
    });
    let mut children = Vec::new();
    let mut writable = transforms.p1();
    for (entity, (centre, angle)) in of_balls.chain(of_obstacles) {
        match writable.get_mut(entity) {
            Ok((_, true)) => children.push((entity, centre, angle)),
            Ok((mut transform, false)) => {
                transform.translation = (centre * scale.0).extend(transform.translation.z);
                transform.rotation = Quat::from_rotation_z(angle);
            }
            Err(_) => {}
        }
    }
    // A parent may itself be one of them, and has to be in its place first.
    let readable = transforms.p0();
    children.sort_by_cached_key(|(child, ..)| readable.parents.iter_ancestors(*child).count());
    for (child, centre, angle) in children {
        let inherited = transforms.p0().inherited(child);
        if let Ok((mut transform, _)) = transforms.p1().get_mut(child) {
            let depth = inherited.transform_point3(transform.translation).z;
            let place = inherited.inverse().transform_point3((centre * scale.0).extend(depth));
            if place.is_finite() {
                transform.translation = place;
                transform.rotation =
                    inherited.to_scale_rotation_translation().1.inverse() * Quat::from_rotation_z(angle);
            }
        }
    }
}
