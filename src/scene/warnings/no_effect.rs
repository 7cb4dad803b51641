//! Warns of fields that can have no effect, given the rest of the scene.
//!
//! Only the scene's own file is looked at, since a base's field may matter to another scene. A
//! field that makes no sense in any scene, such as `speed` without `to`, is an error instead.

use std::sync::Arc;

use super::no_effect_on_solids::{hinge, solid};
use crate::{
    practice::Order,
    scene::{
        document::SceneFault,
        format::{
            BallSpec, EntitySpec, JellySpec, MachineSpec, ScatterSpec, SceneFile, ShotSpec,
            SurfaceSpec, VarySpec,
        },
        layers::LayerNames,
        loading::Scene,
    },
};

/// The warnings, with their paths from the top of the scene's own file.
pub(super) fn find(scene: &Scene) -> impl Iterator<Item = SceneFault> {
    let facts = SceneFacts::of(scene);
    let top_level = settings(&scene.own_settings, &facts);
    let own = scene.members.iter().filter(|it| Arc::ptr_eq(&it.document, &scene.documents()[0]));
    top_level.0.into_iter().chain(own.flat_map(move |member| {
        let warnings = entity(&member.spec, &facts).0.into_iter();
        warnings.map(|fault| fault.in_item("entities", member.index))
    }))
}

/// What the scene as a whole has, bases included.
struct SceneFacts<'a> {
    layers: &'a LayerNames,
    /// A machine or a controlled paddle, which may serve, counts as many balls.
    balls: usize,
    /// The balls that are not ghosts.
    colliding_balls: usize,
    first_court: Option<&'a EntitySpec>,
    has_table: bool,
    has_machine: bool,
    has_controlled_paddle: bool,
    has_rubber_fan: bool,
    has_air_fan: bool,
    has_randomness: bool,
    is_vacuum: bool,
}

impl<'a> SceneFacts<'a> {
    fn of(scene: &'a Scene) -> Self {
        let mut facts = Self {
            layers: &scene.layers,
            balls: 0,
            colliding_balls: 0,
            first_court: None,
            has_table: false,
            has_machine: false,
            has_controlled_paddle: false,
            has_rubber_fan: false,
            has_air_fan: false,
            has_randomness: false,
            is_vacuum: scene.air().density == 0.0,
        };
        for spec in scene.members.iter().map(|member| &member.spec) {
            match spec {
                EntitySpec::Ball(ball) => {
                    facts.balls += ball.vary.as_ref().map_or(1, VarySpec::count);
                    facts.colliding_balls += usize::from(collides(ball));
                    facts.has_rubber_fan |= matches!(ball.vary, Some(VarySpec::Rubber { .. }));
                    facts.has_air_fan |= varies_air(ball);
                }
                EntitySpec::Balls(balls) => {
                    facts.balls += balls.count as usize;
                    facts.colliding_balls += balls.count as usize * usize::from(!balls.ball.ghost);
                    facts.has_randomness = true;
                }
                EntitySpec::Machine(machine) => {
                    facts.has_machine = true;
                    facts.has_randomness |= machine.order == Order::Shuffled
                        || machine.scatter.is_some()
                        || machine.shots.iter().any(|shot| shot.scatter.is_some());
                }
                EntitySpec::Paddle(paddle) if paddle.control.is_some() => {
                    (facts.has_controlled_paddle, facts.has_randomness) = (true, true);
                }
                EntitySpec::Court(_) => facts.first_court = facts.first_court.or(Some(spec)),
                EntitySpec::Table(_) => facts.has_table = true,
                _ => {}
            }
        }
        if facts.has_machine || facts.has_controlled_paddle {
            (facts.balls, facts.colliding_balls) = (usize::MAX, usize::MAX);
        }
        facts
    }
}

/// Whether the ball can touch other balls.
fn collides(ball: &BallSpec) -> bool {
    !ball.ghost && ball.vary.is_none()
}

fn varies_air(ball: &BallSpec) -> bool {
    matches!(ball.vary, Some(VarySpec::AirDensity { .. }))
}

/// The warnings about one value, with their paths from that value.
#[derive(Default)]
pub(super) struct IgnoredFields(pub Vec<SceneFault>);

