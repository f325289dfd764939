//! `cons simulate`: its numbers, its stops and its refusals.

use std::f64::consts::PI;
use std::fs;

use crate::support::{Folder, PENDULUM, Run, project};

/// With a file from `derivations/` in `p.cons`, and these lines after it.
pub fn with_derivation(name: &str, more: &str) -> Folder {
    let text = fs::read_to_string(project().join(format!("derivations/{name}.cons"))).unwrap();
    with_text(&format!("{text}\n{more}"))
}

pub fn with_text(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p.cons", text);
    folder
}

pub fn column(run: &Run, name: &str) -> Vec<f64> {
    let mut lines = run.stdout.lines();
    let place = lines.next().unwrap().split(',').position(|head| head == name).unwrap();
    lines.map(|line| line.split(',').nth(place).unwrap().parse().unwrap()).collect()
}

fn last(run: &Run, name: &str) -> f64 {
    *column(run, name).last().unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// The angle at time t of a pendulum with g/l = ω² that is let go at `amplitude`: sin(θ/2) = k sn(K − ωt, k).
fn exact_angle(amplitude: f64, omega: f64, time: f64) -> f64 {
    let modulus = (amplitude / 2.0).sin();
    // Jacobi's amplitude, by the arithmetic-geometric mean.
    let (mut a, mut b, mut ratios) = (1.0, (amplitude / 2.0).cos(), Vec::new());
    for _ in 0..8 {
        ratios.push((a - b) / (a + b));
        (a, b) = (f64::midpoint(a, b), (a * b).sqrt());
    }
    let widest = 256.0 * a * (PI / (2.0 * a) - omega * time);
    let phase = ratios.iter().rev().fold(widest, |phase, ratio| (phase + (ratio * phase.sin()).asin()) / 2.0);
    2.0 * (modulus * phase.sin()).asin()
}

#[test]
fn the_pendulum_follows_the_elliptic_function_for_100_seconds() {
    let run = with_derivation("pendulums/pendulum", "").run("simulate p.cons --case data --until 100").exits(0);
    let run = run.prints("t,theta,theta_dot,x,x_dot,y,y_dot,z,z_dot,T\n0,").says("drift of energy from −5:");
    assert_eq!((column(&run, "t").len(), column(&run, "t")[3], last(&run, "t")), (1001, 0.3, 100.0));
    for ((time, angle), tension) in column(&run, "t").into_iter().zip(column(&run, "theta")).zip(column(&run, "T")) {
        assert_near(angle, exact_angle(PI / 3.0, 10f64.sqrt(), time), 1e-10);
        assert_near(tension, 10.0 * (3.0 * angle.cos() - 1.0), 1e-10);
    }
}

#[test]
fn without_a_chart_it_passes_x_0_and_keeps_to_the_rod() {
    let more = "case bottom: data, x0 = 0, y0 = -5, x0' = 3";
    let folder = with_derivation("pendulums/pendulum_no_chart", more);
    let run = folder.run("simulate p.cons --case data --until 100").exits(0);
    for ((time, x), y) in column(&run, "t").into_iter().zip(column(&run, "x")).zip(column(&run, "y")) {
        assert_near(x.hypot(y), 5.0, 1e-12);
        assert_near(x, 5.0 * exact_angle(0.6f64.asin(), 2f64.sqrt(), time).sin(), 1e-9);
    }
    let run = folder.run("simulate p.cons --case bottom --until 1").exits(0);
    assert_near(column(&run, "a_y")[0], 9.0 / 5.0, 1e-12);
}

#[test]
fn the_bead_leaves_the_sphere_where_solve_says() {
    let folder = with_derivation("contact/sliding_off_sphere", "derive leaves = solve(N = 0, cos θ)");
    let run = folder.run("simulate p.cons --case data").exits(0).says("the force of `sphere` reaches zero");
    assert_near(last(&run, "theta").cos(), last(&run, "leaves"), 1e-12);
    assert_near(last(&run, "leaves"), 0.7, 1e-12);
    run.says("stopped at t = 0.525147").says("θ = 0.79539883");
}

#[test]
fn a_force_that_only_touches_zero_holds_and_a_brief_pull_does_not() {
    let more = "case just: data, v = sqrt(50), θ₀' = v\ncase short: just, v = sqrt(49.99999)\ncase high: data, θ₀ = π, θ₀' = 0";
    let folder = with_derivation("contact/loop_the_loop", more);
    assert_eq!(last(&folder.run("simulate p.cons --case just --until 3 --only N").exits(0), "t"), 3.0);
    let run = folder.run("simulate p.cons --case short --until 3 --only N").exits(0).says("`track` reaches zero");
    assert_near(last(&run, "theta").cos(), -29.99999 / 30.0, 1e-10);
    let run = folder.run("simulate p.cons --case high").exits(0).says("lets go at once");
    assert_eq!(column(&run, "t"), [0.0]);
}

#[test]
fn a_body_at_rest_is_seen_to_lift_off() {
    let text = "particle p: mass 1, at y\ngravity -10\nconstraint floor: y >= 0\nforce on p: t sin(40 t) / 10\ncase rest: y₀ = 0";
    let run = with_text(text).run("simulate p.cons --until 200").exits(0).says("`floor` reaches zero");
    assert!((100.0..100.0 + PI / 20.0).contains(&last(&run, "t")), "{}", run.stderr);
}

#[test]
fn it_stops_where_friction_would_stick() {
    let folder = with_derivation("friction/sliding_friction", "case rough: data, mu = 1\ncase back: data, x0' = -1");
    let run = folder.run("simulate p.cons --case rough").exits(0).says("friction would stick");
    assert_near(last(&run, "t"), 1.0 / (75f64.sqrt() - 5.0), 1e-9);
    // On a slope that is steep enough the block turns round and slides on.
    assert_eq!(last(&folder.run("simulate p.cons --case back").exits(0), "t"), 10.0);

    let plane = "particle p: mass 1, at (x, y)\nforce on p: -2 p' / |p'|\ncase c: x₀ = 0, y₀ = 0, x₀' = 3, y₀' = 4";
    let run = with_text(plane).run("simulate p.cons").exits(0).says("friction would stick");
    assert_near(last(&run, "t"), 2.5, 1e-5);
}

#[test]
fn it_stops_at_a_singularity() {
    let folder = with_derivation("conservation/kepler", "case fall: data, y₀' = 0");
    // Free fall from rest at r = 1 takes π/√8.
    let run = folder.run("simulate p.cons --case fall").exits(0).says("t = 1.1107207").says("are singular");
    assert_eq!(last(&run, "t"), 1.11);
}

#[test]
fn a_motion_stops_where_its_chart_ends() {
    let text = "particle p: mass 1, at x\nchart u: x = sin u\ncase c: u₀ = 0, u₀' = 1";
    with_text(text).run("simulate p.cons").exits(0).says("the chart is singular").says("u = 1.570");
}

#[test]
fn a_pole_of_the_chart_is_passed() {
    let folder = with_derivation("pendulums/spherical_pendulum", "case plane: data, φ₀' = 0, φ₀ = 1");
    let run = folder.run("simulate p.cons --case plane").exits(0);
    assert_near(last(&run, "z"), -exact_angle(PI / 3.0, 10f64.sqrt(), 10.0).cos(), 1e-8);
}

#[test]
fn a_start_is_completed_by_the_constraints_or_refused_with_what_is_missing() {
    let cases = "case a: m = 1, l = 5, g = 10, x₀ = 3, y₀ = -4, x₀' = 4\ncase b: m = 1, l = 5, g = 10, x₀ = 3, x₀' = 0
                 case c: l = 5, θ₀ = 1\ncase d: a, y₀ = -3";
    let folder = with_text(&format!("{PENDULUM}{cases}"));
    let run = folder.run("simulate p.cons --until 1").exits(0);
    assert_near(column(&run, "theta")[0], 0.6f64.asin(), 1e-12);
    assert_near(column(&run, "y_dot")[0], 3.0, 1e-12);
    folder.run("simulate p.cons --case b").exits(2).says("gives no value for θ₀\n").says("p.cons:10");
    folder.run("simulate p.cons --case c").exits(2).says("gives no value for m, g, θ₀′\n");
    folder.run("simulate p.cons --case d").exits(2).says("is off the constraints");
    folder.run("simulate p.cons --case e").exits(2).says("the cases are a, b, c, d");
}

#[test]
fn a_start_off_a_constraint_names_it() {
    let more = "case long: data, y0 = -5\ncase fast: data, y0' = 1\ncase vague: m = 1, l = 5, g = 10, x0 = 3";
    let folder = with_derivation("pendulums/pendulum_no_chart", more);
    folder.run("simulate p.cons --case long").exits(2).says("off the constraint `rod`").says("differ by 9");
    folder.run("simulate p.cons --case fast").exits(2).says("at the rate 8");
    folder.run("simulate p.cons --case vague").exits(2).says("no value for y₀, x₀′\n");
    let open = with_derivation("curves_and_surfaces/bead_on_graph", "case open: m = 1, g = 1, x0 = 0, x0' = 1");
    open.run("simulate p.cons --case open").exits(2).says("no value for f(x)\n");
    let cone = with_derivation("curves_and_surfaces/cone", "case below: data, r₀ = -1");
    cone.run("simulate p.cons --case below").exits(2).says("breaks an assumption");
}

#[test]
fn a_coordinate_without_mass_has_no_motion() {
    let folder = with_text("particle p: mass 1, at x\ncoord u\ncase c: x₀ = 0, x₀' = 1, u₀ = 0, u₀' = 0");
    folder.run("simulate p.cons").exits(2).says("leave u″ open");
    assert!(!folder.run("export p.cons --to c").exits(0).says("there is no `rhs`").stdout.contains("int rhs"));
}

#[test]
fn bad_options_and_limits_leave_the_output_alone() {
    let folder = with_text(&format!("{PENDULUM}case c: m = 1, l = 1, g = 10, θ₀ = 1, θ₀' = 0"));
    folder.write("old.csv", "old");
    folder.run("simulate p.cons --until -1").exits(2).says("positive time");
    folder.run("simulate p.cons -o old.png").exits(2).says(".png names no format");
    folder.run("simulate p.cons -o old.csv --plot T").exits(2).says("are for plots");
    folder.run("simulate p.cons --plot U").exits(2).says("there are t, theta, theta_dot");
    folder.run("simulate p.cons -o old.csv --step 1e-12").exits(2).says("too many");
    folder.run("simulate p.cons -o old.csv --until 1e12 --time-limit 3").exits(3).says("time limit");
    folder.write("wrong.cons", folder.read("p.cons") + "\nexpect T = 0");
    folder.run("simulate wrong.cons -o old.csv").exits(1).says("old.csv was not written");
    folder.run("export wrong.cons --to c -o old.csv").exits(1).says("old.csv was not written");
    folder.run("export p.cons").exits(2).says("no language");
    assert_eq!(folder.read("old.csv"), "old");
}

#[test]
fn a_plot_has_the_chosen_curves_with_their_units() {
    let folder = with_derivation("pendulums/pendulum", "");
    folder.write("p.cons", folder.read("p.cons").replace("system \"", "system \"<b> & "));
    let run = folder.run("simulate p.cons --plot T,θ' --against theta").exits(0);
    let run = run
        .prints("<svg width=\"640\"")
        .prints(">T</tspan> (N)")
        .prints(">θ</tspan>′ (rad/s)")
        .prints("&lt;b&gt; &amp; ");
    assert_eq!(run.stdout.matches("stroke=\"#0072B2\"").count(), 2);
}
