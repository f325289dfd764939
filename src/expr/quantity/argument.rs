//! The types of the arguments of quantities.

use serde::{Deserialize, Serialize};

use super::part::{Friction, Link, Outline, Spring, Touch};
use crate::expr::{Expr, Frame, Name};

index_vec::define_index_type! {
    /// A particle or rigid body of a system.
    pub struct BodyId = u32;
}

index_vec::define_index_type! {
    /// A row of DG.
    pub struct ConstraintId = u32;
}

index_vec::define_index_type! {
    /// A constraint that can open, or a contact that can stick.
    pub struct IntermittentId = u32;
}

/// What makes the speeds jump.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Cause {
    /// This constraint closes.
    Impact(IntermittentId),
    Blow(Blow),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Blow {
    pub name: Name,
    pub on: Vec<Expr>,
    pub of: Vec<Expr>,
}

impl Cause {
    pub fn struck(&self) -> Option<IntermittentId> {
        if let Self::Impact(own) = self { Some(*own) } else { None }
    }

    pub fn blow(&self) -> Option<&Blow> {
        if let Self::Blow(own) = self { Some(own) } else { None }
    }

    fn walk_mut(&mut self) -> Vec<&mut Expr> {
        if let Self::Blow(own) = self { own.on.iter_mut().chain(&mut own.of).collect() } else { Vec::new() }
    }
}

/// A coordinate that is varied, and what stays fixed meanwhile.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Variation {
    pub coordinate: Name,
    pub frame: Frame,
}

/// What a force acts on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// Its centre.
    Body(BodyId),
    Coordinate(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Turn {
    /// The axis is 0, 1 or 2 for x, y or z.
    About { axis: usize, angle: Expr },
    /// With the scalar part first. Its length does not count.
    Quaternion(Box<[Expr; 4]>),
}

impl Turn {
    /// Its angle, or the parts of its quaternion.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Self::About { angle, .. } => std::slice::from_ref(angle),
            Self::Quaternion(parts) => &parts[..],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::About { angle, .. } => std::slice::from_mut(angle),
            Self::Quaternion(parts) => &mut parts[..],
        }
    }
}

/// How a rigid body or a frame is turned. It holds the angles, so that whatever looks into an expression finds them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Attitude {
    pub name: Name,
    /// Their product, from left to right, takes body axes to space axes.
    pub turns: Vec<Turn>,
    /// Then there is one turn, about z, and a spin is a scalar.
    pub is_planar: bool,
}

impl Attitude {
    /// In the plane.
    pub fn angle(&self) -> Option<&Expr> {
        self.turns.first().filter(|_| self.is_planar).map(|turn| &turn.parts()[0])
    }
}

/// Where a rigid body is, and how it is turned.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pose {
    pub centre: Vec<Expr>,
    pub attitude: Attitude,
}

/// In the axes of the body of the argument before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyVector(pub Vec<Expr>);

/// A position in space.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location(pub Vec<Expr>);

/// A scalar without speeds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position(pub Expr);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Equation {
    pub left: Expr,
    pub right: Expr,
}

impl Equation {
    pub fn residual(&self) -> Expr {
        self.left.clone() - self.right.clone()
    }
}

/// A name, or a term such as cos θ.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Unknown(pub Expr);

/// As many equations as unknowns, and a guess for each of those or for none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub equations: Vec<Equation>,
    pub unknowns: Vec<Expr>,
    pub guesses: Vec<Expr>,
}

/// The entries of a `where`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Values(pub Vec<Equation>);

/// A state of rest or of steady motion. A coordinate with no position is ignorable.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Steady {
    pub positions: Vec<(Name, Expr)>,
    pub speeds: Vec<(Name, Expr)>,
    /// Each on the left, with its value.
    pub named_speeds: Vec<Equation>,
    /// Positions that are yet to be moved onto the constraints.
    pub guesses: Vec<(Name, Expr)>,
}

impl Steady {
    pub fn places(&self, coordinate: &Name) -> bool {
        self.positions.iter().any(|(name, _)| name == coordinate)
    }

    pub fn speed_of(&self, coordinate: &Name) -> Option<&Expr> {
        self.speeds.iter().find(|(name, _)| name == coordinate).map(|(_, speed)| speed)
    }

    pub fn map(&self, map: impl Fn(&Expr) -> Expr) -> Self {
        let mut mapped = self.clone();
        mapped.exprs_mut().into_iter().for_each(|value| *value = map(value));
        mapped
    }
}

/// A frame, a body or a particle, by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Mounted(pub Name);

/// A variable, and the value that something is expanded about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Expansion {
    pub variable: Expr,
    pub centre: Expr,
}

/// The variable of an operator.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Over(pub Expr);

/// An end of an interval, which may be [`Expr::infinity`] or its negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct End(pub Expr);

/// The highest power, or a count.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Order(pub u32);

/// Any scalar.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Operand(pub Expr);

/// Any scalar or vector.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Operands(pub Vec<Expr>);

/// Some of the coordinates that results are written in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Coordinates(pub Vec<Name>);

/// A square matrix, by rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Square(pub Vec<Expr>);

impl Square {
    pub fn size(&self) -> usize {
        self.0.len().isqrt()
    }
}

/// A type that the table may give an argument.
pub trait Parameter: Sized {
    const TYPE: ArgumentType;
    fn pack(&self) -> Argument;
    fn unpack(argument: Argument) -> Option<Self>;
    fn exprs(&self) -> Vec<&Expr>;
    fn exprs_mut(&mut self) -> Vec<&mut Expr>;
}

