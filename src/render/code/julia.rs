//! A file of Julia functions.

use super::lines::{listed, marked};
use super::program::Program;
use super::routine::{Routine, Shape};

pub fn file(program: &Program) -> String {
    let results = program.formulas().map(result);
    let motion = program.motion.iter().map(|routine| motion(program, routine));
    [marked("# ", &program.heading)]
        .into_iter()
        .chain(super::elliptic::definition(program))
        .chain(results)
        .chain(motion)
        .collect::<Vec<_>>()
        .join("\n")
}

fn result(routine: &Routine) -> String {
    let arguments: Vec<String> = routine.arguments.iter().map(|argument| argument.name.clone()).collect();
    let value = match &routine.outputs[..] {
        all if let Shape::Dynamics { size, names: [mass, forcing] } = &routine.shape => {
            let matrix =
                listed(&format!("    {mass} = Base.reshape(["), &all[..size * size], &format!("], {size}, {size})"));
            format!(
                "{matrix}\n{}\n    return {mass}, {forcing}",
                listed(&format!("    {forcing} = ["), &all[size * size..], "]")
            )
        }
        [scalar] => format!("    return {scalar}"),
        all => listed("    return [", all, "]"),
    };
    let head = listed(&format!("function {}(", routine.name), &arguments, ")");
    format!("{}{head}\n{}{value}\nend\n", docstring(&routine.remarks), steps(routine))
}

fn motion(program: &Program, routine: &Routine) -> String {
    let constants: Vec<&str> = routine.constants().map(|argument| argument.name.as_str()).collect();
    let usage = format!("For ODEProblem(rhs!, start, span, (; {})).", constants.join(", "));
    let mut text = docstring(&program.motion_remarks(routine, &usage)) + "function rhs!(rate, state, parameters, t)\n";
    text.extend(constants.iter().map(|name| format!("    {name} = parameters.{name}\n")));
    text.extend(program.unpacked(routine).map(|(name, place)| format!("    {name} = state[{}]\n", place + 1)));
    text += &steps(routine);
    text.extend(routine.outputs.iter().zip(1..).map(|(formula, place)| format!("    rate[{place}] = {formula}\n")));
    text + "    return nothing\nend\n"
}

fn steps(routine: &Routine) -> String {
    routine.steps.iter().map(|(name, formula)| format!("    {name} = {formula}\n")).collect()
}

fn docstring(remarks: &[String]) -> String {
    match remarks {
        [line] => format!("\"{line}\"\n"),
        _ => format!("\"\"\"\n{}\"\"\"\n", marked("", remarks)),
    }
}
