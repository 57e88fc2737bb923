/** Ties the views together. The address says what is shown, so that it can be passed on, and so that Back undoes a move. */
class Page {
  static ORDERS = {
    input: () => 0,
    occupancy: ({ kernel }) => kernel?.occupancy ?? Number.MAX_SAFE_INTEGER,
    spills: ({ spillCount }) => -(spillCount ?? 0),
    size: ({ instructions }) => -instructions,
  };

  /** So few functions fit in the header, which leaves the code more room. */
  static FEW = 3;
  /** Browsers refuse changes of the address that come as fast as a key repeats. */
  static ENTRY_DELAY_MS = 100;

  #index = -1;
  #tab = "code";
  #profile = new ProfileView(() => this.#remember());
  #plot = new Plot((row) => this.#goTo(row));
  #code = new CodeView((rows, cursor) => {
    this.#plot.mark(rows, cursor);
    this.#remember();
  });
  #spills = new SpillView((spill) => this.#showSpill(spill), (row) => {
    this.#goTo(row);
    byId("assembly").focus();
  });
  #passes = new PassView();
  #finder = new Finder();
  /** What the reader did last, and what made the history's present entry: "click", "key", or null for neither. */
  #gesture = null;
  #entryGesture = null;
  #pendingEntry;

  constructor() {
    byId("functions").hidden = report.functions.length <= Page.FEW;
    byId("few-functions").hidden = report.functions.length === 1;
    byId("function-order").hidden = isObject;
    byId("function-filter").addEventListener("input", () => this.#listFunctions());
    byId("function-order").addEventListener("change", () => this.#listFunctions());
    byId("theme").addEventListener("click", () => this.#switchTheme());
    for (const button of document.querySelectorAll("[data-tab]")) {
      button.addEventListener("click", () => this.showTab(button.dataset.tab));
    }
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#redraw());
    addEventListener("hashchange", () => this.open());
    for (const [type, gesture] of Object.entries({ click: "click", pointerup: "click", change: "click", keydown: "key", input: "key" })) {
      addEventListener(type, () => (this.#gesture = gesture), { capture: true });
    }
    byId("peak").addEventListener("click", () => this.#code.choosePeak());
    addEventListener("keydown", (event) => {
      const direction = { n: 1, p: -1 }[event.key];
      const isTyping = event.target.matches("input, select") || event.ctrlKey || event.metaKey;
      if (direction && !isTyping) ({ profile: this.#profile, code: this.#code, passes: this.#passes })[this.#tab]?.stepMatch(direction);
    });
  }

  /** Shows what the address asks for. */
  async open() {
    if (report.functions.length === 0) {
      document.querySelector("main").replaceChildren(`${report.file} defines no function.`);
      return;
    }
    const wanted = new URLSearchParams(location.hash.slice(1));
    const named = report.functions.findIndex(({ name }) => name === wanted.get("function"));
    const index = named >= 0 ? named : Math.max(0, report.functions.findIndex(({ launches }) => launches));
    this.#gesture = this.#entryGesture = null;
    clearTimeout(this.#pendingEntry);
    if (index !== this.#index) await this.showFunction(index);
    const at = Number(wanted.get("at") ?? NaN);
    await this.showTab(wanted.get("tab"));
    if (this.#tab === "profile") {
      await this.#profile.goTo(Number(wanted.get("launch")), at);
    } else {
      this.#reveal("code");
      this.#code.goTo(at);
      this.#reveal(this.#tab);
    }
  }

  async showFunction(index) {
    const owner = report.functions[index];
    this.#index = index;
    this.#listFunctions();
    const code = owner.code && (await Code.of(owner));
    const profile = owner.launches && (await Profile.of(owner.launches[0]));
    if (index !== this.#index) return;
    if (code) {
      this.#reveal("code");
      this.#plot.show(code);
      this.#code.show(code);
      this.#spills.show(code);
    }
    if (profile) {
      this.#reveal("profile");
      this.#profile.show(owner, profile);
    }
    await this.showTab(this.#tab);
  }

  /** Shows the first tab in place of one that the function does not have. */
  async showTab(wanted) {
    const owner = report.functions[this.#index];
    const offered = [...(owner.launches ? ["profile"] : []), ...(owner.code ? ["code", "spills", "passes"] : [])];
    const tab = offered.includes(wanted) ? wanted : offered[0];
    this.#tab = tab;
    for (const button of document.querySelectorAll("[data-tab]")) button.hidden = !offered.includes(button.dataset.tab);
    this.#reveal(tab);
    this.#finder.offer(byId(tab));
    if (tab === "profile") {
      this.#profile.summarize();
    } else {
      showSummary(owner);
      this.#code.summarize();
    }
    this.#remember();
    if (tab === "passes") await this.#passes.show(owner);
  }

  /** A hidden listing cannot scroll, so a view is revealed while it is filled. */
  #reveal(tab) {
    for (const button of document.querySelectorAll("[data-tab]")) {
      button.setAttribute("aria-current", button.dataset.tab === tab);
      byId(button.dataset.tab).hidden = button.dataset.tab !== tab;
    }
    byId("plot").hidden = byId("plot-legend").hidden = tab === "profile";
    byId("timeline").hidden = byId("timeline-legend").hidden = tab !== "profile";
  }

  /** Puts what is shown into the address. A run of keystrokes makes one entry in the history. */
  #remember() {
    clearTimeout(this.#pendingEntry);
    this.#pendingEntry = setTimeout(() => {
      const place = (this.#tab === "profile" ? this.#profile : this.#code).place();
      const hash = `#${new URLSearchParams({ function: report.functions[this.#index].name, tab: this.#tab, ...place })}`;
      if (hash === location.hash) return;
      const isNew = this.#gesture === "click" || (this.#gesture === "key" && this.#entryGesture !== "key");
      history[isNew ? "pushState" : "replaceState"](null, "", hash);
      this.#entryGesture = this.#gesture;
    }, Page.ENTRY_DELAY_MS);
  }

  #goTo(row) {
    if (this.#tab !== "code") this.showTab("code");
    this.#code.chooseRow(row);
  }

  #showSpill(spill) {
    this.showTab("code");
    this.#code.chooseSpill(spill);
    byId("assembly").focus();
  }

  #listFunctions() {
    const filter = byId("function-filter").value.toLowerCase();
    const rank = Page.ORDERS[byId("function-order").value];
    const shown = [...report.functions.entries()]
      .filter(([, { name }]) => name.toLowerCase().includes(filter))
      .sort(([, a], [, b]) => rank(a) - rank(b));
    const list = byId(byId("functions").hidden ? "few-functions" : "function-list");
    replaceChoices(list, shown.map(([index, owner]) => this.#functionButton(index, owner)));
  }

  #functionButton(index, { name, kernel, spillCount, launches }) {
    const spills = element("small", "spilled", spillCount ? "spills" : "");
    const figure = kernel ? `${kernel.occupancy}/${kernel.max_occupancy}` : "callable";
    const waves = element("small", "", launches ? count(launches[0].cycles, "cycle") : figure);
    const button = choice("function", index === this.#index, () => this.showFunction(index), span("", name), spills, waves);
    button.title = name;
    return button;
  }

  #switchTheme() {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    this.#redraw();
  }

  #redraw() {
    this.#plot.draw();
    this.#profile.timeline.draw();
  }
}

const page = new Page();
const opened = page.open();
