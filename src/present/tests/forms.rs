//! Each rule of the search, from a value to the form that it prints as.

use super::Formulas;
use crate::algebra::{Reader, Value};
use crate::derivation::{Wanted, definitions};
use crate::expr::Expr;
use crate::present::Presenter;
use crate::present::finish::guard::{plain_with_stand_ins, reads_back};
use crate::render;
use crate::testing::{derived, on_engine};

const FILE: &str = "param l, a, R, M, m, g, k, ω, α, F real, D₁
    coord θ, φ, ψ
    particle p: mass m, at (x, y)
    particle q: mass M, at (X, Y)
    gravity (0, -g)
    force on q: (F, 0)
    potential k x^2 / 2
    assume R > a";

/// The text of each formula's form. Each is reduced to a value first, so how it was typed is lost.
fn printed(present: fn(&mut Presenter, &[Vec<Value>]) -> Expr, texts: Vec<&'static str>) -> Vec<String> {
    on_engine(move || {
        let mut formulas = Formulas::of(FILE);
        let system = formulas.system.clone();
        let print = |text| {
            render::text(
                &present(&mut Presenter::new(&system, &formulas.assumed.clone()), &formulas.values(text)),
                &system,
            )
        };
        texts.into_iter().map(print).collect()
    })
}

#[track_caller]
fn assert_kept(forms: &[&'static str]) {
    assert_eq!(printed(|presenter, values| presenter.vector(values), forms.to_vec()), forms);
}

#[test]
fn sums_are_collected_and_factored() {
    assert_kept(&[
        "(M + m) (g cos θ + l θ′²)",
        "m g (3 cos θ − 2 cos φ) + m l θ′²",
        "30 cos θ − 10",
        "(x − X)² + (y − Y)²",
        "m (R² − a²)",
        "1/2 k (x − l)²",
        "(F + m (l θ′² − g cos θ) sin θ) / (M + m sin² θ)",
        "(φ′² cos θ − g/l) sin θ",
        "x (g y − x′²) / l² − g",
    ]);
}

#[test]
fn angles_are_put_back_together() {
    assert_kept(&[
        "M + m sin²(θ − φ)",
        "g cos θ sin(θ − φ)",
        "cos(θ − φ) cos(φ − ψ)",
        "m g sin(α + θ)",
        "l cos(φ − ω t)",
        "sin(θ + φ + ψ)",
        "1 / cos θ",
        "m g tan α",
        "g (tan α − a)",
        "2 θ′ cot θ",
        "cosh(x − y)",
        "g / cosh² x",
        "l tanh x",
    ]);
    let forms = ["cos(θ)^2 - sin(θ)^2", "2 sin θ cos θ", "sin(θ/2) cos(θ/2)", "2 sin(θ/2)^2", "2 - cos(θ)^2"];
    let expected = ["cos(2 θ)", "sin(2 θ)", "1/2 sin θ", "1 − cos θ", "1 + sin² θ"];
    assert_eq!(printed(|presenter, values| presenter.vector(values), forms.to_vec()), expected);
}

#[test]
fn roots_magnitudes_and_powers_are_whole_again() {
    assert_kept(&[
        "√(g/l)",
        "√(3 g / (2 l))",
        "2 π √(l/g)",
        "√(2 g (R − a))",
        "x / √(a² + x²)",
        "k x / (a² + x²)^(3/2)",
        "x / √(a² − x²)",
        "a² / √(R² + a²)",
        "a² x / √(l² − a² sin² θ)",
        "k x′ |x′|",
        "k / |x − X|",
        "F exp(−ω t)",
        "k l^(α − 1)",
    ]);
}

#[test]
fn signs_go_where_they_read_best() {
    assert_kept(&[
        "(m − M) g",
        "g / (l² sin² θ + a² cos² θ)",
        "g √(l² − x² − y²) + x′² / (l² − x² − y²)",
        "−m g sin θ / (M + m)",
        "−g / (R − a)",
        "m (x′² + y′² − g y)",
        "−k (R − a) x",
    ]);
}

#[test]
fn a_scalar_comes_out_of_a_vector() {
    assert_kept(&[
        "l θ′ (cos θ, −sin θ)",
        "m (g cos θ + l θ′²) (−sin θ, cos θ, 0)",
        "−k (x, y) / (x² + y²)^(3/2)",
        "(0, −m g)",
        "k (3 − √5, 3 + √5) / (2 m)",
    ]);
}

#[test]
fn an_energy_keeps_its_terms_apart() {
    let forms =
        ["1/2 m l² θ′² − m g l cos θ", "1/2 m x′² + 1/2 M X′² + 1/2 k x²", "1/2 m R² (θ′² + ω² sin² θ) + m g R cos θ"];
    assert_eq!(printed(|presenter, values| presenter.energy(&values[0]), forms.to_vec()), forms);
}

#[test]
fn decimals_stay_decimals() {
    let forms = ["14.7 cos θ − 4.9", "1.962", "9.81 x / 7", "cos(0.1)"];
    assert_eq!(printed(|presenter, values| presenter.in_decimals(values), forms.to_vec()), forms);
}

#[test]
fn the_pendulum_prints_alike_under_other_names_and_axes() {
    let file = "param a, b, w
        particle stone: mass w, at (u, v)
        gravity (b, 0)
        constraint cord: 3 (u^2 + v^2) = 3 a^2
        chart χ: u = a cos χ, v = a sin χ
        derive S = tension(cord)";
    let (system, derivation) = derived(file, &Wanted::default());
    let forms: Vec<_> = derivation.answers[0].forms.iter().map(|form| render::text(&form.printed, &system)).collect();
    assert_eq!(forms, ["w (b cos χ + a χ′²)", "w b (3 cos χ − 2 cos χ₀) + w a χ₀′²"]);
}

#[test]
fn the_double_pendulum_has_the_textbooks_tension() {
    let file = include_str!("../../../derivations/pendulums/double_pendulum.cons");
    let (system, derivation) = derived(file, &Wanted { only: Some(vec![0]), ..Wanted::default() });
    assert_eq!(
        render::text(&derivation.answers[0].forms[0].printed, &system),
        "m₁ ((m₁ + m₂) (g cos θ₁ + l₁ θ₁′²) + m₂ l₂ θ₂′² cos(θ₁ − θ₂)) / (m₁ + m₂ sin²(θ₁ − θ₂))"
    );
}

#[test]
fn an_intermediate_has_one_name_that_the_file_does_not_use() {
    on_engine(|| {
        let mut formulas = Formulas::of(FILE);
        let system = formulas.system.clone();
        let mut value = |text| formulas.values(text).remove(0).remove(0);
        let pivot = value("M + m sin(θ)^2").as_intermediate("D");
        let once = value("a + R").as_intermediate("C");
        let first = &value("g").over(&pivot).unwrap() + &once;
        let mut presenter = Presenter::new(&system, &formulas.assumed.clone());
        let forms = [presenter.scalar(&[first]), presenter.scalar(&[pivot.pow(2)])];
        assert_eq!(forms.each_ref().map(|form| render::text(form, &system)), ["R + a + g/H₁", "H₁²"]);
        let defined: Vec<_> = definitions(&forms).into_iter().map(|(_, form)| render::text(form, &system)).collect();
        assert_eq!(defined, ["M + m sin² θ"]);
    });
}

#[test]
fn a_chain_is_written_in_a_few_symbols_a_link() {
    let file = include_str!("../../../derivations/pendulums/n_link_pendulum.cons").replace("n = 3", "n = 12");
    let (system, derivation) = derived(&file, &Wanted::default());
    let tensions: Vec<_> = derivation.answers.iter().map(|answer| &answer.forms[0].printed).collect();
    let defined = definitions(tensions.iter().copied());
    let size: usize =
        defined.iter().map(|(_, form)| *form).chain(tensions.iter().copied()).map(|form| 1 + form.symbols()).sum();
    assert!(size <= 40 * 12, "{size} symbols");
    assert_eq!([0, 1].map(|link| render::text(tensions[link], &system)), ["X₁", "X₂"]);
}

#[test]
fn a_long_form_gets_intermediates() {
    on_engine(|| {
        let mut formulas = Formulas::of(FILE);
        let long = "((m g cos θ + k x sin φ + a θ'^2 sin ψ + F l y + R ω^2 X) cos α + M φ'^2 Y^3 cosh x + D₁ ψ'^2 sinh y + \
                    x'^2 exp(X) + y'^2 ln(a) + X'^2 atan(Y)) / (M l^2 + m a^2 sin^2 θ + k R^2 cos^2 φ + x^2 y^2 + X^4)";
        let values = formulas.values(long);
        let form = Presenter::new(&formulas.system, &formulas.assumed.clone()).vector(&values);
        assert!(form.symbols() <= 56 && !definitions([&form]).is_empty(), "{form:?}");
        assert!((&formulas.read(&form).unwrap() - &values[0][0]).is_zero());
    });
}

#[test]
fn the_guard_sees_a_wrong_form() {
    on_engine(|| {
        let mut formulas = Formulas::of(FILE);
        let values = formulas.values("m g sin(θ - φ)").remove(0);
        let (right, wrong) = (formulas.expr("m g sin(θ - φ)"), formulas.expr("m g sin(φ - θ)"));
        let mut presenter = Presenter::new(&formulas.system, &formulas.assumed.clone());
        presenter.scalar(&values);
        let search = &mut presenter.searches[0];
        let plain = plain_with_stand_ins(&values[0]);
        assert_eq!(
            [right, wrong, plain].map(|form| reads_back(
                &form,
                &values,
                &search.rewriter.letters.symbols,
                &formulas.assumed
            )),
            [true, false, true]
        );
    });
}

#[test]
fn like_terms_keep_their_own_denominators() {
    assert_kept(&["M / (x − a)² + m / (a + x)²", "l / cos² θ + a / sin² θ"]);
    // Terms that differ only in their divisors have no set order.
    let three = "k / (x − X)² + k / (x − y)² + k / (y − X)²";
    let shown = printed(|presenter, values| presenter.vector(values), vec![three]).remove(0);
    assert!(shown.len() == three.len() && three.split(" + ").all(|term| shown.contains(term)), "{shown}");
}

#[test]
fn a_constant_phase_stays_in_its_angle() {
    assert_kept(&["m g sin(θ + π/4)", "k sin θ + m g l cos(θ − π/6)", "k sin²(θ + π/3)", "m g sin(θ + π/18)"]);
}

/// The first form of each result.
fn results(source: &str) -> Vec<String> {
    let (system, derivation) = derived(source, &Wanted::default());
    derivation.answers.iter().map(|own| render::text(&own.forms[0].printed, &system)).collect()
}

#[test]
fn a_decimal_of_the_model_stays_a_decimal() {
    let source =
        "param m, l\nparticle p: mass m, at (x, y)\ngravity 9.8\nforce on p: -0.3 p'\nconstraint rod: x^2 + y^2 = l^2
        chart θ: p = l (sin θ, -cos θ)\nderive tension(rod)\nderive θ''\nderive kinetic";
    assert_eq!(results(source), ["m (9.8 cos θ + l θ′²)", "−(9.8 sin θ / l + 0.3 θ′ / m)", "1/2 m l² θ′²"]);
}

#[test]
fn a_decimal_of_the_model_stays_under_its_root() {
    let source = "param l\nparticle p: mass 1, at l (sin θ, -cos θ)\ncoord θ\ngravity 9.8
        derive √(modes(θ = 0)[1])\nderive 2 π / √(modes(θ = 0)[1])";
    assert_eq!(results(source), ["√(9.8/l)", "2 π √(l/9.8)"]);
}

#[test]
fn a_divisor_is_shortened_by_the_constraints() {
    let sphere = "param m, l, h\nparticle p: mass m, at (x, y, z)\nconstraint ball: x^2 + y^2 + z^2 = l^2\n";
    assert_eq!(results(&format!("{sphere}constraint flat: z = 0\nderive h / (l^2 - x^2)")), ["h / y²"]);
    let section = results(&format!("{sphere}constraint cut: x + y + z = h\nderive multiplier(ball)"));
    assert!(section[0].ends_with("(3 l² − h²))") || section[0].ends_with("/ (3 l² − h²)"), "{section:?}");
}
