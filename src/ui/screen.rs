//! Which menus, panels and dialogs are open.

use bevy::prelude::*;

use crate::{rendering::View, settings::Action};

#[derive(Resource, Debug, Clone, Default)]
pub(super) struct Screen {
    pub menu: Option<MenuPage>,
    pub panel: bool,
    /// The list of controls.
    pub help: bool,
    /// The card that explains the latest miss.
    pub advice: bool,
    pub paused: bool,
    /// The pointer orbits the camera instead of moving the paddle.
    pub orbiting: bool,
    /// The lab's panels are up, and the pointer also selects and moves things.
    pub lab: bool,
    /// The one of them that a small screen shows.
    pub lab_panel: Option<LabPanel>,
    /// The pointer is on a panel or a menu.
    pub on_ui: bool,
    /// The pointer is on something that a drag would move, so it must not orbit.
    pub on_draggable: bool,
    /// The lab's delete key is Backspace, as on a Mac, so that key does not restart there.
    pub backspace_deletes: bool,
    pub dialog: Option<Dialog>,
    /// A drill or a match is over, and its results are up.
    pub results: bool,
    /// The scene is only the background of the main menu.
    pub title: bool,
    /// The scene is only the table over which a real shot is shown.
    pub real_shot: bool,
    /// The game is in a room, where time cannot be turned back and the scene cannot be changed.
    pub online: bool,
    /// The room has no match yet, or no longer.
    pub lobby: bool,
    /// A point is being shown again.
    pub highlight: bool,
    /// The action that is waiting for a new key or button.
    pub rebinding: Option<Action>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MenuPage {
    Main,
    Practice,
    Arcade,
    Match,
    Online,
    Career,
    Lessons,
    /// The career's event with this index.
    Event(usize),
    Profiles,
    Scenes,
    Progress,
    /// The drills of the training plan that is open.
    Plan,
    Settings,
    Bindings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LabPanel {
    Inspector,
    Instruments,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialog {
    Open,
    SaveAs,
    Unsaved,
    Export,
    Sweep,
    Recovered,
    /// The frames of a video.
    Marking,
}

pub(super) fn in_lab(screen: Res<Screen>) -> bool {
    screen.lab
}

pub(super) fn shows_hud(screen: Res<Screen>) -> bool {
    !screen.lab && !screen.title && !screen.highlight && !screen.real_shot && !screen.lobby
}

impl Screen {
    /// Opens the lab and pauses, or closes it and resumes.
    pub fn toggle_lab(&mut self, view: &mut View) {
        self.lab = !self.lab;
        (self.paused, self.advice) = (self.lab, false);
        self.lab_panel = self.lab.then_some(LabPanel::Inspector);
        *view = if self.lab { View::Orbit } else { View::Player };
    }

    /// Whether a menu, dialog or result has the keyboard and gamepads.
    pub fn is_modal(&self) -> bool {
        self.menu.is_some()
            || self.dialog.is_some()
            || self.results
            || self.title
            || self.highlight
            || self.lobby
    }

    /// Whether the panel, or one of the lab's, is open.
    pub fn has_panel(&self) -> bool {
        self.panel || self.lab && self.lab_panel.is_some()
    }

    /// Whether simulated time is paused.
    pub fn is_frozen(&self) -> bool {
        let is_covered = self.help || self.advice || self.menu.is_some() || self.dialog.is_some();
        self.paused || self.highlight || is_covered && !self.title
    }

    /// Closes whatever is on top. Returns whether there was anything.
    pub fn back(&mut self) -> bool {
        match self.menu {
            _ if self.rebinding.is_some() => self.rebinding = None,
            _ if self.dialog.is_some() => self.dialog = None,
            Some(MenuPage::Bindings) => self.menu = Some(MenuPage::Settings),
            Some(MenuPage::Lessons | MenuPage::Event(_) | MenuPage::Profiles) => {
                self.menu = Some(MenuPage::Career)
            }
            Some(MenuPage::Main) => self.menu = None,
            Some(_) => self.menu = Some(MenuPage::Main),
            None if self.help => self.help = false,
            None if self.advice => self.advice = false,
            None if self.panel => self.panel = false,
            None => return false,
        }
        true
    }

    /// Closes everything except the panel and the lab, and unpauses.
    pub fn resume(&mut self) {
        *self = Self {
            panel: self.panel,
            lab: self.lab,
            lab_panel: self.lab_panel,
            real_shot: self.real_shot,
            online: self.online,
            lobby: self.lobby,
            ..default()
        };
    }
}
