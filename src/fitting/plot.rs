//! A fit as SVG: the points and the flight from the side and from above, and the residuals.

use std::{error::Error, ops::Range};

use bevy::math::{Vec3, vec3};
use plotters::{
    coord::{Shift, types::RangedCoordf32},
    prelude::*,
};

use super::{model::court, report::Fit};
use crate::recording::{COLOURS, xml_safe};

/// Pixels.
const WIDTH: u32 = 900;
const HEIGHTS: [u32; 4] = [84, 260, 400, 240];

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf32, RangedCoordf32>>;

fn padded(values: impl Iterator<Item = f32> + Clone) -> Range<f32> {
    let (min, max) = (values.clone().fold(f32::MAX, f32::min), values.fold(f32::MIN, f32::max));
    let padding = 0.05 * (max - min).max(1e-3);
    min - padding..max + padding
}

fn axes<'a, 'b>(
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    ranges: [Range<f32>; 2],
    [x_name, y_name]: [&str; 2],
) -> Result<Chart<'a, 'b>, Box<dyn Error>> {
    let [x, y] = ranges;
    let mut chart = ChartBuilder::on(area)
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(x, y)?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x_name).y_desc(y_name).y_labels(6).max_light_lines(0);
    mesh.bold_line_style(RGBColor(232, 232, 232)).label_style(("sans-serif", 15)).draw()?;
    Ok(chart)
}

impl Fit {
    pub fn svg(&self, title: &str) -> Result<String, Box<dyn Error>> {
        let (court, track, mut svg) = (court(), &self.track, String::new());
        let half = 0.5 * vec3(court.width, 0.0, court.length);
        let table = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|(x, z)| court.centre + half * vec3(x, 0.0, z));
        let net = [-half.x, half.x]
            .map(|x| court.centre + vec3(x, if x > 0.0 { court.net_height } else { 0.0 }, 0.0));
        let points: Vec<_> = self
            .path
            .iter()
            .zip(0..)
            .map(|(fitted, index)| track.in_space(index, *fitted))
            .collect();
        {
            let page = SVGBackend::with_string(&mut svg, (WIDTH, HEIGHTS.iter().sum()))
                .into_drawing_area();
            page.fill(&WHITE)?;
            page.draw(&Text::new(xml_safe(title), (68, 12), ("sans-serif", 24)))?;
            page.draw(&Text::new(self.findings()[..2].join(". "), (68, 42), ("sans-serif", 16)))?;
            page.draw(&Text::new(
                "Line: the fit. Dots: the track. Crosses: points that were left out.",
                (68, 64),
                ("sans-serif", 16),
            ))?;
            let areas = page.split_by_breakpoints(
                [0_u32; 0],
                [1, 2, 3].map(|count| HEIGHTS[..count].iter().sum::<u32>()),
            );
            for (area, up, name) in
                [(&areas[1], 1, "y (m), from the side"), (&areas[2], 0, "x (m), from above")]
            {
                let place = |point: &Vec3| (point.z, point[up]);
                let shown = self.curve.positions.iter().chain(&table).chain(&net).map(place);
                let ranges = [padded(shown.clone().map(|it| it.0)), padded(shown.map(|it| it.1))];
                let mut chart = axes(area, ranges.clone(), ["z (m)", name])?;
                for outline in [&table[..], &net] {
                    chart.draw_series(LineSeries::new(
                        outline.iter().map(place),
                        RGBColor(70, 96, 140).stroke_width(2),
                    ))?;
                }
                chart.draw_series(LineSeries::new(
                    self.curve.positions.iter().map(place),
                    COLOURS[1].stroke_width(2),
                ))?;
                for (point, is_used) in points.iter().map(place).zip(&self.is_used) {
                    if *is_used {
                        chart.draw_series([Circle::new(point, 2, COLOURS[0].filled())])?;
                    } else if ranges[0].contains(&point.0) && ranges[1].contains(&point.1) {
                        chart.draw_series([Cross::new(point, 3, BLACK)])?;
                    }
                }
            }
            let (scale, name, parts) = match track.camera {
                Some(_) => (1.0, "residual (pixels)", &["u", "v"][..]),
                None => (1e3, "residual (mm)", &["x", "y", "z"][..]),
            };
            let used = (0..points.len()).filter(|index| self.is_used[*index]);
            let residuals: Vec<_> = used
                .map(|index| {
                    (track.elapsed(index), scale * track.residual(index, self.path[index]))
                })
                .collect();
            let ranges = [
                padded(residuals.iter().map(|it| it.0)),
                padded(residuals.iter().flat_map(|it| it.1.to_array())),
            ];
            let mut chart = axes(&areas[3], ranges, ["time from the first point (s)", name])?;
            for (part, (name, colour)) in parts.iter().zip(COLOURS).enumerate() {
                let line = LineSeries::new(
                    residuals.iter().map(|(time, residual)| (*time, residual[part])),
                    colour,
                );
                chart
                    .draw_series(line)?
                    .label(*name)
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], colour));
            }
            chart
                .configure_series_labels()
                .label_font(("sans-serif", 15))
                .background_style(WHITE.mix(0.8))
                .draw()?;
            page.present()?;
        }
        Ok(svg)
    }
}
