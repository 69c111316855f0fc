//! A run of the grid's cells as a grid of its own, for a thread to work on alone.

use super::grid::Grid;
use crate::physics::lanes::LANES;
use std::ops::Range;

impl Grid {
    /// The cell that holds a slot, or the end of the table for the slot past the last.
    pub fn cell_at(&self, slot: usize) -> usize {
        if slot == 0 { 0 } else { self.cell_of.get(slot).map_or(self.cells.count(), |cell| *cell as usize) }
    }

    pub fn columns_in_use(&self) -> usize {
        let span = self.cell_of.last().zip(self.cell_of.first()).map_or(0, |(last, first)| last - first);
        span as usize / self.cells.rows()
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
        let around_the_end = self
            .cell_of
            .last()
            .zip(self.cell_of.first())
            .map(|(last, first)| self.cells.count() - (last - first) as usize);
        self.is_near_home() && around_the_end.is_some_and(|cells| cells > columns * (self.cells.rows() + 1))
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
        for (column, source) in self.paths.iter_mut().zip(&whole.paths) {
            source[first..end + LANES].clone_into(column);
        }
        whole.listed[first..end].clone_into(&mut self.listed);
        self.second.reset(whole.second.cells.part(&(0..slots.len() / 2)), whole.second.margin);
        for &slot in whole.first_outliers.iter().filter(|slot| slots.contains(slot)) {
            if whole.is_in_second_grid(slot) {
                self.list_in_second_grid(slot - slots.start);
            }
        }
    }
}
