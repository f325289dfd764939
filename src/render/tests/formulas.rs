//! Formulas against what a textbook prints, and against the parser.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::derivation::{Wanted, definitions};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::Restricted;
use crate::expr::{Expr, Function, Kind, Name, Numeral, Quantity};
use crate::model::{self, System};
use crate::render::breaking::Measure;
use crate::render::layout::{Layout, MathStyle, Node};
use crate::render::spelling::{Latex, Spelling, Typed, Typst, latex_text};
use crate::render::{Notation, Source, diagnostic, text};

const FILE: &str = "param m, l, g, e, x0, v_max, mass, Δx, é, ω_θ
function f(x)
coord θ, θ1, x
kinetic θ'^2 + θ1'^2 + x'^2
";

fn system() -> System {
    model::build(FILE, &[]).unwrap()
}

fn read(formula: &str) -> Expr {
    model::read_expression(FILE, &[], &[], formula).unwrap_or_else(|errors| panic!("{formula}: {errors:?}"))
}

fn laid(expr: &Expr, system: &System, math_style: MathStyle, notation: Notation) -> Node {
    Layout { system, notation, math_style }.expr(expr)
}

fn latex(formula: &str, notation: Notation) -> String {
    Latex::Print.spell(&laid(&read(formula), &system(), MathStyle::Display, notation))
}

#[test]
fn text_has_no_more_brackets_than_it_needs() {
    let system = system();
    for formula in [
        "m (g cos θ + l θ′²)",
        "m g (3 cos θ − 2 cos θ₀) + m l θ₀′²",
        "−(g/l) sin θ",
        "g sin θ / l",
        "sin(θ/2)",
        "sin(θ) x",
        "m / (l sin²(θ₁ − θ))",
        "1/2 m x′²",
        "θ₁′(0)² + cos θ₁(0)",
        "x(0) − x₀",
        "f″(x) x′² + f′(x)²",
        "x^(3/2)",
        "(−x)²",
        "−x²",
        "x − (l + x)",
        "√(g/l)",
        "|x| sign(x′)",
        "9.81 m",
        "sin(30°)",
        "(cos θ, −sin θ)",
    ] {
        assert_eq!(text(&read(formula), &system), formula);
    }
}

#[test]
fn a_product_within_a_product_keeps_its_one_sign() {
    let nested = Expr::new(Kind::Product(vec![read("−m sin θ"), read("l g")]));
    assert_eq!(text(&nested, &system()), "−m sin(θ) l g");
}

#[test]
fn ascii_spells_every_letter_and_sign() {
    let node = laid(&read("−√(2) θ₀′² sin²(θ₁ − 30°) / |ω_θ|"), &system(), MathStyle::Ascii, Notation::Dot);
    assert_eq!(Typed::Ascii.spell(&node), "-sqrt(2) theta_0'^2 sin^2(theta_1 - 30 deg) / abs(omega_theta)");
}

#[test]
fn latex_brackets_follow_precedence_in_each_notation() {
    assert_eq!(latex("θ₁′²", Notation::Prime), r"\theta_1'^2");
    assert_eq!(latex("θ₁′²", Notation::Dot), r"\dot{\theta}_1^2");
    assert_eq!(latex("θ′²", Notation::Leibniz), r"\left(\frac{\mathrm{d}\theta}{\mathrm{d}t}\right)^2");
    assert_eq!(latex("(x + θ)′", Notation::Dot), r"\frac{\mathrm{d}}{\mathrm{d}t}(x + \theta)");
    assert_eq!(latex("(−x)²", Notation::Prime), "(-x)^2");
    assert_eq!(latex("(x²)³", Notation::Prime), "(x^2)^3");
    assert_eq!(latex("v_max asin(x/l)", Notation::Prime), r"v_{\mathrm{max}} \arcsin(x/l)");
    assert_eq!(latex("(x, 0)", Notation::Prime), r"\begin{pmatrix} x \\ 0 \end{pmatrix}");
}

#[test]
fn typst_keeps_letters_apart() {
    let node = laid(&read("m l θ₁′² / (g + x)"), &system(), MathStyle::Display, Notation::Prime);
    assert_eq!(Typst.spell(&node), "frac(m l θ_1^(prime 2), g + x)");
}

#[test]
fn latex_text_is_ascii_wherever_pdflatex_can_set_it() {
    assert_eq!(latex_text("5% & #1"), r"5\% \& \#1");
    assert_eq!(latex_text("Poincare\u{301} θ"), r"Poincar\'{e} \ensuremath{\theta}");
    assert!(!latex_text(r"\input{x}").contains(r"\input"));
    assert!(!latex_text("振").is_ascii());
}

