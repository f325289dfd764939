//! Cases and `where` clauses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::allowed::Slot;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name, Relation};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::lower::unnamed;
use crate::model::read::{Node, Tree};
use crate::model::scope::{Local, Role};
use crate::model::{Assignment, Given, Target};
use crate::syntax::limits::NESTING;
use crate::syntax::spelling::nearest;
use crate::syntax::{Chain, Form, Label, Run, Token};

#[derive(Default)]
pub struct Cases {
    /// `None` for one that failed or is being read.
    known: FxHashMap<Name, Option<Given>>,
    pending: Vec<Name>,
    pub listed: FxHashSet<Name>,
}

impl Builder<'_> {
    /// A case has one statement, and any number more in loops.
    pub fn declare_case(&mut self, label: &Label) -> Outcome<()> {
        let name = self.label_name(label)?;
        let parts = self.scope.cases.get(&name).filter(|_| self.locals.is_empty()).into_iter().flatten();
        let single = parts.map(|place| &self.instances[*place]).find(|instance| instance.locals.is_empty());
        if let Some(Form::Case(first, _)) = single.map(|instance| &instance.statement.form) {
            return Err(self.twice(&format!("the case `{name}`"), label, first.span).into());
        }
        self.scope.cases.entry(name).or_default().push(self.current);
        Ok(())
    }

    pub fn case(&mut self, name: &Name, span: Span) -> Outcome<Given> {
        if self.cases.pending.contains(name) {
            return refuse(format!("the case `{name}` includes itself"), span);
        }
        if let Some(known) = self.cases.known.get(name).cloned() {
            self.charge(known.as_ref().map_or(0, |given| given.0.len()), span)?;
            return known.ok_or(Stop::Reported);
        }
        let Some(parts) = self.scope.cases.get(name).cloned() else { return Err(self.no_case(name, span)) };
        NESTING.check(self.cases.pending.len() + 1, span)?;
        self.cases.pending.push(name.clone());
        let given = self.attempt(|builder| builder.read_case(&parts));
        self.cases.pending.pop();
        self.cases.known.insert(name.clone(), given.clone());
        given.ok_or(Stop::Reported)
    }

    fn read_case(&mut self, parts: &[usize]) -> Outcome<Given> {
        let mut all = Vec::new();
        for place in parts {
            let instance = self.instances[*place].clone();
            if let Form::Case(_, entries) = &instance.statement.form {
                all.extend(self.with_locals(instance.locals, |builder| builder.entries(entries))?);
            }
        }
        settled(all, self.instances[parts[0]].statement.span)
    }

    fn no_case(&self, name: &Name, span: Span) -> Stop {
        if self.scope.doubtful.contains(name) {
            return Stop::Reported;
        }
        let error = Diagnostic::input(format!("no case is named `{name}`")).at(span);
        Stop::Refused(match nearest(&name.to_string(), self.scope.cases.keys().map(Name::to_string)) {
            Some(near) => error.hint(format!("did you mean `{near}`?")),
            None if self.scope.role(name).is_some() => error.hint(format!("give it a value: `{name} = …`")),
            None => error.hint(format!("declare it with `case {name}: …`")),
        })
    }

    pub(super) fn given(&mut self, entries: &[Chain]) -> Outcome<Given> {
        let (Some(first), Some(last)) = (entries.first(), entries.last()) else { return Ok(Given::default()) };
        settled(self.entries(entries)?, first.span.to(last.span))
    }

    fn entries(&mut self, entries: &[Chain]) -> Outcome<Vec<Assignment>> {
        let read: Vec<_> = entries.iter().map(|entry| self.attempt(|builder| builder.entry(entry))).collect();
        let read: Option<Vec<_>> = read.into_iter().collect();
        Ok(read.ok_or(Stop::Reported)?.into_iter().flat_map(|given| given.0).collect())
    }

    fn entry(&mut self, entry: &Chain) -> Outcome<Given> {
        match (&entry.rest[..], entry.first.as_label()) {
            ([], Some(label)) => self.label_name(&label).and_then(|name| self.case(&name, label.span)),
            ([(Relation::Equal, value)], _) => match self.function_head(&entry.first)? {
                Some((function, dummy)) => self.function_value(function, &dummy, value),
                None => {
                    self.read_both(&entry.first, value).and_then(|(target, value)| self.assignment(&target, &value))
                }
            },
            ([_], _) => advise("values are given with `=`", entry.span, "write `m = 1`; state a range with `assume`"),
            _ => advise(
                "expected the name of a case, or one equation",
                entry.span,
                "separate the entries with commas: `m = 1, l = 2`",
            ),
        }
    }

    /// The function and the name of its argument, if the run is `f(x)`.
    fn function_head(&mut self, run: &Run) -> Outcome<Option<(usize, Name)>> {
        let Some((last, head)) = run.items.split_last() else { return Ok(None) };
        let Token::Round(arguments) = &last.token else { return Ok(None) };
        let dummy =
            arguments.first().filter(|_| arguments.len() == 1).and_then(|argument| argument.as_run()?.as_label());
        let (Some(label), Some(dummy)) = (Run { items: head.to_vec(), span: run.span }.as_label(), dummy) else {
            return Ok(None);
        };
        let name = self.label_name(&label)?;
        let Some(Role::Function(place)) = self.scope.role(&name) else { return Ok(None) };
        Ok(dummy.indices.is_empty().then_some((place, dummy.word.name)))
    }

    fn function_value(&mut self, function: usize, dummy: &Name, run: &Run) -> Outcome<Given> {
        let slot = Slot::constant("beyond its argument, a function");
        let value = self.with_local(dummy, Local::Argument, |builder| builder.scalar_in(slot, run))?;
        let declared = &self.system.functions[function];
        let (name, argument) = (declared.name.clone(), declared.argument.clone());
        if value.contains(|kind| kind == argument.kind()) {
            let hint = "declare the function with an argument that is no parameter";
            return advise(format!("`{name}` was declared with `{argument:?}` as its argument"), run.span, hint);
        }
        self.units.function_value(&name, &value, run.span);
        let placeholder = Self::function_argument();
        let value = value.replace(|node| (*node == placeholder).then(|| argument.clone()));
        Ok(Given(vec![Assignment { target: Target::Function { name, argument }, value }]))
    }

    pub fn assignment(&mut self, left: &Tree, right: &Tree) -> Outcome<Given> {
        let (targets, values) = self.sides(left, right)?;
        let mut all = Vec::new();
        for (part, value) in targets.parts().iter().zip(values.parts()) {
            if targets.is_vector() && part == value && part.as_number().is_some() {
                continue;
            }
            let Some(target) = self.target(&unnamed(part)) else { return Err(self.no_target(left)) };
            self.check_value(&target, value, right.span)?;
            self.units.assigned(&target.expr(), value, left.span.to(right.span));
            all.push(Assignment { target, value: value.clone() });
        }
        Ok(Given(all))
    }

    fn target(&self, expr: &Expr) -> Option<Target> {
        let (initial, inner) = if let Kind::Initial(inner) = expr.kind() { (true, inner) } else { (false, expr) };
        Some(match (inner.kind(), self.coordinate_under(inner).cloned(), initial) {
            (Kind::Time, _, false) => Target::Time,
            (Kind::Symbol(name), None, false) => Target::Parameter(name.clone()),
            (Kind::Symbol(_), Some(name), false) => Target::Coordinate(name),
            (Kind::Symbol(_), Some(name), true) => Target::InitialCoordinate(name),
            (_, Some(name), false) => Target::Speed(name),
            (_, Some(name), true) => Target::InitialSpeed(name),
            _ => return None,
        })
    }

    fn no_target(&self, left: &Tree) -> Stop {
        let written = self.quote(left.span);
        let hint = match &left.node {
            Node::Name(name) if matches!(self.scope.role(name), Some(Role::Const(_))) => {
                format!("override a `const` on the command line: `--set {name}=…`")
            }
            Node::Unspecified { .. } => "give the whole function, as in `f(x) = x^2`".to_owned(),
            _ => "a case sets parameters, functions, `t`, and the state now or at the start; try `solve`".to_owned(),
        };
        Diagnostic::input(format!("`{written}` cannot be given a value")).at(left.span).hint(hint).into()
    }

    fn check_value(&mut self, target: &Target, value: &Expr, span: Span) -> Outcome<()> {
        let fixed = Uses::INITIAL | Uses::CHART | Uses::SYSTEM;
        let slot = match target {
            Target::Parameter(_) | Target::Function { .. } => Slot::constant("the value of a parameter"),
            Target::InitialCoordinate(_) | Target::InitialSpeed(_) => Slot::constant("an initial value").and(fixed),
            Target::Time => Slot::constant("the value of `t`").and(fixed),
            Target::Coordinate(_) | Target::Speed(_) => {
                Slot::geometric("a value after `where`").and(fixed | Uses::SPEED)
            }
        };
        self.check_slot(slot, std::slice::from_ref(value), span)?;
        if self.rational(value).is_none_or(|number| number >= 0) {
            return Ok(());
        }
        let is_positive =
            |name: &Name| self.system.parameters.iter().any(|parameter| parameter.positive && parameter.name == *name);
        match target {
            Target::Time => refuse("a motion starts at `t = 0`, so `t` cannot be negative", span),
            Target::Parameter(name) if is_positive(name) => advise(
                format!("`{name}` is positive, so it cannot take this value"),
                span,
                format!("declare it as `param {name} real`"),
            ),
            _ => Ok(()),
        }
    }
}

