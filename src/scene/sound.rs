//! The `[sound]` table: what impacts sound like.

use super::named::{NamedList, name_or_list};
use crate::physics::limits::{Limit, Refusal};
use serde::{Deserialize, Serialize};

const VOLUME: Limit = Limit { min: 0.0, max: 1.0, unit: "" };
const NOTES: Limit = Limit { min: 0.0, max: 10_000.0, unit: "notes" };
const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    pub volume: f64,
    /// Each impact plays the next, round and round. Without any, impacts knock.
    #[serde(deserialize_with = "name_or_list")]
    pub notes: Vec<Note>,
}

/// A pitch, in semitones above C0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Note(u8);

impl Default for Sound {
    fn default() -> Self {
        Self { volume: 1.0, notes: Vec::new() }
    }
}

impl Sound {
    pub fn check(&self) -> Result<(), Refusal> {
        VOLUME.check("volume", self.volume)?;
        NOTES.check("notes", self.notes.len() as f64)
    }
}

impl Note {
    /// In equal temperament, with A4 at 440 Hz.
    pub fn frequency(self) -> f64 {
        440.0 * libm::exp2((f64::from(self.0) - 57.0) / 12.0)
    }
}

impl NamedList for Note {
    const WHAT: &str = "a scale, or notes such as [\"C4\", \"E4\", \"F#4\"]";
    /// Each goes up and comes down again.
    const LISTS: &[(&str, &str)] = &[
        ("knock", ""),
        ("pentatonic", "C4 D4 E4 G4 A4 C5 D5 E5 G5 A5 C6 A5 G5 E5 D5 C5 A4 G4 E4 D4"),
        ("major", "C4 D4 E4 F4 G4 A4 B4 C5 B4 A4 G4 F4 E4 D4"),
        ("minor", "A3 B3 C4 D4 E4 F4 G4 A4 G4 F4 E4 D4 C4 B3"),
        ("blues", "C4 Eb4 F4 F#4 G4 Bb4 C5 Bb4 G4 F#4 F4 Eb4"),
    ];
}

impl From<Note> for String {
    fn from(Note(semitones): Note) -> Self {
        format!("{}{}", NAMES[usize::from(semitones % 12)], semitones / 12)
    }
}

impl TryFrom<String> for Note {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = || {
            let (letter, rest) = text.trim().split_at_checked(1)?;
            let natural = NAMES.iter().position(|name| name.eq_ignore_ascii_case(letter))? as i32;
            let sharp = rest.strip_prefix(['#', '♯']).map(|octave| (1, octave));
            let flat = rest.strip_prefix(['b', '♭']).map(|octave| (-1, octave));
            let (accidental, octave) = sharp.or(flat).unwrap_or((0, rest));
            let octave = if octave.is_empty() { 4 } else { octave.parse::<u8>().ok()? };
            u8::try_from(12 * i32::from(octave) + natural + accidental).ok().filter(|semitones| *semitones < 12 * 9)
        };
        read().map(Self).ok_or_else(|| format!("expected a note from C0 to B8, such as \"F#4\", found {text:?}"))
    }
}
