//! `carom record`. The tests read back where the ball is in each picture.

use crate::*;
use std::fs::{self, File};
use tempfile::{TempDir, tempdir};

/// A ball that crosses a 10 m room at 4 m/s. At 200 pixels, with the room's margin, 1 m is 19.
const SCENE: &str = "room = { width = 10, height = 10 }\nphysics.gravity = [0, 0]\nballs = [{ position = [1, 5], velocity = [4, 0], radius = 0.5, colour = \"#ff0000\" }]";

fn record(arguments: &str) -> Option<TempDir> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.toml"), SCENE).unwrap();
    let output = carom(folder.path(), &format!("record s.toml --size 200x200 {arguments}")).output().unwrap();
    if let Some(missing) =
        ["no graphics adapter", "needs ffmpeg"].into_iter().find(|missing| text(&output.stderr).contains(missing))
    {
        leave_out("a test of `carom record`", missing);
        return None;
    }
    assert!(output.status.success(), "{}", text(&output.stderr));
    Some(folder)
}

#[track_caller]
fn assert_ball_is_at(seconds: f64, rgba: &[u8]) {
    let red = rgba.chunks(4).enumerate().filter(|(_, pixel)| pixel[0] > 170 && pixel[1] < 70);
    let columns: Vec<_> = red.map(|(index, _)| (index % 200) as f64 + 0.5).collect();
    let (middle, wanted) = (columns.iter().sum::<f64>() / columns.len() as f64, 5.0 + 19.0 * (1.0 + 4.0 * seconds));
    assert!((middle - wanted).abs() < 0.4, "at {seconds} s the ball is at pixel {middle}, not {wanted}");
}

#[test]
fn a_picture_shows_the_exact_moment_even_between_steps() {
    let Some(folder) = record("--seconds 1.008 -o a.png") else { return };
    assert_ball_is_at(1.008, &image::open(folder.path().join("a.png")).unwrap().into_rgba8());
}

#[test]
fn a_gif_has_every_frame_at_its_time() {
    let Some(folder) = record("--seconds 1 --fps 7 -o a.gif") else { return };
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(File::open(folder.path().join("a.gif")).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (7, 100));
    let mut screen = vec![0; 200 * 200 * 4];
    for (number, frame) in frames.iter().enumerate() {
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            let (x, y) = (
                usize::from(frame.left) + index % usize::from(frame.width),
                usize::from(frame.top) + index / usize::from(frame.width),
            );
            screen[(y * 200 + x) * 4..][..4].copy_from_slice(pixel);
        }
        assert_ball_is_at(number as f64 / 7.0, &screen);
    }
}

#[test]
fn an_mp4_plays_back_under_any_name() {
    let Some(folder) = record("--seconds 0.5 --fps 10 --output=-a%d.mp4") else { return };
    let decode = "-v error -i file:-a%d.mp4 -f rawvideo -pix_fmt rgba -".split(' ');
    let frames = Command::new("ffmpeg").current_dir(&folder).args(decode).output().unwrap().stdout;
    assert_eq!(frames.len(), 5 * 200 * 200 * 4);
    assert_ball_is_at(0.4, &frames[4 * 200 * 200 * 4..]);
}

#[test]
fn a_missing_ffmpeg_is_explained() {
    let folder = tempdir().unwrap();
    fails(carom(folder.path(), "record room --seconds 1 -o a.mp4").env("PATH", ""), "MP4 needs ffmpeg");
    assert!(files_in(folder.path()).is_empty());
}

/// Records with a script in place of ffmpeg, in which `real` runs the true one.
#[cfg(unix)]
fn record_through(script: &str) -> (TempDir, Command) {
    use std::os::unix::fs::PermissionsExt;
    let (folder, path) = (tempdir().unwrap(), std::env::var("PATH").unwrap());
    fs::create_dir(folder.path().join("bin")).unwrap();
    let stand_in = folder.path().join("bin/ffmpeg");
    fs::write(&stand_in, format!("#!/bin/sh\nPATH=${{PATH#*:}}\nreal() {{ ffmpeg \"$@\"; }}\n{script}\n")).unwrap();
    fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = carom(folder.path(), "record throw --size 64x64 --seconds 0.2 -o a.mp4");
    command.env("PATH", format!("{}:{path}", folder.path().join("bin").display()));
    (folder, command)
}

