//! Words for what a file asks and for what the derivation found.

use rug::Rational;

use super::prose::prose;
use super::{Inline, Maths, Prose};
use crate::derivation::LawKind;
use crate::expr::quantity::IntermittentId;
use crate::expr::{Expr, Kind, Measurement, Name, Numeral, Written};
use crate::model::{Assertion, Assignment, Claim, ConstraintKind, PartKind, Question, System, Target};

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

pub fn values<'a>(assignments: impl IntoIterator<Item = &'a Assignment>, system: &System) -> Prose {
    let name = |id: &IntermittentId| Prose::term(&system.intermittent[*id].name);
    let entry = |Assignment { target, value }: &Assignment| match target {
        Target::Closed(id) => prose![name(id), " ", closure(system, *id, !value.is_integer(0))],
        Target::Stuck(id) => prose![name(id), if value.is_integer(0) { " slipping" } else { " stuck" }],
        Target::Gap(id, _) => prose!["just before the impact of ", name(id)],
        Target::Guess(_) => prose![Maths::from(target.expr()).related(crate::expr::Relation::About, value)],
        _ => prose![Maths::from(target.expr()).equals(with_powers_of_ten(&with_sums_done(value)))],
    };
    Prose::commas(assignments.into_iter().map(entry))
}

/// In place of a long run of zeros.
pub fn with_powers_of_ten(value: &Expr) -> Expr {
    value.replace(|node| match node.kind() {
        Kind::Number(own, numeral) => {
            let size = own.clone().abs();
            let is_small = *numeral == Numeral::Decimal && size != 0 && size < Rational::from((1, 10_000));
            let is_large = size >= 1_000_000 && (size / 1000u32).is_integer();
            (is_small || is_large).then(|| Expr::new(Kind::Number(own.clone(), Numeral::Scientific)))
        }
        Kind::Measurement(own) => {
            let own = Measurement { number: with_powers_of_ten(&own.number), ..Measurement::clone(own) };
            Some(Expr::new(Kind::Measurement(own)))
        }
        Kind::Named(..) => Some(node.clone()),
        _ => None,
    })
}

/// The index of a loop leaves such values as (7 − 2) / 50.
fn with_sums_done(value: &Expr) -> Expr {
    fn fraction(expr: &Expr) -> Option<Rational> {
        match expr.kind() {
            Kind::Number(own, _) if own.is_integer() => Some(own.clone()),
            Kind::Sum(terms) => terms.iter().map(fraction).sum(),
            Kind::Product(factors) => factors.iter().map(fraction).product(),
            Kind::Quotient(above, below) => Some(fraction(above)? / fraction(below).filter(|own| *own != 0)?),
            _ => None,
        }
    }
    let has_sum = |node: &Expr| node.contains(|kind| matches!(kind, Kind::Sum(_)));
    value.replace(|node| match node.kind() {
        Kind::Named(..) => Some(node.clone()),
        _ => fraction(node).filter(|_| has_sum(node)).map(Expr::number),
    })
}

pub fn is_string(system: &System, id: IntermittentId) -> bool {
    system
        .parts
        .iter()
        .any(|part| part.name == system.intermittent[id].name && matches!(part.kind, PartKind::String(_)))
}

pub fn closure(system: &System, id: IntermittentId, is_closed: bool) -> &'static str {
    [["open", "closed"], ["slack", "taut"]][usize::from(is_string(system, id))][usize::from(is_closed)]
}

/// Which way a tension or a normal force points when positive, as a clause.
pub fn positive_when(question: &Question, system: &System) -> Option<Prose> {
    let sense = question.sense.as_ref()?;
    let constraint = system.row(sense.constraint)?;
    let name = Prose(vec![Inline::Term(constraint.name.clone(), constraint.component)]);
    let parts = match sense.parts.len() {
        0 if !sense.is_tension => return Some(prose![name, " pushes"]),
        0 => {
            return Some(prose![name, if constraint.kind == ConstraintKind::OneSided { " is taut" } else { " pulls" }]);
        }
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
        _ if sense.is_tension => prose![name, " pulls ", parts, " towards smaller ", measure],
        _ => prose![name, " pushes ", parts, " towards greater ", measure],
    })
}

/// The claim as its author wrote it, without the `where`.
pub fn asserted(claim: &Claim) -> Prose {
    let is_negated =
        matches!(claim.assertion, Assertion::Has { negated: true, .. } | Assertion::Holds { negated: true, .. });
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
        ("hamiltonian", []) => prose!["the Hamiltonian"],
        ("effective_potential", []) => prose!["the effective potential"],
        ("routhian", over) => prose!["the Routhian for ", Prose::listed(over)],
        ("poisson", [left, right]) => prose!["the Poisson bracket of ", left, " and ", right],
        ("noether", [of, by]) => prose!["the charge of the symmetry that changes ", of, " by ", by],
        ("mass_matrix", []) => prose!["the mass matrix"],
        ("mass_matrix", about) => prose!["the mass matrix at ", Prose::commas(about)],
        ("damping", about) => prose!["the matrix of damping and gyroscopic terms at ", Prose::commas(about)],
        ("stiffness", about) => prose!["the stiffness matrix at ", Prose::commas(about)],
        ("mode_shapes", about) => {
            prose!["the matrix whose rows are the shapes of the modes about ", Prose::commas(about)]
        }
        ("characteristic", [_, about @ ..]) => prose!["the characteristic polynomial about ", Prose::commas(about)],
        ("growth", about) => prose!["the greatest rate of growth about ", Prose::commas(about)],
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
        ("friction", [contact]) => prose!["the force of friction at ", term(contact)],
        ("slip", [contact]) => prose!["the velocity of slipping at ", term(contact)],
        (word @ ("velocity" | "speed" | "acceleration"), [position]) => {
            prose![format!("the {word} of "), term(position)]
        }
        ("centre_of_mass", []) => prose!["the centre of mass"],
        ("linear_momentum", []) => prose!["the total momentum"],
        ("angular_momentum", [about]) => prose!["the angular momentum about ", term(about)],
        ("angular_momentum", [body, about]) => prose!["the angular momentum of ", term(body), " about ", term(about)],
        ("after", [cause, value]) => prose!["the value of ", value, " just after the impact of ", term(cause)],
        ("impulse", [cause, value]) => prose!["the impulse of ", value, " at the impact of ", term(cause)],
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
