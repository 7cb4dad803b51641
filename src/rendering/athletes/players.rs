//! Gives each paddle that is held a body, and poses it in every frame.

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers},
    light::NotShadowCaster,
    prelude::*,
};

use super::{
    body,
    context::PlayContext,
    look::Look,
    rig::{Rig, RigInput, TableTop},
};
use crate::{
    math::ramp,
    physics::{BodyId, End, TickStart, interpolated},
    rendering::{
        camera::PlayerCamera,
        cues::{CueMesh, SURFACE_OFFSET},
        materials::{Appearance, Finish},
        mesh_builder::ColouredMeshBuilder,
    },
    scene::SpawnedScene,
    settings::Settings,
    striking::{Arm, Hand},
    table_tennis::{Paddle, Server, TOSS_DEPTH, TOSS_HEIGHT, Table},
};

/// After a longer step in time than this, s, or a step back, a body is posed afresh.
const MAX_STEP_SECONDS: f32 = 0.4;

/// A camera sees the body in front of it with these opacities: where it covers the floor, where it
/// covers the table and what is beyond, and near the ball.
const OPACITY_OVER_FLOOR: f32 = 0.7;
const OPACITY_OVER_PLAY: f32 = 0.2;
const OPACITY_OVER_BALL: f32 = 0.04;

/// The body fades between these distances from the line of sight to the ball, m.
const BALL_FADE_DISTANCES: (f32, f32) = (0.3, 0.1);

#[derive(Component)]
pub(super) struct Athlete {
    paddle: Entity,
    look: Look,
    /// The rig, and the moment and end that it was posed for.
    state: Option<(Rig, f64, End)>,
    /// The entities of the opaque mesh, and of the faded one for a camera that is behind it.
    visuals: [Entity; 2],
}

pub(super) fn spawn_and_despawn(
    (settings, scene): (Res<Settings>, Option<Res<SpawnedScene>>),
    context: PlayContext,
    paddles: Query<(Entity, &BodyId, Option<&Name>), (With<Arm>, With<Paddle>)>,
    athletes: Query<(Entity, &Athlete)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let is_shown = settings.athletes && context.table().is_some();
    for (entity, _) in athletes.iter().filter(|(_, it)| !is_shown || !paddles.contains(it.paddle)) {
        commands.entity(entity).despawn();
    }
    for (index, (paddle, _, name)) in
        paddles.iter().sort::<&BodyId>().enumerate().filter(|_| is_shown)
    {
        if athletes.iter().any(|(_, athlete)| athlete.paddle == paddle) {
            continue;
        }
        let name = name.map_or("", Name::as_str);
        let spec =
            scene.as_ref().and_then(|scene| scene.0.athlete(name)).cloned().unwrap_or_default();
        let visuals = [Finish::Matte, Finish::Translucent].map(|finish| {
            let mesh = Mesh3d(meshes.add(ColouredMeshBuilder::default().finish()));
            let mut visual = commands.spawn((
                mesh,
                Appearance::plain(finish),
                NoFrustumCulling,
                RenderLayers::default(),
            ));
            visual.insert_if(NotShadowCaster, || finish == Finish::Translucent).id()
        });
        let athlete = Athlete { paddle, look: Look::new(&spec, name, index), state: None, visuals };
        commands
            .spawn((athlete, Transform::IDENTITY, Visibility::default()))
            .add_children(&visuals);
    }
}

/// Converts between the world and the frame that a [`Rig`] works in.
#[derive(Clone, Copy)]
pub(super) struct AthleteFrame {
    pub table: Table,
    pub floor: Vec3,
    pub end: End,
    pub hand: Hand,
}

impl AthleteFrame {
    fn direction(self, world: Vec3) -> Vec3 {
        self.end.turn(world) * vec3(self.hand.side(), 1.0, 1.0)
    }

    fn point(self, world: Vec3) -> Vec3 {
        self.direction(world - self.floor)
    }

    fn to_world(self, point: Vec3) -> Vec3 {
        self.floor + self.end.turn(point * vec3(self.hand.side(), 1.0, 1.0))
    }

    pub fn place(self, builder: &mut ColouredMeshBuilder) {
        if self.hand == Hand::Left {
            builder.mirror();
        }
        builder.place(
            Transform::from_translation(self.floor).looking_to(self.end.turn(Vec3::NEG_Z), Vec3::Y),
        );
    }

    /// `ball` is a position and a velocity, and all is in the world.
    pub fn input(
        self,
        paddle: Transform,
        ball: Option<(Vec3, Vec3)>,
        is_to_toss: bool,
        mood: f32,
    ) -> RigInput {
        let table = TableTop { half_size: 0.5 * self.table.size.xz(), height: self.table.size.y };
        let (blade, face) = (self.point(paddle.translation), self.direction(*paddle.forward()));
        let ball = ball.map(|(position, velocity)| (self.point(position), velocity));
        // Only a toss goes straight up and down. The hand follows it a little way.
        let toss = ball.filter(|(at, velocity)| {
            velocity.xz() == Vec2::ZERO && velocity.y != 0.0 && at.xz().distance(blade.xz()) < 0.8
        });
        let waiting = vec3(blade.x, table.height + TOSS_HEIGHT, table.half_size.y + TOSS_DEPTH);
        let held = toss
            .map(|(at, _)| waiting.with_x(at.x) + vec3(-0.15, 0.25, -0.05))
            .or(is_to_toss.then_some(waiting - Vec3::splat(0.05)));
        let other_end = vec3(0.0, 1.3, -table.half_size.y - 0.5);
        RigInput {
            table,
            blade,
            tip: self.direction(*paddle.up()),
            face: face * -face.z.signum(),
            gaze: ball
                .map(|(at, _)| at)
                .filter(|at| at.y > 0.4 && at.z < blade.z + 0.3)
                .unwrap_or(other_end),
            palm: held,
            mood,
        }
    }

