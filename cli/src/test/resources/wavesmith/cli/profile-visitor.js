// Uses the page of `run`, for ProfilePageTest.

function readCosts() {
  seen.tabs = all("[data-tab]").filter(isShown).map(({ dataset }) => dataset.tab).join();
  seen.name = textOf("#name");
  seen.module = textOf("#module");
  seen.cycles = one(".figure b").textContent.replaceAll(",", "");
  seen.causes = all(".cause").map((cause) => `${cause.firstChild.textContent} ${cause.querySelector("b").textContent}`).join();
  seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  seen.hasLines = isShown(one("#line-pane"));
  clickText(".cause", "bank conflicts");
  seen.conflictLine = textOf("#line-costs .cursor");
  one(".cause").focus();
  one(".cause").click();
  seen.focus = document.activeElement.firstChild.textContent;
  one("#costliest-first").click();
  seen.shares = textOf("#instruction-costs .share");
  one("#costliest-first").click();
  press("#instruction-costs", "End");
  seen.last = textOf("#instruction-costs .cursor");
}

function readTimeline() {
  const canvas = one("#timeline canvas");
  seen.timeline = textOf("#timeline-title");
  seen.legend = textOf("#timeline-causes");
  press("#timeline canvas", "ArrowRight", "ArrowRight", "ArrowDown");
  seen.stepped = textOf("#status");
  seen.steppedRow = one("#instruction-costs .cursor").className;
  const whole = canvas.toDataURL();
  press("#timeline canvas", "+");
  seen.zooms = canvas.toDataURL() !== whole;
}

async function readOtherLaunches() {
  await move(() => send("#launch", new Event("change"), { value: 1 }));
  await until(() => textOf("#module").endsWith("wrong"));
  seen.verdict = textOf("#verdict");
  clickText(".function", "straight");
  await until(() => textOf("#name") === "straight");
  seen.noTimeline = textOf("#timeline-title");
  seen.intruders = all("img, #module b, option i").length + (window.taken ?? 0);
}

visit(async () => {
  await until(() => location.hash.includes("tab=profile"));
  readCosts();
  readTimeline();
  await readOtherLaunches();
  seen.weakColours = weakColours();
});
