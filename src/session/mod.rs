//! A sitting at the window: the open scene, the user's edits, undo and rewind. It needs no window.

mod action;
mod hold;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod timeline;
mod undo;
mod watch;

pub use action::Action;
pub use hold::Hold;
pub use timeline::{Timeline, seek};
pub use undo::{Undo, redo, undo};
pub use watch::Watch;

use crate::measure::{self, Followed, History};
use crate::output::Output;
use crate::physics::limits::Refusal;
use crate::physics::{PhysicsSet, PhysicsStep, Playback, Room};
use crate::scene::{self, BallId, Instrument, Override, Scene, Source};
use crate::view::Look;
use bevy::prelude::*;
use std::path::Path;

/// Where the present [`Scene`] came from.
#[derive(Resource, Clone)]
pub struct Session {
    pub source: Source,
    overrides: Vec<Override>,
    /// The scene as it was loaded, before its room grew.
    original: Scene,
    usual_room: Room,
    /// The user has drawn something that is in no file.
    pub unsaved: bool,
    /// Rises when another scene is opened, for the window to set itself up anew.
    pub openings: u32,
}

pub fn plugin(app: &mut App) {
    let session = Session {
        source: Source::BuiltIn(""),
        overrides: Vec::new(),
        original: default(),
        usual_room: default(),
        unsaved: false,
        openings: 0,
    };
    app.insert_resource(session)
        .init_resource::<Look>()
        .init_resource::<History>()
        .init_resource::<Followed>()
        .init_resource::<Timeline>()
        .init_resource::<Undo>()
        .init_resource::<Watch>()
        .init_resource::<Hold>()
        .add_systems(PreUpdate, hold::hold_unplayable)
        .add_systems(PhysicsStep, (measure::record_step, timeline::after_step).chain().in_set(PhysicsSet::After));
}

impl Session {
    /// The scene as its source has it.
    pub fn pristine(&self) -> Scene {
        let mut scene = self.original.clone();
        scene.grow_room();
        scene
    }

    pub fn original(&self) -> &Scene {
        &self.original
    }

    /// The room as the scene sizes it for its balls.
    pub fn usual_room(&self) -> Room {
        self.usual_room
    }

    pub fn title(&self) -> String {
        match &self.source {
            Source::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            Source::BuiltIn(_) => self.original.title.clone(),
        }
    }
}

/// Opens a scene. If it is invalid, the running one stays.
pub fn open(world: &mut World, source: Source, overrides: Vec<Override>) -> Result<(), String> {
    let stamp = Watch::stamp(&source);
    let original = scene::load(&source, &overrides)?;
    undo::keep_whole(world);
    world.resource::<Watch>().follow(&source, stamp);
    let openings = world.resource::<Session>().openings + 1;
    let mut session = Session { source, overrides, original, usual_room: default(), unsaved: false, openings };
    let scene = session.pristine();
    session.usual_room = scene.room;
    world.insert_resource(session);
    world.insert_resource(scene.view);
    world.resource_mut::<Playback>().paused = scene.window.paused;
    Followed::choose(world, (scene.window.instrument == Some(Instrument::Ball)).then_some(BallId(0)));
    begin(world, scene);
    Ok(())
}

/// Opens the scene's file again if it has changed on disk, and says how that went.
pub fn reload_if_changed(world: &mut World) -> Option<Result<(), String>> {
    world.resource::<Watch>().take_change().then(|| {
        let Session { source, overrides, .. } = world.resource::<Session>().clone();
        open(world, source, overrides)
    })
}

/// Starts `scene` from its beginning: the present one with the user's values, or a variant of it.
pub fn restart(world: &mut World, scene: Scene) -> Result<(), Refusal> {
    scene.check_settings()?;
    scene.check_space()?;
    undo::keep_whole(world);
    begin(world, scene);
    Ok(())
}

/// Starts again with other random balls, in a room that is sized for them anew.
pub fn rescatter(world: &mut World, mut scene: Scene) -> Result<(), Refusal> {
    let original = &world.resource::<Session>().original;
    let area = |scene: &Scene| scene.scatter.iter().map(|scatter| scatter.covered_area()).sum::<f64>();
    if scene.scatter.iter().any(|scatter| scatter.max_fill.is_some()) && area(&scene) != area(world.resource()) {
        scene.check_settings()?;
        scene.room.width = original.room.width;
        scene.room.height = original.room.height;
        for (scatter, original) in scene.scatter.iter_mut().zip(&original.scatter) {
            scatter.x = original.x;
            scatter.y = original.y;
        }
        scene.grow_room();
        let room = scene.room;
        return restart(world, scene).map(|()| world.resource_mut::<Session>().usual_room = room);
    }
    restart(world, scene)
}

fn begin(world: &mut World, scene: Scene) {
    world.insert_resource(scene);
    scene::start(world);
    forget_the_past(world, default());
}

/// Makes the present the start of the timeline and of the plots.
fn forget_the_past(world: &mut World, tally: measure::Tally) {
    world.insert_resource(History::default());
    History::rewind(world, tally);
    Timeline::reset(world);
    world.resource_mut::<Playback>().set_progress(1.0);
}

/// Makes one edit, which can be undone and is replayed after a rewind.
pub fn act(world: &mut World, action: Action) -> Result<(), Refusal> {
    action.check(world)?;
    let is_work = action.is_work(world.resource());
    world.resource_mut::<Session>().unsaved |= is_work;
    if let Some(inverse) = timeline::perform(world, action) {
        world.resource_mut::<Undo>().push(inverse);
    }
    Ok(())
}

/// Saves the present state as a scene file, which becomes the open one.
pub fn save(world: &mut World, path: &Path) -> Result<(), String> {
    let mut scene = Scene { view: *world.resource::<Look>(), ..scene::capture(world) };
    scene.window.paused = world.resource::<Playback>().paused;
    scene.check().map_err(|refusal| format!("not saved, because it would not open again: {refusal}"))?;
    Output::write_file(path, |out| scene::write_toml(&scene, out)).map_err(|error| error.to_string())?;
    let source = Source::File(path.into());
    world.resource::<Watch>().follow(&source, Watch::stamp(&source));
    let mut session = world.resource_mut::<Session>();
    session.source = source;
    session.overrides = Vec::new();
    session.unsaved = false;
    session.original = scene;
    Ok(())
}