    /// The opacity at `point` of a body that `eye` is behind.
    fn opacity(self, point: Vec3, eye: Vec3, ball: Option<Vec3>) -> f32 {
        let (from, to) = (self.point(eye), self.point(point));
        let at_end_line =
            from.lerp(to, (from.z - 0.5 * self.table.size.z) / (from.z - to.z).max(0.01));
        let over_play = ramp((-0.55, -0.05), at_end_line.y - self.table.size.y);
        let (far, near) = BALL_FADE_DISTANCES;
        let over_ball = ball
            .map_or(0.0, |ball| ramp((far, near), (point - eye).reject_from(ball - eye).length()));
        OPACITY_OVER_FLOOR.lerp(OPACITY_OVER_PLAY, over_play).lerp(OPACITY_OVER_BALL, over_ball)
    }
}

pub(super) fn pose(
    context: PlayContext,
    (time, servers): (Res<Time<Fixed>>, Query<(), With<Server>>),
    paddles: Query<(&Arm, &Transform, Option<&TickStart>)>,
    cameras: Query<(&PlayerCamera, &Transform, Option<&RenderLayers>), Without<Mesh3d>>,
    mut athletes: Query<&mut Athlete>,
    mut visuals: Query<(&Mesh3d, &mut Visibility, &mut RenderLayers)>,
    (mut meshes, mut cues): (ResMut<Assets<Mesh>>, ResMut<CueMesh>),
) {
    let Some((table, floor)) = context.table() else { return };
    let (now, ball, point) = (context.seconds(), context.ball(), context.point());
    for mut athlete in &mut athletes {
        let Ok((arm, paddle, start)) = paddles.get(athlete.paddle) else { continue };
        let paddle = interpolated(paddle, start, time.overstep_fraction());
        // The paddle's place gives the end, because it crosses over when the players change ends.
        let end = if paddle.translation.z >= floor.z { End::Near } else { End::Far };
        let frame = AthleteFrame { table, floor, end, hand: arm.hand };
        let is_to_toss = servers.contains(athlete.paddle);
        let mood = point.map_or(0.0, |point| {
            point.reaction() * if point.winner == arm.end { 1.0 } else { -1.0 }
        });
        let input = frame.input(paddle, ball, is_to_toss, mood);
        let (mut rig, seconds) = athlete
            .state
            .map(|(rig, then, was_at)| (rig, (now - then) as f32, was_at))
            .filter(|(_, seconds, was_at)| {
                *was_at == end && (0.0..MAX_STEP_SECONDS).contains(seconds)
            })
            .map_or_else(|| (Rig::settled(&input), 0.0), |(rig, seconds, _)| (rig, seconds));
        let skeleton = rig.advance(&input, seconds);
        athlete.state = Some((rig, now, end));
        let mut mesh = body::build(&skeleton, &athlete.look);
        frame.place(&mut mesh);
        for (point, radius) in [
            (skeleton.pelvis.translation, 0.5),
            (skeleton.legs[0].end, 0.2),
            (skeleton.legs[1].end, 0.2),
        ] {
            let centre = frame.to_world(point.with_y(0.0)) + 2.0 * SURFACE_OFFSET;
            cues.rings(centre, &[(0.0, 0.62), (0.55 * radius, 0.45), (radius, 0.0)], Color::BLACK);
        }

        let [behind, opposite] =
            [end, end.other()].map(|end| cameras.iter().find(|(camera, ..)| camera.0 == end));
        let faded = behind.map(|(_, eye, _)| {
            let (mut faded, eye) = (mesh.clone(), eye.translation);
            faded.fade(eye, |point| frame.opacity(point, eye, ball.map(|(at, _)| at)));
            faded
        });
        // On a split screen, each half has its own version. Nobody is drawn while changing ends.
        let is_split = behind.is_some() && opposite.is_some();
        let versions =
            [((behind.is_none() || is_split).then_some(mesh), opposite), (faded, behind)];
        for (visual, (version, camera)) in athlete.visuals.into_iter().zip(versions) {
            let Ok((handle, mut visibility, mut layers)) = visuals.get_mut(visual) else {
                continue;
            };
            let version = version.filter(|_| end == arm.end);
            visibility.set_if_neq(if version.is_some() {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
            let own_layer = camera.and_then(|(.., layers)| layers).filter(|_| is_split);
            layers
                .set_if_neq(own_layer.map(|layers| layers.clone().without(0)).unwrap_or_default());
            if let Some(mut version) = version
                && let Some(mut mesh) = meshes.get_mut(handle)
            {
                *mesh = version.finish();
            }
        }
    }
}
