// From the picture's axes (right, up, front) to pixels, by parallel projection.

/** @typedef {[number, number, number]} Vector */

/** @type {(a: Vector, b: Vector, factor?: number) => Vector} */
const plus = (a, b, factor = 1) => [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];

/** @type {(a: Vector) => number} */
const norm = (a) => Math.hypot(...a);

/** The smallest box around some points. */
class Box {
  /** @param {Vector[]} points */
  constructor(points) {
    /** @type {Vector} */
    this.low = [Infinity, Infinity, Infinity];
    /** @type {Vector} */
    this.high = [-Infinity, -Infinity, -Infinity];
    for (const point of points) {
      point.forEach((value, axis) => {
        this.low[axis] = Math.min(this.low[axis], value);
        this.high[axis] = Math.max(this.high[axis], value);
      });
    }
    this.sides = plus(this.high, this.low, -1);
    this.middle = plus(this.low, this.sides, 0.5);
    this.diagonal = norm(this.sides);
  }
}

class Camera {
  /** @param {boolean} isFlat */
  constructor(isFlat) {
    this.yaw = isFlat ? 0 : -0.5;
    this.pitch = isFlat ? 0 : 0.42;
    /** Pixels for each unit of length. */
    this.scale = 1;
    /** The pixel of the origin. */
    this.origin = [0, 0];
  }

  /** @type {(point: Vector) => Vector} */
  turned([x, y, z]) {
    const [right, front] = [
      x * Math.cos(this.yaw) + z * Math.sin(this.yaw),
      z * Math.cos(this.yaw) - x * Math.sin(this.yaw),
    ];
    const [cosine, sine] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    return [right, y * cosine - front * sine, front * cosine + y * sine];
  }

  /** @type {(point: Vector) => [number, number]} */
  pixel(point) {
    const [x, y] = this.turned(point);
    return [this.origin[0] + this.scale * x, this.origin[1] - this.scale * y];
  }

  /**
   * Fits a box of turned points to the canvas.
   * @type {(box: Box, least: number, width: number, height: number) => void}
   */
  frame({ sides, middle }, least, width, height) {
    this.scale = 0.9 * Math.min(width / Math.max(sides[0], least), height / Math.max(sides[1], least));
    this.origin = [width / 2 - this.scale * middle[0], height / 2 + this.scale * middle[1]];
  }

  /** @type {(across: number, down: number) => void} */
  drag(across, down) {
    this.yaw += across / 150;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down / 150));
  }
}

/**
 * The greatest of 1, 2 and 5 times a power of ten that is no greater.
 * @type {(value: number) => number}
 */
function roundBelow(value) {
  const power = Math.floor(Math.log10(value));
  return Number(`${[5, 2].find((digit) => digit * 10 ** power <= value) ?? 1}e${power}`);
}

/**
 * A cleared context that counts in CSS pixels and draws at the screen's own resolution.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D}
 */
function freshContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return context;
}
