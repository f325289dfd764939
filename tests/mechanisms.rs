//! Large systems: how their output grows, what they refuse, and that what is false is refuted.

use std::fs;

use crate::support::{Folder, Run, project};

fn source(name: &str) -> String {
    fs::read_to_string(project().join(format!("derivations/mechanisms/{name}.cons"))).unwrap()
}

/// The model of a worked problem, with these lines for its results and claims.
fn run(arguments: &str, name: &str, lines: &str) -> Run {
    let is_of_model = |line: &&str| !line.starts_with("expect") && !line.starts_with("derive");
    let model: String = source(name).split_inclusive('\n').filter(is_of_model).collect();
    Folder::new().run_with_input(arguments, &(model + lines))
}

#[test]
fn efforts_grow_linearly_and_accelerations_have_no_cliff() {
    let size = |name, n| run(&format!("derive - --set n={n}"), name, "").exits(0).stdout.chars().count() as f64;
    assert!(size("arm_efforts", 60) < 2.3 * size("arm_efforts", 30));
    let sizes = [5, 6, 7, 8].map(|n| size("planar_arm", n));
    assert!(sizes.windows(2).all(|pair| pair[1] < 1.8 * pair[0]), "{sizes:?}");
}

#[test]
fn a_chain_on_a_cart_passes_at_the_sizes_between_small_and_large() {
    for n in [3, 4, 6] {
        Folder::new().run_with_input(&format!("check - --set n={n}"), &source("cart_pendulums")).exits(0);
    }
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn a_slightly_false_claim_is_refuted() {
    let claims = [
        ("planar_arm", "joint_moment(joint[n]) = τ[n] (1 + 1e-30)"),
        ("rattleback", "ω₁' ~= 283.580693 where data, rocking"),
        ("tumbling_body", "ω₂ ~= -1.9879393 where thrown, t = 10"),
        ("bricard", "θ₃ = -θ₁"),
        ("four_bar_chain", "θ₂ = 0"),
    ];
    for (name, claim) in claims {
        run("check -", name, &format!("expect {claim}")).exits(1).says("refuted");
    }
}

#[test]
fn code_and_motions_leave_the_claims_unless_they_are_asked_for() {
    for command in ["export - --to c", "simulate - --until 0.1"] {
        run(command, "tumbling_body", "expect A = B").exits(0).says("left to `cons check`");
        run(&format!("{command} --claims"), "tumbling_body", "expect A = B").exits(1);
    }
}

#[test]
fn a_motion_starts_from_guesses_and_goes_through_a_crossing() {
    let table =
        run("simulate - --until 2 --step 2 --set n=2", "four_bar_chain", "derive gap = θ₃ - θ₁").exits(0).stdout;
    let last: Vec<f64> = table.lines().last().unwrap().split(',').map(|own| own.parse().unwrap()).collect();
    assert!(last[0] == 2.0 && last[1] < -1.0 && last.last().unwrap().abs() < 1e-9, "{table}");
}

#[test]
fn speeds_that_are_not_independent_or_do_not_suffice_are_refused() {
    let refused = |speeds: &str, message: &str| {
        let model = "particle p: mass 1, at (x, y)\ncoord θ\nkinetic θ'^2\nconstraint skate: x' sin θ = y' cos θ\n";
        Folder::new()
            .run_with_input("derive -", &format!("{model}speeds {speeds}\nderive equations"))
            .exits(2)
            .says(message);
    };
    refused("x', y', θ'", "is not independent");
    refused("θ'", "do not give");
    refused("θ', u = x'^2", "linear");
}

#[test]
fn results_with_the_same_steps_are_exported_once() {
    let code = run("export - --to python --set n=10", "cart_pendulums", "derive a = x''").exits(0).stdout;
    let body = |name: &str| code.split(&format!("def {name}(")).nth(1).unwrap().split("\ndef ").next().unwrap();
    assert!(body("alpha_3").contains("results = together(") && body("alpha_3").contains("return results[2]"));
    assert!(code.len() < 5 * body("rhs").len());
}

#[test]
fn a_result_from_a_start_loses_its_speed_by_the_energy() {
    let lines = "derive P = multiplier(pin[n])[2] where θ₁(0) = π/2, θ₁'(0) = 0";
    run("derive - --set n=4", "four_bar_chain", lines)
        .exits(0)
        .prints("m g (117 sin² θ₁ − 5 − 78 sin θ₁) / 68")
        .prints("by conservation of energy");
}

#[test]
fn so_does_a_result_in_the_steps_of_an_elimination() {
    let places: Vec<String> = (1..=9).map(|i| format!("bob[{i}] = {i} l (sin θ, -cos θ)")).collect();
    let model = "param g, l
        gravity (0, -g)
        for i in 1..9 {
          param m[i]
          particle bob[i]: mass m[i], at (x[i], y[i])
        }
        constraint rod[1]: x[1]^2 + y[1]^2 = l^2
        for i in 2..9 {
          constraint rod[i]: (x[i] - x[i - 1])^2 + (y[i] - y[i - 1])^2 = l^2
          constraint line[i]: x[i] y[i - 1] = y[i] x[i - 1]
        }
        derive T = tension(rod[1]) where θ₀ = π/2, θ₀' = 0";
    let report = Folder::new().run_with_input("derive -", &format!("{model}\nchart θ: {}", places.join(", ")));
    let report = report.exits(0).prints("For short, write").prints("and along two motions").stdout;
    let form = report.lines().find(|line| line.ends_with("by conservation of energy")).unwrap();
    assert!(form.contains("= m₁ b"), "{report}");
}
