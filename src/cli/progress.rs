//! Shows how far a long job has come, and lets a signal such as Ctrl-C end it tidily.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

/// The number of the signal that has asked the program to stop, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A bar on standard error, if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(length: u64, visible: bool) -> Self {
        static CATCHING: Once = Once::new();
        CATCHING.call_once(catch_signals);
        let style =
            ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
        let bar = if visible { ProgressBar::new(length) } else { ProgressBar::hidden() };
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// Counts some units as done, or fails if the user has asked to stop.
    pub fn advance(&self, units: u64) -> io::Result<()> {
        self.0.inc(units);
        match signal() {
            Some(_) => Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted; no file was changed")),
            None => Ok(()),
        }
    }

    pub fn hidden_during<R>(&self, print: impl FnOnce() -> R) -> R {
        self.0.suspend(print)
    }
}

/// The signal that has come, if any.
pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Ordering::Relaxed) as u8).filter(|signal| *signal > 0)
}

/// Without this a signal still spares existing files; it only leaves a temporary one.
fn catch_signals() {
    // A second Ctrl-C does not wait. The other signals often come in pairs.
    let is_second = Arc::new(AtomicBool::new(false));
    _ = flag::register_conditional_default(SIGINT, is_second.clone());
    _ = flag::register(SIGINT, is_second);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        _ = flag::register_usize(signal, SIGNAL.clone(), signal as usize);
    }
}

/// The signal of a closed terminal, unless `nohup` has turned it off. A child inherits that, which is the only
/// way to learn of it without unsafe code.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    let survives = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().ok()?.success();
    (!survives).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
