//! Finds the state that best explains a track: robust least squares with a Cauchy loss and a weak
//! prior, from several guesses, over a window of time that grows until the points leave the flight.

use bevy::prelude::*;

use super::{
    initial_guess::guesses,
    least_squares::Problem,
    model::{State, Trajectory, court, flight, motion},
    track::Track,
};
use crate::physics::Motion;

/// Nine unknowns need this many points, with some to spare.
pub(super) const MIN_POINTS: usize = 6;

/// The mean and standard deviation of each part of a state, over the shots of club players.
pub(super) const PRIOR: [(f32, f32); 9] = [
    (0.0, 0.5),
    (1.0, 0.25),
    (0.0, 2.0),
    (0.0, 1.2),
    (0.5, 2.5),
    (0.0, 8.0),
    (0.0, 50.0),
    (0.0, 20.0),
    (0.0, 10.0),
];

/// The steps for derivatives. They are large enough to stand out from the rounding of `f32`.
const STEPS: State = [1e-3, 1e-3, 1e-3, 5e-3, 5e-3, 5e-3, 0.2, 0.2, 0.2];

/// The scale of the Cauchy loss, in units of the track's noise. A guess is first refined with the wide
/// one, so that its own errors do not look like stray points.
const LOSS_SCALE: f32 = 3.0;
const WIDE_LOSS_SCALE: f32 = 20.0;

/// A point that is further than this from the flight, in units of the noise, is an outlier.
const OUTLIER_DISTANCE: f32 = 8.0;

/// The flight ends where outliers run on for this many points and this long, s.
const MIN_RUN_POINTS: usize = 3;
const MIN_RUN_SECONDS: f32 = 0.05;

/// The window grows by this time, s, and by at least two points.
const GROWTH_SECONDS: f32 = 0.16;

/// The search uses points at least this far apart, s. The last refinement uses all.
const MIN_SPACING: f32 = 0.015;

/// No shot lasts longer, s.
pub(super) const MAX_SECONDS: f32 = 4.0;

/// Where friction slides throughout a bounce, the bounce does not change with the spin, and a search
/// can stall there. So the best state is refined again with each of these topspins, rev/s.
const RESTART_TOPSPINS: [f32; 3] = [-45.0, 25.0, 70.0];

/// The table is taken to be this much larger all round, m, since a track's place is uncertain. If the
/// flight then bounces that near an edge, a table that is a little smaller is tried too.
const WIDE_MARGIN: f32 = 0.12;
const NARROW_MARGIN: f32 = -0.03;

/// A flight that is less than this above the net, m, may have touched it.
const NET_TOLERANCE: f32 = 0.025;

/// It has, if the points before the net alone fit with this many times less mean squared residual.
const NET_COST_RATIO: f32 = 4.0;

pub(super) struct Solution {
    pub state: State,
    /// How far beyond the table's edge the flight bounces, m.
    pub margin: f32,
    /// Of each part of the state, by linearisation. They assume that errors are independent.
    pub deviations: State,
    /// How many of the track's points come before the flight ends.
    pub extent: usize,
    pub ends_at_net: bool,
    /// The indices among those that are not outliers.
    pub inliers: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Search<'a> {
    track: &'a Track,
    margin: f32,
}

pub(super) fn solve(track: &Track) -> Option<Solution> {
    let all: Vec<_> =
        (0..track.times.len()).take_while(|index| track.elapsed(*index) <= MAX_SECONDS).collect();
    let mut thinned = all.clone();
    if track.elapsed(*all.last()?) > 12.0 * MIN_SPACING {
        thinned.dedup_by(|next, last| track.elapsed(*next) - track.elapsed(*last) < MIN_SPACING);
    }
    let mut search = Search { track, margin: WIDE_MARGIN };
    let (mut state, cost) = search.best_state(&thinned)?;
    let is_near_edge = |(_, ball): &(f32, Motion)| !court().covers(ball.position, NARROW_MARGIN);
    if search.fly(&thinned, state).bounces.iter().any(is_near_edge) {
        let narrow = Search { track, margin: NARROW_MARGIN };
        if let Some((better, _)) = narrow.best_state(&thinned).filter(|(_, own)| *own < cost) {
            (search, state) = (narrow, better);
        }
    }
    let whole = search.refine(&all, state)?;
    let cut = search
        .points_before_net(&all, &whole)
        .and_then(|points| search.refine(points, whole.state));
    let mean_cost = |points: &[usize], state| {
        search.problem(points, state, LOSS_SCALE).cost() / points.len() as f32
    };
    let is_deflected = |cut: &Solution| {
        mean_cost(&whole.inliers, whole.state)
            > NET_COST_RATIO * mean_cost(&cut.inliers, cut.state).max(1.0)
    };
    Some(cut.filter(is_deflected).map(|cut| Solution { ends_at_net: true, ..cut }).unwrap_or(whole))
}

fn priors(state: State) -> impl Iterator<Item = f32> {
    state.into_iter().zip(PRIOR).map(|(value, (mean, deviation))| (value - mean) / deviation)
}

