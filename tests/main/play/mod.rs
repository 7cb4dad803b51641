//! Strokes, drills and matches. `docs/playing-figures.md` lists the figures that these print.

mod arcade;
mod arm;
mod assist;
pub mod controls;
mod determinism;
mod doubles;
mod drills;
mod expedite;
mod feeds;
mod harness;
mod matches;
mod novice;
mod opponents;
mod patterns;
mod scoring;
mod spin_reading;
mod strokes;
mod styles;

mod touch;
