//! A ball's motion in the terms of the sport: topspin, sidespin, elevation and heading.

use std::{f32::consts::TAU, fmt};

use bevy::prelude::*;

use super::body::state::Motion;

/// Spin below this, rev/s, is not worth naming.
const MIN_NAMED_SPIN: f32 = 4.0;

/// Spin relative to the horizontal direction of travel, rev/s.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
pub struct Spin {
    /// Topspin, which dips. Backspin is negative.
    pub top: f32,
    /// Sidespin. Positive curves to the ball's right.
    pub side: f32,
    /// Corkscrew. Positive is clockwise seen from behind.
    pub cork: f32,
}

impl Spin {
    /// The spin of a moving ball. One that moves straight up or down counts as heading for −Z.
    pub fn of(motion: &Motion) -> Self {
        let (forward, turns) = (horizontal(motion.velocity), motion.angular_velocity / TAU);
        Self { top: turns.dot(Vec3::Y.cross(forward)), side: -turns.y, cork: turns.dot(forward) }
    }

    /// The spin of a ball as it is launched, named from the heading even if it has no speed.
    pub(crate) fn along(launch: Launch, angular_velocity: Vec3) -> Self {
        let horizontal =
            Launch { speed: 1.0, elevation: 0.0, ..launch }.motion(Vec3::ZERO, default());
        Self::of(&Motion { angular_velocity, ..horizontal })
    }

    /// The angular velocity, rad/s, of a ball with this spin that travels along `direction`.
    pub fn angular_velocity(self, direction: Vec3) -> Vec3 {
        let forward = horizontal(direction);
        (Vec3::Y.cross(forward) * self.top - Vec3::Y * self.side + forward * self.cork) * TAU
    }

    /// The total spin, rev/s.
    pub fn rate(self) -> f32 {
        Vec3::new(self.top, self.side, self.cork).length()
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            top: self.top + other.top,
            side: self.side + other.side,
            cork: self.cork + other.cork,
        }
    }

    pub(crate) fn scaled(self, factor: f32) -> Self {
        Self { top: self.top * factor, side: self.side * factor, cork: self.cork * factor }
    }
}

/// Names the spin, such as "backspin 38 rev/s" or "topspin 60, left sidespin 35 rev/s".
impl fmt::Display for Spin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = [
            (self.top, "topspin", "backspin"),
            (self.side, "right sidespin", "left sidespin"),
            (self.cork, "clockwise corkscrew", "anticlockwise corkscrew"),
        ]
        .map(|(rate, plus, minus)| (rate.abs(), if rate < 0.0 { minus } else { plus }));
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(rate, name), (second_rate, second_name), _] = parts;
        if rate < MIN_NAMED_SPIN {
            write!(f, "no spin")
        } else if second_rate < MIN_NAMED_SPIN.max(0.4 * rate) {
            write!(f, "{name} {rate:.0} rev/s")
        } else {
            write!(f, "{name} {rate:.0}, {second_name} {second_rate:.0} rev/s")
        }
    }
}

/// The unit vector along the horizontal part of `direction`, or −Z if it has none.
fn horizontal(direction: Vec3) -> Vec3 {
    direction.with_y(0.0).normalize_or(Vec3::NEG_Z)
}

/// A velocity as a speed and two angles.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq)]
pub struct Launch {
    /// m/s.
    pub speed: f32,
    /// Degrees above the horizontal.
    pub elevation: f32,
    /// Degrees: 0 is toward −Z and 90 toward +X.
    pub heading: f32,
}

impl Launch {
    /// The speed and angles of `velocity`.
    pub fn of(velocity: Vec3) -> Self {
        let forward = horizontal(velocity);
        Self {
            speed: velocity.length(),
            elevation: ops::atan2(velocity.y, velocity.xz().length()).to_degrees(),
            heading: ops::atan2(forward.x, -forward.z).to_degrees(),
        }
    }

    /// A ball launched from `position` with `spin`.
    pub fn motion(self, position: Vec3, spin: Spin) -> Motion {
        let (right, ahead) = ops::sin_cos(self.heading.to_radians());
        let (up, along) = ops::sin_cos(self.elevation.to_radians());
        let forward = Vec3::new(right, 0.0, -ahead);
        Motion {
            position,
            velocity: (forward * along + Vec3::Y * up) * self.speed,
            angular_velocity: spin.angular_velocity(forward),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_spins_survive_a_round_trip_at_any_heading() {
        let spin = Spin { top: -30.0, side: 20.0, cork: 5.0 };
        for heading in [0.0, 90.0, -135.0] {
            let motion = Launch { speed: 9.0, elevation: 12.0, heading }.motion(Vec3::ZERO, spin);
            assert_eq!(Spin::of(&motion).to_string(), "backspin 30, right sidespin 20 rev/s");
            assert!((Spin::of(&motion).cork - 5.0).abs() < 1e-4);
            assert!((Launch::of(motion.velocity).heading - heading).abs() < 1e-4);
        }
    }
}
