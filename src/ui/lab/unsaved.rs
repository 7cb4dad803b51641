//! Asks the user before unsaved edits are lost to another scene or to quitting.

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::EguiContexts;

use super::{files::save_in_place, transition::PendingTransition};
use crate::{
    rendering::View,
    scene::{Draft, HeldBack, OpenScene, SceneSource},
    ui::{
        online, real_shot,
        restart::reseed_opened,
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        PreUpdate,
        (
            intercept_close_request,
            take_deferred_scene,
            apply_transition.run_if(resource_exists::<PendingTransition>),
        )
            .chain(),
    );
}

/// Removes the close request while there are unsaved edits, since Bevy would close the window on
/// it.
fn intercept_close_request(
    draft: Option<Res<Draft>>,
    mut requests: ResMut<Messages<WindowCloseRequested>>,
    mut commands: Commands,
) {
    if draft.is_some_and(|draft| !draft.is_saved()) && requests.drain().count() > 0 {
        commands.insert_resource(PendingTransition::Quit);
    }
}

fn take_deferred_scene(world: &mut World) {
    if let Some(HeldBack(source)) = world.remove_resource() {
        world.insert_resource(PendingTransition::Load(source));
    }
}

fn apply_transition(world: &mut World) {
    if world.get_resource::<Draft>().is_some_and(|draft| !draft.is_saved()) {
        if world.is_resource_changed::<PendingTransition>() {
            let mut screen = world.resource_mut::<Screen>();
            (screen.dialog, screen.menu) = (Some(Dialog::Unsaved), None);
        } else if world.resource::<Screen>().dialog.is_none() {
            world.remove_resource::<PendingTransition>();
        }
        return;
    }
    online::leave(world);
    let mut screen = world.resource_mut::<Screen>();
    let panel = screen.panel && screen.menu.is_none();
    // A page opens its first scene this way, and that must not close the offer of recovered edits.
    let dialog = screen.dialog.filter(|dialog| *dialog == Dialog::Recovered);
    screen.resume();
    screen.paused = screen.lab;
    match world.remove_resource() {
        Some(PendingTransition::Open(run_source)) => {
            world.insert_resource(View::Player);
            run_source.apply(world);
        }
        Some(PendingTransition::Play(source)) => {
            world.insert_resource(Screen { panel, dialog, ..default() });
            world.insert_resource(View::Player);
            OpenScene::From(source).apply(world);
        }
        Some(PendingTransition::RealShot(paths)) => {
            world.insert_resource(Screen::default());
            world.insert_resource(View::Player);
            real_shot::open(world, &paths);
        }
        Some(PendingTransition::Online(request)) => {
            world.insert_resource(View::Player);
            return online::start(world, *request);
        }
        Some(PendingTransition::Load(source)) => OpenScene::From(source).apply(world),
        Some(PendingTransition::Quit) | None => {
            world.write_message(AppExit::Success);
            return;
        }
    }
    reseed_opened(world);
}

pub(super) fn show(
    mut contexts: EguiContexts,
    transition: If<Res<PendingTransition>>,
    mut draft: ResMut<Draft>,
    mut screen: ResMut<Screen>,
    mut commands: Commands,
) -> Result {
    if screen.dialog != Some(Dialog::Unsaved) {
        return Ok(());
    }
    let is_reload = matches!(&**transition, PendingTransition::Load(source @ SceneSource::File(_)) if source == draft.scene().source());
    let (title, [keep, save, discard]) = match is_reload {
        true => (
            "The file has changed",
            [
                "Keep my edits",
                "Save my edits under another name",
                "Load the file, and lose my edits",
            ],
        ),
        false => ("Save your changes?", ["Go back", "Save", "Discard them"]),
    };
    widgets::dialog(contexts.ctx_mut()?, title, 380.0, |ui| {
        ui.label(theme::dim(format!("{} has edits that are not saved.", draft.scene().source())));
        if widgets::keyed_button(ui, keep, "Esc") {
            screen.dialog = None;
        }
        if widgets::wide_button(ui, save, "") {
            if is_reload {
                commands.remove_resource::<PendingTransition>();
                screen.dialog = Some(Dialog::SaveAs);
            } else {
                commands.queue(save_in_place);
            }
        }
        if widgets::wide_button(ui, discard, "") {
            *draft = Draft::of(draft.scene());
        }
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        scene::{SceneStatus, show_draft},
        ui::test_support::app_with,
    };

    fn with_an_edit() -> App {
        let mut app = app_with(SceneSource::named("hall"));
        app.add_plugins(plugin).add_message::<WindowCloseRequested>();
        app.world_mut().resource_mut::<Draft>().delete("net").unwrap();
        show_draft(app.world_mut());
        app
    }

    fn state(app: &App) -> (Option<Dialog>, String) {
        let scene = app.world().resource::<SceneStatus>().scene.as_ref().unwrap();
        (app.world().resource::<Screen>().dialog, scene.source().to_string())
    }

    #[test]
    fn another_scene_waits_for_the_answer() {
        let mut app = with_an_edit();
        let ask = |app: &mut App| {
            OpenScene::From(SceneSource::named("platform")).apply(app.world_mut());
            app.update();
            app.update();
            assert_eq!(state(app), (Some(Dialog::Unsaved), "builtin:hall".into()));
        };
        ask(&mut app);
        app.world_mut().resource_mut::<Screen>().back();
        app.update();
        assert!(
            !app.world().contains_resource::<PendingTransition>()
                && !app.world().resource::<Draft>().is_saved()
        );

        ask(&mut app);
        let folder = tempfile::tempdir().unwrap();
        app.world_mut().resource_mut::<Draft>().save(&folder.path().join("kept.ron")).unwrap();
        app.update();
        assert_eq!(state(&app), (None, "builtin:platform".into()));
    }

    #[test]
    fn closing_the_window_asks_first() {
        let mut app = with_an_edit();
        app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
        app.update();
        assert_eq!((state(&app).0, app.should_exit()), (Some(Dialog::Unsaved), None));
        assert!(app.world().resource::<Messages<WindowCloseRequested>>().is_empty());
    }
}
