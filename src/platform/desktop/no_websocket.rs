//! Stands for the WebSocket client in a build without the feature `online`.

pub(crate) struct WebSocket;

impl WebSocket {
    pub fn connect(_url: String, _max_bytes: usize) -> Self {
        Self
    }

    pub fn send(&mut self, _: Vec<u8>) {}

    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        Err("this build was made without the feature `online`".into())
    }
}
