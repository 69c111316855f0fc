//! Writes a GIF in which each frame holds only the pixels that changed, in colours chosen for them.

use super::Sink;
use crate::platform::Output;
use bevy::math::{URect, UVec2};
use bevy::platform::collections::HashMap;
use color_quant::NeuQuant;
use std::io;
use std::path::Path;

/// Players slow down any GIF that is faster than this.
const FASTEST: u32 = 50;
const UNCHANGED: u8 = 255;
/// The commonest colours of a frame are kept exactly, so that the ground does not shimmer.
const EXACT_COLOURS: usize = 15;
/// Pixels that the other colours are learnt from.
const TRAINING_PIXELS: usize = 12_000;

type Pixel = [u8; 4];

pub struct Gif {
    encoder: gif::Encoder<Output>,
    size: UVec2,
    rate: u64,
    frames: u64,
    previous: Vec<u8>,
}

fn io_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

impl Gif {
    pub fn create(path: &Path, size: UVec2, rate: u32) -> io::Result<Self> {
        if rate > FASTEST {
            return Err(io::Error::other(format!(
                "a GIF plays at most {FASTEST} frames a second; use .mp4 for {rate}"
            )));
        }
        let mut encoder =
            gif::Encoder::new(Output::create(path)?, size.x as u16, size.y as u16, &[]).map_err(io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io_error)?;
        Ok(Self { encoder, size, rate: rate.into(), frames: 0, previous: Vec::new() })
    }
}

impl Sink for Gif {
    fn add(&mut self, picture: Vec<u8>) -> io::Result<()> {
        let (pixels, before): (&[Pixel], &[Pixel]) = (picture.as_chunks().0, self.previous.as_chunks().0);
        let changed = |index: usize| Some(pixels[index]).filter(|pixel| before.get(index) != Some(pixel));
        let (mut area, mut news) = (URect::EMPTY, Vec::new());
        for (index, pixel) in (0..pixels.len()).filter_map(|index| Some((index as u32, changed(index)?))) {
            area = area.union_point(UVec2::new(index % self.size.x, index / self.size.x));
            news.push(pixel);
        }
        let URect { min, max } = if news.is_empty() { URect::default() } else { area };
        let (palette, entries) = choose_colours(&news);
        let within = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y)));
        let entry =
            |(x, y): (u32, u32)| changed((y * self.size.x + x) as usize).map_or(UNCHANGED, |pixel| entries[&pixel]);
        // Rounding the running time, not each delay, keeps the clip its true length.
        let hundredths = |frames: u64| (100 * frames + self.rate / 2) / self.rate;
        let frame = gif::Frame {
            delay: (hundredths(self.frames + 1) - hundredths(self.frames)) as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: min.x as u16,
            top: min.y as u16,
            width: (max.x - min.x + 1) as u16,
            height: (max.y - min.y + 1) as u16,
            palette: Some(palette),
            buffer: within.map(entry).collect(),
            ..Default::default()
        };
        self.frames += 1;
        self.previous = picture;
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(io_error)?.finish()
    }
}

/// A palette of 256 for `pixels`, and the entry that stands for each.
fn choose_colours(pixels: &[Pixel]) -> (Vec<u8>, HashMap<Pixel, u8>) {
    let mut counts = HashMap::<Pixel, usize>::new();
    pixels.iter().for_each(|pixel| *counts.entry(*pixel).or_default() += 1);
    let mut colours: Vec<_> = counts.into_iter().map(|(pixel, count)| (std::cmp::Reverse(count), pixel)).collect();
    colours.sort_unstable();
    let exact = if colours.len() <= UNCHANGED.into() { colours.len() } else { EXACT_COLOURS };
    let mut entries: HashMap<_, _> =
        (0..).zip(&colours[..exact]).map(|(entry, (_, pixel))| (*pixel, entry as u8)).collect();
    let mut palette: Vec<_> = colours[..exact].iter().flat_map(|(_, pixel)| &pixel[..3]).copied().collect();
    if exact < colours.len() {
        let others: Vec<_> = pixels.iter().filter(|pixel| !entries.contains_key(*pixel)).copied().collect();
        let stride = (others.len() / TRAINING_PIXELS).clamp(1, 30);
        let learnt = NeuQuant::new(stride as i32, usize::from(UNCHANGED) - exact, others.as_flattened());
        entries.extend(colours[exact..].iter().map(|(_, pixel)| (*pixel, (exact + learnt.index_of(pixel)) as u8)));
        palette.extend(learnt.color_map_rgb());
    }
    palette.resize(3 * 256, 0);
    (palette, entries)
}
