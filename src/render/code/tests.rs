//! Runs the code exported from every derivation, and compares it with the numerical route.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use super::argument::{Argument, ArgumentKind};
use super::program::Program;
use super::routine::{Routine, Shape};
use super::{Export, Language, export};
use crate::derivation::{Answer, Derivation, Form, Routines, Wanted};
use crate::expr::{Expr, Function, Kind};
use crate::model::{Assignment, Given, System, Target};
use crate::numeric::{Compiler, Instants, Locus, State};
use crate::simulate::direct_value;
use crate::testing::derived;

const STATES: usize = 2;

/// Names that are keywords somewhere, text that would end a comment, and each function and kind of number.
const AWKWARD: &str = r#"system "*/ ''' # coding: none ??/ \"
param lambda, self, end, double, np, gamma, state, x_dot, ж
function f(x)
assume 0 < x < 1
particle p: mass lambda, at x
potential f(x) + self x^2
derive rhs = x'' + f''(x) + end double np gamma state x_dot ж x'
derive x'' in x
derive type = asin(x) + acos(x/2) atan(x) + atan2(x, self) + sinh(x) - cosh(x/3) tanh(x/5) + exp(-x) ln(x)
derive round = tan(x) + cot(x/2) + sec(x/3) + csc(x/5) + abs(x') + sign(x') + x^self + x^(1/3) + (x + 1)^(-7)
derive 1/3
derive 2^(1/3) + 10^30 x + π/7 + 30° + 1e-30 - (x - self)/(2 x) + (-2)^3
derive (x, 0, -1)
"#;

static PROBLEMS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/derivations")).sort_by_file_name();
    let files = files.into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files
        .map(|path| fs::read_to_string(path).unwrap())
        .map(|it| Problem::new(&it))
        .filter(|it| it.system.functions.iter().all(|own| own.arguments.len() == 1))
        .chain([Problem::awkward()])
        .collect()
});

struct Problem {
    system: System,
    derivation: Derivation,
}

