//! Scenes in RON: read, check and spawn them. `docs/scenes.md` is the reference for the format.
//!
//! A scene spawns plain components, so it loads without the plugins whose systems act on them.
//!
//! Loading goes through `source` (bytes to text), `syntax` and `format` (text to checked values),
//! `loading` (bases and names) and `builders` (values to components).

mod archive;
mod builders;
mod builtin;
mod components;
mod diagnostic;
mod document;
#[cfg_attr(not(feature = "game"), expect(dead_code, reason = "a sweep needs only part of it"))]
mod editing;
mod expectations;
mod extensions;
mod format;
mod game_components;
mod jellies;
mod layers;
mod limits;
#[cfg(feature = "game")]
pub(crate) mod link;
mod loading;
mod meshes;
mod models;
mod outline;
mod overlap;
#[cfg(feature = "game")]
mod plugin;
#[cfg(feature = "game")]
mod presentation;
mod source;
mod spawn_plan;
mod spawning;
mod syntax;
mod tokens;
mod training_plan;
mod warnings;

#[cfg(feature = "game")]
pub use self::plugin::{OpenScene, ScenePlugin, SceneStatus};
pub(crate) use self::{
    archive::SceneArchive,
    components::{SolidModels, SpawnedFrom},
    diagnostic::nearest,
    editing::{Draft, EditTarget, NumericField, RonNode, SceneTemplate},
    expectations::{ExpectationCheck, Observation},
    extensions::Standalone,
    models::ModelUser,
    spawning::SpawnedScene,
};
pub use self::{
    builtin::BuiltinScene,
    components::{Floor, SceneMember, Tint, Viewpoint},
    diagnostic::Diagnostic,
    extensions::AddNamed,
    loading::Scene,
    source::SceneSource,
    spawning::SceneSpawned,
};
#[cfg(feature = "game")]
pub(crate) use self::{
    editing::{Field, FieldChange, Form, HeldBack, Variant, show_draft, watch_draft},
    format::{AthleteSpec, Build, ColourSpec, Hairstyle, NumberRange, Venue, ZONE_WORDS},
    outline::PathStep,
    plugin::{SceneOpened, SceneRequested, open_unwatched},
};
