//! Puts a mistake in a user's words, and says what to write instead.

use super::Scene;
use super::obstacles::OBSTACLE_TABLES;
use super::overrides::{PathPart, is_list, loose_value};
use crate::platform::NOT_UTF8;

/// The tables that a scene has one of.
const SINGLE_TABLES: [&str; 6] = ["physics", "room", "view", "sound", "window", "click"];

/// A table's header in a file.
pub fn header(table: &str) -> String {
    if is_list(table) { format!("[[{table}]]") } else { format!("[{table}]") }
}

/// The first table that takes `key`, if the scene's top level does not. The format itself is asked.
pub fn home_of(key: &str) -> Option<&'static str> {
    let takes_it = |header: &str| {
        let text = format!("{header}\n{key:?} = {{}}");
        let outcome = toml::Deserializer::parse(&text).map(serde_path_to_error::deserialize::<_, Scene>);
        outcome.is_ok_and(|read| !read.is_err_and(|error| error.inner().message().starts_with("unknown field")))
    };
    let tables = SINGLE_TABLES.iter().chain(&["balls", "scatter", "emitters", "links"]).chain(OBSTACLE_TABLES);
    tables.copied().find(|table| takes_it(&header(table))).filter(|_| !takes_it(""))
}

/// What to write for a key that takes [x, y], in place of one number.
pub fn as_pair(key: &str, value: &str) -> Option<String> {
    let number = loose_value(value).try_into::<f64>().ok()?;
    match key {
        "gravity" => Some(format!("[0, {}]", 0.0 - number.abs())),
        "position" | "velocity" | "pan" | "centre" | "pivot" | "shake" | "top_left" => Some(format!("[{number}, 0]")),
        _ => None,
    }
}

/// What is wrong with the value or the table at `path`, which the file gives on `line`.
pub fn for_value(path: &[PathPart], message: &str, line: &str) -> String {
    let key = path.iter().rev().find_map(PathPart::name).unwrap_or_default();
    let typed = split_line(line).filter(|(name, _)| name.rsplit('.').next() == Some(key));
    let pair = typed.and_then(|(_, value)| as_pair(key, value));
    let has_wrong_brackets = line.trim_start().starts_with('[') && line.contains("[[") != is_list(key);
    if message.starts_with("unknown field") {
        let unknown = message.split('`').nth(1).unwrap_or_default();
        // A key that is nearly right for its table was more likely mistyped than misplaced.
        if let Some(table) = home_of(unknown).filter(|_| path.len() == 1 || !explain(message).ends_with('?')) {
            let written = pair.map_or(String::new(), |pair| format!(", as `{unknown} = {pair}`"));
            return format!("unknown key `{unknown}` here; write it under {}{written}", header(table));
        }
    } else if has_wrong_brackets && (is_list(key) || SINGLE_TABLES.contains(&key)) {
        let brackets = if is_list(key) { "double brackets, once for each" } else { "single brackets" };
        return format!("write `{}`, in {brackets}", header(key));
    } else if let Some(((name, _), pair)) = typed.zip(pair).filter(|_| message.ends_with("expected a sequence")) {
        return format!("expected [x, y], with y pointing up; write `{name} = {pair}`");
    }
    explain(message)
}

/// What to write in place of a line that is not TOML, if that can be told.
pub fn for_line(line: &str) -> Option<String> {
    if line.contains('\0') {
        return Some(NOT_UTF8.into());
    }
    let (key, value) = split_line(line)?;
    if value.parse::<toml::Value>().is_ok() {
        return None;
    }
    let mended = match loose_value(value) {
        toml::Value::String(text) => match text.replace(',', ".").replace('−', "-").parse::<f64>() {
            Ok(number) => format!("{number:?}"),
            Err(_) if text.chars().all(|c| c.is_alphabetic() || c == ' ') || is_hex_colour(&text) => {
                format!("{text:?}")
            }
            Err(_) => return None,
        },
        other if !other.to_string().contains('"') => other.to_string(),
        _ => return None,
    };
    (!value.is_empty()).then(|| format!("write `{key} = {mended}`"))
}

fn is_hex_colour(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()))
}

/// The key and the value of a line, without any comment after them.
fn split_line(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=').filter(|(key, _)| line.len() < 200 && !key.contains(['{', '[']))?;
    Some((key.trim(), value.trim().split(" #").next()?.trim()))
}

/// Puts one of serde's messages in a user's words, and suggests the key that was probably meant.
pub fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let suggestion = message.starts_with("unknown").then(|| closest(quoted.next()?, quoted)).flatten();
    let plain =
        [("unknown field", "unknown key"), ("missing field", "missing key"), ("unknown variant", "unknown choice")];
    let types = [
        ("f64", "a number"),
        ("a sequence", "a list in square brackets"),
        ("a boolean", "true or false"),
        ("a string", "text in quotes"),
        ("u8", "a whole number up to 255"),
        ("u32", "a whole number, 0 or more"),
        ("u64", "a whole number, 0 or more"),
    ];
    let message = plain.iter().fold(message.to_string(), |text, (from, to)| text.replacen(from, to, 1));
    let message = types
        .iter()
        .fold(message, |text, (from, to)| text.replace(&format!("expected {from}"), &format!("expected {to}")));
    match suggestion {
        Some(meant) => format!("{}; did you mean `{meant}`?", message.split(", expected").next().unwrap_or_default()),
        None => message,
    }
}

/// The choice that `typed` is most like, if it is much like any.
pub fn closest<'a>(typed: &str, choices: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = choices.map(|choice| (strsim::jaro_winkler(&typed.to_lowercase(), choice), choice));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}