#[test]
#[cfg(unix)]
fn only_an_error_of_ffmpegs_own_costs_the_clip() {
    let Some(_) = record("--seconds 0.1 -o a.mp4") else { return };
    let (folder, mut command) = record_through("echo 'ffmpeg: libtinfo.so.6: no version information' >&2; real \"$@\"");
    succeeds(&mut command);
    assert_eq!(files_in(folder.path()), ["a.mp4", "bin"]);
    for (script, message) in [
        ("real \"$@\"; echo '[error] Error closing file: No space left on device' >&2", "No space left"),
        ("real \"$@\" | grep -v x264", "has no libx264"),
    ] {
        let (folder, mut command) = record_through(script);
        fails(&mut command, message);
        assert_eq!(files_in(folder.path()), ["bin"]);
    }
}

#[test]
fn the_first_sound_of_an_mp4_comes_with_the_first_impact() {
    for speed in [7.0, 9.3, 11.0] {
        let arguments = format!("--seconds 1.5 --fps 10 --sound --set balls.velocity=[{speed},0] -o a.mp4");
        let Some(folder) = record(&arguments) else { return };
        let decode = "-v error -i a.mp4 -f f32le -ar 48000 -".split(' ');
        let bytes = Command::new("ffmpeg").current_dir(&folder).args(decode).output().unwrap().stdout;
        let heard = bytes.as_chunks().0.iter().position(|sample| f32::from_le_bytes(*sample).abs() > 0.003).unwrap();
        assert!((heard as f64 / 48e3 - 8.5 / speed).abs() < 0.005, "{heard}");
        assert_eq!(files_in(folder.path()), ["a.mp4", "s.toml"]);
    }
}

#[test]
fn painted_balls_come_to_rest_as_the_picture_even_if_poured() {
    let Some(folder) = record("--seconds 0 -o a.png") else { return };
    let scene = "room = { width = 4, height = 4 }\nview.border = false
physics = { floor_restitution = 0, ball_restitution = 0.2, wall_restitution = 0.2, friction = 0.1 }
scatter = [{ count = 100, y = [0, 2.5] }]
emitters = [{ position = [2, 3.8], width = 3, rate = 60, limit = 100 }]";
    fs::write(folder.path().join("s.toml"), scene).unwrap();
    let halves = image::RgbImage::from_fn(90, 60, |x, _| if x < 45 { [255, 0, 0] } else { [0, 255, 0] }.into());
    halves.save(folder.path().join("flag.jpg")).unwrap();
    succeeds(&mut carom(folder.path(), "record s.toml --size 200x200 --seconds 20 --paint flag.jpg -o a.png"));
    let picture = image::open(folder.path().join("a.png")).unwrap().into_rgb8();
    let columns_of = |own: usize| {
        let pure = picture.enumerate_pixels().filter(|(.., pixel)| pixel[own] > 170 && pixel[1 - own] < 90);
        pure.map(|(x, ..)| x).collect::<Vec<_>>()
    };
    let [red, green] = [0, 1].map(columns_of);
    assert!(red.len() > 3000 && red.iter().all(|x| *x < 106) && green.len() > 3000 && green.iter().all(|x| *x > 94));
    fails(&mut carom(folder.path(), "record s.toml --seconds 1 --paint a.png -o a.png"), "would overwrite the picture");
}

#[test]
fn a_caption_is_drawn_over_a_background_that_runs_to_the_edges() {
    let style = "--set view.border=false --set view.background=navy --set view.caption=Hello";
    let Some(folder) = record(&format!("--seconds 0 {style} -o a.png")) else { return };
    let picture = image::open(folder.path().join("a.png")).unwrap().into_rgb8();
    assert!([picture[(0, 0)], picture[(199, 199)]].iter().all(|pixel| pixel.0 == [0, 0, 128]));
    let letters: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 150).collect();
    assert!(letters.len() > 20 && letters.iter().all(|(x, y, _)| x.abs_diff(100) < 20 && *y < 35));
}
