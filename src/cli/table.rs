//! A table that a command writes. Its reader may leave early, as `head` does, and no other is the worse.

use crate::platform::Output;
use std::io::{self, Write};
use std::path::Path;

pub struct Table {
    /// None if it was not asked for, or its reader has left.
    output: Option<Output>,
    pub is_abandoned: bool,
}

impl Table {
    pub fn create(path: Option<&Path>) -> io::Result<Self> {
        Ok(Self { output: path.map(Output::create).transpose()?, is_abandoned: false })
    }

    pub fn is_wanted(&self) -> bool {
        self.output.is_some()
    }

    /// Calls `write`, if the table is still wanted.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        match self.output.as_mut().map_or(Ok(()), |output| write(output)) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                *self = Self { output: None, is_abandoned: true };
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// No file is replaced unless all could be written.
    pub fn finish<const COUNT: usize>(mut tables: [Self; COUNT]) -> io::Result<()> {
        tables.iter_mut().try_for_each(|table| table.write(|out| out.flush()))?;
        tables.into_iter().filter_map(|table| table.output).try_for_each(Output::finish)
    }
}

/// Text as a cell of a CSV file, which a spreadsheet does not take for a formula.
pub fn cell(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    let text = if is_formula { format!("'{text}") } else { text.into() };
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
