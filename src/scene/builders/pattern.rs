//! Builds `Pattern`, and refuses one that could not be played.

use super::{context::BuildContext, entity::EntityBuilder};
use crate::{
    physics::End,
    practice::Spot,
    scene::{
        document::{SceneFault, only_with},
        format::{
            Control, EntitySpec, PartnerShotSpec, PatternSpec, SpinSpec, SpotSpec, StrokeSpec,
        },
    },
    striking::{Hand, Stroke},
    table_tennis::{Opponent, PartnerShot, Pattern, PatternStroke, PupilStroke},
};

/// The radius of a pupil's target, m.
const DEFAULT_RADIUS: f32 = 0.3;

pub(super) fn build(
    entity: EntityBuilder,
    spec: &PatternSpec,
    context: &BuildContext,
) -> Result<EntityBuilder, SceneFault> {
    let pupil_end = check_players(&entity.name, spec, context)?;
    let is_pupils = |stroke: &StrokeSpec| matches!(stroke, StrokeSpec::Pupil { .. });
    if !spec.strokes.iter().any(is_pupils) {
        return Err(SceneFault::new("a pattern needs a stroke for the pupil")
            .help("add `strokes: [Pupil(to: (Backhand, Short))]`")
            .in_field("strokes"));
    }
    if let Some(index) =
        spec.strokes.array_windows().position(|[a, b]| is_pupils(a) == is_pupils(b))
    {
        return Err(SceneFault::new("the same player cannot strike twice in a row")
            .help("`Pupil` and `Partner` take turns; `Pupil()` is any stroke to anywhere")
            .in_item("strokes", index + 1));
    }
    let strokes = spec.strokes.iter().enumerate().map(|(index, own)| {
        stroke(own, index, pupil_end, context).map_err(|fault| fault.in_item("strokes", index))
    });
    let repeat = spec.repeat.map_or((0, 1), |it| (it.from.get() as usize - 1, it.times.get()));
    let period = spec.strokes.len().saturating_sub(repeat.0);
    if spec.repeat.is_some() && (period == 0 || period % 2 == 1) {
        return Err(SceneFault::new(
            "an even number of strokes must repeat, so that turns alternate",
        )
        .help(format!("the pattern has {} strokes, and `from` counts from 1", spec.strokes.len()))
        .in_field("repeat"));
    }
    Ok(entity.with(Pattern {
        strokes: strokes.collect::<Result<_, _>>()?,
        repeat,
        free_ending: spec.free_ending.map(|ending| {
            let level = ending.level.map_or(Opponent::default().level, |level| level.0);
            Opponent::new(level, ending.style.unwrap_or_default())
        }),
        rallies: spec.rallies.map(u32::from),
        pupil_end,
    }))
}

/// The pupil's end, if the scene has the players that the pattern called `name` needs.
fn check_players(
    name: &str,
    spec: &PatternSpec,
    context: &BuildContext,
) -> Result<End, SceneFault> {
    let members = || context.scene.members.iter();
    let Some(&(pupil_end, _)) = context.players.first().filter(|_| context.court.is_some()) else {
        return Err(SceneFault::new("a pattern needs a table, and a paddle for the pupil")
            .help("add `base: \"builtin:hall\"`"));
    };
    let has_other_feed = members().any(|other| {
        other.name != name && matches!(other.spec, EntitySpec::Machine(_) | EntitySpec::Pattern(_))
    });
    if has_other_feed || context.has_match() {
        return Err(SceneFault::new(
            "a pattern cannot share a scene with a machine, a match or another pattern",
        )
        .help("a training plan, `drills: [\"first.ron\", \"second.ron\"]`, plays scenes in turn"));
    }
    let has_partner = members().any(|other| {
        matches!(&other.spec, EntitySpec::Paddle(paddle)
            if matches!(paddle.control, Some(Control::Partner { lives: None, .. }))
                && paddle.end.unwrap_or_default() != pupil_end)
    });
    if !has_partner && (spec.strokes.len() > 1 || spec.free_ending.is_some()) {
        let help = format!("add `Paddle(end: {:?}, control: Partner())`", pupil_end.other());
        return Err(SceneFault::new("this pattern needs a partner, with no `lives`").help(help));
    }
    Ok(pupil_end)
}

fn stroke(
    spec: &StrokeSpec,
    index: usize,
    pupil_end: End,
    context: &BuildContext,
) -> Result<PatternStroke, SceneFault> {
    match spec {
        StrokeSpec::Pupil { name, stroke, to, radius } => {
            only_with(("to", to.is_some()), &[("radius", radius.is_some())])?;
            let spot = to.map(|to| on_half(to, pupil_end.other(), context)).transpose()?;
            let stroke = stroke.map(Stroke::from);
            Ok(PatternStroke::Pupil(PupilStroke {
                name: name.clone().unwrap_or_else(|| describe(stroke, spot, index == 0)),
                stroke,
                target: spot.map(|spot| (spot, radius.map_or(DEFAULT_RADIUS, |radius| radius.0))),
            }))
        }
        StrokeSpec::Partner { shots } => {
            let built = shots.iter().enumerate().map(|(index, shot)| {
                partner_shot(shot, pupil_end, context)
                    .map_err(|fault| fault.in_item("shots", index))
            });
            let shots: Vec<_> = built.collect::<Result<_, _>>()?;
            if shots.iter().all(|shot| shot.weight == 0.0) {
                return Err(SceneFault::new("the partner needs a shot with a weight above 0")
                    .help("add `shots: [(to: (Middle, Long))]`")
                    .in_field("shots"));
            }
            Ok(PatternStroke::Partner(shots))
        }
    }
}

fn partner_shot(
    spec: &PartnerShotSpec,
    pupil_end: End,
    context: &BuildContext,
) -> Result<PartnerShot, SceneFault> {
    if spec.spin.is_some_and(|spin| spin.cork.0 != 0.0) {
        return Err(SceneFault::new("a partner's stroke gives no corkscrew")
            .help("remove `cork`")
            .in_field("spin"));
    }
    Ok(PartnerShot {
        to: on_half(spec.to, pupil_end, context)?,
        stroke: spec.stroke.map(Stroke::from),
        spin: spec.spin.map(|spin| SpinSpec::spin(Some(spin))).transpose()?,
        attack: spec.attack,
        weight: spec.weight.map_or(1.0, |weight| weight.0),
    })
}

/// The spot, if it is on the `receiver`'s half.
fn on_half(
    SpotSpec(spot): SpotSpec,
    receiver: End,
    context: &BuildContext,
) -> Result<Spot, SceneFault> {
    let court = context.court_or_regulation();
    let point = spot.point(&court, receiver, Hand::Right);
    (court.covers(point, 0.0) && court.end_of(point) == receiver).then_some(spot).ok_or_else(|| {
        SceneFault::new("this is not on the receiver's half of the table")
            .help("(x, z) is in metres, and the near end is +Z")
            .in_field("to")
    })
}

/// As in "Backspin serve, short to the backhand".
fn describe(stroke: Option<Stroke>, spot: Option<Spot>, is_serve: bool) -> String {
    let kind = match (stroke, is_serve) {
        (Some(Stroke::Block), true) => "Serve with no spin".to_owned(),
        (Some(stroke), true) => format!("{stroke} serve"),
        (Some(stroke), false) => stroke.to_string(),
        (None, true) => "Serve".to_owned(),
        (None, false) => "Any stroke".to_owned(),
    };
    match spot {
        Some(zone @ Spot::Zone(..)) => format!("{kind}, {zone}"),
        Some(_) => format!("{kind}, to the target"),
        None => kind,
    }
}
