//! What surrounds the game: here, a window on a desktop.

use bevy::{
    prelude::*,
    window::{PrimaryWindow, WindowMode},
};

pub const CAN_QUIT: bool = true;
pub const CAN_CONFINE_POINTER: bool = true;

/// What the user can do about a character that no font has.
pub const FONT_HELP: &str = "Install a font for its script, such as Noto Sans.";

/// Whether the main pointing device is a touch screen, as far as is known before any input.
pub fn prefers_touch() -> bool {
    false
}

/// Asks to enter or leave full screen. Returns whether that is possible here.
pub fn toggle_full_screen(world: &mut World) -> bool {
    for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
    true
}

/// The address of the browser build, which links to scenes begin with.
pub fn page_url() -> Option<String> {
    option_env!("SIDESPIN_PAGE_URL").map(str::to_owned)
}

/// The only server that online play can reach, if there is such a limit.
pub fn own_server() -> Option<String> {
    None
}

/// Text that outlasts a page's reload. A window is never reloaded, so it keeps none.
pub fn read_tab_state() -> Option<String> {
    None
}

/// Returns false if the text was needed and could not be stored.
pub fn write_tab_state(_: &str) -> bool {
    true
}
