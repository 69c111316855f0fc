//! A user at the real window.

use crate::screen::*;
use crate::*;
use std::ffi::OsStr;
use std::time::Duration;

/// Pixels that are surely within the left panel.
const PANEL_WIDTH: usize = 220;

/// The brightness of each pixel of the left panel's upper part, once it has been drawn.
fn panel_pixels(display: &OsStr) -> Vec<u8> {
    let grab = || {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-f", "x11grab", "-draw_mouse", "0", "-video_size", &format!("{PANEL_WIDTH}x600"), "-i"]);
        ffmpeg.arg(display).args(["-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "gray", "-"]).output().unwrap().stdout
    };
    wait_for("the panel to be drawn", || {
        let first = grab();
        std::thread::sleep(Duration::from_secs(1));
        (first.iter().any(|pixel| *pixel > 128) && grab() == first).then_some(first)
    })
}

/// The height on screen of the floor's slider in the stairs scene: where the panel changes with its value.
fn floor_slider_row(folder: &Path, display: &OsStr) -> usize {
    let [low, high] = [0.2, 0.9].map(|value| {
        let arguments = format!("stairs --set window.paused=true --set physics.floor_restitution={value}");
        let _running = open(carom(folder, &arguments), display, "Stairs");
        panel_pixels(display)
    });
    let changed: Vec<_> = (0..low.len()).filter(|&pixel| low[pixel] != high[pixel]).collect();
    changed[changed.len() / 2] / PANEL_WIDTH
}

#[test]
fn a_user_switches_scenes_adds_a_ball_moves_a_slider_and_saves() {
    let what = "the end-to-end test in a real window";
    let Some((display, _turn)) = take_display(what) else { return };
    if Command::new("ffmpeg").arg("-version").output().is_err() {
        return leave_out(what, "it needs ffmpeg to look at the screen");
    }
    let folder = tempfile::tempdir().unwrap();
    let row = floor_slider_row(folder.path(), &display);
    let running = open(carom(folder.path(), ""), &display, "Room");

    // Each of these shows in the title, so the window is known to be keeping up.
    for (key, title) in [("3", "Many.balls"), ("2", "Stairs")] {
        xdotool(&format!("key {key}")).unwrap();
        window_titled(title);
    }
    let slowly = |words: &str| words.split(", ").for_each(|step| _ = xdotool(&format!("{step} sleep 0.5")).unwrap());
    // The window has gone to rest by the time of the click.
    slowly("key space, mousemove 1000 300, sleep 3, click 1, key Escape");
    window_titled("[*]Stairs");
    // The floor's slider, to its left end; then the panel's blank space.
    slowly(&format!("mousemove 150 {row}, mousedown 1, mousemove 20 {row}, mouseup 1, mousemove 150 740, click 1"));

    let copy_has_it = |copy: std::fs::DirEntry| {
        std::fs::read_to_string(copy.path()).is_ok_and(|text| text.contains("floor_restitution = 0.0"))
    };
    wait_for("the recovery copy", || {
        folder.path().join("data/carom/recovery").read_dir().ok()?.flatten().any(copy_has_it).then_some(())
    });
    slowly("key ctrl+s, sleep 1, key Return, sleep 1, key Return");
    window_titled("my-stairs.toml");
    drop(running);

    let saved: toml::Table = std::fs::read_to_string(folder.path().join("my-stairs.toml")).unwrap().parse().unwrap();
    assert_eq!(saved["balls"].as_array().unwrap().len(), 2);
    assert!(saved["balls"][1]["position"][0].as_float().unwrap() > 4.0);
    assert_eq!(saved["physics"]["floor_restitution"].as_float(), Some(0.0));
}
