//! Systems with narrow features, switches and roots at scales from 10⁻¹² to 10¹², and claims whose truth is known by
//! construction. No false claim may pass, and no true one be refuted. `CONS_CASES=3000` makes it a long run.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::checked;
use crate::derivation::Wanted;
use crate::numeric::Seed;
use crate::testing::try_derived;
use crate::verify::Verdict;

const QUICK_CASES: usize = FAMILIES.len();

/// Bumps in `U` that are 1 at U = 0 and less elsewhere, each with its integral. The smooth ones come first, and the
/// one that jumps last.
const BUMPS: [(&str, f64); 10] = [
    ("exp(-U^2)", 1.772_453_850_905_516),
    ("1 / (1 + U^2)^2", PI / 2.0),
    ("1 / cosh(U)^2", 2.0),
    ("1 / sqrt(1 + U^2)^3", 2.0),
    ("1 / (1 + U^4)", 2.221_441_469_079_183),
    ("(tanh(U + 1) - tanh(U - 1)) / (2 tanh(1))", 2.626_070_570_998_663),
    ("exp(-abs(U))", 2.0),
    ("(1 - U^2 + abs(1 - U^2)) / 2", 4.0 / 3.0),
    ("(1 - abs(U) + abs(1 - abs(U))) / 2", 1.0),
    ("(1 - sign(U^2 - 1)) / 2", 2.0),
];
const SMOOTH: usize = 6;
const CONTINUOUS: usize = 9;

/// A model and its claims, each with whether it is true. `§L`, `§T` and `§M` are units of length, time and mass, `§V`
/// and `§A` those of speed and acceleration, `§W` is a narrow width as a part of 1, and `§D` a slight error.
type Problem = (String, Vec<(String, bool)>);

fn problem(model: impl Into<String>, given: &str, claims: &[(&str, bool)]) -> Problem {
    (model.into(), claims.iter().map(|(claim, truth)| (claim.replace('@', given), *truth)).collect())
}

/// A bump in `variable`, at 3 of these units.
fn bump(seed: Seed, among: usize, variable: &str, unit: &str) -> (String, f64) {
    let (shape, integral) = BUMPS[seed.below(among)];
    (format!("({})", shape.replace('U', &format!("(({variable} - 3 * {unit}) / (§W * {unit}))"))), integral)
}

const PARTICLE: &str = "particle p: mass §M, at x\n";
const LAUNCHED: &str = "where x₀ = 0, x₀' = §V";

fn barrier(seed: Seed) -> Problem {
    let (shape, is_high) = (bump(seed, CONTINUOUS, "x", "§L").0, seed.at(1).sign() > 0.0);
    let height = if is_high { "(1 + §D)" } else { "(1 - §D)" };
    let claims = [
        ("x <= 3 * §L @", is_high),
        ("x' >= 0 @", !is_high),
        ("x' / §V ~= 1.000 @, t = 9 * §T", !is_high),
        ("x' = §V @", false),
        ("conserved(x')", false),
        ("not conserved(x')", true),
    ];
    problem(format!("{PARTICLE}potential §M * §V^2 / 2 * {height} * {shape}"), LAUNCHED, &claims)
}

fn pulse(seed: Seed) -> Problem {
    let (shape, integral) = bump(seed, BUMPS.len(), "t", "§T");
    let about = |value: f64| format!("x' / §V ~= {value:.3} @, t = 7 * §T");
    let at_most = |part: f64| format!("x' / §V <= {:.9} @", integral * part);
    let claims = [
        (&*about(integral), true),
        (&about(integral + 0.002), false),
        (&at_most(1.00001), true),
        (&at_most(0.99999), false),
        ("x = 0 @", false),
    ];
    problem(format!("{PARTICLE}force on p: §M * §A / §W * {shape}"), "where x₀ = 0, x₀' = 0", &claims)
}

fn rough_patch(seed: Seed) -> Problem {
    let (shape, integral) = bump(seed, BUMPS.len(), "x", "§L");
    let about = |value: f64| format!("(x' / §V)^2 ~= {value:.3} @, x = 7 * §L");
    let left = 1.0 - integral / 4.0;
    let claims =
        [(&*about(left), true), (&about(left + 0.002), false), ("x' >= 0.9 * §V @", false), ("x' <= §V @", true)];
    problem(format!("{PARTICLE}force on p: -§M * §A / (8 * §W) * {shape}"), LAUNCHED, &claims)
}

fn feature_in_the_speed(seed: Seed) -> Problem {
    let shape = bump(seed, BUMPS.len(), "x'", "§V").0;
    let claims = [("t = 5 * §T @, x' = 0", false), ("x'' >= -1.9 * §A @", false), ("x'' <= -§A @", true)];
    problem(format!("{PARTICLE}force on p: -§M * §A * (1 + {shape})"), "where x₀ = 0, x₀' = 5 * §V", &claims)
}

