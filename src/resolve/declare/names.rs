//! The symbols that each statement declares.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::implicit::{bare_names, check_not_products};
use super::loops::{Pass, Passes, written_out};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{BodyId, Function, Name};
use crate::resolve::locals::Locals;
use crate::resolve::log::{Outcome, advise};
use crate::resolve::read::Resolver;
use crate::resolve::symbols::{InstanceId, Mention, Namespace, Role, Symbol, Symbols};
use crate::syntax::spelling::{name_of, nearest, undotted};
use crate::syntax::{Argument, Chain, Declared, Label, Run, Statement, StatementKind, Token, Word};
use crate::units::read_coherent_unit;

/// What the declarations say beyond the symbol table.
#[derive(Default)]
pub struct Declarations {
    /// Those that have a value.
    pub constants: FxHashMap<Name, i64>,
    /// The model's, in the order of the file.
    pub coordinates: Vec<Name>,
    pub chart: Option<ChartNames>,
    /// The argument that each function was declared with.
    pub arguments: FxHashMap<Name, Vec<Name>>,
    pub bodies: IndexVec<BodyId, InstanceId>,
    /// A case has one statement, and any number more in loops.
    pub cases: FxHashMap<Name, Vec<InstanceId>>,
}

/// The coordinates of the chart, new and kept.
#[derive(Default)]
pub struct ChartNames {
    pub in_order: Vec<Name>,
    pub spans: FxHashMap<Name, Span>,
    /// Whether a statement has no colon, so that the coordinates which none places follow from the constraints.
    pub allows_dependents: bool,
}

/// The case that the values of parameters go to.
pub const GIVEN: &str = "given";

impl Declarations {
    pub fn is_in_chart(&self, name: &Name) -> bool {
        self.chart.as_ref().is_some_and(|chart| chart.spans.contains_key(name))
    }
}

struct Declarer<'r, 'a, 's> {
    constants: Constants<'r, 'a, 's>,
    declarations: Declarations,
    /// Explicit and implicit coordinates are declared apart, and then sorted by where they stand.
    coordinates: Vec<(InstanceId, Span, Name)>,
    /// The label of each case's one statement outside loops.
    cases: FxHashMap<Name, Span>,
}

pub fn declare<'a>(
    resolver: &mut Resolver,
    statements: &'a [Statement],
    overrides: &[(String, i64)],
) -> (Declarations, Passes<'a>) {
    let constants = Constants::new(resolver, overrides);
    let mut declarer = Declarer {
        constants,
        declarations: Declarations::default(),
        coordinates: Vec::new(),
        cases: FxHashMap::default(),
    };
    let constant_names = declarer.declare_constants(statements);
    check_overrides(declarer.constants.resolver, overrides, &constant_names);
    let mut passes = written_out(&mut declarer.constants, statements);
    declarer.each(&mut passes, Declarer::declare_explicit);
    declarer.each(&mut passes, Declarer::declare_implicit);
    declarer.each(&mut passes, Declarer::declare_chart);
    declarer.each(&mut passes, Declarer::declare_components);
    declarer.each(&mut passes, Declarer::declare_values);
    declarer.each(&mut passes, Declarer::declare_variables);
    declarer.constants.resolver.is_complete = true;
    declarer.each(&mut passes, |declarer, _, pass| {
        check_not_products(declarer.constants.resolver, pass.statement, &pass.locals)
    });
    let Declarer { mut constants, mut declarations, mut coordinates, .. } = declarer;
    for (name, span) in constant_names {
        let value = constants.value(&name, span);
        declarations.constants.extend(constants.resolver.log.keep(value).map(|value| (name, value)));
    }
    coordinates.sort();
    declarations.coordinates = coordinates.into_iter().map(|(.., name)| name).collect();
    (declarations, passes)
}

fn check_overrides(resolver: &mut Resolver, overrides: &[(String, i64)], known: &[(Name, Span)]) {
    for (typed, _) in overrides {
        if resolver.symbols.role(&name_of(typed)) != Some(Role::Const) && resolver.symbols.is_whole() {
            let error = Diagnostic::input(format!("`--set {typed}=…` has no `const {typed}` to override"));
            resolver.log.report(match nearest(typed, known.iter().map(|(name, _)| name.to_string())) {
                Some(near) => error.hint(format!("did you mean `{near}`?")),
                None => error.hint(format!("declare it in the file: `const {typed} = 3`")),
            });
        }
    }
}

