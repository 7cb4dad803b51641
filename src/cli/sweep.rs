//! `sidespin sweep`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use bevy::tasks::block_on;

use super::{
    failure::{Failure, INTERRUPTED, exit_on_interrupt, print_stderr},
    outputs::refuse_overwrite,
    progress::Progress,
    simulate::{svg_file, use_threads},
};
use crate::{
    platform::OutputFile,
    recording::RunSource,
    sweep::{self, AxisRequest, Measure, Measurement},
};

const MAX_SECONDS: f64 = 600.0;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub(super) struct Sweep {
    /// A scene file, or the name of a built-in scene
    scene: PathBuf,
    /// A number to vary, such as ball.spin.top=-100..100:41; give it once or twice
    #[arg(long, value_name = "PATH=FROM..TO:STEPS", required = true)]
    vary: Vec<AxisRequest>,
    /// The bounce to measure, at which a run ends
    #[arg(long, value_name = "N", default_value_t = Measurement::default().bounce, value_parser = clap::value_parser!(u32).range(1..))]
    bounce: u32,
    /// The ball to follow [default: the one that is varied, or else the first]
    #[arg(long, value_name = "NAME")]
    ball: Option<String>,
    /// The longest that a run lasts, in simulated seconds
    #[arg(long, value_name = "S", default_value_t = Measurement::default().seconds, value_parser = seconds)]
    seconds: f64,
    /// Write a row for each run as CSV; `-` is standard output [default: -, unless there is a plot]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw --measure as lines, or as a heat map
    #[arg(long, value_name = "FILE.svg", value_parser = svg_file, requires = "measure")]
    plot: Option<PathBuf>,
    /// The column to draw, such as angle_after, z or net_clearance
    #[arg(long, value_name = "COLUMN", requires = "plot")]
    measure: Option<Measure>,
    /// Threads to use; the result is the same with any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SECONDS);
    seconds.ok_or_else(|| format!("expected more than 0 seconds and at most {MAX_SECONDS}"))
}

impl Sweep {
    pub fn run(self) -> Result<(), Failure> {
        let Self { scene, vary, bounce, ball, seconds, out, plot, measure, threads } = self;
        let threads = use_threads(threads);
        exit_on_interrupt(INTERRUPTED)?;
        let RunSource::Scene(scene) = RunSource::open_standalone(&scene)? else {
            return Err(Failure::Usage(
                "a replay cannot be changed, so a sweep needs a scene".into(),
            ));
        };
        let out = out.as_deref().or(plot.is_none().then_some(Path::new("-")));
        refuse_overwrite(&scene, &[("--out", out), ("--plot", plot.as_deref())])?;
        let sweep = sweep::Sweep::new(&scene, &vary, Measurement { ball, bounce, seconds })
            .map_err(Failure::Usage)?;
        plot.as_ref().map_or(Ok(()), |_| sweep.check_plot()).map_err(Failure::Usage)?;
        scene.warnings().iter().for_each(print_stderr);
        let mut table = out.map(OutputFile::create).transpose()?;
        let mut picture = plot.as_deref().map(OutputFile::create).transpose()?;

        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..threads).map(|_| scope.spawn(|| block_on(sweep.work()))).collect();
            let mut progress = Progress::new(sweep.runs() as u64, "runs");
            while !workers.iter().all(|worker| worker.is_finished()) {
                thread::sleep(PROGRESS_INTERVAL);
                progress.set(sweep.finished_runs() as u64);
            }
            progress.set(sweep.finished_runs() as u64);
        });
        match (sweep.errors().next(), sweep.errors().count()) {
            (None, _) => {}
            (Some(first), count) if count == sweep.runs() => {
                return Err(Failure::Run(format!("no run could be made: {}", first.one_line())));
            }
            (Some(first), count) => print_stderr(&format!(
                "warning: {count} of {} runs could not be made; the first because {}",
                sweep.runs(),
                first.one_line()
            )),
        }
        table.as_mut().map_or(Ok(()), |output| sweep.write_csv(output))?;
        if let Some((output, measure)) = picture.as_mut().zip(measure) {
            let svg = sweep
                .svg(measure)
                .map_err(|error| io::Error::other(format!("cannot draw the plot: {error}")))?;
            output.write_all(svg.as_bytes())?;
        }
        Ok(OutputFile::commit_all(table.into_iter().chain(picture).collect())?)
    }
}
