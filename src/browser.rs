//! The game in a browser. It is public only so that the binary can call it.

use bevy::prelude::*;

use crate::{
    diagnostics,
    online::Session,
    platform::shell,
    rendering::PipelinesReady,
    scene::{BuiltinScene, SceneOpened, SceneSource, link},
    standalone,
    ui::{links, title},
};

/// Starts the game on the page's canvas. `?log=FILTER` does what `RUST_LOG` does on the desktop.
pub fn main() {
    let window = Window {
        title: "Sidespin".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        ..default()
    };
    let bevy = DefaultPlugins
        .set(diagnostics::log_plugin(shell::query_parameter("log")))
        .set(WindowPlugin { primary_window: Some(window), ..default() });
    App::new()
        .add_plugins(bevy)
        .add_plugins(standalone::plugin)
        .add_observer(update_address)
        .add_systems(First, follow_address)
        .add_systems(Last, report_progress)
        .run();
}

fn follow_address(world: &mut World) {
    if let Some(fragment) = shell::take_fragment() {
        links::follow(world, &fragment);
    }
}

/// Keeps the room or the open scene in the address, so that reloading the page opens it again.
fn update_address(opened: On<SceneOpened>, session: Option<Res<Session>>) {
    if let Some(session) = session {
        return shell::set_fragment(&session.request.address.fragment());
    }
    let source = opened.scene.source();
    let is_default = *source == SceneSource::Builtin(BuiltinScene::DEFAULT.into())
        || title::is_background(source);
    shell::set_fragment(&link::encode(source).ok().filter(|_| !is_default).unwrap_or_default());
}

/// Tells the page when the first whole picture has been drawn, and if the game stops.
fn report_progress(
    ready: Res<PipelinesReady>,
    mut exits: MessageReader<AppExit>,
    mut was_ready: Local<bool>,
) {
    if ready.get() && !std::mem::replace(&mut *was_ready, true) {
        shell::announce("sidespin-ready");
    }
    if exits.read().next().is_some() {
        shell::announce("sidespin-stopped");
    }
}
