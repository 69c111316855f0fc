//! Vectors of eight lanes, and how rows of four numbers get into them and out again.

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*, u32x8};

pub const LANES: usize = 8;

/// Unlike `max`, this takes no care over NaN, and is one instruction.
#[inline(always)]
pub fn greater<T: PartialOrd>(value: T, other: T) -> T {
    if value > other { value } else { other }
}

/// The same for `min`.
#[inline(always)]
pub fn lesser<T: PartialOrd>(value: T, other: T) -> T {
    if value < other { value } else { other }
}

/// `max` and `min` with one meaning on every platform, for zeros and NaN too. It is that of x86's own.
pub trait Bounded<S: Simd> {
    fn at_least(self, least: impl SimdInto<f32x8<S>, S>) -> Self;
    fn at_most(self, most: impl SimdInto<f32x8<S>, S>) -> Self;
}

impl<S: Simd> Bounded<S> for f32x8<S> {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        let least = least.simd_into(self.simd);
        if is_x86(self.simd) { self.max(least) } else { least.simd_lt(self).select(self, least) }
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        let most = most.simd_into(self.simd);
        if is_x86(self.simd) { self.min(most) } else { self.simd_lt(most).select(self, most) }
    }
}

#[inline(always)]
fn is_x86<S: Simd>(simd: S) -> bool {
    cfg!(target_arch = "x86_64") && !simd.level().is_fallback()
}

/// Whether one instruction takes all eight lanes. Otherwise each half is a vector of its own.
#[inline(always)]
fn is_wide<S: Simd>() -> bool {
    S::f32s::LEN >= LANES
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The eight numbers from `first` on.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: u32) -> u32x8<S> {
    u32x8::from_fn(simd, |lane| lane as u32) + first
}

/// Writes those of some numbers that are `chosen` to the start of `list`, and returns their count. Up to eight
/// entries are overwritten. It has no branch on the choice, which could not be predicted.
#[inline(always)]
pub fn write_chosen<S: Simd>(list: &mut [u32], numbers: u32x8<S>, chosen: mask32x8<S>) -> usize {
    let bits = chosen.to_bitmask() as u8;
    if is_wide::<S>() {
        numbers.compress(chosen).store_slice(&mut list[..LANES]);
    } else {
        let ((low, high), (in_low, in_high)) = (numbers.split(), numbers.simd.split_mask32x8(chosen));
        low.compress(in_low).store_slice(&mut list[..4]);
        high.compress(in_high).store_slice(&mut list[(bits & 0xf).count_ones() as usize..][..4]);
    }
    bits.count_ones() as usize
}

/// Eight rows of four numbers. Each vector holds two: those of a lane, and of the lane four on.
pub type RowPairs<S> = [f32x8<S>; 4];

/// A row of a table, held as the count of numbers before it. A processor finds that in one instruction.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TableRow(u32);

impl TableRow {
    #[inline(always)]
    pub fn new(index: u32) -> Self {
        Self(4 * index)
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 / 4
    }
}

/// Turns rows into their four columns, or columns into rows.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, [r0, r1, r2, r3]: RowPairs<S>) -> [f32x8<S>; 4] {
    if !is_wide::<S>() {
        let [r0, r1, r2, r3] = [r0.split(), r1.split(), r2.split(), r3.split()];
        let [a, b, c, d] = transpose_block([r0.0, r1.0, r2.0, r3.0]);
        let [e, f, g, h] = transpose_block([r0.1, r1.1, r2.1, r3.1]);
        return [a.combine(e), b.combine(f), c.combine(g), d.combine(h)];
    }
    // First single lanes change places, and then pairs.
    let (odd, upper) = (mask32x8::from_bitmask(simd, 0b1010_1010), mask32x8::from_bitmask(simd, 0b1100_1100));
    let (a, b) = (odd.select(r1.slide_within_blocks::<3>(r1), r0), odd.select(r1, r0.slide_within_blocks::<1>(r0)));
    let (c, d) = (odd.select(r3.slide_within_blocks::<3>(r3), r2), odd.select(r3, r2.slide_within_blocks::<1>(r2)));
    let (ac, bd) = (a.slide_within_blocks::<2>(c), b.slide_within_blocks::<2>(d));
    [upper.select(ac, a), upper.select(bd, b), upper.select(c, ac), upper.select(d, bd)]
}

#[inline(always)]
fn transpose_block<S: Simd>([r0, r1, r2, r3]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (a, b, c, d) = (r0.zip_low(r2), r1.zip_low(r3), r0.zip_high(r2), r1.zip_high(r3));
    [a.zip_low(b), a.zip_high(b), c.zip_low(d), c.zip_high(d)]
}

/// Reads rows of a table.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, table: &[[f32; 4]], at: &[TableRow; LANES]) -> RowPairs<S> {
    let numbers = table.as_flattened();
    // With this known, each row takes one comparison.
    let last = numbers.len().checked_sub(4).expect("a table has a row");
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in rows.iter_mut().enumerate() {
        let (low, high) = (at[lane].0 as usize, at[lane + 4].0 as usize);
        assert!(low <= last && high <= last);
        *pair =
            f32x4::from_slice(simd, &numbers[low..low + 4]).combine(f32x4::from_slice(simd, &numbers[high..high + 4]));
    }
    rows
}

/// The same for rows of eight numbers: their first halves, and their second halves.
#[inline(always)]
pub fn gather_wide<S: Simd>(simd: S, table: &[[f32; 8]], at: &[TableRow; LANES]) -> [RowPairs<S>; 2] {
    // Counted in pairs of numbers, a row starts where it would in a table of four.
    let pairs = table.as_flattened().as_chunks::<2>().0;
    let last = pairs.len().checked_sub(4).expect("a table has a row");
    let mut halves = [[f32x8::splat(simd, 0.0); 4]; 2];
    for lane in 0..4 {
        let (low, high) = (at[lane].0 as usize, at[lane + 4].0 as usize);
        assert!(low <= last && high <= last);
        let (low, high) = (pairs[low..low + 4].as_flattened(), pairs[high..high + 4].as_flattened());
        halves[0][lane] = f32x4::from_slice(simd, &low[..4]).combine(f32x4::from_slice(simd, &high[..4]));
        halves[1][lane] = f32x4::from_slice(simd, &low[4..]).combine(f32x4::from_slice(simd, &high[4..]));
    }
    halves
}

#[inline(always)]
pub fn scatter<S: Simd>(table: &mut [[f32; 4]], at: &[TableRow; LANES], rows: RowPairs<S>) {
    let numbers = table.as_flattened_mut();
    for (lane, pair) in rows.into_iter().enumerate() {
        let (low, high) = (at[lane].0 as usize, at[lane + 4].0 as usize);
        pair.split().0.store_slice(&mut numbers[low..low + 4]);
        pair.split().1.store_slice(&mut numbers[high..high + 4]);
    }
}

/// Each of `rows` with its last number in all four places.
#[inline(always)]
pub fn spread_last<S: Simd>(simd: S, rows: f32x8<S>) -> f32x8<S> {
    let lanes = rows.to_array();
    f32x8::from_fn(simd, |lane| lanes[lane | 3])
}
