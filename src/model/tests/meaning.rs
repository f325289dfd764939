//! What expressions and statements are read as.

use crate::expr::quantity::{Reactions, Subject};
use crate::expr::{Expr, Frame, Kind, Name};
use crate::model::{Assertion, System, Target, build, read_expression};

const NAMES: &str = "
    param m, l, g, r, a, b, ℓ, x_cm, X_θ, Δx, m1, l1, Körper
    function f(u), h(t)
    coord θ, φ, θ1
    particle bob: mass m, at (x, y)
    constraint rod: x^2 + y^2 = l^2
    const n = 3
    let v = (a, b, r)
    let v1 = 7
    for i in 1..n { param k[i] }
    for i in 1..2 { for j in 1..2 { param c[i, j] } }
";

fn read(text: &str) -> Expr {
    read_expression(NAMES, &[], &[], text).unwrap_or_else(|errors| panic!("{text}: {errors:?}"))
}

fn system(text: &str) -> System {
    build(text, &[]).unwrap()
}

fn symbol(name: &str) -> Expr {
    Expr::symbol(&Name::new(name))
}

/// Each line is a list of spellings of one expression.
#[track_caller]
fn assert_alike(lines: &str) {
    for line in lines.lines().filter(|line| !line.trim().is_empty()) {
        let spellings: Vec<_> = line.split(" ≡ ").collect();
        assert!(spellings.len() > 1);
        spellings.iter().for_each(|spelling| assert_eq!(read(spelling), read(spellings[0]), "{spelling}"));
    }
}

#[test]
fn precedence_gives_these_trees() {
    let (a, b, r) = (|| symbol("a"), || symbol("b"), || symbol("r"));
    assert_eq!(read("-a^2"), -a().squared());
    assert_eq!(read("a^b^r"), a().pow(b().pow(r())));
    assert_eq!(read("a - b - r"), Expr::sum([a(), -b(), -r()]));
    assert_eq!(read("a / b / r"), a() / b() / r());
    assert_eq!(read("a / b * r"), a() / b() * r());
    assert_eq!(read("1/2 a b^2"), Expr::product([Expr::number((1, 2)), a(), b().squared()]));
    assert_eq!(read("θ₀'"), symbol("θ").rate().initial());
    assert_eq!(read("30°"), Expr::number(30) * Expr::degree());
    assert_eq!(read("9.81").as_number().unwrap(), &rug::Rational::from((981, 100)));
    assert_eq!(read("2.5e-3").as_number().unwrap(), &rug::Rational::from((1, 400)));
}

#[test]
fn a_name_has_many_spellings() {
    assert_alike(
        r"
        θ ≡ theta ≡ \theta ≡ ϑ ≡ 𝜃 ≡ θ(t)
        φ ≡ phi ≡ ϕ ≡ \varphi
        ℓ ≡ ell ≡ \ell
        θ1 ≡ theta1 ≡ theta_1 ≡ θ₁ ≡ \theta_{1} ≡ θ[1]
        x_cm ≡ x_{cm}
        X_θ ≡ X_theta ≡ X_\theta
        Δx ≡ Deltax
        θ' ≡ θ′ ≡ θ’ ≡ θ̇ ≡ theta'(t)
        x'' ≡ x″ ≡ ẍ ≡ x′′ ≡ ẋ' ≡ x”
        θ1' ≡ θ̇₁ ≡ θ₁̇ ≡ θ'_1 ≡ θ′₁
        θ(0) ≡ θ₀ ≡ theta0 ≡ theta_0
        θ'(0) ≡ θ₀' ≡ theta_0' ≡ θ̇₀ ≡ θ̇(0)
        c[1, 2] ≡ c[1][2] ≡ c_1_2 ≡ c_{1,2}
        Körper ≡ Körper
        π ≡ pi ≡ \pi",
    );
}

#[test]
fn words_split_before_precedence_applies() {
    assert_alike(
        r"
        m r^2 ≡ mr^2 ≡ mr² ≡ m*r**2 ≡ m·r^2 ≡ m \cdot r^2
        3 cos(θ) ≡ 3cosθ ≡ 3 cos θ ≡ 3\cos\theta ≡ 3costheta
        m l θ'(0)^2 ≡ mlθ₀′²
        m l θ'^2 ≡ mlθ̇²
        m1 l1 ≡ m1l1 ≡ m₁l₁
        m k2 ≡ mk[2] ≡ m k[n - 1]
        m f(x) ≡ mf(x)",
    );
}

