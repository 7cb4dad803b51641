//! A fitted shot: whether a ball could have flown it, how sure its spin is, and all that in words.

use std::io::{self, Write};

use bevy::{math::FloatPow, prelude::*};

use super::{
    model::{Trajectory, court, motion},
    objective::PRIOR,
    search::{self, MAX_SECONDS, MIN_POINTS, Solution},
    track::Track,
};
use crate::{
    physics::{Motion, Spin},
    recording::{escape_formula, number, write_csv},
};

/// The fitted points must span this many times the noise, or they show no motion.
const MIN_SPAN: f32 = 15.0;

/// The least fraction of the points before the flight's end that must be inliers.
const MIN_INLIER_FRACTION: f32 = 0.7;

/// Real shots stay below these, in m/s and rev/s, and their residual below this many times the noise.
const MAX_SPEED: f32 = 45.0;
const MAX_SPIN: f32 = 220.0;
const MAX_RMS: f32 = 4.0;

/// Where something strikes the ball, the track is this far from the flight this soon after, in units of
/// the noise and in seconds. A track that only drifts away is not that of a ball.
const IMPACT_DISTANCE: f32 = 20.0;
const IMPACT_SECONDS: f32 = 0.12;

/// A track that ends within this distance of the net may have ended in it, m.
const NEAR_NET: f32 = 0.2;

/// A flight may be this far inside the table's edge, or below its top, m, since its place is uncertain.
const TABLE_TOLERANCE: Vec2 = vec2(0.15, 0.02);

/// A track may drift away in this fraction of its points at its end.
const MAX_DRIFTING_FRACTION: f32 = 0.2;

/// Errors of real tracks are not independent, and real balls and tables differ from the model. So
/// these are added to each standard deviation in quadrature: rev/s, and a fraction of the whole spin.
const MODEL_ERROR: f32 = 3.0;
const MODEL_ERROR_FRACTION: f32 = 0.2;

/// A part of the spin is unobservable if the track leaves more than this fraction of its prior's deviation.
const UNOBSERVABLE_FRACTION: f32 = 0.7;

/// The cosine of the angle from an axis of the table within which a camera is beside or behind it.
const IN_LINE_COSINE: f32 = 0.87;

/// Seconds between the points of [`Fit::curve`].
const CURVE_STEP: f32 = 0.004;

#[derive(Debug, Clone)]
pub(crate) struct Fit {
    pub track: Track,
    /// The ball at the track's first time.
    pub start: Motion,
    /// The standard deviation of each part of its spin.
    pub deviation: Spin,
    /// At each of the track's times.
    pub path: Vec<Vec3>,
    /// For each point, whether it was fitted.
    pub is_used: Vec<bool>,
    /// The flight, finely sampled until the last point that was fitted.
    pub curve: Trajectory,
    /// Of the fitted points, in the unit of the track's file.
    pub rms: f32,
    /// How many points come before the flight ends.
    flight_len: usize,
    is_unobservable: [bool; 3],
}

