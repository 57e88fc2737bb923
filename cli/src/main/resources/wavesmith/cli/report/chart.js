/**
 * A canvas over the positions from 0 to a length. A click or an arrow key chooses, and a drag or + and - zoom.
 * A subclass has `paint(floor)`, `describe(position, y)`, `pick(position, y)` and `step(across, down)`.
 */
class Chart {
  static MARGIN = { left: 52, right: 10, top: 12, bottom: 16 };
  static SHORTEST_DRAG = 5;
  static MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  static ZOOMS = { "+": 0.5, "=": 0.5, "-": 2, 0: Infinity };

  length = 0;
  cursor = -1;
  /** The positions in view. */
  from = 0;
  to = 1;
  #canvas;
  #tip;
  #hint;
  #width = 1;
  #drag = null;

  constructor(id) {
    this.#canvas = byId(id).querySelector("canvas");
    this.#tip = byId(id).querySelector(".tip");
    this.#hint = byId(`${id}-hint`);
    this.pen = this.#canvas.getContext("2d");
    const on = (type, listener) => this.#canvas.addEventListener(type, (event) => this.length && listener(event));
    on("pointerdown", ({ offsetX }) => (this.#drag = { start: offsetX, end: offsetX }));
    on("pointermove", (event) => this.#hover(event));
    on("pointerup", (event) => this.#release(event, true));
    on("pointercancel", () => (this.#drag = null));
    on("pointerleave", (event) => {
      this.#tip.hidden = true;
      if (this.#drag) this.#release(event, false);
    });
    on("dblclick", () => this.#zoom(0, this.length));
    on("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
  }

  reset(length) {
    Object.assign(this, { length, cursor: -1 });
    this.#canvas.hidden = length === 0;
    this.#zoom(0, length);
  }

  /** The view follows the cursor. */
  moveCursor(cursor) {
    this.cursor = cursor;
    if (cursor >= 0 && (cursor < this.from || cursor >= this.to)) this.#centre(this.to - this.from);
    else this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.length || !width) return;
    this.#width = Math.max(1, width - Chart.MARGIN.left - Chart.MARGIN.right);
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.pen, { font: "11px system-ui, sans-serif", lineJoin: "round", textBaseline: "middle" });
    const floor = height - Chart.MARGIN.bottom;
    this.paint(floor);
    if (this.cursor >= this.from && this.cursor < this.to) {
      this.use("text", 0.7);
      this.pen.fillRect(Math.round(this.x(this.cursor + 0.5)), 0, 1, height);
    }
    if (this.#drag) {
      this.use("accent", 0.15);
      this.pen.fillRect(this.#drag.start, 0, this.#drag.end - this.#drag.start, floor);
    }
  }

  width() {
    return this.#width;
  }

  x(position) {
    return Chart.MARGIN.left + ((position - this.from) / (this.to - this.from)) * this.#width;
  }

  /** Takes up a colour of the style sheet. Only an element can tell what it is in the present theme. */
  use(colour, opacity = 1) {
    this.#canvas.style.color = tone(colour);
    this.pen.fillStyle = this.pen.strokeStyle = getComputedStyle(this.#canvas).color;
    this.pen.globalAlpha = opacity;
  }

  #position(x) {
    const position = this.from + Math.floor(((x - Chart.MARGIN.left) / this.#width) * (this.to - this.from));
    return clamp(position, this.from, this.to - 1);
  }

  #hover({ offsetX: x, offsetY: y }) {
    const isLeft = x < this.#canvas.clientWidth / 2;
    this.#tip.textContent = this.describe(this.#position(x), y).map(clipped).join("\n");
    this.#tip.style.left = isLeft ? `${x + 14}px` : "";
    this.#tip.style.right = isLeft ? "" : `${this.#canvas.clientWidth - x + 14}px`;
    this.#tip.hidden = false;
    if (this.#drag) {
      this.#drag.end = x;
      this.draw();
    }
  }

  #release({ offsetX: x, offsetY: y }, picks) {
    const start = this.#drag?.start ?? x;
    this.#drag = null;
    if (Math.abs(x - start) >= Chart.SHORTEST_DRAG) {
      this.#zoom(this.#position(Math.min(start, x)), this.#position(Math.max(start, x)) + 1);
    } else {
      if (picks) this.pick(this.#position(x), y);
      this.draw();
    }
  }

  #press(event) {
    const move = Chart.MOVES[event.key];
    const factor = Chart.ZOOMS[event.key];
    if (!(move || factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (move) this.step(...move);
    else this.#centre(Math.min(Math.ceil((this.to - this.from) * factor), this.length));
  }

  #centre(size) {
    const from = clamp(this.cursor - Math.floor(size / 2), 0, this.length - size);
    this.#zoom(from, from + size);
  }

  #zoom(from, to) {
    Object.assign(this, { from, to });
    const hint = to - from < this.length ? "Double-click or press 0 to see all" : "Drag or press + to zoom";
    this.#hint.textContent = this.length ? hint : "";
    this.draw();
  }
}
