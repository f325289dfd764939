//! Labelled plots as SVG, one panel above another.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::panels::{Panels, is_constant, range};
use super::{Simulated, labels};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind, Name, Written};
use crate::simulate::{Subject, brief};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Plotters rounds to whole pixels, so the picture is drawn this much larger than it is shown.
const FINE: u32 = 10;
/// In pixels as shown.
const WIDTH: u32 = 640;
const PANEL: u32 = 150;
const LONE_PANEL: u32 = 360;
const LEFT: u32 = 76;
const RIGHT: u32 = 20;
const LEGEND: u32 = 72;
const GAP: u32 = 12;
const HEAD: u32 = 30;
const AXIS: u32 = 46;
const FOOT: u32 = 24;
const LINE: u32 = 19;

/// Each has Greek in italics.
const FONT: &str = "'STIX Two Text', 'Times New Roman', 'Liberation Serif', serif";
/// Okabe and Ito's, which stay apart under the usual kinds of colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

/// Plotters takes plain text alone. Characters for private use stand for these tags until it is done.
const ITALIC: char = '\u{e000}';
const LOWERED: char = '\u{e001}';
const END: char = '\u{e002}';
const TAGS: [(char, &str); 3] = [
    (ITALIC, "<tspan font-style=\"italic\">"),
    (LOWERED, "<tspan baseline-shift=\"-25%\" font-size=\"72%\">"),
    (END, "</tspan>"),
];

struct Plot<'a> {
    simulated: Simulated<'a>,
    panels: Vec<Vec<usize>>,
    against: usize,
}

pub fn plot(simulated: Simulated, panels: &Panels) -> Result<String, Diagnostic> {
    let plot = Plot { simulated, panels: panels.curves(simulated), against: panels.against };
    let foot = if simulated.trajectory.ending.stop.is_some() { FOOT } else { 0 };
    let height = HEAD + plot.panels.len() as u32 * (GAP + plot.panel_height()) + AXIS + foot;
    let mut svg = String::new();
    plot.draw(SVGBackend::with_string(&mut svg, (WIDTH * FINE, height * FINE)).into_drawing_area())
        .map_err(|error| Diagnostic::limit(format!("the plot cannot be drawn: {error}")))?;
    let size = |scale| format!("<svg width=\"{}\" height=\"{}\"", WIDTH * scale, height * scale);
    let svg = svg.replacen(&size(FINE), &(size(1) + " stroke-linejoin=\"round\""), 1);
    Ok(TAGS.iter().fold(svg, |svg, (mark, tag)| svg.replace(*mark, tag)))
}

fn font(size: u32) -> TextStyle<'static> {
    // Plotters takes a size for the height of a line.
    (FONT, f64::from(size * FINE) * 1.24).into_font().color(&BLACK)
}

fn write(area: &Area, text: &str, style: TextStyle, across: HPos, (x, y): (u32, u32)) -> Drawn {
    area.draw_text(text, &style.pos(Pos::new(across, VPos::Center)), ((x * FINE) as i32, (y * FINE) as i32))
}

