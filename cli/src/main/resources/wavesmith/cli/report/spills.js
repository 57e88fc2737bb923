/** Lists the values that were spilled, the costliest first, each with its reason. */
class SpillView {
  static HOMES = { SCRATCH: "scratch", AGPRS: "AGPRs", VGPR_LANES: "VGPR lanes" };
  /** How many times a loop is taken to go round, to rank the values. */
  static ROUNDS = 8;

  #code = null;
  #spills = [];
  #goTo;
  #list;

  /** `onChoose` hears of the value that is opened, and `goTo` of a link to a row of the code. */
  constructor(onChoose, goTo) {
    this.#goTo = goTo;
    const choose = (index) => this.#list.mark([], index);
    this.#list = new Listing("spill-list", (index) => this.#row(this.#spills[index]), choose, (index) => {
      choose(index);
      onChoose(this.#spills[index]);
    });
  }

  show(code) {
    const weight = (row) => SpillView.ROUNDS ** code.depth[row];
    const cost = ({ stores, reloads, home }) =>
      [...stores, ...reloads].reduce((sum, row) => sum + weight(row), 0) * (home === "SCRATCH" ? SpillView.ROUNDS : 1);
    this.#code = code;
    this.#spills = code.spills.toSorted((a, b) => cost(b) - cost(a));
    this.#list.reset(code.spills.length, "Nothing was spilled.");
    byId("spill-count").textContent = code.spills.length ? count(code.spills.length, "value") : "";
  }

  #row(spill) {
    const code = this.#code;
    const inLoops = spill.reloads.filter((row) => code.depth[row] > 0).length;
    const outside = spill.reloads.length - inLoops;
    const cells = [
      span("", this.#definition(spill)),
      span("", spill.source.length ? placeName(ownPlace(spill.source)) : spill.ir ? `IR line ${spill.ir}` : ""),
      span("", count(spill.registers, spill.kind)),
      span("", SpillView.HOMES[spill.home]),
      span("", outside ? `${outside}${inLoops ? " + " : ""}` : "", span("reload", inLoops ? `${inLoops} in a loop` : "")),
      span("", ...this.#reason(spill)),
    ];
    cells.forEach((cell) => cell.setAttribute("title", cell.textContent));
    return element("div", "spill-row linked", ...cells);
  }

  #definition({ ir }) {
    const text = clipped(this.#code.irLines[ir - 1] ?? "(made by the compiler)").trim();
    return /^(define|kernel|function) /.test(text) ? "(an argument or an input)" : text.replace(/(, ![\w.]+ !\d+)+$/, "");
  }

  #reason({ cause, kind, place, pressure, capacity, nextUse }) {
    if (cause === "CALL") return ["Lives across the call at ", this.#link(place), `; too few ${kind}s survive it.`];
    if (cause === "PLACEMENT") return ["Made room near ", this.#link(place), " for a tuple or a fixed operand."];
    const wait = nextUse < 0 ? [""] : ["; next used at ", this.#link(nextUse)];
    return [`${pressure} values live for ${capacity} ${kind}s at `, this.#link(place), ...wait, "."];
  }

  #link(row) {
    if (row < 0) return "the edge of a block";
    const chain = this.#code.source[row];
    const link = element("a", "", chain.length ? placeName(ownPlace(chain)) : this.#code.addressOf(row));
    link.href = "#";
    link.addEventListener("click", (event) => {
      event.preventDefault();
      this.#goTo(row);
    });
    return link;
  }
}
