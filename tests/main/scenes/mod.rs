//! Scene files and the command line.

mod bases;
mod built_in;
pub mod command_line;
mod fans;
mod fixtures;
mod forms;
pub mod helpers;
mod kinds;
mod limits;
mod many;
mod mistakes;
mod mutations;
mod output;
mod solid_mistakes;
mod solids;
mod sweep;
mod warnings;

pub use self::{
    command_line::{rows, run},
    helpers::Folder,
    solids::PYRAMID,
};
