//! Finds the state that best explains a track: from several guesses, over a window of time that grows
//! until the points leave the flight, and then along a profile of the topspin.

use bevy::{math::FloatPow, prelude::*};

use super::{
    initial_guess::guesses,
    least_squares::Problem,
    model::{State, court},
    objective::{LOSS_SCALE, Objective, PRIOR, STEPS, WIDE_LOSS_SCALE},
    track::Track,
};
use crate::physics::Motion;

/// Nine unknowns need this many points, with some to spare.
pub(super) const MIN_POINTS: usize = 6;

/// A track with less error than is usual has its prior weakened to match, by at most this factor.
const MIN_PRIOR_WEIGHT: f32 = 0.1;

/// The index of the topspin in a state.
const TOPSPIN: usize = 6;

/// The window grows by this time, s, and by at least two points.
const GROWTH_SECONDS: f32 = 0.16;

/// The search uses points at least this far apart, s. The last refinement uses all.
const MIN_SPACING: f32 = 0.015;

/// No shot lasts longer, s.
pub(super) const MAX_SECONDS: f32 = 4.0;

/// Different spins can give nearly the same flight, since lift does not rise steadily with spin and
/// a sliding bounce does not change with it. So the cost is profiled: minimised with the topspin held
/// at each of these values, rev/s.
const PROFILE_TOPSPINS: [f32; 11] =
    [-85.0, -62.0, -46.0, -34.0, -22.0, -10.0, 8.0, 25.0, 42.0, 62.0, 85.0];

/// The search starts again from this many of the lowest points of that profile.
const RESTARTS: usize = 2;

/// Errors of real tracks are not independent, so the profile's likelihoods are as if the noise were
/// this many times larger.
const PROFILE_NOISE: f32 = 1.5;

/// The table is taken to be this much larger all round, m, since a track's place is uncertain. If the
/// flight then bounces that near an edge, a table that is a little smaller is tried too.
const WIDE_MARGIN: f32 = 0.12;
const NARROW_MARGIN: f32 = -0.03;

/// A flight that is less than this above the net, m, may have touched it.
const NET_TOLERANCE: f32 = 0.025;

/// It is taken to have touched the net if the track leaves the flight within this time, s, or if the points before the net alone
/// fit with this many times less mean squared residual.
const NET_SECONDS: f32 = 0.15;
const NET_COST_RATIO: f32 = 4.0;

pub(super) struct Solution {
    pub state: State,
    /// How far beyond the table's edge the flight bounces, m.
    pub margin: f32,
    /// Of each part of the state, by linearisation. They assume that errors are independent.
    pub deviations: State,
    /// How far other spins that fit nearly as well are from the state's, rev/s.
    pub spread: [f32; 3],
    /// How many of the track's points come before the flight ends.
    pub flight_len: usize,
    pub ends_at_net: bool,
    /// The indices among those that are not outliers.
    pub inliers: Vec<usize>,
}

pub(super) fn solve(track: &Track) -> Option<Solution> {
    let all: Vec<_> =
        (0..track.times.len()).take_while(|index| track.elapsed(*index) <= MAX_SECONDS).collect();
    let (objective, whole) = solve_among(track, &all)?;
    let Some(before_net) = objective.points_before_net(&all, whole.state) else {
        return Some(whole);
    };
    let mean_cost = |points: &[usize], state| {
        objective.problem(points, state, LOSS_SCALE).cost() / points.len() as f32
    };
    let whole_cost = mean_cost(before_net, whole.state).max(mean_cost(&whole.inliers, whole.state));
    let ends_soon = whole.flight_len < all.len()
        && track.elapsed(whole.flight_len) - track.elapsed(before_net.len()) < NET_SECONDS;
    let cut = (ends_soon || whole_cost > NET_COST_RATIO)
        .then(|| solve_among(track, before_net))
        .flatten();
    Some(match cut {
        Some((_, cut))
            if ends_soon || whole_cost > NET_COST_RATIO * mean_cost(before_net, cut.state) =>
        {
            Solution { ends_at_net: true, ..cut }
        }
        _ => whole,
    })
}

fn solve_among<'a>(track: &'a Track, points: &[usize]) -> Option<(Objective<'a>, Solution)> {
    let mut thinned = points.to_vec();
    // A short track would be left with too few points.
    if track.elapsed(*points.last()?) > 2.0 * MIN_POINTS as f32 * MIN_SPACING {
        thinned.dedup_by(|next, last| track.elapsed(*next) - track.elapsed(*last) < MIN_SPACING);
    }
    let (objective, candidates) = Objective::best(track, &thinned)?;
    let solution = objective.refine(points, candidates[0].state)?;
    Some((objective, Solution { spread: objective.spread(&candidates), ..solution }))
}

/// A local minimum of the cost.
#[derive(Clone, Copy)]
struct Candidate {
    state: State,
    cost: f32,
    /// The time up to which the guess that led to it holds.
    until: f32,
}

/// The candidates whose cost is finite, with the least first.
fn ranked(candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut finite: Vec<_> = candidates.filter(|it| it.cost.is_finite()).collect();
    finite.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    finite
}

