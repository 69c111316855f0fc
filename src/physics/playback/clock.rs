//! Has Bevy's clock and its messages follow the steps as well as the frames.

use crate::physics::{BallSetAside, Impact, Playback, STEP, SolverMemory};
use bevy::prelude::*;
use std::time::Duration;

/// Messages of a kind that are kept, at least, while steps are run with no frames between them.
const MOST_MESSAGES: usize = 200_000;
/// Steps for which Bevy's record of removed components is then kept, at least: a simulated minute.
const LONGEST_RECORD: u32 = 3600;

#[derive(Resource, Default)]
pub struct Clock {
    /// The frame's time, while the step's stands in for it.
    frame_time: Option<Time>,
    /// A step has run since the messages were last dropped.
    has_stepped: bool,
    /// Steps since the last frame began.
    frameless_steps: u32,
}

/// Makes `Time` that of the step, as Bevy does in `FixedUpdate`.
pub fn enter_step(world: &mut World) {
    let mut time = Time::<()>::default();
    let steps = world.resource::<SolverMemory>().steps();
    time.advance_to(Duration::from_secs_f64(steps as f64 * STEP));
    time.advance_by(Duration::from_secs_f64(STEP));
    let frame_time = std::mem::replace(&mut *world.get_resource_or_init::<Time>(), time);

    let is_by_hand = world.resource::<Playback>().running.is_none();
    let mut clock = world.resource_mut::<Clock>();
    clock.frame_time = Some(frame_time);
    clock.has_stepped = true;
    if is_by_hand {
        clock.frameless_steps += 1;
        if clock.frameless_steps == LONGEST_RECORD {
            clock.frameless_steps = 0;
            world.clear_trackers();
        }
        trim::<Impact>(world);
        trim::<BallSetAside>(world);
    }
}

pub fn leave_step(mut clock: ResMut<Clock>, mut time: ResMut<Time>) {
    if let Some(frame_time) = clock.frame_time.take() {
        *time = frame_time;
    }
}

fn trim<M: Message>(world: &mut World) {
    let mut messages = world.resource_mut::<Messages<M>>();
    if messages.iter_current_update_messages().len() > MOST_MESSAGES {
        messages.update();
    }
}

pub fn begin_frame(mut clock: ResMut<Clock>) {
    clock.frameless_steps = 0;
}

/// Drops old messages when Bevy does, but only if a step has run since. A reader then misses none, whether
/// it runs once a frame, once a fixed update or once a step.
pub fn drop_old_messages(
    mut clock: ResMut<Clock>,
    mut impacts: ResMut<Messages<Impact>>,
    mut set_aside: ResMut<Messages<BallSetAside>>,
) {
    if std::mem::take(&mut clock.has_stepped) {
        impacts.update();
        set_aside.update();
    }
}
