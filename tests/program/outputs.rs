//! No output is lost, whatever its name leads to and however the run ends.

use crate::*;
use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Child, Stdio};
use tempfile::tempdir;

/// A line of the shell, in which `$0` is the program.
fn shell(folder: &Path, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", line, env!("CARGO_BIN_EXE_carom")]);
    command
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let folder = tempdir().unwrap();
    for (name, redirection) in [("/dev/stdout", ">>"), ("/dev/fd/3", "3>>"), ("/dev/stderr", "2>>"), ("-", ">>")] {
        fs::write(folder.path().join("all.csv"), "precious\n").unwrap();
        succeeds(&mut shell(
            folder.path(),
            &format!("\"$0\" run throw --seconds 1 --csv {name} {redirection} all.csv"),
        ));
        let all = read(folder.path(), "all.csv");
        assert!(all.starts_with("precious\ntime,id,") && all.lines().count() == 3, "{name}: {all}");
    }
}

#[test]
fn a_reader_that_leaves_costs_no_other_table_a_row() {
    let folder = tempdir().unwrap();
    let run = "\"$0\" run gas --seconds 20 --every 0.1";
    succeeds(&mut shell(folder.path(), &format!("{run} --csv /dev/null --impacts whole.csv")));
    succeeds(&mut shell(folder.path(), &format!("{run} --csv - --impacts log.csv | head -1")));
    assert_eq!(read(folder.path(), "log.csv"), read(folder.path(), "whole.csv"));
}

#[test]
fn two_names_for_one_file_are_refused_and_a_dangling_link_is_followed() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    symlink("../n.csv", folder.path().join("sub/link.csv")).unwrap();
    for other in ["sub/../n.csv", "sub/link.csv", "- > n.csv"] {
        let line = format!("\"$0\" run throw --seconds 1 --csv n.csv --impacts {other}");
        fails(&mut shell(folder.path(), &line), "need different files");
    }
    fs::remove_file(folder.path().join("n.csv")).unwrap();
    succeeds(&mut carom(folder.path(), "run throw --seconds 1 --csv sub/link.csv"));
    assert!(folder.path().join("sub/link.csv").is_symlink() && read(folder.path(), "n.csv").starts_with("time,"));
}

#[test]
fn a_read_only_folder_is_named() {
    // Not even root may make a file there.
    fails(&mut carom(Path::new("."), "run throw --seconds 1 --csv /sys/a.csv"), "its folder, /sys, is read-only");
}

fn start_writing(folder: &Path, before: &str) -> Child {
    fs::write(folder.join("old.csv"), "precious").unwrap();
    let line = format!("{before} exec \"$0\" run gas --seconds 1e6 --every 10 --csv old.csv");
    let child = shell(folder, &line).stderr(Stdio::piped()).spawn().unwrap();
    while files_in(folder).len() < 2 {
        std::thread::yield_now();
    }
    child
}

fn send(signal: i32, child: &Child) {
    succeeds(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
}

/// Whether the tests themselves run under `nohup`.
fn ignores_hang_up() -> bool {
    shell(Path::new("."), "kill -HUP $$").status().unwrap().success()
}

#[test]
fn a_signal_leaves_the_old_file_and_nothing_else() {
    for signal in [2, 15].into_iter().chain((!ignores_hang_up()).then_some(1)) {
        let folder = tempdir().unwrap();
        let child = start_writing(folder.path(), "");
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.code() == Some(128 + signal) && text(&output.stderr).contains("interrupted"));
        assert_eq!((files_in(folder.path()).len(), &*read(folder.path(), "old.csv")), (1, "precious"));
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let folder = tempdir().unwrap();
    let mut child = start_writing(folder.path(), "trap '' HUP;");
    send(1, &child);
    let draft = folder.path().join(&files_in(folder.path())[0]);
    let length = || fs::metadata(&draft).expect("the run has ended").len();
    let before = length();
    while length() < before + 200_000 {
        std::thread::yield_now();
    }
    send(15, &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}
