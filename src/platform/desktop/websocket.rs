//! A WebSocket client on a thread of its own, behind queues that never wait.

use std::{sync::Mutex, thread, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{Error, Message, protocol::WebSocketConfig},
};

/// The messages that may wait in each direction.
const QUEUE_LENGTH: usize = 4096;

/// How long dropping a socket waits for its last messages to be written.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(250);

pub(crate) struct WebSocket {
    /// It is dropped to close the connection, which also happens if it overflows.
    outgoing: Option<mpsc::Sender<Vec<u8>>>,
    incoming: mpsc::Receiver<Result<Vec<u8>, String>>,
    /// It disconnects when the thread ends.
    finished: Mutex<std::sync::mpsc::Receiver<()>>,
}

impl WebSocket {
    /// Messages may be sent at once. A received one of more than `max_bytes` ends the connection.
    pub fn connect(url: String, max_bytes: usize) -> Self {
        let ((outgoing, to_send), (received, incoming)) =
            (mpsc::channel(QUEUE_LENGTH), mpsc::channel(QUEUE_LENGTH));
        let (running, finished) = std::sync::mpsc::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
            let run = exchange(&url, max_bytes, to_send, &received);
            let reason = match runtime.map_err(Error::Io).and_then(|runtime| runtime.block_on(run))
            {
                Ok(()) => return,
                Err(Error::Io(error)) => error.to_string(),
                Err(Error::Http(response)) => {
                    format!("it answers {}, and opens no room", response.status())
                }
                Err(error) => error.to_string(),
            };
            drop(running);
            received.blocking_send(Err(reason)).ok();
        });
        Self { outgoing: Some(outgoing), incoming, finished: Mutex::new(finished) }
    }

    pub fn send(&mut self, message: Vec<u8>) {
        self.outgoing.take_if(|outgoing| outgoing.try_send(message).is_err());
    }

    /// The next message, if one has come. An error says why the connection has closed.
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        match self.incoming.try_recv() {
            Ok(received) => received.map(Some),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err("it closed the connection".into()),
        }
    }
}

impl Drop for WebSocket {
    fn drop(&mut self) {
        self.outgoing = None;
        if let Ok(finished) = self.finished.get_mut() {
            finished.recv_timeout(FLUSH_TIMEOUT).unwrap_or(());
        }
    }
}

async fn exchange(
    url: &str,
    max_bytes: usize,
    mut to_send: mpsc::Receiver<Vec<u8>>,
    received: &mpsc::Sender<Result<Vec<u8>, String>>,
) -> Result<(), Error> {
    let config = WebSocketConfig::default()
        .max_message_size(Some(max_bytes))
        .max_frame_size(Some(max_bytes));
    let disable_nagle = true;
    let (mut socket, _) = tokio::select! {
        connected = connect_async_with_config(url, Some(config), disable_nagle) => connected?,
        () = received.closed() => return Ok(()),
    };
    loop {
        tokio::select! {
            message = to_send.recv() => match message {
                Some(bytes) => socket.send(Message::binary(bytes)).await?,
                None => return socket.close(None).await,
            },
            message = socket.next() => match message.transpose()? {
                Some(Message::Binary(bytes)) => received.send(Ok(bytes.into())).await.unwrap_or_default(),
                Some(Message::Close(_)) | None => return Ok(()),
                Some(_) => {}
            },
        }
    }
}
