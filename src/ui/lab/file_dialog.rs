//! Asks for a file to open or save.
//!
//! The system's dialog may not appear at all on Linux, and a browser has none for saving. So a box in
//! which a path or a name can be typed stays in the window behind it.

use std::path::PathBuf;

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use bevy_egui::{
    EguiContexts,
    egui::{self, RichText},
};

use super::{files, recovery::Recovery};
use crate::{
    output::{fresh_path, has_extension},
    platform::{dialogs, storage},
    recording::Replay,
    scene::SceneStatus,
    ui::{
        real_shot,
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FileDialogState>().add_systems(Update, (launch, poll).chain());
}

#[derive(Resource, Default)]
pub(super) struct FileDialogState {
    /// Which dialog the other fields belong to.
    dialog: Option<Dialog>,
    /// The system's dialog, while it is open.
    task: Option<Task<Vec<PathBuf>>>,
    typed: String,
    pub error: Option<String>,
    /// An existing file that the user has agreed, or is being asked, to replace.
    replaceable: Option<PathBuf>,
}

fn title(dialog: Dialog) -> &'static str {
    if dialog == Dialog::Open { "Open a scene, replay, track or video" } else { "Save the scene" }
}

/// Opens the system's dialog. It is an exclusive system because winit's windows are on the main
/// thread.
fn launch(world: &mut World) {
    let wanted = world.resource::<Screen>().dialog;
    let wanted = wanted.filter(|dialog| matches!(dialog, Dialog::Open | Dialog::SaveAs));
    if world.resource::<FileDialogState>().dialog == wanted {
        return;
    }
    let Some(dialog) = wanted else { return world.insert_resource(FileDialogState::default()) };
    let status = world.resource::<SceneStatus>();
    let file = files::current_file(status)
        .cloned()
        .unwrap_or_else(|| fresh_path(&format!("my-{}", files::stem(status)), "ron"));
    let mut state = world.resource_mut::<FileDialogState>();
    state.dialog = wanted;
    state.task = if dialog == Dialog::Open {
        Some(dialogs::open(
            title(dialog),
            &file,
            &[&["ron", Replay::EXTENSION][..], &real_shot::EXTENSIONS].concat(),
        ))
    } else {
        let typed = if dialogs::HAS_PATHS {
            file.as_os_str()
        } else {
            file.file_name().unwrap_or_default()
        };
        state.typed = typed.display().to_string();
        dialogs::save(title(dialog), &file)
    };
}

fn poll(mut state: ResMut<FileDialogState>, mut screen: ResMut<Screen>, mut commands: Commands) {
    let Some(chosen) = state.task.as_mut().and_then(check_ready) else { return };
    state.task = None;
    match (&chosen[..], dialogs::NOTHING_CHOSEN) {
        ([], Some(help)) => drop(state.error.get_or_insert_with(|| help.into())),
        // The box stays where it is the only way to reach recovered edits.
        ([], None) if !dialogs::HAS_PATHS => {}
        ([], None) => screen.dialog = None,
        ([first, ..], _) => {
            // The system's dialog has already asked before replacing this file.
            (state.typed, state.replaceable) = (first.display().to_string(), Some(first.clone()));
            state.accept(&chosen, &mut commands);
        }
    }
}

impl FileDialogState {
    fn accept(&mut self, paths: &[PathBuf], commands: &mut Commands) {
        if self.dialog == Some(Dialog::Open) {
            match files::open(paths) {
                Ok(transition) => commands.insert_resource(transition),
                Err(error) => self.error = Some(error.to_string()),
            }
            return;
        }
        let mut path = paths[0].clone();
        if !has_extension(&path, "ron") {
            path.add_extension("ron");
        }
        if storage::exists(&path) && self.replaceable.replace(path.clone()).as_ref() != Some(&path)
        {
            self.error = Some(format!("{} exists. Press Save to replace it.", path.display()));
        } else {
            commands.queue(move |world: &mut World| files::save(world, &path));
        }
    }
}

