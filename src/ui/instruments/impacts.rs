//! The impact counter and the log.

use crate::measure::{History, IMPACT_HEADER};
use crate::ui::files::Purpose;
use crate::ui::form::{cell, grouped, rounded};
use crate::ui::{Request, Requests};
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};

const ROWS: usize = 18;
/// Each column's heading, tooltip and share of the width.
const COLUMNS: [(&str, &str, f32); 4] = [
    ("time, s", "The exact time of the impact", 0.22),
    ("between", "The ball's id, and the other ball's or the surface", 0.22),
    ("in, m/s", "The closing speed along the normal", 0.24),
    ("out, m/s", "The parting speed along the normal", 0.24),
];

pub fn show(ui: &mut Ui, world: &World, out: &mut Requests) {
    let History { impacts, tally, .. } = world.resource();
    let export = ui.horizontal(|ui| {
        ui.label(RichText::new(grouped(tally.impacts)).size(30.0).strong());
        ui.weak(if tally.impacts == 1 { "impact" } else { "impacts" });
        let tip = format!(
            "Save the latest {} impacts at full precision. `carom run --impacts` logs any number.",
            grouped(impacts.len() as u64)
        );
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.button("Export log").on_hover_text(tip).clicked()
        })
        .inner
    });
    let width = ui.available_width();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        COLUMNS.map(|(heading, tip, share)| cell(ui, share * width, |ui| ui.weak(heading).on_hover_text(tip)))
    });
    for impact in impacts.iter().rev().take(ROWS) {
        let cells = [
            format!("{:.5}", impact.time),
            format!("{}, {}", impact.a, impact.b),
            rounded(impact.speed_before),
            rounded(impact.speed_after),
        ];
        ui.horizontal(|ui| {
            for (text, (.., share)) in cells.into_iter().zip(COLUMNS) {
                cell(ui, share * width, |ui| ui.add(egui::Label::new(RichText::new(text).size(12.5)).truncate()));
            }
        });
    }
    if export.inner {
        let table = impacts.iter().fold(format!("{IMPACT_HEADER}\n"), |table, impact| table + &format!("{impact}\n"));
        out.send(Request::ChooseFile(Purpose::Export { name: "impacts", table }));
    }
}
