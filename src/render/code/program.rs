//! Which functions a file exports, with their names and their arguments.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::argument::{Argument, ArgumentKind};
use super::routine::Routine;
use super::{Export, Language, reserved, together};
use crate::derivation::{Answer, Derivation, Formula, Routines};
use crate::document::{Maths, inequality};
use crate::expr::{Expr, Kind, Name};
use crate::model::{Assignment, ConstraintKind, System};
use crate::render::Notation;
use crate::render::identifier::{self, Scope};
use crate::render::layout::{Layout, MathStyle};
use crate::render::spelling::{Spelling, Typed};

pub struct Program {
    pub language: Language,
    /// The comment at the top.
    pub heading: Vec<String>,
    /// Those of all the routines.
    pub arguments: Vec<Argument>,
    /// Each gives several results, whose own routines call it.
    pub together: Vec<Routine>,
    /// One for each answer.
    pub results: Vec<Routine>,
    /// Of each of those among all the results that were derived, some of which may have no formula.
    pub places: Vec<usize>,
    /// `dynamics` and `efforts`, as far as the derivation has them.
    pub equations: Vec<Routine>,
    /// What a language that needs it calls the whole.
    pub module: String,
    pub prefix: String,
    /// Gives the rate of each entry of `state`; `None` if an acceleration is open.
    pub motion: Option<Routine>,
    /// The names of the coordinates, then of their speeds.
    pub state: Vec<String>,
}

/// A function before it is spelt.
struct Draft {
    outputs: Vec<Expr>,
    /// In no order.
    free: Vec<Expr>,
    remarks: Vec<String>,
    /// Of the mass matrix that the outputs begin with.
    size: Option<usize>,
}

impl Program {
    pub fn new(system: &System, derivation: &Derivation, export: &Export) -> Self {
        let (language, prefix) = (export.language, export.prefix.clone());
        let positions = system.state().iter().map(|coordinate| Expr::symbol(&coordinate.name));
        let speeds = match derivation.routines.rates.is_empty() {
            true => positions.clone().map(Expr::rate).collect(),
            false => system.speeds.each.clone(),
        };
        let state: Vec<Expr> = positions.chain(speeds.iter().cloned()).collect();
        let results: Vec<Draft> = derivation.with_formulas().map(|answer| Draft::of_answer(system, answer)).collect();
        let motion = Draft::of_motion(system, derivation, &speeds);
        let equations = Draft::of_equations(system, derivation);

        let free =
            results.iter().chain(&motion).chain(equations.iter().map(|own| &own.1)).flat_map(|draft| &draft.free);
        let mut scope = Scope::avoiding(&reserved::words(export));
        let mut routines = scope.clone();
        let arguments = arguments(system, [Expr::time()].iter().chain(&state).chain(free), &mut scope);
        if language == Language::Sympy {
            // There the symbols share the module with the functions.
            let symbols = arguments.iter().filter(|argument| argument.kind != ArgumentKind::Named);
            symbols.for_each(|argument| drop(routines.claim(argument.name.clone())));
        }
        let indices: FxHashMap<&Expr, usize> = arguments.iter().map(|argument| &argument.leaf).zip(0..).collect();
        let taken = |draft: &Draft| Vec::from_iter(BTreeSet::from_iter(draft.free.iter().map(|leaf| indices[leaf])));
        let names: Vec<String> =
            derivation.with_formulas().map(|it| routines.claim(identifier::of_question(system, it.question))).collect();
        let groups = together::groups(&Vec::from_iter(results.iter().map(|own| (&own.outputs[..], taken(own)))));
        // No argument may hide the routine that a result calls.
        let mut unused = || {
            std::iter::repeat_with(|| routines.claim("together".into())).find(|own| scope.claim(own.clone()) == *own)
        };
        let groups: Vec<(String, Vec<usize>)> = groups.into_iter().filter_map(|own| Some((unused()?, own))).collect();
        let spell = |name, draft: Draft| {
            let own = taken(&draft).into_iter().map(|index| arguments[index].clone()).collect();
            Routine::new(
                format!("{prefix}{name}"),
                draft.remarks,
                own,
                (&draft.outputs, draft.size),
                (language, scope.inner()),
            )
        };
        let (mut together, mut parts) = (Vec::new(), FxHashMap::default());
        for (name, places) in groups {
            let members: Vec<_> = places.iter().map(|place| (names[*place].as_str(), &results[*place])).collect();
            let (whole, mut next) = (spell(name, Draft::of_all(&members)), 0);
            for (place, (name, draft)) in places.iter().zip(members) {
                let (part, local) = (next..next + draft.outputs.len(), scope.inner().claim("results".into()));
                next = part.end;
                parts.insert(
                    *place,
                    together::part_of(
                        &whole,
                        part,
                        format!("{prefix}{name}"),
                        draft.remarks.clone(),
                        (language, local),
                    ),
                );
            }
            together.push(whole);
        }
        let each = names.into_iter().zip(results).enumerate();
        let results =
            each.map(|(place, (name, draft))| parts.remove(&place).unwrap_or_else(|| spell(name, draft))).collect();
        let stem = identifier::of_name(&Name::new(&export.stem));
        Self {
            language,
            heading: heading(system, derivation),
            together,
            results,
            equations: equations.into_iter().map(|(name, draft)| spell(routines.claim(name.into()), draft)).collect(),
            module: routines.claim(if stem.starts_with(|own: char| own.is_ascii_alphabetic()) {
                stem
            } else {
                "model".into()
            }),
            prefix: export.prefix.clone(),
            places: derivation.answers.iter().zip(0..).filter(|(it, _)| it.has_formula()).map(|(_, at)| at).collect(),
            motion: motion.map(|draft| spell("rhs".to_owned(), draft)),
            state: state.iter().map(|leaf| arguments[indices[leaf]].name.clone()).collect(),
            arguments,
        }
    }

