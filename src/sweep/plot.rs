//! A sweep's results as lines or as a heat map, and that chart as SVG.

use std::{error::Error, ops::Range};

use plotters::prelude::*;

use super::{Sweep, outcome::Measure};
use crate::recording::{COLOURS, xml_safe};

/// A second axis with more values than this gives a heat map, and not a line for each.
const MAX_LINES: usize = COLOURS.len();

/// More runs than this would make an SVG of many megabytes.
const MAX_PLOTTED_RUNS: usize = 100_000;

/// Pixels.
const SIZE: (u32, u32) = (900, 560);
const LEGEND_WIDTH: u32 = 130;

/// Samples of the colour map viridis (van der Walt and Smith, CC0), from low to high.
const VIRIDIS: [[f32; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [253.0, 231.0, 37.0],
];

/// The colour of a heat map at `fraction` of its range.
pub(crate) fn heat_colour(fraction: f64) -> [u8; 3] {
    let place = fraction.clamp(0.0, 1.0) as f32 * (VIRIDIS.len() - 1) as f32;
    let low = (place as usize).min(VIRIDIS.len() - 2);
    let (from, to) = (VIRIDIS[low], VIRIDIS[low + 1]);
    [0, 1, 2].map(|part| (from[part] + (to[part] - from[part]) * (place - low as f32)) as u8)
}

/// One measure over a sweep's axes.
pub(crate) struct Chart {
    /// For each value of the second axis, the measure at each value of the first. An empty cell has none.
    pub rows: Vec<Vec<Option<f64>>>,
    /// The least and the greatest of them, which are never equal.
    pub range: Range<f64>,
}

impl Chart {
    pub fn is_heat_map(&self) -> bool {
        self.rows.len() > MAX_LINES
    }

    pub fn fraction(&self, value: f64) -> f64 {
        (value - self.range.start) / (self.range.end - self.range.start)
    }
}

impl Sweep {
    /// Refuses a sweep that is too large to draw.
    pub fn check_plot(&self) -> Result<(), String> {
        (self.runs() <= MAX_PLOTTED_RUNS)
            .then_some(())
            .ok_or(format!("a plot shows at most {MAX_PLOTTED_RUNS} runs"))
    }

    pub fn chart(&self, measure: Measure) -> Chart {
        let inner = self.axes.get(1).map_or(1, |axis| axis.steps);
        let row = |row| {
            (row..self.runs())
                .step_by(inner)
                .map(|run| self.measured(run, measure).map(f64::from))
                .collect()
        };
        let rows: Vec<Vec<_>> = (0..inner).map(row).collect();
        let values = || rows.iter().flatten().flatten().copied();
        let (min, max) =
            (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(0.0));
        Chart { range: if max - min > 1e-6 { min..max } else { min - 0.5..max + 0.5 }, rows }
    }

    /// The points of a chart's `row`, in segments that end at each empty cell.
    pub fn segments(&self, row: &[Option<f64>]) -> Vec<Vec<(f64, f64)>> {
        let points: Vec<_> = row
            .iter()
            .enumerate()
            .map(|(step, y)| y.map(|y| (self.axes[0].value(step), y)))
            .collect();
        let segments = points.split(Option::is_none).filter(|segment| !segment.is_empty());
        segments.map(|segment| segment.iter().flatten().copied().collect()).collect()
    }

    pub fn svg(&self, measure: Measure) -> Result<String, Box<dyn Error>> {
        let (chart, mut svg) = (self.chart(measure), String::new());
        let extent = |axis: usize| {
            let ([from, to], steps) = (self.axes[axis].ends, self.axes[axis].steps);
            let half_cell = 0.5 * (to - from).abs() / (steps - 1) as f64;
            (from.min(to) - half_cell..from.max(to) + half_cell, half_cell)
        };
        let padding = 0.04 * (chart.range.end - chart.range.start);
        let (y_range, y_label) = match chart.is_heat_map() {
            true => (extent(1).0, self.axes[1].label()),
            false => (chart.range.start - padding..chart.range.end + padding, measure.label()),
        };
        {
            let page = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            page.fill(&WHITE)?;
            let title = format!(
                "{}: {} at bounce {}",
                self.title,
                measure.label(),
                self.measurement.bounce
            );
            let page = page.titled(&xml_safe(&title), ("sans-serif", 22))?;
            let (area, legend) = page
                .split_horizontally(SIZE.0 - if self.axes.len() > 1 { LEGEND_WIDTH } else { 20 });
            let mut axes = ChartBuilder::on(&area)
                .margin(12)
                .x_label_area_size(48)
                .y_label_area_size(64)
                .build_cartesian_2d(extent(0).0, y_range)?;
            axes.configure_mesh()
                .x_desc(xml_safe(&self.axes[0].label()))
                .y_desc(xml_safe(&y_label))
                .max_light_lines(0)
                .bold_line_style(RGBColor(232, 232, 232))
                .label_style(("sans-serif", 15))
                .draw()?;
            let heat = |fraction| {
                let [red, green, blue] = heat_colour(fraction);
                RGBColor(red, green, blue).filled()
            };
            for (index, row) in chart.rows.iter().enumerate() {
                let second = self.axes.get(1).map(|axis| axis.value(index));
                if let (true, Some(y)) = (chart.is_heat_map(), second) {
                    let (width, height) = (extent(0).1, extent(1).1);
                    axes.draw_series(self.segments(row).concat().into_iter().map(|(x, value)| {
                        Rectangle::new(
                            [(x - width, y + height), (x + width, y - height)],
                            heat(chart.fraction(value)),
                        )
                    }))?;
                    continue;
                }
                for segment in self.segments(row) {
                    let dot = if row.len() <= 100 || segment.len() == 1 { 2 } else { 0 };
                    axes.draw_series(
                        LineSeries::new(segment, COLOURS[index].filled().stroke_width(2))
                            .point_size(dot),
                    )?;
                }
                if let Some(value) = second {
                    let y = 50 + 22 * index as i32;
                    legend.draw(&PathElement::new(
                        [(0, y + 6), (24, y + 6)],
                        COLOURS[index].stroke_width(2),
                    ))?;
                    legend.draw(&Text::new(value.to_string(), (32, y), ("sans-serif", 16)))?;
                }
            }
            if chart.is_heat_map() {
                const BANDS: i32 = 100;
                for band in 0..=BANDS {
                    let (fraction, y) = (f64::from(band) / f64::from(BANDS), 440 - 4 * band);
                    legend.draw(&Rectangle::new([(0, y), (22, y + 4)], heat(fraction)))?;
                    if band % 25 == 0 {
                        let value =
                            chart.range.start + fraction * (chart.range.end - chart.range.start);
                        legend.draw(&Text::new(
                            format!("{value:.3}"),
                            (30, y - 4),
                            ("sans-serif", 15),
                        ))?;
                    }
                }
            } else if let Some(axis) = self.axes.get(1) {
                legend.draw(&Text::new(xml_safe(&axis.field.path), (0, 24), ("sans-serif", 14)))?;
            }
            page.present()?;
        }
        Ok(svg)
    }
}
