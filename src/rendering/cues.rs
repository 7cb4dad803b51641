//! Overlays that make depth, spin and aim readable. They are one mesh, rebuilt each frame.

use bevy::{
    camera::visibility::NoFrustumCulling, ecs::system::SystemParam, light::NotShadowCaster,
    prelude::*,
};

use super::{
    materials::{Appearance, Finish},
    mesh_builder::ColouredMeshBuilder,
    shadows,
    solids::local_bounds,
    trails::Trail,
    visuals::{InterpolateVisuals, VisualOf, viewpoints},
};
use crate::{
    physics::{Ball, Clock, Collider, Court, TICK},
    practice::{Goal, Machine, Target},
    scene::Tint,
    settings::Settings,
    striking::{Arm, InPlay, Incoming, LastShot, Outcome, Swing},
    table_tennis::{PatternProgress, Player},
};

/// Cues lie this far above their surface, m, to avoid z-fighting.
pub(super) const SURFACE_OFFSET: Vec3 = Vec3::new(0.0, 0.001, 0.0);

/// How long the mark of a landed return spreads and fades, s.
const RIPPLE_SECONDS: f32 = 1.4;

const AIM_COLOUR: Color = Color::srgb_u8(255, 224, 92);
const SUCCESS_COLOUR: Color = Color::srgb_u8(110, 255, 160);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CueMesh>().add_systems(Startup, spawn).add_systems(
        Update,
        (targets, shadows::draw, goals, guides, trails, upload_mesh)
            .chain()
            .in_set(DrawCues)
            .after(InterpolateVisuals),
    );
}

/// Whatever adds to the [`CueMesh`] runs in this set or before it.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct DrawCues;

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct CueMesh(ColouredMeshBuilder);

#[derive(Component)]
struct CueOverlay;

fn spawn(mut meshes: ResMut<Assets<Mesh>>, mut commands: Commands) {
    let mesh = Mesh3d(meshes.add(ColouredMeshBuilder::default().finish()));
    commands.spawn((
        CueOverlay,
        mesh,
        Appearance::plain(Finish::Unlit),
        NoFrustumCulling,
        NotShadowCaster,
    ));
}

fn upload_mesh(
    mut cues: ResMut<CueMesh>,
    overlay: Single<&Mesh3d, With<CueOverlay>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    if let Some(mut mesh) = meshes.get_mut(*overlay) {
        *mesh = cues.finish();
    }
}

fn targets(
    targets: Query<(&Transform, &Target, Option<&Tint>)>,
    patterns: Query<&PatternProgress>,
    mut cues: ResMut<CueMesh>,
) {
    let fixed =
        targets.iter().map(|(pose, target, tint)| ((pose.translation, target.radius), tint));
    let moving = patterns.iter().filter_map(|progress| Some((progress.target?, None)));
    for ((centre, radius), tint) in fixed.chain(moving) {
        let (centre, colour) =
            (centre + SURFACE_OFFSET, tint.map_or(Color::srgb_u8(255, 120, 190), |tint| tint.0));
        cues.rings(centre, &[(0.0, 0.3), (radius, 0.14)], colour);
        cues.circle(centre, radius, 0.012, colour).circle(
            centre,
            0.4 * radius,
            0.008,
            colour.with_alpha(0.6),
        );
    }
}

/// A ring that spreads from a goal when it has been scored in.
fn goals(
    clock: Res<Clock>,
    goals: Query<(&Transform, &Collider, &Goal)>,
    mut cues: ResMut<CueMesh>,
) {
    for (transform, collider, goal) in &goals {
        let (Some(time), Some(bounds)) = (goal.scored_at, local_bounds(collider)) else { continue };
        let age = (clock.seconds() - time) as f32 / RIPPLE_SECONDS;
        if age < 1.0 {
            let size = bounds.half_size().max_element();
            let colour = SUCCESS_COLOUR.with_alpha(1.0 - age);
            cues.circle(transform.translation, size * (1.5 + 2.0 * age), 0.25 * size, colour);
        }
    }
}

