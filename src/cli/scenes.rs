//! `carom scenes`.

use super::Failure;
use crate::scene::{self, BUILT_IN};
use std::io::{self, Write};

const STUDY: &str = "
A study to try: how long does a ball bounce? Dropped from h, it rests after t0 (1 + e) / (1 - e), with t0 = sqrt(2 h / g).
In `drop` the highest falls 5 m, so t0 is 1.01 s. This gives a row for each restitution e, and plots them with gnuplot:

  carom run drop --until-rest --sweep physics.floor_restitution=0.1:0.9:9 --csv rest.csv
  gnuplot -p -e \"set datafile separator ','; plot 'rest.csv' using 1:2, 1.01*(1+x)/(1-x)\"";

pub fn print(name: Option<&str>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    if let Some(name) = name {
        return Ok(out.write_all(scene::find_built_in(name)?.1.as_bytes())?);
    }
    let width = BUILT_IN.iter().map(|(name, _)| name.len() + 2).max().unwrap_or_default();
    for &(name, text) in BUILT_IN {
        writeln!(out, "{name:width$}{}", scene::parse(text, name, &[])?.description)?;
    }
    // It is no part of the list, which a script may be reading.
    _ = writeln!(io::stderr(), "{STUDY}");
    Ok(())
}
