//! Energy and momentum.

use super::ball;
use super::chart::Chart;
use crate::measure::{History, Totals, significant};
use crate::ui::form::{Words, cell, pair, reading};
use crate::ui::{Interface, theme};
use bevy::prelude::World;
use bevy_egui::egui::Ui;

pub fn latest(world: &World) -> Totals {
    world.resource::<History>().samples.back().map(|sample| sample.totals).unwrap_or_default()
}

pub fn energy(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let now = latest(world);
    reading(ui, Words("Kinetic", "J", "Of straight motion and of spin"), significant(now.kinetic()));
    reading(ui, Words("Potential", "J", "m g h, from the floor to each ball's centre"), significant(now.potential));
    let history = world.resource::<History>();
    let has_springs = history.samples.iter().any(|sample| sample.totals.elastic != 0.0);
    let is_driven = history.samples.iter().any(|sample| sample.work != 0.0);
    if has_springs {
        reading(ui, Words("Springs", "J", "k x² / 2, for each spring"), significant(now.elastic));
    }
    reading(ui, Words("Total", "J", "All of these together"), significant(now.energy()));
    if is_driven {
        let work = history.samples.back().map_or(0.0, |sample| sample.work);
        reading(ui, Words("Work done", "J", "On the balls, by moving obstacles and belts"), significant(work));
        let balance = Words("Total − work", "J", "This stays the same, but for what impacts, friction and drag take");
        reading(ui, balance, significant(now.energy() - work));
    }
    let (mut chart, samples) = Chart::over_time("energy", "Energy, J", world.resource(), |_| true);
    chart.plot("kinetic", theme::ORANGE, &samples, |sample| sample.totals.kinetic());
    chart.plot("potential", theme::ACCENT, &samples, |sample| sample.totals.potential);
    if has_springs {
        chart.plot("springs", theme::SERIES[2], &samples, |sample| sample.totals.elastic);
    }
    chart.plot("total", theme::TEXT, &samples, |sample| sample.totals.energy());
    if is_driven {
        chart.plot("total − work", theme::SERIES[3], &samples, |sample| sample.totals.energy() - sample.work);
    }
    chart.show(interface, ui, world, 240.0);
}

pub fn momentum(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    ball::table(interface, ui, world);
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
            (pair(totals.momentum), significant(totals.kinetic()))
        });
        line(name, tip, momentum, energy);
    }
    let (mut chart, samples) = Chart::over_time("momentum", "Momentum, kg m/s", history, |_| true);
    chart.plot("x", theme::ORANGE, &samples, |sample| sample.totals.momentum.x);
    chart.plot("y", theme::ACCENT, &samples, |sample| sample.totals.momentum.y);
    chart.show(interface, ui, world, 180.0);
}
