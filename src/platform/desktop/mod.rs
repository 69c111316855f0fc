//! A desktop: real files, and threads.

mod chooser;
mod destination;
mod output;
#[cfg_attr(any(windows, target_os = "macos"), path = "sound_card.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "sound_server.rs")]
mod sound_device;
mod speaker;

pub use chooser::FileChooser;
pub use destination::Destination;
pub use output::{Draft, Output};
pub use speaker::Speaker;
pub use std::fs::{create_dir_all as make_folder, remove_file};

use super::{Capacity, Folders, Page};
use bevy_egui::egui;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub const CAPACITY: Capacity =
    Capacity { balls: crate::physics::limits::BALLS.max, history: 256 << 20, file: 600 << 20 };
pub const HAS_COMMAND_LINE: bool = true;
const NEWS_POLL: Duration = Duration::from_millis(200);

pub fn page() -> Option<&'static dyn Page> {
    None
}

pub fn fonts() -> egui::FontDefinitions {
    egui::FontDefinitions::default()
}

pub fn copy_text(ctx: &egui::Context, text: &str) {
    ctx.copy_text(text.into());
}

pub fn own_folders() -> Option<Folders> {
    let folders = directories::ProjectDirs::from("", "", "carom")?;
    Some(Folders { settings: folders.config_dir().into(), recovery: folders.data_local_dir().join("recovery") })
}

/// A file to read, and its length in bytes.
pub fn open(path: &Path) -> io::Result<(impl io::Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// The files in a folder, each with the time since 1970 at which it was written.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.path(), since_1970(entry.metadata().ok()?.modified().ok()?)))).collect()
}

/// Where a picture or a clip goes: a name that nothing in the current folder has.
pub fn fresh_path(extension: &str) -> io::Result<PathBuf> {
    let folder = std::env::current_dir()?;
    let mut names = (1..).map(|number: u64| folder.join(format!("carom-{number}.{extension}")));
    Ok(names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default())
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// The time since 1970.
pub fn now() -> Duration {
    since_1970(SystemTime::now())
}

/// Calls `wake` whenever there is news, until that fails. It polls on a thread of its own, so that a paused
/// window need not wake to look.
pub fn wake_on_news(has_news: impl Fn() -> bool + Send + 'static, wake: impl Fn() -> bool + Send + 'static) {
    thread::spawn(move || {
        while !has_news() || wake() {
            thread::sleep(NEWS_POLL);
        }
    });
}

/// Work that is done on a thread of its own, until it fails.
pub struct Background<Job> {
    jobs: SyncSender<Job>,
    thread: JoinHandle<io::Result<()>>,
}

impl<Job: Send + 'static> Background<Job> {
    /// `work` gets all the jobs that are waiting. Once `queue` of them are, the sender waits too.
    pub fn start(queue: usize, mut work: impl FnMut(Vec<Job>) -> io::Result<()> + Send + 'static) -> Self {
        let (jobs, waiting) = mpsc::sync_channel(queue);
        let with_the_rest = move |first, waiting: &mpsc::Receiver<Job>| {
            [first].into_iter().chain(waiting.try_iter().take(queue)).collect()
        };
        let thread = thread::spawn(move || waiting.iter().try_for_each(|first| work(with_the_rest(first, &waiting))));
        Self { jobs, thread }
    }

    /// If the work has failed, [`Self::finish`] says why.
    pub fn send(&self, job: Job) {
        _ = self.jobs.send(job);
    }

    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the last job.
    pub fn finish(self) -> io::Result<()> {
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the work stopped early")))
    }
}
