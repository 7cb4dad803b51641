//! Each profile's log of finished drills and matches, and what it shows of strengths and weaknesses.

mod entry;
mod log_file;
mod recorder;
mod summary;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

pub(crate) use self::{
    entry::{Category, Entry},
    log_file::ProgressLog,
    summary::Summary,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((log_file::plugin, recorder::plugin));
}
