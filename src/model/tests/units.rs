//! The units that are inferred.

use crate::model::{Unit, build};

const PENDULUM: &str = "
    param m [kg], l, g, k, b, Ω
    particle bob: mass m, at (x, y)
    gravity (0, -g)
    potential k x^2 / 2
    dissipation b x'^2 / 2
    force on bob: (m g sin(Ω t), 0)
    constraint rod: x^2 + y^2 = l^2
    chart θ: x = l sin θ, y = -l cos θ
    case data: m = 1, l = √2, g = 10, θ₀ = 30°
";

fn text(unit: &Option<Unit>) -> String {
    let power = |(symbol, exponent): &(String, (i32, i32))| match exponent {
        (1, 1) => symbol.clone(),
        (above, 1) => format!("{symbol}^{above}"),
        (above, below) => format!("{symbol}^{above}/{below}"),
    };
    unit.as_ref().map_or("unknown".into(), |Unit(powers)| powers.iter().map(power).collect::<Vec<_>>().join(" "))
}

#[test]
fn one_unit_gives_the_others() {
    let system = build(PENDULUM, &[]).unwrap();
    let units: Vec<_> = system.parameters.iter().map(|parameter| text(&parameter.unit)).collect();
    assert_eq!(units, ["kg", "m", "m s^-2", "N m^-1", "kg s^-1", "rad s^-1"]);
    let (x, angle) = (&system.coordinates[0], &system.state()[0]);
    assert_eq!([&x.unit, &x.force_unit, &angle.unit, &angle.force_unit].map(text), ["m", "N", "rad", "N m"]);
}

#[test]
fn results_have_their_natural_units() {
    let results = [
        ("tension(rod)", "N"),
        ("reaction(bob)", "N"),
        ("multiplier(rod)", "N m^-1"),
        ("gram(rod, rod)", "kg^-1 m^2"),
        ("energy", "J"),
        ("energy'", "W"),
        ("generalized_force(θ)", "N m"),
        ("momentum(θ)", "kg m^2 s^-1"),
        ("θ''", "rad s^-2"),
        ("modes(θ = 0)[1]", "s^-2"),
        ("solve(tension(rod) = 5, l)", "m"),
        ("sqrt(l)", "m^1/2"),
        ("dof", ""),
        ("(x, x')", "unknown"),
    ];
    for (result, unit) in results {
        assert_eq!(
            text(&build(&format!("{PENDULUM}derive {result}"), &[]).unwrap().questions[0].unit),
            unit,
            "{result}"
        );
    }
}

#[test]
fn a_file_without_units_is_not_checked() {
    let system = build("param l\nparticle p: mass 1, at x\nconstraint c: x^2 = x + l\nderive x", &[]).unwrap();
    assert_eq!((&system.parameters[0].unit, &system.questions[0].unit), (&None, &None));
}

#[test]
fn numbers_stand_for_parameters_only_under_data() {
    assert!(build(&format!("{PENDULUM}expect tension(rod) = 30 cos θ - 10 where data"), &[]).is_ok());
    assert!(build(&format!("{PENDULUM}expect tension(rod) = 30 cos θ - 10"), &[]).is_err());
    assert!(build(&format!("{PENDULUM}expect tension(rod) = 2 m where l = 1"), &[]).is_err());
    for claim in [
        "θ'' = -g sin θ where l = 1",
        "tension(rod) = m g cos θ + m θ'^2 where l = 1",
        "θ = 0 where l = 1, θ' = sqrt(g)",
    ] {
        assert!(build(&format!("{PENDULUM}expect {claim}"), &[]).is_ok(), "{claim}");
    }
}

#[test]
fn the_multiplier_of_a_rolling_constraint_is_a_force() {
    let disc = "
        param m [kg], a, I
        body disc: mass m, inertia I, at x, angle φ
        constraint roll: x' = a φ'
        derive multiplier(roll)";
    assert_eq!(text(&build(disc, &[]).unwrap().questions[0].unit), "N");
}
