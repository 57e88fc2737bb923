// What a script needs to use a report's page as a reader would, and to tell Browser.java what it saw.

const seen = { errors: "" };
addEventListener("error", (event) => (seen.errors += event.message));
addEventListener("unhandledrejection", (event) => (seen.errors += event.reason));

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const textOf = (selector) => all(selector).map((found) => found.textContent).join(",");
const clickText = (selector, text) => all(selector).find((found) => found.textContent.includes(text)).click();

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries === 5000) throw new Error(`never true: ${condition}`);
    await new Promise((resume) => setTimeout(resume, 10));
  }
}

function send(selector, event, properties = {}) {
  Object.assign(one(selector), properties).dispatchEvent(event);
}

function press(selector, ...keys) {
  for (const key of keys) send(selector, new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}

const isShown = (found) => found.checkVisibility();

/** Does something, and waits until the address has taken note of it. */
async function move(action) {
  const before = location.hash;
  action();
  await until(() => location.hash !== before);
}

/** Names the colours of text that have less than WCAG's contrast of 4.5 on a ground, in either theme. */
function weakColours() {
  const probe = document.body.appendChild(document.createElement("i"));
  const luminance = (name) => {
    probe.style.color = `var(--${name})`;
    const [red, green, blue] = getComputedStyle(probe).color.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const weak = [];
  for (const theme of ["dark", "light"]) {
    document.documentElement.dataset.theme = theme;
    for (const text of ["text", "faint", "accent", "AGPR", "SGPR", "store", "reload"]) {
      for (const ground of ["page", "panel", "loop", "match", "cursor"]) {
        const ratio = luminance(text) / luminance(ground);
        if (Math.max(ratio, 1 / ratio) < 4.5) weak.push(`${text} on ${ground} in ${theme}`);
      }
    }
  }
  probe.remove();
  return weak.join();
}

async function visit(steps) {
  await steps().catch((error) => (seen.errors += error.stack));
  seen.requests = performance.getEntriesByType("resource").map(({ name }) => name).join();
  parent.postMessage(seen, "*");
}
