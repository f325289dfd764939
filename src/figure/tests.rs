//! What figures show, read back from their strokes and labels.

use glam::DVec2;

use super::Subject;
use crate::derivation::Wanted;
use crate::diagnostic::Diagnostic;
use crate::document::Maths;
use crate::document::picture::{Colour, Pen, Picture, Trace};
use crate::testing::derived;
use crate::worker::on_deep_stack;

const PENDULUM: &str = "param m, l, g
    particle bob: mass m, at (x, y)
    gravity g
    rod arm: from (0, 0), to bob, length l
    chart θ: bob = l (sin θ, -cos θ)
    derive T = tension(arm)\n";

/// The last figure of a file, and its labels in order. A bold letter stands without what is below it.
fn try_drawn(source: &str) -> Result<(Picture, Vec<String>), Diagnostic> {
    let (system, derivation) = derived(source, &Wanted::default());
    let draw = || {
        let (kind, given, span) = system.handout.figures().last().unwrap();
        let picture = Subject { system: &system, derivation: &derivation }.figure(kind, given, span)?.picture;
        fn text(maths: &Maths, system: &crate::model::System) -> String {
            match maths {
                Maths::Expr(own) => crate::render::text(own, system),
                Maths::Array(letter) => (*letter).to_owned(),
                Maths::Subscripted(own, _) => text(own, system),
                Maths::Negative(own) => format!("−{}", text(own, system)),
                _ => String::new(),
            }
        }
        let labels = picture.labels.iter().map(|own| text(&own.text, &system)).collect();
        Ok((picture, labels))
    };
    on_deep_stack(draw).unwrap()
}

fn lines(picture: &Picture, pen: Pen) -> Vec<Vec<DVec2>> {
    picture.strokes.iter().filter(|own| own.pen == pen).flat_map(|own| own.trace.lines()).collect()
}

/// Each force, with the angle of its arrow in whole degrees.
fn forces(source: &str) -> Vec<(String, i32)> {
    let (picture, labels) = try_drawn(source).unwrap();
    let angles =
        lines(&picture, Pen::FORCE).into_iter().map(|own| (own[1] - own[0]).to_angle().to_degrees().round() as i32);
    assert_eq!(angles.len(), labels.len(), "{labels:?}");
    labels.into_iter().zip(angles).collect()
}

#[track_caller]
fn assert_forces(source: &str, wanted: &[(&str, i32)]) {
    assert_eq!(forces(source), wanted.iter().map(|(name, angle)| (name.to_string(), *angle)).collect::<Vec<_>>());
}

#[test]
fn a_sketch_has_the_pose_that_it_is_given_and_the_files_symbols() {
    let (picture, labels) = try_drawn(&format!("{PENDULUM}figure sketch where θ = 30°")).unwrap();
    assert_eq!(labels, ["θ", "l", "m", "g"]);
    let rod = &lines(&picture, Pen::ROD)[0];
    assert!(((rod[1] - rod[0]).to_angle().to_degrees() + 60.0).abs() < 1e-6);
}

#[test]
fn a_length_that_is_equal_by_chance_is_no_label() {
    let source = PENDULUM
        .replace("param m, l, g", "param m, h, l, g")
        .replace("(0, 0)", "(0, h)")
        .replace("= l (sin", "= (0, h) + l (sin");
    let (picture, labels) = try_drawn(&format!("{source}figure sketch where θ = 1, l = 1, h = 1")).unwrap();
    let rod = &lines(&picture, Pen::ROD)[0];
    let on_rod =
        picture.labels.iter().zip(&labels).filter(|own| own.0.anchors[0].0.distance(rod[0].midpoint(rod[1])) < 2.0);
    assert_eq!(on_rod.map(|own| own.1).collect::<Vec<_>>(), ["l"]);
}

#[test]
fn the_name_of_a_constraint_changes_nothing() {
    let strokes = |name: &str| {
        let source = format!(
            "param m, l, g\nparticle p: mass m, at (x, y)\ngravity g\nconstraint {name}: x^2 + y^2 = l^2\nfigure sketch"
        );
        format!("{:?}", try_drawn(&source).unwrap().0.strokes)
    };
    assert_eq!(strokes("hoop"), strokes("rod"));
}

#[test]
fn a_torsion_spring_is_drawn_at_the_pivot_of_a_particle() {
    let source = include_str!("../../derivations/equilibria/sprung_inverted_pendulum.cons");
    let (picture, labels) = try_drawn(&format!("{source}figure sketch")).unwrap();
    let (pivot, place) = (lines(&picture, Pen::ROD)[0][0], labels.iter().position(|own| own == "κ").unwrap());
    assert!(picture.labels[place].anchors[0].0.distance(pivot) < 12.0);
}

#[test]
fn forces_point_as_they_act() {
    assert_forces(&format!("{PENDULUM}figure forces where θ = 30°"), &[("m g", -90), ("T", 120)]);
    let slope = include_str!("../../derivations/handouts/blocks_over_a_pulley_handout.cons");
    for (speed, friction) in [("v", -150), ("-v", 30)] {
        let source = format!("{slope}figure forces block where given, s' = {speed}, s = 60 cm");
        assert_forces(&source, &[("m g", -90), ("R", 120), ("f", friction), ("T", 30)]);
    }
}

#[test]
fn a_body_takes_the_opposite_of_what_holds_the_one_placed_from_it() {
    let source = "param m, l, g
        particle A: mass m, at l (sin θ, -cos θ)
        particle B: mass m, at A + l (sin φ, -cos φ)
        coord θ, φ
        gravity g
        figure forces A where θ = 20°, φ = 50°, θ' = 0, φ' = 0";
    assert_forces(source, &[("m g", -90), ("−H", -40), ("H", 110)]);
}

#[test]
fn the_potential_marks_each_equilibrium_by_its_stability() {
    let source = "particle p: mass 1, at x\npotential x^4 - 2 x^2\nfigure potential";
    let dots = |picture: Picture| {
        picture
            .strokes
            .into_iter()
            .filter_map(|own| if let Trace::Circle(at, _) = own.trace { Some((at, own.fill)) } else { None })
    };
    let [(left, a), (top, b), (right, c)] = dots(try_drawn(source).unwrap().0).collect::<Vec<_>>()[..] else {
        panic!("not three")
    };
    assert_eq!([a, b, c], [Colour::INK, Colour::WHITE, Colour::INK].map(Some));
    assert!((left.midpoint(right).x - top.x).abs() < 1e-3 && (left.y - right.y).abs() < 1e-3 && top.y > left.y + 10.0);
}

#[test]
fn a_conserved_quantity_is_plotted_level() {
    let source = format!("{PENDULUM}figure plot energy against t where θ₀ = 1, θ₀' = 0");
    let curve = lines(&try_drawn(&source).unwrap().0, Pen::solid(1.0, Colour::CURVES[0])).concat();
    assert!(curve[curve.len() - 1].x - curve[0].x > 100.0 && curve.iter().all(|own| (own.y - curve[0].y).abs() < 0.01));
}

#[test]
fn a_figure_that_cannot_be_drawn_says_why() {
    let refusals = [
        ("sketch where θ = 1, x = 2 l", "no state"),
        ("modes(θ = 1)", "neither one of rest"),
        ("plot T against t from 2 to 1 where θ₀ = 1", "range of a plot"),
        ("plot T against T", "without a start"),
    ];
    for (kind, why) in refusals {
        let error = try_drawn(&format!("{PENDULUM}figure {kind}")).unwrap_err();
        assert!(error.message.contains(why), "{kind}: {}", error.message);
    }
}
