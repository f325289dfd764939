//! Writes out the loops, and gives every declared name its role.

use super::builder::{Builder, Outcome, advise, refuse};
use super::read::Builtin;
use super::scope::{Definition, Entry, Instance, Local, Role};
use super::{Coordinate, OpenFunction, Parameter};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Function, Name};
use crate::syntax::limits::STATEMENTS;
use crate::syntax::spelling::{name_of, nearest, undotted};
use crate::syntax::{Argument, Declared, Form, Item, Label, Run, Statement, Token, Word};

impl<'a> Builder<'a> {
    pub fn declare(&mut self, statements: &'a [Statement]) {
        self.declare_constants(statements);
        for statement in statements {
            let before = self.instances.len();
            if self.attempt(|builder| builder.expand(statement)).is_none() {
                self.instances.truncate(before);
                self.doubt(statement);
            }
        }
        self.each(Self::declare_explicit);
        self.each(Self::declare_implicit);
        self.each(Self::declare_chart);
        self.system.declared = self.scope.declared().cloned().collect();
        self.system.declared.sort();
        self.order_coordinates();
        self.scope.complete = true;
        self.each(Self::check_implicit);
    }

    fn declare_constants(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            if let Form::Const(label, value) = &statement.form {
                self.attempt(|builder| builder.define(label, value, Role::Const));
            }
        }
        let known: Vec<_> = self.definitions.iter().map(|definition| definition.name.clone()).collect();
        for (typed, _) in self.overrides {
            if !known.contains(&name_of(typed)) && self.scope.doubtful.is_empty() {
                let error = Diagnostic::input(format!("`--set {typed}=…` has no `const {typed}` to override"));
                self.report(match nearest(typed, known.iter().map(Name::to_string)) {
                    Some(near) => error.hint(format!("did you mean `{near}`?")),
                    None => error.hint(format!("declare it in the file: `const {typed} = 3`")),
                });
            }
        }
    }

    fn expand(&mut self, statement: &'a Statement) -> Outcome<()> {
        let Form::For(range, body) = &statement.form else {
            self.instances.push(Instance { statement, locals: self.locals.clone() });
            return Ok(());
        };
        self.check_index_name(&range.index)?;
        let (from, to) = (self.read(&range.from)?, self.read(&range.to)?);
        for index in self.range(&from, &to, range.span)? {
            self.charge((1 + body.len()) * (1 + self.locals.len()), range.span)?;
            let pass = |builder: &mut Self| body.iter().try_for_each(|inner| builder.expand(inner));
            self.with_local(&range.index.name, Local::Index(index), pass)?;
            STATEMENTS.check(self.instances.len(), range.span)?;
        }
        Ok(())
    }

    /// Keeps the names of a loop that could not be written out from raising more errors.
    fn doubt(&mut self, statement: &Statement) {
        let labels = match &statement.form {
            Form::For(range, body) => {
                self.scope.doubtful.insert(range.index.name.clone());
                return body.iter().for_each(|inner| self.doubt(inner));
            }
            Form::Parameters(all) | Form::Coordinates(all) | Form::Chart(all, _) => {
                all.iter().map(|one| &one.label).collect()
            }
            Form::Functions(all) => all.iter().map(|(one, _)| &one.label).collect(),
            Form::Body { label, .. } | Form::Derive { label: Some(label), .. } => vec![label],
            Form::Constraint(label, _) | Form::Let(label, _) | Form::Case(label, _) | Form::Const(label, _) => {
                vec![label]
            }
            _ => Vec::new(),
        };
        let implicit = bare_names(statement);
        self.scope.doubtful.extend(labels.into_iter().chain(&implicit).map(|label| label.word.name.clone()));
    }

    fn check_index_name(&self, index: &Word) -> Outcome<()> {
        match self.scope.role(&index.name) {
            Some(role @ (Role::Time | Role::Pi)) => {
                refuse(format!("`{}` is {}, and cannot count a loop", index.name, role.description()), index.span)
            }
            _ => Ok(()),
        }
    }

    fn declare_explicit(&mut self, statement: &'a Statement) -> Outcome<()> {
        match &statement.form {
            Form::Parameters(all) => self.declare_all(all, Self::declare_parameter),
            Form::Coordinates(all) => self.declare_all(all, |builder, declared| {
                let name = builder.declare_coordinate(&declared.label)?;
                builder.declare_unit(&name, declared)
            }),
            Form::Functions(all) => self.declare_all(all, Self::declare_function),
            Form::Body { label, .. } => {
                let name = self.introduce(label, Role::Body(self.mechanism.bodies.len()))?;
                self.mechanism.add_body(name, self.current);
            }
            Form::Let(label, value) | Form::Derive { label: Some(label), value, .. } => {
                self.define(label, value, Role::Definition)?;
            }
            Form::Const(label, _) if !self.locals.is_empty() => {
                self.scope.doubtful.insert(label.word.name.clone());
                return advise("a `const` cannot stand in a loop", label.span, "use `let`, or move it out of the loop");
            }
            Form::Constraint(label, _) => {
                let name = self.label_name(label)?;
                if let Some(first) = self.scope.constraints.get(&name) {
                    return Err(self.twice(&format!("the constraint `{name}`"), label, *first).into());
                }
                self.scope.constraints.insert(name, label.span);
            }
            Form::Case(label, _) => self.declare_case(label)?,
            _ => {}
        }
        Ok(())
    }

    fn declare_all<T>(&mut self, all: &[T], declare: impl Fn(&mut Self, &T) -> Outcome<()>) {
        for declared in all {
            self.attempt(|builder| declare(builder, declared));
        }
    }

    fn declare_parameter(&mut self, declared: &Declared) -> Outcome<()> {
        let name = self.introduce(&declared.label, Role::Parameter)?;
        let span = declared.label.span;
        self.system.parameters.push(Parameter { name: name.clone(), positive: !declared.real, unit: None, span });
        self.declare_unit(&name, declared)
    }

    fn declare_coordinate(&mut self, label: &Label) -> Outcome<Name> {
        let name = self.introduce(label, Role::Coordinate)?;
        self.system.coordinates.push(Coordinate { name: name.clone(), unit: None, force_unit: None, span: label.span });
        Ok(name)
    }

    fn declare_function(&mut self, (declared, argument): &(Declared, Word)) -> Outcome<()> {
        let name = self.introduce(&declared.label, Role::Function(self.system.functions.len()))?;
        let is_time = self.scope.role(&argument.name) == Some(Role::Time);
        let argument = if is_time { Expr::time() } else { Expr::symbol(&argument.name) };
        self.system.functions.push(OpenFunction { name: name.clone(), argument, span: declared.label.span });
        self.declare_unit(&name, declared)
    }

    fn define(&mut self, label: &Label, value: &'a Run, role: fn(usize) -> Role) -> Outcome<()> {
        let name = self.introduce(label, role(self.definitions.len()))?;
        self.definitions.push(Definition { name, value, locals: self.locals.clone(), span: label.span });
        Ok(())
    }

    /// The bare undeclared names of a position or an attitude are coordinates.
    fn declare_implicit(&mut self, statement: &'a Statement) -> Outcome<()> {
        for label in bare_names(statement) {
            let stem = &label.word.name;
            let is_vector = matches!(self.scope.role(stem), Some(Role::Body(_) | Role::Definition(_)));
            let is_dotted = stem.stem().chars().count() == 1 && undotted(&label.word.text).is_some();
            if is_vector || is_dotted || self.local(stem).is_some() {
                continue;
            }
            self.attempt(|builder| {
                let name = builder.label_name(&label)?;
                if builder.scope.role(&name).is_none() {
                    builder.declare_coordinate(&label)?;
                }
                Ok(())
            });
        }
        Ok(())
    }

    fn check_implicit(&mut self, statement: &'a Statement) -> Outcome<()> {
        for Label { word, indices, span } in bare_names(statement) {
            let declares = self.scope.entry(&word.name).is_some_and(|entry| entry.span == span) && indices.is_empty();
            if !declares || Builtin::named(&word.text).is_some() {
                continue;
            }
            if let Some(product) = self.read_with(|reader| Ok(reader.as_product(&word)))? {
                let message = format!("`{}` could be a new coordinate or the product `{product}`", word.text);
                return advise(message, span, format!("write `{product}`, or declare `coord {}`", word.text));
            }
        }
        Ok(())
    }

    fn declare_chart(&mut self, statement: &'a Statement) -> Outcome<()> {
        let Form::Chart(coordinates, _) = &statement.form else { return Ok(()) };
        self.mechanism.has_chart = true;
        self.declare_all(coordinates, |builder, declared| {
            let label = &declared.label;
            let name = builder.label_name(label)?;
            if let Some(first) = builder.mechanism.chart_names.get(&name) {
                return Err(builder.twice(&format!("the chart's coordinate `{name}`"), label, *first).into());
            }
            if builder.scope.role(&name) != Some(Role::Coordinate) {
                builder.introduce(label, Role::ChartCoordinate)?;
            }
            builder.mechanism.chart_names.insert(name.clone(), label.span);
            builder.declare_unit(&name, declared)
        });
        Ok(())
    }

    /// Explicit and implicit coordinates were declared apart, but stand in the order of the file.
    fn order_coordinates(&mut self) {
        let mut places = rustc_hash::FxHashMap::default();
        self.each(|builder, statement| {
            let labels = match &statement.form {
                Form::Coordinates(all) => all.iter().map(|declared| declared.label.clone()).collect(),
                _ => bare_names(statement),
            };
            for label in labels {
                let Ok(name) = builder.label_name(&label) else { continue };
                if builder.scope.entry(&name).is_some_and(|entry| entry.span == label.span) {
                    let place = places.len();
                    places.entry(name).or_insert(place);
                }
            }
            Ok(())
        });
        self.system.coordinates.sort_by_key(|coordinate| places.get(&coordinate.name).copied());
    }

    fn introduce(&mut self, label: &Label, role: Role) -> Outcome<Name> {
        let stem = &label.word.name;
        let name = self.label_name(label).inspect_err(|_| self.scope.doubtful.extend([stem.clone()]))?;
        let text = label.word.text.as_str();
        let reserved = Function::ALL.iter().any(|(_, function)| *function == text) || matches!(text, "in" | "where");
        if reserved && label.indices.is_empty() {
            return advise(format!("`{text}` belongs to the language"), label.span, "choose another name");
        }
        if let Some((under, _)) = undotted(text).filter(|(under, _)| under.stem().chars().count() == 1) {
            let message = format!("this is a time derivative of `{under}`, and cannot be declared");
            return advise(message, label.span, "a coordinate brings its speed with it; name anything else otherwise");
        }
        match self.scope.entry(&name) {
            Some(Entry { role: role @ (Role::Time | Role::Pi), .. }) => {
                let message = format!("`{text}` is {}, and cannot be declared", role.description());
                advise(message, label.span, "use it without declaring it, or choose another name")
            }
            Some(first) => Err(self.twice(&format!("`{name}`"), label, first.span).into()),
            None => {
                self.scope.insert(&name, stem, Entry { role, indexed: !label.indices.is_empty(), span: label.span });
                Ok(name)
            }
        }
    }

    pub fn twice(&self, what: &str, label: &Label, first: Span) -> Diagnostic {
        let error = Diagnostic::input(format!("{what} is declared twice"));
        if first == label.span {
            let index = self.locals.last().map_or("i".into(), |(index, _)| index.to_string());
            let hint = format!("give each pass a name of its own, such as `{}[{index}]`", label.word.text);
            return error.label(first, "on each pass of the loop").hint(hint);
        }
        error.label(first.max(label.span), "declared again here").label(first.min(label.span), "first declared here")
    }

    pub fn label_name(&mut self, label: &Label) -> Outcome<Name> {
        let indices = label.indices.iter().map(|index| self.read(index)).collect::<Outcome<Vec<_>>>()?;
        self.indexed_name(&label.word.name, &indices)
    }
}

/// The names that stand alone as a component of `at`, as the `angle` or in a turn of the `rotation`.
fn bare_names(statement: &Statement) -> Vec<Label> {
    fn inside(item: &Item) -> &[Argument] {
        if let Token::Round(arguments) = &item.token { arguments } else { &[] }
    }
    let Form::Body { fields, .. } = &statement.form else { return Vec::new() };
    let mut runs = Vec::new();
    for (field, run) in fields {
        match (field.text.as_str(), run.items.len()) {
            ("mass" | "inertia", _) => {}
            ("rotation", _) | (_, 1) => {
                runs.extend(run.items.iter().flat_map(inside).filter_map(Argument::as_run).chain([run]))
            }
            _ => runs.push(run),
        }
    }
    runs.into_iter().filter_map(Run::as_label).collect()
}
