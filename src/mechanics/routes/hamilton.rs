//! Hamilton's equations, from the derivatives of H as it is printed.

use super::lagrange::{Coordinates, Terms};
use super::sizes::{Sizes, named, result_named};
use super::{does_not_apply, flat_sum, plainly};
use crate::algebra::{Substitution, Value};
use crate::derivation::{ByHamilton, Formula, HamiltonRow};
use crate::expr::quantity::{Energy, Variation};
use crate::expr::{Expr, Kind, Name};
use crate::mechanics::closed_forms::in_variables;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::writing::Writer;
use crate::model::System;

pub fn by_hamilton(writer: &mut Writer) -> Outcome<ByHamilton> {
    let (kinematics, coordinates) = (writer.kinematics, Coordinates::of(writer, "hamilton")?);
    let system = kinematics.system;
    if !coordinates.is_reduced() && system.constraints.iter().any(|row| system.binds(row)) {
        let instead = "give a `chart` that meets them, or use `--method lagrange`";
        return Err(does_not_apply("hamilton", "constraints still bind the coordinates", instead));
    }
    let terms: Vec<Terms> =
        coordinates.names.iter().map(|name| coordinates.terms(writer, name)).collect::<Outcome<_>>()?;
    let mut sizes = Sizes::new(system);
    let momentum = |(name, own): (&Name, &Terms)| {
        let usual = || sizes.fresh("p", format!("{}{}", name.stem(), name.subscript().unwrap_or_default()));
        named(own_name(system, name, &coordinates).unwrap_or_else(usual), own.momentum.0.clone())
    };
    let momenta: Vec<Expr> = coordinates.names.iter().zip(&terms).map(momentum).collect();
    let positions = coordinates.names.iter().map(Expr::symbol);
    let listed: Vec<Expr> = [Expr::time()].into_iter().chain(positions.clone()).chain(momenta.clone()).collect();
    let (laws, everywhere) = (writer.laws, writer.restrictions.none()?);
    let in_momenta = |value: &Value| {
        let why = "the speeds, or the applied forces, cannot be written in the momenta";
        in_variables(laws, value, &listed, &everywhere)?
            .map_err(|_| does_not_apply("hamilton", why, "use `--method lagrange`"))
    };
    let products = momenta.iter().zip(positions).map(|(momentum, position)| momentum.clone() * position.rate());
    let meaning = Expr::sum(products) - Expr::quantity(Energy::Lagrangian);
    let hamiltonian = in_momenta(&writer.evaluator.value(&meaning, coordinates.frame)?)?;
    let symbols = hamiltonian.symbols().into_iter().filter(|own| momenta.contains(&own.plain()));
    let at_rest = Substitution::new(&kinematics.assumed, symbols.map(|own| (own, Value::default())))
        .apply(&hamiltonian)
        .unwrap_or_default();
    let (energies, mut rows) = (coordinates.energies(writer)?, Vec::new());
    for ((name, momentum), terms) in coordinates.names.iter().zip(&momenta).zip(terms) {
        let jet = kinematics.variables.jet(name);
        let Some(by) = hamiltonian.symbols().into_iter().find(|own| own.plain() == *momentum) else {
            return Err(does_not_apply("hamilton", &format!("no mass moves with {name}"), "use `--method lagrange`"));
        };
        let mut formula = |meaning: Expr, value: Value| Formula { meaning, printed: plainly(writer, value) };
        let force = formula(terms.force.0, in_momenta(&terms.force.1)?);
        // The potential's share is kept from the denominator of the kinetic energy's.
        let [slope, of_potential] = [&hamiltonian, &at_rest].map(|own| own.partial(jet.position, &kinematics.assumed));
        let (slope, of_potential) = (-&slope?, -&of_potential?);
        let shares = if slope.denominator().iter().any(|own| own.0.len() > 1) {
            vec![&slope - &of_potential, of_potential]
        } else {
            vec![slope]
        };
        let shares: Vec<Expr> = shares.into_iter().map(|own| formula(Expr::number(0), own).printed).collect();
        rows.push(HamiltonRow {
            coordinate: name.clone(),
            momentum: formula(momentum.clone(), terms.momentum.1),
            inverted: formula(jet.speed.plain(), in_momenta(&jet.speed.into())?),
            speed: formula(jet.speed.plain(), hamiltonian.partial(by, &kinematics.assumed)?),
            push: Formula {
                printed: flat_sum(shares.into_iter().chain([force.printed.clone()])),
                meaning: momentum.clone().rate(),
            },
            force,
        });
    }
    Ok(ByHamilton {
        energies,
        hamiltonian: Formula { meaning, printed: writer.presenter.energy(&[hamiltonian]) },
        rows,
    })
}

/// The name by which the file's results know this momentum.
fn own_name(system: &System, coordinate: &Name, coordinates: &Coordinates) -> Option<Name> {
    let of = Variation { coordinate: coordinate.clone(), frame: coordinates.frame };
    match system.momenta.iter().find(|own| own.0 == *coordinate).map(|own| own.1.kind()) {
        Some(Kind::Named(name, _)) if !coordinates.is_reduced() => Some(name.clone()),
        _ => result_named(system, &Expr::quantity(Energy::Momentum { of })),
    }
}
