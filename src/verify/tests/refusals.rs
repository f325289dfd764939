//! What has no real state or no value is an error of the input, and never a pass.

use super::unaided::unaided;
use super::{CHART, PENDULUM, checked, system};
use crate::diagnostic::{Diagnostic, Fault};
use crate::numeric::samples;

fn assert_refusal(source: &str, error: &Diagnostic, message: &str) {
    assert_eq!(error.fault, Fault::Input, "{source}");
    assert!(error.message.contains(message), "{source}\n{error:?}");
    assert!(!source[error.labels[0].span.start..].trim_end().contains('\n'), "not on the last line:\n{source}");
}

#[test]
fn a_model_without_generic_states_is_refused() {
    let plane = "param a, b\nparticle p: mass 1, at (x, y)\n";
    let models = [
        ("constraint a: y = 0\nconstraint b: x^2 = 1\nconstraint c: x = 2", "no configuration meets b and c"),
        ("constraint ring: x^2 + y^2 = -a", "no configuration meets ring"),
        ("constraint one: x = a\nconstraint other: x = b", "no configuration meets one and other"),
        ("constraint rest: x = a\nconstraint run: x' = b", "no state meets rest and run"),
        ("assume x > 2 a\nconstraint ring: x^2 + y^2 = a^2", "no configuration meets ring within the assumed ranges"),
        ("constraint flat: y^2 = 0", "the gradient of flat vanishes on the whole locus"),
        ("constraint dot: x^2 + y^2 = 0", "the gradient of dot vanishes on the whole locus"),
        ("constraint cube: (x - a)^3 = 0", "the gradient of cube vanishes on the whole locus"),
        ("assume a > b, b > 2 a", "no values meet the assumptions"),
    ];
    for (model, message) in models {
        let source = [plane, model].concat();
        assert_refusal(&source, &samples(&system(&source)).unwrap_err(), message);
    }
}

#[test]
fn a_claim_without_a_state_or_a_value_is_refused() {
    let claims = [
        ("expect T = 7 where data, θ = π", "no real state"),
        ("expect T = 5 where data, θ = 1.0471976", "no real state"),
        ("expect T = 20 where data, θ = 0, θ' = 1", "no real state"),
        ("expect T = 1 where l = 1, x = 2", "no real state"),
        ("expect holonomic where l = 1, x₀ = 2", "no real state"),
        ("expect T = m g where θ₀ = 0, θ₀' = 0, θ = 1", "no real state"),
        ("expect 1 / (x^2 + y^2 - l^2) = 1 / (x^2 + y^2 - l^2)", "a divisor is zero"),
        ("expect tan θ >= 0 where θ = π/2", "a divisor is zero"),
        ("expect sqrt(cos θ - 2) = 1", "no real value"),
        ("expect modes(θ = 1)[1] = 1", "not an equilibrium"),
        ("dissipation x'^2\nexpect modes(θ = 0)[1] = g / l", "without damping"),
        ("constraint twin: 2 x^2 + 2 y^2 = 2 l^2\nexpect T = tension(twin)", "leave this value open"),
        ("constraint twin: 2 x^2 + 2 y^2 = 2 l^2\nexpect T^2 >= 0", "leave this value open"),
    ];
    for (claim, message) in claims {
        let source = [PENDULUM, CHART, claim].concat();
        let system = system(&source);
        let errors = checked(&system, unaided(&system)).err().unwrap_or_else(|| panic!("{claim} was accepted"));
        assert_refusal(&source, &errors[0], message);
    }
}
