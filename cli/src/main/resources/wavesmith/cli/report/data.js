// Reads what PageData.java wrote. Long texts are deflated, and unpacked when they are first needed.

const report = JSON.parse(byId("report").textContent);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
}

const unpackLines = async (packed) => (await unpack(packed)).replace(/\r?\n$/, "").split(/\r?\n/);

const irLines = unpackLines(report.ir);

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
    for (const file of code.rowsBySource.keys()) {
      const source = report.files[file];
      source.lines ??= source.text === null ? null : await unpackLines(source.text);
    }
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
    return `0x${Math.max(0, this.address[this.isLabel(row) ? row + 1 : row]).toString(16)}`;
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
