//! From bytes to statements whose expressions are flat runs of tokens.

mod ast;
mod clean;
mod complaint;
mod decode;
mod expression;
mod layout;
pub mod limits;
mod prose;
pub mod spelling;
mod statement;

pub use ast::*;
pub use decode::decode;
pub use layout::parse;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/cons.pest"]
struct Grammar;

/// Each statement's keyword, with an example of it.
pub const KEYWORDS: [(&str, &str); 22] = [
    ("system", "system \"Planar pendulum\""),
    ("param", "param m [kg], l, b real"),
    ("assume", "assume R > a, 0 < θ < π"),
    ("function", "function f(x), h(t)"),
    ("coord", "coord r, θ"),
    ("particle", "particle bob: mass m, at (x, y)"),
    ("body", "body disc: mass m, inertia I, at (x, y), angle φ"),
    ("kinetic", "kinetic I φ'^2 / 2"),
    ("gravity", "gravity (0, -g)"),
    ("potential", "potential k x^2 / 2"),
    ("dissipation", "dissipation b x'^2 / 2"),
    ("force", "force on bob: (F, 0)"),
    ("torque", "torque on disc: τ"),
    ("constraint", "constraint rod: x^2 + y^2 = l^2"),
    ("chart", "chart θ: x = l sin θ, y = -l cos θ"),
    ("let", "let u = (sin θ, -cos θ)"),
    ("case", "case data: m = 1, θ₀ = π/3"),
    ("derive", "derive T = tension(rod)"),
    ("expect", "expect T = m g where θ = 0, θ' = 0"),
    ("note", "note \"The tension {T} is largest at the bottom.\""),
    ("const", "const n = 3"),
    ("for", "for i in 1..n { … }"),
];

/// An example of the statement with this keyword.
pub fn example(keyword: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|(known, _)| *known == keyword).map(|(_, example)| *example)
}
