//! Rewrites a scene's relative paths when its text moves to another folder.

use std::path::{Component, Path, PathBuf};

use super::tree::RonNode;
use crate::scene::source::SceneSource;

/// Rewrites the paths in `node`, which was written in `from`, to mean the same in `to`.
pub(super) fn rebase_paths(node: &mut RonNode, from: &SceneSource, to: &SceneSource) {
    // A scene's `base` is a path from its folder, and a hinge's is the name of an entity.
    let is_hinge = node.name() == "Hinge";
    for item in &mut node.items {
        match item.key.as_deref() {
            Some("base" | "model") if !is_hinge && item.value.brackets.is_none() => {
                rebase(&mut item.value, from, to);
            }
            Some("drills") => {
                item.value.items.iter_mut().for_each(|it| rebase(&mut it.value, from, to))
            }
            _ => rebase_paths(&mut item.value, from, to),
        }
    }
}

fn rebase(path: &mut RonNode, from: &SceneSource, to: &SceneSource) {
    if let Some(written) = path.read::<String>()
        && let SceneSource::File(file) = from.base(&written)
        && let SceneSource::File(folder) = to.base(".")
        && !from.base(&written).is_same(&to.base(&written))
        && let (Ok(file), Ok(folder)) = (file.canonicalize(), folder.canonicalize())
    {
        *path = RonNode::text(&relative_path(&folder, &file));
    }
}

/// The path from `folder` to `file`, both absolute. It uses `/`, which every system reads.
fn relative_path(folder: &Path, file: &Path) -> String {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    // Another drive cannot be reached by going up.
    if shared == 0 {
        return file.display().to_string();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(file.components().skip(shared)).collect();
    relative.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}
