//! What venues are built from. Every face points inward, so that back-face culling lets a camera
//! outside see through the near side.

use bevy::prelude::*;

use super::crowd::Seat;
use crate::rendering::mesh_builder::ColouredMeshBuilder;

const BARRIER_HEIGHT: f32 = 0.72;
const BARRIER_LENGTH: f32 = 2.2;

/// One side of a rectangle round the table, as it is seen from inside.
#[derive(Debug, Clone, Copy)]
pub(super) struct Side {
    /// The middle of its bottom edge.
    pub foot: Vec3,
    pub right: Vec3,
    pub half_width: f32,
}

impl Side {
    /// The far end, the near end, the left and the right.
    pub fn all(half_size: Vec2) -> [Self; 4] {
        [
            (Vec3::Z, half_size),
            (Vec3::NEG_Z, half_size),
            (Vec3::X, half_size.yx()),
            (Vec3::NEG_X, half_size.yx()),
        ]
        .map(|(inward, size)| Self {
            foot: -inward * size.y,
            right: Vec3::Y.cross(inward),
            half_width: size.x,
        })
    }

    pub fn inward(self) -> Vec3 {
        self.right.cross(Vec3::Y)
    }

    pub fn point(self, across: f32, up: f32, inward: f32) -> Vec3 {
        self.foot + self.right * across + Vec3::Y * up + self.inward() * inward
    }

    /// A rectangle between two places across and two heights. A higher `layer` is in front.
    pub fn panel(
        self,
        builder: &mut ColouredMeshBuilder,
        across: [f32; 2],
        up: [f32; 2],
        layer: u8,
        colour: Color,
    ) {
        let centre = self.point(
            across[0].midpoint(across[1]),
            up[0].midpoint(up[1]),
            0.01 * f32::from(layer),
        );
        builder.quad(
            centre,
            self.right * 0.5 * (across[1] - across[0]),
            Vec3::Y * 0.5 * (up[1] - up[0]),
            colour,
        );
    }

    /// A row of barriers, with the colours of the cloth, the rail and the lettering.
    pub fn barriers(self, builder: &mut ColouredMeshBuilder, [cloth, rail, letters]: [Color; 3]) {
        let count = (2.0 * self.half_width / BARRIER_LENGTH).round();
        for index in 0..count as u8 {
            let middle = BARRIER_LENGTH * (f32::from(index) - 0.5 * (count - 1.0));
            let across = [-1.0, 1.0].map(|side| middle + side * (0.5 * BARRIER_LENGTH - 0.025));
            self.panel(builder, across, [0.04, BARRIER_HEIGHT], 0, cloth);
            self.panel(builder, across, [BARRIER_HEIGHT - 0.018, BARRIER_HEIGHT + 0.018], 1, rail);
            wordmark(
                builder,
                self.point(middle, 0.5 * BARRIER_HEIGHT + 0.02, 0.01),
                self.right,
                letters,
            );
        }
    }

    /// Rows of seats that fade into the dark.
    pub fn stand(self, builder: &mut ColouredMeshBuilder, rows: u8, colour: Color) -> Vec<Seat> {
        const RISE: f32 = 0.42;
        const TREAD: f32 = 0.8;
        const SEAT_WIDTH: f32 = 0.55;
        const DETAILED_ROWS: u8 = 2;
        let (mut seats, across) = (Vec::new(), self.right * self.half_width);
        for row in 0..rows {
            let (up, back, dim) = (
                RISE * f32::from(row),
                -TREAD * f32::from(row),
                0.85 * f32::from(row) / f32::from(rows),
            );
            let shade = |colour: Color| colour.mix(&Color::srgb_u8(14, 17, 28), dim);
            builder.quad(
                self.point(0.0, up + 0.5 * RISE, back),
                across,
                Vec3::Y * 0.5 * RISE,
                shade(Color::srgb_u8(20, 23, 36)),
            );
            builder.quad(
                self.point(0.0, up + RISE, back - 0.5 * TREAD),
                across,
                -self.inward() * 0.5 * TREAD,
                shade(Color::srgb_u8(24, 27, 40)),
            );
            let count = (self.half_width / SEAT_WIDTH) as i8;
            for seat in (-count..=count).filter(|seat| seat.rem_euclid(9) != 4) {
                let at = |height, inward| {
                    self.point(SEAT_WIDTH * f32::from(seat), up + RISE + height, back + inward)
                };
                builder.quad(at(0.2, -0.55), self.right * 0.22, Vec3::Y * 0.17, shade(colour));
                seats.push(Seat {
                    position: at(0.0, -0.4),
                    light: 0.42 * (1.0 - dim) * (1.0 - dim),
                    is_distant: row >= DETAILED_ROWS,
                });
            }
        }
        seats
    }

