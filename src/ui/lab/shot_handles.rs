//! Draws the arc and landing spot of each shot of the selected machine or pattern, and lets the
//! spots be dragged on the table.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::{editor::Editor, selection::Selection};
use crate::{
    physics::{Aim, Ball, BallKind, Court, End, Environment, Flight, Motion, Predictor, Spin},
    practice::{Across, Delivery, Depth, LaunchContext, Machine, Spot},
    rendering::spin_colour,
    scene::{EditTarget, FieldChange, PathStep, RonNode, SceneSpawned, ZONE_WORDS},
    striking::{Arm, Hand},
    table_tennis::{Pattern, PatternStroke},
    ui::{scene_painter::SceneCamera, screen::in_lab, theme},
};

/// Later shots are not drawn.
const MAX_SHOTS: usize = 48;

/// A spot is grabbed within this many egui points of the pointer.
const GRAB_RADIUS: f32 = 16.0;

/// A spot that is dropped this near the middle of a zone, m, becomes that zone.
const SNAP_DISTANCE: f32 = 0.07;

/// A dragged spot stays this far inside the lines and from the net, m.
const EDGE_MARGIN: Vec2 = Vec2::new(0.04, 0.2);

/// A pattern's arcs begin this high above the table and this far behind its end, m.
const CONTACT_OFFSET: Vec2 = Vec2::new(0.25, 0.2);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShotHandles>()
        .add_observer(|_: On<SceneSpawned>, mut handles: ResMut<ShotHandles>| {
            handles.is_stale = true
        })
        .add_systems(Update, predict.run_if(in_lab));
}

#[derive(Resource, Default)]
pub(super) struct ShotHandles {
    pub shots: Vec<ShotHandle>,
    /// The index of the one that the inspector shows.
    pub selected: usize,
    entry: EditTarget,
    is_stale: bool,
    hovered: Option<usize>,
    is_dragging: bool,
}

