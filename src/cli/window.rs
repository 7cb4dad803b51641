//! Opens the window, or reports why it cannot be opened.

use std::{
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::mpsc,
};

use bevy::{app::PluginGroupBuilder, prelude::*, window::WindowResolution, winit::WinitPlugin};

use super::{
    event_log::EventLog,
    failure::Failure,
    graphics::{NO_ADAPTER, bevy_plugins, has_adapter},
};
use crate::{
    recording::RunSource,
    rendering::ForcedQuality,
    scene::OpenScene,
    settings::Quality,
    standalone,
    ui::{reseed_opened, title},
};

const NO_DISPLAY: &str = "there is no display to open a window on.\n\
    Run Sidespin from a desktop, or under `xvfb-run`; `sidespin simulate SCENE` needs no window.\n\
    On X11 it also needs the libraries that `scripts/play` installs.";

/// With no `run_source`, it opens the game's first screen.
pub(super) fn open(
    run_source: Option<RunSource>,
    quality: Option<Quality>,
    events: Option<&Path>,
) -> Result<(), Failure> {
    let start = move |world: &mut World| {
        match run_source.clone() {
            Some(run_source) => run_source.apply(world),
            None => OpenScene::From(title::first_scene(world)).apply(world),
        }
        reseed_opened(world);
    };
    run(start, quality, events)
}

/// Runs the window, in which `start` opens the first scene.
pub(super) fn run(
    start: impl FnMut(&mut World) + Send + Sync + 'static,
    quality: Option<Quality>,
    events: Option<&Path>,
) -> Result<(), Failure> {
    let mut app = with_window()?;
    app.insert_resource(ForcedQuality(quality)).add_plugins(standalone::plugin);
    let log = events.map(|path| EventLog::start(path, &mut app)).transpose()?;
    app.add_systems(Startup, start);
    let exit = app.run();
    match log.and_then(|failure| failure.try_recv().ok()) {
        Some(error) => Err(Failure::Io(error)),
        None if exit.is_error() => Err(Failure::Run("the window closed after an error".into())),
        None => Ok(()),
    }
}

/// An app with Bevy's own plugins. Bevy panics when it cannot reach a display, and a process may
/// try only once, so that panic is the only way to find out.
fn with_window() -> Result<App, Failure> {
    let window = Window {
        title: "Sidespin".into(),
        resolution: WindowResolution::new(1280, 720),
        ..default()
    };
    let plugins = bevy_plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
    // With no adapter the renderer would panic too, on a thread of its own. The display is still
    // tried first, since without one no driver would help.
    let can_draw = has_adapter();
    let plugins = if can_draw {
        plugins
    } else {
        PluginGroupBuilder::start::<DefaultPlugins>().add(WinitPlugin::default())
    };
    let (mut app, hook) = (App::new(), panic::take_hook());
    let (sender, panics) = mpsc::channel();
    panic::set_hook(Box::new(move |panic| {
        drop(sender.send(panic.payload_as_str().unwrap_or_default().to_owned()))
    }));
    let built = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(hook);
    match built {
        Ok(()) if can_draw => Ok(app),
        Ok(()) => Err(Failure::Run(NO_ADAPTER.into())),
        Err(_) => Err(Failure::Run(explain_panic(&panics.try_recv().unwrap_or_default()))),
    }
}

/// The error for a panic with this `message` while Bevy's plugins were being built.
fn explain_panic(message: &str) -> String {
    // These are the messages of `bevy_winit`, and of winit's loader for the keyboard libraries.
    if message.contains("Failed to build event loop") {
        NO_DISPLAY.into()
    } else if message.contains("libxkbcommon") {
        format!("{message}\nInstall it, or run `scripts/play`, which does.")
    } else {
        format!("graphics could not start: {message}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failed_event_loop_is_blamed_on_the_display() {
        assert!(explain_panic("Failed to build event loop: Os(..)").contains("no display"));
        for cause in ["Unable to find a GPU!", "Library libxkbcommon-x11.so could not be loaded."] {
            let error = explain_panic(cause);
            assert!(error.contains(cause) && !error.contains("no display"), "{error}");
        }
    }
}
