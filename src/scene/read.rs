//! Reads a scene, and says where it is wrong if it is.

use super::advice;
use super::check::check_format;
use super::overrides::{Override, PathPart, path_of};
use super::sections::{Run, ball_runs, without};
use super::{Address, Ball, Scene, address, check_ball_count, find_built_in};
use crate::physics::limits::Refusal;
use crate::platform;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::de::{DeTable, DeValue};

/// The most bytes that are parsed in one piece, which is all but the `[[balls]]` tables.
const LARGEST_PIECE: usize = 40 << 20;
/// Enough runs of balls to keep the cores busy, and few enough to take little memory.
const RUNS_AT_A_TIME: usize = 32;

/// Where a scene comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    BuiltIn(&'static str),
    File(PathBuf),
    /// The packed scene of a link.
    Link(Arc<str>),
}

impl Source {
    /// A built-in scene by its exact name, else a file, else a link or a built-in scene loosely spelt.
    pub fn find(scene: &Path) -> Result<Self, String> {
        let name = scene.to_string_lossy();
        if Address::is_link(&name) && !scene.exists() {
            return Address::read(&name).source?.ok_or("this link names no scene".into());
        }
        match find_built_in(&name) {
            Ok((exact, _)) if exact == name || !scene.is_file() => Ok(Self::BuiltIn(exact)),
            Err(unknown) if !scene.exists() && scene.extension().is_none() && scene.components().count() < 2 => {
                Err(unknown)
            }
            _ => Ok(Self::File(scene.into())),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => (*name).into(),
            Self::File(path) => path.display().to_string(),
            Self::Link(_) => "the scene in this link".into(),
        }
    }

    pub fn text(&self) -> Result<String, String> {
        match self {
            Self::BuiltIn(name) => find_built_in(name).map(|(_, text)| text.into()),
            Self::File(path) => {
                platform::read_text(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
            }
            Self::Link(packed) => address::unpack(packed),
        }
    }
}

/// The checked scene, before its room has grown. See [`Scene::grow_room`].
pub fn load(source: &Source, overrides: &[Override]) -> Result<Scene, String> {
    parse(&source.text()?, &source.name(), overrides)
}

pub fn parse(text: &str, name: &str, overrides: &[Override]) -> Result<Scene, String> {
    if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return Err(format!("{name} is empty; `carom scenes room` prints a scene to start from"));
    }
    let runs = ball_runs(text);
    let file = File { name, text, rest: without(text, &runs), runs };
    let mut scene = file.parse()?;
    // A browser then need not download a second reader and writer of scenes.
    if platform::HAS_COMMAND_LINE {
        overrides.iter().try_for_each(|change| change.apply(&mut scene))?;
    }
    let grown = |mut scene: Scene| {
        scene.check_settings()?;
        scene.grow_room();
        scene.check()
    };
    grown(scene.clone()).map_err(|refusal| match overrides.iter().rfind(|change| change.concerns(&refusal.key)) {
        Some(change) => format!("{change}: {refusal}"),
        None => file.blame(file.line_of(&refusal.key), &refusal),
    })?;
    Ok(scene)
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
    runs: Vec<Run>,
    /// All but the runs.
    rest: String,
}

#[derive(Deserialize)]
struct Balls {
    balls: Vec<Ball>,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl File<'_> {
    fn parse(&self) -> Result<Scene, String> {
        let count = self.runs.iter().map(|run| run.count).sum::<usize>();
        check_ball_count(count as f64).map_err(|refusal| self.blame(None, &refusal))?;
        let mut scene: Scene = self.parse_piece(&self.rest, None).map_err(|error| {
            // Keys from a later format are not the user's mistake.
            let version =
                (self.rest.len() < LARGEST_PIECE).then(|| toml::from_str::<Version>(&self.rest).ok()).flatten();
            let newer = version.and_then(|version| check_format(version.format).err());
            newer.map_or(error, |refusal| self.blame(self.line_of("format"), &refusal))
        })?;
        if count > 0 {
            if !scene.balls.is_empty() {
                return Err(self.blame(None, &Refusal::new("balls", "is given both as a list and as [[balls]] tables")));
            }
            let mut balls = Vec::with_capacity(count);
            let parse = |run: &Run| self.parse_piece::<Balls>(&self.text[run.bytes.clone()], Some(run));
            for runs in self.runs.chunks(RUNS_AT_A_TIME) {
                // Taken in order, so that the first mistake in the file is the one named.
                for parsed in runs.par_iter().map(parse).collect::<Vec<_>>() {
                    balls.extend(parsed?.balls);
                }
            }
            scene.balls = Arc::new(balls);
        }
        Ok(scene)
    }

