//! The instruments for crowds: speeds, temperature, pressure and positions.

use super::chart::{Chart, Series};
use super::totals::latest;
use crate::measure::{Histogram, History, SPECIES_COUNT, Sample, rayleigh, to_digits};
use crate::physics::{Position, Velocity};
use crate::scene::{Scene, Species};
use crate::session::Action;
use crate::ui::form::{Form, Words, reading, row};
use crate::ui::{Interface, parameters, theme};
use bevy::prelude::World;
use bevy_egui::egui::Ui;

/// What Heat and Cool multiply and divide the temperature by.
const HEATING: f64 = 1.25;
const POSITION_BINS: usize = 20;
/// A histogram of more balls than this counts a sample of them, and is scaled up.
const MOST_COUNTED: usize = 20_000;

fn species_name(scene: &Scene, species: usize) -> String {
    scene.species.get(species).cloned().unwrap_or(if species == 0 {
        "balls".into()
    } else {
        format!("species {species}")
    })
}

pub fn gas(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    temperature(interface, ui, world);
    let (totals, mut room) = (latest(world), world.resource::<Scene>().room);
    let now = world.resource::<History>().samples.back();
    let pressure = now.map_or(0.0, |sample| sample.pressure);
    let area = now.and_then(|sample| sample.cylinder).map_or(room.width * room.height, |cylinder| cylinder.area);

    reading(
        ui,
        Words("Pressure", "N/m", "The force on each metre of the walls, from their real impulses over the last 5 s"),
        to_digits(pressure, 4),
    );
    let ideal = Words("N kT / area", "N/m", "The pressure of an ideal gas. Balls that take up room press harder.");
    reading(ui, ideal, to_digits(totals.translational / area, 4));
    let mut form = Form::default();
    parameters::room_width(&mut form, ui, &mut room, world.resource());
    if form.submit(interface) {
        interface.edit_scene(world, |scene| scene.room = room);
    }

    speeds(world).show(interface, ui, world, 150.0);
    let (mut chart, samples) = Chart::over_time("temperature", "Temperature, J", world.resource(), |_| true);
    for species in (0..SPECIES_COUNT).filter(|&species| totals.temperature_of(species).is_some()) {
        let name = species_name(world.resource(), species);
        chart.plot(name, theme::SERIES[species], &samples, |sample| {
            sample.totals.temperature_of(species).unwrap_or(f64::NAN)
        });
    }
    let start = samples.iter().find_map(|sample| Some(sample.totals.temperature() / sample.cylinder?.adiabat()));
    if let Some(scale) = start {
        let adiabat = |sample: &Sample| sample.cylinder.map_or(f64::NAN, |cylinder| scale * cylinder.adiabat());
        chart.plot("adiabat", theme::TEXT, &samples, adiabat);
    }
    chart.show(interface, ui, world, if start.is_some() { 170.0 } else { 110.0 });
    let (mut chart, samples) =
        Chart::over_time("pressure", "Pressure, N/m", world.resource(), |sample| sample.pressure > 0.0);
    chart.plot("on the walls", theme::SERIES[2], &samples, |sample| sample.pressure);
    chart.show(interface, ui, world, 90.0);
}

fn temperature(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let before = latest(world).temperature();
    let (mut form, mut wanted) = (Form::default(), before);
    let words =
        Words("Temperature", "J", "kT: the mean kinetic energy of straight motion. Typing one scales every speed.");
    row(ui, words.0, words.2, |ui| {
        form.number(ui, words, &mut wanted, 66.0);
        ui.weak(words.1);
        for (name, tip, factor) in
            [("Heat", "Raise the temperature by a quarter", HEATING), ("Cool", "Lower it by a fifth", 1.0 / HEATING)]
        {
            if ui.button(name).on_hover_text(tip).clicked() {
                wanted = before * factor;
                form.changed = true;
            }
        }
    });
    if form.submit(interface) {
        match (before > 0.0, wanted > 0.0) {
            (true, true) => interface.act(world, Action::ScaleSpeeds((wanted / before).sqrt())),
            (true, false) => interface.check(Err(format!("temperature: must be more than 0 J, not {wanted}"))),
            (false, _) => interface.check(Err("temperature: the balls are still, so there is no speed to scale")),
        }
    }
}

