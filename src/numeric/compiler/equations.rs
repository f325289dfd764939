//! The parts of the equations of motion, as nodes.

use std::rc::Rc;

use crate::numeric::graph::Id;

/// The entries that are not plainly zero, each with its column, in order.
pub type SparseRow = Vec<(usize, Id)>;

/// The parts that have been formed so far.
#[derive(Default)]
pub struct Dynamics {
    pub jacobian: Option<Rc<Vec<SparseRow>>>,
    pub inertia: Option<Rc<Inertia>>,
    pub solved: Option<Rc<Solved>>,
    /// For each row that only touches its neighbours, the square of the length that they share.
    pub touching: Option<Vec<Option<Id>>>,
    /// These four are in the independent speeds.
    pub partial_speeds: Option<Rc<Vec<SparseRow>>>,
    pub reduced_mass: Option<Rc<Vec<Vec<Id>>>>,
    pub coriolis: Option<Rc<Vec<Vec<Id>>>>,
    pub efforts: Option<Rc<Vec<Id>>>,
    /// While the loads are being read, multipliers are blanks and accelerations have no value.
    pub reading_loads: bool,
}

pub struct Inertia {
    pub mass: Vec<SparseRow>,

    /// The sets of coordinates that M couples, and the set that each coordinate lies in.
    pub blocks: Vec<Vec<usize>>,
    pub block_of: Vec<usize>,
}

pub struct Solved {
    /// q″, then Λ.
    pub unknowns: Vec<Id>,
    /// Q and F, with the multipliers in them solved for.
    pub applied: Vec<Id>,
    pub forces: Vec<Id>,
}

pub fn entry_of(row: &SparseRow, column: usize) -> Id {
    row.binary_search_by_key(&column, |entry| entry.0).map_or(Id::ZERO, |place| row[place].1)
}
