//! Reads and edits a draft's entities. An entity of a base is copied into the draft when it is
//! edited.

use std::sync::Arc;

use bevy::math::Vec3;

use super::{draft::Draft, form::Variant, relative_paths::rebase_paths, tree::RonNode};
use crate::{
    physics::{Launch, Motion},
    scene::{
        builders, diagnostic::Diagnostic, extensions::Extensions, format::EntitySpec,
        loading::SceneEntity, outline::PathStep,
    },
};

pub(super) const ENTITIES: PathStep = PathStep::Field("entities");
const WITHOUT: PathStep = PathStep::Field("without");
const NAME: PathStep = PathStep::Field("name");

/// How far to the right of its original a copy stands, m.
const DUPLICATE_OFFSET: f32 = 0.1;

/// The part of a scene that an edit applies to.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum EditTarget {
    /// The top level.
    #[default]
    Scene,
    /// The entity of this name.
    Entity(String),
}

/// Sets the field at `path` within an [`EditTarget`], or removes it if there is no `value`.
#[derive(Debug, Clone)]
pub(crate) struct FieldChange {
    pub path: Vec<PathStep>,
    pub value: Option<RonNode>,
}

impl FieldChange {
    pub fn set(fields: &[&'static str], value: RonNode) -> Self {
        Self { value: Some(value), ..Self::remove(fields) }
    }

    pub fn remove(fields: &[&'static str]) -> Self {
        Self { path: fields.iter().copied().map(PathStep::Field).collect(), value: None }
    }

    fn apply(&self, node: &mut RonNode) {
        match &self.value {
            Some(value) => node.set(&self.path, value.clone()),
            None => node.remove(&self.path),
        }
    }
}

impl Draft {
    /// The names of the scene's entities, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.scene().members.iter().map(|member| member.name.as_str())
    }

    /// The entry of this name, if there is one.
    pub fn entry_named(&self, name: &str) -> Option<EditTarget> {
        self.member(name).map(|_| EditTarget::Entity(name.to_owned()))
    }

    /// The `position` of a solid or a table, written or not. Their entities may be elsewhere.
    pub fn solid_position(&self, name: &str) -> Option<Vec3> {
        match &self.member(name)?.0.spec {
            EntitySpec::Table(spec) => Some(spec.position.0),
            spec => spec.solid().map(|solid| solid.position),
        }
    }

    /// What is written for `entry`, here or in a base.
    pub fn node(&self, entry: &EditTarget) -> Option<&RonNode> {
        let EditTarget::Entity(name) = entry else { return self.trees[0].values().next() };
        let (member, layer) = self.member(name)?;
        self.trees[layer].get(&[PathStep::Item(0), ENTITIES, PathStep::Item(member.index)])
    }

    /// How a `Ball` starts, before any `vary`.
    pub fn launch(&self, name: &str) -> Option<(Launch, Motion)> {
        let EntitySpec::Ball(spec) = &self.member(name)?.0.spec else { return None };
        builders::start(spec, &self.scene().context(&Extensions::default())).ok()
    }

    /// The value of a top-level field in the nearest base that has it.
    pub fn inherited(&self, field: &'static str) -> Option<&RonNode> {
        let is_own = matches!(field, "base" | "without" | "title" | "drills" | "expect");
        let bases = self.trees[1..].iter().filter(|_| !is_own);
        bases.into_iter().find_map(|base| base.get(&[PathStep::Item(0), PathStep::Field(field)]))
    }

    /// The entity, and the index of its file: 0 is the scene's own, and the bases follow.
    fn member(&self, name: &str) -> Option<(&SceneEntity, usize)> {
        let scene = self.scene();
        let member = scene.members.iter().find(|member| member.name == name)?;
        let layer =
            scene.documents().iter().position(|file| Arc::ptr_eq(file, &member.document))?;
        Some((member, layer))
    }

    /// The entity as it would be written in the scene's own file.
    fn copy(&self, name: &str) -> Option<RonNode> {
        let mut node = self.node(&EditTarget::Entity(name.to_owned()))?.clone();
        rebase_paths(&mut node, &self.member(name)?.0.document.source, self.scene().source());
        Some(node)
    }

    /// Applies all of the changes or none, and returns the target under the name that it then has.
    pub fn change(
        &mut self,
        entry: &EditTarget,
        changes: &[FieldChange],
    ) -> Result<EditTarget, Diagnostic> {
        let apply = |node: &mut RonNode| changes.iter().for_each(|change| change.apply(node));
        let EditTarget::Entity(name) = entry else {
            return self.edit(apply).map(|()| EditTarget::Scene);
        };
        let Some((index, mut node)) = self.own_copy(name, &mut self.own_count()) else {
            return Ok(EditTarget::Scene);
        };
        let old_name = node.field("name").cloned();
        apply(&mut node);
        let is_renamed = node.field("name") != old_name.as_ref();
        let frees_name = is_renamed && self.inherits(name);
        let mut count = self.own_count().max(index + 1);
        let hinges = node.field("name").filter(|_| is_renamed).map(|new_name| {
            let renamed = self.hinges_on(name).filter_map(|(hinge, field)| {
                let (index, mut node) = self.own_copy(hinge, &mut count)?;
                node.set(&[PathStep::Field(field)], new_name.clone());
                Some((index, node))
            });
            renamed.collect::<Vec<_>>()
        });
        self.edit(|scene| {
            for (index, node) in [(index, node)].into_iter().chain(hinges.into_iter().flatten()) {
                let path = [ENTITIES, PathStep::Item(index)];
                match scene.get_mut(&path) {
                    Some(own) => *own = node,
                    None => scene.set(&path, node),
                }
            }
            if frees_name {
                exclude(scene, name);
            }
        })?;
        Ok(self.own(index))
    }

    /// The entity to edit, and its index in the scene's own list. That of a base goes after the
    /// `count` that are there, which then grows by one.
    pub(super) fn own_copy(&self, name: &str, count: &mut usize) -> Option<(usize, RonNode)> {
        let ((member, layer), mut node) = (self.member(name)?, self.copy(name)?);
        if layer == 0 {
            return Some((member.index, node));
        }
        set_name(&mut node, name);
        *count += 1;
        Some((*count - 1, node))
    }

    /// The name of each hinge that joins the entity `name`, and the field in which it does.
    fn hinges_on(&self, name: &str) -> impl Iterator<Item = (&str, &'static str)> {
        self.scene().members.iter().filter_map(move |member| match &member.spec {
            EntitySpec::Hinge(hinge) if hinge.body == name => Some((member.name.as_str(), "body")),
            EntitySpec::Hinge(hinge) if hinge.base.as_deref() == Some(name) => {
                Some((member.name.as_str(), "base"))
            }
            _ => None,
        })
    }

    /// The first entity that could be the `base` of the hinge `name`.
    pub fn possible_base(&self, name: &str) -> Option<&str> {
        let EntitySpec::Hinge(hinge) = &self.member(name)?.0.spec else { return None };
        let mut others = self.scene().members.iter().filter(|member| member.name != hinge.body);
        let base = others.find(|member| match &member.spec {
            EntitySpec::Floor(_) | EntitySpec::Table(_) | EntitySpec::Plane(_) => true,
            spec => spec.solid().is_some_and(|solid| !solid.sensor),
        });
        base.map(|member| member.name.as_str())
    }

    /// Adds a new entity of the kind `variant`. A hinge is put on the `selected` solid, or else on
    /// the last dynamic one.
    pub fn add_new(
        &mut self,
        variant: &Variant,
        selected: &EditTarget,
    ) -> Result<EditTarget, Diagnostic> {
        let mut node = variant.start.clone();
        if node.name() == "Hinge" {
            let members = self.scene().members.iter();
            let solids = members.filter_map(|member| Some((&member.name, member.spec.solid()?)));
            let is_selected =
                |name: &String| matches!(selected, EditTarget::Entity(own) if own == name);
            let candidates =
                solids.filter(|(name, solid)| is_selected(name) || solid.mass.is_some());
            let Some((body, _)) = candidates.max_by_key(|(name, _)| is_selected(name)) else {
                let message = "a hinge needs a solid with a `mass`, so add one first";
                return Err(Diagnostic::error(&self.scene().source().to_string(), message));
            };
            node.set(&[PathStep::Field("body")], RonNode::text(body));
        }
        self.add(node, &variant.start.name().to_lowercase())
    }

    /// Adds an entity, under the first free name that is made from `stem`.
    pub fn add(&mut self, mut node: RonNode, stem: &str) -> Result<EditTarget, Diagnostic> {
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut names = std::iter::once(stem.to_owned()).chain(numbered);
        set_name(&mut node, &names.find(|name| self.member(name).is_none()).unwrap_or_default());
        let index = self.own_count();
        self.edit(|scene| scene.set(&[ENTITIES, PathStep::Item(index)], node))?;
        Ok(self.own(index))
    }

    /// Adds a copy of an entity, a little to its right.
    pub fn duplicate(&mut self, name: &str) -> Result<EditTarget, Diagnostic> {
        let Some(mut node) = self.copy(name) else { return Ok(EditTarget::Scene) };
        let across = [PathStep::Field("position"), PathStep::Item(0)];
        if let Some(x) = node.get(&across).and_then(RonNode::read::<f32>) {
            node.set(&across, RonNode::number(((x + DUPLICATE_OFFSET) * 1e4).round() / 1e4));
        }
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '#');
        self.add(node, if stem.is_empty() { name } else { stem })
    }

