//! The numbers of a scene by their paths, such as `ball.spin.top`, and the scene with other values
//! for some of them.

use super::{
    draft::Draft,
    entities::{ENTITIES, EditTarget},
    form::{Field, Form, Variant},
    printer,
    tree::RonNode,
};
use crate::scene::{
    diagnostic::{Diagnostic, nearest},
    format::NumberRange,
    loading::Scene,
    outline::PathStep,
    source::SceneSource,
};

/// A mistyped path is compared with the fields of at most this many entities.
const MAX_SUGGESTED_ENTITIES: usize = 200;

/// Pairs of fields of which a scene may have only one.
const EXCLUSIVE_FIELDS: [[&str; 2]; 2] = [["top", "back"], ["spin", "arrival_spin"]];

/// A number that a scene has, or could have.
#[derive(Debug, Clone)]
pub(crate) struct NumericField {
    /// The entity's name, unless it is at the top level, and then the fields. Items count from 1.
    pub path: String,
    pub target: EditTarget,
    pub range: NumberRange,
    pub is_whole: bool,
    steps: Vec<PathStep>,
    /// The parents that are not written, each with the value that it starts from.
    missing: Vec<(Vec<PathStep>, RonNode)>,
}

impl NumericField {
    /// The machine and the index of the shot that it is part of, if any.
    pub fn shot(&self) -> Option<(&str, usize)> {
        match (&self.target, &self.steps[..]) {
            (EditTarget::Entity(name), [PathStep::Field("shots"), PathStep::Item(index), ..]) => {
                Some((name, *index))
            }
            _ => None,
        }
    }

    fn child(&self, name: impl std::fmt::Display, step: PathStep) -> Self {
        let mut child = self.clone();
        child.path =
            if self.path.is_empty() { name.to_string() } else { format!("{}.{name}", self.path) };
        child.steps.push(step);
        child
    }

    fn find_in_fields(&self, fields: &[Field], node: &RonNode, found: &mut Vec<Self>) {
        let is_listed =
            |field: &&Field| !matches!(field.name, "entities" | "version" | "expect" | "");
        for field in fields.iter().filter(is_listed) {
            let mut child = self.child(field.name, field.step());
            let written = node.field(field.name);
            // A choice that is not made has no fields.
            if written.is_none() && matches!(field.form, Form::Choice(_) | Form::List(_)) {
                continue;
            } else if written.is_none() {
                child.missing.push((child.steps.clone(), field.start.clone()));
            }
            child.find(&field.form, written.unwrap_or(&field.start), found);
        }
    }

    fn find(self, form: &Form, node: &RonNode, found: &mut Vec<Self>) {
        let mut parts = |names: &[&str], range| {
            let part = |(index, name)| Self { range, ..self.child(name, PathStep::Item(index)) };
            found.extend(names.iter().enumerate().map(part));
        };
        match form {
            Form::Vector(range) => parts(&["x", "y", "z"], *range),
            Form::Spot => match node.values().filter_map(RonNode::read::<f32>).count() {
                2 => parts(&["x", "z"], NumberRange::ON_TABLE),
                3 => parts(&["x", "y", "z"], NumberRange::ON_TABLE),
                _ => {}
            },
            Form::Number(range) => found.push(Self { range: *range, ..self }),
            Form::Count(limits) => {
                let limits = limits.map(|limit| limit as f32);
                let slider_range = [limits[0], limits[1].min(limits[0] + 20.0)];
                let range = NumberRange { limits, slider_range, unit: "" };
                found.push(Self { range, is_whole: true, ..self });
            }
            Form::Record(fields) => self.find_in_fields(fields, node, found),
            Form::Choice(variants) => {
                if let Some(variant) = Variant::of(node, variants) {
                    self.find_in_fields(&variant.fields, node, found);
                }
            }
            Form::List(item) => {
                for (index, value) in node.values().enumerate() {
                    self.child(index + 1, PathStep::Item(index)).find(&item.form, value, found);
                }
            }
            Form::Flag | Form::Text | Form::Colour | Form::Components => {}
        }
    }
}

impl Draft {
    pub fn numeric_fields(&self, target: &EditTarget) -> Vec<NumericField> {
        let mut root = NumericField {
            path: String::new(),
            target: target.clone(),
            range: NumberRange::ON_TABLE,
            is_whole: false,
            steps: Vec::new(),
            missing: Vec::new(),
        };
        let (mut found, Some(node)) = (Vec::new(), self.node(target)) else { return Vec::new() };
        if let EditTarget::Entity(name) = target {
            root.path.clone_from(name);
            let fields = Variant::of(node, Form::entities()).map_or(&[][..], |it| &it.fields);
            root.find_in_fields(fields, node, &mut found);
        } else {
            root.find_in_fields(Form::scene(), node, &mut found);
        }
        found
    }

