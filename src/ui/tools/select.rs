//! The Select tool: choosing things, and dragging them or their handles.

use super::add::{ARROW_TIME, show_throw};
use super::handles::{Chosen, Handle};
use super::knobs::move_knob;
use super::snap::to_step;
use super::tether::{Tether, fit_links};
use super::{Bench, Press, picking};
use crate::physics::{Playback, STEP, limits};
use crate::scene::{Ball, BallId, Part, Similarity, tidy};
use crate::session::{Changes, Selection};
use crate::ui::canvas::{Figure, figures};
use crate::ui::form::{degrees_of, pair, polar, rounded};
use crate::ui::theme::SeeThrough;
use crate::ui::{Request, Requests};
use bevy::math::{DVec2, Vec2Swizzles};
use bevy_egui::egui::{self, CursorIcon};

/// What is held during play closes on the cursor in about this time, s. That smooths the mouse's jerks.
const GRIP_TIME: f64 = 0.06;
/// A ball that is pressed for this long is held even if the mouse stays still, s.
const CATCH_TIME: f64 = 0.3;

pub struct Drag {
    grip: Grip,
    /// The selection before the press.
    before: Selection,
    /// What a click, with no drag, selects.
    clicked: Selection,
    /// What is in hand, as it was at the press.
    balls: Vec<(BallId, Ball)>,
    figures: Vec<Figure>,
    tether: Option<Tether>,
}

enum Grip {
    /// The press was on nothing.
    Frame,
    Body,
    /// With where it was.
    Handle(Handle, DVec2),
}

pub fn cursor_icon(bench: &Bench, chosen: &Chosen, cursor: DVec2) -> CursorIcon {
    if chosen.handle_at(bench, cursor).is_some() {
        CursorIcon::PointingHand
    } else if picking::pick(bench.canvas, cursor, bench.world).is_empty() {
        CursorIcon::Default
    } else {
        CursorIcon::Grab
    }
}

impl Drag {
    pub(super) fn begin(bench: &Bench, press: &Press, has_handles: bool, out: &mut Requests) -> Self {
        let world = bench.world;
        let before = world.resource::<Selection>().clone();
        let handle = has_handles.then(|| Chosen::of(world).handle_at(bench, press.start)).flatten();
        let candidates = picking::candidates(bench.canvas, press.start, world);
        let likeliest = candidates.first().cloned().unwrap_or_default();
        // Clicking again goes on to what lies beneath.
        let again = candidates.iter().position(|candidate| *candidate == before);
        let (grip, held, clicked) = match (handle, again) {
            (Some((handle, place)), _) => (Grip::Handle(handle, place), before.clone(), before.clone()),
            _ if likeliest.is_empty() && press.has_shift => (Grip::Frame, likeliest, before.clone()),
            _ if likeliest.is_empty() => (Grip::Frame, likeliest.clone(), likeliest),
            _ if press.has_shift && before.includes(&likeliest) => {
                (Grip::Body, before.clone(), before.without(&likeliest))
            }
            _ if press.has_shift => (Grip::Body, before.with(&likeliest), before.with(&likeliest)),
            (_, Some(place)) if place == 0 || !before.ball_ids().is_empty() => {
                (Grip::Body, before.clone(), candidates[(place + 1) % candidates.len()].clone())
            }
            _ if before.includes(&likeliest) => (Grip::Body, before.clone(), likeliest),
            _ => (Grip::Body, likeliest.clone(), likeliest),
        };
        out.send_if(!held.is_empty(), Request::Select(held.clone()));
        let (balls, figures) = (held.balls(world), figures(world, |id| held.has_part(id)));
        let tether = if let ([(id, _)], []) = (&balls[..], &figures[..]) { Tether::of(*id, world) } else { None };
        Self { grip, before, clicked, balls, figures, tether }
    }

