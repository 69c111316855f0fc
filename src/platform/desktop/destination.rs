//! Finds what a name given for output really stands for.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// Symbolic links in a row that are followed, as on Linux.
const MOST_LINKS: usize = 40;

pub enum Destination {
    Stdout,
    /// A pipe, a device, or a file that the shell has opened. It can be added to, but not replaced.
    Stream(PathBuf),
    /// A regular file, which may not exist yet, by its one true path.
    File(PathBuf),
}

impl Destination {
    pub fn of(name: &Path) -> io::Result<Self> {
        if name == Path::new("-") {
            return Ok(Self::Stdout);
        }
        let mut path = std::path::absolute(name)?;
        for _ in 0..MOST_LINKS {
            let (Some(folder), Some(last), false) = (path.parent(), path.file_name(), path.is_dir()) else {
                return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
            };
            let folder = fs::canonicalize(folder).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
                _ => error,
            })?;
            let real = folder.join(last);
            if lists_open_files(&folder) {
                return Ok(if last == "1" { Self::Stdout } else { Self::Stream(real) });
            }
            match fs::read_link(&real) {
                Ok(target) => path = folder.join(target),
                Err(_) if real.exists() && !real.is_file() => return Ok(Self::Stream(real)),
                Err(_) => return Ok(Self::File(real)),
            }
        }
        Err(io::Error::other("its symbolic links go round in a circle"))
    }

    /// Whether writing to both would mix their data, or let one replace the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stdout, Self::Stdout) => true,
            _ => self.regular_file().is_some_and(|file| other.regular_file() == Some(file)),
        }
    }

    /// The regular file that the data ends up in, if it does.
    fn regular_file(&self) -> Option<PathBuf> {
        let behind = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
        match self {
            Self::Stdout => behind(Path::new("/dev/stdout")),
            Self::Stream(path) => behind(path),
            Self::File(path) => behind(path).or(Some(path.clone())),
        }
    }
}

/// Whether the entries of a folder are the program's own open files, as `/dev/stdout` is.
fn lists_open_files(folder: &Path) -> bool {
    fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder)
}
