// Starts the page, and shows the tab that the address names: #names?style=de&seed=1

import { get } from "./api.js";
import { ChainTab } from "./chain-tab.js";
import { CodesTab } from "./codes.js";
import { html } from "./dom.js";
import { NamesTab } from "./names.js";
import { RulesTab } from "./rules.js";
import { themeSwitch } from "./theme.js";
import { sentence } from "./wording.js";

function start(catalog) {
  const tabs = new Map([
    ["names", new NamesTab(catalog)],
    ["text", new ChainTab("text", catalog)],
    ["rules", new RulesTab(catalog)],
    ["codes", new CodesTab()],
  ]);
  const credits = new Set(catalog.styles.map((style) => style.credit));
  document.getElementById("credits").textContent = `Lists from ${[...credits].join("; ")}.`;

  function route() {
    const [, name, state] = location.hash.match(/^#?([^?]*)\??(.*)/);
    const current = tabs.has(name) ? name : "names";
    for (const [each, tab] of tabs) {
      const link = document.querySelector(`nav [href="#${each}"]`);
      tab.section.hidden = each !== current;
      link.ariaCurrent = each === current ? "page" : null;
      if (each === current) document.title = `${link.textContent} · Dorobeth`;
    }
    tabs.get(current).enter(new URLSearchParams(state));
  }
  foldControls();
  addEventListener("hashchange", route);
  route();
}

/** On a phone the results come first, and the controls unfold above them. */
function foldControls() {
  const narrow = matchMedia("(width < 52rem)");
  const fold = () =>
    document.querySelectorAll(".controls").forEach((each) => (each.open = !narrow.matches));
  narrow.addEventListener("change", fold);
  fold();
}

themeSwitch(document.getElementById("theme"));
get("catalog").then(start, (error) =>
  document
    .querySelector("main")
    .append(html("p", { class: "empty", role: "alert" }, sentence(error.message))),
);