pub(super) fn show(
    mut contexts: EguiContexts,
    mut screen: ResMut<Screen>,
    mut state: ResMut<FileDialogState>,
    recovery: Res<Recovery>,
    mut commands: Commands,
) -> Result {
    let Some(dialog) = state.dialog.filter(|dialog| screen.dialog == Some(*dialog)) else {
        return Ok(());
    };
    widgets::dialog(contexts.ctx_mut()?, title(dialog), 460.0, |ui| {
        let is_typed = dialogs::HAS_PATHS || dialog == Dialog::SaveAs;
        if !is_typed {
            ui.label(theme::dim("Choose a scene together with any bases and models that it names, or drop them on the page."));
        } else if state.task.is_some() {
            ui.label(theme::dim("Choose a file in the system's dialog, or type its path here."));
        }
        let is_entered = is_typed && path_box(ui, &mut state.typed);
        if let Some(error) = &state.error {
            ui.label(RichText::new(error).small().color(theme::ACCENT));
        }
        let verb = if dialog == Dialog::Open { "Open" } else { "Save" };
        let path = PathBuf::from(state.typed.trim());
        if !is_typed {
            if widgets::wide_button(ui, "Choose files", "") {
                // `launch` opens the picker again.
                state.dialog = None;
            }
        } else if (widgets::keyed_button(ui, verb, "Enter") || is_entered)
            && path.file_name().is_some()
        {
            state.accept(&[path], &mut commands);
        }
        if dialog == Dialog::Open
            && let Some(path) = recovery.choose_kept(ui)
        {
            state.accept(&[path], &mut commands);
        }
        if widgets::keyed_button(ui, "Cancel", "Esc") {
            screen.dialog = None;
        }
    });
    Ok(())
}

/// A text box that takes the keyboard with its text selected. Returns whether Enter was pressed in it.
fn path_box(ui: &mut egui::Ui, text: &mut String) -> bool {
    let editor = egui::TextEdit::singleline(text).hint_text("A name or a path");
    let mut output = editor.desired_width(f32::INFINITY).show(ui);
    let is_entered =
        output.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        let all = egui::text::CCursorRange::select_all(&output.galley);
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), output.response.id);
        output.response.request_focus();
    }
    is_entered
}

#[cfg(test)]
mod tests {
    use std::fs;

    use bevy::tasks::IoTaskPool;

    use super::*;
    use crate::{scene::SceneSource, ui::test_support::app_with};

    /// An app whose Save As dialog has been given `answer` by the system's.
    fn answered(answer: Option<PathBuf>) -> App {
        let mut app = app_with(SceneSource::named("hall"));
        let (dialog, task) =
            (Some(Dialog::SaveAs), IoTaskPool::get().spawn(async { Vec::from_iter(answer) }));
        app.insert_resource(Screen { dialog, ..default() })
            .insert_resource(FileDialogState { dialog, task: Some(task), ..default() })
            .add_systems(Update, poll);
        while app.world().resource::<FileDialogState>().task.is_some() {
            app.update();
        }
        app
    }

    #[test]
    fn only_a_file_that_the_system_asked_about_is_replaced_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("drill.ron");
        fs::write(&file, "old").unwrap();
        let app = answered(Some(file.with_extension("")));
        let error = app.world().resource::<FileDialogState>().error.clone().unwrap();
        assert!(error.contains("drill.ron exists"), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");

        let app = answered(Some(file.clone()));
        assert_eq!(app.world().resource::<Screen>().dialog, None);
        assert!(fs::read_to_string(&file).unwrap().contains("Table()"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn with_no_system_dialog_the_box_stays_and_says_what_to_do() {
        let app = answered(None);
        assert_eq!(app.world().resource::<Screen>().dialog, Some(Dialog::SaveAs));
        let error = app.world().resource::<FileDialogState>().error.as_deref();
        assert!(error.is_some_and(|error| error.contains("type a path")));
    }
}
