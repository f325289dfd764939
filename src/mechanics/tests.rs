use crate::derivation::{Condition, Derivation, Ground, Holonomy, LawKind, Wanted, definitions};
use crate::expr::Name;
use crate::model::System;
use crate::render::text;
use crate::testing::{derived, try_derived};

const PENDULUM: &str = "param m, l, g
particle bob: mass m, at (x, y)
gravity (0, -g)
constraint rod: x^2 + y^2 = l^2
";
const ANGLE: &str = "chart θ: x = l sin θ, y = -l cos θ\n";

fn derive(parts: &[&str]) -> (System, Derivation) {
    derived(&parts.join("\n"), &Wanted::default())
}

/// The forms of each result, as text.
fn forms(parts: &[&str]) -> Vec<Vec<String>> {
    let (system, derivation) = derive(parts);
    let texts =
        derivation.answers.iter().map(|answer| answer.forms.iter().map(|form| text(&form.printed, &system)).collect());
    texts.collect()
}

fn grounds(parts: &[&str]) -> Vec<Option<Ground>> {
    derive(parts).1.proofs.iter().map(|proof| proof.ground).collect()
}

fn error(parts: &[&str]) -> String {
    try_derived(&parts.join("\n"), &Wanted::default()).unwrap_err().remove(0).message
}

#[test]
fn the_tension_is_as_short_under_other_names_axes_and_scales() {
    let file = "param M, R, a
        particle p: mass M, at (u, v, w)
        gravity (a, 0, 0)
        constraint flat: 5 v = 0
        constraint arm: (u^2 + w^2) / (3 R^2) = 1/3
        chart φ: u = R cos φ, v = 0, w = R sin φ
        derive S = tension(arm)";
    assert_eq!(forms(&[file]), [["M (a cos φ + R φ′²)", "M a (3 cos φ − 2 cos φ₀) + M R φ₀′²"]]);
}

#[test]
fn each_proof_names_its_ground() {
    let claims = "expect x x' + y y' = 0
        expect l θ'^2 = 2 g (cos θ - cos θ₀) where θ₀' = 0
        expect θ = θ₀ + θ₀' t where g = 0
        expect holonomic";
    let expected = [Ground::Identity, Ground::Conservation, Ground::Uniqueness, Ground::Structure];
    assert_eq!(grounds(&[PENDULUM, ANGLE, claims]), expected.map(Some));
}

#[test]
fn what_fails_only_at_rare_states_is_not_proved() {
    for claim in [
        // The bob may be level with the pivot.
        "expect y' = 0 where x' = 0",
        // Its rate is zero wherever it has one.
        "expect conserved(sign(x'))",
        "expect sign(x') = sign(x₀')",
        // It starts at zero, and its rate vanishes whenever it does.
        "expect t^2 = 0",
        "expect y = l where x = 0",
    ] {
        assert_eq!(grounds(&[PENDULUM, claim]), [None], "{claim}");
    }
}

#[test]
fn an_acceleration_that_jumps_is_not_its_own_initial_value() {
    let (_, block) = derive(&[include_str!("../../derivations/friction/sliding_friction.cons")]);
    assert!(block.answers.iter().all(|answer| answer.forms.len() == 1));
}

#[test]
fn a_kink_in_the_potential_does_not_spoil_the_energy() {
    assert_eq!(
        grounds(&[PENDULUM, ANGLE, "potential m g abs(x)", "expect conserved(energy)"]),
        [Some(Ground::Identity)]
    );
}

#[test]
fn a_closed_loop_prints_in_a_size_that_is_linear_in_its_links() {
    let size = |links: usize| {
        let source = include_str!("../../benches/systems/closed_loop.cons").replace("n = 4", &format!("n = {links}"));
        let (_, derivation) = derive(&[&source[..source.find("expect").unwrap()]]);
        let steps = definitions(derivation.answers.iter().map(|answer| &answer.forms[0].printed));
        steps.iter().map(|(_, value)| value.symbols()).sum::<usize>() as f64
    };
    assert!(size(20) < 2.3 * size(10));
}

#[test]
fn a_redundant_framework_needs_no_chart_to_have_its_rank_proved() {
    let source = include_str!("../../derivations/counting/four_masses_six_rods.cons");
    let model = &source[..source.find("chart").unwrap()];
    assert_eq!(grounds(&[model, "expect dof = 3", "expect dof = 2"]), [Some(Ground::Identity), None]);
}

#[test]
fn solve_finds_turning_points_and_keeps_to_the_ranges() {
    let questions = "derive solve(θ' = 0, cos θ) where θ₀ = 0\nderive solve(tension(rod) = m g / 2, θ) where θ' = 0";
    let found = forms(&[PENDULUM, ANGLE, "assume 0 <= θ < π", questions]);
    assert_eq!(found, [["1 − l θ₀′² / (2 g)"], ["π/3"]]);
    assert_eq!(error(&[PENDULUM, ANGLE, "derive solve(sin^2 θ = 1/4, sin θ)"]), "this equation has 2 solutions");
}

#[test]
fn modes_refuse_what_does_not_oscillate_freely() {
    assert_eq!(error(&[PENDULUM, ANGLE, "derive modes(θ = 1)"]), "this is not an equilibrium");
    assert_eq!(
        error(&[PENDULUM, ANGLE, "dissipation x'^2", "derive modes(θ = 0)"]),
        "`modes` needs an undamped system"
    );
}

#[test]
fn what_the_equations_leave_open_is_named() {
    let message = error(&[PENDULUM, "particle ghost: mass 0, at (u, v)", "constraint level: v = 0", "derive u''"]);
    assert_eq!(message, "this is indeterminate: no mass moves with `u`");
}

#[test]
fn a_root_and_a_divisor_make_one_condition() {
    let (system, derivation) = derive(&[PENDULUM, "chart x: y = -sqrt(l^2 - x^2)", "derive tension(rod)"]);
    let [Condition::Positive(radicand)] = &derivation.answers[0].forms[0].conditions[..] else {
        panic!("{:?}", derivation.answers[0].forms[0].conditions)
    };
    assert_eq!(text(radicand, &system), "l² − x²");
}

#[test]
fn laws_and_holonomy_are_found_unasked() {
    let (_, disc) = derive(&[include_str!("../../derivations/rolling/rolling_disc_on_plane.cons")]);
    let laws: Vec<_> = disc.laws.into_iter().map(|law| law.kind).collect();
    assert_eq!(laws, [LawKind::Energy, LawKind::Speed(Name::new("θ")), LawKind::Speed(Name::new("φ"))]);
    assert_eq!(disc.structure.holonomy, Holonomy::NotIntegrable(1));
    let (_, guide) = derive(&[include_str!("../../derivations/counting/integrating_factor.cons")]);
    assert_eq!(guide.structure.holonomy, Holonomy::Integrable { exact: false });
}
