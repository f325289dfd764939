//! Which functions a file exports, with their names and their arguments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::routine::{Argument, Role, Routine};
use super::{Language, open_coordinate, reserved};
use crate::derivation::{Answer, Derivation};
use crate::document::{Maths, inequality};
use crate::expr::{Expr, Kind, Name};
use crate::model::{Assignment, ConstraintKind, System};
use crate::render::Notation;
use crate::render::identifier::{self, Scope};
use crate::render::layout::{Layout, Setting};
use crate::render::spelling::{Spelling, Typed};

pub struct Program {
    pub language: Language,
    /// The comment at the top.
    pub heading: Vec<String>,
    /// Those of all the routines.
    pub arguments: Vec<Argument>,
    /// One for each answer.
    pub results: Vec<Routine>,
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
}

impl Program {
    pub fn new(system: &System, derivation: &Derivation, language: Language) -> Self {
        let positions = system.state().iter().map(|coordinate| Expr::symbol(&coordinate.name));
        let state: Vec<Expr> = positions.clone().chain(positions.map(Expr::rate)).collect();
        let results: Vec<Draft> = derivation.answers.iter().map(|answer| Draft::of_answer(system, answer)).collect();
        let motion = Draft::of_motion(system, derivation, &state[state.len() / 2..]);

        let free = results.iter().chain(&motion).flat_map(|draft| &draft.free);
        let mut scope = Scope::avoiding(&reserved::words(language));
        let mut routines = scope.clone();
        let arguments = arguments(system, [Expr::time()].iter().chain(&state).chain(free), &mut scope);
        if language == Language::Sympy {
            // There the symbols share the module with the functions.
            let symbols = arguments.iter().filter(|argument| argument.role != Role::Named);
            symbols.for_each(|argument| drop(routines.claim(argument.name.clone())));
        }
        let spell = |name, draft: Draft| {
            let free: FxHashSet<&Expr> = draft.free.iter().collect();
            let own = arguments.iter().filter(|argument| free.contains(&argument.leaf)).cloned().collect();
            Routine::new(name, draft.remarks, own, &draft.outputs, (language, scope.clone()))
        };
        let names = derivation.answers.iter().map(|it| routines.claim(identifier::of_question(system, it.question)));
        let places: FxHashMap<&Expr, &String> = arguments.iter().map(|it| (&it.leaf, &it.name)).collect();
        Self {
            language,
            heading: heading(system, derivation),
            results: names.zip(results).map(|(name, draft)| spell(name, draft)).collect(),
            motion: motion.map(|draft| spell("rhs".to_owned(), draft)),
            state: state.iter().map(|leaf| places[leaf].clone()).collect(),
            arguments,
        }
    }

    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.results.iter().chain(&self.motion)
    }

    /// The arguments of the equations of motion that are in the state, each with its place there.
    pub fn unpacked<'a>(&'a self, motion: &'a Routine) -> impl Iterator<Item = (&'a str, usize)> {
        let is_used = |name: &&String| motion.arguments.iter().any(|argument| argument.name == **name);
        self.state.iter().zip(0..).filter(move |(name, _)| is_used(name)).map(|(name, place)| (name.as_str(), place))
    }

    /// The remarks on the equations of motion, after a first line that says what they are in this language.
    pub fn motion_remarks(&self, motion: &Routine, usage: &str) -> Vec<String> {
        let opening = format!("The rate of the state ({}).", self.state.join(", "));
        [opening, String::new(), usage.to_owned()].into_iter().chain(motion.remarks.clone()).collect()
    }
}

impl Draft {
    fn of_answer(system: &System, answer: &Answer) -> Self {
        let (question, form) = (&system.questions[answer.question], &answer.forms[0]);
        let count = question.value.components().len();
        let mut outputs = form.printed.components();
        outputs.resize(count, Expr::number(0));

        let mut meaning = ascii(system, (&question.written).into());
        let value = |given: &Assignment| ascii(system, Maths::from(given.target.expr()).equals(&given.value));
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
        Self { free: free_names(&outputs, question.in_terms_of.as_deref().unwrap_or_default()), outputs, remarks }
    }

    fn of_motion(system: &System, derivation: &Derivation, speeds: &[Expr]) -> Option<Self> {
        let accelerations = derivation.accelerations.iter().map(|formula| Some(formula.as_ref()?.printed.clone()));
        let outputs: Vec<Expr> = speeds.iter().cloned().map(Some).chain(accelerations).collect::<Option<_>>()?;
        let mut remarks = Vec::new();
        if system.constraints.iter().any(|it| system.chart.is_none() || it.kind == ConstraintKind::Velocity) {
            remarks.push("The state must meet the constraints; a solver will let it drift from them.".to_owned());
        }
        if !derivation.contacts.is_empty() {
            remarks.push("One-sided constraints are taken to hold.".to_owned());
        }
        Some(Self { free: free_names(&outputs, &[]), outputs, remarks })
    }
}

/// A function stands for itself by [`Argument::callable`]. A named expression is free only if `listed` has it.
fn free_names(outputs: &[Expr], listed: &[Expr]) -> Vec<Expr> {
    let is_listed = |name: &Name| {
        listed.iter().any(|item| item.contains(|kind| matches!(kind, Kind::Named(own, _) if own == name)))
    };
    let (mut free, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), Vec::from_iter(outputs));
    while let Some(node) = pending.pop() {
        match node.kind() {
            _ if !seen.insert(node) => {}
            Kind::Named(name, _) if is_listed(name) && *node != Expr::degree() => free.push(node.clone()),
            Kind::Time | Kind::Symbol(_) | Kind::Rate(_) | Kind::Initial(_) => free.push(node.clone()),
            Kind::Partial { .. } | Kind::Quantity(_) | Kind::Written(_) => free.push(node.clone()),
            Kind::Unspecified { name, order, argument } => {
                free.push(Argument::callable(name, *order));
                pending.push(argument);
            }
            _ => pending.extend(node.children()),
        }
    }
    free
}

/// In the order of their roles, and within each in the order of the file. Declared names are the first to choose.
fn arguments<'a>(system: &System, free: impl Iterator<Item = &'a Expr>, scope: &mut Scope) -> Vec<Argument> {
    let coordinates = system.state().iter().chain(&system.coordinates).map(|coordinate| &coordinate.name);
    let declared = coordinates.chain(system.parameters.iter().map(|it| &it.name));
    let declared: Vec<&Name> = declared.chain(system.functions.iter().map(|it| &it.name)).collect();
    let place = |leaf: &Expr| {
        let name = Expr::nodes_of([leaf]).into_iter().rev().find_map(|node| match node.kind() {
            Kind::Symbol(name) | Kind::Named(name, _) | Kind::Unspecified { name, .. } => Some(name),
            _ => None,
        });
        let is_speed = leaf.contains(|kind| matches!(kind, Kind::Rate(_)));
        (is_speed, declared.iter().position(|own| Some(*own) == name))
    };
    let mut seen = FxHashSet::default();
    let mut leaves: Vec<&Expr> = free.filter(|leaf| seen.insert(*leaf)).collect();
    leaves.sort_by_key(|leaf| !matches!(leaf.kind(), Kind::Time | Kind::Symbol(_) | Kind::Named(..)));
    let mut arguments: Vec<Argument> = leaves.into_iter().map(|leaf| Argument::new(system, leaf, scope)).collect();
    arguments.sort_by_cached_key(|argument| (argument.role.rank(), place(&argument.leaf), argument.name.clone()));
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
    Typed::Ascii.spell(&Layout { system, notation: Notation::Prime, setting: Setting::Ascii }.maths(&maths))
}
