//! Choosing, adding, renaming and deleting profiles.

use bevy_egui::egui::{self, RichText};

use crate::{
    career::{MAX_NAME_LENGTH, Profiles},
    ui::{theme, widgets},
};

#[derive(Default)]
pub(in crate::ui) struct ProfileForm {
    name: String,
    error: Option<String>,
    is_confirming_delete: bool,
}

pub(in crate::ui) fn show(ui: &mut egui::Ui, form: &mut ProfileForm, profiles: &mut Profiles) {
    let current = profiles.current().name.clone();
    if form.is_confirming_delete {
        ui.label(format!("Delete {current}, with all results? This cannot be undone."));
        form.is_confirming_delete = !widgets::wide_button(ui, "Keep it", "");
        if widgets::wide_button(ui, "Delete it", "") {
            profiles.delete_current();
            form.is_confirming_delete = false;
        }
        return;
    }
    for index in 0..profiles.all().len() {
        let profile = &profiles.all()[index];
        let status = if index == profiles.current_index() { "Playing" } else { "" };
        if widgets::list_row(ui, &profile.name, &format!("Rating {}", profile.rating), status) {
            profiles.select(index);
        }
    }
    ui.add_space(6.0);
    widgets::text_field(ui, &mut form.name, "A name", MAX_NAME_LENGTH);
    if let Some(error) = &form.error {
        ui.label(RichText::new(error).color(theme::BAD));
    }
    let added = widgets::wide_button(ui, "Add a profile", "").then(|| profiles.add(&form.name));
    let renamed =
        widgets::wide_button(ui, "Rename", &current).then(|| profiles.rename_current(&form.name));
    match added.or(renamed) {
        Some(Ok(())) => *form = ProfileForm::default(),
        Some(Err(error)) => form.error = Some(error),
        None => {}
    }
    form.is_confirming_delete = widgets::wide_button(ui, "Delete", &current);
}
