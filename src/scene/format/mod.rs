//! The scene format as serde types.
//!
//! Each value is validated as it is deserialised, so that its error has a position. What depends on
//! several values is validated when the entity is built. The lab's inspector reads the format from
//! these types too, through `Reflect` and [`attributes`].

mod attributes;
mod balls;
mod common;
mod components;
mod equipment;
mod expect;
mod file;
mod hinge;
mod jelly;
mod kind;
mod machine;
mod pattern;
mod play;
mod presentation;
mod quantity;
mod solids;
mod spot;
mod surface;
mod vary;
mod vector;

pub(crate) use self::{attributes::NumberRange, common::ColourSpec};
pub(super) use self::{
    attributes::{InitialValue, Required},
    balls::{BallSpec, BallsSpec},
    common::SpinSpec,
    components::Components,
    equipment::{
        BareSpec, CourtSpec, FloorSpec, NetSpec, PaddleSpec, PlaneSpec, PocketSpec, TableSpec,
    },
    expect::{BodyExpectation, ExpectSpec, JellyExpectation, Region},
    file::{EntitySpec, MAX_ENTITIES, SceneFile, VERSION},
    hinge::HingeSpec,
    jelly::JellySpec,
    kind::KindSpec,
    machine::{MachineSpec, ScatterSpec, ShotSpec},
    pattern::{PartnerShotSpec, PatternSpec, StrokeSpec},
    play::{Control, Rules, TargetSpec},
    quantity::{MAX_DISTANCE, MAX_SPEED, MAX_SPIN},
    solids::{LayerFields, PartFields, ShapeFields, SolidFields},
    spot::SpotSpec,
    surface::SurfaceSpec,
    vary::VarySpec,
};
#[cfg(feature = "game")]
pub(crate) use self::{
    presentation::{AthleteSpec, Build, Hairstyle, Venue},
    spot::ZONE_WORDS,
};
