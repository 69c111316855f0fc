//! `carom run` and `carom scenes`.

use crate::*;
use std::fs;
use std::process::Stdio;
use tempfile::tempdir;

fn column(table: &str, index: usize) -> Vec<&str> {
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

#[test]
fn a_printed_scene_runs_like_the_built_in_one() {
    let folder = tempdir().unwrap();
    let list = succeeds(&mut carom(folder.path(), "scenes"));
    for name in list.lines().map(|line| line.split(' ').next().unwrap()).filter(|name| *name != "avalanche") {
        fs::write(folder.path().join("my scène.toml"), succeeds(carom(folder.path(), "scenes").arg(name))).unwrap();
        let [file, built_in] =
            ["my scène.toml", name].map(|scene| succeeds(carom(folder.path(), "run --seconds 0.5 --csv -").arg(scene)));
        assert!(file == built_in && file.starts_with("time,id,x,y,vx,vy,spin,radius,mass\n0.5,0,"), "{name}");
    }
}

#[test]
fn samples_fall_on_the_nearest_steps_and_change_nothing() {
    let run = |options: &str| succeeds(&mut carom(Path::new("."), &format!("run throw --csv - {options}")));
    assert_eq!(column(&run("--seconds 1.1 --every 0.25"), 0), ["0", "0.25", "0.5", "0.75", "1"]);
    assert_eq!(column(&run("--seconds 0.1 --every 0.04"), 0), ["0", "0.03333333333333333", "0.08333333333333333"]);
    assert_eq!(column(&run("--seconds 0.5 --every 1e-9"), 0).len(), 31);
    assert_eq!(run("--seconds 0").lines().nth(1), Some("0,0,1,4,3,5,0,0.24,1"));
    assert_eq!(run("--seconds 3 --every 1/60").lines().last(), run("--seconds 3").lines().last());
}

#[test]
fn the_impact_log_gives_exact_times_and_the_restitution() {
    let log =
        succeeds(&mut carom(Path::new("."), "run drop --seconds 1 --impacts - --set physics.floor_restitution=0.731"));
    assert!(log.starts_with("time,a,b,x,y,speed_before,speed_after,impulse\n"));
    assert_eq!((column(&log, 1)[0], column(&log, 2)[0]), ("4", "floor"));
    let [time, x, before, after, impulse] = [0, 3, 5, 6, 7].map(|index| column(&log, index)[0].parse::<f64>().unwrap());
    for error in [time - (2.0_f64 / 9.81).sqrt(), x - 7.5, after / before - 0.731, impulse - before - after] {
        assert!(error.abs() < 1e-12);
    }
}

#[test]
fn the_json_summary_has_the_totals_and_the_seed_matters() {
    let summary = |seed: u32| {
        succeeds(&mut carom(Path::new("."), &format!("run gas --seconds 2 --json --seed {seed}")))
            .parse::<serde_json::Value>()
            .unwrap()
    };
    let (one, two) = (summary(1), summary(2));
    assert!((one["energy"].as_f64().unwrap() / one["initial_energy"].as_f64().unwrap() - 1.0).abs() < 1e-12);
    assert!(one["balls"] == 50 && one["steps"] == 120 && one["energy"] != two["energy"]);
}

#[test]
fn bad_input_is_named_and_spares_every_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "[physics]\nfricton = 1").unwrap();
    fs::write(folder.path().join("good.toml"), "seed = 2").unwrap();
    fs::write(folder.path().join("old.csv"), "precious").unwrap();
    let cases = [
        ("run bad.toml --seconds 1 --csv old.csv", "bad.toml, line 2: physics.fricton"),
        ("run none.toml --seconds 1", "cannot read none.toml"),
        ("run galten --seconds 1", "did you mean `galton`?"),
        ("run room --seconds -1", "--seconds"),
        ("run room --seconds nan", "--seconds"),
        ("run room --seconds 1 --csv old.csv --every 0", "--every"),
        ("run room --seconds 1 --threads 0", "--threads"),
        (
            "run room --seconds 1 --csv old.csv --impacts nowhere/log.csv",
            "cannot write nowhere/log.csv: its folder does not exist",
        ),
        ("run room --seconds 1 --csv old.csv --impacts ./old.csv", "different files"),
        ("run room --seconds 1 --csv - --impacts -", "different files"),
        ("run good.toml --seconds 1 --csv good.toml", "would overwrite the scene"),
        ("record room --seconds 1 -o old.csv", "must end in .gif, .mp4 or .png"),
    ];
    cases.into_iter().for_each(|(arguments, message)| fails(&mut carom(folder.path(), arguments), message));
    assert_eq!(files_in(folder.path()), ["bad.toml", "good.toml", "old.csv"]);
    assert_eq!(fs::read_to_string(folder.path().join("old.csv")).unwrap(), "precious");
}

#[test]
fn a_crowd_under_too_strong_a_gravity_can_be_read_but_not_played() {
    let folder = tempdir().unwrap();
    let scene = "[physics]\ngravity = [0, -1e4]\n[[scatter]]\ncount = 9000\nradius = 0.001";
    fs::write(folder.path().join("dust.toml"), scene).unwrap();
    assert_eq!(succeeds(&mut carom(folder.path(), "run dust.toml --seconds 0 --csv -")).lines().count(), 9001);
    for command in ["run dust.toml --seconds 1", "record dust.toml --seconds 1 -o dust.gif"] {
        fails(&mut carom(folder.path(), command), "physics.gravity: too strong for so many small balls");
    }
    succeeds(&mut carom(folder.path(), "run dust.toml --seconds 0.1 --set physics.gravity=[0,-9.81]"));
}

#[test]
fn a_closed_pipe_ends_the_run_in_silence() {
    let mut child = carom(Path::new("."), "run gas --seconds 9999 --every 0.1 --csv -")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_missing_display_are_explained() {
    fails(&mut carom(Path::new("."), "run gas --seconds 1 --csv /dev/full"), "cannot write /dev/full: No space left");
    fails(&mut carom(Path::new("."), ""), "no display to open a window on, but `carom run");
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.csv"), "precious").unwrap();
    let child =
        carom(folder.path(), "run gas --seconds 1e6 --every 10 --csv old.csv").stderr(Stdio::piped()).spawn().unwrap();
    while files_in(folder.path()).len() < 2 {
        std::thread::yield_now();
    }
    succeeds(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code() == Some(130) && text(&output.stderr).contains("interrupted"));
    assert_eq!(
        (files_in(folder.path()).len(), &*fs::read_to_string(folder.path().join("old.csv")).unwrap()),
        (1, "precious")
    );
}

#[test]
fn completions_name_the_flags() {
    assert!(succeeds(&mut carom(Path::new("."), "completions bash")).contains("--impacts"));
}
