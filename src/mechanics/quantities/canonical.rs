//! Hamilton's and Routh's functions, derivatives at fixed momenta, and the charges of symmetries. Each is a function
//! of the state; it is only in print that momenta take the place of speeds.

use super::inputs::Inputs;
use super::matrices::unknown;
use crate::algebra::{Ratio, Substitution, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Canonical, Energy};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Jet, Kinematics, Variables};
use crate::present::Presenter;

struct Lagrangian<'a> {
    kinematics: &'a Kinematics<'a>,
    value: Value,
}

pub fn meaning(inputs: Inputs, quantity: &Canonical) -> Outcome<Value> {
    let (kinematics, read) = (inputs.kinematics, |expr: &Expr| inputs.evaluator.value(expr, Frame::Chart));
    let lagrangian = Lagrangian { kinematics, value: read(&Expr::quantity(Energy::Lagrangian))? };
    let (all, jets) = (&kinematics.variables.state, |names: &[Name]| {
        names.iter().map(|name| kinematics.variables.jet(name)).collect::<Vec<_>>()
    });
    match quantity {
        Canonical::Hamiltonian => lagrangian.transformed(all),
        Canonical::Routhian { over } => lagrangian.transformed(&jets(&over.0)),
        Canonical::EffectivePotential => lagrangian.effective_potential(),
        Canonical::Poisson { left, right } => {
            let (left, right) = (read(&left.0)?, read(&right.0)?);
            let term = |(index, jet): (usize, &Jet)| {
                let half = |a, b| {
                    Outcome::Ok(&lagrangian.at_momenta(a, jet.position, all)? * &lagrangian.by_momentum(b, index, all)?)
                };
                Ok(&half(&left, &right)? - &half(&right, &left)?)
            };
            all.iter().enumerate().map(term).sum()
        }
        Canonical::Noether { of, by } => {
            let changes = of.0.iter().zip(&by.0).map(|(coordinate, change)| Ok((read(coordinate)?, read(change)?)));
            lagrangian.charge(&changes.collect::<Outcome<Vec<_>>>()?)
        }
        Canonical::ByMomentum { of, by, held } => lagrangian.by_momentum(
            &read(&of.0)?,
            held.0.iter().position(|name| name == by).unwrap_or_default(),
            &jets(&held.0),
        ),
        Canonical::AtMomenta { of, by, held } => {
            let by = read(&by.0)?.as_var().ok_or_else(|| Diagnostic::input("a derivative is taken by one variable"))?;
            lagrangian.at_momenta(&read(&of.0)?, by, &jets(&held.0))
        }
    }
}

