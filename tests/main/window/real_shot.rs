//! A video of a shot, marked with the pointer.

use std::fs;

use bevy::prelude::*;
use image::RgbImage;

use super::desktop::{Desktop, wait_for};
use crate::scenes::rows;

const EYE: Vec3 = vec3(3.6, 2.4, 2.4);
const TARGET: Vec3 = vec3(0.0, 0.8, 0.0);
const TOPSPIN: f32 = 45.0;

/// The middle of the magenta ball, which is the first 10 pixels from the left. Its trail is behind it.
fn ball(screen: &RgbImage) -> Option<Vec2> {
    let places: Vec<_> = screen
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0].min(pixel[2]) > pixel[1].saturating_add(70))
        .map(|(x, y, _)| uvec2(x, y))
        .collect();
    let left = places.iter().map(|place| place.x).min()?;
    let own: Vec<_> = places.into_iter().filter(|place| place.x < left + 10).collect();
    Some(own.iter().sum::<UVec2>().as_vec2() / own.len() as f32)
}

/// Where `point` is in the video, which is at the bottom of the `screen` between two bars.
fn project(screen: &RgbImage, point: Vec3) -> Vec2 {
    let bar = (0..640).take_while(|x| screen.get_pixel(*x, 718) == screen.get_pixel(0, 718));
    let half_height = (640 - bar.count()) as f32 * 9.0 / 16.0;
    let camera = Transform::from_translation(EYE).looking_at(TARGET, Vec3::Y);
    let local = camera.rotation.inverse() * (point - EYE);
    // The view is 35° high.
    let focal_length = half_height / ops::tan(17.5_f32.to_radians());
    vec2(639.5, 719.5 - half_height) + vec2(local.x, -local.y) * focal_length / -local.z
}

#[test]
#[ignore = "needs Xvfb"]
fn a_rendered_clip_is_marked_fitted_and_fed_with_its_spin() {
    let mut desktop = Desktop::new();
    let [eye, target] = [EYE, TARGET].map(<(f32, f32, f32)>::from);
    let scene = format!(
        r##"(camera: (position: {eye:?}, look_at: {target:?}), entities: [Floor(), Table(), Net(),
            Ball(colour: "#ff00ff", position: (0.3, 1.05, -1.5), velocity: (-0.7, 1.6, 6.6), spin: (top: {TOPSPIN}))])"##
    );
    fs::write(desktop.folder().join("shot.ron"), scene).unwrap();
    let line =
        "render shot.ron --out shot.mp4 --size 1280x720 --fps 30 --seconds 0.6 --no-captions";
    let render = |desktop: &Desktop| desktop.sidespin().args(line.split(' ')).output().unwrap();
    let refusal = String::from_utf8(render(&desktop).stderr).unwrap();
    assert!(refusal.contains("`ffmpeg`, which is not installed"), "{refusal}");
    desktop.provide_ffmpeg();
    assert!(render(&desktop).status.success());

    fs::write(desktop.folder().join("empty.ron"), "()").unwrap();
    desktop.play(&["empty.ron"]);
    desktop.press_until(&["Tab"], || true);
    desktop.press_until(&["ctrl+o"], || true);
    desktop.xdotool(&["type", "shot.mp4"]);
    desktop.press_until(&["Return"], || ball(&desktop.screenshot()).is_some());

    // The pointer then leaves the picture, so that the magnifier does not show a second ball.
    let click = |place: Vec2| {
        let [x, y] = place.round().to_array().map(|value| value.to_string());
        desktop.xdotool(&["mousemove", &x, &y, "sleep", "0.4", "click", "1", "sleep", "0.4"]);
        desktop.xdotool(&["mousemove", "1", "700", "sleep", "0.4"]);
    };
    let screen = desktop.screenshot();
    for (x, z) in [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)] {
        click(project(&screen, vec3(0.7625 * x, 0.76, 1.37 * z)));
    }
    let mut marked = Vec2::ZERO;
    for _ in 0..17 {
        let mut place = marked;
        wait_for("the next frame", || {
            place = ball(&desktop.screenshot()).unwrap_or(marked);
            place.distance(marked) > 10.0
        });
        click(place);
        marked = place;
    }

    // The first press is for "Fit", and the second for "Play against it".
    let launch = || rows(&desktop.events()).into_iter().find(|row| &row[2] == "launch");
    desktop.press_until(&["Return"], || launch().is_some());
    let launch = launch().unwrap();
    let vector =
        |first: usize| Vec3::from_array([0, 1, 2].map(|at| launch[first + at].parse().unwrap()));
    let (velocity, spin) = (vector(7), vector(10) / std::f32::consts::TAU);
    let top = spin.dot(Vec3::Y.cross(velocity).normalize());
    assert!((top - TOPSPIN).abs() < 5.0 && (velocity.z - 6.6).abs() < 0.2, "{top}, {velocity}");
}
