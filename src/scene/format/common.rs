//! Launch, spin and colour, which several kinds of entity have.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, de::Error};

use super::{
    attributes::InitialValue,
    quantity::{Angle, Elevation, MAX_SPIN, Speed, SpinRate},
};
use crate::{
    physics::{Launch, Spin},
    scene::document::{SceneFault, at_most_one},
};

#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Launch")]
#[reflect(@InitialValue("(speed: 6, elevation: 15)"))]
pub struct LaunchSpec {
    pub speed: Speed,
    pub elevation: Elevation,
    pub heading: Angle,
}

impl From<LaunchSpec> for Launch {
    fn from(spec: LaunchSpec) -> Self {
        Self { speed: spec.speed.0, elevation: spec.elevation.0, heading: spec.heading.0 }
    }
}

#[derive(Reflect, Deserialize, Debug, Clone, Copy, Default, PartialEq)]
#[serde(default, deny_unknown_fields, rename = "Spin")]
pub struct SpinSpec {
    pub top: Option<SpinRate>,
    pub back: Option<SpinRate>,
    pub side: SpinRate,
    pub cork: SpinRate,
}

impl SpinSpec {
    pub(in crate::scene) fn spin(spec: Option<Self>) -> Result<Spin, SceneFault> {
        Self::in_field(spec, "spin")
    }

    /// The spin, for a `field` of another name.
    pub(in crate::scene) fn in_field(
        spec: Option<Self>,
        field: &'static str,
    ) -> Result<Spin, SceneFault> {
        let Self { top, back, side, cork } = spec.unwrap_or_default();
        at_most_one(&[("top", top.is_some()), ("back", back.is_some())])
            .map_err(|fault| fault.in_field(field))?;
        let spin = Spin {
            top: top.unwrap_or_default().0 - back.unwrap_or_default().0,
            side: side.0,
            cork: cork.0,
        };
        if spin.rate() > MAX_SPIN {
            let message =
                format!("the whole spin is {:.0} rev/s, past the limit of 1,000", spin.rate());
            return Err(SceneFault::new(message).in_field(field));
        }
        Ok(spin)
    }
}

/// A name such as "orange", or "#rrggbb" with or without two digits of opacity.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(@InitialValue("\"orange\""))]
pub struct ColourSpec(pub Color);

const COLOURS: [(&str, &str); 12] = [
    ("white", "f4f4f0"),
    ("grey", "8a8f98"),
    ("black", "1c1d22"),
    ("red", "e03a30"),
    ("orange", "ff8c1e"),
    ("yellow", "ffd632"),
    ("green", "36b058"),
    ("cyan", "35c6dc"),
    ("blue", "2f6fe0"),
    ("purple", "9158dc"),
    ("pink", "f470b0"),
    ("brown", "86552f"),
];

impl<'de> Deserialize<'de> for ColourSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let named =
            COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)).map(|(_, hex)| *hex);
        let hex = named
            .or(text.strip_prefix('#'))
            .filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        hex.and_then(|hex| Srgba::hex(hex).ok()).map(|colour| Self(colour.into())).ok_or_else(
            || {
                let names = COLOURS.map(|(name, _)| name).join(", ");
                D::Error::custom(format!(
                    "\"{text}\" is not a colour\nwrite \"#rrggbb\", or one of {names}"
                ))
            },
        )
    }
}
