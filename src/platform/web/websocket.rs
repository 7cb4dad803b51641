//! The browser's WebSocket. `websocket.js` holds it and its queue.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/platform/web/websocket.js")]
extern "C" {
    #[wasm_bindgen(js_name = openSocket)]
    fn open_socket(url: &str, max_bytes: usize) -> u32;
    #[wasm_bindgen(js_name = sendMessage)]
    fn send_message(id: u32, message: &[u8]);
    #[wasm_bindgen(catch, js_name = takeMessage)]
    fn take_message(id: u32) -> Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(js_name = closeSocket)]
    fn close_socket(id: u32);
}

pub(crate) struct WebSocket(u32);

impl WebSocket {
    /// Messages may be sent at once. A received one of more than `max_bytes` ends the connection.
    pub fn connect(url: String, max_bytes: usize) -> Self {
        Self(open_socket(&url, max_bytes))
    }

    pub fn send(&mut self, message: Vec<u8>) {
        send_message(self.0, &message);
    }

    /// The next message, if one has come. A browser does not tell a page why a connection failed.
    pub fn receive(&mut self) -> Result<Option<Vec<u8>>, String> {
        take_message(self.0).map_err(|_| {
            "the page's own host is down or busy, or does not run `sidespin serve`".into()
        })
    }
}

impl Drop for WebSocket {
    fn drop(&mut self) {
        close_socket(self.0);
    }
}
