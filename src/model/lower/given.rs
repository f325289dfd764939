//! Cases and `where` clauses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::derivative::unnamed;
use super::lowerer::Lowerer;
use super::slot::Slot;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::{Energy, Equation, Roots, Unknown};
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::facts::Uses;
use crate::model::question::{Assignment, Given, Target};
use crate::model::units::function_argument;
use crate::resolve::{
    Clause, Entry, File, GIVEN, InstanceId, Local, Namespace, Node, Outcome, Role, Stop, Tree, advise, refuse,
};
use crate::syntax::limits::NESTING;
use crate::syntax::spelling::nearest;

/// The symbols, or time, that a function was declared with.
pub fn arguments_of(file: &File, function: &Name) -> Vec<Expr> {
    let symbol =
        |name: &Name| if file.symbols.role(name) == Some(Role::Time) { Expr::time() } else { Expr::symbol(name) };
    file.declarations.arguments[function].iter().map(symbol).collect()
}

impl Lowerer<'_> {
    pub fn case(&mut self, name: &Name, span: Span) -> Outcome<Given> {
        if self.memory.cases.pending.contains(name) {
            return refuse(format!("the case `{name}` includes itself"), span);
        }
        if let Some(known) = self.memory.cases.known.get(name).cloned() {
            self.log.charge(known.as_ref().map_or(0, |given| given.0.len()), span)?;
            return known.ok_or(Stop::Reported);
        }
        let Some(parts) = self.file.declarations.cases.get(name) else { return Err(self.no_case(name, span)) };
        NESTING.check(self.memory.cases.pending.len() + 1, span)?;
        self.memory.cases.pending.push(name.clone());
        let given = self.attempt(|lowerer| lowerer.read_case(parts));
        self.memory.cases.pending.pop();
        self.memory.cases.known.insert(name.clone(), given.clone());
        given.ok_or(Stop::Reported)
    }

    fn read_case(&mut self, parts: &[InstanceId]) -> Outcome<Given> {
        let (instances, mut all) = (&self.file.instances, Vec::new());
        for instance in parts.iter().map(|part| &instances[*part]) {
            let clause = instance.statement.clause().ok_or(Stop::Reported)?;
            all.extend(self.within(instance, |lowerer| lowerer.entries(clause))?);
        }
        let given = settled(all, instances[parts[0]].span)?;
        self.memory.units.clause(&given, parts.iter().map(|part| instances[*part].span));
        Ok(given)
    }

    fn no_case(&self, name: &Name, span: Span) -> Stop {
        let symbols = &self.file.symbols;
        if symbols.is_doubtful(name) {
            return Stop::Reported;
        }
        let error = Diagnostic::input(format!("no case is named `{name}`")).at(span);
        Stop::Refused(match nearest(&name.to_string(), symbols.names_in(Namespace::Cases).map(Name::to_string)) {
            Some(near) => error.did_you_mean(&near),
            None if self.role(name).is_some() => error.hint(format!("give it a value: `{name} = …`")),
            None => error.hint(format!("declare it with `case {name}: …`")),
        })
    }

    pub fn given(&mut self, clause: &Clause) -> Outcome<Given> {
        self.given_over(Given::default(), clause)
    }

    /// With the values of the case `given` for what the clause leaves open.
    pub fn given_in_full(&mut self, clause: &Clause) -> Outcome<Given> {
        let name = Name::new(GIVEN);
        let defaults = self.file.declarations.cases.contains_key(&name).then(|| self.case(&name, clause.span));
        self.given_over(defaults.transpose()?.unwrap_or_default(), clause)
    }

    fn given_over(&mut self, defaults: Given, clause: &Clause) -> Outcome<Given> {
        let given = settled([defaults.0, self.entries(clause)?].concat(), clause.span)?;
        let is_at_start = given.value_of(&Target::Time).is_some_and(|time| time.is_integer(0));
        if given.has_start() && !is_at_start && given.keeping(|target| !target.is_initial()).has_guess() {
            let hint = "a motion has its branch from its start: guess an initial value, as in `θ(0) ≈ 1.2`";
            return advise("a guess cannot choose among the instants of a motion", clause.span, hint);
        }
        self.memory.units.clause(&given, [clause.span]);
        Ok(given)
    }

    fn entries(&mut self, clause: &Clause) -> Outcome<Vec<Assignment>> {
        let read: Vec<_> = clause.entries.iter().map(|entry| self.attempt(|lowerer| lowerer.entry(entry))).collect();
        let read: Option<Vec<_>> = read.into_iter().collect();
        Ok(read.ok_or(Stop::Reported)?.into_iter().flat_map(|given| given.0).collect())
    }

    fn entry(&mut self, entry: &Entry) -> Outcome<Given> {
        match entry {
            Entry::Failed => Err(Stop::Reported),
            Entry::Case { stem, indices, span } => {
                self.indexed_name(stem, indices).and_then(|name| self.case(&name, *span))
            }
            Entry::Value { target, value } => self.assignment(target, value),
            Entry::Guess { target, value } => self.guess(target, value),
            Entry::Function { function, arguments, value } => self.function_value(function, arguments, value),
        }
    }

    fn function_value(&mut self, function: &Tree, dummies: &[Name], tree: &Tree) -> Outcome<Given> {
        let (name, slot) =
            (self.function_name(function, dummies.len())?, Slot::constant("beyond its argument, a function"));
        let inner = dummies
            .iter()
            .zip(0..)
            .fold(self.locals.clone(), |all, (dummy, index)| all.with(dummy, Local::Argument(index)));
        let outer = std::mem::replace(&mut self.locals, inner);
        let (value, arguments) = (self.scalar_in(slot, tree), arguments_of(self.file, &name));
        self.locals = outer;
        let value = value?;
        if let Some(argument) = arguments.iter().find(|argument| value.contains(|kind| kind == argument.kind())) {
            let hint = "declare the function with an argument that is no parameter";
            return advise(format!("`{name}` was declared with `{argument:?}` as its argument"), tree.span, hint);
        } else if arguments.len() == 1 {
            self.memory.units.function_value(&name, &value, tree.span);
        }
        let value = value.replace(|node| {
            (0..arguments.len()).find(|index| *node == function_argument(*index)).map(|index| arguments[index].clone())
        });
        Ok(Given(vec![Assignment { target: Target::Function { name, arguments }, value }]))
    }

    /// Of an equation or a case among the arguments of a built-in.
    pub(super) fn listed_values(&mut self, argument: &Tree) -> Outcome<Given> {
        match &argument.node {
            Node::Equation(target, value) => self.assignment(target, value),
            Node::Guess(target, value) => self.guess(target, value),
            Node::Label(stem, indices) => {
                self.indexed_name(stem, indices).and_then(|name| self.case(&name, argument.span))
            }
            _ => Err(Stop::Reported),
        }
    }

    fn guess(&mut self, left: &Tree, right: &Tree) -> Outcome<Given> {
        use Target::{Coordinate, InitialCoordinate, InitialSpeed, Speed};
        let guessed = |own: Assignment| match own.target {
            Coordinate(_) | InitialCoordinate(_) | Speed(_) | InitialSpeed(_) => {
                Ok(Assignment { target: Target::Guess(Box::new(own.target)), ..own })
            }
            _ => advise("only a coordinate or its speed can be guessed", left.span, "give this value with `=`"),
        };
        let all: Vec<Assignment> = self.assignment(left, right)?.0.into_iter().map(guessed).collect::<Outcome<_>>()?;
        let values: Vec<Expr> = all.iter().map(|own| own.value.clone()).collect();
        self.check_slot(Slot::constant("a guess"), &values, right.span).map(|()| Given(all))
    }

    pub(super) fn assignment(&mut self, left: &Tree, right: &Tree) -> Outcome<Given> {
        let (targets, values) = self.sides(left, right)?;
        values.check_length(right.span)?;
        let mut all = Vec::new();
        for (part, value) in targets.parts().iter().zip(values.parts()) {
            if !targets.is_scalar() && part == value && part.as_number().is_some() {
                continue;
            }
            if let Some(mode) = part.kind().as_mode() {
                all.push(self.mode_entry(mode, value, right.span)?);
                continue;
            }
            if let Kind::Quantity(Quantity::Energy(Energy::Momentum { of }), _) = unnamed(part).kind() {
                let (target, equation) =
                    (Target::Speed(of.coordinate.clone()), Equation { left: part.clone(), right: value.clone() });
                self.check_value(&target, value, right)?;
                all.push(Assignment {
                    value: Expr::quantity(Roots::Solve { equation, unknown: Unknown(target.expr()) }),
                    target,
                });
                continue;
            }
            let target = self.target_among_speeds(part, left.span)?.or_else(|| self.target(&unnamed(part)));
            let Some(target) = target else { return Err(self.no_target(left)) };
            self.check_value(&target, value, right)?;
            self.memory.units.assigned(&target.expr(), value, left.span.to(right.span));
            all.push(Assignment { target, value: value.clone() });
        }
        Ok(Given(all))
    }

    fn target(&self, expr: &Expr) -> Option<Target> {
        let (initial, inner) = if let Kind::Initial(inner) = expr.kind() { (true, inner) } else { (false, expr) };
        Some(match (inner.kind(), self.memory.facts.coordinate_under(inner).cloned(), initial) {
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
            Node::Name(name) if matches!(self.role(name), Some(Role::Const)) => {
                format!("override a `const` on the command line: `--set {name}=…`")
            }
            Node::Unspecified { .. } => "give the whole function, as in `f(x) = x^2`".to_owned(),
            _ => "a case sets parameters, functions, `t`, and the state now or at the start; try `solve`".to_owned(),
        };
        Diagnostic::input(format!("`{written}` cannot be given a value")).at(left.span).hint(hint).into()
    }

    fn check_value(&mut self, target: &Target, value: &Expr, tree: &Tree) -> Outcome<()> {
        let span = tree.span;
        let fixed = Uses::INITIAL | Uses::CHART | Uses::SYSTEM;
        let slot = match target {
            Target::Parameter(_) | Target::Function { .. } | Target::Closed(_) | Target::Stuck(_) | Target::Gap(..) => {
                Slot::constant("the value of a parameter")
            }
            Target::InitialCoordinate(_)
            | Target::InitialSpeed(_)
            | Target::InitialNamedSpeed(_)
            | Target::Guess(_) => Slot::constant("an initial value").and(fixed),
            Target::Time => Slot::constant("the value of `t`").and(fixed | Uses::SOLUTION),
            Target::Coordinate(_) | Target::Speed(_) | Target::NamedSpeed(_) | Target::Acceleration(_) => {
                Slot::geometric("a value after `where`").and(fixed | Uses::SPEED | Uses::SOLUTION)
            }
        };
        self.check_terms(slot, &[apart_from_found(value)], &[tree]).map_err(|stop| {
            let typed = self.quote(span);
            let measure = typed.split_once(' ').filter(|(number, _)| number.parse::<f64>().is_ok());
            match (stop, measure.filter(|(_, word)| crate::units::defined(word).is_some())) {
                (Stop::Refused(error), Some((number, word))) => Diagnostic { hints: Vec::new(), ..error }
                    .hint(format!("`{word}` is a name in this file; for the unit write `{number} [{word}]`"))
                    .into(),
                (stop, _) => stop,
            }
        })?;
        if self.rational(value).is_none_or(|number| number >= 0) {
            return Ok(());
        }
        let is_positive = |name: &Name| self.role(name) == Some(Role::Parameter { positive: true });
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

/// With a name in the place of each root and operator, whose own variables are not free.
pub(super) fn apart_from_found(value: &Expr) -> Expr {
    value.replace(|node| node.kind().is_procedural().then(|| Expr::symbol(&Name::new("·found"))))
}

/// Keeps the last value of each target, and refuses values that go round in a circle.
pub(super) fn settled(mut all: Vec<Assignment>, span: Span) -> Outcome<Given> {
    let mut seen = FxHashSet::default();
    all.reverse();
    all.retain(|own| seen.insert(if let Target::Guess(inner) = &own.target { &**inner } else { &own.target }.clone()));
    all.reverse();
    let circle = unsettled(&all);
    if circle.is_empty() {
        return Ok(Given(all));
    }
    let names: Vec<_> = circle.into_iter().take(8).map(|index| key_text(&key(&all[index].target))).collect();
    refuse(format!("these values go round in a circle: {}", names.join(", ")), span)
}

/// The indices of the values that are left once all that rest on settled ones are taken away.
fn unsettled(all: &[Assignment]) -> Vec<usize> {
    let open = || all.iter().enumerate().filter(|(_, one)| one.value.as_number().is_none());
    let indices: FxHashMap<_, _> = open().map(|(index, one)| (key(&one.target), index)).collect();
    let (mut waits, mut users) = (vec![0_usize; all.len()], vec![Vec::new(); all.len()]);
    for (index, one) in open() {
        for needed in mentions(&one.value).iter().filter_map(|mentioned| indices.get(mentioned)) {
            waits[index] += 1;
            users[*needed].push(index);
        }
    }
    let mut ready: Vec<_> = (0..all.len()).filter(|index| waits[*index] == 0).collect();
    while let Some(index) = ready.pop() {
        for user in &users[index] {
            waits[*user] -= 1;
            ready.extend((waits[*user] == 0).then_some(*user));
        }
    }
    (0..all.len()).filter(|index| waits[*index] > 0).collect()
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
        Kind::Symbol(name) | Kind::Named(name, _) => name.to_string(),
        _ => "t".into(),
    }
}

/// The keys of the targets that a value could depend on.
fn mentions(value: &Expr) -> Vec<Expr> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack = vec![value];
    while let Some(node) = stack.pop() {
        match node.kind() {
            kind if !seen.insert(node) || kind.is_procedural() => {}
            Kind::Symbol(_) | Kind::Time => found.push(node.clone()),
            Kind::Rate(inner) if inner.as_symbol().is_some() => found.push(node.clone()),
            Kind::Initial(inner) => found.extend(mentions(inner).into_iter().map(Expr::initial)),
            Kind::Unspecified { name, arguments, .. } => {
                found.push(Expr::symbol(name));
                stack.extend(arguments);
            }
            _ => stack.extend(node.children()),
        }
    }
    found
}
