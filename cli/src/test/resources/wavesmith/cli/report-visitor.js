// Uses the page of `explain`, for ReportPageTest.

function readCode() {
  seen.name = textOf("#name");
  seen.module = textOf("#module");
  seen.sourceFile = textOf("#source-file");
  seen.peakSource = textOf("#source .cursor");
  seen.peakStatus = textOf("#status");
  clickText("#source .row", "store();");
  seen.irOfSource = textOf("#ir .cursor");
  seen.assemblyOfSource = textOf("#assembly .match");
  clickText("#ir .row", "%v39 = load");
  seen.assemblyOfIr = textOf("#assembly .match");
  // A script cannot hover, so it asks which of the rules for that would apply.
  const hoverRules = [...document.styleSheets[0].cssRules].filter(({ selectorText }) => selectorText?.includes(":hover"));
  seen.hoverHidesCursor = hoverRules.some(({ selectorText }) => one("#ir .cursor").matches(selectorText.replaceAll(":hover", "")));
  seen.sourceOfIr = textOf("#source .cursor");
}

/** Returns the row that the cursor is at afterwards. */
function find(text, listing) {
  send("#search", new Event("input"), { value: "" });
  send("#find-scope", new Event("change"), { value: listing });
  send("#search", new Event("input"), { value: text });
  return textOf(`#${listing} .cursor`);
}

function readFinds() {
  seen.found = find("ENDPGM", "assembly");
  const address = one("#assembly .cursor .gutter").textContent;
  seen.notFound = `${find("nowhere", "assembly")} ${textOf("#find-count")}`;
  seen.foundSpill = find("spill", "assembly");
  press("#search", "Enter");
  seen.foundNext = textOf("#find-count");
  seen.foundAddress = find(`0x${address}`, "assembly");
  seen.foundIr = find("%v7 =", "ir");
  seen.foundSource = find("Between", "source");
}

async function readHistory() {
  const where = () => `${textOf("#name").slice(0, 6)} ${textOf("[data-tab][aria-current=true]").trim()} ${textOf("#status")}`;
  await move(() => one("#peak").click());
  seen.peakAgain = textOf("#status");
  const trail = [];
  for (const step of [() => clickText("#source .row", "store();"), () => one("[data-tab=spills]").click(), () => clickText(".function", "small3")]) {
    trail.push(where());
    await move(step);
  }
  for (const place of trail.toReversed()) {
    history.back();
    await until(() => where() === place);
  }
  seen.placesUndone = new Set(trail).size;
}

function readDiffs() {
  const signs = (before, after) => new Diff(before.split(","), after.split(",")).rows.map(({ kind, text }) => PassView.SIGNS[kind] + text).join();
  seen.diff = signs("a,b,c,d,e,f", "a,e,b,c,x,f");
  seen.renumberedDiff = signs("%1 a,%2 m,%3 b,%4 m,%5 c", "%11 a,%12 b,%13 m,%14 c");
}

function readPlot() {
  const canvas = one("#plot canvas");
  const { left, width } = canvas.getBoundingClientRect();
  clickText("#source .row", "onerror");
  send("#plot canvas", new PointerEvent("pointerup", { clientX: left + 0.9 * width }));
  seen.plotStatus = textOf("#status");
  press("#plot canvas", "ArrowLeft");
  seen.plotSteps = textOf("#status") !== seen.plotStatus;
  const before = canvas.toDataURL();
  one("#theme").click();
  seen.plotChangesWithTheme = canvas.toDataURL() !== before;
}

async function readSpillsAndPasses() {
  one("[data-tab=spills]").click();
  await until(() => one("#spill-list .row"));
  seen.spill = one("#spill-list .row").textContent;
  seen.clippedCells = all("#spill-list .row > :not(:first-child)").filter((cell) =>
    cell.scrollWidth > cell.clientWidth || cell.getBoundingClientRect().bottom > cell.parentNode.getBoundingClientRect().bottom).length;
  press("#spill-list", "ArrowDown", "Enter");
  seen.spillFocus = document.activeElement.id;
  seen.spillIr = textOf("#ir .cursor");
  seen.spillSource = textOf("#source .cursor");
  seen.spillCode = textOf("#assembly .cursor");
  one("[data-tab=passes]").click();
  await until(() => one("#pass-text .row"));
  seen.passes = textOf(".pass span");
  seen.passHeading = one("#pass-text .row").textContent;
  one(".pass").focus();
  clickText(".pass", "select");
  await until(() => textOf("#pass-name") === "After select");
  find("ds_load", "pass-text");
  seen.selected = textOf("#pass-text .fresh");
  seen.passFocus = document.activeElement.firstChild.textContent;
  seen.passNote = textOf("#pass-note");
  press("#pass-text", "Home", "n");
  seen.nextChange = one("#pass-text .cursor").className;
  seen.foundInPass = find("DS_STORE", "pass-text");
  seen.intruders = all("img, #module b, option i").length + (window.taken ?? 0);
}

async function readLargeKernel() {
  one("[data-tab=code]").click();
  send("#function-filter", new Event("input"), { value: "LAR" });
  seen.filtered = textOf(".function span");
  one(".function").focus();
  one(".function").click();
  await until(() => textOf("#name") === "large");
  seen.functionFocus = document.activeElement.title;
  send("#assembly", new Event("scroll"), { scrollTop: 1800 });
  getSelection().selectAllChildren(one("#assembly .row"));
  send("#assembly", new Event("scroll"), { scrollTop: 9000 });
  getSelection().extend(all("#assembly .row").at(-1), 0);
  seen.selectedLines = getSelection().toString().split("\n").length;
  getSelection().removeAllRanges();
  seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  send("#assembly", new Event("scroll"), { scrollTop: 1e9 });
  seen.lastRow = all("#assembly .row").at(-1).textContent;
  seen.elements = all("*").length;
}

visit(async () => {
  await until(() => one("#assembly .cursor"));
  readCode();
  readFinds();
  readDiffs();
  readPlot();
  await readHistory();
  await readSpillsAndPasses();
  await readLargeKernel();
});
