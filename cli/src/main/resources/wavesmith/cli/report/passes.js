/** Shows a function after each pass, with the lines that the pass made, moved or removed. */
class PassView {
  static SIGNS = { same: "", fresh: "+", moved: "↕", gone: "−" };

  #passes = [];
  #chosen = 0;
  #rows = [];
  /** The first row of each run of changes. */
  #changes = [];
  #text = new Listing("pass-text", (index) => this.#row(this.#rows[index]), (index) => this.#text.mark([], index));

  constructor() {
    byId("next-change").addEventListener("click", () => this.stepMatch(1));
    byId("previous-change").addEventListener("click", () => this.stepMatch(-1));
  }

  stepMatch(direction) {
    if (this.#changes.length) this.#text.mark([], nextOf(this.#changes, this.#text.cursor, direction));
  }

  show(owner) {
    if (owner.passes === this.#passes) return undefined;
    this.#passes = owner.passes;
    return this.choose(Math.min(this.#chosen, owner.passes.length - 1));
  }

  async choose(index) {
    const passes = this.#passes;
    const pass = passes[index];
    this.#chosen = index;
    replaceChoices(byId("pass-list"), passes.map((_, i) => this.#button(i)));
    const [before, after] = await Promise.all([this.#linesAfter(index - 1), this.#linesAfter(index)]);
    if (passes !== this.#passes || index !== this.#chosen) return;
    const { rows } = new Diff(before.length && after.length ? before : after, after);
    const lines = (wanted) => rows.filter(({ kind }) => kind === wanted).length;
    const changes = `${count(lines("fresh"), "line")} new or changed, ${lines("moved").toLocaleString("en")} moved, ${lines("gone").toLocaleString("en")} gone`;
    this.#rows = rows;
    this.#changes = [...rows.keys()].filter((row) => rows[row].kind !== "same" && (rows[row - 1]?.kind ?? "same") === "same");
    byId("pass-name").textContent = `After ${pass.name}`;
    byId("pass-note").textContent = pass.isSame ? "no change" : before.length && after.length ? changes : "";
    this.#text.reset(rows.length, `The module is too large for this text to be kept. 'wavesmith compile --print-after ${pass.name}' prints it.`);
    this.stepMatch(1);
  }

  #row({ kind, text, line, from }) {
    const origin = span("gutter", kind === "moved" ? `was line ${from}` : "");
    return element("div", kind, span("gutter", line ?? ""), span("gutter sign", PassView.SIGNS[kind]), clipped(text), origin);
  }

  #button(index) {
    const { name, lines, isSame } = this.#passes[index];
    const size = element("small", "", isSame || !lines ? "" : lines.toLocaleString("en"));
    return choice(isSame ? "pass same" : "pass", index === this.#chosen, () => this.choose(index), span("", name), size);
  }

  #linesAfter(index) {
    const text = this.#passes.findLast((pass, i) => i <= index && !pass.isSame)?.text;
    return text ? unpackLines(text) : [];
  }
}
