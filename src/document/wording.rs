//! Words for what a file asks and for what the derivation found.

use super::prose::prose;
use super::{Inline, Maths, Prose};
use crate::derivation::LawKind;
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{Assertion, Assignment, Claim, ConstraintKind, Question, System};

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn plural<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}

/// What the law conserves.
pub fn law(kind: &LawKind, system: &System) -> Prose {
    let axis = |axis: &usize| ["x", "y", "z"][*axis];
    let dimensions = system.bodies.first().map_or(0, |body| body.position.len());
    match kind {
        LawKind::Energy => prose!["energy"],
        LawKind::EnergyLessWork => prose!["energy less the work of the constant forces"],
        LawKind::Jacobi => prose!["the Jacobi integral"],
        LawKind::Speed(name) => prose![Expr::symbol(name).rate()],
        LawKind::Momentum(name) => prose!["the momentum of ", name],
        LawKind::LinearMomentum(_) if dimensions == 1 => prose!["momentum"],
        LawKind::LinearMomentum(along) => prose![format!("momentum along the {} axis", axis(along))],
        LawKind::AngularMomentum(_) if dimensions == 2 => prose!["angular momentum"],
        LawKind::AngularMomentum(about) => prose![format!("angular momentum about the {} axis", axis(about))],
        LawKind::Itself => prose!["this quantity"],
    }
}

/// "energy and the momenta of φ and ψ"
pub fn laws<'a>(kinds: impl IntoIterator<Item = &'a LawKind>, system: &System) -> Prose {
    let (mut phrases, mut conjugates) = (Vec::new(), Vec::new());
    for kind in kinds {
        match kind {
            LawKind::Momentum(name) => conjugates.push(name),
            _ => phrases.push(law(kind, system)),
        }
    }
    if !conjugates.is_empty() {
        let noun = plural(conjugates.len(), "the momentum of ", "the momenta of ");
        phrases.push(prose![noun, Prose::listed(conjugates)]);
    }
    Prose::listed(phrases)
}

pub fn by_conservation(kinds: &[LawKind], system: &System) -> Prose {
    match kinds {
        [] => prose![],
        [LawKind::Itself] => prose!["since it is conserved"],
        _ => prose!["by conservation of ", laws(kinds, system)],
    }
}

pub fn values<'a>(assignments: impl IntoIterator<Item = &'a Assignment>) -> Prose {
    Prose::commas(assignments.into_iter().map(|given| Maths::from(given.target.expr()).equals(&given.value)))
}

/// Which way a tension or a normal force points when positive, as a clause.
pub fn positive_when(question: &Question, system: &System) -> Option<Prose> {
    let sense = question.sense.as_ref()?;
    let constraint = &system.constraints[sense.constraint];
    let name = Prose(vec![Inline::Term(constraint.name.clone(), constraint.component)]);
    let parts = match sense.parts.len() {
        1 | 2 => Prose::listed(sense.parts.iter().map(Prose::term)),
        _ => prose!["each part"],
    };
    let is_parameter = |name: &Name| system.parameters.iter().any(|parameter| parameter.name == *name);
    let is_constant = |side: &Expr| !side.contains(|kind| matches!(kind, Kind::Symbol(name) if !is_parameter(name)));
    let measure = match constraint.written.kind() {
        Kind::Written(Written::Relation(left, _, right)) if constraint.component.is_none() && is_constant(right) => {
            left
        }
        _ => &constraint.function,
    };
    Some(match constraint.kind {
        ConstraintKind::OneSided => prose![name, " acts on ", parts, " towards the side that it allows"],
        _ if sense.reversed => prose![name, " pulls ", parts, " towards smaller ", measure],
        _ => prose![name, " pushes ", parts, " towards greater ", measure],
    })
}

/// The claim as its author wrote it, without the `where`.
pub fn asserted(claim: &Claim) -> Prose {
    let is_negated = matches!(claim.assertion, Assertion::Has { negated: true, .. });
    prose![is_negated.then_some("not "), &claim.written]
}

