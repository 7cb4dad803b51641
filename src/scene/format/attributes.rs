//! What the inspector needs to know about a value beyond its type, as `Reflect` attributes.

use bevy::prelude::*;

/// The limits and unit of a number, or of each part of a vector.
#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
pub struct NumberRange {
    /// What the format accepts.
    pub limits: [f32; 2],
    /// The part of that which a slider covers.
    pub slider_range: [f32; 2],
    /// The unit, with a leading space.
    pub unit: &'static str,
}

impl NumberRange {
    /// That of a coordinate of a landing spot.
    pub const ON_TABLE: Self =
        Self { limits: [f32::MIN, f32::MAX], slider_range: [-2.0, 2.0], unit: " m" };
}

/// The RON value that the inspector gives a new field, or a new value of a type. Without it, that
/// is zero, `false`, empty, or the first variant.
#[derive(Reflect, Debug, Clone, Copy)]
pub struct InitialValue(pub &'static str);

/// Marks a field that cannot be left out.
#[derive(Reflect, Debug, Clone, Copy)]
pub struct Required;
