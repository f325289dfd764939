//! A drawing as the numbers that the animation's script reads: in the picture's axes, and small.

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::drawing::{self, Path, Track};

/// A length is stored as a whole number of parts of the largest, and an axis or a force of the same parts of one.
const LENGTH_PARTS: f64 = 2e5;
const UNIT_PARTS: f64 = 4e3;
/// This share of the forces is drawn to scale. The rest, as just before a singularity, would dwarf them.
const FORCES_TO_SCALE: f64 = 0.98;

/// Tracks are named by their places in `tracks`. See the types in `stage.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Drawing {
    tracks: Vec<Packed>,
    is_flat: bool,
    /// The model's axes.
    axes: Vec<DVec3>,
    solids: Vec<Solid>,
    rods: Vec<Vec<usize>>,
    strings: Vec<Vec<usize>>,
    springs: Vec<Spring>,
    pulleys: Vec<Pulley>,
    walls: Vec<Wall>,
    joints: Vec<usize>,
    /// The size of what has none of its own.
    unit: f64,
    guides: Vec<Vec<usize>>,
    nets: Vec<Vec<usize>>,
    supports: Vec<usize>,
    trails: Vec<usize>,
    arrows: Vec<Arrow>,
    /// The force that an arrow of length one stands for.
    force: f64,
}

#[derive(Serialize)]
struct Packed {
    unit: f64,
    /// The change of x, y and z in each frame, in units.
    steps: Vec<i64>,
}

#[derive(Serialize)]
struct Solid {
    name: String,
    mass: f64,
    centre: usize,
    axes: Vec<usize>,
    faces: Vec<Vec<DVec3>>,
    lines: Vec<Vec<DVec3>>,
    ball: Option<f64>,
    /// Its outline in space, if it is a wedge.
    wedge: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Spring {
    ends: Vec<usize>,
    is_torsion: bool,
}

#[derive(Serialize)]
struct Pulley {
    centre: usize,
    radius: f64,
}

#[derive(Serialize)]
struct Wall {
    path: Vec<usize>,
    behind: usize,
}

#[derive(Serialize)]
struct Arrow {
    from: usize,
    force: usize,
}

struct Packer<'a> {
    figure: &'a drawing::Drawing,
    length: f64,
    tracks: Vec<Packed>,
    known: FxHashMap<(u64, Vec<i64>), usize>,
}

impl Drawing {
    pub fn new(figure: &drawing::Drawing) -> Self {
        let points = figure.trails.iter().chain(&figure.supports).flatten();
        let corners = figure.solids.iter().flat_map(|solid| solid.faces.iter().chain(&solid.lines)).flatten();
        let largest = points.chain(corners).map(|point| point.length()).filter(|it| it.is_finite()).fold(0.0, f64::max);
        let length = if largest > 0.0 { largest } else { 1.0 } / LENGTH_PARTS;
        let mut packer = Packer { figure, length, tracks: Vec::new(), known: FxHashMap::default() };

        let mut sizes: Vec<f64> = figure.arrows.iter().flat_map(|arrow| &arrow.force).map(|it| it.length()).collect();
        sizes.retain(|size| size.is_finite() && *size > 0.0);
        sizes.sort_by(f64::total_cmp);
        let force = sizes.get((sizes.len() as f64 * FORCES_TO_SCALE) as usize).copied().unwrap_or(1.0);
        let arrow = |arrow: &drawing::Arrow| {
            let scaled: Track = arrow.force.iter().map(|own| (*own / force).clamp_length_max(2.0)).collect();
            Arrow { from: packer.place(&arrow.from), force: packer.pack(&scaled, UNIT_PARTS.recip()) }
        };
        let arrows = figure.arrows.iter().map(arrow).collect();
        let solid = |solid: &drawing::Solid| Solid {
            name: solid.name.clone(),
            mass: solid.mass,
            centre: packer.place(&solid.centre),
            axes: solid.axes.iter().map(|axis| packer.pack(axis, UNIT_PARTS.recip())).collect(),
            faces: solid.faces.clone(),
            lines: solid.lines.clone(),
            ball: solid.ball,
            wedge: solid.wedge.map_or(Vec::new(), |own| packer.path(&figure.wedges[own])),
        };
        Self {
            solids: figure.solids.iter().map(solid).collect(),
            is_flat: figure.is_flat,
            axes: DVec3::AXES[..figure.dimensions].iter().map(|axis| figure.view * *axis).collect(),
            rods: packer.paths(&figure.rods),
            strings: packer.paths(&figure.strings),
            springs: figure
                .springs
                .iter()
                .map(|own| Spring { ends: packer.path(&own.ends), is_torsion: own.is_torsion })
                .collect(),
            pulleys: figure
                .pulleys
                .iter()
                .map(|own| Pulley { centre: packer.place(&own.centre), radius: own.radius })
                .collect(),
            walls: figure
                .walls
                .iter()
                .map(|own| Wall { path: packer.path(&own.path), behind: packer.place(&own.behind) })
                .collect(),
            joints: packer.path(&figure.joints),
            unit: figure.unit,
            guides: packer.paths(&figure.guides),
            nets: packer.paths(&figure.nets),
            supports: packer.path(&figure.supports),
            trails: packer.path(&figure.trails),
            arrows,
            force,
            tracks: packer.tracks,
        }
    }
}

impl Packer<'_> {
    fn paths(&mut self, paths: &[Path]) -> Vec<Vec<usize>> {
        paths.iter().map(|path| self.path(path)).collect()
    }

    fn path(&mut self, tracks: &[Track]) -> Vec<usize> {
        tracks.iter().map(|track| self.place(track)).collect()
    }

    fn place(&mut self, track: &Track) -> usize {
        self.pack(track, self.length)
    }

    /// A point that has no value stays where it was, and the frames after the last change are left out.
    fn pack(&mut self, track: &Track, unit: f64) -> usize {
        let (mut steps, mut last) = (Vec::new(), DVec3::ZERO);
        for point in track {
            let next = if point.is_finite() { (self.figure.view * *point / unit).round() } else { last };
            steps.extend((next - last).to_array().map(|step| step as i64));
            last = next;
        }
        steps.truncate(3 * steps.iter().rposition(|step| *step != 0).map_or(1, |last| last / 3 + 1));
        *self.known.entry((unit.to_bits(), steps)).or_insert_with_key(|(_, steps)| {
            self.tracks.push(Packed { unit, steps: steps.clone() });
            self.tracks.len() - 1
        })
    }
}
