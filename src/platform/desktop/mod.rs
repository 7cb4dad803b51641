//! The desktop: the file system, threads and the system's dialogs.

#[cfg(feature = "game")]
mod background;
#[cfg(feature = "game")]
pub(crate) mod dialogs;
#[cfg(feature = "game")]
mod ffmpeg;
pub(crate) mod files;
mod output_file;
#[cfg(feature = "game")]
pub(crate) mod renderer;
#[cfg(feature = "game")]
pub(crate) mod shell;
#[cfg(feature = "game")]
pub(crate) mod storage;
mod temporary;
#[cfg(feature = "game")]
mod video;
#[cfg(feature = "game")]
mod video_encoder;
#[cfg(feature = "game")]
mod watcher;
#[cfg_attr(not(feature = "online"), path = "no_websocket.rs")]
mod websocket;

#[cfg(feature = "game")]
pub(crate) use self::{
    background::BackgroundTask, video::Video, video_encoder::VideoEncoder, watcher::FileWatcher,
};
pub(crate) use self::{
    output_file::OutputFile, temporary::exit_without_temporary_files, websocket::WebSocket,
};
