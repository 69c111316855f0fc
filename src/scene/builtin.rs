//! The scenes that are compiled into the program.

use super::read::closest;

macro_rules! scenes {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/scenes/", $name, ".toml")))),*] };
}

/// The name and the text of each, in the order of the menu.
pub const BUILT_IN: [(&str, &str); 21] = scenes![
    "room",
    "stairs",
    "many-balls",
    "throw",
    "mixed-masses",
    "gas",
    "collision",
    "drop",
    "cradle",
    "pi",
    "diffusion",
    "galton",
    "avalanche",
    "heptagon",
    "piston",
    "drum",
    "loop",
    "race",
    "pendulums",
    "chaos",
    "hanging-cradle"
];

/// The built-in scene that `typed` names, in any case and with spaces or underscores for hyphens.
pub fn find_built_in(typed: &str) -> Result<(&'static str, &'static str), String> {
    let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
    BUILT_IN.into_iter().find(|scene| scene.0 == name).ok_or_else(|| {
        let advice = match closest(&name, BUILT_IN.iter().map(|scene| scene.0)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`carom scenes` lists the built-in ones".into(),
        };
        format!("there is no scene `{typed}`; {advice}")
    })
}
