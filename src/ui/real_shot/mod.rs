//! Bringing in a real shot: a track or a marked video, its fitted flight over the table, and a drill of it.

mod marking;
mod panel;
mod source;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use self::source::RealShot;
pub(super) use self::source::{EXTENSIONS, is_shot_file};
use super::screen::{Dialog, Screen};
use crate::scene::{OpenScene, SceneOpened, SceneSource};

const BACKGROUND: &str = r#"(title: "Real shot", entities: [Floor(), Table(), Net()],
    camera: (position: (5.2, 2.9, 2.6), look_at: (0, 0.8, 0.75)))"#;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RealShot>()
        .add_observer(|opened: On<SceneOpened>, mut screen: ResMut<Screen>| {
            screen.real_shot = *opened.scene.source() == background();
        })
        .add_systems(
            EguiPrimaryContextPass,
            (
                panel::show.run_if(|screen: Res<Screen>| !screen.is_modal() && !screen.lab),
                marking::show,
            )
                .chain()
                .run_if(|screen: Res<Screen>| screen.real_shot),
        );
}

/// The empty table over which a shot is shown.
pub(super) fn background() -> SceneSource {
    SceneSource::Text(BACKGROUND.into())
}

/// Opens a track, its corners or a video.
pub(super) fn open(world: &mut World, paths: &[PathBuf]) {
    OpenScene::From(background()).apply(world);
    let is_video = world.resource_mut::<RealShot>().open(paths);
    world.resource_mut::<Screen>().dialog = is_video.then_some(Dialog::Marking);
}
