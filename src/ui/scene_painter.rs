//! Draws world-space lines and labels over the 3D view, and turns screen points into rays.

use std::cell::RefCell;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Color32, Pos2, Rect, Stroke};

use crate::{
    rendering::MainCamera,
    scene::RonNode,
    ui::label_layout::{LabelLayout, PointLabel},
};

/// Segments are clipped this many metres in front of the camera.
const NEAR_PLANE: f32 = 0.06;

/// The distance from the camera to the `look_at` point that is written to a scene, in metres.
const LOOK_AHEAD: f32 = 4.0;

/// Limits on the size of the square round a ball that labels avoid, in egui points.
const MIN_CLEARANCE: f32 = 20.0;
const MAX_CLEARANCE: f32 = 80.0;

#[derive(SystemParam)]
pub(super) struct SceneCamera<'w, 's>(
    Single<'w, 's, (&'static Camera, &'static GlobalTransform), With<MainCamera>>,
);

impl SceneCamera<'_, '_> {
    pub fn scene_painter(&self, context: &egui::Context) -> ScenePainter<'_> {
        let painter = context.layer_painter(egui::LayerId::background());
        let (camera, pose) = *self.0;
        ScenePainter {
            camera,
            pose,
            zoom: context.zoom_factor(),
            labels: default(),
            screen: painter,
        }
    }

    /// The current view, as the value of a scene's `camera` field.
    pub fn to_node(&self) -> RonNode {
        let (from, ahead) = (self.0.1.translation(), self.0.1.forward() * LOOK_AHEAD);
        let point = |point: Vec3| RonNode::tuple(point.to_array().map(RonNode::rounded));
        RonNode::record([("position", point(from)), ("look_at", point(from + ahead))])
    }
}

/// Draws above the 3D view and below the panels, with no depth test.
pub(super) struct ScenePainter<'a> {
    camera: &'a Camera,
    pose: &'a GlobalTransform,
    zoom: f32,
    labels: RefCell<Vec<PointLabel>>,
    pub screen: egui::Painter,
}

impl ScenePainter<'_> {
    pub fn project(&self, position: Vec3) -> Option<Pos2> {
        let pixel = self.camera.world_to_viewport(self.pose, position).ok()?;
        Some(egui::pos2(pixel.x, pixel.y) / self.zoom)
    }

    pub fn ray(&self, point: Pos2) -> Option<Ray3d> {
        self.camera.viewport_to_world(self.pose, Vec2::new(point.x, point.y) * self.zoom).ok()
    }

    /// The on-screen length of one metre at `position`, in egui points.
    pub fn points_per_metre(&self, position: Vec3) -> Option<f32> {
        Some(self.project(position)?.distance(self.project(position + *self.pose.right())?))
    }

    pub fn segment(&self, from: Vec3, to: Vec3, stroke: impl Into<Stroke>) {
        let [near, far] = [from, to]
            .map(|end| (end - self.pose.translation()).dot(*self.pose.forward()) - NEAR_PLANE);
        let cut = from.lerp(to, near / (near - far));
        let ends = [(from, near), (to, far)]
            .map(|(end, depth)| self.project(if depth < 0.0 { cut } else { end }));
        if let [Some(from), Some(to)] = ends
            && near.max(far) > 0.0
        {
            self.screen.line_segment([from, to], stroke);
        }
    }

    /// A polyline through `positions`, dashed if `dash` gives a dash length.
    pub fn line(
        &self,
        positions: impl IntoIterator<Item = Vec3>,
        stroke: impl Into<Stroke>,
        dash: Option<f32>,
    ) {
        // Points far off the screen are dropped, since a line to one would have millions of dashes.
        let (stroke, near) = (stroke.into(), self.screen.clip_rect().expand(1000.0));
        let points: Vec<_> = positions
            .into_iter()
            .map(|position| self.project(position).filter(|point| near.contains(*point)))
            .collect();
        for piece in points.split(Option::is_none) {
            let mut piece: Vec<_> = piece.iter().flatten().copied().collect();
            piece.dedup_by(|next, last| next.distance(*last) < 1.5);
            match dash {
                Some(dash) => {
                    self.screen.extend(egui::Shape::dashed_line(&piece, stroke, dash, 4.0))
                }
                None => drop(self.screen.line(piece, stroke)),
            }
        }
    }

    pub fn ring(&self, centre: Vec3, axis: Vec3, radius: f32, stroke: impl Into<Stroke>) {
        const SIDES: u8 = 32;
        let (a, b) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
        let positions = (0..=SIDES).map(|side| {
            let (sin, cos) =
                ops::sin_cos(std::f32::consts::TAU * f32::from(side) / f32::from(SIDES));
            centre + (a * cos + b * sin) * radius
        });
        self.line(positions, stroke, None);
    }

    /// An arrow with any name beyond the tip. One too short to have a direction is left out.
    pub fn arrow(&self, from: Vec3, along: Vec3, colour: Color32, name: &str) {
        const HEAD: f32 = 9.0;
        let (Some(tail), Some(tip)) = (self.project(from), self.project(from + along)) else {
            return;
        };
        if tail.distance(tip) < 0.5 * HEAD {
            return;
        }
        let head = (tip - tail).normalized() * HEAD.min(tail.distance(tip));
        let (neck, wing) = (tip - head, 0.5 * head.rot90());
        self.screen.line_segment([tail, neck], (2.5, colour));
        self.screen.add(egui::Shape::convex_polygon(
            vec![tip, neck + wing, neck - wing],
            colour,
            Stroke::NONE,
        ));
        if !name.is_empty() {
            self.label(tip, (tip - tail).normalized() * egui::vec2(30.0, 12.0), name, colour);
        }
    }

    /// Queues a label for `point`, to be centred at `offset` from it if there is room.
    pub fn label(&self, point: Pos2, offset: egui::Vec2, text: &str, colour: Color32) {
        self.labels.borrow_mut().push(PointLabel { point, offset, text: text.into(), colour });
    }

    /// Draws the queued labels over everything else, clear of each other and of these `balls`, each a
    /// centre and a radius.
    pub fn draw_labels(self, balls: impl Iterator<Item = (Vec3, f32)>) {
        let rects = balls.filter_map(|(centre, radius)| {
            let size =
                (2.0 * radius * self.points_per_metre(centre)?).clamp(MIN_CLEARANCE, MAX_CLEARANCE);
            Some(Rect::from_center_size(self.project(centre)?, egui::Vec2::splat(size)))
        });
        LabelLayout::avoiding(rects).draw(&self.screen, &self.labels.borrow());
    }
}