fn peak_among_states(seed: Seed) -> Problem {
    let peak = format!("{} * {}", bump(seed, BUMPS.len(), "x", "§L").0, bump(seed.at(1), BUMPS.len(), "y'", "§V").0);
    let well = "(x^2 + y^2) * ((x - 7 * §L)^2 + (y + 5 * §L)^2 ± (§W * §L)^2) >= 0";
    let claims = [
        (&*format!("{peak} <= 1 + §D"), true),
        (&format!("{peak} <= 1 - §D"), false),
        (&well.replace('±', "+"), true),
        (&well.replace('±', "-"), false),
        ("1 / sqrt(1 + (x' / §V)^2) ~= 1.00", false),
        ("atan(x / §L) <= π / 2 - §D", false),
    ];
    problem("particle p: mass §M, at (x, y)", "", &claims)
}

fn branches(_: Seed) -> Problem {
    let angle = "(x / §L)";
    let claims = [
        (&*format!("sqrt(1 + sin({angle})) = sin({angle} / 2) + cos({angle} / 2) @"), false),
        (&format!("sqrt(1 + sin({angle})) = abs(sin({angle} / 2) + cos({angle} / 2)) @"), true),
        ("abs(x - 3 * §L) = 3 * §L - x @", false),
        ("conserved(atan(x / §L - 3) + atan(1 / (x / §L - 3))) @", false),
        ("conserved(sign(x - 3 * §L)) @", false),
        ("exp(-abs(x - 3 * §L) / (§W * §L)) <= 1 - §D @", false),
        ("exp(-abs(x - 3 * §L) / (§W * §L)) <= 1 @", true),
        ("conserved(x')", true),
    ];
    problem(PARTICLE, LAUNCHED, &claims)
}

fn thrown(_: Seed) -> Problem {
    let claims = [
        ("x' = sqrt(§V^2 - 2 * §A * x) @", false),
        ("abs(x') = sqrt(§V^2 - 2 * §A * x) @", true),
        ("x <= §L / 2 @", true),
        ("x <= §L / 2 * (1 - §D) @", false),
        ("x = §L / 2 @, x' = 0", true),
        ("x = §L / 2 * (1 + §D) @, t = §T", false),
    ];
    problem(format!("{PARTICLE}gravity -§A"), LAUNCHED, &claims)
}

fn friction(seed: Seed) -> Problem {
    let direction = ["sign(x')", "x' / abs(x')", "x' / sqrt(x'^2)"][seed.below(3)];
    let claims = [
        ("x = §V * t - §A * t^2 / 2 @", false),
        ("x <= §L / 2 @", true),
        ("x <= §L / 2 * (1 - §D) @", false),
        ("x'' <= -§A / 2 @", false),
        ("abs(x'') >= §A * §D @", false),
        ("abs(x'') <= §A @", true),
        ("x = §L / 2 @, x' = 0", true),
    ];
    problem(format!("{PARTICLE}force on p: -§M * §A * {direction}"), LAUNCHED, &claims)
}

/// The amplitude grows without bound, or else a pulse comes after many swings.
fn slow_growth(seed: Seed) -> Problem {
    let force = match seed.below(2) {
        0 => "§D * cos(t / §T)".to_owned(),
        _ => format!("4 / §W * {}", bump(seed.at(1), BUMPS.len(), "t / 200", "§T").0),
    };
    let model = format!("{PARTICLE}potential §M * x^2 / (2 * §T^2)\nforce on p: §M * §A * {force}");
    problem(model, LAUNCHED, &[("x <= 1.5 * §L @", false)])
}

fn bead_on_a_hill(seed: Seed) -> Problem {
    let (shape, is_high) = (bump(seed, SMOOTH, "x", "§L").0, seed.at(1).sign() > 0.0);
    let height = if is_high { "(1 + §D)" } else { "(1 - §D)" };
    let model = format!(
        "particle p: mass §M, at (x, y)\ngravity (0, -§A / §W)\nconstraint wire: y = §W * §L / 2 * {height} * {shape}"
    );
    problem(model, LAUNCHED, &[("x <= 3 * §L @", is_high), ("x' >= 0 @", !is_high), ("y <= §W * §L / 4 @", false)])
}

fn pendulum(_: Seed) -> Problem {
    let model = "particle p: mass §M, at (x, y)\ngravity (0, -§A)\nconstraint rod: x^2 + y^2 = §L^2";
    let claims = [
        ("tension(rod) <= 1.8 * §M * §A @", true),
        ("tension(rod) <= 1.8 * §M * §A * (1 - §D) @", false),
        ("x >= -0.8 * §L * (1 - §D) @", false),
        ("abs(x') / §V ~= 0.894 @, x = 0", true),
        ("abs(x') / §V ~= 0.895 @, x = 0", false),
    ];
    problem(model, "where x₀ = 0.8 * §L, y₀ = -0.6 * §L, x₀' = 0, y₀' = 0", &claims)
}

