//! The umpire of a match, who sits beside the net with a scoreboard.

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};

use super::{
    body,
    context::PlayContext,
    look::Look,
    scoreboard,
    skeleton::{self, ANKLE_HEIGHT, ARM, LEG, Limb, SPINE, Skeleton},
};
use crate::{
    online::Session,
    physics::End,
    rendering::{
        camera::MainCamera,
        materials::{Appearance, Finish},
        mesh_builder::ColouredMeshBuilder,
    },
    scene::SpawnedScene,
    settings::Settings,
    table_tennis::Match,
};

/// From the side line to the chair, m.
const DISTANCE: f32 = 1.75;

const SEAT_HEIGHT: f32 = 0.56;

#[derive(Component)]
pub(super) struct Umpire;

pub(super) fn spawn(mut meshes: ResMut<Assets<Mesh>>, mut commands: Commands) {
    let mesh = Mesh3d(meshes.add(ColouredMeshBuilder::default().finish()));
    commands.spawn((
        Umpire,
        mesh,
        Appearance::plain(Finish::Matte),
        NoFrustumCulling,
        Visibility::Hidden,
    ));
}

pub(super) fn pose(
    context: PlayContext,
    (settings, scene, game): (Res<Settings>, Option<Res<SpawnedScene>>, Option<Res<Match>>),
    session: Option<Res<Session>>,
    cameras: Query<&Transform, With<MainCamera>>,
    umpire: Single<(&Mesh3d, &mut Visibility), With<Umpire>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (handle, mut visibility) = umpire.into_inner();
    let has_match = game.is_some() || scene.is_some_and(|scene| scene.0.has_match());
    let is_wanted = settings.athletes && has_match && session.is_none_or(|it| !it.is_friendly());
    let chair = context.table().filter(|_| is_wanted).map(|(table, floor)| {
        Transform::from_translation(floor - Vec3::X * (0.5 * table.size.x + DISTANCE))
            .looking_to(Vec3::X, Vec3::Y)
    });
    // From behind the chair, the umpire would hide the table.
    let chair =
        chair.filter(|chair| cameras.iter().all(|eye| eye.translation.x > chair.translation.x));
    visibility.set_if_neq(if chair.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    let Some(chair) = chair else { return };
    let Some(mut mesh) = meshes.get_mut(handle) else { return };

    let gaze = context.ball().map_or(vec3(0.0, 1.0, -DISTANCE), |(ball, _)| {
        chair.rotation.inverse() * (ball - chair.translation)
    });
    // The near end is on the umpire's right.
    let signal =
        context.point().map(|point| (usize::from(point.winner == End::Far), point.reaction()));
    let mut builder = body::build(&seated(gaze, signal), &Look::UMPIRE);
    scoreboard::build(&mut builder, SEAT_HEIGHT, game.as_deref());
    *mesh = builder.place(chair).finish();
}

/// `signal` is the side of the arm that is raised for a point (ITTF Regulation 3.4.1.2), and how far.
fn seated(gaze: Vec3, signal: Option<(usize, f32)>) -> Skeleton {
    let pelvis = Transform::from_xyz(0.0, SEAT_HEIGHT + 0.08, 0.0);
    let chest = pelvis
        * Transform::from_rotation(Quat::from_rotation_x(-0.05))
        * Transform::from_xyz(0.0, SPINE, 0.0);
    let outward = |side: usize| vec3([1.0, -1.0][side], 1.0, 1.0);
    let arm = |side: usize| {
        let raised = signal.filter(|(own, _)| *own == side).map_or(0.0, |(_, raised)| raised);
        let hand = vec3(0.17, 0.84, -0.4).lerp(vec3(0.46, 1.38, -0.06), raised) * outward(side);
        Limb::solve(
            skeleton::shoulder(chest, side),
            hand,
            ARM,
            vec3(0.7, -1.0, 0.3) * outward(side),
        )
    };
    let leg = |side: usize| {
        Limb::solve(
            skeleton::hip(pelvis, side),
            vec3(0.14, ANKLE_HEIGHT, -0.36) * outward(side),
            LEG,
            vec3(0.0, 1.0, -1.0),
        )
    };
    Skeleton {
        pelvis,
        chest,
        head: skeleton::head(chest, gaze.with_y(gaze.y.max(0.7))),
        arms: [0, 1].map(arm),
        legs: [0, 1].map(leg),
        feet: [Quat::IDENTITY; 2],
        grip: None,
        gaze,
        mood: 0.0,
    }
}
