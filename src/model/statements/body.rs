//! Particles and rigid bodies.

use crate::diagnostic::Warning;
use crate::expr::{Expr, Name};
use crate::model::facts::Uses;
use crate::model::incidence::{Centre, Component};
use crate::model::lower::Lowerer;
use crate::model::system::{Assumption, Body};
use crate::resolve::{Outcome, Role, Stop};

/// The body, what moves its centre, and the coordinates that turn it.
pub fn body(lowerer: &mut Lowerer, name: &Name) -> Outcome<(Body, Centre, Vec<Name>)> {
    let Some(Role::Body(id)) = lowerer.role(name) else { return Err(Stop::Reported) };
    lowerer.named(name, lowerer.instance.span)?;
    let body = lowerer.body(id)?;
    let mass = lowerer.uses(&body.mass);
    if mass.any(Uses::MOTION) && body.exchange.is_none() {
        lowerer.log.warn(varying_mass(&body, mass.any(Uses::COORDINATE)));
    }
    let component = |part: &Expr| match (lowerer.uses(part).any(Uses::COORDINATE), part.as_symbol()) {
        (false, _) => Component::Fixed,
        (true, Some(name)) => Component::Coordinate(name.clone()),
        (true, None) => Component::Expression,
    };
    let components = body.position.iter().map(component).collect();
    let centre = Centre { moved_by: lowerer.coordinates_in(&body.position), components };
    let turned_by = lowerer.coordinates_in(body.shape.angles());
    Ok((body, centre, turned_by))
}

fn varying_mass(body: &Body, with_coordinates: bool) -> Warning {
    let name = &body.name;
    let warning =
        Warning::new(format!("the mass of `{name}` varies, and is taken to obey Lagrange's equations"), body.span);
    let instead =
        "give the velocity of the matter that comes or goes with the field `exchange`: `exchange 0` if it is at rest";
    if with_coordinates {
        let law = "that is d(m v)/dt = F + ½ v² ∇m, which is not the law of a chain or a drop that picks up matter";
        return warning.remark(law).hint(instead);
    }
    let rocket = "a rocket `at x` that throws its gas back at the speed u has `exchange x' - u`, and needs no force for its thrust";
    warning.remark("that is d(m v)/dt = F, so the matter that it gains or loses is at rest").hint(instead).hint(rocket)
}

/// A motion ends where a mass that is exchanged runs out.
pub fn while_it_lasts(body: &Body) -> Option<Assumption> {
    let positive = || Assumption { lesser: Expr::number(0), greater: body.mass.clone(), strict: true, span: body.span };
    body.exchange.is_some().then(positive)
}
