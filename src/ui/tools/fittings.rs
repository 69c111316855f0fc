//! The Link and Emitter tools.

use super::draw::describe_line;
use super::snap::to_step;
use super::{Bench, Press, picking};
use crate::scene::{Ball, BallId, Emitter, ListedEnd, ListedKind, ListedLink, Part, RATE, Scatter, Span, tidy};
use crate::session::Changes;
use crate::ui::canvas::round_step;
use crate::ui::{Request, Requests};
use bevy::math::DVec2;

/// A new spring's stiffness for each kilogram of its ball, N/m. It gives a period of about a second.
const STIFFNESS_PER_KILOGRAM: f64 = 40.0;
/// The share of its stream, and in the end of the room, that a new emitter fills with the squares around its balls.
const STREAM_FILL: f64 = 0.3;

impl ListedLink {
    /// The same link as another kind, with what that needs. `length` is its present one, m, and `mass` its
    /// ball's, kg.
    pub fn as_kind(self, kind: ListedKind, length: f64, mass: f64) -> Self {
        match kind {
            // With a length of its own, a spring is stretched when its ball is moved.
            ListedKind::Spring => {
                let stiffness = self.stiffness.or(Some(tidy(STIFFNESS_PER_KILOGRAM * mass)));
                Self { kind, stiffness, length: self.length.or(Some(tidy(length))), ..self }
            }
            _ if self.kind == ListedKind::Spring => Self { kind, stiffness: None, damping: None, length: None, ..self },
            _ => Self { kind, ..self },
        }
    }
}

pub fn link(bench: &Bench, press: &Press, out: &mut Requests) {
    let Bench { canvas, world, snap, options } = bench;
    let ball_at = |point| -> Option<(BallId, Ball)> {
        let id = *picking::balls_at(canvas, point, world).first()?;
        Some((id, id.state(world)?))
    };
    let (first, second) = (ball_at(press.start), ball_at(press.cursor));
    let ((from, ball), other, loose_end) = match (first, second.filter(|second| Some(*second) != first)) {
        (Some(first), second) => (first, second, press.cursor),
        (None, Some(second)) => (second, None, press.start),
        (None, None) => {
            canvas.line(press.start, press.cursor, (1.5, canvas.colours.weak_text));
            return out.send_if(press.is_last, Request::Complain("A link needs a ball at one end at least.".into()));
        }
    };
    let end = other.map_or_else(|| snap.line_end(ball.position, loose_end), |(_, other)| other.position);
    if !press.is_drag || end == ball.position {
        return;
    }
    if !press.is_last {
        canvas.line(ball.position, end, (2.5, canvas.colours.accent));
        return canvas.tell(press.cursor, describe_line(ball.position, end));
    }
    let to = other.map_or(ListedEnd::Point(end), |(id, _)| ListedEnd::Ball(id.0));
    let (id, kind) = (Default::default(), ListedKind::Rod);
    let rod = ListedLink { id, kind, from: from.0, to, length: None, stiffness: None, damping: None };
    let link = rod.as_kind(options.link, ball.position.distance(end), ball.mass);
    out.send(Request::Build(Changes::adding(world, Vec::new(), vec![Part::Link(link)])));
}

pub fn emitter(Bench { canvas, world, snap, options }: &Bench, press: &Press, out: &mut Requests) {
    let start = snap.point(press.start);
    let end = if press.is_drag { start.with_x(snap.point(press.cursor).x) } else { start };
    canvas.line(start, end, (3.0, canvas.colours.accent));
    if !press.is_last {
        return;
    }
    let Scatter { radius, radius_shape, mass, mass_rule, colour, species, restitution, friction, inertia, .. } =
        options.recipe();
    // An emitter draws its radii evenly, so it takes the even range with the same spread.
    let spread = radius_shape.map_or(f64::INFINITY, |shape| radius.middle() * (3.0 / shape).sqrt());
    let radius = Span { min: radius.min.max(radius.middle() - spread), max: radius.max.min(radius.middle() + spread) };
    let width = tidy(start.distance(end).max(4.0 * radius.max));
    let speed = snap.size(canvas.room.height / 3.0);
    let square = (2.0 * radius.middle()).powi(2);
    let limit = (STREAM_FILL * canvas.room.size().element_product() / square).clamp(10.0, 1e5);
    let emitter = Emitter {
        position: start.midpoint(end),
        velocity: DVec2::NEG_Y * speed,
        width,
        rate: (STREAM_FILL * width * speed / square).ceil().min(RATE.max),
        limit: to_step(limit, round_step(limit / 10.0)) as u32,
        radius,
        mass,
        mass_rule,
        colour,
        species,
        restitution,
        friction,
        inertia,
        ..Emitter::default()
    };
    out.send(Request::Build(Changes::adding(world, Vec::new(), vec![Part::Emitter(emitter)])));
}
