//! `Pattern` and its strokes.

use std::num::NonZeroU32;

use bevy::prelude::*;
use serde::Deserialize;

use super::{
    attributes::{InitialValue, Required},
    common::SpinSpec,
    components::Components,
    play::Level,
    quantity::{Radius, Weight},
    spot::SpotSpec,
};
use crate::{striking::Stroke, table_tennis::Style};

#[derive(Reflect, Deserialize, Debug, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Pattern")]
pub struct PatternSpec {
    pub name: Option<String>,
    #[reflect(@InitialValue("10"))]
    pub rallies: Option<NonZeroU32>,
    #[reflect(@Required, @InitialValue("[Pupil(to: (Backhand, Short))]"))]
    pub strokes: Vec<StrokeSpec>,
    pub repeat: Option<RepeatSpec>,
    pub free_ending: Option<FreeEndingSpec>,
    pub components: Components,
}

#[derive(Reflect, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields, rename = "Stroke")]
pub enum StrokeSpec {
    Pupil {
        name: Option<String>,
        stroke: Option<StrokeKind>,
        to: Option<SpotSpec>,
        #[reflect(@InitialValue("0.3"))]
        radius: Option<Radius>,
    },
    Partner {
        #[reflect(@Required, @InitialValue("[(to: (Middle, Long))]"))]
        shots: Vec<PartnerShotSpec>,
    },
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields, rename = "Shot")]
pub struct PartnerShotSpec {
    #[reflect(@Required)]
    pub to: SpotSpec,
    pub stroke: Option<StrokeKind>,
    pub spin: Option<SpinSpec>,
    #[serde(default)]
    pub attack: bool,
    pub weight: Option<Weight>,
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename = "Stroke")]
pub enum StrokeKind {
    Topspin,
    Backspin,
    Block,
}

impl From<StrokeKind> for Stroke {
    fn from(kind: StrokeKind) -> Self {
        match kind {
            StrokeKind::Topspin => Self::Topspin,
            StrokeKind::Backspin => Self::Backspin,
            StrokeKind::Block => Self::Block,
        }
    }
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, PartialEq)]
#[serde(deny_unknown_fields, rename = "Repeat")]
pub struct RepeatSpec {
    /// Counted from 1.
    #[reflect(@Required)]
    pub from: NonZeroU32,
    #[reflect(@Required, @InitialValue("3"))]
    pub times: NonZeroU32,
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "FreeEnding")]
pub struct FreeEndingSpec {
    pub level: Option<Level>,
    pub style: Option<Style>,
}
