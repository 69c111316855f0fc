//! Turns frames into a file.

use super::gif::Gif;
use crate::platform::Output;
use bevy::math::UVec2;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use std::io;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Mp4,
}

pub struct Encoder {
    pub size: UVec2,
    pub sink: Box<dyn Sink>,
}

/// A file that frames go into.
pub trait Sink: Send {
    /// Takes a frame as rows of red, green, blue and alpha from the top.
    fn add(&mut self, pixels: Vec<u8>) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// The picture is the last frame.
struct Png {
    output: Output,
    size: UVec2,
    picture: Vec<u8>,
}

impl Format {
    pub fn of(path: &Path) -> io::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("gif") => Ok(Self::Gif),
            Some("mp4") => Ok(Self::Mp4),
            _ => Err(io::Error::other(format!("{} must end in .gif, .mp4 or .png", path.display()))),
        }
    }

    /// Frames a second. A GIF counts in hundredths of a second, so 25 is even where 30 is not.
    pub fn usual_rate(self) -> u32 {
        if self == Self::Gif { 25 } else { 60 }
    }
}

impl Encoder {
    pub fn png(path: &Path, size: UVec2) -> io::Result<Self> {
        Ok(Self { size, sink: Box::new(Png { output: Output::create(path)?, size, picture: Vec::new() }) })
    }

    pub fn gif(path: &Path, size: UVec2, rate: u32) -> io::Result<Self> {
        Ok(Self { size, sink: Box::new(Gif::create(path, size, rate)?) })
    }
}

impl Sink for Png {
    fn add(&mut self, pixels: Vec<u8>) -> io::Result<()> {
        self.picture = pixels;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let opaque: Vec<_> = self.picture.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
        let encoder = PngEncoder::new(&mut self.output);
        encoder
            .write_image(&opaque, self.size.x, self.size.y, image::ExtendedColorType::Rgb8)
            .map_err(io::Error::other)?;
        self.output.finish()
    }
}
