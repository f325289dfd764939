//! Verdicts with no help from the engine, on claims whose truth is known by hand.

use super::{CHART, PENDULUM, checked, system};
use crate::derivation::{Derivation, Holonomy, Law, LawKind, Proof, Rheonomy, Structure};
use crate::expr::Expr;
use crate::expr::quantity::Energy;
use crate::model::{Claim, System};
use crate::verify::Evidence::{Bound, Digits, Integration, Witness};
use crate::verify::Verdict::{self, Refuted, Supported, Undecided};

/// A derivation that proves nothing. Its structure is a guess, so only the verdicts mean anything.
pub fn unaided(system: &System) -> Derivation {
    let (holonomy, rheonomy) = (Holonomy::Positions, Rheonomy::Scleronomic);
    let structure = Structure { rank: 0, redundant: Vec::new(), holonomy, rheonomy };
    Derivation { proofs: vec![Proof::default(); system.claims.len()], ..Derivation::of(structure) }
}

#[track_caller]
fn expect_with(model: &[&str], laws: Vec<Law>, claims: &[(&str, Verdict)]) {
    let statements: Vec<String> = claims.iter().map(|(claim, _)| format!("expect {claim}")).collect();
    let system = system(&format!("{}\n{}", model.concat(), statements.join("\n")));
    let report = checked(&system, Derivation { laws, ..unaided(&system) }).unwrap();
    // A claim that is to be undecided is true, so the numbers must bear it out, and not just fail to settle it.
    let is_borne_out = |claim: &Claim| {
        let errors = report.failed_claims.iter().filter(|error| error.labels[0].span == claim.span);
        errors.flat_map(|error| &error.remarks).any(|remark| remark.text.starts_with("it holds "))
    };
    for (claim, (text, _)) in system.claims.iter().zip(claims).filter(|(_, (_, wanted))| *wanted == Undecided) {
        assert!(is_borne_out(claim), "{text}: {:#?}", report.failed_claims);
    }
    let found: Vec<_> = claims.iter().map(|claim| claim.0).zip(report.verdicts).collect();
    let wrong: Vec<_> = found.iter().zip(claims).filter(|(found, wanted)| found != wanted).collect();
    assert!(wrong.is_empty(), "found and wanted: {wrong:#?}");
}

#[track_caller]
fn expect(model: &[&str], claims: &[(&str, Verdict)]) {
    expect_with(model, Vec::new(), claims);
}

#[test]
fn a_true_identity_is_undecided_and_a_nearly_true_one_refuted() {
    expect(
        &[PENDULUM, CHART],
        &[
            ("T = m (g cos θ + l θ'^2)", Undecided),
            ("T = m (g cos θ + l θ'^2) (1 + 1e-40)", Refuted),
            ("T = m (g cos θ + l θ'^2) (1 + 1e-120)", Refuted),
            ("power = 0", Undecided),
            ("power = 1e-45", Refuted),
            ("T'' = -3 m g (θ'^2 cos θ - g sin^2 θ / l)", Undecided),
            ("θ''' = -g θ' cos θ / l", Undecided),
            ("diff(T, θ) = -m g sin θ", Undecided),
            ("diff(T, l) = m θ'^2", Undecided),
            ("T(0) = m (g cos θ₀ + l θ₀'^2)", Undecided),
            ("l = 5 where x = 3, y = -4", Undecided),
        ],
    );
}

#[test]
fn samples_cover_both_signs_and_every_quadrant() {
    let quadrant = |signs: &str| format!("({signs}) = 0");
    let quadrants = [
        "(abs(x) + x) (abs(y) + y)",
        "(abs(x) - x) (abs(y) + y)",
        "(abs(x) + x) (abs(y) - y)",
        "(abs(x) - x) (abs(y) - y)",
    ];
    let quadrants = quadrants.map(quadrant);
    let mut claims: Vec<_> = quadrants.iter().map(|claim| (claim.as_str(), Refuted)).collect();
    claims.extend([
        ("abs(b) = b", Refuted),
        ("abs(b) = -b", Refuted),
        ("abs(x') = x'", Refuted),
        ("abs(m) = m", Undecided),
    ]);
    expect(&[PENDULUM, "param b real"], &claims);
    expect(&[PENDULUM, "param b real", CHART], &claims);
}

