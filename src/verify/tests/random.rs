//! Random systems, on which the symbolic route and the numerical one must agree.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{checked, system, with_steps};
use crate::derivation::{Derivation, Wanted};
use crate::model::System;
use crate::testing::derived;

const QUESTIONS: &str = "derive reaction(p)\nderive p''\nderive power\nderive energy'";

/// A small multiple of each of up to two of these.
fn combination(terms: &'static [&'static str]) -> impl Strategy<Value = String> {
    let term = (select(&[-2, -1, 1, 3][..]), select(terms)).prop_map(|(factor, term)| format!("({factor}) * {term}"));
    prop::collection::vec(term, 1..=2).prop_map(|terms| terms.join(" + "))
}

/// The left sides of one or two constraints. Each has a coordinate or speed of its own, so that they are regular.
fn constraints() -> impl Strategy<Value = Vec<String>> {
    let surface = combination(&["x^2", "x y", "a y", "sin(x)", "t x", "cos(a t)", "f(x)", "exp(y)", "t^2"]);
    let second = prop_oneof![
        combination(&["x^2", "a x", "t", "cos(x)", "t x"]).prop_map(|rest| format!("y + {rest}")),
        combination(&["z x'", "t x'", "a", "sin(y) x'", "x"]).prop_map(|rest| format!("y' + {rest}")),
    ];
    (surface.prop_map(|rest| format!("z + {rest}")), prop::option::of(second))
        .prop_map(|(first, second)| [first].into_iter().chain(second).collect())
}

fn particle() -> impl Strategy<Value = String> {
    let potential = combination(&["x^2", "y z", "cos(y)", "t x"]);
    let extra = select(&["", "dissipation a x'^2", "force on p: (y', -x', sin(t))", "kinetic a x'^2 y^2"][..]);
    (potential, extra).prop_map(|(potential, extra)| {
        format!("param m, a, g\nfunction f(x)\nparticle p: mass m, at (x, y, z)\ngravity (0, 0, -g)\npotential {potential}\n{extra}\n")
    })
}

fn written(constraints: impl Iterator<Item = String>) -> String {
    constraints.enumerate().map(|(index, side)| format!("constraint c{index}: {side} = 0\n")).collect()
}

fn rigid_body() -> impl Strategy<Value = String> {
    let axes = select(&["rz(α) rx(β)", "ry(α) rz(β)", "rx(α) ry(β) rz(ω t)", "rz(ω t) ry(α) rx(β)"][..]);
    let load =
        select(&["", "torque on b: (0, ω, 1)", "force on point(b, (1, 0, 2)): (1, 0, t)", "potential cos(α - β)"][..]);
    let centre = select(&["(0, 0, 0)", "(sin(α), 0, cos(α))", "(β, 0, 0)"][..]);
    (axes, load, centre).prop_map(|(axes, load, centre)| {
        format!(
            "param m, A, C, ω\ncoord α, β\nbody b: mass m, inertia (A, 2 A, C), at {centre}, rotation {axes}\n{load}
            derive α''\nderive angular_velocity(b)\nderive generalized_force(β)\nderive jacobi"
        )
    })
}

fn assert_passes(source: &str, system: &System, derivation: Derivation) {
    let report = checked(system, derivation).unwrap_or_else(|errors| panic!("{source}\n{errors:#?}"));
    assert!(report.failed_checks.is_empty(), "{source}\n{:#?}", report.failed_checks);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, max_shrink_iters: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn both_routes_agree_on_a_constrained_particle(particle in particle(), constraints in constraints()) {
        let source = [&particle, &written(constraints.into_iter()), QUESTIONS].concat();
        let (system, derivation) = derived(&source, &with_steps());
        assert_passes(&source, &system, derivation);
    }

    #[test]
    fn both_routes_agree_on_a_rigid_body(source in rigid_body()) {
        let (system, derivation) = derived(&source, &with_steps());
        assert_passes(&source, &system, derivation);
    }

    #[test]
    fn scaling_and_reordering_constraints_changes_no_reaction(
        particle in particle(),
        constraints in constraints(),
        scale in select(&["(-3)", "a", "(1 + x^2)", "1e-30"][..]),
    ) {
        let scaled = constraints.iter().rev().map(|side| format!("{scale} * ({side})"));
        let other = [&particle, &written(scaled), QUESTIONS].concat();
        let source = [&particle, &written(constraints.into_iter()), QUESTIONS].concat();
        let answers = derived(&other, &Wanted::default()).1.answers;
        let derivation = Derivation { answers, ..derived(&source, &Wanted::default()).1 };
        assert_passes(&other, &system(&source), derivation);
    }
}
