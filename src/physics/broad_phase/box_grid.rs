//! A grid of things of any size, each listed in every cell that its box covers.

use crate::physics::buckets::Buckets;
use crate::physics::limits::RADIUS;
use crate::physics::tolerances::{CELLS_PER_BOX, WIDE_ITEM};
use bevy::math::{DVec2, UVec2};
use std::ops::Range;

/// Adding 1.5 × 2^52 leaves the nearest whole number in the low bits, with no branch or call.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// An axis-aligned box, m.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub centre: DVec2,
    /// Half the width and half the height.
    pub half: DVec2,
}

/// Square cells over the whole plane, numbered up each column and folded onto a table of limited
/// size. Cells that fold together share an entry, so empty space costs nothing and nothing is ever
/// outside the grid.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cells {
    /// The middle of the first cell.
    pub corner: DVec2,
    size: f64,
    per_metre: f64,
    /// The step in number from one column to the next.
    rows: u32,
    /// The number of entries, a power of two, less one.
    last: u32,
    /// The number of the cell that has the first entry.
    first: u32,
}

/// Holds surfaces, and the balls that are too large or too fast for the main grid.
#[derive(Clone, Default)]
pub struct BoxGrid {
    pub(super) cells: Cells,
    /// The items of each cell, once there is any item.
    in_cells: Buckets<u32>,
    /// Every item, some more than once.
    items: Vec<u32>,
    /// Those that cover too much of the table to be worth listing in its cells.
    wide: Vec<u32>,
    /// How far beyond its box an item is listed, m. A search that is no wider then looks in one cell.
    pub(super) margin: f64,
}

impl Bounds {
    /// The box of a disc that moves from `from` to `to`.
    #[inline]
    pub fn swept(from: DVec2, to: DVec2, radius: f64) -> Self {
        Self { centre: (from + to) * 0.5, half: (to - from).abs() * 0.5 + radius }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + by, ..self }
    }

    #[inline]
    pub fn min(&self) -> DVec2 {
        self.centre - self.half
    }

    #[inline]
    pub fn max(&self) -> DVec2 {
        self.centre + self.half
    }

    pub fn union(self, other: Self) -> Self {
        Self::swept(self.min().min(other.min()), self.max().max(other.max()), 0.0)
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let apart = (self.centre - other.centre).abs() - other.half;
        (apart.x <= self.half.x) & (apart.y <= self.half.y)
    }

    /// Half the side of the least square about `centre` that holds it.
    #[inline]
    pub fn extent_from(&self, centre: DVec2) -> f64 {
        ((self.centre - centre).abs() + self.half).max_element()
    }
}

impl Cells {
    /// Cells of side `size`, about `most` of them at most, that cover `area` unfolded if they can.
    pub fn new(area: Bounds, size: f64, most: usize) -> Self {
        // Two spare cells on each side also keep any three by three cells from folding together.
        let needed = (area.half * 2.0 / size + 4.0).min(DVec2::splat(1e9)).ceil();
        let most = most.max(16) as f64;
        let rows = needed.y.min((most / needed.x).max(most.sqrt()));
        let count = ((rows * needed.x).min(most) as u32).next_power_of_two();
        Self {
            corner: area.min() - 2.0 * size,
            size,
            per_metre: 1.0 / size,
            rows: rows as u32,
            last: count - 1,
            first: 0,
        }
    }

    /// The same cells, with a table just large enough for a run of these entries.
    pub fn part(&self, entries: &Range<usize>) -> Self {
        Self { first: entries.start as u32, last: entries.len().next_power_of_two() as u32 - 1, ..*self }
    }

    #[inline]
    pub fn size(&self) -> f64 {
        self.size
    }

