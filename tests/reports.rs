//! What the reports say, in each format.

use serde_json::Value;

use crate::support::{Folder, PENDULUM, TENSION, project};

fn with_example(name: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p.cons", std::fs::read(project().join("derivations").join(name)).unwrap());
    folder
}

fn json(folder: &Folder, arguments: &str, status: i32) -> Value {
    let output = folder.run(&format!("derive p.cons --format json {arguments}")).exits(status).stdout;
    assert_eq!(output.lines().count(), 1);
    serde_json::from_str(&output).unwrap()
}

#[test]
fn the_pendulum_prints_as_promised() {
    with_example("pendulums/pendulum.cons")
        .run("p.cons")
        .exits(0)
        .prints(
            "Planar pendulum
3 coordinates, 2 constraints of rank 2, 1 degree of freedom; holonomic, scleronomic

T = m (g cos θ + l θ′²)
  = m g (3 cos θ − 2 cos θ₀) + m l θ₀′²    by conservation of energy
  = 30 cos θ − 10                          for m = 1, l = 1, g = 10, θ₀ = π/3, θ₀′ = 0

",
        )
        .prints("\nT is positive when rod pulls bob towards smaller x² + y².\n")
        .prints("\n\nChecked to 50 digits at 16 states, and along one motion. 2 of 2 claims proved.\n");
}

#[test]
fn json_keeps_cases_apart_from_forms() {
    let report = json(&with_example("pendulums/pendulum.cons"), "", 0);
    let result = &report["results"][0];
    assert_eq!((&report["schema"], &result["name"], &result["unit"]), (&1.into(), &"T".into(), &"N".into()));
    assert_eq!(result["forms"].as_array().unwrap().len(), 2);
    assert_eq!(result["forms"][0]["text"], TENSION);
    assert_eq!(result["forms"][0]["latex"], r"m (g \cos\theta + l \theta'^2)");
    assert_eq!(result["cases"][0]["form"]["text"], "30 cos θ − 10");
    assert_eq!(report["claims"][1]["verdict"], "proved");
    assert_eq!(report["check"]["passed"], true);
}

#[test]
fn a_false_claim_is_named_in_the_report_and_in_json() {
    let folder = Folder::new();
    folder.write("p.cons", format!("{PENDULUM}expect T = m g\n"));
    folder.run("p.cons").exits(1).prints("1 of 2 claims proved, 1 refuted.").prints("Refuted: T = m g.");
    let report = json(&folder, "", 1);
    assert_eq!(report["claims"][1]["verdict"], "refuted");
    assert_eq!(report["errors"][0]["place"], "p.cons:9");
}

#[test]
fn bad_input_is_json_too() {
    let folder = Folder::new();
    folder.write("p.cons", PENDULUM.replace("mass m", "mass q"));
    let error = &json(&folder, "", 2)["errors"][0];
    assert_eq!((&error["line"], &error["column"], &error["status"]), (&3.into(), &20.into(), &2.into()));
}

#[test]
fn a_number_has_its_unit_and_its_rounded_value() {
    let folder = with_example("pendulums/pendulum.cons");
    folder.write("p.cons", folder.read("p.cons") + "derive T1 = T where data, θ = π/4\n");
    folder.run("p.cons --only T1").exits(0).prints("≈ 11.2132 N");
}

#[test]
fn a_one_sided_constraint_shows_when_it_holds() {
    with_example("contact/sliding_off_sphere.cons")
        .run("p.cons")
        .exits(0)
        .prints("The one-sided constraint sphere holds while N ≥ 0.")
        .prints("The system is nonholonomic: sphere is an inequality.");
}

#[test]
fn ascii_is_ascii_throughout_the_steps() {
    for name in
        ["pendulums/planar_pendulum.cons", "rolling/rolling_disc_on_plane.cons", "pendulums/n_link_pendulum.cons"]
    {
        let steps = with_example(name).run("p.cons --steps --format ascii").exits(0).stdout;
        assert!(steps.is_ascii(), "{steps}");
        assert!(steps.lines().all(|line| line.len() <= 100), "{steps}");
    }
}

#[test]
fn the_steps_follow_the_route_that_was_taken() {
    let steps = |name| with_example(name).run("p.cons --steps").exits(0);
    steps("pendulums/pendulum.cons").prints("C Λ = ").prints("λ_rod").prints("The tension in rod is");
    steps("friction/sliding_friction.cons").prints("The applied forces depend on the multipliers");
    steps("counting/four_masses_six_rods.cons").prints(" are dependent");
    steps("rolling/rolling_disc_on_plane.cons").prints("fails Frobenius' test");
}

#[test]
fn a_note_stands_where_its_author_put_it() {
    let folder = Folder::new();
    folder.write("p.cons", format!("{PENDULUM}note \"Between {{T}} and {{θ''}}.\"\nderive α = θ''\n"));
    for arguments in ["p.cons", "p.cons --steps"] {
        let report = folder.run(arguments).exits(0).stdout;
        let places = ["\nT = ", "Between T and θ″.", "\nα = "].map(|part| report.find(part).unwrap());
        assert!(places.is_sorted(), "{report}");
    }
}

#[test]
fn a_sheet_has_the_questions_and_no_answer() {
    let folder = Folder::with_pendulum();
    let sheet = folder.run("p.cons --sheet").exits(0).prints("1. Find T, the tension in rod.").stdout;
    assert!(!sheet.contains("θ′") && !sheet.contains("freedom"), "{sheet}");
    assert!(!json(&folder, "--sheet", 0).to_string().contains("θ′"));
}

#[test]
fn a_fragment_has_stable_labels_and_nothing_else() {
    let fragment = with_example("pendulums/pendulum.cons").run("p.cons --only T --format latex").exits(0);
    let fragment = fragment.prints(r"\label{eq:p:T}").prints(r"\label{eq:p:T:initial}").prints(r"\label{eq:p:T:data}");
    assert!(fragment.stdout.starts_with(r"\begin{alignat}") && !fragment.stdout.contains("Checked"));
}

#[test]
fn a_character_that_pdflatex_lacks_is_refused_with_its_line() {
    let folder = Folder::new();
    folder.write("p.cons", format!("# 振\n{PENDULUM}note \"振り子\"\n"));
    let refused = folder.run("p.cons --format latex").exits(2).says("pdfLaTeX cannot set").says("p.cons:10");
    assert_eq!(refused.stdout, "");
    folder.run("p.cons --format html").exits(0).prints("振り子");
}

#[test]
fn markdown_has_nothing_in_its_mathematics_that_a_parser_would_take() {
    let page =
        with_example("rigid_bodies/heavy_symmetric_top.cons").run("p.cons --steps --format markdown").exits(0).stdout;
    for hazard in [r"\\", r"\,", r"\operatorname", "}_", "<", "\n-\\", "\n+"] {
        assert!(!page.contains(hazard), "{hazard} is in\n{page}");
    }
}
