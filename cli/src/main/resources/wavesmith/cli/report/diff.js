/** Compares two texts of a function, by Bram Cohen's patience diff, and tells lines that moved from those that are new. */
class Diff {
  /** In order: `{ kind, text, line, from }`. The kind is "same", "fresh", "moved" or "gone"; `from` is the line before. */
  rows = [];
  #before;
  #after;
  /** For each line after, the line before that it stands for in the same order. */
  #stayed = new Map();

  constructor(before, after) {
    [this.#before, this.#after] = Diff.#keys(before, after);
    this.#align(0, before.length, 0, after.length);
    const inPlace = new Set(this.#stayed.values());
    const left = (lines, taken) => [...lines.keys()].filter((line) => !taken.has(line));
    const moves = this.#pairs(left(before, inPlace), left(after, this.#stayed));
    const moved = new Map(moves.map(({ from, to }) => [to, from]));
    const movedAway = new Set(moved.values());

    let next = 0;
    const addGone = () => {
      for (; next < before.length && !inPlace.has(next); next++) {
        if (!movedAway.has(next)) this.rows.push({ kind: "gone", text: before[next] });
      }
    };
    addGone();
    after.forEach((text, line) => {
      const kind = this.#stayed.has(line) ? "same" : moved.has(line) ? "moved" : "fresh";
      this.rows.push({ kind, text, line: line + 1, from: moved.get(line) + 1 });
      if (kind === "same") {
        next++;
        addGone();
      }
    });
  }

  /** Values keep their numbers through most passes. Where most did not, lines are compared without them. */
  static #keys(before, after) {
    const shared = ([first, second]) => {
      const known = new Set(first);
      return second.filter((line) => known.has(line)).length;
    };
    const shapes = [before, after].map((lines) => lines.map((line) => line.replace(/%\d+/g, "%")));
    return 2 * shared([before, after]) < shared(shapes) ? shapes : [before, after];
  }

  #align(from, fromEnd, to, toEnd) {
    while (from < fromEnd && to < toEnd && this.#before[from] === this.#after[to]) this.#stayed.set(to++, from++);
    while (from < fromEnd && to < toEnd && this.#before[fromEnd - 1] === this.#after[toEnd - 1]) this.#stayed.set(--toEnd, --fromEnd);
    const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);
    const pairs = this.#pairs(range(from, fromEnd), range(to, toEnd));
    const unique = pairs.filter(({ isUnique }) => isUnique);
    for (const anchor of Diff.#longestAscending(unique.length ? unique : pairs)) {
      this.#stayed.set(anchor.to, anchor.from);
      if (anchor.from > from && anchor.to > to) this.#align(from, anchor.from, to, anchor.to);
      [from, to] = [anchor.from + 1, anchor.to + 1];
    }
    if (pairs.length) this.#align(from, fromEnd, to, toEnd);
  }

  /** Pairs equal lines, the first with the first, in the order of the lines after. */
  #pairs(linesBefore, linesAfter) {
    const olds = Map.groupBy(linesBefore, (line) => this.#before[line]);
    return [...Map.groupBy(linesAfter, (line) => this.#after[line])]
      .flatMap(([key, news]) => {
        const equal = olds.get(key) ?? [];
        const isUnique = equal.length === 1 && news.length === 1;
        return equal.slice(0, news.length).map((from, i) => ({ from, to: news[i], isUnique }));
      })
      .sort((a, b) => a.to - b.to);
  }

  static #longestAscending(pairs) {
    const piles = [];
    for (const pair of pairs) {
      let [low, high] = [0, piles.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (piles[middle].from < pair.from) low = middle + 1;
        else high = middle;
      }
      piles[low] = { ...pair, previous: piles[low - 1] };
    }
    const run = [];
    for (let pair = piles.at(-1); pair; pair = pair.previous) run.push(pair);
    return run.reverse();
  }
}
