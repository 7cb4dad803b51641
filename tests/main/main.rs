//! Integration tests. They share one binary, because each takes long to link against Bevy.

mod advice;
mod extending;
mod fitting;
#[cfg(feature = "game")]
mod input;
mod jelly;
mod net;
#[cfg(all(feature = "online", feature = "server"))]
mod online;
mod physics;
// Its scripts play through the real camera and input plugins.
#[cfg(feature = "game")]
mod play;
mod recording;
mod scenes;
mod showcase;
#[cfg(target_os = "linux")]
mod soak;
mod solids;
mod support;
#[cfg(all(feature = "game", target_os = "linux"))]
mod window;
