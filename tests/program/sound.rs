//! The window, heard through a real sound server.

use crate::screen::*;
use crate::*;
use std::fs;
use std::io::Read;
use std::process::Stdio;

const RATE: usize = 48_000;
/// A ball that plays the A above middle C every 0.4 s.
const SCENE: &str = "title = \"Bell\"\nsound.notes = [\"A4\"]\nphysics = { gravity = [0, -100], floor_restitution = 1 }
balls = [{ position = [6, 2.25] }]";

/// What comes out of the server in the next second.
fn listen(folder: &Path) -> Vec<f32> {
    let mut recorder = Command::new("parec");
    recorder.args("-d null.monitor --format=float32le --channels=1 --rate=48000 --latency-msec=20".split(' '));
    recorder.env("HOME", folder).env("PULSE_SERVER", format!("unix:{}", folder.join("sound").display()));
    let mut recorder = Running(recorder.stdout(Stdio::piped()).spawn().unwrap());
    let mut bytes = vec![0; 4 * RATE];
    recorder.0.stdout.take().unwrap().read_exact(&mut bytes).unwrap();
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

fn is_silent(samples: &[f32]) -> bool {
    samples.iter().all(|sample| *sample == 0.0)
}

fn plays_the_note(samples: &[f32]) -> bool {
    samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count().abs_diff(440) < 8
}

#[test]
fn impacts_are_heard_unless_scrubbed_or_muted_and_mute_is_remembered() {
    let what = "the test with a sound server";
    let Some((display, _turn)) = take_display(what) else { return };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut server = Command::new("pulseaudio");
    server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L", "module-null-sink rate=48000", "-L"]);
    server.arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", folder.join("sound").display()));
    let Ok(_server) =
        server.env("HOME", folder).env("XDG_RUNTIME_DIR", folder).stderr(Stdio::null()).spawn().map(Running)
    else {
        return leave_out(what, "it needs pulseaudio");
    };
    wait_for("the sound server", || folder.join("sound").exists().then_some(()));
    fs::write(folder.join("bell.toml"), SCENE).unwrap();
    let hear = |what, is_so: fn(&[f32]) -> bool| wait_for(what, || is_so(&listen(folder)).then_some(()));

    let window = open(carom(folder, "bell.toml"), &display, "bell.toml");
    hear("the note", plays_the_note);
    xdotool("key space").unwrap();
    hear("the pause", is_silent);
    let mut rewinding =
        Running(Command::new("xdotool").args("key --repeat 60 --repeat-delay 20 Left".split(' ')).spawn().unwrap());
    assert!(is_silent(&listen(folder)));
    rewinding.0.wait().unwrap();
    xdotool("key space").unwrap();
    hear("the note again", plays_the_note);
    xdotool("key q").unwrap();
    hear("the mute", is_silent);
    drop(window);

    let _window = open(carom(folder, "bell.toml"), &display, "bell.toml");
    assert!((0..3).all(|_| is_silent(&listen(folder))));
    xdotool("key q").unwrap();
    hear("the note after all", plays_the_note);
}
