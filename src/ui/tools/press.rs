//! One press of the left button in the room, from down to up.

use crate::ui::canvas::Canvas;
use bevy::math::DVec2;
use bevy_egui::egui;

/// How far the mouse must move, in points, for a press to be a drag.
const DRAG_DISTANCE: f64 = 6.0;

#[derive(Clone, Copy, Default)]
pub struct Press {
    /// Where it began, where the cursor is and where it was a frame ago, m.
    pub start: DVec2,
    pub cursor: DVec2,
    pub before: DVec2,
    /// When it began, how long it has lasted and the length of this frame, in real seconds.
    began: f64,
    pub age: f64,
    pub frame: f64,
    pub is_first: bool,
    pub is_last: bool,
    pub is_drag: bool,
    pub is_pouring: bool,
    pub has_shift: bool,
    pub is_touch: bool,
}

impl Press {
    /// The press of this frame, if there is one, given that of the last.
    pub fn follow(last: Option<Self>, canvas: &Canvas, response: &egui::Response) -> Option<Self> {
        // In a slow frame the button may go down and up again.
        let is_in_room = response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
        response.ctx.input(|input| {
            let fresh = input.events.iter().filter(|_| is_in_room).find_map(|event| match event {
                egui::Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed: true, modifiers } => {
                    let start = canvas.point(*pos);
                    Some(Self {
                        start,
                        cursor: start,
                        began: input.time,
                        has_shift: modifiers.shift,
                        is_touch: input.any_touches(),
                        ..Self::default()
                    })
                }
                _ => None,
            });
            // A second finger turns a press into a pan.
            let press = fresh.or(last).filter(|_| input.multi_touch().is_none())?;
            let cursor = input.pointer.interact_pos().map_or(press.cursor, |pixel| canvas.point(pixel));
            Some(Self {
                cursor,
                before: press.cursor,
                age: input.time - press.began,
                frame: f64::from(input.unstable_dt).clamp(0.004, 0.25),
                is_first: fresh.is_some(),
                is_last: !input.pointer.primary_down(),
                is_drag: press.is_drag || cursor.distance(press.start) > canvas.metres(DRAG_DISTANCE),
                ..press
            })
        })
    }
}