#[test]
fn a_function_or_a_greek_letter_stays_whole_within_a_word() {
    let value = |text| system(&format!("param a, n, m, u, μ\ncoord x\nderive {text}")).questions.remove(0).value;
    assert_eq!(value("tanx"), value("tan(x)"));
    assert_eq!(value("xmu"), value("x μ"));
}

#[test]
fn functions_take_one_bare_name() {
    assert_alike(
        "
        sin(θ) cos(θ) ≡ sin θ cos θ ≡ sinθcosθ
        sin(θ)^2 ≡ sin^2 θ ≡ sin²θ ≡ sin^2(θ) ≡ (sin θ)^2
        g cos(θ) / (a + b) ≡ g cos θ / (a + b) ≡ g cos θ/(a + b)
        sin(θ) / 2 ≡ sin θ / 2
        sqrt(2) ≡ √2 ≡ √(2)
        ln(a) ≡ log a
        asin(a) ≡ arcsin a
        sin(30°) ≡ sin 30° ≡ sin 30 deg
        cos(θ1(0)) ≡ cos θ₁(0) ≡ cos θ[1](0)
        sin(θ') ≡ sin θ̇
        (l^2)/3 ≡ l^2/3
        (l^3)/2 ≡ l³/2 ≡ l^3 / 2",
    );
}

#[test]
fn vectors_are_taken_apart() {
    assert_alike(
        "
        x a + y b ≡ bob · (a, b) ≡ dot(bob, (a, b))
        x b - y a ≡ bob × (a, b) ≡ cross(bob, (a, b))
        (0, -r, b) ≡ (1, 0, 0) × v
        sqrt(x^2 + y^2) ≡ |bob| ≡ norm(bob) ≡ ‖bob‖
        x^2 + y^2 ≡ |bob|^2 ≡ bob · bob
        abs(a) abs(b) ≡ |a| |b|
        (m x', m y') ≡ m bob' ≡ m · bob'
        a ≡ v[1]
        k1 + k2 + k3 ≡ sum(i in 1..n, k[i])
        k1 + (k1 + k2) ≡ sum(i in 1..2, sum(j in 1..i, k[j]))
        (c_1_1 + c_1_2) + (c_2_1 + c_2_2) ≡ sum(i in 1..2, sum(j in 1..2, c[i, j]))
        0 ≡ sum(i in 1..0, k[i])",
    );
}

#[test]
fn a_prime_on_a_function_is_by_its_argument_and_after_it_by_time() {
    let f = |order| {
        Expr::new(Kind::Unspecified { name: Name::new("f"), orders: vec![order], arguments: vec![symbol("x")] })
    };
    assert_eq!(read("f''(x)"), f(2));
    assert_eq!(read("f(x)'"), f(0).rate());
}

#[test]
fn definitions_can_be_read_back() {
    let definitions = [("D₁".to_owned(), "a + b".to_owned())];
    let named = Expr::new(Kind::Named(Name::subscripted("D", 1), symbol("a") + symbol("b")));
    assert_eq!(read_expression(NAMES, &[], &definitions, "m D₁"), Ok(symbol("m") * named));
    assert!(read_expression(NAMES, &[], &[], "m D₁").is_err());
}

#[test]
fn statements_stand_in_any_order_and_coordinates_in_the_order_of_the_file() {
    let system =
        system("derive u\nlet u = 2 z\nparticle p: mass m, at (y, x)\ncoord a\nparticle q: mass m, at (a, z)\nparam m");
    assert_eq!(system.coordinates.iter().map(|q| q.name.to_string()).collect::<Vec<_>>(), ["y", "x", "a", "z"]);
}

#[test]
fn a_declared_name_hides_a_quantity_and_an_initial_value() {
    let system = system("param energy, x0\ncoord x\nderive energy x0");
    assert_eq!(system.questions[0].value, symbol("energy") * Expr::symbol(&Name::subscripted("x", 0)));
}

#[test]
fn a_constant_can_be_overridden() {
    let text = "const m = 2 n\nconst n = 1\nfor i in 1..m { coord x[i] }";
    assert_eq!(build(text, &[("n".into(), 3)]).unwrap().coordinates.len(), 6);
    assert!(build(text, &[("k".into(), 3)]).unwrap_err()[0].message.contains("no `const k`"));
}

#[test]
fn a_later_value_overrides_and_a_loop_adds_to_a_case() {
    let system = system(
        "param g\ncoord x\ncase data: g = 1\nfor i in 1..2 { param m[i]; case data: m[i] = i }\nderive x where data, g = 5",
    );
    let given = &system.questions[0].given;
    assert_eq!((system.cases.len(), given.0.len()), (1, 3));
    assert_eq!(given.value_of(&Target::Parameter(Name::new("g"))), Some(&Expr::number(5)));
}

#[test]
fn a_function_is_given_in_the_argument_that_it_was_declared_with() {
    let system = system("coord x\nfunction f(x)\ncase bowl: f(u) = u^2");
    assert_eq!(system.cases[0].given.0[0].value, symbol("x").squared());
}

#[test]
fn a_chart_is_written_out() {
    let system = system("coord x, y\nchart s: y = 2 x, x = s^2");
    assert_eq!(system.chart.unwrap().placements[1].value, Expr::number(2) * symbol("s").squared());
}

#[test]
fn a_derivative_goes_through_the_chart_in_questions_alone() {
    let system = system("coord x, y\nchart x: y = x^2\nlet d = diff(y, x)\npotential d\nderive d\nderive diff(y, y)");
    let has =
        |value: &Expr, wanted| value.contains(|kind| matches!(kind, Kind::Partial { frame, .. } if *frame == wanted));
    assert!(has(&system.potential[0].value, Frame::Model));
    assert!(has(&system.questions[0].value, Frame::Chart));
    assert!(has(&system.questions[1].value, Frame::Model));
}

#[test]
fn a_quantity_stays_a_node_with_typed_arguments() {
    let system = system("coord x, y\nconstraint a: x = 0\nconstraint b: y = 0\nderive reaction(b, y)");
    let reaction = Reactions::Reaction { of: Some(vec![1.into()]), on: Subject::Coordinate(Name::new("y")) };
    assert_eq!(system.questions[0].value, Expr::quantity(reaction));
}

#[test]
fn an_approximate_claim_holds_to_the_digits_written() {
    let system = system("coord x\nexpect (x, x, x) ~= (62.90, -3, 1.5e3)");
    let Assertion::About { tolerances, .. } = &system.claims[0].assertion else { panic!("not read as `~=`") };
    assert_eq!(tolerances.iter().map(ToString::to_string).collect::<Vec<_>>(), ["1/200", "1/2", "50"]);
}

#[test]
fn a_broken_declaration_raises_no_errors_at_its_uses() {
    let errors = build("param m g\nparticle p: mass m, at x\ngravity -g\nderive mg\nderive k", &[]).unwrap_err();
    assert_eq!(errors.iter().map(|error| &error.message[..12]).collect::<Vec<_>>(), ["expected `,`", "`k` is not d"]);
}

#[test]
fn a_long_chain_of_values_is_no_circle() {
    let chain = "coord x\nparam k[2001]\nfor i in 1..2000 { param k[i]; case c: k[i] = k[i + 1] }";
    assert_eq!(system(chain).cases[0].given.0.len(), 2000);
    assert!(build(&format!("{chain}\ncase c: k[2001] = k[1]"), &[]).unwrap_err()[0].message.contains("circle"));
}

#[test]
fn a_matrix_has_rows_entries_and_products() {
    let model = "coord x, y\nlet A = ((x, 2), (3, y))\nderive ";
    let value = |text: &str| build(&format!("{model}{text}"), &[]).map(|system| system.questions[0].value.clone());
    assert_eq!(value("A[2]"), value("(3, y)"));
    assert_eq!(value("A (1, 0)"), value("(x, 3)"));
    assert_eq!(value("A[1, 2] A[2][2]"), value("2 y"));
    for misuse in ["A + 1", "A (1, 0, 0)", "A^2", "sin(A)", "A[3]", "((1, 2), 3)"] {
        assert!(value(misuse).is_err(), "{misuse}");
    }
}
