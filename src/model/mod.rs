//! From a resolved file to a mechanical system.

mod body;
mod builder;
mod facts;
mod handout;
mod incidence;
mod lost_values;
mod lower;
mod mechanism;
mod owners;
mod part;
mod phase;
mod pins;
mod question;
mod sample;
mod squares;
mod statements;
mod system;
#[cfg(test)]
mod tests;
mod tree;
mod units;

pub use builder::{build, read_expression, units_in};
pub use handout::{Asked, FigureKind, Handout, Item, ItemKind, NotePiece, Plotted};
pub use incidence::{Incidence, Transmission, Undirected, centres_in};
pub use mechanism::{Joint, Speeds, speed_name};
pub use owners::mentions;
pub use part::{Field, Part, PartKind};
pub use phase::{Accelerations, Change, Changes, Closing, Duty, Grip, Intermittent, Mode, Phase, brings_about};
pub use question::*;
pub use sample::{Sample, Sinusoid, StandIn};
pub use squares::{separation, squares};
pub use system::*;
pub use tree::Tree;

pub use crate::expr::Unit;
