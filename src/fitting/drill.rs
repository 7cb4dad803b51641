//! The scene whose machine feeds a fitted shot at the player.

use bevy::prelude::*;

use super::{
    model::{Trajectory, bounce_height, court, flight},
    report::Fit,
};
use crate::{
    physics::{Ball, BallKind, End, Launch, Motion, Spin},
    scene::RonNode,
};

/// The flight is traced back in steps of this length, s, and for at most this many.
const STEP: f32 = 0.002;
const MAX_STEPS: usize = 400;

/// The ball that is fed must land within this many steps.
const FEED_STEPS: usize = 1000;

/// It is traced back no lower than this above a bounce, m.
const MIN_HEIGHT: f32 = 0.08;

/// The machine stands at least this far from the net, m.
const MIN_DEPTH: f32 = 0.05;

/// A ball still touches the edge with its centre this far beyond it, m.
const EDGE_MARGIN: f32 = 0.01;

const BALLS: u32 = 20;

impl Fit {
    /// The scene's text. A shot toward the far end is turned round, so that the player receives it.
    pub fn drill(&self, title: &str) -> Result<String, String> {
        let end = if self.start.velocity.z < 0.0 { End::Far } else { End::Near };
        let Motion { position, velocity, angular_velocity } = self.start;
        let turned = Motion {
            position: end.turn(position),
            velocity: end.turn(velocity),
            angular_velocity: end.turn(angular_velocity),
        };
        let earlier = std::iter::successors(Some(turned), |ball| {
            Some(step_back(*ball)).filter(|it| {
                it.position.z > -0.5 * court().length
                    && it.position.y > bounce_height() + MIN_HEIGHT
            })
        });
        let ball = earlier.take(MAX_STEPS).last().filter(|ball| ball.position.z < -MIN_DEPTH).ok_or(
            "a drill needs the flight from the striker's side of the net, and this track begins after the ball has landed",
        )?;
        let path = Trajectory::of(ball, EDGE_MARGIN, (0..FEED_STEPS).map(|it| it as f32 * STEP));
        if path.net_crossing().is_some_and(|(_, clearance)| clearance < 0.0) {
            return Err("this shot hits the net, so it cannot be played against".into());
        }
        let bounces = path.bounces;
        let is_serve = bounces.first().is_some_and(|(_, first)| first.position.z < 0.0);
        if bounces.get(usize::from(is_serve)).is_none_or(|(_, landing)| landing.position.z < 0.0) {
            return Err(
                "this shot does not land on the receiver's half, so it cannot be played against"
                    .into(),
            );
        }
        let (Vec3 { x, y, z }, Spin { top, side, cork }) = (ball.position, Spin::of(&ball));
        let Launch { speed, elevation, heading } = Launch::of(ball.velocity);
        Ok(format!(
            r#"// A real shot, as it was fitted to its track.
(
    version: 1,
    title: {},
    base: "builtin:hall",
    entities: [
        Machine(
            position: ({x:.4}, {y:.4}, {z:.4}),
            balls: {BALLS},
            interval: 2.6,
            shots: [(
                serve: {is_serve},
                launch: (speed: {speed:.4}, elevation: {elevation:.3}, heading: {heading:.3}),
                spin: (top: {top:.2}, side: {side:.2}, cork: {cork:.2}),
            )],
        ),
    ],
)
"#,
            RonNode::text(title).name()
        ))
    }
}

/// The ball one step earlier, by the midpoint method. Spin decays too slowly to matter here.
fn step_back(ball: Motion) -> Motion {
    let (flight, (_, mass)) = (flight(), Ball::regulation(BallKind::TableTennis));
    let acceleration = |ball: &Motion| flight.forces(ball).total() / mass.0;
    let middle = Motion { velocity: ball.velocity - 0.5 * STEP * acceleration(&ball), ..ball };
    Motion {
        position: ball.position - STEP * middle.velocity,
        velocity: ball.velocity - STEP * acceleration(&middle),
        ..ball
    }
}
