//! The system's file dialogs, through `rfd`.

use std::path::{Path, PathBuf};

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task},
    winit::WINIT_WINDOWS,
};

/// Whether the user can open a file by typing its path.
pub const HAS_PATHS: bool = true;

/// What to tell the user when no file was chosen. On Linux `rfd` needs a desktop portal or `zenity`,
/// and reports having neither as a cancelled dialog.
pub const NOTHING_CHOSEN: Option<&str> = if cfg!(any(windows, target_os = "macos")) {
    None
} else {
    Some(
        "No file was chosen. If no file dialog appeared, type a path here, or install \
         xdg-desktop-portal or zenity to get one.",
    )
};

/// Asks for a file with one of `extensions`, starting beside `near`.
pub fn open(title: &str, near: &Path, extensions: &[&str]) -> Task<Vec<PathBuf>> {
    let picker = picker(title, near).add_filter("Scenes, replays, tracks and videos", extensions);
    IoTaskPool::get().spawn(async { Vec::from_iter(picker.pick_file().await.map(PathBuf::from)) })
}

/// Asks where to save a scene, and whether to replace a file there.
pub fn save(title: &str, suggested: &Path) -> Option<Task<Vec<PathBuf>>> {
    let name = suggested.file_name().unwrap_or_default().to_string_lossy();
    let picker = picker(title, suggested).add_filter("Scenes", &["ron"]).set_file_name(name);
    Some(
        IoTaskPool::get()
            .spawn(async { Vec::from_iter(picker.save_file().await.map(PathBuf::from)) }),
    )
}

/// It must be called on the main thread, which has winit's windows.
fn picker(title: &str, near: &Path) -> rfd::AsyncFileDialog {
    let mut picker = rfd::AsyncFileDialog::new().set_title(title);
    if let Ok(absolute) = std::path::absolute(near) {
        picker = picker.set_directory(absolute.with_file_name(""));
    }
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().take(1).fold(picker, |picker, window| picker.set_parent(&**window))
    })
}

/// The files that were dropped on the window. winit reports them on X11, macOS and Windows, but not
/// on Wayland.
pub fn dropped_files(drops: &mut MessageReader<FileDragAndDrop>) -> Vec<PathBuf> {
    let path = |drop: &FileDragAndDrop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    drops.read().filter_map(path).collect()
}
