//! Opens a scene or a replay, and saves a scene.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{file_dialog::FileDialogState, transition::PendingTransition};
use crate::{
    output::has_extension,
    platform::{dialogs, storage},
    recording::{Replay, RunSource},
    scene::{
        Diagnostic, Draft, EditTarget, FieldChange, RonNode, SceneSource, SceneStatus, show_draft,
        watch_draft,
    },
    settings::Notices,
    ui::{
        personal_bests::has_builtin_title,
        real_shot,
        saved_drills::SavedDrills,
        screen::{Dialog, Screen},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open_dropped);
}

/// The open scene's file, if it has one.
pub(super) fn current_file(status: &SceneStatus) -> Option<&PathBuf> {
    match status.scene.as_ref()?.source() {
        SceneSource::File(path) => Some(path),
        _ => None,
    }
}

/// The stem for the names of files that are made from the open scene.
pub(super) fn stem(status: &SceneStatus) -> String {
    match status.scene.as_ref().map(|scene| scene.source()) {
        Some(SceneSource::Builtin(name)) => name.clone(),
        Some(SceneSource::File(path)) => file_stem(path),
        _ => "scene".into(),
    }
}

fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Reads a scene, a replay or a real shot, and asks for it to replace the open one. Of several files it takes the
/// first that is not a base or a model of another.
pub(super) fn open(paths: &[PathBuf]) -> Result<PendingTransition, Diagnostic> {
    if paths.iter().all(|path| real_shot::is_shot_file(path)) && !is_scene_text(paths) {
        return Ok(PendingTransition::RealShot(paths.into()));
    }
    let is_run = |path: &&PathBuf| {
        paths.len() == 1 || has_extension(path, "ron") || has_extension(path, Replay::EXTENSION)
    };
    let runs = paths.iter().filter(is_run).map(|path| RunSource::open(path));
    let runs = runs.collect::<Result<Vec<_>, _>>()?;
    let is_base = |run: &RunSource| {
        let mut needed = runs.iter().flat_map(|other| other.scene().files().skip(1));
        needed.any(|file| run.scene().source().is_same(&SceneSource::File(file.to_owned())))
    };
    let run = runs.iter().find(|run| !is_base(run)).cloned();
    run.map(|run| PendingTransition::Open(Box::new(run)))
        .ok_or_else(|| Diagnostic::error("the chosen files", "none is a scene or a replay"))
}

/// Whether `paths` is one scene that an editor has saved with the extension of plain text.
fn is_scene_text(paths: &[PathBuf]) -> bool {
    matches!(paths, [path] if has_extension(path, "txt") && RunSource::open(path).is_ok())
}

/// Saves to the scene's own file, or asks for one.
pub(super) fn save_in_place(world: &mut World) {
    match current_file(world.resource()).cloned() {
        Some(path) => save(world, &path),
        None => world.resource_mut::<Screen>().dialog = Some(Dialog::SaveAs),
    }
}

/// If saving fails, the Save As dialog shows why, so that the scene can go somewhere else.
pub(super) fn save(world: &mut World, path: &Path) {
    let Some(mut draft) = world.get_resource::<Draft>().cloned() else { return };
    let old_title = draft.scene().title();
    let saved = retitle(&mut draft, world.resource(), path).and_then(|()| draft.save(path));
    world.resource_mut::<Screen>().dialog = saved.is_err().then_some(Dialog::SaveAs);
    match saved {
        Ok(()) => {
            if let Some(mut drills) = world.get_resource_mut::<SavedDrills>() {
                drills.remember(&draft);
            }
            // Results are kept under the title with which the scene began, so a new one restarts it.
            let open = if draft.scene().title() == old_title { watch_draft } else { show_draft };
            world.insert_resource(draft);
            open(world);
            world.resource_mut::<Notices>().post(format!("Saved {}", storage::location(path)));
        }
        Err(error) => world.resource_mut::<FileDialogState>().error = Some(error.one_line()),
    }
}

/// Personal bests go by title, so a scene that is saved as a new file is titled after that file,
/// unless the user has chosen its title.
fn retitle(draft: &mut Draft, status: &SceneStatus, path: &Path) -> Result<(), Diagnostic> {
    let scene = draft.scene();
    let is_new_file = !scene.source().is_same(&SceneSource::File(path.to_owned()));
    if is_new_file && (has_builtin_title(scene) || scene.title() == stem(status)) {
        draft.end_gesture();
        draft.change(
            &EditTarget::Scene,
            &[FieldChange::set(&["title"], RonNode::text(&file_stem(path)))],
        )?;
    }
    Ok(())
}

fn open_dropped(
    mut drops: MessageReader<FileDragAndDrop>,
    mut status: ResMut<SceneStatus>,
    mut commands: Commands,
) {
    let paths = dialogs::dropped_files(&mut drops);
    if !paths.is_empty() {
        match open(&paths) {
            Ok(transition) => commands.insert_resource(transition),
            Err(error) => status.error = Some(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scene::Scene, ui::test_support::app_with};

    #[test]
    fn a_scene_saved_as_a_new_file_is_titled_after_it_unless_the_user_chose_a_title() {
        let (mut app, folder) =
            (app_with(SceneSource::named("hall")), tempfile::tempdir().unwrap());
        let title_in = |world: &mut World, name: &str| {
            let path = folder.path().join(name);
            save(world, &path);
            assert!(world.resource::<Draft>().is_saved());
            Scene::load(&SceneSource::File(path)).unwrap().title()
        };
        let world = app.world_mut();
        assert_eq!(title_in(world, "footwork.ron"), "footwork");
        assert_eq!(title_in(world, "loops.ron"), "loops");
        let title = FieldChange::set(&["title"], RonNode::text("Tuesday"));
        world.resource_mut::<Draft>().change(&EditTarget::Scene, &[title]).unwrap();
        assert_eq!(title_in(world, "blocks.ron"), "Tuesday");
    }

    #[test]
    fn of_several_files_the_scene_that_needs_the_others_is_opened() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("a.ron", "()"), ("b.png", "?"), ("c.ron", r#"(base: "a.ron", title: "C")"#)];
        let paths = files.map(|(name, text)| {
            std::fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        });
        let Ok(PendingTransition::Open(run)) = open(&paths) else { panic!("nothing was opened") };
        assert_eq!(run.scene().title(), "C");
        let error = open(&[paths[1].clone(), paths[1].clone()]).err().unwrap();
        assert!(error.to_string().contains("none is a scene or a replay"));
    }

    #[test]
    fn a_failed_save_says_why_and_leaves_the_scene_as_it_was() {
        let (mut app, folder) =
            (app_with(SceneSource::named("hall")), tempfile::tempdir().unwrap());
        let world = app.init_resource::<FileDialogState>().world_mut();
        save(world, &folder.path().join("absent").join("drill.ron"));
        assert_eq!(world.resource::<Screen>().dialog, Some(Dialog::SaveAs));
        assert!(world.resource::<FileDialogState>().error.is_some());
        assert_eq!(world.resource::<Draft>().scene().title(), "Hall");
    }
}
