//! A Python module, over NumPy or over SymPy.

use super::Language;
use super::argument::{Argument, ArgumentKind};
use super::lines::{listed, marked};
use super::program::Program;
use super::routine::{Routine, Shape};
use crate::render::identifier;

const NUMPY: &str = "import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Real = Union[float, Array]
";

const VECTOR: &str = r#"def vector(*components: Real) -> Array:
    """The components along a new first axis."""
    return np.array(np.broadcast_arrays(*components), dtype=float)
"#;

const SYMPY: &str = "import sympy as sp

Real = Union[sp.Expr, float]
";

const DERIVATIVE: &str = r#"def derivative(function: Callable[[Real], Real], order: int) -> Callable[[Real], Real]:
    """The derivative of a function by its argument."""
    argument = sp.Dummy(real=True)
    return lambda at: sp.diff(function(argument), argument, order).subs(argument, at)
"#;

pub fn module(program: &Program) -> String {
    let has_callables = program.arguments.iter().any(Argument::is_callable);
    let import = if has_callables { "from collections.abc import Callable\n" } else { "" };
    let heading = format!("{}\n{import}from typing import Union\n\n", marked("# ", &program.heading));
    let mut parts = match program.language {
        Language::Sympy => vec![format!("{heading}{SYMPY}\n{}", symbols(program))],
        _ => vec![heading + NUMPY, VECTOR.to_owned()],
    };
    if program.language == Language::Sympy && has_callables {
        let defined = program.arguments.iter().filter_map(|argument| match &argument.kind {
            ArgumentKind::Function(name, order) => {
                let function = format!("sp.Function(\"{}\", real=True)", identifier::of_name(name));
                let value = if *order == 0 { function } else { format!("derivative({function}, {order})") };
                Some(format!("{} = {value}\n", argument.name))
            }
            _ => None,
        });
        parts.extend([DERIVATIVE.to_owned(), defined.collect()]);
    }
    parts.extend(super::elliptic::definition(program));
    parts.extend(program.formulas().map(|routine| result(program.language, routine)));
    parts.extend(program.motion.iter().map(|routine| motion(program, routine)));
    parts.push(by_place(program));
    parts.join("\n\n")
}

/// The Python package finds a result's function here. No name of a file starts with an underscore.
fn by_place(program: &Program) -> String {
    let entry = |(place, routine): (&usize, &Routine)| format!("{place}: {}", routine.name);
    let entries: Vec<String> = program.places.iter().zip(&program.results).map(entry).collect();
    let table = listed("_RESULTS: dict[int, object] = {", &entries, "}\n");
    format!("# By their places among the results of the report.\n{table}")
}

fn symbols(program: &Program) -> String {
    let plain =
        program.arguments.iter().filter(|argument| !argument.is_callable() && argument.kind != ArgumentKind::Named);
    let all: String = plain.map(|argument| format!("{} = {}\n", argument.name, symbol(argument))).collect();
    all + listed("state = sp.ImmutableMatrix([", &program.state, "])\n").as_str()
}

fn symbol(argument: &Argument) -> String {
    let kind = if argument.kind == (ArgumentKind::Parameter { positive: true }) { "positive" } else { "real" };
    // SymPy prints the symbol `lambda` as the letter.
    let shown = argument.name.strip_suffix('_').filter(|name| *name == "lambda").unwrap_or(&argument.name);
    format!("sp.Symbol(\"{shown}\", {kind}=True)")
}

/// For SymPy an argument stands for its symbol unless it is given.
fn declared(language: Language, argument: &Argument) -> String {
    let typed =
        format!("{}: {}", argument.name, if argument.is_callable() { "Callable[[Real], Real]" } else { "Real" });
    match language {
        Language::Sympy if argument.kind == ArgumentKind::Named => format!("{typed} = {}", symbol(argument)),
        Language::Sympy => format!("{typed} = {}", argument.name),
        _ => typed,
    }
}

fn result(language: Language, routine: &Routine) -> String {
    let arguments: Vec<String> = routine.arguments.iter().map(|argument| declared(language, argument)).collect();
    function(language, routine, &arguments, &routine.remarks, "")
}

fn motion(program: &Program, routine: &Routine) -> String {
    let constants: Vec<&str> = routine.constants().map(|argument| argument.name.as_str()).collect();
    let tuple = constants.join(", ") + if constants.len() == 1 { "," } else { "" };
    let (first, usage) = match program.language {
        Language::Sympy => {
            (["t: Real = t", "state: sp.ImmutableMatrix = state"], "A column, for sympy.lambdify.".into())
        }
        _ => {
            (["t: float", "state: Array"], format!("For scipy.integrate.solve_ivp(rhs, span, start, args=({tuple}))."))
        }
    };
    let arguments =
        first.map(str::to_owned).into_iter().chain(routine.constants().map(|it| declared(program.language, it)));
    let unpacked: String =
        program.unpacked(routine).map(|(name, place)| format!("    {name} = state[{place}]\n")).collect();
    function(
        program.language,
        routine,
        &arguments.collect::<Vec<_>>(),
        &program.motion_remarks(routine, &usage),
        &unpacked,
    )
}

fn function(language: Language, routine: &Routine, arguments: &[String], remarks: &[String], opening: &str) -> String {
    let (kind, value) = match (language, &routine.outputs[..]) {
        (Language::Sympy, all) if let Shape::Dynamics { size, names: [mass, forcing] } = &routine.shape => {
            let matrix = listed(&format!("    {mass} = sp.Matrix({size}, {size}, ["), &all[..size * size], "])");
            let vector = listed(&format!("    {forcing} = sp.Matrix(["), &all[size * size..], "])");
            ("tuple[sp.Matrix, sp.Matrix]", format!("{matrix}\n{vector}\n    return {mass}, {forcing}"))
        }
        (_, all) if let Shape::Dynamics { size, .. } = routine.shape => {
            let parts = format!("result[:{0}].reshape({size}, {size}, *result.shape[1:]), result[{0}:]", size * size);
            ("tuple[Array, Array]", format!("{}\n    return {parts}", listed("    result = vector(", all, ")")))
        }
        (Language::Sympy, [scalar]) if routine.arguments.is_empty() => ("Real", format!("    return sp.S({scalar})")),
        (_, [scalar]) => ("Real", format!("    return {scalar}")),
        (Language::Sympy, all) => ("sp.Matrix", listed("    return sp.Matrix([", all, "])")),
        (_, all) => ("Array", listed("    return vector(", all, ")")),
    };
    let head = listed(&format!("def {}(", routine.name), arguments, &format!(") -> {kind}:"));
    let comment = match remarks {
        [line] => line.clone(),
        _ => marked("    ", remarks).trim_start().to_owned() + "    ",
    };
    let steps: String = routine.steps.iter().map(|(name, formula)| format!("    {name} = {formula}\n")).collect();
    format!("{head}\n    \"\"\"{comment}\"\"\"\n{opening}{steps}{value}\n")
}