    pub(super) fn follow(&self, bench: &Bench, press: &Press, out: &mut Requests) {
        let is_catch = !bench.is_paused() && !self.balls.is_empty() && press.age > CATCH_TIME;
        if !press.is_drag && !is_catch {
            return out.send_if(press.is_last, Request::SelectAndInspect(self.clicked.clone()));
        }
        let mut changes = match self.grip {
            Grip::Frame => return self.frame(bench, press, out),
            Grip::Body if bench.is_paused() => self.place(bench, press),
            Grip::Body => self.push(bench, press),
            Grip::Handle(handle, place) => self.pull_handle(bench, press, handle, place),
        };
        // Only a ball in flight needs steering while the mouse is still.
        let is_steering = matches!(self.grip, Grip::Body) && !bench.is_paused();
        if press.cursor == press.before {
            changes.parts.clear();
        }
        if press.cursor == press.before && !is_steering || is_steering && press.is_last {
            changes.balls.clear();
        }
        if !bench.is_paused() {
            changes.push_steps = Some((grip_time(bench, press) / STEP).round());
        }
        out.change(fit_links(changes, bench.world));
    }

    fn frame(&self, Bench { canvas, world, .. }: &Bench, press: &Press, out: &mut Requests) {
        let corners = [press.start, press.cursor];
        if press.is_last {
            let framed = picking::framed(corners, world);
            out.send(Request::SelectAndInspect(if press.has_shift { self.before.with(&framed) } else { framed }));
        } else {
            let accent = canvas.colours.accent;
            canvas.painter.rect(
                canvas.rect(corners),
                0,
                accent.see_through(0.1),
                (1.0, accent),
                egui::StrokeKind::Middle,
            );
        }
    }

    fn transformed(&self, similarity: Similarity) -> Changes {
        Changes {
            balls: self.balls.iter().map(|(id, ball)| (*id, similarity.ball(ball))).collect(),
            parts: self.figures.iter().map(|figure| figure.transformed(&similarity)).collect(),
            ..Changes::default()
        }
    }

    /// As much of a shift as keeps the balls and the emitters in the room.
    fn within_room(&self, shift: DVec2, bench: &Bench) -> DVec2 {
        let corner = DVec2::new(bench.canvas.room.width, bench.canvas.room.headroom());
        let emitters = self.figures.iter().filter_map(|figure| match figure.part {
            Part::Emitter(emitter) => Some((emitter.position, 0.0)),
            _ => None,
        });
        let discs = self.balls.iter().map(|(_, ball)| (ball.position, ball.radius)).chain(emitters);
        discs.fold(shift, |shift, (centre, radius)| {
            shift.min((corner - radius - centre).max(DVec2::ZERO)).max((radius - centre).min(DVec2::ZERO))
        })
    }

    /// The shift of the drag. Near an axis it keeps to that, so that a piston stays between its walls.
    fn shift(&self, bench: &Bench, press: &Press) -> DVec2 {
        let shift = press.cursor - press.start;
        let slack = DVec2::splat(bench.snap.reach()).max(0.08 * shift.abs().yx()) * f64::from(bench.snap.is_on);
        let is_minor = shift.abs().cmplt(slack) & shift.abs().cmplt(shift.abs().yx());
        DVec2::select(is_minor, DVec2::ZERO, shift)
    }

    /// Moves things while time stands still.
    fn place(&self, bench: &Bench, press: &Press) -> Changes {
        let Bench { canvas, world, snap, .. } = bench;
        let ([(id, ball)], []) = (&self.balls[..], &self.figures[..]) else {
            let shift = self.within_room(snap.rounded(self.shift(bench, press)), bench);
            canvas.tell(press.cursor, format!("moved by {} m", pair(shift)));
            return self.transformed(Similarity::shift(shift));
        };
        let mut target = ball.position + self.within_room(press.cursor - press.start, bench);
        let Some(tether) = self.tether.as_ref().filter(|_| snap.is_on) else {
            let position = snap.seat(target, ball.radius, Some(*id));
            canvas.tell(press.cursor, format!("{} m", pair(position)));
            return Changes::to_balls(vec![(*id, Ball { position, ..*ball })]);
        };
        if let Some((pivot, length)) = tether.pivot().filter(|(pivot, length)| target.distance(*pivot) > 0.8 * length) {
            let degrees = snap.degrees(degrees_of((target - pivot).perp()));
            target = pivot + polar(length, degrees - 90.0);
            canvas.tell(press.cursor, format!("{}° from the vertical", rounded(degrees.abs())));
        }
        tether.pull(*id, target, world)
    }

