//! The working of a result, as further questions. They are answered and checked like the file's own.

use super::writer::{HEAVIEST_ASIDE, Writer};
use crate::derivation::{Answer, Aside, Form, Topic, exponent};
use crate::expr::quantity::{
    Calculus, Canonical, Cause, Energy, Equation, Equilibrium, Impacts, Operand, Parts, Roots, Steady, Structural,
    WHOLE,
};
use crate::expr::{Expr, Function, Kind, Name, Quantity, Relation, Written};
use crate::mechanics::closed_forms::moving_coordinate;
use crate::model::{Assignment, Closing, Constraint, ConstraintKind, Duty, Given, Grip, Question, System, Target};

/// With more coordinates than this, the matrices are too large to show.
const MOST_COORDINATES: usize = 6;

fn call(name: &str, arguments: Vec<Expr>) -> Expr {
    Expr::new(Kind::Written(Written::Call(Name::new(name), arguments)))
}

/// What one result calls for.
struct Agenda<'a> {
    system: &'a System,
    asked: &'a Question,
    questions: Vec<(Topic, Question)>,
}

impl Writer<'_> {
    /// One that has no answer, or a long one, is left out.
    pub(super) fn asides(&mut self, asked: &Question, answer: &Answer, with_steps: bool) -> Vec<Aside> {
        let system = self.kinematics.system;
        let mut agenda = Agenda { system, asked, questions: Vec::new() };
        if with_steps && system.state().len() <= MOST_COORDINATES {
            let start = self.restrictions.by(&asked.given.plain().keeping(Target::holds_throughout));
            let moving = || moving_coordinate(self.laws, start.as_ref().ok()?).ok()?.map(|jet| jet.position.plain());
            let mut is_of_motion = asked.is_in_time() || system.orbit_over(asked).is_some();
            asked.value.replace(|node| {
                is_of_motion |= node.kind().is_over_time();
                node.kind().as_quantity().inspect(|own| agenda.add_working(own));
                // What has a name of its own has its working there.
                matches!(node.kind(), Kind::Named(..)).then(|| node.clone())
            });
            if is_of_motion {
                agenda.add_motion(moving());
            }
        }
        if let (Some(form), Kind::Quantity(Quantity::Roots(Roots::Equilibria), WHOLE)) =
            (answer.forms.first(), asked.value.kind())
        {
            form.printed.components().chunks(system.state().len()).for_each(|row| agenda.add_stability(row));
        }
        agenda.add_modes();
        let size = self.size_of_speed(asked, answer);
        agenda.add_impacts(with_steps && system.state().len() <= MOST_COORDINATES);
        let mut asides = Vec::from_iter(size);
        for (topic, question) in agenda.questions {
            if topic == Topic::Stability || self.told.insert((question.value.clone(), question.given.clone())) {
                let form = self.plain_form(&question).ok().filter(|own| own.printed.symbols() <= HEAVIEST_ASIDE);
                asides.extend(form.map(|form| Aside { topic, question, form }));
            }
        }
        asides
    }

    /// For a speed along a motion, of which nothing else could be said.
    fn size_of_speed(&mut self, asked: &Question, answer: &Answer) -> Option<Aside> {
        let [Form { printed, .. }] = &answer.forms[..] else { return None };
        (asked.given.has_start() && *printed == asked.value && matches!(printed.kind(), Kind::Rate(_))).then_some(())?;
        let size = Expr::call(Function::Abs, printed.clone());
        let question = Question { name: None, written: size.clone(), value: size, sense: None, ..asked.clone() };
        let form = self.form_in_initial_values(&question).ok()??;
        // A mere number is found by integration, with its sign.
        form.printed.contains(|kind| matches!(kind, Kind::Symbol(_) | Kind::Initial(_))).then_some(Aside {
            topic: Topic::Size,
            question,
            form,
        })
    }
}

