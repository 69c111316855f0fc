//! The right panel: the selected ball, and one instrument at a time.

mod ball;
mod chart;
mod gas;
mod impacts;
mod totals;

use super::Interface;
use crate::measure::Followed;
use crate::scene::{Instrument, Scene};
use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

const TABS: [(Instrument, &str, &str); 6] = [
    (Instrument::Energy, "Energy", "Kinetic, potential and total energy over time"),
    (Instrument::Momentum, "Momentum", "Total momentum, and the totals before and after an impact"),
    (Instrument::Ball, "Ball", "The selected ball's height and speed over time"),
    (Instrument::Gas, "Gas", "Speeds, temperature and pressure"),
    (Instrument::Positions, "Positions", "How the balls are spread from left to right"),
    (Instrument::Impacts, "Impacts", "The count and the log of impacts"),
];

pub fn is_open(interface: &Interface, world: &mut World) -> bool {
    interface.instrument.is_some() || Followed::find(world).is_some()
}

pub fn toggle(interface: &mut Interface, world: &mut World) {
    let first = world.resource::<Scene>().window.instrument.unwrap_or(Instrument::Energy);
    interface.instrument = interface.instrument.xor(Some(first));
}

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(1.0, 2.0);
        ui.spacing_mut().button_padding.x = 4.0;
        for (instrument, name, tip) in TABS {
            ui.selectable_value(&mut interface.instrument, Some(instrument), name).on_hover_text(tip);
        }
    });
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.push_id("selected", |ui| ball::editor(interface, ui, world));
        ui.push_id("instrument", |ui| match interface.instrument {
            Some(Instrument::Energy) => totals::energy(interface, ui, world),
            Some(Instrument::Momentum) => totals::momentum(interface, ui, world),
            Some(Instrument::Ball) | None => ball::plots(interface, ui, world),
            Some(Instrument::Gas) => gas::gas(interface, ui, world),
            Some(Instrument::Positions) => gas::positions(interface, ui, world),
            Some(Instrument::Impacts) => impacts::show(interface, ui, world),
        });
    });
}