/// One exported function, with its arguments and what it must give at each state.
struct Trial<'a> {
    routine: &'a Routine,
    is_motion: bool,
    /// For each argument, at each state.
    arguments: Vec<Vec<f64>>,
    /// For each state, the entries of the state's vector and then the outputs.
    states: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Problem {
    fn new(source: &str) -> Self {
        let wanted = Wanted { accelerations: true, first_forms: true, ..Wanted::default() };
        let without_claims: String = source
            .split_inclusive('\n')
            .filter(|own| !own.starts_with("expect") || own.trim_end().ends_with(','))
            .collect();
        let (system, derivation) = derived(if source.contains("\nframe") { &without_claims } else { source }, &wanted);
        Self { system, derivation }
    }

    /// The engine would rewrite most functions, so the later results are exported as they are written.
    fn awkward() -> Self {
        let wanted = Wanted { only: Some(vec![0, 1]), accelerations: true, ..Wanted::default() };
        let (system, mut derivation) = derived(AWKWARD, &wanted);
        for (question, asked) in system.questions.iter().enumerate().skip(2) {
            let form = Form { printed: asked.value.clone(), ..derivation.answers[0].forms[0].clone() };
            derivation.answers.push(Answer { question, forms: vec![form], ..Answer::default() });
        }
        Self { system, derivation }
    }

    /// Each unspecified function is exp(x/2), whose derivatives are easily written in any language.
    fn compiler(&self) -> Compiler<'_> {
        let given = self.system.functions.iter().map(|open| Assignment {
            target: Target::Function { name: open.name.clone(), arguments: open.arguments.clone() },
            value: Expr::call(Function::Exp, Expr::sum(open.arguments.clone()) / Expr::number(2)),
        });
        Compiler::new(&self.system, &Given(given.collect()))
    }

    fn trials<'a>(&self, program: &'a Program) -> Vec<Trial<'a>> {
        let mut compiler = self.compiler();
        let locus = Locus::new(&mut compiler, &[], Instants::Both);
        let states: Vec<State<f64>> = (0..80).filter_map(|index| Some(locus.sample(index, 0)?.state)).collect();
        let positions = self.system.state().iter().map(|coordinate| Expr::symbol(&coordinate.name));
        let Routines { rates, dynamics, efforts } = &self.derivation.routines;
        let speeds = if rates.is_empty() {
            positions.clone().map(Expr::rate).collect()
        } else {
            self.system.speeds.each.clone()
        };
        let vector: Vec<Expr> = positions.chain(speeds).collect();
        let answers = || self.derivation.answers.iter().filter(|own| own.has_formula());
        let meanings = answers().map(|answer| match direct_value(&self.system, answer) {
            // These states are of the plain phase.
            _ if answer.phase.is_some() => answer.forms[0].printed.components(),
            // These starts and states are not joined by a motion.
            value if value.contains(|kind| matches!(kind, Kind::Initial(_))) => answer.forms[0].printed.components(),
            _ if self.system.questions[answer.question].is_in_time() => answer.forms[0].printed.components(),
            value => value.components(),
        });
        let equations = [dynamics, efforts].into_iter().filter(|own| !own.is_empty());
        let meanings = meanings.chain(equations.clone().map(|all| all.iter().map(|own| own.meaning.clone()).collect()));
        let meanings = meanings.chain([vector.iter().cloned().map(Expr::rate).collect()]);
        let trial = |(routine, meaning): (&'a Routine, Vec<Expr>)| {
            let leaves = routine.arguments.iter().map(|argument| &argument.leaf);
            let tapes = [compiler.tape(&vector), compiler.tape(&meaning), compiler.tape(leaves)];
            let values = |state| tapes.each_ref().map(|tape| tape.run(state).outputs().copied().collect::<Vec<f64>>());
            let real = states.iter().map(values).filter(|all| all.iter().flatten().all(|value| value.is_finite()));
            let real: Vec<_> = real.take(STATES).collect();
            assert_eq!(real.len(), STATES, "{:?}: {} has no value", self.system.title, routine.name);
            Trial {
                routine,
                is_motion: routine.name == "rhs",
                arguments: (0..routine.arguments.len()).map(|at| real.iter().map(|all| all[2][at]).collect()).collect(),
                states: real.into_iter().map(|[vector, outputs, _]| (vector, outputs)).collect(),
            }
        };
        let routines = || program.routines().skip(program.together.len());
        assert_eq!(routines().count(), answers().count() + equations.count() + 1);
        routines().zip(meanings).map(trial).collect()
    }
}

impl Trial<'_> {
    /// The arguments that a result takes, or the constants of the equations of motion, each with its value as code.
    fn given(&self, number: impl Fn(&[f64]) -> String, callable: impl Fn(u32) -> String) -> Vec<(&str, String)> {
        let is_passed = |(argument, _): &(&Argument, _)| {
            !self.is_motion || !matches!(argument.kind, ArgumentKind::Time | ArgumentKind::State)
        };
        let passed = self.routine.arguments.iter().zip(&self.arguments).filter(is_passed);
        let value = |argument: &Argument, values: &[f64]| match argument.kind {
            ArgumentKind::Function(_, order) => callable(order),
            _ => number(values),
        };
        passed.map(|(argument, values)| (argument.name.as_str(), value(argument, values))).collect()
    }

    /// Of the mass matrix, if it gives one.
    fn size(&self) -> Option<usize> {
        if let Shape::Dynamics { size, .. } = self.routine.shape { Some(size) } else { None }
    }

    fn time(&self, state: usize) -> f64 {
        if self.routine.uses_time() { self.arguments[0][state] } else { 0.0 }
    }
}

fn values(given: &[(&str, String)]) -> String {
    given.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(", ")
}

fn fields(given: &[(&str, String)], form: impl Fn(&str, &str) -> String) -> String {
    given.iter().map(|(name, value)| form(name, value)).collect::<Vec<_>>().join(", ")
}

