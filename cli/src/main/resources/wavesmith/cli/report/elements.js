// Makes elements. Strings only ever become text nodes, so no name from the input can become markup.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const span = (className, ...children) => element("span", className, ...children);

/** A button that is marked while it stands for what is shown. */
function choice(className, isCurrent, onChoose, ...children) {
  const button = element("button", className, ...children);
  button.setAttribute("aria-current", isCurrent);
  button.addEventListener("click", onChoose);
  return button;
}

/** Replaces a list's buttons. If one had the focus, the current one gets it. */
function replaceChoices(list, buttons) {
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...buttons);
  if (hadFocus) list.querySelector("[aria-current=true]")?.focus();
}

/** Of ascending rows, the next in a direction from the cursor, going round at the ends. */
function nextOf(rows, cursor, direction) {
  return direction > 0 ? (rows.find((row) => row > cursor) ?? rows[0]) : (rows.findLast((row) => row < cursor) ?? rows.at(-1));
}

/** A number in a gutter, on a bar that shows its share of the largest. */
function meter(value, largest, title) {
  const cell = span("gutter meter", value || "");
  cell.style.setProperty("--share", `${value ? Math.max(3, (100 * value) / largest) : 0}%`);
  cell.title = value ? `${value} ${title}` : "";
  return cell;
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

const hex = (address) => `0x${address.toString(16)}`;

/** Spreading a long array into Math.max would overflow the stack. */
const highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/** Browsers lay out very long lines slowly, and a constant in IR can take megabytes. */
const clipped = (text) => (text.length > 500 ? `${text.slice(0, 500)}…` : text);

/** A colour of the style sheet. A cause that has none of its own is idle. */
const tone = (name) => `var(--${name}, var(--idle))`;

function swatch(className, colour) {
  const mark = element("i", className);
  mark.style.background = tone(colour);
  return mark;
}
