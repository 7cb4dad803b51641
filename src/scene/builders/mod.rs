//! Turns each entity's spec into components.

mod balls;
mod context;
mod entity;
mod equipment;
mod fan;
mod hinge;
mod jelly;
mod machine;
mod markers;
mod pattern;
mod play;
mod rubber_lanes;
mod solids;

use bevy::platform::collections::HashSet;

pub(super) use self::{
    balls::start,
    context::BuildContext,
    entity::EntityBuilder,
    hinge::link_hinges,
    play::{check_match, new_match},
};
use super::{components::SpawnedFrom, document::SceneFault, format::EntitySpec};

/// The entities for `spec`. Only `Balls`, fans and the paddles of a fan of rubbers give several.
pub(super) fn build(
    name: &str,
    spec: &EntitySpec,
    context: &BuildContext,
) -> Result<Vec<EntityBuilder>, SceneFault> {
    if name.trim().is_empty() {
        return Err(SceneFault::new("a name cannot be blank")
            .help("leave `name` out to get a default")
            .in_field("name"));
    }
    let origin = SpawnedFrom(name.into());
    let marked = builders(name, spec, context)?.into_iter().map(|builder| {
        let is_renamed = builder.name != name;
        builder.maybe(is_renamed.then(|| origin.clone()))
    });
    Ok(marked.collect())
}

fn builders(
    name: &str,
    spec: &EntitySpec,
    context: &BuildContext,
) -> Result<Vec<EntityBuilder>, SceneFault> {
    let entity = EntityBuilder::new(name);
    Ok(vec![match spec {
        EntitySpec::Balls(spec) => return balls::build_many(name, spec, context),
        EntitySpec::Ball(spec) => return balls::build_one(name, spec, context),
        EntitySpec::Floor(spec) => equipment::floor(entity, spec, context),
        EntitySpec::Table(spec) => equipment::table(entity, spec, context),
        EntitySpec::Net(spec) => equipment::net(entity, spec, context)?,
        EntitySpec::Plane(spec) => equipment::plane(entity, spec, context),
        EntitySpec::Box(_)
        | EntitySpec::Capsule(_)
        | EntitySpec::Cylinder(_)
        | EntitySpec::Mesh(_)
        | EntitySpec::Compound(_) => {
            let solid = spec.solid().map(|solid| solids::build(entity, &solid, context));
            return solid.into_iter().collect();
        }
        EntitySpec::Hinge(spec) => hinge::build(entity, spec, context)?,
        EntitySpec::Pocket(spec) => equipment::pocket(entity, spec),
        EntitySpec::Paddle(spec) => return equipment::paddles(name, spec, context),
        EntitySpec::Machine(spec) => machine::build(entity, spec, context)?,
        EntitySpec::Pattern(spec) => pattern::build(entity, spec, context)?,
        EntitySpec::Target(spec) => play::target(entity, spec, context),
        EntitySpec::Jelly(spec) => jelly::build(entity, spec, context.scene.jellies.named(name)),
        EntitySpec::Court(spec) => markers::court(entity, spec, context),
        EntitySpec::Entity(spec) => markers::bare(entity, spec),
    }])
}

/// Refuses a name that is taken, or that a machine or a server will give to one of its balls.
pub(super) fn check_names<'a>(
    all: impl Iterator<Item = (usize, &'a EntityBuilder)> + Clone,
) -> Result<(), (usize, SceneFault)> {
    let feeders: HashSet<_> = all
        .clone()
        .filter(|(_, builder)| builder.spawns_balls)
        .map(|(_, builder)| builder.name.as_str())
        .collect();
    let mut names = HashSet::new();
    for (index, EntityBuilder { name, .. }) in all {
        let is_fed = name
            .rsplit_once('#')
            .is_some_and(|(stem, number)| feeders.contains(stem) && number.parse::<u32>().is_ok());
        if is_fed || !names.insert(name) {
            let fault =
                SceneFault::new(format!("the name \"{name}\" is also that of a numbered ball"));
            return Err((index, fault.help("give this entity another name").in_field("name")));
        }
    }
    Ok(())
}
