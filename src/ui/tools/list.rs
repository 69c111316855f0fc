//! The tools, in the order of the toolbar.

use crate::ui::icons;
use bevy_egui::egui::Key;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    Select,
    #[default]
    Add,
    Stir,
    Erase,
    Line,
    Box,
    Polygon,
    Arc,
    Freehand,
    Peg,
    Stairs,
    Link,
    Emitter,
    Ruler,
}

pub struct Entry {
    pub tool: Tool,
    pub name: &'static str,
    pub icon: &'static str,
    pub key: Key,
    /// How it is used.
    pub hint: &'static str,
}

const fn entry(tool: Tool, name: &'static str, icon: &'static str, key: Key, hint: &'static str) -> Entry {
    Entry { tool, name, icon, key, hint }
}

pub const TOOLS: [Entry; 14] = [
    entry(Tool::Select, "Select", icons::CURSOR, Key::G, "Click or frame things; drag to move, push or fling them"),
    entry(Tool::Add, "Add", icons::PLUS_CIRCLE, Key::A, "Click for a ball, drag to throw it, hold to pour"),
    entry(Tool::Stir, "Stir", icons::SPIRAL, Key::S, "Drag through the balls to sweep them along"),
    entry(Tool::Erase, "Erase", icons::ERASER, Key::E, "Drag over anything"),
    entry(Tool::Line, "Line", icons::LINE_SEGMENT, Key::L, "Drag; it snaps to 15°, walls and ends, unless Alt is held"),
    entry(Tool::Box, "Box", icons::RECTANGLE, Key::B, "Drag from corner to corner"),
    entry(
        Tool::Polygon,
        "Polygon",
        icons::POLYGON,
        Key::N,
        "Click each corner; the first closes it, Enter leaves it open",
    ),
    entry(Tool::Arc, "Arc", icons::RAINBOW, Key::C, "Drag to the right for a bowl, to the left for a dome"),
    entry(Tool::Freehand, "Freehand", icons::SCRIBBLE, Key::D, "Draw any curve; it is smoothed"),
    entry(Tool::Peg, "Peg", icons::CIRCLE, Key::O, "Click to place one, or drag out its radius"),
    entry(Tool::Stairs, "Staircase", icons::STEPS, Key::T, "Drag from the top step to the foot"),
    entry(Tool::Link, "Link", icons::LINK, Key::K, "Drag from a ball to another, or to a fixed point"),
    entry(Tool::Emitter, "Emitter", icons::SHOWER, Key::M, "Click for a spout that pours, or drag out its width"),
    entry(Tool::Ruler, "Ruler", icons::RULER, Key::U, "Drag to measure; two that share an end show their angle"),
];
