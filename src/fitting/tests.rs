//! Cameras, against known ones.

use bevy::prelude::*;

use super::camera::Camera;

#[test]
fn four_corners_give_back_the_camera_from_any_side_and_with_any_lens() {
    let size = vec2(1920.0, 1080.0);
    for (eye, focal_length) in [
        (vec3(3.5, 1.6, 0.0), 1400.0),
        (vec3(0.0, 2.0, 4.5), 1400.0),
        (vec3(-2.5, 1.5, -3.0), 900.0),
        (vec3(9.0, 5.0, 14.0), 7000.0),
    ] {
        let view = Transform::from_translation(eye).looking_at(vec3(0.1, 0.9, 0.2), Vec3::Y);
        let pixel = |point: Vec3| {
            let seen = view.rotation.inverse() * (point - eye);
            0.5 * size + focal_length * vec2(seen.x, -seen.y) / -seen.z
        };
        let camera = Camera::calibrate(Camera::corners().map(pixel), size).unwrap();
        let above = vec3(0.3, 1.3, -0.5);
        assert!(camera.position.distance(eye) < 0.02 * eye.length(), "{camera:?}");
        assert!(camera.project(above).distance(pixel(above)) < 1.0, "{camera:?}");
    }
}
