/** Draws one trip through the hot loop, with a lane for each wave of a SIMD. Work is a thick bar, and a wait a thin one. */
class Timeline extends Chart {
  static WORK = ["valu", "matrix"];
  /** A wave that waits for these is ready, and only other waves are in its way. */
  static BUSY = [...Timeline.WORK, "issue"];
  static TOP = 4;
  static TALLEST_BAR = 26;
  /** In pixels. A short instruction stays faintly visible, but many of them do not hide the waits between. */
  static NARROWEST_BAR = 0.25;
  static PIXELS_A_TICK = 90;

  /** What each wave issues. An entry's `since` is when its wave began to wait for it. */
  #lanes = [];
  #laneHeight = 1;
  #chosen = null;
  #marked = new Set();
  #choose;

  /** `choose` hears of the entry that is picked. */
  constructor(choose) {
    super("timeline");
    this.#choose = choose;
  }

  show({ timeline }) {
    const waves = new Map();
    timeline.forEach((issued) => addTo(waves, issued.wave, issued));
    this.#lanes = [...waves].sort(([a], [b]) => a - b).map(([, lane]) => lane);
    this.#lanes.forEach((lane, number) => {
      lane.forEach((issued, index) => {
        const since = index ? Math.min(lane[index - 1].end, issued.start) : 0;
        Object.assign(issued, { lane: number, index, since, idle: Timeline.BUSY.includes(issued.waited) ? "turn" : issued.waited });
      });
    });
    this.#chosen = null;
    const cycles = timeline.at(-1)?.start;
    byId("timeline-title").textContent = timeline.length
      ? `One trip through the hot loop (branch at ${hex(timeline[0].address)}): ${count(cycles, "cycle")} of a SIMD, which runs ${count(waves.size, "wave")} meanwhile`
      : "There is no timeline, since no wave was seen to go round a loop twice.";
    this.#showLegend(timeline);
    this.reset(timeline.length ? cycles + 1 : 0);
  }

  #showLegend(timeline) {
    const work = Timeline.WORK.filter((cause) => timeline.some((issued) => issued.work === cause));
    const waits = new Set(timeline.filter(({ since, start }) => since < start).map(({ idle }) => idle));
    const key = (className) => (cause) => span("", swatch(`${className} ${cause}`, cause), cause === "turn" ? "its turn" : cause);
    const waiting = waits.size ? [span("", "\u2003waiting for:"), ...[...waits].sort().map(key("wait"))] : [];
    byId("timeline-causes").replaceChildren(...work.map(key("work")), ...waiting);
  }

  /** Marks instructions wherever they issue. The cursor goes to the given entry, or else to the instruction's first. */
  mark(instructions, instruction, issued) {
    const lanes = [this.#lanes[this.#chosen?.lane] ?? [], ...this.#lanes];
    this.#marked = new Set(instructions);
    this.#chosen = issued ?? lanes.flat().find((other) => other.instruction === instruction);
    this.moveCursor(this.#chosen ? clamp(this.#chosen.start, 0, this.length - 1) : -1);
  }

  pick(cycle, y) {
    this.#choose(this.#at(cycle, this.#laneAt(y)));
  }

  step(across, down) {
    if (!this.#chosen) return this.#choose(this.#at(this.from, 0));
    const { lane, index, start } = this.#chosen;
    const other = down ? this.#at(start, clamp(lane + down, 0, this.#lanes.length - 1)) : this.#lanes[lane][index + across];
    return this.#choose(other ?? this.#chosen);
  }

  describe(cycle, y) {
    const issued = this.#at(cycle, this.#laneAt(y));
    const { text, place } = issued.instruction;
    return [Timeline.words(issued), text, place ? placeName(place) : ""];
  }

  static words({ lane, start, since, idle }) {
    const wait = since < start ? `, after ${count(start - since, "cycle")} of waiting for ${idle === "turn" ? "its turn" : idle}` : "";
    return `wave ${lane} at cycle ${start.toLocaleString("en")}${wait}`;
  }

  #laneAt(y) {
    return clamp(Math.floor((y - Timeline.TOP) / this.#laneHeight), 0, this.#lanes.length - 1);
  }

  /** What a wave does or waits to do in a cycle. */
  #at(cycle, lane) {
    return this.#lanes[lane].find(({ start, end }) => Math.max(end, start + 1) > cycle) ?? this.#lanes[lane].at(-1);
  }

  paint(floor) {
    this.#laneHeight = (floor - Timeline.TOP) / this.#lanes.length;
    const thick = Math.min(Timeline.TALLEST_BAR, this.#laneHeight * 0.8);
    const shown = this.#lanes.flat().filter(({ since, end }) => end >= this.from && since < this.to);
    this.#drawAxes(floor);
    this.use("accent", 0.18);
    const marked = shown.filter(({ instruction }) => this.#marked.has(instruction));
    this.#fill(marked, "since", "end", this.#laneHeight);
    for (const [cause, waits] of Map.groupBy(shown.filter(({ since, start }) => since < start), ({ idle }) => idle)) {
      this.use(cause);
      this.#fill(waits, "since", "start", cause === "turn" ? 1 : Math.max(2, thick / 3));
    }
    for (const cause of ["issue", ...Timeline.WORK]) {
      this.use(cause);
      const work = shown.filter((issued) => issued.work === cause);
      this.#fill(work, "start", "end", cause === "issue" ? thick * 0.6 : thick);
    }
    if (shown.includes(this.#chosen)) {
      this.use("text");
      this.pen.stroke(this.#bars([this.#chosen], "since", "end", thick + 3));
    }
  }

  #fill(...bars) {
    this.pen.fill(this.#bars(...bars));
  }

  /** A bar for each entry, from one of its times to another. */
  #bars(entries, first, last, height) {
    const path = new Path2D();
    for (const issued of entries) {
      const [left, right] = [first, last].map((time) => this.x(clamp(issued[time], this.from, this.to)));
      path.rect(left, Math.round(this.#middle(issued.lane) - height / 2), Math.max(Timeline.NARROWEST_BAR, right - left), Math.round(height));
    }
    return path;
  }

  #middle(lane) {
    return Timeline.TOP + (lane + 0.5) * this.#laneHeight;
  }

  #drawAxes(floor) {
    const least = Math.max(1, ((this.to - this.from) * Timeline.PIXELS_A_TICK) / this.width());
    const tick = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
    this.pen.textAlign = "left";
    for (let cycle = Math.ceil(this.from / tick) * tick; cycle < this.to; cycle += tick) {
      const label = cycle.toLocaleString("en");
      this.use("rule");
      this.pen.fillRect(Math.round(this.x(cycle)), Timeline.TOP, 1, floor + 8);
      this.use("faint");
      if (this.x(cycle) + this.pen.measureText(label).width < this.x(this.to)) this.pen.fillText(label, this.x(cycle) + 3, floor + 8);
    }
    this.pen.textAlign = "right";
    this.pen.fillText("cycle", Chart.MARGIN.left - 6, floor + 8);
    for (let lane = 0; lane < this.#lanes.length; lane += Math.ceil(12 / this.#laneHeight)) {
      this.pen.fillText(`wave ${lane}`, Chart.MARGIN.left - 4, this.#middle(lane));
    }
  }
}
