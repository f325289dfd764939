use std::f64::consts::PI;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::expr::{Expr, Function, Kind, Name};
use crate::model;
use crate::testing::on_engine;

const NAMES: &str = "param a, b, r, l\ncoord x, y, θ, φ\nkinetic x'^2 + y'^2 + θ'^2 + φ'^2";

/// Reads `a`, `b`, `r` and `l` as positive parameters, and other names as coordinates.
struct Names(Assumptions);

fn symbol(name: &str) -> Var {
    let kind = if ["a", "b", "r", "l"].contains(&name) { SymbolKind::Parameter } else { SymbolKind::Coordinate };
    Var::symbol(Expr::symbol(&Name::new(name)), kind)
}

impl Reader for Names {
    type Error = Undefined;

    fn assumptions(&self) -> &Assumptions {
        &self.0
    }

    fn read(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        match expr.as_symbol() {
            Some(name) => Ok(symbol(name.stem()).into()),
            None => Ok(self.elementary(expr)?.expect("an elementary expression")),
        }
    }
}

impl Names {
    fn try_value(&self, text: &str) -> Result<Value, Undefined> {
        Self(self.0.clone()).read(&model::read_expression(NAMES, &[], &[], text).expect("the text reads"))
    }

    fn value(&self, text: &str) -> Value {
        self.try_value(text).expect("the text has a value")
    }

    fn assuming(&self, positive: &[&str]) -> Self {
        let mut names = Self(self.0.clone());
        for text in positive {
            let margin = names.value(text);
            names.0.assume(&margin, true);
        }
        names
    }
}

/// With l > r and 0 < φ < π.
fn with_ranges<T: Send + 'static>(test: impl FnOnce(&Names) -> T + Send + 'static) -> T {
    on_engine(|| {
        start();
        test(&Names(Assumptions::default()).assuming(&["a", "b", "r", "l", "l - r", "φ", "π - φ"]))
    })
}

#[test]
fn an_assumption_holds_only_where_it_is_passed() {
    with_ranges(|names| {
        let narrower = names.assuming(&["x"]);
        assert_eq!(narrower.value("sqrt(x^2)"), names.value("x"));
        assert_ne!(names.value("sqrt(x^2)"), names.value("x"));
    });
}

#[test]
fn identities_reduce_to_zero() {
    with_ranges(|names| {
        for (left, right) in [
            ("sin(-x)", "-sin x"),
            ("cos(x - y)", "cos x cos y + sin x sin y"),
            ("sin(3 x)", "3 sin x - 4 sin^3 x"),
            ("tan(θ/2)", "sin θ / (1 + cos θ)"),
            ("cos(π/3) + sin(π) + tan(15°)", "5/2 - sqrt(3)"),
            ("cosh(2 x)", "(exp(2 x) + exp(-x)^2) / 2"),
            ("sqrt(1 + sinh^2 x)", "cosh x"),
            ("sqrt(8 a^2 b)", "2 a sqrt(2) sqrt(b)"),
            ("sqrt(x^2)", "abs(-x)"),
            ("sqrt((l - r)^2)", "l - r"),
            ("sqrt(2 - 2 cos φ)", "2 sin(φ/2)"),
            ("sqrt(1 - cos^2 φ)", "sin φ"),
            ("sqrt(1 / (l^2 - x^2))", "1 / sqrt(l^2 - x^2)"),
            ("sqrt(3 + cos(2 x))", "sqrt(4 - 2 sin^2 x)"),
            ("sqrt(1 + exp(2 x))", "sqrt(1 + exp(x)^2)"),
            ("acos(cos φ)", "φ"),
            ("sin(acos(x))", "sqrt(1 - x^2)"),
            ("asin(1/2) + atan2(1, -1)", "11 π / 12"),
            ("ln(exp(x) a^2)", "x + 2 ln a"),
            ("(a^(1/3))^3", "a"),
            ("a^x a^(1 - x)", "a"),
        ] {
            assert!((&names.value(left) - &names.value(right)).is_zero(), "{left} = {right}");
        }
    });
}

