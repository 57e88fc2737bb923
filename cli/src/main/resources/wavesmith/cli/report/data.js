// Reads what PageData.java wrote. Long texts are deflated, and unpacked when they are first needed.

const report = JSON.parse(byId("report").textContent);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

const unpackLines = async (packed) => (await unpack(packed)).replace(/\r?\n$/, "").split(/\r?\n/);

/** The page of a code object has only the profiles of its launches. */
const isObject = report.ir === undefined;

const irLines = isObject ? [] : unpackLines(report.ir);

async function unpackSources(files) {
  for (const source of [...files].map((file) => report.files[file])) {
    source.lines ??= source.text === null ? null : await unpackLines(source.text);
  }
}

/** The numbers of a file's lines that are shown: all, or without its text those that have code. */
function shownLines(file, used) {
  const text = report.files[file]?.lines ?? [];
  return [...text.map((_, index) => index + 1), ...[...used].filter((line) => line > text.length).sort((a, b) => a - b)];
}

const placeName = ({ file, line }) => `${report.files[file].path.split(/[/\\]/).pop()}:${line}`;

/** The innermost place in the file of the outermost call: a line of a header says little about a kernel. */
const ownPlace = (chain) => chain.find((place) => place.file === chain.at(-1).file);

/** Words a source line with the calls that it was inlined into. */
const sourceName = (chain) => chain.map(placeName).join(", inlined at ");

function addTo(lists, key, item) {
  const list = lists.get(key) ?? lists.set(key, []).get(key);
  if (list.at(-1) !== item) list.push(item);
}

/** The final code of a function. Each property of its rows is one array, and a row is an instruction or a label. */
class Code {
  static async of(owner) {
    const code = new Code(owner, JSON.parse(await unpack(owner.code)));
    code.irLines = await irLines;
    await unpackSources(code.rowsBySource.keys());
    return code;
  }

  /** The rows of each IR line. */
  rowsByIr = new Map();
  /** For each file, the rows of each line. A call has all the rows that were inlined for it. */
  rowsBySource = new Map();
  /** "store" or "reload", for the rows that spill. */
  roles = new Map();
  /** How many registers there were, of each kind that ran out. */
  capacity = {};

  constructor(owner, columns) {
    Object.assign(this, columns, { owner, length: columns.text.length });
    for (let row = 0; row < this.length; row++) {
      if (this.ir[row]) addTo(this.rowsByIr, this.ir[row], row);
      for (const { file, line } of this.source[row].toReversed()) {
        if (!this.rowsBySource.has(file)) this.rowsBySource.set(file, new Map());
        addTo(this.rowsBySource.get(file), line, row);
      }
    }
    for (const spill of this.spills) {
      if (spill.cause === "PRESSURE") this.capacity[spill.kind] = spill.capacity;
      spill.stores.forEach((row) => this.roles.set(row, "store"));
      spill.reloads.forEach((row) => this.roles.set(row, "reload"));
    }
    this.peak = Object.fromEntries(Object.entries(this.live).map(([kind, counts]) => [kind, highest(counts)]));
  }

  isLabel(row) {
    return this.address[row] < 0;
  }

  /** The first instruction at which the most VGPRs are live. */
  peakRow() {
    return Math.max(0, this.live.VGPR.findIndex((live, row) => live === this.peak.VGPR && !this.isLabel(row)));
  }

  addressOf(row) {
    return hex(Math.max(0, this.address[this.isLabel(row) ? row + 1 : row]));
  }

  liveAt(row) {
    const kinds = Object.keys(this.live).filter((kind) => this.peak[kind] > 0);
    return `${kinds.map((kind) => count(this.live[kind][row], kind)).join(", ") || "nothing"} live`;
  }

  /** Where a row comes from, as well as that is known. */
  originOf(row) {
    return sourceName(this.source[row]) || (this.ir[row] ? `IR line ${this.ir[row]}` : "");
  }
}

/** Cycles by cause, of an instruction, a source line or a whole launch. */
class Cost {
  causes = new Map();
  cycles = 0;

  add(causes) {
    for (const [cause, cycles] of Object.entries(causes)) {
      this.causes.set(cause, this.of(cause) + cycles);
      this.cycles += cycles;
    }
    return this;
  }

  /** The cycles of one cause, or with null of all. */
  of(cause) {
    return cause === null ? this.cycles : (this.causes.get(cause) ?? 0);
  }

  descending() {
    return [...this.causes].sort(([, a], [, b]) => b - a);
  }
}

/** Where the cycles of a launch go. It reads the `profile` of `run --json`. */
class Profile {
  static async of(launch) {
    const profile = new Profile(launch, JSON.parse(await unpack(launch.profile)));
    await unpackSources(profile.places.keys());
    return profile;
  }

  cost = new Cost();
  /** For each file, the lines that have code, each with its cost and its instructions. */
  places = new Map();

  constructor(launch, { workgroups, instructions, timeline }) {
    Object.assign(this, { launch, workgroups, instructions, timeline });
    this.byAddress = new Map(instructions.map((instruction) => [instruction.address, instruction]));
    const files = new Map(report.files.map(({ path }, file) => [path, file]));
    for (const instruction of instructions) {
      instruction.cost = new Cost().add(instruction.causes);
      this.cost.add(instruction.causes);
      if (instruction.line === null) continue;
      const [, path, line] = /^(.*):(-?\d+)$/s.exec(instruction.line);
      instruction.place = this.#place(files.get(path), Number(line));
      instruction.place.cost.add(instruction.causes);
      instruction.place.instructions.push(instruction);
    }
    for (const issued of timeline) {
      issued.instruction = this.byAddress.get(issued.address);
      issued.instruction.isInLoop ||= issued.wave === timeline[0].wave;
    }
    // A hint that takes no cycle is not in the timeline.
    instructions.forEach((instruction, i) => {
      instruction.isInLoop ||= instruction.address < timeline[0]?.address && instructions[i - 1]?.isInLoop && instruction.cycles === 0;
    });
  }

  #place(file, line) {
    const lines = this.places.get(file) ?? this.places.set(file, new Map()).get(file);
    return lines.get(line) ?? lines.set(line, { file, line, cost: new Cost(), instructions: [] }).get(line);
  }

  allPlaces() {
    return [...this.places.values()].flatMap((lines) => [...lines.values()]);
  }

  /** Words cycles as a part of the launch's. */
  share(cycles) {
    const percent = cycles && (100 * cycles) / this.cost.cycles;
    return percent > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
  }
}
