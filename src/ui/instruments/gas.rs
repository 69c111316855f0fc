//! The instruments for crowds: speeds, temperature and pressure.

use super::chart::{Chart, Series};
use super::totals::{chart, latest};
use crate::measure::{Histogram, History, SPECIES_COUNT, Sample, rayleigh, to_digits};
use crate::physics::Velocity;
use crate::scene::{self, Scene, Species};
use crate::session::Edit;
use crate::ui::form::{Form, Words, reading, row};
use crate::ui::{Request, Requests, parameters, theme};
use bevy::prelude::World;
use bevy_egui::egui::Ui;

/// What Heat and Cool multiply and divide the temperature by.
const HEATING: f64 = 1.25;
/// A histogram of more balls than this counts a sample of them, and is scaled up.
const MOST_COUNTED: usize = 20_000;

fn species_name(scene: &Scene, species: usize) -> String {
    scene.species.get(species).cloned().unwrap_or(if species == 0 {
        "balls".into()
    } else {
        format!("species {species}")
    })
}

pub fn show(ui: &mut Ui, world: &World, out: &mut Requests) {
    let colours = theme::colours(ui);
    temperature(ui, world, out);
    let (totals, room) = (latest(world), world.resource::<Scene>().room);
    let now = world.resource::<History>().samples.back();
    let pressure = now.and_then(|sample| sample.pressure);
    let area = now.and_then(|sample| sample.cylinder).map_or(room.width * room.height, |cylinder| cylinder.area);

    reading(
        ui,
        Words("Pressure", "N/m", "The force on each metre of the walls, from their real impulses over the last 5 s"),
        pressure.map_or("…".into(), |pressure| to_digits(pressure, 4)),
    );
    let ideal = Words("N kT / area", "N/m", "The pressure of an ideal gas. Balls that take up room press harder.");
    reading(ui, ideal, to_digits(totals.translational / area, 4));
    parameters::room_width(ui, world, out);

    speeds(world, colours).show(ui, 150.0, out);
    let (mut temperatures, samples) = chart("temperature", "Temperature, J", world);
    for species in (0..SPECIES_COUNT).filter(|&species| totals.temperature_of(species).is_some()) {
        let name = species_name(world.resource(), species);
        temperatures.plot(name, colours.series[species], &samples, |sample| {
            sample.totals.temperature_of(species).unwrap_or(f64::NAN)
        });
    }
    let start = samples.iter().find_map(|sample| Some(sample.totals.temperature() / sample.cylinder?.adiabat()));
    if let Some(scale) = start {
        let adiabat = |sample: &Sample| sample.cylinder.map_or(f64::NAN, |cylinder| scale * cylinder.adiabat());
        temperatures.plot("adiabat", colours.text, &samples, adiabat);
    }
    temperatures.show(ui, if start.is_some() { 150.0 } else { 110.0 }, out);
    let (mut pressures, samples) = chart("pressure", "Pressure, N/m", world);
    pressures.plot("on the walls", colours.series[2], &samples, |sample| sample.pressure.unwrap_or(f64::NAN));
    pressures.show(ui, 100.0, out);
}

fn temperature(ui: &mut Ui, world: &World, out: &mut Requests) {
    let before = latest(world).temperature();
    let (mut form, mut wanted) = (Form::default(), before);
    let words =
        Words("Temperature", "J", "kT: the mean kinetic energy of straight motion. Typing one scales every speed.");
    row(ui, words.0, words.2, |ui| {
        form.number(ui, words, &mut wanted, 54.0);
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
    if form.submit(out) {
        out.send(match (before > 0.0, wanted > 0.0) {
            (true, true) => Request::Edit(Edit::ScaleSpeeds((wanted / before).sqrt())),
            (true, false) => Request::Complain(format!("Temperature: must be more than 0 J, not {wanted}")),
            (false, _) => Request::Complain("Temperature: the balls are still, so there is no speed to scale".into()),
        });
    }
}

/// The speeds of each species, under the curve that they would follow at their temperature.
fn speeds(world: &World, colours: &theme::Colours) -> Chart {
    let mut query = scene::reading::<(&Velocity, &Species)>(world);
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
            (empty.clone(), species_name(world.resource(), species), colours.series[species]);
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
