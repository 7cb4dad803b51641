//! One number that a sweep varies, and its values.

use std::str::FromStr;

use crate::scene::{Draft, NumericField};

const DEFAULT_STEPS: usize = 21;

/// An axis as the user gives it: `PATH=FROM..TO:STEPS`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AxisRequest {
    pub path: String,
    pub ends: [f64; 2],
    pub steps: usize,
}

impl FromStr for AxisRequest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (path, range) = text.rsplit_once('=')?;
            let (range, steps) = match range.split_once(':') {
                Some((range, steps)) => (range, steps.trim().parse::<u32>().ok()? as usize),
                None => (range, DEFAULT_STEPS),
            };
            let (from, to) = range.split_once("..")?;
            let end = |text: &str| text.trim().parse().ok().filter(|end: &f64| end.is_finite());
            Some(Self { path: path.trim().into(), ends: [end(from)?, end(to)?], steps })
        };
        parse().ok_or("expected PATH=FROM..TO:STEPS, such as ball.spin.top=-100..100:41")
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub field: NumericField,
    pub ends: [f64; 2],
    /// The number of values, with both ends.
    pub steps: usize,
}

impl Axis {
    pub(super) fn new(request: &AxisRequest, draft: &Draft) -> Result<Self, String> {
        let field = draft.numeric_field(&request.path)?;
        let (path, [min, max]) = (&field.path, field.range.limits);
        if request.steps < 2 || request.ends[0] == request.ends[1] {
            Err(format!("`{path}` needs two different ends, and at least 2 steps"))
        } else if request.ends.iter().any(|end| !(min..=max).contains(&(*end as f32))) {
            Err(format!("`{path}` must be from {min} to {max}{}", field.range.unit))
        } else {
            Ok(Self { field, ends: request.ends, steps: request.steps })
        }
    }

    pub fn value(&self, step: usize) -> f64 {
        let [from, to] = self.ends;
        let value = from + (to - from) * step as f64 / (self.steps - 1) as f64;
        // Nine digits are more than a scene keeps, and rounding to them turns 0.30000000000000004 into 0.3.
        let rounded = format!("{value:.8e}").parse().unwrap_or(value);
        (if self.field.is_whole { value.round() } else { rounded }) + 0.0
    }

    /// The path with its unit.
    pub fn label(&self) -> String {
        match self.field.range.unit.trim() {
            "" => self.field.path.clone(),
            unit => format!("{} ({unit})", self.field.path),
        }
    }
}