impl Agenda<'_> {
    fn add(&mut self, topic: Topic, written: Expr, value: Expr, in_terms_of: Option<Vec<Expr>>, given: Given) {
        let question = Question {
            name: None,
            written,
            value,
            in_terms_of,
            given,
            unit: None,
            shown_in: None,
            is_angle: false,
            sense: None,
            ..self.asked.clone()
        };
        self.questions.push((topic, question));
    }

    fn constants(&self) -> Given {
        self.asked.given.plain().keeping(Target::is_constant)
    }

    fn positions(&self) -> Vec<Expr> {
        self.system.state().iter().map(|own| Expr::symbol(&own.name)).collect()
    }

    fn add_working(&mut self, quantity: &Quantity) {
        use Equilibrium::{Characteristic, Growth, ModeShapes, Modes, Stable};
        let within = self.system.given_within(quantity, &self.asked.given.plain());
        match quantity {
            Quantity::Equilibrium(Modes { about } | ModeShapes { about } | Growth { about } | Stable { about }) => {
                self.add_small_motion(about, true)
            }
            Quantity::Equilibrium(Characteristic { about, .. }) => self.add_small_motion(about, false),
            Quantity::Roots(Roots::Equilibria) => {
                let rest = self
                    .system
                    .state()
                    .iter()
                    .map(|own| Assignment { target: Target::Speed(own.name.clone()), value: Expr::number(0) });
                let given = self.constants().overridden_by(&Given(rest.collect()));
                self.positions()
                    .into_iter()
                    .map(|own| own.rate().rate())
                    .for_each(|own| self.add(Topic::AtRest, own.clone(), own, None, given.clone()));
            }
            Quantity::Roots(Roots::Solutions { equation, .. }) => self.add_residual(equation, None, within),
            Quantity::Calculus(Calculus::When { equation, .. }) => {
                self.add_residual(equation, Some(vec![Expr::time()]), within)
            }
            Quantity::Canonical(Canonical::Hamiltonian | Canonical::Routhian { .. }) => {
                let listed =
                    self.system.momenta_held_in(&Expr::quantity(quantity.clone()), &Expr::time()).unwrap_or_default();
                let held: Vec<_> =
                    self.system.momenta.iter().filter(|(_, momentum)| listed.contains(momentum)).collect();
                held.iter()
                    .for_each(|(_, own)| self.add(Topic::Momentum, own.clone(), own.clone(), None, self.constants()));
                for speed in held.iter().map(|(name, _)| Expr::symbol(name).rate()) {
                    self.add(Topic::SpeedInMomenta, speed.clone(), speed, Some(listed.clone()), self.constants());
                }
            }
            _ => {}
        }
    }

    fn add_residual(&mut self, equation: &Equation, in_terms_of: Option<Vec<Expr>>, given: Given) {
        self.add(Topic::Residual, Expr::number(0), equation.residual(), in_terms_of, given);
    }

    fn add_small_motion(&mut self, about: &Steady, with_polynomial: bool) {
        let (size, given) = (about.positions.len(), self.asked.given.plain());
        let matrices = [
            ("M", Equilibrium::MassMatrix { about: about.clone() }),
            ("D", Equilibrium::Damping { about: about.clone() }),
            ("K", Equilibrium::Stiffness { about: about.clone() }),
        ];
        for (name, matrix) in matrices.into_iter().filter(|_| self.system.ties().next().is_none()) {
            let entries = Expr::vector((0..size * size).map(|index| Expr::component(matrix.clone(), index)).collect());
            let is_taken = self.system.declares(&Name::new(name));
            let symbol =
                Expr::symbol(&Name::new(if is_taken { Quantity::from(matrix).signature().name() } else { name }));
            self.add(Topic::Matrix, symbol, entries.in_rows(size), None, given.clone());
        }
        if with_polynomial {
            let polynomial =
                Equilibrium::Characteristic { variable: Operand(exponent(self.system)), about: about.clone() };
            self.add(Topic::Characteristic, Expr::number(0), Expr::quantity(polynomial), None, given);
        }
    }

    /// `moving` is the one coordinate that is not ignorable, if there is just one.
    fn add_motion(&mut self, moving: Option<Expr>) {
        self.positions()
            .into_iter()
            .map(|own| own.rate().rate())
            .for_each(|own| self.add(Topic::EquationOfMotion, own.clone(), own, None, self.constants()));
        if let Some(position) = moving {
            let starts = self.positions().into_iter().flat_map(|own| [own.clone().initial(), own.rate().initial()]);
            let starts = starts.filter(|own| {
                self.system.target(own).is_none_or(|target| self.asked.given.value_of(&target).is_none())
            });
            let (square, listed) = (position.clone().rate().squared(), starts.chain([position]).collect());
            self.add(
                Topic::FirstIntegral,
                square.clone(),
                square,
                Some(listed),
                self.asked.given.plain().keeping(Target::holds_throughout),
            );
        }
    }

    /// What it takes for the phase to last, where the result rests on that.
    fn add_modes(&mut self) {
        let given = self.asked.given.plain().keeping(|target| !target.is_initial());
        // A `where` may leave the modes to the statement's phase.
        let given = given.keeping(|target| !target.is_of_phase());
        let is_plain = self.system.intermittent.iter().all(|own| own.mode == own.plain_mode());
        for (id, row) in
            self.system.constraints.iter_enumerated().filter(|_| !is_plain && !self.asked.given.has_start())
        {
            let latches = matches!(row.duty, Duty::WhileClosed(own) if matches!(self.system.intermittent[own].closing, Some(Closing::Sticks)));
            if row.kind == ConstraintKind::OneSided && self.system.acts(row) == Some(true) && !latches {
                self.add(Topic::Pressure(id.index()), Expr::multiplier(id), Expr::multiplier(id), None, given.clone());
            }
        }
        for (id, own) in self.system.intermittent.iter_enumerated().filter(|_| !self.asked.given.has_start()) {
            let force = Expr::multiplier(own.gap);
            if let (Some(Grip::Stuck), Some(holding), Some(of)) =
                (own.mode.grip, &own.holding, self.system.friction_of(id))
            {
                let needed = match self.system.rows_on(Duty::WhileStuck(id)).collect::<Vec<_>>()[..] {
                    [row] => Expr::call(Function::Abs, Expr::multiplier(row)),
                    _ => Expr::call(
                        Function::Sqrt,
                        Expr::sum(
                            (0..3).map(|axis| Expr::component(Parts::Friction { of: of.clone() }, axis).squared()),
                        ),
                    ),
                };
                for (topic, value) in
                    [(Topic::FrictionNeeded(id), needed), (Topic::FrictionLimit(id), holding.clone() * force)]
                {
                    self.add(topic, value.clone(), value, None, given.clone());
                }
            }
        }
    }

    /// The energy that each impact in the result takes, and how that is worked out.
    fn add_impacts(&mut self, with_working: bool) {
        let mut causes: Vec<Cause> = Vec::new();
        self.asked.value.replace(|node| {
            causes
                .extend(node.kind().as_impact().map(|own| own.parts().0).filter(|own| !causes.contains(own)).cloned());
            node.kind().is_implicit().then(|| node.clone())
        });
        let (system, given) = (self.system, self.asked.given.clone());
        for cause in causes {
            let after = |of: Expr| Expr::quantity(Impacts::After { cause: cause.clone(), of: Operand(of) });
            let mut add = |topic, written: Expr, value: Expr| self.add(topic, written, value, None, given.clone());
            if let Some(id) = cause.struck().filter(|_| with_working) {
                let gap = system.intermittent[id].gap;
                let approach = system.constraints[gap].function.clone().rate();
                add(Topic::Approach(id), Expr::symbol(&Name::new("G")).rate(), approach);
                let is_alone = system.constraints.iter_enumerated().all(|(row, own)| {
                    row == gap || system.acts(own) != Some(true) && own.duty != Duty::WhileClosed(id)
                });
                if is_alone {
                    add(
                        Topic::Mobility,
                        Expr::symbol(&Name::new("C")),
                        Expr::quantity(Structural::Gram { row: gap, column: gap }),
                    );
                }
            }
            let takes_part = |row: &Constraint| {
                cause.struck().map(Duty::WhileClosed) == Some(row.duty)
                    || system.acts(row) == Some(true) && !matches!(row.duty, Duty::WhileStuck(_))
            };
            for (row, _) in system.constraints.iter_enumerated().filter(|(_, row)| with_working && takes_part(row)) {
                let impulse =
                    Expr::quantity(Impacts::Impulse { cause: cause.clone(), of: Operand(Expr::multiplier(row)) });
                add(Topic::Impulses, impulse.clone(), impulse);
            }
            for own in system.state().iter().filter(|_| with_working).map(|own| after(Expr::symbol(&own.name).rate())) {
                add(Topic::SpeedsAfter, own.clone(), own);
            }
            let change = after(Expr::quantity(Energy::Kinetic)) - Expr::quantity(Energy::Kinetic);
            let change = if cause.struck().is_some() { -change } else { change };
            add(Topic::EnergyLost(cause.struck()), change.clone(), change);
        }
    }

    fn add_stability(&mut self, row: &[Expr]) {
        let positions: Vec<_> =
            self.system.state().iter().map(|own| own.name.clone()).zip(row.iter().cloned()).collect();
        let entry = |(name, value): &(Name, Expr)| {
            Expr::new(Kind::Written(Written::Relation(Expr::symbol(name), Relation::Equal, value.clone())))
        };
        let written = call("stable", positions.iter().map(entry).collect());
        let value = Expr::quantity(Equilibrium::Stable { about: Steady { positions, ..Steady::default() } });
        self.add(Topic::Stability, written, value, None, self.constants());
    }
}
