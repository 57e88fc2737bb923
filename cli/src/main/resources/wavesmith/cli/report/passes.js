/** Shows a function after each pass, and marks the lines that the pass made or changed. */
class PassView {
  #passes = [];
  #chosen = 0;
  #lines = [];
  #fresh = [];
  #text = new Listing("pass-text", (index) =>
    element("div", this.#fresh[index] ? "fresh" : "", span("gutter", index + 1), clipped(this.#lines[index])));

  show(owner) {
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
    this.#lines = after;
    this.#fresh = before.length ? PassView.#freshLines(before, after) : [];
    const added = this.#fresh.filter(Boolean).length;
    const changes = `${count(added, "line")} new or changed, ${count(before.length - after.length + added, "line")} gone`;
    byId("pass-name").textContent = `After ${pass.name}`;
    byId("pass-note").textContent = pass.isSame ? "no change" : before.length && after.length ? changes : "";
    this.#text.reset(after.length, `The module is too large for this text to be kept. 'wavesmith compile --print-after ${pass.name}' prints it.`);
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

  /** Passes move and renumber values, so lines are compared as a bag, without those numbers. */
  static #freshLines(before, after) {
    const shape = (line) => line.replace(/%\d+/g, "%");
    const bag = new Map();
    before.map(shape).forEach((line) => bag.set(line, (bag.get(line) ?? 0) + 1));
    return after.map(shape).map((line) => {
      const left = bag.get(line) ?? 0;
      bag.set(line, Math.max(0, left - 1));
      return left === 0;
    });
  }
}
