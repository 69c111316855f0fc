//! `--set KEY=VALUE`: one key of a scene, changed from the command line.

use super::Scene;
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
pub enum Step {
    Key(String),
    Index(usize),
}

pub fn steps(key: &str) -> Vec<Step> {
    let parts = key.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().map_or_else(|_| Step::Key(part.into()), Step::Index)).collect()
}

impl Step {
    pub fn join(steps: &[Self]) -> String {
        let text = |step: &Self| match step {
            Self::Key(key) => format!(".{key}"),
            Self::Index(index) => format!("[{index}]"),
        };
        steps.iter().map(text).collect::<String>().trim_start_matches('.').into()
    }
}

/// The tables that a scene may have several of.
const LISTS: [&str; 6] = ["balls", "scatter", "emitters", "stairs", "segments", "pegs"];

impl Override {
    pub fn new(key: &str, value: impl ToString) -> Self {
        Self { key: key.trim().into(), value: value.to_string() }
    }

    /// The way to the value. `scatter.count` means that of the first scatter.
    fn steps(&self) -> Vec<Step> {
        let mut steps = steps(&self.key);
        if matches!(&steps[..], [Step::Key(table), Step::Key(_), ..] if LISTS.contains(&table.as_str())) {
            steps.insert(1, Step::Index(0));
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
        let balls = (steps.first() != Some(&Step::Key("balls".into()))).then(|| std::mem::take(&mut scene.balls));
        let mut root = Value::try_from(&*scene).map_err(|error| error.to_string())?;
        let mut slot = &mut root;
        for (depth, step) in steps.iter().enumerate() {
            let inner = match (step, slot) {
                (Step::Key(key), Value::Table(table)) => {
                    let list = depth == 0 && LISTS.contains(&key.as_str());
                    Some(
                        table
                            .entry(key)
                            .or_insert_with(|| if list { Value::Array(Vec::new()) } else { Table::new().into() }),
                    )
                }
                (Step::Index(index), Value::Array(list)) => {
                    if depth == 1 && *index == list.len() {
                        list.push(Table::new().into());
                    }
                    list.get_mut(*index)
                }
                _ => None,
            };
            slot = inner.ok_or_else(|| format!("--set {self}: the scene has no {}", Step::join(&steps[..=depth])))?;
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