    /// All but the rate of the state.
    pub fn formulas(&self) -> impl Iterator<Item = &Routine> {
        self.together.iter().chain(&self.results).chain(&self.equations)
    }

    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.formulas().chain(&self.motion)
    }

    /// The arguments of the equations of motion that are in the state, each with its place there.
    pub fn unpacked<'a>(&'a self, motion: &'a Routine) -> impl Iterator<Item = (&'a str, usize)> {
        let used: FxHashSet<&String> = motion.arguments.iter().map(|argument| &argument.name).collect();
        self.state
            .iter()
            .zip(0..)
            .filter(move |(name, _)| used.contains(name))
            .map(|(name, place)| (name.as_str(), place))
    }

    /// The remarks on the equations of motion, after a first line that says what they are in this language.
    pub fn motion_remarks(&self, motion: &Routine, usage: &str) -> Vec<String> {
        let opening = format!("The rate of the state ({}).", self.state.join(", "));
        [opening, String::new(), usage.to_owned()].into_iter().chain(motion.remarks.clone()).collect()
    }
}

/// A coordinate whose acceleration the equations of motion leave open, so that they have no right-hand side.
pub fn open_coordinate<'a>(system: &'a System, derivation: &Derivation) -> Option<&'a Name> {
    derivation.accelerations.iter().position(Option::is_none).map(|place| &system.state()[place].name)
}

