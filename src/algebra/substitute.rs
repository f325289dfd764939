//! Values for atoms, put in at every depth.

use rustc_hash::FxHashMap;

use super::{Atom, Derivative, Poly, Ratio, Undefined, Value, Var};
use crate::expr::Name;

/// All replacements happen at once: an image is not itself looked into.
#[derive(Clone, Default)]
pub struct Substitution {
    /// What was set, and what has followed for other atoms. `None` is an atom that stays.
    images: FxHashMap<Var, Option<Value>>,
    functions: FxHashMap<Name, (Var, Value)>,
}

impl FromIterator<(Var, Value)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Var, Value)>>(images: I) -> Self {
        Self { images: images.into_iter().map(|(var, image)| (var, Some(image))).collect(), ..Self::default() }
    }
}

impl Substitution {
    /// Also puts `body`, which is written in `argument`, for an unspecified function.
    pub fn with_function(mut self, name: Name, argument: Var, body: Value) -> Self {
        self.functions.insert(name, (argument, body));
        self
    }

    pub fn apply(&mut self, value: &Value) -> Result<Value, Undefined> {
        let mut changes = false;
        for var in value.vars() {
            changes |= self.image(var)?.is_some();
        }
        if changes { value.map_polys(|poly| poly.evaluate(|var| self.image(var))) } else { Ok(value.clone()) }
    }

    fn image(&mut self, var: Var) -> Result<Option<Value>, Undefined> {
        if let Some(known) = self.images.get(&var) {
            return Ok(known.clone());
        }
        let atom = var.atom();
        let old = atom.arguments();
        let new = old.iter().map(|argument| self.apply(argument)).collect::<Result<Vec<_>, _>>()?;
        let image = match &*atom {
            Atom::Unspecified { name, order, .. } if self.functions.contains_key(name) => {
                let (argument, body) = &self.functions[name];
                let derivative = (0..*order).try_fold(body.clone(), |body, _| Derivative::by(*argument).of(&body))?;
                Some(Self::from_iter([(*argument, new[0].clone())]).apply(&derivative)?)
            }
            _ if new == old => None,
            Atom::Leaf(..) => None,
            Atom::Wave(wave, angle) => Some(Value::call(wave.function(), &[new[0].scaled(&angle.scale)])?),
            Atom::Root(_, degree) => Some(new[0].root(*degree)?),
            Atom::Sign(_) => Some(new[0].signum()),
            Atom::Inverse(function, _) => Some(Value::call(*function, &new)?),
            Atom::Unspecified { name, order, .. } => {
                Some(Var::of(Atom::Unspecified { name: name.clone(), order: *order, argument: new[0].clone() }).into())
            }
            Atom::Held(..) if new[0].leaves().is_empty() && new[0].terms() <= 4 => Some(new[0].clone()),
            Atom::Held(_, letter) => Some(new[0].held(letter)),
        };
        self.images.insert(var, image.clone());
        Ok(image)
    }
}

impl Poly {
    /// Its value when the atoms that have an image take that value.
    pub fn evaluate(&self, mut image: impl FnMut(Var) -> Result<Option<Value>, Undefined>) -> Result<Value, Undefined> {
        let mut images = FxHashMap::default();
        for var in self.vars() {
            images.extend(image(var)?.map(|image| (var, image)));
        }
        if images.is_empty() {
            return Ok(self.clone().into());
        }
        let mut powers: FxHashMap<(Var, u32), Value> = FxHashMap::default();
        let groups = self.collected(|var| images.contains_key(&var)).into_iter().map(|(monomial, coefficient)| {
            let product = monomial.powers().iter().fold(Value::number(Ratio::one()), |product, &(var, power)| {
                &product * powers.entry((var, power)).or_insert_with(|| images[&var].pow(power))
            });
            &product * &coefficient.into()
        });
        Ok(groups.sum())
    }
}
