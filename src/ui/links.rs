//! Copies a link to the open scene, and opens the scene of a link.

use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::{lab::PendingTransition, online, title};
use crate::{
    online::{RoomAddress, Rules},
    platform::shell,
    scene::{
        BuiltinScene, Draft, Scene, SceneSource,
        link::{self, LinkError},
    },
    settings::Notices,
};

/// Whether there is a page for links to lead to.
pub(super) fn can_copy() -> bool {
    shell::page_url().is_some()
}

/// The command behind Copy link.
pub(super) fn copy(world: &mut World) {
    let notice = match world.get_resource::<Draft>().map(|draft| link::encode(&draft.flattened())) {
        Some(Ok(fragment)) => {
            let url = format!("{}#{fragment}", shell::page_url().unwrap_or_default());
            world.resource_mut::<EguiClipboard>().set_text(&url);
            "Copied a link that opens this scene.".into()
        }
        Some(Err(error)) => format!("No link was made, because {error}. Send the scene's file."),
        None => "A replay does not fit in a link. Send its file.".into(),
    };
    world.resource_mut::<Notices>().post(notice);
}

/// Opens the room or the scene of a URL's `fragment`. A broken one opens the warm-up.
#[cfg_attr(
    not(any(test, target_arch = "wasm32")),
    expect(dead_code, reason = "only a page has an address")
)]
pub(crate) fn follow(world: &mut World, fragment: &str) {
    if let Some((server, code)) = shell::own_server().zip(RoomAddress::code_in(fragment))
        && let Ok(address) = RoomAddress::on(&server, code)
    {
        return online::enter(world, address, None, Rules::NoPreference);
    }
    let checked = |source| match Scene::load(&source).map(|scene| scene.needs_a_game) {
        Ok(None) => Ok(source),
        Ok(Some(error)) | Err(error) => Err(LinkError::Scene(error.message().to_owned())),
    };
    let source = link::decode(fragment).and_then(checked).unwrap_or_else(|error| {
        if fragment.is_empty() {
            return title::first_scene(world);
        }
        let notice = format!("The link cannot be opened, because {error}. Here is the warm-up.");
        world.resource_mut::<Notices>().post(notice);
        SceneSource::Builtin(BuiltinScene::DEFAULT.into())
    });
    world.insert_resource(PendingTransition::Play(source));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn followed(fragment: &str) -> (SceneSource, Vec<String>) {
        let mut world = World::new();
        world.init_resource::<Notices>();
        follow(&mut world, fragment);
        let Some(PendingTransition::Play(source)) = world.remove_resource() else { panic!() };
        (source, world.remove_resource::<Notices>().unwrap().0)
    }

    #[test]
    fn a_broken_link_gives_a_message_and_the_warm_up() {
        let warm_up = SceneSource::Builtin("warm-up".into());
        assert_eq!(followed(""), (warm_up.clone(), vec![]));
        assert_eq!(followed("scene=cups"), (SceneSource::Builtin("cups".into()), vec![]));
        let twice = r#"(entities: [Floor(name: "a"), Table(name: "a")])"#;
        let unloadable = link::encode(&SceneSource::Text(twice.into())).unwrap();
        for (fragment, cause) in [("v1=eNo", "cut short"), (&unloadable, "is used twice")] {
            let (source, notices) = followed(fragment);
            assert_eq!(source, warm_up);
            assert!(notices[0].contains(cause), "{notices:?}");
        }
    }
}