impl<'a> Declarer<'_, 'a, '_> {
    fn symbols(&mut self) -> &mut Symbols {
        &mut self.constants.resolver.symbols
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        let outcome = work(self);
        self.constants.resolver.log.keep(outcome)
    }

    fn each(&mut self, passes: &mut Passes<'a>, declare: fn(&mut Self, InstanceId, &mut Pass<'a>) -> Outcome<()>) {
        for (id, pass) in passes.iter_mut_enumerated() {
            if self.constants.resolver.log.is_exhausted() {
                break;
            }
            self.attempt(|declarer| declare(declarer, id, pass));
        }
    }

    fn declare_all<T>(&mut self, all: &[T], declare: impl Fn(&mut Self, &T) -> Outcome<()>) {
        for declared in all {
            self.attempt(|declarer| declare(declarer, declared));
        }
    }

    fn declare_constants(&mut self, statements: &'a [Statement]) -> Vec<(Name, Span)> {
        let (mut names, locals) = (Vec::new(), Locals::default());
        for statement in statements {
            if let StatementKind::Const(label, value) = &statement.kind
                && let Some(name) = self.attempt(|declarer| declarer.introduce(label, Role::Const, &locals))
            {
                self.constants.define(name.clone(), value, &locals);
                names.push((name, label.span));
            }
        }
        names
    }

    /// The s of `characteristic(s, …)` and the u of `integral(E, u, …)` are real parameters, unless the file has declared them.
    fn declare_variables(&mut self, _: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        let mut runs: Vec<&Run> = match &pass.statement.kind {
            StatementKind::Let(_, value) | StatementKind::Derive { value, .. } => vec![value],
            StatementKind::Expect { claim, .. } => {
                [&claim.first].into_iter().chain(claim.rest.iter().map(|(_, run)| run)).collect()
            }
            _ => Vec::new(),
        };
        while let Some(run) = runs.pop() {
            for (index, item) in run.items.iter().enumerate() {
                let Token::Round(arguments) = &item.token else { continue };
                runs.extend(arguments.iter().filter_map(Argument::as_run));
                let place = match index.checked_sub(1).map(|before| &run.items[before].token) {
                    Some(Token::Word(word)) if self.symbols().role(&word.name).is_none() => {
                        ["characteristic", "integral"].iter().position(|own| *own == word.text)
                    }
                    _ => None,
                };
                let label = place
                    .and_then(|place| arguments.get(place)?.as_run()?.as_label())
                    .filter(|label| label.indices.is_empty());
                if let Some(label) = label.filter(|label| {
                    self.symbols().role(&label.word.name).is_none() && label.word.name.subscript() != Some("0")
                }) {
                    self.introduce(&label, Role::Parameter { positive: false }, &pass.locals)?;
                }
            }
        }
        Ok(())
    }

    fn declare_explicit(&mut self, id: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        let locals = &pass.locals;
        match &pass.statement.kind {
            StatementKind::Parameters(all) => {
                self.declare_all(all, |declarer, declared| match may_be_initial(declared) {
                    true => Ok(()),
                    false => declarer.declare_parameter(declared, locals),
                });
                if let Some(first) = all.iter().find(|declared| declared.value.is_some()) {
                    let word = Word { text: GIVEN.to_owned(), name: Name::new(GIVEN), span: first.label.span };
                    pass.name = Some(self.declare_case(
                        &Label { word, indices: Vec::new(), span: first.label.span },
                        id,
                        locals,
                    )?);
                }
            }
            StatementKind::Coordinates(all) => self.declare_all(all, |declarer, declared| {
                let name = declarer.declare_coordinate(&declared.label, id, locals)?;
                declarer.declare_unit(&name, declared)
            }),
            StatementKind::Functions(all) => self.declare_all(all, |declarer, (declared, arguments)| {
                let name = declarer.introduce(&declared.label, Role::Function, locals)?;
                declarer
                    .declarations
                    .arguments
                    .insert(name.clone(), arguments.iter().map(|own| own.name.clone()).collect());
                declarer.declare_unit(&name, declared)
            }),
            StatementKind::Body { label, .. } => {
                pass.name = Some(self.introduce(label, Role::Body(self.declarations.bodies.next_idx()), locals)?);
                self.declarations.bodies.push(id);
            }
            kind @ (StatementKind::Let(label, value) | StatementKind::Derive { label: Some(label), value, .. }) => {
                let role = if matches!(kind, StatementKind::Let(..)) { Role::Let(id) } else { Role::Result(id) };
                let name = self.introduce(label, role, locals)?;
                self.constants.define(name.clone(), value, locals);
                pass.name = Some(name);
            }
            StatementKind::Const(label, _) if locals.depth() > 0 => {
                self.symbols().doubt(&label.word.name);
                return advise("a `const` cannot stand in a loop", label.span, "use `let`, or move it out of the loop");
            }
            StatementKind::Speeds(all) => self.declare_all(&named_speeds(all), |declarer, label| {
                declarer.introduce(label, Role::Speed(id), locals).map(drop)
            }),
            StatementKind::Frame(label, _) => pass.name = Some(self.introduce(label, Role::Frame(id), locals)?),
            StatementKind::Constraint(label, ..) => {
                pass.name = Some(self.declare_part(label, Role::Constraint, locals)?)
            }
            StatementKind::Part(kind, label, _) => {
                pass.name = Some(self.declare_part(label, Role::Part(*kind, id), locals)?)
            }
            StatementKind::Case(label, _) => pass.name = Some(self.declare_case(label, id, locals)?),
            _ => {}
        }
        Ok(())
    }

    fn declare_parameter(&mut self, declared: &Declared, locals: &Locals) -> Outcome<()> {
        let name = self.introduce(&declared.label, Role::Parameter { positive: !declared.real }, locals)?;
        self.declare_unit(&name, declared)
    }

    /// `θ₀ = 30°` is an initial value if θ is a coordinate, which is known only now.
    fn declare_values(&mut self, _: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        let StatementKind::Parameters(all) = &pass.statement.kind else { return Ok(()) };
        self.declare_all(all, |declarer, declared| {
            let stem = Name::new(declared.label.word.name.stem());
            match may_be_initial(declared) && !declarer.symbols().role(&stem).is_some_and(Role::is_coordinate) {
                true => declarer.declare_parameter(declared, &pass.locals),
                false => Ok(()),
            }
        });
        Ok(())
    }

    fn declare_part(&mut self, label: &Label, role: Role, locals: &Locals) -> Outcome<Name> {
        let name = self.constants.label(label, locals)?;
        if let Some(first) = self.symbols().find(Namespace::Constraints, &name) {
            let what = if role == Role::Constraint && first.role == role { "constraint" } else { "part" };
            return Err(twice(&format!("the {what} `{name}`"), label, first.span, locals).into());
        }
        self.insert(&name, label, role);
        Ok(name)
    }

    fn declare_case(&mut self, label: &Label, id: InstanceId, locals: &Locals) -> Outcome<Name> {
        let name = self.constants.label(label, locals)?;
        if locals.depth() == 0 && name != Name::new(GIVEN) {
            let first = *self.cases.entry(name.clone()).or_insert(label.span);
            if first != label.span {
                return Err(twice(&format!("the case `{name}`"), label, first, locals).into());
            }
        }
        if !self.declarations.cases.contains_key(&name) {
            self.insert(&name, label, Role::Case);
        }
        self.declarations.cases.entry(name.clone()).or_default().push(id);
        Ok(name)
    }

    fn declare_coordinate(&mut self, label: &Label, id: InstanceId, locals: &Locals) -> Outcome<Name> {
        let name = self.introduce(label, Role::Coordinate, locals)?;
        self.coordinates.push((id, label.span, name.clone()));
        Ok(name)
    }

    /// The bare undeclared names of a position or an attitude are coordinates.
    fn declare_implicit(&mut self, id: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        self.declare_all(&bare_names(pass.statement), |declarer, label| {
            let stem = &label.word.name;
            let is_vector = declarer.symbols().role(stem).is_some_and(Role::may_be_vector);
            let is_dotted = stem.stem().chars().count() == 1 && undotted(&label.word.text).is_some();
            if !is_vector && !is_dotted && pass.locals.find(stem).is_none() {
                let name = declarer.constants.label(label, &pass.locals)?;
                if declarer.symbols().role(&name).is_none() {
                    declarer.declare_coordinate(label, id, &pass.locals)?;
                }
            }
            Ok(())
        });
        Ok(())
    }

    /// Whether a named speed is a vector is not known yet, so each that could be has names for its components.
    fn declare_components(&mut self, id: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        let StatementKind::Speeds(all) = &pass.statement.kind else { return Ok(()) };
        for label in
            named_speeds(all).iter().filter(|own| own.indices.is_empty() && own.word.name.subscript().is_none())
        {
            for name in (1..=3).map(|index| Name::subscripted(label.word.name.stem(), index)) {
                if self.symbols().role(&name).is_none() {
                    self.insert(&name, label, Role::Speed(id));
                }
            }
        }
        Ok(())
    }

    fn declare_chart(&mut self, _: InstanceId, pass: &mut Pass<'a>) -> Outcome<()> {
        let StatementKind::Chart(coordinates, equations) = &pass.statement.kind else { return Ok(()) };
        self.declarations.chart.get_or_insert_default().allows_dependents |= equations.is_empty();
        self.declare_all(coordinates, |declarer, declared| {
            let (label, locals) = (&declared.label, &pass.locals);
            let name = declarer.constants.label(label, locals)?;
            if let Some(first) = declarer.declarations.chart.as_ref().and_then(|chart| chart.spans.get(&name)) {
                return Err(twice(&format!("the chart's coordinate `{name}`"), label, *first, locals).into());
            }
            match declarer.symbols().role(&name) {
                Some(Role::Coordinate) => declarer.symbols().mention(Mention::of(label, Namespace::Values)),
                _ => drop(declarer.introduce(label, Role::ChartCoordinate, locals)?),
            }
            let chart = declarer.declarations.chart.get_or_insert_default();
            chart.spans.insert(name.clone(), label.span);
            chart.in_order.push(name.clone());
            declarer.declare_unit(&name, declared)
        });
        Ok(())
    }

    fn declare_unit(&mut self, name: &Name, declared: &Declared) -> Outcome<()> {
        let Some(run) = &declared.unit else { return Ok(()) };
        let unit = read_coherent_unit(run)?;
        match self.symbols().set_unit(name, unit.clone()) {
            Some(first) if first.dimension != unit.dimension => {
                Err(Diagnostic::input(format!("`{name}` has another unit already")).at(run.span).into())
            }
            _ => Ok(()),
        }
    }

    fn introduce(&mut self, label: &Label, role: Role, locals: &Locals) -> Outcome<Name> {
        let name = self.constants.label(label, locals).inspect_err(|_| self.symbols().doubt(&label.word.name))?;
        let text = label.word.text.as_str();
        let reserved = Function::ALL.iter().any(|(_, function)| *function == text) || matches!(text, "in" | "where");
        if reserved && label.indices.is_empty() {
            return advise(format!("`{text}` belongs to the language"), label.span, "choose another name");
        }
        if let Some((under, _)) = undotted(text).filter(|(under, _)| under.stem().chars().count() == 1) {
            let message = format!("this is a time derivative of `{under}`, and cannot be declared");
            return advise(message, label.span, "a coordinate brings its speed with it; name anything else otherwise");
        }
        match self.symbols().get(&name) {
            Some(Symbol { role: role @ (Role::Time | Role::Pi), .. }) => {
                let message = format!("`{text}` is {}, and cannot be declared", role.description());
                advise(message, label.span, "use it without declaring it, or choose another name")
            }
            Some(first) => Err(twice(&format!("`{name}`"), label, first.span, locals).into()),
            None => {
                self.insert(&name, label, role);
                Ok(name)
            }
        }
    }

    fn insert(&mut self, name: &Name, label: &Label, role: Role) {
        let family = (!label.indices.is_empty()).then(|| label.word.name.clone());
        self.symbols().insert(Symbol { name: name.clone(), role, span: label.span, family, unit: None });
    }
}

fn named_speeds(entries: &[Chain]) -> Vec<Label> {
    entries.iter().filter(|entry| !entry.rest.is_empty()).filter_map(|entry| entry.first.as_label()).collect()
}

fn may_be_initial(declared: &Declared) -> bool {
    declared.value.is_some() && declared.label.word.name.subscript() == Some("0")
}

fn twice(what: &str, label: &Label, first: Span, locals: &Locals) -> Diagnostic {
    let error = Diagnostic::input(format!("{what} is declared twice"));
    if first == label.span {
        let index = locals.names().last().map_or("i".into(), Name::to_string);
        let stem = label.word.text.strip_suffix(&format!("_{index}")).unwrap_or(&label.word.text);
        let hint = format!("give each pass a name of its own, such as `{stem}[{index}]`");
        return error.label(first, "on each pass of the loop").hint(hint);
    }
    error.label(first.max(label.span), "declared again here").label(first.min(label.span), "first declared here")
}
