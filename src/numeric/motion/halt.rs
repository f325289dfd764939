//! Why a motion ends.

use crate::expr::quantity::IntermittentId;
use crate::model::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It goes to infinity, or out of the chart.
    Escapes,
    /// An acceleration has no value or grows without bound, though the speeds do not.
    Singular,
    /// A force that switches with a speed drives the motion back from both sides, as when friction sticks.
    Stuck,
    /// An energy jumps or a constraint has a corner, which takes an impulse that the equations do not give.
    Jump,
    /// The laws of impact and of friction do not give one motion.
    Undetermined(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Obstacle {
    /// Two impacts at one instant, whose order matters.
    Simultaneous(IntermittentId, IntermittentId),
    /// The other constraints leave no way to rebound.
    Jammed(IntermittentId),
    /// Infinitely many impacts of several constraints, in a finite time.
    Collapse,
    /// The two cases of Painlevé's paradox.
    NoMotion(IntermittentId),
    SeveralMotions(IntermittentId),
    /// Whether it can stick depends on how a load is shared.
    SharedLoad(IntermittentId),
    SlipsInSpace(IntermittentId),
    TooMany,
}

impl Obstacle {
    pub fn explained(self, system: &System) -> String {
        let name = |id: IntermittentId| &system.intermittent[id].name;
        match self {
            Self::Simultaneous(a, b) => {
                format!("`{}` and `{}` are struck at once, and the outcome depends on their order", name(a), name(b))
            }
            Self::Jammed(id) => format!("`{}` is struck, and the other constraints allow it no rebound", name(id)),
            Self::Collapse => {
                "the impacts of several constraints pile up, which is as if they were simultaneous".into()
            }
            Self::NoMotion(id) => format!("Coulomb's law at `{}` allows no motion (Painlevé's paradox)", name(id)),
            Self::SeveralMotions(id) => {
                format!("Coulomb's law at `{}` allows several motions (Painlevé's paradox)", name(id))
            }
            Self::SharedLoad(id) => format!(
                "whether `{}` can stick depends on how the load is shared, which rigid bodies leave open",
                name(id)
            ),
            Self::SlipsInSpace(id) => {
                format!("`{}` begins to slip from rest, which is followed only in the plane", name(id))
            }
            Self::TooMany => "too many contacts are about to stick, slip or open at once".into(),
        }
    }
}
