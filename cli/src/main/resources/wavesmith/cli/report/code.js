/** Shows source, IR and assembly side by side. Choosing a line in one marks what belongs to it in the others. */
class CodeView {
  static HINTS = /^s_(wait|delay_alu|nop|clause)/;
  static MEMORY = /^(global|flat|buffer|tbuffer|scratch|image|ds|s_load|s_buffer)_/;

  #code = null;
  /** The source file that is shown, with the rows of its lines. */
  #file = -1;
  #rowsByLine = new Map();
  /** The numbers of the lines that are shown: all, or without the file's text those that have code. */
  #lines = [];
  #largest = { source: 0, ir: 0 };
  #matches = [];
  #onMark;

  #source = new Listing("source", (index) => this.#sourceRow(index), (index) => this.#chooseSource(index));
  #ir = new Listing("ir", (index) => this.#irRow(index + 1), (index) => this.chooseIr(index + 1));
  #assembly = new Listing("assembly", (row) => this.#assemblyRow(row), (row) => this.chooseRow(row));

  /** `onMark` hears of the rows that are marked, and of the one at the cursor. */
  constructor(onMark) {
    this.#onMark = onMark;
    byId("ir-note").textContent = report.isBitcode ? "line · instructions (as read from bitcode)" : "line · instructions";
    byId("source-file").addEventListener("change", (event) => this.#showFile(Number(event.target.value)));
    byId("next-match").addEventListener("click", () => this.stepMatch(1));
    byId("previous-match").addEventListener("click", () => this.stepMatch(-1));
  }

  show(code) {
    this.#code = code;
    const files = [...code.rowsBySource.keys()];
    byId("source-pane").hidden = files.length === 0;
    byId("source-file").replaceChildren(...files.map((file) => new Option(report.files[file].path, file)));
    this.#largest.ir = highest([...code.rowsByIr.values()].map((rows) => rows.length));
    this.#ir.reset(code.irLines.length);
    this.#assembly.reset(code.length);
    this.#showFile(files[0] ?? -1);
    this.choosePeak();
  }

  summarize() {
    const { cursor } = this.#assembly;
    byId("status").textContent = cursor < 0 ? "No instruction belongs to this." : this.#describe(cursor);
  }

  // Choosing.

  /** What the page's address needs for `goTo`. */
  place() {
    return { at: this.#assembly.cursor };
  }

  goTo(row) {
    if (row !== this.#assembly.cursor && row in this.#code.text) this.chooseRow(row);
  }

  choosePeak() {
    this.chooseRow(this.#code.peakRow());
  }

  /** Goes to an instruction, and marks the others of its source line, or else of its IR line. */
  chooseRow(row) {
    const place = this.#placeOf(row);
    const siblings = place
      ? this.#code.rowsBySource.get(place.file).get(place.line)
      : this.#code.rowsByIr.get(this.#code.ir[row]);
    this.markRows(siblings ?? [], row);
  }

  chooseIr(line) {
    this.markRows(this.#code.rowsByIr.get(line) ?? []);
    this.#ir.mark([], line - 1);
  }

  #chooseSource(index) {
    this.markRows(this.#rowsByLine.get(this.#lines[index]) ?? []);
    this.#source.mark([], index);
  }

  /** Marks a value's stores and reloads in the assembly, and its definition in the source and the IR. */
  chooseSpill({ stores, reloads, ir, source }) {
    const place = ownPlace(source);
    this.markRows([...stores, ...reloads].sort((a, b) => a - b));
    if (place && place.file !== this.#file) this.#showFile(place.file);
    this.#source.mark([], place ? this.#lines.indexOf(place.line) : -1);
    this.#ir.mark([], ir - 1);
  }

  stepMatch(direction) {
    if (this.#matches.length) this.markRows(this.#matches, nextOf(this.#matches, this.#assembly.cursor, direction));
  }

  /** Marks rows of the assembly and their IR, and takes all three listings to the row at the cursor. */
  markRows(rows, cursor = rows[0] ?? -1) {
    const code = this.#code;
    const place = cursor < 0 ? undefined : this.#placeOf(cursor);
    if (place && place.file !== this.#file) this.#showFile(place.file);
    this.#matches = rows;
    this.#assembly.mark(rows, cursor);
    this.#ir.mark(rows.map((row) => code.ir[row] - 1), (code.ir[cursor] ?? 0) - 1);
    this.#source.mark([], place ? this.#lines.indexOf(place.line) : -1);
    this.#onMark(rows, cursor);
    byId("match-count").textContent = rows.includes(cursor) ? `${rows.indexOf(cursor) + 1} of ${rows.length}` : "";
    this.summarize();
  }

  /** A row's place in the file that is shown, if it has one there, and else in the kernel's own. */
  #placeOf(row) {
    const chain = this.#code.source[row];
    const chosenLine = this.#lines[this.#source.cursor];
    const here = chain.filter((place) => place.file === this.#file);
    return here.find((place) => place.line === chosenLine) ?? here[0] ?? ownPlace(chain);
  }

  #describe(row) {
    const code = this.#code;
    const loop = code.depth[row] ? `loop depth ${code.depth[row]}` : "";
    return [code.addressOf(row), code.liveAt(row), loop, code.originOf(row)].filter(Boolean).join(" · ");
  }

  #showFile(file) {
    this.#file = file;
    this.#rowsByLine = this.#code.rowsBySource.get(file) ?? new Map();
    this.#lines = shownLines(file, this.#rowsByLine.keys());
    this.#largest.source = highest([...this.#rowsByLine.values()].map((rows) => rows.length));
    byId("source-file").value = file;
    byId("source-pane").classList.toggle("narrow", !report.files[file]?.lines);
    this.#source.reset(this.#lines.length);
  }

  // Rows.

  #sourceRow(index) {
    const line = this.#lines[index];
    const shown = CodeView.sourceText(this.#file, line, index);
    return CodeView.#textRow(line, shown, this.#rowsByLine.get(line), this.#largest.source);
  }

  static sourceText(file, line, index) {
    const text = report.files[file].lines?.[line - 1];
    return text === undefined ? span("remark", index ? "" : "(text not here)") : clipped(text);
  }

  #irRow(line) {
    const [, text, metadata] = /^(.*?)((?:, ![\w.]+ !\d+)*)$/s.exec(clipped(this.#code.irLines[line - 1]));
    const shown = span("", text, span("remark", metadata));
    return CodeView.#textRow(line, shown, this.#code.rowsByIr.get(line), this.#largest.ir);
  }

  static #textRow(line, text, rows, largest) {
    const size = meter(rows?.length, largest, "instructions");
    return element("div", rows ? "linked" : "idle", span("gutter", line), size, text);
  }

  #assemblyRow(row) {
    const code = this.#code;
    const text = clipped(code.text[row]);
    if (code.isLabel(row)) return element("div", "", span("gutter"), meter(0), span("label", text));
    const address = span("gutter", code.address[row].toString(16));
    const live = meter(code.live.VGPR[row], code.peak.VGPR, "VGPRs live");
    live.classList.toggle("over", code.live.VGPR[row] > (code.capacity.VGPR ?? Infinity));
    return element("div", "linked", address, live, CodeView.instruction(text, code.roles.get(row)));
  }

  static instruction(text, role) {
    if (role) return span(role, text, span("remark", role === "store" ? "  ; spill" : "  ; reload"));
    if (CodeView.HINTS.test(text)) return span("hint", text);
    const [mnemonic] = text.split(" ", 1);
    const kind = CodeView.MEMORY.test(text) ? "memory" : text.startsWith("s_") ? "scalar" : "";
    return span("", span(`mnemonic ${kind}`, mnemonic), text.slice(mnemonic.length));
  }
}
