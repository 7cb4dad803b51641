//! The left panel: files, undo, the scene's entities, and the fields of the selected one.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Key, KeyboardShortcut, Modifiers, RichText},
};

use super::{
    editor::Editor,
    fields::FieldEditor,
    files, launch_sliders,
    shot_handles::ShotHandles,
    shot_panel, side_panel,
    text_pane::{self, TextPane},
};
use crate::{
    scene::{Draft, EditTarget, FieldChange, Form, RonNode, Variant},
    ui::{
        layout::ScreenLayout,
        links,
        scene_painter::SceneCamera,
        screen::{Dialog, LabPanel},
        theme, widgets,
    },
};

/// The list shows at most this many entities. The rest are selected by clicking on them.
const MAX_LISTED: usize = 500;

pub(super) fn show(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    (mut editor, mut handles): (Editor, ResMut<ShotHandles>),
    (mut shows_text, mut text): (Local<bool>, Local<TextPane>),
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(draft) =
        editor.draft.as_mut().filter(|_| !context.input(|input| input.pointer.any_down()))
    {
        draft.end_gesture();
    }
    editor.screen.backspace_deletes = context.os().is_mac() && editor.draft.is_some();
    let (open_panels, is_small) = (editor.screen.clone(), ScreenLayout::of(context).is_small());
    let width = if *shows_text { text_pane::WIDTH } else { side_panel::WIDTH };
    let contents = |ui: &mut egui::Ui| {
        file_rows(ui, &mut editor);
        if editor.draft.is_none() {
            ui.label(theme::dim("This is a replay, so it cannot be edited."));
            return;
        }
        ui.horizontal(|ui| {
            widgets::choose(ui, &mut *shows_text, &[(false, "Fields"), (true, "Text")]);
            if links::can_copy() && ui.button("Copy link").clicked() {
                editor.commands.queue(links::copy);
            }
        });
        if *shows_text {
            return text.show(ui, &mut editor);
        }
        side_panel::heading(ui, "Selected");
        entity_rows(ui, &mut editor);
        if let Some(error) = &editor.error.0 {
            ui.label(RichText::new(error).small().color(theme::BAD));
        }
        let entry = editor.selection.entry.clone();
        let fields = |ui: &mut egui::Ui| {
            ui.push_id(&entry, |ui| {
                entry_fields(ui, editor.draft.as_ref()?, &entry, &camera, &mut handles)
            })
            .inner
        };
        let area = egui::ScrollArea::new([false, !is_small]).id_salt(&entry);
        let changes = area.auto_shrink([false, true]).show(ui, fields);
        editor.change(&changes.inner.unwrap_or_default());
    };
    side_panel::panel(context, (&open_panels, LabPanel::Inspector), width, |ui| {
        // On a small screen the buttons scroll away too, to leave room for the fields.
        egui::ScrollArea::new([false, is_small]).auto_shrink([false, true]).show(ui, contents);
    });
    Ok(())
}

/// A button with a keyboard shortcut. Returns whether either was pressed.
fn button(ui: &mut egui::Ui, text: &str, enabled: bool, modifiers: Modifiers, key: Key) -> bool {
    let shortcut = KeyboardShortcut::new(modifiers, key);
    let response = ui.add_enabled(enabled, egui::Button::new(text));
    let clicked = response.on_hover_text(ui.ctx().format_shortcut(&shortcut)).clicked();
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    clicked || (!is_typing && ui.input_mut(|input| input.consume_shortcut(&shortcut)) && enabled)
}

/// The key that is marked "delete" on a Mac is Backspace.
fn delete_button(ui: &mut egui::Ui, enabled: bool) -> bool {
    let has_backspace = ui.ctx().os().is_mac() && ui.input(|input| !input.key_pressed(Key::Delete));
    let key = if has_backspace { Key::Backspace } else { Key::Delete };
    button(ui, "Delete", enabled, Modifiers::NONE, key)
}

fn file_rows(ui: &mut egui::Ui, editor: &mut Editor) {
    const COMMAND: Modifiers = Modifiers::COMMAND;
    let draft = editor.draft.as_deref();
    let [is_editable, can_undo, can_redo] =
        [|_: &Draft| true, Draft::can_undo, Draft::can_redo].map(|has| draft.is_some_and(has));
    if let Some(draft) = draft {
        let mark = if draft.is_saved() { "" } else { "  (not saved)" };
        ui.add(egui::Label::new(RichText::new(draft.scene().title()).size(15.0)).truncate());
        ui.add(
            egui::Label::new(theme::dim(format!("{}{mark}", draft.scene().source()))).truncate(),
        );
    }
    ui.horizontal(|ui| {
        // Shortcuts with Shift are consumed first, because egui's plain shortcuts also match with
        // Shift held.
        let shifted = |ui: &egui::Ui, key| {
            ui.input_mut(|input| input.consume_key(COMMAND | Modifiers::SHIFT, key))
        };
        let (save_as, redo) = (shifted(ui, Key::S) && is_editable, shifted(ui, Key::Z));
        if button(ui, "Open", true, COMMAND, Key::O) {
            editor.screen.dialog = Some(Dialog::Open);
        }
        if button(ui, "Save", is_editable, COMMAND, Key::S) {
            editor.commands.queue(files::save_in_place);
        }
        if button(ui, "Save as", is_editable, COMMAND | Modifiers::SHIFT, Key::S) || save_as {
            editor.screen.dialog = Some(Dialog::SaveAs);
        }
        if button(ui, "Undo", can_undo, COMMAND, Key::Z) {
            editor.edit(|draft, entry| draft.undo().map(|()| entry.clone()));
        }
        if button(ui, "Redo", can_redo, COMMAND, Key::Y) || (redo && can_redo) {
            editor.edit(|draft, entry| draft.redo().map(|()| entry.clone()));
        }
    });
}

