//! The `carom` program, run as a user runs it.

mod messages;
#[cfg(target_os = "linux")]
mod outputs;
mod record;
mod run;
mod screen;
#[cfg(target_os = "linux")]
mod sound;
mod sweep;
mod view;
mod window;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

/// The program, in `folder` and with no display.
fn carom(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // It plays only to a sound server that a test has started there.
    command.env("PULSE_SERVER", format!("unix:{}", folder.join("sound").display()));
    // The window keeps its settings and its recovery copies there, and not among the user's own.
    command.env("XDG_CONFIG_HOME", folder.join("config")).env("XDG_DATA_HOME", folder.join("data"));
    command
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", text(&stderr));
    text(&stdout).into()
}

#[track_caller]
fn fails(command: &mut Command, message: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    assert!(
        !status.success() && text(&stderr).contains(message) && !text(&stderr).contains("panicked"),
        "{}",
        text(&stderr)
    );
}

/// Says that a test cannot run on this machine. CI has all that the tests need, so there it fails.
fn leave_out(what: &str, why: &str) {
    assert!(std::env::var_os("CAROM_ALL_TESTS").is_none(), "{what} could not run: {why}");
    // Past the harness, which would swallow it.
    std::io::stderr().write_all(format!("\nLeft out {what}: {why}.\n").as_bytes()).unwrap();
}

fn column(table: &str, index: usize) -> Vec<&str> {
    table.lines().skip(1).map(|row| row.split(',').nth(index).unwrap()).collect()
}

fn numbers(table: &str, index: usize) -> Vec<f64> {
    column(table, index).into_iter().map(|cell| cell.parse().unwrap()).collect()
}

fn files_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
