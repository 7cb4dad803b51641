//! The visual entities of bodies, and their interpolation between ticks.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::materials::Appearance;
use crate::{
    physics::{AngularVelocity, Ball, TickStart, interpolated, turned},
    recording::Jumped,
    table_tennis::{Paddle, Player},
};

/// A ball's radius is drawn as at least this fraction of the picture's height: 5 pixels of 720.
const MIN_SCREEN_RADIUS: f32 = 0.007;

/// Faster spin than this, in rad per real second, would alias at the frame rate. It is drawn slower
/// but about the true axis, and nearer its true rate in slow motion.
const MAX_SHOWN_SPIN: f32 = 4.0 * TAU;

/// The opacity of a paddle that hides the ball, of 255.
const FADED_ALPHA: u8 = 110;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(BallScale(1.0))
        .add_systems(
            Update,
            (interpolate_transforms, scale_and_spin_balls, fade_paddles)
                .chain()
                .in_set(InterpolateVisuals),
        )
        .add_observer(sync_ball_rotations);
}

/// The factor on the size at which balls are drawn.
#[derive(Resource)]
pub(crate) struct BallScale(pub f32);

/// After this set, visuals are where they will be drawn.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct InterpolateVisuals;

/// On an entity that is drawn for a body. It is despawned with the body.
#[derive(Component)]
#[relationship(relationship_target = Visuals)]
pub(crate) struct VisualOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = VisualOf, linked_spawn)]
pub(crate) struct Visuals(Vec<Entity>);

/// On a ball's visual that is enlarged to [`MIN_SCREEN_RADIUS`] when far away. A scene with many
/// balls does without, since enlarged balls would overlap.
#[derive(Component)]
pub(super) struct MinScreenSize;

/// On a visual whose vertices are in world space, so that its transform does not follow its body.
#[derive(Component)]
pub(super) struct WorldSpace;

fn interpolate_transforms(
    time: Res<Time<Fixed>>,
    bodies: Query<(&Transform, Option<&TickStart>, Has<Ball>), Without<VisualOf>>,
    mut visuals: Query<(&VisualOf, &mut Transform), Without<WorldSpace>>,
) {
    let fraction = time.overstep_fraction();
    for (body, mut shown) in &mut visuals {
        let Ok((now, start, is_ball)) = bodies.get(body.0) else { continue };
        let pose = interpolated(now, start, fraction);
        // A ball is turned by `scale_and_spin_balls`, more slowly than it really spins.
        let rotation = if is_ball { shown.rotation } else { pose.rotation };
        shown.set_if_neq(Transform { rotation, scale: shown.scale, ..pose });
    }
}

/// The position of each perspective camera, and the tangent of half its vertical field of view.
pub(super) fn viewpoints(
    cameras: &Query<(&GlobalTransform, &Projection), With<Camera3d>>,
) -> Vec<(Vec3, f32)> {
    let viewer = |(transform, projection): (&GlobalTransform, &Projection)| match projection {
        Projection::Perspective(perspective) => {
            Some((transform.translation(), ops::tan(0.5 * perspective.fov)))
        }
        _ => None,
    };
    cameras.iter().filter_map(viewer).collect()
}

fn scale_and_spin_balls(
    (time, scale): (Res<Time<Virtual>>, Res<BallScale>),
    cameras: Query<(&GlobalTransform, &Projection), With<Camera3d>>,
    balls: Query<(&Ball, &AngularVelocity)>,
    mut visuals: Query<(&VisualOf, &mut Transform, Has<MinScreenSize>)>,
) {
    let viewpoints = viewpoints(&cameras);
    let max_spin = MAX_SHOWN_SPIN / time.relative_speed().max(f32::EPSILON);
    for (body, mut shown, has_min_size) in &mut visuals {
        let Ok((ball, spin)) = balls.get(body.0) else { continue };
        let min_radii = viewpoints
            .iter()
            .filter(|_| has_min_size)
            .map(|(eye, slope)| 2.0 * MIN_SCREEN_RADIUS * slope * eye.distance(shown.translation));
        let radius = min_radii.reduce(f32::min).unwrap_or(0.0).max(ball.radius);
        let mut next = shown.with_scale(Vec3::splat(scale.0 * radius));
        if spin.0 != Vec3::ZERO {
            let slowed = spin.0 / (1.0 + (spin.0 / max_spin).length_squared()).sqrt();
            next.rotation = turned(shown.rotation, slowed * time.delta_secs());
        }
        shown.set_if_neq(next);
    }
}

/// After a seek or a single step, shows each ball's simulated rotation instead of the slowed one.
fn sync_ball_rotations(
    _: On<Jumped>,
    balls: Query<&Transform, (With<Ball>, Without<VisualOf>)>,
    mut visuals: Query<(&VisualOf, &mut Transform)>,
) {
    for (body, mut shown) in &mut visuals {
        if let Ok(ball) = balls.get(body.0) {
            shown.rotation = ball.rotation;
        }
    }
}

fn fade_paddles(
    cameras: Query<(&GlobalTransform, &Projection), With<Camera3d>>,
    players: Query<(), With<Player>>,
    balls: Query<&Transform, With<MinScreenSize>>,
    mut visuals: Query<(&VisualOf, &Transform, &mut Appearance)>,
) {
    let viewpoints = viewpoints(&cameras);
    for (_, paddle, mut appearance) in
        visuals.iter_mut().filter(|(body, ..)| players.contains(body.0))
    {
        let hides = |eye: Vec3, ball: Vec3| {
            let (sight, to_paddle) = (ball - eye, paddle.translation - eye);
            to_paddle.length() < sight.length()
                && to_paddle.reject_from(sight).length() < 0.75 * Paddle::SIZE.y
        };
        let hiding = viewpoints
            .iter()
            .any(|(eye, _)| balls.iter().any(|ball| hides(*eye, ball.translation)));
        let mut faded = *appearance;
        faded.colour[3] = if hiding { FADED_ALPHA } else { u8::MAX };
        appearance.set_if_neq(faded);
    }
}
