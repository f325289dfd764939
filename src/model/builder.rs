//! The order in which a resolved file becomes a system. Only this file adds to the system.

use std::collections::BTreeSet;

use super::facts::FactCache;
use super::handout::Asked;
use super::lost_values;
use super::lower::{Lowerer, Memory, Stage};
use super::mechanism::Joint;
use super::phase::Duty;
use super::question::{Case, Given, Target};
use super::statements::{self, Contribution, Placements};
use super::system::{Assumption, Chart, Constraint, Coordinate, Load, OpenFunction, Parameter, System};
use super::units::{self, UnitRecord};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Name};
use crate::resolve::{File, GIVEN, Instance, Log, Namespace, Outcome, Role, Statement, Stop, advise, resolve};

struct Builder<'a> {
    file: &'a File<'a>,
    system: System,
    memory: Memory,
    log: Log,
    /// Of the coefficients of restitution, which the file may well assume itself.
    bounds: Vec<Assumption>,
}

/// The system that this text describes, with `constants` overriding its `const`s, or all its errors.
pub fn build(source: &str, constants: &[(String, i64)]) -> Result<System, Vec<Diagnostic>> {
    let (file, mut log) = resolve(source, constants);
    let record = UnitRecord::new(&file.symbols, units_among_names(&file, &mut log));
    let mut builder = Builder::new(&file, log, record);
    builder.add_model();
    builder.each(Stage::Questions, Builder::add_question);
    builder.add_momenta();
    builder.add_joints();
    builder.add_branch();
    builder.system.handout.chart = builder.system.chart.clone();
    let has_degrees = |instance: &Instance| {
        ["°", "deg"].iter().any(|sign| source[instance.span.start..instance.span.end].contains(sign))
    };
    builder.system.has_degrees = file.instances.iter().any(has_degrees);
    if !builder.log.is_exhausted() {
        units::check(
            &mut builder.system,
            file.has_later_notation,
            &builder.memory.units,
            &mut builder.memory.facts,
            &mut builder.log,
        );
    }
    builder.finish()
}

/// Where words that could be names are read as a unit.
pub fn units_in(file: &File) -> Vec<Span> {
    units_among_names(file, &mut Log::default()).iter().map(|first| file.measures[first].words).collect()
}

/// The words after a number that could be names, and are its unit.
fn units_among_names(file: &File, log: &mut Log) -> BTreeSet<Span> {
    if file.measures.is_empty() || log.is_exhausted() {
        return BTreeSet::new();
    }
    let mut trial = Builder::new(file, log.clone(), UnitRecord::leaving_measures_open(&file.symbols));
    trial.add_model();
    trial.each(Stage::Questions, Builder::add_question);
    units::read_measures(file, &trial.system, &trial.memory.units, &mut trial.memory.facts, log)
}

/// A printed formula, read among the names of this file and the formula's own `definitions`.
pub fn read_expression(
    source: &str,
    constants: &[(String, i64)],
    definitions: &[(String, String)],
    text: &str,
) -> Result<Expr, Vec<Diagnostic>> {
    let lets = definitions.iter().map(|(name, value)| format!("let {name} = ({value})\n"));
    let source = format!("{source}\n{}derive ({text})", lets.collect::<String>());
    let (file, log) = resolve(&source, constants);
    let record = UnitRecord::new(&file.symbols, units_among_names(&file, &mut log.clone())).silent();
    let mut builder = Builder::new(&file, log, record);
    builder.add_model();
    let value = file.instances.last().and_then(|instance| {
        let Statement::Derive { value, .. } = &*instance.statement else { return None };
        builder.lowerer(Stage::Questions, instance).attempt(|lowerer| lowerer.value(value))
    });
    let unplaced = |error| Diagnostic { labels: Vec::new(), ..error };
    builder.finish().map_err(|errors| errors.into_iter().map(unplaced).collect::<Vec<_>>())?;
    value
        .map(|value| value.into_expr())
        .ok_or_else(|| Diagnostic::input(format!("`{text}` is not an expression")).into())
}

