//! Rows of labelled values. Every number has a unit and a tooltip, and can be typed.

use crate::measure::{significant, to_digits};
use bevy::math::DVec2;
use bevy_egui::egui::{self, Response, Ui, vec2};
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 84.0;
const FIELD_WIDTH: f32 = 54.0;
const UNIT_WIDTH: f32 = 34.0;

/// The words that go with a value: its name, its unit and what it does.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a str, pub &'a str, pub &'a str);

/// What the user did to the rows of one frame. A slider's range is only the usual one: a typed
/// value may lie outside it, and is checked by whoever takes it.
#[derive(Default)]
pub struct Form {
    pub changed: bool,
    /// Typed text that is no number.
    pub problem: Option<String>,
}

pub fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let fill = |ui: &mut Ui| {
        ui.set_min_width(width);
        contents(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, ui.spacing().interact_size.y), layout, fill).inner
}

/// A label, and then whatever `contents` adds.
pub fn row(ui: &mut Ui, name: &str, tip: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        cell(ui, LABEL_WIDTH, |ui| ui.add(egui::Label::new(name).truncate()).on_hover_text(tip));
        contents(ui);
    });
}

/// A measured value.
pub fn reading(ui: &mut Ui, Words(name, unit, tip): Words, value: impl Into<String>) {
    row(ui, name, tip, |ui| {
        ui.strong(value.into()).on_hover_text(tip);
        ui.weak(unit);
    });
}

/// What is left of a sum that cancels is rounding, not news.
fn clean(value: f64) -> f64 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}

/// A vector as a person reads it.
pub fn pair(value: DVec2) -> String {
    format!("({}, {})", significant(clean(value.x)), significant(clean(value.y)))
}

/// A whole number with its thousands apart.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

impl Form {
    /// A box that a number is typed into. It takes effect on Enter, or when it loses the focus.
    pub fn number(&mut self, ui: &mut Ui, Words(name, _, tip): Words, value: &mut f64, width: f32) -> Response {
        let id = ui.id().with(name);
        let shown = to_digits(clean(*value), if width > FIELD_WIDTH || value.fract() == 0.0 { 6 } else { 4 });
        // The text being typed, and the text that it started from.
        let typing = ui.data_mut(|data| data.remove_temp::<(String, String)>(id));
        let (mut text, before) = typing.unwrap_or((shown.clone(), shown));
        let edit = egui::TextEdit::singleline(&mut text).id(id).desired_width(width).horizontal_align(egui::Align::Max);
        let mut output = edit.show(ui);
        let response = output.response.response.clone();
        ui.ctx().accesskit_node_builder(id, |node| node.set_label(name));
        if response.gained_focus() || response.double_clicked() || response.triple_clicked() {
            let all = egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(text.chars().count()),
            );
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), id);
        }
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, (text, before)));
        } else if text != before && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            match text.trim().replace('−', "-").parse() {
                Ok(typed) => (*value, self.changed) = (typed, true),
                Err(_) => {
                    self.problem = Some(format!("{name}: `{text}` is not a number; write it like 0.5, 20000 or 1e-3"))
                }
            }
        }
        response.on_hover_text(tip)
    }

    pub fn slider(&mut self, ui: &mut Ui, words: Words, value: &mut f64, range: RangeInclusive<f64>) {
        self.sliding(ui, words, value, range, |slider| slider);
    }

    pub fn log_slider(&mut self, ui: &mut Ui, words: Words, value: &mut f64, range: RangeInclusive<f64>) {
        self.sliding(ui, words, value, range, |slider| slider.logarithmic(true));
    }

    pub fn count(&mut self, ui: &mut Ui, words: Words, count: &mut u32, range: RangeInclusive<f64>) {
        let (mut value, wide) = (f64::from(*count), *range.end() > 100.0);
        self.sliding(ui, words, &mut value, range, |slider| slider.logarithmic(wide).integer());
        self.take_whole(words, value, count);
    }

    /// Takes a typed value that has to be a whole number.
    pub fn take_whole(&mut self, Words(name, ..): Words, value: f64, whole: &mut u32) {
        if f64::from(value as u32) == value {
            *whole = value as u32;
        } else {
            self.problem = Some(format!("{name}: must be a whole number from 0 to {}, not {value}", u32::MAX));
        }
    }

    fn sliding(
        &mut self,
        ui: &mut Ui,
        words: Words,
        value: &mut f64,
        range: RangeInclusive<f64>,
        shape: impl FnOnce(egui::Slider) -> egui::Slider,
    ) {
        let Words(name, unit, tip) = words;
        row(ui, name, tip, |ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - FIELD_WIDTH - UNIT_WIDTH - 14.0).max(20.0);
            self.bare_slider(ui, words, value, range, shape);
            self.number(ui, words, value, FIELD_WIDTH);
            ui.weak(unit);
        });
    }

    /// A slider with no label or number.
    pub fn bare_slider(
        &mut self,
        ui: &mut Ui,
        Words(name, _, tip): Words,
        value: &mut f64,
        range: RangeInclusive<f64>,
        shape: impl FnOnce(egui::Slider) -> egui::Slider,
    ) {
        let (mut slid, (least, most)) = (*value, range.clone().into_inner());
        let slider = egui::Slider::new(&mut slid, range).show_value(false).clamping(egui::SliderClamping::Never);
        let response = ui.add(shape(slider)).on_hover_text(tip);
        response.widget_info(|| egui::WidgetInfo::slider(true, slid, name));
        if response.changed() {
            *value = slid.clamp(least, most);
            self.changed = true;
        }
    }

    /// A number with no slider.
    pub fn field(&mut self, ui: &mut Ui, words: Words, value: &mut f64) {
        row(ui, words.0, words.2, |ui| {
            self.number(ui, words, value, 72.0);
            ui.weak(words.1);
        });
    }

    /// Two numbers side by side, which a screen reader tells apart by `parts`.
    pub fn two(&mut self, ui: &mut Ui, Words(name, unit, tip): Words, parts: [&str; 2], values: [&mut f64; 2]) {
        row(ui, name, tip, |ui| {
            let width = ((ui.available_width() - UNIT_WIDTH) / 2.0 - 6.0).min(72.0);
            for (part, value) in parts.into_iter().zip(values) {
                self.number(ui, Words(&format!("{name} {part}"), unit, tip), value, width);
            }
            ui.weak(unit);
        });
    }

    pub fn vector(&mut self, ui: &mut Ui, words: Words, DVec2 { x, y }: &mut DVec2) {
        self.two(ui, words, ["x", "y"], [x, y]);
    }

    pub fn choice<T: PartialEq + Copy>(&mut self, ui: &mut Ui, name: &str, value: &mut T, options: &[(T, &str, &str)]) {
        let tip = options.iter().map(|(_, name, tip)| format!("{name}: {tip}")).collect::<Vec<_>>().join("\n");
        row(ui, name, &tip, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            for (option, name, tip) in options {
                self.changed |= ui.selectable_value(value, *option, *name).on_hover_text(*tip).changed();
            }
        });
    }

    pub fn switch(&mut self, ui: &mut Ui, name: &str, tip: &str, value: &mut bool) {
        self.changed |= ui.checkbox(value, name).on_hover_text(tip).changed();
    }

    /// Whether there is something to apply. A problem is shown instead.
    pub fn submit(self, interface: &mut super::Interface) -> bool {
        match self.problem {
            Some(problem) => interface.check(Err(problem)),
            None => return self.changed,
        }
        false
    }
}
