//! Sorts the balls by the cell of their homes.

use super::box_grid::Cells;
use super::grid::Grid;
use super::layout::sample;
use super::path::Frame;
use crate::physics::Workers;
use crate::physics::gravity::FreeFall;
use crate::physics::lanes::LANES;
use crate::physics::packing::{NONE, Table};
use crate::physics::tolerances::BALLS_PER_JOB;
use fearless_simd::dispatch;

impl Grid {
    /// Lays the grid out for the balls that are `wanted`, and gives them the first slots in the order
    /// of their cells. `slots` has an entry for each row of the tables; the others get [`NONE`].
    pub fn sort_by_cell(
        &mut self,
        slots: &mut [u32],
        tables: &[Table],
        fall: FreeFall,
        workers: &Workers,
        wanted: impl Fn(&Table, usize) -> bool + Sync + Copy,
    ) {
        self.lay_out(&sample(tables, slots.len(), wanted), slots.len(), fall);

        // Each ball's entry holds its cell until the cells are counted.
        let (frame, cells) = (self.frame, self.cells);
        let mut rest = &mut slots[..];
        for table in tables {
            let own = rest.split_off_mut(..table.len()).expect("the tables were counted");
            workers.for_each(own.chunks_mut(BALLS_PER_JOB).enumerate(), |(job, entries)| {
                let rows = table.part(job * BALLS_PER_JOB, entries.len());
                dispatch!(workers.simd, _simd => find_cells(entries, rows, frame, cells, wanted));
            });
        }

        // A counting sort, on one thread. The entry after a cell's first holds its next free slot, and so ends
        // as the start of the following cell.
        let starts = &mut self.starts;
        starts.clear();
        starts.resize(cells.count() + 1 + LANES, 0);
        let counts = &mut starts[1..];
        for &cell in &*slots {
            if let Some(count) = counts.get_mut(cell as usize) {
                *count += 1;
            }
        }
        let mut total = 0;
        for count in &mut *counts {
            total += std::mem::replace(count, total);
        }
        for entry in slots {
            if let Some(next_slot) = counts.get_mut(*entry as usize) {
                *entry = std::mem::replace(next_slot, *next_slot + 1);
            }
        }
    }
}

/// It has no branch, so that the compiler can take several rows at once.
#[inline(always)]
fn find_cells(entries: &mut [u32], rows: Table, frame: Frame, cells: Cells, wanted: impl Fn(&Table, usize) -> bool) {
    let rows = rows.part(0, entries.len());
    for (row, entry) in entries.iter_mut().enumerate() {
        let cell = cells.index(frame.home(rows.position[row].0, rows.velocity[row].0)) as u32;
        *entry = if wanted(&rows, row) { cell } else { NONE };
    }
}
