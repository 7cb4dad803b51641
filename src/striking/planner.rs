//! Optimises the striker's face angle and velocity at contact.
//!
//! It is a shooting method: each candidate is bounced and flown with the simulation's own laws, and
//! bounded least squares weighs the landing error and net clearance against staying near the
//! stroke's natural technique.

use bevy::prelude::*;

use super::{
    arm::Assist,
    least_squares::{cost, minimise},
    stroke::{Stroke, Technique},
};
use crate::physics::{Court, End, Flight, Launch, Motion, Spin, Surface};

/// How far the face may leave the stroke's natural angle, degrees.
const FULL_FACE_RANGE: f32 = 60.0;
const WRIST_FACE_RANGE: f32 = 27.0;

/// The face never lies flatter or turns further aside than this, degrees.
const MAX_FACE_ANGLE: f32 = 80.0;

/// The minimum forward speed, m/s. It is negative because a fast ball is blocked short by drawing
/// back.
const MIN_FORWARD_SPEED: f32 = -2.0;

/// Scales the speed unknowns, m/s, so that one unit moves the landing about as far as one degree
/// does.
const SPEED_UNIT: f32 = 0.1;

/// The scale of each residual: errors of these sizes cost the same. Lengths are fractions of the
/// court's length.
mod tolerance {
    pub const LATERAL: f32 = 0.01;
    pub const LENGTH: f32 = 0.025;
    pub const TOO_LOW: f32 = 0.003;
    pub const TOO_HIGH: f32 = 0.05;
    /// Degrees.
    pub const FACE: f32 = 30.0;
    /// m/s.
    pub const SPEED: f32 = 1.5;
    /// rev/s.
    pub const SPIN: f32 = 6.0;
    pub const ASKED_SPIN: f32 = 2.0;
}

/// A stroke tries to keep this fraction of its natural spin, whatever the ball that it meets.
const MIN_SPIN_FRACTION: f32 = 0.8;

/// A warm-started solution that costs more than this has missed its target, and the search restarts
/// from new initial guesses.
const RESTART_COST: f32 = 40.0;

/// The inputs of the stroke optimisation.
#[derive(Clone, Copy)]
pub(crate) struct StrokeProblem<'a> {
    pub flight: &'a Flight<'a>,
    pub court: &'a Court,
    pub end: End,
    /// The ball at contact.
    pub ball: Motion,
    pub rubber: Surface,
    pub assist: Assist,
    pub stroke: Stroke,
    pub natural: Technique,
    /// The topspin to give the ball, rev/s, in place of what the natural technique gives.
    pub topspin: Option<f32>,
    /// The striker's speed to the right, m/s.
    pub sweep: f32,
    /// The fastest that it can be moving toward the target, m/s.
    pub max_forward_speed: f32,
    /// The fastest that it can be rising or falling, m/s.
    pub max_vertical_speed: f32,
    pub target: Vec3,
    /// The gap to keep over the net, m.
    pub margin: f32,
    pub serve: bool,
    /// Whether a serve must bounce first on the right of the centre line.
    pub is_diagonal: bool,
}

/// The solution: the striker's face angles and velocity at contact.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct StrokePlan {
    pub technique: Technique,
    /// Degrees that the face is turned to the right of the target.
    pub turn: f32,
}

impl StrokePlan {
    fn unknowns(self) -> [f32; 4] {
        let Technique { face, forward, up } = self.technique;
        [face, self.turn, forward / SPEED_UNIT, up / SPEED_UNIT]
    }

    fn of([face, turn, forward, up]: [f32; 4]) -> Self {
        Self { technique: Technique::new(face, forward * SPEED_UNIT, up * SPEED_UNIT), turn }
    }
}

