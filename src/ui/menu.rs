//! The menu. It works by pointer, touch, keyboard and gamepad.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2},
};

use super::{
    career::{self, ProfileForm},
    controls,
    lab::PendingTransition,
    layout::ScreenLayout,
    lineup::{Lineup, MatchMode},
    links,
    online::{self, OnlinePage},
    preferences,
    progress::ProgressPage,
    real_shot,
    restart::restart,
    saved_drills::SavedDrills,
    scene_list,
    screen::{Dialog, MenuPage, Screen},
    training_plan::TrainingPlan,
    widgets,
};
use crate::{
    career::{CareerEvent, Profiles},
    input::DeviceAssignment,
    platform::shell,
    rendering::{ForcedQuality, View},
    scene::{BuiltinScene, SceneSource},
    settings::{Notices, Settings},
    table_tennis::Player,
};

#[derive(Clone, Copy)]
enum MenuCommand {
    Restart,
    Lab,
    Panel,
    Controls,
    RealShot,
    Open,
    CopyLink,
    FullScreen,
    Quit,
}

const COMMANDS: [(MenuCommand, &str); 9] = [
    (MenuCommand::Restart, "Restart"),
    (MenuCommand::Lab, "Lab"),
    (MenuCommand::Panel, "Panel"),
    (MenuCommand::Controls, "Controls"),
    (MenuCommand::RealShot, "Real shot"),
    (MenuCommand::Open, "Open a file"),
    (MenuCommand::CopyLink, "Copy link"),
    (MenuCommand::FullScreen, "Full screen"),
    (MenuCommand::Quit, "Quit"),
];

#[derive(SystemParam)]
pub(super) struct Menu<'w, 's> {
    screen: ResMut<'w, Screen>,
    settings: ResMut<'w, Settings>,
    forced: ResMut<'w, ForcedQuality>,
    players: Query<'w, 's, &'static mut Player>,
    lineup: ResMut<'w, Lineup>,
    assignment: ResMut<'w, DeviceAssignment>,
    pads: Query<'w, 's, Entity, With<Gamepad>>,
    view: ResMut<'w, View>,
    profiles: ResMut<'w, Profiles>,
    profile_form: Local<'s, ProfileForm>,
    online_page: Local<'s, OnlinePage>,
    progress: ProgressPage<'w, 's>,
    saved_drills: ResMut<'w, SavedDrills>,
    plan: Option<Res<'w, TrainingPlan>>,
    commands: Commands<'w, 's>,
}

