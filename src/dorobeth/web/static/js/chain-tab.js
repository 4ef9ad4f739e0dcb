// What the tabs for names and text share: a choice of source, and results that can be traced.

import { get } from "./api.js";
import { html, template } from "./dom.js";
import { only, query } from "./form.js";
import { OwnSource } from "./own.js";
import { Tab } from "./tab.js";
import { trace } from "./trace.js";

// The options that decide which chain a result came from.
const CHAIN = ["model", "style", "shares", "part", "gender", "order", "temperature"];

export class ChainTab extends Tab {
  constructor(name, catalog) {
    const controls = template("chain-form");
    for (const each of controls.querySelectorAll(`[data-only]:not([data-only=${name}])`))
      each.remove();
    controls.querySelector("form").id = `${name}-form`;
    document.querySelector(`#${name}-tab .lead`).after(controls);
    super(name);
    this.own = new OwnSource(this, catalog.upload_bytes);
    const served = catalog.models.filter((model) => model.kind === name);
    this.form.elements.model.append(...served.map((model) => new Option(model.name, model.name)));
    this.form.querySelector("[data-served]").hidden = !served.length;
  }

  get unlinkable() {
    return this.own.inUse && this.own.file ? "A link cannot hold your file." : super.unlinkable;
  }

  restore(state) {
    super.restore(state);
    this.own.setFile(null);
    const { model } = this.form.elements;
    // A link to a model that is not served here gets the server's explanation.
    if (state.has("model") && !model.value)
      model.add(new Option(state.get("model"), state.get("model"), false, true));
  }

  /** A GET on the chosen source. */
  ask(path, options, signal) {
    if (!this.own.inUse) return get(path, options, signal);
    return this.own.withKey((model) => get(path, [...options, ["model", model]], signal));
  }

  /** The queries of the chains that results may have come from. */
  chains(chain) {
    return [chain];
  }

  async draw(signal) {
    if (this.own.inUse && this.own.empty) {
      const what = this.name === "names" ? "a list of names" : "a book";
      const promise = "It goes to this server alone, which forgets it within the hour.";
      return { invitation: [html("b", {}, `Paste or drop ${what}.`), promise] };
    }
    const options = query(this.form);
    const chain = only(options, (name) => CHAIN.includes(name));
    const readers = this.chains(chain).map(
      (each) => (path, more) =>
        this.ask(path, [...each, ...Object.entries({ kind: this.name, ...more })]),
    );
    const traced = (text) => trace(text, this.name, options.has("paragraphs"), readers);
    try {
      return { ...(await this.ask(this.name, options, signal)), trace: traced };
    } catch (error) {
      const { n } = this.form.elements;
      const { results } = Object.assign(error, { trace: traced });
      if (!results?.length || n.value !== n.defaultValue) throw error;
      const notes = [`only ${results.length} can be made from this source with these options.`];
      return { results, notes, trace: traced };
    }
  }
}
