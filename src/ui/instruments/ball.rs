//! Single balls: a table of the few, and the motion of one over time.

use super::chart::Chart;
use crate::measure::{BallSample, Followed, History};
use crate::scene::{self, BallId};
use crate::session::Changes;
use crate::ui::canvas::colour32;
use crate::ui::form::{Form, Words, cell, pair, reading, rounded, steadied};
use crate::ui::{Requests, theme};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

/// A scene with more balls than this has no table of them.
const MOST_IN_TABLE: usize = 8;
const PLOT_HEIGHT: f32 = 104.0;

type Quantity = fn(&BallSample) -> DVec2;

fn swatch(ui: &mut Ui, id: BallId, ball: &scene::Ball) {
    let (dot, _) = ui.allocate_exact_size(egui::Vec2::splat(10.0), egui::Sense::hover());
    ui.painter().circle_filled(dot.center(), 5.0, colour32(ball.colour.unwrap_or_default()));
    ui.label(format!("Ball {}", id.0));
}

/// The mass and the velocity of every ball, if there are few.
pub fn table(ui: &mut Ui, world: &World, out: &mut Requests) {
    if scene::reading::<&BallId>(world).iter(world).len() > MOST_IN_TABLE {
        return;
    }
    let width = (ui.available_width() - 84.0) / 3.0;
    ui.horizontal(|ui| {
        for (heading, width) in [("", 60.0), ("mass, kg", width), ("vx, m/s", width), ("vy, m/s", width)] {
            cell(ui, width, |ui| ui.weak(heading));
        }
    });
    for (id, mut ball) in scene::present_balls(world, |_| true) {
        let mut form = Form::default();
        ui.horizontal(|ui| {
            cell(ui, 60.0, |ui| swatch(ui, id, &ball));
            for (part, value) in [("mass", &mut ball.mass), ("vx", &mut ball.velocity.x), ("vy", &mut ball.velocity.y)]
            {
                let name = format!("Ball {} {part}", id.0);
                form.number(ui, Words(&name, "", "What you type at time 0 is kept by Restart"), value, width);
            }
        });
        if form.submit(out) {
            out.change(Changes::to_balls(vec![(id, ball)]));
        }
    }
    ui.separator();
}

pub fn plots(ui: &mut Ui, world: &World, out: &mut Requests) {
    let Some((id, ball)) = world.resource::<Followed>().id().and_then(|id| Some((id, id.state(world)?))) else {
        ui.weak("Select a ball to follow it: right-click it, or click it with Select.");
        return;
    };
    ui.horizontal(|ui| swatch(ui, id, &ball));
    reading(ui, Words("Position", "m", "Of its centre"), pair(ball.position));
    reading(ui, Words("Speed", "m/s", "The size of its velocity"), rounded(steadied(ball.velocity.length())));

    let samples: Vec<_> = world.resource::<History>().motions.of(id).collect();
    let series = theme::colours(ui).series;
    let vectors: [(_, _, Quantity); 3] = [
        ("position", "Position, m", |sample| sample.position),
        ("velocity", "Velocity, m/s", |sample| sample.velocity),
        ("acceleration", "Acceleration, m/s²", |sample| sample.acceleration),
    ];
    for (name, title, vector) in vectors {
        let (mut chart, samples) = Chart::over_time(name, title, samples.iter().copied(), |sample| sample.time);
        chart.plot("x", series[0], &samples, |sample| steadied(vector(sample).x));
        chart.plot("y", series[1], &samples, |sample| steadied(vector(sample).y));
        chart.show(ui, PLOT_HEIGHT, out);
    }
    let (mut chart, samples) = Chart::over_time("spin", "Spin, rad/s", samples.iter().copied(), |sample| sample.time);
    chart.plot("anticlockwise", series[2], &samples, |sample| steadied(sample.spin));
    chart.show(ui, PLOT_HEIGHT, out);
}
