//! The messages between clients and the server. Each is one binary WebSocket message, in postcard.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use bevy::math::{Quat, Vec3};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use thiserror::Error;

use crate::striking::{Assist, Hand};

/// Raise it when a message changes, and also when the ball's laws do, since both ends must compute
/// the same flight.
pub const VERSION: u16 = 1;

/// The longest message that a client may send.
pub const MAX_MESSAGE_BYTES: usize = 2048;

pub const MAX_NAME_CHARS: usize = 24;

/// A client's first message. It follows [`VERSION`], which is read before anything else.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct Hello {
    pub secret: Secret,
    pub profile: Profile,
    /// They apply if the room is new.
    pub rules: Rules,
    /// The match that the client was in. A server that has restarted makes the room again from it.
    pub resumes: Option<Lineup>,
    /// Whether to watch if both seats are taken.
    pub can_watch: bool,
}

/// Proves who a client is. Only the server sees it.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Secret(pub [u8; 16]);

/// The hash of a [`Secret`], which everyone in a room sees.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlayerId([u8; 32]);

impl Secret {
    pub fn id(self) -> PlayerId {
        PlayerId(blake3::hash(&self.0).into())
    }
}

/// One to [`MAX_NAME_CHARS`] characters, with no control character among them.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq, Eq)]
#[serde(from = "String", into = "String")]
pub struct PlayerName(String);

impl From<String> for PlayerName {
    fn from(text: String) -> Self {
        let name: String =
            text.trim().chars().filter(|it| !it.is_control()).take(MAX_NAME_CHARS).collect();
        Self(Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Player").into())
    }
}

impl From<PlayerName> for String {
    fn from(name: PlayerName) -> Self {
        name.0
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct Profile {
    pub name: PlayerName,
    pub hand: Hand,
    /// The least assist that the player wants.
    pub assist: Assist,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    /// Rallies with no score.
    Friendly,
    BestOf1,
    BestOf3,
    BestOf5,
    BestOf7,
    /// Whatever the other player asks for, or else the best of three. It is for one who joins by a
    /// link or a code, who is first in the room if its maker's connection has dropped.
    NoPreference,
}

impl Rules {
    pub const MATCHES: [Self; 4] = [Self::BestOf1, Self::BestOf3, Self::BestOf5, Self::BestOf7];

    pub fn best_of(self) -> u32 {
        match self {
            Self::Friendly | Self::BestOf1 => 1,
            Self::BestOf3 | Self::NoPreference => 3,
            Self::BestOf5 => 5,
            Self::BestOf7 => 7,
        }
    }
}

/// The host is whoever entered the room first. It indexes arrays of two.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    Host,
    Guest,
}

impl Seat {
    pub const BOTH: [Self; 2] = [Self::Host, Self::Guest];

    pub fn other(self) -> Self {
        [Self::Guest, Self::Host][self]
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// Who plays whom. It is fixed when the guest arrives.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct Lineup {
    pub rules: Rules,
    pub ids: [PlayerId; 2],
    pub profiles: [Profile; 2],
}

impl Lineup {
    pub fn seat_of(&self, id: PlayerId) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.ids[*seat] == id)
    }
}

/// The first variant must stay first, so that a client of any version can read it.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub enum ServerMessage {
    /// The server closes the connection after it.
    Refused(Refusal),
    /// Sent whenever someone enters or leaves.
    Room(RoomState),
    Relayed(Seat, PeerMessage),
    /// Shows a client that the connection is alive. A page cannot see WebSocket's own pings.
    Heartbeat,
}

/// Why the server refuses a connection, or closes one. The first variant must stay first, so that a
/// client of any version can read it.
#[derive(Serialize, Deserialize, Error, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    #[error(
        "the server speaks version {0} of the protocol, and this Sidespin version {VERSION}; \
         update the older one, or reload the page"
    )]
    Version(u16),
    #[error("the room is full")]
    RoomFull,
    #[error("the server has as many rooms as it takes; try again later")]
    ServerFull,
    #[error("you have entered this room again from another window")]
    Replaced,
    #[error("the server was sent a message that is too long or that it cannot read")]
    BadMessage,
    #[error("the server was sent too many messages")]
    TooManyMessages,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub struct RoomState {
    /// It rises whenever a player enters or leaves. Messages may have been lost then, so the players
    /// compare their records again.
    pub epoch: u32,
    /// There is none while the host waits for a guest.
    pub lineup: Option<Lineup>,
    pub is_present: [bool; 2],
    pub spectators: u32,
}

/// From a player to everyone else in the room. Rallies are numbered within an epoch, and a `tick`
/// counts the ticks that have been completed since the toss.
#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub enum PeerMessage {
    Sync {
        epoch: u32,
        record: MatchRecord,
    },
    /// `lateral` is the ball's distance to the serving player's right of the centre line, m.
    Toss {
        rally: u32,
        lateral: f32,
        record: MatchRecord,
    },
    /// It also confirms that every stroke up to `tick` has been sent. Between rallies it has no tick.
    Pose {
        rally: u32,
        tick: Option<u32>,
        pose: Pose,
    },
    Stroke {
        rally: u32,
        stroke: Stroke,
    },
    Call {
        rally: u32,
        call: Call,
    },
    /// `sent` is on the sender's clock, in milliseconds.
    Ping {
        sent: u64,
        is_paused: bool,
    },
    Pong {
        sent: u64,
    },
    Leave,
}

/// The score, as one player has it.
#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
pub struct MatchRecord {
    /// The matches that were played before this one.
    pub rematches: u32,
    /// Who won each point.
    pub winners: Vec<Seat>,
    /// The player's own call of the next point, while the other's has not arrived.
    pub call: Option<Call>,
    pub wants_rematch: bool,
}

/// One umpire's call of a rally.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Point(Seat),
    Let,
}

#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

/// A paddle's contact with the ball.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    /// The strokes that the ball had had before.
    pub number: u32,
    pub tick: u32,
    /// From the contact to the end of that tick.
    pub seconds_left: f32,
    /// From the paddle to the ball.
    pub normal: Vec3,
    /// The ball at the end of that tick.
    pub position: Vec3,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // Only a sequence of unknown length can fail, and no message has one.
    postcard::to_stdvec(message).unwrap_or_default()
}

/// The message that is the whole of `bytes`.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().and_then(|(it, rest)| rest.is_empty().then_some(it))
}

impl Hello {
    pub fn encode(&self) -> Vec<u8> {
        encode(&(VERSION, self))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Refusal> {
        match postcard::take_from_bytes(bytes) {
            Ok((VERSION, rest)) => decode(rest).ok_or(Refusal::BadMessage),
            Ok(_) => Err(Refusal::Version(VERSION)),
            Err(_) => Err(Refusal::BadMessage),
        }
    }
}
