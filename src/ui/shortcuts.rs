//! Shortcuts that control the app: pause, restart, camera, menus and rebinding.

use bevy::prelude::*;

use super::{
    restart::restart,
    screen::{MenuPage, Screen},
};
use crate::{
    input::{ActionSystems, InputFocus, Shortcuts},
    rendering::View,
    settings::{Action, Binding, Settings},
    table_tennis::Player,
};

pub(super) fn plugin(app: &mut App) {
    // Runs before `Update`, so that no system there adds meshes to a body that a restart despawns.
    app.add_systems(
        RunFixedMainLoop,
        (run_shortcuts, rebind, orbit_on_drag).chain().in_set(ActionSystems::AfterTicks),
    );
}

fn is_back(binding: Binding) -> bool {
    matches!(binding, Binding::Key(KeyCode::Escape) | Binding::Pad(GamepadButton::Start))
}

fn run_shortcuts(
    shortcuts: Shortcuts,
    focus: Res<InputFocus>,
    mut screen: ResMut<Screen>,
    mut view: ResMut<View>,
    mut commands: Commands,
) {
    if screen.highlight {
        return;
    }
    let cancels = screen.rebinding.is_none()
        && shortcuts.new_presses().any(|pressed| pressed == Binding::Pad(GamepadButton::East));
    // Escape only leaves a focused text box or list, except in a menu or dialog, which it closes.
    if shortcuts.new_presses().any(is_back) && (!focus.typing || screen.is_modal()) {
        if !screen.back() {
            screen.menu = Some(MenuPage::Main);
        }
    } else if cancels {
        screen.back();
    }
    if screen.menu.is_some() || screen.dialog.is_some() || screen.title {
        return;
    }
    screen.paused ^= shortcuts.just_pressed(Action::Pause);
    screen.panel ^= shortcuts.just_pressed(Action::Panel) && !screen.online;
    screen.help ^= shortcuts.just_pressed(Action::Help);
    screen.advice ^= shortcuts.just_pressed(Action::Why) && !screen.lab;
    let is_delete = screen.lab
        && screen.backspace_deletes
        && shortcuts.new_presses().any(|pressed| pressed == Binding::Key(KeyCode::Backspace));
    if shortcuts.just_pressed(Action::Restart) && !screen.panel && !is_delete && !screen.online {
        commands.queue(restart);
    }
    if shortcuts.just_pressed(Action::Camera) {
        *view = View::ALL[(*view as usize + 1) % View::ALL.len()];
    } else if shortcuts.just_pressed(Action::Edit)
        && !screen.panel
        && !screen.results
        && !screen.online
    {
        screen.toggle_lab(&mut view);
    }
    screen.orbiting = screen.lab || *view == View::Orbit;
}

fn rebind(mut access: ParamSet<(Shortcuts, ResMut<Settings>)>, mut screen: ResMut<Screen>) {
    let pressed = access.p0().new_presses().find(|pressed| !is_back(*pressed));
    if let Some((action, binding)) = screen.rebinding.zip(pressed) {
        access.p1().bindings.bind(action, binding);
        screen.rebinding = None;
    }
}

/// Switches to the orbit camera on a click or touch that neither a paddle nor the UI uses.
fn orbit_on_drag(
    (mouse, touches): (Res<ButtonInput<MouseButton>>, Res<Touches>),
    focus: Res<InputFocus>,
    screen: Res<Screen>,
    players: Query<(), With<Player>>,
    mut view: ResMut<View>,
) {
    let is_free = if screen.lab {
        !screen.on_ui && !screen.on_draggable
    } else {
        players.is_empty() && !focus.pointer_claimed
    };
    if is_free && (mouse.get_just_pressed().len() > 0 || touches.any_just_pressed()) {
        *view = View::Orbit;
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
    };

    use super::*;
    use crate::{
        input::DevicesPlugin,
        scene::{SceneSource, SceneSpawned},
        ui::test_support::app_with,
    };

    #[derive(Resource, Default)]
    struct Restarts(u32);

    fn app(screen: Screen) -> App {
        let mut app = app_with(SceneSource::named("hall"));
        app.insert_resource(screen)
            .init_resource::<View>()
            .init_resource::<Restarts>()
            .add_plugins((InputPlugin, DevicesPlugin, plugin))
            .add_observer(|_: On<SceneSpawned>, mut restarts: ResMut<Restarts>| restarts.0 += 1);
        app
    }

    /// Presses and releases `keys` within one frame, and runs a few more.
    fn tap(app: &mut App, keys: &[KeyCode]) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            for &key_code in keys {
                let (logical_key, text, window) = (Key::Dead(None), None, Entity::PLACEHOLDER);
                app.world_mut().write_message(KeyboardInput {
                    key_code,
                    logical_key,
                    state,
                    text,
                    repeat: false,
                    window,
                });
            }
        }
        (0..3).for_each(|_| app.update());
    }

    #[test]
    fn backspace_restarts_except_where_it_is_the_labs_delete_key() {
        for (lab, backspace_deletes, restarts) in
            [(false, true, 1), (true, false, 1), (true, true, 0)]
        {
            let mut app = app(Screen { lab, backspace_deletes, ..default() });
            tap(&mut app, &[KeyCode::Backspace]);
            assert_eq!(app.world().resource::<Restarts>().0, restarts);
        }
    }

    #[test]
    fn a_shortcut_follows_its_binding_and_yields_to_ctrl() {
        let mut app = app(Screen {
            menu: Some(MenuPage::Bindings),
            rebinding: Some(Action::Pause),
            ..default()
        });
        tap(&mut app, &[KeyCode::KeyG]);
        app.insert_resource(Screen::default());
        let taps: [(&[_], _); 4] = [
            (&[KeyCode::KeyP], false),
            (&[KeyCode::ControlLeft, KeyCode::KeyG], false),
            (&[KeyCode::KeyG], true),
            (&[KeyCode::KeyG], false),
        ];
        for (keys, paused) in taps {
            tap(&mut app, keys);
            assert_eq!(app.world().resource::<Screen>().paused, paused, "{keys:?}");
        }
    }
}
