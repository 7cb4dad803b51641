//! A request to replace the open scene or to quit.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::{online::JoinRequest, recording::RunSource, scene::SceneSource};

/// Insert it to leave the scene. It takes effect at once, or when unsaved edits have been saved or
/// discarded.
#[derive(Resource)]
pub(in crate::ui) enum PendingTransition {
    /// Opens a scene or replay that has already been read.
    Open(Box<RunSource>),
    /// Opens a scene that was chosen in a menu, closes the lab, and starts play.
    Play(SceneSource),
    /// Opens or reloads a scene, and leaves the lab open if it is.
    Load(SceneSource),
    /// Opens a real shot's track, corners or video.
    RealShot(Vec<PathBuf>),
    /// Enters a room.
    Online(Box<JoinRequest>),
    Quit,
}
