//! A plot of a table of numbers, which can be exported as it is shown.

use crate::ui::canvas::round_step;
use crate::ui::files::Purpose;
use crate::ui::form::rounded;
use crate::ui::theme::SeeThrough;
use crate::ui::{Request, Requests, icons, theme};
use bevy_egui::egui::{self, Color32, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot, PlotUi, VLine};

/// The most and the least time that a plot over time spans, s.
const SPAN: f64 = 20.0;
const LEAST_SPAN: f64 = 2.0;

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
    /// A chart with no series yet, and the recent ones of `samples` that it is for.
    pub fn over_time<'a, S>(
        name: &'static str,
        title: &'static str,
        samples: impl DoubleEndedIterator<Item = &'a S> + Clone,
        time: impl Fn(&S) -> f64,
    ) -> (Self, Vec<&'a S>) {
        let since = samples.clone().next_back().map_or(0.0, |last| time(last) - SPAN);
        let samples: Vec<_> = samples.filter(|sample| time(sample) >= since).collect();
        let xs = samples.iter().map(|sample| time(sample)).collect();
        (Self { name, title, x: ("time", "s"), xs, series: Vec::new() }, samples)
    }

    pub fn plot<S>(&mut self, name: impl Into<String>, colour: Color32, samples: &[&S], value: impl Fn(&S) -> f64) {
        self.series.push(Series::line(name, colour, samples.iter().map(|sample| value(sample)).collect()));
    }

    /// Draws it under its title and legend, with a button that exports it.
    pub fn show(self, ui: &mut Ui, height: f32, out: &mut Requests) {
        self.heading(ui, out);
        let (unit, colours) = (self.x.1, theme::colours(ui));
        let x_axis = AxisHints::new_x()
            .label_spacing(0.0..=1.0)
            .formatter(|mark, _| format!("{} {unit}", axis_number(mark.value)));
        let y_axis = AxisHints::new_y()
            .label_spacing(0.0..=1.0)
            .min_thickness(30.0)
            .formatter(|mark, _| axis_number(mark.value));
        let mut plot = Plot::new(self.name)
            .height(height)
            .include_y(0.0)
            .grid_color(colours.line)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_x(false)
            .show_y(false)
            .set_margin_fraction(egui::vec2(0.0, 0.06))
            .custom_x_axes(vec![x_axis])
            .custom_y_axes(vec![y_axis])
            .x_grid_spacer(|input| round_marks(input, 5.0))
            .y_grid_spacer(|input| round_marks(input, f64::from(height) / 24.0));
        // A new run fills the plot from the left, instead of stretching over it.
        if self.x.0 == "time" {
            let first = self.xs.first().copied().unwrap_or_default();
            plot = plot.include_x(first).include_x(first + LEAST_SPAN);
        }
        if self.series.iter().flat_map(|series| &series.values).all(|value| *value == 0.0 || value.is_nan()) {
            plot = plot.include_y(1.0);
        }
        let shown = ui.scope(|ui| {
            ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
            plot.show(ui, |plot| {
                self.series.iter().for_each(|series| self.draw(plot, series));
                let cursor = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
                let distance = |row: &usize| (self.xs[*row] - cursor.x).abs();
                let row = (0..self.xs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
                plot.vline(VLine::new("cursor", self.xs[row]).color(colours.weak_text));
                Some(row)
            })
        });
        let response = shown.inner.response;
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Plot of {}", self.name)));
        if let Some(row) = shown.inner.inner {
            let tooltip =
                egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, egui::PopupAnchor::Pointer);
            tooltip.gap(14.0).show(|ui| self.values_in(ui, row));
        }
    }

    fn heading(&self, ui: &mut Ui, out: &mut Requests) {
        let are_several = self.series.iter().filter(|series| !series.unlisted).count() > 1;
        let listed = || self.series.iter().filter(|series| are_several && !series.unlisted);
        let legend = |ui: &mut Ui| {
            for series in listed() {
                ui.label(RichText::new(&series.name).small().color(series.colour));
            }
        };
        let fits_beside_title = self.title.len() + listed().map(|series| series.name.len() + 1).sum::<usize>() < 38;
        ui.horizontal(|ui| {
            ui.label(self.title);
            if fits_beside_title {
                legend(ui);
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let button =
                    egui::Button::new(RichText::new(icons::DOWNLOAD_SIMPLE).size(14.0)).frame_when_inactive(false);
                if icons::add(ui, button, &format!("Export {}", self.name), "What this plot shows, as a CSV table")
                    .clicked()
                {
                    out.send(Request::ChooseFile(Purpose::Export { name: self.name, table: self.csv() }));
                }
            });
        });
        if !fits_beside_title {
            ui.horizontal_wrapped(legend);
        }
    }

    fn draw(&self, plot: &mut PlotUi, series: &Series) {
        let points = self.xs.iter().zip(&series.values).filter(|(_, y)| y.is_finite());
        if series.bars {
            let width = 0.9 * self.xs.get(1).map_or(1.0, |second| second - self.xs[0]);
            let fill = series.colour.see_through(0.4);
            let bars = points.map(|(x, y)| Bar::new(*x, *y).width(width).fill(fill).stroke(egui::Stroke::NONE));
            plot.bar_chart(BarChart::new(&series.name, bars.collect()).allow_hover(false));
        } else {
            let points: Vec<_> = points.map(|(x, y)| [*x, *y]).collect();
            plot.line(Line::new(&series.name, points).color(series.colour).width(1.6).allow_hover(false));
        }
    }

    fn values_in(&self, ui: &mut Ui, row: usize) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.strong(format!("{} {} {}", self.x.0, crate::measure::to_digits(self.xs[row], 4), self.x.1));
        for series in self.series.iter().filter(|series| series.values[row].is_finite()) {
            ui.colored_label(series.colour, format!("{}: {}", series.name, rounded(series.values[row])));
        }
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
    let step_size = round_step((high - low) / most);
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
