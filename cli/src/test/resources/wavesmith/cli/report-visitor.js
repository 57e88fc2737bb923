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
  seen.sourceOfIr = textOf("#source .cursor");
  send("#search", new Event("input"), { value: "endpgm" });
  seen.found = textOf("#assembly .cursor");
}

function readPlot() {
  const canvas = one("#plot canvas");
  const { left, width } = canvas.getBoundingClientRect();
  clickText("#source .row", "onerror");
  send("#plot canvas", new PointerEvent("pointerup", { clientX: left + 0.9 * width }));
  seen.plotStatus = textOf("#status");
  const before = canvas.toDataURL();
  one("#theme").click();
  seen.plotChangesWithTheme = canvas.toDataURL() !== before;
}

async function readSpillsAndPasses() {
  one("[data-tab=spills]").click();
  await until(() => one("#spill-list .row"));
  seen.spill = one("#spill-list .row").textContent;
  one("#spill-list .row").click();
  seen.spillCode = textOf("#assembly .cursor");
  one("[data-tab=passes]").click();
  await until(() => one("#pass-text .row"));
  seen.passes = textOf(".pass span");
  seen.passHeading = one("#pass-text .row").textContent;
  clickText(".pass", "select");
  await until(() => textOf("#pass-name") === "After select");
  seen.selected = textOf("#pass-text .fresh");
  seen.intruders = all("img, #module b, option i").length + (window.taken ?? 0);
}

async function readLargeKernel() {
  one("[data-tab=code]").click();
  send("#function-filter", new Event("input"), { value: "LAR" });
  seen.filtered = textOf(".function span");
  one(".function").click();
  await until(() => textOf("#name") === "large");
  send("#assembly", new Event("scroll"), { scrollTop: 1e9 });
  seen.lastRow = all("#assembly .row").at(-1).textContent;
  seen.elements = all("*").length;
}

visit(async () => {
  await until(() => one("#assembly .cursor"));
  readCode();
  readPlot();
  await readSpillsAndPasses();
  await readLargeKernel();
});
