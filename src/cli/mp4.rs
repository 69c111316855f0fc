//! Writes an MP4 through the user's ffmpeg.

use crate::clip::Sink;
use crate::platform::Draft;
use bevy::math::UVec2;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub struct Mp4 {
    ffmpeg: Running,
    /// What ffmpeg says. A file cannot fill up and block it, as a pipe could.
    log: File,
    draft: Draft,
    name: PathBuf,
}

/// Ends the process if it is dropped, before its file is removed.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Mp4 {
    pub fn create(path: &Path, size: UVec2, rate: u32) -> io::Result<Self> {
        if (size % 2) != UVec2::ZERO {
            return Err(io::Error::other(format!("an MP4 needs an even width and height, not {}x{}", size.x, size.y)));
        }
        let (draft, log) = (Draft::beside(path)?, tempfile::tempfile()?);
        // The prefix keeps ffmpeg from reading a name as an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(draft.path());
        let started = Command::new("ffmpeg")
            .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{}x{}", size.x, size.y), "-framerate", &rate.to_string(), "-i", "pipe:"])
            .args(["-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p"])
            .args(["-crf", "18", "-movflags", "+faststart", "-f", "mp4"])
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            .spawn();
        let child = started.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                io::Error::other("MP4 needs ffmpeg, which is not on the PATH; install it, or record a .gif")
            }
            _ => io::Error::other(format!("cannot start ffmpeg: {error}")),
        })?;
        Ok(Self { ffmpeg: Running(child), log, draft, name: path.into() })
    }
}

impl Sink for Mp4 {
    fn add(&mut self, pixels: Vec<u8>) -> io::Result<()> {
        let written = self.ffmpeg.0.stdin.as_mut().map(|input| input.write_all(&pixels));
        if let Some(Ok(())) = written {
            Ok(())
        } else {
            Err(self.wait().err().unwrap_or_else(|| io::Error::other("ffmpeg stopped early")))
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.wait()?;
        self.draft.finish()
    }
}

impl Mp4 {
    fn wait(&mut self) -> io::Result<()> {
        let (status, mut said) = (self.ffmpeg.0.wait()?, Vec::new());
        self.log.rewind()?;
        self.log.read_to_end(&mut said)?;
        // Some versions report a full disk and still exit with success.
        if status.success() && said.is_empty() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&said);
        Err(io::Error::other(format!(
            "ffmpeg could not write {}: {}",
            self.name.display(),
            said.lines().next().unwrap_or(&status.to_string())
        )))
    }
}
