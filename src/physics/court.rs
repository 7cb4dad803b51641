//! A playing area with two halves and a net, as data for whatever aims at it.

use bevy::prelude::*;
use serde::Deserialize;

use super::collision::surface::Surface;

/// How far a contact may be from the court's plane or outline and still be on it, m. It allows
/// for rounding only.
const COURT_TOLERANCE: f32 = 5e-4;

/// The smallest upward component of a contact's normal that makes it the top edge and not the side.
const MIN_EDGE_NORMAL_Y: f32 = 0.02;

/// A level rectangle whose length runs along Z, with a net across the middle.
///
/// It does not collide: the colliders that balls really hit are entities of their own.
#[derive(Resource, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Resource)]
#[non_exhaustive]
pub struct Court {
    /// The middle of the playing surface.
    pub centre: Vec3,
    /// Extent along X, m.
    pub width: f32,
    /// Extent along Z, m.
    pub length: f32,
    /// Height of the net above the surface, m. Zero with no net.
    pub net_height: f32,
    /// What the ball bounces on.
    pub surface: Surface,
}

impl Court {
    /// A court of `size`: its width and length.
    pub const fn new(centre: Vec3, size: Vec2, net_height: f32, surface: Surface) -> Self {
        Self { centre, width: size.x, length: size.y, net_height, surface }
    }

    /// The half that a contact at `point` with `normal` lands on. The top edge is in, and the
    /// sides are out.
    pub fn landing(&self, point: Vec3, normal: Vec3) -> Option<End> {
        let on_top =
            (point.y - self.centre.y).abs() <= COURT_TOLERANCE && normal.y > MIN_EDGE_NORMAL_Y;
        (on_top && self.covers(point, COURT_TOLERANCE)).then(|| self.end_of(point))
    }

    /// Whether `point` is above or below the court, grown by `margin` all round.
    pub fn covers(&self, point: Vec3, margin: f32) -> bool {
        let offset = (point - self.centre).abs();
        offset.x <= 0.5 * self.width + margin && offset.z <= 0.5 * self.length + margin
    }

    /// Which side of the net `point` is on.
    pub fn end_of(&self, point: Vec3) -> End {
        if point.z >= self.centre.z { End::Near } else { End::Far }
    }

    /// `point` in the frame of the player at `end`: X to their right, Y above the surface, and Z
    /// from the net toward them.
    pub fn seen_from(&self, end: End, point: Vec3) -> Vec3 {
        end.turn(point - self.centre)
    }

    /// The inverse of [`Court::seen_from`].
    pub fn placed_from(&self, end: End, point: Vec3) -> Vec3 {
        self.centre + end.turn(point)
    }

    /// The gap between the top of the net and a ball of `radius` whose centre is at `crossing`.
    pub(crate) fn clearance(&self, crossing: Vec3, radius: f32) -> f32 {
        crossing.y - radius - self.centre.y - self.net_height
    }

    /// The same for a ball that goes straight `from` one side of the net `to` the other.
    pub(crate) fn clearance_between(&self, from: Vec3, to: Vec3, radius: f32) -> f32 {
        self.clearance(from.lerp(to, f32::inverse_lerp(from.z, to.z, self.centre.z)), radius)
    }
}

/// One end of a [`Court`].
#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum End {
    /// The +Z end. Its player looks toward −Z, with +X on the right.
    #[default]
    Near,
    /// The −Z end.
    Far,
}

impl End {
    /// The opposite end.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::Near => Self::Far,
            Self::Far => Self::Near,
        }
    }

    /// Converts a direction between the world's axes and those of this end's player, either way.
    pub fn turn(self, direction: Vec3) -> Vec3 {
        match self {
            Self::Near => direction,
            Self::Far => Vec3::new(-direction.x, direction.y, -direction.z),
        }
    }
}
