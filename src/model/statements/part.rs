//! Rods, strings and springs, and what any part adds to the system. Each row and energy is one quantity.

use super::contact::{contact, rough, support};
use crate::diagnostic::{Span, Warning};
use crate::expr::quantity::{Link, Parts, Spring};
use crate::expr::{ConstraintId, Expr, Kind, Name, Relation, Written};
use crate::model::Duty;
use crate::model::facts::Uses;
use crate::model::lower::{Declaration, Lowerer, Slot, Value};
use crate::model::part::{Part, PartKind};
use crate::model::system::{Assumption, Constraint, ConstraintKind, Load, Parameter, Term};
use crate::resolve::{Field, Node, Outcome, Role, Statement, Stop, Tree, advise, refuse};
use crate::syntax;

pub struct Contribution {
    pub part: Part,
    /// Each with the coordinates that it involves.
    pub rows: Vec<(Constraint, Vec<Name>)>,
    pub potential: Option<Term>,
    pub dissipation: Option<Term>,
    pub load: Option<Load>,
    /// The length of a string that was given none.
    pub parameter: Option<Parameter>,
    pub assumptions: Vec<Assumption>,
}

impl Contribution {
    pub(super) fn new(lowerer: &mut Lowerer, kind: PartKind) -> Outcome<Self> {
        let Declaration { name, fields, span } = lowerer.declaration()?;
        let written =
            fields.values.iter().map(|(field, tree)| Ok((*field, lowerer.written(tree)?))).collect::<Outcome<_>>()?;
        let part = Part { name: name.clone(), kind, written, span };
        Ok(Self {
            part,
            rows: Vec::new(),
            potential: None,
            dissipation: None,
            load: None,
            parameter: None,
            assumptions: Vec::new(),
        })
    }

    /// The first row has the name of the part, and any others an index after it.
    pub(super) fn add_row(
        &mut self,
        lowerer: &mut Lowerer,
        kind: ConstraintKind,
        [function, by_name]: [Expr; 2],
    ) -> Outcome<()> {
        let Part { name, span, .. } = &self.part;
        let coordinates = lowerer.coordinates_in([&function]);
        if coordinates.is_empty() {
            return advise(format!("`{name}` constrains no coordinate"), *span, "it must act on something that moves");
        }
        let relation = if kind == ConstraintKind::OneSided { Relation::AtLeast } else { Relation::Equal };
        let written = Expr::new(Kind::Written(Written::Relation(function.clone(), relation, Expr::number(0))));
        let component = (!self.rows.is_empty()).then_some(self.rows.len() + 1);
        self.rows.push((
            Constraint {
                name: name.clone(),
                component,
                kind,
                duty: Duty::Always,
                function,
                by_name,
                written,
                span: *span,
            },
            coordinates,
        ));
        Ok(())
    }
}

/// What `read` gives as it is written out, and with each body kept by its name.
pub(super) fn both_readings(
    lowerer: &mut Lowerer,
    read: impl Fn(&mut Lowerer) -> Outcome<Vec<Expr>>,
) -> Outcome<Vec<[Expr; 2]>> {
    let written_out = Value::Vector(read(lowerer)?);
    let by_name = lowerer.by_name(&written_out, |lowerer| read(lowerer).map(Value::Vector))?;
    Ok(written_out.parts().iter().zip(by_name.parts()).map(|(a, b)| [a.clone(), b.clone()]).collect())
}

pub fn frame(lowerer: &mut Lowerer) -> Outcome<Contribution> {
    let Declaration { name, span, .. } = lowerer.declaration()?;
    let Some(Role::Frame(id)) = lowerer.role(name) else { return Err(Stop::Reported) };
    lowerer.named(name, span)?;
    let pose = lowerer.frame(id)?;
    Contribution::new(lowerer, PartKind::Frame(pose))
}

pub fn part(lowerer: &mut Lowerer, kind: syntax::PartKind) -> Outcome<Contribution> {
    match kind {
        syntax::PartKind::Rod | syntax::PartKind::String => link(lowerer, kind == syntax::PartKind::String),
        syntax::PartKind::Spring => spring(lowerer),
        syntax::PartKind::Surface => {
            support(lowerer).and_then(|support| Contribution::new(lowerer, PartKind::Surface(support)))
        }
        syntax::PartKind::Contact => contact(lowerer),
        syntax::PartKind::Impulse => super::intermittent::blow(lowerer),
    }
}

