//! How the impulse of each rod or string changes the rate at which the others stretch.
//!
//! Only links that share a ball act on each other, so most of the matrix is zero. It is solved directly, as L D Lᵀ.

use super::banded::Banded;
use super::linkage::{Node, Row};
use bevy::math::DVec2;
use std::ops::Range;

pub enum Matrix {
    /// Each link shares a ball with the one before it, and with no earlier one.
    Chain(Vec<ChainRow>),
    Banded(Banded),
}

pub struct ChainRow {
    /// With the link before.
    coupling: Coupling,
    /// Its entries in L, and in the inverse of D.
    factor: f64,
    inverse_pivot: f64,
}

/// The ball that two links share.
#[derive(Clone, Copy, Default)]
pub struct Coupling {
    node: u32,
    /// 1 if it is the same end of both, and otherwise −1.
    sign: f64,
}

impl Coupling {
    pub fn new(first: &Row, second: &Row, node: u32) -> Self {
        let is_same_end = (first.ends[0] == node) == (second.ends[0] == node);
        Self { node, sign: if is_same_end { 1.0 } else { -1.0 } }
    }

    /// The entry of the matrix for two links that point in some directions, 1/kg.
    #[inline(always)]
    pub fn entry(self, first: DVec2, second: DVec2, nodes: &[Node]) -> f64 {
        self.sign * first.dot(second) * nodes[self.node as usize].inverse_mass
    }
}

/// One over a row's pivot, or zero for a link that is held at a bound of its impulse.
#[inline(always)]
pub fn inverse_of(pivot: f64, row: &Row) -> f64 {
    if row.is_free && pivot > 0.0 { 1.0 / pivot } else { 0.0 }
}

impl Matrix {
    pub fn new(rows: &[Row], nodes: usize) -> Self {
        let banded = Banded::new(rows, nodes);
        let chain_row = |coupling| ChainRow { coupling, factor: 0.0, inverse_pivot: 0.0 };
        match banded.couplings_of_chain() {
            Some(couplings) => Self::Chain(couplings.into_iter().map(chain_row).collect()),
            None => Self::Banded(banded),
        }
    }

    /// The number of runs of links that are solved in turn.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        if let Self::Banded(banded) = self { banded.blocks.len() } else { 1 }
    }

    #[inline(always)]
    pub fn block(&self, number: usize) -> Range<usize> {
        match self {
            Self::Chain(chain) => 0..chain.len(),
            Self::Banded(banded) => banded.blocks[number].clone(),
        }
    }

    /// About the multiplications that it takes to factor it and to solve all its links once.
    pub fn work(&self) -> usize {
        const FOR_EACH_LINK: usize = 40;
        let links = self.block(self.blocks() - 1).end;
        FOR_EACH_LINK * links + if let Self::Banded(banded) = self { banded.work() } else { 0 }
    }

    /// Factors a block for the links as they now point.
    #[inline(always)]
    pub fn factor(&mut self, block: Range<usize>, rows: &[Row], nodes: &[Node]) {
        let chain = match self {
            Self::Chain(chain) => chain,
            Self::Banded(banded) => return banded.factor(block, rows, nodes),
        };
        let mut last_direction = DVec2::ZERO;
        let mut inverse_pivot = 0.0;
        for (own, row) in chain.iter_mut().zip(rows) {
            let entry = own.coupling.entry(last_direction, row.direction, nodes);
            own.factor = entry * inverse_pivot;
            inverse_pivot = inverse_of(row.diagonal() - entry * entry * inverse_pivot, row);
            own.inverse_pivot = inverse_pivot;
            last_direction = row.direction;
        }
    }

    /// Turns the errors in a block's rates into the impulses that would remove them.
    #[inline(always)]
    pub fn solve(&self, block: Range<usize>, values: &mut [f64]) {
        let chain = match self {
            Self::Chain(chain) => chain,
            Self::Banded(banded) => return banded.solve(block, values),
        };
        let mut last = 0.0;
        for (own, value) in chain.iter().zip(&mut *values) {
            last = *value - own.factor * last;
            *value = last * own.inverse_pivot;
        }
        let mut from_next = 0.0;
        for (own, value) in chain.iter().zip(values).rev() {
            *value -= from_next;
            from_next = own.factor * *value;
        }
    }
}
