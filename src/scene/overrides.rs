//! `--set KEY=VALUE`: one key of a scene, changed from the command line.

use super::Scene;
use super::obstacles::OBSTACLE_TABLES;
use super::read::explain;
use std::fmt;
use std::str::FromStr;
use toml::{Table, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    key: String,
    value: String,
}

/// One step of the way to a value: `balls[2].mass` is a key, an index and a key.
#[derive(Clone, Debug, PartialEq)]
pub enum PathPart {
    Key(String),
    Index(usize),
}

pub fn steps(key: &str) -> Vec<PathPart> {
    let parts = key.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().map_or_else(|_| PathPart::Key(part.into()), PathPart::Index)).collect()
}

impl PathPart {
    pub fn join(steps: &[Self]) -> String {
        let text = |step: &Self| match step {
            Self::Key(key) => format!(".{key}"),
            Self::Index(index) => format!("[{index}]"),
        };
        steps.iter().map(text).collect::<String>().trim_start_matches('.').into()
    }
}

/// Whether a scene may have several of a table.
fn is_list(table: &str) -> bool {
    ["balls", "scatter", "emitters", "links"].contains(&table) || OBSTACLE_TABLES.contains(&table)
}

impl Override {
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.trim().into(), value: value.to_string() }
    }

    /// The way to the value. `scatter.count` means that of the first scatter.
    fn steps(&self) -> Vec<PathPart> {
        let mut steps = steps(&self.key);
        if matches!(&steps[..], [PathPart::Key(table), PathPart::Key(_), ..] if is_list(table)) {
            steps.insert(1, PathPart::Index(0));
        }
        steps
    }

    /// Whether this sets `key`, a part of it, or a table around it.
    pub fn concerns(&self, key: &str) -> bool {
        self.steps().iter().zip(steps(key)).all(|(own, other)| *own == other)
    }

    pub fn apply(&self, scene: &mut Scene) -> Result<(), String> {
        let steps = self.steps();
        // A long list of balls makes the trip through TOML only if it has to.
        let balls = (steps.first() != Some(&PathPart::Key("balls".into()))).then(|| std::mem::take(&mut scene.balls));
        let mut root = Value::try_from(&*scene).map_err(|error| error.to_string())?;
        let mut slot = &mut root;
        for (depth, step) in steps.iter().enumerate() {
            let inner = match (step, slot) {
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
            slot =
                inner.ok_or_else(|| format!("--set {self}: the scene has no {}", PathPart::join(&steps[..=depth])))?;
        }
        // Text needs no quotes, and stays text even if it looks like a number.
        let parsed = self.value.trim().parse::<Value>().ok().filter(|value| value.is_str() || !slot.is_str());
        *slot = parsed.unwrap_or_else(|| self.value.clone().into());
        *scene = serde_path_to_error::deserialize(root)
            .map_err(|error| format!("--set {self}: {}: {}", error.path(), explain(error.inner().message())))?;
        if let Some(balls) = balls {
            scene.balls = balls;
        }
        Ok(())
    }
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(key, _)| !steps(key).is_empty());
        parts.map(|(key, value)| Self::new(key, value)).ok_or("expected KEY=VALUE, such as physics.friction=0.2".into())
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}