    /// Moves things during play. Balls are steered by their velocities, so they push others aside and fly on
    /// when they are let go.
    fn push(&self, bench: &Bench, press: &Press) -> Changes {
        let shift = if self.figures.is_empty() { press.cursor - press.start } else { self.shift(bench, press) };
        let mut changes = self.transformed(Similarity::shift(self.within_room(shift, bench)));
        let targets = std::mem::take(&mut changes.balls);
        for (id, ball) in Selection::new(targets.iter().map(|(id, _)| *id), []).balls(bench.world) {
            let target = targets[targets.partition_point(|(other, _)| *other < id)].1.position;
            let velocity = ((target - ball.position) / grip_time(bench, press)).clamp_length_max(limits::VELOCITY.max);
            changes.balls.push((id, Ball { velocity, ..ball }));
        }
        changes
    }

    fn pull_handle(&self, bench: &Bench, press: &Press, handle: Handle, place: DVec2) -> Changes {
        let Bench { canvas, world, snap, .. } = bench;
        let moved = press.cursor - press.start;
        let with_ball = |change: &dyn Fn(&mut Ball)| {
            let mut balls = self.balls.clone();
            balls.iter_mut().for_each(|(_, ball)| change(ball));
            Changes::to_balls(balls)
        };
        match handle {
            Handle::Turn { about } => {
                let degrees = snap.degrees((press.start - about).angle_to(press.cursor - about).to_degrees());
                canvas.tell(press.cursor, format!("turned by {}°", rounded(degrees)));
                self.transformed(Similarity::turn(about, degrees))
            }
            Handle::Resize { pulled, about } => {
                let diagonal = pulled - about;
                let scale = (diagonal + moved).dot(diagonal) / diagonal.length_squared();
                let scale = to_step(scale, if snap.is_on { 0.05 } else { 0.001 }).max(0.05);
                canvas.tell(press.cursor, format!("{}%", rounded(100.0 * scale)));
                self.transformed(Similarity::resize(about, scale))
            }
            Handle::Knob(knob) => {
                let reshaped = self.figures.iter().map(|Figure { part, placement, .. }| {
                    let (mut part, target) = (part.clone(), placement.inverse().apply(place + moved));
                    let snap = snap.ignoring(part.id());
                    canvas.tell(press.cursor, move_knob(&mut part, knob, target, &snap));
                    part
                });
                Changes::to_parts(reshaped.collect())
            }
            Handle::Radius => with_ball(&|ball| {
                let growth = (place + moved).distance(ball.position) - place.distance(ball.position);
                ball.radius = snap.size(tidy(ball.radius + growth));
                canvas.tell(press.cursor, format!("radius {} m", rounded(ball.radius)));
            }),
            Handle::Velocity => with_ball(&|ball| {
                let arrow = place + moved - ball.position;
                ball.velocity =
                    if arrow.length() < snap.reach() { DVec2::ZERO } else { snap.vector(arrow / ARROW_TIME) };
                show_throw(canvas, ball, world);
            }),
        }
    }
}

/// In simulated seconds. It outlasts a frame, or what is held would overshoot.
fn grip_time(bench: &Bench, press: &Press) -> f64 {
    (GRIP_TIME.max(1.3 * press.frame) * bench.world.resource::<Playback>().speed).max(STEP)
}
