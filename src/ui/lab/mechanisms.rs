//! Draws the hinges, and the path of a selected shuttle.

use std::f32::consts::TAU;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
use bevy_egui::{EguiContexts, egui::Stroke};

use super::{origins::Origins, selection::Selection, wireframe::MAX_OUTLINES};
use crate::{
    physics::{Collider, Hinge, Shuttle},
    scene::SceneSpawned,
    ui::{
        scene_painter::{SceneCamera, ScenePainter},
        theme,
    },
};

/// The radius of a hinge's arc on the screen, in egui points. Its axis reaches twice as far.
const ARC_RADIUS: f32 = 22.0;

/// The segments of a hinge's arc.
const ARC_STEPS: u8 = 32;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<StartPoses>().add_observer(
        |_: On<SceneSpawned>,
         solids: Query<(Entity, &Transform), With<Collider>>,
         mut starts: ResMut<StartPoses>| {
            starts.0 = solids.iter().map(|(solid, pose)| (solid, *pose)).collect();
        },
    );
}

/// Where each solid was when the scene was spawned.
#[derive(Resource, Default)]
pub(super) struct StartPoses(EntityHashMap<Transform>);

/// Finds where hinges are now. A hinge's own `Transform` stays where it was spawned.
#[derive(SystemParam)]
pub(super) struct HingePoses<'w, 's> {
    starts: Res<'w, StartPoses>,
    solids: Query<'w, 's, &'static Transform, With<Collider>>,
}

impl HingePoses<'_, '_> {
    /// The pose of `hinge`, which was spawned at `start`, as its base has carried it.
    pub fn pose(&self, hinge: &Hinge, start: &Transform) -> Transform {
        let base =
            hinge.base.and_then(|base| self.starts.0.get(&base).zip(self.solids.get(base).ok()));
        base.map_or(*start, |(then, now)| {
            let turn = now.rotation * then.rotation.inverse();
            let pivot = now.translation + turn * (start.translation - then.translation);
            Transform::from_translation(pivot).with_rotation(turn * start.rotation)
        })
    }
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    (selection, origins, poses): (Res<Selection>, Origins, HingePoses),
    hinges: Query<(Entity, &Hinge, &Transform)>,
    shuttles: Query<(Entity, &Shuttle)>,
) -> Result {
    let painter = camera.scene_painter(contexts.ctx_mut()?);
    let is_selected = |entity| origins.is_from(entity, &selection.entry);
    for (count, (entity, hinge, start)) in hinges.iter().enumerate() {
        let stroke = match is_selected(entity) {
            true => Stroke::new(2.5, theme::ACCENT),
            false if count < MAX_OUTLINES => Stroke::new(1.5, theme::TEXT),
            false => continue,
        };
        let (Some(then), Ok(now)) = (poses.starts.0.get(&hinge.body), poses.solids.get(hinge.body))
        else {
            continue;
        };
        // The angle zero points to where the body started.
        let axis = hinge.axis.normalize_or(Vec3::Y);
        let arm = start.rotation.inverse() * (then.translation - start.translation);
        let across = arm.reject_from_normalized(axis);
        let zero =
            if across.length() > 1e-4 { across.normalize() } else { axis.any_orthonormal_vector() };
        let pose = poses.pose(hinge, start);
        draw_hinge(&painter, pose, [axis, zero], hinge.limits, stroke);
        painter.line([pose.translation, now.translation], stroke, Some(3.0));
    }
    for (entity, shuttle) in shuttles.iter().filter(|(entity, _)| is_selected(*entity)) {
        if let Some(start) = poses.starts.0.get(&entity) {
            painter.arrow(start.translation, shuttle.offset, theme::ACCENT, "shuttle");
        }
    }
    Ok(())
}

/// Draws the axis, and a circle about it or the sector within the `limits`. `axis` and the
/// direction of the angle `zero` are in the hinge's own axes.
fn draw_hinge(
    painter: &ScenePainter,
    pose: Transform,
    [axis, zero]: [Vec3; 2],
    limits: Option<[f32; 2]>,
    stroke: Stroke,
) {
    let Some(scale) = painter.points_per_metre(pose.translation) else { return };
    let pose = pose.with_scale(Vec3::splat(ARC_RADIUS / scale));
    painter.segment(pose * (-2.0 * axis), pose * (2.0 * axis), stroke);
    let limits = limits.filter(|[low, high]| high - low < TAU);
    let [low, high] = limits.unwrap_or([0.0, TAU]);
    let arc = (0..=ARC_STEPS).map(|step| {
        let angle = low + (high - low) * f32::from(step) / f32::from(ARC_STEPS);
        pose * (Quat::from_axis_angle(axis, angle) * zero)
    });
    let pivot = limits.map(|_| pose.translation);
    painter.line(pivot.into_iter().chain(arc).chain(pivot), stroke, None);
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::{Simulation, scene::Scene};

    #[test]
    fn a_hinge_is_shown_where_its_base_has_carried_it() {
        let scene = r#"(entities: [Box(name: "wheel", velocity: (0, 2, 0), angular_velocity: (0, 1.5708, 0)),
            Box(name: "flap", position: (1, 0, 0), size: (0.1, 0.1, 0.1), mass: 1),
            Hinge(body: "flap", base: "wheel")])"#;
        let mut simulation = Simulation::with(&Scene::parse(scene).unwrap(), plugin).unwrap();
        simulation.run(1.0);
        let read =
            |hinge: Single<(&Hinge, &Transform)>, poses: HingePoses| poses.pose(hinge.0, hinge.1);
        let pivot = simulation.world_mut().run_system_once(read).unwrap().translation;
        assert!(pivot.abs_diff_eq(vec3(0.0, 2.0, -1.0), 1e-3), "{pivot}");
    }
}
