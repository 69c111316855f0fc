//! What the left mouse button does in the room.

mod add;
mod draw;
mod handle;

use super::Interface;
use super::canvas::Canvas;
use crate::physics::SolverMemory;
use crate::scene::{NextId, Scatter, Scene, SeededRng, Span, seeded_rng};
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, Key};

/// How far the mouse must move, in points, for a press to be a drag.
const DRAG_DISTANCE: f64 = 7.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Add,
    Grab,
    Stir,
    Erase,
    Segment,
    Peg,
    Emitter,
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub settings: Settings,
    press: Option<Press>,
}

/// What the things that the user adds are like.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub radius: Span,
    pub peg_radius: f64,
    pub restitution: f64,
}

/// One press of the button, from down to up.
#[derive(Clone, Copy)]
struct Press {
    start: DVec2,
    /// The cursor now and a frame ago, m.
    cursor: DVec2,
    before: DVec2,
    /// When it began, and how long it has lasted, in real seconds.
    began: f64,
    age: f64,
    /// The length of this frame, in real seconds.
    frame: f64,
    is_first: bool,
    is_last: bool,
    is_drag: bool,
    is_pouring: bool,
    /// The ball that is held, and its offset from the cursor.
    held: Option<(crate::scene::BallId, DVec2)>,
}

impl Tool {
    /// Each with its name, its key and how it is used.
    pub const ALL: [(Self, &str, Key, &str); 7] = [
        (Self::Add, "Add", Key::A, "Click to add, drag to aim a throw, hold to pour"),
        (Self::Grab, "Grab", Key::G, "Click a ball to select it, drag to move or fling it"),
        (Self::Stir, "Stir", Key::S, "Drag through the balls to sweep them along"),
        (Self::Erase, "Erase", Key::E, "Drag over balls, obstacles and emitters"),
        (Self::Segment, "Line", Key::L, "Drag to draw; ends snap to other lines and to walls"),
        (Self::Peg, "Peg", Key::O, "Click to place a peg"),
        (Self::Emitter, "Emitter", Key::M, "Click for a spout that pours, or drag out its width"),
    ];
}

impl Tools {
    pub fn for_scene(scene: &Scene) -> Self {
        let peg_radius = scene.pegs.first().map_or(scene.room.size().max_element() / 60.0, |peg| peg.radius);
        Self { settings: Settings { radius: scene.recipe().radius, peg_radius, restitution: 0.5 }, ..Self::default() }
    }

    pub fn choose(&mut self, tool: Tool) {
        self.tool = tool;
        self.press = None;
    }

    /// The scene's own kind of ball, at the size that the user has chosen and the same density.
    fn recipe(&self, world: &World) -> Scatter {
        let (own, radius) = (world.resource::<Scene>().recipe(), self.settings.radius);
        Scatter { radius, mass: own.mass_of(radius.middle()), ..own }
    }
}

/// A generator that differs for every ball that is added.
fn fresh_rng(world: &World) -> SeededRng {
    let moment = world.resource::<SolverMemory>().steps() << 32 | u64::from(world.resource::<NextId>().0);
    seeded_rng(world.resource::<Scene>().seed, !moment)
}

impl Interface {
    pub(super) fn use_tool(&mut self, canvas: &Canvas, response: &egui::Response, world: &mut World) {
        let (pointer, now, frame) = response.ctx.input(|input| (input.pointer.clone(), input.time, input.unstable_dt));
        let Some(cursor) = pointer.latest_pos().map(|pixel| canvas.point(pixel)) else {
            return self.tools.press = None;
        };
        // In a slow frame the button may go down and up again.
        let begins = pointer.primary_pressed()
            && (response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped());
        if begins && !self.files.is_open() {
            let start =
                response.ctx.input(|input| press_position(&input.events)).map_or(cursor, |pixel| canvas.point(pixel));
            let (is_first, is_last, is_drag, is_pouring) = (true, false, false, false);
            let (before, began, age, frame, held) = (start, now, 0.0, 0.0, None);
            self.tools.press = Some(Press {
                start,
                cursor: before,
                before,
                began,
                age,
                frame,
                is_first,
                is_last,
                is_drag,
                is_pouring,
                held,
            });
        }
        if response.hovered() || self.tools.press.is_some() {
            self.show_cursor(canvas, cursor, &response.ctx);
        }
        let Some(mut press) = self.tools.press.take() else { return };
        press.before = press.cursor;
        press.cursor = cursor;
        press.age = now - press.began;
        press.frame = f64::from(frame).clamp(0.004, 0.25);
        press.is_last = !pointer.primary_down();
        press.is_drag |= cursor.distance(press.start) > canvas.metres(DRAG_DISTANCE);
        match self.tools.tool {
            Tool::Add => self.add(canvas, &mut press, world),
            Tool::Grab => self.grab(canvas, &mut press, world),
            Tool::Stir => self.stir(canvas, &press, world),
            Tool::Erase => self.erase(canvas, &press, world),
            Tool::Segment => self.draw_segment(canvas, &press, world),
            Tool::Peg => self.place_peg(&press, world),
            Tool::Emitter => self.place_emitter(canvas, &press, world),
        }
        self.tools.press = (!press.is_last).then_some(Press { is_first: false, ..press });
    }

    fn show_cursor(&self, canvas: &Canvas, cursor: DVec2, ctx: &egui::Context) {
        let radius = match self.tools.tool {
            Tool::Stir => canvas.metres(handle::STIR_RADIUS),
            Tool::Erase => canvas.metres(handle::ERASER_RADIUS),
            Tool::Peg => self.tools.settings.peg_radius,
            Tool::Grab => return ctx.set_cursor_icon(egui::CursorIcon::Grab),
            Tool::Add | Tool::Segment | Tool::Emitter => return ctx.set_cursor_icon(egui::CursorIcon::Crosshair),
        };
        canvas.ring(cursor, radius, egui::Color32::from_white_alpha(110));
    }
}

/// Where the button went down in this frame. The cursor may have moved on since.
fn press_position(events: &[egui::Event]) -> Option<egui::Pos2> {
    events.iter().find_map(|event| match event {
        egui::Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed: true, .. } => Some(*pos),
        _ => None,
    })
}
