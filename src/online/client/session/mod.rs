//! A client's stay in a room: its seat, its record of the score, and what the others have sent.

mod incoming;

use std::time::Duration;

use bevy::prelude::*;
use rand::{TryRng, rngs::SysRng};

use super::{
    connection::{Connection, Transport, WebSocketTransport},
    latency::Latency,
    match_scene::MatchScene,
    rally::Rally,
    saved_seat::SavedSeat,
    status::{SessionEnd, Status},
};
use crate::{
    online::{
        address::RoomAddress,
        protocol::{
            Lineup, MatchRecord, PeerMessage, PlayerName, Pose, Profile, RoomState, Rules, Seat,
            Secret,
        },
    },
    striking::Assist,
};

/// How long a match waits for a lost connection.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(60);

const PING_INTERVAL: Duration = Duration::from_millis(400);

/// A player who has sent nothing for this long counts as paused.
const SILENCE_TIMEOUT: Duration = Duration::from_millis(1500);

/// The wait after any pause, so that a ball in the air does not come without warning.
const RESUME_DELAY: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(crate) struct JoinRequest {
    pub address: RoomAddress,
    pub profile: Profile,
    /// They apply if the room is new.
    pub rules: Rules,
    /// The level of a computer player who plays in place of a person.
    pub computer: Option<u8>,
}

/// Insert it to enter a room.
#[derive(Resource)]
pub(crate) struct Session {
    pub request: JoinRequest,
    /// Whether this end asks for a pause.
    pub is_paused: bool,
    secret: Secret,
    pub(super) connection: Connection,
    /// There is none while the connection is down.
    room: Option<RoomState>,
    has_entered: bool,
    pub(super) lineup: Option<Lineup>,
    /// There is none for a spectator, or before the lineup is known.
    pub(super) seat: Option<Seat>,
    pub(super) record: MatchRecord,
    /// Whether the players have compared their records in this epoch.
    is_synced: bool,
    pub(super) peers: [Peer; 2],
    pub(super) latency: Latency,
    /// The rally that is shown, and one that the other end has begun and this end has not.
    pub(super) rally: Option<Rally>,
    pub(super) next_rally: Option<Rally>,
    /// The rallies that have begun here in this epoch.
    pub(super) rally_count: u32,
    pub(super) scene: Option<MatchScene>,
    /// Whether the world must drop its rally and take its score from the record.
    pub(super) needs_restart: bool,
    pub(super) now: Duration,
    /// When the latest ping was sent, and whether it asked for a pause.
    last_ping: (Duration, bool),
    interrupted_since: Option<Duration>,
    last_stopped: Duration,
    end: Option<SessionEnd>,
}

/// A player at another end.
#[derive(Default)]
pub(super) struct Peer {
    pub latest_pose: Option<Pose>,
    /// The record that they sent last.
    pub record: Option<MatchRecord>,
    is_paused: bool,
    last_heard: Duration,
}

impl Session {
    /// It takes the `saved` seat again if that is of the same room.
    pub fn new(
        mut request: JoinRequest,
        transport: Box<dyn Transport>,
        saved: Option<SavedSeat>,
    ) -> Self {
        let mut secret = Secret([0; 16]);
        let end = SysRng
            .try_fill_bytes(&mut secret.0)
            .err()
            .map(|it| SessionEnd::CannotStart(it.to_string()));
        let (mut lineup, mut record) = default();
        if let Some(saved) = saved.filter(|it| it.room == request.address.code() && !it.has_ended) {
            (secret, request.rules, lineup, record) =
                (saved.secret, saved.rules, saved.lineup, saved.record);
        }
        Self {
            request,
            is_paused: false,
            secret,
            connection: Connection::new(transport),
            room: None,
            has_entered: lineup.is_some(),
            seat: lineup.as_ref().and_then(|lineup| lineup.seat_of(secret.id())),
            lineup,
            record,
            is_synced: false,
            peers: default(),
            latency: default(),
            rally: None,
            next_rally: None,
            rally_count: 0,
            scene: None,
            needs_restart: true,
            now: Duration::ZERO,
            last_ping: default(),
            interrupted_since: None,
            last_stopped: Duration::ZERO,
            end,
        }
    }

    pub fn over_websocket(request: JoinRequest, saved: Option<SavedSeat>) -> Self {
        let transport = WebSocketTransport { url: request.address.to_string(), socket: None };
        Self::new(request, Box::new(transport), saved)
    }

    /// Makes the session repeatable, since the secret also seeds its play.
    #[cfg(any(fuzzing, test))]
    pub fn with_secret(self, secret: Secret) -> Self {
        Self { secret, ..self }
    }

    pub fn saved_seat(&self) -> SavedSeat {
        SavedSeat {
            version: SavedSeat::VERSION,
            room: self.request.address.code().into(),
            secret: self.secret,
            rules: self.request.rules,
            lineup: self.lineup.clone(),
            record: self.record.clone(),
            has_ended: self.end.is_some(),
        }
    }

    /// Ends the world's session, and tells the room that this player is not coming back.
    pub fn leave(world: &mut World) {
        if let Some(mut session) = world.remove_resource::<Self>() {
            session.connection.send(&PeerMessage::Leave);
            session.connection.close();
        }
    }

    pub fn has_match(&self) -> bool {
        self.scene.is_some()
    }

    pub fn is_spectator(&self) -> bool {
        self.lineup.is_some() && self.seat.is_none()
    }

