//! Figures, as pictures with captions: the sketch, free-body diagrams, modes and plots. Every curve is computed by the
//! numerical route.
//!
//! Read `canvas` and `scene`; `pose`, `sketch`, `dimensions` and `diagram`; then `values`, `orbit` and `axes`, which
//! `plot`, `portrait` and `modes` use.

mod axes;
mod canvas;
mod diagram;
mod dimensions;
mod modes;
mod orbit;
mod plot;
mod portrait;
mod pose;
mod scene;
mod sketch;
#[cfg(test)]
mod tests;
mod values;

use crate::derivation::{Derivation, MOST_DIAGRAMS, Method};
use crate::diagnostic::{Diagnostic, Span};
use crate::document::{Figures, Illustration, Options};
use crate::expr::Kind;
use crate::model::{FigureKind, Given, System};
use pose::Posed;

/// What figures are drawn from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub system: &'a System,
    pub derivation: &'a Derivation,
}

impl Subject<'_> {
    /// Those of a report. Newton's method has its diagrams unasked, if `is_free` says that they cost no package.
    pub fn figures(self, options: &Options, is_free: bool) -> Result<Figures, Diagnostic> {
        let (system, mut figures) = (self.system, Figures::default());
        for (kind, given, span) in system.handout.figures() {
            // On a sheet, any other would give an answer away.
            let is_shown = options.only.is_none() && (!options.sheet || matches!(kind, FigureKind::Sketch));
            figures.stated.push(is_shown.then(|| self.figure(kind, given, span)).transpose()?);
        }
        let has_own = figures.stated.iter().any(Option::is_some);
        let tells_bodies = options.steps && options.method == Method::Newton;
        let with_diagrams = !options.sheet && (options.figures || tells_bodies && (is_free || has_own));
        let stated = || system.handout.figures().zip(&figures.stated).filter(|own| own.1.is_some()).map(|own| own.0);
        let own_sketch = stated().find(|own| matches!(own.0, FigureKind::Sketch));
        let with_sketch = options.figures && own_sketch.is_none();
        if system.bodies.is_empty() || !with_sketch && !with_diagrams {
            return Ok(figures);
        }
        // The diagrams show the pose of the sketch.
        let given = own_sketch.map(|own| own.1.keeping(|target| !target.is_of_phase())).unwrap_or_default();
        let phased = system.in_phase(&system.phase());
        let mut posed =
            Posed::new(&phased, self.derivation, &given).map_err(|error| error.at(system.bodies[0].span))?;
        let is_stated =
            |body| !tells_bodies && stated().any(|own| matches!(own.0, FigureKind::Forces(own) if *own == body));
        let plain = self.derivation.free_bodies.iter().filter(|own| with_diagrams && own.phase.is_none());
        let plain =
            plain.take(if tells_bodies { usize::MAX } else { MOST_DIAGRAMS }).filter(|own| !is_stated(own.body));
        let diagrams = plain.map(|own| (own.body, diagram::diagram(&mut posed, own))).collect();
        Ok(Figures { sketch: with_sketch.then(|| sketch::sketch(&mut posed)), diagrams, ..figures })
    }

    pub fn figure(self, kind: &FigureKind, given: &Given, span: Span) -> Result<Illustration, Diagnostic> {
        let draw = || {
            if given.0.iter().any(|own| own.value.contains(Kind::is_procedural)) {
                let error =
                    Diagnostic::input("the values of a figure are formulas, and not roots or instants to be found");
                return Err(error.hint("`derive` the value, and write it here"));
            }
            let phase = self.system.phase_drawn(given);
            let phased = || self.system.in_phase(&phase.clone().unwrap_or_else(|| self.system.phase()));
            match kind {
                FigureKind::Sketch => Ok(sketch::sketch(&mut Posed::new(&phased(), self.derivation, given)?)),
                FigureKind::Forces(body) => {
                    let mut all = self.derivation.free_bodies.iter();
                    let own = all.find(|own| own.body == *body && own.phase == phase);
                    let own = own.ok_or_else(|| Diagnostic::limit("the forces on this body were not worked out"))?;
                    Ok(diagram::diagram(&mut Posed::new(&phased(), self.derivation, given)?, own))
                }
                FigureKind::Potential => portrait::potential(self, given),
                FigureKind::Phase => portrait::phase(self, given),
                FigureKind::Modes(about) => modes::modes(&phased(), self.derivation, about, given),
                FigureKind::Plot { value, against, range } => plot::plot(self, (value, against), range.as_ref(), given),
            }
        };
        draw().map_err(|error| error.at(span))
    }
}

/// With the values that the parameters were declared with, for what these leave open.
fn with_defaults(system: &System, given: &Given) -> Given {
    system.defaults.map(|own| system.cases[own].given.clone()).unwrap_or_default().overridden_by(given)
}
