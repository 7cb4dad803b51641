//! Every screen on a phone, through the real plugins with no renderer.

use std::time::Duration;

use bevy::{
    audio::AudioPlugin,
    gilrs::GilrsPlugin,
    input::touch::TouchPhase,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimeUpdateStrategy,
    window::{WindowEvent, WindowOccluded},
    winit::WinitPlugin,
};
use bevy_egui::{EguiContext, egui};

use super::{
    layout::TOUCH_TARGET,
    lineup::{Lineup, MatchMode},
    screen::{Dialog, LabPanel, MenuPage, Screen},
};
use crate::{
    SidespinPlugins,
    audio::SoundPlugin,
    career::{CareerEvent, Profiles, Tournament},
    input::InputMethod,
    physics::Clock,
    recording::History,
    rendering::RenderingPlugin,
    scene::{OpenScene, SceneSource},
    settings::SettingsPlugin,
    striking::Intent,
    table_tennis::Match,
};

fn phone(size: UVec2, scene: &str) -> App {
    let (mut app, window) = (App::new(), Window { resolution: size.into(), ..default() });
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let bevy = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(RenderPlugin { render_creation, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<AudioPlugin>()
        .disable::<GilrsPlugin>();
    let game = SidespinPlugins.build().disable::<SettingsPlugin>().disable::<SoundPlugin>();
    app.add_plugins((bevy, game.disable::<RenderingPlugin>())).insert_resource(InputMethod::Touch);
    app.finish();
    app.cleanup();
    OpenScene::From(SceneSource::named(scene)).apply(app.world_mut());
    settle(&mut app);
    app
}

/// egui measures a new box in one frame, and places it in the next.
fn settle(app: &mut App) {
    (0..5).for_each(|_| app.update());
}

fn context(app: &mut App) -> egui::Context {
    let world = app.world_mut();
    world.query::<&mut EguiContext>().single_mut(world).unwrap().get_mut().clone()
}

fn window(app: &mut App) -> Entity {
    let world = app.world_mut();
    world.query_filtered::<Entity, With<Window>>().single(world).unwrap()
}

/// The rectangles of all that can be pressed. Scroll bars cannot take the focus, and are left out,
/// since a finger drags the contents.
fn targets(app: &mut App) -> Vec<egui::Rect> {
    context(app).viewport(|viewport| {
        let widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        let pressable = widgets.filter(|it| it.sense.senses_click() && it.sense.is_focusable());
        pressable.map(|widget| widget.rect).collect()
    })
}

#[test]
fn every_control_is_large_enough_for_a_finger_and_within_the_screen_s_width() {
    let pages = [
        MenuPage::Main,
        MenuPage::Career,
        MenuPage::Lessons,
        MenuPage::Event(0),
        MenuPage::Event(1),
        MenuPage::Profiles,
        MenuPage::Practice,
        MenuPage::Arcade,
        MenuPage::Match,
        MenuPage::Online,
        MenuPage::Scenes,
        MenuPage::Progress,
        MenuPage::Settings,
    ]
    .into_iter();
    let panels = [None, Some(LabPanel::Inspector), Some(LabPanel::Instruments)];
    let screens: Vec<_> = (pages.map(|page| Screen { menu: Some(page), ..default() }))
        .chain(panels.map(|lab_panel| Screen { lab: true, paused: true, lab_panel, ..default() }))
        .chain([
            Screen::default(),
            Screen { paused: true, ..default() },
            Screen { panel: true, ..default() },
            Screen { title: true, ..default() },
            Screen { help: true, ..default() },
            Screen { advice: true, ..default() },
            Screen { dialog: Some(Dialog::Export), ..default() },
            Screen { dialog: Some(Dialog::Sweep), ..default() },
        ])
        .collect();
    let mut faults = Vec::new();
    for (size, scene) in
        [(uvec2(390, 844), "mix"), (uvec2(844, 390), "mix"), (uvec2(390, 844), "spin-compare")]
    {
        let mut app = phone(size, scene);
        app.world_mut().resource_mut::<Lineup>().mode = MatchMode::Doubles;
        let mut profiles = app.world_mut().resource_mut::<Profiles>();
        for event in CareerEvent::all() {
            let profile = profiles.current_mut();
            profile.places.insert(event.name.clone(), 1);
            profile.tournaments.insert(event.name.clone(), Tournament::draw(event, 1));
        }
        for screen in &screens {
            app.insert_resource(screen.clone());
            settle(&mut app);
            let targets = targets(&mut app);
            assert!(!targets.is_empty(), "{screen:?}");
            let is_bad = |rect: &&egui::Rect| {
                rect.size().min_elem() < TOUCH_TARGET - 0.5
                    || rect.left() < 0.0
                    || rect.right() > size.x as f32
            };
            let bad: Vec<_> = targets.iter().filter(is_bad).collect();
            if !bad.is_empty() {
                faults.push(format!("{size}, {scene}: {bad:?} on {screen:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_finger_on_a_button_presses_it_and_leaves_the_paddle_alone() {
    let mut app = phone(uvec2(390, 844), "mix");
    let menu = targets(&mut app).into_iter().max_by(|a, b| a.left().total_cmp(&b.left())).unwrap();
    let (window, position) = (window(&mut app), vec2(menu.center().x, menu.center().y));
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        let touch = TouchInput { phase, position, window, force: None, id: 1 };
        app.world_mut().write_message(touch);
        app.world_mut().write_message(WindowEvent::TouchInput(touch));
        app.update();
    }
    settle(&mut app);
    let world = app.world_mut();
    assert_eq!(world.resource::<Screen>().menu, Some(MenuPage::Main));
    assert!(!world.query::<&Intent>().single(world).unwrap().is_sideways_only);
}

#[test]
fn hiding_the_window_pauses_a_drill() {
    let mut app = phone(uvec2(390, 844), "mix");
    let window = window(&mut app);
    assert!(!app.world().resource::<Time<Virtual>>().is_paused());
    for occluded in [true, false] {
        app.world_mut().write_message(WindowOccluded { window, occluded });
    }
    app.update();
    assert!(app.world().resource::<Time<Virtual>>().is_paused());
}

#[test]
fn a_great_point_is_shown_again_and_play_goes_on_as_if_it_had_not_been() {
    for is_skipped in [false, true] {
        let mut app = phone(uvec2(390, 844), "match");
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)));
        let world = app.world_mut();
        // The last point of a match is always shown, so this starts at the last one.
        let mut game = world.resource_mut::<Match>();
        game.resume_after(&[[0, 11]]);
        game.award_points(0, 2);
        game.award_points(1, 10);
        let is_showing = |app: &App| app.world().resource::<Screen>().highlight;
        let mut frames = 0..400;
        while !is_showing(&app) {
            frames.next().expect("the opponent wins its serve");
            app.update();
        }
        let end = *app.world().resource::<History>().span().end();
        app.update();
        assert!(app.world().resource::<Clock>().ticks() + 240 < end);
        if is_skipped {
            let (window, phase) = (window(&mut app), TouchPhase::Started);
            app.world_mut().write_message(TouchInput {
                phase,
                position: Vec2::ONE,
                window,
                force: None,
                id: 1,
            });
        }
        let shown = frames.take_while(|_| {
            app.update();
            is_showing(&app)
        });
        let shown = shown.count();
        assert!(if is_skipped { shown == 0 } else { (60..80).contains(&shown) }, "{shown}");
        assert_eq!(app.world().resource::<Clock>().ticks(), end);
        (0..50).for_each(|_| app.update());
        assert_eq!(app.world().resource::<History>().rewinds(), 0);
        assert!(app.world().resource::<Screen>().results);
    }
}
