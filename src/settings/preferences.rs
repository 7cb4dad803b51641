//! The user's settings.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    bindings::{Action, Bindings},
    key_labels::KeyLabels,
    stored_file::Stored,
};
use crate::striking::{Assist, Hand};

/// Preferences and personal bests. Changes take effect at once.
#[derive(Resource, Reflect, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[reflect(Resource, Default)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    pub(super) version: u32,
    /// The playing hand, unless the scene names one.
    pub hand: Hand,
    /// The assist, unless the scene names one.
    pub assist: Assist,
    /// Simulated seconds for each real second.
    pub speed: f32,
    /// Whether to mark where the ball will bounce.
    pub bounce_mark: bool,
    /// Whether to show the strip along which the ball can be hit.
    pub hitting_strip: bool,
    /// `None` means low on a software renderer, and otherwise high.
    pub quality: Option<Quality>,
    /// 0 to 1.
    pub volume: f32,
    /// Size of text and panels.
    pub ui_scale: f32,
    #[reflect(ignore)]
    pub(crate) bindings: Bindings,
    /// Since version 2.
    #[reflect(ignore)]
    pub(crate) key_labels: KeyLabels,
    /// Whether the scene may be drawn smaller to keep up the frame rate. Since version 2.
    pub(crate) dynamic_resolution: bool,
    /// Whether players have bodies. Since version 2.
    pub(crate) athletes: bool,
    /// Whether a great point is shown again in slow motion. Since version 2.
    pub(crate) highlights: bool,
    /// The address of the server for online play. Since version 2.
    pub(crate) server: String,
    /// The longest streak and the highest score, by `personal_bests::key`: usually the scene's title.
    pub(crate) best_streaks: BTreeMap<String, u32>,
    pub(crate) best_scores: BTreeMap<String, u32>,
    /// The highest opponent's level that has been beaten, or 0.
    pub(crate) best_level: u8,
}

impl Settings {
    pub(crate) const SPEEDS: RangeInclusive<f32> = 0.02..=2.0;
    pub(crate) const VOLUMES: RangeInclusive<f32> = 0.0..=1.0;
    pub(crate) const UI_SCALES: RangeInclusive<f32> = 0.6..=2.0;

    /// The label of the action's first key.
    pub(crate) fn key_hint(&self, action: Action) -> String {
        self.bindings
            .first_key(action)
            .map_or_else(|| "no key".into(), |key| self.key_labels.of(key))
    }

    /// The first field whose value is out of range.
    pub(super) fn out_of_range(&self) -> Option<&'static str> {
        let fields = [
            ("speed", self.speed, Self::SPEEDS),
            ("volume", self.volume, Self::VOLUMES),
            ("ui_scale", self.ui_scale, Self::UI_SCALES),
        ];
        fields.into_iter().find(|(_, value, range)| !range.contains(value)).map(|(name, ..)| name)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            hand: Hand::Right,
            assist: Assist::Full,
            speed: 1.0,
            bounce_mark: true,
            hitting_strip: true,
            quality: None,
            volume: 0.8,
            ui_scale: 1.0,
            bindings: Bindings::default(),
            key_labels: KeyLabels::default(),
            dynamic_resolution: true,
            athletes: true,
            highlights: true,
            server: String::new(),
            best_streaks: BTreeMap::new(),
            best_scores: BTreeMap::new(),
            best_level: 0,
        }
    }
}

/// How the scene is drawn. As a resource, it is the quality in use.
#[derive(Resource, Reflect, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[reflect(Resource)]
#[non_exhaustive]
pub enum Quality {
    /// Simple shading that a CPU can draw.
    #[default]
    Low,
    /// Physically based materials, shadows and anti-aliasing.
    High,
}
