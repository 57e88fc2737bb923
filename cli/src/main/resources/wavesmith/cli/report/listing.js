/** A scrolling list that has elements only for the rows in view, so that its length costs nothing. */
class Listing {
  static ROW_HEIGHT = 18;
  /** Browsers cap the height of an element. A longer list scrolls faster than its rows are high. */
  static TALLEST = 8e6;

  length = 0;
  cursor = -1;
  matches = new Set();
  #sheet = element("div", "sheet");

  /** `render` makes the element of a row, and `choose` hears of a click or of a key that moves the cursor. */
  constructor(id, render, choose) {
    Object.assign(this, { box: byId(id), render, choose });
    this.box.tabIndex = 0;
    this.box.append(this.#sheet);
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("click", (event) => {
      const row = event.target.closest(".row");
      if (row && !event.target.closest("a") && getSelection().isCollapsed) choose?.(Number(row.dataset.index));
    });
    this.box.addEventListener("keydown", (event) => this.#step(event));
    new ResizeObserver(() => this.draw()).observe(this.box, { box: "border-box" });
  }

  /** Shows other rows, or a sentence if there are none. */
  reset(length, otherwise = "") {
    Object.assign(this, { length, otherwise, cursor: -1, matches: new Set() });
    this.draw();
  }

  /** Marks rows, and brings the cursor into view. */
  mark(matches, cursor = matches[0] ?? -1) {
    Object.assign(this, { matches: new Set(matches), cursor });
    this.draw();
    const first = this.#firstRow();
    const shown = this.box.clientHeight / Listing.ROW_HEIGHT;
    if (cursor >= 0 && (cursor < first || cursor + 1 > first + shown)) {
      this.box.scrollTop = Math.round(cursor - shown / 2.5) * this.#pitch();
      this.draw();
    }
  }

  draw() {
    const top = this.#firstRow();
    const first = Math.min(Math.floor(top), this.length);
    const end = Math.min(this.length, first + Math.ceil(this.box.clientHeight / Listing.ROW_HEIGHT) + 1);
    const rows = Array.from({ length: end - first }, (_, i) => this.#row(first + i));
    const height = Math.min(this.length * Listing.ROW_HEIGHT, Listing.TALLEST);
    this.#sheet.style.height = `${height}px`;
    this.#sheet.style.paddingTop = `${Math.min(height, this.box.scrollTop - (top - first) * Listing.ROW_HEIGHT)}px`;
    this.#sheet.replaceChildren(...(this.length ? rows : [element("div", "empty", this.otherwise ?? "")]));
  }

  /** How far the list scrolls for each row. */
  #pitch() {
    const view = this.box.clientHeight;
    const whole = this.length * Listing.ROW_HEIGHT;
    return Listing.ROW_HEIGHT * (whole > Listing.TALLEST ? (Listing.TALLEST - view) / (whole - view) : 1);
  }

  #firstRow() {
    return Math.max(0, this.box.scrollTop) / this.#pitch();
  }

  #row(index) {
    const row = this.render(index);
    row.classList.add("row");
    row.classList.toggle("match", this.matches.has(index));
    row.classList.toggle("cursor", index === this.cursor);
    row.dataset.index = index;
    return row;
  }

  #step(event) {
    const screen = Math.floor(this.box.clientHeight / Listing.ROW_HEIGHT);
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -screen, PageDown: screen, Home: -Infinity, End: Infinity }[event.key];
    if (rows && this.length && this.choose && !event.shiftKey && !event.altKey) {
      event.preventDefault();
      const from = this.cursor >= 0 ? this.cursor : Math.ceil(this.#firstRow()) - 1;
      this.choose(clamp(from + rows, 0, this.length - 1));
    }
  }
}
