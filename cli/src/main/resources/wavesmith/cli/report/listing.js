/** A scrolling list that has elements only for the rows in view, so that its length costs nothing. */
class Listing {
  /** Browsers cap the height of an element. A longer list scrolls faster than its rows are high. */
  static TALLEST = 8e6;
  /** The rows from a selection to the view stay too, up to so many, so that more than a screen can be copied. */
  static MOST_ROWS = 5000;
  /** By the id of the box. */
  static all = new Map();

  length = 0;
  cursor = -1;
  matches = new Set();
  #found = new Set();
  #sheet = element("div", "sheet");
  /** The index of the sheet's first row. */
  #first = 0;
  #texts = null;

  /** `render` makes the element of a row. `choose` hears of a move of the cursor, and `open` of a click or of Enter. */
  constructor(id, render, choose, open = choose) {
    Object.assign(this, { box: byId(id), render, choose, open });
    Listing.all.set(id, this);
    Object.assign(this.box, { tabIndex: 0, role: "group", ariaLabel: this.box.dataset.name });
    this.box.append(this.#sheet);
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("click", (event) => {
      const row = event.target.closest(".row");
      if (row && !event.target.closest("a") && getSelection().isCollapsed) open(Number(row.dataset.index));
    });
    this.box.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.box, { box: "border-box" });
  }

  /** Shows other rows, or a sentence if there are none. */
  reset(length, otherwise = "") {
    Object.assign(this, { length, cursor: -1, matches: new Set() });
    this.#found = new Set();
    this.#texts = null;
    this.#sheet.replaceChildren(...(length ? [] : [element("div", "empty", otherwise)]));
    this.draw();
  }

  /** Marks rows, and brings the cursor into view. */
  mark(matches, cursor = matches[0] ?? -1) {
    Object.assign(this, { matches: new Set(matches), cursor });
    this.draw();
    const first = this.#firstRow();
    const shown = this.#rowsInView();
    if (cursor >= 0 && (cursor < first || cursor + 1 > first + shown)) {
      this.box.scrollTop = Math.round(cursor - shown / 2.5) * this.#pitch();
      this.draw();
    }
  }

  /** Marks and returns the rows that show a text in either case, or whose line number or address it is. */
  find(text) {
    const wanted = text.trim().toLowerCase();
    const number = wanted.replace(/^0x0*(?=.)/, "");
    if (wanted) this.#texts ??= Array.from({ length: this.length }, (_, index) => this.#textsOf(index));
    const isFound = (index) => this.#texts[index].number === number || this.#texts[index].body.includes(wanted);
    const rows = wanted ? [...this.#texts.keys()].filter(isFound) : [];
    this.#found = new Set(rows);
    this.draw();
    return rows;
  }

  #textsOf(index) {
    const row = this.render(index);
    const gutters = row.querySelectorAll(".gutter");
    gutters.forEach((gutter) => gutter.remove());
    return { number: gutters[0]?.textContent, body: row.textContent.toLowerCase() };
  }

  draw() {
    const rowHeight = this.#rowHeight();
    const height = Math.min(this.length * rowHeight, Listing.TALLEST);
    this.#sheet.style.height = `${height}px`;
    if (this.length) {
      const top = this.#firstRow();
      const first = Math.min(Math.floor(top), this.length);
      this.#keep(...this.#withSelection(first, Math.min(this.length, first + Math.ceil(this.#rowsInView()) + 1)));
      this.#sheet.style.paddingTop = `${clamp(this.box.scrollTop - (top - this.#first) * rowHeight, 0, height)}px`;
    } else {
      this.#sheet.style.paddingTop = 0;
    }
  }

  #withSelection(first, end) {
    const { anchorNode, focusNode } = getSelection();
    const rows = [anchorNode, focusNode].map((node) => (node instanceof Element ? node : node?.parentElement)?.closest(".row"));
    const held = rows.filter((row) => this.#sheet.contains(row ?? null)).map((row) => Number(row.dataset.index));
    const wider = [Math.min(first, ...held), Math.max(end - 1, ...held) + 1];
    return wider[1] - wider[0] <= Listing.MOST_ROWS ? wider : [first, end];
  }

  /** Adds and removes rows at the ends only, since a new element would have neither the selection nor the focus. */
  #keep(first, end) {
    const sheet = this.#sheet;
    const isOutside = (row) => row && (Number(row.dataset.index) < first || Number(row.dataset.index) >= end);
    while (isOutside(sheet.firstChild)) sheet.firstChild.remove();
    while (isOutside(sheet.lastChild)) sheet.lastChild.remove();
    const kept = Number(sheet.firstChild?.dataset.index ?? first);
    const keptEnd = kept + sheet.childElementCount;
    const rows = (from, to) => Array.from({ length: to - from }, (_, i) => this.#row(from + i));
    sheet.prepend(...rows(first, kept));
    sheet.append(...rows(keptEnd, end));
    this.#first = first;
    [...sheet.children].forEach(({ classList }, i) => {
      classList.toggle("match", this.matches.has(first + i));
      classList.toggle("found", this.#found.has(first + i));
      classList.toggle("cursor", first + i === this.cursor);
    });
  }

  #row(index) {
    const row = this.render(index);
    row.classList.add("row");
    row.dataset.index = index;
    return row;
  }

  #rowHeight() {
    return parseFloat(getComputedStyle(this.box).getPropertyValue("--row"));
  }

  #rowsInView() {
    return this.box.clientHeight / this.#rowHeight();
  }

  /** How far the list scrolls for each row. */
  #pitch() {
    const view = this.box.clientHeight;
    const whole = this.length * this.#rowHeight();
    return this.#rowHeight() * (whole > Listing.TALLEST ? (Listing.TALLEST - view) / (whole - view) : 1);
  }

  #firstRow() {
    return Math.max(0, this.box.scrollTop) / this.#pitch();
  }

  #press(event) {
    if (event.target !== this.box || !this.length || event.shiftKey || event.altKey) return;
    const screen = Math.floor(this.#rowsInView());
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -screen, PageDown: screen, Home: -Infinity, End: Infinity }[event.key];
    if (rows) {
      event.preventDefault();
      const from = this.cursor >= 0 ? this.cursor : Math.ceil(this.#firstRow()) - 1;
      this.choose(clamp(from + rows, 0, this.length - 1));
    } else if (event.key === "Enter" && this.cursor >= 0) {
      this.open(this.cursor);
    }
  }
}
