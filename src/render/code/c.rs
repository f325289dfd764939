//! A file of C99.

use super::argument::Argument;
use super::lines::{listed, marked};
use super::program::Program;
use super::routine::{Routine, Shape};

const SIGN: &str = "static double sign(double x) {\n    return (x > 0) - (x < 0);\n}\n";

pub fn file(program: &Program) -> String {
    let mut parts = vec![marked("// ", &program.heading), "#include <math.h>\n".to_owned()];
    parts.extend(program.routines().any(|routine| routine.calls("sign")).then(|| SIGN.to_owned()));
    parts.extend(super::elliptic::definition(program));
    parts.extend(program.formulas().map(result));
    parts.extend(program.motion.iter().map(|routine| motion(program, routine)));
    parts.join("\n")
}

fn declared(argument: &Argument) -> String {
    let name = &argument.name;
    if argument.is_callable() { format!("double (*{name})(double)") } else { format!("double {name}") }
}

fn result(routine: &Routine) -> String {
    let mut arguments: Vec<String> = routine.arguments.iter().map(declared).collect();
    let (kind, value) = match &routine.outputs[..] {
        all if let Shape::Dynamics { size, names: [mass, forcing] } = &routine.shape => {
            arguments.extend([format!("double {mass}[{}]", size * size), format!("double {forcing}[{size}]")]);
            ("void", stored(mass, &all[..size * size]) + stored(forcing, &all[size * size..]).as_str())
        }
        [scalar] => ("double", format!("    return {scalar};\n")),
        all => {
            arguments.push(format!("double result[{}]", all.len()));
            ("void", stored("result", all))
        }
    };
    arguments.extend(arguments.is_empty().then(|| "void".to_owned()));
    let head = listed(&format!("{kind} {}(", routine.name), &arguments, ") {");
    format!("{}{head}\n{}{value}}}\n", marked("// ", &routine.remarks), steps(routine))
}

fn motion(program: &Program, routine: &Routine) -> String {
    let fields: String = routine.constants().map(|argument| format!("    {};\n", declared(argument))).collect();
    let (name, tag) = (&routine.name, format!("struct {}parameters", program.prefix));
    let (mut text, usage, opening) = match fields.is_empty() {
        true => (String::new(), "it has no parameters".to_owned(), "(void)parameters;".to_owned()),
        false => (
            format!("{tag} {{\n{fields}}};\n\n"),
            format!("`parameters` points to a {tag}"),
            format!("const {tag} *given = parameters;"),
        ),
    };
    text += &marked("// ", program.motion_remarks(routine, &format!("For GSL's gsl_odeiv2_system; {usage}.")));
    text += &format!("int {name}(double t, const double state[], double rate[], void *parameters) {{\n    {opening}\n");
    text += if routine.uses_time() { "" } else { "    (void)t;\n" };
    text.extend(
        routine.constants().map(|argument| format!("    {} = given->{};\n", declared(argument), argument.name)),
    );
    text.extend(program.unpacked(routine).map(|(name, place)| format!("    double {name} = state[{place}];\n")));
    format!("{text}{}{}    return 0;\n}}\n", steps(routine), stored("rate", &routine.outputs))
}

fn steps(routine: &Routine) -> String {
    let step = |(name, formula): &(String, String)| match routine.shape {
        Shape::Part { of } => format!("    double {name}[{of}];\n    {formula};\n"),
        _ => format!("    double {name} = {formula};\n"),
    };
    routine.steps.iter().map(step).collect()
}

fn stored(array: &str, formulas: &[String]) -> String {
    formulas.iter().enumerate().map(|(place, formula)| format!("    {array}[{place}] = {formula};\n")).collect()
}
