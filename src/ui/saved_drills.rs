//! The drills that have been saved from the lab, which the menu lists under Practice.

use std::{path::PathBuf, time::Duration};

use bevy::prelude::*;
use bevy_egui::egui;
use serde::{Deserialize, Serialize};

use super::{layout::ScreenLayout, theme, widgets};
use crate::{
    platform::{dialogs, files},
    scene::{Draft, SceneSource},
    settings::{SettingsFolder, Stored, keep_in_file},
};

pub(super) fn plugin(app: &mut App) {
    let path =
        app.world().get_resource::<SettingsFolder>().map(|folder| folder.0.join("drills.ron"));
    keep_in_file::<SavedDrills>(app, path);
}

/// The latest is first.
#[derive(Resource, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedDrills {
    version: u32,
    drills: Vec<SavedDrill>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
struct SavedDrill {
    title: String,
    location: Location,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
enum Location {
    File(PathBuf),
    /// A browser cannot open a download again, so it keeps the scene itself.
    Text(String),
}

impl Default for SavedDrills {
    fn default() -> Self {
        Self { version: Self::VERSION, drills: Vec::new() }
    }
}

impl Stored for SavedDrills {
    const CONTENTS: &str = "The entries of your list of drills";
    const FALLBACK: &str = "the list of your drills begins again";
    const VERSION: u32 = 1;
    const SAVE_INTERVAL: Duration = Duration::ZERO;

    fn migrate(self) -> Result<Self, String> {
        Ok(self)
    }
}

impl SavedDrills {
    /// Lists a draft that has just been saved, if it is a drill.
    pub fn remember(&mut self, draft: &Draft) {
        let scene = draft.scene();
        // A browser's drills are told apart by their titles, which two may have from one base.
        let title = match (scene.source(), dialogs::HAS_PATHS) {
            (SceneSource::File(path), false)
                if path.file_stem() != Some(scene.title().as_ref()) =>
            {
                format!("{} ({})", scene.title(), path.file_stem().unwrap_or_default().display())
            }
            _ => scene.title(),
        };
        let location = match (scene.source(), dialogs::HAS_PATHS) {
            (SceneSource::File(path), true) => std::path::absolute(path)
                .ok()
                .filter(|it| it.to_str().is_some())
                .map(Location::File),
            _ => {
                if let SceneSource::Text(text) = draft.flattened() {
                    Some(Location::Text(text))
                } else {
                    None
                }
            }
        };
        let Some(location) = location else { return };
        self.drills.retain(|old| match old.location {
            Location::File(_) => old.location != location,
            Location::Text(_) => old.title != title,
        });
        if scene.is_practice() {
            self.drills.insert(0, SavedDrill { title, location });
        }
    }

    /// Returns the drill that was chosen. One whose file is gone is not shown, and stays in the list.
    pub fn show(&mut self, ui: &mut egui::Ui) -> Option<SceneSource> {
        let (mut chosen, size) = (None, ScreenLayout::of(ui.ctx()).target(32.0));
        self.drills.retain(|drill| {
            let place = match &drill.location {
                Location::File(path) if !files::is_file(path) => return true,
                Location::File(path) => path.display().to_string(),
                Location::Text(_) => "Kept in this browser".into(),
            };
            let row = ui.horizontal(|ui| {
                let is_chosen = ui
                    .allocate_ui(egui::vec2(ui.available_width() - size - 16.0, size), |ui| {
                        widgets::list_row(ui, &drill.title, &place, "Yours")
                    });
                let cross = ui.add_sized([size, size], egui::Button::new(theme::dim("×")));
                (is_chosen.inner, cross.on_hover_text("Take it off this list").clicked())
            });
            chosen = chosen.take().or(row.inner.0.then(|| drill.location.source()));
            !row.inner.1
        });
        chosen
    }
}

impl Location {
    fn source(&self) -> SceneSource {
        match self {
            Self::File(path) => SceneSource::File(path.clone()),
            Self::Text(text) => SceneSource::Text(text.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn the_first_version_opens_whole() {
        let saved: SavedDrills =
            ron::from_str(include_str!("../../tests/fixtures/version-1-drills.ron")).unwrap();
        assert_eq!(
            saved.drills[0].location.source(),
            SceneSource::File("drills/tuesday.ron".into())
        );
        assert_eq!(Scene::load(&saved.drills[1].location.source()).unwrap().title(), "Pushes");
    }

    #[test]
    fn a_drill_is_listed_once_however_often_it_is_saved_and_another_scene_is_not() {
        let (folder, mut saved) = (tempfile::tempdir().unwrap(), SavedDrills::default());
        for name in ["mix", "third-ball", "mix", "pool", "club-night"] {
            let mut draft = Draft::of(&Scene::load(&SceneSource::named(name)).unwrap());
            draft.save(&folder.path().join(name).with_extension("ron")).unwrap();
            saved.remember(&draft);
        }
        let titles = saved.drills.iter().map(|drill| drill.title.as_str());
        assert!(titles.eq(["Club night", "Mixed drill", "Third-ball attack"]), "{saved:?}");
    }
}