    /// The field at `path`, in any letter case, or else a message that suggests the nearest.
    pub fn numeric_field(&self, path: &str) -> Result<NumericField, String> {
        let wanted = path.trim().to_lowercase();
        let fields_of = |names: &mut dyn Iterator<Item = &str>| -> Vec<_> {
            let targets =
                names.map(|name| EditTarget::Entity(name.into())).chain([EditTarget::Scene]);
            targets.flat_map(|target| self.numeric_fields(&target)).collect()
        };
        let is_prefix = |name: &&str| wanted.starts_with(&format!("{}.", name.to_lowercase()));
        let mut named = fields_of(&mut self.names().filter(is_prefix));
        named.sort_by_key(|field| field.path != path);
        if let Some(field) = named.iter().find(|field| field.path.to_lowercase() == wanted) {
            return Ok(field.clone());
        }
        named.extend(fields_of(&mut self.names().take(MAX_SUGGESTED_ENTITIES)));
        let paths = || named.iter().map(|field| field.path.as_str());
        // A path that lacks only its beginning or its end is nearer than any other.
        let part = paths().find(|it| {
            it.ends_with(&format!(".{wanted}")) || it.starts_with(&format!("{wanted}."))
        });
        let near = part.or_else(|| nearest(&wanted, paths())).unwrap_or_default();
        Err(format!("the scene has no number at `{path}`; did you mean `{near}`?"))
    }

    /// The scene, ready to take any values for `fields`.
    pub fn template(&self, fields: &[NumericField]) -> SceneTemplate {
        let (mut tree, mut count) = (self.trees[0].clone(), self.own_count());
        let (mut places, mut copied) = (Vec::new(), Vec::<(&String, usize)>::new());
        for field in fields {
            let mut prefix = vec![PathStep::Item(0)];
            if let EditTarget::Entity(name) = &field.target {
                let known =
                    copied.iter().find(|(other, _)| *other == name).map(|(_, index)| *index);
                let index = known.or_else(|| {
                    let (index, node) = self.own_copy(name, &mut count)?;
                    tree.set(&[PathStep::Item(0), ENTITIES, PathStep::Item(index)], node);
                    copied.push((name, index));
                    Some(index)
                });
                prefix.extend([ENTITIES, PathStep::Item(index.unwrap_or_default())]);
            }
            for (steps, start) in &field.missing {
                let inherited = match (&field.target, &steps[..]) {
                    (EditTarget::Scene, [PathStep::Field(name)]) => self.inherited(name),
                    _ => None,
                };
                let place = [&prefix[..], steps].concat();
                if tree.get(&place).is_none() {
                    tree.set(&place, inherited.unwrap_or(start).clone());
                }
            }
            let place = [&prefix[..], &field.steps].concat();
            for [own, other] in EXCLUSIVE_FIELDS.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
                if let Some(depth) = place.iter().position(|step| *step == PathStep::Field(own)) {
                    tree.remove(&[&place[..depth], &[PathStep::Field(other)]].concat());
                }
            }
            places.push(place);
        }
        SceneTemplate { source: self.scene().source().clone(), tree, places }
    }
}

pub(crate) struct SceneTemplate {
    source: SceneSource,
    tree: RonNode,
    places: Vec<Vec<PathStep>>,
}

impl SceneTemplate {
    /// Leaves a machine only the shot that its fields are of. Each of them that is of a machine's
    /// shot must be of that one.
    pub fn keep_varied_shot(&mut self) {
        /// The steps from the root to an entity's `shots`.
        const DEPTH: usize = 4;
        let mut kept = None;
        for place in &mut self.places {
            if let Some([PathStep::Field("shots"), item]) = place.get_mut(DEPTH - 1..=DEPTH) {
                let index = std::mem::replace(item, PathStep::Item(0));
                kept = Some((place[..DEPTH].to_vec(), index));
            }
        }
        let Some((list, index)) = kept else { return };
        let [from, to] = [index, PathStep::Item(0)].map(|item| [&list[..], &[item]].concat());
        if let Some(shot) = self.tree.get(&from).cloned() {
            self.tree.remove(&list);
            self.tree.set(&to, shot);
        }
    }

    /// Loads the scene with one value for each of the template's fields.
    pub fn load(&self, values: &[f64]) -> Result<Scene, Diagnostic> {
        let mut tree = self.tree.clone();
        for (place, value) in self.places.iter().zip(values) {
            tree.set(place, RonNode::word(value));
        }
        let text = printer::print(&RonNode { brackets: None, ..tree });
        Scene::load_tracking_sources(&self.source, Some(text), &mut Vec::new())
    }
}
