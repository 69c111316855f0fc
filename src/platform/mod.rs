//! All that differs between a desktop and a browser. Both modules have the same names in them.
//!
//! The rest of the program speaks of files on either. In a browser, those in Carom's own folders are in its
//! storage, any other that is read has been picked by the user, and any other that is written is a download.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod host;

pub use host::*;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Samples a second of all sound.
pub const SAMPLE_RATE: u32 = 48_000;

/// What the machine can be asked to hold.
pub struct Capacity {
    pub balls: f64,
    /// The bytes that rewinding may keep, and as many again for undo.
    pub history: usize,
    /// The bytes of a scene file.
    pub file: u64,
}

/// Where Carom keeps its own files.
pub struct Folders {
    pub settings: PathBuf,
    pub recovery: PathBuf,
}

/// What a file chooser is for.
pub struct Wanted {
    pub title: &'static str,
    /// The kind of file in words, and its extension.
    pub kind: (&'static str, &'static str),
    /// The name to suggest for a file to write. Without one, a file is to be read.
    pub name: Option<String>,
    pub folder: Option<PathBuf>,
}

/// The web page that the program is in, if [`page`] gives one.
pub trait Page {
    /// Its address, to which a link's fragment is added.
    fn site(&self) -> String;
    /// Sets the fragment in the address bar, and the recovery copy that a reload opens in its place.
    fn remember(&self, fragment: &str, copy: Option<&Path>);
    fn take_news(&self) -> Option<News>;
    fn is_hidden(&self) -> bool;
    fn user_agent(&self) -> String;
    /// Brings up the keyboard of a touch screen. What is typed comes back as [`News::Typed`].
    fn ask_for_text(&self, text: &str);
    /// Downloads the whole program as one HTML file that opens `scene`.
    fn download_page(&self, name: &str, scene: &str, is_embedded: bool);
}

#[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page has news"))]
pub enum News {
    /// The page has been loaded, or its fragment has changed.
    Address {
        fragment: String,
        copy: Option<PathBuf>,
    },
    /// A file has been picked or dropped, or is part of the page.
    File(PathBuf),
    Typed(String),
    Problem(String),
}

pub const NOT_UTF8: &str =
    "it is not UTF-8 text; save it again with the encoding UTF-8, not UTF-16, \"Unicode\" or ANSI";

/// Reads a file of at most [`CAPACITY`]`.file` bytes.
pub fn read_text(path: &Path) -> io::Result<String> {
    let ((file, length), mut text) = (open(path)?, String::new());
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidData => io::Error::new(error.kind(), NOT_UTF8),
        _ => error,
    };
    let read = || file.take(CAPACITY.file + 1).read_to_string(&mut text).map_err(explain);
    if length > CAPACITY.file || read()? as u64 > CAPACITY.file {
        return Err(io::Error::other(format!("a scene file may be at most {} MiB", CAPACITY.file >> 20)));
    }
    Ok(text)
}

impl Output {
    /// Writes a whole file with `write`.
    pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut output = Self::create(path)?;
        write(&mut output)?;
        output.finish()
    }
}
