//! Makes the samples of a strike, as a few sine waves that die away.

use super::Strike;
use crate::platform::SAMPLE_RATE;
use bevy::math::DVec2;
use std::f64::consts::TAU;

/// The greatest value of any sample. An encoder may overshoot it a little.
const CEILING: f64 = 0.9;
/// A wave is cut off after this many of its decay times, at a thousandth of its height.
const LIFE: f64 = 7.0;
/// Samples that are worked out side by side.
const LANES: usize = 8;

/// One of the ways in which a thing vibrates.
struct Partial {
    /// Its frequency over the pitch, and its share of the amplitude.
    ratio: f64,
    share: f64,
    /// The time in which it falls by a factor of e, s.
    decay: f64,
}

/// Wood, and the tuned bar of a marimba. In each, the first partial lasts longest.
const TIMBRES: [[Partial; 3]; 2] = [
    [
        Partial { ratio: 1.0, share: 0.62, decay: 0.014 },
        Partial { ratio: 2.32, share: 0.26, decay: 0.007 },
        Partial { ratio: 4.25, share: 0.12, decay: 0.003 },
    ],
    [
        Partial { ratio: 1.0, share: 0.76, decay: 0.22 },
        Partial { ratio: 2.0, share: 0.12, decay: 0.12 },
        Partial { ratio: 4.0, share: 0.12, decay: 0.04 },
    ],
];

/// Each strike takes a share of the headroom that those still ringing have left. So no sum of them can
/// clip, and a crowd murmurs.
#[derive(Default)]
pub struct Synthesiser {
    /// The time of the latest strike, s, and the most that all of each timbre could add up to then.
    latest: f64,
    ringing: [f64; 2],
}

impl Synthesiser {
    /// Adds a strike to `tape`, whose first sample is at the time `start`, s, and lengthens that as needed.
    /// Strikes must come in time order.
    pub fn add(&mut self, strike: Strike, volume: f64, start: f64, tape: &mut Vec<f32>) {
        let elapsed = (strike.time - std::mem::replace(&mut self.latest, strike.time)).max(0.0);
        for (ringing, partials) in self.ringing.iter_mut().zip(&TIMBRES) {
            *ringing *= libm::exp(-elapsed / partials[0].decay);
        }
        let timbre = usize::from(strike.is_note);
        let amplitude = strike.loudness * (CEILING - self.ringing.iter().sum::<f64>());
        self.ringing[timbre] += amplitude;

        let rate = f64::from(SAMPLE_RATE);
        let first = ((strike.time - start) * rate).round() as usize;
        for partial in TIMBRES[timbre].iter().filter(|partial| partial.ratio * strike.pitch < rate / 2.0) {
            let end = first + ((LIFE * partial.decay * rate) as usize).next_multiple_of(LANES);
            tape.resize(tape.len().max(end), 0.0);
            let height = volume * amplitude * partial.share;
            add_wave(&mut tape[first..end], height, partial.ratio * strike.pitch, partial.decay);
        }
    }
}

/// The wave is the height of a point that spirals in towards the origin.
fn add_wave(samples: &mut [f32], height: f64, frequency: f64, decay: f64) {
    let spiral = |count: usize| {
        let time = count as f64 / f64::from(SAMPLE_RATE);
        let (sine, cosine) = libm::sincos(TAU * frequency * time);
        DVec2::new(cosine, sine) * libm::exp(-time / decay)
    };
    let points: [_; LANES] = std::array::from_fn(|lane| (spiral(lane) * height).as_vec2());
    let mut xs = points.map(|point| point.x);
    let mut ys = points.map(|point| point.y);
    let turn = spiral(LANES).as_vec2();
    for chunk in samples.as_chunks_mut::<LANES>().0 {
        for ((sample, x), y) in chunk.iter_mut().zip(&mut xs).zip(&mut ys) {
            *sample += *y;
            (*x, *y) = (*x * turn.x - *y * turn.y, *x * turn.y + *y * turn.x);
        }
    }
}
