//! The bottom bar: play, step, rewind and speed, and the figures of the moment.

use super::Interface;
use super::form::{Form, Words, cell, grouped};
use super::recording::Request;
use super::stopwatch::{self, Stopwatch};
use super::theme;
use crate::measure::{History, significant};
use crate::physics::limits::Limit;
use crate::physics::{Playback, STEP, SolverMemory, Stage, StepReport};
use crate::session::{self, Timeline};
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};

const SPEED: Limit = Limit { min: 0.05, max: 4.0, unit: "×" };
/// With more balls, dragging the timeline jumps between snapshots, and is exact when let go.
const QUICK_TO_SEEK: usize = 3000;

/// Running averages, so that the figures can be read.
#[derive(Default)]
pub struct Stats {
    frame_seconds: f32,
    stage_ms: [f32; Stage::ALL.len()],
    /// Where the timeline's handle is being held.
    held: Option<u64>,
}

pub fn show(interface: &mut Interface, ui: &mut Ui, world: &mut World) {
    let balls = world.resource::<History>().samples.back().map_or(0, |sample| sample.totals.balls);
    ui.horizontal(|ui| {
        let mut playback = world.resource_mut::<Playback>();
        let play = egui::Button::new(if playback.paused { "▶ Play" } else { "⏸ Pause" }).selected(playback.paused);
        playback.paused ^=
            ui.add(play.min_size(egui::vec2(74.0, 0.0))).on_hover_text("Play or pause (Space)").clicked();
        if ui
            .button("Step")
            .on_hover_text("Pause, and go on by 1/60 s (right arrow; the left arrow goes back)")
            .clicked()
        {
            playback.step_once();
        }
        if ui.button("Restart").on_hover_text("Start again, keeping your values (R)").clicked() {
            interface.restart(world);
        }
        timeline(&mut interface.stats, ui, world, balls);
    });
    ui.horizontal_wrapped(|ui| {
        speed(interface, ui, &mut world.resource_mut());
        ui.separator();
        figures(&mut interface.stats, ui, world, balls);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.available_width() < 130.0 {
                return;
            }
            interface.shows_keys ^= ui.button("Keys").on_hover_text("List the keys and mouse buttons (F1)").clicked();
            let label = if interface.is_recording {
                RichText::new("⏹ Stop").color(theme::RED)
            } else {
                RichText::new("⏺ Record")
            };
            if ui
                .button(label)
                .on_hover_text("Record the room as a GIF in the current folder (V). P takes a picture.")
                .clicked()
            {
                interface.request = Some(Request::ToggleClip);
            }
        });
    });
}

fn timeline(stats: &mut Stats, ui: &mut Ui, world: &mut World, balls: usize) {
    let (now, (start, end)) = (world.resource::<SolverMemory>().steps(), world.resource::<Timeline>().range());
    let mut step = stats.held.unwrap_or(now);
    ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(30.0);
    let slider = ui.add(egui::Slider::new(&mut step, start..=end.max(start + 1)).show_value(false).smart_aim(false));
    slider.widget_info(|| egui::WidgetInfo::slider(true, step as f64, "Timeline"));
    let (dragging, changed) = (slider.is_pointer_button_down_on(), slider.changed());
    slider.on_hover_text(format!("Rewind: drag back through the last {:.0} s", (end - start) as f64 * STEP));
    if dragging && balls > QUICK_TO_SEEK {
        stats.held = Some(step);
        session::seek(world, world.resource::<Timeline>().nearest_snapshot(step));
    } else if stats.held.take().is_some() || changed || dragging {
        session::seek(world, step);
    }
    ui.label(RichText::new(format!("{:.2} s", step as f64 * STEP)).monospace()).on_hover_text("Simulated time");
}

fn speed(interface: &mut Interface, ui: &mut Ui, playback: &mut Playback) {
    let (mut form, mut speed) = (Form::default(), playback.speed);
    let words = Words("Speed", "×", "Simulated seconds in a real one. It never changes what happens.");
    ui.label(words.0).on_hover_text(words.2);
    ui.spacing_mut().slider_width = 90.0;
    form.bare_slider(ui, words, &mut speed, SPEED.min..=SPEED.max, |slider| slider.logarithmic(true));
    form.number(ui, words, &mut speed, 40.0);
    ui.weak(words.1);
    if form.submit(interface) {
        interface.check(SPEED.check("speed", speed).map(|()| playback.speed = speed));
    }
}

fn figures(stats: &mut Stats, ui: &mut Ui, world: &World, balls: usize) {
    let (report, playback) = (world.resource::<StepReport>(), world.resource::<Playback>());
    if !playback.paused {
        let elapsed = ui.input(|input| input.unstable_dt).min(1.0);
        let weight = if stats.frame_seconds == 0.0 { 1.0 } else { (3.0 * elapsed).min(0.5) };
        stats.frame_seconds += (elapsed - stats.frame_seconds) * weight;
        for (mean, (stage, _)) in stats.stage_ms.iter_mut().zip(Stage::ALL) {
            *mean += (1e3 * report.time_of(stage).as_secs_f32() - *mean) * weight;
        }
    }
    ui.weak(format!("{} ball{}", grouped(balls as u64), if balls == 1 { "" } else { "s" }))
        .on_hover_text("Balls in the room");
    let rate =
        if playback.paused { "paused".into() } else { format!("{:.0} fps", 1.0 / stats.frame_seconds.max(1e-4)) };
    cell(ui, 46.0, |ui| ui.weak(rate).on_hover_text("Frames drawn in a second"));

    let total = RichText::new(format!("{:.2} ms a step", stats.stage_ms.iter().sum::<f32>())).weak();
    let button = cell(ui, 92.0, |ui| ui.add(egui::Button::new(total).frame(false)))
        .on_hover_text("Physics time. Click for each stage.");
    egui::Popup::from_toggle_button_response(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClick).show(
        |ui| {
            let times = Stage::ALL.iter().zip(stats.stage_ms).map(|((_, name), ms)| (*name, format!("{ms:.2} ms")));
            let around = world.get_resource::<Stopwatch>().map(|stopwatch| stopwatch.milliseconds).unwrap_or_default();
            let times = times.chain(stopwatch::NAMES.into_iter().zip(around.map(|ms| format!("{ms:.2} ms"))));
            let counts = [
                ("impacts found", report.impacts),
                ("resting contacts", report.contacts),
                ("substeps", report.substeps as usize),
                ("balls asleep", report.asleep),
            ];
            for (name, value) in times.chain(counts.map(|(name, count)| (name, grouped(count as u64)))) {
                ui.monospace(format!("{name:<17}{value:>9}"));
            }
        },
    );

    if !playback.paused && playback.achieved_speed() < 0.9 * playback.speed {
        let slow =
            RichText::new(format!("Too heavy: playing at {:.2}×", playback.achieved_speed())).color(theme::ORANGE);
        ui.label(slow).on_hover_text("This machine cannot keep up, so time runs slower. The result is the same.");
    }
    let energy = world.resource::<History>().samples.back().map_or(0.0, |sample| sample.totals.energy());
    ui.weak(format!("{} J", significant(energy))).on_hover_text("Total energy: kinetic and potential");
}