impl StrokeProblem<'_> {
    /// The best stroke that the assist allows. A `warm_start` from a similar ball saves most of the
    /// iterations.
    pub fn solve(&self, warm_start: Option<StrokePlan>) -> StrokePlan {
        let bounds = self.bounds();
        let residuals = |unknowns| self.residuals(StrokePlan::of(unknowns));
        let refined = warm_start.map(|plan| minimise(residuals, plan.unknowns(), bounds, 6));
        if let Some((unknowns, cost)) = refined
            && cost < RESTART_COST
        {
            return StrokePlan::of(unknowns);
        }
        let mut best = refined.unwrap_or(([0.0; 4], f32::INFINITY));
        for extra_speed in [0.0, 2.5, -2.0] {
            let found = minimise(residuals, self.initial_guess(extra_speed, &bounds), bounds, 25);
            best = if found.1 < best.1 { found } else { best };
            if best.1 < 0.25 * RESTART_COST || self.assist != Assist::Full {
                break;
            }
        }
        StrokePlan::of(best.0)
    }

    /// The unit normal of the striking face, and the striker's velocity.
    pub fn pose(&self, plan: StrokePlan) -> (Vec3, Vec3) {
        let ahead = (self.target - self.ball.position).with_y(0.0);
        let ahead = ahead.normalize_or(self.end.turn(Vec3::NEG_Z));
        let right = ahead.cross(Vec3::Y);
        let (upward, level) = ops::sin_cos(plan.technique.face.to_radians());
        let (lateral, straight) = ops::sin_cos(plan.turn.to_radians());
        let normal = (ahead * straight + right * lateral) * level + Vec3::Y * upward;
        (normal, ahead * plan.technique.forward + Vec3::Y * plan.technique.up + right * self.sweep)
    }

    /// The ball just after the stroke.
    pub fn outcome(&self, plan: StrokePlan) -> Motion {
        let (normal, velocity) = self.pose(plan);
        self.flight.bounce(self.ball, self.rubber, normal, velocity)
    }

    fn bounds(&self) -> [(f32, f32); 4] {
        let natural = self.natural;
        let face = |range: f32| {
            let within = |angle: f32| angle.clamp(-MAX_FACE_ANGLE, MAX_FACE_ANGLE);
            (within(natural.face - range), within(natural.face + range))
        };
        let speeds = |(min, max): (f32, f32)| (min / SPEED_UNIT, max / SPEED_UNIT);
        let vertical = natural.up.clamp(-self.max_vertical_speed, self.max_vertical_speed);
        let (forward, up) =
            (speeds((natural.forward, natural.forward)), speeds((vertical, vertical)));
        let turn = (-MAX_FACE_ANGLE, MAX_FACE_ANGLE);
        match self.assist {
            Assist::Full => [
                face(FULL_FACE_RANGE),
                turn,
                speeds((MIN_FORWARD_SPEED, self.max_forward_speed)),
                speeds((-self.max_vertical_speed, self.max_vertical_speed)),
            ],
            Assist::Wrist => [face(WRIST_FACE_RANGE), turn, forward, up],
            Assist::Manual => [face(0.0), (0.0, 0.0), forward, up],
        }
    }

    /// The lowest-cost sample of a coarse sweep over the face angle.
    fn initial_guess(&self, extra_speed: f32, bounds: &[(f32, f32); 4]) -> [f32; 4] {
        const SAMPLES: u8 = 12;
        // A mirror would face half-way between where the ball comes from and where it is to go.
        let ahead = Launch::of(self.target - self.ball.position).heading;
        let back = Launch::of(-self.ball.velocity).heading;
        let turn =
            if self.serve { 0.0 } else { 0.4 * ((back - ahead + 540.0).rem_euclid(360.0) - 180.0) };
        let guess = |step: u8| {
            let face = bounds[0].0.lerp(bounds[0].1, f32::from(step) / f32::from(SAMPLES));
            let technique =
                Technique::new(face, self.natural.forward + extra_speed, self.natural.up);
            let unknowns = StrokePlan { technique, turn }.unknowns();
            let unknowns: [f32; 4] =
                std::array::from_fn(|i| unknowns[i].max(bounds[i].0).min(bounds[i].1));
            (unknowns, cost(&self.residuals(StrokePlan::of(unknowns))))
        };
        (1..=SAMPLES)
            .map(guess)
            .fold(guess(0), |best, next| if next.1 < best.1 { next } else { best })
            .0
    }

    /// The weighted errors of a plan. All are continuous, even for a shot that falls short of the
    /// net, so the solver always has a gradient to follow.
    fn residuals(&self, plan: StrokePlan) -> [f32; 9] {
        let (court, radius) = (self.court, self.flight.ball().radius);
        let (level, net) = (court.centre.y + radius, court.centre.z);
        let mut motion = self.outcome(plan);
        let spin_error = match self.topspin {
            Some(wanted) => (Spin::of(&motion).top - wanted) / tolerance::ASKED_SPIN,
            None => self.lost_spin(&motion) / tolerance::SPIN,
        };
        let mut off_own_half = 0.0;
        if self.serve {
            let first = self.flight.descend(motion, level, net).end;
            let place = court.seen_from(self.end, first.position);
            let inset =
                Vec2::new(0.5 * court.width, 0.25 * court.length) - self.margin - 2.0 * radius;
            let outside = Vec2::new(place.x, place.z - 0.25 * court.length).abs() - inset;
            let across_centre = if self.is_diagonal { self.margin - place.x } else { 0.0 };
            off_own_half = outside.max_element().max(across_centre).max(0.0);
            motion = self.flight.bounce(first, court.surface, Vec3::Y, Vec3::ZERO);
        }
        let descent = self.flight.descend(motion, level, net);
        let landing = descent.end.position;
        let clearance = match descent.crossing {
            Some(crossing) => court.clearance(crossing.position, radius),
            None => court.clearance(landing, radius) - 0.2 * (landing.z - net).abs(),
        };
        let (miss, natural) = ((landing - self.target) / court.length, self.natural);
        [
            miss.x / tolerance::LATERAL,
            miss.z / tolerance::LENGTH,
            (self.margin - clearance).max(0.0) / (court.length * tolerance::TOO_LOW),
            (clearance - 2.5 * self.margin).max(0.0) / (court.length * tolerance::TOO_HIGH),
            (off_own_half + (level - landing.y).max(0.0)) / (court.length * tolerance::TOO_LOW),
            (plan.technique.face - natural.face) / tolerance::FACE,
            (plan.technique.forward - natural.forward) / tolerance::SPEED,
            (plan.technique.up - natural.up) / tolerance::SPEED,
            spin_error,
        ]
    }

    /// How much less topspin or backspin a `shot` has, rev/s, than the natural stroke would give
    /// a ball that came with none. Without this a chop against topspin would turn into a block.
    fn lost_spin(&self, shot: &Motion) -> f32 {
        if self.stroke == Stroke::Block {
            return 0.0;
        }
        let (normal, velocity) = self.pose(StrokePlan { technique: self.natural, turn: 0.0 });
        let spinless = Motion { angular_velocity: Vec3::ZERO, ..self.ball };
        let natural = Spin::of(&self.flight.bounce(spinless, self.rubber, normal, velocity)).top;
        (MIN_SPIN_FRACTION * natural.abs() - Spin::of(shot).top * natural.signum()).max(0.0)
    }
}