impl IgnoredFields {
    /// If `is_ignored`, warns that the field at `path` has no effect, for the `reason`.
    pub fn add(&mut self, is_ignored: bool, path: &[&'static str], reason: &str) {
        if let Some(field) = path.last().filter(|_| is_ignored) {
            let fault = SceneFault::new(format!("`{field}` has no effect: {reason}"));
            self.0.push(path.iter().rev().fold(fault, |fault, field| fault.in_field(field)));
        }
    }

    pub fn add_surface(&mut self, field: &'static str, surface: &Option<SurfaceSpec>) {
        let is_ignored = matches!(
            surface,
            Some(SurfaceSpec::Custom { friction, grip: Some(_), .. }) if friction.0 == 0.0
        );
        self.add(is_ignored, &[field, "grip"], "the surface has no `friction`");
    }
}

fn settings(file: &SceneFile, facts: &SceneFacts) -> IgnoredFields {
    let mut ignored = IgnoredFields::default();
    let has_wind = file.air.is_some_and(|air| air.wind.is_some());
    let has_no_air = facts.is_vacuum && !facts.has_air_fan;
    ignored.add(has_wind && has_no_air, &["air", "wind"], "the air's density is 0");
    let is_fixed = !facts.has_randomness;
    ignored.add(file.seed.is_some() && is_fixed, &["seed"], "nothing in the scene is random");
    ignored
}

fn entity(spec: &EntitySpec, facts: &SceneFacts) -> IgnoredFields {
    let mut ignored = IgnoredFields::default();
    // A game may draw an entity that has its components.
    let is_invisible = spec.components().0.is_empty();
    match spec {
        EntitySpec::Ball(spec) => return ball(spec, facts),
        EntitySpec::Machine(spec) => return machine(spec),
        EntitySpec::Jelly(spec) => return jelly(spec, facts),
        EntitySpec::Balls(spec) => {
            let mut each = ball(&BallSpec { serve: false, ..spec.ball.clone() }, facts);
            each.add(spec.ball.serve, &["serve"], "only a single `Ball` can be a serve");
            let has_both = spec.ball.colour.is_some() && !spec.colours.is_empty();
            each.add(has_both, &["colour"], "`colours` replaces it");
            ignored.0.extend(each.0.into_iter().map(|fault| fault.in_field("ball")));
        }
        EntitySpec::Paddle(spec) => {
            let is_replaced = facts.has_rubber_fan && spec.control.is_none();
            for (field, rubber) in [("rubber", &spec.rubber), ("backhand", &spec.backhand)] {
                ignored.add(is_replaced && rubber.is_some(), &[field], "a ball's `vary` sets it");
                ignored.add_surface(field, rubber);
            }
        }
        EntitySpec::Target(spec) => {
            ignored.add(spec.points.is_some() && !facts.has_machine, &["points"], NO_DRILL);
        }
        EntitySpec::Box(_)
        | EntitySpec::Capsule(_)
        | EntitySpec::Cylinder(_)
        | EntitySpec::Mesh(_)
        | EntitySpec::Compound(_) => {
            return spec.solid().map(|fields| solid(&fields, facts.layers)).unwrap_or_default();
        }
        EntitySpec::Hinge(spec) => return hinge(spec),
        EntitySpec::Court(court) => {
            ignored.add(
                is_invisible && court.colour.is_some(),
                &["colour"],
                "a court is not drawn",
            );
            let is_extra = facts.first_court.is_some_and(|first| !std::ptr::eq(first, spec));
            for (field, is_given) in [
                ("width", court.width.is_some()),
                ("length", court.length.is_some()),
                ("net_height", court.net_height.is_some()),
                ("surface", court.surface.is_some()),
            ] {
                ignored.add(is_extra && is_given, &[field], "only the first court is played on");
            }
            ignored.add_surface("surface", &court.surface);
        }
        EntitySpec::Entity(spec) => {
            let is_ignored = is_invisible && spec.colour.is_some();
            ignored.add(is_ignored, &["colour"], "an `Entity` is not drawn");
        }
        EntitySpec::Floor(spec) => ignored.add_surface("surface", &spec.surface),
        EntitySpec::Table(spec) => ignored.add_surface("surface", &spec.surface),
        EntitySpec::Net(spec) => ignored.add_surface("surface", &spec.surface),
        EntitySpec::Plane(spec) => ignored.add_surface("surface", &spec.surface),
        EntitySpec::Pocket(_) | EntitySpec::Pattern(_) => {}
    }
    ignored
}

const NO_DRILL: &str = "only a machine's drill has a score, and there is no machine";

fn ball(spec: &BallSpec, facts: &SceneFacts) -> IgnoredFields {
    let mut ignored = IgnoredFields::default();
    let is_alone = !collides(spec) || facts.colliding_balls < 2;
    ignored.add(
        spec.surface.is_some() && is_alone,
        &["surface"],
        "it is for contact with other balls, and this ball can touch none; \
         a bounce off a solid follows the solid's `surface`",
    );
    ignored.add_layers(spec.layers(), facts.layers);
    let slides = spec.bounce.is_some_and(|bounce| {
        bounce.grip.is_some() && bounce.friction.is_some_and(|friction| friction.0 == 0.0)
    });
    ignored.add(slides, &["bounce", "grip"], "the bounce has no `friction`");
    ignored.add(spec.ghost && facts.balls < 2, &["ghost"], "there is no other ball");
    let has_no_air = facts.is_vacuum && !varies_air(spec);
    ignored.add(spec.aero.is_some() && has_no_air, &["aero"], "the air's density is 0");
    let has_receiver =
        facts.has_controlled_paddle && (facts.has_table || facts.first_court.is_some());
    ignored.add(
        spec.serve && spec.to.is_none() && !has_receiver,
        &["serve"],
        "the ball has no `to`, and no player at a table receives it",
    );

    let (launch, spin) = (spec.launch.unwrap_or_default(), spec.spin.unwrap_or_default());
    let varied: Option<(bool, [&str; 2])> = match spec.vary {
        Some(VarySpec::Top { .. }) if spin.back.is_some() => Some((true, ["spin", "back"])),
        Some(VarySpec::Top { .. }) => Some((spin.top.is_some(), ["spin", "top"])),
        Some(VarySpec::Side { .. }) => Some((spin.side.0 != 0.0, ["spin", "side"])),
        Some(VarySpec::Cork { .. }) => Some((spin.cork.0 != 0.0, ["spin", "cork"])),
        Some(VarySpec::Speed { .. }) => Some((launch.speed.0 != 0.0, ["launch", "speed"])),
        Some(VarySpec::Elevation { .. }) => {
            Some((launch.elevation.0 != 0.0, ["launch", "elevation"]))
        }
        Some(VarySpec::Heading { .. }) => Some((launch.heading.0 != 0.0, ["launch", "heading"])),
        _ => None,
    };
    // A shot with `to` is solved with its own spin, before the sweep.
    if let Some((is_given, path)) = varied.filter(|_| spec.to.is_none()) {
        ignored.add(is_given, &path, "`vary` sets it");
    }
    let is_still = launch.speed.0 == 0.0 && !matches!(spec.vary, Some(VarySpec::Speed { .. }));
    // The heading also sets the axes of the spin.
    let has_no_spin = spec.spin.is_none() && spec.vary.is_none();
    for (field, is_given) in [
        ("elevation", launch.elevation.0 != 0.0),
        ("heading", launch.heading.0 != 0.0 && has_no_spin),
    ] {
        ignored.add(is_still && is_given, &["launch", field], "the launch has no `speed`");
    }
    ignored
}

fn jelly(spec: &JellySpec, facts: &SceneFacts) -> IgnoredFields {
    let mut ignored = IgnoredFields::default();
    let never_breaks = spec.pieces.is_some_and(|pieces| pieces.0 == 1);
    for (field, is_given) in [
        ("strength", spec.strength.is_some()),
        ("inside", spec.inside.is_some()),
        ("points", spec.points.is_some()),
    ] {
        ignored.add(never_breaks && is_given, &[field], "with `pieces: 1` it never breaks");
    }
    ignored.add(
        !never_breaks && spec.points.is_some() && !facts.has_machine,
        &["points"],
        NO_DRILL,
    );
    ignored
}

fn machine(spec: &MachineSpec) -> IgnoredFields {
    let mut ignored = IgnoredFields::default();
    let has_one_shot = spec.shots.len() == 1;
    let one_shot = "the machine has only one shot";
    ignored.add(has_one_shot && spec.order == Order::Shuffled, &["order"], one_shot);
    if let Some(scatter) = &spec.scatter {
        let users: Vec<_> = spec.shots.iter().filter(|shot| shot.scatter.is_none()).collect();
        ignored.add(users.is_empty(), &["scatter"], "every shot has its own");
        if !users.is_empty() {
            add_scatter(&mut ignored, scatter, &users);
        }
    }
    for (index, shot) in spec.shots.iter().enumerate() {
        let mut own = IgnoredFields::default();
        own.add(has_one_shot && shot.times.is_some(), &["times"], one_shot);
        own.add(has_one_shot && shot.weight.is_some(), &["weight"], one_shot);
        if let Some(scatter) = &shot.scatter {
            add_scatter(&mut own, scatter, &[shot]);
        }
        ignored.0.extend(own.0.into_iter().map(|fault| fault.in_item("shots", index)));
    }
    ignored
}

/// Warns of the parts of `scatter` that apply to none of `shots`.
fn add_scatter(ignored: &mut IgnoredFields, scatter: &ScatterSpec, shots: &[&ShotSpec]) {
    let is_aimed = shots.iter().any(|shot| shot.to.is_some());
    let is_launched = shots.iter().any(|shot| shot.launch.is_some());
    let has_speed = is_launched || shots.iter().any(|shot| shot.speed.is_some());
    for (field, value, applies, needed) in [
        ("across", scatter.across.0, is_aimed, "`to`"),
        ("along", scatter.along.0, is_aimed, "`to`"),
        ("angle", scatter.angle.0, is_launched, "`launch`"),
        ("speed", scatter.speed.0, has_speed, "`launch` or `speed`"),
    ] {
        let reason = format!("it scatters only shots that have {needed}");
        ignored.add(value != 0.0 && !applies, &["scatter", field], &reason);
    }
}
