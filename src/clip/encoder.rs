//! Turns frames into a file of the kind that its name asks for.

use super::gif::Gif;
use super::mp4::Mp4;
use crate::output::Output;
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
    sink: Sink,
}

enum Sink {
    /// The picture is the last frame.
    Png(Output, Vec<u8>),
    Gif(Gif),
    Mp4(Mp4),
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
    pub fn create(path: &Path, size: UVec2, rate: u32) -> io::Result<Self> {
        let sink = match Format::of(path)? {
            Format::Png => Sink::Png(Output::create(path)?, Vec::new()),
            Format::Gif => Sink::Gif(Gif::create(path, size, rate)?),
            Format::Mp4 => Sink::Mp4(Mp4::create(path, size, rate)?),
        };
        Ok(Self { size, sink })
    }

    /// Takes a frame as rows of red, green, blue and alpha from the top.
    pub fn add(&mut self, pixels: Vec<u8>) -> io::Result<()> {
        match &mut self.sink {
            Sink::Png(_, picture) => *picture = pixels,
            Sink::Gif(gif) => gif.add(pixels)?,
            Sink::Mp4(mp4) => mp4.add(&pixels)?,
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Png(mut output, picture) => {
                let opaque: Vec<_> = picture.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
                let written = PngEncoder::new(&mut output).write_image(
                    &opaque,
                    self.size.x,
                    self.size.y,
                    image::ExtendedColorType::Rgb8,
                );
                written.map_err(io::Error::other)?;
                output.finish()
            }
            Sink::Gif(gif) => gif.finish(),
            Sink::Mp4(mp4) => mp4.finish(),
        }
    }
}
