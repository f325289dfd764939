// Draws the mechanism at a frame, which may lie between two rows.

/**
 * A track is named by its place in `tracks`.
 * @typedef {object} Drawing
 * @property {{unit: number, steps: number[]}[]} tracks
 * @property {boolean} isFlat
 * @property {Vector[]} axes
 * @property {Solid[]} solids
 * @property {number[][]} rods
 * @property {number[][]} strings
 * @property {{ends: number[], isTorsion: boolean}[]} springs
 * @property {{centre: number, radius: number}[]} pulleys
 * @property {{path: number[], behind: number}[]} walls
 * @property {number[]} joints
 * @property {number} unit
 * @property {number[][]} guides
 * @property {number[][]} nets
 * @property {number[]} supports
 * @property {number[]} trails
 * @property {{from: number, force: number}[]} arrows
 * @property {number} force
 */

/**
 * @typedef {object} Solid
 * @property {string} name
 * @property {number} mass
 * @property {number} centre
 * @property {number[]} axes
 * @property {Vector[][]} faces
 * @property {Vector[][]} lines
 * @property {number | null} ball
 * @property {number[]} wedge
 */

/** @typedef {{trails: boolean, arrows: boolean, follow: boolean}} Options */

const COLOURS = ["#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const [INK, GUIDE, GRID, FORCE] = ["#2b2b2b", "#8a8f96", "#eceef0", "#d55e00"];
const FONT = "16px 'Latin Modern Roman', 'STIX Two Text', Cambria, Georgia, serif";
/** So many frames stand for all of them when the view is fitted. */
const SURVEYED = 300;
/** More bodies than this go without their names, and all but the last without their trails. */
const CROWD = 8;
/** In pixels. */
const KEY_HEIGHT = 36;

/** @type {(track: {unit: number, steps: number[]}) => Vector[]} */
function unpack({ unit, steps }) {
  /** @type {Vector} */
  let point = [0, 0, 0];
  return Array.from({ length: steps.length / 3 }, (_, frame) => {
    point = plus(point, [steps[3 * frame], steps[3 * frame + 1], steps[3 * frame + 2]], unit);
    return point;
  });
}

class Stage {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Drawing} drawing
   * @param {number} rows
   */
  constructor(canvas, drawing, rows) {
    this.canvas = canvas;
    this.drawing = drawing;
    this.context = freshContext(canvas);
    this.camera = new Camera(drawing.isFlat);
    this.tracks = drawing.tracks.map(unpack);
    this.frame = 0;

    const frames = Array.from({ length: SURVEYED + 1 }, (_, place) => (place * (rows - 1)) / SURVEYED);
    const parts = frames.map((frame) => this.parts(frame));
    const rings = [...drawing.guides, ...drawing.nets, ...drawing.walls.map((wall) => wall.path)]
      .filter((path) => path[0] === path.at(-1))
      .flat();
    const room = new Box(parts.flat()).diagonal;
    const around = rings.flatMap((track) =>
      frames.filter((_, place) => place % 20 === 0).map((frame) => this.at(track, frame)),
    );
    const extras = new Box(around).diagonal < 5 * room ? around : [];
    this.room = new Box([...parts.flat(), ...extras]);
    /** The size of the mechanism itself, however far it travels. */
    this.size = Math.max(...parts.map((points) => new Box(points).diagonal));
    this.travels = this.size > 0 && this.room.diagonal > 9 * this.size;
    this.arrowLength = this.travels ? 0.8 * this.size : 0.26 * (this.room.diagonal || 1);
    const tips = frames.flatMap((frame) => drawing.arrows.map((arrow) => this.tip(arrow, frame)));
    this.seen = [...parts.flat(), ...extras, ...tips];
    this.bounds = this.turnedBounds();
  }

  turnedBounds() {
    return new Box(this.seen.map((point) => this.camera.turned(point)));
  }

  /** @type {(across: number, down: number) => void} */
  turn(across, down) {
    this.camera.drag(across, down);
    this.bounds = this.turnedBounds();
  }

  /** @type {(track: number, frame?: number) => Vector} */
  at(track, frame = this.frame) {
    const points = this.tracks[track];
    const [before, after] = [Math.floor(frame), Math.ceil(frame)].map(
      (row) => points[Math.min(row, points.length - 1)],
    );
    return plus(before, plus(after, before, -1), frame % 1);
  }

  /** @type {(arrow: {from: number, force: number}, frame?: number) => Vector} */
  tip({ from, force }, frame = this.frame) {
    return plus(this.at(from, frame), this.at(force, frame), this.arrowLength);
  }

  /**
   * From the body's own axes.
   * @type {(solid: Solid, points: Vector[], frame?: number) => Vector[]}
   */
  placed(solid, points, frame = this.frame) {
    const [centre, axes] = [this.at(solid.centre, frame), solid.axes.map((axis) => this.at(axis, frame))];
    return points.map((own) => axes.reduce((point, axis, place) => plus(point, axis, own[place] / norm(axis)), centre));
  }

  /**
   * The points of the bodies and their supports.
   * @type {(frame: number) => Vector[]}
   */
  parts(frame) {
    const { solids, supports, rods, strings, springs } = this.drawing;
    const members = [
      ...rods,
      ...strings,
      ...springs.map((spring) => spring.ends),
      ...solids.map((solid) => solid.wedge),
    ];
    const outlines = solids.flatMap((solid) => this.placed(solid, [...solid.faces, ...solid.lines].flat(), frame));
    return [
      ...outlines,
      ...[...supports, ...members.flat(), ...solids.map((solid) => solid.centre)].map((track) => this.at(track, frame)),
    ];
  }

  /** @type {(frame: number, options: Options) => void} */
  draw(frame, options) {
    const { canvas, camera, drawing } = this;
    this.frame = frame;
    this.context = freshContext(canvas);
    const centres = new Box(drawing.solids.map((solid) => this.at(solid.centre)));
    const focus = options.follow ? centres.middle : this.room.middle;
    const reach = options.follow ? 2.8 * (this.size || this.room.diagonal / 8 || 1) : this.bounds.diagonal / 3 || 1;
    camera.frame(
      options.follow ? new Box([camera.turned(focus)]) : this.bounds,
      reach,
      canvas.clientWidth,
      canvas.clientHeight - KEY_HEIGHT,
    );

    const spacing = roundBelow(100 / camera.scale);
    this.grid(focus, spacing, options.follow ? reach : 0);
    for (const path of drawing.nets) this.line(this.along(path), "#c3c8ce", 1);
    for (const path of drawing.guides) this.line(this.along(path), GUIDE, 2.5);
    for (const { path, behind } of drawing.walls) {
      for (const stroke of hatching(this.along(path), this.at(behind), 9 / camera.scale)) this.line(stroke, GUIDE, 1);
      this.line(this.along(path), INK, 1.5);
    }
    if (options.trails) for (const [body, track] of drawing.trails.entries()) this.trail(track, body);
    if (!drawing.isFlat) for (const solid of drawing.solids) this.shadow(solid);
    this.members();
    const depth = (/** @type {number} */ body) => camera.turned(this.at(drawing.solids[body].centre))[2];
    for (const body of [...drawing.solids.keys()].toSorted((a, b) => depth(a) - depth(b))) this.solid(body);
    for (const track of drawing.supports) this.dot(this.at(track), 5, "#fff", INK);
    for (const track of drawing.joints) this.dot(this.at(track), 3.5, "#fff", INK);
    if (options.arrows) {
      for (const arrow of drawing.arrows)
        this.arrow(camera.pixel(this.at(arrow.from)), camera.pixel(this.tip(arrow)), FORCE, 2.5);
    }
    this.key(spacing, options.arrows && drawing.arrows.length > 0);
  }

  /** @type {(path: number[]) => Vector[]} */
  along(path) {
    return path.map((track) => this.at(track));
  }

  members() {
    const { pulleys, strings, rods, springs, unit } = this.drawing;
    for (const { centre, radius } of pulleys) this.dot(this.at(centre), radius * this.camera.scale, "#f0f1f3", GUIDE);
    for (const path of strings) this.line(this.along(path), INK, 1.5);
    for (const path of rods) this.line(this.along(path), INK, 3);
    for (const { ends, isTorsion } of springs) {
      const [from, to] = this.along(ends);
      this.line(isTorsion ? spiral(from, unit) : coil(from, to, 0.45 * unit), INK, 1.5);
    }
  }

  /** @type {(points: Vector[], colour: string, width: number, fill?: string) => void} */
  line(points, colour, width, fill) {
    const { context } = this;
    context.beginPath();
    for (const point of points) context.lineTo(...this.camera.pixel(point));
    if (fill) {
      context.closePath();
      context.fillStyle = fill;
      context.fill();
    }
    [context.strokeStyle, context.lineWidth] = [colour, width];
    context.stroke();
  }

  /** @type {(point: Vector, radius: number, fill: string, rim: string) => void} */
  dot(point, radius, fill, rim) {
    const { context } = this;
    context.beginPath();
    context.arc(...this.camera.pixel(point), radius, 0, 2 * Math.PI);
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [fill, rim, 2];
    context.fill();
    context.stroke();
  }

  /** @type {(from: number[], to: number[], colour: string, width: number) => void} */
  arrow([x, y], [toX, toY], colour, width) {
    const { context } = this;
    const length = Math.hypot(toX - x, toY - y);
    const head = Math.min(5 * width, length);
    context.save();
    context.translate(x, y);
    context.rotate(Math.atan2(toY - y, toX - x));
    context.fillStyle = colour;
    context.fillRect(0, -width / 2, length - 0.9 * head, width);
    context.fill(new Path2D(`M${length} 0 l${-head} ${0.4 * head} v${-0.8 * head} z`));
    context.restore();
  }

  /** @type {(text: string, x: number, y: number, colour: string, align?: CanvasTextAlign) => void} */
  text(text, x, y, colour, align = "left") {
    Object.assign(this.context, { font: FONT, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    this.context.fillText(text, x, y);
  }

  /**
   * Behind a flat figure, and as the floor under one in space.
   * @type {(focus: Vector, spacing: number, reach: number) => void}
   */
  grid(focus, spacing, reach) {
    const { isFlat } = this.drawing;
    const far = isFlat ? (this.canvas.clientWidth + this.canvas.clientHeight) / this.camera.scale : reach;
    const [across, along] = [0, isFlat ? 1 : 2].map((axis) => {
      const half = far || Math.max(this.room.sides[axis] / 2, this.room.diagonal / 5);
      const [first, last] = [Math.floor((focus[axis] - half) / spacing), Math.ceil((focus[axis] + half) / spacing)];
      return Array.from({ length: Math.min(last - first + 1, 400) }, (_, place) => (first + place) * spacing);
    });
    /** @type {(a: number, b: number) => Vector} */
    const point = (a, b) => (isFlat ? [a, b, 0] : [a, this.room.low[1], b]);
    const colour = isFlat ? GRID : "#dfe2e6";
    for (const a of across) this.line([point(a, along[0]), point(a, along[along.length - 1])], colour, 1);
    for (const b of along) this.line([point(across[0], b), point(across[across.length - 1], b)], colour, 1);
  }

  /** @type {(track: number, body: number) => void} */
  trail(track, body) {
    if (this.drawing.trails.length > CROWD && body + 1 < this.drawing.trails.length) return;
    const past = [...this.tracks[track].slice(0, Math.floor(this.frame) + 1), this.at(track)];
    this.line(past, `${COLOURS[body % COLOURS.length]}90`, 1.4);
  }

  /** @param {Solid} solid */
  shadow(solid) {
    /** @type {(point: Vector) => Vector} */
    const cast = ([x, , z]) => [x, this.room.low[1], z];
    const centre = this.at(solid.centre);
    for (const face of solid.faces.slice(0, solid.faces.length > 2 ? undefined : 1)) {
      this.line(this.placed(solid, face).map(cast), "#00000010", 2, "#00000010");
    }
    if (solid.faces.length === 0) {
      this.line([centre, cast(centre)], "#00000020", 1);
      this.dot(cast(centre), 3, "#00000028", "#0000");
    }
  }

  /** @param {number} body */
  solid(body) {
    const { solids } = this.drawing;
    const [solid, colour] = [solids[body], COLOURS[solids.length > CROWD ? 0 : body % COLOURS.length]];
    const centre = this.at(solid.centre);
    if (solid.wedge.length > 0) this.line(this.along(solid.wedge), colour, 2, `${colour}40`);
    if (solid.ball) this.dot(centre, solid.ball * this.camera.scale, `${colour}40`, colour);
    for (const face of solid.faces)
      this.line(this.placed(solid, face), colour, 2, `${colour}${solid.faces.length > 2 ? 28 : 58}`);
    for (const line of solid.lines) this.line(this.placed(solid, line), solid.ball ? colour : INK, solid.ball ? 1 : 3);
    const share = solid.mass / Math.max(...solids.map((other) => other.mass)) || 0;
    const radius = solid.axes.length > 0 ? 2.5 : Math.max(3, (solids.length > CROWD ? 5 : 12) * Math.cbrt(share));
    this.dot(centre, radius, colour, solid.axes.length > 0 ? colour : "#fff");
    if (solids.length > 1 && solids.length <= CROWD) {
      const [x, y] = this.camera.pixel(centre);
      this.text(solid.name, x + radius + 5, y - radius - 3, colour);
    }
  }

  /**
   * The model's axes, and the scales of lengths and of forces.
   * @type {(spacing: number, withForces: boolean) => void}
   */
  key(spacing, withForces) {
    const { camera, drawing } = this;
    const [right, bottom] = [this.canvas.clientWidth - 20, this.canvas.clientHeight - 20];
    drawing.axes.forEach((axis, place) => {
      const [x, y] = camera.turned(axis);
      if (Math.hypot(x, y) < 0.1) return;
      this.arrow([52, bottom - 34], [52 + 30 * x, bottom - 34 - 30 * y], GUIDE, 1.5);
      this.text("xyz"[place], 52 + 40 * x, bottom - 34 - 40 * y, GUIDE, "center");
    });
    const length = spacing * camera.scale;
    this.context.fillStyle = INK;
    this.context.fillRect(right - length, bottom - 1, length, 2);
    this.text(`length ${spacing}`, right - length - 8, bottom, INK, "right");
    if (!withForces) return;
    const pixelsPerForce = (this.arrowLength * camera.scale) / drawing.force;
    const force = roundBelow(100 / pixelsPerForce);
    this.arrow([right - force * pixelsPerForce, bottom - 24], [right, bottom - 24], FORCE, 2.5);
    this.text(`reaction ${force}`, right - force * pixelsPerForce - 8, bottom - 24, FORCE, "right");
  }
}