pub(super) fn show(mut contexts: EguiContexts, mut menu: Menu) -> Result {
    let Screen { menu: page, title: is_title, dialog, .. } = *menu.screen;
    if page != Some(MenuPage::Profiles) {
        *menu.profile_form = default();
    }
    let Some(page) = page.or(is_title.then_some(MenuPage::Main)).filter(|_| dialog.is_none())
    else {
        return Ok(());
    };
    let context = contexts.ctx_mut()?;
    let plan_title = menu.plan.as_ref().map(|plan| plan.title.clone()).unwrap_or_default();
    let (title, width) = match page {
        MenuPage::Main => {
            ("Sidespin", if ScreenLayout::of(context).is_short() { 720.0 } else { 360.0 })
        }
        MenuPage::Practice => ("Practice", 700.0),
        MenuPage::Arcade => ("Arcade", 700.0),
        MenuPage::Match => ("Match", 520.0),
        MenuPage::Online => ("Play online", 520.0),
        MenuPage::Career => ("Career", 560.0),
        MenuPage::Lessons => ("Lessons", 560.0),
        MenuPage::Event(index) => (CareerEvent::all()[index].name.as_str(), 640.0),
        MenuPage::Profiles => ("Profiles", 420.0),
        MenuPage::Scenes => ("Scenes", 700.0),
        MenuPage::Progress => ("Progress", 760.0),
        MenuPage::Plan => (plan_title.as_str(), 480.0),
        MenuPage::Settings => ("Settings", 420.0),
        MenuPage::Bindings => ("Change controls", 700.0),
    };
    let is_narrow = ScreenLayout::of(context).is_narrow();
    // The title screen leaves the match in view.
    let anchor = match (is_title && page == MenuPage::Main, is_narrow) {
        (true, true) => Align2::CENTER_BOTTOM,
        (true, false) => Align2::LEFT_CENTER,
        (false, _) => Align2::CENTER_CENTER,
    };
    widgets::dialog_at(context, anchor, title, width, |ui| {
        match page {
            MenuPage::Main => return menu.main(ui),
            MenuPage::Practice => menu.scenes(ui, "practice"),
            MenuPage::Arcade => menu.scenes(ui, "arcade"),
            MenuPage::Match => menu.lineup(ui),
            MenuPage::Online => {
                let Menu { online_page, profiles, settings, commands, .. } = &mut menu;
                online_page.show(ui, &profiles.current().name, settings, commands);
            }
            MenuPage::Career => {
                let chosen = career::overview(ui, menu.profiles.current());
                menu.screen.menu = chosen.or(Some(page));
            }
            MenuPage::Lessons => menu.scenes(ui, "lessons"),
            MenuPage::Event(index) => {
                let event = &CareerEvent::all()[index];
                if let Some(source) = career::event(ui, event, menu.profiles.current_mut()) {
                    menu.open(source);
                }
            }
            MenuPage::Profiles => career::profiles(ui, &mut menu.profile_form, &mut menu.profiles),
            MenuPage::Scenes => menu.scenes(ui, "physics"),
            MenuPage::Progress => {
                if let Some(drill) = menu.progress.show(ui, menu.profiles.current()) {
                    menu.open(drill);
                }
            }
            MenuPage::Plan => {
                if let Some(drill) = menu.plan.as_ref().and_then(|plan| plan.show(ui)) {
                    menu.open(drill);
                }
            }
            MenuPage::Settings => menu.preferences(ui),
            MenuPage::Bindings => controls::edit(ui, &mut menu.settings, &mut menu.screen),
        }
        ui.add_space(6.0);
        if widgets::keyed_button(ui, "Back", "Esc") {
            menu.screen.back();
        }
    });
    Ok(())
}

fn toggle_full_screen(world: &mut World) {
    if !shell::toggle_full_screen(world) {
        let notice =
            "This browser has no full screen for pages. Add Sidespin to the home screen instead.";
        world.resource_mut::<Notices>().post(notice.into());
    }
}

impl Menu<'_, '_> {
    fn open(&mut self, source: SceneSource) {
        self.commands.insert_resource(PendingTransition::Play(source));
    }

    fn main(&mut self, ui: &mut egui::Ui) {
        if self.screen.online {
            self.room_buttons(ui);
        } else if ScreenLayout::of(ui.ctx()).is_short() {
            ui.columns_const(|[left, right]| {
                self.play_buttons(left);
                self.other_buttons(right);
            });
        } else {
            self.play_buttons(ui);
            self.other_buttons(ui);
        }
    }

    fn pages(&mut self, ui: &mut egui::Ui, pages: &[(MenuPage, &str, &str)]) {
        for (page, name, detail) in pages {
            if widgets::wide_button(ui, name, detail) {
                self.screen.menu = Some(*page);
            }
        }
    }

    fn room_buttons(&mut self, ui: &mut egui::Ui) {
        if widgets::keyed_button(ui, "Resume", "Esc") {
            self.screen.resume();
        }
        self.pages(ui, &[(MenuPage::Settings, "Settings", "")]);
        if widgets::wide_button(ui, "Full screen", "") {
            self.run(MenuCommand::FullScreen);
        }
        if !self.screen.lobby {
            online::replay_button(ui, &mut self.commands);
        }
        online::leave_button(ui, &mut self.commands);
    }

    fn play_buttons(&mut self, ui: &mut egui::Ui) {
        if self.screen.title {
            if widgets::wide_button(ui, "Play", "warm up against the machine") {
                self.open(SceneSource::Builtin(BuiltinScene::DEFAULT.into()));
            }
        } else if widgets::keyed_button(ui, "Resume", "Esc") {
            self.screen.resume();
        }
        if self.plan.is_some() {
            self.pages(ui, &[(MenuPage::Plan, "Training plan", "")]);
        }
        let pages = [
            (MenuPage::Career, "Career", "lessons, leagues and cups"),
            (MenuPage::Practice, "Practice", "drills, patterns and plans"),
            (MenuPage::Arcade, "Arcade", "games with a score"),
            (MenuPage::Match, "Match", "singles or doubles"),
            (MenuPage::Online, "Play online", "a friend, from a link"),
            (MenuPage::Scenes, "Scenes", "spin, air, other balls and solids"),
        ];
        self.pages(ui, &pages);
    }

