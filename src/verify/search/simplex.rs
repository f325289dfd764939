//! Nelder and Mead's method, which follows a narrow valley that lies along no axis.

/// The simplex has collapsed once its vertices differ by this part of their coordinates.
const COLLAPSED: f64 = 1e-13;

type Vertex = (f64, Vec<f64>);

/// Moves downhill from the origin, by a first step along each axis, until `value` gives `None` or no gain is left.
pub fn minimise(dimension: usize, step: f64, value: &mut dyn FnMut(&[f64]) -> Option<f64>) -> Option<()> {
    let mut vertex = |point: Vec<f64>| Some((value(&point)?, point));
    let corner = |axis| (0..dimension).map(|own| if own == axis { step } else { 0.0 }).collect();
    let mut simplex: Vec<Vertex> = (0..=dimension).map(|axis| vertex(corner(axis))).collect::<Option<_>>()?;
    loop {
        simplex.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (worst, best) = (simplex.pop()?, simplex.first()?.clone());
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= COLLAPSED * a.abs().max(1.0);
        if best.0 == worst.0 || best.1.iter().zip(&worst.1).all(is_near) {
            return Some(());
        }
        let mean = |axis: usize| simplex.iter().map(|own| own.1[axis]).sum::<f64>() / dimension as f64;
        let centre: Vec<f64> = (0..dimension).map(mean).collect();
        let reflected = vertex(between(&centre, &worst.1, -1.0))?;
        if reflected.0 < best.0 {
            let expanded = vertex(between(&centre, &worst.1, -2.0))?;
            simplex.push(if expanded.0 < reflected.0 { expanded } else { reflected });
        } else if reflected.0 < simplex[dimension - 1].0 {
            simplex.push(reflected);
        } else {
            let better = if reflected.0 < worst.0 { &reflected } else { &worst };
            let contracted = vertex(between(&centre, &better.1, 0.5))?;
            if contracted.0 < better.0 {
                simplex.push(contracted);
                continue;
            }
            simplex.push(worst);
            for own in &mut simplex[1..] {
                *own = vertex(between(&best.1, &own.1, 0.5))?;
            }
        }
    }
}

fn between(from: &[f64], to: &[f64], part: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| from + part * (to - from)).collect()
}

#[test]
fn it_follows_a_narrow_curved_valley_to_its_end() {
    let (mut least, mut count) = (f64::INFINITY, 0);
    minimise(2, 0.25, &mut |point| {
        let value = 1e4 * (point[1] - point[0].powi(2)).powi(2) + (point[0] - 2.0).powi(2);
        (least, count) = (least.min(value), count + 1);
        (count < 1200).then_some(value)
    });
    assert!(least < 1e-12, "{least}");
}