impl Lagrangian<'_> {
    fn partial(&self, of: &Value, by: Var) -> Outcome<Value> {
        Ok(of.partial(by, &self.kinematics.assumed)?)
    }

    fn by_speeds(&self, of: &Value, jets: &[Jet]) -> Outcome<Vec<Value>> {
        jets.iter().map(|jet| self.partial(of, jet.speed)).collect()
    }

    fn hessian(&self, jets: &[Jet]) -> Outcome<Vec<Vec<Value>>> {
        self.by_speeds(&self.value, jets)?.iter().map(|momentum| self.by_speeds(momentum, jets)).collect()
    }

    /// Legendre's transform in these speeds.
    fn transformed(&self, jets: &[Jet]) -> Outcome<Value> {
        let momenta = self.by_speeds(&self.value, jets)?;
        Ok(&momenta.iter().zip(jets).map(|(momentum, jet)| momentum * &jet.speed.into()).sum::<Value>() - &self.value)
    }

    fn by_momentum(&self, of: &Value, index: usize, held: &[Jet]) -> Outcome<Value> {
        unknown(&self.hessian(held)?, &self.by_speeds(of, held)?, index)
    }

    /// At fixed speeds the momenta change too, and their share is taken away.
    fn at_momenta(&self, of: &Value, by: Var, held: &[Jet]) -> Outcome<Value> {
        let mut slope = self.partial(of, by)?;
        for (index, momentum) in self.by_speeds(&self.value, held)?.iter().enumerate() {
            let change = self.partial(momentum, by)?;
            if !change.is_zero() {
                slope = &slope - &(&change * &self.by_momentum(of, index, held)?);
            }
        }
        Ok(slope)
    }

    fn at_rest(&self, value: &Value) -> Outcome<Value> {
        let speeds = self.kinematics.variables.state.iter().map(|jet| (jet.speed, Value::default()));
        Ok(Substitution::new(&self.kinematics.assumed, speeds).apply(value)?)
    }

    /// With L = ½ uᵀ M u + b·u + L₀ in the ignorable speeds, it is ½ (p − b)ᵀ M⁻¹ (p − b) − L₀.
    fn effective_potential(&self) -> Outcome<Value> {
        let symbols = self.value.symbols();
        let ignorable: Vec<Jet> =
            self.kinematics.variables.state.iter().filter(|jet| !symbols.contains(&jet.position)).copied().collect();
        let mass = self.hessian(&ignorable)?;
        if mass.iter().flatten().any(|entry| entry.has(SymbolKind::Speed)) {
            return Err(
                Diagnostic::input("`effective_potential` needs a Lagrangian that is quadratic in the speeds").into()
            );
        }
        let excess = self
            .by_speeds(&self.value, &ignorable)?
            .into_iter()
            .map(|momentum| Ok(&momentum - &self.at_rest(&momentum)?));
        let excess = excess.collect::<Outcome<Vec<_>>>()?;
        let twice = excess
            .iter()
            .enumerate()
            .map(|(index, own)| Ok(own * &unknown(&mass, &excess, index)?))
            .sum::<Outcome<Value>>()?;
        Ok(&twice.scaled(&Ratio::new(1, 2)) - &self.at_rest(&self.value)?)
    }

    /// Λ is the integral of δL along the straight line from the origin of the coordinates and time.
    fn charge(&self, changes: &[(Value, Value)]) -> Outcome<Value> {
        let Kinematics { variables, assumed, system, .. } = self.kinematics;
        let (mut variation, mut charge) = (Value::default(), Value::default());
        for (coordinate, change) in changes {
            let Some(jet) = variables.state.iter().find(|jet| Some(jet.position) == coordinate.as_var()) else {
                continue;
            };
            let momentum = self.partial(&self.value, jet.speed)?;
            variation = &(&variation + &(&self.partial(&self.value, jet.position)? * change))
                + &(&momentum * &self.kinematics.rate(change)?);
            charge = &charge + &(&momentum * change);
        }
        let refusal = |error: Diagnostic| {
            error.showing("δL is", Presenter::new(system, assumed).scalar(std::slice::from_ref(&variation)))
        };
        let slopes = self.by_speeds(&variation, &variables.state)?;
        let no_symmetry = || refusal(Diagnostic::input("this is no symmetry: δL is not a derivative by time"));
        if slopes.iter().any(|slope| slope.has(SymbolKind::Speed)) {
            return Err(no_symmetry().into());
        }
        let form: Vec<(Var, Value)> = variables
            .state
            .iter()
            .map(|jet| jet.position)
            .zip(slopes)
            .chain([(variables.time, self.at_rest(&variation)?)])
            .collect();
        for ((a, along_a), (b, along_b)) in form.iter().flat_map(|one| form.iter().map(move |other| (one, other))) {
            if self.partial(along_a, *b)? != self.partial(along_b, *a)? {
                return Err(no_symmetry().into());
            }
        }
        let part = Variables::constant(&Name::new("·part"));
        let mut shrunk =
            Substitution::new(assumed, form.iter().map(|(var, _)| (*var, &Value::from(*var) * &part.into())));
        let integrand =
            form.iter().map(|(var, along)| Ok(&shrunk.apply(along)? * &(*var).into())).sum::<Outcome<Value>>()?;
        let holds_part = |var: &Var| Value::from(*var).symbols().contains(&part);
        let below = integrand.denominator().iter().flat_map(|(factor, _)| factor.vars());
        if below.chain(integrand.numerator().vars().into_iter().filter(|var| *var != part)).any(|var| holds_part(&var))
        {
            return Err(refusal(Diagnostic::limit("δL is a derivative by time, but not of a polynomial")).into());
        }
        let terms = integrand
            .numerator()
            .coefficients(part)
            .into_iter()
            .zip(1..)
            .map(|(own, power)| own.scaled(&Ratio::new(1, power)));
        Ok(&charge - &integrand.with_numerator(terms.sum()))
    }
}