    pub fn is_friendly(&self) -> bool {
        self.lineup.as_ref().is_some_and(|lineup| lineup.rules == Rules::Friendly)
    }

    /// Whether the others have called the rally, so that this end needs no more messages to finish it.
    pub fn has_remote_calls(&self) -> bool {
        let is_called =
            |rally: &Rally| self.remote_seats().all(|seat| rally.reports[seat].call.is_some());
        self.rally.as_ref().is_some_and(is_called)
    }

    pub fn assist(&self) -> Option<Assist> {
        self.lineup.as_ref().map(Lineup::assist)
    }

    pub fn spectators(&self) -> u32 {
        self.room.as_ref().map_or(0, |room| room.spectators)
    }

    /// The round trip to the other player, including a frame at each end.
    pub fn ping(&self) -> Option<Duration> {
        self.latency.round_trip()
    }

    /// Call it only when the match has been won.
    pub fn ask_for_rematch(&mut self) {
        self.record.wants_rematch = true;
        self.send_record();
    }

    /// Whether this player and the other have asked for a rematch.
    pub fn rematch_requests(&self) -> [bool; 2] {
        let has_asked = |theirs: &MatchRecord| {
            theirs.rematches > self.record.rematches
                || theirs.rematches == self.record.rematches && theirs.wants_rematch
        };
        [self.record.wants_rematch, self.opponents_record().is_some_and(has_asked)]
    }

    /// Whether the other player has said that they have this score too.
    pub fn is_score_acknowledged(&self) -> bool {
        self.opponents_record().is_some_and(|theirs| theirs.has_same_score(&self.record))
    }

    fn opponents_record(&self) -> Option<&MatchRecord> {
        self.peers[self.seat?.other()].record.as_ref()
    }

    pub(super) fn own_paddle(&self) -> Option<Entity> {
        Some(self.scene.as_ref()?.paddles[self.seat?])
    }

    /// Seeds the random error in this end's strokes, and a computer player's choices.
    pub(super) fn seed(&self) -> u64 {
        (u128::from_le_bytes(self.secret.0) as u64).wrapping_add(self.record.rematches.into())
    }

    pub(super) fn remote_seats(&self) -> impl Iterator<Item = Seat> + use<> {
        let own = self.seat;
        Seat::BOTH.into_iter().filter(move |seat| Some(*seat) != own)
    }

    fn name(&self, seat: Seat) -> PlayerName {
        self.lineup.as_ref().map_or(String::new().into(), |it| it.profiles[seat].name.clone())
    }

    pub fn status(&self) -> Status {
        let waited = self.now - self.interrupted_since.unwrap_or(self.now);
        let seconds_left = RECONNECT_TIMEOUT.saturating_sub(waited).as_secs();
        let room = match (&self.end, &self.room) {
            (Some(end), _) => return Status::Ended(end.clone()),
            (_, None) if self.has_entered => return Status::Reconnecting { seconds_left },
            (_, None) => return Status::Connecting,
            _ if self.lineup.is_none() => return Status::WaitingForGuest,
            (_, Some(room)) => room,
        };
        let is_waited_for = |seat: &Seat| {
            let peer = &self.peers[*seat];
            peer.is_paused || self.now - peer.last_heard > SILENCE_TIMEOUT || !self.is_synced
        };
        if let Some(absent) = self.remote_seats().find(|seat| !room.is_present[*seat]) {
            Status::Dropped { player: self.name(absent), seconds_left }
        } else if self.is_paused && self.seat.is_some() {
            Status::Paused
        } else if let Some(seat) = self.remote_seats().find(is_waited_for) {
            Status::WaitingFor(self.name(seat))
        } else if self.now < self.last_stopped + RESUME_DELAY {
            Status::Resuming
        } else {
            Status::Playing
        }
    }

    /// Takes in what has arrived, and keeps the timers. `now` is real time.
    pub(super) fn update(&mut self, now: Duration) {
        self.now = now;
        self.receive();
        if self.seat.is_some()
            && (now >= self.last_ping.0 + PING_INTERVAL || self.last_ping.1 != self.is_paused)
        {
            self.last_ping = (now, self.is_paused);
            let (sent, is_paused) = (now.as_millis() as u64, self.is_paused);
            self.connection.send(&PeerMessage::Ping { sent, is_paused });
        }
        if self.rematch_requests() == [true; 2] {
            self.record =
                MatchRecord { rematches: self.record.rematches.saturating_add(1), ..default() };
            self.send_record();
        }
        let status = self.status();
        let timeout = match &status {
            Status::Reconnecting { .. } => Some(SessionEnd::ConnectionLost),
            Status::Dropped { player, .. } => Some(SessionEnd::TimedOut(player.clone())),
            _ => None,
        };
        self.interrupted_since = timeout.as_ref().map(|_| self.interrupted_since.unwrap_or(now));
        if let Some((end, since)) = timeout.zip(self.interrupted_since)
            && now - since >= RECONNECT_TIMEOUT
        {
            self.finish(end);
        }
        if !matches!(status, Status::Playing | Status::Resuming) {
            self.last_stopped = now;
        }
    }

    pub(super) fn finish(&mut self, end: SessionEnd) {
        self.end.get_or_insert(end);
        self.connection.close();
    }

    pub(super) fn send_record(&mut self) {
        if let Some(room) = self.room.as_ref().filter(|_| self.seat.is_some()) {
            self.connection
                .send(&PeerMessage::Sync { epoch: room.epoch, record: self.record.clone() });
        }
    }
}
