//! `--set KEY=VALUE`: one key of a scene, changed from the command line.

use super::Scene;
use super::advice::{as_pair, explain, home_of};
use super::obstacles::OBSTACLE_TABLES;
use std::fmt;
use std::str::FromStr;
use toml::{Table, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    key: String,
    value: String,
    /// The option that it came from, for messages.
    option: &'static str,
}

/// One part of the path to a value: `balls[2].mass` is a key, an index and a key.
#[derive(Clone, Debug, PartialEq)]
pub enum PathPart {
    Key(String),
    Index(usize),
}

pub fn path_of(key: &str) -> Vec<PathPart> {
    let parts = key.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().map_or_else(|_| PathPart::Key(part.into()), PathPart::Index)).collect()
}

impl PathPart {
    pub fn name(&self) -> Option<&str> {
        if let Self::Key(name) = self { Some(name) } else { None }
    }

    pub fn join(path: &[Self]) -> String {
        let text = |part: &Self| match part {
            Self::Key(key) => format!(".{key}"),
            Self::Index(index) => format!("[{index}]"),
        };
        path.iter().map(text).collect::<String>().trim_start_matches('.').into()
    }
}

/// Whether a scene may have several of a table.
pub fn is_list(table: &str) -> bool {
    ["balls", "scatter", "emitters", "links"].contains(&table) || OBSTACLE_TABLES.contains(&table)
}

/// The parts of `text` between the commas that are not within brackets or quotes.
pub fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let parts = text.split(|letter| {
        match letter {
            '"' => is_quoted ^= true,
            '[' | '{' | '(' if !is_quoted => depth += 1,
            ']' | '}' | ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    });
    parts.map(str::trim).collect()
}

/// A value as it is typed in a shell, where a number may be `.5` and text needs no quotes.
pub fn loose_value(text: &str) -> Value {
    let item = |text: &str| {
        let number = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::Float);
        let truth = || text.to_lowercase().parse().ok().map(Value::Boolean);
        text.parse().ok().or_else(number).or_else(truth)
    };
    let list = |text: &str| {
        let items = split_list(text.strip_prefix('[')?.strip_suffix(']')?).into_iter();
        Some(Value::Array(items.map(|text| item(text).unwrap_or_else(|| text.into())).collect()))
    };
    item(text.trim()).or_else(|| list(text.trim())).unwrap_or_else(|| text.into())
}

impl Override {
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.trim().into(), value: value.to_string(), option: "--set" }
    }

    pub fn given_by(self, option: &'static str) -> Self {
        Self { option, ..self }
    }

    /// The way to the value. `scatter.count` means that of the first scatter.
    fn path(&self) -> Vec<PathPart> {
        let mut path = path_of(&self.key.replace("color", "colour").replace("center", "centre"));
        if matches!(&path[..], [PathPart::Key(table), PathPart::Key(_), ..] if is_list(table)) {
            path.insert(1, PathPart::Index(0));
        }
        path
    }

    /// Whether this sets `key`, a part of it, or a table around it.
    pub fn concerns(&self, key: &str) -> bool {
        self.path().iter().zip(path_of(key)).all(|(own, other)| *own == other)
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<(), String> {
        let path = self.path();
        // A long list of balls makes the trip through TOML only if it has to.
        let balls = (path.first() != Some(&PathPart::Key("balls".into()))).then(|| std::mem::take(&mut scene.balls));
        let mut root = Value::try_from(&*scene).map_err(|error| error.to_string())?;
        let mut slot = &mut root;
        for (depth, part) in path.iter().enumerate() {
            let inner = match (part, slot) {
                (PathPart::Key(key), Value::Table(table)) => {
                    let list = depth == 0 && is_list(key);
                    Some(
                        table
                            .entry(key)
                            .or_insert_with(|| if list { Value::Array(Vec::new()) } else { Table::new().into() }),
                    )
                }
                (PathPart::Index(index), Value::Array(list)) => {
                    if depth == 1 && *index == list.len() {
                        list.push(Table::new().into());
                    }
                    list.get_mut(*index)
                }
                _ => None,
            };
            slot = inner.ok_or_else(|| format!("{self}: the scene has no {}", PathPart::join(&path[..=depth])))?;
        }
        // Text needs no quotes, and stays text even if it looks like a number.
        let value = loose_value(&self.value);
        *slot = if slot.is_str() && !value.is_str() { self.value.clone().into() } else { value };
        *scene = serde_path_to_error::deserialize(root)
            .map_err(|error| format!("{self}: {}: {}", error.path(), self.advice(error.inner().message())))?;
        if let Some(balls) = balls {
            scene.balls = balls;
        }
        Ok(())
    }

    fn advice(&self, message: &str) -> String {
        let path = self.path();
        let name = path.last().and_then(PathPart::name).unwrap_or_default();
        let pair = as_pair(name, &self.value).map(|pair| pair.replace(' ', ""));
        let home = home_of(name).filter(|_| path.len() == 1 || !explain(message).ends_with('?'));
        let with_point = self.value.replace(',', ".");
        let (key, value) = match home {
            Some(table) if message.starts_with(&format!("unknown field `{name}`")) => {
                (format!("{table}.{name}"), pair.unwrap_or(self.value.clone()))
            }
            _ if pair.is_some() && message.ends_with("expected a sequence") => {
                (self.key.clone(), pair.unwrap_or_default())
            }
            _ if message.ends_with("expected a sequence") && with_point != self.value && !self.value.contains('[') => {
                (self.key.clone(), format!("[{}]", self.value))
            }
            _ if with_point != self.value && with_point.parse::<f64>().is_ok() => (self.key.clone(), with_point),
            _ => return explain(message),
        };
        // Some shells take square brackets for a pattern.
        let quote = if value.contains('[') { "\"" } else { "" };
        format!("write {} {quote}{key}={value}{quote}", self.option)
    }
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(key, _)| !path_of(key).is_empty());
        parts.map(|(key, value)| Self::new(key, value)).ok_or("expected KEY=VALUE, such as physics.friction=0.2".into())
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}={}", self.option, self.key, self.value)
    }
}