impl<'a> Search<'a> {
    /// The state of least cost from all guesses, with that cost.
    fn best_state(self, points: &[usize]) -> Option<(State, f32)> {
        let lowest = |grown: Vec<(State, f32, f32)>| {
            grown
                .into_iter()
                .filter(|(_, cost, _)| cost.is_finite())
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let grow = |(state, until)| {
            let (state, cost) = self.grow(points, state, until);
            (state, cost, until)
        };
        let best @ (state, _, until) =
            lowest(guesses(self.track, points).into_iter().map(grow).collect())?;
        let restart = |top| {
            let mut state = state;
            state[6..].copy_from_slice(&[top, 0.0, 0.0]);
            grow((state, until))
        };
        lowest([best].into_iter().chain(RESTART_TOPSPINS.map(restart)).collect())
            .map(|(state, cost, _)| (state, cost))
    }

    /// Refines a guess that holds `until` a time, over ever more `points`. Returns the state with its cost.
    fn grow(self, points: &[usize], mut state: State, until: f32) -> (State, f32) {
        let track = self.track;
        let after = |count: usize| {
            let limit = track.elapsed(points[count.max(1) - 1]) + GROWTH_SECONDS;
            points
                .partition_point(|index| track.elapsed(*index) <= limit)
                .max(count + 2)
                .min(points.len())
        };
        let mut window = after(points.partition_point(|index| track.elapsed(*index) <= until));
        state = self.problem(&points[..window], state, WIDE_LOSS_SCALE).minimise().unknowns;
        loop {
            state = self.problem(&points[..window], state, LOSS_SCALE).minimise().unknowns;
            let next = after(self.split(points, state).0);
            if next <= std::mem::replace(&mut window, next) {
                break;
            }
        }
        // The truncated quadratic cost of MSAC (Torr and Zisserman, 2000).
        let extent = self.split(points, state).0;
        let capped = self.residuals(points, state).zip(0..).map(|(residual, at)| {
            if at < extent { residual.length().min(OUTLIER_DISTANCE) } else { OUTLIER_DISTANCE }
        });
        (state, capped.chain(priors(state)).map(|it| it * it).sum())
    }

    /// Fits the inliers among `points`, from a `state` that is near the result.
    fn refine(self, points: &[usize], mut state: State) -> Option<Solution> {
        for _ in 0..2 {
            state =
                self.problem(&self.split(points, state).1, state, LOSS_SCALE).minimise().unknowns;
        }
        let (extent, inliers) = self.split(points, state);
        let last = self.problem(&inliers, state, LOSS_SCALE);
        let scatter =
            (last.cost() / (self.track.dimensions() * inliers.len()).max(1) as f32).sqrt().max(1.0);
        let deviations = last.deviations()?.map(|deviation| deviation * scatter);
        drop(last);
        Some(Solution {
            state,
            margin: self.margin,
            deviations,
            extent,
            ends_at_net: false,
            inliers,
        })
    }

    /// The `points` before the net, if `solution` may have touched it after enough of them.
    fn points_before_net<'p>(
        self,
        points: &'p [usize],
        solution: &Solution,
    ) -> Option<&'p [usize]> {
        let path = self.fly(&points[..solution.extent], solution.state).positions;
        let at =
            path.array_windows().position(|[from, to]| from.z * to.z <= 0.0 && from.z != to.z)?;
        let clearance = court().clearance_between(path[at], path[at + 1], flight().ball().radius);
        (clearance < NET_TOLERANCE && at >= MIN_POINTS).then(|| &points[..at])
    }

    fn fly(self, points: &[usize], state: State) -> Trajectory {
        Trajectory::of(
            motion(state),
            self.margin,
            points.iter().map(|index| self.track.elapsed(*index)),
        )
    }

    /// Each of `points` less its fitted place, in units of the noise.
    fn residuals(self, points: &[usize], state: State) -> impl Iterator<Item = Vec3> {
        let (path, noise) = (self.fly(points, state).positions, self.track.noise());
        points
            .iter()
            .zip(path)
            .map(move |(index, position)| self.track.residual(*index, position) / noise)
    }

    /// How many of `points` come before the flight ends, and the inliers among those.
    fn split(self, points: &[usize], state: State) -> (usize, Vec<usize>) {
        let is_inlier: Vec<_> =
            self.residuals(points, state).map(|it| it.length() <= OUTLIER_DISTANCE).collect();
        let (mut start, mut extent) = (0, points.len());
        for run in is_inlier.chunk_by(PartialEq::eq) {
            let end = start + run.len();
            let is_long = end == points.len()
                || self.track.elapsed(points[end - 1]) - self.track.elapsed(points[start])
                    >= MIN_RUN_SECONDS;
            if !run[0] && run.len() >= MIN_RUN_POINTS && is_long {
                extent = start;
                break;
            }
            start = end;
        }
        (extent, (0..extent).filter(|at| is_inlier[*at]).map(|at| points[at]).collect())
    }

    /// Each point's residual is scaled so that its square is the Cauchy loss.
    fn problem(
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
            scaled.chain(priors(state)).collect()
        };
        Problem { unknowns: start, steps: STEPS, residuals: robust }
    }
}
