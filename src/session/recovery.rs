//! Keeps a copy of each unsaved set-up on disk, so that it outlives a crash or a change of scene.

use super::{Document, Saving, SetUp};
use crate::platform::{self, Background, Output};
use crate::scene::{self, Scene};
use bevy::prelude::*;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Copies that may wait to be written.
const QUEUE: usize = 256;

/// A file to write, or without a scene to remove.
type Job = (PathBuf, Option<Scene>);

/// The copies are written in the background. Dropping this waits for the last.
#[derive(Resource)]
pub struct Recovery {
    folder: PathBuf,
    /// Tells this sitting's files from any other's.
    sitting: String,
    /// The opening and the revision that were last seen, and whether that was unsaved.
    seen: Option<(u64, u64, bool)>,
    open_copy: Option<PathBuf>,
    writer: Option<Background<Job>>,
    failures: Mutex<Receiver<io::Error>>,
}

/// A set-up that was left unsaved.
#[derive(Clone, Debug, PartialEq)]
pub struct RecoveryCopy {
    pub path: PathBuf,
    pub title: String,
    /// Since 1970.
    pub written: Duration,
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        let (report, failures) = mpsc::channel();
        let writer = Background::start(QUEUE, move |jobs: Vec<Job>| {
            // Of the jobs that wait for one file, only the last matters.
            let latest: std::collections::BTreeMap<_, _> = jobs.into_iter().collect();
            for failure in latest.into_iter().filter_map(|(path, scene)| write(&path, scene).err()) {
                _ = report.send(failure);
            }
            Ok(())
        });
        let sitting = format!("{}-{:04x}", platform::now().as_millis(), rand::random::<u16>());
        Self { folder, sitting, seen: None, open_copy: None, writer: Some(writer), failures: Mutex::new(failures) }
    }

    /// The open scene's copy, if it has one.
    pub fn open_copy(&self) -> Option<PathBuf> {
        self.open_copy.clone()
    }

    fn path_for(&self, document: &Document) -> PathBuf {
        let own = || self.folder.join(format!("{}-{}.toml", self.sitting, document.opening));
        document.recovered_from.clone().unwrap_or_else(own)
    }

    fn send(&self, path: PathBuf, scene: Option<Scene>) {
        if let Some(writer) = &self.writer {
            writer.send((path, scene));
        }
    }

    /// The copies of all but the open scene, the newest first.
    pub fn copies(&self, open: &Document) -> Vec<RecoveryCopy> {
        let is_other =
            |path: &PathBuf| path.extension().is_some_and(|end| end == "toml") && *path != self.path_for(open);
        let others = platform::files_in(&self.folder).into_iter().filter(|(path, _)| is_other(path));
        let mut copies: Vec<_> = others.filter_map(|(path, written)| describe(path, written).ok()).collect();
        copies.sort_by_key(|copy| std::cmp::Reverse(copy.written));
        copies
    }

    pub fn discard(&self, path: PathBuf) {
        self.send(path, None);
    }

    /// Removes the open scene's copy, because the user has chosen not to keep that work.
    pub fn discard_open(&self, open: &Document) {
        self.discard(self.path_for(open));
    }

    /// Why a copy could not be written, if one could not.
    pub fn take_failure(&self) -> Option<String> {
        let failure = self.failures.lock().ok()?.try_iter().last()?;
        Some(format!("No recovery copy is being kept, so save your work: {failure}"))
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.writer.take().map(Background::finish);
    }
}

fn write(path: &Path, scene: Option<Scene>) -> io::Result<()> {
    let Some(scene) = scene else {
        return platform::remove_file(path)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) });
    };
    path.parent().map_or(Ok(()), platform::make_folder)?;
    Output::write_file(path, |out| scene::write_toml(&scene, out))
}

/// A copy may hold a million balls, so only its first lines are read. The title is on the second.
fn describe(path: PathBuf, written: Duration) -> io::Result<RecoveryCopy> {
    let (file, _) = platform::open(&path)?;
    let head = io::BufReader::new(file).lines().take(2).collect::<io::Result<Vec<_>>>()?.join("\n");
    let title = toml::from_str::<Scene>(&head).map(|scene| scene.title).unwrap_or_default();
    Ok(RecoveryCopy { path, title, written })
}

/// Writes the set-up's copy if it has changed, and removes that once it is saved.
pub(super) fn update(world: &mut World) {
    let is_unsaved = Document::has_unsaved_set_up(world);
    let state = (world.resource::<Document>().opening, world.resource::<SetUp>().marks.revision, is_unsaved);
    let Some(mut recovery) = world.get_resource_mut::<Recovery>() else { return };
    if recovery.seen.replace(state) != Some(state) {
        let mut saving = Saving::as_opened(world);
        saving.window.paused = true;
        if saving.title.is_empty() {
            saving.title = world.resource::<Document>().name();
        }
        let recovery = world.resource::<Recovery>();
        let path = recovery.path_for(world.resource());
        recovery.send(path.clone(), is_unsaved.then(|| saving.scene(world)));
        world.resource_mut::<Recovery>().open_copy = is_unsaved.then_some(path);
    }
}
