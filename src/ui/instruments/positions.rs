//! How the balls are spread from left to right.

use super::chart::{Chart, Series};
use crate::measure::{Histogram, landed_positions};
use crate::physics::{Physics, Room};
use crate::ui::form::{Words, grouped, reading};
use crate::ui::{Requests, theme};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::Ui;

const BINS: usize = 20;

pub fn show(ui: &mut Ui, world: &World, out: &mut Requests) {
    let places = landed_positions(world);
    let mut histogram = Histogram::new(BINS, world.resource::<Room>().width);
    places.iter().for_each(|x| histogram.add(*x));
    let count = places.len() as f64;
    let mean = places.iter().sum::<f64>() / count.max(1.0);
    let variance = places.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count.max(1.0);

    let falls = world.resource::<Physics>().gravity != DVec2::ZERO;
    if falls {
        reading(ui, Words("Landed", "balls", "Those in the air are not counted"), grouped(places.len() as u64));
    }
    reading(ui, Words("Mean x", "m", "The mean distance from the left wall"), format!("{mean:.2}"));
    reading(ui, Words("Spread", "m", "The standard deviation of x"), format!("{:.2}", variance.sqrt()));
    let (xs, counts): (Vec<_>, Vec<_>) = histogram.bins().map(|[x, count]| (x, count)).unzip();
    let variance = variance.max(histogram.width.powi(2) / 4.0);
    let peak = count * histogram.width / (std::f64::consts::TAU * variance).sqrt();
    let bell = xs.iter().map(|x| peak * (-(x - mean).powi(2) / (2.0 * variance)).exp()).collect();
    let colours = theme::colours(ui);
    let counted = Series { bars: true, ..Series::line("counted", colours.series[0], counts) };
    let series = vec![counted, Series::line("bell curve", colours.text, bell)];
    Chart { name: "positions", title: "Balls by x", x: ("x", "m"), xs, series }.show(ui, 240.0, out);
}
