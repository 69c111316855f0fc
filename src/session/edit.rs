//! Everything that a user can do to the open scene. An edit is checked, and then made whole or not at all.

use super::crowd::Crowd;
use super::set_up::is_made_as;
use super::timeline::{self, Action};
use super::{Selection, SetUp, Timeline, Undo, recovery, run, undo};
use crate::physics::limits::{self, Limit, Refusal};
use crate::physics::{BallCollisions, Room, SolverMemory, Velocity};
use crate::scene::{self, Ball, BallId, Laws, NextId, Part, PartId, Scene, Sound, Style};
use bevy::prelude::*;

const SPEED_FACTOR: Limit = Limit { min: 1e-6, max: 1e6, unit: "times the present speeds" };

#[derive(Clone, Debug)]
pub enum Edit {
    Room(Room),
    Laws(Laws),
    Style(Style),
    Sound(Sound),
    Things(Changes),
    /// Multiplies every velocity and spin.
    ScaleSpeeds(f64),
}

/// Balls and parts to add, to replace and to remove.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Each takes the place of any with its id. A new one has an id from [`FreshIds`].
    pub balls: Vec<(BallId, Ball)>,
    pub parts: Vec<Part>,
    pub erased: Vec<BallId>,
    pub removed: Vec<PartId>,
    /// The steps in which obstacles sweep to their new places. Without any, they hit nothing on the way.
    pub push_steps: Option<f64>,
}

/// Ids that nothing in the run or the set-up has.
pub struct FreshIds {
    next_ball: u32,
    last_part: u32,
}

impl FreshIds {
    pub fn of(world: &World) -> Self {
        let set_up = world.resource::<SetUp>();
        let after_listed = set_up.listed().last().map_or(0, |(id, _)| id.0 + 1);
        Self { next_ball: world.resource::<NextId>().0.max(after_listed), last_part: set_up.marks.last_part.0 }
    }

    pub fn ball(&mut self) -> BallId {
        self.next_ball += 1;
        BallId(self.next_ball - 1)
    }

    pub fn part(&mut self) -> PartId {
        self.last_part += 1;
        PartId(self.last_part)
    }
}

impl Changes {
    pub fn to_balls(balls: Vec<(BallId, Ball)>) -> Self {
        Self { balls, ..default() }
    }

    pub fn to_parts(parts: Vec<Part>) -> Self {
        Self { parts, ..default() }
    }

    pub fn adding(world: &World, balls: Vec<Ball>, parts: Vec<Part>) -> Self {
        let mut ids = FreshIds::of(world);
        let balls = balls.into_iter().map(|ball| (ids.ball(), ball)).collect();
        Self { balls, parts: parts.into_iter().map(|part| part.with_id(ids.part())).collect(), ..default() }
    }

    pub fn deleting(things: &Selection) -> Self {
        Self { erased: things.ball_ids().into(), removed: things.part_ids().into(), ..default() }
    }

    /// The balls and the parts that they add or replace.
    pub fn selection(&self) -> Selection {
        Selection::new(self.balls.iter().map(|(id, _)| *id), self.parts.iter().map(Part::id))
    }

    pub fn is_empty(&self) -> bool {
        self.balls.is_empty() && self.parts.is_empty() && self.erased.is_empty() && self.removed.is_empty()
    }

    /// What they make of one ball. Their lists must be in order.
    pub(super) fn ball(&self, id: BallId) -> Option<&Ball> {
        self.balls.binary_search_by_key(&id, |(id, _)| *id).ok().map(|place| &self.balls[place].1)
    }
}