impl Plot<'_> {
    fn panel_height(&self) -> u32 {
        if self.panels.len() == 1 { LONE_PANEL } else { PANEL }
    }

    fn panel_width(&self) -> u32 {
        WIDTH - LEFT - RIGHT - if self.panels.iter().any(|curves| curves.len() > 1) { LEGEND } else { 0 }
    }

    fn values(&self, column: usize) -> &[f64] {
        &self.simulated.trajectory.columns[column].values
    }

    fn subject(&self, column: usize) -> &Subject {
        &self.simulated.trajectory.columns[column].subject
    }

    fn draw(&self, page: Area) -> Drawn {
        let Simulated { system, trajectory, .. } = self.simulated;
        page.fill(&WHITE)?;
        let (middle, case) = (LEFT + self.panel_width() / 2, &system.cases[trajectory.case].name);
        let title = system.title.as_ref().map_or(format!("Case {case}"), |title| format!("{title} (case {case})"));
        write(&page, &plain(&title), font(16), HPos::Center, (middle, HEAD * 2 / 3))?;
        let mut top = HEAD;
        for (place, curves) in self.panels.iter().enumerate() {
            self.panel(&page, top + GAP, curves, place + 1 == self.panels.len())?;
            top += GAP + self.panel_height();
        }
        write(&page, &self.axis_label(&[self.against]), font(15), HPos::Center, (middle, top + AXIS * 3 / 4))?;
        if let Some(stop) = self.simulated.stop() {
            let text = format!("At {ITALIC}t{END} = {} {}.", brief(trajectory.ending.time), stop.replace('`', ""));
            write(&page, &text, font(13), HPos::Center, (WIDTH / 2, top + AXIS + FOOT / 2))?;
        }
        page.present()
    }

    fn panel(&self, page: &Area, top: u32, curves: &[usize], is_last: bool) -> Drawn {
        let (width, height) = (self.panel_width(), self.panel_height());
        let area = page.clone().shrink((0, top * FINE), ((LEFT + width) * FINE, (height + AXIS) * FINE));
        let (across, up) = self.ranges(curves);
        let mut chart = ChartBuilder::on(&area)
            .x_label_area_size(AXIS * FINE)
            .y_label_area_size(LEFT * FINE)
            .build_cartesian_2d(across.clone(), up.clone())?;
        let (tick_across, tick_up) =
            (|it: &f64| if is_last { tick(*it, &across) } else { String::new() }, |it: &f64| tick(*it, &up));
        chart
            .configure_mesh()
            .x_labels(11)
            .y_labels(height as usize / 50 + 4)
            .x_label_formatter(&tick_across)
            .y_label_formatter(&tick_up)
            .label_style(font(13))
            .max_light_lines(0)
            .bold_line_style(RGBColor(228, 228, 228).stroke_width(FINE * 7 / 10))
            .axis_style(BLACK.stroke_width(FINE * 8 / 10))
            .set_all_tick_mark_size(4 * FINE)
            .draw()?;
        for (place, &column) in curves.iter().enumerate() {
            let colour = COLOURS[place % COLOURS.len()];
            let points: Vec<_> =
                self.values(self.against).iter().copied().zip(self.values(column).iter().copied()).collect();
            for run in points.split(|(x, y)| !(x.is_finite() && y.is_finite())).filter(|run| !run.is_empty()) {
                let dot = if run.len() == 1 { 3 * FINE } else { 0 };
                let style = colour.filled().stroke_width(FINE * 3 / 2);
                chart.draw_series(LineSeries::new(run.iter().copied(), style).point_size(dot))?;
            }
            let (x, y) = (LEFT + width + 10, top + 10 + LINE * place as u32);
            if curves.len() > 1 && place < COLOURS.len() {
                let ends = [x, x + 18].map(|x| ((x * FINE) as i32, (y * FINE) as i32));
                page.draw(&PathElement::new(ends, colour.stroke_width(FINE * 2)))?;
                write(page, &self.label(column), font(14), HPos::Left, (x + 23, y))?;
            } else if place == COLOURS.len() {
                write(page, "…", font(14), HPos::Left, (x + 23, y))?;
            }
        }
        let upright = font(15).transform(FontTransform::Rotate270);
        write(page, &self.axis_label(curves), upright, HPos::Center, (20, top + height / 2))
    }

    /// One coordinate of a body against another is a path, which must keep its shape.
    fn ranges(&self, curves: &[usize]) -> (Range<f64>, Range<f64>) {
        let across = padded(self.values(self.against).iter(), if self.against == 0 { 0.0 } else { 0.04 });
        let up = padded(curves.iter().flat_map(|column| self.values(*column)), 0.07);
        let system = self.simulated.system;
        let is_cartesian = |column: &usize| {
            let symbol = labels::symbol(system, self.subject(*column));
            matches!(self.subject(*column), Subject::Position(_))
                && system.bodies.iter().any(|it| it.position.contains(&symbol))
        };
        if self.panels.len() > 1 || !curves.iter().chain([&self.against]).all(is_cartesian) {
            return (across, up);
        }
        let (width, height) = (f64::from(self.panel_width()), f64::from(self.panel_height()));
        let scale = ((across.end - across.start) / width).max((up.end - up.start) / height);
        let widened = |range: Range<f64>, pixels: f64| {
            let middle = range.start.midpoint(range.end);
            middle - scale * pixels / 2.0..middle + scale * pixels / 2.0
        };
        (widened(across, width), widened(up, height))
    }

    fn label(&self, column: usize) -> String {
        let system = self.simulated.system;
        let symbol = labels::symbol(system, self.subject(column));
        marked(&symbol).unwrap_or_else(|| plain(&labels::text(system, &symbol.into())))
    }

    /// Several curves go by what their names share.
    fn axis_label(&self, curves: &[usize]) -> String {
        let (system, first) = (self.simulated.system, self.subject(curves[0]));
        let stem = |column: &usize| labels::name(system, self.subject(*column)).map(Name::stem);
        let name = match stem(&curves[0]) {
            _ if curves.len() == 1 => self.label(curves[0]),
            Some(shared) if curves.iter().all(|column| stem(column) == Some(shared)) => {
                format!("{ITALIC}{shared}{END}{}", if matches!(first, Subject::Speed(_)) { "′" } else { "" })
            }
            _ => String::new(),
        };
        let unit = labels::unit(system, first);
        let is_shared = curves.iter().all(|column| labels::unit(system, self.subject(*column)) == unit);
        if unit.is_empty() || !is_shared { name } else { format!("{name} ({unit})") }
    }
}

/// A name in italics with its subscript lowered; `None` for any other expression.
fn marked(symbol: &Expr) -> Option<String> {
    match symbol.kind() {
        Kind::Time => Some(format!("{ITALIC}t{END}")),
        Kind::Symbol(name) => {
            let subscript = name.subscript().map(|subscript| format!("{LOWERED}{subscript}{END}"));
            Some(format!("{ITALIC}{}{END}{}", name.stem(), subscript.unwrap_or_default()))
        }
        Kind::Rate(of) => Some(marked(of)? + "′"),
        Kind::Written(Written::Index(vector, index)) => Some(format!("{}[{}]", marked(vector)?, index.as_number()?)),
        _ => None,
    }
}

/// Without our marks, and without what XML forbids.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, ITALIC..=END | '\u{fffe}' | '\u{ffff}'), " ")
}

/// A constant gets room around it, so that its rounding errors do not fill the panel.
fn padded<'a>(values: impl Iterator<Item = &'a f64> + Clone, share: f64) -> Range<f64> {
    let (low, high) = range(values.clone()).unwrap_or_default();
    let room = match is_constant(values) {
        true if low == 0.0 => 1.0,
        true => low.abs() / 4.0,
        false => share * (high - low),
    };
    low - room..high + room
}

/// With the digits that tell it from the next tick.
fn tick(value: f64, range: &Range<f64>) -> String {
    let places = (2.0 - (range.end - range.start).log10().floor()) as i32;
    let rounded = (value * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0;
    let rounded: f64 = format!("{rounded:.12e}").parse().unwrap_or(rounded);
    let is_plain = rounded == 0.0 || (1e-3..1e6).contains(&range.start.abs().max(range.end.abs()));
    if is_plain { format!("{rounded}") } else { format!("{rounded:e}") }.replace('-', "−")
}
