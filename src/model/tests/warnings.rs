//! What draws a warning, and what must not.

use super::{build, files};
use crate::expr::Kind;
use crate::model::System;

const MODEL: &str = "
param m, M, k, g, l, a, c, d, F, N, ω, γ, τ, α, s
const n = 3
particle p: mass m, at (x, y)
particle q: mass M, at (z, 0)
gravity (0, -g)
let V = k x^2 / 2
let W = m g
let e = exp(1)
potential V + W l
force on p: (F cos(ω t + α) exp(-γ t - t / τ), N)
constraint rod: x^2 + y^2 = l^2
constraint level: z = a + d + s
derive T = tension(rod)
derive c e n
";

fn warnings(text: &str) -> Vec<String> {
    let system = build(text, &[]).unwrap_or_else(|errors| panic!("{text}\n{errors:#?}"));
    system.warnings.into_iter().map(|warning| warning.0.message).collect()
}

/// Of each of these statements, put after the model: all that are not as `is_right` wants, with what they drew.
fn check(statements: impl IntoIterator<Item = String>, is_right: impl Fn(&[String]) -> bool) {
    let drawn = statements.into_iter().map(|statement| (warnings(&format!("{MODEL}{statement}")), statement));
    let wrong: Vec<_> = drawn.filter(|(warnings, _)| !is_right(warnings)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn derived(expressions: &str) -> impl Iterator<Item = String> {
    expressions.split(';').map(|expression| format!("derive {}", expression.trim()))
}

fn warned(expressions: &str) {
    check(derived(expressions), |warnings| matches!(warnings, [only] if only.contains("not as")));
}

fn quiet(expressions: &str) {
    check(derived(expressions), <[_]>::is_empty);
}

#[test]
fn a_product_that_looks_like_a_call_is_warned_of() {
    warned("V(x); V(x, y); V(a); V(-a); V(l/2); V(x - l); V(2 x); V(a, 0); V(|p - q|); V (x); V'(x); V^2(x); V(x)^2");
    warned("F(x); k(x); F(x'); F(x, t); F(x, x'); F(x, y); F(ω t); m(1); m g(d); mg(d); W(x); T(α); T(π/2); T(30°)");
    warned("y(x); y'(x); x(τ); x(τ/2); x(t - τ); z(x, y); x (t); x (0); p(1); p'(τ); tension(rod)(α)");
    warned("energy(2); kinetic(p); potential(x); lagrangian(x, x'); sum(i in 1..n, m(i))");
}

#[test]
fn a_product_that_needs_its_bracket_is_not() {
    quiet("m(x + l); m(g + a); l(sin α, cos α); -k(x, y); m(0, -g); m(x', y'); m(x')^2; m(l/2)^2; m(-g); m(x'')");
    quiet("x(x + l); x(y')^2; x(0, 1); l^2(x'); T(1 - cos α); T(0, 1); T(q - p); T(sin α, -cos α); T (x, y) / l");
    quiet("W(x - l); W(l/2); n(n + 1); V * (x); k (x); V(t); x(0); V(m + M); V(y + l)");
}

#[test]
fn what_follows_an_exponent_may_belong_to_it() {
    assert!(warnings("param e, γ\ncoord x\nderive e^(-γ t)")[0].contains("parameter"));
    assert_eq!(warnings("param e, k\ncoord x\nderive e^2 x + e^k x + e^2x^2"), [""; 0]);
    warned(
        "e^-γt; e^γt; e^-γ t; e^-γ*t; e^-2γt; e^2t; e^-t/τ; e^-t / τ; 2^-t/τ; e^-x/a; e^-x^2/2; e^-k x; e^-k(x - a)",
    );
    warned("e^-(k/m)t; x^ak; a^-γ t; x^1/n; x^2n; k x^n-1");
    quiet(
        "x^2y; ml^2ω; k x^n/n; x^a y; x^-a y; e^(-γ) t; e^(-γ t) x; e^-(γ t) x; 10^-3 t; 2^n t; x^2/2; x^n - 1; e^-t cos(ω t)",
    );
}

#[test]
fn what_follows_a_bare_argument_may_belong_to_it() {
    warned("cos ω·t; cos ω * t; cos ω × t; cosω*t; sin k·x; sin 2·x; sin 2 * x; sin π / 6; cos t * ω; exp t / τ");
    warned("exp γ * t; cos ω·τ; cos ω * (t - τ); sin x+α; ln 1+x; sqrt 2*g*l; sin 30; cos(60)");
    quiet(
        "cos α * t; cos α · x'; sin x·x'; sin x·cos x; g cos α / m; sin x + α; √2·a; ln 2 / γ; sin 30°; sin(1); sin x / 2",
    );
}

#[test]
fn words_and_numbers_that_look_like_others_are_warned_of() {
    warned("acosh(x); asinh(x); atanh x; acot(x); kacosh(x); 2 ½ m; 3 x 10^8");
    quiet("a cosh(x); acos(x); ½ m; 2 x");
}

#[test]
fn a_partial_derivative_by_time_of_what_moves_is_warned_of() {
    warned("diff(m y', t); diff(x^2, t); diff(energy, t); diff(V, t); diff(x exp(γ t), t); diff(momentum(x), t)");
    quiet("diff(lagrangian, t); diff(cos(ω t), t); diff(V, x)");
    assert_eq!(warnings(&format!("{MODEL}let G = x - a t\nderive diff(G, t)")), [""; 0]);
}

#[test]
fn an_index_written_as_a_subscript_is_warned_of() {
    let looped = |body: &str| format!("param u_i\nderive u_i\nfor i in 1..2 {{ for j in 1..1 {{ {body} }} }}");
    let bodies = [
        "particle b[i]: mass m, at (w_i, 0)",
        "particle b[i]: mass m, at (wᵢ, 0)",
        "particle b[i]: mass m, at (w_{i,j}, 0)",
        "particle b[i]: mass m, at (w_ij, 0)",
        "particle b[i]: mass m, at (wi, 0)",
        "param m[i]; derive mi + m[i]",
        "potential u_i x",
    ];
    check(bodies.map(looped), |warnings| matches!(warnings, [only] if only.contains("[i")));
    check(["param u_i; derive sum(i in 1..3, u_i)".to_owned()], |warnings| warnings.len() == 1);
    check(["param u[i]; derive u[i] + i m", "particle b[i]: mass m, at (w_cm, 0)"].map(looped), <[_]>::is_empty);
}

#[test]
fn a_mixed_number_is_one_number() {
    let value = |text: &str| build(&format!("{MODEL}derive {text}"), &[]).unwrap().questions.pop().unwrap().value;
    for (mixed, plain) in
        [("1½ m", "3/2 m"), ("1 ½", "3/2"), ("2¾", "11/4"), ("-3⅛", "-25/8"), ("⅚", "5/6"), ("x^2½", "x^2 (1/2)")]
    {
        assert_eq!(value(mixed), value(plain), "{mixed}");
    }
}

fn has_unit(system: &System) -> bool {
    let is_measured = |kind: &Kind| matches!(kind, Kind::Measurement(_));
    system.cases[0].given.0.iter().any(|own| own.value.contains(is_measured))
}

#[test]
fn dimensions_tell_a_unit_from_a_product() {
    for value in ["m = 200 g", "m = 2 kg", "l = 2 m", "l = 2m", "x₀ = -0.5 m", "p(0) = (3, 4) m"] {
        let system = build(&format!("{MODEL}case data: {value}"), &[]).expect(value);
        assert!(has_unit(&system), "{value}");
    }
    let products = ["M = 2 m", "F = 2 mg", "F = 2 m g", "F = 5 N", "l = 2 d", "l = 2 s", "l = 2 * m", "k = 2 m"];
    check(products.map(|value| format!("case data: {value}")), <[_]>::is_empty);
    let doubtful = [
        "case data: c = 2 m",
        "case data: l = 50 cm",
        "particle b: mass 2 kg, at (w, 0)",
        "expect x = 2 m",
        "let u = 2 m; expect x = u",
    ];
    check(doubtful.map(String::from), |warnings| matches!(warnings, [only] if only.contains("not as a number in")));
    let chained = "param m, l\nparticle p: mass 2 m, at x\nconstraint rod: x = l\ncase data: l = 2 m";
    assert!(has_unit(&build(chained, &[]).unwrap()));
}

#[test]
fn a_word_that_is_no_name_is_a_unit() {
    for value in ["t = 2 min", "x' = 3 m/h"] {
        assert!(has_unit(&build(&format!("{MODEL}case data: {value}"), &[]).unwrap()), "{value}");
    }
}

#[test]
fn an_unused_name_is_warned_of() {
    let unused = [
        "param u",
        "let u = x",
        "function u(x)",
        "const u = 1",
        "for i in 1..3 { param u[i] }",
        "param u; case data: u = 1",
    ];
    check(unused.map(String::from), |warnings| matches!(warnings, [only] if only.starts_with("`u")));
    let used =
        ["param u; note \"{u}\"", "param u₁, u₂; derive sum(i in 1..2, u[i])", "param u; for i in 2..1 { derive u }"];
    check(used.map(String::from), <[_]>::is_empty);
    let idle = build("param m, k\nparticle p: mass m, at x\nlet L = m x'^2 / 2 - k x^2 / 2", &[]).unwrap();
    assert!(idle.warnings[0].0.remarks[0].text.contains("no forces"));
}

#[test]
fn an_error_names_the_misreading_that_caused_it() {
    let errors = build(&format!("{MODEL}potential V(x, y)"), &[]).unwrap_err();
    assert!(errors[0].remarks[0].text.contains("is read as the product"));
}

#[test]
fn no_worked_problem_draws_a_warning() {
    let problems = files("derivations").into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    let pages = [include_str!("../../../docs/tutorial.md"), include_str!("../../../README.md")];
    let examples = pages
        .iter()
        .flat_map(|page| page.split("```cons\n").skip(1))
        .map(|rest| rest.split("```").next().unwrap().to_owned());
    // Some of the tutorial's examples are parts of a file.
    for text in problems.chain(examples.filter(|text| build(text, &[]).is_ok())) {
        assert_eq!(warnings(&text), [""; 0], "{text}");
    }
}
