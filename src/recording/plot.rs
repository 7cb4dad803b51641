//! Side and top views of the paths of balls and dynamic solids, as SVG.

use std::{collections::BTreeMap, error::Error, ops::Range};

use bevy::{
    math::bounding::{Aabb3d, BoundingVolume},
    prelude::{Transform, Vec3, Without, World},
};
use plotters::{coord::Shift, prelude::*};

use crate::{
    physics::{BodyId, Collider, Court, Sensor},
    striking::Arm,
};

/// More paths than this could not be told apart, so later bodies are left out.
const MAX_PATHS: usize = 16;

/// A dynamic solid has a path once it is this far from where it started, m.
const MIN_SOLID_TRAVEL: f32 = 0.01;

/// A path with this many points drops every second one, so that memory stays bounded.
const MAX_POINTS: usize = 4_000;

/// Pixels.
const WIDTH: u32 = 1_000;
const LEGEND_WIDTH: u32 = 190;
const MARGIN: u32 = 12;
const AXIS: u32 = 48;
const TITLE: u32 = 36;

/// Okabe and Ito's colours, which stay distinct with the common kinds of colour blindness.
pub(crate) const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

#[derive(Default)]
pub(crate) struct Plot {
    paths: Vec<PlottedPath>,
    solid_starts: BTreeMap<BodyId, Vec3>,
    is_truncated: bool,
}

struct PlottedPath {
    id: BodyId,
    name: String,
    points: Vec<Vec3>,
    /// A point nearer than this to the one before is not kept, m.
    spacing: f32,
}

/// Which of X, Y and Z run to the right and upward in a view, with their signs.
#[derive(Clone, Copy)]
struct PlotView {
    name: &'static str,
    axes: [(usize, f32); 2],
}

impl Plot {
    /// Records that a ball is at `point`, or a solid that has been added before.
    pub fn add(&mut self, id: BodyId, name: &str, point: Vec3) {
        if let Some(&start) = self.solid_starts.get(&id) {
            if self.paths.iter().all(|path| path.id != id) {
                if start.distance(point) < MIN_SOLID_TRAVEL {
                    return;
                }
                self.extend_path(id, name, start);
            }
        } else if self.paths.len() == MAX_PATHS && self.paths.iter().all(|path| path.id != id) {
            // A ball takes the place of the latest solid.
            let solid = self.paths.iter().rposition(|it| self.solid_starts.contains_key(&it.id));
            self.is_truncated |= solid.map(|index| self.paths.remove(index)).is_some();
        }
        self.extend_path(id, name, point);
    }

    /// Records that the centre of mass of a dynamic solid is at `point`.
    pub fn add_solid(&mut self, id: BodyId, name: &str, point: Vec3) {
        self.solid_starts.entry(id).or_insert(point);
        self.add(id, name, point);
    }

    fn extend_path(&mut self, id: BodyId, name: &str, point: Vec3) {
        match self.paths.iter().position(|path| path.id == id) {
            Some(index) => self.paths[index].add(point),
            None if self.paths.len() == MAX_PATHS => self.is_truncated = true,
            None => self.paths.push(PlottedPath {
                id,
                name: name.to_owned(),
                points: vec![point],
                spacing: 0.005,
            }),
        }
    }

