//! A grid of surfaces, built when they change.

use super::{SURFACE, Surface};
use crate::physics::broad_phase::{Bounds, BoxGrid, Cells, Tube, drop_repeats};
use crate::physics::limits;
use crate::physics::tolerances::{BALLS_PER_JOB, MOST_SURFACE_ENTRIES};
use std::ops::Range;

#[derive(Default)]
pub struct Index {
    grid: BoxGrid,
    /// The index of its first surface.
    first: usize,
    /// The box around each. Testing that first saves fetching most of the surfaces from memory.
    boxes: Vec<Bounds>,
    /// The box around all of them.
    pub bounds: Bounds,
}

/// How far from its line at the start of the step a surface may be met, m.
#[inline]
fn margin(surface: &Surface) -> f64 {
    surface.shape.thickness() + surface.travel()
}

/// The box around all that a stretch of a surface sweeps through.
fn stretch(surface: &Surface, distances: [f64; 2]) -> Bounds {
    let ([from, to], bulge) = surface.shape.chord(distances);
    Bounds::swept(from, to, bulge + margin(surface))
}

impl Index {
    /// Becomes an index of a run of `all`.
    pub fn rebuild(&mut self, all: &[Surface], run: Range<usize>) {
        let surfaces = &all[run.clone()];
        self.first = run.start;
        self.boxes.clear();
        self.boxes.extend(surfaces.iter().map(|surface| stretch(surface, [0.0, surface.shape.length()])));
        let Some(bounds) = self.boxes.iter().copied().reduce(Bounds::union) else {
            return self.grid.clear();
        };
        let extent = bounds.half * 2.0;
        let cells = (4 * surfaces.len()).max(BALLS_PER_JOB);
        let length: f64 = surfaces.iter().map(|s| s.shape.length()).sum();
        let area: f64 = surfaces.iter().map(|s| 4.0 * margin(s) * (margin(s) + s.shape.length())).sum();
        let fitting = (extent.element_product() / cells as f64).sqrt().max(extent.max_element() / cells as f64);
        let affordable = (4.0 * length / MOST_SURFACE_ENTRIES).max((area / MOST_SURFACE_ENTRIES).sqrt());
        let size = fitting.max(affordable).max(limits::RADIUS.min);
        self.bounds = bounds;
        self.grid.reset(Cells::new(bounds, size, 4 * cells), size / 2.0);
        for (index, surface) in run.zip(surfaces) {
            // A slanted or curved line is listed piece by piece, since its box is mostly empty.
            let pieces = (surface.shape.length() / size.max(margin(surface))).ceil().max(1.0);
            let at = |piece: u32| surface.shape.length() * f64::from(piece) / pieces;
            for piece in 0..pieces as u32 {
                self.grid.insert(index as u32 | SURFACE, &stretch(surface, [at(piece), at(piece + 1)]));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.grid.is_empty()
    }

    /// Appends the keys of those of its surfaces that a ball in `tube` can touch during the step.
    #[inline]
    pub fn near(&self, all: &[Surface], tube: Tube, found: &mut Vec<u32>) {
        let bounds = tube.bounds();
        if self.is_empty() || !self.bounds.meets(&bounds) {
            return;
        }
        let before = found.len();
        let reach = tube.radius + (tube.to - tube.from).abs().element_sum() / 2.0;
        self.grid.for_each_near(
            &bounds,
            #[inline(always)]
            |key| {
                let index = (key & !SURFACE) as usize;
                if !self.boxes[index - self.first].meets(&bounds) {
                    return;
                }
                let surface = &all[index];
                let farthest = reach + margin(surface);
                if surface.shape.nearest(bounds.centre).distance_squared(bounds.centre) <= farthest * farthest {
                    found.push(key);
                }
            },
        );
        drop_repeats(found, before);
    }
}
