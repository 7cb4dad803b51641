//! `Machine` and its shots.

use std::num::NonZeroU32;

use bevy::prelude::*;
use serde::Deserialize;

use super::{
    attributes::{InitialValue, Required},
    common::{ColourSpec, LaunchSpec, SpinSpec},
    components::Components,
    kind::KindSpec,
    quantity::{Angle, Length, Seconds, Speed, SpinRate, Weight},
    spot::SpotSpec,
    vector::Position,
};
use crate::practice::Order;

#[derive(Reflect, Deserialize, Debug, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Machine")]
pub struct MachineSpec {
    pub name: Option<String>,
    #[serde(alias = "color")]
    pub colour: Option<ColourSpec>,
    #[reflect(@InitialValue("(0, 1.04, -1.7)"))]
    pub position: Option<Position>,
    #[reflect(@Required, @InitialValue("[(to: (Middle, Long))]"))]
    pub shots: Vec<ShotSpec>,
    pub interval: Option<Seconds>,
    pub order: Order,
    #[reflect(@InitialValue("30"))]
    pub balls: Option<NonZeroU32>,
    pub scatter: Option<ScatterSpec>,
    pub kind: KindSpec,
    pub quiz: bool,
    pub components: Components,
}

#[derive(Reflect, Deserialize, Debug, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Shot")]
#[reflect(@InitialValue("(to: (Middle, Long))"))]
pub struct ShotSpec {
    pub name: Option<String>,
    pub launch: Option<LaunchSpec>,
    pub to: Option<SpotSpec>,
    pub speed: Option<Speed>,
    pub clearance: Option<Length>,
    pub serve: bool,
    pub spin: Option<SpinSpec>,
    #[reflect(@InitialValue("(back: 15)"))]
    pub arrival_spin: Option<SpinSpec>,
    pub scatter: Option<ScatterSpec>,
    pub wait: Option<Seconds>,
    pub times: Option<NonZeroU32>,
    pub weight: Option<Weight>,
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Scatter")]
pub struct ScatterSpec {
    pub across: Length,
    pub along: Length,
    pub speed: Speed,
    pub spin: SpinRate,
    pub angle: Angle,
}