fn entity_rows(ui: &mut egui::Ui, editor: &mut Editor) {
    let Some(draft) = &editor.draft else { return };
    let label = |entry: &EditTarget| match entry {
        EditTarget::Scene => "The scene: air, gravity, camera, rules".to_owned(),
        EditTarget::Entity(name) => {
            format!("{name}  ({})", draft.node(entry).map_or("", RonNode::name))
        }
    };
    let list =
        egui::ComboBox::from_id_salt("entries").selected_text(label(&editor.selection.entry));
    list.width(ui.available_width()).height(520.0).truncate().show_ui(ui, |ui| {
        let entities =
            draft.names().take(MAX_LISTED).map(|name| EditTarget::Entity(name.to_owned()));
        for entry in std::iter::once(EditTarget::Scene).chain(entities) {
            let label = label(&entry);
            if ui.selectable_value(&mut editor.selection.entry, entry, label).clicked() {
                editor.error.0 = None;
            }
        }
    });
    let name = match &editor.selection.entry {
        EditTarget::Entity(name) => name.clone(),
        EditTarget::Scene => String::new(),
    };
    ui.horizontal(|ui| {
        ui.menu_button("Add", |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                for variant in Form::entities() {
                    if ui.button(variant.start.name()).clicked() {
                        editor.edit(|draft, selected| draft.add_new(variant, selected));
                    }
                }
            });
        });
        if button(ui, "Duplicate", !name.is_empty(), Modifiers::COMMAND, Key::D) {
            editor.edit(|draft, _| draft.duplicate(&name));
        }
        if delete_button(ui, !name.is_empty()) {
            editor.edit(|draft, _| draft.delete(&name));
        }
    });
}

fn entry_fields(
    ui: &mut egui::Ui,
    draft: &Draft,
    entry: &EditTarget,
    camera: &SceneCamera,
    handles: &mut ShotHandles,
) -> Option<Vec<FieldChange>> {
    let (node, mut fields) = (draft.node(entry)?, FieldEditor::default());
    let EditTarget::Entity(name) = entry else {
        let shown =
            Form::scene().iter().filter(|field| !matches!(field.name, "entities" | "version"));
        let initial = |name| {
            if name == "camera" { Some(camera.to_node()) } else { draft.inherited(name).cloned() }
        };
        side_panel::heading(ui, "Fields");
        fields.record(ui, node, &shown.collect::<Vec<_>>(), &initial);
        if ui.button("Use this view as the camera").clicked() {
            fields.changes.push(FieldChange::set(&["camera"], camera.to_node()));
        }
        return Some(fields.changes);
    };
    let mut shown: Vec<_> = Variant::of(node, Form::entities())?.fields.iter().collect();
    if let Some(start) = draft.launch(name) {
        fields.changes =
            launch_sliders::show(ui, node, &Variant::of(node, Form::entities())?.fields, start);
        shown.retain(|field| !launch_sliders::SLIDER_FIELDS.contains(&field.name));
    } else if !handles.shots.is_empty() {
        fields.changes = shot_panel::show(ui, node, handles);
    }
    side_panel::heading(ui, "Fields");
    let initial = |field| draft.possible_base(name).filter(|_| field == "base").map(RonNode::text);
    fields.record(ui, node, &shown, &initial);
    // Adding a field removes those that it conflicts with.
    let added = |name| {
        fields.changes.iter().any(|change| change.path == FieldChange::remove(&[name]).path)
            && node.field(name).is_none()
    };
    let displaced: &[_] = match () {
        () if added("velocity") => &["launch", "to", "speed", "clearance", "shuttle"],
        () if added("mass") => &["sensor", "shuttle"],
        () if added("sensor") => &["mass"],
        () if added("shuttle") => &["mass", "velocity"],
        () if added("to") => &["launch", "velocity"],
        () if added("angular_velocity") => &["spin"],
        () => &[],
    };
    fields.changes.extend(displaced.iter().map(|name| FieldChange::remove(&[name])));
    Some(fields.changes)
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::os::OperatingSystem::{Mac, Nix};

    use super::*;
    use crate::ui::test_support::run_pass;

    #[test]
    fn the_key_marked_delete_deletes() {
        for (system, key, deletes) in [
            (Mac, Key::Backspace, true),
            (Mac, Key::Delete, true),
            (Nix, Key::Backspace, false),
            (Nix, Key::Delete, true),
        ] {
            let (context, mut deleted) = (egui::Context::default(), false);
            context.set_os(system);
            let press = egui::Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: Modifiers::NONE,
            };
            run_pass(&context, vec![press], |ui| deleted |= delete_button(ui, true));
            assert_eq!(deleted, deletes, "{key:?} on {system:?}");
        }
    }
}