impl ShotHandles {
    pub fn has_pointer(&self) -> bool {
        self.hovered.is_some()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Striker {
    Machine,
    Partner,
    Pupil,
}

pub(super) struct ShotHandle {
    /// From the entity to the shot.
    pub path: Vec<PathStep>,
    /// Its number in its list.
    pub label: String,
    pub striker: Striker,
    /// As it is written: on arrival, or else at launch.
    pub spin: Spin,
    arc: Vec<Vec3>,
    spot: Vec3,
    receiver: End,
}

impl ShotHandle {
    /// Sets a field of the shot, or removes it.
    pub fn change(&self, field: &'static str, value: Option<RonNode>) -> FieldChange {
        FieldChange { path: [&self.path[..], &[PathStep::Field(field)]].concat(), value }
    }
}

fn hand_at(arms: &Query<&Arm>, end: End) -> Hand {
    arms.iter().find(|arm| arm.end == end).map(|arm| arm.hand).unwrap_or_default()
}

fn predict(
    (selection, court): (Res<Selection>, Option<Res<Court>>),
    (predictor, environment): (Predictor, Environment),
    feeders: Query<(&Name, &Transform, AnyOf<(&Machine, &Pattern)>)>,
    arms: Query<&Arm>,
    mut handles: ResMut<ShotHandles>,
) {
    if handles.entry != selection.entry {
        *handles = ShotHandles { entry: selection.entry.clone(), ..default() };
    } else if !std::mem::take(&mut handles.is_stale) {
        return;
    }
    let selected =
        feeders.iter().find(|(name, ..)| EditTarget::Entity(name.to_string()) == selection.entry);
    let arc = |(ball, mass), launch: Motion, is_serve: bool| -> Vec<Vec3> {
        let path = predictor.path_among(ball, mass, launch, 3.0, |solid| !arms.contains(solid));
        let landing = path.bounces.get(usize::from(is_serve));
        let ticks = landing.map_or(usize::MAX, |it| (it.time / crate::physics::TICK) as usize + 1);
        path.samples
            .iter()
            .take(ticks)
            .map(|it| it.position)
            .chain(landing.map(|it| it.point))
            .collect()
    };
    handles.shots = match (selected, court) {
        (Some((_, pose, (Some(machine), _))), court) => {
            let receiver = machine.court.end_of(pose.translation).other();
            let context = LaunchContext {
                from: pose.translation,
                flight: &environment.flight(machine.ball.0, machine.ball.1),
                court: &machine.court,
                has_court: court.is_some(),
                hand: hand_at(&arms, receiver),
            };
            let shots = machine.shots.iter().take(MAX_SHOTS).enumerate().map(|(index, shot)| {
                let arc = shot
                    .solve(context)
                    .map(|it| arc(machine.ball, it, shot.serve))
                    .unwrap_or_default();
                ShotHandle {
                    path: vec![PathStep::Field("shots"), PathStep::Item(index)],
                    label: (index + 1).to_string(),
                    striker: Striker::Machine,
                    spin: shot.arrival_spin.unwrap_or(shot.spin),
                    spot: match shot.delivery {
                        Delivery::To(spot, _) => spot.point(context.court, receiver, context.hand),
                        Delivery::Launch(_) => arc.last().copied().unwrap_or(context.from),
                    },
                    arc,
                    receiver,
                }
            });
            shots.collect()
        }
        (Some((.., (_, Some(pattern)))), Some(court)) => {
            let ball = Ball::regulation(BallKind::TableTennis);
            let flight = environment.flight(ball.0, ball.1);
            pattern_handles(pattern, &court, &flight, &arms, |launch, is_serve| {
                arc(ball, launch, is_serve)
            })
        }
        _ => Vec::new(),
    };
    handles.selected = handles.selected.min(handles.shots.len().saturating_sub(1));
}

/// A pattern's real flights depend on the play, so each arc is an easy shot from behind where the
/// stroke before it lands.
fn pattern_handles(
    pattern: &Pattern,
    court: &Court,
    flight: &Flight,
    arms: &Query<&Arm>,
    arc: impl Fn(Motion, bool) -> Vec<Vec3>,
) -> Vec<ShotHandle> {
    let (mut handles, mut lateral) = (Vec::new(), court.centre.x);
    for (index, stroke) in pattern.strokes.iter().enumerate() {
        let own = vec![PathStep::Field("strokes"), PathStep::Item(index)];
        let (striker, receiver, shots): (_, _, Vec<_>) = match stroke {
            PatternStroke::Pupil(it) => {
                let spot =
                    it.target.map_or(Spot::Zone(Across::Middle, Depth::Long), |(spot, _)| spot);
                (Striker::Pupil, pattern.pupil_end.other(), vec![(own, spot, Spin::default())])
            }
            PatternStroke::Partner(shots) => {
                let path = |choice| {
                    [&own[..], &[PathStep::Field("shots"), PathStep::Item(choice)]].concat()
                };
                let shots = shots
                    .iter()
                    .zip(0..)
                    .map(|(it, choice)| (path(choice), it.to, it.spin.unwrap_or_default()));
                (Striker::Partner, pattern.pupil_end, shots.collect())
            }
        };
        let behind = Vec3::new(0.0, CONTACT_OFFSET.x, 0.5 * court.length + CONTACT_OFFSET.y);
        let (from, has_choices) =
            (court.placed_from(receiver.other(), behind).with_x(lateral), shots.len() > 1);
        for ((path, spot, spin), letter) in shots.into_iter().zip('a'..='z') {
            if handles.len() == MAX_SHOTS {
                return handles;
            }
            let spot = spot.point(court, receiver, hand_at(arms, receiver));
            let launch =
                Aim { spin, serve: index == 0, ..Aim::new(from, spot) }.solve(flight, Some(court));
            let mut label = (index + 1).to_string();
            label.extend(has_choices.then_some(letter));
            let arc = launch.map(|launch| arc(launch, index == 0)).unwrap_or_default();
            handles.push(ShotHandle { path, label, striker, spin, arc, spot, receiver });
            lateral = if letter == 'a' { spot.x } else { lateral };
        }
    }
    handles
}

pub(super) fn draw_and_drag(
    mut contexts: EguiContexts,
    (camera, court): (SceneCamera, Option<Res<Court>>),
    arms: Query<&Arm>,
    mut handles: ResMut<ShotHandles>,
    mut editor: Editor,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (painter, pointer) =
        (camera.scene_painter(context), context.input(|input| input.pointer.clone()));
    for (index, shot) in handles.shots.iter().enumerate() {
        let colour = if shot.striker == Striker::Pupil {
            theme::ACCENT
        } else {
            theme::colour(spin_colour(shot.spin))
        };
        let width = if index == handles.selected { 3.0 } else { 1.4 };
        painter.line(
            shot.arc.iter().copied(),
            (width, colour),
            (shot.striker == Striker::Pupil).then_some(7.0),
        );
        painter.ring(shot.spot, Vec3::Y, SNAP_DISTANCE, (width, colour));
        if let Some(point) = painter.project(shot.spot) {
            painter.screen.circle_filled(point, 4.0, colour);
            painter.label(point, egui::vec2(0.0, 20.0), &shot.label, colour);
        }
    }
    // The press and the release of a drag both belong to the spot, wherever the pointer is by then.
    if !handles.is_dragging && (pointer.primary_pressed() || !pointer.primary_down()) {
        let place = pointer.press_origin().or(pointer.latest_pos());
        let place = place.filter(|it| {
            context.layer_id_at(*it).is_none_or(|layer| layer.order == egui::Order::Background)
        });
        let distance = |index: usize| {
            Some((index, painter.project(handles.shots[index].spot)?.distance(place?)))
        };
        let near = std::iter::once(handles.selected)
            .chain(0..handles.shots.len())
            .filter(|it| *it < handles.shots.len());
        let near = near.filter_map(distance).filter(|(_, distance)| *distance <= GRAB_RADIUS);
        handles.hovered = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index);
    }
    if let Some(index) = handles.hovered {
        context.set_cursor_icon(egui::CursorIcon::Grab);
        handles.selected = if pointer.primary_pressed() { index } else { handles.selected };
    }
    handles.is_dragging = handles.hovered.is_some() && pointer.primary_down();
    if let (Some(shot), Some(court)) = (handles.shots.get(handles.selected), court)
        && handles.is_dragging
        && pointer.is_decidedly_dragging()
        && pointer.delta() != egui::Vec2::ZERO
        && let Some(ray) = pointer.latest_pos().and_then(|place| painter.ray(place))
        && let Some(point) =
            ray.plane_intersection_point(court.centre, InfinitePlane3d::new(Vec3::Y))
    {
        let spot = spot_node(point, &court, shot.receiver, hand_at(&arms, shot.receiver));
        editor.change(&[shot.change("launch", None), shot.change("to", Some(spot))]);
    }
    painter.draw_labels(std::iter::empty());
    Ok(())
}

/// The value of `to` for the nearest place to `point` on the receiver's half.
fn spot_node(point: Vec3, court: &Court, receiver: End, hand: Hand) -> RonNode {
    let max = 0.5 * Vec2::new(court.width, court.length) - EDGE_MARGIN.x;
    let place =
        court.seen_from(receiver, point).xz().max(Vec2::new(-max.x, EDGE_MARGIN.y)).min(max);
    let point = court.placed_from(receiver, Vec3::new(place.x, 0.0, place.y));
    let mut zones = ZONE_WORDS[0].iter().flat_map(|across| {
        ZONE_WORDS[1].iter().map(move |depth| [across, depth].map(RonNode::word))
    });
    let is_near = |[across, depth]: &[RonNode; 2]| {
        let zone = across.read().zip(depth.read()).map(|(across, depth)| Spot::Zone(across, depth));
        zone.is_some_and(|zone| zone.point(court, receiver, hand).distance(point) < SNAP_DISTANCE)
    };
    RonNode::tuple(
        zones
            .find(is_near)
            .unwrap_or([point.x, point.z].map(|it| RonNode::number((it * 100.0).round() / 100.0))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{physics::Surface, table_tennis::Table};

    #[test]
    fn a_dropped_spot_stays_on_the_receiver_s_half_and_snaps_to_a_zone() {
        let court = Table::default().court(Vec3::ZERO, 0.1525, Surface::Table);
        for (x, z, hand, expected) in [
            (0.42, 1.08, Hand::Right, ["Forehand", "Long"]),
            (0.42, 1.08, Hand::Left, ["Backhand", "Long"]),
            (0.2, 0.6, Hand::Right, ["0.2", "0.6"]),
            (-3.0, -1.0, Hand::Right, ["-0.72", "0.2"]),
        ] {
            let node = spot_node(Vec3::new(x, 0.76, z), &court, End::Near, hand);
            assert!(node.values().map(RonNode::name).eq(expected), "{node:?}");
        }
    }
}
