//! The values of a `where`, put into nodes. What cannot be put in is left to hold beside the result.

use super::model::{Multibody, defined};
use crate::algebra::graph::{Id, Images, Kinds};
use crate::mechanics::failure::{Failure, Outcome};
use crate::model::{Given, Target};

pub struct Values {
    /// Each symbol with its value, in which no symbol of these stands.
    pairs: Vec<(Id, Id)>,
    images: Images,
    /// These are zero too.
    pub equations: Vec<Id>,
}

impl Values {
    pub fn apply(&mut self, body: &mut Multibody, value: Id) -> Outcome<Id> {
        defined(body.graph.substitute(value, &mut self.images))
    }

    pub fn add(&mut self, body: &mut Multibody, more: Vec<(Id, Id)>) {
        let mut known = Images::of(&body.graph, more.clone());
        self.pairs.iter_mut().for_each(|own| own.1 = body.graph.substitute(own.1, &mut known));
        self.pairs.extend(more);
        self.images = Images::of(&body.graph, self.pairs.clone());
    }

    /// Takes the equation for one of the independent speeds, if it is linear in them and says which.
    pub fn impose(&mut self, body: &mut Multibody, equation: Id) -> Outcome<()> {
        let (equation, speeds) = (self.apply(body, equation)?, body.independent_speeds());
        let (slopes, graph) = (body.graph.jacobian(&[equation], &speeds).remove(0), &mut body.graph);
        let is_linear = slopes.values().all(|own| !graph.has(*own, Kinds::SPEEDS));
        let pivot = slopes.iter().rfind(|own| is_linear && (slopes.len() == 1 || graph.as_number(*own.1).is_some()));
        match pivot {
            Some((&index, &slope)) => {
                let rest = graph.at_zero(&[equation], &[speeds[index]])[0];
                let value = graph.div(-rest, slope);
                self.add(body, vec![(speeds[index], value)]);
            }
            None => self.equations.push(equation),
        }
        Ok(())
    }
}

impl Multibody<'_> {
    pub fn values(&mut self, given: &Given) -> Outcome<Values> {
        let mut own = Values { pairs: Vec::new(), images: Images::default(), equations: Vec::new() };
        if given.value_of(&Target::Time).is_some_and(|time| time.is_integer(0)) {
            let starts = self.starts().into_iter().map(|(now, then)| (then, now)).collect();
            own.add(self, starts);
        }
        let (mut pairs, mut equations) = (Vec::<(Id, Id)>::new(), Vec::new());
        for entry in given.0.iter().filter(|entry| entry.target.is_equation()) {
            if matches!(entry.target, Target::Function { .. } | Target::Gap(..)) {
                return Err(Failure::Declined);
            }
            let [target, value] = [entry.target.expr(), entry.value.clone()]
                .map(|side| self.read(&side).and_then(|it| self.solved(it)).and_then(|it| own.apply(self, it)));
            let (target, value) = (target?, value?);
            match self.graph.as_symbol(target).is_some() && pairs.iter().all(|own| own.0 != target) {
                true => pairs.push((target, value)),
                false => equations.push(self.graph.sub(target, value)),
            }
        }
        // Numbers go in together. Any other value may mention a target, and waits its turn.
        let (numbers, others): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|own| !self.graph.has(own.1, Kinds::ANY));
        own.add(self, numbers);
        for (target, value) in others {
            let value = own.apply(self, value)?;
            match self.graph.symbols([value]).contains(&target) {
                true => equations.push(self.graph.sub(target, value)),
                false => own.add(self, vec![(target, value)]),
            }
        }
        equations.into_iter().try_for_each(|equation| own.impose(self, equation))?;
        Ok(own)
    }
}