impl Fit {
    pub fn of(track: Track) -> Result<Self, String> {
        let count = track.times.len();
        if count < MIN_POINTS {
            return Err(format!("it has {count} points, and a fit needs at least {MIN_POINTS}"));
        }
        let impossible = || {
            let flags = match track.camera {
                Some(_) => "that the corners are right, and --size and --origin",
                None => "--unit, --axes and --table-height",
            };
            format!(
                "no ball could fly this track. Check that it begins after the stroke, or give --from; check its \
                 times, with --time-unit, --fps and --slow-motion; and check {flags}"
            )
        };
        let Solution { state, margin, deviations, spread, flight_len, ends_at_net, inliers } =
            search::solve(&track).ok_or_else(impossible)?;
        let last =
            *inliers.last().filter(|_| inliers.len() >= MIN_POINTS).ok_or_else(impossible)?;
        let start = motion(state);
        let path = Trajectory::of(
            start,
            margin,
            (0..count).map(|index| track.elapsed(index).min(MAX_SECONDS)),
        )
        .positions;
        let distance = |index: usize| track.residual(index, path[index]).length();
        let rms = (inliers.iter().map(|index| distance(*index).squared()).sum::<f32>()
            / inliers.len() as f32)
            .sqrt();
        let steps = (track.elapsed(last) / CURVE_STEP).ceil();
        let curve = Trajectory::of(
            start,
            margin,
            (0..=steps as u32).map(|step| track.elapsed(last) * step as f32 / steps),
        );

        let (court, spin) = (court(), Spin::of(&start));
        let soon = (flight_len..count).take_while(|index| {
            track.elapsed(*index) - track.elapsed(flight_len) <= IMPACT_SECONDS
        });
        // A track may leave the flight where the ball can be hit: after a bounce, at the net, or
        // away from the table.
        let can_be_hit = !curve.bounces.is_empty()
            || path[last].z.abs() < NEAR_NET
            || !court.covers(path[last], 0.0);
        let is_end_explained = ends_at_net
            || (count - flight_len) as f32 <= MAX_DRIFTING_FRACTION * count as f32
            || can_be_hit && soon.map(distance).any(|it| it > IMPACT_DISTANCE * track.noise());
        let is_above_table_and_floor = |point: &Vec3| {
            let is_over_table = court.covers(*point, -TABLE_TOLERANCE.x);
            point.y > if is_over_table { court.centre.y - TABLE_TOLERANCE.y } else { 0.0 }
        };
        let is_far_from_first = |index: &usize| {
            track.points[*index].distance(track.points[inliers[0]]) > MIN_SPAN * track.noise()
        };
        let is_possible = is_end_explained
            && inliers.iter().any(is_far_from_first)
            && inliers.len() as f32 >= MIN_INLIER_FRACTION * flight_len as f32
            && rms < MAX_RMS * track.noise()
            && start.velocity.length() < MAX_SPEED
            && spin.rate() < MAX_SPIN
            && curve.positions.iter().all(is_above_table_and_floor);
        if !is_possible {
            return Err(impossible());
        }
        let [top, side, cork] = [6, 7, 8].map(|part| {
            vec4(
                deviations[part],
                spread[part - 6],
                MODEL_ERROR,
                MODEL_ERROR_FRACTION * spin.rate(),
            )
            .length()
        });
        Ok(Self {
            start,
            deviation: Spin { top, side, cork },
            is_used: (0..count).map(|index| inliers.binary_search(&index).is_ok()).collect(),
            is_unobservable: [6, 7, 8]
                .map(|part| deviations[part] > UNOBSERVABLE_FRACTION * PRIOR[part].1),
            rms: rms * track.file_units,
            path,
            curve,
            flight_len,
            track,
        })
    }

    /// The first bounce beyond the net, if the ball crosses it.
    pub(super) fn landing(&self) -> Option<Motion> {
        let is_beyond = |ball: &Motion| ball.position.z * self.start.velocity.z > 0.0;
        self.curve.bounces.iter().map(|(_, ball)| *ball).find(is_beyond)
    }

    /// What was found, a fact to a line.
    pub fn findings(&self) -> Vec<String> {
        let (spin, deviation) = (Spin::of(&self.start), self.deviation);
        let parts = [
            (spin.top, deviation.top, ["Topspin", "Backspin"]),
            (spin.side, deviation.side, ["Right sidespin", "Left sidespin"]),
            (spin.cork, deviation.cork, ["Clockwise corkscrew", "Anticlockwise corkscrew"]),
        ];
        let seen = parts
            .into_iter()
            .zip(self.is_unobservable)
            .filter(|(_, is_unobservable)| !is_unobservable);
        let mut lines: Vec<_> = seen
            .map(|((rate, deviation, names), _)| {
                format!(
                    "{} {:.0} ± {deviation:.0} rev/s",
                    names[usize::from(rate < 0.0)],
                    rate.abs()
                )
            })
            .collect();
        lines.push(format!("Speed {:.1} m/s", self.start.velocity.length()));
        let clearance = self.curve.net_crossing().map(|(_, clearance)| 100.0 * clearance);
        lines.extend(clearance.map(|gap| format!("{gap:.0} cm over the net")));
        lines.extend(self.landing().map(|ball| {
            format!(
                "Lands {:.0} cm past the net, and leaves with {}",
                100.0 * ball.position.z.abs(),
                Spin::of(&ball)
            )
        }));
        let (rms, unit) =
            if self.track.camera.is_some() { (self.rms, "pixels") } else { (1e3 * self.rms, "mm") };
        let used = self.is_used.iter().filter(|is_used| **is_used).count();
        lines.push(format!(
            "{used} of {} points fitted, to {:.1} {unit} RMS",
            self.is_used.len(),
            rms / self.track.file_units
        ));
        lines
    }

