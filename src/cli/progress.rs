//! Reports the progress of a long command on standard error.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::failure::print_stderr;

pub(super) enum Progress {
    Bar(ProgressBar),
    /// A line such as `40%` at each change, for a log or another program.
    Lines {
        done: u64,
        steps: u64,
    },
}

impl Progress {
    /// Shows that none of `steps` is done. There must be at least one. `unit` names them.
    pub fn new(steps: u64, unit: &str) -> Self {
        if !io::stderr().is_terminal() {
            print_stderr(&"0%");
            return Self::Lines { done: 0, steps };
        }
        let style = ProgressStyle::with_template(&format!(
            "{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"
        ));
        let bar = ProgressBar::new(steps)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self::Bar(bar)
    }

    pub fn set(&mut self, finished: u64) {
        match self {
            Self::Bar(bar) => bar.set_position(finished),
            Self::Lines { done, steps } => {
                let [before, now] = [*done, finished].map(|done| 100 * done / *steps);
                *done = finished;
                if now != before {
                    print_stderr(&format_args!("{now}%"));
                }
            }
        }
    }
}
