//! The open scene as a file: opening it, saving it, and whether it holds unsaved work.

use super::set_up::Marks;
use super::{Selection, SetUp, Timeline, Undo, Watch, recovery, run, undo};
use crate::measure::Followed;
use crate::measure::traces::Traces;
use crate::physics::{Playback, Room};
use crate::platform::Output;
use crate::scene::{self, BallId, Instrument, Override, Scene, Source};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

/// Where the set-up came from.
#[derive(Resource, Clone)]
pub struct Document {
    pub source: Source,
    overrides: Vec<Override>,
    /// The scene as it was last opened or saved, before its room grew.
    original: Scene,
    /// The set-up's revision then. Recovered work has none, for it is in no file of the user's.
    saved_revision: Option<u64>,
    /// Carom itself has written the file, so writing it again loses no comments.
    pub is_own_file: bool,
    /// Differs for each time that a scene is opened. It is 0 before the first.
    pub opening: u64,
    /// Its recovery copy, if it was opened from one.
    pub(super) recovered_from: Option<PathBuf>,
}

/// What a saved scene starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Start,
    Present,
}

/// What the user has chosen to save.
#[derive(Clone, Debug, PartialEq)]
pub struct Saving {
    pub moment: Moment,
    pub title: String,
    pub description: String,
    pub hint: String,
    pub window: scene::Window,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(Source::BuiltIn(""), Scene::default(), 0)
    }
}

impl Document {
    fn new(source: Source, original: Scene, opening: u64) -> Self {
        let saved_revision = Some(0);
        Self {
            source,
            overrides: Vec::new(),
            original,
            saved_revision,
            is_own_file: false,
            opening,
            recovered_from: None,
        }
    }

    pub fn original(&self) -> &Scene {
        &self.original
    }

    /// The scene as its source has it.
    fn pristine(&self) -> Scene {
        let mut scene = self.original.clone();
        scene.grow_room();
        scene
    }

    /// The room as the scene sizes it for the random balls of `set_up`.
    pub fn usual_room(&self, set_up: &SetUp) -> Room {
        let mut scene = Scene { room: self.original.room, scatter: set_up.scene.scatter.clone(), ..default() };
        scene
            .scatter
            .iter_mut()
            .zip(&self.original.scatter)
            .for_each(|(own, original)| own.max_fill = original.max_fill);
        scene.grow_room();
        scene.room
    }

    /// Its file's name, or else its title.
    pub fn name(&self) -> String {
        match &self.source {
            Source::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            _ if self.original.title.trim().is_empty() => "Untitled".into(),
            Source::BuiltIn(_) | Source::Link(_) => self.original.title.clone(),
        }
    }

    pub(super) fn has_unsaved_set_up(world: &World) -> bool {
        world.resource::<Self>().saved_revision != Some(world.resource::<SetUp>().marks.revision)
    }

    /// Whether the set-up has changed, or balls have been added, changed or erased during play.
    pub fn has_unsaved_work(world: &World) -> bool {
        Self::has_unsaved_set_up(world) || world.resource::<Timeline>().has_loose_balls
    }
}

impl Saving {
    /// The start, with the words and the window that the scene has.
    pub fn as_opened(world: &World) -> Self {
        let Scene { title, description, hint, window, .. } = world.resource::<Document>().original();
        let (title, description, hint) = (title.clone(), description.clone(), hint.clone());
        Self { moment: Moment::Start, title, description, hint, window: *window }
    }

    /// The scene that would be written.
    pub fn scene(self, world: &World) -> Scene {
        let (set_up, traced) = (world.resource::<SetUp>(), world.resource::<Traces>().chosen());
        let (scene, traced) = match self.moment {
            Moment::Start => {
                (set_up.to_scene(), traced.iter().filter_map(|id| Some(set_up.next_id_of(*id)?.0)).collect())
            }
            Moment::Present => {
                let mut ids = scene::reading::<&BallId>(world);
                let present = traced.iter().filter(|id| id.find(world).is_some());
                (
                    scene::capture(world),
                    present.map(|id| ids.iter(world).filter(|other| *other < id).count() as u32).collect(),
                )
            }
        };
        let Self { title, description, hint, window, .. } = self;
        let mut scene = Scene { title, description, hint, window, traced, ..scene };
        scene.view.base = *world.resource();
        scene
    }
}

