//! The entry points for the targets in `fuzz`, which the public API cannot reach.

use std::path::Path;

pub use crate::online::fuzzing::receive;
use crate::recording::{Export, RunSource};

/// Runs the scene or replay at `path` for `seconds`, and writes `states.csv`, `forces.csv` and
/// `plot.svg` beside it. Returns whether it was accepted.
pub fn simulate(path: &Path, seconds: f64) -> bool {
    let [states, forces, plot] =
        ["states.csv", "forces.csv", "plot.svg"].map(|name| Some(path.with_file_name(name)));
    let export = Export { seconds: Some(seconds), states, forces, plot, ..Export::default() };
    // Errors are formatted, since quoting the input is part of what is tested.
    let run = |run_source: RunSource| {
        run_source.warnings().iter().for_each(|warning| drop(warning.to_string()));
        export.run(&run_source, |_| {}).map_err(|error| error.to_string())
    };
    RunSource::open(path).map_err(|error| error.to_string()).and_then(run).is_ok()
}
