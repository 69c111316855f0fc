//! The rows for rods, strings and springs.

use super::Several;
use crate::scene::{Ball, BallId, LinkStates, ListedEnd, ListedKind, ListedLink, Part, tidy};
use crate::session::Changes;
use crate::ui::canvas::ball_centres;
use crate::ui::form::{Form, Words, caption, reading, rounded};
use crate::ui::toolbar::LINK_KINDS;
use crate::ui::tools::fit_links;
use bevy::math::DVec2;
use bevy::prelude::World;
use bevy_egui::egui::Ui;

const STIFFNESS: Words = Words("Stiffness", "N/m", "The spring's force for each metre of stretch");
const DAMPING: Words = Words("Damping", "N s/m", "Its force against each m/s of stretching");

pub fn name(link: &ListedLink) -> &'static str {
    LINK_KINDS.iter().find(|(kind, ..)| *kind == link.kind).map_or("Link", |(_, name, _)| name)
}

pub fn main_sliders(form: &mut Form, ui: &mut Ui, link: &mut ListedLink) {
    if let Some(stiffness) = link.stiffness.as_mut().filter(|_| link.kind == ListedKind::Spring) {
        form.log_slider(ui, STIFFNESS, stiffness, 1.0..=1e4);
        let mut damping = link.damping.unwrap_or_default();
        form.slider(ui, DAMPING, &mut damping, 0.0..=2.0 * stiffness.max(1.0).sqrt());
        link.damping = Some(damping).filter(|damping| *damping != 0.0);
    }
}

pub fn show(form: &mut Form, ui: &mut Ui, mut link: ListedLink, world: &World) -> Changes {
    let id = BallId(link.from);
    let Some((ball, [from, to])) = id.state(world).zip(link.ends(&ball_centres(world, link.balls()))) else {
        ui.weak("One of its balls is not in the room.");
        return Changes::default();
    };
    let states = LinkStates::take(world);
    let length = states.length_of(&link).unwrap_or(from.distance(to));
    let mut kind = link.kind;
    form.choice(ui, "Kind", &mut kind, &LINK_KINDS);
    if kind != link.kind {
        link = link.as_kind(kind, length, ball.mass);
    }

    let mut changes = Changes::default();
    let tip = if kind == ListedKind::Spring { "At rest" } else { "Another moves the ball" };
    if let Some(typed) = form.derived(ui, Words("Length", "m", tip), length) {
        link.length = Some(typed);
        if kind != ListedKind::Spring && typed > 0.0 {
            let position = (to + (from - to).normalize_or(DVec2::NEG_Y) * typed).map(tidy);
            changes.balls.push((id, Ball { position, ..ball }));
        }
    }
    let mut is_moved = false;
    if let ListedEnd::Point(point) = &mut link.to {
        form.vector(ui, Words("Fixed end", "m", "The point that it hangs from"), point);
        is_moved = *point != to;
    }
    main_sliders(form, ui, &mut link);
    reading(
        ui,
        Words("Tension", "N", "The force with which it pulls; negative if it pushes"),
        rounded(states.tension_of(&link)),
    );
    changes.parts.push(Part::Link(link));
    if is_moved { fit_links(changes, world) } else { changes }
}

/// The rows for several links, if they are all springs.
pub fn springs(form: &mut Form, ui: &mut Ui, links: &mut Several<ListedLink>) {
    if links.common(|link| link.kind) == Some(ListedKind::Spring) {
        caption(ui, "Springs");
        let stiffness = |link: &ListedLink| link.stiffness.unwrap_or_default();
        links.number(form, ui, STIFFNESS, stiffness, |link, typed| link.stiffness = Some(typed));
        let damping = |link: &ListedLink| link.damping.unwrap_or_default();
        links.number(form, ui, DAMPING, damping, |link, typed| link.damping = Some(typed));
    }
}
