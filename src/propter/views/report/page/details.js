// The picked candidate: its evidence, why it ranks where it does, and why its word won.
import { addMeter, byId, emptied, fill, shareText } from "report/dom.js";
import { add } from "report/stage.js";

/** Each mark has a row of its own, so that close ones do not collide. @param {Tipping} tipping */
function showTipping({ caption, range, marks }) {
  byId("tipping-caption").textContent = caption;
  const rows = emptied("tipping-marks");
  for (const [name, value, place] of [...marks].sort((one, other) => one[2] - other[2])) {
    const row = add(rows, "tr", { class: name.replace(" ", "-") });
    add(row, "th", { scope: "row" }, name);
    const line = add(add(row, "td"), "div", { class: "line" });
    const width = 100 * (range[1] - range[0]);
    add(line, "span", { class: "range", style: `left:${100 * range[0]}%;width:${width}%` });
    add(line, "span", { class: "dot", style: `left:${100 * place}%` });
    add(row, "td", {}, value);
  }
}

/** @param {Element} row @param {string} name @param {string} meaning @param {string} [mark] */
function addTerm(row, name, meaning, mark) {
  const cell = add(row, "th", { scope: "row" });
  add(cell, "strong", {}, name.replaceAll("_", " "));
  if (mark) add(cell, "span", { class: "chip" }, mark);
  add(cell, "span", { class: "meaning" }, meaning);
}

/** @param {Entry} entry @param {Cause} cause */
function showWords(entry, cause) {
  const rows = emptied("words");
  const best = [cause.word, ...cause.tiedWords];
  for (const [place, [name, meaning]] of entry.words.entries()) {
    const isBest = best.includes(name);
    const row = add(rows, "tr", isBest ? { class: "winner" } : {});
    addTerm(row, name, meaning, isBest ? (best.length > 1 ? "tie" : "chosen") : undefined);
    add(row, "td", {}, cause.truths.length ? shareText(cause.truths[place]) : "\u2013");
    addMeter(add(row, "td"), cause.chances[place]);
  }
}

/** @param {Entry} entry @param {Cause} cause @param {string} headline */
export function showDetails(entry, cause, headline) {
  const isHeadline = cause.sentence === headline;
  byId("sentence").textContent = isHeadline
    ? `${cause.rank ? "The answer" : "The best suspect"}: ${cause.title}${cause.value === "no" ? " (not so)" : ""}`
    : cause.sentence;
  fill("reasons", "li", cause.reasons);
  byId("tipping").hidden = !cause.tipping;
  if (cause.tipping) showTipping(cause.tipping);
  byId("rank-heading").textContent = cause.rank
    ? `Why it ranks ${ordinal(cause.rank)}`
    : "Why it has no rank";
  fill("why-rank", "p", [cause.whyRank.join(" ")]);
  byId("word-heading").textContent = cause.word ? `Why \u201c${cause.word}\u201d` : "Why no word";
  fill("why-word", "p", [cause.whyWord.join(" ")]);
  showWords(entry, cause);
  const rows = emptied("aspects");
  for (const [place, [name, meaning]] of entry.aspects.entries()) {
    const row = add(rows, "tr");
    addTerm(row, name, meaning);
    addMeter(add(row, "td"), cause.aspects[place]);
  }
}

/** @param {number} rank */
function ordinal(rank) {
  /** @type {Record<string, string>} */
  const endings = { one: "st", two: "nd", few: "rd" };
  return rank + (endings[new Intl.PluralRules("en", { type: "ordinal" }).select(rank)] ?? "th");
}
