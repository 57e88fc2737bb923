/** Shows where a launch's cycles go. Choosing a cause makes the lines and instructions count only its cycles. */
class ProfileView {
  timeline = new Timeline((issued) => this.#choose(issued.instruction, issued));
  #owner = null;
  #profile = null;
  #cause = null;
  #chosen = null;
  #status = "";
  #onMove;
  /** What the rows of the two listings stand for, and the most cycles that one of them has. */
  #places = [];
  #instructions = [];
  #largest = { place: 0, instruction: 0 };
  #lineList = new Listing("line-costs", (index) => this.#placeRow(index), (index) => this.#choosePlace(index));
  #instructionList = new Listing("instruction-costs", (index) => this.#instructionRow(index), (index) =>
    this.#choose(this.#instructions[index]));

  /** `onMove` hears of each change of launch or place. */
  constructor(onMove) {
    this.#onMove = onMove;
    byId("launch").addEventListener("change", (event) => this.goTo(Number(event.target.value), NaN));
    byId("costliest-first").addEventListener("change", () => this.#list());
    byId("line-file").addEventListener("change", (event) => {
      const places = this.#profile.places.get(Number(event.target.value)).values();
      this.#choose(this.#costliest(this.#costliest([...places]).instructions));
    });
  }

  show(owner, profile) {
    this.#owner = owner;
    this.#profile = profile;
    const label = ({ name, cycles }, index) => new Option(`${index + 1}: ${count(cycles, "cycle")}, ${name}`, index);
    byId("launch").replaceChildren(...owner.launches.map(label));
    byId("launch").value = owner.launches.indexOf(profile.launch);
    byId("launch").hidden = owner.launches.length === 1;
    byId("line-pane").hidden = profile.places.size === 0;
    byId("line-pane").classList.toggle("narrow", ![...profile.places.keys()].some((file) => report.files[file].lines));
    const mostRuns = highest(profile.instructions.map(({ executed }) => executed));
    byId("instruction-costs").style.setProperty("--digits", `${mostRuns}×`.length);
    this.timeline.show(profile);
    this.#chooseCause(null);
  }

  summarize() {
    showLaunchSummary(this.#owner.name, this.#profile);
    byId("status").textContent = this.#status;
  }

  // Choosing.

  /** What the page's address needs for `goTo`. */
  place() {
    return { launch: this.#owner.launches.indexOf(this.#profile.launch), at: hex(this.#chosen.address) };
  }

  async goTo(number, address) {
    const owner = this.#owner;
    const launch = owner.launches[number] ?? owner.launches[0];
    if (launch !== this.#profile.launch) {
      const profile = await Profile.of(launch);
      if (owner !== this.#owner) return;
      this.show(owner, profile);
      this.summarize();
    }
    if (this.#profile.byAddress.has(address)) this.#choose(this.#profile.byAddress.get(address));
  }

  stepMatch(direction) {
    const { matches, cursor } = this.#instructionList;
    if (matches.size) this.#choose(this.#instructions[nextOf([...matches], cursor, direction)]);
  }

  #chooseCause(cause) {
    const { cost, places } = this.#profile;
    this.#cause = cause;
    replaceChoices(byId("causes"), [null, ...cost.descending().map(([name]) => name)].map((name) => this.#causeButton(name)));
    byId("line-file").replaceChildren(...[...places].map(([file, lines]) => {
      const cycles = [...lines.values()].reduce((sum, place) => sum + place.cost.of(cause), 0);
      return new Option(`${this.#profile.share(cycles)} ${report.files[file].path}`, file);
    }));
    this.#list();
  }

  /** Fills the listings, and goes to the costliest instruction of the costliest line. */
  #list() {
    const { instructions } = this.#profile;
    const place = this.#costliest(this.#profile.allPlaces());
    const instruction = this.#costliest(instructions);
    const isByLine = place?.cost.of(this.#cause) >= instruction.cost.of(this.#cause) && !this.#isRanked();
    this.#largest = { place: place?.cost.of(this.#cause), instruction: instruction.cost.of(this.#cause) };
    this.#instructions = this.#isRanked() ? this.#ranked(instructions) : instructions;
    this.#instructionList.reset(instructions.length);
    this.#listPlaces(place?.file);
    this.#choose(isByLine ? this.#costliest(place.instructions) : instruction);
  }

  /** Lists a file from top to bottom, or else the lines of all files by their cost. */
  #listPlaces(file) {
    const used = this.#profile.places.get(file) ?? new Map();
    this.#places = this.#isRanked()
      ? this.#ranked(this.#profile.allPlaces())
      : shownLines(file, used.keys()).map((line) => used.get(line) ?? { file, line });
    byId("line-file").hidden = this.#isRanked();
    byId("line-file").value = file;
    this.#lineList.reset(this.#places.length);
  }

  #choosePlace(index) {
    const place = this.#places[index];
    if (place.instructions) {
      this.#choose(this.#costliest(place.instructions));
      this.#tell([placeName(place), count(place.instructions.length, "instruction"), this.#breakdown(place.cost)]);
    } else {
      this.#lineList.mark([], index);
      this.#tell([placeName(place), "no executed instruction belongs to this"]);
    }
  }

  /** Goes to an instruction, and marks the others of its line. */
  #choose(instruction, issued) {
    const { address, place, executed, cost } = instruction;
    const siblings = new Set(place?.instructions ?? [instruction]);
    const rows = [...this.#instructions.keys()].filter((row) => siblings.has(this.#instructions[row]));
    this.#chosen = instruction;
    if (place && !this.#places.includes(place)) this.#listPlaces(place.file);
    this.#lineList.mark([], this.#places.indexOf(place));
    this.#instructionList.mark(rows, this.#instructions.indexOf(instruction));
    this.timeline.mark(siblings, instruction, issued);
    const when = issued ? Timeline.words(issued) : `run ${count(executed, "time")}`;
    this.#tell([hex(address), place && placeName(place), when, this.#breakdown(cost)]);
    this.#onMove();
  }

  #tell(parts) {
    byId("status").textContent = this.#status = parts.filter(Boolean).join(" · ");
  }

  #breakdown(cost) {
    const causes = cost.descending().map(([cause, cycles]) => `${cause} ${this.#profile.share(cycles)}`);
    return `${this.#profile.share(cost.cycles)} of the cycles${causes.length ? `: ${causes.join(", ")}` : ""}`;
  }

  #isRanked() {
    return byId("costliest-first").checked;
  }

  #ranked(items) {
    return items.toSorted((a, b) => b.cost.of(this.#cause) - a.cost.of(this.#cause));
  }

  #costliest(items) {
    return this.#ranked(items)[0];
  }

  // Rows.

  #causeButton(cause) {
    const { cost } = this.#profile;
    const meaning = cause === null ? "choose one to see where it costs" : report.meanings[cause];
    const share = element("b", "", this.#profile.share(cost.of(cause)));
    const parts = [span("", cause ?? "all causes"), ProfileView.#bar(cost, cause, cost.cycles), share, element("small", "", meaning)];
    return choice("cause", cause === this.#cause, () => this.#chooseCause(cause), ...parts);
  }

  #placeRow(index) {
    const place = this.#places[index];
    const name = this.#isRanked() && this.#profile.places.size > 1 ? span("remark", `${placeName(place)}  `) : "";
    const cells = this.#costCells(place.cost ?? new Cost(), this.#largest.place);
    const text = CodeView.sourceText(place.file, place.line, index);
    return element("div", place.cost ? "linked" : "idle", span("gutter", place.line), ...cells, name, text);
  }

  #instructionRow(index) {
    const { address, text, executed, cost, isInLoop } = this.#instructions[index];
    const cells = [span("gutter", address.toString(16)), ...this.#costCells(cost, this.#largest.instruction)];
    const runs = span("gutter executed", `${executed}×`);
    return element("div", isInLoop ? "linked looping" : "linked", ...cells, runs, CodeView.instruction(clipped(text)));
  }

  #costCells(cost, largest) {
    const cycles = cost.of(this.#cause);
    const cells = [span("gutter share", cycles ? this.#profile.share(cycles) : ""), ProfileView.#bar(cost, this.#cause, largest)];
    cells.forEach((cell) => cell.setAttribute("title", cycles ? this.#breakdown(cost) : ""));
    return cells;
  }

  /** A part for each cause, or only for the given one. */
  static #bar(cost, only, largest) {
    const parts = cost.descending().filter(([cause]) => only === null || cause === only);
    return span("bar", ...parts.map(([cause, cycles]) => {
      const part = swatch("", cause);
      part.style.width = `${(100 * cycles) / largest}%`;
      return part;
    }));
  }
}
