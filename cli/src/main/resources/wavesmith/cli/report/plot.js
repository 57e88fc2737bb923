/** Draws the live values of each kind of register along the code. */
class Plot extends Chart {
  static SHARES = { VGPR: 3, AGPR: 1.5, SGPR: 1.2 };
  static GAP = 8;
  /** An arrow key crosses the view in so many steps. */
  static STEPS = 100;

  #code = null;
  #matches = [];
  #choose;

  /** `choose` hears of the row that is picked. */
  constructor(choose) {
    super("plot");
    this.#choose = choose;
  }

  show(code) {
    this.#code = code;
    this.#matches = [];
    this.reset(code.length);
  }

  mark(matches, cursor) {
    this.#matches = matches;
    this.moveCursor(cursor);
  }

  pick(row) {
    this.#choose(row);
  }

  step(across) {
    const stride = Math.ceil((this.to - this.from) / Plot.STEPS);
    if (across) this.#choose(clamp(this.cursor + across * stride, 0, this.length - 1));
  }

  describe(row) {
    return [this.#code.liveAt(row), this.#code.text[row], this.#code.originOf(row)];
  }

  paint(floor) {
    const kinds = Object.keys(Plot.SHARES).filter((kind) => kind !== "AGPR" || this.#code.peak.AGPR > 0);
    const unit = (floor - Chart.MARGIN.top + Plot.GAP) / kinds.reduce((sum, kind) => sum + Plot.SHARES[kind], 0);
    this.#drawLoops(floor);
    let top = Chart.MARGIN.top;
    for (const kind of kinds) {
      this.#drawTrack(kind, top, top + unit * Plot.SHARES[kind] - Plot.GAP);
      top += unit * Plot.SHARES[kind];
    }
    this.#drawMarks(floor);
  }

  /** Cuts the view into strips of at least a pixel. Each has the highest of its numbers, so no peak is lost. */
  #strips(numbers) {
    const step = Math.ceil((this.to - this.from) / this.width());
    const strips = [];
    for (let row = this.from; row < this.to; row += step) {
      const end = Math.min(row + step, this.to);
      strips.push({ left: this.x(row), right: this.x(end), value: highest(numbers.slice(row, end)) });
    }
    return strips;
  }

  #outline(numbers, y, bottom) {
    const path = new Path2D();
    path.moveTo(this.x(this.from), bottom);
    for (const { left, right, value } of this.#strips(numbers)) {
      path.lineTo(left, y(value));
      path.lineTo(right, y(value));
    }
    path.lineTo(this.x(this.to), bottom);
    return path;
  }

  /** Deeper loops are darker. */
  #drawLoops(floor) {
    const top = Chart.MARGIN.top / 2;
    this.use("faint", 0.09);
    for (let depth = Math.min(4, highest(this.#code.depth)); depth > 0; depth--) {
      this.pen.fill(this.#outline(this.#code.depth, (value) => (value >= depth ? top : floor), floor));
    }
  }

  #drawTrack(kind, top, bottom) {
    const peak = this.#code.peak[kind];
    const guide = this.#guide(kind);
    const scale = Math.max(4, peak, guide?.level ?? 0);
    const y = (value) => bottom - (value / scale) * (bottom - top);
    const outline = this.#outline(this.#code.live[kind], y, bottom);
    this.use(kind, 0.16);
    this.pen.fill(outline);
    this.use(kind);
    this.pen.stroke(outline);
    this.pen.textAlign = "right";
    this.pen.fillText(`${kind}s`, Chart.MARGIN.left - 6, bottom - 5);
    this.use("faint");
    if (bottom - y(peak) > 18) this.pen.fillText(peak, Chart.MARGIN.left - 6, y(peak) + 2);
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
    const pen = this.pen;
    pen.save();
    pen.clip(outline);
    this.use("panel");
    pen.fillRect(Chart.MARGIN.left, top, this.width(), y - top);
    this.use(colour, 0.3);
    pen.fillRect(Chart.MARGIN.left, top, this.width(), y - top);
    pen.restore();
    this.use(colour);
    pen.setLineDash([4, 3]);
    pen.stroke(new Path2D(`M${Chart.MARGIN.left} ${y}h${this.width()}`));
    pen.setLineDash([]);
    const label = [text, Chart.MARGIN.left + this.width() - 4, y - top > 12 ? y - 8 : y + 9];
    this.use("panel");
    pen.lineWidth = 3;
    pen.strokeText(...label);
    pen.lineWidth = 1;
    this.use(colour);
    pen.fillText(...label);
  }

  #drawMarks(floor) {
    const roles = [...this.#code.roles];
    for (const role of ["store", "reload"]) {
      this.use(role);
      this.#bars(roles.filter(([, own]) => own === role).map(([row]) => row), floor + (role === "store" ? 3 : 8), 5);
    }
    this.use("accent");
    this.#bars(this.#matches, 1, 3);
  }

  #bars(rows, top, height) {
    for (const row of rows.filter((shown) => shown >= this.from && shown < this.to)) {
      this.pen.fillRect(this.x(row), top, Math.max(1.5, this.x(row + 1) - this.x(row)), height);
    }
  }
}