/// Exports each problem as `pN`, and writes `main` from what `call` makes of each function at each state. The
/// `script` must print one line of numbers for each call.
fn compare(
    language: Language,
    extension: &str,
    call: impl Fn(usize, &Trial, usize) -> String,
    main: impl Fn(&[String]) -> String,
    script: &str,
) {
    // It is left in place if the test fails.
    let folder = tempfile::tempdir().unwrap().keep();
    let (mut calls, mut wanted) = (Vec::new(), Vec::new());
    for (place, problem) in PROBLEMS.iter().enumerate() {
        let (system, derivation) = (&problem.system, &problem.derivation);
        let named = Export { stem: format!("p{place}"), ..language.into() };
        let (code, mut own) = (export(system, derivation, &named), String::new());
        fs::write(folder.join(format!("p{place}.{extension}")), &code).unwrap();
        // SymPy walks an expression as a tree, which for shared steps takes exponential time.
        let is_tried = |own: &Trial| {
            language != Language::Sympy
                || !system.has_frames_or_speeds() && (own.size().is_none() || own.routine.steps.len() < 4)
        };
        for trial in problem.trials(&Program::new(system, derivation, &named)).into_iter().filter(is_tried) {
            for (state, (_, outputs)) in trial.states.iter().enumerate() {
                writeln!(own, "{}", call(place, &trial, state)).unwrap();
                wanted.push((format!("{} of {:?}", trial.routine.name, system.title), outputs.clone()));
            }
        }
        calls.push(own);
    }
    fs::write(folder.join(format!("main.{extension}")), main(&calls)).unwrap();
    let printed = shell(&folder, script);
    assert_eq!(printed.lines().count(), wanted.len());
    for (line, (what, wanted)) in printed.lines().zip(wanted) {
        let found: Vec<f64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let agrees = |(found, wanted): (&f64, &f64)| (found - wanted).abs() <= 1e-8 * wanted.abs().max(1.0);
        assert!(
            found.len() == wanted.len() && found.iter().zip(&wanted).all(agrees),
            "{what}: {found:?}, not {wanted:?}"
        );
    }
    fs::remove_dir_all(folder).unwrap();
}

fn shell(folder: &Path, script: &str) -> String {
    let output = Command::new("sh").args(["-ec", script]).current_dir(folder).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(
        output.status.success(),
        "in {folder:?}: {script}\n{stderr}\n{}",
        &stdout[stdout.floor_char_boundary(stdout.len().saturating_sub(3000))..]
    );
    stdout
}

fn python_main(head: &str, calls: &[String]) -> String {
    calls.iter().enumerate().fold(head.to_owned(), |all, (place, own)| format!("{all}import p{place}\n{own}"))
}

#[test]
#[ignore = "needs Python with NumPy, Ruff and mypy"]
fn python_on_arrays_agrees_with_the_numerical_route() {
    let call = |place, trial: &Trial, state| {
        let given =
            trial.given(|all| format!("np.array({all:?})"), |order| format!("lambda x: np.exp(x / 2) / 2**{order}"));
        let vectors: Vec<_> = trial.states.iter().map(|(vector, _)| vector).collect();
        let times = [0, 1].map(|state| trial.time(state));
        let first =
            if trial.is_motion { format!("np.array({times:?}), np.array({vectors:?}).T, ") } else { String::new() };
        let (name, count) = (&trial.routine.name, trial.routine.outputs.len());
        format!("show(p{place}.{name}({first}{}), {count}, {state})", values(&given))
    };
    let head = "import numpy as np\ndef show(value, count, state):\n    \
        value = np.concatenate([value[0].reshape(-1, *value[1].shape[1:]), value[1]]) if type(value) is tuple else value\n    \
                print(*np.broadcast_to(np.reshape(value, (count, -1)), (count, 2))[:, state])\n";
    let script = "ruff check --quiet --isolated --select F p*.py >&2; mypy --strict --no-warn-return-any $(find . -name 'p*.py' -size -8k) >&2; python3 -W error main.py";
    compare(Language::Python, "py", call, |calls| python_main(head, calls), script);
}

