//! Sliders for a ball's launch, spin and position, whichever fields the scene uses for them.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{side_panel, value_editors};
use crate::{
    physics::{Launch, Motion, Spin},
    scene::{Field, FieldChange, Form, NumberRange, RonNode},
};

/// The ball's fields that the sliders edit.
pub(super) const SLIDER_FIELDS: [&str; 3] = ["launch", "spin", "position"];

/// The other ways to write a launch. A slider turns them into a `launch`.
const OTHER_LAUNCHES: [&str; 4] = ["velocity", "to", "speed", "clearance"];

pub(super) fn show(
    ui: &mut egui::Ui,
    node: &RonNode,
    fields: &[Field],
    start: (Launch, Motion),
) -> Vec<FieldChange> {
    let (launch, motion) = start;
    let (spin, mut changes) = (Spin::along(launch, motion.angular_velocity), Vec::new());
    let groups = [
        (
            "launch",
            ["speed", "elevation", "heading"],
            [launch.speed, launch.elevation, launch.heading],
        ),
        ("spin", ["top", "side", "cork"], [spin.top, spin.side, spin.cork]),
    ];
    for (group, names, numbers) in groups {
        side_panel::heading(ui, group);
        for (name, number) in names.into_iter().zip(numbers) {
            let Some(Form::Number(scale)) = Form::at(fields, &[group, name]) else { continue };
            let shown = (number * 1e3).round() / 1e3 + 0.0;
            let Some(new) =
                side_panel::row(ui, name, |ui| value_editors::slider(ui, shown, *scale))
            else {
                continue;
            };
            let replaced =
                if group == "launch" { &OTHER_LAUNCHES[..] } else { &["angular_velocity"] };
            if replaced.iter().any(|field| node.field(field).is_some()) {
                changes.extend(replaced.iter().map(|field| FieldChange::remove(&[field])));
                changes.extend(names.into_iter().zip(numbers).map(|(name, number)| {
                    FieldChange::set(&[group, name], RonNode::rounded(number))
                }));
            }
            changes.extend(changes_for(group, name, new));
        }
    }
    side_panel::heading(ui, "position");
    let Some(Form::Vector(scale)) = Form::at(fields, &["position"]) else { return changes };
    for (axis, name) in ["x  right", "y  up", "z  near"].into_iter().enumerate() {
        // The slider's range doubles until it includes the ball's position.
        let needed = scale.slider_range[1]
            * ops::exp2(
                ops::log2(motion.position[axis].abs() / scale.slider_range[1]).ceil().max(0.0),
            );
        // The range is frozen during a drag, or else the handle would move away from the pointer.
        let (id, is_dragged) = (ui.id().with(name), ui.ctx().dragged_id().is_some());
        let held = ui.data(|data| data.get_temp(id)).filter(|_| is_dragged);
        let reach: f32 = held.unwrap_or(needed);
        ui.data_mut(|data| data.insert_temp(id, reach));
        let scale = NumberRange { slider_range: [-reach, reach], ..*scale };
        if let Some(new) =
            side_panel::row(ui, name, |ui| value_editors::slider(ui, motion.position[axis], scale))
        {
            let mut position = motion.position.to_array();
            position[axis] = new;
            changes.push(FieldChange::set(
                &["position"],
                RonNode::tuple(position.map(RonNode::number)),
            ));
        }
    }
    changes
}

/// The changes that set one slider's field. Negative topspin is written as backspin.
fn changes_for(group: &'static str, name: &'static str, value: f32) -> Vec<FieldChange> {
    let set = |name, value| FieldChange::set(&[group, name], RonNode::number(value));
    match name {
        "top" if value < 0.0 => vec![FieldChange::remove(&[group, "top"]), set("back", -value)],
        "top" => vec![FieldChange::remove(&[group, "back"]), set("top", value)],
        _ => vec![set(name, value)],
    }
}