impl<'a> Objective<'a> {
    /// The settings that explain `points` best, and the best candidate followed by the profile.
    fn best(track: &'a Track, points: &[usize]) -> Option<(Self, Vec<Candidate>)> {
        let guesses = guesses(track, points);
        let first = |margin| {
            let objective = Self { track, margin, prior_weight: 1.0 };
            let grown = guesses.iter().map(|(state, until)| objective.grow(points, *state, *until));
            Some((objective, *ranked(grown).first()?))
        };
        let (mut objective, mut best) = first(WIDE_MARGIN)?;
        let is_near_edge =
            |(_, ball): &(f32, Motion)| !court().covers(ball.position, NARROW_MARGIN);
        if objective.fly(points, best.state).bounces.iter().any(is_near_edge) {
            (objective, best) = first(NARROW_MARGIN)
                .filter(|(_, own)| own.cost < best.cost)
                .unwrap_or((objective, best));
        }
        let inliers = objective.classify(points, best.state).1;
        let squares: f32 =
            objective.residuals(&inliers, best.state).map(Vec3::length_squared).sum();
        let degrees_of_freedom =
            (track.dimensions() * inliers.len()).saturating_sub(PRIOR.len()).max(1);
        objective.prior_weight =
            (squares / degrees_of_freedom as f32).sqrt().clamp(MIN_PRIOR_WEIGHT, 1.0);
        // Each side of the profile is walked outward, with each result as the start of the next.
        let (below, above) = PROFILE_TOPSPINS
            .split_at(PROFILE_TOPSPINS.partition_point(|top| *top < best.state[TOPSPIN]));
        let step = |from: &mut Candidate, top: &f32| {
            *from = objective.with_topspin(points, &inliers, *from, *top);
            Some(*from)
        };
        let profile =
            ranked(below.iter().rev().scan(best, step).chain(above.iter().scan(best, step)));
        // The best of the profile are minimised again with their topspin free.
        let unconstrained = |start: &Candidate| {
            let state = objective.problem(&inliers, start.state, LOSS_SCALE).minimise().unknowns;
            Candidate { state, cost: objective.cost(points, state), ..*start }
        };
        let restarts =
            ranked([&best].into_iter().chain(profile.iter().take(RESTARTS)).map(unconstrained));
        let extended =
            restarts.first().map(|start| objective.grow(points, start.state, start.until));
        let refined = ranked(restarts.into_iter().chain(extended));
        Some((objective, [refined.first().copied()?].into_iter().chain(profile).collect()))
    }

    /// The candidate nearest to `start` whose topspin is `top`.
    fn with_topspin(
        self,
        points: &[usize],
        inliers: &[usize],
        start: Candidate,
        top: f32,
    ) -> Candidate {
        let mut unknowns = start.state;
        unknowns[TOPSPIN] = top;
        let free = self.problem(inliers, unknowns, WIDE_LOSS_SCALE).residuals;
        let residuals =
            |state: State| [free(state), vec![(state[TOPSPIN] - top) / STEPS[TOPSPIN]]].concat();
        let state = Problem { unknowns, steps: STEPS, residuals }.minimise().unknowns;
        Candidate { state, cost: self.cost(points, state), ..start }
    }

    /// The root mean square distance of the `candidates`' spins from the first's, by their likelihoods.
    fn spread(self, candidates: &[Candidate]) -> [f32; 3] {
        let (best, variance) = (candidates[0], (PROFILE_NOISE * self.prior_weight).squared());
        let likelihood =
            |it: &Candidate| ops::exp(-0.5 * (it.cost - best.cost).max(0.0) / variance);
        let total: f32 = candidates.iter().map(likelihood).sum();
        [0, 1, 2].map(|axis| {
            let square =
                |it: &Candidate| (it.state[TOPSPIN + axis] - best.state[TOPSPIN + axis]).squared();
            (candidates.iter().map(|it| likelihood(it) * square(it)).sum::<f32>() / total).sqrt()
        })
    }

    /// Refines a guess that holds `until` a time, over ever more `points`.
    fn grow(self, points: &[usize], mut state: State, until: f32) -> Candidate {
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
            let next = after(self.classify(points, state).0);
            if next <= std::mem::replace(&mut window, next) {
                break;
            }
        }
        Candidate { state, cost: self.cost(points, state), until }
    }

    /// Fits the inliers among `points`, from a `state` that is near the result.
    fn refine(self, points: &[usize], mut state: State) -> Option<Solution> {
        for _ in 0..2 {
            let inliers = self.classify(points, state).1;
            if inliers.len() >= MIN_POINTS {
                state = self.problem(&inliers, state, LOSS_SCALE).minimise().unknowns;
            }
        }
        let (flight_len, inliers) = self.classify(points, state);
        let last = Self { prior_weight: 1.0, ..self }.problem(&inliers, state, LOSS_SCALE);
        let residual_scale =
            (last.cost() / (self.track.dimensions() * inliers.len()).max(1) as f32).sqrt().max(1.0);
        let deviations = last.deviations()?.map(|deviation| deviation * residual_scale);
        drop(last);
        Some(Solution {
            state,
            margin: self.margin,
            deviations,
            flight_len,
            spread: [0.0; 3],
            ends_at_net: false,
            inliers,
        })
    }

    /// The `points` before the net, if a ball from `state` may have touched it after enough of them.
    fn points_before_net(self, points: &'a [usize], state: State) -> Option<&'a [usize]> {
        let (at, clearance) = self.fly(points, state).net_crossing()?;
        (clearance < NET_TOLERANCE && at >= MIN_POINTS).then(|| &points[..at])
    }
}
