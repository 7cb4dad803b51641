//! `sidespin simulate`.

use std::path::{Path, PathBuf};

use bevy::{
    app::TaskPoolOptions,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::{
    failure::{Failure, INTERRUPTED, exit_on_interrupt, print_stderr},
    summary::Summary,
};
use crate::{
    output::has_extension,
    platform::OutputFile,
    recording::{Export, RunSource},
};

/// The longest run: a year, within which every tick's time is exact.
const MAX_SECONDS: f64 = 31_536_000.0;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Simulate {
    /// A scene file, a replay, or the name of a built-in scene
    scene: PathBuf,
    /// How long to run, in simulated seconds [default: 10, or all of a replay]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Seconds between rows of states and forces
    #[arg(long, value_name = "DT", default_value_t = Export::default().every, value_parser = interval)]
    every: f64,
    /// Write the state of each ball, jelly and dynamic solid as CSV; `-` is standard output
    #[arg(long, value_name = "FILE")]
    states: Option<PathBuf>,
    /// Write launches, bounces, impacts and points as CSV; `-` is standard output
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write each ball's forces, energy and Reynolds number as CSV; `-` is standard output
    #[arg(long, value_name = "FILE")]
    forces: Option<PathBuf>,
    /// Draw the paths of balls and dynamic solids from the side and from above
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file)]
    plot: Option<PathBuf>,
    /// Write the run as a replay
    #[arg(long, value_name = "FILE", value_parser = replay_file())]
    replay: Option<PathBuf>,
    /// Threads to use; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

pub(super) fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected seconds from 0 to {MAX_SECONDS}, such as 2.5"))
}

fn interval(text: &str) -> Result<f64, String> {
    Some(seconds(text)?)
        .filter(|seconds| *seconds > 0.0)
        .ok_or_else(|| "expected more than 0; a tick is 1/240 s".into())
}

pub(super) fn svg_file(text: &str) -> Result<PathBuf, String> {
    let is_svg = Path::new(text).extension().is_none() || has_extension(Path::new(text), "svg");
    is_svg
        .then(|| text.into())
        .ok_or_else(|| "a plot is SVG, so its name should end in .svg".into())
}

pub(super) fn replay_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        (path != Path::new("-")).then_some(path).ok_or("a replay is not text, so it needs a file")
    })
}

/// Gives the physics this many threads, or else one for each core, and returns the number.
pub(super) fn use_threads(threads: Option<u16>) -> usize {
    let threads = threads.map_or_else(bevy::tasks::available_parallelism, usize::from);
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    TaskPoolOptions::with_num_threads(1).create_default_pools();
    threads
}

impl Simulate {
    pub fn run(self) -> Result<(), Failure> {
        let Self { scene, seconds, every, states, events, forces, plot, replay, threads } = self;
        let export = Export { seconds, every, states, events, forces, plot, replay };
        use_threads(threads);
        exit_on_interrupt(INTERRUPTED)?;
        let run_source = RunSource::open_standalone(&scene)?;
        run_source.warnings().iter().for_each(print_stderr);
        let mut summary = Summary::default();
        let mut simulation = export.run(&run_source, |event| summary.record(event))?;
        if export.paths().iter().all(|(_, path)| *path != Some(Path::new("-"))) {
            let mut out = OutputFile::stdout();
            summary.print(run_source.scene(), simulation.world_mut(), &mut out)?;
            out.commit()?;
        }
        Ok(())
    }
}
