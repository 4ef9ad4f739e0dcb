// Shows a result's pieces, each in the ink of its source. Places count code points, as Python's do.

import { html } from "./dom.js";

const INKS = 6;
const LONG_SHOT = 0.02;
const CONTEXT = 45; // characters quoted on each side of a piece

export const ink = (number) => `var(--ink-${number % INKS})`;
const folded = (text) =>
  text
    .toLowerCase()
    .replace(/i\u0307|ı/g, "i")
    .replaceAll("ς", "σ");

/** Gives each piece its ink, its text, and the place `at` which its source holds that text. */
function placed({ text, pieces }) {
  const sources = [...new Set(pieces.map((piece) => piece.source))];
  return pieces.map((piece) => {
    const own = [...text].slice(piece.start, piece.stop).join("");
    const whole = folded(piece.source);
    const index =
      piece.closes && !piece.opens ? whole.lastIndexOf(folded(own)) : whole.indexOf(folded(own));
    const at = index < 0 ? null : [...whole.slice(0, index)].length;
    return { ...piece, own, at, ink: ink(sources.indexOf(piece.source)) };
  });
}

/** Each part of the name over its sources, with the letters that they share lined up. */
export function namePieces(found) {
  const parts = [];
  for (const piece of placed(found)) {
    if (!parts.length || piece.start > parts.at(-1).at(-1).stop) parts.push([]);
    parts.at(-1).push(piece);
  }
  const lists = [...new Set(found.pieces.map((piece) => `“${piece.file}”`))];
  return [
    html(
      "div",
      { class: "stacks", tabindex: 0, role: "group", "aria-label": "Source names" },
      parts.map((part) => stack(found.text, part)),
    ),
    html("p", { class: "hint" }, `Learned from ${new Intl.ListFormat("en").format(lists)}.`),
  ];
}

function stack(text, pieces) {
  const left = Math.min(...pieces.map((piece) => piece.start - piece.at));
  const letters = (word, row, start, isUsed) =>
    [...word].map((letter, at) =>
      html(
        "i",
        { class: isUsed(at) && "used", style: `grid-area: ${row} / ${start - left + at + 1}` },
        letter,
      ),
    );
  const made = [...text].slice(pieces[0].start, pieces.at(-1).stop).join("");
  const rows = pieces.map((piece, number) => {
    const isUsed = (at) => at >= piece.at && at < piece.at + piece.stop - piece.start;
    return html(
      "span",
      { style: `--piece: ${piece.ink}` },
      letters(piece.source, number + 2, piece.start - piece.at, isUsed),
    );
  });
  const said = `${made}: ${pieces.map((piece) => `${piece.own} from ${piece.source}`).join(", ")}`;
  return html(
    "div",
    { class: "stack", role: "img", "aria-label": said, title: said },
    html(
      "span",
      { class: "made" },
      letters(made, 1, pieces[0].start, () => false),
    ),
    rows,
  );
}

/** The text with its pieces underlined, twice where two overlap, and then each in its source. */
export function textPieces(found) {
  const [pieces, characters] = [placed(found), [...found.text]];
  const cuts = [
    ...new Set([0, characters.length, ...pieces.flatMap((p) => [p.start, p.stop])]),
  ].sort((a, b) => a - b);
  const runs = cuts.slice(1).map((stop, number) => {
    const words = characters.slice(cuts[number], stop).join("");
    const over = pieces.filter((piece) => piece.start < stop && piece.stop >= stop);
    if (!over.length) return words;
    return html(
      "span",
      {
        class: over.length > 1 && "shared",
        style: `--piece: ${over.at(-1).ink}; --before: ${over[0].ink}`,
      },
      words,
    );
  });
  return [
    html("p", { class: "woven", dir: "auto" }, runs),
    html("ol", { class: "quotes" }, pieces.map(quote)),
  ];
}

function quote({ source, own, at, ink, file, line }) {
  const characters = at === null ? [] : [...source];
  const [before, after] = [characters.slice(0, at), characters.slice(at + [...own].length)];
  return html(
    "li",
    { style: `--piece: ${ink}`, dir: "auto" },
    before.length > CONTEXT
      ? "…" +
          before
            .slice(-CONTEXT)
            .join("")
            .replace(/^\S{0,15} /, "")
      : before.join(""),
    html("mark", {}, own),
    after.length > CONTEXT
      ? after
          .slice(0, CONTEXT)
          .join("")
          .replace(/ \S{0,15}$/, "") + "…"
      : after.join(""),
    html("small", {}, line ? `${file}, line ${line.toLocaleString("en")}` : file),
  );
}

/** For a model without its source: the text, with its unlikeliest steps marked. */
export function longShots({ text, steps }) {
  const runs = [];
  let at = 0;
  for (const { token, probability } of steps) {
    const start = text.toLowerCase().indexOf(token.toLowerCase(), at);
    if (start < 0) continue;
    const word = text.slice(start, start + token.length);
    runs.push(
      text.slice(at, start),
      probability < LONG_SHOT ? html("span", { style: `--piece: ${ink(1)}` }, word) : word,
    );
    at = start + token.length;
  }
  return html("p", { class: "woven", dir: "auto" }, runs, text.slice(at));
}
