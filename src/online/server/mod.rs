//! The relay. It seats clients and passes their messages on, and simulates nothing.

#[cfg(all(feature = "server", not(target_arch = "wasm32")))]
mod http;
mod rooms;
#[cfg(all(feature = "server", not(target_arch = "wasm32")))]
mod websocket;

#[cfg(all(feature = "server", not(target_arch = "wasm32")))]
pub(crate) use self::http::Server;
#[cfg(any(fuzzing, test))]
pub(crate) use self::rooms::{Membership, Outbox, Rooms};