    fn other_buttons(&mut self, ui: &mut egui::Ui) {
        self.pages(
            ui,
            &[
                (MenuPage::Progress, "Progress", "your results over time"),
                (MenuPage::Settings, "Settings", ""),
            ],
        );
        let has_toolbar = !ScreenLayout::of(ui.ctx()).is_small();
        let is_offered = |command: &MenuCommand| match command {
            MenuCommand::Restart
            | MenuCommand::Lab
            | MenuCommand::Panel
            | MenuCommand::Controls => !has_toolbar && !self.screen.title,
            MenuCommand::CopyLink => links::can_copy() && !self.screen.title,
            MenuCommand::Quit => shell::CAN_QUIT,
            MenuCommand::RealShot | MenuCommand::Open | MenuCommand::FullScreen => true,
        };
        let offered: Vec<_> =
            COMMANDS.into_iter().filter(|(command, _)| is_offered(command)).collect();
        for row in offered.chunks(2) {
            ui.columns(row.len(), |columns| {
                for (ui, (command, name)) in columns.iter_mut().zip(row) {
                    if widgets::wide_button(ui, name, "") {
                        self.run(*command);
                    }
                }
            });
        }
    }

    fn run(&mut self, command: MenuCommand) {
        if !matches!(command, MenuCommand::CopyLink | MenuCommand::FullScreen) {
            self.screen.menu = None;
        }
        match command {
            MenuCommand::Restart => self.commands.queue(restart),
            MenuCommand::Lab => self.screen.toggle_lab(&mut self.view),
            MenuCommand::Panel => self.screen.panel = true,
            MenuCommand::Controls => self.screen.help = true,
            MenuCommand::RealShot => self.open(real_shot::background()),
            MenuCommand::Open => self.screen.dialog = Some(Dialog::Open),
            MenuCommand::CopyLink => self.commands.queue(links::copy),
            MenuCommand::FullScreen => self.commands.queue(toggle_full_screen),
            MenuCommand::Quit => self.commands.insert_resource(PendingTransition::Quit),
        }
    }

    fn scenes(&mut self, ui: &mut egui::Ui, group: &str) {
        // A finger would otherwise have to scroll to the end of the list to go back.
        if ScreenLayout::of(ui.ctx()).is_touch() && widgets::wide_button(ui, "Back", "") {
            self.screen.back();
        }
        let own = (group == "practice").then(|| self.saved_drills.show(ui)).flatten();
        if let Some(source) = scene_list::show(ui, group, self.profiles.current()).or(own) {
            self.open(source);
        }
    }

    fn lineup(&mut self, ui: &mut egui::Ui) {
        let pads: Vec<_> = self.pads.iter().sort::<Entity>().collect();
        let venues: Vec<_> = self.profiles.current().earned_venues().collect();
        let beaten = Some(self.settings.best_level)
            .filter(|level| *level > 0 && self.lineup.mode == MatchMode::Singles)
            .map(|level| format!("you have beaten level {level}"));
        widgets::form(ui, "lineup", |ui| {
            self.lineup.edit(ui, &venues, &mut self.assignment, &pads)
        });
        ui.add_space(6.0);
        if widgets::wide_button(ui, "Start", &beaten.unwrap_or_default()) {
            self.open(self.lineup.scene());
        }
    }

    fn preferences(&mut self, ui: &mut egui::Ui) {
        widgets::form(ui, "settings", |ui| {
            if !self.screen.online {
                preferences::assist(ui, &mut self.settings, self.players.iter_mut());
                preferences::speed(ui, &mut self.settings);
            }
            preferences::others(ui, &mut self.settings, &mut self.forced);
        });
        ui.add_space(6.0);
        if !ScreenLayout::of(ui.ctx()).is_touch() && widgets::wide_button(ui, "Change controls", "")
        {
            self.screen.menu = Some(MenuPage::Bindings);
        }
    }
}
