// The controls, the clock, and the live values.

/**
 * There is a column for each `.reading` of the page, in order. A constant has one value.
 * @typedef {{times: number[], columns: (number | null)[][], drawing: Drawing | null}} Data
 */

/** Seconds that a motion takes to play, unless it is shown in real time. */
const [SHORTEST_PLAY, LONGEST_PLAY] = [3, 300];

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} parent
 * @returns {T}
 */
function element(selector, kind, parent = document) {
  const found = parent.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * With the decimal places that suit a quantity of this size, so that the digits stand still.
 * @type {(value: number | null, size: number) => string}
 */
function digits(value, size) {
  if (value === null) return "no value";
  const places = 4 - Math.floor(Math.log10(size || 1));
  const text = places > 8 || places < -3 ? value.toExponential(3) : value.toFixed(Math.max(places, 0));
  return text.replace(/^-(?=[0.]*$)/, "").replaceAll("-", "−");
}

/** A value as a number, and its whole course with a mark at the present. */
class Reading {
  /**
   * @param {Element} row
   * @param {(number | null)[]} values
   */
  constructor(row, values) {
    this.output = element("output", HTMLOutputElement, row);
    this.canvas = element("canvas", HTMLCanvasElement, row);
    this.values = values;
    const { low, high } = new Box(values.filter((value) => value !== null).map((value) => [value, 0, 0]));
    this.low = low[0];
    this.high = high[0];
    this.course = new Path2D();
    this.width = 0;
  }

  /** @type {(row: number) => [number, number]} */
  pixel(row) {
    const share = ((this.values[row] ?? this.low) - this.low) / (this.high - this.low);
    return [4 + ((this.width - 8) * row) / (this.values.length - 1), 4 + (this.canvas.clientHeight - 8) * (1 - share)];
  }

  /** @param {number} row */
  show(row) {
    this.output.value = digits(this.values[Math.min(row, this.values.length - 1)], Math.max(-this.low, this.high));
    if (this.values.length < 2) return;
    if (this.width !== this.canvas.clientWidth) {
      [this.width, this.course] = [this.canvas.clientWidth, new Path2D()];
      for (const [each, value] of this.values.entries()) if (value !== null) this.course.lineTo(...this.pixel(each));
    }
    const context = freshContext(this.canvas);
    [context.strokeStyle, context.fillStyle] = [GUIDE, COLOURS[0]];
    context.stroke(this.course);
    context.arc(...this.pixel(row), 3, 0, 2 * Math.PI);
    context.fill();
  }
}

class Player {
  /** @param {Data} data */
  constructor({ times, columns, drawing }) {
    this.times = times;
    this.end = times[times.length - 1];
    this.time = 0;
    this.isPlaying = false;
    this.slider = element("#slider", HTMLInputElement);
    this.button = element("#play", HTMLButtonElement);
    this.pace = element("#pace", HTMLSelectElement);
    this.readings = [...document.querySelectorAll(".reading")].map((row, place) => new Reading(row, columns[place]));
    this.stage = drawing && new Stage(element("#stage", HTMLCanvasElement), drawing, times.length);

    document.body.classList.toggle("bodiless", !drawing);
    this.slider.max = String(times.length - 1);
    element("#follow", HTMLInputElement).checked = this.stage?.travels ?? false;
    const usual = roundBelow(Math.min(Math.max(1, this.end / LONGEST_PLAY), this.end / SHORTEST_PLAY) || 1);
    for (const pace of [0.1, 0.25, 0.5, 1, 2, 4].map((factor) => Number((factor * usual).toPrecision(3)))) {
      this.pace.add(new Option(`× ${pace}`, String(pace), false, pace === usual));
    }
  }

  listen() {
    this.button.addEventListener("click", () => this.play(!this.isPlaying));
    this.slider.addEventListener("input", () => this.goTo(this.times[this.slider.valueAsNumber]));
    element("#options", HTMLElement).addEventListener("change", () => this.show());
    addEventListener("resize", () => this.show());
    addEventListener("keydown", (event) => {
      if (event.key !== " " || (event.target !== document.body && event.target !== this.slider)) return;
      event.preventDefault();
      this.play(!this.isPlaying);
    });
    const { stage } = this;
    if (!stage || stage.drawing.isFlat) return;
    stage.canvas.classList.add("turns");
    stage.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0) return;
      stage.turn(event.movementX, event.movementY);
      this.show();
    });
  }

  /** @param {number} time */
  goTo(time) {
    this.time = Math.max(0, Math.min(time, this.end));
    this.play(false);
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.button.textContent = isPlaying ? "Pause" : "Play";
    if (isPlaying && this.time >= this.end) this.time = 0;
    this.show();
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.isPlaying) return;
    this.time = Math.min(this.time + seconds * Number(this.pace.value), this.end);
    this.play(this.time < this.end);
  }

  show() {
    const { times } = this;
    const before = Math.max(
      0,
      times.findLastIndex((time) => time <= this.time),
    );
    const frame = before + ((this.time - times[before]) / (times[before + 1] - times[before]) || 0);
    // At rest, the picture shows the very row that the numbers are of.
    const row = Math.round(frame);
    const isOn = (/** @type {string} */ name) => element(`#${name}`, HTMLInputElement).checked;
    this.stage?.draw(this.isPlaying ? frame : row, {
      trails: isOn("trails"),
      arrows: isOn("arrows"),
      follow: isOn("follow"),
    });
    this.slider.valueAsNumber = row;
    element("#clock", HTMLOutputElement).value = digits(times[row], this.end);
    for (const reading of this.readings) reading.show(row);
  }
}

function start() {
  const player = new Player(JSON.parse(element("#data", HTMLScriptElement).text));
  player.listen();
  const wanted = Number(/^#t=(.+)$/.exec(location.hash)?.[1]);
  if (Number.isFinite(wanted)) player.goTo(wanted);
  else player.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  /** @type {(last: number) => FrameRequestCallback} */
  const tick = (last) => (now) => {
    // A tab that was hidden goes on from where it was.
    player.advance(Math.max(0, Math.min((now - last) / 1000, 0.25)));
    requestAnimationFrame(tick(now));
  };
  requestAnimationFrame(tick(performance.now()));
}

start();
