//! Sends this player's tosses and strokes, and plays the other's at their ticks.

use bevy::prelude::*;

use super::{rally::Rally, session::Session, status::SessionEnd, validation};
use crate::{
    online::protocol::{PeerMessage, Stroke},
    physics::{
        AngularVelocity, Ball, Clock, CollisionLayers, Contact, Court, Motion, TickStart, Velocity,
    },
    practice::Launched,
    striking::{Arm, InPlay},
    table_tennis::{Match, Reason, Server},
};

const NO_COLLISIONS: CollisionLayers = CollisionLayers::new(0, 0);

/// Makes the other player's toss, once this end's umpire is ready for it too.
pub(super) fn start_remote_toss(
    mut session: ResMut<Session>,
    game: If<Res<Match>>,
    mut servers: Query<&mut Server>,
) {
    let session = &mut *session;
    let (Some(scene), None, Some(next)) = (&session.scene, &session.rally, &session.next_rally)
    else {
        return;
    };
    if !game.awaits_toss() {
        return;
    }
    let is_expected = next.record.has_same_score(&session.record)
        && (next.number == session.rally_count || session.is_spectator());
    match servers.get_mut(scene.paddles[next.server]) {
        Ok(mut server) if is_expected => {
            server.toss_now_from(next.lateral);
            session.rally = session.next_rally.take();
        }
        // A spectator is about to take the score from this toss.
        _ if session.is_spectator() => {}
        _ => session.finish(SessionEnd::ScoreDisputed),
    }
}

pub(super) fn track_toss(
    (clock, court): (Res<Clock>, If<Res<Court>>),
    mut session: ResMut<Session>,
    mut tosses: MessageReader<Launched>,
    arms: Query<&Arm>,
) {
    for toss in tosses.read() {
        let seat = session.scene.as_ref().and_then(|scene| scene.seat_of(toss.by));
        let (Some(seat), Ok(arm)) = (seat, arms.get(toss.by)) else { continue };
        if Some(seat) == session.seat {
            let (rally, record) = (session.rally_count, session.record.clone());
            let lateral = court.seen_from(arm.end, toss.motion.position).x;
            let first_report_at = session.now + session.ping().unwrap_or_default();
            session.rally = Some(Rally::new(rally, seat, lateral, record.clone(), first_report_at));
            session.connection.send(&PeerMessage::Toss { rally, lateral, record });
        }
        session.rally_count += 1;
        if let Some(rally) = &mut session.rally {
            rally.toss = Some((toss.ball, *clock));
        }
    }
}

/// Only this player's paddle collides, and only while the ball is theirs to strike. The rest of the
/// flight then follows from the last stroke alone, so the other end need not wait to compute it.
pub(super) fn set_solid_paddle(
    (clock, session): (Res<Clock>, Res<Session>),
    balls: Query<&InPlay>,
    paddles: Query<(Entity, &Arm, Option<&CollisionLayers>)>,
    mut commands: Commands,
) {
    let ball = session.rally.as_ref().and_then(|rally| balls.get(rally.progress(&clock)?.0).ok());
    let striker = ball.filter(|play| play.is_playable()).and_then(InPlay::receiver);
    for (paddle, arm, layers) in &paddles {
        let is_solid = session.own_paddle() == Some(paddle) && striker == Some(arm.end);
        let wanted = if is_solid { CollisionLayers::DEFAULT } else { NO_COLLISIONS };
        if layers != Some(&wanted) {
            commands.entity(paddle).insert(wanted);
        }
    }
}

pub(super) fn send_own(
    clock: Res<Clock>,
    mut session: ResMut<Session>,
    mut contacts: MessageReader<Contact>,
    balls: Query<(&InPlay, &Transform, &Velocity, &AngularVelocity)>,
) {
    let own_paddle = session.own_paddle();
    let contact = contacts
        .read()
        .filter(|it| Some(it.other) == own_paddle)
        .min_by(|a, b| a.time.total_cmp(&b.time));
    if let Some((rally, contact)) = session.rally.as_ref().zip(contact)
        && let Some((ball, tick)) = rally.progress(&clock).filter(|(ball, _)| *ball == contact.ball)
        && let Ok((play, transform, velocity, spin)) = balls.get(ball)
    {
        let stroke = Stroke {
            number: play.strokes(),
            tick,
            seconds_left: (clock.seconds() - contact.time) as f32,
            normal: contact.normal,
            position: transform.translation,
            velocity: velocity.0,
            angular_velocity: spin.0,
        };
        let message = PeerMessage::Stroke { rally: rally.number, stroke };
        session.connection.send(&message);
    }
}

/// Gives the ball the motion that a remote stroke of this tick gave it, and reports the contact. A
/// stroke that no arm could have made ends the rally in a let.
pub(super) fn apply_remote(
    (clock, court): (Res<Clock>, If<Res<Court>>),
    (mut session, mut game): (ResMut<Session>, If<ResMut<Match>>),
    mut balls: Query<(
        &Ball,
        &TickStart,
        &mut InPlay,
        (&mut Transform, &mut Velocity, &mut AngularVelocity),
    )>,
    arms: Query<&Arm>,
    mut contacts: MessageWriter<Contact>,
) {
    let Session { scene: Some(scene), rally: Some(rally), .. } = &mut *session else { return };
    let Some((ball, tick)) = rally.progress(&clock) else { return };
    let Ok((shape, start, mut play, (mut transform, mut velocity, mut spin))) = balls.get_mut(ball)
    else {
        return;
    };
    for (report, paddle) in rally.reports.iter_mut().zip(scene.paddles) {
        let due = report.strokes.pop_front_if(|stroke| stroke.tick <= tick);
        let (Some(stroke), Ok(arm), Some(_)) = (due, arms.get(paddle), play.receiver()) else {
            continue;
        };
        let is_in_turn = stroke.tick == tick
            && stroke.number == play.strokes()
            && play.is_playable()
            && play.receiver() == Some(arm.end);
        if !is_in_turn || !validation::is_possible(&stroke, &start.motion, shape, arm, &court) {
            game.call_let(Reason::ImpossibleStroke, play.strokes(), &clock);
            play.stop();
            continue;
        }
        (transform.translation, velocity.0, spin.0) =
            (stroke.position, stroke.velocity, stroke.angular_velocity);
        let position = stroke.position - stroke.velocity * stroke.seconds_left;
        contacts.write(Contact {
            time: clock.seconds() - f64::from(stroke.seconds_left),
            ball,
            other: paddle,
            point: position - stroke.normal * shape.radius,
            normal: stroke.normal,
            approach: validation::approach_speed(&stroke, &start.motion),
            before: Motion { position, ..start.motion },
            after: Motion { position, ..Motion::of(&transform, &velocity, &spin) },
        });
    }
}