impl Draft {
    fn of_answer(system: &System, answer: &Answer) -> Self {
        let (question, form) = (&system.questions[answer.question], &answer.forms[0]);
        let count = answer.count(system);
        let mut outputs = form.printed.components();
        outputs.resize(count, Expr::number(0));

        let mut meaning = ascii(system, (&question.written).into());
        let value = |given: &Assignment| {
            ascii(system, Maths::from(given.target.expr()).related(given.relation(), &given.value))
        };
        if !question.given.0.is_empty() {
            meaning += &format!(" where {}", question.given.0.iter().map(value).collect::<Vec<_>>().join(", "));
        }
        if let Some(unit) = question.unit.clone().filter(|unit| !unit.0.is_empty()) {
            meaning += &format!(", in {}", ascii(system, Maths::Unit(unit)));
        }
        let mut remarks = vec![meaning + "."];
        if !form.conditions.is_empty() {
            let conditions: Vec<String> = form.conditions.iter().map(|it| ascii(system, inequality(it))).collect();
            remarks.extend([String::new(), format!("Needs {}.", conditions.join(", "))]);
        }
        Self::new(system, outputs, question.in_terms_of.as_deref().unwrap_or_default(), remarks)
    }

    fn new(system: &System, outputs: Vec<Expr>, listed: &[Expr], remarks: Vec<String>) -> Self {
        Self { free: free_names(system, &outputs, listed), outputs, remarks, size: None }
    }

    /// Of named results that have the same free names.
    fn of_all(results: &[(&str, &Self)]) -> Self {
        let names: Vec<&str> = results.iter().map(|own| own.0).collect();
        Self {
            outputs: results.iter().flat_map(|own| own.1.outputs.clone()).collect(),
            free: results[0].1.free.clone(),
            remarks: vec![format!("({}), with their shared parts computed once.", names.join(", "))],
            size: None,
        }
    }

    fn of_equations(system: &System, derivation: &Derivation) -> Vec<(&'static str, Self)> {
        let speeds: Vec<String> = system.speeds.each.iter().map(|own| ascii(system, own.into())).collect();
        let (speeds, size) = (speeds.join(", "), Some(speeds.len()));
        let own = |formulas: &[Formula], remark| {
            Self::new(system, formulas.iter().map(|it| it.printed.clone()).collect(), &[], vec![remark])
        };
        let Routines { dynamics, efforts, .. } = &derivation.routines;
        let dynamics = Self {
            size,
            ..own(dynamics, format!("The mass matrix M and the forcing f in M u' = f, for u = ({speeds})."))
        };
        let efforts = own(efforts, format!("The effort along each of ({speeds}) that gives these accelerations."));
        [("dynamics", dynamics), ("efforts", efforts)].into_iter().filter(|own| !own.1.outputs.is_empty()).collect()
    }

    fn of_motion(system: &System, derivation: &Derivation, speeds: &[Expr]) -> Option<Self> {
        let accelerations = derivation.accelerations.iter().map(|formula| Some(formula.as_ref()?.printed.clone()));
        let outputs: Vec<Expr> = match &derivation.routines.rates[..] {
            [] => speeds.iter().cloned().map(Some).chain(accelerations).collect::<Option<_>>()?,
            rates => rates.iter().map(|own| own.printed.clone()).collect(),
        };
        let mut remarks = Vec::new();
        if system.constraints.iter().any(|it| system.chart.is_none() || it.kind == ConstraintKind::Velocity) {
            remarks.push("The state must meet the constraints; a solver will let it drift from them.".to_owned());
        }
        if !derivation.contacts.is_empty() {
            remarks.push("One-sided constraints are taken to hold.".to_owned());
        }
        Some(Self::new(system, outputs, &[], remarks))
    }
}

/// A function stands for itself by [`Argument::callable`]. A named expression is free only if it is a speed, or
/// `listed` has it.
fn free_names(system: &System, outputs: &[Expr], listed: &[Expr]) -> Vec<Expr> {
    let is_listed = |name: &Name| {
        listed.iter().any(|item| item.contains(|kind| matches!(kind, Kind::Named(own, _) if own == name)))
    };
    let (mut free, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), Vec::from_iter(outputs));
    while let Some(node) = pending.pop() {
        match node.kind() {
            _ if !seen.insert(node) => {}
            Kind::Named(name, _)
                if is_listed(name) && *node != Expr::degree() || system.speeds.index(node).is_some() =>
            {
                free.push(node.clone())
            }
            Kind::Time | Kind::Symbol(_) | Kind::Rate(_) | Kind::Initial(_) => free.push(node.clone()),
            Kind::Partial { .. } | Kind::Quantity(..) | Kind::Written(_) => free.push(node.clone()),
            Kind::Unspecified { name, orders, arguments } => {
                free.push(Argument::callable(name, orders));
                pending.extend(arguments);
            }
            _ => pending.extend(node.children()),
        }
    }
    free
}

