//! Moves the obstacles: by their [`Motion`], or to where the app has put them.

use super::{Surfaces, Sweep};
use crate::physics::playback::Transforms;
use crate::physics::tolerances::SAME_SHAPE;
use crate::physics::{Motion, Obstacles, PlacedByTransform, Placement, Playback, Pose, STEP};
use bevy::ecs::change_detection::Tick;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

/// Works out each obstacle's sweep through this step, and where that takes it.
pub fn move_obstacles(
    obstacles: Obstacles,
    mut poses: Query<(Entity, &mut Pose, Option<&Motion>, Has<PlacedByTransform>)>,
    transforms: Transforms,
    playback: Res<Playback>,
    mut surfaces: ResMut<Surfaces>,
) {
    let steps_for = |changed: Tick| playback.steps_to_follow(changed);
    obstacles.for_each_changed(|entity, obstacle, changed| {
        surfaces.may_have_changed = true;
        if let Ok((_, mut pose, motion, _)) = poses.get_mut(entity)
            && motion.is_none()
            && let Some(frame) = obstacle.frame()
        {
            pose.follow_frame(frame, steps_for(changed));
        }
    });
    surfaces.may_have_changed |=
        std::mem::replace(&mut surfaces.obstacle_count, obstacles.count()) != obstacles.count();

    for (entity, mut pose, motion, is_placed) in &mut poses {
        if pose.is_changed() {
            surfaces.may_have_changed = true;
            // After a jump, the place that it has jumped to is the one to follow it from.
            if pose.frame.is_none() && motion.is_none() {
                pose.frame = obstacles.get(entity).and_then(|obstacle| obstacle.frame());
            }
        }
        let was_valid = pose.progress.placement.is_finite();
        if is_placed
            && (motion.is_none() || pose.transform.is_none())
            && let Some((placement, changed)) = transforms.placement_of(entity)
            && pose.transform != Some(placement)
        {
            surfaces.may_have_changed |= !pose.has_moved;
            pose.follow_transform(placement, steps_for(changed));
        }
        if pose.has_moved || pose.goal.is_some() || motion.is_some() {
            let Some(obstacle) = obstacles.get(entity).filter(|obstacle| obstacle.check().is_ok()) else { continue };
            surfaces.may_have_changed |= !pose.has_moved;
            pose.advance(motion, obstacle.middle());
        }
        surfaces.may_have_changed |= pose.progress.placement.is_finite() != was_valid;
    }
}

impl Pose {
    /// Keeps an obstacle whose own coordinates have changed where it was, and sends it to its new place.
    fn follow_frame(&mut self, (frame, shape): (Placement, DVec3), steps: f64) {
        if let Some((before, shape_before)) = self.frame.replace((frame, shape))
            && before != frame
            && shape.distance(shape_before) <= SAME_SHAPE * shape.length()
        {
            self.goal = Some((self.goal.map_or(self.progress.placement, |(goal, _)| goal), steps));
            self.progress.placement = self.progress.placement.after(before).after(frame.inverse());
        }
    }

    /// Sends an obstacle to its new `Transform`, or puts it at its first.
    pub(in crate::physics) fn follow_transform(&mut self, placement: Placement, steps: f64) {
        match self.transform.replace(placement) {
            Some(before) if before.after(placement).shift.is_finite() => self.goal = Some((placement, steps)),
            _ => self.progress.placement = placement,
        }
    }

    /// Follows an edit of the obstacle's own coordinates, and keeps what its motion has done so far. Given
    /// `steps`, it sweeps to its new place in that many; otherwise it appears there.
    #[cfg(feature = "app")]
    pub(crate) fn follow_edit(&mut self, [before, after]: [&crate::physics::Obstacle; 2], steps: Option<f64>) {
        let goal = self.destination().placement.recentred(after.middle() - before.middle());
        if let Some((frame, steps)) = after.frame().zip(steps) {
            self.frame = before.frame();
            self.follow_frame(frame, steps);
        }
        self.frame = None;
        self.goal = self.goal.and(steps).map(|steps| (goal, steps));
        if self.goal.is_none() {
            self.progress.placement = goal;
        }
    }

    /// Its progress once it has got to where it was sent.
    #[cfg(feature = "app")]
    pub(crate) fn destination(&self) -> crate::physics::Progress {
        let placement = self.goal.map_or(self.progress.placement, |(goal, _)| goal);
        crate::physics::Progress { placement, ..self.progress }
    }

    /// Whether it has moved, or is about to.
    #[cfg(feature = "app")]
    pub(crate) fn is_under_way(&self) -> bool {
        self.has_moved || self.goal.is_some()
    }

    fn advance(&mut self, motion: Option<&Motion>, middle: DVec2) {
        let progress = &mut self.progress;
        let start = progress.placement;
        let sweep = match (self.goal, motion) {
            // A motion waits while its obstacle is being taken somewhere else.
            (Some((goal, steps)), _) => Some(Sweep::between(start, goal, middle, steps * STEP)),
            (None, Some(motion)) if motion.check().is_ok() => {
                let sweep = Sweep::of_motion(motion, motion.pivot.unwrap_or(middle), progress);
                let run = motion.until.map_or(STEP, |until| (until - progress.seconds).clamp(0.0, STEP));
                progress.seconds += run;
                progress.phase = (progress.phase + run / motion.period).fract();
                self.frame = None;
                sweep
            }
            (None, _) => None,
        };
        if let Some(sweep) = sweep {
            progress.placement = sweep.at(STEP).placement.after(start);
        }
        self.goal = match self.goal {
            Some((goal, steps)) if steps > 1.0 => Some((goal, (steps - 1.0).max(1.0))),
            Some((goal, _)) => {
                progress.placement = goal;
                None
            }
            None => None,
        };
        self.last_step = sweep.map(|sweep| (start, sweep));
        self.has_moved = true;
    }
}
