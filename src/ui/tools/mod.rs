//! What the left mouse button does in the room.

mod add;
mod brushes;
mod draw;
mod fittings;
mod handles;
mod knobs;
mod list;
mod picking;
mod press;
mod ruler;
mod select;
mod snap;
mod tether;

pub use list::{TOOLS, Tool};
pub use picking::{duplicate, everything};
pub use tether::fit_links;

use super::canvas::{Canvas, round_step};
use super::{Request, Requests};
use crate::physics::Playback;
use crate::scene::{ClickAction, ListedKind, Scatter, Span};
use crate::session::SetUp;
use crate::ui::theme::SeeThrough;
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::{self, CursorIcon, Ui};
use press::Press;
use snap::Snap;

/// A finger that stays still for this long selects, s.
const LONG_PRESS: f64 = 0.5;

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub options: Options,
    press: Option<Press>,
    /// What the Select tool has in hand.
    drag: Option<select::Drag>,
    /// The points so far of a polygon or a freehand curve.
    sketch: Vec<DVec2>,
    pub rulers: Vec<[DVec2; 2]>,
}

/// What the things that the user adds are like.
#[derive(Clone, Copy)]
pub struct Options {
    /// The scene's own kind of ball.
    own: Scatter,
    /// m.
    pub radius: f64,
    /// The radii spread about `radius` as those of the scene's own balls do.
    pub mixes_sizes: bool,
    pub click: ClickAction,
    /// m.
    pub peg_radius: f64,
    pub restitution: f64,
    pub arc_degrees: f64,
    pub link: ListedKind,
}

/// What a tool works with in one frame.
struct Bench<'a> {
    canvas: &'a Canvas,
    world: &'a World,
    snap: Snap<'a>,
    options: Options,
}

impl Default for Options {
    fn default() -> Self {
        Self::for_scene(&SetUp::default())
    }
}

impl Options {
    fn for_scene(set_up: &SetUp) -> Self {
        let scene = set_up.settings();
        let handy_radius = scene.room.size().min_element() / 32.0;
        let mut own = set_up.recipe();
        if own == Scatter::default() {
            own.radius = Span::at(snap::to_step(handy_radius, round_step(handy_radius / 10.0)));
        }
        Self {
            own,
            radius: crate::scene::tidy(own.radius.middle()),
            mixes_sizes: false,
            click: scene.click.action,
            peg_radius: scene.pegs.first().map_or(round_step(handy_radius / 2.0), |peg| peg.radius),
            // So a wall that is drawn into a gas does not cool it.
            restitution: scene.physics.wall_restitution,
            arc_degrees: 180.0,
            link: ListedKind::Rod,
        }
    }

    pub fn can_mix_sizes(&self) -> bool {
        self.own.radius.min < self.own.radius.max
    }

    /// The scene's own kind of ball, at the size that the user has chosen.
    pub fn recipe(&self) -> Scatter {
        let mixed = self.own.radius.scaled(self.radius / self.own.radius.middle());
        let radius = if self.mixes_sizes { mixed } else { Span::at(self.radius) };
        let radius_shape = self.own.radius_shape.filter(|_| self.mixes_sizes);
        Scatter { radius, radius_shape, mass: crate::scene::tidy(self.own.mass_of(self.radius)), ..self.own }
    }
}

impl Bench<'_> {
    fn is_paused(&self) -> bool {
        self.world.resource::<Playback>().paused
    }
}

impl Tools {
    pub fn for_scene(set_up: &SetUp) -> Self {
        Self { options: Options::for_scene(set_up), ..Self::default() }
    }

    pub fn choose(&mut self, tool: Tool) {
        self.let_go();
        self.tool = tool;
    }

    /// Drops whatever is being dragged or drawn, and says whether there was anything.
    pub fn let_go(&mut self) -> bool {
        let was_busy = self.press.is_some() || self.is_sketching();
        self.press = None;
        self.drag = None;
        self.sketch.clear();
        was_busy
    }

    pub fn is_sketching(&self) -> bool {
        !self.sketch.is_empty()
    }

    /// Ends a polygon where it is, as an open path.
    pub fn finish(&mut self, world: &World, out: &mut Requests) {
        if self.tool == Tool::Polygon {
            draw::build_path(std::mem::take(&mut self.sketch), false, &self.options, world, out);
        }
    }

