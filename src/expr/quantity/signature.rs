//! What a row of the table of quantities says, and the macro that makes the table's types.

use std::ops::RangeInclusive;

use super::argument::ArgumentType;

/// One row. `Q` is the type that the table makes.
#[derive(Debug)]
pub struct Signature<Q> {
    pub help: &'static str,
    pub parameters: &'static [ArgumentType],
    pub spelling: Spelling,
    pub result: ResultType,
    pub unit: UnitRule,
    pub dependence: Dependence,
    /// `None` unless the arguments have the types of `parameters`.
    pub build: fn(Vec<super::argument::Argument>) -> Option<Q>,
}

#[derive(Clone, Copy, Debug)]
pub enum Spelling {
    /// A file may ask for it, as in this example.
    Asked(&'static str),
    /// It stands in the working alone, under this name.
    Internal(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultType {
    Scalar,
    /// A scalar for each row or component of the first argument.
    Each,
    /// With as many components as this argument gives it. One component is a scalar.
    Vector(usize),
    /// The same, but it takes an index even if it has one entry.
    List(usize),
    /// A list whose length only algebra finds. See [`super::WHOLE`].
    Open,
    /// With a row and a column for each of those of this argument, or for each coordinate that it places.
    Matrix(usize),
    /// With a component for each axis of space.
    Spatial,
    /// A vector in space, and a scalar in the plane.
    Axial,
}

/// What a quantity depends on beyond its arguments, which decides the statements that may hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// Nothing. It is linear in a vector argument.
    Arguments,
    /// Nothing, and it is not linear in them.
    Entries,
    /// The speeds of its arguments, linearly.
    Speeds,
    /// Positions and time, through the bodies and the constraints.
    Configuration,
    /// Those and, linearly, the multipliers.
    Multipliers,
    /// Positions and time, through the whole model.
    AllPositions,
    /// Those and the speeds.
    WholeState,
    /// The same, in the chart's coordinates.
    ChartState,
    /// The same, and it is written in the momenta.
    Momenta,
    /// The state, and any multipliers in the applied forces.
    Loads,
    /// The state and the multipliers.
    Dynamics,
    /// Which constraints act just now.
    Phase,
    /// The state before an impact, under the values of a `where`, which decide what lets go.
    Impact,
    /// The constraints as a whole, under the values of a `where`.
    Structure,
    /// The motion near a state, under the values of a `where`.
    Linearisation,
    /// An equation among its arguments, under the values of a `where`.
    Solution,
}

/// What a unit measures, where that decides how it is written: J or N m, 1/s or rad/s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Plain,
    Energy,
    Force,
    Angle,
}

/// Powers of the joule, the metre and the second, times and over the units of some arguments.
#[derive(Clone, Copy, Debug)]
pub struct UnitRule {
    pub measure: Measure,
    pub joules: i32,
    pub metres: i32,
    pub seconds: i32,
    pub times: &'static [usize],
    pub per: &'static [usize],
    /// Arguments that must have one unit, which is a factor too.
    pub like: &'static [usize],
}

pub const PURE: UnitRule =
    UnitRule { measure: Measure::Plain, joules: 0, metres: 0, seconds: 0, times: &[], per: &[], like: &[] };
pub const ANGLE: UnitRule = UnitRule { measure: Measure::Angle, ..PURE };
pub const LENGTH: UnitRule = UnitRule { metres: 1, ..PURE };
pub const ENERGY: UnitRule = UnitRule { measure: Measure::Energy, joules: 1, ..PURE };
pub const WORK: UnitRule = UnitRule { measure: Measure::Force, joules: 1, ..PURE };

impl UnitRule {
    pub const fn joules(self, joules: i32) -> Self {
        Self { joules, ..self }
    }

    pub const fn metres(self, metres: i32) -> Self {
        Self { metres, ..self }
    }

    pub const fn seconds(self, seconds: i32) -> Self {
        Self { seconds, ..self }
    }

