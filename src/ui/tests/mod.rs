//! A driver that operates the real panels, as a user would.

mod editor;
mod panels;

use super::*;
use crate::measure::{Followed, History};
use crate::physics::{BallCollisions, Physics, Playback, Room, SolverMemory, Stairs};
use crate::scene::{Scene, Source};
use crate::session::tests::{balls, play, world_with};
use bevy::math::{DVec2, Vec2};
use bevy_egui::egui;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

const SIZE: Vec2 = Vec2::new(1280.0, 1000.0);

struct Window(Harness<'static, (Interface, World)>);

impl Window {
    fn with(scene: &'static str) -> Self {
        Self::of_size(scene, SIZE)
    }

    fn of_size(scene: &'static str, size: Vec2) -> Self {
        let builder = Harness::builder().with_size(size.to_array()).with_step_dt(1.0 / 60.0);
        let show = |ui: &mut Ui, (interface, world): &mut (Interface, World)| interface.show(ui, world);
        let mut window = Self(builder.build_ui_state(show, (Interface::default(), world_with(scene, &[]))));
        window.0.run_steps(3);
        window
    }

    fn world(&mut self) -> &mut World {
        &mut self.0.state_mut().1
    }

    fn physics(&mut self) -> Physics {
        *self.world().resource()
    }

    fn count(&mut self) -> usize {
        balls(self.world()).len()
    }

    fn notice(&self) -> &str {
        &self.0.state().0.notice.text
    }

    fn scene(&self) -> &Scene {
        self.0.state().1.resource()
    }

    fn open(&mut self, path: &std::path::Path) {
        let (interface, world) = self.0.state_mut();
        interface.carry_out(Request::Open(Source::File(path.into())), world);
        self.0.run_steps(3);
    }

    fn press(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(20);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    fn enter(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    fn type_in(&mut self, name: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, name).click();
        self.0.run_steps(2);
        self.enter(text);
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerMoved(pos));
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
    }

    /// Presses at the first point, passes the others and lets go at the last.
    fn drag(&mut self, points: &[Pos2]) {
        self.button(points[0], true);
        points[1..].iter().for_each(|point| self.0.event(Event::PointerMoved(*point)));
        self.button(points[points.len() - 1], false);
        self.0.run_steps(2);
    }

    fn slide(&mut self, name: &str, share: f32) {
        let rail = self.0.get_by_role_and_label(Role::Slider, name).rect();
        self.drag(&[rail.center(), rail.lerp_inside([share, 0.5])]);
    }

    fn at(&self, x: f64, y: f64) -> Pos2 {
        let (interface, world) = self.0.state();
        let size = self.0.ctx.viewport_rect().size();
        interface.framing.pixel_of(world.resource(), Vec2::new(size.x, size.y), DVec2::new(x, y)).to_array().into()
    }
}