#[test]
fn an_error_shows_its_place_its_formula_and_its_hint() {
    let source = Source { name: "rod.cons", text: "param m\rderive θ\n" };
    let error = Diagnostic::input("no such name")
        .label(Span { start: 15, end: 16 }, "here")
        .showing("left over:", read("l θ′²"))
        .hint("declare it");
    let shown = diagnostic(&error, Some(source), Some(&system()), false);
    for part in ["error: no such name", "rod.cons:2:8", "^ here", "note: left over: l θ′²", "help: declare it"] {
        assert!(shown.contains(part), "{part} is not in\n{shown}");
    }
}

fn leaves() -> BoxedStrategy<Expr> {
    let names = "m l e x0 v_max mass Δx é ω_θ θ θ1 x θ' θ1' θ'' θ(0) θ'(0) x(0) x'(0) θ1'(0) t π";
    let number = |(above, below, is_decimal): (i32, i32, bool)| match is_decimal {
        true => Expr::new(Kind::Number((above, 8).into(), Numeral::Decimal)),
        false => Expr::number((above, below)),
    };
    prop_oneof![
        3 => prop::sample::select(names.split(' ').map(read).chain([Expr::degree()]).collect::<Vec<_>>()),
        1 => (-12..13, 1..4, prop::bool::weighted(0.2)).prop_map(number),
    ]
    .boxed()
}

fn expressions() -> impl Strategy<Value = Expr> {
    let leaves = leaves();
    leaves.clone().prop_recursive(5, 40, 3, move |inner| {
        let several = || prop::collection::vec(inner.clone(), 2..4);
        let call = |((function, _), argument): ((Function, &str), Expr)| {
            let arguments = vec![argument; if function == Function::Atan2 { 2 } else { 1 }];
            Expr::new(Kind::Call(function, arguments))
        };
        let open = |(order, argument)| {
            Expr::new(Kind::Unspecified { name: Name::new("f"), orders: vec![order], arguments: vec![argument] })
        };
        prop_oneof![
            3 => several().prop_map(|terms| Expr::new(Kind::Sum(terms))),
            5 => several().prop_map(|factors| Expr::new(Kind::Product(factors))),
            2 => inner.clone().prop_map(|it| -it),
            3 => (inner.clone(), inner.clone()).prop_map(|(above, below)| Expr::new(Kind::Quotient(above, below))),
            2 => (inner.clone(), 2..4).prop_map(|(base, exponent)| base.pow(Expr::number(exponent))),
            1 => (inner.clone(), leaves.clone()).prop_map(|(base, exponent)| base.pow(exponent)),
            5 => (prop::sample::select(Function::ALL.to_vec()), inner.clone()).prop_map(call),
            1 => (0..4u32, inner.clone()).prop_map(open),
        ]
    })
}

/// A value in which every operation counts, with each name, speed and initial value a number of its own.
fn value(expr: &Expr) -> f64 {
    let arbitrary =
        |what: String| what.bytes().fold(0.3, |seed: f64, byte| (seed * 1.7 + f64::from(byte).sqrt()).fract() + 0.5);
    let parts = || expr.children().into_iter().map(value);
    match expr.kind() {
        Kind::Number(number, _) => number.to_f64(),
        Kind::Named(_, inner) | Kind::Defined(_, inner) => value(inner),
        Kind::Sum(_) => parts().sum(),
        Kind::Product(_) => parts().product(),
        Kind::Quotient(above, below) => value(above) / value(below),
        // At arbitrary values a radicand may be negative.
        Kind::Power(base, exponent) if value(exponent).fract() != 0.0 => value(base).abs().powf(value(exponent)),
        Kind::Power(base, exponent) => value(base).powf(value(exponent)),
        Kind::Call(function, _) => 1.5 + (parts().sum::<f64>() + arbitrary(function.name().to_owned())).atan(),
        Kind::Unspecified { orders, arguments, .. } => {
            let weighted = orders.iter().zip(arguments).map(|(order, own)| f64::from(order + 1) * value(own));
            2.0 + weighted.sum::<f64>().atan()
        }
        Kind::Partial { of, by, .. } => value(&differentiated(of, by)),
        Kind::Quantity(Quantity::Restricted(Restricted::Where { of, values }), _) => {
            let Kind::Partial { of, by, .. } = of.0.kind() else { panic!("{of:?} is printed under values") };
            let given = |node: &Expr| values.0.iter().find(|own| own.left == *node).map(|own| own.right.clone());
            value(&differentiated(of, by).replace(given))
        }
        other => arbitrary(format!("{other:?}").repeat(2)) * (1.0 + format!("{other:?}").len() as f64 / 50.0),
    }
}