/// The friction of a constraint whose rows are these, if it has any.
pub fn roughness(lowerer: &mut Lowerer, rows: Vec<ConstraintId>) -> Outcome<Option<Contribution>> {
    lowerer.declaration()?.fields.get(Field::Friction).map(|tree| rough(lowerer, rows, tree)).transpose()
}

fn ends<'a>(lowerer: &mut Lowerer, declaration: Declaration<'a>) -> Outcome<Vec<(Vec<Expr>, &'a Tree)>> {
    let (from, to) = (declaration.required(Field::From)?, declaration.required(Field::To)?);
    let trees = [from].into_iter().chain(declaration.fields.all(Field::Over)).chain([to]);
    let points = trees.map(|tree| Ok((lowerer.location(tree)?.0, tree))).collect::<Outcome<Vec<_>>>()?;
    for pair in points.windows(2) {
        if pair[0].0.len() != pair[1].0.len() {
            return refuse("all positions must have the same number of components", pair[1].1.span);
        } else if pair[0].0 == pair[1].0 {
            return refuse(
                format!("`{}` runs from a point to the same point", declaration.name),
                pair[0].1.span.to(pair[1].1.span),
            );
        }
    }
    Ok(points)
}

fn link(lowerer: &mut Lowerer, is_string: bool) -> Outcome<Contribution> {
    let declaration = lowerer.declaration()?;
    let Declaration { name, fields, span } = declaration;
    let unnamed = (is_string && fields.get(Field::Length).is_none()).then(|| {
        let taken = |name: &Name| lowerer.role(name).is_some();
        let mut names = (1..).map(|copy| Name::subscripted(&"l".repeat(copy), name.ascii().replace('_', "")));
        Parameter { name: names.find(|name| !taken(name)).unwrap_or(name.clone()), positive: true, unit: None, span }
    });
    let read = |lowerer: &mut Lowerer| {
        let points = ends(lowerer, declaration)?.into_iter().map(|(point, _)| point).collect();
        let length = match &unnamed {
            Some(parameter) => Expr::symbol(&parameter.name),
            None => positive_length(lowerer, declaration.required(Field::Length)?)?,
        };
        Outcome::Ok(Link { points, length })
    };
    let link = read(lowerer)?;
    let excess = |lowerer: &mut Lowerer| {
        let excess = Expr::quantity(Parts::Excess { link: read(lowerer)? });
        Ok(vec![if is_string { -excess } else { excess }])
    };
    let row = both_readings(lowerer, excess)?.remove(0);
    let is_open = link.points[0].len() == 1 && !has_range(lowerer, &link);
    let assumptions = if is_open && is_string { hanging(lowerer, &link, span) } else { None };
    if is_open && assumptions.is_none() {
        warn_of_open_order(lowerer)?;
    }
    let (part, kind) = if is_string {
        (PartKind::String(link), ConstraintKind::OneSided)
    } else {
        (PartKind::Rod(link), ConstraintKind::Position)
    };
    let mut all = Contribution {
        parameter: unnamed,
        assumptions: assumptions.unwrap_or_default(),
        ..Contribution::new(lowerer, part)?
    };
    all.add_row(lowerer, kind, row)?;
    Ok(all)
}

