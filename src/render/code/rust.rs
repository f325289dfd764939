//! A Rust module.

use super::argument::Argument;
use super::lines::{listed, marked};
use super::program::Program;
use super::routine::{Routine, Shape};

/// A physicist's names keep their case, and a result has as many arguments as it has.
const AS_IN_THE_FILE: &str = "#[allow(non_snake_case, clippy::too_many_arguments)]\n";

const SIGN: &str = "fn sign(x: f64) -> f64 {\n    if x == 0.0 { 0.0 } else { x.signum() }\n}\n";

pub fn module(program: &Program) -> String {
    let mut parts = vec![marked("// ", &program.heading)];
    parts.extend(program.routines().any(|routine| routine.calls("sign")).then(|| SIGN.to_owned()));
    parts.extend(super::elliptic::definition(program));
    parts.extend(program.formulas().map(result));
    parts.extend(program.motion.iter().map(|routine| motion(program, routine)));
    parts.join("\n")
}

fn result(routine: &Routine) -> String {
    let declared =
        |it: &Argument| format!("{}: {}", it.name, if it.is_callable() { "impl Fn(f64) -> f64" } else { "f64" });
    let arguments: Vec<String> = routine.arguments.iter().map(declared).collect();
    let (kind, value) = match &routine.outputs[..] {
        all if let Shape::Dynamics { size, names: [mass, forcing] } = &routine.shape => {
            let rows: Vec<String> =
                all[..size * size].chunks(*size).map(|row| format!("[{}]", row.join(", "))).collect();
            let [matrix, vector] = [(mass, &rows[..]), (forcing, &all[size * size..])]
                .map(|(name, own)| listed(&format!("    let {name} = ["), own, "];"));
            (
                format!("([[f64; {size}]; {size}], [f64; {size}])"),
                format!("{matrix}\n{vector}\n    ({mass}, {forcing})"),
            )
        }
        [scalar] => ("f64".to_owned(), format!("    {scalar}")),
        all => (format!("[f64; {}]", all.len()), listed("    [", all, "]")),
    };
    let head = listed(&format!("pub fn {}(", routine.name), &arguments, &format!(") -> {kind} {{"));
    format!("{}{AS_IN_THE_FILE}{head}\n{}{value}\n}}\n", marked("/// ", &routine.remarks), steps(routine))
}

fn motion(program: &Program, routine: &Routine) -> String {
    let field =
        |it: &Argument| format!("    pub {}: {},\n", it.name, if it.is_callable() { "fn(f64) -> f64" } else { "f64" });
    let fields: String = routine.constants().map(field).collect();
    let mut text = "/// What the equations of motion depend on.\n#[allow(non_snake_case)]\n".to_owned();
    text += &format!("#[derive(Clone, Copy, Debug)]\npub struct Parameters {{\n{fields}}}\n\n");
    text += &marked(
        "/// ",
        program.motion_remarks(
            routine,
            "For `System::system` of the crate ode_solvers: `rhs(t, y.as_slice(), dy.as_mut_slice(), &parameters)`.",
        ),
    );
    let time = if routine.uses_time() { "t" } else { "_t" };
    text += &format!(
        "{AS_IN_THE_FILE}pub fn rhs({time}: f64, state: &[f64], rate: &mut [f64], parameters: &Parameters) {{\n"
    );
    let constants: Vec<String> = routine.constants().map(|argument| argument.name.clone()).collect();
    text += &format!("    let Parameters {{ {} }} = *parameters;\n", constants.join(", "));
    text.extend(program.unpacked(routine).map(|(name, place)| format!("    let {name} = state[{place}];\n")));
    text += &steps(routine);
    text.extend(routine.outputs.iter().enumerate().map(|(place, formula)| format!("    rate[{place}] = {formula};\n")));
    text + "}\n"
}

fn steps(routine: &Routine) -> String {
    routine.steps.iter().map(|(name, formula)| format!("    let {name} = {formula};\n")).collect()
}
