//! The title screen: the main menu, in front of a match between computer players.

use bevy::prelude::*;

use super::screen::Screen;
use crate::{
    scene::{BuiltinScene, SceneOpened, SceneSource},
    settings::Settings,
};

const BACKGROUND: &str = r#"(base: "builtin:watch", title: "Sidespin", venue: Arena, crowd: 1, repeat: 240,
    camera: (position: (4.6, 2.1, 4.2), look_at: (-0.9, 0.85, 0.9)))"#;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|opened: On<SceneOpened>, mut screen: ResMut<Screen>| {
        screen.title = is_background(opened.scene.source());
    });
}

pub(super) fn background() -> SceneSource {
    SceneSource::Text(BACKGROUND.into())
}

pub(crate) fn is_background(source: &SceneSource) -> bool {
    matches!(source, SceneSource::Text(text) if text == BACKGROUND)
}

/// What opens when no scene is asked for: the warm-up until a ball has been returned, so that a
/// newcomer plays at once, and the title screen from then on.
pub(crate) fn first_scene(world: &World) -> SceneSource {
    let has_played = |settings: &Settings| !settings.best_streaks.is_empty();
    match world.get_resource().is_some_and(has_played) {
        true => background(),
        false => SceneSource::Builtin(BuiltinScene::DEFAULT.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scene::OpenScene, ui::test_support::app_with};

    #[test]
    fn only_someone_who_has_played_gets_the_title_screen_and_its_match_runs_behind_the_menu() {
        let mut app = app_with(SceneSource::named("hall"));
        let world = app.add_plugins(plugin).world_mut();
        assert_eq!(first_scene(world), SceneSource::named("warm-up"));
        world.resource_mut::<Settings>().best_streaks.insert("Warm-up".into(), 1);
        OpenScene::From(first_scene(world)).apply(world);
        let screen = world.resource::<Screen>();
        assert!(screen.title && screen.is_modal() && !screen.is_frozen());
        OpenScene::From(SceneSource::named("mix")).apply(world);
        assert!(!world.resource::<Screen>().title);
    }
}
