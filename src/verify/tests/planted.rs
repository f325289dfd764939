//! Faults are planted in the derivation of each worked problem, and the check must catch them.

use std::sync::LazyLock;

use super::{CHART, PENDULUM, checked, problems, with_steps};
use crate::derivation::{
    Answer, Derivation, Following, Form, FormKind, Formula, Holonomy, Matrix, Rheonomy, Route, Steps, Wanted,
};
use crate::diagnostic::{Diagnostic, Fault};
use crate::expr::{Expr, Function, Kind};
use crate::model::System;
use crate::testing::derived;

/// Without their claims, so that only the check of the formulas can object.
static SOUND: LazyLock<Vec<(String, System, Derivation)>> = LazyLock::new(|| {
    let sound = |(name, source): (String, String)| {
        let (system, derivation) = derived(&source, &with_steps());
        let system = System { claims: Vec::new(), ..system };
        let report = checked(&system, derivation).unwrap_or_else(|errors| panic!("{name}: {errors:#?}"));
        assert!(report.failed_checks.is_empty(), "{name}: {:#?}", report.failed_checks);
        (name, system, report.derivation)
    };
    problems().into_iter().map(sound).collect()
});

/// `plant` says whether it made something false. `least` guards against its never doing so.
fn assert_caught(least: usize, plant: impl Fn(&mut Derivation) -> bool) {
    let mut planted = 0;
    for (name, system, sound) in SOUND.iter().filter(|own| own.2.steps.is_some()) {
        let mut derivation = sound.clone();
        if plant(&mut derivation) {
            // An error about the file, or a check that could not be made, would not show that the fault was seen.
            let errors = checked(system, derivation).map_or_else(|errors| errors, |report| report.failed_checks);
            let is_seen = |error: &Diagnostic| {
                // A root outside the unknown's range leaves no state to check at.
                let is_of_root = ["solution", "no real state meets"].iter().any(|own| error.message.contains(own));
                // Among redundant constraints a size holds an open multiplier, which no longer cancels.
                let is_open = error.remarks.iter().any(|own| own.text.contains("leave this value open"));
                error.fault == Fault::Failed || is_of_root || is_open
            };
            assert!(errors.iter().any(is_seen), "{name}: {errors:#?}");
            planted += 1;
        }
    }
    assert!(planted >= least, "only {planted} faults were planted");
}

/// But for the numbers that the check itself finds, and the forms that give way to those if they fail.
fn forms(derivation: &mut Derivation) -> impl Iterator<Item = (usize, &mut Form)> {
    let is_derived = |own: &&mut Answer| {
        let mut all = own.forms.iter().chain(own.cases.iter().flat_map(|case| &case.form));
        own.following != Following::Guided && all.all(|form| form.kind != FormKind::Estimate)
    };
    derivation.answers.iter_mut().filter(is_derived).flat_map(|answer| {
        let (question, cases) = (answer.question, answer.cases.iter_mut().filter_map(|case| case.form.as_mut()));
        answer.forms.iter_mut().chain(cases).map(move |form| (question, form))
    })
}

/// Changes the sign, unless it is zero.
fn negate(printed: &mut Expr) -> bool {
    let components = printed.components();
    *printed = Expr::vector(components.iter().map(|component| -component.clone()).collect());
    components.iter().any(|component| !component.is_integer(0))
}

