//! The scenes that are compiled into the program.

use super::advice::closest;

macro_rules! scenes {
    ($($group:literal: [$($name:literal),*]),*) => {
        /// The name and the text of each.
        pub const BUILT_IN: &[(&str, &str)] =
            &[$($(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),*),*];

        /// The groups of the gallery, each with the names and the pictures of its scenes.
        pub const GROUPS: &[(&str, &[(&str, &[u8])])] =
            &[$(($group, &[$(($name, include_bytes!(concat!("../../assets/pictures/", $name, ".png")))),*])),*];
    };
}

scenes! {
    "Start here": ["room", "stairs", "many-balls", "empty"],
    "Falling and rolling": ["throw", "projectiles", "drop", "race", "loop"],
    "Collisions": ["collision", "cradle", "hanging-cradle", "mixed-masses", "pi"],
    "Gases and chance": ["gas", "diffusion", "brownian", "piston", "galton"],
    "Swinging and tumbling": ["pendulums", "chaos", "heptagon", "drum", "avalanche"],
    "For clips": ["rings", "heap"]
}

/// The built-in scene that `typed` names, in any case and with spaces or underscores for hyphens.
pub fn find_built_in(typed: &str) -> Result<(&'static str, &'static str), String> {
    let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
    BUILT_IN.iter().copied().find(|scene| scene.0 == name).ok_or_else(|| {
        let advice = match closest(&name, BUILT_IN.iter().map(|scene| scene.0)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`carom scenes` lists the built-in ones".into(),
        };
        format!("there is no scene `{typed}`; {advice}")
    })
}
