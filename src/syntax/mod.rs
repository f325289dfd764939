//! From bytes to statements whose expressions are flat runs of tokens.

mod ast;
mod clean;
mod complaint;
mod cursor;
mod decode;
mod expression;
mod extent;
mod guess;
mod handout;
mod layout;
pub mod limits;
mod prose;
pub mod spelling;
mod statement;

pub use ast::*;
pub use clean::Clean;
pub use cursor::{Before, before};
pub use decode::{OTHER_LINE_ENDS, decode};
pub use guess::{Names, with_where};
pub use handout::{Depicted, Handout};
pub use layout::parse;
pub use prose::excerpt;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/cons.pest"]
struct Grammar;

/// Each statement's keyword, with an example of it.
pub const KEYWORDS: [(&str, &str); 34] = [
    ("system", "system \"Planar pendulum\""),
    ("param", "param m [kg], l, b real"),
    ("assume", "assume R > a, 0 < θ < π"),
    ("function", "function f(x), h(t)"),
    ("coord", "coord r, θ"),
    ("particle", "particle bob: mass m, at (x, y)"),
    ("body", "body disc: mass m, inertia I, at (x, y), angle φ"),
    ("frame", "frame arm: at (0, 0), angle θ"),
    ("rod", "rod arm: from (0, 0), to bob, length l"),
    ("string", "string rope: from block, over (0, h), to weight, length l"),
    ("spring", "spring coil: from (0, 0), to bob, stiffness k, length l"),
    ("surface", "surface floor: through (0, 0), normal (0, 1)"),
    ("contact", "contact base: of block, on floor, friction μ"),
    ("impulse", "impulse kick: on bob, of (J, 0)"),
    ("lagrangian", "lagrangian m x'^2 / 2 - k x^2 / 2"),
    ("kinetic", "kinetic I φ'^2 / 2"),
    ("gravity", "gravity (0, -g)"),
    ("potential", "potential k x^2 / 2"),
    ("dissipation", "dissipation b x'^2 / 2"),
    ("force", "force on bob: (F, 0)"),
    ("torque", "torque on disc: τ"),
    ("constraint", "constraint rod: x^2 + y^2 = l^2"),
    ("chart", "chart θ: x = l sin θ, y = -l cos θ"),
    ("speeds", "speeds θ', u = x' cos θ + y' sin θ"),
    ("let", "let u = (sin θ, -cos θ)"),
    ("case", "case data: m = 1, θ₀ = π/3"),
    ("derive", "derive T = tension(rod)"),
    ("expect", "expect T = m g where θ = 0, θ' = 0"),
    ("note", "note \"The tension {T} is largest at the bottom.\""),
    ("problem", "problem \"A bob of mass {m} hangs from a rod.\""),
    ("ask", "ask \"Find the tension.\""),
    ("figure", "figure forces bob"),
    ("const", "const n = 3"),
    ("for", "for i in 1..n { … }"),
];

/// An example of the statement with this keyword.
pub fn example(keyword: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|(known, _)| *known == keyword).map(|(_, example)| *example)
}