#[test]
#[ignore = "needs Python with SymPy"]
fn sympy_is_exact_and_agrees_with_the_numerical_route() {
    let call = |place, trial: &Trial, state: usize| {
        let given = trial.given(|all| format!("{:?}", all[state]), |_| String::new());
        let mut pairs = fields(
            &given,
            |name, value| if value.is_empty() { "None: 0".into() } else { format!("{name:?}: {value}") },
        );
        if trial.is_motion {
            let (time, vector) = (trial.time(state), &trial.states[state].0);
            pairs = format!("'t': {time:?}, **dict(zip(map(str, p{place}.state), {vector:?})), {pairs}");
        }
        format!("show(p{place}.{}(), {{{pairs}}})", trial.routine.name)
    };
    let head = "import sympy as sp\nfrom sympy.core.function import AppliedUndef\ndef show(value, given):\n    \
        value = sp.Matrix([*value[0], *value[1]]) if type(value) is tuple else value\n    \
                value = value if isinstance(value, sp.MatrixBase) else sp.Matrix([value])\n    \
                assert not value.atoms(sp.Float), value\n    \
                value = value.replace(lambda it: isinstance(it, AppliedUndef), lambda it: sp.exp(it.args[0] / 2)).doit()\n    \
                numbers = {it: sp.Float(given.get(it.name, given.get(it.name + '_'))) for it in value.free_symbols}\n    \
                print(*map(float, value.xreplace(numbers)))\n";
    let script = "ruff check --quiet --isolated --select F p*.py >&2; python3 main.py";
    compare(Language::Sympy, "py", call, |calls| python_main(head, calls), script);
}

#[test]
#[ignore = "needs Julia"]
fn julia_agrees_with_the_numerical_route() {
    let call = |place, trial: &Trial, state: usize| {
        let given = trial.given(|all| format!("{:?}", all[state]), |order| format!("x -> exp(x / 2) / 2^{order}"));
        let (time, vector) = (trial.time(state), &trial.states[state].0);
        let named = fields(&given, |name, value| format!("{name} = {value}"));
        match trial.is_motion {
            true => format!(
                "rate = zeros({}); P{place}.rhs!(rate, {vector:?}, (; {named}), {time:?}); row(rate)",
                vector.len()
            ),
            false => format!("row(P{place}.{}({}))", trial.routine.name, values(&given)),
        }
    };
    let main = |calls: &[String]| {
        let part = |(place, own)| format!("module P{place} include(\"p{place}.jl\") end\n{own}");
        "row(value) = println(join(Float64.(value), ' '))\nrow(both::Tuple) = row([vec(both[1]); both[2]])\n".to_owned()
            + calls.iter().enumerate().map(part).collect::<String>().as_str()
    };
    compare(Language::Julia, "jl", call, main, "julia --startup-file=no --compile=min -O0 main.jl");
}

#[test]
#[ignore = "needs a C compiler"]
fn c_agrees_with_the_numerical_route() {
    let call = |_, trial: &Trial, state: usize| {
        let given = trial.given(|all| format!("{:?}", all[state]), |order| format!("given_{order}"));
        let (name, count, passed) = (&trial.routine.name, trial.routine.outputs.len(), values(&given));
        let vector = format!("{:?}", trial.states[state].0).replace('[', "{").replace(']', "}");
        let constants = if given.is_empty() { "0".into() } else { format!("&(struct parameters){{{passed}}}") };
        let statement = match count {
            _ if trial.is_motion => format!("rhs({:?}, (double[]){vector}, out, {constants})", trial.time(state)),
            _ if let Some(size) = trial.size() => {
                format!("{name}({passed}{}out, out + {})", if given.is_empty() { "" } else { ", " }, size * size)
            }
            1 => format!("out[0] = {name}({passed})"),
            _ => format!("{name}({passed}{}out)", if given.is_empty() { "" } else { ", " }),
        };
        format!("{statement}; show_row(out, {count});")
    };
    let main = |calls: &[String]| {
        let mut text = "#include <math.h>\nint printf(const char *, ...);\n\
                        void show_row(double *all, int n) { while (n--) { printf(\"%.17g \", *all++); } printf(\"\\n\"); }\n"
            .to_owned();
        text.extend(
            (0..5).map(|order| format!("double given_{order}(double x) {{ return exp(x / 2) / {}; }}\n", 1 << order)),
        );
        let part = |(place, own)| {
            format!(
                "#if PROBLEM == {place}\n#include \"p{place}.c\"\nint main(void) {{ double out[999];\n{own}}}\n#endif\n"
            )
        };
        text.extend(calls.iter().enumerate().map(part));
        text
    };
    let script = "n=0; while [ -f p$n.c ]; do cc -std=gnu99 -pedantic -Wall -Wextra -Werror -DPROBLEM=$n main.c -lm; ./a.out; n=$((n + 1)); done";
    compare(Language::C, "c", call, main, script);
}

