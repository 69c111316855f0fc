//! Writes an MP4 through the user's ffmpeg: the pictures first, and then the sound beside them.

use crate::clip::Sink;
use crate::platform::{Draft, SAMPLE_RATE};
use crate::sound::{Strike, Synthesiser};
use bevy::math::UVec2;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::Receiver;
use yuv::{YuvChromaSubsampling, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

pub struct Mp4 {
    ffmpeg: Ffmpeg,
    /// A frame as the codec wants it. That is under half the bytes for the pipe, and ffmpeg converts more slowly.
    planes: YuvPlanarImageMut<'static, u8>,
    /// Where the sound comes from once the last picture has.
    soundtrack: Option<Receiver<Soundtrack>>,
}

pub struct Soundtrack {
    pub strikes: Vec<Strike>,
    pub volume: f64,
    pub seconds: f64,
}

/// An ffmpeg that writes what it is fed to a draft. Dropping it ends the process, and then removes the draft.
struct Ffmpeg {
    process: Running,
    /// What it says. A file cannot fill up and block it, as a pipe could.
    log: File,
    draft: Draft,
    name: PathBuf,
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Mp4 {
    pub fn create(path: &Path, size: UVec2, rate: u32, soundtrack: Option<Receiver<Soundtrack>>) -> io::Result<Self> {
        if (size % 2) != UVec2::ZERO {
            return Err(io::Error::other(format!("an MP4 needs an even width and height, not {}x{}", size.x, size.y)));
        }
        let mut command = Command::new("ffmpeg");
        command
            .args(["-f", "rawvideo", "-pixel_format", "yuv420p", "-video_size", &format!("{}x{}", size.x, size.y)])
            .args(["-framerate", &rate.to_string(), "-i", "pipe:"])
            .args(["-colorspace", "bt709", "-color_range", "tv", "-chroma_sample_location", "center"])
            // The default preset takes four times as long, for a file that is a third smaller.
            .args(["-c:v", "libx264", "-preset", "superfast", "-crf", "18"]);
        let planes = YuvPlanarImageMut::alloc(size.x, size.y, YuvChromaSubsampling::Yuv420);
        Ok(Self { ffmpeg: Ffmpeg::start(command, path)?, planes, soundtrack })
    }
}

impl Sink for Mp4 {
    fn add(&mut self, pixels: Vec<u8>) -> io::Result<()> {
        let (planes, matrix) = (&mut self.planes, YuvStandardMatrix::Bt709);
        let row_bytes = 4 * planes.width;
        yuv::rgba_to_yuv420(planes, &pixels, row_bytes, YuvRange::Limited, matrix, Default::default())
            .map_err(io::Error::other)?;
        [&planes.y_plane, &planes.u_plane, &planes.v_plane]
            .into_iter()
            .try_for_each(|plane| self.ffmpeg.feed(plane.borrow()))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.ffmpeg.wait()?;
        match self.soundtrack {
            Some(soundtrack) => soundtrack.recv().map_err(io::Error::other)?.write_beside(&self.ffmpeg),
            None => self.ffmpeg.draft.finish(),
        }
    }
}

impl Soundtrack {
    fn write_beside(self, pictures: &Ffmpeg) -> io::Result<()> {
        let mut command = Command::new("ffmpeg");
        command
            .arg("-i")
            .arg(as_file(pictures.draft.path()))
            .args(["-f", "f32le", "-ar", &SAMPLE_RATE.to_string(), "-ac", "1", "-i", "pipe:"])
            .args(["-c:v", "copy", "-c:a", "aac", "-b:a", "160k"]);
        let mut ffmpeg = Ffmpeg::start(command, &pictures.name)?;
        let mut synthesiser = Synthesiser::default();
        let mut strikes = self.strikes.into_iter().peekable();
        let mut tape = Vec::new();
        // A second at a time, so that a long clip takes no more memory.
        for start in (0..self.seconds.ceil() as u32).map(f64::from) {
            while let Some(strike) = strikes.next_if(|strike| strike.time < start + 1.0) {
                synthesiser.add(strike, self.volume, start, &mut tape);
            }
            let count = ((self.seconds - start).min(1.0) * f64::from(SAMPLE_RATE)).round() as usize;
            tape.resize(tape.len().max(count), 0.0);
            ffmpeg.feed(&tape.drain(..count).flat_map(f32::to_le_bytes).collect::<Vec<_>>())?;
        }
        ffmpeg.wait()?;
        ffmpeg.draft.finish()
    }
}

/// The prefix keeps ffmpeg from reading a name as an option or a protocol.
fn as_file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}

fn explain_start(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            io::Error::other("MP4 needs ffmpeg, which is not on the PATH; install it, or record a .gif")
        }
        _ => io::Error::other(format!("cannot start ffmpeg: {error}")),
    }
}

/// Refuses an ffmpeg that cannot write H.264, the one codec that every browser and phone plays.
pub fn check_ffmpeg() -> io::Result<()> {
    let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output().map_err(explain_start)?;
    if !listed.status.success() {
        return Err(io::Error::other(format!("ffmpeg does not run: {}", last_line(&listed.stderr))));
    }
    match String::from_utf8_lossy(&listed.stdout).split_whitespace().any(|word| word == "libx264") {
        true => Ok(()),
        false => Err(io::Error::other(
            "this ffmpeg has no libx264, which an MP4 needs to play in browsers; install a full build, or record a .gif",
        )),
    }
}

fn last_line(said: &[u8]) -> String {
    String::from_utf8_lossy(said).lines().next_back().unwrap_or_default().into()
}

impl Ffmpeg {
    fn start(mut command: Command, path: &Path) -> io::Result<Self> {
        let draft = Draft::beside(path)?;
        let log = tempfile::tempfile()?;
        command.args(["-hide_banner", "-loglevel", "level+error", "-y", "-movflags", "+faststart", "-f", "mp4"]);
        command.arg(as_file(draft.path())).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?);
        Ok(Self { process: Running(command.spawn().map_err(explain_start)?), log, draft, name: path.into() })
    }

    fn feed(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.process.0.stdin.as_mut().map(|input| input.write_all(bytes)) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.wait().err().unwrap_or_else(|| io::Error::other("ffmpeg stopped early"))),
        }
    }

    fn wait(&mut self) -> io::Result<()> {
        let status = self.process.0.wait()?;
        let mut said = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut said)?;
        // Some versions report a full disk and still exit with success. Their own errors carry a level, which
        // the warnings of the system's loader do not.
        let text = String::from_utf8_lossy(&said);
        let error = text.lines().find_map(|line| line.split_once("[error] ").or(line.split_once("[fatal] ")));
        let cause = match error {
            Some((_, cause)) => cause.into(),
            None if status.success() => return Ok(()),
            None => format!("{status} {}", last_line(&said)),
        };
        Err(io::Error::other(format!("ffmpeg could not write {}: {}", self.name.display(), cause.trim())))
    }
}
