//! Where the assumptions leave a sign open, the work is done once for each sign.

use std::cell::{Cell, RefCell};

use crate::algebra::{Assumptions, Budget, Value, Var};
use crate::expr::Name;
use crate::mechanics::closed_forms::{not_found, sign_of};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Variables;

const MOST_BRANCHES: usize = 12;
/// Past this, a branch with several choices behind it makes no more. A ball may bounce any number of times before a given instant.
const WORK: u64 = 300_000;
const FREE_CHOICES: usize = 3;
const UNKNOWN: &str = "·unknown";

/// One way through the open signs.
pub struct Branch {
    /// Each choice that is to be made or has been, with how many there are to choose from.
    choices: RefCell<Vec<(usize, usize)>>,
    made: Cell<usize>,
    assumed: RefCell<Assumptions>,
    /// What it takes to be positive.
    pub presumed: RefCell<Vec<Value>>,
    /// Whether an integration has had a say in it.
    pub is_guided: Cell<bool>,
    unknowns: Cell<usize>,
    budget: Budget,
}

/// Whether it has none of the stand-ins of [`Branch::unknown`].
pub fn is_known(value: &Value) -> bool {
    !value.symbols().into_iter().any(is_unknown)
}

pub fn is_unknown(symbol: Var) -> bool {
    symbol.plain().as_symbol().is_some_and(|name| name.stem() == UNKNOWN)
}

pub fn each_branch<T>(assumed: &Assumptions, mut work: impl FnMut(&Branch) -> Outcome<T>) -> Outcome<Vec<(T, Branch)>> {
    let (mut all, mut choices) = (Vec::new(), Vec::new());
    while all.len() < MOST_BRANCHES {
        let (made, presumed, is_guided, unknowns) = Default::default();
        let branch = Branch {
            choices: RefCell::new(choices),
            made,
            assumed: RefCell::new(assumed.clone()),
            presumed,
            is_guided,
            unknowns,
            budget: Budget::of(WORK),
        };
        let found = work(&branch)?;
        choices = branch.choices.take();
        all.push((found, branch));
        let Some(last) = choices.iter().rposition(|(choice, count)| choice + 1 < *count) else { return Ok(all) };
        choices.truncate(last + 1);
        choices[last].0 += 1;
    }
    Err(not_found("motion"))
}

impl Branch {
    pub fn choose(&self, count: usize) -> usize {
        let (place, mut choices) = (self.made.replace(self.made.get() + 1), self.choices.borrow_mut());
        if place == choices.len() {
            choices.push((0, count));
        }
        choices[place].0
    }

    /// 0 only for what is identically zero.
    pub fn sign(&self, value: &Value) -> Outcome<i64> {
        let known = if value.is_zero() { Some(0) } else { self.known_sign(value) };
        if let Some(sign) = known {
            return Ok(sign);
        }
        let is_too_deep = self.made.get() >= MOST_BRANCHES || self.made.get() >= FREE_CHOICES && self.budget.is_spent();
        if is_too_deep || !is_known(value) || value.symbols().is_empty() {
            return Err(not_found("motion"));
        }
        let sign = [1, -1][self.choose(2)];
        self.presume(value.scaled(&sign.into()));
        Ok(sign)
    }

    pub fn known_sign(&self, value: &Value) -> Option<i64> {
        let presumed = |sign: &i64| self.presumed.borrow().contains(&value.scaled(&(*sign).into()));
        [1, -1].into_iter().find(presumed).or_else(|| Some(sign_of(value, &self.assumed.borrow())?.unit()))
    }

    pub fn presume(&self, positive: Value) {
        if !positive.is_zero() && self.known_sign(&positive) != Some(1) {
            self.assumed.borrow_mut().assume(&positive, true);
            self.presumed.borrow_mut().push(positive);
        }
    }

    pub fn assumed(&self) -> Assumptions {
        self.assumed.borrow().clone()
    }

    /// A stand-in for a value that has no closed form.
    pub fn unknown(&self) -> Value {
        Variables::constant(&Name::subscripted(UNKNOWN, self.unknowns.replace(self.unknowns.get() + 1))).into()
    }
}
