//! What the lab draws over the 3D view: paths, forces, the spin axis and contacts.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32},
};

use super::{
    prediction::{PredictedPath, PredictedPaths},
    selection::Selection,
};
use crate::{
    physics::{AngularVelocity, Ball, Clock, Contact, Environment, Forces, Mass, Motion, Velocity},
    scene::SceneSpawned,
    ui::{
        force_arrows,
        scene_painter::{SceneCamera, ScenePainter},
        theme,
    },
};

/// How many contacts are marked, and for how many seconds.
const MAX_CONTACTS: usize = 48;
const CONTACT_SECONDS: f64 = 3.0;

const SPIN_AXIS_COLOUR: Color32 = Color32::from_rgb(226, 170, 255);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OverlayOptions>()
        .init_resource::<RecentContacts>()
        .add_observer(|_: On<SceneSpawned>, mut recent: ResMut<RecentContacts>| recent.0.clear())
        .add_systems(Update, record_contacts);
}

#[derive(Resource)]
pub(super) struct OverlayOptions {
    pub forces: bool,
    pub axis: bool,
    pub contacts: bool,
    pub wireframe: bool,
}

impl Default for OverlayOptions {
    fn default() -> Self {
        Self { forces: true, axis: true, contacts: true, wireframe: false }
    }
}

/// The latest contacts, oldest first.
#[derive(Resource, Default)]
pub(super) struct RecentContacts(VecDeque<Contact>);

fn record_contacts(mut contacts: MessageReader<Contact>, mut recent: ResMut<RecentContacts>) {
    for contact in contacts.read() {
        // After a rewind, contacts that are now in the future are dropped.
        while recent.0.pop_back_if(|last| last.time > contact.time).is_some() {}
        if recent.0.len() == MAX_CONTACTS {
            recent.0.pop_front();
        }
        recent.0.push_back(*contact);
    }
}

pub(super) fn draw(
    mut contexts: EguiContexts,
    camera: SceneCamera,
    environment: Environment,
    (clock, options, recent): (Res<Clock>, Res<OverlayOptions>, Res<RecentContacts>),
    (selection, predictions): (Res<Selection>, Res<PredictedPaths>),
    balls: Query<(&Name, &Ball, &Mass, &Transform, &Velocity, &AngularVelocity)>,
) -> Result {
    let painter = camera.scene_painter(contexts.ctx_mut()?);
    for prediction in
        predictions.balls.iter().filter(|prediction| prediction.name != selection.ball)
    {
        path(&painter, prediction, 1.2, prediction.colour.gamma_multiply(0.6));
    }
    // A fan's shots start at one point and separate in flight, so each is labelled further along
    // its path than the one before.
    let fan =
        predictions.balls.iter().filter_map(|shot| Some((shot, shot.name.split_once(": ")?.1)));
    for ((shot, label), place) in fan.clone().zip(1..) {
        let along =
            shot.path.samples.len() * (place + fan.clone().count()) / (2 * fan.clone().count() + 1);
        if let Some(point) = painter.project(shot.path.samples[along].position) {
            painter.label(point, egui::Vec2::ZERO, label, shot.colour);
        }
    }
    for prediction in &predictions.compared {
        path(&painter, prediction, 1.6, prediction.colour);
        if let Some(point) =
            prediction.landing.as_ref().and_then(|(_, bounce)| painter.project(bounce.point))
        {
            painter.label(point, egui::vec2(0.0, 18.0), &prediction.name, prediction.colour);
        }
    }
    if let Some(prediction) = predictions.of(&selection.ball) {
        path(&painter, prediction, 2.6, prediction.colour);
        if let Some((crossing, point)) =
            prediction.crossing.and_then(|at| Some((at, painter.project(at.place)?)))
        {
            painter.screen.circle_filled(point, 3.5, prediction.colour);
            painter.label(point, egui::vec2(0.0, -18.0), &crossing.label(), prediction.colour);
        }
    }
    for (name, place) in predictions.launches() {
        let colour = if name == selection.ball { theme::ACCENT } else { theme::DIM };
        painter.project(place).map(|point| painter.screen.circle_stroke(point, 9.0, (1.5, colour)));
    }
    let is_recent =
        |contact: &&Contact| (0.0..CONTACT_SECONDS).contains(&(clock.seconds() - contact.time));
    for contact in recent.0.iter().filter(|_| options.contacts).filter(is_recent) {
        let (Some(point), Some(scale)) =
            (painter.project(contact.point), painter.points_per_metre(contact.point))
        else {
            continue;
        };
        painter.screen.circle_filled(point, 3.0, theme::ACCENT);
        painter.segment(
            contact.point,
            contact.point + contact.normal * 18.0 / scale,
            (1.5, theme::ACCENT),
        );
    }
    let selected = balls.iter().find(|(name, ..)| name.as_str() == selection.ball);
    if let Some((_, ball, mass, pose, velocity, spin)) = selected {
        let motion = Motion::of(pose, velocity, spin);
        arrows(&painter, &options, &motion, &environment.flight(*ball, *mass).forces(&motion));
    }
    let shown = balls.iter().filter(|(name, ..)| predictions.of(name).is_some());
    let launches = predictions.launches().map(|(_, position)| (position, 0.0));
    painter.draw_labels(
        shown.map(|(_, ball, _, pose, ..)| (pose.translation, ball.radius)).chain(launches),
    );
    Ok(())
}

fn path(painter: &ScenePainter, prediction: &PredictedPath, width: f32, colour: Color32) {
    painter.line(
        prediction.path.samples.iter().map(|sample| sample.position),
        (width, colour),
        prediction.dash,
    );
    if let Some((_, bounce)) = &prediction.landing {
        painter.ring(bounce.point, bounce.normal, 2.0 * prediction.body.0.radius, (width, colour));
    }
}

/// Draws the spin axis and the force arrows.
fn arrows(painter: &ScenePainter, options: &OverlayOptions, motion: &Motion, forces: &Forces) {
    let Some(scale) = painter.points_per_metre(motion.position) else { return };
    if let Some(axis) = motion.angular_velocity.try_normalize().filter(|_| options.axis) {
        let half = axis * 42.0 / scale;
        painter.ring(motion.position, axis, 17.0 / scale, (1.2, SPIN_AXIS_COLOUR));
        painter.arrow(motion.position - half, 2.0 * half, SPIN_AXIS_COLOUR, "spin axis");
    }
    if options.forces {
        force_arrows::draw(painter, motion.position, forces, true);
    }
}
