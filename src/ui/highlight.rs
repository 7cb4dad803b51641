//! Shows the end of a great point again, in slow motion, by seeking through the history.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{Align2, RichText},
};

use super::{game_speed::SetSpeed, layout::ScreenLayout, screen::Screen, theme};
use crate::{
    input::Shortcuts,
    physics::{Clock, Court, TICK_RATE, ticks_in},
    recording::{Jumped, Seek, Timeline},
    rendering::CameraOverride,
    scene::{SceneSpawned, Viewpoint},
    settings::Settings,
    striking::{Arm, LastShot},
    table_tennis::{Match, Player, Reason, Verdict},
};

/// A rally of this many strokes is great.
const LONG_RALLY: u32 = 10;

/// So is one that ends with an untouched shot this fast, m/s.
const WINNER_SPEED: f32 = 13.0;

/// The points from one highlight to the next, at least. The last point of a match is always shown.
const MIN_POINTS_APART: usize = 6;

/// In simulated seconds from the verdict: when the highlight begins, and the part that it shows.
const DELAY: f32 = 0.6;
const SHOWN_BEFORE: f32 = 1.5;
const SHOWN_AFTER: f32 = 0.1;

/// Simulated seconds for each real second.
const SPEED: f64 = 0.45;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Highlight>()
        .add_observer(reset)
        .add_observer(|_: On<Jumped>, mut highlight: ResMut<Highlight>| highlight.due = None)
        .add_systems(Update, (choose_point, play).chain().before(SetSpeed));
}

#[derive(Resource, Default)]
struct Highlight {
    /// The tick of the verdict that is about to be shown again, and the camera for it.
    due: Option<(u64, Viewpoint)>,
    showing: Option<Showing>,
    /// The points that had been played at the last highlight.
    last_point: usize,
}

struct Showing {
    tick: f64,
    last_tick: u64,
}

fn reset(
    _: On<SceneSpawned>,
    mut highlight: ResMut<Highlight>,
    mut screen: ResMut<Screen>,
    mut camera: ResMut<CameraOverride>,
) {
    (*highlight, screen.highlight, camera.0) = (default(), false, None);
}

fn choose_point(
    mut verdicts: MessageReader<Verdict>,
    (game, court): (If<Res<Match>>, If<Res<Court>>),
    (settings, clock): (Res<Settings>, Res<Clock>),
    arms: Query<(&Arm, Option<&LastShot>)>,
    players: Query<(), With<Player>>,
    mut highlight: ResMut<Highlight>,
) {
    let Some(verdict) = verdicts.read().last() else { return };
    let Some((winner, _)) = verdict.winner.and_then(|winner| arms.get(winner).ok()) else { return };
    let rallies = &game.statistics().rally_lengths;
    let shots = arms.iter().filter_map(|(_, shot)| shot.filter(|it| it.ball == verdict.ball));
    let last_stroke =
        shots.filter(|shot| shot.speed > 0.0).max_by(|a, b| a.time.total_cmp(&b.time));
    let is_winner = matches!(verdict.reason, Reason::Fault(ending) if ending.is_whiff())
        && last_stroke.is_some_and(|shot| shot.speed >= WINNER_SPEED);
    let is_great = is_winner || rallies.last().is_some_and(|strokes| *strokes >= LONG_RALLY);
    let is_spaced =
        highlight.last_point == 0 || rallies.len() >= highlight.last_point + MIN_POINTS_APART;
    if settings.highlights
        && !players.is_empty()
        && (is_great && is_spaced || game.winner().is_some())
    {
        // From the side that faces the umpire, beside the loser, looking toward the winner.
        let toward_loser = winner.end.turn(Vec3::NEG_Z);
        let position = court.centre + Vec3::new(3.6, 0.9, 0.0) + 3.4 * toward_loser;
        let look_at = court.centre + 0.15 * Vec3::Y + 0.3 * toward_loser;
        highlight.due = Some((clock.ticks(), Viewpoint { position, look_at }));
        highlight.last_point = rallies.len();
    }
}

fn play(
    (time, timeline): (Res<Time<Real>>, Timeline),
    (shortcuts, touches): (Shortcuts, Res<Touches>),
    mut highlight: ResMut<Highlight>,
    mut screen: ResMut<Screen>,
    mut camera: ResMut<CameraOverride>,
    mut commands: Commands,
) {
    let is_free = !screen.is_frozen() && !screen.lab && !screen.online && !timeline.is_replay();
    let due = highlight.due.take_if(|(verdict, _)| timeline.now() >= *verdict + ticks_in(DELAY));
    let is_skipped =
        due.is_none() && (shortcuts.new_presses().next().is_some() || touches.any_just_pressed());
    if let Some((verdict, viewpoint)) = due.filter(|_| is_free) {
        let tick = verdict.saturating_sub(ticks_in(SHOWN_BEFORE)) as f64;
        highlight.showing = Some(Showing { tick, last_tick: verdict + ticks_in(SHOWN_AFTER) });
        (screen.highlight, camera.0) = (true, Some(viewpoint));
    }
    let Some(showing) = &mut highlight.showing else { return };
    showing.tick += time.delta_secs_f64() * SPEED * TICK_RATE;
    if is_skipped || showing.tick as u64 > showing.last_tick {
        // Play goes on from the end of the history, so this does not count as a rewind.
        commands.queue(Seek::to(*timeline.span().end()));
        (highlight.showing, screen.highlight, camera.0) = (None, false, None);
    } else {
        commands.queue(Seek::to(showing.tick as u64));
    }
}

pub(super) fn show(mut contexts: EguiContexts, screen: Res<Screen>) -> Result {
    let context = contexts.ctx_mut()?;
    if screen.highlight {
        let skip =
            if ScreenLayout::of(context).is_touch() { "Tap to skip" } else { "Any button skips" };
        theme::hud_box(context, theme::area("highlight", Align2::LEFT_TOP, 0.0), |ui| {
            ui.label(RichText::new("Replay").size(22.0).color(theme::ACCENT));
            ui.label(theme::dim(skip));
        });
    }
    Ok(())
}
