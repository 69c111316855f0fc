//! Shows how far a long job has come, and lets Ctrl-C end it tidily.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A bar on standard error, if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(length: u64, visible: bool) -> Self {
        // Without the handler Ctrl-C still spares existing files; it only leaves a temporary one.
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        let style =
            ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
        let bar = if visible { ProgressBar::new(length) } else { ProgressBar::hidden() };
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// Counts one unit as done, or fails if the user has asked to stop.
    pub fn advance(&self) -> io::Result<()> {
        self.0.inc(1);
        match INTERRUPTED.load(Ordering::Relaxed) {
            true => Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted; no file was changed")),
            false => Ok(()),
        }
    }
}
