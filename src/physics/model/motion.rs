//! How an obstacle moves, and where that has taken it.

use super::limits::{self, Refusal};
use super::xy;
use crate::physics::surfaces::Sweep;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Drives an obstacle. After t seconds it has been turned about `pivot` by `spin` t + `swing` sin(2π t /
/// `period`), and then moved by `velocity` t + `shake` sin(2π t / `period`). Balls never push it back.
///
/// It may be added, changed or removed at any time: the obstacle goes on from where it is.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Motion {
    /// m/s.
    #[serde(with = "xy")]
    pub velocity: DVec2,
    /// Anticlockwise, rad/s.
    pub spin: f64,
    /// The farthest that it shakes from the middle, m.
    #[serde(with = "xy")]
    pub shake: DVec2,
    /// The farthest that it swings from the middle, degrees.
    pub swing: f64,
    /// Of the shake and the swing, s.
    pub period: f64,
    /// In the obstacle's own coordinates, m. It is the obstacle's middle if not given.
    #[serde(with = "xy::optional", skip_serializing_if = "Option::is_none")]
    pub pivot: Option<DVec2>,
    /// The time after which it stands still, s.
    pub until: Option<f64>,
}

/// Makes an obstacle a conveyor: its surface runs clockwise round it at this speed, m/s, so that its top
/// carries to the right.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct Belt(pub f64);

/// Has an obstacle's `Transform`, if it has one, move and turn it. Its own coordinates, which stay in
/// metres, are then measured from there. With a [`Motion`] too, the `Transform` gives the start and then
/// follows.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct PlacedByTransform;

/// A turn about the origin, and then a shift.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// The cosine and the sine of the angle.
    #[serde(with = "xy")]
    pub turn: DVec2,
    /// m.
    #[serde(with = "xy")]
    pub shift: DVec2,
}

/// How far a [`Motion`] has got.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// For which it has run.
    pub seconds: f64,
    /// The share of the present period that has passed.
    pub phase: f64,
    /// What takes the obstacle's own coordinates to where it is now.
    pub placement: Placement,
}

/// Where an obstacle is. Every obstacle has one, and the physics writes it.
///
/// An obstacle whose coordinates or `Transform` you change sweeps to its new place, and hits what is in
/// the way like a bat, unless its shape has changed too. Call [`Self::jump`] to have it just appear there.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Pose {
    /// At the end of the last step.
    pub progress: Progress,
    /// The [frame](super::Obstacle::frame) of its own coordinates, and its `Transform`, as last seen.
    #[reflect(ignore)]
    pub(in crate::physics) frame: Option<(Placement, DVec3)>,
    #[reflect(ignore)]
    pub(in crate::physics) transform: Option<Placement>,
    /// Where it has been sent, and the steps in which it is to get there.
    #[reflect(ignore)]
    pub(in crate::physics) goal: Option<(Placement, f64)>,
    /// Where it began the last step, and how it moved from there.
    #[reflect(ignore)]
    pub(in crate::physics) last_step: Option<(Placement, Sweep)>,
    #[reflect(ignore)]
    pub(in crate::physics) has_moved: bool,
}

/// The unit vector at an angle, rad. It has the same bits on every platform.
#[inline]
pub fn direction(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

impl Default for Motion {
    fn default() -> Self {
        Self { velocity: DVec2::ZERO, spin: 0.0, shake: DVec2::ZERO, swing: 0.0, period: 1.0, pivot: None, until: None }
    }
}

impl Motion {
    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::OBSTACLE_VELOCITY.check_xy("velocity", self.velocity)?;
        limits::OBSTACLE_SPIN.check("spin", self.spin)?;
        limits::SHAKE.check_xy("shake", self.shake)?;
        limits::SWING.check("swing", self.swing)?;
        limits::PERIOD.check("period", self.period)?;
        limits::COORDINATE.check_xy("pivot", self.pivot.unwrap_or_default())?;
        limits::DURATION.check("until", self.until.unwrap_or_default())?;
        let rate = std::f64::consts::TAU / self.period;
        limits::OBSTACLE_VELOCITY
            .check_xy("shake", self.shake * rate)
            .map_err(|refusal| refusal.about("its top speed"))?;
        let top_spin = self.swing.to_radians() * rate;
        limits::OBSTACLE_SPIN.check("swing", top_spin).map_err(|refusal| refusal.about("its top spin"))
    }
}

impl Progress {
    /// Refuses a value outside its [limit](limits).
    pub fn check(&self) -> Result<(), Refusal> {
        limits::DURATION.check("seconds", self.seconds)?;
        limits::PHASE.check("phase", self.phase)?;
        limits::COORDINATE.check_xy("placement.shift", self.placement.shift)?;
        match (self.placement.turn.length() - 1.0).abs() < 1e-6 {
            true => Ok(()),
            false => Err(Refusal::new("placement.turn", "must be the cosine and the sine of an angle")),
        }
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Placement {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self { turn: DVec2::X, shift: DVec2::ZERO };

    /// Where it takes a point.
    #[inline]
    pub fn apply(&self, point: DVec2) -> DVec2 {
        self.turn.rotate(point) + self.shift
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.apply(DVec2::ONE).is_finite()
    }

    /// Takes every point back.
    #[inline]
    pub fn inverse(&self) -> Self {
        let turn = self.turn.with_y(-self.turn.y);
        Self { turn, shift: -turn.rotate(self.shift) }
    }

    /// This after `first`.
    pub fn after(&self, first: Self) -> Self {
        // Rounding would otherwise stretch an obstacle a little at each step.
        Self { turn: self.turn.rotate(first.turn).normalize(), shift: self.apply(first.shift) }
    }

    /// What does the same to a shape that lies `offset` metres from the one that this is for.
    #[cfg(feature = "app")]
    pub(crate) fn recentred(&self, offset: DVec2) -> Self {
        Self { shift: self.shift + (offset - self.turn.rotate(offset)), ..*self }
    }

    /// The angle of the turn, rad.
    pub fn angle(&self) -> f64 {
        libm::atan2(self.turn.y, self.turn.x)
    }
}

impl From<Progress> for Pose {
    fn from(progress: Progress) -> Self {
        Self { progress, ..default() }
    }
}

impl Pose {
    /// Has the obstacle appear wherever it is at the next step, and hit nothing on the way.
    pub fn jump(&mut self) {
        self.frame = None;
        self.transform = None;
        if let Some((goal, _)) = self.goal.take() {
            self.progress.placement = goal;
        }
    }

    /// Where to draw the obstacle, given the [progress](crate::Playback::progress) through the last step.
    pub fn shown(&self, progress: f64) -> Placement {
        match (self.goal, self.last_step) {
            (Some((goal, _)), _) => goal,
            (None, Some((start, sweep))) if progress < 1.0 => {
                sweep.at(progress * crate::physics::STEP).placement.after(start)
            }
            _ => self.progress.placement,
        }
    }
}
