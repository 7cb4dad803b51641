//! The lobby, the state of the connection, and the buttons after an online match.

use bevy::prelude::*;
use bevy_egui::{
    EguiClipboard, EguiContexts,
    egui::{self, Align2, RichText},
};

use crate::{
    online::{Session, Status},
    output::fresh_path,
    platform::storage,
    recording::{Recorder, Replay},
    settings::Notices,
    striking::InPlay,
    table_tennis::Match,
    ui::{lab::PendingTransition, screen::Screen, theme, title, widgets},
};

/// Says why the ball is not moving. In a friendly rally it also counts the strokes.
pub(super) fn show(
    mut contexts: EguiContexts,
    (session, screen, game): (Res<Session>, Res<Screen>, If<Res<Match>>),
    balls: Query<&InPlay>,
) -> Result {
    let (context, status) = (contexts.ctx_mut()?, session.status());
    if screen.lobby {
        return Ok(());
    }
    if session.is_friendly() {
        let finished = &game.statistics().rally_lengths;
        let strokes =
            balls.iter().map(InPlay::strokes).next().or(finished.last().copied()).unwrap_or(0);
        theme::hud_box(context, theme::area("friendly", Align2::LEFT_TOP, 0.0), |ui| {
            ui.label(RichText::new(strokes.to_string()).size(26.0));
            let longest = finished.iter().fold(strokes, |longest, it| longest.max(*it));
            ui.label(theme::dim(format!("Longest rally {longest}")));
            details(ui, &session);
        });
    }
    if status != Status::Playing
        && game.winner().is_none()
        && !screen.is_modal()
        && !screen.is_frozen()
    {
        theme::hud_box(context, theme::area("online status", Align2::CENTER_CENTER, 0.0), |ui| {
            ui.add(
                egui::Label::new(RichText::new(status.to_string()).size(20.0).color(theme::ACCENT))
                    .wrap(),
            );
        });
    }
    Ok(())
}

/// The lines under the score.
pub(in crate::ui) fn details(ui: &mut egui::Ui, session: &Session) {
    let assist = session.assist().map(|assist| format!("{assist:?} assist"));
    let ping = session.ping().map(|ping| format!("ping {} ms", ping.as_millis()));
    ui.label(theme::dim(Vec::from_iter(assist.into_iter().chain(ping)).join(", ")));
    match session.spectators() {
        _ if session.is_spectator() => {
            drop(ui.label(theme::dim("Both seats are taken, so you watch")))
        }
        0 => {}
        count => drop(ui.label(theme::dim(format!("{count} watching")))),
    }
}

/// The dialog before a match, or after a session that ended early.
pub(super) fn show_lobby(
    mut contexts: EguiContexts,
    (session, screen): (Res<Session>, Res<Screen>),
    (mut clipboard, mut notices): (ResMut<EguiClipboard>, ResMut<Notices>),
    mut commands: Commands,
) -> Result {
    if !screen.lobby || screen.menu.is_some() || screen.dialog.is_some() {
        return Ok(());
    }
    let (status, address) = (session.status(), &session.request.address);
    widgets::dialog(contexts.ctx_mut()?, "Play online", 420.0, |ui| {
        let has_ended = matches!(status, Status::Ended(_));
        ui.label(RichText::new(status.to_string()).color(if has_ended {
            theme::BAD
        } else {
            theme::TEXT
        }));
        if status == Status::WaitingForGuest {
            ui.label(theme::dim(
                "Send the link, or this code. The match starts when your friend is in.",
            ));
            ui.label(RichText::new(address.code()).monospace().size(30.0).color(theme::ACCENT));
            ui.label(theme::dim(address.link()));
            if widgets::wide_button(ui, "Copy the link", "") {
                clipboard.set_text(&address.link());
                notices.post("Copied the link to this room.".into());
            }
        } else if has_ended && session.has_match() {
            replay_button(ui, &mut commands);
        } else if has_ended && widgets::wide_button(ui, "Try again", "") {
            commands.insert_resource(PendingTransition::Online(Box::new(session.request.clone())));
        }
        leave_button(ui, &mut commands);
    });
    Ok(())
}

pub(in crate::ui) fn result_buttons(ui: &mut egui::Ui, session: &Session, commands: &mut Commands) {
    match (session.status(), session.rematch_requests()) {
        (status @ (Status::Ended(_) | Status::Dropped { .. } | Status::Reconnecting { .. }), _) => {
            ui.label(theme::dim(status.to_string()));
        }
        _ if session.is_spectator() => {}
        (_, [true, _]) => drop(ui.label(theme::dim("You have asked for a rematch."))),
        (_, [false, is_offered]) => {
            if widgets::wide_button(
                ui,
                "Rematch",
                if is_offered { "the other player is ready" } else { "" },
            ) {
                commands.queue(|world: &mut World| {
                    if let Some(mut session) = world.get_resource_mut::<Session>() {
                        session.ask_for_rematch();
                    }
                });
            }
        }
    }
    replay_button(ui, commands);
    leave_button(ui, commands);
}

pub(in crate::ui) fn leave_button(ui: &mut egui::Ui, commands: &mut Commands) {
    if widgets::wide_button(ui, "Leave the room", "") {
        commands.insert_resource(PendingTransition::Play(title::background()));
    }
}

pub(in crate::ui) fn replay_button(ui: &mut egui::Ui, commands: &mut Commands) {
    if widgets::wide_button(ui, "Save a replay", "") {
        commands.queue(save_replay);
    }
}

fn save_replay(world: &mut World) {
    let path = fresh_path("online-match", Replay::EXTENSION);
    let notice = match Recorder::replay(world).and_then(|replay| replay.save(&path)) {
        Ok(()) => format!("Saved the match as {}", storage::location(&path)),
        Err(error) => format!("The replay was not saved: {error}"),
    };
    world.resource_mut::<Notices>().post(notice);
}
