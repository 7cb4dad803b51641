//! Sends this end's call of a rally, and announces the point when both players' calls are known.

use bevy::prelude::*;

use super::{record, session::Session};
use crate::{
    online::protocol::{Call, PeerMessage},
    physics::Clock,
    table_tennis::{Match, Reason, Verdict},
};

/// In a friendly rally the record only decides who serves, which repeats after this many points.
const SERVICE_CYCLE: usize = 4;

pub(super) fn exchange(
    clock: Res<Clock>,
    mut session: ResMut<Session>,
    mut game: If<ResMut<Match>>,
    mut verdicts: MessageWriter<Verdict>,
) {
    let session = &mut *session;
    let (Some(scene), Some(rally), Some(own)) =
        (&session.scene, &mut session.rally, game.pending_call())
    else {
        return;
    };
    if let Some(seat) = session.seat.filter(|seat| rally.reports[*seat].call.is_none()) {
        let call =
            own.winner.and_then(|paddle| scene.seat_of(paddle)).map_or(Call::Let, Call::Point);
        (rally.reports[seat].call, session.record.call) = (Some(call), Some(call));
        session.connection.send(&PeerMessage::Call { rally: rally.number, call });
    }
    let [Some(host), Some(guest)] = rally.reports.each_ref().map(|report| report.call) else {
        return;
    };
    let winner =
        if let Call::Point(seat) = record::agreed([host, guest]) { Some(seat) } else { None };
    verdicts.write_batch(game.confirm_call(
        winner.map(|seat| scene.paddles[seat]),
        Reason::Disputed,
        &clock,
    ));
    session.record.winners.extend(winner);
    (session.record.call, session.rally) = (None, None);
    if session.is_friendly() && session.record.winners.len() >= SERVICE_CYCLE {
        session.record.winners.clear();
        game.restart_from(&[], &clock);
    } else if game.winner().is_some() {
        session.send_record();
    }
}