    fn parse_piece<T: DeserializeOwned>(&self, piece: &str, run: Option<&Run>) -> Result<T, String> {
        if piece.len() > LARGEST_PIECE {
            let most = LARGEST_PIECE >> 20;
            return Err(format!(
                "{}: apart from its [[balls]] tables, a scene file may be at most {most} MiB",
                self.name
            ));
        }
        let line = |error: &toml::de::Error| error.span().map(|span| self.line_at(span.start, run));
        let typed = |error: &toml::de::Error| line(error).and_then(|line| self.text.lines().nth(line - 1));
        let document = toml::Deserializer::parse(piece).map_err(|error| {
            // No key is known yet, so the line itself stands for it.
            let typed = typed(&error).unwrap_or_default();
            let problem = advice::for_line(typed).unwrap_or_else(|| error.message().into());
            // Characters that cannot be seen, such as a pasted no-break space, are spelt out.
            let visible = |c: char| {
                if c.is_control() || c.is_whitespace() && c != ' ' { c.escape_default().to_string() } else { c.into() }
            };
            let typed: String = typed.trim().chars().take(60).map(visible).collect();
            self.blame(line(&error), &Refusal::new(format!("`{typed}`"), problem))
        })?;
        serde_path_to_error::deserialize(document).map_err(|error| {
            let mut key = path_of(&error.path().to_string());
            if let (Some(run), Some(PathPart::Index(index))) = (run, key.get_mut(1)) {
                *index += run.first;
            }
            let problem = advice::for_value(&key, error.inner().message(), typed(error.inner()).unwrap_or_default());
            self.blame(line(error.inner()), &Refusal::new(PathPart::join(&key), problem))
        })
    }

    fn line_at(&self, offset: usize, run: Option<&Run>) -> usize {
        let before = run.map_or(&self.rest.as_bytes()[..offset.min(self.rest.len())], |run| {
            &self.text.as_bytes()[..run.bytes.start + offset]
        });
        1 + before.iter().filter(|byte| **byte == b'\n').count()
    }

    /// The line of a key, or of the nearest table around it that the file has.
    fn line_of(&self, key: &str) -> Option<usize> {
        let mut key = path_of(key);
        let run = match &mut key[..] {
            [PathPart::Key(table), PathPart::Index(index), ..] if table == "balls" => {
                self.runs.iter().rfind(|run| run.first <= *index).inspect(|run| *index -= run.first)
            }
            _ => None,
        };
        let root = DeValue::Table(
            DeTable::parse(run.map_or(&self.rest, |run| &self.text[run.bytes.clone()])).ok()?.into_inner(),
        );
        let (mut value, mut offset) = (&root, None);
        for step in &key {
            let inner = match step {
                PathPart::Key(name) => value.get(name.as_str()),
                PathPart::Index(index) => value.get(*index),
            };
            let Some(inner) = inner else { break };
            value = inner.get_ref();
            offset = Some(inner.span().start);
        }
        offset.map(|offset| self.line_at(offset, run))
    }

    fn blame(&self, line: Option<usize>, refusal: &Refusal) -> String {
        format!("{}{}: {refusal}", self.name, line.map_or(String::new(), |line| format!(", line {line}")))
    }
}
