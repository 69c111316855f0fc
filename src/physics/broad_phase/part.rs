//! A run of the grid's cells as a grid of its own, for a thread to work on alone.

use super::grid::Grid;
use std::ops::Range;

impl Grid {
    /// The cell that holds a slot, or the end of the table for the slot past the last.
    pub fn cell_at(&self, slot: usize) -> usize {
        match slot {
            0 => 0,
            _ if slot < self.balls_in_cells() => self.cell_of(slot as u32),
            _ => self.cells.count(),
        }
    }

    /// How many cells the last ball's is after the first's.
    fn span(&self) -> usize {
        self.balls_in_cells().checked_sub(1).map_or(0, |last| self.cell_of(last as u32) - self.cell_of(0))
    }

    pub fn columns_in_use(&self) -> usize {
        self.span() / self.cells.rows()
    }

    /// `cells`, and every cell within `columns` columns and rows of one of them.
    pub fn widened(&self, cells: Range<usize>, columns: usize) -> Range<usize> {
        let by = columns * (self.cells.rows() + 1);
        cells.start.saturating_sub(by)..(cells.end + by).min(self.cells.count())
    }

    pub fn slots_in(&self, cells: &Range<usize>) -> Range<u32> {
        self.starts[cells.start]..self.starts[cells.end]
    }

    /// Whether every path so far has kept within its own cell and those around it.
    pub fn is_near_home(&self) -> bool {
        self.farthest < 1.5 * self.cells.size()
    }

    /// Whether all balls that can meet are within `columns` of each other in the table, without
    /// going round its end.
    pub fn is_local(&self, columns: usize) -> bool {
        let around_the_end = self.cells.count() - self.span();
        self.is_near_home() && around_the_end > columns * (self.cells.rows() + 1)
    }

    /// Becomes a copy of some of the cells of `whole`, with their slots numbered from 0.
    pub fn copy_part_of(&mut self, whole: &Self, cells: Range<usize>) {
        let slots = whole.slots_in(&cells);
        let (first, end) = (slots.start as usize, slots.end as usize);
        self.frame = whole.frame;
        self.reach = whole.reach;
        self.farthest = whole.farthest;
        self.cells = whole.cells.part(&cells);
        self.starts.clear();
        self.starts.extend(whole.starts[cells].iter().map(|start| start - slots.start));
        self.starts.resize(self.cells.count() + 1, slots.len() as u32);
        self.paths.resize(slots.len(), 0);
        self.paths.copy_from(&whole.paths, first..end);
        whole.listed[first..end].clone_into(&mut self.listed);
        self.second.reset(whole.second.cells.part(&(0..slots.len() / 2)), whole.second.margin);
        for &slot in whole.outliers_among(slots.clone()) {
            self.list_in_second_grid(slot - slots.start);
        }
    }
}