    /// The middle of the cell that a point is in.
    #[inline]
    pub fn middle(&self, point: DVec2) -> DVec2 {
        self.corner + ((point - self.corner) * self.per_metre + ROUNDER - ROUNDER) * self.size
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.last as usize + 1
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The number, in the whole table, of the first entry of a [part](Self::part) of it.
    #[inline]
    pub fn first(&self) -> usize {
        self.first as usize
    }

    /// The column and row of a point. Both wrap around far from the corner.
    #[inline]
    fn of(&self, point: DVec2) -> UVec2 {
        let rounded = (point - self.corner) * self.per_metre + ROUNDER;
        UVec2::new(rounded.x.to_bits() as u32, rounded.y.to_bits() as u32)
    }

    #[inline]
    fn fold(&self, cell: UVec2) -> usize {
        (cell.x.wrapping_mul(self.rows).wrapping_add(cell.y).wrapping_sub(self.first) & self.last) as usize
    }

    #[inline]
    pub fn index(&self, point: DVec2) -> usize {
        self.fold(self.of(point))
    }

    /// About the share of the table that lies under `bounds`. It may be over 1.
    #[inline(always)]
    fn share_under(&self, bounds: &Bounds) -> f64 {
        (bounds.half * (2.0 * self.per_metre) + 1.0).element_product() / f64::from(self.last + 1)
    }

    /// Visits the table entries under `bounds`, each once, as runs of consecutive indices.
    #[inline(always)]
    pub fn for_each_run(&self, bounds: &Bounds, mut visit: impl FnMut(usize, usize)) {
        let low = self.of(bounds.min());
        let count = self.count();
        let rows = self.rows();
        let more = self.of(bounds.max()).wrapping_sub(low);
        let (mut runs, mut length) = ((more.x as usize).saturating_add(1), (more.y as usize).saturating_add(1));
        let whole = (more.x as usize).saturating_mul(rows).saturating_add(length);
        if length > rows || whole > count {
            // The columns run into each other.
            runs = 1;
            length = whole.min(count);
        }
        let mut from = self.fold(low);
        for _ in 0..runs {
            let mut run = (from, (from + length).min(count));
            loop {
                visit(run.0, run.1);
                if from + length <= count || run.0 == 0 {
                    break;
                }
                run = (0, from + length - count);
            }
            from = (from + rows) & self.last as usize;
        }
    }
}

impl BoxGrid {
    /// An empty grid whose cells suit some boxes.
    pub fn for_boxes(boxes: impl Iterator<Item = Bounds> + Clone) -> Self {
        let area = boxes.clone().reduce(Bounds::union).unwrap_or_default();
        let mut sides: Vec<_> = boxes.map(|bounds| 2.0 * bounds.half.max_element()).collect();
        let count = sides.len();
        sides.push(RADIUS.min);
        let median = *sides.select_nth_unstable_by(count.div_ceil(2), f64::total_cmp).1;
        Self { cells: Cells::new(area, median.max(RADIUS.min), CELLS_PER_BOX * count), ..Self::default() }
    }

    /// A grid of boxes, numbered from 0.
    pub fn of(boxes: impl Iterator<Item = Bounds> + Clone) -> Self {
        let mut grid = Self::for_boxes(boxes.clone());
        (0..).zip(boxes).for_each(|(number, bounds)| grid.insert(number, &bounds));
        grid
    }

    /// Empties the grid, and gives it new cells and a new margin.
    pub fn reset(&mut self, cells: Cells, margin: f64) {
        self.cells = cells;
        self.margin = margin;
        self.clear();
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.wide.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn insert(&mut self, item: u32, bounds: &Bounds) {
        if self.is_empty() {
            self.in_cells.reset(self.cells.count());
        }
        if self.items.last() != Some(&item) {
            self.items.push(item);
        }
        let bounds = &bounds.grown(self.margin);
        if self.cells.share_under(bounds) > WIDE_ITEM {
            if self.wide.last() != Some(&item) {
                self.wide.push(item);
            }
            return;
        }
        self.cells.for_each_run(bounds, |from, to| {
            for cell in from..to {
                if self.in_cells.of(cell).next() != Some(item) {
                    self.in_cells.push(cell, item);
                }
            }
        });
    }

    /// The one cell that lists all that may meet `bounds`, if one does.
    #[inline(always)]
    fn only_cell_under(&self, bounds: &Bounds) -> Option<usize> {
        let is_small = (bounds.half.x <= self.margin) & (bounds.half.y <= self.margin);
        (is_small && self.wide.is_empty()).then(|| self.cells.index(bounds.centre))
    }

    /// Whether [`Self::for_each_near`] might visit anything. It costs less.
    #[inline(always)]
    pub fn may_have_near(&self, bounds: &Bounds) -> bool {
        !self.is_empty() && self.only_cell_under(bounds).is_none_or(|cell| self.in_cells.has_any_in(cell))
    }

    /// Visits every item whose box may meet `bounds`, some of them more than once.
    #[inline(always)]
    pub fn for_each_near(&self, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        if self.is_empty() {
            return;
        }
        if let Some(cell) = self.only_cell_under(bounds) {
            return self.for_each_in(cell, &mut visit);
        }
        let bounds = &Bounds { half: (bounds.half - self.margin).max(DVec2::ZERO), ..*bounds };
        let cost = self.cells.share_under(bounds) * (self.cells.count() + self.in_cells.items()) as f64;
        let takes_all = cost >= self.items.len() as f64;
        for &item in if takes_all { &self.items } else { &self.wide } {
            visit(item);
        }
        if takes_all {
            return;
        }
        self.cells.for_each_run(
            bounds,
            #[inline(always)]
            |from, to| (from..to).for_each(|cell| self.for_each_in(cell, &mut visit)),
        );
    }

    #[inline(always)]
    fn for_each_in(&self, cell: usize, visit: &mut impl FnMut(u32)) {
        for item in self.in_cells.of(cell) {
            visit(item);
        }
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
