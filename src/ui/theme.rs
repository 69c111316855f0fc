//! Colours, sizes and frames.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(0x5a, 0xb8, 0xff);
pub const ORANGE: Color32 = Color32::from_rgb(0xff, 0x9f, 0x43);
pub const RED: Color32 = Color32::from_rgb(0xff, 0x6b, 0x63);
pub const TEXT: Color32 = Color32::from_rgb(0xdd, 0xe2, 0xec);
pub const GRID: Color32 = Color32::from_rgb(0x3a, 0x42, 0x55);
const PANEL: Color32 = Color32::from_rgb(0x16, 0x1a, 0x23);
const WELL: Color32 = Color32::from_rgb(0x0d, 0x10, 0x17);
const LINE: Color32 = Color32::from_rgb(0x29, 0x2f, 0x3d);

/// For the lines of a plot, and for species.
pub const SERIES: [Color32; 8] = [
    ORANGE,
    ACCENT,
    Color32::from_rgb(0x5f, 0xd6, 0x8b),
    Color32::from_rgb(0xe3, 0x7a, 0xd4),
    Color32::from_rgb(0xf5, 0xd5, 0x47),
    RED,
    Color32::from_rgb(0xa9, 0x94, 0xff),
    Color32::from_rgb(0x62, 0xdc, 0xd4),
];

pub fn apply(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    // A second pass would run the frame's edits twice.
    ctx.options_mut(|options| options.max_passes = std::num::NonZero::<usize>::MIN);
    ctx.global_style_mut(|style| {
        let sizes =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 18.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        // Tall enough for the menu to show every built-in scene.
        style.spacing.combo_height = 700.0;
        style.spacing.default_area_size.y = 700.0;
        style.spacing.tooltip_width = 300.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = WELL;
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.weak_text_color = Some(Color32::from_rgb(0x96, 0xa0, 0xb4));
        visuals.selection.bg_fill = Color32::from_rgb(0x2a, 0x68, 0xa3);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        let states = [
            (&mut widgets.inactive, 0x28),
            (&mut widgets.hovered, 0x38),
            (&mut widgets.active, 0x44),
            (&mut widgets.open, 0x30),
        ];
        for (state, grey) in states {
            state.weak_bg_fill = Color32::from_rgb(grey, grey + 6, grey + 21);
            state.bg_fill = Color32::from_rgb(grey + 14, grey + 21, grey + 38);
            state.corner_radius = CornerRadius::same(4);
            state.expansion = 0.0;
        }
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
    });
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(14, 10))
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn notice(is_error: bool) -> Frame {
    Frame::new()
        .fill(PANEL)
        .stroke(Stroke::new(1.0, if is_error { RED } else { ACCENT }))
        .corner_radius(6)
        .inner_margin(8)
}
