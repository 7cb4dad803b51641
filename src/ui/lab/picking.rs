//! Selects entities by clicking in the 3D view, and moves them by dragging.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Pos2},
};

use super::{
    editor::Editor, mechanisms::HingePoses, origins::Origins, prediction::PredictedPaths,
    shot_handles::ShotHandles,
};
use crate::{
    physics::{Ball, Clock, Collider, Hinge},
    scene::{Draft, EditTarget, FieldChange, Form, RonNode, SceneMember, Variant},
    ui::{
        scene_painter::{SceneCamera, ScenePainter},
        theme,
    },
};

/// A small entity is picked within this many egui points of the pointer.
const PICK_RADIUS: f32 = 14.0;

type Pickables<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static Name,
        &'static Transform,
        Option<&'static Collider>,
        Option<&'static Ball>,
        Option<&'static Hinge>,
    ),
    With<SceneMember>,
>;

/// What is under the pointer.
struct Pick {
    entity: Entity,
    name: String,
    /// The point under the pointer, and the entity's own position.
    at: Vec3,
    position: Vec3,
    is_ball: bool,
    /// Whether it can be dragged without being selected first. Solids cannot, so that dragging over
    /// the floor or table still orbits the camera.
    is_handle: bool,
}

pub(super) struct Drag {
    field: &'static str,
    /// The grabbed point, and the entity's position at that moment.
    anchor: Vec3,
    position: Vec3,
    pointer: Pos2,
}

