//! The icons, from the Phosphor set, and buttons that show one.

use bevy_egui::egui::{Button, Response, RichText, Ui, WidgetInfo, WidgetType, vec2};

egui_phosphor::subset! {
    mod phosphor {
        use regular::{
            ARROW_COUNTER_CLOCKWISE, ARROW_U_UP_LEFT, ARROW_U_UP_RIGHT, CAMERA, CARET_DOWN, CARET_UP, CHART_LINE,
            CIRCLE, CLOCK_COUNTER_CLOCKWISE, COPY, CORNERS_OUT, CURSOR, DOWNLOAD_SIMPLE, ERASER, FLOPPY_DISK,
            FOLDER_OPEN, GEAR_SIX, LINE_SEGMENT, LINK, PAUSE, PLAY, PLUS_CIRCLE, POLYGON, RAINBOW, RECORD, RECTANGLE,
            RULER, SCRIBBLE, SHARE_NETWORK, SHOWER, SIDEBAR_SIMPLE, SKIP_BACK, SKIP_FORWARD, SPEAKER_HIGH, SPEAKER_SLASH,
            SPIRAL, SQUARES_FOUR, STEPS, STOP, TRASH, X
        };
    }
}
pub use phosphor::regular::*;

/// The side of an icon's button, in points.
pub const SIDE: f32 = 30.0;

pub fn plain(icon: &str) -> Button<'static> {
    Button::new(RichText::new(icon).size(18.0)).frame_when_inactive(false).min_size(vec2(SIDE, SIDE))
}

/// Adds a button that has no words. `name` is for screen readers, and heads the tooltip.
pub fn add(ui: &mut Ui, button: Button, name: &str, tip: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(3.0, 3.0));
    let response = ui.add(button);
    ui.spacing_mut().button_padding = padding;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    response.on_hover_ui(|ui| {
        ui.strong(name);
        if !tip.is_empty() {
            ui.label(tip);
        }
    })
}

pub fn button(ui: &mut Ui, icon: &str, name: &str, tip: &str) -> Response {
    add(ui, plain(icon), name, tip)
}

/// One that shows whether it is on.
pub fn toggle(ui: &mut Ui, is_on: bool, icon: &str, name: &str, tip: &str) -> Response {
    add(ui, plain(icon).selected(is_on).frame_when_inactive(is_on), name, tip)
}

/// A button with an icon before its name.
pub fn labelled(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let response = ui.add(Button::new((RichText::new(icon).size(16.0), name)));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    response
}
