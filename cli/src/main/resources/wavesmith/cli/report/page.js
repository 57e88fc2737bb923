/** Ties the views together. The address says which function and which tab are shown, so that it can be passed on. */
class Page {
  static ORDERS = {
    input: () => 0,
    occupancy: ({ kernel }) => kernel?.occupancy ?? Number.MAX_SAFE_INTEGER,
    spills: ({ spillCount }) => -spillCount,
    size: ({ instructions }) => -instructions,
  };

  /** So few functions fit in the header, which leaves the code more room. */
  static FEW = 3;

  #index = -1;
  #tab = "code";
  #plot = new Plot((row) => this.#goTo(row));
  #code = new CodeView((rows, cursor) => this.#plot.mark(rows, cursor));
  #spills = new SpillView((spill) => this.#showSpill(spill), (row) => this.#goTo(row));
  #passes = new PassView();

  constructor() {
    byId("functions").hidden = report.functions.length <= Page.FEW;
    byId("few-functions").hidden = report.functions.length === 1;
    byId("function-filter").addEventListener("input", () => this.#listFunctions());
    byId("function-order").addEventListener("change", () => this.#listFunctions());
    byId("theme").addEventListener("click", () => this.#switchTheme());
    for (const button of byId("tabs").querySelectorAll("button")) {
      button.addEventListener("click", () => this.showTab(button.dataset.tab));
    }
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#plot.draw());
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => {
      const direction = { n: 1, p: -1 }[event.key];
      const isTyping = event.target.matches("input, select") || event.ctrlKey || event.metaKey;
      if (direction && !isTyping) this.#code.stepMatch(direction);
    });
  }

  /** Shows what the address asks for. */
  async open() {
    if (report.functions.length === 0) {
      document.querySelector("main").replaceChildren(`${report.file} defines no function.`);
      return;
    }
    const wanted = new URLSearchParams(location.hash.slice(1));
    await this.showFunction(Math.max(0, report.functions.findIndex(({ name }) => name === wanted.get("function"))));
    await this.showTab(["spills", "passes"].includes(wanted.get("tab")) ? wanted.get("tab") : "code");
  }

  async showFunction(index) {
    const owner = report.functions[index];
    this.#index = index;
    this.#listFunctions();
    const code = await Code.of(owner);
    if (index !== this.#index) return;
    const tab = this.#tab;
    showSummary(owner);
    this.showTab("code"); // A hidden listing cannot scroll.
    this.#plot.show(code);
    this.#code.show(code);
    this.#spills.show(code);
    await this.showTab(tab);
  }

  async showTab(tab) {
    this.#tab = tab;
    for (const button of byId("tabs").querySelectorAll("button")) {
      button.setAttribute("aria-current", button.dataset.tab === tab);
      byId(button.dataset.tab).hidden = button.dataset.tab !== tab;
    }
    const owner = report.functions[this.#index];
    history.replaceState(null, "", `#${new URLSearchParams({ function: owner.name, tab })}`);
    if (tab === "passes") await this.#passes.show(owner);
  }

  #goTo(row) {
    this.showTab("code");
    this.#code.chooseRow(row);
  }

  #showSpill({ stores, reloads }) {
    this.showTab("code");
    this.#code.markRows([...stores, ...reloads].sort((a, b) => a - b));
  }

  #listFunctions() {
    const filter = byId("function-filter").value.toLowerCase();
    const rank = Page.ORDERS[byId("function-order").value];
    const shown = [...report.functions.entries()]
      .filter(([, { name }]) => name.toLowerCase().includes(filter))
      .sort(([, a], [, b]) => rank(a) - rank(b));
    const list = byId(byId("functions").hidden ? "few-functions" : "function-list");
    list.replaceChildren(...shown.map(([index, owner]) => this.#functionButton(index, owner)));
  }

  #functionButton(index, { name, kernel, spillCount }) {
    const spills = element("small", "spilled", spillCount ? "spills" : "");
    const waves = element("small", "", kernel ? `${kernel.occupancy}/${kernel.max_occupancy}` : "callable");
    const button = choice("function", index === this.#index, () => this.showFunction(index), span("", name), spills, waves);
    button.title = name;
    return button;
  }

  #switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    this.#plot.draw();
  }
}

const page = new Page();
const opened = page.open();