/// Each type with, if it has expressions in it, the ways to them by `&` and by `&mut`.
macro_rules! arguments {
    ($($(#[$doc:meta])* $name:ident($type:ty) $(|$own:ident| $shared:expr, $unique:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ArgumentType {
            $($(#[$doc])* $name,)*
        }

        /// An argument of any type, for the stages that treat all quantities alike.
        #[derive(Clone, Debug)]
        pub enum Argument {
            $($name($type),)*
        }

        $(impl Parameter for $type {
            const TYPE: ArgumentType = ArgumentType::$name;

            fn pack(&self) -> Argument {
                Argument::$name(self.clone())
            }

            fn unpack(argument: Argument) -> Option<Self> {
                if let Argument::$name(own) = argument { Some(own) } else { None }
            }

            fn exprs(&self) -> Vec<&Expr> {
                std::iter::empty()$(.chain({ let $own = self; $shared }))?.collect()
            }

            fn exprs_mut(&mut self) -> Vec<&mut Expr> {
                std::iter::empty()$(.chain({ let $own = self; $unique }))?.collect()
            }
        })*
    };
}

arguments! {
    Body(BodyId);
    /// One body, or all if it is left out.
    Bodies(Option<BodyId>);
    /// One row.
    Constraint(ConstraintId);
    /// The rows of one constraint, or all if it is left out.
    Constraints(Option<Vec<ConstraintId>>);
    Intermittent(IntermittentId);
    Cause(Cause) |own| own.blow().into_iter().flat_map(|blow| blow.on.iter().chain(&blow.of)), own.walk_mut();
    /// Of the model.
    Coordinate(Name);
    Variation(Variation);
    Subject(Subject);
    /// One thing that the constraint of the argument before it acts on, or all of them if it is left out.
    /// For the force of a part there is none.
    Subjects(Vec<Subject>);
    Attitude(Attitude)
        |own| own.turns.iter().flat_map(Turn::parts), own.turns.iter_mut().flat_map(Turn::parts_mut);
    Pose(Pose) |own| own.centre.iter().chain(own.attitude.exprs()), own.centre.iter_mut().chain(own.attitude.exprs_mut());
    BodyVector(BodyVector) |own| &own.0, &mut own.0;
    Location(Location) |own| &own.0, &mut own.0;
    Link(Link) |own| own.points.iter().flatten().chain([&own.length]), own.points.iter_mut().flatten().chain([&mut own.length]);
    Spring(Spring) |own| own.walk(), own.walk_mut();
    Touch(Touch) |own| own.walk(), own.walk_mut();
    Friction(Friction) |own| own.walk(), own.walk_mut();
    Outline(Outline) |own| &own.sizes, &mut own.sizes;
    Position(Position) |own| [&own.0], [&mut own.0];
    Equation(Equation) |own| [&own.left, &own.right], [&mut own.left, &mut own.right];
    Problem(Problem) |own| own.equations.iter().flat_map(Equation::exprs).chain(&own.unknowns).chain(&own.guesses),
        own.equations.iter_mut().flat_map(Equation::exprs_mut).chain(&mut own.unknowns).chain(&mut own.guesses);
    Values(Values) |own| own.0.iter().flat_map(Equation::exprs), own.0.iter_mut().flat_map(Equation::exprs_mut);
    Unknown(Unknown) |own| [&own.0], [&mut own.0];
    /// Written as any number of equations and cases.
    Steady(Steady) |own| own.positions.iter().chain(&own.speeds).chain(&own.guesses).map(|(_, value)| value)
            .chain(own.named_speeds.iter().map(|entry| &entry.right)),
        own.positions.iter_mut().chain(&mut own.speeds).chain(&mut own.guesses).map(|(_, value)| value)
            .chain(own.named_speeds.iter_mut().map(|entry| &mut entry.right));
    Mounted(Mounted);
    Expansion(Expansion) |own| [&own.variable, &own.centre], [&mut own.variable, &mut own.centre];
    Order(Order);
    /// The first, if it is left out.
    Count(Option<Order>);
    Over(Over) |own| [&own.0], [&mut own.0];
    /// Time, if it is left out.
    OverOrTime(Option<Over>) |own| own.iter().map(|over| &over.0), own.iter_mut().map(|over| &mut over.0);
    End(End) |own| [&own.0], [&mut own.0];
    Operand(Operand) |own| [&own.0], [&mut own.0];
    Operands(Operands) |own| &own.0, &mut own.0;
    /// Written as any number of names.
    Coordinates(Coordinates);
    Square(Square) |own| &own.0, &mut own.0;
}

impl Argument {
    /// The expressions whose unit is the argument's own.
    pub fn measured(&self) -> Vec<&Expr> {
        match self {
            Self::Pose(Pose { centre: parts, .. })
            | Self::BodyVector(BodyVector(parts))
            | Self::Location(Location(parts)) => parts.iter().collect(),
            Self::Spring(spring) => spring.ends.iter().flatten().collect(),
            Self::Position(Position(value))
            | Self::Unknown(Unknown(value))
            | Self::Operand(Operand(value))
            | Self::Over(Over(value))
            | Self::OverOrTime(Some(Over(value))) => {
                vec![value]
            }
            _ => Vec::new(),
        }
    }
}

impl ArgumentType {
    /// Whether it takes all the arguments that are left.
    pub fn is_variadic(self) -> bool {
        matches!(self, Self::Steady | Self::Coordinates)
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::Constraints | Self::Subjects | Self::Bodies | Self::Count | Self::OverOrTime)
    }
}
