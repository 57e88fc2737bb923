/** Draws the live values of each kind of register along the code. A click chooses a row, and a drag zooms. */
class Plot {
  static MARGIN = { left: 52, right: 10, top: 12, bottom: 16 };
  static SHARES = { VGPR: 3, AGPR: 1.5, SGPR: 1.2 };
  static GAP = 8;
  static SHORTEST_DRAG = 5;

  #box = byId("plot");
  #canvas = this.#box.querySelector("canvas");
  #tip = this.#box.querySelector(".tip");
  #pen = this.#canvas.getContext("2d");
  #code = null;
  /** The rows in view. */
  #from = 0;
  #to = 1;
  #matches = [];
  #cursor = -1;
  #drag = null;

  constructor(choose) {
    this.#canvas.addEventListener("pointerdown", (event) => {
      this.#drag = { start: event.offsetX, end: event.offsetX };
    });
    this.#canvas.addEventListener("pointermove", (event) => this.#hover(event.offsetX));
    this.#canvas.addEventListener("pointerup", (event) => this.#release(event.offsetX, choose));
    this.#canvas.addEventListener("pointerleave", (event) => {
      this.#tip.hidden = true;
      if (this.#drag) this.#release(event.offsetX, () => {});
    });
    this.#canvas.addEventListener("dblclick", () => this.#zoom(0, this.#code.length));
    new ResizeObserver(() => this.draw()).observe(this.#box);
  }

  show(code) {
    this.#code = code;
    this.#matches = [];
    this.#cursor = -1;
    this.#zoom(0, code.length);
  }

  mark(matches, cursor) {
    this.#matches = matches;
    this.#cursor = cursor;
    this.draw();
  }

  draw() {
    if (!this.#code) return;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.font = "11px system-ui, sans-serif";
    this.#pen.lineJoin = "round";
    this.#pen.textBaseline = "middle";

    const floor = height - Plot.MARGIN.bottom;
    const kinds = Object.keys(Plot.SHARES).filter((kind) => kind !== "AGPR" || this.#code.peak.AGPR > 0);
    const unit = (floor - Plot.MARGIN.top + Plot.GAP) / kinds.reduce((sum, kind) => sum + Plot.SHARES[kind], 0);
    this.#drawLoops(floor);
    let top = Plot.MARGIN.top;
    for (const kind of kinds) {
      this.#drawTrack(kind, top, top + unit * Plot.SHARES[kind] - Plot.GAP);
      top += unit * Plot.SHARES[kind];
    }
    this.#drawMarks(floor);
  }

  // Geometry.

  #width() {
    return Math.max(1, this.#canvas.clientWidth - Plot.MARGIN.left - Plot.MARGIN.right);
  }

  #x(row) {
    return Plot.MARGIN.left + ((row - this.#from) / (this.#to - this.#from)) * this.#width();
  }

  #row(x) {
    const row = this.#from + Math.floor(((x - Plot.MARGIN.left) / this.#width()) * (this.#to - this.#from));
    return Math.min(Math.max(row, this.#from), this.#to - 1);
  }

  /** Cuts the view into strips of at least a pixel. Each has the highest of its numbers, so no peak is lost. */
  #strips(numbers) {
    const step = Math.ceil((this.#to - this.#from) / this.#width());
    const strips = [];
    for (let row = this.#from; row < this.#to; row += step) {
      const end = Math.min(row + step, this.#to);
      strips.push({ left: this.#x(row), right: this.#x(end), value: highest(numbers.slice(row, end)) });
    }
    return strips;
  }

  // Drawing.

  /** Takes up a colour of the style sheet. Only an element can tell what it is in the present theme. */
  #use(colour, opacity = 1) {
    this.#canvas.style.color = `var(--${colour})`;
    this.#pen.fillStyle = this.#pen.strokeStyle = getComputedStyle(this.#canvas).color;
    this.#pen.globalAlpha = opacity;
  }

  #outline(numbers, y, bottom) {
    const path = new Path2D();
    path.moveTo(this.#x(this.#from), bottom);
    for (const { left, right, value } of this.#strips(numbers)) {
      path.lineTo(left, y(value));
      path.lineTo(right, y(value));
    }
    path.lineTo(this.#x(this.#to), bottom);
    return path;
  }

  /** Deeper loops are darker. */
  #drawLoops(floor) {
    const top = Plot.MARGIN.top / 2;
    this.#use("faint", 0.09);
    for (let depth = Math.min(4, highest(this.#code.depth)); depth > 0; depth--) {
      this.#pen.fill(this.#outline(this.#code.depth, (value) => (value >= depth ? top : floor), floor));
    }
  }

  #drawTrack(kind, top, bottom) {
    const peak = this.#code.peak[kind];
    const guide = this.#guide(kind);
    const scale = Math.max(4, peak, guide?.level ?? 0);
    const y = (value) => bottom - (value / scale) * (bottom - top);
    const outline = this.#outline(this.#code.live[kind], y, bottom);
    this.#use(kind, 0.16);
    this.#pen.fill(outline);
    this.#use(kind);
    this.#pen.stroke(outline);
    this.#pen.textAlign = "right";
    this.#pen.fillText(`${kind}s`, Plot.MARGIN.left - 6, bottom - 5);
    this.#use("faint");
    if (bottom - y(peak) > 18) this.#pen.fillText(peak, Plot.MARGIN.left - 6, y(peak) + 2);
    if (guide) this.#drawGuide(guide, outline, Math.round(y(guide.level)) + 0.5, top);
  }

  /** The level that matters: where spilling starts, or else what would gain a wave. */
  #guide(kind) {
    const capacity = this.#code.capacity[kind];
    if (capacity) return { level: capacity, text: `spills above ${capacity}`, colour: "reload" };
    const { kernel } = this.#code.owner;
    const key = `${kind.toLowerCase()}s`;
    const fewer = kernel?.next?.[`fewer_${key}`];
    if (!fewer || (kind === "VGPR" && kernel.agprs)) return null;
    const level = kernel[key] - fewer;
    return { level, text: `${kernel.next.occupancy} waves with ${level} ${kind}s`, colour: "store" };
  }

  /** What rises above the level takes its colour. */
  #drawGuide({ text, colour }, outline, y, top) {
    const pen = this.#pen;
    pen.save();
    pen.clip(outline);
    this.#use("panel");
    pen.fillRect(Plot.MARGIN.left, top, this.#width(), y - top);
    this.#use(colour, 0.3);
    pen.fillRect(Plot.MARGIN.left, top, this.#width(), y - top);
    pen.restore();
    this.#use(colour);
    pen.setLineDash([4, 3]);
    pen.stroke(new Path2D(`M${Plot.MARGIN.left} ${y}h${this.#width()}`));
    pen.setLineDash([]);
    const label = [text, Plot.MARGIN.left + this.#width() - 4, y - top > 12 ? y - 8 : y + 9];
    this.#use("panel");
    pen.lineWidth = 3;
    pen.strokeText(...label);
    pen.lineWidth = 1;
    this.#use(colour);
    pen.fillText(...label);
  }

  #drawMarks(floor) {
    const roles = [...this.#code.roles];
    for (const role of ["store", "reload"]) {
      this.#use(role);
      this.#bars(roles.filter(([, own]) => own === role).map(([row]) => row), floor + (role === "store" ? 3 : 8), 5);
    }
    this.#use("accent");
    this.#bars(this.#matches, 1, 3);
    if (this.#cursor >= this.#from && this.#cursor < this.#to) {
      this.#use("text", 0.7);
      this.#pen.fillRect(Math.round(this.#x(this.#cursor + 0.5)), 0, 1, floor + Plot.MARGIN.bottom);
    }
    if (this.#drag) {
      this.#use("accent", 0.15);
      this.#pen.fillRect(this.#drag.start, 0, this.#drag.end - this.#drag.start, floor);
    }
  }

  #bars(rows, top, height) {
    for (const row of rows.filter((shown) => shown >= this.#from && shown < this.#to)) {
      this.#pen.fillRect(this.#x(row), top, Math.max(1.5, this.#x(row + 1) - this.#x(row)), height);
    }
  }

  // The pointer.

  #hover(x) {
    if (!this.#code) return;
    const row = this.#row(x);
    const isLeft = x < this.#canvas.clientWidth / 2;
    const lines = [this.#code.liveAt(row), this.#code.text[row], this.#code.originOf(row)];
    this.#tip.textContent = lines.map(clipped).join("\n");
    this.#tip.style.left = isLeft ? `${x + 14}px` : "";
    this.#tip.style.right = isLeft ? "" : `${this.#canvas.clientWidth - x + 14}px`;
    this.#tip.hidden = false;
    if (this.#drag) {
      this.#drag.end = x;
      this.draw();
    }
  }

  #release(x, choose) {
    const start = this.#drag?.start ?? x;
    this.#drag = null;
    if (Math.abs(x - start) < Plot.SHORTEST_DRAG) {
      choose(this.#row(x));
      this.draw();
    } else {
      this.#zoom(this.#row(Math.min(start, x)), this.#row(Math.max(start, x)) + 1);
    }
  }

  #zoom(from, to) {
    this.#from = from;
    this.#to = to;
    byId("zoom-hint").textContent = to - from < this.#code.length ? "Double-click the plot to see all" : "Drag the plot to zoom";
    this.draw();
  }
}
