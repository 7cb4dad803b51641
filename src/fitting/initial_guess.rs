//! First guesses at a shot: parabolas through its early points, by linear least squares.
//!
//! One camera does not see depth, but a bounce is at the table's height, which places it in space. So
//! each kink in the track gives a guess of its own. From behind, a ball that comes and one that goes can
//! look alike, so both directions are tried.

use bevy::prelude::*;

use super::{
    least_squares::solve_linear,
    model::{State, bounce_height, court},
    objective::PRIOR,
    track::Track,
};
use crate::physics::Gravity;

/// How many kinks are tried as the first bounce, and how late in the track that may be, s.
const MAX_CANDIDATES: usize = 5;
const LATEST_BOUNCE: f32 = 1.6;

/// The slopes on each side of a kink are taken over at least this time, s.
const SLOPE_SECONDS: f32 = 0.03;

/// A guess with no bounce is of the points in this time, s, or of the first few.
const FREE_SECONDS: f32 = 0.2;
const MIN_FREE_POINTS: usize = 4;

/// How far a point may be from a parabola that has no drag or lift, m.
const PARABOLA_ERROR: f32 = 0.03;

/// Passes of iteratively reweighted least squares, which take the weight off stray points.
const PASSES: u8 = 3;

/// The parabolas of the two directions count as one if they begin within this distance along Z, m.
const SAME_START: f32 = 0.1;

/// Each guess, with the time up to which it holds. `points` are indices into `track`.
pub(super) fn guesses(track: &Track, points: &[usize]) -> Vec<(State, f32)> {
    let early = points
        .iter()
        .filter(|index| track.elapsed(**index) <= FREE_SECONDS)
        .count()
        .max(MIN_FREE_POINTS);
    let early = &points[..early.min(points.len())];
    let free = early.last().map(|last| (parabolas(track, early, None), track.elapsed(*last)));
    let anchored = kinks(track, points).into_iter().filter_map(|at| {
        let (point, level) = (track.points[points[at]], bounce_height());
        let bounce = track.camera.map_or(point.with_y(level), |camera| {
            let ray = camera.ray(point.xy());
            camera.position + ray * (level - camera.position.y) / ray.y
        });
        let time = track.elapsed(points[at]);
        court()
            .covers(bounce, 0.6)
            .then(|| (parabolas(track, &points[..at], Some((time, bounce))), time))
    });
    let each = |(states, until): (Vec<State>, f32)| states.into_iter().map(move |it| (it, until));
    anchored.chain(free).flat_map(each).collect()
}

/// The [`parabola`] of each direction along Z, or one if the points leave no choice.
fn parabolas(track: &Track, points: &[usize], bounce: Option<(f32, Vec3)>) -> Vec<State> {
    let toward = |sign| parabola(track, points, bounce, sign);
    let mut states: Vec<_> = [1.0, -1.0].into_iter().filter_map(toward).collect();
    states.dedup_by(|a, b| (a[2] - b[2]).abs() < SAME_START);
    states
}

/// The places in `points` at which the track turns upward most sharply.
fn kinks(track: &Track, points: &[usize]) -> Vec<usize> {
    let time = |at: usize| track.elapsed(points[at]);
    let height =
        |at: usize| track.points[points[at]].y * if track.camera.is_some() { -1.0 } else { 1.0 };
    let turn = |at: usize| {
        let before = (0..at).rfind(|other| time(at) - time(*other) >= SLOPE_SECONDS).unwrap_or(0);
        let after = (at + 1..points.len())
            .find(|other| time(*other) - time(at) >= SLOPE_SECONDS)
            .unwrap_or(points.len() - 1);
        let slope = |from, to| (height(to) - height(from)) / (time(to) - time(from));
        if before < at && at < after { slope(at, after) - slope(before, at) } else { 0.0 }
    };
    let turns: Vec<_> = (0..points.len()).map(turn).collect();
    let is_peak = |at: &usize| turns[*at] > 0.0 && turns[*at] >= turns[at - 1].max(turns[at + 1]);
    let mut peaks: Vec<_> =
        (1..points.len() - 1).filter(|at| time(*at) <= LATEST_BOUNCE).filter(is_peak).collect();
    peaks.sort_by(|a, b| turns[*b].total_cmp(&turns[*a]));
    peaks.truncate(MAX_CANDIDATES);
    peaks
}

/// The state with no spin whose parabola is nearest to `points`, and passes `bounce` at its time. The
/// prior is that of a shot whose velocity along Z has `z_sign`.
fn parabola(
    track: &Track,
    points: &[usize],
    bounce: Option<(f32, Vec3)>,
    z_sign: f32,
) -> Option<State> {
    let fall = |time: f32| 0.5 * Gravity::default().0 * time * time;
    // Each says that at a time, the ball's coordinate along a direction is that of a point.
    let mut constraints = Vec::new();
    for &index in points {
        let (time, point) = (track.elapsed(index), track.points[index]);
        match track.camera {
            Some(camera) => {
                let (first, second) = camera.ray(point.xy()).any_orthonormal_pair();
                constraints.extend([first, second].map(|across| (time, across, camera.position)));
            }
            None => constraints.extend(Vec3::AXES.map(|axis| (time, axis, point))),
        }
    }
    let equation = |(time, direction, point): (f32, Vec3, Vec3), weight: f32| {
        let Vec3 { x, y, z } = direction * weight / PARABOLA_ERROR;
        ([x, y, z, x * time, y * time, z * time], vec3(x, y, z).dot(point - fall(time)))
    };
    let mut solution: Option<[f32; 6]> = None;
    for _ in 0..PASSES {
        let weighted = constraints.iter().map(|constraint| {
            let (row, right) = equation(*constraint, 1.0);
            let miss = solution
                .map_or(0.0, |it| row.iter().zip(it).map(|(a, b)| a * b).sum::<f32>() - right);
            equation(*constraint, 1.0 / (1.0 + miss * miss).sqrt())
        });
        let anchor = bounce
            .into_iter()
            .flat_map(|(time, point)| Vec3::AXES.map(|axis| equation((time, axis, point), 2.0)));
        let priors = PRIOR.iter().take(6).enumerate().map(|(own, (mean, deviation))| {
            let mean = if own % 3 == 2 { z_sign * mean } else { *mean };
            (std::array::from_fn(|column| f32::from(column == own) / deviation), mean / deviation)
        });
        solution = solve_linear(&weighted.chain(anchor).chain(priors).collect::<Vec<_>>());
    }
    solution.map(|[x, y, z, vx, vy, vz]| [x, y, z, vx, vy, vz, 0.0, 0.0, 0.0])
}
