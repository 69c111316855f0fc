//! Where the balls are between two steps. A ball that bounced is shown going to the point of impact
//! and on from there, not along the straight line between its two ends.

use crate::physics::solver::Impacts;
use crate::physics::{Playback, Position, Radius, STEP, SolverMemory, Track};
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;

/// Runs in `PostUpdate`. After it, [`Track::shown`] and the `Transform` of a ball are up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Interpolation;

/// Keeps a system on the main thread: waking another would add a tenth to the step of 10,000 balls.
pub type OnMainThread = NonSendMarker;

/// Gives each ball that bounced the leg of its path that the present lies on.
pub fn choose_legs(
    mut balls: Query<(&Position, &Radius, &mut Track)>,
    impacts: Res<Impacts>,
    memory: Res<SolverMemory>,
    playback: Res<Playback>,
    _: OnMainThread,
) {
    let progress = playback.progress();
    let step_start = memory.time() - STEP;
    if progress >= 1.0 {
        return;
    }
    let now = step_start + progress * STEP;
    let past = impacts.log.in_time_order().take_while(|impact| impact.time <= now);
    let coming = impacts.log.in_time_order().rev().take_while(|impact| impact.time > now);
    // The nearest impact on each side is the last to write.
    for impact in past.chain(coming) {
        for (ball, outwards) in impact.balls() {
            if let Ok((position, radius, mut track)) = balls.get_mut(ball) {
                let offset = (impact.point + outwards * radius.0 - position.0).as_vec2();
                let bend = offset.extend(((impact.time - step_start) / STEP) as f32);
                track.leg = if impact.time <= now { [bend, Vec3::Z] } else { [track.leg[0], bend] };
            }
        }
    }
}
