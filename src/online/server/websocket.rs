//! One client's WebSocket: its handshake, its limits and its keep-alive.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::extract::ws::{Message, WebSocket};
use tokio::{
    sync::mpsc,
    time::{Instant, MissedTickBehavior, interval, timeout},
};

use super::rooms::{Membership, Outbox, Rooms};
use crate::online::{
    address::RoomCode,
    protocol::{Hello, Refusal, ServerMessage, decode, encode},
};

/// A client may send this many messages a second, after a burst of [`MAX_BURST`]. A player sends at
/// most 70 a second, and a burst follows a stall of the network.
const MAX_RATE: f32 = 200.0;
const MAX_BURST: f32 = 600.0;

/// The messages that may wait for a client. It is larger than a burst, so that one can be passed on.
const OUTBOX_LENGTH: usize = 1024;

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(3);

/// A client that sends nothing, or takes nothing, for this long is disconnected.
const TIMEOUT: Duration = Duration::from_secs(10);

impl Outbox for mpsc::Sender<Vec<u8>> {
    fn push(&self, message: &[u8]) -> bool {
        self.try_send(message.into()).is_ok()
    }
}

#[derive(Default)]
pub(super) struct SharedRooms(Mutex<Rooms<mpsc::Sender<Vec<u8>>>>);

impl SharedRooms {
    pub fn lock(&self) -> MutexGuard<'_, Rooms<mpsc::Sender<Vec<u8>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct TokenBucket {
    tokens: f32,
    /// When the latest message came.
    updated: Instant,
}

impl TokenBucket {
    fn take(&mut self) -> Result<(), Refusal> {
        let now = Instant::now();
        let earned = (now - std::mem::replace(&mut self.updated, now)).as_secs_f32() * MAX_RATE;
        self.tokens = (self.tokens + earned).min(MAX_BURST) - 1.0;
        if self.tokens < 0.0 { Err(Refusal::TooManyMessages) } else { Ok(()) }
    }
}

pub(super) async fn run(mut socket: WebSocket, code: RoomCode, rooms: &SharedRooms) {
    if let Err(refusal) = handle_connection(&mut socket, code, rooms).await {
        send(&mut socket, Message::binary(encode(&ServerMessage::Refused(refusal)))).await;
    }
    send(&mut socket, Message::Close(None)).await;
}

async fn handle_connection(
    socket: &mut WebSocket,
    code: RoomCode,
    rooms: &SharedRooms,
) -> Result<(), Refusal> {
    let bytes = match timeout(TIMEOUT, socket.recv()).await {
        Ok(Some(Ok(Message::Binary(bytes)))) => bytes,
        Ok(_) => return Err(Refusal::BadMessage),
        // A client gives up after a refusal, and connects again after a mere close.
        Err(_) => return Ok(()),
    };
    let (hello, (outbox, queue)) = (Hello::decode(&bytes)?, mpsc::channel(OUTBOX_LENGTH));
    let membership = rooms.lock().enter(code, hello, outbox)?;
    let result = relay_loop(socket, queue, &membership, rooms).await;
    rooms.lock().leave(membership);
    result
}

async fn relay_loop(
    socket: &mut WebSocket,
    mut queue: mpsc::Receiver<Vec<u8>>,
    membership: &Membership,
    rooms: &SharedRooms,
) -> Result<(), Refusal> {
    let mut bucket = TokenBucket { tokens: MAX_BURST, updated: Instant::now() };
    let mut heartbeats = interval(HEARTBEAT_INTERVAL);
    heartbeats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let is_open = tokio::select! {
            received = socket.recv() => {
                bucket.take()?;
                match received {
                    Some(Ok(Message::Binary(bytes))) => {
                        let message = decode(&bytes).ok_or(Refusal::BadMessage)?;
                        rooms.lock().relay(membership, message);
                        true
                    }
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => true,
                    Some(Ok(Message::Close(_))) | None => false,
                    // If the error is a lost connection, the refusal reaches nobody.
                    Some(Ok(Message::Text(_)) | Err(_)) => return Err(Refusal::BadMessage),
                }
            }
            queued = queue.recv() => match queued {
                Some(bytes) => send(socket, Message::binary(bytes)).await,
                None => false,
            },
            // A browser answers a ping even while its tab is hidden.
            _ = heartbeats.tick() => {
                bucket.updated.elapsed() < TIMEOUT
                    && send(socket, Message::Ping(Default::default())).await
                    && send(socket, Message::binary(encode(&ServerMessage::Heartbeat))).await
            }
        };
        if !is_open {
            return Ok(());
        }
    }
}

/// Returns whether the client took `message` in time.
async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(TIMEOUT, socket.send(message)).await, Ok(Ok(())))
}
