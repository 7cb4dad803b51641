//! Changing a scene and saving it.
//!
//! The editor changes a syntax tree that keeps the scene's comments. After each change the tree is
//! printed and loaded like any file, so the format has one parser, and what is saved is exactly
//! what was shown.

mod draft;
mod entities;
mod flattening;
mod form;
mod numeric_fields;
mod parser;
#[cfg(feature = "game")]
mod preview;
mod printer;
mod relative_paths;
#[cfg(all(test, feature = "game"))]
mod tests;
mod tree;

pub(crate) use self::{
    draft::Draft,
    entities::EditTarget,
    numeric_fields::{NumericField, SceneTemplate},
    tree::RonNode,
};
#[cfg(feature = "game")]
pub(crate) use self::{
    entities::FieldChange,
    form::{Field, Form, Variant},
    preview::{HeldBack, show_draft, watch_draft},
};