    pub const fn times(self, times: &'static [usize]) -> Self {
        Self { times, ..self }
    }

    pub const fn per(self, per: &'static [usize]) -> Self {
        Self { per, ..self }
    }

    pub const fn like(self, like: &'static [usize]) -> Self {
        Self { like, ..self }
    }
}

impl<Q> Signature<Q> {
    pub fn name(&self) -> &'static str {
        let (Spelling::Asked(text) | Spelling::Internal(text)) = self.spelling;
        text.split('(').next().unwrap_or(text)
    }

    /// How many arguments a file may give.
    pub fn counts(&self) -> RangeInclusive<usize> {
        let required = self.parameters.iter().filter(|parameter| !parameter.is_optional()).count();
        required..=if self.parameters.last().is_some_and(|last| last.is_variadic()) {
            usize::MAX
        } else {
            self.parameters.len()
        }
    }

    /// The type of the argument that a file writes at this index, of so many.
    pub fn written_type(&self, index: usize, count: usize) -> Option<ArgumentType> {
        let is_written = |parameter: &&ArgumentType| count >= self.parameters.len() || !parameter.is_optional();
        self.parameters.iter().filter(is_written).take(index + 1).last().copied()
    }
}

impl<Q> PartialEq for Signature<Q> {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl<Q> Eq for Signature<Q> {}

/// Makes an enum for each chapter, the enum `Quantity` of them all, and the list of their signatures.
macro_rules! quantities {
    ($($chapter:ident { $(
        #[doc = $help:literal]
        $row:ident $({ $($field:ident: $type:ty),* })?
            $spelling:ident($text:literal), $result:expr, $unit:expr, $dependence:expr;
    )* })*) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum Quantity {
            $($chapter($chapter),)*
        }

        $(
            #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
            pub enum $chapter {
                $(#[doc = $help] $row $({ $($field: $type),* })?,)*
            }

            impl From<$chapter> for Quantity {
                fn from(quantity: $chapter) -> Self {
                    Self::$chapter(quantity)
                }
            }
        )*

        enum Row {
            $($($row,)*)*
        }

        impl Quantity {
            pub const TABLE: &[Signature<Self>] = &[$($(
                Signature {
                    help: $help.trim_ascii_start(),
                    parameters: &[$($(<$type as Parameter>::TYPE),*)?],
                    spelling: $spelling($text),
                    result: $result,
                    unit: $unit,
                    dependence: $dependence,
                    build: |arguments| {
                        let mut arguments = arguments.into_iter();
                        let quantity = $chapter::$row $({ $($field: Parameter::unpack(arguments.next()?)?),* })?;
                        arguments.next().is_none().then(|| quantity.into())
                    },
                },
            )*)*];

            pub fn signature(&self) -> &'static Signature<Self> {
                let row = match self {
                    $($(Self::$chapter($chapter::$row { .. }) => Row::$row,)*)*
                };
                &Self::TABLE[row as usize]
            }

            pub fn arguments(&self) -> Vec<Argument> {
                match self {
                    $($(Self::$chapter($chapter::$row $({ $($field),* })?) => vec![$($($field.pack()),*)?],)*)*
                }
            }

            /// The expressions in its arguments.
            pub fn exprs(&self) -> Vec<&$crate::expr::Expr> {
                match self {
                    $($(Self::$chapter($chapter::$row $({ $($field),* })?) => {
                        std::iter::empty()$($(.chain($field.exprs()))*)?.collect()
                    })*)*
                }
            }

            pub fn exprs_mut(&mut self) -> Vec<&mut $crate::expr::Expr> {
                match self {
                    $($(Self::$chapter($chapter::$row $({ $($field),* })?) => {
                        std::iter::empty()$($(.chain($field.exprs_mut()))*)?.collect()
                    })*)*
                }
            }
        }
    };
}

pub(super) use quantities;