    fn bench<'a>(&self, canvas: &'a Canvas, ctx: &egui::Context, world: &'a World) -> Bench<'a> {
        let snap = Snap::new(canvas, world, ctx.input(|input| !input.modifiers.alt));
        Bench { canvas, world, snap, options: self.options }
    }

    /// Follows the mouse for a frame.
    pub fn act(&mut self, canvas: &Canvas, response: &egui::Response, world: &World, out: &mut Requests) {
        let bench = &self.bench(canvas, &response.ctx, world);
        if let Some(pixel) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
            out.send(Request::SelectAndInspect(picking::pick(canvas, canvas.point(pixel), world)));
        }
        let Some(mut press) = Press::follow(self.press.take(), canvas, response) else { return };
        if press.is_touch && !press.is_drag && !press.is_last && press.age > LONG_PRESS && self.drag.is_none() {
            return out.send(Request::SelectAndInspect(picking::pick(canvas, press.start, world)));
        }
        if press.is_first {
            // Nobody wants a ball inside one that is lying still.
            let is_on_ball = self.tool == Tool::Add && bench.is_paused() && picking::is_in_ball(press.start, world);
            self.drag = (self.tool == Tool::Select || is_on_ball)
                .then(|| select::Drag::begin(bench, &press, self.tool == Tool::Select, out));
        }
        match (&self.drag, self.tool) {
            (Some(drag), _) => drag.follow(bench, &press, out),
            (None, Tool::Select) => {}
            (None, Tool::Add) => add::add(bench, &mut press, out),
            (None, Tool::Stir) => brushes::stir(bench, &press, out),
            (None, Tool::Erase) => brushes::erase(bench, &press, &mut self.rulers, out),
            (None, Tool::Line) => draw::line(bench, &press, out),
            (None, Tool::Box) => draw::rectangle(bench, &press, out),
            (None, Tool::Polygon) => draw::polygon(bench, &press, &mut self.sketch, out),
            (None, Tool::Arc) => draw::arc(bench, &press, out),
            (None, Tool::Freehand) => draw::freehand(bench, &press, &mut self.sketch, out),
            (None, Tool::Peg) => draw::peg(bench, &press, out),
            (None, Tool::Stairs) => draw::stairs(bench, &press, out),
            (None, Tool::Link) => fittings::link(bench, &press, out),
            (None, Tool::Emitter) => fittings::emitter(bench, &press, out),
            (None, Tool::Ruler) => ruler::measure(bench, &press, &mut self.rulers),
        }
        self.drag.take_if(|_| press.is_last);
        self.press = (!press.is_last).then_some(press);
    }

    /// Draws the selection, the rulers, and what a press would do.
    pub fn decorate(&self, ui: &mut Ui, canvas: &Canvas, response: &egui::Response, world: &World, out: &mut Requests) {
        let bench = &self.bench(canvas, ui.ctx(), world);
        ruler::show(canvas, &self.rulers);
        let cursor = response.hover_pos().map(|pixel| canvas.point(pixel));
        let chosen = handles::Chosen::of(world);
        chosen.highlight(canvas);
        if self.tool == Tool::Select && !self.press.is_some_and(|press| press.is_drag) {
            chosen.show_handles(ui, bench, out);
        }
        if self.tool == Tool::Polygon {
            draw::show_polygon(bench, &self.sketch, cursor);
        }
        let Some(cursor) = cursor else { return };
        let faint = (1.5, canvas.colours.text.see_through(0.5));
        match self.tool {
            Tool::Select => return ui.ctx().set_cursor_icon(select::cursor_icon(bench, &chosen, cursor)),
            Tool::Stir => return canvas.ring(cursor, canvas.metres(brushes::STIR_RADIUS), faint),
            Tool::Erase => return canvas.ring(cursor, canvas.metres(brushes::ERASER_RADIUS), faint),
            _ if self.press.is_some() || !canvas.room.contains(cursor) => {}
            Tool::Add if !bench.is_paused() => {}
            Tool::Add if picking::is_in_ball(cursor, world) => return ui.ctx().set_cursor_icon(CursorIcon::Grab),
            Tool::Add => canvas.ring(bench.snap.seat(cursor, self.options.radius, None), self.options.radius, faint),
            Tool::Peg => canvas.ring(bench.snap.rounded(cursor), self.options.peg_radius, faint),
            _ => canvas.ring(bench.snap.point(cursor), canvas.metres(3.0), faint),
        }
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
}
