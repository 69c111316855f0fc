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
