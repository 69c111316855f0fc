//! Vectors of eight lanes, and how rows of four numbers get into them and out again.

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};

pub const LANES: usize = 8;

/// `max` and `min` with one meaning on every platform. Those take some ten instructions in a browser.
pub trait Bounded<S: Simd> {
    fn at_least(self, least: impl SimdInto<f32x8<S>, S>) -> Self;
    fn at_most(self, most: impl SimdInto<f32x8<S>, S>) -> Self;
}

impl<S: Simd> Bounded<S> for f32x8<S> {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        let least = least.simd_into(self.simd);
        least.simd_lt(self).select(self, least)
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        let most = most.simd_into(self.simd);
        self.simd_lt(most).select(self, most)
    }
}

/// Whether one instruction takes all eight lanes. Otherwise each half is a vector of its own.
#[inline(always)]
fn is_wide<S: Simd>() -> bool {
    S::f32s::LEN >= LANES
}

/// Transposes two 4 × 4 blocks that lie side by side.
#[inline(always)]
fn transpose<S: Simd>(simd: S, [r0, r1, r2, r3]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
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

/// The four columns of the rows for eight lanes.
#[inline(always)]
pub fn columns<S: Simd>(simd: S, row_for: impl Fn(usize) -> f32x4<S>) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        *pair = row_for(lane).combine(row_for(lane + 4));
    }
    transpose(simd, pairs)
}

#[inline(always)]
pub fn gather<S: Simd, T>(simd: S, rows: &[T], at: &[u32; LANES], part: fn(&T) -> &[f32; 4]) -> [f32x8<S>; 4] {
    columns(
        simd,
        #[inline(always)]
        |lane| f32x4::load_array_ref(simd, part(&rows[at[lane] as usize])),
    )
}

#[inline(always)]
pub fn scatter<S: Simd>(simd: S, rows: &mut [[f32; 4]], at: [u32; LANES], columns: [f32x8<S>; 4]) {
    for (lane, pair) in transpose(simd, columns).into_iter().enumerate() {
        let (low, high) = pair.split();
        low.store_array(&mut rows[at[lane] as usize]);
        high.store_array(&mut rows[at[lane + 4] as usize]);
    }
}
