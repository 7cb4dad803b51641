//! The flight that is fitted: a regulation ball in still air over a regulation table, by the
//! simulation's own laws and constants.

use bevy::prelude::*;

use crate::{
    physics::{Air, Ball, BallKind, Court, Flight, Gravity, Motion, Spin, Surface},
    table_tennis::{Net, Table},
};

/// A falling ball whose centre begins up to this far too low, m, still bounces.
const MAX_PENETRATION: f32 = 0.03;

/// Corrections of the time of a bounce.
const NEWTON_STEPS: u8 = 3;

/// The longest step between checks for the table, s.
const MAX_STEP: f32 = 0.05;

/// A trial state faster than this, m/s, is not flown.
const MAX_SPEED: f32 = 200.0;

/// Position, velocity, and topspin, sidespin and corkscrew in rev/s.
pub(super) type State = [f32; 9];

pub(super) fn motion(state: State) -> Motion {
    let [x, y, z, vx, vy, vz, top, side, cork] = state;
    let velocity = vec3(vx, vy, vz);
    Motion {
        position: vec3(x, y, z),
        velocity,
        angular_velocity: Spin { top, side, cork }.angular_velocity(velocity),
    }
}

pub(crate) fn court() -> Court {
    Table::default().court(Vec3::ZERO, Net::default().size.y, Surface::Table)
}

pub(super) fn flight() -> Flight<'static> {
    let (ball, mass) = Ball::regulation(BallKind::TableTennis);
    Flight::new(ball, mass, Gravity::default(), Air::STANDARD)
}

/// The height of the ball's centre at a bounce, m.
pub(super) fn bounce_height() -> f32 {
    court().centre.y + Ball::default().radius
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Trajectory {
    pub positions: Vec<Vec3>,
    /// The time of each bounce, and the ball just after it.
    pub bounces: Vec<(f32, Motion)>,
}

impl Trajectory {
    /// The index of the last position before the net, and the ball's gap over it, m.
    pub fn net_crossing(&self) -> Option<(usize, f32)> {
        let mut steps = self.positions.array_windows().enumerate();
        let (index, [from, to]) =
            steps.find(|(_, [from, to])| from.z * to.z <= 0.0 && from.z != to.z)?;
        Some((index, court().clearance_between(*from, *to, flight().ball().radius)))
    }

    /// Flies a ball through `times`, which rise from 0. It passes through the net, and bounces up to
    /// `margin` metres beyond the edge of the table.
    pub(super) fn of(mut ball: Motion, margin: f32, times: impl Iterator<Item = f32>) -> Self {
        let (flight, court, level) = (flight(), court(), bounce_height());
        let (mut path, mut now) = (Self::default(), 0.0);
        ball.velocity = ball.velocity.clamp_length_max(MAX_SPEED);
        for time in times {
            while now < time {
                let (until, start) = (time.min(now + MAX_STEP), ball);
                ball = flight.after(start, until - now);
                if ball.position.y < level
                    && ball.velocity.y < 0.0
                    && start.position.y > level - MAX_PENETRATION
                {
                    let (mut seconds, mut touch) = (until - now, ball);
                    for _ in 0..NEWTON_STEPS {
                        seconds = (seconds
                            - (touch.position.y - level) / touch.velocity.y.min(-0.01))
                        .clamp(0.0, until - now);
                        touch = flight.after(start, seconds);
                    }
                    if court.covers(touch.position, margin) {
                        let after = flight.bounce(touch, court.surface, Vec3::Y, Vec3::ZERO);
                        path.bounces.push((now + seconds, after));
                        ball = flight.after(after, until - now - seconds);
                    }
                }
                now = until;
            }
            path.positions.push(ball.position);
        }
        path
    }
}
