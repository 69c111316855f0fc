//! A grid of things of any size, each listed in every cell that its box covers.

use crate::physics::body::NONE;
use bevy::math::{DVec2, IVec2};

/// An axis-aligned box, m.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

/// Square cells over the whole plane, folded onto a table of limited size. Cells that fold together
/// share an entry, so empty space costs nothing and nothing is ever outside the grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cells {
    pub corner: DVec2,
    per_metre: f64,
    /// Columns and rows of the table, less one. Both counts are powers of two.
    last: IVec2,
}

/// Holds surfaces, and the balls that are too large or too fast for the main grid.
#[derive(Clone, Default)]
pub struct BoxGrid {
    cells: Cells,
    first: Vec<u32>,
    /// An item, and the next entry of the same cell.
    entries: Vec<(u32, u32)>,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    /// The box of a disc that moves from `from` to `to`.
    #[inline]
    pub fn swept(from: DVec2, to: DVec2, radius: f64) -> Self {
        Self { min: from.min(to) - radius, max: from.max(to) + radius }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }
}

impl Cells {
    /// Cells of side `size`, at most `most` of them, that cover `area` unfolded if they can.
    pub fn new(area: Bounds, size: f64, most: usize) -> Self {
        let needed = ((area.max - area.min) / size + 2.0).clamp(DVec2::ONE, DVec2::splat(1e9));
        let mut counts = [needed.x, needed.y].map(|count| (count as u64).next_power_of_two());
        while counts[0] * counts[1] > most.max(1) as u64 {
            counts[usize::from(counts[1] > counts[0])] /= 2;
        }
        let counts = IVec2::new(counts[0] as i32, counts[1] as i32);
        let corner = (area.min + area.max - counts.as_dvec2() * size) / 2.0;
        Self { corner, per_metre: 1.0 / size, last: counts - 1 }
    }

    pub fn size(&self) -> f64 {
        1.0 / self.per_metre
    }

    pub fn count(&self) -> usize {
        (self.last.x as usize + 1) * self.rows()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.last.y as usize + 1
    }

    /// The unfolded column and row of a point. Both wrap around far from the corner.
    #[inline]
    fn of(&self, point: DVec2) -> IVec2 {
        // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits, with no branch or call.
        let rounded = (point - self.corner) * self.per_metre - 0.5 + 6_755_399_441_055_744.0;
        IVec2::new(rounded.x.to_bits() as i32, rounded.y.to_bits() as i32)
    }

    #[inline]
    pub fn index(&self, point: DVec2) -> usize {
        let cell = self.of(point) & self.last;
        cell.x as usize * self.rows() + cell.y as usize
    }

    /// Visits the table entries under `bounds`, each once, as runs of consecutive indices.
    #[inline(always)]
    pub fn for_each_run(&self, bounds: &Bounds, mut visit: impl FnMut(usize, usize)) {
        let low = self.of(bounds.min);
        let more = self.of(bounds.max).wrapping_sub(low).as_uvec2().min(self.last.as_uvec2());
        let bottom = (low.y & self.last.y) as usize;
        let top = bottom + more.y as usize + 1;
        let parts = [(bottom, top.min(self.rows())), (0, top.saturating_sub(self.rows()))];
        for &(from, to) in &parts[..1 + usize::from(top > self.rows())] {
            for step in 0..more.x as i32 + 1 {
                let column = (low.x.wrapping_add(step) & self.last.x) as usize * self.rows();
                visit(column + from, column + to);
            }
        }
    }
}

impl BoxGrid {
    /// Empties the grid and gives it new cells.
    pub fn reset(&mut self, cells: Cells) {
        self.cells = cells;
        self.first.clear();
        self.entries.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn insert(&mut self, item: u32, bounds: &Bounds) {
        self.first.resize(self.cells.count(), NONE);
        self.cells.for_each_run(bounds, |from, to| {
            for first in &mut self.first[from..to] {
                if self.entries.get(*first as usize).is_none_or(|entry| entry.0 != item) {
                    self.entries.push((item, *first));
                    *first = self.entries.len() as u32 - 1;
                }
            }
        });
    }

    /// Visits every item whose box may meet `bounds`, some of them more than once.
    #[inline(always)]
    pub fn for_each_near(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        if self.is_empty() {
            return;
        }
        self.cells.for_each_run(
            bounds,
            #[inline(always)]
            |from, to| {
                for &first in &self.first[from..to] {
                    let mut next = first;
                    while let Some(&(item, after)) = self.entries.get(next as usize) {
                        visit(item);
                        next = after;
                    }
                }
            },
        );
    }
}

/// Removes the repeats from what was pushed onto `found` from index `from` on.
#[inline]
pub fn drop_repeats(found: &mut Vec<u32>, from: usize) {
    if found.len() > from + 1 {
        found[from..].sort_unstable();
        let mut kept = from + 1;
        for index in from + 1..found.len() {
            found[kept] = found[index];
            kept += usize::from(found[kept] != found[kept - 1]);
        }
        found.truncate(kept);
    }
}
