//! A pinhole camera, calibrated on the table's four corners.
//!
//! Pixels are square, the optical axis is at the picture's centre, and there is no distortion. That
//! leaves seven unknowns for eight coordinates. The table's homography gives a first pose for each of a
//! few focal lengths (Zhang, 2000), and least squares refines them.

use bevy::prelude::*;

use super::{
    least_squares::{Problem, solve_linear},
    model::court,
};

/// The focal lengths that are tried, as fractions of the picture's longer side.
const FOCAL_LENGTHS: [f32; 4] = [0.5, 0.9, 1.6, 3.5];

/// From straight above, the corners do not show the focal length. A prior with this weight, in pixels
/// for each factor of e, then keeps it near the picture's longer side.
const FOCAL_PRIOR_WEIGHT: f32 = 0.3;

/// As fractions of the picture's longer side: the least distance of a corner from the line through its
/// neighbours, the least diagonal of the table, and the most by which the corners may miss.
const MIN_CORNER_HEIGHT: f32 = 0.004;
const MIN_TABLE_SIZE: f32 = 0.04;
const MAX_ERROR: f32 = 0.012;

/// A point is never taken to be nearer than this, m.
const MIN_DEPTH: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Camera {
    /// From the world's axes to right, down and forward.
    rotation: Quat,
    pub(super) position: Vec3,
    /// Pixels.
    focal_length: f32,
    pub(super) size: Vec2,
}

impl Camera {
    /// The table's corners in order round it: near left, near right, far right, far left.
    pub fn corners() -> [Vec3; 4] {
        let court = court();
        [(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]
            .map(|(x, z)| court.centre + vec3(x * court.width, 0.0, z * court.length))
    }

    /// Whether the corners, in the order of [`Self::corners`], are as a camera above the table sees them.
    /// If not, they are its mirror image.
    pub fn is_seen_from_above(pixels: [Vec2; 4]) -> bool {
        (pixels[2] - pixels[0]).perp_dot(pixels[3] - pixels[1]) < 0.0
    }

    /// The camera that sees [`Self::corners`] at `pixels`, from the top left of a picture of `size`.
    pub fn calibrate(pixels: [Vec2; 4], size: Vec2) -> Result<Self, String> {
        let side = size.max_element();
        let heights = [0, 1, 2, 3].map(|corner| {
            let [before, own, after] = [3, 0, 1].map(|step| pixels[(corner + step) % 4]);
            (own - before).perp_dot((after - before).normalize_or_zero()) / side
        });
        if pixels[0].distance(pixels[2]).max(pixels[1].distance(pixels[3])) < MIN_TABLE_SIZE * side
        {
            return Err("the table is too small in the picture. If the numbers are lengths and not pixels, export \
                them with no calibration, or give the pixels in one unit as --scale".into());
        } else if heights.iter().any(|height| height.abs() < MIN_CORNER_HEIGHT) {
            return Err("the corners are in a line, so they do not place the camera: film from above the table's height".into());
        } else if heights.iter().any(|height| height.signum() != heights[0].signum()) {
            return Err(
                "the corners do not go round the table in order: two of them have changed places"
                    .into(),
            );
        } else if !Self::is_seen_from_above(pixels) {
            return Err("the corners are the table's mirror image. If the second coordinate runs the other way, give \
                --origin top-left, centre or bottom-left; otherwise left and right have changed places".into());
        }
        let camera = |[x, y, z, turn_x, turn_y, turn_z, zoom]: [f32; 7], start: Quat| Self {
            rotation: crate::physics::turned(start, vec3(turn_x, turn_y, turn_z)),
            position: vec3(x, y, z),
            focal_length: side * ops::exp(zoom),
            size,
        };
        let refine = |focal_length: f32| {
            let (rotation, Vec3 { x, y, z }) =
                first_pose(pixels.map(|pixel| (pixel - 0.5 * size) / (focal_length * side)))?;
            let residuals = |unknowns: [f32; 7]| {
                let misses = Self::corners()
                    .into_iter()
                    .zip(pixels)
                    .map(|(corner, pixel)| camera(unknowns, rotation).project(corner) - pixel);
                misses
                    .flat_map(|miss| miss.to_array())
                    .chain([FOCAL_PRIOR_WEIGHT * unknowns[6]])
                    .collect()
            };
            let unknowns = [x, y, z, 0.0, 0.0, 0.0, ops::ln(focal_length)];
            let solved =
                Problem { unknowns, steps: [1e-3, 1e-3, 1e-3, 2e-4, 2e-4, 2e-4, 1e-3], residuals }
                    .minimise();
            Some((camera(solved.unknowns, rotation), solved.cost().sqrt()))
        };
        let best = FOCAL_LENGTHS.into_iter().filter_map(refine).min_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|(_, error)| *error < MAX_ERROR * side).map(|(camera, _)| camera).ok_or_else(|| {
            "no camera sees a table with these corners. Check that ends and sides have not changed places, that \
             --size and --origin are right, and that the picture is not cropped".into()
        })
    }

    pub(super) fn project(&self, point: Vec3) -> Vec2 {
        let seen = self.rotation * (point - self.position);
        0.5 * self.size + self.focal_length * seen.xy() / seen.z.max(MIN_DEPTH)
    }

    /// The unit vector from the camera through `pixel`.
    pub(super) fn ray(&self, pixel: Vec2) -> Vec3 {
        self.rotation.inverse() * (pixel - 0.5 * self.size).extend(self.focal_length).normalize()
    }

    pub(super) fn sees(&self, pixel: Vec2) -> bool {
        Rect::from_corners(Vec2::ZERO, self.size).contains(pixel)
    }
}

/// The rotation and position of a camera of focal length 1 that sees the corners at `points`.
fn first_pose(points: [Vec2; 4]) -> Option<(Quat, Vec3)> {
    let equations = Camera::corners().into_iter().zip(points).flat_map(
        |(Vec3 { x, z, .. }, Vec2 { x: u, y: v })| {
            [
                ([x, z, 1.0, 0.0, 0.0, 0.0, -u * x, -u * z], u),
                ([0.0, 0.0, 0.0, x, z, 1.0, -v * x, -v * z], v),
            ]
        },
    );
    let h = solve_linear(&equations.collect::<Vec<_>>())?;
    let (across, along, centre) =
        (vec3(h[0], h[3], h[6]), vec3(h[1], h[4], h[7]), vec3(h[2], h[5], 1.0));
    let (x, y) = (across.try_normalize()?, along.cross(across).try_normalize()?);
    let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize();
    let distance = 2.0 / (across.length() + along.length());
    Some((rotation, court().centre - rotation.inverse() * centre * distance))
}
