//! The top level of a scene, and the list of what it can hold.

use bevy::prelude::*;
use serde::Deserialize;

use super::{
    attributes::{InitialValue, Required},
    balls::{BallSpec, BallsSpec},
    components::Components,
    equipment::{
        BareSpec, CourtSpec, FloorSpec, NetSpec, PaddleSpec, PlaneSpec, PocketSpec, TableSpec,
    },
    expect::ExpectSpec,
    hinge::HingeSpec,
    jelly::JellySpec,
    machine::MachineSpec,
    pattern::PatternSpec,
    play::{Rules, TargetSpec},
    presentation::Venue,
    quantity::{Attendance, Density, Seconds},
    solids::{BoxSpec, CapsuleSpec, CompoundSpec, CylinderSpec, MeshSpec},
    vector::{Acceleration, Position, VelocitySpec},
};
use crate::physics::Air;

pub const VERSION: u64 = 1;
pub const MAX_ENTITIES: usize = 100_000;

#[derive(Reflect, Deserialize, Debug, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Scene")]
pub struct SceneFile {
    #[reflect(@InitialValue("1"))]
    pub version: Option<u64>,
    #[reflect(@InitialValue("\"builtin:hall\""))]
    pub base: Option<String>,
    /// Entities of the base that are left out.
    pub without: Vec<String>,
    pub title: Option<String>,
    pub seed: Option<u64>,
    pub gravity: Option<Acceleration>,
    pub air: Option<AirSpec>,
    pub repeat: Option<Seconds>,
    pub camera: Option<CameraSpec>,
    pub venue: Option<Venue>,
    pub crowd: Option<Attendance>,
    pub rules: Option<Rules>,
    /// The scenes of a training plan.
    #[reflect(@InitialValue("[\"builtin:topspin\"]"))]
    pub drills: Vec<String>,
    pub expect: Option<ExpectSpec>,
    pub entities: Vec<EntitySpec>,
}

impl SceneFile {
    /// Fills in what this file leaves out from its `base`. Title, `drills` and `expect` are not inherited.
    pub fn over(self, base: Self) -> Self {
        let air = match (self.air, base.air) {
            (Some(air), Some(base)) => Some(AirSpec {
                density: air.density.or(base.density),
                wind: air.wind.or(base.wind),
            }),
            (air, base) => air.or(base),
        };
        Self {
            seed: self.seed.or(base.seed),
            gravity: self.gravity.or(base.gravity),
            air,
            repeat: self.repeat.or(base.repeat),
            camera: self.camera.or(base.camera),
            venue: self.venue.or(base.venue),
            crowd: self.crowd.or(base.crowd),
            rules: self.rules.or(base.rules),
            ..self
        }
    }
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Air")]
pub struct AirSpec {
    pub density: Option<Density>,
    pub wind: Option<VelocitySpec>,
}

impl From<AirSpec> for Air {
    fn from(spec: AirSpec) -> Self {
        Self::new(
            spec.density.map_or(Self::STANDARD.density, |density| density.0),
            spec.wind.unwrap_or_default().0,
        )
    }
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields, rename = "Camera")]
pub struct CameraSpec {
    #[reflect(@Required, @InitialValue("(3.5, 2.2, 2.3)"))]
    pub position: Position,
    #[serde(default)]
    pub look_at: Position,
}

/// Declares each kind of entity with its spec, and the stem of its default name. After `from` is
/// what the inspector adds, for kinds that the defaults would put inside the floor.
macro_rules! entities {
    ($($variant:ident($spec:ty) as $word:literal $(from $start:literal)?,)*) => {
        #[derive(Reflect, Deserialize, Debug, Clone, PartialEq)]
        #[serde(rename = "Entity")]
        pub enum EntitySpec {
            $($(#[reflect(@InitialValue($start))])? $variant($spec),)*
        }

        impl EntitySpec {
            pub fn kind(&self) -> &'static str {
                match self { $(Self::$variant(_) => $word,)* }
            }

            pub fn name(&self) -> Option<&str> {
                match self { $(Self::$variant(spec) => spec.name.as_deref(),)* }
            }

            pub fn components(&self) -> &Components {
                match self { $(Self::$variant(spec) => &spec.components,)* }
            }
        }
    };
}

entities! {
    Ball(BallSpec) as "ball" from "Ball(position: (0.4, 1.2, 0.8))",
    Balls(BallsSpec) as "balls" from "Balls(count: 20, position: (0, 1.5, 0), size: (1, 0.3, 1))",
    Floor(FloorSpec) as "floor",
    Table(TableSpec) as "table",
    Net(NetSpec) as "net",
    Plane(PlaneSpec) as "plane",
    Box(BoxSpec) as "box" from "Box(position: (0.4, 0.86, -0.8), size: (0.2, 0.2, 0.2))",
    Capsule(CapsuleSpec) as "capsule" from "Capsule(position: (-0.4, 0.9, -0.8), radius: 0.04, length: 0.2)",
    Cylinder(CylinderSpec) as "cylinder" from "Cylinder(position: (0, 0.81, -0.8), radius: 0.04, length: 0.1)",
    Mesh(MeshSpec) as "mesh" from "Mesh(model: \"builtin:sphere\", scale: 0.2, position: (0, 0.86, -1.1))",
    Compound(CompoundSpec) as "compound"
        from "Compound(position: (-0.4, 0.77, -0.4), parts: [Box(size: (0.2, 0.02, 0.2)), Cylinder(position: (0, 0.11, 0), radius: 0.02, length: 0.2)])",
    Hinge(HingeSpec) as "hinge",
    Pocket(PocketSpec) as "pocket" from "Pocket(position: (0, 0.76, -1), radius: 0.1)",
    Paddle(PaddleSpec) as "paddle" from "Paddle(position: (0, 0.95, -1.5), facing: (0, 0, 1))",
    Machine(MachineSpec) as "machine",
    Pattern(PatternSpec) as "pattern",
    Target(TargetSpec) as "target",
    Jelly(JellySpec) as "jelly" from "Jelly(position: (0, 1, -0.6))",
    Court(CourtSpec) as "court",
    Entity(BareSpec) as "entity" from "Entity(position: (0, 1.2, 0))",
}

impl EntitySpec {
    /// Whether a file's first one is named by its kind alone, and so replaces the base's.
    pub fn takes_plain_name(&self) -> bool {
        matches!(
            self,
            Self::Floor(_)
                | Self::Table(_)
                | Self::Net(_)
                | Self::Court(_)
                | Self::Machine(_)
                | Self::Pattern(_)
                | Self::Balls(_)
        )
    }
}
