//! The graphs of one file, one for each phase that it asks about, and how their nodes are printed.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::model::Multibody;
use super::quantities::entry;
use super::steps::Names;
use super::structure::geometry;
use crate::algebra::graph::{Id, Sharing};
use crate::algebra::{Value, Var};
use crate::expr::{Expr, Kind, Name, Numeral};
use crate::mechanics::closed_forms::ClosedForms;
use crate::mechanics::constraints::Locus;
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::mechanics::layers::{Guide, Layers, Storage};
use crate::model::{ConstraintKind, Given, Phase, Sample, System};
use crate::present::Presenter;

/// A node is searched for a textbook's form if no step of multiplying it out has more terms than this, and it ends
/// with no more than that.
pub const MOST_TERMS: (usize, usize) = (48, 14);
/// Constraints on the positions shorten forms and serve in proofs if they have no more terms than this in all.
const TERMS_OF_LOCUS: usize = 16;
/// With more speeds than this, two digits would not tell an entry of the mass matrix.
const LABELLED_SPEEDS: usize = 9;

/// The same names and ranges, with nothing that moves them.
pub fn unconnected(system: &System) -> System {
    let added = system
        .state()
        .iter()
        .filter(|own| system.chart.is_some() && system.coordinates.iter().all(|it| it.name != own.name));
    let System { parameters, functions, assumptions, cases, defaults, questions, declared, speeds, .. } =
        system.clone();
    let coordinates = added.chain(&system.coordinates).cloned().collect();
    System {
        parameters,
        functions,
        coordinates,
        assumptions,
        cases,
        defaults,
        questions,
        declared,
        speeds,
        ..System::default()
    }
}

/// What a [`Deriver`] borrows.
#[derive(Default)]
pub struct Store<'a> {
    systems: Arena<System>,
    kinematics: Arena<Kinematics<'a>>,
    bodies: Arena<RefCell<Multibody<'a>>>,
    closed_forms: Arena<ClosedForms<'a>>,
    layers: Storage<'a>,
}

type Key = (Option<Phase>, Sharing);

/// A node whose formula waits until all that share its steps are known.
struct Pending {
    phase: Option<Phase>,
    node: Id,
    /// Whether it is a whole formula, as against a part of one.
    is_open: bool,
    /// Of the result that it is.
    name: Option<Name>,
}

pub struct Deriver<'a> {
    pub(super) system: &'a System,
    /// Of the unconnected system.
    pub(super) kinematics: &'a Kinematics<'a>,
    pub(super) presenter: Presenter<'a>,
    store: &'a Store<'a>,
    sample: &'a Sample,
    guide: Guide,
    layers: OnceCell<Outcome<&'a Layers<'a>>>,
    bodies: FxHashMap<Key, &'a RefCell<Multibody<'a>>>,
    closed_forms: FxHashMap<Key, &'a ClosedForms<'a>>,
    pending: Vec<Pending>,
}

impl<'a> Deriver<'a> {
    pub fn new(store: &'a Store<'a>, system: &'a System, sample: &'a Sample, guide: Guide) -> Outcome<Self> {
        let free = store.systems.alloc(unconnected(system));
        let kinematics = Kinematics::new(free, sample, |own, expr, frame| Evaluator::new(own).value(expr, frame))?;
        let kinematics = &*store.kinematics.alloc(kinematics);
        let (presenter, (layers, bodies, closed_forms, pending)) =
            (Presenter::new(system, &kinematics.assumed), Default::default());
        Ok(Self { system, kinematics, presenter, store, sample, guide, layers, bodies, closed_forms, pending })
    }

    pub(super) fn body(&mut self, phase: &Option<Phase>, sharing: Sharing) -> Outcome<&'a RefCell<Multibody<'a>>> {
        if let Some(known) = self.bodies.get(&(phase.clone(), sharing)) {
            return Ok(known);
        } else if phase.as_ref().is_some_and(Phase::is_followed) {
            return Err(Failure::Declined);
        }
        let system = phase.as_ref().map_or(self.system, |own| self.store.systems.alloc(self.system.in_phase(own)));
        let body = Multibody::new(system, self.kinematics, sharing)?;
        body.check_free()?;
        Ok(self.bodies.entry((phase.clone(), sharing)).or_insert(self.store.bodies.alloc(body.into())))
    }

    pub(super) fn closed_forms(&mut self, phase: &Option<Phase>, sharing: Sharing) -> Outcome<&'a ClosedForms<'a>> {
        let (body, store) = (self.body(phase, sharing)?, self.store);
        let build = || {
            Ok(store.layers.keep(Layers::new(&store.layers, self.kinematics.system, self.sample, self.guide, &|_| {})?))
        };
        let layers = self.layers.get_or_init(build).clone()?;
        let known = self.closed_forms.entry((phase.clone(), sharing));
        Ok(known.or_insert_with(|| store.closed_forms.alloc(ClosedForms::of_mechanism(layers, body))))
    }

