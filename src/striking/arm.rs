//! The arm that holds a striker: its range, its speed limits and its level of assist.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{intent::Intent, stroke::Repertoire};
use crate::physics::{Court, End};

/// A pointer ray at or above the horizon is given this downward slope, so that it still intersects
/// the hand's plane.
const MIN_RAY_SLOPE: f32 = 0.03;

/// Moves its entity's [`Collider`](crate::physics::Collider) as the entity's [`Intent`] asks.
///
/// The collider strikes with its faces, along its local −Z and +Z, and its handle is along −Y.
/// Its first part is the face: a flat [`Shape::Blade`](crate::physics::Shape::Blade) or box of any
/// size, centred on the entity.
/// With no [`Court`] it plans no strokes, and only follows the hand around [`Arm::origin`].
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Component)]
#[require(Intent)]
#[non_exhaustive]
pub struct Arm {
    /// The end that it plays from.
    pub end: End,
    /// Which side is the forehand.
    pub hand: Hand,
    /// How much of a stroke the planner supplies.
    pub assist: Assist,
    /// How fast it can move.
    pub limits: Limits,
    /// Where the hand can go.
    pub range: Range,
    /// Its strokes.
    pub repertoire: Repertoire,
    /// Standard deviation of the face's angle in an easy stroke, degrees. Attacks, stretches and
    /// fast balls multiply it.
    pub unsteadiness: f32,
    /// The origin of the arm's frame when there is no [`Court`].
    pub origin: Vec3,
}

impl Arm {
    /// A steady right arm with full assist and human limits.
    pub const fn new(end: End, range: Range, repertoire: Repertoire) -> Self {
        Self {
            end,
            hand: Hand::Right,
            assist: Assist::Full,
            limits: Limits::HUMAN,
            range,
            repertoire,
            unsteadiness: 0.0,
            origin: Vec3::ZERO,
        }
    }

    /// Whether a ball that is met `lateral` metres right of the centre line takes the backhand face.
    pub(crate) fn is_on_backhand(&self, lateral: f32) -> bool {
        lateral * self.hand.side() < -self.range.reach.x
    }

    /// Converts a world `point` to this arm's frame, which is the frame of its [`Intent`].
    pub fn seen(&self, court: Option<&Court>, point: Vec3) -> Vec3 {
        self.end.turn(point - court.map_or(self.origin, |court| court.centre))
    }

    /// The inverse of [`Arm::seen`].
    pub fn placed(&self, court: Option<&Court>, point: Vec3) -> Vec3 {
        court.map_or(self.origin, |court| court.centre) + self.end.turn(point)
    }

    /// Sets the hand and the eye of `intent` for a holder who points along `ray`, such as a
    /// camera's ray through the mouse pointer.
    pub fn point(&self, court: Option<&Court>, ray: Ray3d, intent: &mut Intent) {
        let (eye, sight) = (self.seen(court, ray.origin), self.end.turn(*ray.direction));
        let height = eye.y - self.range.height;
        let distance = height.abs() / (-sight.y * height.signum()).max(MIN_RAY_SLOPE);
        (intent.hand, intent.eye) = (Some((eye + sight * distance).xz()), Some(eye));
    }
}

/// The playing hand.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hand {
    /// The forehand is on the player's right.
    #[default]
    Right,
    /// The forehand is on the player's left.
    Left,
}

impl Hand {
    /// 1 if the forehand is on the right, or else −1.
    pub(crate) const fn side(self) -> f32 {
        match self {
            Self::Right => 1.0,
            Self::Left => -1.0,
        }
    }
}

/// How much of a stroke the planner supplies.
#[derive(Reflect, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assist {
    /// Face angle and pace, and a reach toward the top of the bounce.
    #[default]
    Full,
    /// The reach, and a face angle near the stroke's natural one. The player reads the spin and
    /// supplies the pace.
    Wrist,
    /// Only the striker's height and the stroke's timing.
    Manual,
}

/// An arm's maximum speed, acceleration and angular speed.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// m/s.
    pub speed: f32,
    /// m/s².
    pub acceleration: f32,
    /// rad/s.
    pub turning: f32,
}

impl Limits {
    /// A trained player's forearm and wrist.
    pub const HUMAN: Self = Self { speed: 15.0, acceleration: 250.0, turning: 30.0 };

    /// A speed in m/s, an acceleration in m/s², and a rate of turning in rad/s.
    pub const fn new(speed: f32, acceleration: f32, turning: f32) -> Self {
        Self { speed, acceleration, turning }
    }

    /// The maximum speed toward the target that a plan may use, m/s. The rest of the arm's speed is
    /// reserved for the tangential motion that makes spin.
    pub(super) fn max_forward_speed(&self) -> f32 {
        11.0 * (self.speed / Self::HUMAN.speed)
    }
}

/// Where a hand can go, in metres and in the axes of [`Intent`].
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The minimum corner of the box in which a ball can be struck.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
    /// Y of the plane that the hand moves in.
    pub height: f32,
    /// X and Z of the ready position.
    pub ready: Vec2,
    /// How far the assist stretches from the hand: sideways (x), and forward or back (y).
    pub reach: Vec2,
}

impl Range {
    /// A range between two corners, with the hand at `ready` and no reach.
    pub fn new(min: Vec3, max: Vec3, ready: Vec3) -> Self {
        Self { min, max, height: ready.y, ready: ready.xz(), reach: Vec2::ZERO }
    }

    /// The nearest place to `hand` that is in range.
    pub fn confine(&self, hand: Vec2) -> Vec2 {
        hand.max(self.min.xz()).min(self.max.xz())
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}
