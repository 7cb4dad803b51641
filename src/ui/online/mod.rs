//! Online play in the window: entering and leaving a room, and what it shows.

mod hud;
mod menu_page;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub(super) use self::{
    hud::{details, leave_button, replay_button, result_buttons},
    menu_page::OnlinePage,
};
use super::{game_speed::SetSpeed, lab::PendingTransition, screen::Screen, title};
use crate::{
    career::Profiles,
    online::{self, JoinRequest, Profile, RoomAddress, Rules, SavedSeat, Session, Status},
    platform::shell,
    recording::Recorder,
    rendering::PipelinesReady,
    scene::OpenScene,
    settings::{Notices, Settings},
    table_tennis::Match,
};

pub(super) fn plugin(app: &mut App) {
    let is_online = || resource_exists::<Session>;
    app.add_plugins(online::plugin)
        .add_systems(Update, update_screen.before(SetSpeed).run_if(is_online()))
        .add_systems(EguiPrimaryContextPass, (hud::show, hud::show_lobby).run_if(is_online()))
        .add_systems(
            Last,
            (save_seat, leave.run_if(on_message::<AppExit>)).chain().run_if(is_online()),
        );
}

/// Enters the room at `address`, under the profile's name unless another is given.
pub(crate) fn enter(world: &mut World, address: RoomAddress, name: Option<String>, rules: Rules) {
    let name = name.unwrap_or_else(|| world.resource::<Profiles>().current().name.clone()).into();
    let Settings { hand, assist, .. } = *world.resource::<Settings>();
    let request =
        JoinRequest { address, profile: Profile { name, hand, assist }, rules, computer: None };
    world.insert_resource(PendingTransition::Online(Box::new(request)));
}

/// Starts the session, with the title screen's match behind the lobby.
pub(super) fn start(world: &mut World, request: JoinRequest) {
    let saved = shell::read_tab_state().as_deref().and_then(SavedSeat::parse);
    world.insert_resource(Session::over_websocket(request, saved));
    OpenScene::From(title::background()).apply(world);
    world.insert_resource(Screen { online: true, lobby: true, ..default() });
}

/// Leaves the room, if there is one.
pub(super) fn leave(world: &mut World) {
    if world.contains_resource::<Session>() {
        Session::leave(world);
        shell::write_tab_state("");
        world.remove_resource::<Recorder>();
        let mut screen = world.resource_mut::<Screen>();
        (screen.online, screen.lobby) = (false, false);
    }
}

fn update_screen(
    mut session: ResMut<Session>,
    mut screen: ResMut<Screen>,
    game: Option<Res<Match>>,
    ready: Option<Res<PipelinesReady>>,
) {
    let is_won = game.is_some_and(|game| game.winner().is_some());
    let has_ended = matches!(session.status(), Status::Ended(_)) && !session.has_remote_calls();
    screen.lobby = !session.has_match() || has_ended && !is_won;
    screen.paused &= !screen.lobby && !session.is_spectator();
    // They change the scene, or the machine's and the air's settings.
    (screen.lab, screen.panel) = (false, false);
    session.is_paused = !is_won && (screen.is_frozen() || ready.is_some_and(|ready| !ready.get()));
}

fn save_seat(
    session: Res<Session>,
    mut notices: ResMut<Notices>,
    mut latest: Local<Option<SavedSeat>>,
    mut has_warned: Local<bool>,
) {
    let seat = Some(session.saved_seat());
    if std::mem::replace(&mut *latest, seat) != *latest {
        let text = latest.as_ref().and_then(SavedSeat::text).unwrap_or_default();
        if !shell::write_tab_state(&text) && !std::mem::replace(&mut *has_warned, true) {
            notices.post(
                "The browser keeps nothing for this tab, so a reload would lose your seat.".into(),
            );
        }
    }
}
