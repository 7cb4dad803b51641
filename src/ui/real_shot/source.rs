//! The files and settings that the user has given, and the fit that follows from them.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::marking::Marking;
use crate::{
    fitting::{Fit, Options, Track, is_corners, picture_size, positive, read_text, read_tracks},
    output::has_extension,
};

/// Those of tracks, and then those of videos.
pub(in crate::ui) const EXTENSIONS: [&str; 10] =
    ["csv", "tsv", "txt", "dat", "mp4", "mov", "m4v", "webm", "mkv", "avi"];
const TRACK_EXTENSIONS: usize = 4;

/// The settings that a message may ask for, by the flags of `sidespin fit`, each with an example.
pub(super) const FLAGS: [(&str, &str); 10] = [
    ("--size", "1920x1080"),
    ("--origin", "top-left"),
    ("--scale", "400"),
    ("--unit", "mm"),
    ("--axes", "x,z,-y"),
    ("--table-height", "0"),
    ("--time-unit", "ms"),
    ("--fps", "60"),
    ("--slow-motion", "8"),
    ("--from", "0.5"),
];
const SIZE_FLAG: usize = 0;

pub(in crate::ui) fn is_shot_file(path: &Path) -> bool {
    EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

#[derive(Resource, Default)]
pub(super) struct RealShot {
    /// The stem of the file's name.
    pub title: String,
    pub track_text: Option<String>,
    pub corners_text: Option<String>,
    pub marking: Option<Marking>,
    /// What is typed for each of [`FLAGS`].
    pub settings: [String; FLAGS.len()],
    pub tracks: Vec<Track>,
    pub selected: usize,
    pub fit: Option<Result<Fit, String>>,
}

impl RealShot {
    /// Takes in files. Corners join the track that is open. Returns whether one is a video.
    pub fn open(&mut self, paths: &[PathBuf]) -> bool {
        let title =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_video = |path: &&PathBuf| {
            EXTENSIONS[TRACK_EXTENSIONS..].iter().any(|it| has_extension(path, it))
        };
        if let Some(path) = paths.iter().find(is_video) {
            *self = Self {
                title: title(path),
                marking: Some(Marking::open(path.clone())),
                ..default()
            };
            return true;
        }
        let texts: Result<Vec<_>, String> =
            paths.iter().map(|path| Ok((path, read_text(path)?))).collect();
        match texts {
            Ok(texts) => {
                let (corners, tracks): (Vec<_>, Vec<_>) =
                    texts.into_iter().partition(|(_, text)| is_corners(text));
                if let Some((path, text)) = tracks.into_iter().next() {
                    let waiting = self.corners_text.take().filter(|_| self.track_text.is_none());
                    *self = Self {
                        title: title(path),
                        track_text: Some(text),
                        corners_text: waiting,
                        ..default()
                    };
                }
                self.corners_text =
                    corners.into_iter().next().map(|(_, text)| text).or(self.corners_text.take());
                self.refit();
            }
            Err(error) => self.fit = Some(Err(error)),
        }
        false
    }

    /// Fits the marks of the video, as if they had been saved and opened.
    pub fn take_marks(&mut self) {
        if let Some(([track, corners], size)) = self.marking.as_ref().and_then(Marking::tables) {
            (self.track_text, self.corners_text) = (Some(track), Some(corners));
            self.settings[SIZE_FLAG] = format!("{}x{}", size.x, size.y);
            self.refit();
        }
    }

    pub fn refit(&mut self) {
        let (Some(track), corners) = (&self.track_text, &self.corners_text) else { return };
        let tracks =
            self.options().and_then(|options| read_tracks(track, corners.as_deref(), &options));
        self.tracks = tracks.clone().unwrap_or_default();
        self.selected = self.selected.min(self.tracks.len().saturating_sub(1));
        self.fit = Some(tracks.and_then(|mut tracks| Fit::of(tracks.swap_remove(self.selected))));
    }

    fn options(&self) -> Result<Options, String> {
        let number = |text: &str| text.parse().map_err(|_| "expected a number".to_owned());
        Ok(Options {
            size: self.setting("--size", picture_size)?,
            origin: self.setting("--origin", str::parse)?,
            scale: self.setting("--scale", positive)?,
            unit: self.setting("--unit", str::parse)?,
            axes: self.setting("--axes", str::parse)?,
            table_height: self.setting("--table-height", number)?,
            time_unit: self.setting("--time-unit", str::parse)?,
            fps: self.setting("--fps", positive)?,
            slow_motion: self.setting("--slow-motion", positive)?,
            from: self.setting("--from", number)?,
        })
    }

    fn setting<T>(
        &self,
        flag: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let typed = FLAGS
            .iter()
            .zip(&self.settings)
            .find(|((own, _), text)| *own == flag && !text.trim().is_empty());
        typed
            .map(|(_, text)| parse(text.trim()).map_err(|error| format!("{flag}: {error}")))
            .transpose()
    }
}