/// Keeps the last value of each target, and refuses values that go round in a circle.
fn settled(mut all: Vec<Assignment>, span: Span) -> Outcome<Given> {
    let mut seen = FxHashSet::default();
    all.reverse();
    all.retain(|assignment| seen.insert(assignment.target.clone()));
    all.reverse();
    let circle = unsettled(&all);
    if circle.is_empty() {
        return Ok(Given(all));
    }
    let names: Vec<_> = circle.into_iter().take(8).map(|place| key_text(&key(&all[place].target))).collect();
    refuse(format!("these values go round in a circle: {}", names.join(", ")), span)
}

/// The places of the values that are left once all that rest on settled ones are taken away.
fn unsettled(all: &[Assignment]) -> Vec<usize> {
    let open = || all.iter().enumerate().filter(|(_, one)| one.value.as_number().is_none());
    let places: FxHashMap<_, _> = open().map(|(place, one)| (key(&one.target), place)).collect();
    let (mut waits, mut users) = (vec![0_usize; all.len()], vec![Vec::new(); all.len()]);
    for (place, one) in open() {
        for needed in mentions(&one.value).iter().filter_map(|mentioned| places.get(mentioned)) {
            waits[place] += 1;
            users[*needed].push(place);
        }
    }
    let mut ready: Vec<_> = (0..all.len()).filter(|place| waits[*place] == 0).collect();
    while let Some(place) = ready.pop() {
        for user in &users[place] {
            waits[*user] -= 1;
            ready.extend((waits[*user] == 0).then_some(*user));
        }
    }
    (0..all.len()).filter(|place| waits[*place] > 0).collect()
}

fn key(target: &Target) -> Expr {
    match target {
        Target::Function { name, .. } => Expr::symbol(name),
        _ => target.expr(),
    }
}

fn key_text(key: &Expr) -> String {
    match key.kind() {
        Kind::Rate(inner) => format!("{}'", key_text(inner)),
        Kind::Initial(inner) => format!("{}(0)", key_text(inner)),
        Kind::Symbol(name) => name.to_string(),
        _ => "t".into(),
    }
}

/// The keys of the targets that a value could depend on.
fn mentions(value: &Expr) -> Vec<Expr> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![value];
    while let Some(node) = stack.pop() {
        match node.kind() {
            _ if !seen.insert(node) => {}
            Kind::Symbol(_) | Kind::Time => found.push(node.clone()),
            Kind::Rate(inner) if inner.as_symbol().is_some() => found.push(node.clone()),
            Kind::Initial(inner) => found.extend(mentions(inner).into_iter().map(Expr::initial)),
            Kind::Unspecified { name, argument, .. } => {
                found.push(Expr::symbol(name));
                stack.push(argument);
            }
            _ => stack.extend(node.children()),
        }
    }
    found
}
