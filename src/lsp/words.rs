//! The words of the language with their help, from the tables that the front end reads.

use crate::expr::Function;
use crate::expr::quantity::{Figure, UnitRule};
use crate::render;
use crate::resolve::{Builtin, PROPERTIES, fields_of};
use crate::syntax::KEYWORDS;
use crate::units::{COHERENT, Dimension, natural_unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Statement,
    Field,
    Shape,
    /// A quantity, a function or an operator.
    Builtin,
    Claim,
    Unit,
}

pub struct Word {
    pub kind: Kind,
    pub name: String,
    /// An example, or the name alone.
    pub usage: String,
    pub help: String,
}

const STATEMENTS: &[(&str, &str)] = &[
    ("system", "the title of the report"),
    ("param", "constants, each positive unless it is marked `real`"),
    ("assume", "ranges that results are simplified by, and that checks stay within"),
    ("function", "smooth functions that are left unspecified"),
    ("coord", "coordinates, of any sign unless a range is assumed"),
    ("particle", "a point mass"),
    ("body", "a rigid body"),
    ("frame", "massless axes"),
    ("rod", "a light rod, which keeps two points at one distance"),
    ("string", "a light string, whose straight runs add up to at most its length"),
    ("spring", "a spring between two points, or on an angle"),
    ("surface", "a line, plane, circle or sphere for things to touch"),
    ("contact", "keeps a thing on the free side of a surface"),
    ("impulse", "a blow, which plays no part in the motion"),
    ("lagrangian", "a term of L"),
    ("kinetic", "kinetic energy beyond that of the bodies"),
    ("gravity", "a uniform field on every particle and body"),
    ("potential", "potential energy beyond that of gravity"),
    ("dissipation", "a Rayleigh function D, which gives the forces −∂D/∂q′"),
    ("force", "an applied force at a position, or on a scalar such as an angle"),
    ("torque", "a torque in space axes; in the plane, positive anticlockwise"),
    ("constraint", "an equation or inequality in coordinates, speeds and `t`"),
    ("chart", "generalised coordinates, in which results are written"),
    ("let", "a name for a scalar, a vector or a matrix"),
    ("case", "a named set of values"),
    ("derive", "prints a result"),
    ("expect", "a claim, which is proved, supported, refuted or left undecided"),
    ("note", "prose for the report, with mathematics in braces"),
    ("problem", "the statement of the problem, for sheets and handouts"),
    ("ask", "the wording of the question that the next `derive` or `expect` answers"),
    ("figure", "a sketch, a free-body diagram or a plot for the report"),
    ("speeds", "the speeds that the equations of motion are written in"),
    ("const", "a whole number, which `--set` overrides"),
    ("for", "the statements once for each index, both ends included"),
];

const FIELDS: &[(&str, &str)] = &[
    ("mass", "the mass, in kg"),
    ("at", "the position of the centre of mass or the origin, in m"),
    ("inertia", "about the centre of mass, in kg m²: one moment, the principal three, or a matrix"),
    ("angle", "the turn in the plane, anticlockwise, in rad; of a spring, the angle that it resists"),
    ("rotation", "from the body's axes to those of space, as a product of turns"),
    ("shape", "the outline and, unless `inertia` is given, the inertia of a uniform body"),
    ("on", "the frame or body that it is measured in, the surface that it touches, or where a blow lands"),
    ("exchange", "the velocity of the matter that is gained or lost, in m/s"),
    ("from", "the position of one end"),
    ("over", "the position of a light, smooth pulley or peg"),
    ("to", "the position of the other end"),
    ("length", "the length, in m; of a spring, when it is relaxed"),
    ("stiffness", "the force for each unit of stretch, or the torque for each radian"),
    ("damping", "the force for each unit of the rate of stretch"),
    ("through", "a point of the line or plane"),
    ("normal", "a vector that points to the free side"),
    ("centre", "the centre of the circle or sphere"),
    ("radius", "the radius, in m; 0 for an edge"),
    ("of", "the particle, point or round body that touches; of a blow, its impulse in N s"),
    ("inside", "the round surface or body that it keeps within"),
    ("rolling", "the contact does not slip"),
    ("friction", "Coulomb's coefficient, or the static and the kinetic one"),
    ("restitution", "the constraint can open, and closes with this coefficient"),
    ("sticks", "the constraint starts open, closes dead, and then holds both ways"),
];

