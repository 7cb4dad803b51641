//! The settings file.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;

use super::{
    preferences::Settings,
    stored_file::{Stored, keep_in_file},
};
use crate::platform::storage;

/// Loads [`Settings`] from a file, and saves them when they change. Without it they last as long
/// as the app.
#[non_exhaustive]
pub struct SettingsPlugin {
    /// The file. The default is `sidespin/settings.ron` in the user's settings folder, or in a
    /// browser's storage.
    pub path: Option<PathBuf>,
}

impl Default for SettingsPlugin {
    fn default() -> Self {
        Self { path: storage::settings_folder().map(|folder| folder.join("settings.ron")) }
    }
}

impl Plugin for SettingsPlugin {
    fn build(&self, app: &mut App) {
        if let Some(folder) = self.path.as_deref().and_then(Path::parent) {
            app.insert_resource(SettingsFolder(folder.to_owned()));
        }
        keep_in_file::<Settings>(app, self.path.clone());
    }
}

/// The folder of the settings file, where other state that outlasts a run is kept too.
#[derive(Resource)]
pub(crate) struct SettingsFolder(pub PathBuf);

impl Stored for Settings {
    const CONTENTS: &str = "Settings and bests";
    const FALLBACK: &str = "the usual settings apply";
    const VERSION: u32 = 2;
    const SAVE_INTERVAL: Duration = storage::SAVE_INTERVAL;

    fn migrate(self) -> Result<Self, String> {
        match self.out_of_range() {
            Some(field) => Err(format!("`{field}` is out of range")),
            None => Ok(Self { version: Self::VERSION, ..self }),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        settings::{
            Action, Binding, Notices, Quality,
            stored_file::{StoredFile, read, write},
        },
        striking::{Assist, Hand},
    };

    #[test]
    fn settings_read_back_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new").join("settings.ron");
        let mut settings =
            Settings { hand: Hand::Left, quality: Some(Quality::High), speed: 0.7, ..default() };
        settings.bindings.bind(Action::Flip, Binding::Key(KeyCode::KeyG));
        settings.best_streaks.insert("Warm-up".into(), 12);
        write(&path, &settings).unwrap();
        assert_eq!(read(&path), Ok(settings));
    }

    #[test]
    fn a_change_is_saved_when_the_world_is_cleared_with_no_exit_message() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.ron");
        let mut app = App::new();
        app.init_resource::<Time<Real>>().add_plugins(SettingsPlugin { path: Some(path.clone()) });
        app.world_mut().resource_mut::<Settings>().volume = 0.1;
        app.update();
        app.world_mut().clear_all();
        assert_eq!(read::<Settings>(&path).unwrap().volume, 0.1);
    }

    #[test]
    fn settings_of_every_version_open_whole() {
        check_fixture(1, ["Y", "Z"]);
        check_fixture(2, ["Z", "Y"]);
    }

    fn check_fixture(stored: u32, labels: [&str; 2]) {
        let file =
            format!("{}/tests/fixtures/version-{stored}-settings.ron", env!("CARGO_MANIFEST_DIR"));
        let Settings {
            version,
            hand,
            assist,
            speed,
            bounce_mark,
            hitting_strip,
            quality,
            volume,
            ui_scale,
            bindings,
            key_labels,
            dynamic_resolution,
            athletes,
            highlights,
            server,
            best_streaks,
            best_scores,
            best_level,
        } = read(Path::new(&file)).unwrap();
        assert_eq!(version, Settings::VERSION);
        assert!(dynamic_resolution && athletes && highlights && server.is_empty());
        assert_eq!([KeyCode::KeyY, KeyCode::KeyZ].map(|key| key_labels.of(key)), labels);
        assert_eq!((hand, assist, quality), (Hand::Left, Assist::Wrist, Some(Quality::High)));
        assert_eq!(
            (speed, volume, ui_scale, bounce_mark, hitting_strip),
            (0.7, 0.25, 1.5, false, false)
        );
        assert_eq!((best_streaks["Warm-up"], best_scores["Targets"], best_level), (12, 40, 4));
        let backspin = [Binding::Mouse(MouseButton::Other(8)), Binding::Key(KeyCode::Digit1)];
        assert_eq!(bindings.of(Action::Backspin), backspin);
        assert_eq!(bindings.of(Action::Topspin).len(), 3);
        assert_eq!(bindings.of(Action::Screenshot), []);
    }

    #[test]
    fn a_damaged_or_newer_file_is_kept_and_reported() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.ron");
        let cases = [
            ("(speed: ", "damaged"),
            ("(version: 3, lasers: true)", "newer"),
            ("(speed: NaN)", "`speed`"),
        ];
        for ((text, word), number) in cases.into_iter().zip(1..) {
            fs::write(&path, text).unwrap();
            let mut notices = Notices::default();
            assert_eq!(
                StoredFile::<Settings>::open(Some(path.clone()), &mut notices).latest,
                Settings::default()
            );
            assert!(notices.0[0].contains(word), "{:?}", notices.0);
            assert_eq!(
                fs::read_to_string(folder.path().join(format!("settings.kept-{number}.ron")))
                    .unwrap(),
                text
            );
        }
    }
}
