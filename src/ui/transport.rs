//! The bar below the room: play, step, rewind and the speed of play.

use super::form::{Form, Words, cell};
use super::recording::Shot;
use super::{Request, Requests, icons, theme};
use crate::measure::History;
use crate::physics::{Playback, STEP, SolverMemory};
use crate::scene::PLAY_SPEED;
use crate::session::Timeline;
use bevy::prelude::World;
use bevy_egui::egui::{self, RichText, Ui};

/// With more balls, dragging the timeline jumps between snapshots, and is exact when let go.
const QUICK_TO_SEEK: usize = 3000;
/// In points: the widths that leave space for the camera's buttons, and for a slider for the speed too.
const CAMERA_WIDTH: f32 = 520.0;
const SLIDER_WIDTH: f32 = 740.0;

#[derive(Default)]
pub struct Transport {
    /// Where the timeline's handle is being held.
    held: Option<u64>,
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, is_recording: bool, is_muted: bool, world: &World, out: &mut Requests) {
        let (playback, width) = (world.resource::<Playback>(), ui.available_width());
        let row = egui::vec2(width, icons::SIDE);
        ui.allocate_ui_with_layout(row, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let tip = "Start again, with all that you have built (R)";
            out.send_if(icons::button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Restart", tip).clicked(), Request::Restart);
            if width > CAMERA_WIDTH {
                let back =
                    icons::button(ui, icons::SKIP_BACK, "Step back", "Pause, and go back by 1/60 s (left arrow)");
                out.send_if(back.clicked(), Request::StepBack);
            }
            let (icon, name) = if playback.paused { (icons::PLAY, "Play") } else { (icons::PAUSE, "Pause") };
            let button =
                icons::plain(icon).selected(true).frame_when_inactive(true).min_size(egui::vec2(46.0, icons::SIDE));
            out.send_if(icons::add(ui, button, name, "Space").clicked(), Request::SetPaused(!playback.paused));
            let step = icons::button(ui, icons::SKIP_FORWARD, "Step", "Pause, and go on by 1/60 s (right arrow)");
            out.send_if(step.clicked(), Request::StepOn);
            ui.add_space(6.0);

            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if width > CAMERA_WIDTH || is_recording {
                    camera(ui, is_recording, out);
                }
                let (icon, name) =
                    if is_muted { (icons::SPEAKER_SLASH, "Unmute") } else { (icons::SPEAKER_HIGH, "Mute") };
                out.send_if(
                    icons::button(ui, icon, name, "The sound of the impacts (Q)").clicked(),
                    Request::ToggleMute,
                );
                play_speed(ui, playback.speed, width > SLIDER_WIDTH, out);
                self.timeline(ui, world, out);
            });
        });
    }

    fn timeline(&mut self, ui: &mut Ui, world: &World, out: &mut Requests) {
        let (now, (start, end)) = (world.resource::<SolverMemory>().steps(), world.resource::<Timeline>().range());
        let mut step = self.held.unwrap_or(now);
        cell(ui, 62.0, |ui| {
            ui.add_space(6.0);
            ui.strong(format!("{:.2} s", step as f64 * STEP)).on_hover_text("Time")
        });
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider =
            ui.add(egui::Slider::new(&mut step, start..=end.max(start + 1)).show_value(false).smart_aim(false));
        slider.widget_info(|| egui::WidgetInfo::slider(true, step as f64, "Timeline"));
        let (is_dragged, has_changed) = (slider.is_pointer_button_down_on(), slider.changed());
        slider.on_hover_text(format!("Rewind: drag back through the last {:.0} s", (end - start) as f64 * STEP));
        let balls = world.resource::<History>().samples.back().map_or(0, |sample| sample.totals.balls);
        if is_dragged && balls > QUICK_TO_SEEK {
            self.held = Some(step);
            out.send(Request::Seek(world.resource::<Timeline>().nearest_snapshot(step)));
        } else if self.held.take().is_some() || has_changed || is_dragged {
            out.send(Request::Seek(step));
        }
    }
}

fn camera(ui: &mut Ui, is_recording: bool, out: &mut Requests) {
    let (icon, name) = if is_recording { (icons::STOP, "Stop recording") } else { (icons::RECORD, "Record") };
    let colour = if is_recording { theme::colours(ui).red } else { theme::colours(ui).text };
    let button = egui::Button::new(RichText::new(icon).size(18.0).color(colour)).frame_when_inactive(is_recording);
    let tip = "A GIF of the room (V)";
    let record = icons::add(ui, button.min_size(egui::Vec2::splat(icons::SIDE)), name, tip);
    out.send_if(record.clicked(), Request::Shoot(Shot::ToggleClip));
    let picture = icons::button(ui, icons::CAMERA, "Picture", "A PNG of the room (P)");
    out.send_if(picture.clicked(), Request::Shoot(Shot::Picture));
    ui.separator();
}

/// From right to left.
fn play_speed(ui: &mut Ui, mut speed: f64, has_slider: bool, out: &mut Requests) {
    let mut form = Form::default();
    let words = Words("Play speed", "×", "Play speed: simulated seconds in a real one. It never changes what happens.");
    ui.weak(words.1);
    form.number(ui, words, &mut speed, 38.0);
    if has_slider {
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = 80.0;
        form.bare_slider(ui, words, &mut speed, PLAY_SPEED.min..=PLAY_SPEED.max, |slider| slider.logarithmic(true));
        ui.add_space(4.0);
        ui.weak(words.0).on_hover_text(words.2);
        ui.separator();
    }
    if form.submit(out) {
        out.send(Request::SetPlaySpeed(speed));
    }
}
