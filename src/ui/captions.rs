//! What a film draws over the picture: ball names, the score, the speed, and any explanations.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{self, Align2, RichText},
};

use super::{
    ball_labels, fonts, force_arrows, layout::ScreenLayout, scene_painter::SceneCamera, scoreboard,
    screen::Screen, theme, timeline::TimelineHeight,
};
use crate::{
    physics::{AngularVelocity, Ball, BodyId, Environment, Mass, Motion, Spin, Velocity},
    rendering::{VisualOf, spin_colour},
    striking::InPlay,
};

/// More balls than this would bury the picture in arrows and words, so only the newest get them.
const MAX_EXPLAINED_BALLS: usize = 6;

#[derive(Resource, Debug, Clone, Default)]
pub(crate) struct Captions {
    /// The balls' names, the score and the speed.
    pub labels: bool,
    /// Each ball's spin, in words beside it.
    pub spin: bool,
    pub forces: bool,
    /// A line at the bottom.
    pub text: String,
}

/// Simulated seconds for each second of the film, in the frame that is being drawn.
#[derive(Resource)]
pub(crate) struct FilmSpeed(pub f32);

/// Adds the captions to an app that has no [`UiPlugin`](super::UiPlugin).
impl Plugin for Captions {
    fn build(&self, app: &mut App) {
        // With `spin`, a ball's name is in the same label as its spin.
        let names = ball_labels::show.run_if(|it: Res<Self>| !it.spin);
        let labels = (names, scoreboard::show, scoreboard::show_call, show_speed);
        app.add_plugins((EguiPlugin::default(), theme::plugin, fonts::plugin))
            .insert_resource(self.clone())
            .insert_resource(FilmSpeed(1.0))
            .init_resource::<Screen>()
            .init_resource::<TimelineHeight>()
            .add_systems(
                EguiPrimaryContextPass,
                (explain, labels.chain().run_if(|it: Res<Self>| it.labels), show_text).chain(),
            );
    }
}

fn show_speed(mut contexts: EguiContexts, speed: Res<FilmSpeed>) -> Result {
    let shown = (speed.0 * 100.0).round() / 100.0;
    if shown != 1.0 {
        theme::hud_box(contexts.ctx_mut()?, theme::area("speed", Align2::RIGHT_TOP, 0.0), |ui| {
            ui.label(format!("Speed ×{shown}"));
        });
    }
    Ok(())
}

fn show_text(mut contexts: EguiContexts, captions: Res<Captions>) -> Result {
    if !captions.text.is_empty() {
        let context = contexts.ctx_mut()?;
        let width = ScreenLayout::of(context).fit(f32::INFINITY, theme::CARD_PADDING.x);
        theme::hud_box(context, theme::area("caption", Align2::CENTER_BOTTOM, 0.0), |ui| {
            ui.set_max_width(width);
            ui.add(egui::Label::new(RichText::new(&captions.text).size(24.0)).wrap());
        });
    }
    Ok(())
}

fn explain(
    mut contexts: EguiContexts,
    (camera, environment, captions): (SceneCamera, Environment, Res<Captions>),
    balls: Query<(&BodyId, &Name, &Ball, &Mass, &Velocity, &AngularVelocity, Option<&InPlay>)>,
    visuals: Query<(&VisualOf, &Transform)>,
) -> Result {
    let painter = camera.scene_painter(contexts.ctx_mut()?);
    let mut shown: Vec<_> =
        visuals.iter().filter_map(|(of, pose)| Some((balls.get(of.0).ok()?, pose))).collect();
    shown.retain(|((.., play), _)| play.is_none_or(|play| play.receiver().is_some()));
    shown.sort_by_key(|((id, ..), _)| std::cmp::Reverse(**id));
    shown.truncate(MAX_EXPLAINED_BALLS);
    for (index, ((_, name, ball, mass, velocity, spin, play), pose)) in shown.iter().enumerate() {
        let motion = Motion::of(pose, velocity, spin);
        if let Some(point) = painter.project(motion.position).filter(|_| captions.spin) {
            let spin = Spin::of(&motion);
            let is_named = captions.labels && play.is_none() && shown.len() > 1;
            painter.label(
                point,
                egui::vec2(0.0, -52.0),
                &if is_named { format!("{name}: {spin}") } else { spin.to_string() },
                theme::colour(spin_colour(spin)),
            );
        }
        if captions.forces {
            force_arrows::draw(
                &painter,
                motion.position,
                &environment.flight(**ball, **mass).forces(&motion),
                index == 0,
            );
        }
    }
    painter.draw_labels(shown.iter().map(|(_, pose)| (pose.translation, pose.scale.x)));
    Ok(())
}