pub(super) fn pick_and_drag(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    clock: Res<Clock>,
    (predictions, handles): (Res<PredictedPaths>, Res<ShotHandles>),
    (pickables, origins, hinge_poses): (Pickables, Origins, HingePoses),
    mut editor: Editor,
    mut drag: Local<Option<Drag>>,
) -> Result {
    if handles.has_pointer() && drag.is_none() {
        editor.screen.on_draggable = true;
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let (painter, pointer, is_vertical) = (
        camera.scene_painter(context),
        context.input(|input| input.pointer.clone()),
        context.input(|input| input.modifiers.shift),
    );
    let Some(place) = pointer.latest_pos() else { return Ok(()) };
    if let Some(drag) = &mut *drag
        && pointer.is_decidedly_dragging()
        && let Some(change) = drag.follow(&painter, place, is_vertical)
    {
        editor.change(&[change]);
    }
    if !pointer.primary_down() {
        *drag = None;
    } else if !pointer.primary_pressed() {
        return Ok(());
    }
    let place = pointer.press_origin().unwrap_or(place);
    let is_covered =
        context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
    let pick = (!is_covered)
        .then(|| {
            pick(&painter, place, &predictions, &pickables, &hinge_poses, clock.seconds() == 0.0)
        })
        .flatten();
    let entry = pick
        .as_ref()
        .and_then(|pick| editor.draft.as_ref()?.entry_named(origins.name(pick.entity)?));
    let new_drag = pick.as_ref().zip(entry.as_ref()).and_then(|(pick, entry)| {
        let is_free = pick.is_handle || (!pick.is_ball && *entry == editor.selection.entry);
        Drag::start(pick, editor.draft.as_ref().filter(|_| is_free)?, entry, place)
    });
    editor.screen.on_draggable = new_drag.is_some();
    let is_click = pointer.primary_clicked() && !is_covered;
    if is_click || (pointer.primary_pressed() && new_drag.is_some()) {
        (editor.selection.entry, editor.error.0) = (entry.unwrap_or_default(), None);
        if let Some(ball) = pick.as_ref().filter(|pick| pick.is_ball) {
            editor.selection.ball.clone_from(&ball.name);
        }
    }
    if let Some(pick) = &pick {
        let below = place + egui::vec2(0.0, 30.0);
        theme::label(&painter.screen, egui::Align2::CENTER_CENTER, below, &pick.name, theme::TEXT);
    }
    if new_drag.is_some() {
        context.set_cursor_icon(egui::CursorIcon::Grab);
    }
    *drag = new_drag.filter(|_| pointer.primary_down());
    Ok(())
}

/// Finds the entity under the pointer. Balls, launch points and other small entities have priority
/// over solids.
fn pick(
    painter: &ScenePainter,
    pointer: Pos2,
    predictions: &PredictedPaths,
    pickables: &Pickables,
    hinge_poses: &HingePoses,
    is_start: bool,
) -> Option<Pick> {
    let launches = predictions.launches().filter_map(|(name, at)| {
        let (entity, ..) = pickables.iter().find(|(_, own, ..)| own.as_str() == name)?;
        Some((entity, name, at, 0.0, true, true))
    });
    let small = pickables.iter().filter(|(_, _, _, collider, ..)| collider.is_none()).map(
        |(entity, name, pose, _, ball, hinge)| {
            let (at, radius) = match hinge {
                Some(hinge) => (hinge_poses.pose(hinge, pose).translation, 0.0),
                None => (pose.translation, ball.map_or(0.1, |ball| ball.radius)),
            };
            (entity, name.as_str(), at, radius, ball.is_some(), ball.is_none() || is_start)
        },
    );
    let near =
        launches.chain(small).filter_map(|(entity, name, at, radius, is_ball, is_handle)| {
            let distance = painter.project(at)?.distance(pointer);
            let is_hit = distance <= PICK_RADIUS.max(radius * painter.points_per_metre(at)?);
            is_hit.then(|| {
                (
                    distance,
                    Pick { entity, name: name.to_owned(), at, position: at, is_ball, is_handle },
                )
            })
        });
    let ray = painter.ray(pointer)?;
    let solids = pickables.iter().filter_map(|(entity, name, pose, collider, ..)| {
        let distance = collider?.ray_distance(pose, ray).filter(|distance| *distance > 0.0)?;
        let (name, at) = (name.to_string(), ray.get_point(distance));
        Some((
            distance,
            Pick { entity, name, at, position: pose.translation, is_ball: false, is_handle: false },
        ))
    });
    let nearest = |a: &(f32, Pick), b: &(f32, Pick)| a.0.total_cmp(&b.0);
    near.min_by(nearest).or_else(|| solids.min_by(nearest)).map(|(_, pick)| pick)
}

impl Drag {
    fn start(pick: &Pick, draft: &Draft, entry: &EditTarget, pointer: Pos2) -> Option<Self> {
        let node = draft.node(entry)?;
        let fields = &Variant::of(node, Form::entities())?.fields;
        let field =
            ["position", "at"].into_iter().find(|name| Form::at(fields, &[name]).is_some())?;
        let written: Vec<f32> = node
            .field(field)
            .into_iter()
            .flat_map(RonNode::values)
            .filter_map(RonNode::read)
            .collect();
        let unwritten = draft.solid_position(&pick.name).unwrap_or(pick.position);
        let position = written.try_into().map_or(unwritten, Vec3::from_array);
        Some(Self { field, anchor: pick.at, position, pointer })
    }

    /// Moves the entity horizontally, or vertically if `is_vertical`, to keep it under the pointer.
    fn follow(
        &mut self,
        painter: &ScenePainter,
        pointer: Pos2,
        is_vertical: bool,
    ) -> Option<FieldChange> {
        let (old, new) =
            (painter.ray(self.pointer)?, painter.ray(pointer).filter(|_| pointer != self.pointer)?);
        // A horizontal drag plane seen edge-on would move the entity to the horizon, so a vertical
        // plane that faces the camera is used instead.
        let is_edge_on = old.direction.y.abs() < 0.1;
        let normal = if is_vertical || is_edge_on {
            Dir3::new(old.direction.with_y(0.0)).ok()?
        } else {
            Dir3::Y
        };
        let intersect =
            |ray: Ray3d| ray.plane_intersection_point(self.anchor, InfinitePlane3d { normal });
        let free = if is_vertical { Vec3::Y } else { Vec3::new(1.0, 0.0, 1.0) };
        let shift = (intersect(new)? - intersect(old)?) * free;
        (self.anchor, self.position, self.pointer) =
            (self.anchor + shift, self.position + shift, pointer);
        Some(FieldChange::set(
            &[self.field],
            RonNode::tuple(self.position.to_array().map(RonNode::rounded)),
        ))
    }
}
