//! What surrounds the game: here, a page in a browser.

use bevy::prelude::*;

use super::bindings;
pub use super::bindings::{
    announce, prefers_touch, query_parameter, read_tab_state, set_fragment, take_fragment,
    write_tab_state,
};

pub const CAN_QUIT: bool = false;
pub const CAN_CONFINE_POINTER: bool = false;

/// What the user can do about a character that no font has.
pub const FONT_HELP: &str = "A page cannot use the system's fonts, but the desktop build does.";

/// Asks to enter or leave full screen. Returns whether that is possible here.
pub fn toggle_full_screen(_: &mut World) -> bool {
    bindings::toggle_full_screen()
}

/// The address of the browser build, which links to scenes begin with.
pub fn page_url() -> Option<String> {
    Some(bindings::page_url())
}

/// The only server that online play can reach, since the page's policy allows no other host.
pub fn own_server() -> Option<String> {
    page_url()
}
