// The tab for grammars.

import { post } from "./api.js";
import { button, html } from "./dom.js";
import { query } from "./form.js";
import { ink } from "./pieces.js";
import { Tab } from "./tab.js";

export class RulesTab extends Tab {
  suspect = "rules";

  constructor({ grammars }) {
    super("rules");
    const { rules } = this.form.elements;
    const load = (text) => {
      rules.value = text;
      this.refresh();
    };
    rules.defaultValue = grammars.tavern;
    this.form
      .querySelector(".examples")
      .append(
        ...Object.entries(grammars).map(([name, text]) =>
          button({ onclick: () => load(text) }, name),
        ),
      );
  }

  async draw(signal) {
    const body = { ...Object.fromEntries(query(this.form)), rules: this.form.elements.rules.value };
    const answer = await post("grammar", body, signal);
    const trace = async (text, at) => {
      const found = await post("grammar/explain", { ...body, seed: answer.seed, at });
      return [html("section", {}, html("h3", {}, "Where it came from"), expansions([found]))];
    };
    return { ...answer, trace };
  }
}

/** Each tag beside the text that it gave, with the tags inside it below. */
const expansions = (parts, depth = 0) =>
  html(
    "ol",
    { class: "quotes" },
    parts.map(({ tag, text, parts }) =>
      html(
        "li",
        { style: `--piece: ${ink(depth)}`, dir: "auto" },
        html("mark", {}, tag),
        ` ${text}`,
        parts.length > 0 && expansions(parts, depth + 1),
      ),
    ),
  );
