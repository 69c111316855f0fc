//! Energy and momentum.

use super::ball;
use super::chart::Chart;
use crate::measure::{History, Sample, Totals};
use crate::ui::form::{Words, cell, clean, pair, reading, rounded};
use crate::ui::{Requests, theme};
use bevy::prelude::World;
use bevy_egui::egui::Ui;

pub fn latest(world: &World) -> Totals {
    world.resource::<History>().samples.back().map(|sample| sample.totals).unwrap_or_default()
}

/// A chart of the totals over time, and the samples for it.
pub fn chart<'a>(name: &'static str, title: &'static str, world: &'a World) -> (Chart, Vec<&'a Sample>) {
    Chart::over_time(name, title, world.resource::<History>().samples.iter(), |sample| sample.time)
}

pub fn energy(ui: &mut Ui, world: &World, out: &mut Requests) {
    let colours = theme::colours(ui);
    let now = latest(world);
    reading(ui, Words("Kinetic", "J", "Of straight motion and of spin"), rounded(now.kinetic()));
    reading(ui, Words("Potential", "J", "m g h, from the floor to each ball's centre"), rounded(now.potential));
    let history = world.resource::<History>();
    let has_springs = history.samples.iter().any(|sample| sample.totals.elastic != 0.0);
    let is_driven = history.samples.iter().any(|sample| sample.work != 0.0);
    if has_springs {
        reading(ui, Words("Springs", "J", "k x² / 2, for each spring"), rounded(now.elastic));
    }
    reading(ui, Words("Total", "J", "All of these together"), rounded(now.energy()));
    if is_driven {
        let work = history.samples.back().map_or(0.0, |sample| sample.work);
        reading(ui, Words("Work done", "J", "On the balls, by moving obstacles and belts"), rounded(work));
        let balance = Words("Total − work", "J", "This stays the same, but for what impacts, friction and drag take");
        reading(ui, balance, rounded(now.energy() - work));
    }
    let (mut chart, samples) = chart("energy", "Energy, J", world);
    chart.plot("kinetic", colours.series[0], &samples, |sample| sample.totals.kinetic());
    chart.plot("potential", colours.series[1], &samples, |sample| sample.totals.potential);
    if has_springs {
        chart.plot("springs", colours.series[2], &samples, |sample| sample.totals.elastic);
    }
    chart.plot("total", colours.text, &samples, |sample| sample.totals.energy());
    if is_driven {
        // Where friction takes all the work, this sinks without end and would flatten the other lines.
        let lowest = samples.iter().map(|sample| sample.totals.potential).fold(0.0, f64::min);
        let balance = |sample: &Sample| Some(sample.totals.energy() - sample.work).filter(|balance| *balance >= lowest);
        chart.plot("total − work", colours.series[3], &samples, |sample| balance(sample).unwrap_or(f64::NAN));
    }
    chart.show(ui, 240.0, out);
}

pub fn momentum(ui: &mut Ui, world: &World, out: &mut Requests) {
    let colours = theme::colours(ui);
    ball::table(ui, world, out);
    let (width, history) = (ui.available_width(), world.resource::<History>());
    let mut line = |name: &str, tip: &str, momentum: String, energy: String| {
        ui.horizontal(|ui| {
            cell(ui, 0.17 * width, |ui| ui.weak(name).on_hover_text(tip));
            cell(ui, 0.5 * width, |ui| ui.label(momentum));
            ui.label(energy);
        });
    };
    line("", "", "Momentum, kg m/s".into(), "Kinetic, J".into());
    let around = history.around_last_impact().map(|samples| samples.map(|sample| sample.totals));
    let rows = [
        ("Now", "The totals of all balls", Some(latest(world))),
        ("Before", "At the start of the step with the latest impact", around.map(|[before, _]| before)),
        ("After", "At the end of the step with the latest impact", around.map(|[_, after]| after)),
    ];
    for (name, tip, totals) in rows {
        let (momentum, energy) = totals.map_or(("no impact yet".into(), String::new()), |totals| {
            (pair(totals.momentum), rounded(totals.kinetic()))
        });
        line(name, tip, momentum, energy);
    }
    let (mut chart, samples) = chart("momentum", "Momentum, kg m/s", world);
    chart.plot("x", colours.series[0], &samples, |sample| clean(sample.totals.momentum.x));
    chart.plot("y", colours.series[1], &samples, |sample| clean(sample.totals.momentum.y));
    chart.show(ui, 180.0, out);
}
