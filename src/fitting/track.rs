//! The observed positions of one shot.

use bevy::prelude::*;

use super::camera::Camera;

/// The expected error on each axis of a point in 3D, m. It covers the model's error too.
const POINT_NOISE: f32 = 0.005;

/// The same in a picture, as a fraction of its longer side: 2 pixels of 1280.
const PIXEL_NOISE: f32 = 2.0 / 1280.0;

#[derive(Debug, Clone)]
pub(crate) struct Track {
    pub name: String,
    /// Rising, in seconds.
    pub times: Vec<f64>,
    /// In metres and our axes; or with a camera, X and Y are pixels from the top left.
    pub points: Vec<Vec3>,
    pub camera: Option<Camera>,
    /// How many of its file's units make a metre or a pixel.
    pub file_units: f32,
}

impl Track {
    /// In metres or pixels.
    pub(super) fn noise(&self) -> f32 {
        self.camera.map_or(POINT_NOISE, |camera| PIXEL_NOISE * camera.size.max_element())
    }

    /// How many coordinates a point has.
    pub(super) fn dimensions(&self) -> usize {
        if self.camera.is_some() { 2 } else { 3 }
    }

    /// Seconds from the first point to the one at `index`.
    pub(super) fn elapsed(&self, index: usize) -> f32 {
        (self.times[index] - self.times[0]) as f32
    }

    /// From where a ball at `position` would be seen to the point at `index`, in metres or pixels.
    pub(super) fn residual(&self, index: usize, position: Vec3) -> Vec3 {
        self.points[index]
            - self.camera.map_or(position, |camera| camera.project(position).extend(0.0))
    }

    /// The point at `index` in space. A camera does not see depth, so it is that of `fitted`.
    pub fn in_space(&self, index: usize, fitted: Vec3) -> Vec3 {
        self.camera.map_or(self.points[index], |camera| {
            camera.position
                + (fitted - camera.position).project_onto(camera.ray(self.points[index].xy()))
        })
    }
}
