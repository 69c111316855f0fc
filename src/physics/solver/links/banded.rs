//! A [matrix](super::matrix) that is a narrow band. A net or a hub would need a wide one. It is cut into blocks
//! instead, which are solved in turn.

use super::linkage::{Node, Row};
use super::matrix::{Coupling, inverse_of};
use crate::physics::tolerances::WIDEST_BAND;
use std::ops::Range;

#[derive(Default)]
pub struct Banded {
    pub blocks: Vec<Range<usize>>,
    bands: Vec<Band>,
    /// For each row, the earlier links of its block that share a ball with it.
    couplings: Vec<(usize, Coupling)>,
    /// The rows of L left of the diagonal, one after the other.
    lower: Vec<f64>,
}

/// One row of L.
#[derive(Clone, Copy)]
struct Band {
    /// Its entries are in the columns just before its own, and start at this place in the list.
    width: usize,
    start: usize,
    couplings: [u32; 2],
    /// Zero for a link that is held at a bound of its impulse.
    inverse_pivot: f64,
}

impl Banded {
    pub fn new(rows: &[Row], nodes: usize) -> Self {
        let mut matrix = Self::default();
        let mut rows_at = vec![Vec::<usize>::new(); nodes];
        let mut block_start = 0;
        for (index, row) in rows.iter().enumerate() {
            let earlier = |start: usize| {
                let of_node = move |node: u32, rows: &Vec<usize>| {
                    let recent = rows[rows.partition_point(|&column| column < start)..].to_vec();
                    recent.into_iter().map(move |column| (column, node))
                };
                row.ends.into_iter().flat_map(|node| of_node(node, &rows_at[node as usize])).collect::<Vec<_>>()
            };
            if earlier(block_start).iter().any(|(column, _)| index - column > WIDEST_BAND) {
                matrix.blocks.push(block_start..index);
                block_start = index;
            }
            let first_coupling = matrix.couplings.len() as u32;
            let mut width = 0;
            for (column, node) in earlier(block_start) {
                matrix.couplings.push((column, Coupling::new(&rows[column], row, node)));
                width = width.max(index - column);
            }
            let couplings = [first_coupling, matrix.couplings.len() as u32];
            matrix.bands.push(Band { width, start: matrix.lower.len(), couplings, inverse_pivot: 0.0 });
            matrix.lower.resize(matrix.lower.len() + width, 0.0);
            row.ends.into_iter().for_each(|node| rows_at[node as usize].push(index));
        }
        matrix.blocks.push(block_start..rows.len());
        matrix
    }

    /// Each link's coupling with the one before, if it has no other.
    pub fn couplings_of_chain(&self) -> Option<Vec<Coupling>> {
        let of_band = |band: &Band| match self.couplings[band.couplings[0] as usize..band.couplings[1] as usize] {
            [] => Some(Coupling::default()),
            [(_, coupling)] if band.width == 1 => Some(coupling),
            _ => None,
        };
        if self.blocks.len() == 1 { self.bands.iter().map(of_band).collect() } else { None }
    }

    /// About the multiplications that its width adds to factoring it.
    pub fn work(&self) -> usize {
        self.bands.iter().map(|band| band.width * band.width / 2).sum()
    }

    pub fn factor(&mut self, block: Range<usize>, rows: &[Row], nodes: &[Node]) {
        for index in block {
            let row = &rows[index];
            let Band { width, start, couplings: [from, to], .. } = self.bands[index];
            let first = index - width;
            let (above, own) = self.lower.split_at_mut(start);
            let own = &mut own[..width];
            own.fill(0.0);
            for &(column, coupling) in &self.couplings[from as usize..to as usize] {
                own[column - first] += coupling.entry(rows[column].direction, row.direction, nodes);
            }
            for place in 1..width {
                let band = &self.bands[first + place];
                let factors = above[band.start..][..band.width].iter().rev();
                own[place] -= own[..place].iter().rev().zip(factors).map(|(a, b)| a * b).sum::<f64>();
            }
            let mut pivot = row.diagonal();
            for (entry, band) in own.iter_mut().zip(&self.bands[first..]) {
                pivot -= *entry * *entry * band.inverse_pivot;
                *entry *= band.inverse_pivot;
            }
            self.bands[index].inverse_pivot = inverse_of(pivot, row);
        }
    }

    pub fn solve(&self, block: Range<usize>, values: &mut [f64]) {
        let bands = block.clone().zip(&self.bands[block]);
        for (index, &Band { width, start, .. }) in bands.clone() {
            let terms = self.lower[start..][..width].iter().zip(&values[index - width..index]);
            values[index] -= terms.map(|(factor, value)| factor * value).sum::<f64>();
        }
        bands.clone().for_each(|(index, band)| values[index] *= band.inverse_pivot);
        for (index, &Band { width, start, .. }) in bands.rev() {
            let impulse = values[index];
            for (value, factor) in values[index - width..index].iter_mut().zip(&self.lower[start..]) {
                *value -= factor * impulse;
            }
        }
    }
}
