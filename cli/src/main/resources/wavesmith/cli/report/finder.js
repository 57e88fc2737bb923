/** Finds text in one of the listings that are shown. It goes on from the cursor, and leaves that alone if nothing matches. */
class Finder {
  #listing = null;

  constructor() {
    byId("search").addEventListener("input", () => this.#step(0));
    byId("search").addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") this.#step(shiftKey ? -1 : 1);
    });
    byId("find-next").addEventListener("click", () => this.#step(1));
    byId("find-previous").addEventListener("click", () => this.#step(-1));
    byId("find-scope").addEventListener("change", ({ target }) => {
      this.#searchIn(target.value);
      this.#step(0);
    });
  }

  /** Offers a panel's listings, the last one first. */
  offer(panel) {
    const boxes = [...panel.querySelectorAll(".pane:not([hidden]) .listing")].reverse();
    byId("find-scope").replaceChildren(...boxes.map((box) => new Option(`in ${box.dataset.name}`, box.id)));
    byId("find-scope").hidden = boxes.length === 1;
    this.#searchIn(boxes[0].id);
  }

  #searchIn(id) {
    this.#listing?.find("");
    this.#listing = Listing.all.get(id);
    byId("find-count").textContent = "";
  }

  /** With a direction of 0, the row at the cursor may be the one that is found. */
  #step(direction) {
    const listing = this.#listing;
    const text = byId("search").value.trim();
    const rows = listing.find(text);
    const row = direction ? nextOf(rows, listing.cursor, direction) : nextOf(rows, listing.cursor - 1, 1);
    if (rows.length) listing.choose(row);
    byId("find-count").textContent = rows.length ? `${rows.indexOf(row) + 1} of ${rows.length}` : text && "No match";
  }
}
