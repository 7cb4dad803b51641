//! Reads single frames of a video, through the browser's own decoder. One is open at a time.

use std::{
    io::{self, Read},
    path::Path,
};

use image::RgbaImage;
use wasm_bindgen::prelude::*;

use super::files;

#[wasm_bindgen(module = "/src/platform/web/video.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = openVideo)]
    async fn open_video(bytes: js_sys::Uint8Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = readFrame)]
    async fn read_frame(time: f64, step: i32) -> Result<JsValue, JsValue>;

    type DecodedFrame;
    #[wasm_bindgen(method, getter)]
    fn time(frame: &DecodedFrame) -> f64;
    #[wasm_bindgen(method, getter)]
    fn width(frame: &DecodedFrame) -> u32;
    #[wasm_bindgen(method, getter)]
    fn height(frame: &DecodedFrame) -> u32;
    #[wasm_bindgen(method, getter)]
    fn pixels(frame: &DecodedFrame) -> Vec<u8>;
}

fn error(exception: JsValue) -> io::Error {
    io::Error::other(String::from(exception.unchecked_into::<js_sys::Error>().message()))
}

#[derive(Clone)]
pub(crate) struct Video {
    duration: f64,
}

impl Video {
    pub async fn open(path: &Path) -> io::Result<Self> {
        let mut bytes = Vec::new();
        files::open(path)?.read_to_end(&mut bytes)?;
        let duration = open_video(bytes.as_slice().into()).await.map_err(error)?;
        Ok(Self { duration: duration.as_f64().unwrap_or_default() })
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The frame that is `step` frames on from the one that shows at `time`, with its own time.
    pub async fn frame(&self, time: f64, step: i32) -> io::Result<(f64, RgbaImage)> {
        let frame: DecodedFrame = read_frame(time, step).await.map_err(error)?.unchecked_into();
        let image = RgbaImage::from_raw(frame.width(), frame.height(), frame.pixels());
        Ok((frame.time(), image.ok_or(io::ErrorKind::InvalidData)?))
    }
}
