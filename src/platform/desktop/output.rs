//! Writes a file so that it is either complete or untouched.

use super::Destination;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A file being written. Until [`Self::finish`] the data is in a temporary file beside it, which is
/// removed if this is dropped. Errors name the file.
pub struct Output {
    writer: BufWriter<Box<dyn Write + Send + Sync>>,
    name: PathBuf,
    draft: Option<Draft>,
}

/// A temporary file that is to replace another.
pub struct Draft {
    file: File,
    path: TempPath,
    target: PathBuf,
}

fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

fn blame_folder(folder: &Path, error: io::Error) -> io::Error {
    match error.kind() {
        kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem) => {
            io::Error::new(kind, format!("its folder, {}, is read-only", folder.display()))
        }
        _ => error,
    }
}

impl Draft {
    /// Starts to replace a regular file.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let draft = Destination::of(path).and_then(|destination| match destination {
            Destination::File(target) => Self::create(target),
            _ => Err(io::Error::other("it is not a regular file")),
        });
        draft.map_err(|error| named(path, error))
    }

    fn create(target: PathBuf) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(&target);
        let made = tempfile::Builder::new().prefix(".carom-").make_in(folder, |path| File::create_new(path));
        let (file, path) = made.map_err(|error| blame_folder(folder, error))?.into_parts();
        if let Ok(old) = fs::metadata(&target) {
            // Renaming would replace even a file that may not be written to.
            File::options().write(true).open(&target)?;
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file, path, target })
    }

    /// Where the data goes until it is complete.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn finish(self) -> io::Result<()> {
        let Self { file, path, target } = self;
        file.sync_all().and_then(|()| Ok(path.persist(&target)?)).map_err(|error| named(&target, error))
    }
}

impl Output {
    /// Starts a file, or standard output for `-`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let (writer, draft): (Box<dyn Write + Send + Sync>, _) =
            match Destination::of(path).map_err(|error| named(path, error))? {
                Destination::Stdout => (Box::new(io::stdout()), None),
                Destination::Stream(stream) => {
                    let opened = File::options().append(true).open(stream);
                    (Box::new(opened.map_err(|error| named(path, error))?), None)
                }
                Destination::File(_) => {
                    let draft = Draft::beside(path)?;
                    (Box::new(draft.file.try_clone()?), Some(draft))
                }
            };
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, writer), name: path.into(), draft })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        drop(self.writer);
        self.draft.map_or(Ok(()), Draft::finish)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.name, error))
    }
}