/// The speeds of each species, under the curve that they would follow at their temperature.
fn speeds(world: &mut World) -> Chart {
    let mut query = world.query::<(&Velocity, &Species)>();
    let stride = query.iter(world).len() / MOST_COUNTED + 1;
    let mut speeds: [Vec<f64>; SPECIES_COUNT] = Default::default();
    query
        .iter(world)
        .step_by(stride)
        .for_each(|(velocity, species)| speeds[usize::from(species.0)].push(velocity.length()));
    let mean_square =
        |speeds: &Vec<f64>| speeds.iter().map(|speed| speed * speed).sum::<f64>() / speeds.len().max(1) as f64;
    // The axis moves in jumps, so that the bins stand still while the gas does.
    let top = 2.6 * speeds.iter().map(mean_square).fold(1e-6, f64::max).sqrt();
    let top = 1.25_f64.powf(top.log(1.25).ceil());
    let bins = (speeds.iter().map(Vec::len).sum::<usize>().isqrt() * 2).clamp(12, 40);
    let empty = Histogram::new(bins, top);
    let xs: Vec<_> = empty.bins().map(|[middle, _]| middle).collect();
    let mut series = Vec::new();
    for (species, speeds) in speeds.iter().enumerate().filter(|(_, speeds)| !speeds.is_empty()) {
        let (mut histogram, name, colour) =
            (empty.clone(), species_name(world.resource(), species), theme::SERIES[species]);
        speeds.iter().for_each(|speed| histogram.add(*speed));
        let (scale, mean_square) = ((speeds.len() * stride) as f64 * empty.width, mean_square(speeds));
        let counted = Series::line(&name, colour, histogram.bins().map(|[_, count]| count * stride as f64).collect());
        let theory = Series::line(
            name + ", Maxwell-Boltzmann",
            colour,
            xs.iter().map(|speed| scale * rayleigh(*speed, mean_square)).collect(),
        );
        series.extend([Series { bars: true, ..counted }, Series { unlisted: true, ..theory }]);
    }
    Chart { name: "speeds", title: "Balls by speed", x: ("speed", "m/s"), xs, series }
}

pub fn positions(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let mut histogram = Histogram::new(POSITION_BINS, world.resource::<Scene>().room.width);
    let (mut count, mut sum, mut squares) = (0.0_f64, 0.0, 0.0);
    world.query::<&Position>().iter(world).for_each(|position| {
        histogram.add(position.x);
        count += 1.0;
        sum += position.x;
        squares += position.x * position.x;
    });
    let mean = sum / count.max(1.0);
    let variance = (squares / count.max(1.0) - mean * mean).max(0.0);
    reading(ui, Words("Mean x", "m", "The mean distance from the left wall"), format!("{mean:.3}"));
    reading(ui, Words("Spread", "m", "The standard deviation of x"), format!("{:.3}", variance.sqrt()));
    let (xs, counts): (Vec<_>, Vec<_>) = histogram.bins().map(|[x, count]| (x, count)).unzip();
    let variance = variance.max(histogram.width.powi(2) / 4.0);
    let bell = |x: &f64| {
        count * histogram.width * (-(x - mean).powi(2) / (2.0 * variance)).exp()
            / (std::f64::consts::TAU * variance).sqrt()
    };
    let series = vec![
        Series { bars: true, ..Series::line("counted", theme::ORANGE, counts) },
        Series::line("bell curve", theme::TEXT, xs.iter().map(bell).collect()),
    ];
    Chart { name: "positions", title: "Balls by x", x: ("x", "m"), xs, series }.show(interface, ui, world, 240.0);
}
