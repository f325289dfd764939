// The lines that stand for a spring and for a solid wall.

/**
 * A helix seen from the side, between two straight ends.
 * @type {(from: Vector, to: Vector, radius: number) => Vector[]}
 */
function coil(from, to, radius) {
  const [turns, way] = [8, plus(to, from, -1)];
  /** @type {Vector} */
  const across = Math.hypot(way[0], way[1]) > 0 ? [-way[1], way[0], 0] : [1, 0, 0];
  const points = Array.from({ length: 12 * turns + 1 }, (_, step) => {
    const along = plus(from, way, 0.15 + (0.7 * step) / (12 * turns));
    return plus(along, across, (radius * Math.sin((Math.PI * step) / 6)) / norm(across));
  });
  return [from, ...points, to];
}

/** @type {(centre: Vector, radius: number) => Vector[]} */
function spiral(centre, radius) {
  return Array.from({ length: 67 }, (_, step) => {
    const angle = (Math.PI * step) / 12;
    return plus(centre, [Math.cos(angle), Math.sin(angle), 0], (radius * (step + 14)) / 80);
  });
}

/**
 * Slanted strokes along a flat line, on the side of its first segment that `behind` is on.
 * @type {(line: Vector[], behind: Vector, spacing: number) => Vector[][]}
 */
function hatching(line, behind, spacing) {
  const [first, back] = [plus(line[1], line[0], -1), plus(behind, line[0], -1)];
  const side = Math.sign(first[0] * back[1] - first[1] * back[0]);
  const strokes = [];
  let due = spacing / 2;
  for (const [place, from] of line.slice(0, -1).entries()) {
    const way = plus(line[place + 1], from, -1);
    const length = norm(way);
    for (; due < length && strokes.length < 4000; due += spacing) {
      const foot = plus(from, way, due / length);
      strokes.push([foot, plus(foot, [-way[1] - way[0], way[0] - way[1], 0], (side * spacing) / length)]);
    }
    due -= length;
  }
  return strokes;
}