#[test]
fn what_holds_only_over_a_range_is_not_zero() {
    with_ranges(|names| {
        for (left, right) in [
            ("sqrt(x^2)", "x"),
            ("sqrt(1 - sin^2 φ)", "cos φ"),
            ("sqrt((a - b)^2)", "a - b"),
            ("asin(sin φ)", "φ"),
            ("acos(cos θ)", "θ"),
            ("sqrt(2 - 2 cos θ)", "2 sin(θ/2)"),
        ] {
            assert!(!(&names.value(left) - &names.value(right)).is_zero(), "{left} ≠ {right}");
        }
    });
}

#[test]
fn what_has_no_real_value_is_an_error() {
    with_ranges(|names| {
        assert_eq!(names.try_value("1 / (sin^2 x + cos^2 x - 1)"), Err(Undefined::DivisionByZero));
        assert_eq!(names.try_value("tan(π/2)"), Err(Undefined::DivisionByZero));
        for text in ["sqrt(r - l)", "ln(-a)", "asin(1 + a)"] {
            assert_eq!(names.try_value(text), Err(Undefined::NotReal), "{text}");
        }
    });
}

#[test]
fn signs_follow_from_the_ranges() {
    with_ranges(|names| {
        for (text, sign) in [
            ("l - r sin θ", Some(Definite::Positive)),
            ("a^2 sin^2 θ + b^2 cos^2 θ", Some(Definite::Positive)),
            ("r^2 - l^2", Some(Definite::Negative)),
            ("sin φ", Some(Definite::Positive)),
            ("1 - cos θ", Some(Definite::NotNegative)),
            ("cos φ", None),
            ("r - l sin θ", None),
            ("l - 2 r", None),
        ] {
            assert_eq!(names.value(text).definite(&names.0), sign, "{text}");
        }
    });
}

#[test]
fn cancelling_sees_through_relations() {
    with_ranges(|names| {
        assert_eq!(names.value("sin^2 θ / (1 + cos θ)"), names.value("1 - cos θ"));
        assert_eq!(names.value("(1 + cos θ) / sin θ").without_removable_poles(), names.value("sin θ / (1 - cos θ)"));
    });
}

#[test]
fn equations_show_their_consequences_and_nothing_else() {
    with_ranges(|names| {
        let equations = [names.value("x^2 + y^2 - l^2"), names.value("x - r y")];
        let rules = Triangular::new(&equations, |var| Some(var.kind() as u32), 10_000, &names.0);
        for (text, follows) in [("(1 + r^2) y^2 - l^2", true), ("y - l / sqrt(1 + r^2)", false), ("x - y", false)] {
            assert_eq!(rules.shows_zero(&names.value(text)), follows, "{text}");
            assert_eq!(follows_from(&names.value(text), &equations, Budget::of(10_000)), follows, "{text}");
        }
        assert!(!rules.shows_zero(&names.value("(x - r y) / (x^2 + y^2 - l^2)")));
        assert_eq!(
            Shortener::new(&equations[..1], &names.0).shorten(&names.value("a (x^2 + y^2)")),
            names.value("a l^2")
        );
    });
}

#[test]
fn both_solvers_agree_and_the_closed_form_has_no_pivot_for_a_pole() {
    with_ranges(|names| {
        let equations = [names.value("x cos θ - y sin θ - a"), names.value("x sin θ + y cos θ - b")];
        let (unknowns, point) = ([symbol("x"), symbol("y")], Point::default());
        let domain = Domain { assumed: &names.0, point: &point, tidy: &Value::clone, shows_zero: &Value::is_zero };
        let closed =
            solve_closed(&equations, &unknowns, &domain, Effort { budget: Budget::of(10_000), longest_divisor: 10 })
                .unwrap();
        assert_eq!(closed, [names.value("a cos θ + b sin θ"), names.value("b cos θ - a sin θ")]);
        for (steps, closed) in solve_stepwise(&equations, &unknowns, 0, &domain).unwrap().iter().zip(&closed) {
            assert!((steps - closed).unfolded(Budget::of(10_000)).unwrap().is_zero());
        }
    });
}

