//! Motions with phases, in the command: their events, and where the laws give no one motion.

use crate::simulate::{assert_near, column, with_derivation, with_text};

/// A rod that slides on its end. At μ = 3 and this angle, pressing the end on the floor drives it further in.
fn painleve(spin: &str) -> String {
    format!(
        "body stick: mass 1, shape bar(2), at (x, y), angle θ
         gravity 10
         surface floor: through (0, 0), normal (0, 1)
         contact tip: of point(stick, (-1, 0)), on floor, friction 3, restitution 0
         case start: θ₀ = π/3, x₀ = 0, y₀ = sin(π/3), θ₀' = {spin}, x₀' = -20, y₀' = {spin} cos(π/3)\n"
    )
}

const THREE_BALLS: &str = "
    particle A: mass 1, at x₁; particle B: mass 1, at x₂; particle C: mass 2, at x₃
    constraint left: x₂ >= x₁, restitution 1
    constraint right: x₃ >= x₂, restitution 1
    case start: x₁(0) = -1, x₁'(0) = 1, x₂(0) = 0, x₂'(0) = 0, x₃(0) = 2, x₃'(0) = -2
";

#[test]
fn ten_thousand_elastic_bounces_keep_their_energy() {
    let folder = with_derivation("events/elastic_ball", "derive E = energy");
    let run = folder.run("simulate p.cons --case drop --until 10000 --step 7.3").exits(0);
    assert!(run.stderr.contains("… 9981 more events"), "{}", run.stderr);
    column(&run, "E").into_iter().for_each(|energy| assert_near(energy, 1.25, 1e-9));
    assert!(column(&run, "y").into_iter().all(|height| (-1e-9..1.25 + 1e-9).contains(&height)));
}

#[test]
fn bounces_pile_up_at_the_sum_of_their_series() {
    let run = with_derivation("events/bouncing_ball", "").run("simulate p.cons --case drop --until 6").exits(0);
    let end = run.stderr.lines().find(|line| line.contains("lasting contact")).unwrap();
    let time: f64 = end["t = ".len()..end.find(':').unwrap()].parse().unwrap();
    assert_near(time, 7.0 * (4.0f64 / 9.81).sqrt(), 1e-8);
    assert_near(*column(&run, "y").last().unwrap(), 0.0, 1e-12);
}

#[test]
fn a_simulation_lists_each_reversal_and_the_sticking() {
    let folder = with_derivation("events/spring_with_dry_friction", "");
    let run = folder.run("simulate p.cons --case pulled --until 3").exits(0);
    let events: Vec<&str> =
        run.stderr.lines().filter_map(|line| line.strip_prefix("t = ")?.split(": ").nth(1)).collect();
    assert_eq!(events, [["base slips the other way"; 3].as_slice(), &["base sticks"]].concat());
    assert_near(*column(&run, "x").last().unwrap(), 0.18 - 8.0 * 0.1 * 0.5 * 9.81 / 20.0, 1e-10);
}

#[test]
fn painleves_rod_has_no_motion_or_several() {
    for (spin, said) in [("0", "allows no motion"), ("4", "allows several motions")] {
        let run = with_text(&painleve(spin)).run("simulate p.cons --until 1").exits(0);
        assert!(run.stderr.contains(said), "{}", run.stderr);
        for statement in ["derive x where start, t = 1/10", "expect x = -2 where start, t = 1/10"] {
            let run = with_text(&(painleve(spin) + statement)).run("check p.cons").exits(2);
            assert!(run.stderr.contains(said), "{}", run.stderr);
        }
    }
}

#[test]
fn impacts_at_one_instant_are_followed_only_if_their_order_does_not_matter() {
    let run = with_text(&format!("{THREE_BALLS}derive x₂' where start, t = 2")).run("check p.cons").exits(2);
    assert!(run.stderr.contains("`left` and `right` are struck at once"), "{}", run.stderr);
    let corner = "particle P: mass 1, at (x, y)
        constraint floor: y >= 0, restitution 1; constraint wall: x >= 0, restitution 1/2
        expect P = (1/2, 1) where P(0) = (1, 1), P'(0) = (-1, -1), t = 2";
    with_text(corner).run("check p.cons").exits(0);
}

#[test]
fn what_holds_in_the_first_phase_alone_is_refuted() {
    for claim in [
        "expect conserved(energy) where drop",
        "expect y = h - g t^2 / 2 where drop",
        "expect y' <= 0 where drop",
        "expect y' = -√(2 g h) where drop, y = 0",
        "expect when(y = 0, 2) = 3 √(2 h / g) where drop",
        "expect normal(floor) = 0 where given, drop",
    ] {
        let ball = "param m = 1, h = 2, e = 0.5, g = 10; particle ball: mass m, at y; gravity -g
            constraint floor: y >= 0, restitution e; case drop: y₀ = h, y₀' = 0\n";
        let run = with_text(&format!("{ball}{claim}")).run("check p.cons").exits(1);
        assert!(run.stderr.contains("this claim is refuted"), "{claim}: {}", run.stderr);
    }
}

#[test]
fn a_ball_in_space_is_followed_until_it_rolls() {
    let ball = "body ball: mass 1, shape ball(1), at (x, y, z), rotation rz(φ) rx(θ) rz(ψ)
        gravity (0, 0, -10)
        surface lane: through (0, 0, 0), normal (0, 0, 1)
        contact touch: of ball, on lane, friction 1/5
        case start: ball(0) = (0, 0, 1), ball'(0) = (0, 7/10, 0), φ₀ = 0, θ₀ = 2, ψ₀ = 0, φ₀' = 0, θ₀' = 0, ψ₀' = 0";
    let run = with_text(ball).run("simulate p.cons --until 0.5").exits(0);
    assert!(run.stderr.contains("t = 0.1: touch sticks"), "{}", run.stderr);
    assert_near(*column(&run, "y_dot").last().unwrap(), 0.5, 1e-9);
}
