//! Finds the state that best explains a track: robust least squares with a Cauchy loss and a weak
//! prior, from several guesses, over a window of time that grows until the points leave the flight.

use super::{
    initial_guess::guesses,
    least_squares::Problem,
    model::{State, Trajectory, motion},
    track::Track,
};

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

pub(super) struct Solution {
    pub state: State,
    /// Of each part of the state, by linearisation. They assume that errors are independent.
    pub deviations: State,
    /// How many of the track's points come before the flight ends.
    pub extent: usize,
    /// The indices among those that are not outliers.
    pub inliers: Vec<usize>,
}

pub(super) fn solve(track: &Track) -> Option<Solution> {
    let all: Vec<_> =
        (0..track.times.len()).take_while(|index| track.elapsed(*index) <= MAX_SECONDS).collect();
    let mut thinned = all.clone();
    if track.elapsed(*all.last()?) > 12.0 * MIN_SPACING {
        thinned.dedup_by(|next, last| track.elapsed(*next) - track.elapsed(*last) < MIN_SPACING);
    }
    let grown = guesses(track, &thinned)
        .into_iter()
        .map(|(state, until)| grow(track, &thinned, state, until));
    let (mut state, _) =
        grown.filter(|(_, cost)| cost.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
    for _ in 0..2 {
        state = problem(track, &split(track, &all, state).1, state, LOSS_SCALE).minimise().unknowns;
    }
    let (extent, inliers) = split(track, &all, state);
    let last = problem(track, &inliers, state, LOSS_SCALE);
    let scatter =
        (last.cost() / (track.dimensions() * inliers.len()).max(1) as f32).sqrt().max(1.0);
    let deviations = last.deviations()?.map(|deviation| deviation * scatter);
    drop(last);
    Some(Solution { state, deviations, extent, inliers })
}

/// Refines a guess that holds `until` a time, over ever more `points`. Returns the state with its cost.
fn grow(track: &Track, points: &[usize], mut state: State, until: f32) -> (State, f32) {
    let after = |count: usize| {
        let limit = track.elapsed(points[count.max(1) - 1]) + GROWTH_SECONDS;
        points
            .partition_point(|index| track.elapsed(*index) <= limit)
            .max(count + 2)
            .min(points.len())
    };
    let mut window = after(points.partition_point(|index| track.elapsed(*index) <= until));
    state = problem(track, &points[..window], state, WIDE_LOSS_SCALE).minimise().unknowns;
    loop {
        state = problem(track, &points[..window], state, LOSS_SCALE).minimise().unknowns;
        let next = after(split(track, points, state).0);
        if next <= std::mem::replace(&mut window, next) {
            break;
        }
    }
    // The truncated quadratic cost of MSAC (Torr and Zisserman, 2000).
    let (extent, distances) = (split(track, points, state).0, distances(track, points, state));
    let capped = distances.iter().zip(0..).map(|(distance, at)| {
        if at < extent { distance.min(OUTLIER_DISTANCE) } else { OUTLIER_DISTANCE }
    });
    (state, capped.chain(priors(state)).map(|it| it * it).sum())
}

fn priors(state: State) -> impl Iterator<Item = f32> {
    state.into_iter().zip(PRIOR).map(|(value, (mean, deviation))| (value - mean) / deviation)
}

/// Each of `points` less its fitted place, in units of the noise.
fn residuals(
    track: &Track,
    points: &[usize],
    state: State,
) -> impl Iterator<Item = bevy::math::Vec3> {
    let path = Trajectory::of(motion(state), points.iter().map(|index| track.elapsed(*index)));
    let noise = track.noise();
    points
        .iter()
        .zip(path.positions)
        .map(move |(index, position)| track.residual(*index, position) / noise)
}

fn distances(track: &Track, points: &[usize], state: State) -> Vec<f32> {
    residuals(track, points, state).map(|residual| residual.length()).collect()
}

/// How many of `points` come before the flight ends, and the inliers among those.
fn split(track: &Track, points: &[usize], state: State) -> (usize, Vec<usize>) {
    let is_inlier: Vec<_> =
        distances(track, points, state).into_iter().map(|it| it <= OUTLIER_DISTANCE).collect();
    let (mut start, mut extent) = (0, points.len());
    for run in is_inlier.chunk_by(PartialEq::eq) {
        let end = start + run.len();
        let is_long = end == points.len()
            || track.elapsed(points[end - 1]) - track.elapsed(points[start]) >= MIN_RUN_SECONDS;
        if !run[0] && run.len() >= MIN_RUN_POINTS && is_long {
            extent = start;
            break;
        }
        start = end;
    }
    (extent, (0..extent).filter(|at| is_inlier[*at]).map(|at| points[at]).collect())
}

/// Each point's residual is scaled so that its square is the Cauchy loss.
fn problem<'a>(
    track: &'a Track,
    points: &'a [usize],
    start: State,
    scale: f32,
) -> Problem<9, impl Fn(State) -> Vec<f32> + 'a> {
    let robust = move |state: State| {
        let scaled = residuals(track, points, state).flat_map(|residual| {
            let ratio = (residual.length_squared() / (scale * scale)).max(1e-6);
            (residual * (bevy::math::ops::ln_1p(ratio) / ratio).sqrt())
                .to_array()
                .into_iter()
                .take(track.dimensions())
        });
        scaled.chain(priors(state)).collect()
    };
    Problem { unknowns: start, steps: STEPS, residuals: robust }
}