    /// A bench against the wall, between two places across.
    pub fn bench(
        self,
        builder: &mut ColouredMeshBuilder,
        across: [f32; 2],
        colour: Color,
    ) -> Vec<Seat> {
        const HEIGHT: f32 = 0.44;
        let front = Self { foot: self.point(0.0, 0.0, 0.3), ..self };
        front.panel(builder, across, [HEIGHT - 0.06, HEIGHT], 0, colour);
        for leg in [across[0] + 0.1, across[1] - 0.16] {
            front.panel(builder, [leg, leg + 0.06], [0.0, HEIGHT - 0.06], 0, colour);
        }
        let length = across[1] - across[0];
        builder.quad(
            self.point(across[0] + 0.5 * length, HEIGHT, 0.17),
            self.right * 0.5 * length,
            -self.inward() * 0.13,
            colour,
        );
        let seat = |place: u8| Seat {
            position: self.point(across[0] + 0.3 + 0.6 * f32::from(place), HEIGHT, 0.33),
            light: 0.75,
            is_distant: false,
        };
        (0..(length / 0.6) as u8).map(seat).collect()
    }
}

/// A Gaussian falloff of the light round the table, down to `floor`.
pub(super) fn light_falloff(point: Vec3, spread: Vec2, floor: f32) -> f32 {
    floor.lerp(1.0, ops::exp(-(point.xz() / spread).length_squared()))
}

/// A floor with no edge in sight. Its vertices are close together in the light, and far apart in the dark.
pub(super) fn open_floor(colour: Color) -> ColouredMeshBuilder {
    let line = |step: usize| {
        let fraction = (step as f32 - 12.0) / 12.0;
        7.0 * fraction + 60.0 * fraction * ops::powf(fraction.abs(), 10.0)
    };
    let mut builder = ColouredMeshBuilder::default();
    builder.grid(UVec2::splat(25), Vec3::Y, |column, row| {
        (vec3(line(column), 0.0, -line(row)), colour)
    });
    builder
}

/// A floor of `count` tiles or boards across and along, each with the `colour` of its column and row.
pub(super) fn tiled_floor(
    half_size: Vec2,
    count: UVec2,
    mut colour: impl FnMut(u32, u32) -> Color,
) -> ColouredMeshBuilder {
    let (mut builder, half_tile) = (ColouredMeshBuilder::default(), half_size / count.as_vec2());
    for (column, row) in (0..count.x).flat_map(|column| (0..count.y).map(move |row| (column, row)))
    {
        let centre = (2.0 * uvec2(column, row).as_vec2() + 1.0) * half_tile - half_size;
        builder.quad(
            centre.extend(0.0).xzy(),
            Vec3::X * half_tile.x,
            Vec3::NEG_Z * half_tile.y,
            colour(column, row),
        );
    }
    builder
}

/// "SIDESPIN", in strokes on a grid two units wide and high.
pub(super) fn wordmark(
    builder: &mut ColouredMeshBuilder,
    centre: Vec3,
    right: Vec3,
    colour: Color,
) {
    const S: &[(f32, f32)] =
        &[(2.0, 2.0), (0.0, 2.0), (0.0, 1.0), (2.0, 1.0), (2.0, 0.0), (0.0, 0.0)];
    const I: &[(f32, f32)] = &[(0.0, 0.0), (0.0, 2.0)];
    const D: &[(f32, f32)] =
        &[(0.0, 0.0), (0.0, 2.0), (1.4, 2.0), (2.0, 1.5), (2.0, 0.5), (1.4, 0.0), (0.0, 0.0)];
    const E: &[(f32, f32)] =
        &[(2.0, 2.0), (0.0, 2.0), (0.0, 1.0), (1.6, 1.0), (0.0, 1.0), (0.0, 0.0), (2.0, 0.0)];
    const P: &[(f32, f32)] = &[(0.0, 0.0), (0.0, 2.0), (2.0, 2.0), (2.0, 0.9), (0.0, 0.9)];
    const N: &[(f32, f32)] = &[(0.0, 0.0), (0.0, 2.0), (2.0, 0.0), (2.0, 2.0)];
    const UNIT: f32 = 0.062;
    const HALF_STROKE: f32 = 0.015;
    let (inward, mut left) = (right.cross(Vec3::Y), -10.2);
    for letter in [S, I, D, E, S, P, I, N] {
        let place = |&(x, y): &(f32, f32)| {
            centre + (right * (left + x) + Vec3::Y * (y - 1.0) * 1.15) * UNIT
        };
        for stroke in letter.windows(2) {
            let (from, to) = (place(&stroke[0]), place(&stroke[1]));
            let along = (to - from).normalize() * HALF_STROKE;
            builder.quad(
                from.midpoint(to),
                0.5 * (to - from) + along * 0.8,
                inward.cross(along),
                colour,
            );
        }
        left += 1.2 + letter.iter().map(|(x, _)| *x).fold(0.0, f32::max);
    }
}
