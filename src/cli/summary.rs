//! What `carom run` reports of a run: as text, as JSON, or as a row of a table.

use crate::measure;
use serde::Serialize;
use std::collections::BTreeMap;

/// Units are SI, but for the times of the stages.
#[derive(Serialize)]
pub struct Summary {
    pub scene: String,
    pub seconds: f64,
    pub steps: u64,
    /// If the run was to end at rest: when that began, unless it never came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest_time: Option<Option<f64>>,
    pub balls: usize,
    pub impacts: u64,
    /// On the obstacles that have rules.
    pub hits: u64,
    pub initial_energy: f64,
    pub energy: f64,
    pub kinetic_energy: f64,
    pub potential_energy: f64,
    pub spring_energy: f64,
    pub work: f64,
    pub momentum: [f64; 2],
    pub temperature: f64,
    pub pressure: f64,
    pub ms_per_step: f64,
    pub stage_ms_per_step: BTreeMap<&'static str, f64>,
}

impl Summary {
    /// The name and the cell of each column. The times of the machine are left out, so a row can be repeated.
    pub fn cells(&self) -> Vec<(&'static str, String)> {
        let numbers = [
            ("seconds", self.seconds),
            ("balls", self.balls as f64),
            ("impacts", self.impacts as f64),
            ("hits", self.hits as f64),
            ("initial_energy", self.initial_energy),
            ("energy", self.energy),
            ("kinetic_energy", self.kinetic_energy),
            ("potential_energy", self.potential_energy),
            ("spring_energy", self.spring_energy),
            ("work", self.work),
            ("momentum_x", self.momentum[0]),
            ("momentum_y", self.momentum[1]),
            ("temperature", self.temperature),
            ("pressure", self.pressure),
        ];
        let rest = self.rest_time.map(|time| ("rest_time", time.map(|time| time.to_string()).unwrap_or_default()));
        rest.into_iter().chain(numbers.map(|(name, number)| (name, number.to_string()))).collect()
    }

    pub fn text(&self) -> String {
        let n = measure::significant;
        let mut lines = vec![
            format!("scene        {}", self.scene),
            format!("time         {} s in {} steps of {:.3} ms each", n(self.seconds), self.steps, self.ms_per_step),
            format!("balls        {}", self.balls),
            format!("impacts      {}", self.impacts),
            format!("energy       {} J, from {} J at the start", n(self.energy), n(self.initial_energy)),
            format!("  kinetic    {} J", n(self.kinetic_energy)),
            format!("  potential  {} J", n(self.potential_energy)),
            format!("  springs    {} J", n(self.spring_energy)),
            format!("work         {} J, done on the balls by moving obstacles", n(self.work)),
            format!("momentum     ({}, {}) kg m/s", n(self.momentum[0]), n(self.momentum[1])),
            format!("temperature  {} J, the mean kinetic energy of straight motion", n(self.temperature)),
            format!("pressure     {} N/m, the mean over the run", n(self.pressure)),
        ];
        if self.hits > 0 {
            lines.push(format!("hits         {}, on obstacles that have rules", self.hits));
        }
        lines.extend(self.rest_time.map(|rest| match rest {
            Some(time) => format!("at rest      from {} s", n(time)),
            None => format!("at rest      never, in {} s", n(self.seconds)),
        }));
        lines.join("\n")
    }
}
