//! The motion as one page of HTML, which asks nothing of the network.

use serde::Serialize;

use super::drawing::Drawing;
use super::panels::is_constant;
use super::{Simulated, labels};
use crate::derivation::{Answer, definitions};
use crate::document::Maths;
use crate::expr::Expr;
use crate::model::{Assignment, Given};
use crate::render::Notation;
use crate::render::breaking::Measure;
use crate::render::layout::{Layout, MathStyle};
use crate::render::pages::html::mathml;
use crate::render::spelling::{MathMl, html_text};
use crate::simulate::{Subject, brief};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str =
    concat!(include_str!("camera.js"), include_str!("signs.js"), include_str!("stage.js"), include_str!("player.js"));
/// Of the column of formulas, in ems.
const FORMULA_WIDTH: f32 = 24.0;
/// A state of more coordinates than this stands below the results, which it would push out of sight.
const SHORT_STATE: usize = 3;

/// See the types in `player.js`.
#[derive(Serialize)]
struct Data {
    times: Vec<f64>,
    columns: Vec<Vec<f32>>,
    drawing: Option<Drawing>,
}

/// Collects the columns that the page shows.
struct Page<'a> {
    simulated: Simulated<'a>,
    layout: Layout<'a>,
    shown: Vec<Vec<f32>>,
}

pub fn animation(simulated: Simulated) -> String {
    let Simulated { system, trajectory, .. } = simulated;
    let layout = Layout { system, notation: Notation::Prime, math_style: MathStyle::Display };
    let mut page = Page { simulated, layout, shown: Vec::new() };
    let side = match system.state().len() {
        ..=SHORT_STATE => [page.state(), page.results()].concat(),
        _ => [page.results(), page.state()].concat(),
    };
    let (case, notes) = (page.case(), page.notes());

    let drawing = trajectory.drawing.as_ref().map(Drawing::new);
    let data = Data { times: trajectory.times().to_vec(), columns: page.shown, drawing };
    // No `<` may stand in it, since `</script>` would end it.
    let data = serde_json::to_string(&data).unwrap_or_default().replace('<', "\\u003c");
    let title = html_text(system.title.as_deref().unwrap_or("Motion"));
    let seconds = labels::unit(system, &Subject::Time);
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<header><h1>{title}</h1><p>{case}</p></header>
<main>
<canvas id="stage" role="img" aria-label="The mechanism"></canvas>
<form id="controls">
<button type="button" id="play">Play</button>
<input type="range" id="slider" min="0" value="0" aria-label="Time">
<span class="clock"><i>t</i> = <output id="clock"></output> {seconds}</span>
<select id="pace" aria-label="Speed"></select>
<span id="options"><label><input type="checkbox" id="trails" checked> Trails</label>
<label><input type="checkbox" id="arrows" checked> Reactions</label>
<label><input type="checkbox" id="follow"> Follow</label></span>
</form>
{notes}</main>
<aside>
{side}</aside>
<script type="application/json" id="data">{data}</script>
<script type="module">
{SCRIPT}</script>
</body>
</html>
"#
    )
}

impl Page<'_> {
    fn inline(&self, maths: &Maths) -> String {
        mathml(&self.layout.inline().maths(maths))
    }

    fn equation(&self, left: Expr, right: &Expr) -> String {
        let measure = Measure { spelling: &MathMl, width: FORMULA_WIDTH, indent: 1.5, sign_trails: false };
        let lines = measure.lines(&self.layout.maths(&Maths::from(left).equals(right)));
        format!("<div class=\"formula\">{}</div>", lines.iter().map(mathml).collect::<String>())
    }

    fn values(&self, given: &Given) -> String {
        let value = |it: &Assignment| self.inline(&Maths::from(it.target.expr()).related(it.relation(), &it.value));
        given.0.iter().map(value).collect::<Vec<_>>().join(", ")
    }

    fn case(&self) -> String {
        self.values(&self.simulated.system.case_in_full(self.simulated.trajectory.case))
    }

    /// The symbol, its value now, and its course.
    fn reading(&mut self, column: usize) -> String {
        let Simulated { system, trajectory, .. } = self.simulated;
        let column = &trajectory.columns[column];
        let kept =
            if is_constant(&column.values) && column.values.iter().all(|it| it.is_finite()) { 1 } else { usize::MAX };
        self.shown.push(column.values.iter().take(kept).map(|value| *value as f32).collect());
        let (symbol, unit) = (labels::symbol(system, &column.subject), labels::unit(system, &column.subject));
        let value = format!("<span><output></output> {}</span>", html_text(&unit));
        format!("<div class=\"reading\">{}{value}<canvas></canvas></div>", self.inline(&symbol.into()))
    }

    fn state(&mut self) -> String {
        let readings: String =
            (1..=2 * self.simulated.system.state().len()).map(|column| self.reading(column)).collect();
        format!("<section>{readings}</section>\n")
    }

    fn results(&mut self) -> String {
        let results: String = self.simulated.derivation.with_formulas().map(|answer| self.result(answer)).collect();
        results + self.definitions().as_str()
    }

    fn result(&mut self, answer: &Answer) -> String {
        let Simulated { system, trajectory, .. } = self.simulated;
        let whole = labels::symbol(system, &Subject::Result { question: answer.question, component: None });
        let mut html = self.equation(whole, &answer.forms[0].printed);
        let given = &system.questions[answer.question].given;
        if !given.0.is_empty() {
            html += &format!("<p class=\"small\">where {}</p>", self.values(given));
        }
        for (place, column) in trajectory.columns.iter().enumerate() {
            if matches!(column.subject, Subject::Result { question, .. } if question == answer.question) {
                html += &self.reading(place);
            }
        }
        format!("<section>{html}</section>\n")
    }

    fn definitions(&self) -> String {
        let printed = self.simulated.derivation.with_formulas().map(|answer| &answer.forms[0].printed);
        let all = definitions(printed).into_iter().map(|(name, value)| self.equation(Expr::symbol(name), value));
        match all.collect::<String>() {
            all if all.is_empty() => all,
            all => format!("<details><summary>Definitions</summary>{all}</details>\n"),
        }
    }

    fn notes(&self) -> String {
        let time = brief(self.simulated.trajectory.ending.time);
        let stop = self.simulated.stop().map(|stop| format!("At t = {time} {stop}."));
        let warnings = self.simulated.warnings().into_iter().map(|warning| format!("Warning: {warning}."));
        let note = |text: String| format!("<p class=\"note\">{}</p>\n", html_text(&text.replace('`', "")));
        stop.into_iter().chain(warnings).map(note).collect()
    }
}
