//! The inspector's controls for one shot of a machine or a pattern: presets, and its spin on a ball.

use bevy_egui::egui;

use super::{
    shot_handles::{ShotHandle, ShotHandles, Striker},
    side_panel, spin_picker,
};
use crate::{
    physics::Spin,
    scene::{FieldChange, PathStep, RonNode},
    ui::theme,
};

/// A fast shot lands at least this far past the net, m.
const MIN_FAST_DEPTH: f32 = 1.05;

struct Preset {
    name: &'static str,
    /// Topspin and sidespin, rev/s: for a machine's serve on arrival, and otherwise at launch.
    spin: [f32; 2],
    is_serve: bool,
    /// For a machine, m/s. With none it plays an easy arc.
    speed: Option<f32>,
    depth: &'static str,
}

const fn rally(name: &'static str, spin: [f32; 2], speed: Option<f32>) -> Preset {
    Preset { name, spin, is_serve: false, speed, depth: "Long" }
}

const fn serve(name: &'static str, spin: [f32; 2], depth: &'static str) -> Preset {
    Preset { name, spin, is_serve: true, speed: None, depth }
}

const PRESETS: [Preset; 11] = [
    rally("Push", [-30.0, 0.0], None),
    rally("Chop", [-48.0, 0.0], None),
    rally("Float", [0.0, 0.0], None),
    rally("Drive", [40.0, 0.0], Some(8.0)),
    rally("Loop", [80.0, 0.0], Some(10.0)),
    rally("Hook", [40.0, -35.0], None),
    serve("Backspin serve", [-20.0, 0.0], "Short"),
    serve("Pendulum serve", [-12.0, 30.0], "Short"),
    serve("Reverse serve", [-12.0, -30.0], "Short"),
    serve("No-spin serve", [0.0, 0.0], "Short"),
    serve("Topspin serve", [35.0, 0.0], "Long"),
];

/// `entity` is what the scene says of the machine or the pattern.
pub(super) fn show(
    ui: &mut egui::Ui,
    entity: &RonNode,
    handles: &mut ShotHandles,
) -> Vec<FieldChange> {
    let mut changes = Vec::new();
    side_panel::heading(ui, "Shots");
    ui.horizontal_wrapped(|ui| {
        for (index, shot) in handles.shots.iter().enumerate() {
            ui.selectable_value(&mut handles.selected, index, &shot.label);
        }
        if let Some(shot) =
            handles.shots.get(handles.selected).filter(|it| it.striker != Striker::Pupil)
            && let Some((_, list)) = shot.path.split_last()
            && ui.button("+ shot").clicked()
        {
            let spot = RonNode::tuple(["Middle", "Long"].map(RonNode::word));
            let path = [list, &[PathStep::Item(usize::MAX)]].concat();
            changes.push(FieldChange { path, value: Some(RonNode::record([("to", spot)])) });
            handles.selected =
                handles.shots.iter().rposition(|it| it.path.starts_with(list)).unwrap_or(0) + 1;
        }
    });
    let Some((shot, node)) =
        handles.shots.get(handles.selected).and_then(|it| Some((it, entity.get(&it.path)?)))
    else {
        return changes;
    };
    if shot.striker == Striker::Pupil {
        ui.label(theme::dim("The pupil's stroke. Drag its target on the table."));
        return changes;
    }
    ui.label(theme::dim("Drag its spot on the table, and choose its spin."));
    // In a pattern, only the first stroke is a serve.
    let is_first = shot.path.get(1) == Some(&PathStep::Item(0));
    ui.horizontal_wrapped(|ui| {
        for preset in
            PRESETS.iter().filter(|it| shot.striker == Striker::Machine || it.is_serve == is_first)
        {
            let spin = Spin { top: preset.spin[0], side: preset.spin[1], cork: 0.0 };
            if ui
                .selectable_label(spin == shot.spin, preset.name)
                .on_hover_text(spin.to_string())
                .clicked()
            {
                changes.extend(preset.changes(shot, node));
            }
        }
    });
    if let Some(spin) = spin_picker::show(ui, shot.spin) {
        let field = if node.field("arrival_spin").is_some() { "arrival_spin" } else { "spin" };
        changes.push(shot.change(field, Some(spin_node(spin.top, spin.side))));
    }
    changes
}

impl Preset {
    /// The shot keeps its spot, unless that would not suit the preset.
    fn changes(&self, shot: &ShotHandle, node: &RonNode) -> Vec<FieldChange> {
        let spin = Some(spin_node(self.spin[0], self.spin[1]));
        let mut changes = vec![shot.change("name", None)];
        let words: Vec<_> = node.field("to").into_iter().flat_map(RonNode::values).collect();
        let across =
            words.iter().copied().find(|word| word.read::<crate::practice::Across>().is_some());
        let place: Vec<f32> = words.iter().filter_map(|word| word.read()).collect();
        if let ([x, z], Some(_)) = (&place[..], self.speed) {
            let spot = [*x, z.abs().max(MIN_FAST_DEPTH).copysign(*z)].map(RonNode::number);
            changes.push(shot.change("to", Some(RonNode::tuple(spot))));
        } else if across.is_some() || words.is_empty() {
            let zone = [across.map_or("Middle", RonNode::name), self.depth].map(RonNode::word);
            changes.push(shot.change("to", Some(RonNode::tuple(zone))));
        }
        if shot.striker == Striker::Partner {
            let attack = (self.speed > Some(9.0)).then(|| RonNode::word(true));
            changes.extend([
                shot.change("spin", spin),
                shot.change("stroke", None),
                shot.change("attack", attack),
            ]);
        } else {
            changes.extend([
                shot.change("launch", None),
                shot.change("clearance", None),
                shot.change("speed", self.speed.map(RonNode::number)),
                shot.change("serve", self.is_serve.then(|| RonNode::word(true))),
                shot.change("spin", spin.clone().filter(|_| !self.is_serve)),
                shot.change("arrival_spin", spin.filter(|_| self.is_serve)),
            ]);
        }
        changes
    }
}

fn spin_node(top: f32, side: f32) -> RonNode {
    let parts = [(if top < 0.0 { "back" } else { "top" }, top.abs()), ("side", side)];
    RonNode::record(
        parts
            .into_iter()
            .filter(|(_, rate)| *rate != 0.0)
            .map(|(name, rate)| (name, RonNode::number(rate))),
    )
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::{
        scene::{Draft, EditTarget, SceneSource},
        ui::{
            lab::{selection::Selection, shot_handles},
            screen::Screen,
            test_support::app_with,
        },
    };

    #[test]
    fn every_preset_gives_a_shot_that_can_be_played() {
        for (scene, name) in
            [("mix", "machine"), ("serve-return", "machine"), ("third-ball", "pattern")]
        {
            let (mut app, entry) =
                (app_with(SceneSource::named(scene)), EditTarget::Entity(name.into()));
            app.insert_resource(Selection { entry: entry.clone(), ..default() })
                .insert_resource(Screen { lab: true, ..default() })
                .add_plugins(shot_handles::plugin)
                .update();
            let (draft, handles) =
                (app.world().resource::<Draft>(), app.world().resource::<ShotHandles>());
            let shot = handles.shots.iter().rfind(|it| it.striker != Striker::Pupil).unwrap();
            for preset in &PRESETS {
                let changes =
                    preset.changes(shot, draft.node(&entry).unwrap().get(&shot.path).unwrap());
                let mut changed = draft.clone();
                changed
                    .change(&entry, &changes)
                    .unwrap_or_else(|error| panic!("{}: {error}", preset.name));
                assert!(!changed.is_saved(), "{}", preset.name);
            }
        }
    }
}
