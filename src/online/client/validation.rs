//! Checks that a stroke from the network is one that an arm could make.

use bevy::prelude::*;

use crate::{
    online::protocol::Stroke,
    physics::{Ball, Court, Motion, TICK},
    striking::Arm,
};

/// From the middle of a blade to its farthest edge, m.
const BLADE_RADIUS: f32 = 0.1;

/// How far outside the arm's range a ball can be touched, m: by the blade's edge or the handle, at
/// the end of a swing that overshoots.
const RANGE_MARGIN: f32 = 0.5;

/// How far a blade that overlaps the ball may push it aside, m.
const POSITION_TOLERANCE: f32 = 0.03;

/// Allows for gravity and drag over the rest of the tick, and for spin about the normal, m/s.
const SPEED_TOLERANCE: f32 = 1.0;

/// A hollow ball's moment of inertia over its mass times its radius squared.
const INERTIA_FACTOR: f32 = 2.0 / 3.0;

/// A typical coefficient of restitution of a rubber. It only sets how loud a remote stroke sounds.
const RESTITUTION: f32 = 0.8;

/// Whether `arm` could give `stroke` to a `ball` that began the tick with the motion `before`. A number
/// that is not finite fails a comparison.
pub(super) fn is_possible(
    stroke: &Stroke,
    before: &Motion,
    ball: &Ball,
    arm: &Arm,
    court: &Court,
) -> bool {
    let place = court.seen_from(arm.end, stroke.position);
    let is_in_reach = place.cmpge(arm.range.min - RANGE_MARGIN).all()
        && place.cmple(arm.range.max + RANGE_MARGIN).all();
    let max_step =
        before.velocity.length().max(stroke.velocity.length()) * TICK + POSITION_TOLERANCE;
    let is_continuous = stroke.position.distance(before.position) <= max_step;

    // Per unit of mass. A bounce adds no energy in the blade's frame, so the ball gains at most the
    // work of the impulse at the blade's speed. That impulse, at the ball's surface, also makes all
    // of the change in spin.
    let impulse = stroke.velocity.distance(before.velocity) + SPEED_TOLERANCE;
    let energy = |velocity: Vec3, spin: Vec3| {
        0.5 * (velocity.length_squared() + INERTIA_FACTOR * (spin * ball.radius).length_squared())
    };
    let gain = energy(stroke.velocity, stroke.angular_velocity)
        - energy(before.velocity, before.angular_velocity);
    let blade_speed = arm.limits.speed + arm.limits.turning * BLADE_RADIUS;
    let spin_impulse =
        INERTIA_FACTOR * ball.radius * stroke.angular_velocity.distance(before.angular_velocity);

    is_in_reach
        && is_continuous
        && impulse.is_finite()
        && gain <= blade_speed * impulse
        && spin_impulse <= impulse
        && stroke.normal.is_normalized()
        && (-TICK..=2.0 * TICK).contains(&stroke.seconds_left)
}

/// An estimate of how fast the blade and the ball were closing, m/s.
pub(super) fn approach_speed(stroke: &Stroke, before: &Motion) -> f32 {
    (stroke.velocity - before.velocity).dot(stroke.normal).abs() / (1.0 + RESTITUTION)
}
