//! Merges a draft with those of its bases that are files, so that one text holds it all.

use std::sync::Arc;

use super::{
    draft::Draft,
    entities::{EditTarget, set_name},
    form::Form,
    printer,
    tree::{RonNode, SQUARE},
};
use crate::scene::{loading::Scene, outline::PathStep, source::SceneSource};

impl Draft {
    /// The scene as a source that has no base but a built-in one.
    pub fn flattened(&self) -> SceneSource {
        let (scene, documents) = (self.scene(), self.scene().documents());
        let is_builtin = |source: &SceneSource| matches!(source, SceneSource::Builtin(_));
        if self.is_saved() && is_builtin(scene.source()) {
            return scene.source().clone();
        }
        let merged = 1 + documents[1..].iter().take_while(|base| !is_builtin(&base.source)).count();
        let mut whole = self.trees[0].clone();
        let root = &mut whole.items[0].value;
        let mut set = |field, value| root.set(&[PathStep::Field(field)], value);
        // A file's title may be its name, which a link does not have.
        if matches!(scene.source(), SceneSource::File(_))
            && scene.title() == scene.source().to_string()
        {
            let name =
                std::path::Path::new(&scene.title()).file_stem().unwrap_or_default().to_owned();
            set("title", RonNode::text(&name.to_string_lossy()));
        }
        if merged > 1 {
            self.merge_bases(root, merged);
        }
        SceneSource::Text(printer::print(&whole))
    }

    /// Writes into `root` what the first `merged` documents say together.
    fn merge_bases(&self, root: &mut RonNode, merged: usize) {
        let (scene, base) = (self.scene(), self.scene().documents().get(merged));
        for field in Form::scene().iter().map(|field| field.name) {
            if let (None, Some(value)) = (root.field(field), self.inherited(field)) {
                root.set(&[PathStep::Field(field)], value.clone());
            }
        }
        // The fields of `air` are inherited one by one.
        for path in ["density", "wind"].map(|part| ["air", part].map(PathStep::Field)) {
            if let Some(value) = self.trees.iter().find_map(|tree| tree.items[0].value.get(&path)) {
                root.set(&path, value.clone());
            }
        }
        let list =
            |nodes: Vec<RonNode>| RonNode { brackets: Some(SQUARE), ..RonNode::tuple(nodes) };
        let own = scene.members.iter().filter(|member| {
            scene.documents()[..merged]
                .iter()
                .any(|document| Arc::ptr_eq(document, &member.document))
        });
        let entities = own.filter_map(|member| {
            let mut node = self.node(&EditTarget::Entity(member.name.clone()))?.clone();
            set_name(&mut node, &member.name);
            Some(node)
        });
        root.set(&[PathStep::Field("entities")], list(entities.collect()));
        root.remove(&[PathStep::Field("base")]);
        root.remove(&[PathStep::Field("without")]);
        if let Some(base) = base.and_then(|base| Scene::load(&base.source).ok()) {
            let names = base.members.iter().map(|member| &member.name);
            let left_out = names.filter(|name| self.entry_named(name).is_none());
            root.set(&[PathStep::Field("base")], RonNode::text(&base.source().to_string()));
            root.set(
                &[PathStep::Field("without")],
                list(left_out.map(|name| RonNode::text(name)).collect()),
            );
        }
    }
}

#[cfg(all(test, feature = "game"))]
mod tests {
    use super::*;
    use crate::scene::link;

    #[test]
    fn a_scene_with_bases_in_files_is_the_same_after_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let [base, own] = ["base.ron", "loops.ron"].map(|name| folder.path().join(name));
        let ball = |y| format!("Ball(position: (0, {y}, 0))");
        let (one, two) = (ball(1), ball(2));
        let text = format!(
            r#"(base: "builtin:hall", without: ["net"], seed: 7, air: (density: 2), entities: [{one}])"#
        );
        std::fs::write(base, text).unwrap();
        std::fs::write(
            &own,
            format!(r#"(base: "base.ron", air: (wind: (1, 0, 0)), entities: [{two}, Table()])"#),
        )
        .unwrap();
        let before = Draft::of(&Scene::load(&SceneSource::File(own)).unwrap());
        let source = link::decode(&link::encode(&before.flattened()).unwrap()).unwrap();
        let after = Draft::of(&Scene::load(&source).unwrap());

        assert_eq!(after.names().collect::<Vec<_>>(), before.names().collect::<Vec<_>>());
        for name in before.names() {
            assert_eq!(after.launch(name).map(|it| it.1), before.launch(name).map(|it| it.1));
        }
        assert_eq!(after.scene().air(), before.scene().air());
        assert_eq!((after.scene().seed(), after.scene().title()), (7, "loops".into()));
    }
}
