//! A scene's caption and counter: their layout, and stamping them on a frame.

use crate::platform;
use crate::scene::Scene;
use crate::view::{Decor, Look};
use bevy::math::UVec2;
use bevy::prelude::World;
use bevy_egui::egui::epaint::text::{Fonts, LayoutJob, TextOptions};
use bevy_egui::egui::{Align, Color32, FontId, Pos2, Rect, TextFormat, Vec2, vec2};

/// The height of the caption's letters, as a share of the frame's shorter side, and the counter's over that.
const LETTERS: f32 = 0.062;
const COUNTER_LETTERS: f32 = 0.8;
/// The share of the frame's height above them, and of its width that they may take.
const TOP: f32 = 0.07;
const WIDEST: f32 = 0.88;

#[derive(Clone, PartialEq)]
pub struct Caption {
    words: String,
    counter: String,
    pub ink: Color32,
}

/// The pixels that a caption covers, each with how much, from 0 to 255. They are kept until it changes.
#[derive(Default)]
pub struct Stamp {
    caption: Option<Caption>,
    coverage: Vec<(usize, u8)>,
}

impl Caption {
    /// That of the present moment, if the scene has one.
    pub fn of(world: &World) -> Option<Self> {
        let style = &world.resource::<Scene>().view.extra;
        let decor = world.get_resource::<Decor>().copied().unwrap_or_default();
        let is_on_light = decor.inks(world.resource::<Look>()).is_on_light;
        let ink = if is_on_light { Color32::from_rgb(0x1c, 0x23, 0x33) } else { Color32::WHITE };
        let caption = Self { words: style.caption.clone(), counter: style.counter.text(world), ink };
        (!caption.words.is_empty() || !caption.counter.is_empty()).then_some(caption)
    }

    /// Its text, and where the middle of the top of that goes in `frame`.
    pub fn layout(&self, frame: Rect) -> (LayoutJob, Pos2) {
        let size = (LETTERS * frame.size().min_elem()).round().max(6.0);
        let mut job = LayoutJob { halign: Align::Center, ..Default::default() };
        job.wrap.max_width = WIDEST * frame.width();
        job.append(&self.words, 0.0, TextFormat::simple(FontId::proportional(size), self.ink));
        if !self.counter.is_empty() {
            let counter = if self.words.is_empty() { self.counter.clone() } else { format!("\n{}", self.counter) };
            let font = FontId::proportional(COUNTER_LETTERS * size);
            let format = TextFormat { line_height: Some(1.5 * size), ..TextFormat::simple(font, self.ink) };
            job.append(&counter, 0.0, format);
        }
        (job, frame.center_top() + vec2(0.0, TOP * frame.height()))
    }

    fn coverage(&self, size: UVec2) -> Vec<(usize, u8)> {
        let frame = Rect::from_min_size(Pos2::ZERO, vec2(size.x as f32, size.y as f32));
        let (job, anchor) = self.layout(frame);
        // The fonts' picture of their letters is square, and must hold them all.
        let side = (size.min_element() as usize).next_power_of_two().max(1024);
        let mut fonts = Fonts::new(TextOptions { max_texture_side: side, ..Default::default() }, platform::fonts());
        let galley = fonts.with_pixels_per_point(1.0).layout_job(job);
        let letters = fonts.texture_atlas().image();
        let mut coverage = Vec::new();
        for (row, glyph) in galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let corner = (anchor + row.pos.to_vec2() + glyph.pos.to_vec2() + glyph.uv_rect.offset).round();
            let ([left, top], [right, bottom]) = (glyph.uv_rect.min, glyph.uv_rect.max);
            for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
                let pixel = corner + Vec2::new((x - left).into(), (y - top).into());
                let cover = letters[(x.into(), y.into())].a();
                if cover > 0 && Rect::from_min_max(frame.min, frame.max - Vec2::splat(1.0)).contains(pixel) {
                    coverage.push((pixel.y as usize * size.x as usize + pixel.x as usize, cover));
                }
            }
        }
        coverage
    }
}

impl Stamp {
    /// Draws a caption over the red, green, blue and alpha of a frame.
    pub fn press(&mut self, caption: Caption, size: UVec2, pixels: &mut [u8]) {
        let ink = caption.ink.to_array();
        if self.caption.as_ref() != Some(&caption) {
            self.coverage = caption.coverage(size);
            self.caption = Some(caption);
        }
        let pixels = pixels.as_chunks_mut::<4>().0;
        for &(place, cover) in &self.coverage {
            for (level, ink) in pixels[place].iter_mut().zip(ink) {
                *level = ((u32::from(*level) * u32::from(255 - cover) + u32::from(ink) * u32::from(cover)) / 255) as u8;
            }
        }
    }
}
