//! The folder for state that outlasts a run, and changes to files other than writing them.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

/// Settings are written at most this often, since each write waits for the disk.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub fn settings_folder() -> Option<PathBuf> {
    bevy::platform::dirs::preferences_dir().map(|folder| folder.join("sidespin"))
}

/// Whether anything has this name, even a broken link.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Adds `text` to the end of a file, which is made with its folder if need be.
pub fn append(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    let mut file = fs::File::options().append(true).create(true).open(path)?;
    file.write_all(text.as_bytes()).and_then(|()| file.sync_data())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

/// Tells the user where to find a file that was written.
pub fn location(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}
