//! Rows of labelled values. Every number has a unit and a tooltip, and can be typed.

use super::{Request, Requests, theme};
use crate::measure::to_digits;
use crate::physics::direction;
use crate::scene::tidy;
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

pub fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(open).show_unindented(ui, contents);
}

/// A small heading over a group of rows.
pub fn caption(ui: &mut Ui, title: &str) {
    ui.add_space(2.0);
    ui.separator();
    ui.label(egui::RichText::new(title).color(theme::colours(ui).weak_text));
}

/// Buttons in a row, of which some may be on. It returns the one that was clicked.
pub fn chips<'a>(ui: &mut Ui, chips: impl IntoIterator<Item = (&'a str, &'a str, bool)>) -> Option<usize> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 7.0;
        for (place, (name, tip, is_on)) in chips.into_iter().enumerate() {
            if ui.add(egui::Button::new(name).selected(is_on)).on_hover_text(tip).clicked() {
                clicked = Some(place);
            }
        }
    });
    clicked
}

/// It says whether it was clicked.
pub fn checkbox(ui: &mut Ui, name: &str, tip: &str, value: &mut bool) -> bool {
    let squared = |ui: &mut Ui| {
        // With a button's corners, so small a box would be round.
        let widgets = &mut ui.visuals_mut().widgets;
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.corner_radius = 3.into();
        }
        ui.checkbox(value, name).on_hover_text(tip).changed()
    };
    ui.scope(squared).inner
}

/// A measured value.
pub fn reading(ui: &mut Ui, Words(name, unit, tip): Words, value: impl Into<String>) {
    row(ui, name, tip, |ui| {
        ui.strong(value.into()).on_hover_text(tip);
        ui.weak(unit);
    });
}

/// What is left of a sum that cancels is rounding, not news.
pub fn clean(value: f64) -> f64 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}

/// A ball's speed, spin or acceleration, without the tremor that the solver leaves in one at rest.
pub fn steadied(value: f64) -> f64 {
    if value.abs() < 1e-7 { 0.0 } else { value }
}

/// A measured value as a person reads it: five digits, and a large one whole.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        size if (1e5..1e9).contains(&size) => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(size.round() as u64))
        }
        _ => to_digits(clean(value), 5),
    }
}

pub fn pair(value: DVec2) -> String {
    format!("({}, {})", rounded(value.x), rounded(value.y))
}

/// The vector of a length, at an angle from +x in degrees. Along an axis it is exactly that.
pub fn polar(length: f64, degrees: f64) -> DVec2 {
    (direction(degrees.to_radians()) * length).map(tidy)
}

/// The angle of a vector from +x, in degrees.
pub fn degrees_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x).to_degrees()
}

/// A whole number with its thousands apart.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

impl Form {
    /// A box that a number is typed into. It takes effect on Enter, or when it loses the focus.
    pub fn number(&mut self, ui: &mut Ui, Words(name, _, tip): Words, value: &mut f64, width: f32) -> Response {
        let id = ui.id().with(name);
        let digits = if value.fract() == 0.0 { 7 } else { 4 };
        // Several things that differ have no number to show.
        let shown = if value.is_nan() { String::new() } else { to_digits(clean(*value), digits) };
        // The text being typed, and the text that it started from.
        let typing = ui.data_mut(|data| data.remove_temp::<(String, String)>(id));
        let (mut text, before) = typing.unwrap_or((shown.clone(), shown));
        let edit = egui::TextEdit::singleline(&mut text).id(id).desired_width(width).horizontal_align(egui::Align::Max);
        let border = egui::Frame::new().fill(theme::colours(ui).well).stroke((1.0, theme::colours(ui).line));
        let mut output = edit.frame(border.corner_radius(5).inner_margin(egui::Margin::symmetric(4, 2))).show(ui);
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
                Ok(typed) => {
                    *value = typed;
                    self.changed = true;
                }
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

    /// A number that follows from others. It returns a new one if that has been typed.
    pub fn derived(&mut self, ui: &mut Ui, words: Words, value: f64) -> Option<f64> {
        let mut typed = value;
        self.field(ui, words, &mut typed);
        (typed.to_bits() != value.to_bits()).then_some(typed)
    }

    /// The same for a length, which has to be more than zero.
    pub fn positive(&mut self, ui: &mut Ui, words: Words, value: f64) -> Option<f64> {
        let typed = self.derived(ui, words, value)?;
        if typed > 0.0 {
            return Some(typed);
        }
        self.problem = Some(format!("{}: must be more than 0, not {typed}", words.0));
        None
    }

    /// The same for a point.
    pub fn derived_point(&mut self, ui: &mut Ui, words: Words, point: DVec2) -> Option<DVec2> {
        let mut typed = point;
        self.vector(ui, words, &mut typed);
        (typed != point).then_some(typed)
    }

    /// A velocity as its speed and its direction. If either is typed, it returns what that makes of any velocity.
    pub fn speed_and_direction(&mut self, ui: &mut Ui, velocity: DVec2) -> Option<impl Fn(DVec2) -> DVec2 + use<>> {
        // A direction that is typed before any speed waits for one.
        let id = ui.id().with("direction at rest");
        let waiting: f64 = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let heading = move |velocity| if velocity == DVec2::ZERO { waiting } else { degrees_of(velocity) };
        let speed = self.derived(ui, Words("Speed", "m/s", "The size of its velocity"), velocity.length());
        let words = Words("Direction", "°", "Of its velocity: 0 is to the right, and 90 is straight up");
        let direction = self.derived(ui, words, heading(velocity));
        if let Some(degrees) = Some(direction.unwrap_or(heading(velocity))).filter(|degrees| degrees.is_finite()) {
            ui.data_mut(|data| data.insert_temp(id, degrees));
        }
        let change = move |old: DVec2| polar(speed.unwrap_or(old.length()), direction.unwrap_or(heading(old)));
        speed.or(direction).map(|_| change)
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
        row(ui, name, &tip, |ui| self.options(ui, value, options));
    }

    /// The buttons of a choice, with no label.
    pub fn options<T: PartialEq + Copy>(&mut self, ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (option, name, tip) in options {
            self.changed |= ui.selectable_value(value, *option, *name).on_hover_text(*tip).changed();
        }
    }

    /// A line of text. It takes effect on Enter, or when it loses the focus.
    pub fn text(&mut self, ui: &mut Ui, name: &str, tip: &str, value: &mut String) {
        row(ui, name, tip, |ui| {
            let id = ui.id().with(name);
            let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.clone());
            let response = ui.add(egui::TextEdit::singleline(&mut typed).id(id)).on_hover_text(tip);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label(name));
            if response.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, typed));
            } else if typed != *value && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                *value = typed;
                self.changed = true;
            }
        });
    }

    pub fn switch(&mut self, ui: &mut Ui, name: &str, tip: &str, value: &mut bool) {
        self.changed |= checkbox(ui, name, tip, value);
    }

    /// Whether there is something to apply. A problem is shown instead.
    pub fn submit(self, out: &mut Requests) -> bool {
        let is_ready = self.changed && self.problem.is_none();
        self.problem.into_iter().for_each(|problem| out.send(Request::Complain(problem)));
        is_ready
    }
}
