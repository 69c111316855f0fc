//! A grid of surfaces, built when they change.

use super::{SURFACE, Surface};
use crate::physics::broad_phase::{Bounds, BoxGrid, Cells};
use bevy::prelude::default;

/// About the most entries in the grid, however long or large the surfaces are.
const MOST_ENTRIES: f64 = 2e6;

#[derive(Default)]
pub struct Index {
    pub grid: BoxGrid,
    /// The box around all of them.
    pub bounds: Bounds,
}

impl Index {
    /// An index of the surfaces from `first` on.
    pub fn new(all: &[Surface], first: usize) -> Self {
        let surfaces = &all[first..];
        let stretch = |s: &Surface, from, to| Bounds::swept(s.point(from), s.point(to), s.radius);
        let Some(bounds) = surfaces.iter().map(|s| stretch(s, 0.0, s.span[1])).reduce(Bounds::union) else {
            return default();
        };
        let (extent, cells) = (bounds.half * 2.0, (4 * surfaces.len()).max(1024));
        let length: f64 = surfaces.iter().map(|s| s.span[1]).sum();
        let area: f64 = surfaces.iter().map(|s| 4.0 * s.radius * s.radius).sum();
        let fitting = (extent.element_product() / cells as f64).sqrt().max(extent.max_element() / cells as f64);
        let size = fitting.max(4.0 * length / MOST_ENTRIES).max((area / MOST_ENTRIES).sqrt()).max(1e-4);
        let mut grid = BoxGrid::default();
        grid.reset(Cells::new(bounds, size, 4 * cells));
        for (index, surface) in all.iter().enumerate().skip(first) {
            // A slanted line is listed piece by piece, since its box is mostly empty.
            let pieces = (surface.span[1] / size).ceil().max(1.0);
            let at = |piece: u32| surface.span[1] * f64::from(piece) / pieces;
            for piece in 0..pieces as u32 {
                grid.insert(index as u32 | SURFACE, &stretch(surface, at(piece), at(piece + 1)));
            }
        }
        Self { grid, bounds }
    }
}
