//! Starts a run of the set-up.

use super::set_up::Marks;
use super::{Document, Selection, SetUp, Timeline, Undo, undo};
use crate::measure::traces::Traces;
use crate::measure::{Followed, History, Tally};
use crate::physics::Playback;
use crate::physics::limits::Refusal;
use crate::scene::{self, BallId, Scatter, Scene};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Makes `scene` the set-up, and starts it. `next_id_of` gives a ball of the last run its id in this one.
pub(super) fn begin(world: &mut World, mut scene: Scene, marks: Marks, next_id_of: impl Fn(BallId) -> Option<BallId>) {
    let selection = world.resource::<Selection>();
    let balls = selection.ball_ids().iter().filter_map(|id| next_id_of(*id));
    world.insert_resource(Selection::new(balls, selection.part_ids().iter().copied()));
    Followed::choose(world, world.resource::<Followed>().id().and_then(&next_id_of));
    world.resource_mut::<Traces>().begin_run(&next_id_of);

    scene.number_parts();
    world.insert_resource(SetUp::new(&scene, marks));
    world.insert_resource(scene);
    scene::start(world);
    forget_the_past(world, Tally::default());
}

pub(super) fn begin_again(world: &mut World) {
    let set_up = world.resource::<SetUp>().clone();
    begin(world, set_up.to_scene(), set_up.marks, |id| set_up.next_id_of(id));
}

/// Makes the present the start of the timeline and of the plots.
pub(super) fn forget_the_past(world: &mut World, tally: Tally) {
    world.insert_resource(History::default());
    History::rewind(world, tally);
    Timeline::reset(world);
    world.resource_mut::<Playback>().set_progress(1.0);
}

/// Starts the set-up from its beginning.
pub fn restart(world: &mut World) {
    if world.resource::<Timeline>().range().1 > 0 {
        undo::keep(world, "the restart");
    }
    begin_again(world);
}

/// Starts again with other random balls. The room grows or shrinks for them, where the user has not sized it.
pub fn rescatter(world: &mut World, scatter: Vec<Scatter>, seed: u64) -> Result<(), Refusal> {
    let set_up = world.resource::<SetUp>().clone();
    let mut scene = Scene { scatter, seed, ..set_up.to_scene() };
    scene.check_settings()?;
    let original = world.resource::<Document>().original();
    let area = |scene: &Scene| scene.scatter.iter().map(Scatter::covered_area).sum::<f64>();
    let mut laid_out_in = set_up.first_room();
    if original.scatter.iter().any(|scatter| scatter.max_fill.is_some()) && area(&scene) != area(&set_up.scene) {
        let [width, height] = DVec2::select(set_up.marks.sized, scene.room.size(), original.room.size()).to_array();
        let built_in = scene.room;
        scene.room.width = width;
        scene.room.height = height;
        for (scatter, original) in scene.scatter.iter_mut().zip(&original.scatter) {
            *scatter = Scatter { x: original.x, y: original.y, max_fill: original.max_fill, ..*scatter };
        }
        scene.grow_room_along(!set_up.marks.sized);
        // The room does not close in on anything that was placed in it by hand.
        if !scene.balls.is_empty() || scene.parts().next().is_some() {
            scene.room.width = scene.room.width.max(built_in.width);
            scene.room.height = scene.room.height.max(built_in.height);
        }
        laid_out_in = original.room;
    }
    scene.fit_into_room(&laid_out_in);
    scene.check()?;
    undo::keep(world, "the new random balls");
    let marks = Marks { revision: world.resource_mut::<Undo>().next_revision(), ..set_up.marks };
    begin(world, scene, marks, |id| set_up.next_id_of(id));
    Ok(())
}