#[test]
fn every_function_has_its_derivative_and_its_series() {
    let rates = [
        ("tan(x)", "1 / cos(x)^2"),
        ("cot(x)", "-1 / sin(x)^2"),
        ("sec(x)", "sin(x) / cos(x)^2"),
        ("csc(x)", "-cos(x) / sin(x)^2"),
        ("asin(x)", "1 / sqrt(1 - x^2)"),
        ("acos(x)", "-1 / sqrt(1 - x^2)"),
        ("atan(x)", "1 / (1 + x^2)"),
        ("atan2(x, x^2 - 1)", "-(1 + x^2) / (x^4 - x^2 + 1)"),
        ("tanh(x)", "1 / cosh(x)^2"),
        ("sinh(x) + cosh(x)", "exp(x)"),
        ("ln(x) + abs(x) + x^(2/3)", "1/x + 1 + 2 / (3 x^(1/3))"),
        ("x^x", "x^x * (1 + ln(x))"),
    ];
    for (potential, slope) in rates {
        let model = format!("particle p: mass 1, at x\nassume 0.1 < x < 0.9\npotential {potential}");
        let force = format!("x'' = -({slope})");
        expect(&[&model], &[(&force, Undecided), ("energy = energy(0)", Supported(Integration))]);
    }
}

#[test]
fn later_states_are_reached_by_integration() {
    expect(
        &[PENDULUM, CHART],
        &[
            ("θ' = 0 where data, θ = -π/3", Supported(Integration)),
            ("T = 5 where data, θ' = 0", Supported(Integration)),
            ("θ = π/3 where data, θ' = 0", Refuted),
            ("θ' = -√10 where data, θ = 0", Refuted),
            ("T = 20 where data, x = 0", Supported(Integration)),
            ("T = 20 (1 + 1e-40) where data, x = 0", Refuted),
            ("abs(θ') = -θ' where data", Refuted),
            ("θ ~= -1.028 where data, t = 1", Supported(Digits)),
            ("θ ~= -1.029 where data, t = 1", Refuted),
        ],
    );
}

#[test]
fn a_free_start_is_aimed_at_several_conditions() {
    let claim = |given: &str| format!("T = m g (3 cos θ - 2 cos θ₀) + m l θ₀'^2 where {given}");
    let givens =
        ["θ₀' = 0, θ = 0.3, θ' = 1", "θ₀' = 0, θ = 0.3, t = 1/2", "θ = 0.3, θ' = 1, t = 1/4", "θ₀' = 0, θ = θ₀/2"];
    let claims = givens.map(claim);
    let mut claims: Vec<_> = claims.iter().map(|claim| (claim.as_str(), Supported(Integration))).collect();
    claims.push(("θ₀ = 0.3 where θ₀' = 0, θ = 0.3, θ' = 1", Refuted));
    expect(&[PENDULUM, CHART], &claims);
}

#[test]
fn an_unstable_rest_is_nudged_and_a_stable_one_stays() {
    expect(
        &[PENDULUM, CHART],
        &[
            ("T = 5 m g where θ₀ = π, θ₀' = 0, θ = 0", Supported(Integration)),
            ("θ = π where θ₀ = π, θ₀' = 0", Refuted),
            ("θ' >= 0 where θ₀ = π, θ₀' = 0", Refuted),
            ("θ = π where θ₀ = π, θ₀' = 0, t = 3", Supported(Integration)),
            ("θ = 0 where θ₀ = 0, θ₀' = 0", Supported(Integration)),
        ],
    );
    expect(&["particle p: mass 1, at x"], &[("x = 0 where x₀ = 0, x₀' = 0", Supported(Integration))]);
}

#[test]
fn what_follows_from_the_laws_is_never_merely_supported() {
    let meaning = Expr::quantity(Energy::Kinetic) + Expr::quantity(Energy::Potential);
    expect_with(
        &["param m, k\nparticle p: mass m, at x\npotential k x^2 / 2"],
        vec![Law { kind: LawKind::Energy, meaning, printed: None }],
        &[
            ("m x'^2 = k (x₀^2 - x^2) where x₀' = 0", Undecided),
            ("m x'^2 = k x₀^2 where x₀' = 0, x = 0", Undecided),
            ("x = x₀ cos(√(k/m) t) where x₀' = 0", Supported(Integration)),
        ],
    );
}

