//! Draws collider outlines: all of them in the wireframe view, and otherwise those of sensors and
//! of the selected entity.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Color32, Stroke},
};

use super::{origins::Origins, overlay::OverlayOptions, selection::Selection};
use crate::{
    physics::{Ball, Collider, Geometry, Hinge, Pocket, Sensor, Shape},
    scene::SceneMember,
    ui::{
        scene_painter::{SceneCamera, ScenePainter},
        theme,
    },
};

/// At most this many outlines are drawn, since more would be slow and unreadable.
pub(super) const MAX_OUTLINES: usize = 400;

const SENSOR_COLOUR: Color32 = Color32::from_rgb(110, 214, 255);

/// A plane is drawn as a grid of metre squares, this many each way from its position.
const GRID: i8 = 3;

pub(super) fn draw(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    (options, selection, origins): (Res<OverlayOptions>, Res<Selection>, Origins),
    solids: Query<
        (Entity, &Transform, Option<&Collider>, Option<&Pocket>, Has<Sensor>),
        (With<SceneMember>, Without<Ball>, Without<Hinge>),
    >,
    balls: Query<(&Transform, &Ball)>,
) -> Result {
    let painter = camera.scene_painter(contexts.ctx_mut()?);
    let plain = Stroke::new(1.0, theme::GOOD);
    if options.wireframe {
        painter.screen.rect_filled(painter.screen.clip_rect(), 0, theme::card(190).fill);
        for (pose, ball) in balls.iter().take(MAX_OUTLINES) {
            sphere(&painter, pose.translation, ball.radius, plain);
        }
    }
    // Plain outlines, and selected ones.
    let mut counts = [0; 2];
    for (entity, pose, collider, pocket, is_sensor) in &solids {
        let is_selected = origins.is_from(entity, &selection.entry);
        let stroke = match (is_selected, is_sensor, options.wireframe) {
            (true, ..) => Stroke::new(1.5, theme::ACCENT),
            (_, true, _) => Stroke::new(1.0, SENSOR_COLOUR),
            (.., true) => plain,
            _ => continue,
        };
        counts[usize::from(is_selected)] += 1;
        if counts[usize::from(is_selected)] > MAX_OUTLINES {
            continue;
        }
        for part in collider.into_iter().flat_map(|collider| collider.parts()) {
            let place = |point: Vec3| {
                pose.translation + pose.rotation * (part.offset + part.rotation * point)
            };
            for line in outline_of(&part.geometry) {
                line.array_windows()
                    .for_each(|[from, to]| painter.segment(place(*from), place(*to), stroke));
            }
        }
        // A machine or a target is not solid, but its selection should still show.
        if collider.is_none() && (is_selected || pocket.is_some()) {
            sphere(&painter, pose.translation, pocket.map_or(0.12, |pocket| pocket.radius), stroke);
        }
    }
    Ok(())
}

fn sphere(painter: &ScenePainter, centre: Vec3, radius: f32, stroke: Stroke) {
    if let Some((point, scale)) = painter.project(centre).zip(painter.points_per_metre(centre)) {
        painter.screen.circle_stroke(point, radius * scale, stroke);
    }
}

/// Polylines on the surface of a part. A mesh shows an even sample of its triangles.
fn outline_of(geometry: &Geometry) -> Vec<Vec<Vec3>> {
    const MAX_TRIANGLES: usize = 600;
    let (vertices, triangles) = match geometry {
        Geometry::Shape(shape) => return outline(*shape),
        Geometry::ConvexHull(hull) => (hull.vertices(), hull.triangles()),
        Geometry::TriangleMesh(mesh) => (mesh.vertices(), mesh.triangles()),
    };
    let shown = triangles.iter().step_by(triangles.len().div_ceil(MAX_TRIANGLES));
    shown.map(|&[a, b, c]| [a, b, c, a].map(|index| vertices[index as usize]).into()).collect()
}

/// Polylines on the surface of `shape`.
fn outline(shape: Shape) -> Vec<Vec<Vec3>> {
    match shape {
        Shape::Plane => {
            let (edge, steps) = (f32::from(GRID), (-GRID..=GRID).map(f32::from));
            let line = |step| vec![Vec3::new(step, 0.0, -edge), Vec3::new(step, 0.0, edge)];
            steps
                .flat_map(|step| [line(step), line(step).into_iter().map(Vec3::zyx).collect()])
                .collect()
        }
        Shape::Box { size } => {
            let corner = |bits: usize| {
                size * (Vec3::from_array([1, 2, 4].map(|bit| (bits & bit).min(1) as f32)) - 0.5)
            };
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
            edges.filter(|[from, to]| from != to).map(|ends| ends.map(corner).into()).collect()
        }
        Shape::Capsule { radius, length } => {
            let round = |y| oval(radius, 0.0).map(|point| Vec3::new(point.x, y, point.y)).collect();
            let along = || oval(radius, length).map(|point| point.extend(0.0));
            vec![
                along().collect(),
                along().map(Vec3::zyx).collect(),
                round(0.5 * length),
                round(-0.5 * length),
            ]
        }
        Shape::Cylinder { radius, length } => {
            let rim = |y| oval(radius, 0.0).map(|point| Vec3::new(point.x, y, point.y)).collect();
            let side = |toward: Vec3| {
                [-0.5, 0.5].map(|end| toward * radius + Vec3::Y * end * length).into()
            };
            let sides = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(side);
            [rim(0.5 * length), rim(-0.5 * length)].into_iter().chain(sides).collect()
        }
        Shape::Blade { width, length, thickness } => {
            let face = |side: f32| {
                oval(0.5 * width, length - width)
                    .map(|point| point.extend(side * thickness))
                    .collect()
            };
            vec![face(0.5), face(-0.5)]
        }
    }
}

/// A closed stadium outline: two half circles whose centres are `length` apart along Y.
fn oval(radius: f32, length: f32) -> impl Iterator<Item = Vec2> {
    const STEPS: u8 = 12;
    let half = move |side: f32| {
        (0..=STEPS).map(move |step| {
            let (sin, cos) =
                ops::sin_cos(std::f32::consts::PI * f32::from(step) / f32::from(STEPS));
            side * Vec2::new(radius * cos, radius * sin + 0.5 * length)
        })
    };
    half(1.0).chain(half(-1.0)).chain(half(1.0).take(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_outline_lies_on_its_shape() {
        for shape in [
            Shape::Plane,
            Shape::Box { size: Vec3::new(0.3, 0.1, 0.2) },
            Shape::Capsule { radius: 0.05, length: 0.2 },
            Shape::Blade { width: 0.15, length: 0.16, thickness: 0.012 },
            Shape::Cylinder { radius: 0.05, length: 0.2 },
        ] {
            let points = outline(shape).concat();
            assert!(
                points.len() >= 24
                    && points.iter().all(|point| shape.distance(*point).0.abs() < 1e-6),
                "{shape:?}"
            );
        }
    }
}
