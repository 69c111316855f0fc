//! The real window, driven with xdotool: `xvfb-run -s "-screen 0 1280x800x24 -noreset" cargo test`.

use crate::*;
use std::process::Child;
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn xdotool(words: &str) -> Option<String> {
    let output = Command::new("xdotool").args(words.split_whitespace()).output().ok()?;
    output.status.success().then(|| text(&output.stdout).trim().into())
}

fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn a_user_switches_scenes_adds_a_ball_moves_a_slider_and_saves() {
    let what = "the end-to-end test in a real window";
    let Some(display) = std::env::var_os("DISPLAY").filter(|_| xdotool("getmouselocation").is_some()) else {
        return leave_out(what, "it needs a display and xdotool; run the tests under xvfb-run");
    };
    if xdotool("get_num_desktops").is_some() {
        return leave_out(what, "it would take over this desktop's mouse; run the tests under xvfb-run");
    }
    let folder = tempfile::tempdir().unwrap();
    let _running =
        Running(carom(folder.path(), "").env("DISPLAY", display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
    let titled = |title: &str| wait_for(title, || xdotool(&format!("search --name ^{title}.-.Carom$")));
    let window = titled("Room");
    xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window}")).unwrap();

    // Each of these shows in the title, so the window is known to be keeping up.
    for (key, title) in [("3", "Many.balls"), ("2", "Stairs")] {
        xdotool(&format!("key {key}")).unwrap();
        titled(title);
    }
    let slowly = |words: &str| words.split(", ").for_each(|step| _ = xdotool(&format!("{step} sleep 0.5")).unwrap());
    slowly("key space, mousemove 1000 200, click 1");
    // The floor's slider, to its left end; then the panel's blank space.
    slowly("mousemove 150 217, mousedown 1, mousemove 20 217, mouseup 1, mousemove 150 740, click 1");
    slowly("key ctrl+s, sleep 1, key Return");
    titled("my-stairs.toml");

    let saved: toml::Table = std::fs::read_to_string(folder.path().join("my-stairs.toml")).unwrap().parse().unwrap();
    assert_eq!(saved["balls"].as_array().unwrap().len(), 2);
    assert!(saved["balls"][1]["position"][0].as_float().unwrap() > 4.0);
    assert_eq!(saved["physics"]["floor_restitution"].as_float(), Some(0.0));
}
