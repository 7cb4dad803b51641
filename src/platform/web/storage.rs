//! The folder for state that outlasts a visit. Each file in it is an item of `localStorage`, with its
//! path as the key.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{bindings, files};

/// A tab can close with no warning, so every change is written at once.
pub const SAVE_INTERVAL: Duration = Duration::ZERO;

const FOLDER: &str = "/sidespin";

/// The key of `path`, if it is in the storage.
pub(super) fn key(path: &Path) -> Option<&str> {
    path.to_str().filter(|_| path.starts_with(FOLDER))
}

pub(super) fn write(key: &str, text: Option<&str>) -> io::Result<()> {
    bindings::write_stored(key, text).map_err(bindings::storage_error)
}

pub fn settings_folder() -> Option<PathBuf> {
    Some(FOLDER.into())
}

pub fn exists(path: &Path) -> bool {
    files::is_file(path)
}

/// Folders are only the beginnings of keys, so there is nothing to create.
pub fn create_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Adds `text` to the end of a file, which is made if need be.
pub fn append(path: &Path, text: &str) -> io::Result<()> {
    let key = key(path).ok_or(io::ErrorKind::Unsupported)?;
    let old = bindings::read_stored(key).map_err(bindings::storage_error)?;
    write(key, Some(&(old.unwrap_or_default() + text)))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let text = io::read_to_string(files::open(from)?)?;
    write(key(to).ok_or(io::ErrorKind::Unsupported)?, Some(&text))?;
    remove(from)
}

pub fn remove(path: &Path) -> io::Result<()> {
    write(key(path).ok_or(io::ErrorKind::Unsupported)?, None)
}

/// Tells the user where to find a file that was written.
pub fn location(path: &Path) -> String {
    let place = if key(path).is_some() { "the browser's storage" } else { "your downloads" };
    format!("{} in {place}", path.file_name().unwrap_or_default().display())
}
