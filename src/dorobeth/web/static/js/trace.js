// Where one result came from: its pieces, and the walk that made it.

import { html } from "./dom.js";
import { longShots, namePieces, textPieces } from "./pieces.js";
import { Walk } from "./walk.js";
import { oneIn } from "./wording.js";

const NO_SOURCE =
  "Marked steps were long shots, under 2%. This model holds counts alone, so it has nothing " +
  "to quote. Give it a source of your own to see each piece in its place.";

const likelihood = ({ found }) => found.log10_probability ?? -1e9;

/** Each reader makes requests of one chain that may have made the text. The likeliest is shown. */
export async function trace(text, kind, paragraphs, readers) {
  const explain = async (ask) => ({
    ask,
    found: await ask("explain", { output: text, paragraphs }),
  });
  const [{ ask, found }] = (await Promise.all(readers.map(explain))).sort(
    (a, b) => likelihood(b) - likelihood(a),
  );
  const walk = new Walk(found, kind, ask);
  await walk.go(0);
  return [origins(found, kind), walk.element];
}

function origins(found, kind) {
  const show = !found.pieces.length ? longShots : kind === "names" ? namePieces : textPieces;
  const odds = found.impossible
    ? `The chain alone would not have put “${found.impossible.token}” here, so the walk stops there.`
    : `The odds of this very walk: ${oneIn(found.log10_probability)}.`;
  return html(
    "section",
    {},
    html("h3", {}, "Where it came from"),
    show(found),
    !found.pieces.length && html("p", { class: "hint" }, NO_SOURCE),
    html("p", { class: "hint odds" }, odds),
  );
}