/// Opens a scene. If it is invalid, the running one stays.
pub fn open(world: &mut World, source: Source, overrides: Vec<Override>) -> Result<(), String> {
    let stamp = Watch::stamp(&source);
    let original = scene::load(&source, &overrides)?;
    world.resource::<Watch>().follow(&source, stamp);
    switch_to(world, Document { overrides, ..Document::new(source, original, 0) });
    Ok(())
}

/// Gives the balls of a scene that has just been opened the colours at their ids.
pub fn paint(world: &mut World, colours: Vec<crate::view::Colour>) {
    let mut document = world.resource_mut::<Document>();
    document.original.paint(colours);
    let scene = document.pristine();
    begin_afresh(world, scene, 0);
}

/// Opens a recovery copy, as work that has yet to be saved.
pub fn recover(world: &mut World, path: &Path) -> Result<(), String> {
    let original = scene::load(&Source::File(path.into()), &[])?;
    let document = Document::new(Source::BuiltIn("scene"), original, 0);
    world.resource::<Watch>().follow(&document.source, None);
    switch_to(world, Document { saved_revision: None, recovered_from: Some(path.into()), ..document });
    Ok(())
}

fn switch_to(world: &mut World, document: Document) {
    if world.resource::<Document>().opening > 0 {
        recovery::update(world);
        undo::keep_with_view(world, "leaving the scene");
    }
    let scene = document.pristine();
    let opening = world.resource_mut::<Undo>().next_revision();
    world.insert_resource(Document { opening, ..document });
    let mut playback = world.resource_mut::<Playback>();
    playback.paused = scene.window.paused;
    playback.speed = scene.window.play_speed;
    begin_afresh(world, scene, 0);
}

fn begin_afresh(world: &mut World, scene: Scene, revision: u64) {
    world.insert_resource(scene.view.base);
    world.insert_resource(Traces::of(&scene));
    world.insert_resource(Selection::default());
    let first_traced = scene.traced.first().map(|id| BallId(*id));
    Followed::choose(world, first_traced.or((scene.window.instrument == Some(Instrument::Ball)).then_some(BallId(0))));
    run::begin(world, scene, Marks { revision, ..default() }, Some);
}

/// Puts back every value and part of the scene as it was opened or saved, and starts again.
pub fn reset(world: &mut World) {
    undo::keep_with_view(world, "the reset");
    let document = world.resource::<Document>();
    begin_afresh(world, document.pristine(), document.saved_revision.unwrap_or_default());
}

/// Opens the scene's file again if it has changed on disk, and says how that went.
pub fn reload_if_changed(world: &mut World) -> Option<Result<(), String>> {
    world.resource::<Watch>().take_change().then(|| {
        let Document { source, overrides, .. } = world.resource::<Document>().clone();
        open(world, source, overrides)
    })
}

/// Writes a scene file, which becomes the open one. If it holds the present moment, that becomes the start.
pub fn save(world: &mut World, path: &Path, saving: Saving) -> Result<(), String> {
    let moment = saving.moment;
    let scene = saving.scene(world);
    scene.check().map_err(|refusal| format!("not saved, because it would not open again: {refusal}"))?;
    Output::write_file(path, |out| scene::write_toml(&scene, out)).map_err(|error| error.to_string())?;
    if moment == Moment::Present {
        undo::keep(world, "the new start");
        let revision = world.resource_mut::<Undo>().next_revision();
        begin_afresh(world, scene.clone(), revision);
    }
    let source = Source::File(path.into());
    world.resource::<Watch>().follow(&source, Watch::stamp(&source));
    world.resource_mut::<Timeline>().has_loose_balls = false;
    let saved_revision = Some(world.resource::<SetUp>().marks.revision);
    let Document { opening, recovered_from, .. } = world.resource::<Document>().clone();
    let saved = Document::new(source, scene, opening);
    world.insert_resource(Document { saved_revision, is_own_file: true, recovered_from, ..saved });
    recovery::update(world);
    Ok(())
}
