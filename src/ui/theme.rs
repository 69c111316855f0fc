//! Colours, sizes and frames, for the dark theme and the light one.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Frame, Margin, RichText, Stroke, TextStyle, Ui, vec2};

pub struct Colours {
    pub accent: Color32,
    pub red: Color32,
    pub text: Color32,
    pub strong_text: Color32,
    pub weak_text: Color32,
    pub panel: Color32,
    pub line: Color32,
    /// Behind plots and typed numbers.
    pub well: Color32,
    /// Buttons at rest, under the cursor, and pressed.
    buttons: [Color32; 3],
    /// Behind what is chosen.
    chosen: Color32,
    /// For the lines of a plot, and for species.
    pub series: [Color32; 8],
}

pub trait SeeThrough {
    fn see_through(self, opacity: f32) -> Self;
}

impl SeeThrough for Color32 {
    /// Bevy blends in linear light. egui's own fading assumes that it does not, and turns light colours grey.
    fn see_through(self, opacity: f32) -> Self {
        let faded =
            |part| egui::ecolor::gamma_u8_from_linear_f32(opacity * egui::ecolor::linear_f32_from_gamma_u8(part));
        Self::from_rgba_premultiplied(faded(self.r()), faded(self.g()), faded(self.b()), (255.0 * opacity) as u8)
    }
}

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

#[rustfmt::skip]
pub const DARK: Colours = Colours {
    accent: hex(0x5ab8ff),
    red: hex(0xff6b63),
    text: hex(0xdde2ec),
    strong_text: hex(0xffffff),
    weak_text: hex(0x96a0b4),
    panel: hex(0x181c27),
    line: hex(0x2b3243),
    well: hex(0x0e111a),
    buttons: [hex(0x282f40), hex(0x363f55), hex(0x434e69)],
    chosen: hex(0x2667a8),
    series: [
        hex(0xffa94d), hex(0x5ab8ff), hex(0x5fd6a0), hex(0xd68cf5),
        hex(0xffd75e), hex(0xff7a6b), hex(0x7f96ff), hex(0x62dcd4),
    ],
};

#[rustfmt::skip]
pub const LIGHT: Colours = Colours {
    accent: hex(0x0b68b8),
    red: hex(0xc92f27),
    text: hex(0x161c29),
    strong_text: hex(0x000000),
    weak_text: hex(0x4d586d),
    panel: hex(0xf7f8fb),
    line: hex(0xd5dae4),
    well: hex(0xffffff),
    buttons: [hex(0xe3e7ef), hex(0xd4dae6), hex(0xc3cbdc)],
    chosen: hex(0xb4d8fa),
    series: [
        hex(0xdb7109), hex(0x0f74c9), hex(0x12915c), hex(0x9b45c4),
        hex(0xa88400), hex(0xd33c2d), hex(0x4759d1), hex(0x0b8f88),
    ],
};

pub fn colours(ui: &Ui) -> &'static Colours {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn install(ctx: &egui::Context) {
    let mut fonts = crate::platform::fonts();
    super::icons::add_to_fonts(&mut fonts);
    ctx.set_fonts(fonts);
    ctx.options_mut(|options| {
        // A second pass would run the frame's edits twice.
        options.max_passes = std::num::NonZero::<usize>::MIN;
        options.zoom_with_keyboard = false;
        // What was being typed takes effect before a press in the room selects something else.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    ctx.style_mut_of(egui::Theme::Dark, |style| dress(style, &DARK));
    ctx.style_mut_of(egui::Theme::Light, |style| {
        dress(style, &LIGHT);
        // Blending in linear light thins dark text.
        style.visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::Gamma(0.45);
    });
}

fn dress(style: &mut egui::Style, colours: &Colours) {
    let sizes =
        [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 20.0)];
    style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.scroll.fade.strength = 0.0;
    style.spacing.scroll.floating_allocated_width = 6.0;
    style.spacing.scroll.dormant_handle_opacity = 0.5;
    style.spacing.tooltip_width = 300.0;
    style.spacing.default_area_size.y = 700.0;
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    visuals.panel_fill = colours.panel;
    visuals.window_fill = colours.panel;
    visuals.extreme_bg_color = colours.well;
    visuals.window_stroke = Stroke::new(1.0, colours.line);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.weak_text_color = Some(colours.weak_text);
    visuals.selection.bg_fill = colours.chosen;
    visuals.selection.stroke = Stroke::new(1.0, colours.strong_text);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    let [resting, hovered, pressed] = colours.buttons;
    let states = [
        (&mut widgets.inactive, resting, colours.text),
        (&mut widgets.hovered, hovered, colours.strong_text),
        (&mut widgets.active, pressed, colours.strong_text),
        (&mut widgets.open, hovered, colours.strong_text),
    ];
    for (state, fill, text) in states {
        state.weak_bg_fill = fill;
        state.bg_fill = fill.lerp_to_gamma(pressed, 0.5);
        state.fg_stroke.color = text;
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(6);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke.color = colours.line;
    widgets.noninteractive.fg_stroke.color = colours.text;
}

pub fn panel(ui: &Ui) -> Frame {
    Frame::new().fill(colours(ui).panel).inner_margin(Margin::symmetric(14, 8))
}

pub fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(colours(ui).panel).inner_margin(Margin::symmetric(10, 6))
}

/// Around something that floats over the room.
pub fn card(ui: &Ui) -> Frame {
    Frame::new().fill(colours(ui).panel).stroke((1.0, colours(ui).line)).corner_radius(8).inner_margin(6)
}

pub fn dialog(ctx: &egui::Context) -> Frame {
    Frame::window(&ctx.global_style()).inner_margin(16)
}

/// The button for what is most likely wanted.
pub fn main_button(ui: &mut Ui, name: &str) -> egui::Response {
    ui.add(egui::Button::new(RichText::new(name).strong()).fill(colours(ui).chosen))
}
