//! Smooth surfaces through a series of elliptical cross-sections.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::mesh_builder::ColouredMeshBuilder;

/// An ellipse in the XZ plane of its rotation. The surface runs along that rotation's Y.
#[derive(Debug, Clone, Copy)]
pub(super) struct CrossSection {
    pub centre: Vec3,
    pub rotation: Quat,
    pub radii: Vec2,
    pub colour: Color,
}

impl CrossSection {
    /// The section at `height` along the Y of `place`.
    pub fn along(place: Transform, height: f32, radii: Vec2, colour: Color) -> Self {
        Self { centre: place * (Vec3::Y * height), rotation: place.rotation, radii, colour }
    }

    fn offset(&self, direction: Vec2) -> Vec3 {
        self.rotation * vec3(self.radii.x * direction.x, 0.0, -self.radii.y * direction.y)
    }
}

impl ColouredMeshBuilder {
    /// A tube of `sides` sides. Two sections at one place make a sharp change of colour, and one with
    /// no size closes an end.
    pub fn loft(&mut self, sides: u32, sections: &[CrossSection]) -> &mut Self {
        let around: Vec<_> =
            (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32)).collect();
        let first = self.vertex_count();
        for (row, section) in sections.iter().enumerate() {
            let (before, after) =
                (&sections[row.saturating_sub(1)], &sections[(row + 1).min(sections.len() - 1)]);
            let colour = section.colour.to_linear().into();
            let pole = section.rotation * if row == 0 { Vec3::NEG_Y } else { Vec3::Y };
            for &direction in &around {
                let along = after.centre + after.offset(direction)
                    - before.centre
                    - before.offset(direction);
                let normal = section.offset(direction.perp()).cross(along).normalize_or(pole);
                self.vertex(section.centre + section.offset(direction), normal, colour);
            }
        }
        // Triangles with no area are left out, since a software renderer pays for each.
        for (row, [below, above]) in (1..).zip(sections.array_windows()) {
            if (below.centre, below.radii) == (above.centre, above.radii) {
                continue;
            }
            for side in 0..sides {
                let [left, right] =
                    [side, (side + 1) % sides].map(|side| first + row * sides + side);
                if below.radii != Vec2::ZERO {
                    self.triangle([left - sides, right - sides, right]);
                }
                if above.radii != Vec2::ZERO {
                    self.triangle([left - sides, right, left]);
                }
            }
        }
        self
    }

    pub fn ellipsoid(
        &mut self,
        sides: u32,
        place: Transform,
        radii: Vec3,
        colour: Color,
    ) -> &mut Self {
        self.dome(sides, place, radii, PI, colour)
    }

    /// The part of an ellipsoid that is within `angle` radians of its top.
    pub fn dome(
        &mut self,
        sides: u32,
        place: Transform,
        radii: Vec3,
        angle: f32,
        colour: Color,
    ) -> &mut Self {
        let rows = (sides as f32 * angle / TAU).ceil() as u8 + 1;
        let section = |row: u8| {
            let (width, height) = ops::sin_cos(angle * f32::from(row) / f32::from(rows));
            CrossSection::along(place, radii.y * height, radii.xz() * width.max(0.0), colour)
        };
        self.loft(sides, &(0..=rows).rev().map(section).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ellipsoid_faces_outward_when_mirrored_too() {
        for is_mirrored in [false, true] {
            let mut builder = ColouredMeshBuilder::default();
            let place = Transform::from_rotation(Quat::from_rotation_z(0.4));
            builder.ellipsoid(12, place, Vec3::ONE, Color::WHITE);
            if is_mirrored {
                builder.mirror();
            }
            let mesh = builder.finish();
            let read = |kind| {
                mesh.attribute(kind).unwrap().as_float3().unwrap().iter().map(|it| Vec3::from(*it))
            };
            let mut vertices = read(Mesh::ATTRIBUTE_POSITION).zip(read(Mesh::ATTRIBUTE_NORMAL));
            assert!(vertices.all(|(position, normal)| position.dot(normal) > 0.95));
            let volume: f32 = mesh
                .triangles()
                .unwrap()
                .map(|Triangle3d { vertices: [a, b, c] }| a.dot(b.cross(c)) / 6.0)
                .sum();
            assert!((3.7..4.19).contains(&volume), "{volume}");
        }
    }
}
