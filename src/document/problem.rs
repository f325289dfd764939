//! The model as the file states it.

use super::prose::prose;
use super::wording::plural;
use super::{Block, Equation, Maths, Prose, Writer};
use crate::expr::quantity::{Attitude, Kinematic, Quantity};
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{Body, Load, LoadTarget, Parameter, Shape, Term, Turn, Unit};

impl Writer<'_> {
    pub fn model(&mut self) {
        let system = self.system;
        let mut sentences: Vec<_> =
            system.bodies.iter().map(body).chain(system.parts.iter().map(|part| self.part(part))).collect();
        if sentences.len() > 2 {
            self.define(sentences.iter().flat_map(Prose::exprs));
            self.push(Block::List(std::mem::take(&mut sentences)));
        }
        if !system.gravity.is_empty() {
            sentences.push(prose!["The acceleration of gravity is ", Expr::vector(system.gravity.clone()), "."]);
        }
        let further = |is_further: bool| if is_further { "There is a further" } else { "There is a" };
        let of_parts = self.spans_of_parts();
        let total = |lead: &str, what: &str, terms: &[Term]| {
            let values: Vec<_> =
                terms.iter().filter(|term| !of_parts.contains(&term.span)).map(|term| term.value.clone()).collect();
            (!values.is_empty()).then(|| prose![lead, what, Expr::sum(values), "."])
        };
        sentences.extend(total(further(!system.bodies.is_empty()), " kinetic energy ", &system.kinetic));
        sentences.extend(total(further(!system.gravity.is_empty()), " potential energy ", &system.potential));
        sentences.extend(total("The", " Rayleigh dissipation function is ", &system.dissipation));
        let is_whole = system.bodies.is_empty() && system.kinetic.is_empty() && system.potential.is_empty();
        sentences.extend(total(
            "The Lagrangian",
            if is_whole { " is " } else { " has the further term " },
            &system.lagrangian,
        ));
        sentences.extend(system.loads.iter().filter(|load| !of_parts.contains(&load.span)).map(|load| self.load(load)));
        self.say(Prose::paragraph(sentences));
        self.say(Prose::paragraph(self.symbols()));
    }

    fn load(&self, load: &Load) -> Prose {
        let (target, value) = &load.written;
        let body = target.as_symbol().and_then(|name| self.system.bodies.iter().find(|body| body.name == *name));
        let is_torque = match &load.on {
            LoadTarget::Rotation(_) => true,
            LoadTarget::Velocity(_) => false,
            LoadTarget::Position(point) => body.is_some_and(|body| body.position != *point),
        };
        let target = body.map_or_else(|| prose![target], |body| Prose::term(&body.name));
        prose![if is_torque { "A torque " } else { "A force " }, value, " acts on ", target, "."]
    }

    /// What each letter is, and what is assumed of it.
    fn symbols(&self) -> Vec<Prose> {
        let system = self.system;
        let coordinates: Vec<_> = system.coordinates.iter().map(|coordinate| Expr::symbol(&coordinate.name)).collect();
        let lead = plural(coordinates.len(), "The coordinate is ", "The coordinates are ");
        let mut sentences = vec![prose![lead, Maths::Array("q").equals(Expr::vector(coordinates)), "."]];
        for (positive, one, many) in
            [(true, " is positive.", " are positive."), (false, " has any sign.", " have any sign.")]
        {
            let parameters: Vec<_> =
                system.parameters.iter().filter(|it| it.positive == positive).map(parameter).collect();
            let count = parameters.len();
            if count > 0 {
                let lead = plural(count, "The parameter ", "The parameters ");
                sentences.push(prose![lead, Prose::listed(parameters), plural(count, one, many)]);
            }
        }
        let functions =
            system.functions.iter().map(|function| Expr::unspecified(&function.name, function.arguments.clone()));
        let count = functions.len();
        if count > 0 {
            let any = plural(count, " may be any smooth function.", " may be any smooth functions.");
            sentences.push(prose![Prose::listed(functions), any]);
        }
        sentences.extend(self.assumptions());
        sentences.extend(self.readings().into_iter().filter(|_| !self.options.sheet));
        sentences
    }

    /// `verb` opens the sentence that introduces the generalised coordinates.
    pub fn chart(&mut self, verb: &str) {
        let Some(chart) = &self.system.chart else { return };
        let noun = plural(chart.coordinates.len(), " the generalised coordinate ", " the generalised coordinates ");
        let names = Prose::listed(chart.coordinates.iter().map(|coordinate| &coordinate.name));
        let placements =
            chart.placements.iter().map(|it| Equation::new(Maths::name(&it.coordinate), with_signs_first(&it.value)));
        let speeds =
            self.system.dependent_speeds.iter().map(|it| Equation::new(Expr::symbol(&it.coordinate).rate(), &it.value));
        self.show(prose![verb, noun, names, ", with"], placements.chain(speeds).collect());
    }
}