    /// What was left out, and what the track cannot tell, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        let (spin, deviation) = (Spin::of(&self.start), self.deviation);
        let mut notes = Vec::new();
        match self.is_used[..self.flight_len].iter().filter(|is_used| !**is_used).count() {
            0 => {}
            1 => notes.push("One stray point is left out.".into()),
            strays => notes.push(format!("{strays} stray points are left out.")),
        }
        notes.extend(self.track.times.get(self.flight_len).map(|time| {
            format!("From {time:.2} s on the track leaves this flight, as after a stroke or the net, and is left out.")
        }));
        if self.curve.bounces.is_empty() {
            notes.push(
                "The track has no bounce, which is what shows spin best: expect twice the error."
                    .into(),
            );
        }
        for ((is_unobservable, is_small), (name, question)) in self
            .is_unobservable
            .into_iter()
            .zip([
                spin.top.abs() < 2.0 * deviation.top,
                spin.side.abs() < 2.0 * deviation.side,
                false,
            ])
            .zip([
                ("Topspin", "topspin from backspin"),
                ("Sidespin", "left sidespin from right"),
                ("Corkscrew", ""),
            ])
        {
            if is_unobservable {
                notes.push(format!("{name} cannot be seen in this track."));
            } else if is_small {
                notes.push(format!("There is too little to tell {question}."));
            }
        }
        let bearing = self
            .track
            .camera
            .map(|camera| camera.position.xz().normalize_or_zero().abs())
            .unwrap_or_default();
        if bearing.x > IN_LINE_COSINE {
            notes.push(
                "A view from the side sees sidespin poorly. One from a corner sees both kinds."
                    .into(),
            );
        } else if bearing.y > IN_LINE_COSINE {
            notes.push(
                "A view from behind sees topspin poorly. One from a corner sees both kinds.".into(),
            );
        }
        notes
    }

    /// Writes a row for each shot.
    pub fn write_results(fits: &[Self], output: impl Write) -> io::Result<()> {
        let row = |fit: &Self| {
            let (Motion { position, velocity, angular_velocity }, spin) =
                (fit.start, Spin::of(&fit.start));
            let spins = [spin, fit.deviation].map(|it| vec3(it.top, it.side, it.cork));
            let numbers = [position, velocity, angular_velocity]
                .into_iter()
                .chain(spins)
                .flat_map(|it| it.to_array());
            fit.key(0).into_iter().chain(numbers.chain([fit.rms]).map(number)).collect()
        };
        let columns = "track,t,x,y,z,vx,vy,vz,wx,wy,wz,top,side,cork,top_sd,side_sd,cork_sd,rms";
        write_csv(output, columns.split(','), fits.iter().map(row))
    }

    /// Writes a row for each point of each shot.
    pub fn write_paths(fits: &[Self], output: impl Write) -> io::Result<()> {
        let rows = fits.iter().flat_map(|fit| {
            fit.path.iter().zip(0..).map(|(position, index)| {
                fit.key(index).into_iter().chain(position.to_array().map(number)).collect()
            })
        });
        write_csv(output, "track,t,x,y,z".split(','), rows)
    }

    fn key(&self, index: usize) -> [String; 2] {
        [escape_formula(&self.track.name), self.track.times[index].to_string()]
    }
}