/// A partial derivative is printed only of an unspecified function, by one of its arguments.
fn differentiated(of: &Expr, by: &Expr) -> Expr {
    match of.kind() {
        Kind::Partial { of, by: first, .. } => differentiated(&differentiated(of, first), by),
        Kind::Unspecified { name, orders, arguments } => {
            let orders = orders.iter().zip(arguments).map(|(order, own)| order + u32::from(own == by)).collect();
            Expr::new(Kind::Unspecified { name: name.clone(), orders, arguments: arguments.clone() })
        }
        other => panic!("{other:?} is printed under a derivative"),
    }
}

#[test]
#[ignore = "sweeps every worked problem"]
fn every_result_of_the_worked_derivations_reads_back() {
    let folder = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/derivations")).sort_by_file_name();
    let files = folder.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let mut count = 0;
    // Each form is read with all its steps, and a large mechanism has thousands of those.
    let files =
        files.filter(|path| !path.parent().unwrap().ends_with("mechanisms") || path.ends_with("arm_efforts.cons"));
    for source in files.map(|path| std::fs::read_to_string(path).unwrap()) {
        let (system, derivation) = crate::testing::derived(&source, &Wanted::default());
        for answer in &derivation.answers {
            for form in answer.forms.iter().chain(answer.cases.iter().flat_map(|case| &case.form)) {
                // A step that is a result reads back as that result, which has no value here.
                if !definitions([&form.printed]).into_iter().any(|own| system.declares(own.0)) {
                    reads_back_among_its_names(&form.printed, &system, &source);
                    count += 1;
                }
            }
        }
    }
    assert!(count > 200);
}

fn reads_back_among_its_names(printed: &Expr, system: &System, source: &str) {
    for (typed, math_style) in [(Typed::Unicode, MathStyle::Unicode), (Typed::Ascii, MathStyle::Ascii)] {
        let spelt = |expr: &Expr| typed.spell(&laid(expr, system, math_style, Notation::Prime));
        let definition = |(name, value)| (spelt(&Expr::symbol(name)), spelt(value));
        let definitions: Vec<_> = definitions([printed]).into_iter().map(definition).collect();
        let formula = spelt(printed);
        let again = model::read_expression(source, &[], &definitions, &formula);
        let again = again.unwrap_or_else(|errors| panic!("{formula}: {errors:?}"));
        assert_eq!(again.components().len(), printed.components().len());
        for (again, printed) in again.components().iter().zip(printed.components()) {
            assert!(agree(value(again), value(&printed)), "{formula} is {again:?}");
        }
    }
}

fn agree(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * (1.0 + other.abs())
}

#[test]
fn random_formulas_read_back_with_their_value() {
    let system = system();
    let config = Config { cases: 500, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let reads_back = |expr: Expr| {
        let expected = value(&expr);
        prop_assume!(Expr::nodes_of([&expr]).into_iter().all(|node| value(node).is_finite()));
        for (typed, math_style, notation, width) in [
            (Typed::Unicode, MathStyle::Unicode, Notation::Prime, 1000.0),
            (Typed::Unicode, MathStyle::Unicode, Notation::Dot, 24.0),
            (Typed::Ascii, MathStyle::Ascii, Notation::Prime, 36.0),
        ] {
            let measure = Measure { spelling: &typed, width, indent: 0.0, sign_trails: true };
            let lines = measure.lines(&laid(&expr, &system, math_style, notation));
            let printed = lines.iter().map(|line| typed.spell(line)).collect::<Vec<_>>().join("\n");
            let again = model::read_expression(FILE, &[], &[], &printed);
            // The reader refuses such things as asin(4), rightly.
            prop_assume!(!again.as_ref().is_err_and(|errors| errors[0].message.contains("has no")));
            let again = again.map_err(|errors| TestCaseError::fail(format!("{printed}: {}", errors[0].message)))?;
            prop_assert!(agree(value(&again), expected), "{printed} is {again:?}");
        }
        Ok(())
    };
    runner.run(&expressions(), reads_back).unwrap();
}
