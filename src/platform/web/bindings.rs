//! The functions of `browser.js`, which documents them.

use std::io;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/platform/web/browser.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = readStored)]
    pub fn read_stored(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = writeStored)]
    pub fn write_stored(key: &str, text: Option<&str>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = storedKeys)]
    pub fn stored_keys() -> Vec<String>;
    pub fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files(max_bytes: f64) -> Promise;
    #[wasm_bindgen(js_name = takeDropped)]
    pub fn take_dropped(max_bytes: f64) -> Array;
    #[wasm_bindgen(js_name = nextTurn)]
    pub fn next_turn() -> Promise;
    #[wasm_bindgen(js_name = prefersTouch)]
    pub fn prefers_touch() -> bool;
    #[wasm_bindgen(js_name = toggleFullScreen)]
    pub fn toggle_full_screen() -> bool;
    #[wasm_bindgen(js_name = pageUrl)]
    pub fn page_url() -> String;
    #[wasm_bindgen(js_name = takeFragment)]
    pub fn take_fragment() -> Option<String>;
    #[wasm_bindgen(js_name = setFragment)]
    pub fn set_fragment(fragment: &str);
    #[wasm_bindgen(js_name = queryParameter)]
    pub fn query_parameter(name: &str) -> Option<String>;
    pub fn announce(event: &str);
    #[wasm_bindgen(js_name = readTabState)]
    pub fn read_tab_state() -> Option<String>;
    #[wasm_bindgen(js_name = writeTabState)]
    pub fn write_tab_state(text: &str) -> bool;

    /// A file that the user has chosen. It has no bytes if it is too large or unreadable.
    pub type ChosenFile;
    #[wasm_bindgen(method, getter)]
    pub fn name(file: &ChosenFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(file: &ChosenFile) -> Option<Vec<u8>>;
}

/// The error for an exception of `localStorage`.
pub fn storage_error(exception: JsValue) -> io::Error {
    if exception.unchecked_into::<js_sys::Error>().name() == "QuotaExceededError" {
        io::Error::new(io::ErrorKind::StorageFull, "the browser's storage is full")
    } else {
        io::Error::new(io::ErrorKind::PermissionDenied, "the browser blocks this site's storage")
    }
}
