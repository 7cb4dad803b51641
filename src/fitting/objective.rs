//! What a fit minimises: a track's residuals under a Cauchy loss, and a weak prior.

use bevy::prelude::*;

use super::{
    least_squares::Problem,
    model::{State, Trajectory, motion},
    track::Track,
};

/// The mean and standard deviation of each part of a state, over the shots of club players toward +Z.
pub(super) const PRIOR: [(f32, f32); 9] = [
    (0.0, 0.5),
    (1.0, 0.25),
    (-1.2, 0.7),
    (0.0, 1.2),
    (1.0, 1.5),
    (6.5, 3.5),
    (0.0, 50.0),
    (0.0, 20.0),
    (0.0, 10.0),
];

/// The steps for derivatives. They are large enough to stand out from the rounding of `f32`.
pub(super) const STEPS: State = [1e-3, 1e-3, 1e-3, 5e-3, 5e-3, 5e-3, 0.2, 0.2, 0.2];

/// The scale of the Cauchy loss, in units of the track's noise. A guess is first refined with the wide
/// one, so that its own errors do not look like stray points.
pub(super) const LOSS_SCALE: f32 = 3.0;
pub(super) const WIDE_LOSS_SCALE: f32 = 20.0;

/// A point that is further than this from the flight, in units of the noise, is an outlier.
const OUTLIER_DISTANCE: f32 = 8.0;

/// The flight ends where outliers run on for this many points and this long, s.
const MIN_RUN_POINTS: usize = 3;
const MIN_RUN_SECONDS: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Objective<'a> {
    pub track: &'a Track,
    /// How far beyond the table's edge a flight bounces, m.
    pub margin: f32,
    /// The factor on the prior's residuals.
    pub prior_weight: f32,
}

impl<'a> Objective<'a> {
    fn priors(self, mut state: State) -> impl Iterator<Item = f32> {
        let direction = 1.0_f32.copysign(state[5]);
        (state[2], state[5]) = (direction * state[2], direction * state[5]);
        state
            .into_iter()
            .zip(PRIOR)
            .map(move |(value, (mean, deviation))| self.prior_weight * (value - mean) / deviation)
    }

    /// The truncated quadratic cost of MSAC (Torr and Zisserman, 2000), with the prior.
    pub fn cost(self, points: &[usize], state: State) -> f32 {
        let flight_len = self.classify(points, state).0;
        let capped = self.residuals(points, state).zip(0..).map(|(residual, at)| {
            if at < flight_len { residual.length().min(OUTLIER_DISTANCE) } else { OUTLIER_DISTANCE }
        });
        capped.chain(self.priors(state)).map(|it| it * it).sum()
    }

    pub fn fly(self, points: &[usize], state: State) -> Trajectory {
        Trajectory::of(
            motion(state),
            self.margin,
            points.iter().map(|index| self.track.elapsed(*index)),
        )
    }

    /// Each of `points` less its fitted place, in units of the noise.
    pub fn residuals(self, points: &[usize], state: State) -> impl Iterator<Item = Vec3> {
        let (path, noise) = (self.fly(points, state).positions, self.track.noise());
        points
            .iter()
            .zip(path)
            .map(move |(index, position)| self.track.residual(*index, position) / noise)
    }

    /// How many of `points` come before the flight ends, and the inliers among those.
    pub fn classify(self, points: &[usize], state: State) -> (usize, Vec<usize>) {
        let is_inlier: Vec<_> =
            self.residuals(points, state).map(|it| it.length() <= OUTLIER_DISTANCE).collect();
        let (mut start, mut flight_len) = (0, points.len());
        for run in is_inlier.chunk_by(PartialEq::eq) {
            let end = start + run.len();
            let is_long = end == points.len()
                || self.track.elapsed(points[end - 1]) - self.track.elapsed(points[start])
                    >= MIN_RUN_SECONDS;
            if !run[0] && run.len() >= MIN_RUN_POINTS && is_long {
                flight_len = start;
                break;
            }
            start = end;
        }
        (flight_len, (0..flight_len).filter(|at| is_inlier[*at]).map(|at| points[at]).collect())
    }

    /// Each point's residual is scaled so that its square is the Cauchy loss.
    pub fn problem(
        self,
        points: &'a [usize],
        start: State,
        scale: f32,
    ) -> Problem<9, impl Fn(State) -> Vec<f32> + 'a> {
        let robust = move |state: State| {
            let scaled = self.residuals(points, state).flat_map(|residual| {
                let ratio = (residual.length_squared() / (scale * scale)).max(1e-6);
                (residual * (ops::ln_1p(ratio) / ratio).sqrt())
                    .to_array()
                    .into_iter()
                    .take(self.track.dimensions())
            });
            scaled.chain(self.priors(state)).collect()
        };
        Problem { unknowns: start, steps: STEPS, residuals: robust }
    }
}
