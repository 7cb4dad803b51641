//! What a session tells its user.

use std::fmt;

use thiserror::Error;

use crate::online::protocol::{PlayerName, Refusal};

/// It displays as a sentence. The ball moves only in [`Status::Playing`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Status {
    Connecting,
    WaitingForGuest,
    Reconnecting {
        seconds_left: u64,
    },
    Dropped {
        player: PlayerName,
        seconds_left: u64,
    },
    /// That player has paused, or their game has fallen silent, as it does in a hidden tab.
    WaitingFor(PlayerName),
    Paused,
    Resuming,
    Playing,
    Ended(SessionEnd),
}

#[derive(Error, Debug, Clone, PartialEq)]
pub(crate) enum SessionEnd {
    #[error("the server cannot be reached: {0}")]
    Unreachable(String),
    #[error("{0}")]
    Refused(Refusal),
    #[error("the connection did not come back within a minute")]
    ConnectionLost,
    #[error("{0} did not come back within a minute")]
    TimedOut(PlayerName),
    #[error("{0} has left")]
    Left(PlayerName),
    #[error("the other player's game claims a score that was not played")]
    ScoreDisputed,
    #[error("the match cannot start: {0}")]
    CannotStart(String),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Connecting => f.write_str("Connecting to the server…"),
            Self::WaitingForGuest => f.write_str("Waiting for a second player."),
            Self::Reconnecting { seconds_left } => {
                write!(f, "The connection is lost. Trying again for {seconds_left} s.")
            }
            Self::Dropped { player, seconds_left } => {
                write!(
                    f,
                    "{player} has lost the connection, and has {seconds_left} s to come back."
                )
            }
            Self::WaitingFor(player) => write!(f, "Waiting for {player}."),
            Self::Paused => f.write_str("Paused for both."),
            Self::Resuming => f.write_str("Get ready."),
            Self::Playing => f.write_str("Playing."),
            Self::Ended(end @ (SessionEnd::Left(_) | SessionEnd::TimedOut(_))) => {
                write!(f, "{end}.")
            }
            Self::Ended(end) => write!(f, "Not connected: {end}."),
        }
    }
}
