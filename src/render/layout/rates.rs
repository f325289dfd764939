//! Derivatives and initial values.

use super::{Binding, Joint, Laid, Layout, Mark, MathStyle, Node};
use crate::expr::{Expr, Kind, Name};
use crate::render::Notation;

impl Layout<'_> {
    pub(super) fn rate(self, expr: &Expr) -> Laid {
        let (of, order) = without_rates(expr);
        let laid = self.lay(of);
        // `θ₀′` would be the initial speed.
        let is_initial = matches!(of.kind(), Kind::Initial(_));
        let base = if is_initial { laid.whole().bracketed() } else { laid.at_least(Binding::Atom) };
        self.differentiated(base, order)
    }

    /// Typed formats have no spelling of d/dt that reads back, and ASCII has no dots: they keep primes.
    pub(super) fn differentiated(self, base: Node, order: usize) -> Laid {
        match self.notation {
            _ if order == 0 => Laid::new(base, Binding::Atom),
            Notation::Dot if self.math_style != MathStyle::Ascii && order <= 2 && base.is_letter() => {
                Laid::new(base.dotted(order), Binding::Atom)
            }
            Notation::Dot | Notation::Leibniz if !self.is_typed() => self.by_time(Some(base), order),
            _ => Laid::new(base.primed(order), Binding::Atom),
        }
    }

    /// dx/dt, or d/dt before what is too large to stand above the bar.
    pub(super) fn by_time(self, of: Option<Node>, order: usize) -> Laid {
        let raised = |node: Node| if order > 1 { node.raised(Node::digits(order)) } else { node };
        let d = || Node::Upright("d".to_owned());
        let below = Node::Row(vec![d(), raised(Node::Letters("t".to_owned()))]);
        self.derivative(raised(d()), of, below)
    }

    fn derivative(self, sign: Node, of: Option<Node>, below: Node) -> Laid {
        match of {
            Some(large @ Node::Fenced(..)) if self.math_style == MathStyle::Display => {
                let operator = self.divided(sign, Joint::TightSlash, below).node;
                Laid::new(Node::Row(vec![operator, large]), Binding::Quotient)
            }
            _ => self.divided(Node::Row([sign].into_iter().chain(of).collect()), Joint::TightSlash, below),
        }
    }

    pub(super) fn partial(self, of: &Expr, by: &Expr) -> Laid {
        if self.is_typed() {
            return Laid::new(Node::Letters("diff".to_owned()).applied([self.expr(of), self.expr(by)]), Binding::Atom);
        }
        self.partial_sign(self.lay(of).at_least(Binding::Atom), self.inline().lay(by).at_least(Binding::Atom))
    }

    pub(super) fn partial_sign(self, of: Node, by: Node) -> Laid {
        let sign = || Node::Mark(Mark::Partial);
        self.derivative(sign(), Some(of), Node::Row(vec![sign(), by]))
    }

    pub(super) fn initial(self, of: &Expr) -> Laid {
        let (coordinate, order) = without_rates(of);
        let has_fraction = self.notation == Notation::Leibniz && !self.is_typed() && order > 0;
        match self.initial_name(coordinate) {
            _ if has_fraction => Laid::new(self.expr(of).bracketed().sub(Node::digits(0)), Binding::Atom),
            Some(name) if order <= 1 => self.differentiated(Node::name(&name), order),
            _ => Laid::new(self.lay(of).at_least(Binding::Atom).applied([Node::digits(0)]), Binding::Atom),
        }
    }

    /// `θ₀`, where the file leaves that spelling to the initial value.
    pub(super) fn initial_name(self, coordinate: &Expr) -> Option<Name> {
        let name = coordinate.as_symbol().filter(|name| name.subscript().is_none())?;
        let mut coordinates = self.system.state().iter().chain(&self.system.coordinates);
        let initial = Name::subscripted(name.stem(), 0);
        (!self.system.declares(&initial) && coordinates.any(|known| known.name == *name)).then_some(initial)
    }
}

fn without_rates(mut expr: &Expr) -> (&Expr, usize) {
    let mut order = 0;
    while let Kind::Rate(inner) = expr.kind() {
        (expr, order) = (inner, order + 1);
    }
    (expr, order)
}
