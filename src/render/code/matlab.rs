//! A function file for MATLAB and Octave. Such a file shows only its first function, which gives the others as a struct.

use super::lines::marked;
use super::program::Program;
use super::routine::{Routine, Shape};

const VECTOR: &str = "function result = vector(varargin)
% A row for each component, and a column for each element of the arguments.
result = zeros(nargin, max(cellfun(@numel, varargin)));
for row = 1:nargin
    result(row, :) = varargin{row}(:);
end
end
";

pub fn file(program: &Program) -> String {
    let handle = |own: &Routine| format!("functions.{0} = @{0};\n", own.name);
    let handles: String = program.routines().map(handle).collect();
    let first = format!(
        "function functions = {}()\n{}functions = struct();\n{handles}end\n",
        program.module,
        marked("% ", &program.heading)
    );
    let (results, motion) = (program.formulas().map(result), program.motion.iter().map(|own| motion(program, own)));
    let helpers = [VECTOR.to_owned()].into_iter().chain(super::elliptic::definition(program));
    [first].into_iter().chain(results).chain(motion).chain(helpers).collect::<Vec<_>>().join("\n")
}

fn vector(components: &[String]) -> String {
    format!("vector({})", components.join(", ...\n    "))
}

fn result(routine: &Routine) -> String {
    let arguments: Vec<&str> = routine.arguments.iter().map(|argument| argument.name.as_str()).collect();
    let (returned, value) = match (&routine.shape, &routine.outputs[..]) {
        (Shape::Plain | Shape::Part { .. }, [scalar]) => ("result".to_owned(), format!("result = {scalar};")),
        (Shape::Plain | Shape::Part { .. }, all) => ("result".to_owned(), format!("result = {};", vector(all))),
        (Shape::Dynamics { size, names: [mass, forcing] }, all) => {
            let (cells, all) = (size * size, vector(all));
            let parts = format!(
                "{mass} = reshape(result(1:{cells}, :), {size}, {size}, []);\n{forcing} = result({}:end, :);",
                cells + 1
            );
            (format!("[{mass}, {forcing}]"), format!("result = {all};\n{parts}"))
        }
    };
    let head = format!("function {returned} = {}({})", routine.name, arguments.join(", "));
    format!("{head}\n{}{}{value}\nend\n", marked("% ", &routine.remarks), steps(routine))
}

fn motion(program: &Program, routine: &Routine) -> String {
    let constants: String = routine.constants().map(|argument| format!(", {}", argument.name)).collect();
    let usage = format!("For ode45(@(t, state) functions.rhs(t, state{constants}), span, start).");
    let mut text =
        format!("function rate = rhs(t, state{constants})\n{}", marked("% ", program.motion_remarks(routine, &usage)));
    text.extend(program.unpacked(routine).map(|(name, place)| format!("{name} = state({});\n", place + 1)));
    format!("{text}{}rate = {};\nend\n", steps(routine), vector(&routine.outputs))
}

fn steps(routine: &Routine) -> String {
    routine.steps.iter().map(|(name, formula)| format!("{name} = {formula};\n")).collect()
}
