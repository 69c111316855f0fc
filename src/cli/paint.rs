//! `--paint`: runs a scene ahead, and finds the colours in which its balls come to rest as a picture.

use super::Failure;
use super::progress::Progress;
use super::simulation::{Length, Simulation};
use crate::physics::{Position, Radius, Workers};
use crate::scene::{BallId, NextId, Scene, reading};
use crate::view::Colour;
use bevy::math::{DVec2, Vec3, Vec4};
use bevy::prelude::World;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, RgbaImage, imageops};
use std::io::{self, Write};
use std::path::Path;

/// How long the balls are given to come to rest, s, unless the clip is longer.
const PATIENCE: f64 = 60.0;
/// The share of the balls that may lie beyond each side of the picture, so that a stray one does not stretch it.
const STRAYS: f64 = 0.002;

/// The picture is enlarged to cover the balls, as long as this share of it still shows.
const LEAST_SHOWN: f64 = 2.0 / 3.0;

/// A ball's id, and its centre and radius, m.
type Disc = (BallId, DVec2, f64);

/// The colour for each id. If the balls never rest, the picture forms at the end of the clip, `seconds` in.
pub fn colours(path: &Path, scene: Scene, seconds: Option<f64>, workers: Workers) -> Result<Vec<Colour>, Failure> {
    let picture = read(path).map_err(|error| format!("cannot read the picture {}: {error}", path.display()))?;
    let clip = Length { seconds: seconds.unwrap_or(PATIENCE), until_rest: false };
    let length = Length { seconds: clip.seconds.max(PATIENCE), until_rest: true };
    let progress = Progress::new(length.steps(), true);
    let mut simulation = Simulation::start(scene, length, workers);
    let mut discs = discs_in(&simulation.world);
    while !simulation.is_over() {
        simulation.step();
        progress.advance(1)?;
        if simulation.steps() == clip.steps() || simulation.rest_time().is_some() {
            discs = discs_in(&simulation.world);
        }
    }
    drop(progress);
    let remark = match simulation.rest_time() {
        Some(time) => format!("the picture is complete at {time:.1} s"),
        None => {
            format!("the balls do not rest within {} s, so the picture forms at {} s", length.seconds, clip.seconds)
        }
    };
    _ = writeln!(io::stderr(), "{remark}");
    Ok(lay_over(&picture, &discs, simulation.world.resource::<NextId>().0 as usize))
}

fn read(path: &Path) -> ImageResult<RgbaImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    decoder.set_limits(image::Limits::default())?;
    // A phone stores a photograph as its sensor lay, with a note of which way is up.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

fn discs_in(world: &World) -> Vec<Disc> {
    let mut balls = reading::<(&BallId, &Position, &Radius)>(world);
    balls.iter(world).map(|(id, position, radius)| (*id, position.0, radius.0)).collect()
}

/// Lays the picture over the middle of the balls, undistorted. Balls beyond it take the colours of its edge.
fn lay_over(picture: &RgbaImage, discs: &[Disc], ids: usize) -> Vec<Colour> {
    let pixels = DVec2::new(picture.width().into(), picture.height().into());
    // A ball that is gone by then gets this.
    let mut colours = vec![colour(mean(picture, [0, 0, picture.width(), picture.height()])); ids];
    let Some([low, high]) = extent(discs) else { return colours };
    let fits = pixels / (high - low);
    let pixels_per_metre = fits.min_element().max(LEAST_SHOWN * fits.max_element());
    for &(id, centre, radius) in discs {
        let pixel = pixels / 2.0 + (centre - low.midpoint(high)) * DVec2::new(1.0, -1.0) * pixels_per_metre;
        let corner = (pixel - radius * pixels_per_metre).round().clamp(DVec2::ZERO, pixels - 1.0);
        let size = (pixel + radius * pixels_per_metre).round().clamp(corner + 1.0, pixels) - corner;
        colours[id.0 as usize] = colour(mean(picture, [corner.x, corner.y, size.x, size.y].map(|value| value as u32)));
    }
    colours
}

/// The lowest and the highest corner of the box that all but the strays lie in, m.
fn extent(discs: &[Disc]) -> Option<[DVec2; 2]> {
    let farthest = |axis: usize, sign: f64| {
        let mut reaches: Vec<_> = discs.iter().map(|(_, centre, radius)| sign * centre[axis] + radius).collect();
        reaches.sort_by(|a, b| b.total_cmp(a));
        Some(sign * reaches.get((STRAYS * discs.len() as f64) as usize)?)
    };
    Some([DVec2::new(farthest(0, -1.0)?, farthest(1, -1.0)?), DVec2::new(farthest(0, 1.0)?, farthest(1, 1.0)?)])
}

/// The mean colour of a part of the picture, from 0 to 255. What is see-through lies on white.
fn mean(picture: &RgbaImage, [x, y, width, height]: [u32; 4]) -> Vec3 {
    let part = imageops::crop_imm(picture, x, y, width, height).to_image();
    let on_white = part.pixels().map(|pixel| Vec4::from(pixel.0.map(f32::from)));
    let on_white = on_white.map(|pixel| Vec3::splat(255.0).lerp(pixel.truncate(), pixel.w / 255.0).as_dvec3());
    (on_white.sum::<bevy::math::DVec3>() / part.pixels().len() as f64).as_vec3()
}

fn colour(levels: Vec3) -> Colour {
    Colour(levels.round().to_array().map(|level| level as u8))
}