/// The steps alone, since the results play no part in a fault there.
fn steps(derivation: &mut Derivation) -> &mut Steps {
    derivation.answers.clear();
    derivation.steps.as_mut().unwrap()
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_wrong_sign_is_caught_in_every_form() {
    let mut missed = Vec::new();
    for (name, system, sound) in SOUND.iter() {
        let mut derivation = Derivation { steps: None, ..sound.clone() };
        // An equation of motion is as true with the other sign.
        derivation.answers.retain(|own| !system.questions[own.question].is_equation());
        let mut wrong: Vec<_> = forms(&mut derivation)
            .filter_map(|(question, form)| negate(&mut form.printed).then_some(question))
            .collect();
        // The forms of a result that follows a motion through its phases share one message.
        let is_followed = |own: &Answer, question| own.question == question && own.following != Following::None;
        wrong.dedup_by(|a, b| a == b && sound.answers.iter().any(|own| is_followed(own, *a)));
        let failures = checked(system, derivation).unwrap().failed_checks;
        assert!(failures.iter().all(|failure| failure.fault == Fault::Failed), "{name}: {failures:#?}");
        let mut spans: Vec<_> = failures.iter().map(|failure| failure.labels[0].span).collect();
        let mut wanted: Vec<_> = wrong.iter().map(|question| system.questions[*question].span).collect();
        // Hamilton's equations share one statement, and so one message, as do the regimes of one motion. The constant of
        // Galileo's boost is zero in its case, where either sign is right.
        let has_regimes =
            sound.answers.iter().flat_map(|own| &own.forms).any(|own| matches!(own.kind, FormKind::Regime(..)));
        if has_regimes
            || name == "galilean_boost"
            || system.questions.windows(2).any(|pair| pair[0].span == pair[1].span && pair[0].name.is_none())
        {
            spans.dedup();
            wanted.dedup();
        }
        missed.extend((spans != wanted).then(|| format!("{name}: {spans:?}, not {wanted:?}")));
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_failed_check_gives_the_state_and_both_values() {
    let (system, mut derivation) =
        derived(&[PENDULUM, CHART, "derive R = T where data, θ = 0"].concat(), &with_steps());
    negate(&mut derivation.answers[0].forms[0].printed);
    let failure = checked(&system, derivation).unwrap().failed_checks.remove(0);
    let remarks: Vec<&str> = failure.remarks.iter().map(|remark| remark.text.as_str()).collect();
    let state = "at m = 1, l = 1, g = 10, θ(0) = 1.0472, θ′(0) = 0, θ = 0, θ′ = −3.16228, t = 0.533081";
    assert_eq!(remarks, [state, "the numerical route gives 20", "the formula gives −20", "the formula is"]);
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_wrong_sign_is_caught_in_every_kind_of_step() {
    type Pick = fn(&mut Steps) -> Vec<&mut Formula>;
    let kinds: [Pick; 9] = [
        |steps| steps.mass.entries.iter_mut().map(|entry| &mut entry.2).collect(),
        |steps| steps.virtual_displacements.iter_mut().map(|each| &mut each.formula).collect(),
        |steps| steps.force.iter_mut().collect(),
        |steps| {
            steps.right_side.iter_mut().flat_map(|side| side.pull.iter_mut().chain([&mut side.curvature])).collect()
        },
        |steps| steps.multipliers.iter_mut().flatten().collect(),
        |steps| steps.reactions.sizes.iter_mut().collect(),
        |steps| steps.power.iter_mut().collect(),
        |steps| steps.lagrange.iter_mut().flat_map(|all| &mut all.equations).map(|each| &mut each.force).collect(),
        |steps| steps.eliminations.iter_mut().map(|each| &mut each.0).collect(),
    ];
    for kind in kinds {
        assert_caught(3, |derivation| kind(steps(derivation)).into_iter().any(|formula| negate(&mut formula.printed)));
    }
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_dropped_time_term_is_caught() {
    // The meaning goes too, as it would in an engine that had forgotten the term.
    assert_caught(1, |derivation| {
        let nothing = || Formula { meaning: Expr::number(0), printed: Expr::number(0) };
        let mut sides = steps(derivation).right_side.iter_mut();
        sides.any(|side| !std::mem::replace(&mut side.time, nothing()).printed.is_integer(0))
    });
    assert_caught(1, |derivation| {
        let is_second_by_time = |node: &Expr| matches!(node.kind(), Kind::Unspecified { orders, arguments, .. } if *orders == [2] && *arguments == [Expr::time()]);
        derivation.steps = None;
        forms(derivation).any(|(_, form)| {
            let without = form.printed.replace(|node| is_second_by_time(node).then(|| Expr::number(0)));
            std::mem::replace(&mut form.printed, without) != form.printed
        })
    });
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_transposed_or_incomplete_matrix_is_caught() {
    assert_caught(30, |derivation| {
        let jacobian = &mut steps(derivation).jacobian;
        let printed = |matrix: &Matrix, cell: (usize, usize)| {
            matrix.entries.iter().find(|entry| (entry.0, entry.1) == cell).map(|entry| entry.2.printed.clone())
        };
        let symmetric = jacobian.entries.iter().all(|it| printed(jacobian, (it.1, it.0)) == Some(it.2.printed.clone()));
        jacobian.entries.iter_mut().for_each(|entry| std::mem::swap(&mut entry.0, &mut entry.1));
        !symmetric
    });
    assert_caught(30, |derivation| match &mut steps(derivation).route {
        Route::Gram(gram) => gram.entries.pop().is_some(),
        _ => false,
    });
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_wrong_branch_of_a_root_is_caught() {
    let flip = |value: &mut Expr| {
        let is_root = |node: &&Expr| matches!(node.kind(), Kind::Call(Function::Sqrt, _));
        let Some(root) = Expr::nodes_of([&*value]).into_iter().rfind(is_root).cloned() else { return false };
        *value = value.replace(|node| (*node == root).then(|| -root.clone()));
        true
    };
    assert_caught(8, |derivation| {
        derivation.steps = None;
        // The other branch has no value under a logarithm, and the same one in the cosine of a rate times `t`.
        let is_real =
            |form: &Form| !form.printed.contains(|kind| matches!(kind, Kind::Call(Function::Ln, _) | Kind::Time));
        forms(derivation).filter(|(_, form)| is_real(form)).any(|(_, form)| {
            // An engine that took the wrong branch would give it as the closed form too.
            form.closed.iter_mut().for_each(|closed| _ = flip(&mut closed.value));
            flip(&mut form.printed)
        })
    });
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_wrong_solution_or_frequency_is_caught() {
    assert_caught(6, |derivation| {
        derivation.steps = None;
        let Some((_, form)) = forms(derivation)
            .find(|(_, form)| !form.printed.is_integer(0) && form.closed.iter().any(|it| it.value == form.printed))
        else {
            return false;
        };
        let (right, wrong) = (form.printed.clone(), form.printed.clone() * Expr::number((999_999, 1_000_000)));
        form.closed.iter_mut().filter(|closed| closed.value == right).for_each(|closed| closed.value = wrong.clone());
        form.printed = wrong;
        true
    });
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_false_law_rank_or_classification_is_caught() {
    let faults: [fn(&mut Derivation) -> bool; 4] = [
        |derivation| derivation.laws.first_mut().map(|law| law.meaning = law.meaning.clone() + Expr::time()).is_some(),
        |derivation| {
            derivation.structure.rank += 1;
            true
        },
        |derivation| {
            !std::mem::replace(&mut derivation.structure.holonomy, Holonomy::Integrable { exact: false }).is_holonomic()
        },
        |derivation| {
            std::mem::replace(&mut derivation.structure.rheonomy, Rheonomy::Scleronomic) != Rheonomy::Scleronomic
        },
    ];
    for fault in faults {
        assert_caught(3, |derivation| {
            (derivation.answers, derivation.steps) = (Vec::new(), None);
            derivation.laws.iter_mut().for_each(|law| law.printed = None);
            fault(derivation)
        });
    }
}

#[test]
#[ignore = "sweeps every worked problem"]
fn sound_results_pass_at_awkward_states() {
    let sphere = "
        param m, l, g
        particle bob: mass m, at (x, y, z)
        gravity (0, 0, -g)
        constraint rod: x^2 + y^2 + z^2 = l^2
        chart θ, φ: x = l sin θ cos φ, y = l sin θ sin φ, z = -l cos θ
        case pole: m = 1, l = 1, g = 10, θ₀ = 0, φ₀ = 0, θ₀' = 1, φ₀' = 2
        derive T = tension(rod)";
    let least_speed = "param v\nderive solve(θ'^2 = 0, v) where θ₀ = 0, θ₀' = v / l, θ = π";
    let sizes = "case far: l = 1.5e11\ncase near: l = 1e-9, m = 1e-26, x₀ = 6e-10, y₀ = -8e-10, x₀' = 0\nderive T";
    for source in [sphere.to_owned(), [PENDULUM, CHART, least_speed].concat(), [PENDULUM, sizes].concat()] {
        let (system, derivation) = derived(&source, &with_steps());
        let cases = derivation.answers[0].cases.len();
        let report = checked(&system, derivation).unwrap();
        assert!(report.failed_checks.is_empty(), "{source}\n{:#?}", report.failed_checks);
        assert_eq!(report.derivation.answers[0].cases.len(), cases, "{source}");
    }
}

#[test]
#[ignore = "sweeps every worked problem"]
fn a_case_that_never_gets_there_is_dropped() {
    let source = [PENDULUM, CHART, "case fast: data, θ₀' = 9\nderive top = T where θ = π"].concat();
    let (system, derivation) = derived(&source, &with_steps());
    let report = checked(&system, derivation).unwrap();
    assert!(report.failed_checks.is_empty(), "{:#?}", report.failed_checks);
    assert_eq!(report.derivation.answers[0].cases.iter().map(|case| case.case).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_wrong_form_on_guided_phases_is_never_printed() {
    let source = include_str!("../../../derivations/events/bead_leaves_a_dome.cons");
    let (system, mut derivation) = derived(source, &Wanted::default());
    let place = derivation.answers.iter().position(|own| own.following == Following::Guided).unwrap();
    let answer = &mut derivation.answers[place];
    answer.cases.clear();
    assert!(negate(&mut answer.forms[0].printed));
    let wrong = answer.forms[0].printed.clone();
    derivation.answers.retain(|own| own.forms.first().is_some_and(|form| form.printed == wrong));
    let Ok(report) = checked(&System { claims: Vec::new(), ..system }, derivation) else { return };
    assert!(report.derivation.answers[0].forms.iter().all(|form| form.printed != wrong));
}
