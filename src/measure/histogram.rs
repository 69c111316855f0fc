//! Counts of a quantity in equal bins, and the curve that a gas's speeds should follow.

/// Bins of equal width from zero up. Values past the last are not counted.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub width: f64,
    pub counts: Vec<u32>,
}

impl Histogram {
    pub fn new(bins: usize, top: f64) -> Self {
        Self { width: top / bins as f64, counts: vec![0; bins] }
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        if let Some(count) = self.counts.get_mut((value / self.width) as u32 as usize) {
            *count += 1;
        }
    }

    /// The middle and the count of each bin.
    pub fn bins(&self) -> impl Iterator<Item = [f64; 2]> {
        (0..).zip(&self.counts).map(|(bin, count)| [(f64::from(bin) + 0.5) * self.width, f64::from(*count)])
    }
}

/// The Maxwell-Boltzmann density of `speed` in two dimensions, s/m, given the mean square speed.
pub fn rayleigh(speed: f64, mean_square: f64) -> f64 {
    if mean_square > 0.0 { 2.0 * speed / mean_square * (-speed * speed / mean_square).exp() } else { 0.0 }
}