fn step_potential(seed: Seed) -> Problem {
    let step = ["sign(x - 3 * §L)", "atan(§L / (x - 3 * §L))", "abs(x - 3 * §L) / (x - 3 * §L)"][seed.below(3)];
    let claims = [("conserved(x')", false), ("x' = §V @", false), ("x' >= 0.5 * §V @", false)];
    problem(format!("{PARTICLE}potential §M * §V^2 * {step}"), LAUNCHED, &claims)
}

/// Its features lie along no axis.
fn slanted_valley(seed: Seed) -> Problem {
    let slope = [3, 30, 300][seed.at(2).below(3)];
    let (across, along) = (format!("(x - {slope} * y)"), "(x + y)");
    let peak =
        format!("{} * {}", bump(seed, BUMPS.len(), &across, "§L").0, bump(seed.at(1), BUMPS.len(), along, "§L").0);
    let valley = format!("({across}^2 + (y - 2 * §L)^2) / §L^2 + 1 >= 1 ± §D");
    let means = format!("(x^2 + {slope} * y^2 + §T^2 * x'^2)^3 >= 27 * {slope} * (1 ± §D) * (x * y * §T * x')^2");
    let claims = [
        (&*format!("{peak} <= 1 + §D"), true),
        (&format!("{peak} <= 1 - §D"), false),
        (&valley.replace('±', "-"), true),
        (&valley.replace('±', "+"), false),
        (&means.replace('±', "-"), true),
        (&means.replace('±', "+"), false),
    ];
    problem("particle p: mass §M, at (x, y)", "", &claims)
}

/// The two swings come ever nearer to their extremes together, and never repeat.
fn unrelated_swings(seed: Seed) -> Problem {
    let stiffness = [2, 3, 5, 7][seed.below(4)];
    let model = format!("particle p: mass §M, at (x, y)\npotential §M * (x^2 + {stiffness} * y^2) / (2 * §T^2)");
    let claims = [("x - y <= 2 * §L @", true), ("x - y <= 1.999 * §L @", false)];
    problem(model, "where x₀ = §L, y₀ = §L, x₀' = 0, y₀' = 0", &claims)
}

const FAMILIES: [fn(Seed) -> Problem; 14] = [
    barrier,
    pulse,
    rough_patch,
    feature_in_the_speed,
    peak_among_states,
    branches,
    thrown,
    friction,
    slow_growth,
    bead_on_a_hill,
    pendulum,
    step_potential,
    slanted_valley,
    unrelated_swings,
];

fn with_scales(text: &str, seed: Seed) -> String {
    let [length, time, mass] = [0, 1, 2].map(|unit| seed.at(unit).below(25) as i32 - 12);
    // Speeds keep to the same range.
    let time = time.clamp(length - 12, length + 12);
    let (width, error) = (-3 - seed.at(3).below(10) as i32, -2 - seed.at(4).below(5) as i32);
    let powers = [length, time, mass, length - time, length - 2 * time, width, error];
    let symbols = ["§L", "§T", "§M", "§V", "§A", "§W", "§D"].into_iter().zip(powers);
    symbols.fold(text.to_owned(), |text, (symbol, power)| text.replace(symbol, &format!("(1e{power})")))
}

fn outcome(source: &str) -> &'static str {
    let report = try_derived(source, &Wanted::default()).and_then(|(system, derivation)| checked(&system, derivation));
    match report.map(|report| report.verdicts[0].clone()) {
        Ok(Verdict::Proved(_) | Verdict::Supported(_)) => "passed",
        Ok(Verdict::Refuted) => "refuted",
        Ok(Verdict::Undecided) => "undecided",
        Err(_) => "refused",
    }
}

#[test]
fn no_false_claim_passes_and_no_true_one_is_refuted() {
    let cases = std::env::var("CONS_CASES").map_or(QUICK_CASES, |count| count.parse().unwrap());
    let (mut counts, mut wrong) = (BTreeMap::new(), Vec::new());
    for case in 0..cases {
        let seed = Seed::default().at(case);
        let (model, claims) = FAMILIES[case % FAMILIES.len()](seed.at(0));
        for (claim, is_true) in claims {
            let source = with_scales(&format!("{model}\nexpect {claim}"), seed.at(1));
            let outcome = outcome(&source);
            *counts.entry((is_true, outcome)).or_insert(0) += 1;
            if outcome != if is_true { "passed" } else { "refuted" } {
                println!("# case {case}: {is_true}, and {outcome}\n{source}\n");
            }
            wrong.extend((outcome == if is_true { "refuted" } else { "passed" }).then_some(source));
        }
    }
    println!("{counts:?}");
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    // A search that gave up on everything would pass the above.
    let settled = counts[&(true, "passed")] + counts[&(false, "refuted")];
    assert!(settled * 10 >= counts.values().sum::<usize>() * 8, "{counts:?}");
}
