//! The rows for an obstacle's shape, as it lies before any motion.

use crate::physics::{CircularArc, Obstacle, Polyline, Room, Segment, Stairs};
use crate::scene::{Listed, Similarity, arc_ends, tidy};
use crate::ui::form::{Form, Words, degrees_of, polar, reading};
use bevy::math::DVec2;
use bevy_egui::egui::Ui;

const CENTRE: Words = Words("Centre", "m", "From the room's bottom left corner");

pub fn name(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Stairs(_) => "Staircase",
        Obstacle::Segment(_) => "Line",
        Obstacle::Peg(_) => "Peg",
        Obstacle::CircularArc(arc) if arc.extent() == 360.0 => "Ring",
        Obstacle::CircularArc(_) => "Arc",
        Obstacle::Polyline(path) if path.box_sides().is_some() => "Box",
        Obstacle::Polyline(path) if path.closed => "Polygon",
        Obstacle::Polyline(_) => "Path",
    }
}

pub fn main_sliders(form: &mut Form, ui: &mut Ui, listed: &mut Listed<Obstacle>, room: &Room) {
    if let Obstacle::Stairs(stairs) = &mut listed.base {
        staircase(form, ui, stairs, room);
        let words = Words("Restitution", "", "The share of its speed that a ball keeps on a step");
        form.slider(ui, words, &mut stairs.restitution, 0.0..=1.0);
    }
}

pub fn shape(form: &mut Form, ui: &mut Ui, listed: &mut Listed<Obstacle>, room: &Room) {
    let middle = listed.middle();
    match &mut listed.base {
        Obstacle::Stairs(stairs) => {
            form.vector(ui, Words("Top", "m", "The left end of the top step"), &mut stairs.top_left);
            staircase(form, ui, stairs, room);
        }
        Obstacle::Segment(segment) => line(form, ui, segment),
        Obstacle::Peg(peg) => {
            form.vector(ui, CENTRE, &mut peg.position);
            form.field(ui, Words("Radius", "m", "Of the peg"), &mut peg.radius);
        }
        Obstacle::CircularArc(circular) => arc(form, ui, circular),
        Obstacle::Polyline(polyline) => {
            if let Some(similarity) = path(form, ui, polyline, middle) {
                similarity.apply_to(&mut listed.base);
            }
        }
    }
}

fn staircase(form: &mut Form, ui: &mut Ui, stairs: &mut Stairs, room: &Room) {
    let before = f64::from(stairs.steps);
    let words = Words("Steps", "", "More steps are smaller, so the staircase keeps its size");
    form.count(ui, words, &mut stairs.steps, 1.0..=40.0);
    let steps = f64::from(stairs.steps.max(1));
    if steps != before {
        stairs.step_width *= before / steps;
        stairs.step_height *= before / steps;
    }
    let widest = (room.width - stairs.top_left.x).max(room.width / 10.0) / steps;
    form.slider(ui, Words("Step width", "m", "Of each tread"), &mut stairs.step_width, widest / 10.0..=widest);
    // The foot stays where it is, and the top rises or sinks.
    let (foot, height) = (stairs.tread(stairs.steps).y.max(0.0), stairs.step_height);
    let tallest = (0.9 * room.height - foot).max(room.height / 10.0) / steps;
    let words = Words("Step height", "m", "The drop from one tread to the next");
    form.slider(ui, words, &mut stairs.step_height, tallest / 10.0..=tallest);
    if stairs.step_height != height {
        stairs.top_left.y = tidy(foot + steps * stairs.step_height);
    }
}

fn line(form: &mut Form, ui: &mut Ui, line: &mut Segment) {
    let (length, degrees) = (line.from.distance(line.to), degrees_of(line.to - line.from));
    let typed_length = form.positive(ui, Words("Length", "m", "Its lower end stays where it is"), length);
    // The angle is the slope's, whichever way the line was drawn.
    let slope = 90.0 - (90.0 - degrees).rem_euclid(180.0);
    let typed_slope = form.derived(ui, Words("Angle", "°", "From level; positive rises to the right"), slope);
    if typed_length.or(typed_slope).is_some() {
        let (fixed, moved) =
            if line.from.y <= line.to.y { (line.from, &mut line.to) } else { (line.to, &mut line.from) };
        let along = polar(typed_length.unwrap_or(length), typed_slope.unwrap_or(slope));
        let keeps_way = if along.y == 0.0 { along.dot(*moved - fixed) >= 0.0 } else { along.y > 0.0 };
        *moved = (fixed + if keeps_way { along } else { -along }).map(tidy);
    }
    form.vector(ui, Words("Start", "m", "One end"), &mut line.from);
    form.vector(ui, Words("End", "m", "The other end"), &mut line.to);
}

fn arc(form: &mut Form, ui: &mut Ui, arc: &mut CircularArc) {
    form.vector(ui, CENTRE, &mut arc.centre);
    form.field(ui, Words("Radius", "m", "Of its circle"), &mut arc.radius);
    let start = form.derived(ui, Words("Starts at", "°", "Anticlockwise from the right of its centre"), arc.degrees[0]);
    let extent = form.positive(ui, Words("Covers", "°", "Anticlockwise from its start; 360 is a ring"), arc.extent());
    if start.or(extent).is_some() {
        arc.degrees = arc_ends(start.unwrap_or(arc.degrees[0]), extent.unwrap_or(arc.extent()));
    }
}

/// It returns a change to the whole, if one has been typed.
fn path(form: &mut Form, ui: &mut Ui, path: &mut Polyline, middle: DVec2) -> Option<Similarity> {
    let moved = form.derived_point(ui, CENTRE, middle).map(|typed| Similarity::shift(typed - middle));
    let mut resized = None;
    if let Some(mut sides) = path.box_sides() {
        for (place, name) in ["Width", "Height"].into_iter().enumerate() {
            if let Some(length) = form.positive(ui, Words(name, "m", "Its centre stays"), sides[place].length()) {
                sides[place] = sides[place].normalize() * length;
                path.set_box(middle - (sides[0] + sides[1]) / 2.0, sides);
            }
        }
    } else {
        let length: f64 = path.points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let length =
            length + if path.closed { path.points[0].distance(path.points[path.points.len() - 1]) } else { 0.0 };
        let typed = form.positive(ui, Words("Length", "m", "Along it. Another resizes the whole."), length);
        resized = typed.map(|typed| Similarity::resize(middle, typed / length));
    }
    let degrees = degrees_of(path.points[1] - path.points[0]);
    let words = Words("Angle", "°", "Of its first side, anticlockwise from level");
    let turned = form.derived(ui, words, degrees).map(|typed| Similarity::turn(middle, typed - degrees));
    if path.box_sides().is_none() {
        reading(ui, Words("Corners", "", "Drag them with Select"), path.points.len().to_string());
        form.switch(ui, "Closed", "A line joins the last corner to the first", &mut path.closed);
    }
    moved.or(resized).or(turned)
}