/// A noun for what a `derive` asks, where it asks for one quantity of the language.
pub fn described(written: &Expr, system: &System) -> Option<Prose> {
    match written.kind() {
        Kind::Symbol(name) => quantity(name, &[], system),
        Kind::Written(Written::Call(name, arguments)) => quantity(name, arguments, system),
        Kind::Written(Written::Index(list, place)) => match list.kind() {
            Kind::Written(Written::Call(name, pose)) if name.stem() == "modes" && !system.declares(name) => {
                Some(prose!["the squared frequency of mode ", place, " about ", Prose::commas(pose)])
            }
            _ => None,
        },
        Kind::Rate(inner) => {
            let body = |expr: &Expr| {
                expr.as_symbol().filter(|name| system.bodies.iter().any(|it| it.name == **name)).map(Prose::term)
            };
            match inner.kind() {
                Kind::Rate(position) => match body(position) {
                    Some(body) => Some(prose!["the acceleration of ", body]),
                    None => {
                        let mut coordinates = system.state().iter().chain(&system.coordinates);
                        let is_coordinate = coordinates.any(|it| position.as_symbol() == Some(&it.name));
                        is_coordinate.then(|| prose!["the acceleration ", written])
                    }
                },
                _ => Some(prose!["the velocity of ", body(inner)?]),
            }
        }
        _ => None,
    }
}

fn quantity(name: &Name, arguments: &[Expr], system: &System) -> Option<Prose> {
    if system.declares(name) {
        return None;
    }
    Some(match (name.to_string().as_str(), arguments) {
        ("kinetic", []) => prose!["the kinetic energy"],
        ("potential", []) => prose!["the potential energy"],
        ("lagrangian", []) => prose!["the Lagrangian"],
        ("energy", []) => prose!["the energy"],
        ("jacobi", []) => prose!["the Jacobi integral"],
        ("power", []) => prose!["the power of the reactions"],
        ("dof", []) => prose!["the number of degrees of freedom"],
        ("rank", []) => prose!["the rank of the constraints"],
        ("tension", [constraint]) => prose!["the tension in ", term(constraint)],
        ("tension", [constraint, part]) => prose!["the tension of ", term(constraint), " on ", term(part)],
        ("normal", [constraint]) => prose!["the normal force of ", term(constraint)],
        ("normal", [constraint, part]) => prose!["the normal force of ", term(constraint), " on ", term(part)],
        ("multiplier", [constraint]) => prose!["the multiplier of ", term(constraint)],
        ("reaction", [part]) => prose!["the total reaction on ", term(part)],
        ("reaction", [constraint, part]) => prose!["the reaction of ", term(constraint), " on ", term(part)],
        ("jacobian", [row, column]) => prose!["the entry of ", Maths::Array("DG"), " for ", term(row), " and ", column],
        ("gram", [row, column]) => {
            prose!["the entry of ", Maths::Array("C"), " for ", term(row), " and ", term(column)]
        }
        ("momentum", [coordinate]) => prose!["the momentum conjugate to ", coordinate],
        ("generalized_force", [coordinate]) => prose!["the generalised force along ", coordinate],
        ("virtual", [part, along]) => prose!["the virtual displacement of ", term(part), " along ", along],
        ("virtual_rotation", [body, along]) => prose!["the virtual rotation of ", term(body), " along ", along],
        ("angular_velocity", [body]) => prose!["the angular velocity of ", term(body), " in its own axes"],
        ("solve", [equation, unknown]) => prose!["the value of ", unknown, " at which ", equation],
        ("modes", pose) => prose!["the list of squared frequencies about ", Prose::commas(pose)],
        _ => return None,
    })
}

fn term(written: &Expr) -> Prose {
    let indexed = |name: &Expr, index: &Expr| {
        let component = index.as_number()?.numer().to_usize()?;
        Some(Prose(vec![Inline::Term(name.as_symbol()?.clone(), Some(component))]))
    };
    match written.kind() {
        Kind::Symbol(name) => Prose::term(name),
        Kind::Written(Written::Index(name, index)) => indexed(name, index).unwrap_or_else(|| written.into()),
        _ => written.into(),
    }
}
