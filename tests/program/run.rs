//! `carom run` and `carom scenes`.

use crate::*;
use std::fs;
use std::process::Stdio;
use tempfile::tempdir;

#[test]
fn a_printed_scene_runs_like_the_built_in_one() {
    let folder = tempdir().unwrap();
    let list = succeeds(&mut carom(folder.path(), "scenes"));
    for name in list.lines().map(|line| line.split(' ').next().unwrap()).filter(|name| *name != "avalanche") {
        fs::write(folder.path().join("my scène.toml"), succeeds(carom(folder.path(), "scenes").arg(name))).unwrap();
        let [file, built_in] =
            ["my scène.toml", name].map(|scene| succeeds(carom(folder.path(), "run --seconds 0.5 --csv -").arg(scene)));
        let rows = file.strip_prefix("time,id,x,y,vx,vy,spin,radius,mass\n").unwrap();
        assert!(file == built_in && rows.starts_with("0.5,0,") != (name == "empty"), "{name}");
    }
}

#[test]
fn samples_fall_at_the_times_asked_for_and_change_nothing() {
    let run = |options: &str| succeeds(&mut carom(Path::new("."), &format!("run throw --csv - {options}")));
    assert_eq!(column(&run("--seconds 1.1 --every 0.25"), 0), ["0", "0.25", "0.5", "0.75", "1"]);
    assert_eq!(column(&run("--seconds 0.1 --every 0.04"), 0), ["0", "0.04", "0.08"]);
    assert_eq!(column(&run("--seconds 30 --every 0.01"), 0).len(), 3001);
    assert_eq!(column(&run("--seconds 0.105 --every 0.035"), 0), ["0", "0.035", "0.07", "0.105"]);
    assert_eq!(run("--seconds 0").lines().nth(1), Some("0,0,1,4,3,5,0,0.24,1"));
    assert_eq!(run("--seconds 3 --every 1/60").lines().last(), run("--seconds 3").lines().last());
    for scene in ["many-balls --set scatter.count=300", "gas --set scatter.count=6000", "chaos"] {
        let run = |options| succeeds(&mut carom(Path::new("."), &format!("run {scene} --seconds 1 --csv - {options}")));
        let (sampled, plain) = (run("--every 0.04"), run(""));
        assert!(sampled.ends_with(plain.split_once('\n').unwrap().1), "{scene}");
    }
}

#[test]
fn samples_between_steps_lie_on_the_true_paths() {
    let folder = tempdir().unwrap();
    let sampled = |scene: &str| {
        fs::write(folder.path().join("s.toml"), scene).unwrap();
        let table = succeeds(&mut carom(folder.path(), "run s.toml --seconds 1 --every 0.001 --csv -"));
        let [times, xs, ys, vxs, vys] = [0, 2, 3, 4, 5].map(|index| numbers(&table, index));
        assert_eq!(times.len(), 1001);
        (0..times.len()).map(|row| [times[row], xs[row], ys[row], vxs[row], vys[row]]).collect::<Vec<_>>()
    };
    let landing = (2.0_f64 / 9.81).sqrt();
    for [t, _, y, _, vy] in sampled("physics.floor_restitution = 1\nballs = [{ position = [6, 1.25] }]") {
        let from_top = if t < landing { t } else { t - 2.0 * landing };
        assert!((y - 1.25 + 9.81 * from_top * from_top / 2.0).abs() < 1e-12 && (vy + 9.81 * from_top).abs() < 1e-12);
    }
    let pendulum = "balls = [{ position = [7, 5] }]\nlinks = [{ kind = \"rod\", from = 0, to = [6, 5] }]";
    for [_, x, y, vx, vy] in sampled(pendulum) {
        let energy = (vx * vx + vy * vy) / 2.0 + 9.81 * (y - 5.0);
        assert!(((x - 6.0).hypot(y - 5.0) - 1.0).abs() < 1e-5 && energy.abs() < 1e-3, "{energy}");
    }
    let terminal = (2.0 * 9.81 / (0.47 * 20.0 * std::f64::consts::PI * 0.0625)).sqrt();
    for [t, .., vy] in sampled("physics.air_density = 20\nballs = [{ position = [6, 7] }]") {
        assert!((vy + terminal * (9.81 * t / terminal).tanh()).abs() < 1e-4);
    }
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
fn completions_name_the_flags() {
    assert!(succeeds(&mut carom(Path::new("."), "completions bash")).contains("--impacts"));
}