/// In the order of their kinds, and within each in the order of the file. Declared names are the first to choose.
fn arguments<'a>(system: &System, free: impl Iterator<Item = &'a Expr>, scope: &mut Scope) -> Vec<Argument> {
    let coordinates = system.state().iter().chain(&system.coordinates).map(|coordinate| &coordinate.name);
    let declared = coordinates.chain(system.parameters.iter().map(|it| &it.name));
    let mut indices = FxHashMap::default();
    for (index, name) in declared.chain(system.functions.iter().map(|it| &it.name)).enumerate() {
        indices.entry(name).or_insert(index);
    }
    let parameters: FxHashMap<_, _> = system.parameters.iter().map(|parameter| (&parameter.name, parameter)).collect();
    let parameter = |leaf: &Expr| parameters.get(leaf.as_symbol()?).copied();
    let place = |leaf: &Expr| {
        let name = Expr::nodes_of([leaf]).into_iter().rev().find_map(|node| match node.kind() {
            Kind::Symbol(name) | Kind::Named(name, _) | Kind::Unspecified { name, .. } => Some(name),
            _ => None,
        });
        let is_speed = leaf.contains(|kind| matches!(kind, Kind::Rate(_)));
        let declared = |own: &Expr| system.speeds.declared.and(system.speeds.index(own));
        if let Some(index) = [leaf].into_iter().chain(leaf.children()).find_map(declared) {
            return (true, Some(index));
        }
        (is_speed, name.and_then(|name| indices.get(name).copied()))
    };
    let mut seen = FxHashSet::default();
    let mut leaves: Vec<&Expr> = free.filter(|leaf| seen.insert(*leaf)).collect();
    leaves.sort_by_key(|leaf| !matches!(leaf.kind(), Kind::Time | Kind::Symbol(_) | Kind::Named(..)));
    let mut arguments: Vec<Argument> = leaves
        .into_iter()
        .map(|leaf| Argument::new(leaf, parameter(leaf), system.speeds.index(leaf).is_some(), scope))
        .collect();
    arguments.sort_by_cached_key(|argument| (argument.kind.rank(), place(&argument.leaf), argument.name.clone()));
    arguments
}

fn heading(system: &System, derivation: &Derivation) -> Vec<String> {
    // The title stands below the two lines in which Python looks for an encoding, and the stop after it keeps a
    // backslash from joining the next line to it in C.
    let mut lines = vec!["Derived by cons, and checked numerically against the equations of motion.".to_owned()];
    let is_hidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let title = system.title.iter().map(|title| format!("System: \"{}\".", title.replace(is_hidden, " ")));
    let assumed = system.assumptions.iter().map(|range| {
        let [lesser, greater] = [&range.lesser, &range.greater].map(|side| ascii(system, side.into()));
        format!("Assumes {lesser} {} {greater}.", if range.strict { "<" } else { "<=" })
    });
    let open = open_coordinate(system, derivation)
        .map(|name| format!("There is no rhs: the equations of motion leave {}'' open.", name.ascii()));
    let facts: Vec<String> = title.chain(assumed).chain(open).collect();
    lines.extend(facts.first().map(|_| String::new()));
    [lines, facts].concat()
}

fn ascii(system: &System, maths: Maths) -> String {
    Typed::Ascii.spell(&Layout { system, notation: Notation::Prime, math_style: MathStyle::Ascii }.maths(&maths))
}
