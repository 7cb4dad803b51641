//! The connection to the server, which is made again when it is lost.

use std::time::Duration;

use super::status::SessionEnd;
use crate::{
    online::protocol::{MAX_MESSAGE_BYTES, PeerMessage, ServerMessage, decode, encode},
    platform::WebSocket,
};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The server sends a heartbeat every three seconds, so a connection this quiet is dead.
const TIMEOUT: Duration = Duration::from_secs(10);

/// A reliable, ordered stream of messages to one room. No call waits.
pub(crate) trait Transport: Send + Sync {
    /// Closes any connection, and opens a new one whose first message is `hello`.
    fn connect(&mut self, hello: Vec<u8>);

    fn send(&mut self, message: Vec<u8>);

    /// The next message, if one has come. An error says why the connection has closed.
    fn receive(&mut self) -> Result<Option<Vec<u8>>, String>;

    /// Closes the connection, after what has been sent.
    fn close(&mut self);
}

pub(super) struct WebSocketTransport {
    pub url: String,
    pub socket: Option<WebSocket>,
}

impl Transport for WebSocketTransport {
    fn connect(&mut self, hello: Vec<u8>) {
        // The server adds a few bytes to a message that it relays.
        self.socket.insert(WebSocket::connect(self.url.clone(), 2 * MAX_MESSAGE_BYTES)).send(hello);
    }

    fn send(&mut self, message: Vec<u8>) {
        if let Some(socket) = &mut self.socket {
            socket.send(message);
        }
    }

    fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        self.socket.as_mut().map_or(Ok(None), WebSocket::receive)
    }

    fn close(&mut self) {
        self.socket = None;
    }
}

pub(super) struct Connection {
    transport: Box<dyn Transport>,
    state: State,
}

enum State {
    Closed { retry_at: Duration },
    Open { last_heard: Duration },
}

pub(super) enum ConnectionEvent {
    Message(ServerMessage),
    Lost(SessionEnd),
}

impl Connection {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self { transport, state: State::Closed { retry_at: Duration::ZERO } }
    }

    /// What has happened next. When it is time to connect, it sends the `hello`.
    pub fn poll(
        &mut self,
        now: Duration,
        hello: impl FnOnce() -> Vec<u8>,
    ) -> Option<ConnectionEvent> {
        let last_heard = match self.state {
            State::Open { last_heard } => last_heard,
            State::Closed { retry_at } => {
                if now >= retry_at {
                    self.transport.connect(hello());
                    self.state = State::Open { last_heard: now };
                }
                return None;
            }
        };
        let reason = match self.transport.receive().map(|bytes| bytes.map(|bytes| decode(&bytes))) {
            Ok(Some(Some(message))) => {
                self.state = State::Open { last_heard: now };
                return Some(ConnectionEvent::Message(message));
            }
            Ok(None) if now.saturating_sub(last_heard) < TIMEOUT => return None,
            Ok(None) => "it does not answer".into(),
            Ok(Some(None)) => "it does not speak Sidespin's protocol".into(),
            Err(reason) => reason,
        };
        self.transport.close();
        self.state = State::Closed { retry_at: now + RETRY_INTERVAL };
        Some(ConnectionEvent::Lost(SessionEnd::Unreachable(reason)))
    }

    /// While the connection is closed, the message is dropped.
    pub fn send(&mut self, message: &PeerMessage) {
        if matches!(self.state, State::Open { .. }) {
            self.transport.send(encode(message));
        }
    }

    pub fn close(&mut self) {
        self.transport.close();
        self.state = State::Closed { retry_at: Duration::MAX };
    }
}