fn guides(
    clock: Res<Clock>,
    settings: Res<Settings>,
    court: If<Res<Court>>,
    players: Query<(&Arm, &Incoming, &Swing, Option<&LastShot>), With<Player>>,
    mut cues: ResMut<CueMesh>,
) {
    for (arm, incoming, swing, last) in &players {
        if let Some(landing) = incoming.landing(&clock).filter(|_| settings.bounce_mark) {
            cues.circle(landing + SURFACE_OFFSET, 0.045, 0.009, Color::WHITE.with_alpha(0.85));
        }
        if settings.hitting_strip {
            let (chances, across) =
                (incoming.chances(&clock).step_by(3), Vec3::X * 0.35 * arm.range.reach.x);
            let count = chances.clone().count() as f32;
            let strip = chances.zip(0_u16..).map(|((_, ball), index)| {
                // Strongest near the top of the bounce, and fading as the ball drops away.
                let (along, left) = (f32::from(index), 1.0 - f32::from(index + 1) / count);
                (
                    ball.position,
                    across,
                    SUCCESS_COLOUR.with_alpha(0.3 * (along / 4.0).min(1.0) * left * left),
                )
            });
            cues.ribbon(&strip.collect::<Vec<_>>());
        }
        if let Some(target) = swing.target(&clock) {
            // The outer ring shrinks as contact nears, which shows when to release for an attack.
            let closing = 0.1 + 0.25 * swing.seconds_to_contact(&clock).unwrap_or(0.0).min(0.6);
            cues.circle(target + SURFACE_OFFSET, 0.1, 0.012, AIM_COLOUR).circle(
                target + SURFACE_OFFSET,
                closing,
                0.008,
                AIM_COLOUR.with_alpha(0.35),
            );
        }
        if let Some(LastShot { outcome: Outcome::Landed(place), time, .. }) = last {
            let age = ((clock.seconds() - time) as f32 / RIPPLE_SECONDS).min(1.0);
            let (centre, colour) = (
                place.with_y(court.centre.y) + SURFACE_OFFSET,
                SUCCESS_COLOUR.with_alpha(1.0 - age),
            );
            cues.circle(centre, 0.03 + 0.1 * age, 0.01, colour).rings(
                centre,
                &[(0.0, 1.0), (0.02, 1.0), (0.028, 0.0)],
                colour,
            );
        }
    }
}

/// Tells which balls' spin must not be revealed by a trail or label.
#[derive(SystemParam)]
pub(crate) struct HiddenSpin<'w, 's> {
    machines: Query<'w, 's, &'static Machine>,
    balls: Query<'w, 's, &'static InPlay>,
}

impl HiddenSpin<'_, '_> {
    /// In a quiz, a ball is concealed until it has been played.
    pub fn contains(&self, ball: Entity) -> bool {
        let unplayed = |play: &InPlay| play.strokes() == 0 && play.receiver().is_some();
        self.machines.iter().any(|machine| machine.quiz) && self.balls.get(ball).is_ok_and(unplayed)
    }
}

fn trails(
    clock: Res<Clock>,
    time: Res<Time<Fixed>>,
    hidden_spin: HiddenSpin,
    cameras: Query<(&GlobalTransform, &Projection), With<Camera3d>>,
    tints: Query<&Tint, With<Ball>>,
    visuals: Query<(&VisualOf, &Transform, &Trail)>,
    mut cues: ResMut<CueMesh>,
) {
    let Some(&(eye, _)) = viewpoints(&cameras).first() else { return };
    let shown_time = clock.seconds() - f64::from(TICK * (1.0 - time.overstep_fraction()));
    for (body, shown, trail) in &visuals {
        let colour = tints
            .get(body.0)
            .ok()
            .map(|tint| tint.0)
            .or(hidden_spin.contains(body.0).then_some(Color::WHITE));
        trail.draw(&mut cues, shown, shown_time, eye, colour);
    }
}