    /// Deletes an entity, and the hinges that join it.
    pub fn delete(&mut self, name: &str) -> Result<EditTarget, Diagnostic> {
        let hinges = self.hinges_on(name).map(|(hinge, _)| hinge);
        let names: Vec<_> = hinges.chain([name]).map(str::to_owned).collect();
        let members = names.iter().filter_map(|name| self.member(name));
        let mut own: Vec<_> =
            members.filter(|(_, layer)| *layer == 0).map(|(member, _)| member.index).collect();
        own.sort_unstable();
        let inherited: Vec<_> = names.iter().filter(|name| self.inherits(name)).collect();
        self.edit(|scene| {
            own.iter().rev().for_each(|&index| scene.remove(&[ENTITIES, PathStep::Item(index)]));
            inherited.iter().for_each(|name| exclude(scene, name));
        })
        .map(|()| EditTarget::Scene)
    }

    /// Whether a base's entity of this name would show, were the scene's own not there.
    fn inherits(&self, name: &str) -> bool {
        let without =
            self.trees[0].get(&[PathStep::Item(0), WITHOUT]).into_iter().flat_map(RonNode::values);
        self.member(name).is_some_and(|(member, layer)| layer > 0 || member.replaces)
            && without.filter_map(RonNode::read::<String>).all(|left_out| left_out != name)
    }

    pub(super) fn own_count(&self) -> usize {
        self.trees[0].get(&[PathStep::Item(0), ENTITIES]).map_or(0, |list| list.values().len())
    }

    /// The entity at this index in the scene's own list.
    fn own(&self, index: usize) -> EditTarget {
        let scene = self.scene();
        let mut own = scene
            .members
            .iter()
            .filter(|member| Arc::ptr_eq(&member.document, &scene.documents()[0]));
        own.find(|member| member.index == index)
            .map(|member| EditTarget::Entity(member.name.clone()))
            .unwrap_or_default()
    }
}

/// Sets `name`. If the entity had none, it becomes the first field.
pub(super) fn set_name(node: &mut RonNode, name: &str) {
    let is_new = node.field("name").is_none();
    node.set(&[NAME], RonNode::text(name));
    node.items.rotate_right(usize::from(is_new));
}

fn exclude(scene: &mut RonNode, name: &str) {
    scene.set(&[WITHOUT, PathStep::Item(usize::MAX)], RonNode::text(name));
}
