//! Parameter sweeps: a scene is run once for each value of one or two of its numbers, and one
//! ball's outcome is measured in each run.

mod axis;
mod outcome;
mod plot;
mod run;

use std::{
    io::{self, Write},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use bevy::tasks::futures_lite::future::yield_now;

#[cfg(feature = "game")]
pub(crate) use self::plot::{Chart, heat_colour};
pub(crate) use self::{
    axis::{Axis, AxisRequest},
    outcome::Measure,
    run::Measurement,
};
use self::{outcome::Outcome, run::Runner};
use crate::{
    recording::{escape_formula, number, write_csv},
    scene::{Diagnostic, Draft, EditTarget, NumericField, Scene, SceneTemplate},
};

const MAX_RUNS: usize = 1_000_000;

/// A sweep and its results so far. Any number of threads may [`work`](Self::work) on it.
pub(crate) struct Sweep {
    pub axes: Vec<Axis>,
    title: String,
    template: SceneTemplate,
    measurement: Measurement,
    /// For each run, its outcome or why its scene does not load. The last axis changes fastest.
    results: Vec<OnceLock<Result<Outcome, Diagnostic>>>,
    started: AtomicUsize,
    finished: AtomicUsize,
}

impl Sweep {
    /// Checks the request, and runs nothing yet.
    pub fn new(
        scene: &Scene,
        requests: &[AxisRequest],
        mut measurement: Measurement,
    ) -> Result<Self, String> {
        let draft = Draft::of(scene);
        let axes: Vec<_> =
            requests.iter().map(|it| Axis::new(it, &draft)).collect::<Result<_, _>>()?;
        match &axes[..] {
            [first, second] if first.field.path == second.field.path => {
                return Err(format!("`{}` is varied twice", first.field.path));
            }
            [_] | [_, _] => {}
            _ => return Err("a sweep varies one or two numbers".into()),
        }
        let runs = axes.iter().map(|axis| axis.steps as u64).product::<u64>();
        if runs > MAX_RUNS as u64 {
            return Err(format!("that would be {runs} runs, and the most is {MAX_RUNS}"));
        }
        let fields: Vec<_> = axes.iter().map(|axis| axis.field.clone()).collect();
        let mut template = draft.template(&fields);
        measurement.ball = measurement.ball.or_else(|| {
            fields.iter().find_map(|field| match &field.target {
                EditTarget::Entity(name) if draft.launch(name).is_some() => Some(name.clone()),
                _ => None,
            })
        });
        let shots: Vec<_> = fields.iter().filter_map(NumericField::shot).collect();
        match (&measurement.ball, &shots[..]) {
            (Some(name), _) => Runner::check_ball(scene, name)?,
            (None, [first, second]) if first != second => {
                return Err("two shots are varied: name the ball, as with --ball machine#2".into());
            }
            (None, [(machine, _), ..]) => {
                template.keep_varied_shot();
                measurement.ball = Some(format!("{machine}#1"));
            }
            (None, []) => {}
        }
        Ok(Self {
            title: scene.title(),
            template,
            axes,
            measurement,
            results: (0..runs).map(|_| OnceLock::new()).collect(),
            started: AtomicUsize::new(0),
            finished: AtomicUsize::new(0),
        })
    }

    pub fn runs(&self) -> usize {
        self.results.len()
    }

    pub fn finished_runs(&self) -> usize {
        self.finished.load(Ordering::Acquire)
    }

    /// Takes runs until none is left, and yields now and then.
    pub async fn work(&self) {
        let mut runner = Runner::default();
        loop {
            let index = self.started.fetch_add(1, Ordering::Relaxed);
            let Some(result) = self.results.get(index) else { return };
            let outcome = match self.template.load(&self.values(index)) {
                Ok(scene) => runner.run(&scene, &self.measurement).await,
                Err(error) => Err(error),
            };
            result.get_or_init(|| outcome);
            self.finished.fetch_add(1, Ordering::Release);
            yield_now().await;
        }
    }

    /// Makes the workers stop after the runs that they have begun.
    #[cfg(feature = "game")]
    pub fn cancel(&self) {
        self.started.store(self.runs(), Ordering::Relaxed);
    }

    /// Each axis's value in a run.
    fn values(&self, run: usize) -> Vec<f64> {
        let inner = self.axes.get(1).map_or(1, |axis| axis.steps);
        self.axes
            .iter()
            .zip([run / inner, run % inner])
            .map(|(axis, step)| axis.value(step))
            .collect()
    }

    fn measured(&self, run: usize, measure: Measure) -> Option<f32> {
        measure.of(self.results[run].get()?.as_ref().ok()?)
    }

    /// Why runs could not be made, in order.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.results.iter().filter_map(|result| result.get()?.as_ref().err())
    }

    /// Writes a row for each run.
    pub fn write_csv(&self, output: impl Write) -> io::Result<()> {
        let paths = self.axes.iter().map(|axis| axis.field.path.as_str());
        let columns = paths.chain(Measure::ALL.iter().map(|it| it.name)).chain(["other", "error"]);
        let row = |(run, result): (usize, &OnceLock<Result<Outcome, Diagnostic>>)| {
            let words = match result.get() {
                Some(Ok(outcome)) => [escape_formula(&outcome.other), String::new()],
                Some(Err(error)) => [String::new(), escape_formula(&error.one_line())],
                None => Default::default(),
            };
            let measures = Measure::ALL
                .iter()
                .map(|it| self.measured(run, *it).map(number).unwrap_or_default());
            self.values(run).iter().map(f64::to_string).chain(measures).chain(words).collect()
        };
        write_csv(output, columns, self.results.iter().enumerate().map(row))
    }
}