/// Of the built-ins that are no rows of the table of quantities, and of claims.
const OTHERS: &[(&str, &str)] = &[
    ("diff", "the partial derivative by a coordinate, a speed, a momentum, a parameter or `t`"),
    ("dot", "the scalar product"),
    ("cross", "the vector product; in the plane, a scalar"),
    ("norm", "the length of a vector"),
    ("sum", "the sum over an index, both ends included"),
    ("velocity", "the velocity of a position, or of the point of a body that is now there"),
    ("speed", "the length of the velocity"),
    ("acceleration", "the second derivative of a position by time"),
    ("diag", "the diagonal matrix with these entries"),
    ("transpose", "the matrix with its rows as columns"),
    ("trace", "the sum of a matrix's diagonal"),
    ("count", "the number of entries"),
    ("min", "the lesser of two values"),
    ("max", "the greater of two values"),
    ("step", "1 where the argument is positive, and 0 where it is negative"),
    ("atan2", "the angle of the point (x, y)"),
    ("ellipk", "the complete elliptic integral of the first kind, of the parameter m = k²"),
    ("ellipe", "the complete elliptic integral of the second kind, of the parameter m = k²"),
    ("inf", "infinity, as a limit or a bound"),
    ("hamilton_equations", "the rates of the coordinates and of their momenta"),
    ("equations", "the equations of motion, each as a residual that vanishes"),
    ("mass_matrix", "the M of the equations of motion M u′ = f"),
    ("forcing", "the f of the equations of motion M u′ = f"),
    ("coriolis", "the Coriolis matrix C, from the Christoffel symbols of M"),
    ("effort", "the force or torque on a coordinate that gives the motion"),
    ("conserved", "the value is constant along every motion"),
    ("holonomic", "the constraints integrate to equations in coordinates and `t`"),
    ("scleronomic", "no constraint or position depends on `t`"),
];

impl Word {
    fn new(kind: Kind, usage: &str, help: &[(&str, &str)]) -> Self {
        let name = usage.split(['(', ' ']).next().unwrap_or_default();
        let help = help.iter().find(|(own, _)| *own == name).map_or("", |(_, help)| help);
        Self { kind, name: name.into(), usage: usage.replace("` or `", "\n"), help: help.into() }
    }

    pub fn markdown(&self) -> String {
        format!("```cons\n{}\n```\n{}", self.usage, self.help).trim_end().to_owned()
    }
}

pub fn statements() -> impl Iterator<Item = Word> {
    KEYWORDS.into_iter().map(|(_, example)| Word::new(Kind::Statement, example, STATEMENTS))
}

pub fn fields(keyword: &str) -> impl Iterator<Item = Word> {
    fields_of(keyword).iter().map(|field| Word::new(Kind::Field, &field.word(), FIELDS))
}

pub fn shapes() -> impl Iterator<Item = Word> {
    Figure::ALL.into_iter().map(|(_, name)| Word::new(Kind::Shape, name, &[]))
}

pub fn builtins() -> Vec<Word> {
    let builtin = |builtin: Builtin| {
        let word = Word::new(Kind::Builtin, builtin.usage(), OTHERS);
        let Builtin::Quantity(signature) = builtin else { return word };
        let unit = fixed_unit(signature.unit).map(|unit| format!(", in {unit}")).unwrap_or_default();
        Word { help: format!("{}{unit}", signature.help), ..word }
    };
    let functions = Function::ALL.into_iter().filter(|(function, _)| !function.is_later()).map(|(function, name)| {
        let arguments = if function == Function::Atan2 { "y, x" } else { "x" };
        Word::new(Kind::Builtin, &format!("{name}({arguments})"), OTHERS)
    });
    let mut words: Vec<Word> = Builtin::all().map(builtin).chain(functions).collect();
    words.sort_by(|a, b| a.name.cmp(&b.name));
    words.dedup_by(|later, earlier| later.name == earlier.name);
    words
}

/// Those that are not built-ins too.
pub fn claims() -> impl Iterator<Item = Word> {
    let names = PROPERTIES.into_iter().filter(|name| Builtin::named(name).is_none());
    names.map(|name| Word::new(Kind::Claim, name, OTHERS))
}

pub fn units() -> impl Iterator<Item = Word> {
    COHERENT.into_iter().map(|(symbol, _)| Word::new(Kind::Unit, symbol, &[]))
}

/// Unless it depends on the arguments, or there is none.
fn fixed_unit(rule: UnitRule) -> Option<String> {
    let dimension = Dimension::energy().pow(rule.joules) * Dimension::of(&[0, rule.metres, rule.seconds]);
    let is_fixed = [rule.times, rule.per, rule.like].concat().is_empty();
    natural_unit(&dimension, rule.measure).filter(|unit| is_fixed && !unit.0.is_empty()).map(|unit| render::unit(&unit))
}

#[test]
fn every_word_has_its_help() {
    let fields = KEYWORDS.into_iter().flat_map(|(keyword, _)| fields(keyword));
    let words = statements().chain(fields).chain(claims()).chain(builtins());
    let is_function = |word: &Word| Function::ALL.iter().any(|(_, name)| *name == word.name);
    let lacking: Vec<_> =
        words.filter(|word| word.help.is_empty() && !is_function(word)).map(|word| word.name).collect();
    assert!(lacking.is_empty(), "{lacking:?}");
}
