//! Routes each device's input to either the UI or the game.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, PrimaryEguiContext, egui};

use super::screen::Screen;
use crate::{
    input::InputFocus,
    platform::shell,
    rendering::{OrbitEnabled, View},
    table_tennis::{Match, Player},
};

/// In menus, a stick deflected this far counts as a press of the D-pad.
const STICK_PRESS: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (update_focus, navigate_menus)
            .after(EguiPreUpdateSet::ProcessInput)
            .before(EguiPreUpdateSet::BeginPass),
    )
    .add_systems(Update, confine_pointer);
}

fn update_focus(
    mut screen: ResMut<Screen>,
    view: Res<View>,
    (window, touches): (Single<&Window, With<PrimaryWindow>>, Res<Touches>),
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    players: Query<(), With<Player>>,
    mut focus: ResMut<InputFocus>,
    mut orbiting: ResMut<OrbitEnabled>,
) {
    let context = context.get_mut();
    // egui's `wants_pointer_input` is a frame old, which would let the first click on a panel reach
    // the paddle.
    let finger = touches.iter_just_pressed().chain(touches.iter()).next();
    let pointer = finger.map(|touch| touch.start_position()).or(window.cursor_position());
    let under = pointer.and_then(|pointer| {
        context.layer_id_at(egui::pos2(pointer.x, pointer.y) / context.zoom_factor())
    });
    let on_ui = under.is_some_and(|layer| layer.order != egui::Order::Background)
        || context.egui_is_using_pointer();
    screen.on_ui = on_ui || screen.is_modal();
    if !screen.is_modal() && !screen.panel && !screen.lab && !screen.real_shot {
        // Clears keyboard focus, or else Space, which tosses, would also click the last-used
        // widget.
        context.memory_mut(egui::Memory::stop_text_input);
    }
    focus.pointer_claimed = on_ui || screen.is_modal() || screen.is_frozen() || screen.orbiting;
    focus.buttons_claimed = screen.is_modal()
        || screen.is_frozen()
        || screen.lab
        || context.egui_wants_keyboard_input();
    focus.typing = context.text_edit_focused() || egui::Popup::is_any_open(context);
    let is_free = !(screen.on_ui || screen.lab && screen.on_draggable);
    orbiting.set_if_neq(OrbitEnabled(
        *view == View::Orbit && is_free && (screen.orbiting || players.is_empty()),
    ));
}

/// Confines the pointer during a match, since a click outside the window would take its focus.
fn confine_pointer(
    screen: Res<Screen>,
    game: Option<Res<Match>>,
    players: Query<(), With<Player>>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    mut was_confined: Local<bool>,
) {
    let confined = shell::CAN_CONFINE_POINTER
        && game.is_some()
        && !players.is_empty()
        && !screen.is_frozen()
        && !screen.is_modal()
        && !screen.orbiting;
    // Set only on a change, because Bevy resets the option where the system refuses the grab.
    if std::mem::replace(&mut *was_confined, confined) != confined {
        cursor.grab_mode = if confined { CursorGrabMode::Confined } else { CursorGrabMode::None };
    }
}

/// Translates gamepad input to the arrow keys and Enter, which egui uses for focus navigation. Also
/// keeps key presses from egui during play and while rebinding.
fn navigate_menus(
    screen: Res<Screen>,
    pads: Query<&Gamepad>,
    mut input: Single<&mut EguiInput, With<PrimaryEguiContext>>,
    mut was_pushed: Local<[bool; 5]>,
) {
    if screen.rebinding.is_some() {
        // The press is to become a binding, and must not also click something.
        input
            .events
            .retain(|event| !matches!(event, egui::Event::PointerButton { pressed: true, .. }));
    }
    if screen.rebinding.is_some() || !(screen.is_modal() || screen.panel) {
        // The lab and a real shot's panel take keys, but Tab must toggle the lab and not move the focus.
        let takes_keys = (screen.lab || screen.real_shot) && screen.rebinding.is_none();
        let passes = |key| takes_keys && key != egui::Key::Tab;
        input.events.retain(
            |event| !matches!(event, egui::Event::Key { key, pressed: true, .. } if !passes(*key)),
        );
        return;
    }
    let keys = [
        (GamepadButton::DPadUp, Vec2::Y, egui::Key::ArrowUp),
        (GamepadButton::DPadDown, Vec2::NEG_Y, egui::Key::ArrowDown),
        (GamepadButton::DPadLeft, Vec2::NEG_X, egui::Key::ArrowLeft),
        (GamepadButton::DPadRight, Vec2::X, egui::Key::ArrowRight),
        (GamepadButton::South, Vec2::ZERO, egui::Key::Enter),
    ];
    for ((button, direction, key), was_pushed) in keys.into_iter().zip(&mut *was_pushed) {
        let pushed = pads.iter().any(|pad| pad.left_stick().dot(direction) > STICK_PRESS);
        let flicked = !std::mem::replace(was_pushed, pushed) && pushed;
        if screen.is_modal() && (flicked || pads.iter().any(|pad| pad.just_pressed(button))) {
            let event = |pressed| egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: default(),
            };
            input.events.extend([event(true), event(false)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::{screen::MenuPage, widgets};

    #[test]
    fn a_gamepad_moves_through_a_menu_and_chooses() {
        let mut app = App::new();
        app.insert_resource(Screen { menu: Some(MenuPage::Main), ..default() })
            .add_systems(Update, navigate_menus);
        let window = app.world_mut().spawn((PrimaryEguiContext, EguiInput::default())).id();
        let pad = app.world_mut().spawn_empty().id();
        let (context, mut chosen) = (egui::Context::default(), Vec::new());
        for (button, stick) in [
            (None, 0.0),
            (None, 0.0),
            (Some(GamepadButton::DPadDown), 0.0),
            (None, 0.0),
            (None, -1.0),
            (None, -1.0),
            (Some(GamepadButton::South), -1.0),
        ] {
            let mut gamepad = Gamepad::default();
            button.into_iter().for_each(|button| gamepad.digital_mut().press(button));
            gamepad.analog_mut().set(GamepadAxis::LeftStickY, stick);
            app.world_mut().entity_mut(pad).insert(gamepad);
            app.update();
            let input = app.world_mut().get_mut::<EguiInput>(window).unwrap().take();
            let mut output = context.run_ui(input, |ui| {
                chosen.extend(
                    ["first", "second", "third", "fourth"]
                        .into_iter()
                        .filter(|name| widgets::wide_button(ui, name, "")),
                );
            });
            output.textures_delta.clear();
        }
        assert_eq!(chosen, ["third"]);
    }
}
