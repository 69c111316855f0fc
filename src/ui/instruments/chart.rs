//! A plot of a table of numbers, which can be exported as it is shown.

use crate::measure::{History, Sample};
use crate::ui::files::Purpose;
use crate::ui::{Interface, theme};
use bevy::prelude::World;
use bevy_egui::egui::{self, Color32, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot};

/// The time that a plot over time spans, s.
const SPAN: f64 = 20.0;

pub struct Series {
    pub name: String,
    pub colour: Color32,
    pub values: Vec<f64>,
    pub bars: bool,
    /// Left out of the legend, where its colour already says what it belongs to.
    pub unlisted: bool,
}

/// Columns of values against one of x.
pub struct Chart {
    /// Also the name of the exported file.
    pub name: &'static str,
    pub title: &'static str,
    /// The name and the unit of x.
    pub x: (&'static str, &'static str),
    pub xs: Vec<f64>,
    pub series: Vec<Series>,
}

impl Series {
    pub fn line(name: impl Into<String>, colour: Color32, values: Vec<f64>) -> Self {
        Self { name: name.into(), colour, values, bars: false, unlisted: false }
    }
}

impl Chart {
    /// The recent samples for which `shown` holds, with no series yet.
    pub fn over_time<'a>(
        name: &'static str,
        title: &'static str,
        history: &'a History,
        shown: impl Fn(&Sample) -> bool,
    ) -> (Self, Vec<&'a Sample>) {
        let since = history.samples.back().map_or(0.0, |last| last.time - SPAN);
        let samples: Vec<_> = history.samples.iter().filter(|sample| sample.time >= since && shown(sample)).collect();
        (
            Self {
                name,
                title,
                x: ("time", "s"),
                xs: samples.iter().map(|sample| sample.time).collect(),
                series: Vec::new(),
            },
            samples,
        )
    }

    pub fn plot(
        &mut self,
        name: impl Into<String>,
        colour: Color32,
        samples: &[&Sample],
        value: impl Fn(&Sample) -> f64,
    ) {
        self.series.push(Series::line(name, colour, samples.iter().map(|sample| value(sample)).collect()));
    }

    /// Draws it under its title and legend, with a button that exports it.
    pub fn show(self, interface: &mut Interface, ui: &mut Ui, world: &mut World, height: f32) {
        let listed = || self.series.iter().filter(|series| self.series.len() > 1 && !series.unlisted);
        let legend = |ui: &mut Ui| {
            for series in listed() {
                ui.label(RichText::new(&series.name).small().color(series.colour));
            }
        };
        let fits_beside_title = listed().count() <= 3;
        ui.horizontal(|ui| {
            ui.label(self.title);
            if fits_beside_title {
                legend(ui);
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.small_button(RichText::new("CSV").small()).on_hover_text("Export what this plot shows").clicked()
                {
                    interface.files.ask(Purpose::Export(self.name, self.csv()), world);
                }
            });
        });
        if !fits_beside_title {
            ui.horizontal_wrapped(legend);
        }
        let unit = self.x.1;
        let plot = Plot::new(self.name).height(height).include_y(0.0).grid_color(theme::GRID);
        let plot = plot
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false);
        let x_axis = AxisHints::new_x()
            .label_spacing(0.0..=1.0)
            .formatter(|mark, _| format!("{} {unit}", axis_number(mark.value)));
        let y_axis = AxisHints::new_y()
            .label_spacing(0.0..=1.0)
            .min_thickness(30.0)
            .formatter(|mark, _| axis_number(mark.value));
        let plot =
            plot.set_margin_fraction(egui::vec2(0.0, 0.06)).custom_x_axes(vec![x_axis]).custom_y_axes(vec![y_axis]);
        let plot = plot
            .x_grid_spacer(|input| round_marks(input, 5.0))
            .y_grid_spacer(|input| round_marks(input, f64::from(height) / 30.0));
        // A new run fills the plot from the left, instead of stretching over it.
        let plot = if self.x.0 == "time" {
            plot.include_x(self.xs.first().map_or(0.0, |first| first + SPAN / 4.0))
        } else {
            plot
        };
        ui.scope(|ui| {
            ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
            plot.show(ui, |plot| {
                for series in &self.series {
                    let points = self.xs.iter().zip(&series.values).filter(|(_, y)| y.is_finite());
                    if series.bars {
                        let width = self.xs.get(1).map_or(1.0, |second| second - self.xs[0]);
                        let bar = |(x, y): (&f64, &f64)| {
                            Bar::new(*x, *y)
                                .width(0.9 * width)
                                .fill(series.colour.gamma_multiply(0.45))
                                .stroke(egui::Stroke::NONE)
                        };
                        plot.bar_chart(BarChart::new(&series.name, points.map(bar).collect()));
                    } else {
                        plot.line(
                            Line::new(&series.name, points.map(|(x, y)| [*x, *y]).collect::<Vec<_>>())
                                .color(series.colour)
                                .width(1.6),
                        );
                    }
                }
            });
        });
    }

    fn csv(&self) -> String {
        // A species is named by the user: quotes keep its commas in, and the plot's name in front
        // keeps a spreadsheet from taking it for a formula.
        let heading = |series: &Series| format!(",\"{} {}\"", self.name, series.name.replace('"', "\"\""));
        let mut table = format!("{}{}\n", self.x.0, self.series.iter().map(heading).collect::<String>());
        for (row, x) in self.xs.iter().enumerate() {
            let cell = |series: &Series| {
                if series.values[row].is_nan() { ",".into() } else { format!(",{}", series.values[row]) }
            };
            table += &format!("{x}{}\n", self.series.iter().map(cell).collect::<String>());
        }
        table
    }
}

/// At most about `most` marks, at 1, 2 or 5 times a power of ten.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput, most: f64) -> Vec<GridMark> {
    let least = (high - low) / most;
    let power = 10_f64.powf(least.log10().floor());
    let step_size = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power;
    let values = (0..=most as u32).map(|mark| ((low / step_size).ceil() + f64::from(mark)) * step_size);
    values.take_while(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn axis_number(value: f64) -> String {
    let (scaled, prefix) = match value.abs() {
        size if size >= 1e6 => (value / 1e6, "M"),
        size if size >= 1e4 => (value / 1e3, "k"),
        _ => (value, ""),
    };
    crate::measure::significant(scaled) + prefix
}
