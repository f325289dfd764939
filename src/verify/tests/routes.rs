//! A wrong sign is planted in each step of each route in turn, and the check must catch it.

use super::checked;
use crate::derivation::{Balance, Derivation, Energies, Equations, Method, Reactions, Wanted, Working};
use crate::expr::Expr;
use crate::testing::derived;

/// It has a rolling body, a spring, a load, and a body that is placed from another.
const CART: &str = "param m, M, a, l, k, g, F
    body wheel: mass M, shape disc(a), at (x, y), angle φ
    particle bob: mass m, at wheel + l (sin θ, -cos θ)
    coord θ
    gravity g
    surface floor: through (0, 0), normal (0, 1)
    contact touch: of wheel, on floor, rolling
    chart x, θ
    potential k x^2 / 2
    force on wheel: (F, 0)
    derive N = normal(touch)";
const BARE: &str =
    "param m, l, g\nparticle p: mass m, at (x, y)\ngravity g\nconstraint rod: x^2 + y^2 = l^2\nderive T = tension(rod)";

fn sides(Balance { left, right }: &mut Balance) -> [&mut Expr; 2] {
    [left, right]
}

fn of_energies(own: &mut Energies) -> Vec<&mut Expr> {
    let all = own.velocities.iter_mut().chain(&mut own.spins).map(|own| &mut own.1).chain([
        &mut own.kinetic,
        &mut own.potential,
        &mut own.lagrangian,
    ]);
    all.map(|own| &mut own.printed).collect()
}

fn of_reactions(own: &mut Reactions) -> Vec<&mut Expr> {
    let formulas = own.sizes.iter_mut().chain(own.along.iter_mut().map(|own| &mut own.1)).map(|own| &mut own.printed);
    formulas
        .chain(&mut own.directions)
        .chain(own.each.iter_mut().flat_map(|own| &mut own.terms).map(|own| &mut own.0))
        .collect()
}

fn printed(derivation: &mut Derivation) -> Vec<&mut Expr> {
    let Working { equations, reactions, .. } = derivation.working.as_mut().unwrap();
    let mut all: Vec<&mut Expr> = reactions.iter_mut().flat_map(of_reactions).collect();
    match equations {
        Equations::Lagrange(own) => {
            all.extend(
                of_energies(&mut own.energies)
                    .into_iter()
                    .chain(own.multipliers.iter_mut().map(|own| &mut own.printed)),
            );
            for row in &mut own.rows {
                all.extend(
                    [&mut row.momentum, &mut row.rate, &mut row.slope, &mut row.force].map(|own| &mut own.printed),
                );
                all.extend(sides(&mut row.equation));
            }
        }
        Equations::Hamilton(own) => {
            all.extend(of_energies(&mut own.energies).into_iter().chain([&mut own.hamiltonian.printed]));
            let rows = own
                .rows
                .iter_mut()
                .flat_map(|row| [&mut row.momentum, &mut row.inverted, &mut row.speed, &mut row.force, &mut row.push]);
            all.extend(rows.map(|own| &mut own.printed));
        }
        Equations::Newton(own) => {
            all.extend(own.solved.iter_mut().chain(&mut own.laws).map(|own| &mut own.printed));
            for law in &mut own.bodies {
                let directions = law.forces.iter_mut().flatten().flat_map(|own| &mut own.1);
                all.extend(directions.chain([&mut law.acceleration]).map(|own| &mut own.printed));
                all.extend(
                    law.along
                        .iter_mut()
                        .map(|own| &mut own.1)
                        .chain(law.about.iter_mut().map(|own| &mut own.1))
                        .flat_map(sides),
                );
            }
        }
    }
    all
}

#[test]
fn an_error_in_any_step_of_a_route_is_caught() {
    for (source, method) in
        [(CART, Method::Lagrange), (CART, Method::Newton), (CART, Method::Hamilton), (BARE, Method::Lagrange)]
    {
        let (system, mut sound) = derived(source, &Wanted { steps: true, method, ..Wanted::default() });
        assert!(checked(&system, sound.clone()).unwrap().failed_checks.is_empty());
        let count = printed(&mut sound).len();
        assert!(count > 12);
        for place in 0..count {
            let mut spoilt = sound.clone();
            let own = printed(&mut spoilt).swap_remove(place);
            *own = Expr::vector(own.components().into_iter().map(|own| Expr::number(1) - own).collect());
            assert!(!checked(&system, spoilt).unwrap().failed_checks.is_empty(), "{method:?}, step {place}");
        }
    }
}

#[test]
fn a_force_that_is_missing_from_a_diagram_is_caught() {
    let (system, sound) = derived(CART, &Wanted { figures: true, ..Wanted::default() });
    let forces = &sound.free_bodies[0].forces;
    let acting: Vec<usize> =
        (0..forces.len()).filter(|own| !forces[*own].is_couple() && !forces[*own].source.is_built_in()).collect();
    assert_eq!(acting.len(), 5);
    for place in acting {
        let mut spoilt = sound.clone();
        spoilt.free_bodies[0].forces.remove(place);
        assert!(!checked(&system, spoilt).unwrap().failed_checks.is_empty(), "force {place}");
    }
}
