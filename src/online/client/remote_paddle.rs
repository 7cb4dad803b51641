//! Sends this player's poses, and moves the other's paddle along theirs. That paddle is only shown.

use bevy::prelude::*;

use super::session::Session;
use crate::{
    online::protocol::{PeerMessage, Pose},
    physics::{AngularVelocity, Clock, TICK, Velocity, rotation_between},
    striking::{Arm, InPlay},
};

/// The ticks between poses while the ball is this player's to strike, when the other end waits for
/// each, and at other times.
pub(super) const STRIKING_POSE_TICKS: u64 = 4;
const IDLE_POSE_TICKS: u64 = 16;

/// The proportional gain with which a paddle follows the latest pose when none is known for the
/// present tick, 1/s.
const FOLLOW_GAIN: f32 = 14.0;

/// A pose is kept within this distance of the origin, m, and is followed at no more than this
/// multiple of the arm's limits.
const MAX_DISTANCE: f32 = 5.0;
const CATCH_UP_FACTOR: f32 = 1.5;

pub(super) fn send_pose(
    clock: Res<Clock>,
    mut session: ResMut<Session>,
    paddles: Query<(&Arm, &Transform)>,
    balls: Query<&InPlay>,
    mut was_striking: Local<bool>,
) {
    let Some(Ok((arm, transform))) = session.own_paddle().map(|paddle| paddles.get(paddle)) else {
        return;
    };
    let progress = session.rally.as_ref().and_then(|rally| rally.progress(&clock));
    let play = progress.and_then(|(ball, _)| balls.get(ball).ok());
    let is_striking =
        play.is_some_and(|play| play.is_playable() && play.receiver() == Some(arm.end));
    let interval = if is_striking { STRIKING_POSE_TICKS } else { IDLE_POSE_TICKS };
    if std::mem::replace(&mut *was_striking, is_striking) != is_striking
        || clock.ticks().is_multiple_of(interval)
    {
        let rally = session.rally.as_ref().map_or(0, |rally| rally.number);
        let pose = Pose { position: transform.translation, rotation: transform.rotation };
        session.connection.send(&PeerMessage::Pose {
            rally,
            tick: progress.map(|(_, tick)| tick),
            pose,
        });
    }
}

pub(super) fn follow_poses(
    clock: Res<Clock>,
    mut session: ResMut<Session>,
    mut paddles: Query<(&Arm, &Transform, &mut Velocity, &mut AngularVelocity)>,
) {
    for seat in session.remote_seats() {
        let timed = session.rally.as_mut().and_then(|rally| {
            let ((_, tick), poses) = (rally.progress(&clock)?, &mut rally.reports[seat].poses);
            while poses.pop_front_if(|(due, _)| *due <= tick).is_some() {}
            poses.front().map(|(due, pose)| (*pose, 1.0 / ((due - tick) as f32 * TICK)))
        });
        let target = timed.or(session.peers[seat].latest_pose.map(|pose| (pose, FOLLOW_GAIN)));
        let paddle = session.scene.as_ref().map(|scene| paddles.get_mut(scene.paddles[seat]));
        let (Some((pose, gain)), Some(Ok((arm, transform, mut velocity, mut spin)))) =
            (target, paddle)
        else {
            continue;
        };
        let rotation = Vec4::from(pose.rotation).try_normalize().map(Quat::from_vec4);
        let Some(rotation) = rotation.filter(|_| pose.position.length_squared().is_finite()) else {
            continue;
        };
        let offset = pose.position.clamp_length_max(MAX_DISTANCE) - transform.translation;
        velocity.0 = (offset * gain).clamp_length_max(CATCH_UP_FACTOR * arm.limits.speed);
        spin.0 = (rotation_between(transform.rotation, rotation) * gain)
            .clamp_length_max(CATCH_UP_FACTOR * arm.limits.turning);
    }
}
