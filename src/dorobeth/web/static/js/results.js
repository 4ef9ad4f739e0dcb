// The list of results. Choosing one opens its trace in the row below.

import { button, html, iconButton } from "./dom.js";
import { copy } from "./sharing.js";
import { sentence } from "./wording.js";

export class Results {
  texts = [];
  opened = null; // the place of the result whose trace is open

  /** `onOpen` is called whenever a trace opens or closes. */
  constructor(list, favourites, onOpen) {
    Object.assign(this, { list, favourites, onOpen });
    favourites.addEventListener("change", () => this.#star());
    list.addEventListener("keydown", (event) => event.key === "Escape" && this.#leave());
  }

  /** `trace` makes the elements that explain a result, given its text and its place. */
  show(texts, trace) {
    Object.assign(this, { texts, trace, opened: null });
    this.rows = texts.map((text, at) =>
      html(
        "li",
        { class: "result" },
        button(
          { class: "words", dir: "auto", "aria-expanded": "false", onclick: () => this.toggle(at) },
          text,
        ),
        iconButton("copy", `Copy ${text}`, () => copy(text)),
        iconButton("star", `Keep ${text}`, () => this.favourites.toggle(text)),
      ),
    );
    this.list.replaceChildren(...this.rows);
    this.#star();
  }

  async toggle(at) {
    this.list.querySelector(".trace")?.remove();
    if (this.opened !== null) this.rows[this.opened].firstChild.ariaExpanded = "false";
    this.opened = at === this.opened || !this.rows[at] ? null : at;
    this.onOpen();
    if (this.opened === null) return;
    const panel = html("li", { class: "trace" }, html("p", { class: "hint" }, "Tracing…"));
    this.rows[at].firstChild.ariaExpanded = "true";
    this.rows[at].after(panel);
    const parts = await this.trace(this.texts[at], at).catch((error) => [
      html("p", { class: "error", role: "alert" }, sentence(error.message)),
    ]);
    panel.replaceChildren(
      ...parts,
      iconButton("cross", "Close", () => this.#leave()),
    );
    panel.scrollIntoView({ block: panel.offsetHeight > innerHeight ? "start" : "nearest" });
  }

  #leave() {
    if (this.opened === null) return;
    this.rows[this.opened].firstChild.focus();
    this.toggle(this.opened);
  }

  #star() {
    this.list.querySelectorAll(".star").forEach((star, at) => {
      star.ariaPressed = this.favourites.has(this.texts[at]);
    });
  }
}
