//! Values for atoms, put in at every depth.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::derivative::Derivative;
use crate::algebra::polynomial::Var;
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{Atom, SymbolKind, Undefined, Value};
use crate::expr::Name;

/// All replacements happen at once: an image is not itself looked into.
#[derive(Clone)]
pub struct Substitution {
    /// What was set, and what has followed for other atoms. `None` is an atom that stays.
    images: FxHashMap<Var, Option<Value>>,
    functions: FxHashMap<Name, (Vec<Var>, Value)>,
    /// An atom with none of these kinds in it stays, however deep it is. `None` where any may change.
    kinds: Option<BTreeSet<SymbolKind>>,
    assumed: Assumptions,
}

impl Value {
    /// With this for one symbol.
    pub fn at(&self, symbol: Var, image: &Self, assumed: &Assumptions) -> Result<Self, Undefined> {
        Substitution::new(assumed, [(symbol, image.clone())]).apply(self)
    }
}

impl Substitution {
    pub fn new(assumed: &Assumptions, images: impl IntoIterator<Item = (Var, Value)>) -> Self {
        Self::of(assumed, &mut images.into_iter())
    }

    fn of(assumed: &Assumptions, images: &mut dyn Iterator<Item = (Var, Value)>) -> Self {
        let images: FxHashMap<_, _> = images.map(|(var, image)| (var, Some(image))).collect();
        let kinds = images.keys().map(|var| Some(var.kind()).filter(|kind| var.has(*kind))).collect();
        Self { images, kinds, functions: FxHashMap::default(), assumed: assumed.clone() }
    }

    /// Goes on under assumptions that include the earlier ones, by which its images still hold.
    pub fn narrow_to(&mut self, assumed: &Assumptions) {
        self.assumed = assumed.clone();
    }

    /// Also puts `body`, which is written in `arguments`, for an unspecified function.
    pub fn with_function(mut self, name: Name, arguments: Vec<Var>, body: Value) -> Self {
        self.functions.insert(name, (arguments, body));
        self.kinds = None;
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
        } else if self.kinds.as_ref().is_some_and(|kinds| !kinds.iter().any(|kind| var.has(*kind))) {
            return Ok(None);
        }
        let atom = var.atom();
        let old = atom.arguments();
        let new = old.iter().map(|argument| self.apply(argument)).collect::<Result<Vec<_>, _>>()?;
        let assumed = &self.assumed;
        let image = match &*atom {
            Atom::Unspecified { name, orders, .. } if self.functions.contains_key(name) => {
                let (arguments, body) = &self.functions[name];
                let mut by =
                    arguments.iter().zip(orders).flat_map(|(own, order)| std::iter::repeat_n(*own, *order as usize));
                let derivative = by.try_fold(body.clone(), |body, own| Derivative::by(own, assumed).of(&body))?;
                Some(Self::new(assumed, arguments.iter().copied().zip(new)).apply(&derivative)?)
            }
            _ if new == old => None,
            Atom::Symbol(..) => None,
            Atom::Trig(trig, angle) => Some(Value::call(trig.function(), &[new[0].scaled(&angle.scale)], assumed)?),
            Atom::Root(_, degree) => Some(new[0].root(*degree, assumed)?),
            Atom::Sign(_) => Some(new[0].signum(assumed)),
            Atom::Inverse(function, _) => Some(Value::call(*function, &new, assumed)?),
            Atom::Unspecified { .. } => Some(atom.of_arguments(new)),
            Atom::Intermediate(..) if new[0].symbols().is_empty() && new[0].terms() <= 4 => Some(new[0].clone()),
            Atom::Intermediate(_, letter) => Some(new[0].as_intermediate(letter)),
        };
        self.images.insert(var, image.clone());
        Ok(image)
    }
}