#[test]
fn bounds_are_searched_for_their_worst_state() {
    expect(
        &[PENDULUM, CHART],
        &[
            ("T >= 5 where data", Supported(Bound)),
            ("T >= 5.000001 where data", Refuted),
            ("T <= 20 where data", Supported(Bound)),
            ("T <= 19.99999 where data", Refuted),
            ("T >= -m g", Supported(Bound)),
            ("T >= -0.999999 m g", Refuted),
            ("T <= 5 m g where θ₀' = 0", Supported(Bound)),
            ("T <= 4.999 m g where θ₀' = 0", Refuted),
            ("T <= 4.999 m g where θ₀' = 0, θ = 0", Refuted),
            ("T <= 1000 m g", Refuted),
            ("m <= 10000 l", Refuted),
        ],
    );
}

#[test]
fn states_are_found_without_a_chart() {
    expect(
        &[PENDULUM],
        &[
            ("T = m g + m x'^2 / l where y = -l", Undecided),
            ("T = m g + m x'^2 / l where x = 0", Refuted),
            ("T = m g (2 y₀ - 3 y) / l where x₀' = 0, x₀ = 0.6 l", Supported(Integration)),
            ("modes(x = 0, y = -l)[1] = g / l", Undecided),
        ],
    );
}

#[test]
fn a_linkage_closes_within_its_assumed_ranges() {
    let four_bar = "
        param m, a, b, c, d, g
        particle A: mass m, at (x1, y1)
        particle B: mass m, at (x2, y2)
        gravity (0, -g)
        assume d > a + b, 9.8 < g < 9.81, y1 > 0
        constraint crank: |A| = a
        constraint coupler: |B - A| = b
        constraint rocker: |B - (d, 0)| = c";
    let claims = [
        ("dof = 1", Undecided),
        ("g >= 9.8", Supported(Bound)),
        ("g >= 9.8001", Refuted),
        ("y1 >= 0", Supported(Bound)),
    ];
    expect(&[four_bar], &claims);
}

#[test]
fn motions_pass_corners_and_end_where_friction_sticks() {
    expect(
        &["param m, g, μ, v\nparticle p: mass m, at x\nforce on p: -μ m g sign(x')"],
        &[
            ("x - x₀ = v^2 / (2 μ g) where x₀' = v, x' = 0", Supported(Integration)),
            ("x' >= 0 where x₀' = v", Supported(Bound)),
        ],
    );
    expect(
        &["particle p: mass 1, at (x, y)\ngravity (0, -1)\nforce on p: -(|p'| p')"],
        &[("y' = -tanh(t) where x₀' = 0, y₀' = 0", Supported(Integration))],
    );
    expect(
        &["particle p: mass 1, at x\npotential abs(x)"],
        &[("x = -1/2 where x₀ = 0, x₀' = 1, t = 3", Supported(Integration)), ("conserved(sign(x))", Refuted)],
    );
}

#[test]
fn a_turning_frame_splits_the_frequencies() {
    let model = "
        param m, k, Ω
        coord u, v
        particle p: mass m, at (u cos(Ω t) - v sin(Ω t), u sin(Ω t) + v cos(Ω t))
        potential k (u^2 + v^2) / 2";
    expect(
        &[model],
        &[
            ("modes(u = 0, v = 0)[1] = (√(k/m) - Ω)^2", Undecided),
            ("modes(u = 0, v = 0)[2] = (√(k/m) + Ω)^2", Undecided),
            ("modes(u = 0, v = 0)[1] = (√(k/m) + Ω)^2", Refuted),
            ("not scleronomic", Supported(Witness)),
        ],
    );
}

#[test]
fn frobenius_test_takes_the_constraints_together() {
    let space = "param a\nparticle p: mass 1, at (x, y, z)\n";
    let twisted = "constraint guide: z' = a y x'\n";
    expect(&[space, twisted], &[("not holonomic", Supported(Witness)), ("holonomic where a = 0", Undecided)]);
    expect(&[space, twisted, "constraint wall: y = x"], &[("holonomic", Undecided), ("not holonomic", Refuted)]);
    expect(&[space, "constraint guide: z' = (x' + y') z"], &[("holonomic", Undecided), ("scleronomic", Undecided)]);
    expect(&[space, "constraint guide: z' = x"], &[("holonomic", Refuted), ("scleronomic", Refuted)]);
}
