//! What every impact must keep to, on seeded random systems, by the integrator's own law of impact.

use super::system;
use crate::expr::Expr;
use crate::expr::quantity::{Energy, Momenta};
use crate::model::{Change, Given, read_expression};
use crate::numeric::{Compiler, Ensemble, Flow, Motion, Seed};

const SYSTEMS: usize = 24;
const STEPS: usize = 60;

/// Two discs that are thrown at each other. One carries a bob on a string, and may be rough enough to roll on the other.
fn two_discs(seed: Seed, restitution: &str, is_rough: bool) -> String {
    let mut draws = (0..).map(|label| seed.at(label));
    let mut number = |low: f64, high: f64| format!("{:.3}", draws.next().unwrap().between(low, high));
    let rolling = if is_rough { ", rolling" } else { "" };
    format!(
        "body A: mass {}, shape disc(1), at (x₁, y₁), angle φ₁
         body B: mass {}, shape hoop(1/2), at (x₂, y₂), angle φ₂
         particle bob: mass {}, at (x₃, y₃)
         string cord: from point(A, (-1, 0)), to bob, length 2, restitution {restitution}
         contact hit: of B, on A, restitution {restitution}{rolling}
         case start: A(0) = (0, 0), B(0) = (2, {}), bob(0) = (-2, {}), φ₁(0) = 0, φ₂(0) = 0,
             A'(0) = ({}, 0), B'(0) = (-{}, 0), bob'(0) = (-1, {}), φ₁'(0) = {}, φ₂'(0) = {}",
        number(0.5, 3.0),
        number(0.2, 5.0),
        number(0.1, 2.0),
        number(-0.9, 0.9),
        number(-0.5, 0.5),
        number(0.5, 2.0),
        number(0.5, 2.0),
        number(-1.0, 1.0),
        number(-0.5, 0.5),
        number(-3.0, 3.0),
    )
}

/// The kinetic energy and the three momenta, before and after each impact.
fn across_impacts(source: &str) -> Vec<[Vec<f64>; 2]> {
    let plain = system(source);
    let (system, start) = (plain.in_phase(&plain.followed(&Given::default())), plain.case_in_full(0));
    let mut compiler = Compiler::new(&system, &start);
    let angular = read_expression(source, &[], &[], "angular_momentum((0, 0))").unwrap();
    let linear = [0, 1].map(|axis| Expr::component(Momenta::Linear, axis));
    let tape = compiler.tape([&Expr::quantity(Energy::Kinetic), &linear[0], &linear[1], &angular]);
    let (equations, flow) = (compiler.equations(&start), Flow::new(&mut compiler));
    let first = Ensemble::new(&mut compiler, &equations, true).starts(1).next().unwrap();
    let (mut motion, mut all) = (Motion::new(&flow, first.state), Vec::new());
    for _ in 0..STEPS {
        let before = motion.state().clone();
        let Ok(step) = motion.step(None) else { break };
        if step.event.is_some_and(|event| event.changes.iter().any(|own| own.1 == Change::Impact)) {
            all.push([before, step.start].map(|state| tape.run(&state).outputs().copied().collect()));
        }
    }
    all
}

#[test]
fn no_impact_gains_energy_an_elastic_one_loses_none_and_a_free_system_keeps_its_momenta() {
    let (mut impacts, mut losses) = (0, 0);
    for index in 0..SYSTEMS {
        let (restitution, is_rough) = [("1", false), ("0.6", false), ("0", false), ("0.8", true)][index % 4];
        let source = two_discs(Seed::default().at(index), restitution, is_rough);
        for [before, after] in across_impacts(&source) {
            let (lost, noise) = (before[0] - after[0], 1e-11 * before[0]);
            assert!(lost >= -noise && (restitution != "1" || lost <= noise), "{lost} is lost in\n{source}");
            assert!((1..4).all(|place| (before[place] - after[place]).abs() < 1e-10), "{before:?} {after:?}\n{source}");
            (impacts, losses) = (impacts + 1, losses + usize::from(lost > 1e-3 * before[0]));
        }
    }
    assert!(impacts >= 2 * SYSTEMS && losses >= SYSTEMS / 2, "{impacts} impacts, {losses} with a loss");
}