/// Makes an edit, or says why not. All edits until [`end_gesture`] are undone together.
pub fn edit(world: &mut World, edit: Edit) -> Result<(), Refusal> {
    let at_start = world.resource::<SolverMemory>().steps() == 0;
    let mut set_up = world.resource::<SetUp>().clone();
    let (mut changes, mut speed_factor, mut is_built) = (Changes::default(), 1.0, true);
    let mut alters_balls = false;
    match edit {
        Edit::Room(room) => {
            set_up.marks.sized |= room.size().cmpne(world.resource::<Room>().size());
            set_up.scene.room = room;
        }
        Edit::Laws(laws) => set_up.scene.physics = laws,
        Edit::Style(style) => set_up.scene.view.extra = style,
        Edit::Sound(sound) => set_up.scene.sound = sound,
        Edit::Things(things) if things.is_empty() => return Ok(()),
        Edit::Things(things) => {
            changes = things;
            changes.balls.sort_by_key(|(id, _)| *id);
            changes.erased.sort();
            changes.balls.iter().try_for_each(|(_, ball)| ball.check(&set_up.scene.room))?;
            let before = changes.selection().balls(world);
            let only_moves = before.len() == changes.balls.len()
                && before.iter().zip(&changes.balls).all(|((_, old), (_, new))| is_made_as(new, old));
            alters_balls = !only_moves || !changes.erased.is_empty();
            is_built = set_up.take_in(&changes, &before, world);
        }
        Edit::ScaleSpeeds(factor) => {
            SPEED_FACTOR.check("speed", factor)?;
            let mut velocities = scene::reading::<&Velocity>(world);
            velocities
                .iter(world)
                .try_for_each(|velocity| limits::VELOCITY.check_xy("velocity", velocity.0 * factor))?;
            speed_factor = factor;
            is_built = at_start;
            if at_start {
                set_up.scale_speeds(factor);
            }
        }
    }

    // After a rewind, what was built later is in the set-up but not yet in the run. It comes along.
    let is_behind = world.resource::<Timeline>().has_actions_after(world.resource::<SolverMemory>().steps());
    if is_behind {
        let next = world.resource::<NextId>().0;
        let later = set_up.listed().iter().filter(|(id, _)| id.0 >= next && changes.ball(*id).is_none());
        let later: Vec<_> = later.copied().collect();
        changes.balls.extend(later);
        changes.balls.sort_by_key(|(id, _)| *id);
    }
    check_run(world, &set_up.scene, &changes, speed_factor)?;
    if is_built {
        set_up.to_scene().check()?;
    }

    undo::keep(world, "the edit");
    if set_up.scene != *world.resource::<Scene>() {
        let scene = Box::new(set_up.scene.clone());
        timeline::perform(world, Action::SetScene { scene, push_steps: changes.push_steps });
    }
    if !changes.balls.is_empty() || !changes.erased.is_empty() {
        timeline::perform(world, Action::ChangeBalls { put: changes.balls, erased: changes.erased });
    }
    if speed_factor != 1.0 {
        timeline::perform(world, Action::ScaleSpeeds(speed_factor));
    }
    if is_built {
        set_up.marks.revision = world.resource_mut::<Undo>().next_revision();
        world.insert_resource(set_up);
    }
    world.resource_mut::<Timeline>().has_loose_balls |= alters_balls && !is_built;
    Ok(())
}

/// Refuses what would leave the run in a state that could not be played, or saved and opened again.
fn check_run(world: &World, scene: &Scene, changes: &Changes, speed_factor: f64) -> Result<(), Refusal> {
    scene.room.check().map_err(|refusal| refusal.within("room"))?;
    scene.physics.check().map_err(|refusal| refusal.within("physics"))?;
    let present = world.resource::<Scene>();
    if present.physics.ball_collisions == BallCollisions::Off && scene.physics.ball_collisions != BallCollisions::Off {
        Scene { physics: scene.physics, ..scene::capture(world) }.check_space()?;
    }
    let before = Crowd::after(world, &Changes::default(), 1.0);
    Crowd::after(world, changes, speed_factor).check(scene, &before, present)
}

/// Makes the next edit one of its own for undo, and brings the recovery copy up to date.
pub fn end_gesture(world: &mut World) {
    let has_ended = world.resource_mut::<Undo>().end_gesture();
    // Before the first step the run is the set-up, to the last bit: what plays now is what a restart or
    // a saved file will play.
    if has_ended && world.resource::<Timeline>().is_edited_start() {
        run::begin_again(world);
    }
    recovery::update(world);
}
