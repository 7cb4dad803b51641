//! Applies the messages from the server and the other players to a [`Session`].

use std::time::Duration;

use bevy::prelude::*;

use super::{JoinRequest, Session};
use crate::online::{
    client::{connection::ConnectionEvent, rally::Rally, status::SessionEnd},
    protocol::{Hello, MatchRecord, PeerMessage, RoomState, Seat, ServerMessage},
};

/// The most messages that one frame takes in.
const MAX_MESSAGES_PER_FRAME: usize = 4096;

impl Session {
    pub(super) fn receive(&mut self) {
        let mut latest_ping = None;
        for _ in 0..MAX_MESSAGES_PER_FRAME {
            let hello = || {
                let JoinRequest { ref profile, rules, computer, .. } = self.request;
                let (profile, resumes) = (profile.clone(), self.lineup.clone());
                Hello {
                    secret: self.secret,
                    profile,
                    rules,
                    resumes,
                    can_watch: computer.is_none(),
                }
                .encode()
            };
            match self.end.is_none().then(|| self.connection.poll(self.now, hello)).flatten() {
                None => break,
                Some(ConnectionEvent::Lost(_)) if self.has_entered => self.room = None,
                Some(ConnectionEvent::Lost(end)) => self.finish(end),
                Some(ConnectionEvent::Message(message)) => match message {
                    ServerMessage::Refused(refusal) => self.finish(SessionEnd::Refused(refusal)),
                    ServerMessage::Room(room) => self.update_room(room),
                    ServerMessage::Relayed(seat, message) if Some(seat) != self.seat => {
                        if let PeerMessage::Ping { sent, .. } = message {
                            latest_ping = Some(sent);
                        }
                        self.receive_from(seat, message);
                    }
                    ServerMessage::Relayed(..) | ServerMessage::Heartbeat => {}
                },
            }
        }
        // A tab that was hidden finds many pings waiting, and answering all would pass the rate limit.
        if let Some(sent) = latest_ping.filter(|_| self.seat.is_some()) {
            self.connection.send(&PeerMessage::Pong { sent });
        }
    }

    fn update_room(&mut self, room: RoomState) {
        if self.lineup.is_none() {
            self.lineup = room.lineup.clone();
            self.seat = self.lineup.as_ref().and_then(|lineup| lineup.seat_of(self.secret.id()));
        }
        let old = self.room.replace(room.clone()).filter(|old| old.epoch == room.epoch);
        self.has_entered = true;
        if old.is_none() {
            (self.rally, self.next_rally, self.rally_count) = (None, None, 0);
            // A player waits for the other's record first.
            (self.is_synced, self.needs_restart) = (self.is_spectator(), self.is_spectator());
        }
        if old.is_none_or(|old| old.spectators < room.spectators) {
            self.send_record();
        }
    }

    fn receive_from(&mut self, seat: Seat, message: PeerMessage) {
        let peer = &mut self.peers[seat];
        peer.last_heard = self.now;
        match message {
            PeerMessage::Leave => return self.finish(SessionEnd::Left(self.name(seat))),
            PeerMessage::Ping { is_paused, .. } => return peer.is_paused = is_paused,
            // It answers a player's ping, and has that player's time.
            PeerMessage::Pong { .. } if self.seat.is_none() => return,
            PeerMessage::Pong { sent } => {
                return self.latency.record(self.now.saturating_sub(Duration::from_millis(sent)));
            }
            PeerMessage::Sync { epoch, record } => {
                if self.room.as_ref().is_some_and(|room| room.epoch == epoch) {
                    self.receive_record(seat, record);
                }
                return;
            }
            // What comes before the other's record is left over from an earlier epoch.
            _ if !self.is_synced => return,
            PeerMessage::Toss { rally, lateral, record } if lateral.is_finite() => {
                return self.next_rally = Some(Rally::new(rally, seat, lateral, record, self.now));
            }
            PeerMessage::Pose { pose, .. } => peer.latest_pose = Some(pose),
            PeerMessage::Toss { .. } | PeerMessage::Stroke { .. } | PeerMessage::Call { .. } => {}
        }
        for rally in [&mut self.rally, &mut self.next_rally].into_iter().flatten() {
            rally.receive(seat, &message, self.now);
        }
    }

    fn receive_record(&mut self, seat: Seat, theirs: MatchRecord) {
        if !std::mem::replace(&mut self.is_synced, true) {
            // A friendly rally's record only decides who serves, so both begin it again.
            let record =
                self.record.reconciled(seat.other(), &theirs).filter(|_| !self.is_friendly());
            match record.or(self.is_friendly().then(default)) {
                Some(record) => (self.record, self.needs_restart) = (record, true),
                None => self.finish(SessionEnd::ScoreDisputed),
            }
        }
        if self.is_spectator() {
            self.peers[seat.other()].record = None;
        }
        self.peers[seat].record = Some(theirs);
    }
}