    /// Both views at one scale, with the solids of `world` behind the paths.
    pub fn svg(&self, title: &str, world: &mut World) -> Result<String, Box<dyn Error>> {
        let court = world.get_resource::<Court>().map(|court| {
            Aabb3d::new(
                court.centre.with_y(0.5 * court.centre.y),
                0.5 * Vec3::new(court.width, court.centre.y.abs(), court.length),
            )
        });
        let points = self
            .paths
            .iter()
            .flat_map(|path| &path.points)
            .map(|point| Aabb3d::new(*point, Vec3::ZERO));
        let bounds = points
            .chain(court)
            .reduce(|a, b| a.merge(&b))
            .unwrap_or(Aabb3d::new(Vec3::ZERO, Vec3::ONE));
        let length = 2.0 * bounds.half_size().max_element().max(0.25);
        // The longer level direction runs to the right, and no view is a sliver.
        let mut half =
            (Vec3::from(bounds.half_size()) + 0.03 * length).max(Vec3::splat(0.08 * length));
        let (along, across) =
            if half.x > half.z { ((0, 1.0), (2, -1.0)) } else { ((2, -1.0), (0, -1.0)) };
        half[along.0] = 0.53 * length;
        let bounds = Aabb3d::new(bounds.center(), half);
        let views = [
            PlotView { name: "From the side", axes: [along, (1, 1.0)] },
            PlotView { name: "From above", axes: [along, across] },
        ];
        let scale = (WIDTH - LEGEND_WIDTH - AXIS - 2 * MARGIN) as f32 / half[along.0];
        let heights =
            views.map(|view| (scale * half[view.axes[1].0]) as u32 + AXIS + 2 * MARGIN + TITLE);

        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, (WIDTH, TITLE + heights[0] + heights[1]))
                .into_drawing_area();
            page.fill(&WHITE)?;
            page.draw(&Text::new(xml_safe(title), (AXIS as i32, 12), ("sans-serif", 24)))?;
            let (charts, legend) =
                page.margin(TITLE, 0, 0, 0).split_horizontally(WIDTH - LEGEND_WIDTH);
            let (upper, lower) = charts.split_vertically(heights[0]);
            let solids = solids(world);
            for (area, view) in [upper, lower].iter().zip(views) {
                self.draw_view(area, view, bounds, &solids)?;
            }
            self.draw_legend(&legend)?;
            page.present()?;
        }
        Ok(svg)
    }

    fn draw_view(
        &self,
        area: &DrawingArea<SVGBackend, Shift>,
        view: PlotView,
        bounds: Aabb3d,
        solids: &[Aabb3d],
    ) -> Result<(), Box<dyn Error>> {
        area.draw(&Text::new(view.name, ((AXIS + MARGIN) as i32, 24), ("sans-serif", 17)))?;
        let range = |(axis, sign): (usize, f32)| -> Range<f32> {
            let (centre, half) = (sign * bounds.center()[axis], bounds.half_size()[axis]);
            centre - half..centre + half
        };
        let mut chart = ChartBuilder::on(area)
            .margin(MARGIN)
            .margin_top(MARGIN + TITLE)
            .x_label_area_size(AXIS)
            .y_label_area_size(AXIS)
            .build_cartesian_2d(range(view.axes[0]), range(view.axes[1]))?;
        let [right, up] = view.axes.map(|(_, sign)| {
            move |value: &f32| format!("{}", (value * sign * 1e3).round() / 1e3 + 0.0)
        });
        let [right_name, up_name] = view.axes.map(|(axis, _)| ["x (m)", "y (m)", "z (m)"][axis]);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(right_name)
            .y_desc(up_name)
            .x_label_formatter(&right)
            .y_label_formatter(&up)
            .y_labels(6);
        mesh.max_light_lines(0)
            .bold_line_style(RGBColor(232, 232, 232))
            .label_style(("sans-serif", 15))
            .draw()?;

        let place =
            |point: Vec3| -> (f32, f32) { view.axes.map(|(axis, sign)| sign * point[axis]).into() };
        let in_view = solids
            .iter()
            .filter(|solid| solid.min.cmple(bounds.max).all() && solid.max.cmpge(bounds.min).all());
        for solid in in_view {
            let corners = [solid.min.max(bounds.min), solid.max.min(bounds.max)]
                .map(|corner| place(corner.into()));
            // Ground that is under the whole view would only tint it.
            if corners == [bounds.min, bounds.max].map(|corner| place(corner.into())) {
                continue;
            }
            let slate = RGBColor(70, 96, 140);
            chart.draw_series([Rectangle::new(corners, slate.mix(0.12).filled())])?;
            // A line, because a rectangle as thin as a net is not drawn at all.
            let [(left, low), (right, high)] = corners;
            let outline = [(left, low), (right, low), (right, high), (left, high), (left, low)];
            chart.draw_series(LineSeries::new(outline, slate))?;
        }
        for (index, path) in self.paths.iter().enumerate() {
            chart.draw_series(LineSeries::new(
                path.points.iter().map(|point| place(*point)),
                line_style(index),
            ))?;
        }
        Ok(())
    }

    fn draw_legend(&self, area: &DrawingArea<SVGBackend, Shift>) -> Result<(), Box<dyn Error>> {
        let row = |index: usize| (TITLE + MARGIN) as i32 + 20 * index as i32;
        for (index, path) in self.paths.iter().enumerate() {
            area.draw(&PathElement::new(
                [(6, row(index) + 6), (30, row(index) + 6)],
                line_style(index),
            ))?;
            area.draw(&Text::new(xml_safe(&path.name), (38, row(index)), ("sans-serif", 16)))?;
        }
        if self.is_truncated {
            area.draw(&Text::new("and more, not drawn", (6, row(MAX_PATHS)), ("sans-serif", 16)))?;
        }
        Ok(())
    }
}

impl PlottedPath {
    fn add(&mut self, point: Vec3) {
        if self.points.last().is_none_or(|last| last.distance(point) >= self.spacing) {
            self.points.push(point);
        }
        if self.points.len() >= MAX_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.spacing *= 2.0;
        }
    }
}

/// When the colours come round again, the line is thinner.
fn line_style(index: usize) -> ShapeStyle {
    COLOURS[index % COLOURS.len()].stroke_width(if index < COLOURS.len() { 2 } else { 1 })
}

/// XML cannot hold control characters, even escaped.
pub(crate) fn xml_safe(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The box round each part of each collider where it ends, without players and sensors. A level plane is a box with no
/// height, and other planes are left out.
fn solids(world: &mut World) -> Vec<Aabb3d> {
    let mut colliders =
        world.query_filtered::<(&BodyId, &Transform, &Collider), (Without<Arm>, Without<Sensor>)>();
    let parts = colliders
        .iter(world)
        .sort::<&BodyId>()
        .flat_map(|(_, body, collider)| collider.parts().iter().map(move |part| (body, part)));
    let boxes = parts.filter_map(|(body, part)| {
        let (centre, rotation) =
            (body.translation + body.rotation * part.offset, body.rotation * part.rotation);
        match part.geometry.local_aabb() {
            Some(own) => {
                Some(Aabb3d { min: own.min, max: own.max }.transformed_by(centre, rotation))
            }
            None => ((rotation * Vec3::Y).y.abs() > 0.9999)
                .then(|| Aabb3d::new(centre, Vec3::new(1e4, 0.0, 1e4))),
        }
    });
    boxes.collect()
}
