//! Plots and readings, one instrument at a time.

mod ball;
mod chart;
mod gas;
mod impacts;
mod positions;
mod totals;

use super::Requests;
use super::form::{clean, grouped, steadied};
use crate::measure::{Followed, History, to_digits};
use crate::physics::SolverMemory;
use crate::scene::Instrument;
use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

const TABS: [(Instrument, &str, &str); 6] = [
    (Instrument::Energy, "Energy", "Kinetic, potential and total energy over time"),
    (Instrument::Momentum, "Momentum", "Total momentum, and the totals before and after an impact"),
    (Instrument::Ball, "Ball", "One ball's position, velocity, acceleration and spin over time"),
    (Instrument::Gas, "Gas", "Speeds, temperature and pressure"),
    (Instrument::Positions, "Positions", "How the balls are spread from left to right"),
    (Instrument::Impacts, "Impacts", "The count and the log of impacts"),
];

pub fn show(ui: &mut Ui, chosen: &mut Option<Instrument>, world: &World, out: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(0.0, 2.0);
        ui.spacing_mut().button_padding.x = ((ui.available_width() - 262.0) / 12.0).clamp(3.0, 8.0);
        for (instrument, name, tip) in TABS {
            ui.selectable_value(chosen, Some(instrument), egui::RichText::new(name).size(12.5)).on_hover_text(tip);
        }
    });
    ui.separator();
    match chosen {
        Some(Instrument::Energy) | None => totals::energy(ui, world, out),
        Some(Instrument::Momentum) => totals::momentum(ui, world, out),
        Some(Instrument::Ball) => ball::plots(ui, world, out),
        Some(Instrument::Gas) => gas::show(ui, world, out),
        Some(Instrument::Positions) => positions::show(ui, world, out),
        Some(Instrument::Impacts) => impacts::show(ui, world, out),
    }
}

/// The names and the values of the few readings that matter most for an instrument.
pub fn headlines(instrument: Option<Instrument>, world: &World) -> Vec<(&'static str, String)> {
    let (totals, history) = (totals::latest(world), world.resource::<History>());
    let with_unit = |value: f64, unit: &str| format!("{} {unit}", to_digits(clean(value), 3));
    let mut readings = vec![("Time", format!("{:.2} s", world.resource::<SolverMemory>().time()))];
    match instrument {
        None | Some(Instrument::Positions) => readings.push(("Balls", grouped(totals.balls as u64))),
        Some(Instrument::Energy) => {
            let energies = [("Kinetic", totals.kinetic()), ("Potential", totals.potential), ("Total", totals.energy())];
            readings.extend(energies.map(|(name, energy)| (name, with_unit(energy, "J"))));
        }
        Some(Instrument::Momentum) => {
            readings.push(("Momentum x, kg m/s", with_unit(totals.momentum.x, "")));
            readings.push(("Kinetic", with_unit(totals.kinetic(), "J")));
        }
        Some(Instrument::Ball) => {
            if let Some(now) = world.resource::<Followed>().id().and_then(|id| history.motions.of(id).next_back()) {
                readings.push(("Position y", with_unit(now.position.y, "m")));
                readings.push(("Speed", with_unit(steadied(now.velocity.length()), "m/s")));
            }
        }
        Some(Instrument::Gas) => {
            let pressure = history.samples.back().and_then(|sample| sample.pressure);
            readings.push(("Temperature", with_unit(totals.temperature(), "J")));
            readings.push(("Pressure", pressure.map_or("…".into(), |pressure| with_unit(pressure, "N/m"))));
        }
        Some(Instrument::Impacts) => readings.push(("Impacts", grouped(history.tally.impacts))),
    }
    readings
}
