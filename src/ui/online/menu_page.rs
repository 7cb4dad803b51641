//! The menu's page that makes a room or joins one.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};

use crate::{
    online::{AddressError, MAX_NAME_CHARS, RoomAddress, Rules},
    platform::shell,
    settings::Settings,
    ui::{theme, widgets},
};

const MAX_ADDRESS_CHARS: usize = 300;

pub(in crate::ui) struct OnlinePage {
    name: String,
    rules: Rules,
    /// A code or a link.
    room: String,
    error: Option<AddressError>,
}

impl Default for OnlinePage {
    fn default() -> Self {
        Self { name: String::new(), rules: Rules::BestOf3, room: String::new(), error: None }
    }
}

impl OnlinePage {
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        profile_name: &str,
        settings: &mut ResMut<Settings>,
        commands: &mut Commands,
    ) {
        let own_server = shell::own_server();
        let mut server = own_server.clone().unwrap_or_else(|| settings.server.clone());
        widgets::form(ui, "online", |ui| {
            ui.label("Your name");
            widgets::text_field(ui, &mut self.name, profile_name, MAX_NAME_CHARS);
            ui.end_row();
            if own_server.is_none() {
                ui.label("Server");
                let hint = "ws://HOST:7878, from `sidespin serve`";
                if widgets::text_field(ui, &mut server, hint, MAX_ADDRESS_CHARS).changed() {
                    settings.server = server.clone();
                }
                ui.end_row();
            }
            ui.label("Best of");
            let matches = Rules::MATCHES.map(|rules| (rules, rules.best_of().to_string()));
            let choices: Vec<_> =
                matches.into_iter().chain([(Rules::Friendly, "Just rally".into())]).collect();
            widgets::choose(ui, &mut self.rules, &choices);
            ui.end_row();
        });
        ui.add_space(6.0);
        let made = widgets::wide_button(ui, "Make a room", "and send its link")
            .then(|| RoomAddress::random(&server));
        ui.add_space(6.0);
        let field =
            widgets::text_field(ui, &mut self.room, "A friend's code or link", MAX_ADDRESS_CHARS);
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let joined = (widgets::wide_button(ui, "Join", "") || is_entered).then(|| {
            if self.room.contains('/') {
                self.room.parse()
            } else {
                RoomAddress::on(&server, &self.room)
            }
        });
        let rules = if made.is_some() { self.rules } else { Rules::NoPreference };
        match made.or(joined) {
            Some(Ok(address)) => {
                let name = Some(self.name.clone()).filter(|name| !name.trim().is_empty());
                commands.queue(move |world: &mut World| super::enter(world, address, name, rules));
                self.error = None;
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        if let Some(error) = &self.error {
            ui.label(RichText::new(format!("That does not work: {error}.")).color(theme::BAD));
        }
    }
}
