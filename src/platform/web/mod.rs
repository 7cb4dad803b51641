//! A browser: files in memory and in `localStorage`, downloads, and work between frames.

#[cfg(feature = "game")]
mod background;
mod bindings;
#[cfg(feature = "game")]
pub(crate) mod dialogs;
pub(crate) mod files;
mod output_file;
#[cfg(feature = "game")]
pub(crate) mod renderer;
#[cfg(feature = "game")]
pub(crate) mod shell;
pub(crate) mod storage;
#[cfg(feature = "game")]
mod video;
#[cfg(feature = "game")]
mod video_encoder;
mod websocket;

#[cfg(feature = "game")]
pub(crate) use self::{background::BackgroundTask, video::Video, video_encoder::VideoEncoder};
pub(crate) use self::{files::FileWatcher, output_file::OutputFile, websocket::WebSocket};
