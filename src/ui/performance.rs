//! A small window with the frame rate, and with where the time of a step goes.

use super::form::grouped;
use super::stopwatch::{self, Stopwatch, follow};
use crate::physics::{Playback, Stage, StepReport};
use bevy::prelude::World;
use bevy_egui::egui;

/// Running averages, so that the figures can be read.
#[derive(Default)]
pub struct Performance {
    pub is_open: bool,
    frame_seconds: f32,
    stage_ms: [f32; Stage::ALL.len()],
}

impl Performance {
    pub fn show(&mut self, ctx: &egui::Context, world: &World) {
        if !self.is_open {
            return;
        }
        let report = world.resource::<StepReport>();
        if !world.resource::<Playback>().paused {
            let elapsed = ctx.input(|input| input.unstable_dt).min(1.0);
            // The first frame has no mean to add to.
            let interval = if self.frame_seconds == 0.0 { f32::INFINITY } else { elapsed };
            follow(&mut self.frame_seconds, elapsed, interval);
            for (mean, (stage, _)) in self.stage_ms.iter_mut().zip(Stage::ALL) {
                follow(mean, 1e3 * report.time_of(stage).as_secs_f32(), interval);
            }
        }
        let stages = Stage::ALL.map(|(_, name)| name).into_iter().zip(self.stage_ms);
        let around = world.get_resource::<Stopwatch>().map(|stopwatch| stopwatch.milliseconds).unwrap_or_default();
        let times = [("a step in all", self.stage_ms.iter().sum())].into_iter().chain(stages);
        let times =
            times.chain(stopwatch::NAMES.into_iter().zip(around)).map(|(name, ms)| (name, format!("{ms:.2} ms")));
        let counts = [
            ("frames a second", if self.frame_seconds > 0.0 { self.frame_seconds.recip().round() as usize } else { 0 }),
            ("impacts found", report.impacts),
            ("resting contacts", report.contacts),
            ("substeps", report.substeps as usize),
            ("balls asleep", report.asleep),
        ];
        let window = egui::Window::new("Performance").open(&mut self.is_open).collapsible(false).auto_sized();
        window.pivot(egui::Align2::CENTER_CENTER).default_pos(ctx.content_rect().center()).show(ctx, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            egui::Grid::new("figures").show(ui, |ui| {
                for (name, value) in counts.map(|(name, count)| (name, grouped(count as u64))).into_iter().chain(times)
                {
                    ui.weak(name);
                    ui.label(value);
                    ui.end_row();
                }
            });
        });
    }
}
