//! Online play: the messages, the relay server, and the client that runs a match over them.
//! `docs/online.md` describes the design and its limits.

#![cfg_attr(
    not(all(feature = "game", feature = "online", feature = "server")),
    allow(dead_code, unused_imports, reason = "a build may leave out either side, or the window")
)]

mod address;
mod client;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzzing;
mod protocol;
mod server;
#[cfg(test)]
mod tests;

#[cfg(all(feature = "server", not(target_arch = "wasm32")))]
pub(crate) use self::server::Server;
pub(crate) use self::{
    address::{AddressError, RoomAddress},
    client::{JoinRequest, SavedSeat, Session, SessionEnd, Status, plugin},
    protocol::{MAX_NAME_CHARS, Profile, Rules},
};