/// The frame or body that a position is fixed in, and where in it.
fn carrier(position: &[Expr]) -> Option<(&Attitude, &[Expr])> {
    let is_whole =
        |own: &Kinematic| position.iter().enumerate().all(|(axis, it)| *it == Expr::component(own.clone(), axis));
    match position.first()?.kind() {
        Kind::Quantity(Quantity::Kinematic(own @ Kinematic::Point { pose, offset }), _) if is_whole(own) => {
            Some((&pose.attitude, &offset.0))
        }
        _ => None,
    }
}

fn place(position: &[Expr]) -> Prose {
    match carrier(position) {
        Some((axes, offset)) => prose![Expr::vector(offset.to_vec()), " in the axes of ", Prose::term(&axes.name)],
        None => prose![with_signs_first(&Expr::vector(position.to_vec()))],
    }
}

pub fn rotation_of(turns: &[Turn]) -> Expr {
    Expr::product(turns.iter().map(|turn| {
        let name = match turn {
            Turn::About { axis, .. } => Name::subscripted("R", ["x", "y", "z"][*axis]),
            Turn::Quaternion(_) => Name::new("R"),
        };
        Expr::new(Kind::Written(Written::Call(name, turn.parts().to_vec())))
    }))
}

fn body(body: &Body) -> Prose {
    let (name, position) = (Prose::term(&body.name), place(&body.position));
    let rigid = |inertia, attitude| {
        let centre = prose![" about its centre of mass, which is at ", position.clone()];
        let figure = body.outline.as_ref().map(|own| {
            let size = if own.radius().is_some() { "radius" } else { plural(own.sizes.len(), "length", "sides") };
            prose![format!(", a {} of {size} ", own.figure.name()), Prose::listed(&own.sizes), ","]
        });
        prose![
            "The body ",
            name.clone(),
            figure,
            " has mass ",
            &body.mass,
            " and ",
            inertia,
            centre,
            "; ",
            attitude,
            "."
        ]
    };
    match &body.shape {
        Shape::Point => {
            let matter = body
                .exchange
                .clone()
                .map(|own| prose!["; the matter that it gains or loses has the velocity ", Expr::vector(own)]);
            prose!["The particle ", name.clone(), " has mass ", &body.mass, " and is at ", position, matter, "."]
        }
        Shape::Planar { inertia, angle } => rigid(
            prose!["moment of inertia ", as_one_fraction(inertia)],
            prose!["its angle, anticlockwise, is ", angle],
        ),
        Shape::Spatial { inertia, products, rotation } => {
            let attitude = match carrier(&body.position).and_then(|own| rotation.strip_prefix(&own.0.turns[..])) {
                Some([]) => prose!["it turns with them"],
                Some(own) => prose!["the rotation from its axes to those is ", rotation_of(own)],
                None => prose!["the rotation from its axes to those of space is ", rotation_of(rotation)],
            };
            let (moments, products) =
                (Expr::vector(inertia.iter().map(as_one_fraction).collect()), Expr::vector(products.to_vec()));
            match body.shape.inertia().len() {
                3 => rigid(prose!["principal moments ", moments], attitude),
                _ => rigid(
                    prose!["moments of inertia ", moments, ", with the entries ", products, " for yz, zx and xy,"],
                    attitude,
                ),
            }
        }
    }
}

/// 2 m a² / 5, where a shape has given m (2 a² / 5).
fn as_one_fraction(inertia: &Expr) -> Expr {
    let Kind::Product(factors) = inertia.kind() else { return inertia.clone() };
    let Some((Kind::Quotient(above, below), mass)) = factors.split_last().map(|(last, rest)| (last.kind(), rest))
    else {
        return inertia.clone();
    };
    let (numbers, sizes): (Vec<_>, Vec<_>) = above.factors().into_iter().partition(|own| own.as_number().is_some());
    Expr::product([&numbers, mass, &sizes].concat()) / below.clone()
}

/// −l cos θ, where a vector has been scaled to l (−cos θ).
pub fn with_signs_first(expr: &Expr) -> Expr {
    expr.replace(|node| match node.kind() {
        Kind::Product(factors) if factors[1..].iter().any(Expr::has_minus) => {
            let unsigned =
                factors.iter().map(|own| with_signs_first(&if own.has_minus() { -own.clone() } else { own.clone() }));
            let product = Expr::product(unsigned);
            Some(if factors.iter().filter(|own| own.has_minus()).count() % 2 == 1 { -product } else { product })
        }
        _ => None,
    })
}

fn parameter(parameter: &Parameter) -> Prose {
    prose![&parameter.name, in_unit(parameter.unit.as_ref()).map(|unit| prose![" (", unit, ")"])]
}

/// "in kg"; nothing for a pure number or an unknown unit.
pub fn in_unit(unit: Option<&Unit>) -> Option<Prose> {
    unit.filter(|unit| !unit.0.is_empty()).map(|unit| prose!["in ", Maths::Unit(unit.clone())])
}
