//! The paths of all balls, as columns from which a vector takes eight at once.

use super::path::Path;
use crate::physics::lanes::LANES;
use bevy::math::Vec2;
use std::ops::Range;

/// How many [columns](Path::columns) a path has.
const COLUMNS: usize = 5;

/// The columns share one allocation and one length, so one bounds check serves them all. Each is padded, so that
/// any slot can start a full vector.
#[derive(Default)]
pub struct Paths {
    numbers: Vec<f32>,
    length: u32,
}

impl Paths {
    /// Makes room for `count` paths, of which the first `kept` stay as they are. The padding meets nothing.
    pub fn resize(&mut self, count: usize, kept: usize) {
        if count + LANES > self.length as usize {
            // With some to spare, a scene that pours balls seldom comes here.
            let length = count + count / 16 + LANES;
            let old = std::mem::replace(self, Self { numbers: vec![0.0; COLUMNS * length], length: length as u32 });
            self.copy_from(&old, 0..kept);
        }
        for column in self.columns_mut() {
            column[count..][..LANES].fill(f32::NAN);
        }
    }

    /// Overwrites its first paths with some of another's.
    pub fn copy_from(&mut self, other: &Self, slots: Range<usize>) {
        for (column, source) in self.columns_mut().into_iter().zip(other.columns()) {
            column[..slots.len()].copy_from_slice(&source[slots.clone()]);
        }
    }

    #[inline(always)]
    pub fn columns(&self) -> [&[f32]; COLUMNS] {
        let length = self.length as usize;
        let numbers = &self.numbers[..COLUMNS * length];
        let column = |number: usize| &numbers[number * length..number * length + length];
        [column(0), column(1), column(2), column(3), column(4)]
    }

    #[inline(always)]
    pub fn columns_mut(&mut self) -> [&mut [f32]; COLUMNS] {
        let length = self.length as usize;
        let (x, rest) = self.numbers[..COLUMNS * length].split_at_mut(length);
        let (y, rest) = rest.split_at_mut(length);
        let (vx, rest) = rest.split_at_mut(length);
        let (vy, radius) = rest.split_at_mut(length);
        [x, y, vx, vy, &mut radius[..length]]
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> Path {
        let ([x, y, vx, vy, radius], i) = (self.columns(), slot as usize);
        let (start, velocity) = (Vec2::new(x[i], y[i]), Vec2::new(vx[i], vy[i]));
        Path { start: start.as_dvec2(), velocity: velocity.as_dvec2(), radius: radius[i].into() }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, path: &Path) {
        for (column, number) in self.columns_mut().into_iter().zip(path.columns()) {
            column[slot as usize] = number;
        }
    }
}
