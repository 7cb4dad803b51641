//! One end of an online match.
//!
//! Both players simulate the whole rally. Only the paddle whose turn it is can touch the ball, and
//! its player sends each stroke with its tick. A simulation never runs a tick in which the other
//! player could have struck until that player has confirmed the tick, so nothing is ever corrected,
//! and the ball never jumps. The hitter slows its own simulation while the ball flies away, which
//! makes the time for those confirmations to arrive.

mod calls;
mod connection;
mod latency;
mod match_scene;
mod pacing;
mod rally;
mod record;
mod remote_paddle;
mod saved_seat;
mod session;
mod status;
mod strokes;
mod validation;

use std::time::Duration;

use bevy::{prelude::*, time::TimeSystems};

#[cfg(any(fuzzing, test))]
pub(super) use self::connection::Transport;
pub(crate) use self::{
    saved_seat::SavedSeat,
    session::{JoinRequest, Session},
    status::{SessionEnd, Status},
};
use crate::{physics::PhysicsSystems, recording::Recorder, striking::StrikingSystems};

/// A longer frame counts as this long in the session's timers. A hidden tab gets no frames, and
/// would otherwise find every timeout passed on its return.
const MAX_FRAME_TIME: Duration = Duration::from_millis(500);

/// Runs the [`Session`], whenever there is one. It sets the speed of `Time<Virtual>`.
pub(crate) fn plugin(app: &mut App) {
    let is_online = || resource_exists::<Session>;
    let is_in_match = |session: Option<Res<Session>>| session.is_some_and(|it| it.scene.is_some());
    app.add_plugins(Recorder::plugin)
        .add_systems(
            First,
            (receive, match_scene::update, pacing::set_speed)
                .chain()
                .before(TimeSystems)
                .run_if(is_online()),
        )
        .add_systems(
            FixedUpdate,
            (
                strokes::start_remote_toss.before(StrikingSystems::Feed),
                (strokes::track_toss, strokes::set_solid_paddle)
                    .chain()
                    .after(StrikingSystems::Feed)
                    .before(StrikingSystems::Watch),
                remote_paddle::follow_poses
                    .after(StrikingSystems::Swing)
                    .before(PhysicsSystems::Forces),
                (strokes::send_own, strokes::apply_remote)
                    .chain()
                    .after(PhysicsSystems::Contacts)
                    .before(StrikingSystems::Follow),
                (remote_paddle::send_pose, calls::exchange).chain().after(StrikingSystems::Judge),
            )
                .run_if(is_in_match),
        )
        .add_systems(FixedLast, pacing::stop_at_unconfirmed_tick.run_if(is_in_match));
}

fn receive(time: Res<Time<Real>>, mut session: ResMut<Session>) {
    let now = session.now + time.delta().min(MAX_FRAME_TIME);
    session.update(now);
}