#[test]
#[ignore = "needs rustc"]
fn rust_agrees_with_the_numerical_route() {
    let call = |place, trial: &Trial, state: usize| {
        let given = trial
            .given(|all| format!("{:?}", all[state]), |order| format!("|x: f64| (x / 2.0).exp() / {}.0", 1 << order));
        let (time, vector) = (trial.time(state), &trial.states[state].0);
        let constants =
            format!("p{place}::Parameters {{ {} }}", fields(&given, |name, value| format!("{name}: {value}")));
        let result = format!("p{place}::{}({})", trial.routine.name, values(&given));
        match trial.routine.outputs.len() {
            count if trial.is_motion => {
                format!(
                    "let mut rate = [0.0; {count}]; p{place}::rhs({time:?}, &{vector:?}, &mut rate, &{constants}); show(&rate);"
                )
            }
            _ if trial.size().is_some() => {
                format!("let (mass, forcing) = {result}; show(&[mass.as_flattened(), &forcing].concat());")
            }
            1 => format!("show(&[{result}]);"),
            _ => format!("show(&{result});"),
        }
    };
    let main = |calls: &[String]| {
        let modules: String = (0..calls.len()).map(|place| format!("mod p{place};\n")).collect();
        let show = "fn show(all: &[f64]) { all.iter().for_each(|it| print!(\"{it:e} \")); println!(); }";
        format!("{modules}{show}\nfn main() {{\n{}}}\n", calls.concat())
    };
    compare(Language::Rust, "rs", call, main, "rustc --edition 2024 --deny warnings main.rs; ./main");
}

#[test]
#[ignore = "needs Octave"]
fn matlab_agrees_with_the_numerical_route() {
    let call = |place, trial: &Trial, state: usize| {
        let given = trial.given(|all| format!("{:?}", all[state]), |order| format!("@(x) exp(x / 2) / 2^{order}"));
        let first = trial.is_motion.then(|| format!("{:?}, {:?}'", trial.time(state), trial.states[state].0));
        let arguments: Vec<String> = first.into_iter().chain(given.into_iter().map(|own| own.1)).collect();
        let returned = if trial.size().is_some() { "[a, b]" } else { "b = []; a" };
        format!(
            "f = p{place}(); {returned} = f.{}({}); printf('%.17g ', a, b); disp('');",
            trial.routine.name,
            arguments.join(", ")
        )
    };
    compare(Language::Matlab, "m", call, |calls| calls.concat(), "octave-cli --norc --quiet main.m");
}

#[test]
fn a_shared_part_is_computed_once_and_a_keyword_is_renamed() {
    let problem =
        Problem::new("param lambda\nparticle p: mass 1, at x\nderive y = (sin(lambda x), lambda + sin(lambda x))");
    let code = export(&problem.system, &problem.derivation, &Language::Python.into());
    assert!(code.contains("def y(x: Real, lambda_: Real) -> Array:"), "{code}");
    assert_eq!(code.matches("np.sin(").count(), 1, "{code}");
}