impl<'a> Builder<'a> {
    fn new(file: &'a File<'a>, log: Log, units: UnitRecord) -> Self {
        Self {
            file,
            system: declared(file),
            memory: Memory::new(file, FactCache::new(file), units),
            log,
            bounds: Vec::new(),
        }
    }

    fn lowerer<'w>(&'w mut self, stage: Stage, instance: &'w Instance) -> Lowerer<'w> {
        Lowerer::new(self.file, &self.system, &mut self.memory, &mut self.log, stage, instance)
    }

    /// Gives every statement to `add`, and logs what it refuses.
    fn each(&mut self, stage: Stage, mut add: impl FnMut(&mut Self, Stage, &'a Instance) -> Outcome<()>) {
        for instance in &self.file.instances {
            if self.log.is_exhausted() {
                break;
            }
            let outcome = add(self, stage, instance);
            self.log.keep(outcome);
        }
    }

    fn add_model(&mut self) {
        self.each(Stage::Geometry, Self::add_body);
        self.memory.space.settle(&self.system, &mut self.log);
        self.each(Stage::Geometry, |builder, stage, instance| {
            statements::unit_lengths(&mut builder.lowerer(stage, instance)).map(|rows| builder.add_rows(rows))
        });
        // The rows of what can open come last, so that the plain phase can do without them.
        for can_open in [false, true] {
            self.each(Stage::Geometry, |builder, stage, instance| match &*instance.statement {
                Statement::Constraint(_, fields) | Statement::Part(_, fields)
                    if fields.closing().is_some() != can_open =>
                {
                    Ok(())
                }
                Statement::Frame(_) if can_open => Ok(()),
                _ => builder.add_constraint(stage, instance).and_then(|()| builder.add_intermittent(stage, instance)),
            });
        }
        self.each(Stage::Geometry, Self::add_roughness);
        self.add_chart();
        self.add_speeds();
        self.each(Stage::Forces, Self::add_force);
    }

    fn add_body(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let Statement::Body(_) = &*instance.statement else { return Ok(()) };
        let (body, centre, turned_by) = statements::body(&mut self.lowerer(stage, instance), name_of(instance)?)?;
        self.system.assumptions.extend(statements::while_it_lasts(&body));
        self.system.bodies.push(body);
        self.system.incidence.add_body(centre, turned_by);
        Ok(())
    }

    fn add_constraint(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let lowerer = &mut self.lowerer(stage, instance);
        match &*instance.statement {
            Statement::Constraint(comparison, _) => {
                statements::constraint(lowerer, name_of(instance)?, comparison).map(|rows| self.add_rows(rows))
            }
            Statement::Frame(_) => statements::frame(lowerer).map(|frame| self.system.parts.push(frame.part)),
            Statement::Part(kind, _) => statements::part(lowerer, *kind).map(|part| self.add_part(part)),
            _ => Ok(()),
        }
    }

    fn add_intermittent(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let is_constraint = matches!(*instance.statement, Statement::Constraint(..) | Statement::Part(..));
        let rows =
            instance.name.as_ref().and_then(|name| self.memory.rows.get(name)).filter(|_| is_constraint).cloned();
        let Some(rows) = rows else { return Ok(()) };
        let Some((own, bound)) = statements::intermittent(&mut self.lowerer(stage, instance), rows[0])? else {
            return Ok(());
        };
        let duty =
            if own.closing.is_some() { Duty::WhileClosed(self.system.intermittent.next_idx()) } else { Duty::Always };
        rows.into_iter().for_each(|row| self.system.constraints[row].duty = duty);
        self.system.intermittent.push(own);
        self.bounds.extend(bound);
        Ok(())
    }

    /// Leaves the system in its plain phase.
    fn set_rows_apart(&mut self) {
        let System { constraints, incidence, intermittent, assumptions, .. } = &mut self.system;
        for bound in self.bounds.drain(..) {
            let is_assumed = assumptions.iter().any(|own| own.lesser == bound.lesser && own.greater == bound.greater);
            assumptions.extend((!is_assumed).then_some(bound));
        }
        let Some(first) = constraints.position(|row| row.duty != Duty::Always) else { return };
        for row in constraints.split_off(first).into_iter().zip(incidence.split_off(first)).rev() {
            if let Duty::WhileClosed(id) = row.0.duty {
                intermittent[id].rows.insert(0, row);
            }
        }
    }

    fn add_roughness(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let Statement::Constraint(..) = &*instance.statement else { return Ok(()) };
        let rows = self
            .memory
            .rows
            .get(name_of(instance)?)
            .cloned()
            .filter(|_| !self.log.has_errors())
            .ok_or(Stop::Reported)?;
        statements::roughness(&mut self.lowerer(stage, instance), rows)
            .map(|rough| rough.into_iter().for_each(|own| self.add_part(own)))
    }

    fn add_rows(&mut self, rows: Vec<(Constraint, Vec<Name>)>) {
        for (row, coordinates) in rows {
            self.system.incidence.add_row(coordinates);
            self.memory.rows.entry(row.name.clone()).or_default().push(self.system.constraints.push(row));
        }
    }

    fn add_part(
        &mut self,
        Contribution { part, rows, potential, dissipation, load, parameter, assumptions }: Contribution,
    ) {
        self.system.assumptions.extend(assumptions);
        self.add_rows(rows);
        self.memory.parts.insert(part.name.clone(), self.system.parts.len());
        self.system.parts.push(part);
        self.system.potential.extend(potential);
        self.system.dissipation.extend(dissipation);
        self.system.loads.extend(load);
        self.system.parameters.extend(parameter);
    }

    /// All the `chart` statements make one chart.
    fn add_chart(&mut self) {
        let file = self.file;
        let first = file.instances.iter().find(|instance| matches!(*instance.statement, Statement::Chart(_)));
        let (Some(first), Some(names)) = (first, &file.declarations.chart) else { return };
        let mut placements = Placements::default();
        self.each(Stage::Geometry, |builder, stage, instance| {
            if let Statement::Chart(equations) = &*instance.statement {
                placements.add(&mut builder.lowerer(stage, instance), equations);
            }
            Ok(())
        });
        let dependent: Vec<Name> = placements.left_out(file).filter(|_| names.allows_dependents).cloned().collect();
        let placements = self.lowerer(Stage::Geometry, first).attempt(|lowerer| placements.written_out(lowerer));
        let kept = self.system.coordinates.iter().filter(|own| dependent.contains(&own.name)).cloned();
        let coordinates = names.in_order.iter().map(|name| coordinate(name, names.spans[name])).chain(kept).collect();
        self.system.chart =
            Some(Chart { coordinates, placements: placements.unwrap_or_default(), dependent, span: first.span });
    }

    fn add_speeds(&mut self) {
        self.each(Stage::Geometry, |builder, stage, instance| {
            let Statement::Speeds(entries) = &*instance.statement else { return Ok(()) };
            builder.system.speeds.declared.get_or_insert(instance.span);
            entries.iter().try_for_each(|entry| {
                builder.lowerer(stage, instance).speeds(entry).map(|own| builder.system.speeds.each.extend(own))
            })
        });
        if self.system.speeds.declared.is_none() {
            let is_dependent = |name: &Name| self.system.chart.iter().any(|chart| chart.dependent.contains(name));
            let names = self.system.state().iter().map(|own| &own.name).filter(|name| !is_dependent(name));
            self.system.speeds.each = names.map(|name| Expr::symbol(name).rate()).collect();
        }
    }

    /// Reads the model once more for each, with that joint giving way.
    fn add_joints(&mut self) {
        for (name, span) in std::mem::take(&mut self.memory.joints) {
            if self.log.has_errors() {
                return;
            }
            let mut again = Builder::new(self.file, self.log.clone(), self.memory.units.silent());
            again.memory.displaced = Some(name.clone());
            again.add_model();
            if again.log.has_errors() || again.system.constraints.len() != self.system.constraints.len() {
                let message = format!("the model does not say what the joint of `{name}` holds");
                self.log.report(Diagnostic::input(message).at(span));
            }
            again.set_rows_apart();
            self.system.joints.push(Joint { name, displaced: again.system });
        }
    }

    fn add_branch(&mut self) {
        let System { cases, questions, claims, .. } = &self.system;
        let of_cases = (0..cases.len()).map(|case| (cases[case].span, self.system.case_in_full(case)));
        let others =
            questions.iter().map(|own| (own.span, &own.given)).chain(claims.iter().map(|own| (own.span, &own.given)));
        let starts = of_cases.chain(others.map(|(span, given)| (span, given.clone())));
        let starts = starts.map(|(span, given)| (span, given.plain().keeping(Target::holds_throughout)));
        let starts: Vec<_> = starts.collect();
        let first = |is_fit: &dyn Fn(&Given) -> bool| {
            starts.iter().filter(|own| is_fit(&own.1)).min_by_key(|own| own.0).map(|own| own.1.clone())
        };
        // Loops of links have branches of several ranks. Without a guess, a start that gives the whole pose picks one.
        let is_whole = |own: &Given| {
            self.system.coordinates.iter().all(|it| own.value_of(&Target::InitialCoordinate(it.name.clone())).is_some())
        };
        self.system.branch =
            first(&Given::has_guess).or_else(|| self.system.has_loops_of_links().then(|| first(&is_whole))?);
    }

    fn add_force(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let lowerer = &mut self.lowerer(stage, instance);
        match &*instance.statement {
            Statement::Gravity(tree) => statements::gravity(lowerer, tree).map(|field| self.system.gravity = field),
            Statement::Kinetic(tree) => statements::kinetic(lowerer, tree).map(|term| self.system.kinetic.push(term)),
            Statement::Lagrangian(tree) => {
                statements::lagrangian(lowerer, tree).map(|term| self.system.lagrangian.push(term))
            }
            Statement::Potential(tree) => {
                statements::potential(lowerer, tree).map(|term| self.system.potential.push(term))
            }
            Statement::Dissipation(tree) => {
                statements::dissipation(lowerer, tree).map(|term| self.system.dissipation.push(term))
            }
            Statement::Force { on, value } => {
                statements::force(lowerer, on, value).and_then(|load| self.add_load(load))
            }
            Statement::Torque { on, value } => {
                statements::torque(lowerer, on, value).and_then(|load| self.add_load(load))
            }
            Statement::Assume(all) => {
                let bounds: Vec<_> =
                    all.iter().filter_map(|one| lowerer.attempt(|own| statements::assumption(own, one))).collect();
                self.system.assumptions.extend(bounds.into_iter().flatten());
                Ok(())
            }
            // Every statement is named, so that a new one must be given its stage.
            Statement::Body(_)
            | Statement::Frame(_)
            | Statement::Part(..)
            | Statement::Constraint(..)
            | Statement::Speeds(_)
            | Statement::Chart(_) => Ok(()),
            Statement::Title(_) | Statement::Let(_) | Statement::Case(_) | Statement::Handout(_) => Ok(()),
            Statement::Derive { .. } | Statement::Expect { .. } | Statement::Empty => Ok(()),
        }
    }

    fn add_load(&mut self, load: Load) -> Outcome<()> {
        let mut quantities = Expr::nodes_of(&load.value).into_iter().filter_map(|node| node.kind().as_quantity());
        if let Some(id) = quantities.find_map(|own| self.system.opening_in(own).next()) {
            let message =
                format!("a load cannot hold the force of `{}`, which can open", self.system.intermittent[id].name);
            return advise(message, load.span, "give it the field `friction μ`");
        }
        self.system.loads.push(load);
        Ok(())
    }

    fn add_question(&mut self, stage: Stage, instance: &'a Instance) -> Outcome<()> {
        let (file, span) = (self.file, instance.span);
        let lowerer = &mut self.lowerer(stage, instance);
        match &*instance.statement {
            Statement::Title(_) if lowerer.system.title.is_some() => {
                return advise("the system has a title already", span, "a file holds one system");
            }
            Statement::Title(title) => self.system.title = Some(title.clone()),
            Statement::Let(_) => drop(lowerer.named(name_of(instance)?, span)?),
            Statement::Case(_) => {
                let name = name_of(instance)?;
                let is_first = std::ptr::eq(&file.instances[file.declarations.cases[name][0]], instance);
                if is_first {
                    let given = lowerer.case(name, span)?;
                    let is_default = *name == Name::new(GIVEN) && file.has_later_notation;
                    self.system.defaults = is_default.then_some(self.system.cases.len()).or(self.system.defaults);
                    self.system.cases.push(Case { name: name.clone(), given, span });
                }
            }
            Statement::Derive { value, variables, unit, given } => {
                let questions = statements::questions(lowerer, value, variables.as_deref(), unit.as_ref(), given)?;
                self.system.handout.offer(Asked::Result(self.system.questions.len()));
                self.system.questions.extend(questions);
            }
            Statement::Expect { claim, given } => {
                let claim = statements::claim(lowerer, claim.as_ref(), given)?;
                self.system.handout.offer(Asked::Claim(self.system.claims.len()));
                self.system.claims.push(claim);
            }
            Statement::Handout(own) => statements::handout(lowerer, own)?.add_to(&mut self.system.handout),
            _ => {}
        }
        Ok(())
    }

    /// Only where the file works with them, since naming each takes a pass over the file.
    fn add_momenta(&mut self) {
        let Some(instance) = self.file.instances.first().filter(|_| self.memory.has_momenta && !self.log.has_errors())
        else {
            return;
        };
        let lowerer = &mut self.lowerer(Stage::Questions, instance);
        let named = lowerer
            .all_coordinates()
            .into_iter()
            .filter_map(|name| Some((name.clone(), lowerer.momentum(&name, instance.span).ok()?)));
        self.system.momenta = named.collect();
    }

    fn finish(mut self) -> Result<System, Vec<Diagnostic>> {
        if !self.log.has_errors() && self.system.coordinates.is_empty() {
            let error = Diagnostic::input("no coordinates are declared").at(Span::default());
            self.log.report(error.hint("declare a particle, as in `particle bob: mass m, at (x, y)`, or `coord θ`"));
        }
        if !self.log.has_errors() {
            statements::idle_asks(&self.system.handout).into_iter().for_each(|error| self.log.report(error));
        }
        self.set_rows_apart();
        lost_values::warnings(&self.system).into_iter().for_each(|own| self.log.warn_of_reading(own));
        Ok(System { warnings: self.log.finish(self.file.source)?, ..self.system })
    }
}

/// A statement whose name could not be declared has its error already.
fn name_of(instance: &Instance) -> Outcome<&Name> {
    instance.name.as_ref().ok_or(Stop::Reported)
}

fn coordinate(name: &Name, span: Span) -> Coordinate {
    Coordinate { name: name.clone(), unit: None, force_unit: None, span }
}

/// The system as far as the declarations give it.
fn declared(file: &File) -> System {
    let mut system = System { has_later_notation: file.has_later_notation, ..System::default() };
    for symbol in file.symbols.declared() {
        let (name, span) = (symbol.name.clone(), symbol.span);
        match symbol.role {
            Role::Parameter { positive } => system.parameters.push(Parameter { name, positive, unit: None, span }),
            Role::Function => {
                system.functions.push(OpenFunction { arguments: super::lower::arguments_of(file, &name), name, span })
            }
            _ => {}
        }
    }
    let symbols = file.declarations.coordinates.iter().filter_map(|name| file.symbols.get(name));
    system.coordinates = symbols.map(|symbol| coordinate(&symbol.name, symbol.span)).collect();
    system.declared = file.symbols.names_in(Namespace::Values).cloned().collect();
    system.declared.sort();
    system
}