    /// Of these equations and of the position constraints, as far as they are short.
    pub(super) fn locus(&self, body: &mut Multibody, given: &Given, mut equations: Vec<Id>) -> Outcome<Locus> {
        let (system, mut values) = (body.system, body.values(given)?);
        for row in system
            .constraints
            .iter()
            .filter(|row| row.kind != ConstraintKind::Velocity && system.binds(row))
            .take(TERMS_OF_LOCUS)
        {
            let function = body.read(&row.function).and_then(|own| body.reduced(own))?;
            equations.push(values.apply(body, function)?);
        }
        let all: Vec<Value> =
            equations.into_iter().filter_map(|own| body.graph.expanded(own, TERMS_OF_LOCUS)).collect();
        let is_short = all.iter().map(Value::terms).sum::<usize>() <= TERMS_OF_LOCUS;
        let at_instants = given.0.iter().any(|own| !own.target.holds_throughout());
        Ok(Locus::new(if is_short { all } else { Vec::new() }, at_instants, &self.kinematics.assumed))
    }

    /// A textbook's form of a scalar or a vector, if it is short.
    pub(super) fn short_form(&mut self, body: &mut Multibody, nodes: &[Id], given: &Given) -> Option<Expr> {
        let values = nodes.iter().map(|own| body.graph.expanded(*own, MOST_TERMS.0)).collect::<Option<Vec<_>>>()?;
        let locus = values
            .iter()
            .any(|own| own.any_var(Var::varies))
            .then(|| self.locus(body, given, Vec::new()).ok())
            .flatten();
        let spellings: Vec<Vec<Value>> =
            values.iter().map(|own| locus.as_ref().map_or(vec![own.clone()], |it| it.spellings(own))).collect();
        spellings.iter().all(|own| own[0].terms() <= MOST_TERMS.1).then_some(())?;
        let is_data = |kind: &Kind| matches!(kind, Kind::Number(_, Numeral::Decimal) | Kind::Measurement(_));
        let has_decimals = |own: &Value| {
            own.numerator().terms().iter().any(|term| term.1.to_multi_prec().denom().significant_bits() > 9)
        };
        let form = match given.0.iter().any(|own| own.value.contains(is_data))
            || values.iter().any(has_decimals) && geometry(self.system).iter().any(|own| is_data(own.kind()))
        {
            true => self.presenter.in_decimals(&spellings),
            false => self.presenter.vector(&spellings),
        };
        (!form.contains(|kind| matches!(kind, Kind::Defined(..)))).then_some(form)
    }

    /// What stands for a node until [`Self::in_steps`].
    pub(super) fn later(&mut self, phase: &Option<Phase>, node: Id, is_open: bool, name: Option<Name>) -> Expr {
        self.pending.push(Pending { phase: phase.clone(), node, is_open, name });
        placeholder(self.pending.len() - 1)
    }

    /// Each short component in a textbook's form, and the others in steps.
    pub(super) fn printed(
        &mut self,
        phase: &Option<Phase>,
        nodes: &[Id],
        given: &Given,
        name: Option<&Name>,
    ) -> Outcome<Expr> {
        let body = &mut *self.body(phase, Sharing::ByResidue)?.borrow_mut();
        Ok(self.short_form(body, nodes, given).unwrap_or_else(|| {
            let component = |node: &Id| match nodes.len() {
                1 => self.later(phase, *node, true, name.cloned()),
                _ => self.short_form(body, &[*node], given).unwrap_or_else(|| self.later(phase, *node, true, None)),
            };
            Expr::vector(nodes.iter().map(component).collect())
        }))
    }

    /// Puts the formula of each pending node into these.
    pub(super) fn in_steps<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut Expr>) {
        let (pending, mut names, mut forms) =
            (std::mem::take(&mut self.pending), Names::new(self.system), FxHashMap::default());
        let mut phases: Vec<&Option<Phase>> = Vec::new();
        pending.iter().for_each(|own| phases.extend((!phases.contains(&&own.phase)).then_some(&own.phase)));
        for (place, phase) in phases.into_iter().enumerate() {
            let own: Vec<(usize, &Pending)> = pending.iter().enumerate().filter(|own| own.1.phase == *phase).collect();
            let body = self.bodies[&(phase.clone(), Sharing::ByResidue)].borrow();
            let mut labels = if place == 0 { self.labels(&body) } else { FxHashMap::default() };
            labels.extend(own.iter().rev().filter_map(|(_, it)| Some((it.node, it.name.clone()?))));
            let roots: Vec<_> = own.iter().map(|(_, it)| (it.node, it.is_open)).collect();
            forms.extend(own.iter().map(|it| placeholder(it.0)).zip(names.write(&body.graph, &roots, &labels)));
        }
        exprs.into_iter().for_each(|own| *own = own.replace(|node| forms.get(node).cloned()));
    }

    /// The entries of the mass matrix and of the forcing go by their places.
    fn labels(&self, body: &Multibody) -> FxHashMap<Id, Name> {
        let Some(equations) = body.known_equations() else { return FxHashMap::default() };
        let (size, mut labels) = (equations.forcing.len(), Vec::new());
        for i in (0..size).rev() {
            labels.push((equations.forcing[i], Name::subscripted("f", i + 1)));
            let row = (i..size).rev().filter(|_| size <= LABELLED_SPEEDS);
            labels.extend(
                row.map(|j| (entry(&equations.mass[i], j), Name::subscripted("M", format!("{}{}", i + 1, j + 1)))),
            );
        }
        labels.into_iter().filter(|own| !self.system.declares(&own.1)).collect()
    }
}

fn placeholder(index: usize) -> Expr {
    Expr::symbol(&Name::subscripted("·node", index))
}
