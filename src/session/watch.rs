//! Notices when the open scene file changes on disk.

use crate::scene::Source;
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A file's time of change and its length, or nothing while it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// Shared with the thread that polls it.
#[derive(Resource, Clone, Default)]
pub struct Watch(Arc<Mutex<Option<Watched>>>);

struct Watched {
    path: PathBuf,
    loaded: Stamp,
    last_seen: Stamp,
    changed: bool,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    pub(super) fn stamp(source: &Source) -> Stamp {
        if let Source::File(path) = source { stamp(path) } else { None }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Watched>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn follow(&self, source: &Source, loaded: Stamp) {
        *self.lock() = match source {
            Source::File(path) => Some(Watched { path: path.clone(), loaded, last_seen: loaded, changed: false }),
            Source::BuiltIn(_) | Source::Link(_) => None,
        };
    }

    /// Looks at the file, and says whether it should be reloaded. It must look the same twice in a
    /// row, because an editor empties or removes a file for a moment while it saves.
    pub fn poll(&self) -> bool {
        self.lock().as_mut().is_some_and(|file| {
            let seen = stamp(&file.path);
            if seen == std::mem::replace(&mut file.last_seen, seen) && seen != file.loaded && seen.is_some() {
                file.loaded = seen;
                file.changed = true;
            }
            file.changed
        })
    }

    pub(super) fn take_change(&self) -> bool {
        self.lock().as_mut().is_some_and(|file| std::mem::take(&mut file.changed))
    }
}