fn expressions() -> impl Strategy<Value = Expr> {
    let leaves = prop_oneof![
        prop::sample::select(&["a", "x", "y", "φ"][..]).prop_map(|name| Expr::symbol(&Name::new(name))),
        (-3..4, 1..4).prop_map(Expr::number),
    ];
    let functions: Vec<_> = Function::ALL.iter().map(|own| own.0).filter(|own| *own != Function::Atan2).collect();
    leaves.prop_recursive(3, 10, 2, move |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a + b),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a * b),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a / b),
            inner.clone().prop_map(Expr::squared),
            (prop::sample::select(functions.clone()), inner).prop_map(|(function, x)| Expr::call(function, x)),
        ]
    })
}

/// Directly, and not a number where any part is too near a pole or an edge to be trusted.
fn evaluate(expr: &Expr, at: &[(&str, f64)]) -> f64 {
    let parts: Vec<_> = expr.children().into_iter().map(|child| evaluate(child, at)).collect();
    let value = match expr.kind() {
        Kind::Number(number, _) => number.to_f64(),
        Kind::Symbol(name) => at.iter().find(|(own, _)| *own == name.stem()).unwrap().1,
        Kind::Sum(_) => parts.iter().sum(),
        Kind::Product(_) => parts.iter().product(),
        Kind::Quotient(..) => parts[0] / parts[1],
        Kind::Power(..) => parts[0].powf(parts[1]),
        Kind::Call(function, _) => {
            let x = parts[0];
            let (sin, cos) = x.sin_cos();
            let circular =
                [sin, cos, sin / cos, cos / sin, 1.0 / cos, 1.0 / sin, x.asin(), x.acos(), x.atan(), f64::NAN];
            let others = [x.sinh(), x.cosh(), x.tanh(), x.exp(), x.ln(), x.sqrt(), x.abs(), x / x.abs()];
            let mean = |power: f64| {
                let height = |index: u32| (1.0 - x * (f64::from(index) * PI / 4000.0).sin().powi(2)).powf(power);
                (0..4000).map(height).sum::<f64>() * PI / 8000.0
            };
            let later = [x.asinh(), x.acosh(), x.atanh(), mean(-0.5), mean(0.5)];
            [&circular[..], &others, &later].concat()[*function as usize]
        }
        other => panic!("{other:?} is never generated"),
    };
    if (1e-3..1e3).contains(&value.abs()) { value } else { f64::NAN }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn normal_forms_keep_values_and_slopes(
        expr in expressions(), a in 0.2..3.0, x in -4.0..4.0, y in -4.0..4.0, angle in 0.1..3.0,
    ) {
        let at = move |x| [("a", a), ("x", x), ("y", y), ("φ", angle)];
        let (expected, step) = (evaluate(&expr, &at(x)), 1e-6);
        let slope = (evaluate(&expr, &at(x + step)) - evaluate(&expr, &at(x - step))) / (2.0 * step);
        if expected.is_finite() && slope.abs() < 1e3 {
            let found = with_ranges(move |names| {
                let point = Point::new(at(x).map(|(name, value)| (symbol(name), value)).into(), std::rc::Rc::new(|_, _, _| None));
                let value = Names(names.0.clone()).read(&expr).unwrap();
                let number = |value: &Value| point.valuations(Scrutiny::Quick).next().unwrap().value(value).middle().low().to_f64();
(number(&value), number(&value.partial(symbol("x"), &names.0).unwrap()))
            });
            prop_assert!((found.0 - expected).abs() < 1e-6 * (1.0 + expected.abs()), "{found:?} for {expected}");
            prop_assert!((found.1 - slope).abs() < 1e-3 * (1.0 + slope.abs()), "{found:?} for slope {slope}");
        }
    }
}