fn positive_length(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Expr> {
    let length = lowerer.magnitude(Slot::constant("a length").and(Uses::TIME), tree)?;
    match lowerer.rational(&length) {
        Some(zero) if zero == 0 => {
            advise("this length is zero", tree.span, "tie two points together with `constraint pin: P = Q`")
        }
        _ => Ok(length),
    }
}

/// On a line a distance is an absolute value, and results hold its sign unless a range fixes that.
fn has_range(lowerer: &mut Lowerer, link: &Link) -> bool {
    let (names, instances) = (lowerer.coordinates_in(link.points.iter().flatten()), &lowerer.file.instances);
    let mentions = |tree: &Tree| {
        tree.any(&|part| {
            part.stem().is_some_and(|own| {
                names.iter().any(|name| name.stem() == own.stem())
                    || matches!(lowerer.role(own), Some(Role::Body(_) | Role::ChartCoordinate))
            })
        })
    };
    instances.iter().any(|instance| match &*instance.statement {
        Statement::Assume(all) => {
            all.iter().any(|own| mentions(&own.first) || own.rest.iter().any(|(_, tree)| mentions(tree)))
        }
        _ => false,
    })
}

/// Under gravity, what moves hangs below what is fixed, and the end of a string below its pulley.
fn hanging(lowerer: &mut Lowerer, link: &Link, span: Span) -> Option<Vec<Assumption>> {
    let points_back = lowerer.file.instances.iter().find_map(|instance| match &*instance.statement {
        Statement::Gravity(tree) => Some(matches!(tree.node, Node::Negated(_))),
        _ => None,
    })?;
    let last = link.points.len() - 1;
    let mut depth = |index: usize| match lowerer.coordinates_in(&link.points[index]).is_empty() {
        true => 0,
        false => 1 + usize::from(index == 0 || index == last),
    };
    let depths: Vec<usize> = (0..=last).map(&mut depth).collect();
    let mut all = Vec::new();
    for (points, depths) in link.points.windows(2).zip(depths.windows(2)).filter(|(_, depths)| **depths != [0, 0]) {
        if depths[0] == depths[1] {
            return None;
        }
        let further = usize::from((depths[0] < depths[1]) != points_back);
        let (lesser, greater) = (points[1 - further][0].clone(), points[further][0].clone());
        let assumption = Assumption { lesser, greater, strict: true, span };
        if !all
            .iter()
            .any(|other: &Assumption| other.lesser == assumption.lesser && other.greater == assumption.greater)
        {
            all.push(assumption);
        }
    }
    Some(all)
}

fn warn_of_open_order(lowerer: &mut Lowerer) -> Outcome<()> {
    let declaration = lowerer.declaration()?;
    let points = ends(lowerer, declaration)?;
    let order = |pair: &[(Vec<Expr>, &Tree)]| {
        let [a, b] = [0, 1].map(|end| lowerer.quote(pair[end].1.span));
        if pair[1].0[0].as_number().is_some() { format!("{a} > {b}") } else { format!("{b} > {a}") }
    };
    let orders: Vec<_> = points.windows(2).take(6).map(order).collect();
    let message = format!("nothing says in which order the points of `{}` stand on the line", declaration.name);
    let hint = format!("give that, as in `assume {}`", orders.join(", "));
    lowerer.log.warn(Warning::new(message, declaration.span).hint(hint));
    Ok(())
}

fn spring(lowerer: &mut Lowerer) -> Outcome<Contribution> {
    let declaration = lowerer.declaration()?;
    let fields = declaration.fields;
    let read = |lowerer: &mut Lowerer| {
        let ends = match fields.get(Field::Angle) {
            Some(angle) => {
                match [Field::From, Field::To, Field::Length].into_iter().find_map(|field| fields.get(field)) {
                    Some(other) => {
                        return advise(
                            "a torsion spring has an `angle`, and no ends or length",
                            other.span,
                            "it is relaxed where that angle is 0",
                        );
                    }
                    None => [vec![Expr::number(0)], vec![lowerer.scalar_in(Slot::geometric("an angle"), angle)?]],
                }
            }
            None => {
                let mut ends = ends(lowerer, declaration)?;
                [ends.remove(0).0, ends.remove(0).0]
            }
        };
        if fields.get(Field::Damping).is_none() {
            declaration.required(Field::Stiffness)?;
        }
        let [stiffness, length, damping] =
            [(Field::Stiffness, "a stiffness"), (Field::Length, "a spring's length"), (Field::Damping, "damping")].map(
                |(field, what)| {
                    let slot = Slot::constant(what).and(Uses::TIME);
                    fields.get(field).map_or(Ok(Expr::number(0)), |tree| {
                        if field == Field::Length && ends[0].len() == 1 {
                            lowerer.scalar_in(slot, tree)
                        } else {
                            lowerer.magnitude(slot, tree)
                        }
                    })
                },
            );
        Ok(Spring { ends, stiffness: stiffness?, length: length?, damping: damping? })
    };
    let spring = read(lowerer)?;
    if lowerer.coordinates_in(spring.ends.iter().flatten()).is_empty() {
        return refuse(format!("no coordinate stretches `{}`", declaration.name), declaration.span);
    }
    let energies = both_readings(lowerer, |lowerer| {
        let spring = read(lowerer)?;
        Ok(vec![Expr::quantity(Parts::Stored { spring: spring.clone() }), Expr::quantity(Parts::Dissipated { spring })])
    })?;
    let mut terms = energies.into_iter().map(|[value, by_name]| Term { value, by_name, span: declaration.span });
    let (potential, dissipation) = (terms.next(), terms.next().filter(|_| !spring.damping.is_integer(0)));
    Ok(Contribution { potential, dissipation, ..Contribution::new(lowerer, PartKind::Spring(spring))? })
}
