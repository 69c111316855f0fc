//! How the impulse of each rod or string changes the rate at which the others stretch.
//!
//! Only links that share a ball act on each other, so the matrix is a narrow band, and is solved
//! directly as L D Lᵀ. A net or a hub would need a wide one. It is cut into blocks instead, which are
//! solved in turn.

use super::linkage::{Node, Row};
use crate::physics::tolerances::{RIGID_SOFTNESS, WIDEST_BAND};
use std::ops::Range;

#[derive(Default)]
pub struct Matrix {
    pub blocks: Vec<Range<usize>>,
    bands: Vec<Band>,
    couplings: Vec<Coupling>,
    /// The rows of L left of the diagonal, one after the other.
    lower: Vec<f64>,
    /// Where a solve keeps its partial results.
    impulses: Vec<f64>,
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

/// An earlier link of the same block that shares a ball.
#[derive(Clone, Copy)]
struct Coupling {
    column: u32,
    node: u32,
    /// 1 if the ball is the same end of both, and otherwise −1.
    sign: f64,
}

impl Matrix {
    pub fn new(rows: &[Row], nodes: usize) -> Self {
        let mut matrix = Self { impulses: vec![0.0; rows.len()], ..Self::default() };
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
                let is_same_end = (rows[column].ends[0] == node) == (row.ends[0] == node);
                matrix.couplings.push(Coupling {
                    column: column as u32,
                    node,
                    sign: if is_same_end { 1.0 } else { -1.0 },
                });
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

    /// About the multiplications that it takes to factor it and to solve all its links once.
    pub fn work(&self) -> usize {
        const FOR_EACH_LINK: usize = 40;
        self.bands.iter().map(|band| FOR_EACH_LINK + band.width * band.width / 2).sum()
    }

    /// Factors a block for the links as they now point. Each gives way at `softness` m/s for each N s.
    #[inline(always)]
    pub fn factor(&mut self, block: Range<usize>, rows: &[Row], nodes: &[Node], softness: impl Fn(&Row) -> f64) {
        let mut inverse_pivot = 0.0;
        for index in block {
            let row = &rows[index];
            let Band { width, start, couplings: [from, to], .. } = self.bands[index];
            let first = index - width;
            let (above, own) = self.lower.split_at_mut(start);
            let own = &mut own[..width];
            let entry = |coupling: &Coupling| {
                let alignment = row.direction.dot(rows[coupling.column as usize].direction);
                coupling.sign * alignment * nodes[coupling.node as usize].inverse_mass
            };
            let couplings = &self.couplings[from as usize..to as usize];
            let mut pivot = row.inverse_mass * (1.0 + RIGID_SOFTNESS) + softness(row);
            if let ([coupling], [factor]) = (couplings, &mut *own) {
                // This is all that a chain needs.
                let entry = entry(coupling);
                *factor = entry * inverse_pivot;
                pivot -= entry * entry * inverse_pivot;
            } else {
                own.fill(0.0);
                couplings.iter().for_each(|coupling| own[coupling.column as usize - first] += entry(coupling));
                for place in 1..width {
                    let band = &self.bands[first + place];
                    let factors = above[band.start..][..band.width].iter().rev();
                    own[place] -= own[..place].iter().rev().zip(factors).map(|(a, b)| a * b).sum::<f64>();
                }
                for (entry, band) in own.iter_mut().zip(&self.bands[first..]) {
                    pivot -= *entry * *entry * band.inverse_pivot;
                    *entry *= band.inverse_pivot;
                }
            }
            inverse_pivot = if row.is_free && pivot > 0.0 { 1.0 / pivot } else { 0.0 };
            self.bands[index].inverse_pivot = inverse_pivot;
        }
    }

    /// Turns the errors in a block's rates into the impulses that would remove them.
    #[inline(always)]
    pub fn solve(&mut self, block: Range<usize>, values: &mut [f64]) {
        // The neighbour's value stays in a register, since in a chain each row waits for nothing else.
        let mut last = 0.0;
        for (index, &Band { width, start, inverse_pivot, .. }) in block.clone().zip(&self.bands[block.clone()]) {
            last = match width {
                1 => values[index] - self.lower[start] * last,
                _ => {
                    let terms = self.lower[start..][..width].iter().zip(&values[index - width..index]);
                    values[index] - terms.map(|(factor, value)| factor * value).sum::<f64>()
                }
            };
            values[index] = last;
            self.impulses[index] = last * inverse_pivot;
        }
        let mut from_next = 0.0;
        for (index, &Band { width, start, .. }) in block.clone().zip(&self.bands[block]).rev() {
            let impulse = self.impulses[index] - std::mem::take(&mut from_next);
            values[index] = impulse;
            match width {
                1 => from_next = self.lower[start] * impulse,
                _ => {
                    for (value, factor) in self.impulses[index - width..index].iter_mut().zip(&self.lower[start..]) {
                        *value -= factor * impulse;
                    }
                }
            }
        }
    }
}
