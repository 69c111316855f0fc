//! Drives the real window with xdotool: `xvfb-run -s "-screen 0 1280x800x24 -noreset" cargo test`.

use crate::*;
use std::ffi::{OsStr, OsString};
use std::process::Child;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn xdotool(words: &str) -> Option<String> {
    let output = Command::new("xdotool").args(words.split_whitespace()).output().ok()?;
    output.status.success().then(|| text(&output.stdout).trim().into())
}

pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn window_titled(title: &str) -> String {
    wait_for(title, || xdotool(&format!("search --name ^{title}.-.Carom$")))
}

/// Starts the program, and gives its window the screen's top left corner and the keys.
pub fn open(mut command: Command, display: &OsStr, title: &str) -> Running {
    let running = Running(command.env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
    let window = window_titled(title);
    xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}")).unwrap();
    running
}

/// The display, for one test at a time, if there is one to spare.
pub fn take_display(what: &str) -> Option<(OsString, MutexGuard<'static, ()>)> {
    static IN_USE: Mutex<()> = Mutex::new(());
    let turn = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    match std::env::var_os("DISPLAY").filter(|_| xdotool("getmouselocation").is_some()) {
        None => leave_out(what, "it needs a display and xdotool; run the tests under xvfb-run"),
        Some(_) if xdotool("get_num_desktops").is_some() => {
            leave_out(what, "it would take over this desktop's mouse; run the tests under xvfb-run");
        }
        Some(display) => return Some((display, turn)),
    }
    None
}
